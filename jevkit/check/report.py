"""Check a report in Markdown: its citations, its quotations, and the sentences that can be proved."""

from jevkit.check.citations import Citation
from jevkit.check.claims import CheckOptions, prove_anywhere, view_of
from jevkit.check.evidence import Evidence, verify
from jevkit.check.files import Excerpt, Files
from jevkit.check.markdown import Quotation, Statement, read_markdown
from jevkit.check.proofs.prove import all_of, prove
from jevkit.check.proofs.view import Outcome, View, doubt
from jevkit.check.sentences.understand import understand
from jevkit.check.verdicts import conclude, verdict
from jevkit.errors import JevError
from jevkit.records import Record, Summary
from jevkit.syntax.facts.model import CALLABLE_KINDS


def check_reports(reports: list[tuple[str, str]], summary: Summary, base: str, options: CheckOptions) -> list[Record]:
    """Verdicts on each (path, text); the path is empty for a report with no file. Nothing goes to Jev."""
    files, verdicts, unchecked = options.files(base), [], 0
    for number, (path, text) in enumerate(reports, 1):
        per_line: dict[int, int] = {}
        for part in read_markdown(text):
            if isinstance(part, Quotation):
                found = [_quotation(part, files)]
            else:
                proved = _sentence(part, files, options.find)
                found = [
                    _citation(cited, "" if proved else part.names.get(cited, ""), files) for cited in part.citations
                ]
                found += [verdict("", 0, part.text, proved)] if proved else []
                unchecked += not proved and part.is_prose
            for record in found:
                per_line[part.line] = per_line.get(part.line, 0) + 1
                record |= {"id": f"L{part.line}.{per_line[part.line]}", "request": number}
                verdicts.append(record | ({"origin": {"path": path, "line": part.line}} if path else {}))
    summary.count("unchecked", unchecked)
    if not verdicts:
        raise JevError(f"the report has no citation, quotation or sentence that can be checked ({unchecked} unchecked)")
    return conclude(verdicts, options.fail_on, summary, base)


def _evidence(cited: Citation, files: Files, text: str = "") -> Evidence:
    """Reports shorten paths, so the end of one file's path will do."""
    named = files.named(cited.path)
    if len(named) > 1 and not text:
        return Evidence(str(cited), str(cited), "refused", f"{len(named)} files have that name")
    source = str(cited._replace(path=named[0]) if len(named) == 1 else cited)
    return verify({"id": str(cited), "source": source} | ({"text": text} if text else {}), files)


def _on_evidence(evidence: Evidence, claim: str, if_right: str) -> Record:
    holds = {"verified": True, "moved": False, "not_found": False}.get(evidence.state)
    record = verdict("", 0, claim, Outcome(holds, evidence.detail or if_right, evidence.excerpts), [evidence])
    # The text is real and its place is wrong.
    return record | {"verdict": "mixed"} if evidence.state == "moved" else record


def _citation(cited: Citation, name: str, files: Files) -> Record:
    evidence = _evidence(cited, files)
    if cited.start is None:
        evidence = evidence._replace(excerpts=())
    elif name and evidence.excerpts and (actual := _strayed_from(name, evidence.excerpts[0])):
        evidence = evidence._replace(state="moved", detail=f"`{name}` is at {actual}", excerpts=(actual,))
        return _on_evidence(evidence, f"`{name}` is at {cited}.", "")
    return _on_evidence(evidence, f"{cited} exists.", "only the place was checked")


def _strayed_from(name: str, cited: Excerpt) -> Excerpt | None:
    """The file's one definition of a name, if nothing at or around the cited lines has to do with that name."""
    file = cited.file
    if not file.code or len(definitions := file.code.definitions(name)) != 1:
        return None
    around = [each for each in file.code.facts.definitions if each.start <= cited.end and cited.start <= each.end]
    spans = [(each.start, each.end) for each in around if each.name == name or each.kind in CALLABLE_KINDS]
    if any(next(file.occurrences(name, *span), None) for span in [(cited.start, cited.end), *spans]):
        return None
    return cited._replace(start=definitions[0].line, end=definitions[0].line)


def _quotation(quotation: Quotation, files: Files) -> Record:
    evidence = _evidence(quotation.source, files, quotation.text)
    return _on_evidence(evidence, f"The quotation is from {quotation.source}.", "the text is there")


def _sentence(statement: Statement, files: Files, find: bool) -> Outcome | None:
    if not (assertions := next(filter(None, map(understand, statement.readings)), None)):
        return None
    evidence = [_evidence(cited, files) for cited in statement.context]
    view = view_of(evidence, files)
    outcome = all_of(prove(view, assertion) for assertion in assertions) if evidence else doubt("")
    if outcome.holds is None and evidence and all(each.subject or each.path for each in assertions):
        # A report cites a line to point at a definition, so the rest of that file is evidence too.
        cited_as = {excerpt.file: excerpt.evidence for excerpt in view.excerpts}
        whole = View([file.whole(name) for file, name in cited_as.items()], files)
        outcome = all_of(prove(whole, assertion) for assertion in assertions)
    if outcome.holds is None and find:
        outcome = prove_anywhere(assertions, files) or outcome
    return None if outcome.holds is None else outcome
