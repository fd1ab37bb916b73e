"""Numbers and times as the pages write them."""

import time

NOTHING = "\N{EN DASH}"


def short(number: float) -> str:
    for size, letter in ((1e9, "B"), (1e6, "M"), (1e3, "k")):
        if number >= max(size * 0.9995, 10_000):
            return f"{number / size:.3g}{letter}"
    return f"{number:,.0f}"


def duration(ms: float | None) -> str:
    if ms is None:
        return NOTHING
    return f"{ms / 1000:.3g} s" if ms >= 999.5 else f"{ms:.0f} ms" if ms >= 10 else f"{round(ms, 1):g} ms"


def money(dollars: float) -> str:
    """A decision costs some millionths of a dollar, so small sums keep two significant digits."""
    if dollars >= 0.1:
        return f"${dollars:,.2f}"
    return f"${float(f'{dollars:.2g}'):.9f}".rstrip("0").rstrip(".")


def percent(part: float, whole: float) -> str:
    return f"{100 * part / whole:.1f}%" if whole else NOTHING


def moment(seconds: float | None) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(seconds)) if seconds else NOTHING


def since(seconds: float) -> str:
    elapsed = max(time.time() - seconds, 0)
    for size, unit in ((86400, "d"), (3600, "h"), (60, "min")):
        if elapsed >= size:
            return f"{elapsed // size:.0f} {unit}"
    return f"{elapsed:.0f} s"


FILTERS = {function.__name__: function for function in (short, duration, money, percent, moment, since)}
