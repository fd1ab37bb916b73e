"""What we know of the words in which people ask about code."""

from functools import cache

from jevkit.index.terms import stem, terms

FILLERS = frozenset(
    """a an the and or of to in on at by for from with as into is are was were be been being it its this that these
    those how where what which when why who does do did can could should would will i we you they them their there
    than then so if but about via such has have had whether whose whom may might must shall me my our us your
    whenever wherever something someone anything please actually really""".split()
)
# These say that code does something, or should, and not what it is about. Some are rare in code, so idf overrates them.
_VAGUE = """across add after all allow also any apply around avoid before behavior behaviour better bug change code
    correct decide determine don during each ensure every fix functionality handle happen helper implement improve
    incorrect instead internals issue logic make management mechanism minor missing more need new no not now only
    perform prevent proper remove responsible some support thing through unless until update use utility want way
    without work"""
# Short forms that are not simply the word's first four letters or more.
_ABBREVIATIONS = """application:app argument:arg buffer:buf callback:cb column:col command:cmd config:cfg
    configuration:cfg context:ctx count:cnt current:cur database:db decode:dec definition:def delete:del dependency:dep
    descriptor:fd destination:dst directory:dir document:doc encode:enc environment:env error:err event:evt
    exception:exc extension:ext format:fmt function:fn generate:gen header:hdr index:idx integer:int length:len
    library:lib manager:mgr maximum:max message:msg minimum:min module:mod number:num object:obj option:opt package:pkg
    packet:pkt password:passwd pointer:ptr position:pos receive:recv reference:ref register:reg request:req signal:sig
    source:src statement:stmt string:str table:tbl temporary:tmp transaction:tx value:val variable:var version:ver
    websocket:ws window:win"""


@cache
def vague_terms() -> frozenset[str]:
    return frozenset(terms(_VAGUE))


@cache
def _other_forms() -> dict[str, list[str]]:
    forms: dict[str, list[str]] = {}
    for pair in _ABBREVIATIONS.split():
        long, short = terms(pair)
        forms.setdefault(long, []).append(short)
        forms.setdefault(short, []).append(long)
    return forms


def short_and_long_forms(word: str) -> list[str]:
    """Terms that code may write for a word: `auth` for "authentication", `ctx` for "context" and the reverse."""
    return [*(stem(word[:length]) for length in range(4, len(word) - 1)), *_other_forms().get(stem(word), ())]
