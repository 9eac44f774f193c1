"""The manual against the code."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

import boxsolve
from boxsolve.games import all_games, game_named

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("reports/**/*.md")])
README = (ROOT / "README.md").read_text("utf-8")


def test_the_readme_prints_what_it_says(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    (code,) = re.findall(r"```python\n(.*?)```", README, re.DOTALL)
    exec(code, {})
    assert capsys.readouterr().out.split() == re.findall(r"^print.*# (\w+)$", code, re.MULTILINE)


def test_the_readmes_commands_print_what_it_shows(cli, monkeypatch):
    monkeypatch.chdir(ROOT)
    sessions = re.findall(r"```console\n\$ boxsolve (.*?)\n(.*?) *…\n```", README, re.DOTALL)
    assert len(sessions) == README.count("```console") > 0
    for line, shown in sessions:
        assert cli(*line.split()).out.startswith(shown)


@pytest.mark.slow
def test_the_readmes_other_commands_run(cli, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    for line in re.findall(r"(?m)^boxsolve (\w+ .*(?:examples|runs|jsonl).*)", README):
        assert cli(*shlex.split(line, comments=True)).status == 0, line
    assert {"book.pdf", "page.html", "index.json"} <= {path.name for path in tmp_path.rglob("*")}


def test_the_readmes_findings_are_quoted_from_the_reports():
    def bare(text):
        return " ".join(text.replace("*", "").split())

    findings = README.split("## Findings")[1].split("\n## ")[0].split("\n- ")[1:]
    assert findings
    for finding in findings:
        form = r"\*\*\D+?\*\*(.+)\(\[[\w ]+\]\((reports/\w+\.md)[#\w-]*\)\)\s*"
        quotation, report = re.fullmatch(form, finding, re.DOTALL).groups()
        for sentence in re.split(r"(?<=\.) ", bare(quotation)):
            assert sentence in bare((ROOT / report).read_text("utf-8"))


def test_the_python_page_runs(monkeypatch):
    monkeypatch.chdir(ROOT)
    monkeypatch.setattr(game_named("nucleus").engines, "registered", {})
    blocks = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text("utf-8"), re.DOTALL
    )
    exec("\n".join(blocks), {})
    assert "brute" in boxsolve.engine_names("nucleus")


def test_the_encodings_page_runs(monkeypatch):
    monkeypatch.chdir(ROOT)
    for game in all_games():
        monkeypatch.setattr(game.encodings, "registered", {})
    text = (ROOT / "docs/encodings.md").read_text("utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), {})
    assert set(game_named("blackbox").encodings.registered) == {"entries", "no-labels"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


@pytest.mark.parametrize("name", boxsolve.__all__)
def test_every_public_name_is_there_and_documented(name):
    assert getattr(boxsolve, name).__doc__
    assert any(re.search(rf"\b{name}\b", page.read_text("utf-8")) for page in PAGES)


def test_the_architecture_page_names_code_that_exists():
    text = (ROOT / "docs/architecture.md").read_text("utf-8")
    places = re.findall(r"(?:`([\w.]+)`, in )?`(\w+/[\w/.]*)`", text)
    assert len(places) > 40
    for name, path in places:
        for game in ("blackbox", "nucleus"):
            top = ROOT if path.startswith(("tests/", "src/")) else ROOT / "src/boxsolve"
            file = top / path.replace("GAME", game)
            assert file.exists(), file
            if name:
                defined = rf"(?m)^ *(?:def |class )?{name.split('.')[-1]}\b"
                assert re.search(defined, file.read_text("utf-8")), (name, path)
