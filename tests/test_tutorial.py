"""The tutorial prints what it says, and its notebook is the same text."""

import json

import pytest

from experiments.tutorial import NOTEBOOK, PAGE, notebook, parts, shown

TEXT = PAGE.read_text("utf-8")


@pytest.mark.workers
def test_each_block_prints_and_draws_what_the_page_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names, pictures = {}, 0
    for _, code, promised in parts(TEXT)[:-1]:
        printed, picture = shown(code, names)
        pictures += picture is not None
        if "your times will differ" in code:
            printed, promised = printed.split("\n")[0].split(), promised.split("\n")[0].split()
        assert printed == promised, code
    assert pictures == TEXT.count("](images/tutorial-") > 0

    # The prose also offers these calls.
    offered = [line for line in TEXT.split("`") if line.startswith("boxsolve.")]
    for line in offered:
        eval(line, names)
    assert {"answer.png", "pack.jsonl", "report.html"} <= {p.name for p in tmp_path.rglob("*")}


def test_the_notebook_is_the_page():
    assert json.loads(NOTEBOOK.read_text("utf-8")) == notebook(TEXT)
