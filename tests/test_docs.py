"""The manual against the code."""

import re
from pathlib import Path

import pytest

import boxsolve
from boxsolve.games import all_games, game_named

ROOT = Path(__file__).parents[1]
PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("reports/**/*.md")])


def test_the_readme_prints_what_it_says(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)
    exec(code, {})
    assert capsys.readouterr().out.split() == re.findall(r"^print.*# (\w+)$", code, re.MULTILINE)


def test_the_python_page_runs(monkeypatch):
    monkeypatch.chdir(ROOT)
    monkeypatch.setattr(game_named("nucleus").engines, "registered", {})
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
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
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("name", boxsolve.__all__)
def test_every_public_name_is_there_and_documented(name):
    assert getattr(boxsolve, name).__doc__
    assert any(re.search(rf"\b{name}\b", page.read_text()) for page in PAGES)
