"""What the benchmarks share: an installed copy with bytecode, real trees, timing and the table of results."""

import os
import shutil
import statistics
import subprocess
import sys
import tarfile
import tempfile
import threading
import time
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import httpx
import psutil

PROJECT = Path(__file__).parent.parent.parent
# Outside any git checkout, and kept between runs.
WORK = Path(os.environ.get("JEVKIT_BENCH_DIR") or Path(tempfile.gettempdir(), f"jevkit-bench-{os.getuid()}"))
DIRECT = {"JEVKIT_RESIDENT_IDLE_SECONDS": "0"}


class Run(NamedTuple):
    seconds: float
    # The peak of the process and its children together; 0 unless asked for.
    mib: float
    stdout: bytes


class Bench:
    """Each bench_*.py has `run(bench)`, which measures and calls `bench.report`."""

    def __init__(self):
        WORK.mkdir(parents=True, exist_ok=True)
        self.scratch = Path(tempfile.mkdtemp(prefix="run-", dir=WORK))

    @cached_property
    def bin(self):
        """The commands of a copy that is installed as users install it."""
        environment = self.scratch / "installed"
        command = ["uv", "sync", "-q", "--frozen", "--no-dev", "--all-extras", "--no-editable", "--compile-bytecode"]
        env = os.environ | {"UV_PROJECT_ENVIRONMENT": str(environment)}
        subprocess.run(
            [*command, "--reinstall-package", "jevkit-pipes", "--python", sys.executable],
            cwd=PROJECT,
            env=env,
            check=True,
        )
        return environment / "bin"

    @cached_property
    def env(self):
        """No key, and settings and caches of this run's own."""
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.endswith("_API_KEY") and not name.startswith(("PYTHON", "JEVKIT_", "TYPESAFE_"))
        }
        folders = {f"XDG_{name}_HOME": str(self.scratch / name.lower()) for name in ("CACHE", "CONFIG", "DATA")}
        return inherited | folders | {"PATH": f"{self.bin}{os.pathsep}{os.environ['PATH']}"}

    def clear_cache(self):
        shutil.rmtree(self.env["XDG_CACHE_HOME"], ignore_errors=True)

    def tree(self, package, version):
        """A source distribution from PyPI, committed to git. A benchmark that edits it puts it back."""
        tree = WORK / f"{package}-{version}"
        if not tree.exists():
            index = f"https://pypi.org/simple/{package}/"
            files = httpx.get(index, headers={"Accept": "application/vnd.pypi.simple.v1+json"}).json()["files"]
            url = next(file["url"] for file in files if file["filename"].lower() == f"{tree.name}.tar.gz")
            archive = self.scratch / "sdist.tar.gz"
            archive.write_bytes(httpx.get(httpx.URL(index).join(url), follow_redirects=True, timeout=300).content)
            with tarfile.open(archive) as source:
                source.extractall(self.scratch / package)
            commit(unpacked := next((self.scratch / package).iterdir()))
            unpacked.rename(tree)
        return tree

    @property
    def django(self):
        return self.tree("django", "6.1.4")

    @property
    def flask(self):
        return self.tree("flask", "3.1.3")

    def run(self, command, cwd, stdin=b"", env=None, memory=False):
        """Time a whole process: a list of words, or a shell pipeline as one string."""
        # A resident process's workers are no children of the command, so their memory would go uncounted.
        env = self.env | (DIRECT if memory else {}) | (env or {})
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        peak = [0.0]
        started = time.perf_counter()
        process = subprocess.Popen(command, shell=isinstance(command, str), cwd=cwd, env=env, **pipes)
        if memory:
            threading.Thread(target=_watch_memory, args=(process, peak), daemon=True).start()
        stdout, stderr = process.communicate(stdin)
        seconds = time.perf_counter() - started
        if process.returncode not in (0, 1):
            sys.exit(f"{command} exited {process.returncode}: {stderr.decode()[-500:]}")
        return Run(seconds, peak[0], stdout)

    def median_ms(self, command, cwd, runs=9, **options):
        """The median after one run to warm up."""
        self.await_resident(options.get("env"))
        self.run(command, cwd, **options)
        return 1000 * statistics.median(self.run(command, cwd, **options).seconds for _ in range(runs))

    def residents(self):
        return [
            process
            for process in psutil.process_iter(["cmdline", "ppid"])
            if (words := process.info["cmdline"] or [""])[0].startswith(str(self.scratch))
            and "jevkit.cli.resident.server" in words
        ]

    def await_resident(self, env=None):
        """Later commands meet a resident process that has finished its imports."""
        for _ in range(3):
            before = set(self.residents())
            self.run(["jev-search", "--version"], self.scratch, env=env)
            # The parent of a spare worker is known already; a resident process that is new has a stranger.
            if all(each in before or each.info["ppid"] in {one.pid for one in before} for each in self.residents()):
                return
            time.sleep(3)

    def report(self, what, measured, target=""):
        print(f"| {what} | {measured} | {target} |", flush=True)

    def close(self):
        for process in self.residents():
            process.terminate()
        shutil.rmtree(self.scratch, ignore_errors=True)


def commit(tree):
    identity = ["-c", "user.name=Bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0"]
    for arguments in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "import"]):
        subprocess.run(["git", *identity, *arguments], cwd=tree, check=True, capture_output=True)


def _watch_memory(process, peak):
    def mib(member):
        # Proportional size counts a page that forked workers share once.
        info = member.memory_full_info()
        return getattr(info, "pss", info.rss) / 2**20

    while process.returncode is None:
        try:
            parent = psutil.Process(process.pid)
            peak[0] = max(peak[0], sum(map(mib, [parent, *parent.children(recursive=True)])))
        except psutil.Error:
            pass
        time.sleep(0.02)
