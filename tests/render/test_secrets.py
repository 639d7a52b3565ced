import pytest

from tracewhy.text.masking import mask, mask_value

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
    assert mask_value("password", "None") == "None"
    assert mask_value("token", "'block_begin'") == "'block_begin'"
