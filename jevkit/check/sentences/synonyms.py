"""Other ways to say what the rules know. A rewrite keeps the whole meaning, or says less only by dropping emphasis."""

import re

CITED_LINES = (
    r"(?:the (?:cited|quoted|given|shown)|these|those|this) (?:lines?|code|snippet|excerpt|range|block|passage|span)"
    r"|the (?:snippet|excerpt|evidence|lines)(?: (?:shown|cited|here|above))?|the code (?:shown|cited|here|above)"
)

# A pattern is compiled and tried only on a sentence that has one of its cues, to keep start-up short.
_REWRITES = (
    ("n't", r"\b(does|do|is|are)n't\b", r"\1 not"),
    ("there's", r"\bthere's\b", "there is"),
    ("you'll", r"\byou'll\b", "you will"),
    (
        "confirm verified checked found note also, indeed, fact, show true according",
        r"^(?:(?:I|we) (?:have |can )?(?:confirm(?:ed)?|verified|checked|found)(?: that|,? and|:)|verified:|confirmed:"
        rf"|note that|also,|indeed,|in fact,|it is true that|(?:{CITED_LINES}|the code) (?:shows?|confirms?) that"
        rf"|as (?:{CITED_LINES}|the code) shows?,|according to (?:{CITED_LINES}|the code),) ",
        "",
    ),
    ("actually literally currently indeed", r"(?<=\S) (?:actually|literally|currently|indeed)(?= \S)", ""),
    ("hood internally,", r"^(under the hood|internally), (.+)", r"\2 \1"),
    ("ever", r"\b(?:does|do) not ever (call|invoke)\b", r"never \1s"),
    ("point nowhere", r"^(?:at no point|nowhere) does (\S+) (call|invoke) ", r"\1 never \2s "),
    ("itself", r" (?:does not itself call|itself never calls|itself does not call) ", " does not directly call "),
    ("explicit", r" explicitly (?=call|invoke)", " directly "),
    ("direct", r" makes (?:a direct call|direct calls) to ", " directly calls "),
    ("direct", r" makes no direct calls? to ", " does not directly call "),
    ("direct", r" (inherits|derives) directly from | is a direct subclass of ", " extends "),
    ("forward defer through out off", r" (?:forwards|defers|hands off|calls (?:through|out)) to ", " delegates to "),
    ("both each", r" (?:both|each) (?=(?:call|invoke|take|accept|contain|extend|default)\b)", " "),
    ("well", r"(?<=\S) as well as (?=\S+$)", " and "),
    ("before after", r" (before|after) it (?:calls|invokes) ", r" \1 calling "),
    ("prior", r" prior to (?=calling )", " before "),
    ("within", r" from (?:within|inside) ", " from "),
    ("within", r"^within ", "in "),
    ("shows", r" shows up (?=in |on |at )", " appears "),
    ("starting", r",? starting (?=(?:at|on) line )", " "),
    ("module", r" at (?:the )?module (?:level|scope)\b", " at the top level"),
    ("runs", r" (?:runs|extends) from line (\d+) (?:to|through) (?:line )?(\d+)\b", r" spans lines \1-\2"),
    ("async", r" is (?:declared )?(?:async|asynchronous)$", " is an async function"),
    ("rest splat", r" (?:rest|splat) (?=parameter|argument)", " variadic "),
    ("second", r" takes (\S+) first,? and (\S+) second$", r" takes \1 and \2, in that order"),
    ("declare", r" (?:declares|is declared with)(?= (?:\w+ )?(?:parameter|argument))", " takes"),
    ("signature", r"^the signature of (\S+) (?:includes|has) (?=.*(?:parameter|argument))", r"\1 takes "),
    ("(default", r" \(default(?:s to|:| is)? ([^\s()]+)\)", r" defaulting to \1"),
    ("omitted", r"(defaults to \S+),? (?:if|when) (?:it is )?omitted$", r"\1"),
    (
        "provided given specified passed supplied",
        r"(defaults to \S+),? (?:if|when) (?:it is )?not (?:provided|given|specified|passed|supplied)$",
        r"\1",
    ),
)


def plain_words(words: str) -> str:
    lower = words.lower()
    for cues, pattern, replacement in _REWRITES:
        if any(cue in lower for cue in cues.split()):
            words = re.sub(pattern, replacement, words, flags=re.IGNORECASE)
    return words
