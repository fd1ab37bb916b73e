"""Fit the weights of the local ranking, and say how they do on repositories that the fit never saw.

    python tools/fit.py CORPUS LABELS [--ablate] [--write]

CORPUS holds a source tree for each row of LABELS/repos.jsonl. LABELS/questions and LABELS/commits hold one file of
cases for each repository; docs/benchmarks.md describes them. It needs numpy, from the `semantic` extra.
"""

import argparse
import json
import math
from collections import defaultdict
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np

from jevkit.index.documents import ChunkEntry
from jevkit.index.store import open_index
from jevkit.rank import weights as weights_module
from jevkit.rank.scores import REPEAT_PENALTY
from jevkit.rank.signals import measure
from jevkit.rank.words import WordSearch
from jevkit.records import Summary

SETS = ("questions", "commits")
FOLDS = 5
BUDGET_BYTES = 8000
DECAY = 2e-3
# Weights decay towards these instead of 0. The labelled trees are mostly bare source, and say little on them.
PRIORS = {"data": -1.5, "side_code": -1.5, "defines": 2.0}


class Case(NamedTuple):
    repo: str
    language: str
    labels: str
    query: str
    entries: list[ChunkEntry]
    # One row for each candidate: its signals, and whether it lies in each target.
    signals: np.ndarray
    right: np.ndarray


def read_jsonl(path):
    return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []


def overlaps(entry, target):
    spans = target.get("spans", [(0, math.inf)])
    return entry.path == target["path"] and any(entry.start <= end and start <= entry.end for start, end in spans)


def load_cases(trees, labels):
    cases, names = [], []
    for repo in read_jsonl(labels / "repos.jsonl"):
        corpus = open_index(str((trees / repo["name"] / repo["root"]).resolve()), Summary()).corpus
        for name in SETS:
            for case in read_jsonl(labels / name / f"{repo['name']}.jsonl"):
                words = WordSearch(case["query"], [corpus], 1)
                signals = measure(words.question, corpus, words.matches) if words.matches else dict.fromkeys(names, ())
                names, entries = list(signals), [entry for _, entry in words.matches]
                right = [[overlaps(entry, target) for target in case["targets"]] for entry in entries]
                rows = np.array(list(signals.values()), dtype=np.float32).T
                right = np.array(right, dtype=bool).reshape(len(entries), len(case["targets"]))
                cases.append(Case(repo["name"], repo["language"], name, case["query"], entries, rows, right))
    return cases, names


def repeats(case, scores):
    """Whether each candidate has a better one in its file."""
    order = np.argsort(-scores, kind="stable")
    repeated = np.ones(len(scores), dtype=bool)
    repeated[list({case.entries[index].path: index for index in order[::-1].tolist()}.values())] = False
    return repeated


def lessons(case, scores):
    """For each target in reach: its share of the case, the candidates that compete, and which of them are right.

    A question asks for files, so each file's best chunk stands for it. A commit asks for any one of its lines.
    """
    if case.labels != "questions":
        if case.right.any():
            yield 1, np.ones(len(scores), dtype=bool), case.right.any(1)
        return
    best = ~repeats(case, scores)
    for target in case.right.T:
        if target.any():
            rivals = best if (best & target).any() else best | target
            yield 1 / case.right.shape[1], rivals, target[rivals]


def softmax(scores):
    chances = np.exp(scores - scores.max())
    return chances / chances.sum()


def fit(cases, columns, start=None, priors=0):
    """Maximise the softmax probability of reaching each target, by Newton steps on a bound of the curvature."""
    weights = np.zeros(len(columns)) if start is None else start
    for _ in range(10 if start is None else 3):
        slope, curvature = DECAY * len(cases) * (weights - priors), DECAY * len(cases) * np.eye(len(columns))
        for case in cases:
            signals = case.signals[:, columns]
            scores = signals @ weights
            for share, rivals, right in lessons(case, scores):
                chances = softmax(scores[rivals])
                centred = signals[rivals] - chances @ signals[rivals]
                slope -= share * softmax(scores[rivals][right]) @ centred[right]
                curvature += share * (centred.T * chances) @ centred
        step = np.linalg.solve(curvature, slope)
        weights = weights - step / max(1, np.abs(step).max() / 2)
    return weights


def ranked(case, scores, penalty=REPEAT_PENALTY):
    return np.argsort(penalty * repeats(case, scores) - scores, kind="stable")[:20]


def quality(case, order):
    """NDCG@10 over the labelled files for a question; for a commit, whether a right line comes within the budget."""
    if case.labels == "questions":
        ranks = {int(target.argmax()) for target in case.right[order[:10]].T if target.any()}
        ideal = sum(1 / math.log2(rank + 2) for rank in range(case.right.shape[1]))
        return sum(1 / math.log2(rank + 2) for rank in ranks) / ideal
    spent = np.cumsum([case.entries[index].size for index in order])
    return float(case.right[order][spent <= BUDGET_BYTES].any())


def figures(cases, scores, penalty=REPEAT_PENALTY):
    """Means over repositories, then over languages."""
    groups = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for case, own in zip(cases, scores, strict=True):
        groups[case.labels][case.language][case.repo].append(quality(case, ranked(case, own, penalty)))
    return {
        name: round(mean(mean(map(mean, repos.values())) for repos in languages.values()), 4)
        for name, languages in groups.items()
    }


def held_out_scores(cases, columns, start=None, priors=0):
    fold_of = {repo: number % FOLDS for number, repo in enumerate(dict.fromkeys(case.repo for case in cases))}
    fits = [
        fit([case for case in cases if fold_of[case.repo] != fold], columns, start, priors) for fold in range(FOLDS)
    ]
    return [case.signals[:, columns] @ fits[fold_of[case.repo]] for case in cases]


def loss(cases, scores):
    """The mean surprise at the targets. It is far less noisy than the figures, so it decides which signals stay."""
    return sum(
        -share * math.log(softmax(own[rivals])[right].sum())
        for case, own in zip(cases, scores, strict=True)
        for share, rivals, right in lessons(case, own)
    ) / len(cases)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--ablate", action="store_true", help="also leave out each signal in turn")
    parser.add_argument("--write", action="store_true", help="rewrite jevkit/rank/weights.py")
    options = parser.parse_args()
    cases, names = load_cases(options.corpus, options.labels)
    columns = list(range(len(names)))
    priors = np.array([PRIORS.get(name, 0) for name in names])
    weights, scores = fit(cases, columns, None, priors), held_out_scores(cases, columns, None, priors)
    print("fitted  ", figures(cases, [case.signals @ weights for case in cases]))
    print("held out", figures(cases, scores), f"loss {loss(cases, scores):.4f}")
    for column in columns if options.ablate else ():
        others = [other for other in columns if other != column]
        without = held_out_scores(cases, others, weights[others], priors[others])
        change = loss(cases, without) - loss(cases, scores)
        print(f"without {names[column]:18} {weights[column]:+.2f} loss {change:+.4f}", figures(cases, without))
    if options.write:
        rows = "".join(f'    "{name}": {weight:.2f},\n' for name, weight in zip(names, weights, strict=True))
        header = '"""What each signal counts for. tools/fit.py writes this file."""\n\n'
        Path(weights_module.__file__).write_text(f"{header}WEIGHTS = {{\n{rows}}}\n")


if __name__ == "__main__":
    main()
