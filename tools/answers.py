"""Measure how often the default text answer of the jev-search on PATH shows a right line.

    python tools/answers.py CORPUS LABELS [--set commits] [--only NAME...]

CORPUS holds a source tree for each row of LABELS/repos.jsonl, and LABELS/SET one file of cases for each repository.
Figures are means over repositories, then over languages:

    excerpt  an excerpt holds a right line
    shown    that, or a line that is quoted under "Other likely places" is a right line
    named    that, or one of those places includes a right line
    bytes    the size of the answer
"""

import argparse
import json
import math
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from statistics import mean

EXCERPT = re.compile(r"(?:\d+\.|Called by \d+:) (.+?):(\d+)-(\d+) (?:.* )?\((?:complete|partial).*\)")
PLACE = re.compile(r"\d+\. (.+?):(\d+)-(\d+)(?:.*?  (\d+): )?.*")


def read_jsonl(path):
    return [json.loads(line) for line in path.read_text().split("\n") if line] if path.exists() else []


def figures(answer, targets):
    def is_right(path, start, end):
        spans = (span for target in targets if target["path"] == path for span in target.get("spans", [(0, math.inf)]))
        return any(first <= int(end) and int(start) <= last for first, last in spans)

    excerpts, _, rest = answer.partition("Other likely places:\n")
    places = [match.groups() for match in map(PLACE.fullmatch, rest.split("\n")) if match]
    excerpt = any(is_right(*match.groups()) for match in map(EXCERPT.fullmatch, excerpts.split("\n")) if match)
    shown = excerpt or any(line and is_right(path, line, line) for path, _, _, line in places)
    named = shown or any(is_right(*place[:3]) for place in places)
    return {"excerpt": excerpt, "shown": shown, "named": named, "bytes": len(answer.encode())}


def search(query, root):
    done = subprocess.run(["jev-search", "--mode", "lexical", "--", query], cwd=root, capture_output=True, text=True)
    if done.returncode not in (0, 1):
        sys.exit(f"{root}: {done.stderr}")
    return done.stdout


def means(rows):
    return {name: round(mean(row[name] for row in rows), 3) for name in rows[0]}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("labels", type=Path)
    parser.add_argument("--set", default="commits")
    parser.add_argument("--only", nargs="+", metavar="NAME")
    args = parser.parse_args()
    by_language = defaultdict(list)
    for repo in read_jsonl(args.labels / "repos.jsonl"):
        cases = read_jsonl(args.labels / args.set / f"{repo['name']}.jsonl")
        if cases and (not args.only or repo["name"] in args.only):
            root = args.corpus / repo["name"] / repo["root"]
            row = means([figures(search(case["query"], root), case["targets"]) for case in cases])
            by_language[repo["language"]].append(row)
            print(f"{repo['name']:22}", json.dumps(row), file=sys.stderr)
    print(json.dumps(means([means(rows) for rows in by_language.values()])))


if __name__ == "__main__":
    main()
