"""The options that jev-search and jev-rank share."""

from collections.abc import Callable

import click


def ranking_options(function: Callable[..., None]) -> Callable[..., None]:
    terms = click.option(
        "--terms",
        multiple=True,
        metavar="A,B",
        help="Also look for these names, when you know what the code calls things.",
    )
    explain = click.option("--explain", is_flag=True, help="Show what each signal added to the local score.")
    return terms(explain(function))
