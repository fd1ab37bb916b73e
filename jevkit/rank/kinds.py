"""What a path says about the kind of file."""

import re

from jevkit.index.terms import split_identifier

_TEST_FOLDERS = frozenset(
    "test tests __tests__ spec specs testing testdata fixtures __mocks__ e2e testsuite test_suite".split()
)
_TEST_NAME_ENDS = frozenset("test tests spec unittest testcase".split())
_SIDE_FOLDERS = frozenset(
    """example examples sample samples demo demos bench benches benchmark benchmarks fuzz vendor third_party thirdparty
    external deps legacy compat deprecated""".split()
)
_PROSE_ENDINGS = (".md", ".mdx", ".markdown", ".rst", ".txt", ".adoc", ".po", ".pot", ".1")
_DATA_ENDINGS = (".json", ".yml", ".yaml", ".toml", ".xml", ".csv", ".svg", ".html", ".css", ".snap", ".cfg", ".ini")


def is_test(path: str) -> bool:
    *folders, name = path.split("/")
    words = split_identifier(name.rpartition(".")[0] or name)
    return (
        any(folder.lower() in _TEST_FOLDERS or re.search(r"(\.Tests?|[a-z]Tests?)$", folder) for folder in folders)
        or (bool(words) and words[-1] in _TEST_NAME_ENDS)
        or name.startswith(("test_", "conftest."))
    )


def is_side_code(path: str) -> bool:
    """Examples, benchmarks, other people's code and code on its way out."""
    return not _SIDE_FOLDERS.isdisjoint(path.lower().split("/")[:-1]) or "_benchmark." in path


def is_prose(path: str) -> bool:
    return path.endswith(_PROSE_ENDINGS) and not path.endswith("CMakeLists.txt")


def is_data(path: str) -> bool:
    return path.endswith(_DATA_ENDINGS)
