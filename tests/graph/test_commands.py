"""Each subcommand, run as users run it."""

import pytest


def symbols(result):
    return [each.get("symbol") for each in result.fragments]


def graph(repo, *arguments, **options):
    return repo.run("jev-graph", *arguments, **options)


def test_who_calls_lists_sure_sites_before_guesses(shop):
    result = graph(shop, "who-calls", "Store.load", "--json")
    assert [(each["symbol"], each["sites"]) for each in result.fragments] == [
        ("total", [{"line": 5, "resolved": True, "role": "call"}]),
        ("restock", [{"line": 13, "resolved": False, "role": "call"}]),
    ]
    assert result.fragments[0]["text"] == 'def total(store: Store):\n    return store.load("total")'
    assert result.status == 0 and result.summary["complete"]


def test_a_call_of_the_base_is_listed_under_the_override(shop):
    first = graph(shop, "who-calls", "Cache.load", "--json").fragments[0]
    assert first["sites"] == [{"line": 5, "resolved": False, "via": "dispatch", "role": "call"}]


def test_text_marks_what_is_not_sure(shop):
    assert graph(shop, "who-calls", "Cache.load").out.split("\n")[:5] == [
        "Callers of Cache.load shop/store.py:7:",
        "  total shop/orders.py:4",
        '    5: [dispatch] return store.load("total")',
        "  restock shop/orders.py:12",
        '    13: [guess] return anything.load("stock")',
    ]


def test_code_shows_the_source(shop):
    assert "def checkout():" not in graph(shop, "who-calls", "total").out
    assert "def checkout():" in graph(shop, "who-calls", "total", "--code").out


def test_an_ambiguous_name_shows_each_definition_apart(shop):
    found = graph(shop, "who-calls", "decode", "--json").fragments
    assert [(each["graph"]["of"]["path"], each["symbol"]) for each in found] == [
        ("shop/codec.py", "read"),
        ("shop/store.py", "Store.load"),
    ]


@pytest.mark.parametrize("spelled", ["codec.decode", "shop.codec.decode", "shop/codec.py:1", "shop/codec.py:2"])
def test_a_qualified_name_or_a_place_picks_one(shop, spelled):
    assert symbols(graph(shop, "who-calls", spelled, "--json")) == ["read"]


@pytest.mark.parametrize("spelled", ["Basket.load", "(*Basket).load", "shop.fetch"])
def test_a_qualifier_may_inherit_or_re_export_the_name(shop, spelled):
    reexport = "from .store import Store, decode as fetch\n\n\nclass Basket(Store):\n    pass\n"
    found = graph(shop.write({"shop/__init__.py": reexport}), "brief", spelled, "--json").fragments[0]
    assert (found["path"], found["symbol"]) == ("shop/store.py", "decode" if "fetch" in spelled else "Store.load")


@pytest.mark.parametrize(
    ("spelled", "status", "message"),
    [
        ("chekout", 1, "did you mean checkout?"),
        ("Basket.load", 1, "did you mean"),
        ("shop/codec.py:3", 1, "shop/codec.py:3 is not in a definition"),
        ("shop/gone.py:3", 2, "shop/gone.py: no such file"),
        (" ", 2, "a symbol is a name"),
    ],
)
def test_a_symbol_that_is_not_there_gets_one_line(shop, spelled, status, message):
    result = graph(shop, "who-calls", spelled)
    assert result.status == status and message in result.err and result.err.count("\n") == 1


def test_a_definition_without_callers_exits_1(shop):
    result = graph(shop, "who-calls", "restock", "--json")
    assert (result.status, result.fragments, result.summary["complete"]) == (1, [], True)


def test_callees(shop):
    found = graph(shop, "callees", "checkout", "--json").fragments
    assert [(each["symbol"], each["graph"]["calls"][0]["line"]) for each in found] == [("total", 9), ("Store", 9)]


def test_find_usages_tells_roles_apart(shop):
    found = graph(shop, "find-usages", "Store", "--json").fragments
    assert {(each["path"], site["line"], site["role"]) for each in found for site in each["sites"]} == {
        ("shop/orders.py", 1, "import"),
        ("shop/orders.py", 4, "type"),
        ("shop/orders.py", 9, "call"),
        ("shop/store.py", 6, "inherit"),
    }


@pytest.mark.parametrize(
    ("asked", "found", "relation"),
    [
        ("Store.load", "Cache.load", "override"),
        ("Cache.load", "Store.load", "base"),
        ("Store", "Cache", "override"),
        ("Cache", "Store", "base"),
    ],
)
def test_overrides_go_both_ways(shop, asked, found, relation):
    results = graph(shop, "overrides", asked, "--json").fragments
    assert [(each["symbol"], each["graph"]["relation"]) for each in results] == [(found, relation)]


def test_brief_gives_the_definition_its_callers_and_its_callees(shop):
    found = graph(shop, "brief", "total", "--json").fragments
    assert [(each["graph"]["relation"], each["symbol"]) for each in found] == [
        ("definition", "total"),
        ("caller", "checkout"),
        ("callee", "Store.load"),
        ("callee", "Cache.load"),
    ]


def test_impact_follows_dispatch_and_names_tests(shop):
    result = graph(shop, "impact", "Cache.load", "--json")
    assert [(each["symbol"], each["graph"]["depth"], each["graph"]["test"]) for each in result.fragments] == [
        ("total", 1, False),
        ("checkout", 2, False),
        ("test_checkout", 3, True),
    ]
    assert not any(each["graph"]["resolved"] for each in result.fragments)
    assert (result.summary["counts"]["tests"], result.summary["counts"]["unsettled"]) == (1, 1)


def test_impact_takes_a_depth_and_a_direction(shop):
    assert symbols(graph(shop, "impact", "total", "--depth", "1", "--json")) == ["checkout"]
    outgoing = graph(shop, "impact", "total", "--direction", "outgoing", "--json")
    assert set(symbols(outgoing)) == {"Store", "Store.load", "Cache.load", "decode"}


def test_impact_reads_a_diff(shop):
    orders = shop.commit().path / "shop/orders.py"
    orders.write_text(orders.read_text().replace('"total"', '"sum"'))
    result = shop.sh("git diff | jev-graph impact")
    assert "Tests reached from total shop/orders.py:4:\n  test_checkout tests/test_orders.py:4" in result.out


def test_impact_of_removing_a_function_names_those_that_still_call_it(shop):
    codec = shop.commit().path / "shop/codec.py"
    codec.write_text(codec.read_text().partition("\n\n\n")[2])
    assert symbols(shop.sh("git diff | jev-graph impact --json")) == ["read"]


@pytest.mark.parametrize(
    ("name", "defines", "calls"),
    [
        ("A.java", "class A {\n    static void work() {\n    }\n}\n", "class B { void run() { A.work(); } }"),
        ("a.go", "package a\nfunc work() {\n}\n", "package a\nfunc run() { work() }"),
        ("a.ts", "export function work() {\n}\n", "import {work} from './a'\nfunction run() { work() }"),
    ],
)
def test_impact_of_a_rename_or_a_deleted_file_names_the_callers_left_behind(repo, name, defines, calls):
    repo.write({name: defines, name.replace("a.", "b.").replace("A.", "B."): calls}).commit()
    repo.write({name: defines.replace("work", "toil")})
    assert "run " in repo.sh("git diff | jev-graph impact").out
    (repo.path / name).unlink()
    assert "run " in repo.sh("git diff | jev-graph impact").out


@pytest.mark.parametrize("question", ["impact", "who-calls"])
def test_a_long_caller_is_named_once_however_far_apart_its_calls_are(repo, question):
    filler = "    total = 'a line that only takes up room'\n" * 200
    repo.write({"a.py": f"def work(): ...\n\ndef sprawl():\n    work()\n{filler}    work()\n"})
    assert len(graph(repo, question, "work", "--json").fragments) == 2
    assert graph(repo, question, "work").out.count("sprawl a.py:3") == 1


def test_impact_refuses_what_is_no_diff(shop):
    result = graph(shop, "impact", stdin="hello\n")
    assert result.status == 2 and "not a unified diff" in result.err


def test_path_is_a_shortest_chain(shop):
    found = graph(shop, "path", "--from", "test_checkout", "--to", "store.decode", "--json")
    assert symbols(found) == ["test_checkout", "checkout", "total", "Store.load", "decode"]
    assert symbols(graph(shop, "path", "--from", "total", "--to", "Cache.load", "--json")) == ["total", "Cache.load"]


def test_a_mistake_points_at_the_help_of_the_subcommand(shop):
    assert "See jev-graph path --help." in graph(shop, "path", "main", "total").err


def test_a_file_whose_lines_end_with_cr_alone_gets_a_notice_when_it_matters(repo):
    repo.write({"mac.py": b"def brew():\r    boil()\r", "kettle.py": "def boil(): ...\ndef pour(): ...\n"})
    assert "mac.py: its lines end with CR alone" in graph(repo, "who-calls", "boil").err
    assert "mac.py" not in graph(repo, "who-calls", "pour").err


def test_path_says_when_there_is_none(shop):
    result = graph(shop, "path", "--from", "test_checkout", "--to", "store.decode", "--depth", "3")
    assert result.status == 1 and "no chain of up to 3 calls" in result.err


def test_search_symbols_puts_the_same_name_first(shop):
    assert symbols(graph(shop, "search-symbols", "CHECKOUT", "--json")) == ["checkout", "test_checkout"]
    assert symbols(graph(shop, "search-symbols", "c", "--kind", "class", "--json")) == ["Cache"]


def test_paths_start_from_the_working_directory(shop):
    assert graph(shop, "who-calls", "../shop/orders.py:4", "-l", cwd="tests").out == "../shop/orders.py\n"
    assert graph(shop, "who-calls", "total", "--root", "project", "-l", cwd="..").out == "project/shop/orders.py\n"


@pytest.fixture
def popular(folder):
    callers = "".join(f"def caller_{number}():\n    return target()\n" for number in range(300))
    return folder.write({"many.py": "def target():\n    pass\n" + callers})


def test_cut_records_give_exact_counts(popular):
    cut = graph(popular, "who-calls", "target", "--json")
    assert (len(cut.fragments), cut.summary["counts"]["results"], cut.summary["complete"]) == (100, 300, False)
    assert len(graph(popular, "who-calls", "target", "--json", "--all").fragments) == 300


def test_cut_text_leaves_the_rest_in_a_pack(popular):
    text = graph(popular, "who-calls", "target", "--budget-bytes", "1000").out
    left_out, *_, pack = text.split("\n")[-2].split()
    assert len(text.encode()) <= 1000 and text.count("caller_") + int(left_out) == 300
    assert popular.run("jev", "expand", pack, "--budget-bytes", "100000").out.count("  caller_") == int(left_out)
    assert graph(popular, "who-calls", "target", "--all").out.count("caller_") == 300
