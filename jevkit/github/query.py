"""A question as queries that GitHub's issue search accepts."""

import re
from collections.abc import Sequence

from jevkit.errors import JevError
from jevkit.rank.question import looks_like_code
from jevkit.rank.vocabulary import FILLERS

# GitHub refuses over 256 characters of keywords, and over five operators; a space between words may count as one.
MOST_CHARS = 256
MOST_KEYWORDS = 6

# Nothing that could open a qualifier, a phrase or a group, or negate a word.
_WORD = r"\w+(?:(?:[.'\u2019/+-]|::)\w+)*"
_ISSUE_FILLERS = frozenset(
    """not no any anyone anybody some someone something all also always only just still very really my our your me us
    am get gets getting got see seeing seen happen happens known know issue issues problem problems bug bugs
    trying try tried using use used while after before because wondering whether reported report please""".split()
)


def keywords(question: str, terms: Sequence[str] = ()) -> list[str]:
    """The most telling words, within GitHub's limits: the caller's terms, then names from code, then long words."""
    given = [word for term in terms for word in re.findall(_WORD, term)]
    words = [word for word in re.findall(_WORD, question) if not re.search("['\u2019]", word)]
    content = [word for word in words if word.lower() not in FILLERS and word.lower() not in _ISSUE_FILLERS] or words
    content.sort(key=lambda word: (not (looks_like_code(word, first=True) or word.isdigit()), -len(word)))
    chosen: list[str] = []
    for word in dict.fromkeys(word.lower() for word in given + content):
        spelled = word if re.fullmatch(r"\w+", word) else f'"{word}"'
        if len(chosen) < MOST_KEYWORDS and len(" ".join([*chosen, spelled])) <= MOST_CHARS:
            chosen.append(spelled)
    if not chosen:
        raise JevError("the question has no word that GitHub can search for")
    return chosen


def queries(words: Sequence[str]) -> list[str]:
    """From narrow to wide. GitHub wants every word, which few issues have when the question is a sentence."""
    if len(words) == 1:
        return [words[0]]
    return list(dict.fromkeys([" ".join(words), " ".join(words[:3]), f"({' OR '.join(words)})"]))
