"""make bench [ONLY="search graph"]: print each figure beside its target."""

import sys
from contextlib import closing
from importlib import import_module
from pathlib import Path

from bench.harness import Bench

available = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
if unknown := set(sys.argv[1:]) - set(available):
    sys.exit(f"no benchmark {', '.join(unknown)}; there are {', '.join(available)}")
with closing(Bench()) as bench:
    for name in sys.argv[1:] or available:
        print(f"\n## {name}\n\n| What | Measured | Target |\n|---|---|---|", flush=True)
        import_module(f"bench.bench_{name}").run(bench)
