"""A Graphviz graph of graph results."""

from jevkit.render.drawing import drawing
from jevkit.render.report import Report


def _quoted(lines: list[str]) -> str:
    escaped = (line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") for line in lines)
    return '"' + "\\n".join(escaped) + '"'


def render(report: Report) -> str:
    nodes, arrows, remark = drawing(report)
    lines = ["rankdir=LR", "node [shape=box]", *([f"label={_quoted([remark])}"] if remark else [])]
    lines += [f"{name} [label={_quoted(label)}]" for name, label in nodes.items()]
    lines += [f"{start} -> {end}" + f' [style=dashed, label="{mark}"]' * bool(mark) for start, end, mark in arrows]
    return "digraph calls {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"
