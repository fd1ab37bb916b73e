"""An answer that fits a byte budget: the best hits in full, then other likely places, then what was covered."""

from collections.abc import Iterator
from typing import Protocol

from jevkit.records import Record
from jevkit.render.coverage import coverage_line
from jevkit.render.quotes import quotes
from jevkit.render.report import Report
from jevkit.search.excerpts import is_complete, widened

# A ranked answer shows only the best few, even where more would fit.
MOST_EXCERPTS = 8
MOST_PLACES = 20
RELEVANT = 0.5
_PLACE_BYTES = 120
# A sixth of the budget lists ten more places, and seldom costs the excerpt that was wanted (tools/answers.py).
_PLACES_SHARE = 6
_PACK_LINE_BYTES = 50

type Numbered = list[tuple[int, Record]]


class Style(Protocol):
    """How a format writes each part, line ends included. The arguments are raw text."""

    def excerpt(self, heading: str, notes: str, fragment: Record) -> str: ...
    def place(self, heading: str) -> str: ...
    def remark(self, text: str) -> str: ...
    def size(self, written: str) -> int: ...


def write_answer(report: Report, style: Style) -> str:
    fragments = _to_show(report)
    # What is read from a pack keeps the number that it had in the first answer.
    numbered = [(fragment.get("item", position), fragment) for position, fragment in enumerate(fragments, 1)]
    footer = style.remark(coverage_line(report, bool(fragments)))
    room = report.budget_bytes - style.size(footer) - _PACK_LINE_BYTES
    excerpts = _excerpts(report, style, numbered, room)
    left_out = [(number, fragment) for number, fragment in numbered if not excerpts.holds(fragment)]
    title = "Other likely places:" if excerpts.parts else "Nearest places:"
    places = _places(report, style, left_out, title if _is_ranked(report, fragments[:1]) else "Also:", excerpts.room)
    if left_out or excerpts.is_cut:
        marked = [
            _bare(fragment) | {"shown": excerpts.holds(fragment) and not excerpts.is_cut} for fragment in fragments
        ]
        pack = report.save_pack(marked) if report.save_pack else None
        more = f"{len(left_out) or 1} not shown in full"
        footer += style.remark(f"{more}: jev expand {pack}" if pack else f"{more}: raise --budget-bytes")
    return "".join(excerpts.parts) + places + footer


def _excerpts(report: Report, style: Style, numbered: Numbered, room: int) -> _Excerpts:
    """As many as fit, keeping some of the room for a list of the rest if there will be one."""
    may_all_fit = sum(len(fragment["text"]) for _, fragment in numbered) < room
    for reserved in [0] * may_all_fit + [min(_PLACE_BYTES * (len(numbered) - 1), room // _PLACES_SHARE)]:
        excerpts = _Excerpts(report, style, room - reserved)
        for number, fragment in numbered:
            excerpts.offer(number, fragment)
        excerpts.room += reserved
        if all(excerpts.holds(fragment) for _, fragment in numbered):
            break
    return excerpts


def _places(report: Report, style: Style, left_out: Numbered, title: str, room: int) -> str:
    left_out = left_out[:MOST_PLACES]
    query = str(report.summary.get("details", {}).get("query", ""))
    lines, room = [], room - style.size(style.remark(title)) - 1
    for (number, fragment), quote in zip(left_out, quotes(query, [fragment for _, fragment in left_out]), strict=True):
        heading = f"{number}. {_heading(fragment)}"
        # Where the quote does not fit, the place alone still may.
        choices = map(style.place, [f"{heading}  {quote}"] * bool(quote) + [heading])
        if not (line := next((line for line in choices if style.size(line) <= room), "")):
            break
        lines.append(line)
        room -= style.size(line)
    return style.remark(title) + "".join(lines) + "\n" if lines else ""


def _to_show(report: Report) -> list[Record]:
    if report.fail_above is None:
        return report.of("fragment")
    from jevkit.render.gate import is_finding
    from jevkit.tree.secrets import mask_fragments

    # A gate's output lands in CI logs.
    findings = [found for found in report.of("fragment") if is_finding(found, report.fail_above)]
    return mask_fragments(findings, report.base)


def _bare(fragment: Record) -> Record:
    return {name: value for name, value in fragment.items() if name not in ("helpers", "explain", "defines")}


def _is_ranked(report: Report, fragments: list[Record]) -> bool:
    return report.fail_above is None and all("score" in fragment and "rule" not in fragment for fragment in fragments)


class _Excerpts:
    def __init__(self, report: Report, style: Style, room: int) -> None:
        self._report = report
        self._style = style
        self._shown: list[Record] = []
        self._hits = 0
        self.room = room
        self.parts: list[str] = []
        self.is_cut = False

    def holds(self, fragment: Record) -> bool:
        return any(
            shown["path"] == fragment["path"]
            and shown["start"] <= fragment["start"] <= fragment["end"] <= shown["end"]
            and all(shown.get(name) == fragment.get(name) for name in ("offset", "rule", "patch"))
            for shown in self._shown
        )

    def offer(self, number: int, fragment: Record) -> None:
        if self.room < 40 or self.holds(fragment):
            return
        if _is_ranked(self._report, [fragment]):
            is_irrelevant = fragment.get("judge") == "jev" and fragment["score"] < RELEVANT
            if is_irrelevant or self._hits >= MOST_EXCERPTS:
                return
        whole = widened(fragment, self._report.base, min(self.room, self._report.budget_bytes // 2))
        if whole and any(
            shown["path"] == whole["path"] and whole["start"] <= shown["start"] <= whole["end"] for shown in self._shown
        ):
            whole = None
        if (whole and self._add(f"{number}.", whole)) or self._add(f"{number}.", fragment):
            self._hits += 1
            for helper in fragment.get("helpers", ()):
                if not self.holds(helper) and self.room > self._report.budget_bytes // 3:
                    self._add(f"Called by {number}:", helper)
        elif not self.parts:
            self.is_cut = any(self._add(f"{number}.", shorter) for shorter in _shortened(fragment))

    def _add(self, label: str, fragment: Record) -> bool:
        if len(fragment["text"]) > self.room:
            return False
        written = self._style.excerpt(f"{label} {_heading(fragment)}", _notes(fragment), fragment)
        if (size := self._style.size(written)) > self.room:
            return False
        self.room -= size
        self.parts.append(written)
        self._shown.append(fragment)
        return True


def _shortened(fragment: Record) -> Iterator[Record]:
    """Ever shorter beginnings of a fragment that is too large for the whole budget."""
    lines, whole = fragment["text"].split("\n"), fragment.get("whole", [fragment["start"], fragment["end"]])
    bare = {name: value for name, value in fragment.items() if name != "patch"} | {"whole": whole}
    count = len(lines)
    while count := count * 7 // 8:
        yield bare | {"end": fragment["start"] + count - 1, "text": "\n".join(lines[:count])}
    length = len(lines[0])
    while length := length * 3 // 4:
        yield bare | {"end": fragment["start"], "text": lines[0][:length], "offset": fragment.get("offset", 0)}


def _heading(fragment: Record) -> str:
    return f"{fragment['path']}:{fragment['start']}-{fragment['end']} {fragment.get('symbol', '')}".rstrip()


def _notes(fragment: Record) -> str:
    if is_complete(fragment):
        notes = ["complete"]
    elif "offset" in fragment:
        notes = [f"partial: a long line, from character {fragment['offset'] + 1}"]
    else:
        notes = ["partial: of lines " + "-".join(map(str, fragment["whole"]))]
    if fragment.get("judge") == "jev" and "score" in fragment:
        notes.append(f"Jev {fragment['score']:.2f}")
    if rule := fragment.get("rule"):
        notes.append(f"rule {rule.get('id')}: {' '.join(str(rule.get('question', '')).split())}".removesuffix(": "))
    notes += [flag for flag in ("masked", "suppressed") if fragment.get(flag)]
    if isinstance(shares := fragment.get("explain"), dict):
        ordered = sorted(shares.items(), key=lambda share: -abs(share[1]))
        notes.append(
            f"score {sum(shares.values()):.2f} = " + " ".join(f"{share:+.2f} {name}" for name, share in ordered)
        )
    return "; ".join(notes)


def numbered_lines(fragment: Record) -> Iterator[tuple[str, str]]:
    """Each line with its number. As in grep, a colon follows the number of a line that is pointed at."""
    width, marks = len(str(fragment["end"])), fragment.get("marks", ())
    for number, line in enumerate(fragment["text"].split("\n"), fragment["start"]):
        yield f"{number:>{width}}{':' if number in marks else ' '}", line
