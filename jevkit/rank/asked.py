"""What a summary says of the query, so that an answer can quote matching lines and name the words that it missed."""

import re

from jevkit.index.terms import terms
from jevkit.rank.vocabulary import FILLERS
from jevkit.rank.words import WordSearch
from jevkit.records import Record

_MOST_ABSENT = 5


def query_details(words: WordSearch) -> Record:
    # An identifier's last term is the whole of it.
    absent = [
        word
        for word in dict.fromkeys(re.findall(r"\w+", words.query)[:100])
        if word.isascii() and word.lower() not in FILLERS and (own := terms(word)) and not words.corpus.holders(own[-1])
    ]
    return {"query": words.query} | ({"absent": absent[:_MOST_ABSENT]} if absent else {})
