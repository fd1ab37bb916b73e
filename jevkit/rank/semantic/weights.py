"""What each signal counts for in each reading of a query, and in the choice. tools/fit_mix.py writes this file."""

BY_WORDS = {
    "lexical": 0.90,
    "meaning": 0.53,
}
BY_MEANING = {
    "meaning": 1.80,
    "path_meaning": 0.29,
    "size": 0.33,
    "test": -3.23,
    "prose": -2.47,
    "data": -1.54,
    "side_code": -1.50,
}
STRENGTH = {
    "base": -4.45,
    "words_coverage": 10.61,
    "meaning_coverage": 9.97,
}
