"""`boxsolve play` and `play_page`, as far as no browser is needed."""

import json
import random
import re
import webbrowser
from dataclasses import replace

import pytest

from boxsolve import (
    Box,
    InputWarning,
    InvalidInput,
    LimitReached,
    loads,
    play_page,
    probe,
    save,
    solve,
)
from boxsolve.blackbox.ports import BoxRules
from boxsolve.blackbox.shapes import PRESETS as BOX_PRESETS
from tests.samples import BOX, CHAMBER, SHIELDED, random_box

UNFIT = [
    replace(SHIELDED, name="shielded\x1b[2J"),
    replace(CHAMBER, rings=CHAMBER.start, name="won already"),
    replace(CHAMBER, par=4, slack=9, name="wrong par"),
]


@pytest.fixture(autouse=True)
def opened(monkeypatch, tmp_path):
    """The addresses that a browser was asked to open."""
    addresses = []
    monkeypatch.setattr(webbrowser, "open", lambda address: addresses.append(address) or True)
    monkeypatch.chdir(tmp_path)
    return addresses


def entries(page):
    return json.loads(re.search(r'<script id="entries"[^>]*>(.*?)</script>', page)[1])


def ids(path):
    return [entry["id"] for entry in entries(path.read_text(encoding="utf-8"))]


def test_a_page_is_written_and_opened_only_without_an_output(cli, pack, tmp_path, opened):
    source = pack(CHAMBER, BOX)
    assert cli("play", source, "-o", "page.html") == (0, "", "wrote 2 puzzles to page.html\n")
    assert (ids(tmp_path / "page.html"), opened) == ([CHAMBER.id, BOX.id], [])
    assert cli("play", source).status == 0
    assert opened == [(tmp_path / "boxsolve-play.html").resolve().as_uri()]
    assert (tmp_path / "boxsolve-play.html").read_bytes() == (tmp_path / "page.html").read_bytes()


def test_the_address_is_given_where_no_browser_starts(cli, pack, monkeypatch):
    monkeypatch.setattr(webbrowser, "open", lambda address: False)
    ran = cli("play", pack(BOX))
    assert ran.status == 0
    assert "no browser could be started; open file://" in ran.err


def test_only_fit_puzzles_go_in_and_the_rest_are_named(cli, pack, tmp_path):
    source = pack(replace(BOX, name="first"), *UNFIT, replace(BOX, name="again"))
    ran = cli("play", source, "-o", "page.html", "--jobs", 1)
    assert (ran.status, ids(tmp_path / "page.html")) == (1, [BOX.id])
    assert ran.err.splitlines() == [
        r"warning: left out shielded\x1b[2J: ambiguous",
        "warning: left out won already: trivial",
        "warning: left out wrong par: mislabelled; the file says that par is 4, but it is 5",
        "warning: left out again: it repeats first",
        "wrote 1 puzzle to page.html",
    ]


def test_an_unnamed_puzzle_is_called_by_its_file_and_line(cli, pack):
    source = pack(BOX, SHIELDED, BOX)
    assert cli("play", source, "-o", "page.html", "--jobs", 2).err.splitlines()[:2] == [
        f"warning: left out {source}, line 2: ambiguous",
        f"warning: left out {source}, line 3: it repeats {source}, line 1",
    ]


def test_a_bad_line_does_not_stop_the_rest(cli, pack, tmp_path):
    source = pack(BOX)
    source.write_text(source.read_text() + '{"game": "nucleus"}\n')
    ran = cli("play", source, "-o", "page.html", "--jobs", 1)
    assert (ran.status, ids(tmp_path / "page.html")) == (2, [BOX.id])
    assert "line 2" in ran.err


def test_with_nothing_fit_an_old_page_is_kept(cli, pack, tmp_path, opened):
    old = tmp_path / "boxsolve-play.html"
    old.write_text("old")
    ran = cli("play", pack(SHIELDED))
    assert (ran.status, old.read_text(), opened) == (1, "old", [])
    assert "no fit puzzle" in ran.err


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["-o", "pack.jsonl"], "must end in .html"),
        (["-o", "absent/page.html"], "cannot write here"),
        (["--seed", "2"], "apply only to"),
        (["--title", "\udc80"], "the title"),
    ],
)
def test_bad_usage_is_refused(cli, pack, tmp_path, flags, cause):
    source = pack(BOX)
    before = source.read_bytes()
    ran = cli("play", source, *flags)
    assert ran.status == 2
    assert cause in ran.err
    assert (list(tmp_path.iterdir()), source.read_bytes()) == ([source], before)


@pytest.mark.parametrize(
    ("game", "sizes"),
    [
        ("nucleus", ["Small, 5×5", "Medium, 6×6", "Large, 7×7"]),
        ("Black-Box", [f"{s.rows}×{s.cols}, {s.most_atoms} atoms" for s in BOX_PRESETS.values()]),
    ],
)
def test_a_games_name_generates_each_preset(cli, tmp_path, game, sizes):
    def generated(*flags):
        assert cli("play", game, "-n", 1, "-o", "page.html", "--jobs", 1, *flags).status == 0
        return entries((tmp_path / "page.html").read_text(encoding="utf-8"))

    first = generated()
    assert [entry["size"] for entry in first] == sizes
    names = {entry["puzzle"]["name"] for entry in first}
    assert len(names) == len(first)
    assert all(re.fullmatch(r"\D+ 1", name) for name in names)
    assert entries(play_page(game, count=1)) == first
    for entry in first:
        assert solve(loads(json.dumps(entry["puzzle"]))).verdict.fit
    assert generated() == first != generated("--seed", 2)


def test_play_page_returns_or_writes_the_same_page(tmp_path):
    steps = []
    page = play_page(iter([CHAMBER]), progress=lambda *step: steps.append(step))
    assert play_page(CHAMBER, tmp_path / "page.html") is None
    assert (tmp_path / "page.html").read_text(encoding="utf-8") == page
    assert entries(page)[0]["answer"] == {"plan": "DDDCB", "budget": 8}
    assert steps == [(1, 1)]


def test_the_classic_game_has_probes_par_from_the_command_and_from_python(cli, pack, tmp_path):
    thinned = replace(BOX.with_ports(list(BOX.table)[1:]), atoms=None)
    source = pack(BOX, thinned, CHAMBER)
    assert cli("play", source, "--classic", "-o", "page.html", "--jobs", 1).status == 0
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert page == play_page([BOX, thinned, CHAMBER], classic=True)
    par = probe(BOX, auto=True, by="points").points
    assert [entry["answer"].get("par") for entry in entries(page)] == [par, par, None]


def test_the_classic_game_needs_a_box_whose_every_ray_is_known(cli, pack, tmp_path):
    ran = cli("play", pack(CHAMBER), "--classic", "-o", "page.html")
    assert (ran.status, (tmp_path / "page.html").exists()) == (2, False)
    assert "there is no box to play" in ran.err
    keyed = BOX.with_ports([("top", 1)])
    with pytest.warns(InputWarning, match="ambiguous"):
        [entry] = entries(play_page([keyed.without_key(), keyed], classic=True))
    assert entry["answer"]["atoms"] == [list(atom) for atom in BOX.atoms]


def test_play_page_names_what_it_leaves_out():
    with pytest.warns(InputWarning, match="left out won already: trivial"):
        assert len(entries(play_page([UNFIT[1], BOX]))) == 1
    with pytest.warns(InputWarning), pytest.raises(InvalidInput, match="no fit puzzle"):
        play_page(SHIELDED)
    crowded = random_box(random.Random(1), 30, 30, 80)
    with pytest.warns(InputWarning, match="unknown"), pytest.raises(LimitReached):
        play_page(crowded, time_limit=1e-6)
    with pytest.raises(InvalidInput, match="expected a puzzle"):
        play_page("pack.jsonl")
    with pytest.raises(InvalidInput, match="expected the name of a file"):
        play_page(BOX, CHAMBER)


def test_only_the_fields_for_players_reach_the_page(cli, pack, tmp_path):
    extra = {"author": "A. N.", "email": "an@example.org", "fee": 40, "theme": "Winter"}
    source = pack(replace(BOX, extra=extra), replace(CHAMBER, extra=extra, par=5))
    ran = cli("play", source, "-o", "page.html", "--field", "theme", "--jobs", 1)
    assert "wrote 2 puzzles to page.html; left out the fields 'email', 'fee'" in ran.err
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "example.org" not in page
    for entry in entries(page):
        shown = loads(json.dumps(entry["puzzle"]))
        assert (shown.extra, shown) == ({"author": "A. N.", "theme": "Winter"}, shown.without_key())
    assert "Winter" not in play_page(replace(BOX, extra=extra))


@pytest.mark.parametrize(
    ("words", "rule"),
    [
        (["nucleus", "--variant", "rings-hold"], "--variant"),
        (["blackbox", "--reflection-first"], "--reflection-first"),
        (["first.jsonl", "--classic"], "reflection_first"),
    ],
)
def test_a_rule_that_cannot_be_honoured_is_refused_by_name(cli, tmp_path, words, rule):
    save(Box.from_atoms(3, 3, [(2, 2)], rules=BoxRules(reflection_first=True)), "first.jsonl")
    ran = cli("play", *words, "-o", "page.html", "--jobs", 1)
    assert (ran.status, (tmp_path / "page.html").exists()) == (2, False)
    assert rule in ran.err
