"""The hand-written pages: their links lead somewhere, and their commands exist and run."""

import re
import shlex

import click
import pytest
from support import PROJECT

from jevkit.cli.catalogue import programs, subcommands

PROGRAMS = programs()
PAGES = sorted([*PROJECT.glob("*.md"), *PROJECT.glob("docs/*.md")])
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)

# Each recipe's heading, with its exit status and something that it must print.
RECIPES = {
    "Judge a shortlist": (0, "def connect"),
    "Judge every fragment": (0, "def expired"),
    "See what would be sent": (0, '"questions"'),
    "Search only some files": (0, "class Session"),
    "Rank the matches of ripgrep": (0, "def connect"),
    "Read the functions in a traceback": (0, "def read_file"),
    "Read a change as whole functions": (0, "def login"),
    "Search text that is not a file": (0, "Log the token"),
    "Narrow the call graph by a question": (0, "def main"),
    "List the files that a change reaches": (0, "src/main.py"),
    "Fill an editor's quickfix list": (0, "src/config.py:"),
    "Make a table with jq": (0, "\tsrc/auth.py\tSession"),
    "Filter a stream with jq": (0, "def connect"),
    "Fail a build on a question": (1, '"src/auth.py"'),
    "Fail a build on a fact, with no model": (0, 'failures="0"'),
    "Check a claim against a search": (0, "proof:"),
    "Spread scoring over cores": (0, "def expired"),
}


def recipes():
    for section in (PROJECT / "docs/recipes.md").read_text().split("\n## ")[1:]:
        heading, line = section.partition("\n")[0], FENCED.search(section)[2]
        outside = re.findall(r"(?:^|\| )(rg|jq|parallel|python3) ", line)
        yield pytest.param(heading, line, id=heading, marks=pytest.mark.needs(*outside))


def mappings():
    rows = re.findall(r"`(jev(?:-\w+)?(?: [^`]*)?)` \|$", (PROJECT / "docs/migrating.md").read_text(), re.MULTILINE)
    # It runs until it is stopped. The server's own tests start it, and its options are checked below.
    return [line for line in rows if "--http" not in line]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def unknown_options(text):
    """The long options that `text` gives to one of our commands and that it does not have."""
    pattern = r"(?<![\w./-])(?<!--cli )(jev(?:-[a-z]+)?)((?: +(?:\"[^\"\n]*\"|'[^'\n]*'|[^\s|;&<>()`\"']+))*)"
    for name, rest in re.findall(pattern, text):
        if name not in PROGRAMS or name == "jev-grep":
            continue
        command, words = PROGRAMS[name], shlex.split(rest.replace("\\", ""), comments=True)
        if name == "jev" and words and f"jev-{words[0]}" in PROGRAMS:
            command = PROGRAMS[f"jev-{words.pop(0)}"]
        children = dict(subcommands(command))
        # Prose may name an option without the subcommand that has it.
        meant = [children[words[0]]] if words and words[0] in children else [command, *children.values()]
        parameters = [parameter for it in meant for parameter in it.get_params(click.Context(it))]
        known = {option for parameter in parameters for option in parameter.opts + parameter.secondary_opts}
        options = (match[0] for word in words if (match := re.match(r"--[\w-]+", word)))
        yield from (f"{name} {option}" for option in options if option not in known)


@pytest.mark.parametrize(("heading", "line"), list(recipes()))
def test_recipe(heading, line, sample):
    status, expected = RECIPES[heading]
    result = sample.run(line)
    assert result.status == status, result.err
    assert expected in result.out


@pytest.mark.parametrize("line", mappings())
def test_command_that_replaces_another_tools(line, sample):
    result = sample.run(line)
    assert result.status == 0, result.err + result.out


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCED.sub("", page.read_text()))
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_have_the_options_shown(page):
    text = page.read_text()
    code = [body for language, body in FENCED.findall(text) if language in ("sh", "make", "yaml")]
    code += re.findall(r"`([^`\n]*)`", FENCED.sub("", text))
    assert list(unknown_options("\n".join(code))) == []


def test_examples_have_the_options_shown():
    commands = [*PROGRAMS.values(), *(it for program in PROGRAMS.values() for _, it in subcommands(program))]
    assert list(unknown_options("\n".join(line for command in commands for _, line in command.examples))) == []


def test_an_unknown_option_is_noticed():
    line = 'jev-walk --skipped | jev rank "a | --b" --tpo 3; jev-graph path --to a --kind b'
    assert list(unknown_options(line)) == ["jev --tpo", "jev-graph --kind"]
