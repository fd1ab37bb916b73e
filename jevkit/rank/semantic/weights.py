"""What each signal counts for once meaning takes part. tools/fit_mix.py writes this file."""

# When the word match is weak, and when it is strong. `lexical` scales every lexical weight; the others add to them.
MIX = {
    "lexical": (0.05, 0.52),
    "meaning": (1.55, 0.77),
    "path_meaning": (0.46, 0.07),
    "size": (1.0, 1.0),
    "test": (-1.45, -1.45),
    "prose": (-1.73, -1.73),
}
