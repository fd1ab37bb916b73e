"""The geometry of the charts, in percent of the plot, so that they stretch while their labels keep their size."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from jevkit.server.dashboard import formats
from jevkit.server.queries import Period, Usage

# A value is None where nothing was measured.
type Series = dict[str, Sequence[float | None]]


class Chart(NamedTuple):
    title: str
    # "bars" are stacked; "lines" are not.
    style: str
    # Heights by the name of the series.
    heights: Series
    # What each step shows under the pointer.
    readings: list[str]
    # The labels of the value axis, from the top, and those of the time axis, by position.
    scale: list[str]
    times: dict[float, str]


def usage_charts(usage: Usage, period: Period) -> dict[str, Chart]:
    calls, errors, tokens, cost, median, p95 = zip(*usage.by_start.values(), strict=True)
    answered = [total - failed for total, failed in zip(calls, errors, strict=True)]
    times = [period.label(start) for start in usage.by_start]
    return {
        "calls": chart("Calls", "bars", {"answered": answered, "failed": errors}, times, formats.short),
        "latency": chart("Latency", "lines", {"p95": p95, "median": median}, times, formats.duration),
        "errors": chart("Errors", "bars", {"failed": errors}, times, formats.short),
        "tokens": chart("Input tokens", "bars", {"tokens": tokens}, times, formats.short),
        "cost": chart("Cost", "bars", {"cost": cost}, times, formats.money, least=1e-5),
    }


def chart(
    title: str, style: str, series: Series, times: list[str], write: Callable[[float], str], least: float = 2
) -> Chart:
    """`least` is the lowest that the top of the axis may be."""
    steps = [
        {name: value for name, value in zip(series, values, strict=True) if value is not None}
        for values in zip(*series.values(), strict=True)
    ]
    peak = max(sum(step.values()) if style == "bars" else max(step.values(), default=0) for step in steps)
    top = round_up(max(peak, least))
    heights: Series = {
        name: [value and round(100 * value / top, 2) for value in values] for name, values in series.items()
    }
    readings = [
        " · ".join([time, *(f"{name} {write(value)}" for name, value in step.items())])
        for time, step in zip(times, steps, strict=True)
    ]
    every = math.ceil(len(times) / 3)
    labels = {100 * (step + 0.5) / len(times): times[step] for step in range(every // 2, len(times), every)}
    return Chart(title, style, heights, readings, [write(top), write(top / 2), write(0)], labels)


def round_up(peak: float) -> float:
    """A top for an axis that reads well, as does its half."""
    unit = 10.0 ** math.floor(math.log10(peak))
    factors = (1, 2, 4, 6, 8, 10) if unit == 1 else (1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10)
    return next((factor * unit for factor in factors if factor * unit >= peak), peak)
