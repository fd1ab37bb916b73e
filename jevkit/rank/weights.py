"""What each signal counts for."""

WEIGHTS = {
    "words": 3.7,
    "name": 2.7,
    "comments": 0.9,
    "coverage": 1.9,
    "phrases": 1.0,
    "defines": 3.0,
    "defines_folded": 0.5,
    "size": 2.3,
    "is_definition": 0.3,
    "path": 1.4,
    "file_words": 0.7,
    "file_coverage": 0.7,
    "file_names": 1.0,
    "file_chunks": 0.5,
    "file_name_asked": 1.6,
    "file_size": 0.5,
    "test": -2.7,
    "prose": -2.0,
    "depth": -0.9,
}
