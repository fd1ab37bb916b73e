"""A Mermaid flowchart of graph results."""

import re

from jevkit.render.drawing import drawing
from jevkit.render.report import Report


def _escaped(text: str) -> str:
    """Labels are read as HTML and Markdown, so all but plain characters become entity codes."""
    return re.sub(r"[^\w ./:()-]|(?<![^\W_])_|_(?![^\W_])", lambda found: f"#{ord(found[0])};", text)


def render(report: Report) -> str:
    nodes, arrows, remark = drawing(report)
    lines = [f'{name}["{"<br>".join(map(_escaped, label))}"]' for name, label in nodes.items()]
    lines += [f"{start} -.->|{mark}| {end}" if mark else f"{start} --> {end}" for start, end, mark in arrows]
    lines += [f'remark>"{remark}"]'] if remark else []
    return "flowchart LR\n" + "".join(f"  {line}\n" for line in lines)
