"""What a path says about the kind of file."""

import re

_TEST_FOLDERS = frozenset(
    "test tests __tests__ spec specs testing testdata fixtures __mocks__ e2e testsuite test_suite".split()
)
_TEST_FOLDER_END = re.compile(r"[.a-z]Tests?$")
_TEST_FILE = re.compile(
    r"^(test_|conftest\.)|((^|[._-])(?i:tests?|spec|unittest|testcase)|[a-zA-Z0-9](Tests?|Spec|TestCase))(\.\w+)?$"
)
_SIDE_FOLDERS = frozenset(
    """example examples sample samples demo demos bench benches benchmark benchmarks fuzz vendor third_party thirdparty
    external deps legacy compat deprecated""".split()
)
_PROSE_ENDINGS = (".md", ".mdx", ".markdown", ".rst", ".txt", ".adoc", ".po", ".pot", ".1")
_DATA_ENDINGS = (".json", ".yml", ".yaml", ".toml", ".xml", ".csv", ".svg", ".html", ".css", ".snap", ".cfg", ".ini")


def is_test(path: str) -> bool:
    *folders, name = path.split("/")
    return bool(_TEST_FILE.search(name)) or any(
        folder.lower() in _TEST_FOLDERS or _TEST_FOLDER_END.search(folder) for folder in folders
    )


def is_side_code(path: str) -> bool:
    """Examples, benchmarks, other people's code and code on its way out."""
    return not _SIDE_FOLDERS.isdisjoint(path.lower().split("/")[:-1]) or "_benchmark." in path


def is_prose(path: str) -> bool:
    return path.endswith(_PROSE_ENDINGS) and not path.endswith("CMakeLists.txt")


def is_data(path: str) -> bool:
    return path.endswith(_DATA_ENDINGS)
