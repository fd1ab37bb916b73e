"""What each signal counts for in each reading of a query, and in the choice. tools/fit_mix.py writes this file."""

BY_WORDS = {"lexical": 0.93, "meaning": 0.46}
BY_MEANING = {"meaning": 1.8, "path_meaning": 0.29, "size": 0.26, "test": -1.93, "prose": -1.3}
STRENGTH = {"base": -5, "words_coverage": 13, "meaning_coverage": 19}
