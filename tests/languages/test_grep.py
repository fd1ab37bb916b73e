import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from support import PROJECT

from jevkit.cli.grep import is_command

COMMAND = Path(sys.executable).with_name("jev-grep")
GREP = shutil.which("grep", path=os.defpath)
FILES = {
    "notes.txt": "the impact is small\nthe path is long\n",
    "latin.txt": b"caf\xe9\n\xc3\xa9\n",
    "src/cart.py": "def total(items):\n    return sum(items)\n\n\ndef checkout(items):\n    return total(items)\n",
}


@pytest.mark.parametrize(
    "line",
    [
        "{} -rn total src",
        "{} absent notes.txt",
        "{} path missing.txt",
        "{} impact notes.txt",
        "{} who-calls notes.txt",
        "{} impact src",
        "{} impact logs/*.log",
        "{} impact -r .",
        "{} path -e --from notes.txt",
        "cat notes.txt | {} path",
        "cat notes.txt | {} impact -",
        "{} \"$(printf 'caf\\351')\" latin.txt",
        "env -i LANG=C {} -c '^.$' latin.txt",
        "yes | {} y | head -1",
        "{} path notes.txt >&-",
        "{} --version",
        "{} --help",
        "{}",
    ],
)
def test_ordinary_use_is_grep(folder, line):
    folder.write(FILES)
    ours, real = folder.sh(line.format(COMMAND)), folder.sh(line.format("grep"), env={"PATH": os.defpath})
    assert (ours.status, ours.raw, ours.err) == (real.status, real.raw, real.err)


@pytest.mark.parametrize(
    "line",
    [
        "who-calls total",
        "who-calls src",
        "who-calls --help",
        "impact Cart.total",
        "impact src/cart.py:1",
        "impact notes.txt --root .",
        "path --from=a --to b",
        "expand 1f2e3d4c5b 2",
    ],
)
def test_what_grep_could_only_refuse_is_ours(folder, monkeypatch, line):
    monkeypatch.chdir(folder.write(FILES).path)
    assert is_command(line.split())


@pytest.mark.parametrize("install", [os.symlink, shutil.copy])
def test_it_finds_the_real_grep_when_it_is_named_grep(folder, install):
    folder.write(FILES | {"wrapper/grep": f'#!/bin/sh\nexec {COMMAND} "$@"\n', "grep": "#!/bin/sh\necho planted\n"})
    for script in ("wrapper/grep", "grep"):
        (folder.path / script).chmod(0o755)
    (first := folder.path / "bin").mkdir()
    install(COMMAND, first / "grep")
    result = folder.sh("grep -c the notes.txt", env={"PATH": f"{first}:{folder.path}/wrapper:.:{os.defpath}"})
    assert (result.status, result.out) == (0, "2\n")


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_through_the_launcher_grep_gets_the_callers_environment_and_signals(folder):
    clone = folder.write({"uv.lock": "", "jevkit/records.py": "", ".venv/prepared": ""}).path
    os.utime(clone / "uv.lock", (0, 0))
    (clone / ".venv/bin").symlink_to(COMMAND.parent)
    (clone / ".venv/source").symlink_to(clone / "uv.lock")
    for name in ("bin", "links"):
        (clone / name).mkdir()
    (clone / "links/grep").symlink_to(shutil.copy(PROJECT / "bin/launcher", clone / "bin"))
    start = f"env -i PWD={clone} LANG=C PATH={clone}/links:{os.defpath} "
    for arguments in ("-az . /proc/self/environ", "-E 'SigIgn|SigBlk' /proc/self/status"):
        ours, real = (set(folder.sh(f"{start}{name} {arguments}").raw.split(b"\0")) for name in ("grep", GREP))
        assert ours == real and any(real)


def test_plain_grep_imports_only_itself(folder):
    def imports(*command):
        report = folder.run(*command, env={"PYTHONPROFILEIMPORTTIME": "1"}).err
        return set(re.findall(r"(?m)\| +(\S+)$", report))

    added = imports(COMMAND, "x") - imports(sys.executable, "-c", "")
    assert added == {"jevkit", "jevkit.cli", "jevkit.cli.grep"}


def test_the_added_commands(repo):
    repo.write(FILES)
    assert [each["symbol"] for each in repo.run("jev-grep", "who-calls", "total", "--json").fragments] == ["checkout"]
    assert "def checkout" in repo.run("jev-grep", "semantic-search", "check out", "--code", "--all", "--root", ".").out
    assert "semantic-search" in repo.run("jev-grep", "--jev-help").out


def test_expand_gives_what_a_search_left_out(repo):
    repo.write({f"{name}.py": f"def {name}_total():\n" + "    total += 1\n" * 20 for name in ("cart", "tax")})
    answer = repo.run("jev-grep", "semantic-search", "total", "--budget-bytes", 300).out
    expanded = repo.run("jev-grep", "expand", re.search(r"expand (\w+)", answer)[1], "--code", "--root", ".")
    assert expanded.status == 0 and "def tax_total" in expanded.out
