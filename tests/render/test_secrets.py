import json
import re
import subprocess

import pytest
from cli_support import PYTHON, tracewhy
from hypothesis import given, settings
from hypothesis import strategies as st

from tracewhy.render import json_report, markdown, terminal
from tracewhy.render.masked import masked
from tracewhy.text.masking import Secrets, mask, mask_value

# Put together here, so that no scanner takes this file for a leak.
TAIL = "a1B2c3D4e5F6g7H8i9J0k1L2"
PEM = "-----{} RSA " + "PRIVATE KEY-----"


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ("could not reach postgres://app:{}@db:5432/shop", "p@ss-w0rd"),
        ("redis://:{}@cache", "letmein"),
        ('DB_PASSWORD = "{}"', "correct horse"),
        ('password: str = "{}"', "letmein"),
        ("{{'user': 'ada', 'api_key': '{}'}}", "abc"),
        ('settings["SECRET_KEY"] = "{}"', r"a\"b"),
        (r"{{\"password\": \"{}\"}}", "letmein"),
        ("export DB_PASSWORD={}", "letmein"),
        ("GET /login?user=ada&password={}&next=1", "letmein"),
        ("host=db password={} port=1", "hunter2"),
        ("password: {}", "hunter2"),
        ("const clientSecret = '{}';", "letmein"),
        ("token = '{}'", TAIL),
        ("Authorization: Bearer {}", TAIL),
        ("pushing with {} failed", "ghp_" + TAIL),
        ("key id {}", "AKIA" + "ABCDEFGH12345678"),
        ("sent {}", f"eyJ{TAIL}.eyJ{TAIL}.{TAIL}"),
        (PEM.format("BEGIN") + "\n{}\n" + PEM.format("END"), TAIL * 2),
    ],
)
def test_a_secret_is_masked_and_the_rest_is_kept(template, secret):
    assert mask(template.format(secret)) == template.format("[masked]")
    assert mask(template.format("[masked]")) == template.format("[masked]")


@pytest.mark.parametrize(
    "text",
    [
        "KeyError: 'password'",
        'password = request.form["password"]',
        "connect(password=password, secret=self.secret, api_key=None)",
        "def login(user: str, password: str) -> Token:",
        'if token == "name" or password == other:',
        'token = "block_begin"',
        'sorted(items, key="created_at")',
        'SECRET_KEY = os.environ["SECRET_KEY"]',
        "password = password1",
        'if not password: raise ValueError("empty")',
        "http://localhost:8000/users/ada@example.com",
        "Basic authentication failed",
    ],
)
def test_ordinary_code_is_left_alone(text):
    assert mask(text) == text


def test_a_variable_is_masked_by_its_name_unless_it_is_empty():
    assert mask_value("self.db_password", "'x'") == "[masked]"
    assert {mask_value("token", f"{quote}{TAIL}{quote}") for quote in "'\""} == {"[masked]"}
    assert mask_value("password", "None") == "None"
    assert mask_value("token", "'block_begin'") == "'block_begin'"


WRITTEN = [
    'secret = """FAKEone\n\nFAKEtwo"""\n\nname = "ada"',
    'SECRET_KEY = os.environ.get("SECRET_KEY", "FAKEhunter")',
    'x = os.environ.get("SECRET_KEY", "FAKEhunter")',
    'password = os.getenv("PW") or "FAKEhunter"',
    'password = os.getenv("SOME", "FAKEhunter")',
    'api_key = (\n    "FAKEhunter"\n    "FAKEmore"\n)',
    'secret = """FAKEhunter\nFAKEmore"""',
    'os.environ.setdefault("AWS_SECRET_ACCESS_KEY", "FAKEhunter")',
    'dsn = "host=h user=u password=FAKEhunter"',
    "could not connect: host=h password=FAKEhunter port=1",
    'url = "postgres://u:FAKE7hu/nter@db/x"',
    'requests.get(url, auth=("admin", "FAKEhunter"), timeout=3)',
    'auth = HTTPBasicAuth("admin", "FAKEhunter")',
    'smtp.login("ada", "FAKEhunter")',
    'user.set_password("FAKEhunter")',
    'password = given if mode == "dev" else "FAKEhunter"',
    "const password = process.env.PW ?? 'FAKEhunter';",
    "const apiKey =\n  process.env.K ||\n  `FAKEhunter`;",
    'const password = dev\n  ? "FAKEone"\n  : "FAKEtwo";',
    'password, user = "FAKEhunter", name',
    'user, password = name, "FAKEhunter"',
    'var password string = "FAKEhunter"',
    'password := "FAKEhunter"',
    'const PASSWORD: &\'static str = "FAKEhunter";',
    'let secret = env::var("S").unwrap_or("FAKEhunter".into());',
    'char password[] = "FAKEhunter";',
    '#define DB_PASSWORD "FAKEhunter"',
    'props.setProperty("db.password", "FAKEhunter");',
    "$config = ['password' => 'FAKEhunter'];",
    'def connect(host="h", password: str | None = "FAKEhunter", port=1):',
    'password: SecretStr = Field(default="FAKEhunter")',
    'password = SecretStr("FAKEhunter")',
    'SECRET_KEY = config("SECRET_KEY", default="FAKEhunter")',
    'parser.add_argument("--password", help="the word", default="FAKEhunter")',
    "Command '['mysql', '--password', 'FAKEhunter', 'shop']' returned non-zero exit status 1.",
    "mysql --password FAKEhunter shop",
    "mysql --password=FAKEhunter shop",
    'if password == "FAKEhunter":',
    '# password = "FAKEhunter"',
    "can't connect with password='FAKEhunter'",
    'body = \'{"password": "FAKEhunter", "user": "ada"}\'',
    'body = "{\\"password\\": \\"FAKEhunter\\"}"',
    'headers = {"X-Api-Key": "FAKEhunter", "Accept": "text/html"}',
    '"Server=db;User Id=sa;Password=FAKEhunter;"',
    "<password>FAKEhunter</password>",
    "curl -u ada:FAKEhunter https://x",
    "SECRET_KEY = b'FAKEhunter'",
    "SECRET_KEY = rb'FAKEhunter'",
    'secret = "FAKEone" + \\\n  "FAKEtwo"',
    'GITHUB_TOKEN = "FAKE1hunter"',
    'API_KEYS = {"stripe": "FAKE1hunter"}',
    'function f() {\n  const password = "FAKEhunter"\n  log("hello")\n}',
    'K = ("<BEGIN>\\n"\n "FAKEaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa\\n"\n "FAKE==\\n"\n "<END>")',
    'self.password = kwargs.pop("password", "FAKEhunter")',
    'DATABASES = {"default": {\n "PASSWORD": env("DB", "FAKEhunter"),\n "HOST": "db"}}',
]
HARMLESS = [
    "def sign(private_key: Ed25519PrivateKey, key: rsa2.Key):",
    'password = parser.get(section, "password")',
    'token = r"[0-9a-z]+"',
    'password = getpass("Password: ") + "\\n"',
    'password = input("Your password: "); print("hello")',
    'fields = ["username", "password", "email"]',
    'password = models.CharField(_("password"), max_length=128, help_text="Raw passwords are not stored")',
    'password = form.cleaned_data.get("password1")',
    'secret = open("secret.txt").read().decode("utf-8").split(",")',
    'headers = {"Authorization": f"Bearer {token}"}',
    'headers["Authorization"] = "Bearer " + token',
    'class Secret:\n    """A value."""',
    'if not password:\n    return "missing"',
    'password = None\nname = "ada"',
    'connect(password=word, host="db")',
    'fetch(url, {credentials: creds, method: "POST"})',
    'raise ValueError("password", "too short")',
    'run(["mysql", "--password", word, "shop"])',
    'parser.add_argument("--password", help="the word", metavar="WORD")',
    'def f(password: str, mode: str = "fast"):',
    'const password = read()\nconst name = "ada"',
    'if line.startswith("<BEGIN>"):\n    body = read_until(lines, "<END>")',
    '`password` is None, but `login` reads "name"',
    'data = cache.get(key, "default")',
    "the password is wrong",
    "Invalid password: too short",
    'password = os.environ.get("DB_PASSWORD", "")',
    'ordered = sorted(rows, key=lambda row: row["sha256sum"])',
    'assert password == given, "they differ"',
]


def with_markers(code):
    return code.replace("<BEGIN>", PEM.format("BEGIN")).replace("<END>", PEM.format("END"))


@pytest.mark.parametrize("code", list(map(with_markers, WRITTEN)))
def test_a_secret_is_found_by_the_syntax_around_it(code):
    assert Secrets().read_file("app.py", code) == re.sub(r"FAKE[\w/=]*", "[masked]", code)


@pytest.mark.parametrize("code", list(map(with_markers, HARMLESS)))
def test_code_that_only_handles_secrets_is_left_alone(code):
    assert (Secrets().read_file("app.py", code), mask(code)) == (code, code)


def test_settings_files():
    read = Secrets().read_file
    assert read("app.yml", "db:\n  password: let me in\n  host: db\n  secret: |\n    one\n    two\nport: 1\n") == (
        "db:\n  password: [masked]\n  host: db\n  secret: |\n    [masked]\n    [masked]\nport: 1\n"
    )
    assert read("app.yml", "password: ${PASSWORD}\n") == "password: ${PASSWORD}\n"
    assert read(".env", "NAME=my app\nexport MAIL='a\nb'\n") == "NAME=[masked]\nexport MAIL='[masked]\n[masked]'\n"


def test_a_known_value_is_masked_however_it_is_spelled_or_cut():
    secrets = Secrets()
    secrets.read_file("app.py", 'password = "open/sesame 12"\nsecret = "postgres"\nconnect(postgres)\n')
    secrets.read_file(".env", "HOST=localhost\n")
    assert secrets.mask("open/sesame 12, open%2Fsesame%2012, `open/se…`, 'open...e 12'") == (
        "[masked], [masked], `[masked]…`, '[masked]...[masked]'"
    )
    assert secrets.mask("postgres at localhost will not open") == "postgres at localhost will not open"


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.sampled_from([*"\"'`()[]{},:=#\\\n ", '"""', "password", "get", "x1y2z3w4", PEM.format("BEGIN")])))
def test_masking_keeps_the_lines_of_any_text(parts):
    text = "".join(parts)
    for path in ("app.js", ".env", "app.yml"):
        assert Secrets().read_file(path, text).count("\n") == text.count("\n") == mask(text).count("\n")


KEY_LINES = "\n".join(f"FAKE{number}{TAIL * 2}" for number in range(30))
LEAKY = f"""
--- app.py
import config
KEY = \"\"\"{PEM.format("BEGIN")}
{KEY_LINES}
{PEM.format("END")}\"\"\"
api_key = (
    "FAKEone"
)
int(config.DB_PASSWORD + api_key + KEY[40:0])
--- config.py
DB_PASSWORD = "FAKE-in-another-file"
"""


def test_an_excerpt_and_a_message_keep_the_secrets_of_whole_files(explained):
    report = explained(LEAKY + "--- run\npython app.py\n")
    assert "FAKE" in terminal.render(report)
    assert 'DB_PASSWORD = "[masked]"' in markdown.render(report)
    assert "FAKE" not in markdown.render(report) + json.dumps(json_report.to_dict(masked(report)))


def test_a_pack_keeps_the_secrets_of_both_sides_of_a_diff(project, git):
    root = project(LEAKY)
    for step in (["init"], ["add", "."], ["commit", "-m", "Use FAKE-in-another-file"]):
        git(root, *step)
    (root / "app.py").write_text(
        (root / "app.py").read_text().replace("FAKE15", "FAKE99").replace("FAKEone", "FAKEtwo")
    )
    trace = subprocess.run([PYTHON, "app.py"], cwd=root, capture_output=True, text=True).stderr
    pack = tracewhy("context", "--related", "--budget", "0", cwd=root, input=trace).stdout
    assert '-    "[masked]"\n+    "[masked]"' in pack
    assert "FAKE" not in pack


def test_no_value_of_a_committed_env_file_is_shown(explained):
    report = explained("""
        --- .env
        MAILER=SG-FAKEabcdefghijklmnop
        NAME=FAKE app
        --- trace
        Traceback (most recent call last):
          File "/srv/.env", line 2, in <module>
            NAME=FAKE app
        ValueError: cannot use SG-FAKEabcdefghijklmnop
    """)
    assert "FAKE" not in markdown.render(report) + json.dumps(json_report.to_dict(masked(report)))


@pytest.mark.parametrize("format", ["markdown", "context", "json", "human"])
def test_what_a_run_knows_to_be_secret_is_masked_in_its_messages(project, format):
    root = project("""
        --- app.py
        import os, sys
        def connect(password):
            raise ValueError(f"ada cannot use {password} or {os.environ['MAIL_API_KEY']}")
        connect(sys.stdin.read())
    """)
    done = tracewhy(
        "run", "--format", format, "--", PYTHON, "app.py", cwd=root, input="FAKEone", MAIL_API_KEY="FAKEtwo"
    )
    report = done.stdout or done.stderr.partition("--- tracewhy")[2]
    assert "ada cannot use [masked] or [masked]" in report
    assert "FAKE" not in report
