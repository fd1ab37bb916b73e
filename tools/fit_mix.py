"""Fit the mix of words and meaning, and say how it does on repositories that the fit never saw.

    python tools/fit_mix.py CORPUS LABELS [--write]

The arguments are those of tools/fit.py, and LABELS/paraphrases is read too. Run it after that script changes the
lexical weights. It needs the model (jev init --semantic), and its first run embeds all of CORPUS.
"""

import argparse
import sys
from collections import defaultdict
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np
from fit import FOLDS, PRIORS, Case, fit, overlaps, quality, read_jsonl, repeats, softmax

from jevkit.index.store import open_index
from jevkit.rank.scores import REPEAT_PENALTY
from jevkit.rank.semantic import weights as weights_module
from jevkit.rank.semantic.mix import candidates
from jevkit.rank.semantic.model import installed_model
from jevkit.rank.semantic.readings import blend, evidence, scores_of, with_lexical
from jevkit.rank.semantic.space import IndexedSpace
from jevkit.rank.semantic.strength import words_suffice
from jevkit.rank.weights import WEIGHTS
from jevkit.rank.words import WordSearch
from jevkit.records import Summary
from jevkit.search.find import SHORTLIST

SETS = ("questions", "commits", "paraphrases")
# No signal of words is among these. Paraphrases avoid the code's words, so they would teach that words count against.
BY_MEANING = ("meaning", "path_meaning", "size", "test", "prose", "data", "side_code")
# In the choice between the readings. Few of the labels are paraphrases, and more of real queries are.
PARAPHRASE_WEIGHT = 4
STRENGTH_DECAY = 0.1


class Trial(NamedTuple):
    case: Case
    signals: dict
    words_suffice: bool


class Mix(NamedTuple):
    by_words: dict
    by_meaning: dict
    strength: dict
    lexical: dict

    def readings(self, trial):
        weights = with_lexical(self.by_words, self.lexical), self.by_meaning
        return trial.signals["coverage"], *(scores_of(trial.signals, own) for own in weights)


def load_trials(trees, labels, model):
    for repo in read_jsonl(labels / "repos.jsonl"):
        index = open_index(str((trees / repo["name"] / repo["root"]).resolve()), Summary())
        space = IndexedSpace(index, model)
        space.fill(space.gaps())
        for name in SETS:
            for row in read_jsonl(labels / name / f"{repo['name']}.jsonl"):
                words = WordSearch(row["query"], [index.corpus], SHORTLIST)
                matches, signals = candidates(words, [space])
                entries = [entry for _, entry in matches]
                right = np.array([[overlaps(entry, target) for target in row["targets"]] for entry in entries])
                case = Case(repo["name"], repo["language"], name, row["query"], entries, None, right)
                yield Trial(case, signals, words_suffice(words))


def fit_weights(trials, names, lexical=None, start=None):
    def column(trial, name):
        return scores_of(trial.signals, lexical) if name == "lexical" else trial.signals[name]

    cases = [trial.case._replace(signals=np.array([column(trial, name) for name in names]).T) for trial in trials]
    priors = np.array([PRIORS.get(name, 0) for name in names])
    return dict(zip(names, fit(cases, list(range(len(names))), start, priors).tolist(), strict=True))


def fit_strength(trials, mix):
    """A logistic regression on which reading explains the answer, by expectation and maximisation."""
    readings = list(map(mix.readings, trials))
    facts = [evidence(*own) for own in readings]
    rows = np.array([list(own.values()) for own in facts])
    by_words, by_meaning = np.array(
        [
            [softmax(scores)[trial.case.right.any(1)].sum() + 1e-9 for scores in own[1:]]
            for trial, own in zip(trials, readings, strict=True)
        ]
    ).T
    counts = np.array([PARAPHRASE_WEIGHT if trial.case.labels == "paraphrases" else 1 for trial in trials])
    weights = np.zeros(rows.shape[1])
    for _ in range(60):
        prior = 1 / (1 + np.exp(-rows @ weights))
        posterior = prior * by_words / (prior * by_words + (1 - prior) * by_meaning)
        curvature = (rows.T * (counts * prior * (1 - prior))) @ rows + STRENGTH_DECAY * np.eye(len(weights))
        weights += np.linalg.solve(curvature, (counts * (posterior - prior)) @ rows - STRENGTH_DECAY * weights)
    return dict(zip(facts[0], weights.tolist(), strict=True))


def fit_mix(trials, lexical=None):
    """Without lexical weights it fits those too, since the ones that we ship have seen every repository."""
    worded = [trial for trial in trials if trial.case.labels != "paraphrases"]
    described = [trial for trial in trials if trial.case.labels == "paraphrases"]
    lexical = lexical or fit_weights(worded, list(WEIGHTS), start=np.array(list(WEIGHTS.values())))
    by_words = fit_weights(worded, ("lexical", "meaning"), lexical, start=np.array([1, 0.5]))
    mix = Mix(by_words, fit_weights(described, BY_MEANING), {}, lexical)
    return mix._replace(strength=fit_strength(trials, mix))


def ranked(trial, mix, uses_model):
    scores, penalty = scores_of(trial.signals, mix.lexical), REPEAT_PENALTY
    if uses_model:
        blended = blend(*mix.readings(trial), mix.strength)
        scores, penalty = blended.scores, REPEAT_PENALTY * blended.strength
    return np.argsort(penalty * repeats(trial.case, scores) - scores, kind="stable")


def show(title, trials, mixes, uses_model):
    """Means over repositories, then over languages."""
    groups = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for trial, mix in zip(trials, mixes, strict=True):
        case, order = trial.case, ranked(trial, mix, uses_model(trial))
        figures = quality(case, order[:20]), case.right[order[:SHORTLIST]].any()
        groups[case.labels][case.language][case.repo].append(figures)
    parts = []
    for name in filter(groups.__contains__, SETS):
        languages = [np.mean([np.mean(repo, 0) for repo in repos.values()], 0) for repos in groups[name].values()]
        parts.append("{} {:.3f} (shortlist {:.3f})".format(name, *np.mean(languages, 0)))
    print(f"{title:20}", *parts, f"model used {mean(map(uses_model, trials)):.0%}", sep="  ")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--write", action="store_true", help="rewrite jevkit/rank/semantic/weights.py")
    options = parser.parse_args()
    model = installed_model() or sys.exit("there is no model; run jev init --semantic")
    trials = list(load_trials(options.corpus, options.labels, model))
    repos = dict.fromkeys(trial.case.repo for trial in trials)
    fold_of = {repo: number % FOLDS for number, repo in enumerate(repos)}
    folds = [fit_mix([trial for trial in trials if fold_of[trial.case.repo] != fold]) for fold in range(FOLDS)]
    held_out, mix = [folds[fold_of[trial.case.repo]] for trial in trials], fit_mix(trials, WEIGHTS)
    show("auto, fitted", trials, [mix] * len(trials), lambda trial: not trial.words_suffice)
    show("auto, held out", trials, held_out, lambda trial: not trial.words_suffice)
    show("semantic, held out", trials, held_out, lambda trial: True)
    if options.write:
        tables = "".join(
            f"{name.upper()} = {{\n" + "".join(f'    "{key}": {value:.2f},\n' for key, value in table.items()) + "}\n"
            for name, table in zip(mix._fields, mix, strict=True)
            if name != "lexical"
        )
        Path(weights_module.__file__).write_text(f'"""{weights_module.__doc__}"""\n\n{tables}')


if __name__ == "__main__":
    main()
