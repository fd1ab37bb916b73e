"""jev-search beside semble, as whole processes, taking turns so that a change in load falls on both alike."""

import os
import shutil
import subprocess
import time
from statistics import median

from bench.harness import DIRECT, WORK

QUESTIONS = (
    "where is session expiry handled",
    "sign a cookie with the secret key",
    "load a template from the file system",
    "build a URL for a view",
    "handle an uncaught exception in a request",
)
# semble's own model cannot be fetched everywhere, and its speed does not depend on the values of the vectors.
RANDOM_MODEL = """
import sys, numpy, model2vec, tokenizers
words = tokenizers.Tokenizer.from_pretrained("sentence-transformers/all-MiniLM-L6-v2")
vectors = numpy.random.default_rng(0).standard_normal((words.get_vocab_size(), 256), dtype="float32")
model2vec.StaticModel(vectors=vectors, tokenizer=words, normalize=True).save_pretrained(sys.argv[1])
"""


class Semble:
    def __init__(self, bench):
        self.bench, self.home = bench, WORK / "semble"
        if not (model := self.home / "model").exists():
            python = self.home / "bin" / "python"
            subprocess.run(["uv", "venv", "-q", "--clear", "--python", bench.bin / "python", self.home], check=True)
            install = ["uv", "pip", "install", "-q", "--compile-bytecode", "--python", python]
            subprocess.run([*install, "semble", "tokenizers<1"], check=True)
            subprocess.run([python, "-c", RANDOM_MODEL, model], check=True)
        self.env = {"SEMBLE_MODEL_NAME": str(model), "SEMBLE_CACHE_LOCATION": str(bench.scratch / "semble-cache")}

    def search(self, question, tree, **options):
        return self.bench.run([self.home / "bin" / "semble", "search", question, "."], tree, env=self.env, **options)

    def clear_cache(self):
        shutil.rmtree(self.env["SEMBLE_CACHE_LOCATION"], ignore_errors=True)


def run(bench):
    semble = Semble(bench)
    for title, tree, rounds in (("Flask", bench.flask, 5), ("Django", bench.django, 3)):
        first_search(bench, semble, title, tree, rounds)
        later_searches(bench, semble, title, tree)
    sizes = [process.memory_full_info().pss / 2**20 for process in bench.residents()]
    bench.report("the idle resident process and its spare worker", f"{sum(sizes):.0f} MiB")


def first_search(bench, semble, title, tree, rounds):
    def both(**options):
        bench.clear_cache()
        semble.clear_cache()
        ours = bench.run(["jev-search", QUESTIONS[0]], tree, env=DIRECT, **options)
        return ours, semble.search(QUESTIONS[0], tree, **options)

    # Watching memory takes a share of a core, so that run is not timed.
    ours, theirs = both(memory=True)
    measured = f"{ours.mib:.0f} MiB; semble {theirs.mib:.0f} MiB; {ours.mib / theirs.mib:.2f} of it"
    bench.report(f"first search, {title}: peak memory", measured, "≤ 0.5")
    ours, theirs = (median(run.seconds for run in runs) for runs in zip(*(both() for _ in range(rounds)), strict=True))
    bench.report(f"first search, {title}", f"{ours:.2f} s; semble {theirs:.2f} s; {theirs / ours:.1f}×", "≥ 2×, aim 3×")


def later_searches(bench, semble, title, tree):
    bench.await_resident()
    rounds = [
        (
            bench.run(["jev-search", question], tree).seconds,
            bench.run(["jev-search", question], tree, env=DIRECT).seconds,
            semble.search(question, tree).seconds,
        )
        for question in QUESTIONS * 3
    ]
    usual, direct, theirs = (1000 * median(times) for times in zip(*rounds, strict=True))
    bench.report(
        f"later search, {title}", f"{usual:.0f} ms; semble {theirs:.0f} ms; {theirs / usual:.1f}×", "≥ 6×, aim 10×"
    )
    bench.report(f"later search, {title}, resident process off", f"{direct:.0f} ms; {theirs / direct:.1f}×")
    edited = 1000 * median(after_edits(bench, tree))
    bench.report(f"search after one edit, {title}", f"{edited:.0f} ms; {edited / usual:.1f}× a later search", "≤ 2×")


def after_edits(bench, tree):
    path = sorted((path for path in tree.rglob("*.py") if 10_000 < path.stat().st_size < 30_000), key=os.fspath)[0]
    original = path.read_bytes()
    try:
        for number, question in enumerate(QUESTIONS * 3):
            path.write_bytes(original + f"edit_{number} = True\n".encode())
            time.sleep(0.1)
            yield bench.run(["jev-search", question], tree).seconds
    finally:
        path.write_bytes(original)
