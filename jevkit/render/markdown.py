"""Markdown, in which source and names can only ever be text."""

from importlib import import_module

from jevkit.records import Record
from jevkit.render.answer import numbered_lines, write_answer
from jevkit.render.escape import fenced, markdown_text
from jevkit.render.report import Report
from jevkit.render.text import file_lines, special_layout
from jevkit.render.text import render as render_text
from jevkit.syntax.languages import language_of


class MarkdownStyle:
    def excerpt(self, heading: str, notes: str, fragment: Record) -> str:
        source = "\n".join(f"{number} {line}" for number, line in numbered_lines(fragment))
        patch = fenced(fragment["patch"].rstrip("\n"), "diff") + "\n\n" if fragment.get("patch") else ""
        return (
            f"### {markdown_text(f'{heading} ({notes})')}\n\n{fenced(source, language_of(fragment['path']))}\n\n{patch}"
        )

    def place(self, heading: str) -> str:
        return f"- {markdown_text(heading)}\n"

    def remark(self, text: str) -> str:
        return markdown_text(text) + "\n\n"

    def size(self, written: str) -> int:
        return len(written.encode())


def render(report: Report) -> str:
    if (layout := special_layout(report)) == "verdicts":
        return "".join(line + "\n" for line in import_module("jevkit.render.verdicts").markdown_lines(report))
    if layout:
        return (
            fenced(render_text(report._replace(colour=False, budget_bytes=report.budget_bytes - 30)).rstrip("\n"))
            + "\n"
        )
    style = MarkdownStyle()
    files = "".join(map(style.place, file_lines(report)))
    return files + "\n" * bool(files) + write_answer(report, style)
