"""Wrong edges that users of similar tools have reported, and code that a resolver might choke on."""

import pytest
from graph.asking import ask, sites

RENAMED = {
    "python module": ("lib.py", "def work(): pass", "main.py", "import lib as other\nother.work()"),
    "python name": ("lib.py", "def work(): pass", "main.py", "from lib import work as job\njob()"),
    "renamed import": ("lib.ts", "export function work() {}", "main.ts", "import {work as job} from './lib'\njob()"),
    "renamed export": (
        "lib.ts",
        "function work() {}\nexport {work as job}",
        "main.ts",
        "import {job} from './lib'\njob()",
    ),
    "default export": ("lib.js", "export default function work() {}", "main.js", "import job from './lib'\njob()"),
    "default index": ("lib/index.js", "export default () => {}", "main.js", "import job from './lib'\njob()"),
    "commonjs": ("lib.js", "module.exports = function () {}", "main.js", "const job = require('./lib')\njob()"),
    "rust": ("lib.rs", "fn work() {}\nmod run;", "run.rs", "use crate::work as job;\nfn run() { job() }"),
}


@pytest.mark.parametrize(("library", "defines", "caller", "calls"), RENAMED.values(), ids=RENAMED)
def test_a_call_under_another_name_is_listed_under_the_definition(folder, library, defines, caller, calls):
    folder.write({library: defines, caller: calls})
    assert sites(ask(folder, "who-calls", f"{library}:1")) == {(caller, 2, "resolved")}


MOCKED = {
    "python": ("tests/mocks.py", "def get(url): pass", "app.py", "import requests\nrequests.get('a')"),
    "python module": ("tests/requests.py", "def get(url): pass", "app.py", "from requests import get\nget('a')"),
    "javascript": ("__mocks__/axios.js", "export function get() {}", "app.js", "import {get} from 'axios'\nget('a')"),
    "go": (
        "mock/a.go",
        "package http; func Get(u string) {}",
        "a.go",
        'package a\nimport "net/http"\nvar _ = http.Get("")',
    ),
    "java": (
        "test/Files.java",
        "package test; class Files { static void delete(Object a) {} }",
        "App.java",
        "import java.nio.file.Files;\nclass App { void run() { Files.delete(null); } }",
    ),
}


@pytest.mark.parametrize(("mock", "defines", "caller", "calls"), MOCKED.values(), ids=MOCKED)
def test_a_call_to_an_outside_package_does_not_reach_a_mock(folder, mock, defines, caller, calls):
    folder.write({mock: defines, caller: calls})
    assert ask(folder, "brief", f"{mock}:1")[0]["graph"]["kind"] in ("function", "method")
    assert ask(folder, "who-calls", f"{mock}:1") == []


AWKWARD = {
    "cyclic bases": "class A(B): pass\nclass B(A): pass\nA().work()",
    "cyclic imports": "from main import other\nother.work()",
    "cyclic values": "a = b\nb = a.next\ndef f(): return f()\nf().work()",
    "long chain": "thing" + ".next()" * 3000 + ".work()",
    "deep nesting": "(" * 2000 + "thing" + ")" * 2000 + ".work()",
    "many aliases": "a0 = f()\n" + "".join(f"a{n + 1} = a{n}\n" for n in range(2000)) + "a2000.work()",
    "syntax error": "def broken(:\n    pass\nthing.work()",
}


@pytest.mark.parametrize("code", AWKWARD.values(), ids=AWKWARD)
def test_awkward_code_has_no_sure_edge_and_does_not_crash(folder, code):
    folder.write({"lib.py": "class Worker:\n    def work(self): pass\n", "main.py": code})
    assert {sure for _, _, sure in sites(ask(folder, "who-calls", "Worker.work"))} <= {"guess"}
    assert {sure for _, _, sure in sites(ask(folder, "find-usages", "Worker.work"))} <= {"guess"}


def test_many_methods_named_as_a_module_do_not_unsettle_a_call(folder):
    shown = "pub struct S{0}<T>(T);\nimpl<T: fmt::Debug> fmt::Debug for S{0}<T> {{ fn fmt(&self) {{}} }}\n"
    files = {f"src/m{number}.rs": "use std::fmt;\n" + shown.format(number) for number in range(100)}
    main = "use std::fmt;\nstruct W;\nimpl fmt::Debug for W {}\nimpl W { fn work(&self) {} }\nfn run(w: W) { w.work() }"
    folder.write(files | {"src/lib.rs": main})
    assert sites(ask(folder, "who-calls", "W.work")) == {("src/lib.rs", 5, "resolved")}
