"""Every test gets its own home, caches and settings, and no key."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from support import Repo, lacking

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# Set it to run the same tests through a resident process.
RESIDENT_SECONDS = os.environ.get("JEVKIT_RESIDENT_IDLE_SECONDS", "0")


def pytest_runtest_setup(item):
    for mark in item.iter_markers("needs"):
        for program in mark.args:
            if not shutil.which(program):
                lacking(f"{program} is not on PATH")


@pytest.fixture(autouse=True)
def isolated(tmp_path_factory, monkeypatch):
    home = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(("JEVKIT_", "TYPESAFE_", "XDG_", "GIT_", "GITHUB_", "GH_")) or name.endswith("_API_KEY"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("JEVKIT_RESIDENT_IDLE_SECONDS", RESIDENT_SECONDS)
    # Neither the flags of `make test`, nor what an earlier test set for its workers, may reach a command.
    for name in ("NO_COLOR", "MAKEFLAGS", "PYTHONSAFEPATH"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    return home


@pytest.fixture
def folder(tmp_path):
    """An empty folder that is no git work tree."""
    return Repo(tmp_path / "project")


@pytest.fixture
def repo(folder):
    """An empty git work tree."""
    folder.git("init", "-q", "-b", "main")
    return folder
