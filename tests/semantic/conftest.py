"""A tiny model, and a tree in which it finds things. The files that need the extra are left out without it."""

import os
from importlib.util import find_spec

import pytest

from jevkit.rank.semantic.model import fetch_model
from jevkit.records import Summary

collect_ignore = [] if find_spec("onnxruntime") else ["test_model.py", "test_search.py", "test_vectors.py"]

SHOP = {
    "shop/net.py": """
        def retry_with_backoff(call):
            while not call():
                sleep(1)
        """,
    "shop/disk.py": """
        def delete_file(path):
            os.unlink(path)
        """,
    "shop/cart.py": """
        def total_price(items):
            return sum(item.price for item in items)
        """,
    "shop/users.py": """
        def login(name, password):
            return check(name, password)
        """,
    "tests/test_disk.py": """
        def test_delete_file():
            delete_file("a")
        """,
    "README.md": "# Shop\n\nA small shop.\n",
}


@pytest.fixture
def shop(repo):
    return repo.write(SHOP).commit()


@pytest.fixture
def published(tmp_path, monkeypatch):
    """The tiny model's folder, chosen but not yet fetched."""
    from tiny_model import publish, synonym_weights

    folder = publish(tmp_path / "published", synonym_weights())
    monkeypatch.setenv("JEVKIT_SEMANTIC_MODEL", os.fspath(folder))
    monkeypatch.setenv("JEVKIT_SEMANTIC_BACKGROUND", "0")
    # However slow the machine is, a search finishes its vectors.
    monkeypatch.setenv("JEVKIT_SEMANTIC_WAIT_SECONDS", "100")
    return folder


@pytest.fixture
def model(published):
    return fetch_model(Summary())
