"""Check claim requests: verify the citations, prove what can be proved, and ask Jev about the rest."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from jevkit.check.assertions import CITED_FILE, Assertion, describe, from_record
from jevkit.check.evidence import Evidence, verify
from jevkit.check.files import Excerpt, File, Files
from jevkit.check.proofs.prove import all_of, prove
from jevkit.check.proofs.view import Outcome, View, doubt
from jevkit.check.requests import validate
from jevkit.check.scopes import Change, prove_in_tree
from jevkit.check.sentences.understand import understand
from jevkit.check.verdicts import Case, conclude, verdict
from jevkit.config.settings.check import THRESHOLD
from jevkit.errors import JevError
from jevkit.judge.options import RemoteOptions, why_local
from jevkit.records import Record, Summary
from jevkit.tree.roots import Paths, find_root
from jevkit.tree.walk import Scope

FOUND_FRAGMENTS = 5
_LONGEST_QUERY = 1000


class CheckOptions(NamedTuple):
    # None keeps everything on this machine.
    remote: RemoteOptions | None = RemoteOptions()
    threshold: float | None = None
    fail_on: str = "unsupported"
    # Look for evidence in the tree.
    find: bool = False
    # The revision that the change is measured from.
    since: str | None = None
    # The real path of the folder that evidence must be in, when it is not the working directory's root.
    root: str | None = None
    # The real paths of the files that the claims came from, which are no evidence for them.
    inputs: Collection[str] = ()

    def files(self, base: str) -> Files:
        return Files(Paths(self.root or find_root(".", base), base), self.inputs)


def check_requests(
    requests: Iterable[Record], summary: Summary, base: str = ".", options: CheckOptions | None = None
) -> list[Record]:
    """A verdict for each claim, in order. Sets the summary's status."""
    checker = Checker(summary, base, options or CheckOptions())
    for number, request in enumerate(requests, 1):
        validate(request, f"request {number}")
        checker.add(request)
    return checker.finish()


def view_of(evidence: Sequence[Evidence], files: Files) -> View:
    excerpts = [excerpt for item in evidence for excerpt in item.excerpts]
    return View(excerpts, files, is_whole=all(item.excerpts for item in evidence))


def prove_anywhere(assertions: Sequence[Assertion], files: Files) -> Outcome | None:
    """A sentence's proof with the tree as its evidence. "These lines" has no meaning there."""
    if any(each.path == CITED_FILE or each.manner == "cited" or not (each.subject or each.path) for each in assertions):
        return None
    outcomes = []
    for assertion in assertions:
        named = files.named(assertion.path) if assertion.path else [""]
        if len(named) != 1:
            return None
        outcomes.append(prove_in_tree(files, assertion._replace(path=named[0])))
    return all_of(outcomes)


class Checker:
    def __init__(self, summary: Summary, base: str, options: CheckOptions) -> None:
        self._summary = summary
        self._base = base
        self._options = options
        self._files = options.files(base)
        self._change = Change(options.since, self._files, summary)
        self._requests = 0
        self._verdicts: list[Record] = []
        self._open: list[Case] = []
        self._threshold = THRESHOLD.get(options.threshold)
        if not 0 < self._threshold <= 1:
            raise JevError("the threshold must be over 0 and at most 1")

    def add(self, request: Record, origin: Record | None = None) -> None:
        """Take a valid request."""
        self._requests += 1
        evidence = [verify(item, self._files) for item in request.get("evidence", ())]
        view, case = view_of(evidence, self._files), Case(request.get("task", ""), evidence, [])
        has_evidence = any(item.excerpts or item.text for item in evidence)
        for claim in request["claims"]:
            structured = from_record(claim["assert"]) if "assert" in claim else None
            # A label must not pass for what was proved, so the assertion is always spelled out.
            text = ": ".join(filter(None, (claim.get("text"), structured and describe(structured))))
            if structured and structured.scope != "evidence":
                outcome = (
                    self._change.prove(structured)
                    if structured.scope == "change"
                    else prove_in_tree(self._files, structured)
                )
                record = verdict(claim["id"], self._requests, text, outcome)
            else:
                outcome = self._prove([structured] if structured else understand(text), view, evidence)
                record = verdict(claim["id"], self._requests, text, outcome, evidence)
                if outcome.holds is None and (has_evidence or self._options.find):
                    case.verdicts.append(record)
            self._verdicts.append(record)
            if origin:
                record["origin"] = origin
        if case.verdicts:
            self._open.append(case)

    def _prove(self, assertions: Sequence[Assertion], view: View, evidence: Sequence[Evidence]) -> Outcome:
        if not view.excerpts and (evidence or not self._options.find):
            faults = (f"{item.source or item.id}: {item.detail}" for item in evidence)
            outcome = doubt(f"no evidence from the tree ({next(faults)})" if evidence else "there is no evidence")
        elif not assertions:
            outcome = doubt("the sentence is not one that can be proved")
        else:
            outcome = all_of(prove(view, assertion) for assertion in assertions)
        if outcome.holds is None and assertions and self._options.find:
            return prove_anywhere(assertions, self._files) or outcome
        return outcome

    def finish(self) -> list[Record]:
        if not self._verdicts:
            raise JevError("there are no claims to check")
        if self._open:
            self._ask_jev()
        return conclude(self._verdicts, self._options.fail_on, self._summary, self._base)

    def _ask_jev(self) -> None:
        remote = self._options.remote
        why = why_local(remote, self._base) if remote else "it is turned off"
        if why or not remote:
            self._summary.details["why"] = why
            for record in (record for case in self._open for record in case.verdicts):
                record["reason"] += f"; Jev was not asked: {why}"
            return
        from jevkit.check.judged import judge

        cases = self._open
        if self._options.find:
            cases = [self._with_found(case, record) for case in cases for record in case.verdicts]
        try:
            judge(cases, self._threshold, remote, self._summary, self._base)
        except JevError as error:
            # The proofs stand, and the run fails.
            self._summary.fail(str(error))

    def _with_found(self, case: Case, record: Record) -> Case:
        from jevkit.search.find import Request, search

        scope = Scope(self._files.paths, ("",))
        request = Request(record["text"][:_LONGEST_QUERY], [scope], FOUND_FRAGMENTS + len(self._files.own), "lexical")
        found = []
        # A search that finds nothing is no verdict, so it has a summary of its own.
        for fragment in search(request, Summary(self._summary.notice)):
            if isinstance(file := self._files.get(fragment["path"]), File) and file.path not in self._files.own:
                excerpt = Excerpt(file, fragment["start"], fragment["end"], fragment["id"])
                found.append(Evidence(fragment["id"], str(excerpt), "verified", excerpts=(excerpt,)))
        return Case(case.task, [*case.evidence, *found[:FOUND_FRAGMENTS]], [record])
