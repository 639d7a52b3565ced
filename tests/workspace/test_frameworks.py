import pytest

from tracewhy.workspace import Project
from tracewhy.workspace.frameworks import detect


def needs(package):
    return f'--- package.json\n{{"dependencies": {{"{package}": "^1"}}}}\n'


@pytest.fixture
def snapshot(project):
    return lambda files: Project(project(files), cache=False).snapshot()


@pytest.mark.parametrize(
    ("name", "files", "evidence"),
    [
        ("Python", "--- app.py\n", "1 of 1 source files end in .py"),
        ("Django", "--- manage.py\nfrom django.core import management\n", "manage.py exists"),
        ("Flask", "--- requirements.txt\nFlask[async]>=3\n", "requirements.txt requires flask"),
        ("FastAPI", '--- pyproject.toml\ndependencies = ["x", "fastapi>=0.1"]\n', "pyproject.toml requires fastapi"),
        ("Next.js", "--- next.config.mjs\n", "next.config.mjs exists"),
        ("React", needs("react"), "package.json requires react"),
        ("Vue", "--- src/App.vue\n", "1 of 1 source files end in .vue"),
        ("Angular", needs("@angular/core"), "package.json requires @angular/core"),
        ("Express", needs("express"), "package.json requires express"),
        ("Go", "--- go.mod\n", "go.mod exists"),
        ("Rust", "--- Cargo.toml\n", "Cargo.toml exists"),
        ("Java", "--- pom.xml\n", "pom.xml exists"),
        ("Kotlin", "--- Main.kt\n", "1 of 1 source files end in .kt"),
        ("Scala", "--- build.sbt\n", "build.sbt exists"),
        ("Rails", "--- Gemfile\ngem 'rails', '~> 7'\n", "Gemfile requires rails"),
        ("Laravel", "--- artisan\n", "artisan exists"),
        (".NET", "--- Shop/Shop.csproj\n", "Shop/Shop.csproj exists"),
        ("Haskell", "--- shop.cabal\n", "shop.cabal exists"),
        ("Julia", "--- Project.toml\n", "Project.toml exists"),
        ("Perl", "--- cpanfile\n", "cpanfile exists"),
        ("Lua", "--- shop-1.0-1.rockspec\n", "shop-1.0-1.rockspec exists"),
        ("R", "--- report.R\n", "1 of 1 source files end in .R"),
    ],
)
def test_each_name(snapshot, name, files, evidence):
    first = detect(snapshot(files))[0]
    assert (first.name, first.evidence) == (name, evidence)


def test_a_repository_with_two(snapshot):
    found = detect(snapshot("--- api/requirements.txt\ndjango\n" + needs("next").replace("package", "web/package")))
    assert [detected.name for detected in found] == ["Django", "Next.js", "Python"]


def test_near_misses_are_not_evidence(snapshot):
    workspace = snapshot("""
        --- requirements.txt
        django-like==1
        # flask
        --- manage.py
        import click
        --- package.json
        {"scripts": {"next": "x"}, "dependencies": {"react-dom-ish": "1"}}
        --- examples/web/angular.json
    """)
    assert [detected.name for detected in detect(workspace)] == ["Python"]


@pytest.mark.parametrize(
    ("command", "names"),
    [
        ("/venv/bin/python3.12 -m flask run", ["Flask", "Python"]),
        ("bundle exec rails server", ["Rails", "Ruby"]),
        ("cargo.exe test go", ["Rust"]),
    ],
)
def test_the_command(snapshot, command, names):
    assert [detected.name for detected in detect(snapshot("--- README\n"), command.split())] == names


def test_generated_folders_are_left_out_only_beside_their_marker(snapshot):
    kept = ["Shop/Shop.csproj", "bin/tool.py", "php/artisan", "php/storage/keep.php", "tmp/keep.rb"]
    generated = ["Shop/obj/A.cs", "Shop/bin/B.cs", "php/storage/framework/views/c.php", "web/.next/server/d.js"]
    assert list(snapshot("".join(f"--- {path}\n" for path in kept + generated)).files) == kept
