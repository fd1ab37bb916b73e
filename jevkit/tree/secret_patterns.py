"""What a secret looks like. Every pattern runs in time linear in the text."""

import re
from collections.abc import Iterator
from itertools import pairwise

type Span = tuple[int, int]

# A pattern is compiled and run only on text that holds one of its clues. Its group, if it has one, is the secret.
_SHAPES = (
    (("AKIA", "ASIA"), r"\bA[KS]IA[A-Z0-9]{16}\b"),
    (("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"), r"(?:gh[pousr]|github_pat)_\w{20,}"),
    (("glpat-", "xox", "xapp-"), r"\b(?:glpat|xox[a-z]|xapp)-[\w-]{10,}"),
    (("sk-",), r"(?<![\w-])sk-(?=[\w-]{0,80}[0-9A-Z])[\w-]{20,}"),
    (("k_live_", "k_test_", "whsec_"), r"\b(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{10,}"),
    (("AIza", "GOCSPX-", "ya29.", "pypi-Ag"), r"\b(?:AIza|GOCSPX-|ya29\.|pypi-Ag)[\w-]{20,}"),
    (
        ("npm_", "hf_", "vck_", "gsk_", "shpat_", "dop_v1_"),
        r"\b(?:npm|hf|vck|gsk|shpat|dop_v1)_[A-Za-z0-9]{30,}",
    ),
    (("SG.",), r"\bSG\.[\w-]{16,64}\.[\w-]{16,}"),
    (("AGE-SECRET-KEY-",), r"AGE-SECRET-KEY-1[A-Z0-9]{20,}"),
    (("eyJ",), r"(?<![\w-])eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*"),
    (("hooks.slack.com/", "/api/webhooks/"), r"(?:hooks\.slack\.com/services|/api/webhooks)/([\w/-]{20,})"),
    (("://",), r"://[^\s/:@\"']{0,128}:(?![$%{<*\[])([^\s/\"']{3,256})@[\w\[]"),
    (
        ("earer ", "Basic ", "oken "),
        r"(?:[Bb]earer|Basic|[Tt]oken) ((?=[\w.~+/-]{0,80}(?:\d|=(?![\w\"'])))[\w.~+/-]{15,}+=*)(?![(\[])",
    ),
)
_NAME_WORDS = ("pass", "pwd", "secret", "token", "key", "credential", "auth")
_SECRET_NAME = (
    r"(?P<password>pass(?:word|wd|phrase)|(?<=[_.-])pass|pwd|secret|(?:secret|api|access|private)[_-]?key"
    r"|(?:auth|access|api|refresh|secret|bearer|bot|admin|service|deploy|github|slack)[_-]?token)"
    r"(?:[_-]?(?:base|value|\d+))?$|secret|token|credential|password|(?:auth|authorization|key)$"
)
# What follows one of `_NAME_WORDS`, up to the end of the value that the name is given.
_ASSIGNMENT = r"""(?x)
    (?P<rest>[\w-]{0,40}+)
    (?: >(?P<element>[^\s<]{4,512})</                                     # XML
      | (?: (?:\\?["'`])?\]?[ \t]{0,40}+                                  # the end of a quoted key, then
            (?: :[ \t]?[\w&'\[\]| ]{1,30}?= | string[ ]=                  # a type and =
              | [=!]==? | := | => | [:=] )                                # or an operator
          | (?P<call>["'],) )                                             # getenv("NAME", default)
        (?: (?:[ ]?\( | [ ]?\\(?=\n))? \s{0,80}+ [bru@]?                  # perhaps on the next line
            (?P<quote>(?>\\?"(?:"")? | '(?:'')? | `)) (?!(?P=quote))
            (?P<quoted>(?:\\. | [^\n\\]){1,512}?) (?P=quote)
          | [ \t]{0,40}+ (?P<bare>[^\s"'`,;&(){}<>\[\]]{4,512}+) (?![(\[{<]) ) )"""
_NO_SECRET = r"""(?ix)
    ^[$%]?[<{\[(].*[>}\])]s?$ | ^\$[a-z_]+$ | \$\{ | \{\{    # a template
  | ^(.)\1*$ | ^\W*$ | ^(?:true|false|null|none|undefined)$   # a blank
  | ^,?\s | ^[+.,][$\w.]+[+.,]$                               # the code between two strings
  | ^(?:[a-z]+[ ])*(?:password|secret|token|api[ _-]?key):?$   # a label"""
_CODE_LIKE = r"[-*!@$:]?(?:[A-Za-z_]+\d{0,3}(?:_\w+)?)(?:(?:\??\.|::|->)[A-Za-z_]\w*)*[.:?!]?"
_BASE64_LINE = r"[A-Za-z0-9+/]{60,76}"
_WORD_SHAPE = bytes(ord("w" if chr(code).isalnum() or chr(code) in "+/_-" else " ") for code in range(256))


def find_secrets(text: str, is_config: bool = False) -> Iterator[Span]:
    """Spans, which may overlap. In a configuration file a bare word is a value, where in code it is a variable."""
    for clues, pattern in _SHAPES:
        if any(clue in text for clue in clues):
            yield from (match.span(match.lastindex or 0) for match in re.finditer(pattern, text, re.ASCII))
    if "PRIVATE KEY" in text:
        yield from _private_keys(text)
    yield from _random_strings(text)
    yield from _assigned_values(text, is_config)


def _private_keys(text: str) -> Iterator[Span]:
    """The base64 beside a key's header or footer, however it is quoted. Code that only names a header has none."""
    filler = r"(?:\\[rn]|(?:Proc-Type|DEK-Info|Version|Comment):[^\n\\]{0,80}|[^A-Za-z0-9/]){0,200}+"
    body = re.compile(filler + r"([A-Za-z0-9+/=]{16,}|[A-Za-z0-9+/]++=+|[A-Za-z0-9+/]++(?=\W{0,40}-----END))")
    for marker in re.finditer(r"(BEGIN|END) [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-*", text):
        if marker[1] == "BEGIN":
            position = marker.end()
            while line := body.match(text, position):
                yield line.span(1)
                position = line.end()
        elif last := re.compile(r"(?m)^[-+ \t\"']*([A-Za-z0-9+/]{4,}=*)(?:\\n)?[\"' +,]*\n[-+ \t\"']*\Z").search(
            text, max(0, marker.start() - 200), marker.start()
        ):
            yield last.span(1)


def _random_strings(text: str) -> Iterator[Span]:
    """Keys with no telling name or prefix, and the lines of a private key whose header is out of sight."""
    for match in _long_words(text):
        word = match[0]
        # The sign that starts a line of a patch is no part of the secret.
        start = match.start() + (word[0] in "+-" and text[match.start() - 1 : match.start()] in ("", "\n"))
        if word.islower() or word.isupper() or not re.search(r"\d", word):
            continue
        is_whole_line = text[match.end() : match.end() + 1] in ("", "\n") and re.fullmatch(_BASE64_LINE, word[1:])
        if _restlessness(word[:200]) >= (0.35 if is_whole_line else 0.45):
            yield start, match.end()


def _long_words(text: str) -> Iterator[re.Match[str]]:
    # Looking for a run of one byte is several times quicker than a regular expression's scan.
    shape, position = text.encode("ascii", "replace").translate(_WORD_SHAPE), 0
    while (position := shape.find(b"w" * 32, position)) >= 0:
        match = re.compile(r"[A-Za-z0-9+/_-]+=*").match(text, position)
        assert match
        yield match
        position = match.end()


def _restlessness(word: str) -> float:
    """How often upper case, lower case and digits alternate: about 0.62 in base64, and 0.3 in camelCase."""
    kinds = [(letter.isdigit(), letter.isupper()) for letter in word if letter.isalnum()]
    return sum(before != after for before, after in pairwise(kinds)) / len(word)


def _assigned_values(text: str, is_config: bool) -> Iterator[Span]:
    # This one letter would grow in lower case, and shift every position after it.
    lowered = text.replace("İ", "I").lower()
    assignment = re.compile(_ASSIGNMENT)
    for word in _NAME_WORDS:
        position = 0
        while (found := lowered.find(word, position)) >= 0:
            position = found + len(word)
            if not (match := assignment.match(text, position)):
                continue
            group = next(group for group in ("quoted", "bare", "element") if match[group])
            name_end = match.end("rest")
            name = re.search(_SECRET_NAME, re.split(r"[^\w.-]", lowered[max(0, found - 12) : name_end])[-1])
            if not name or (match["call"] and group == "bare"):
                continue
            # NAME=value is the shell's way, where a bare word is no variable.
            is_shell = text[found:name_end].isupper() and match.start(group) == name_end + 1
            is_literal = group != "bare" or is_config or is_shell
            is_password = (bool(name["password"]) and not match["call"]) or (is_shell and name[0] == "token")
            if _is_secret(match[group], is_password, is_literal):
                yield match.span(group)


def _is_secret(value: str, is_password: bool, is_literal: bool) -> bool:
    if re.search(_NO_SECRET, value):
        return False
    if not is_literal and (re.fullmatch(_CODE_LIKE, value) or not re.search(r"\d", value)):
        return is_password and bool(re.fullmatch(r"[A-Za-z]{5,}\d+", value)) and not re.search("(?i)pass|key", value)
    if is_password:
        return len(value) >= 4
    # Tokens and keys are also what lexers and tables have, so the value itself must look like a secret.
    if len(value) < 12 or not re.fullmatch(r"[!-~]+", value) or "://" in value:
        return False
    return _restlessness(value) >= 0.45 or (len(re.findall(r"\d", value)) >= 3 and _restlessness(value) >= 0.15)
