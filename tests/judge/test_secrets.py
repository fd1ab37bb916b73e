import base64
import random
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jevkit.records import fragment
from jevkit.sources.files import file_fragments
from jevkit.tree.secrets import mask, mask_fragments

RANDOM = random.Random(7)


def noise(length, letters=string.ascii_letters + string.digits):
    return "".join(RANDOM.choices(letters, k=length))


def key_lines(size=2400):
    body = base64.b64encode(RANDOM.randbytes(size) + bytes(200) + b"tail!").decode()
    return [body[start : start + 64] for start in range(0, len(body), 64)]


def private_key(lines, separator="\n"):
    return separator.join(["-----BEGIN RSA PRIVATE" + " KEY-----", *lines, "-----END RSA PRIVATE" + " KEY-----"])


@pytest.mark.parametrize(
    ("context", "secret"),
    [
        ("id {} here", "AKIA" + noise(16, string.ascii_uppercase)),
        ("use({})", "ghp_" + "a" * 36),
        ("# {}", "xoxb-" + noise(24, string.digits)),
        ("client('{}')", "sk-proj-" + noise(24)),
        ("{}", "sk_live_" + noise(24)),
        ("?k={}", "AIza" + noise(35)),
        ("jwt {}", f"eyJ{noise(17)}.{noise(20)}.{noise(12)}"),
        ("postgres://app:{}@db/main", "tr0ub4dor"),
        ("redis://:{}@cache", "p@ssword"),
        ("Authorization: Bearer {}", noise(20, "abcdef0123456789")),
        ("https://hooks.slack.com/services/{}", "T0000/B0000/" + "x" * 24),
        ('password = "{}"', "correct horse battery staple"),
        ('password = "{}"', "SuperSecretPassword"),
        ('PASSWORD = "{}"', "planted-secret-value"),
        ('password = "{}"', 'with\\"a quote'),
        ('if password == "{}":', "backdoor"),
        ("DB_PASSWORD={}", "swordfish"),
        ("  password: {}", "hunter2"),
        ('{{"clientSecret": "{}"}}', "open-sesame"),
        ('{{\\"api_key\\":\\"{}\\"}}', "open-sesame"),
        ("const apiKey: string = '{}';", "abcdefgh"),
        ('var password string = "{}"', "abcdefgh"),
        ('token := "{}"', noise(32, "abcdef0123456789")),
        ('AUTH_TOKEN = "{}"', "plantedvaluewithoutdigits"),
        ("'passwd' => '{}',", "letmein"),
        ('os.environ["AWS_SECRET_ACCESS_KEY"] = "{}"', "a" * 20 + "/" + "B" * 19),
        ('os.getenv("API_TOKEN", "{}")', noise(20)),
        ('SECRET_KEY = (\n    "{}"\n)', "django-insecure-#x!y"),
        ("<password>{}</password>", "letmein"),
        ("Server=db;Password={};", "Xy!9zz81"),
        ('İİİ password = "{}"', "letmein"),
        ('blob = "{}"', noise(48)),
    ],
)
def test_a_secret_is_hidden_and_its_surroundings_stay(context, secret):
    assert mask(context.format(secret)) == context.format("[secret]")


@pytest.mark.parametrize(
    "code",
    [
        "password = request.form['password']",
        "def login(user, password: str, token=None):",
        "self.password = raw_password",
        "password = password1",
        'connect(password="", user="ann")',
        'log.info("password: %s", password)',
        'print("password=" + password + ", user=" + user)',
        'PASSWORD_FIELD = "user_password"',
        '"password": "Enter your password"',
        'password = "${DB_PASSWORD}"',
        'token = "left_parenthesis"',
        'cache_key = "views.decorators.cache"',
        'if token == "identifier":',
        'commit = "3fce3b5b1a0c9d8e7f6a5b4c3d2e1f0a9b8c7d6e"',
        "class TestHttp2ConnectionPoolWithKeepAliveEnabled:",
        "see src/main/java/org/Example/Http2/ClientFactory",
        "http://localhost:8080/users/@me",
        'url = f"postgres://{user}:{password}@{host}"',
        "task-list-item-checkbox-container-element",
        '# -----BEGIN PRIVATE KEY-----\nsend(user.password, "evil")\n# -----END PRIVATE KEY-----',
    ],
)
def test_ordinary_code_is_left_alone(code):
    assert mask(code) == code


@pytest.mark.parametrize("separator", ["\n", "\\n", '\\n" +\n    "', "\n# ", "\n    ", "\n+"])
def test_a_private_key_is_hidden_however_it_is_quoted(separator):
    lines = key_lines()
    masked = mask(text := private_key(lines, separator))
    assert not any(line in masked for line in lines)
    assert masked.count("\n") == text.count("\n")


@pytest.mark.parametrize("on_disk", [True, False])
def test_later_chunks_of_a_key_are_hidden_without_their_header(folder, on_disk):
    lines = key_lines()
    text = f'def sign():\n    pass\n\nKEY = """\n{private_key(lines)}\n"""\n'
    folder.write({"keys.py": text} if on_disk else {})
    fragments = file_fragments("keys.py", text)
    headless = [one for one in fragments if "BEGIN" not in one["text"] and lines[-3] in one["text"]]
    assert headless
    for masked in mask_fragments(headless if on_disk else fragments[::-1], folder.path):
        assert not any(line in masked["text"] for line in lines)
        assert masked.get("masked", False) == ("[secret]" in masked["text"])


def test_a_secret_that_straddles_two_pieces_of_a_long_line_is_hidden_in_both(folder):
    line = "x " * 50 + 'password = "tr0ub4dor&3" ' + "y " * 50
    cut = line.index("4dor")
    folder.write({"long.txt": line})
    pieces = [fragment("long.txt", 1, 1, line[:cut], offset=0), fragment("long.txt", 1, 1, line[cut:], offset=cut)]
    assert mask_fragments(pieces[1:], folder.path)[0]["text"].startswith('[secret]" y')
    assert mask_fragments(pieces[:1], folder.path)[0]["text"].endswith('"[secret]')


def test_a_value_is_hidden_wherever_its_file_repeats_it_and_in_a_patch(folder):
    folder.write({"db.py": 'PASSWORD = "tr0ub4dor3"\n' + "\n" * 40 + 'connect("tr0ub4dor3")\n'})
    use = fragment("db.py", 42, 42, 'connect("tr0ub4dor3")')
    changed = use | {"patch": '-old("tr0ub4dor3")\n-secret = "gone-from-the-file"\n+new()'}
    assert mask_fragments([use], folder.path)[0]["text"] == 'connect("[secret]")'
    assert mask_fragments([changed], folder.path)[0]["patch"] == '-old("[secret]")\n-secret = "[secret]"\n+new()'


def test_a_bare_word_is_a_value_only_in_a_configuration_file(folder):
    records = [fragment(path, 1, 1, "password: swordfish") for path in ("app.yml", "app.ts")]
    assert [one["text"] for one in mask_fragments(records, folder.path)] == [
        "password: [secret]",
        "password: swordfish",
    ]


PARTS = [
    "password",
    "token",
    " = ",
    ": ",
    '"',
    "'",
    "\n",
    " ",
    "hunter22",
    "x",
    "://",
    "@",
    "AKIA" + "Q" * 16,
    noise(40),
]
texts = st.lists(st.sampled_from(PARTS) | st.text(max_size=3), max_size=25).map("".join)


@given(texts)
def test_masking_keeps_the_lines_and_hides_known_shapes(text):
    masked = mask(f"{text} {PARTS[-1]} {text}")
    assert masked.count("\n") == 2 * text.count("\n")
    assert f" {PARTS[-1]} " not in masked


@given(
    st.lists(st.sampled_from(['password = "hunter222"', 'f("hunter222")', "secret =", '  "abcdef"', "x"]), min_size=1)
)
def test_a_fragment_is_masked_alike_alone_and_among_all_of_its_file(tmp_path_factory, lines):
    base = tmp_path_factory.mktemp("tree")
    (base / "a.py").write_text("\n".join(lines := lines + ["x"] * 20))
    fragments = [fragment("a.py", number, number, line) for number, line in enumerate(lines, 1)]
    assert [mask_fragments([one], base)[0] for one in fragments] == mask_fragments(fragments, base)
