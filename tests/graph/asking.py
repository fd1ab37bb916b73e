"""Ask the graph in this process, which is quicker than a command where a test has many questions."""

from jevkit.graph.questions import Question, answer
from jevkit.records import Summary
from jevkit.tree.roots import Paths


def ask(repo, name, symbol, **fields):
    root = str(repo.path)
    return answer(Question(name, symbol, limit=None, **fields), Paths(root, root), Summary())


def certainty(site):
    return "resolved" if site["resolved"] else site.get("via", "guess")


def sites(fragments):
    return {(each["path"], site["line"], certainty(site)) for each in fragments for site in each["sites"]}
