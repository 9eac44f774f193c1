"""What the page keeps in the browser, and the times that it hands back."""

import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from boxsolve import load_all, play_page
from boxsolve.core.cells import MIRRORS
from boxsolve.core.spreadsheet import as_text
from tests.samples import BOX, CHAMBER

TWINS = [CHAMBER.turned(mirror) for mirror in MIRRORS]

# Players' browsers hold stores like these. Never edit one: add a file for a new version.
VERSION_1, VERSION_2 = (
    json.loads((Path(__file__).parent / f"store-version-{n}.json").read_text()) for n in (1, 2)
)

HIDE = """hidden => {
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


def stocked(store):
    """A script that fills the browser's storage before the page first starts."""
    empty = "location.protocol === 'file:' && !localStorage.length"
    return f"if ({empty}) Object.assign(localStorage, {json.dumps(store)})"


def test_a_version_1_store_is_read(play):
    tab = play(CHAMBER, TWINS[1], BOX, before=stocked(VERSION_1))
    assert tab.page.locator("html").get_attribute("data-theme") == "dark"
    assert tab.figures("atoms", "best", "time") == ["1 of 3", "0:48", "0:45"]
    assert tab.labels('[data-mark="ruled out"]') == ["row 5, column 5: ruled out"]
    assert tab.ports("ticked") == {"top c2"}
    assert tab.download("Times as CSV").read_text().splitlines() == [
        "id,name,game,seconds,moves,outcome,solved,saw_solution,hints,undos,classic,points",
        f"{CHAMBER.id},,nucleus,20.5,8,lost,false,false,0,0,false,",
        f"{CHAMBER.id},,nucleus,31,7,solved,true,false,0,2,false,",
        f"{CHAMBER.id},,nucleus,12,2,unfinished,false,false,0,0,false,",
        f"{TWINS[1].id},,nucleus,4,1,restarted,false,true,0,0,false,",
        f"{BOX.id},,blackbox,48.2,3,solved,true,false,0,,false,",
        f"{BOX.id},,blackbox,45,1,unfinished,false,false,0,,false,",
    ]
    tab.keys("n")
    assert tab.page.locator("#seen-note").is_visible()
    tab.page.goto(f"{tab.address}#{CHAMBER.id}")
    tab.until("figure-used", "2")
    assert tab.figures("best", "time") == ["5", "0:12"]


def test_version_1_is_migrated_whole_when_a_page_of_its_puzzles_opens(play):
    tab = play(CHAMBER, before=stocked(VERSION_1))
    stored = tab.storage()
    for key, text in VERSION_1.items():
        if CHAMBER.id in key:
            record = json.loads(stored.pop(key.replace(":1:", ":2:")))
            assert record.items() >= (json.loads(text) | {"version": 2}).items()
        else:
            assert stored.pop(key) == text
    assert stored == {}
    tab.page.reload()
    assert tab.figures("used", "best") == ["2", "5"], "a win with undos keeps its standing"


def test_version_1_is_read_and_left_in_place_where_storage_is_full(play):
    full = "Storage.prototype.setItem = () => { throw new DOMException('full'); }"
    tab = play(CHAMBER, before=f"{stocked(VERSION_1)}; {full}")
    assert (tab.figures("used", "best"), tab.storage()) == (["2", "5"], VERSION_1)


def test_a_version_2_store_is_read(visit, tmp_path):
    play_page("nucleus", tmp_path / "endless.html", count=1)
    tab = visit(tmp_path / "endless.html", before=stocked(VERSION_2))
    assert (tab.text("name"), tab.figures("used", "best", "time")) == (
        "Small 2",
        ["2", "6", "0:12"],
    )
    assert tab.times("outcome", "hints", "undos") == [
        ("restarted", "0", "0"),
        ("solved", "3", "0"),
        ("solved", "0", "0"),
        ("unfinished", "0", "1"),
    ]
    assert tab.storage() == VERSION_2

    play_page(BOX, tmp_path / "classic.html", classic=True)
    tab = visit(tmp_path / "classic.html", before=stocked(VERSION_2))
    assert tab.figures("points", "atoms", "best") == ["3", "1 of 3", "7"]
    assert tab.storage() == VERSION_2


def test_a_version_2_store_is_written(play):
    tab = play(CHAMBER)
    tab.page.clock.run_for(2500)
    tab.keys("DDDCB")
    [(key, text)] = tab.storage().items()
    assert key.startswith(f"boxsolve:2:attempt:{CHAMBER.id}:")
    assert json.loads(text) == {
        "version": 2,
        "id": CHAMBER.id,
        "started": "1970-01-01T01:00:00.000Z",
        "updated": "1970-01-01T01:00:02.500Z",
        "seconds": 2.5,
        "moves": 5,
        "hints": 0,
        "undos": 0,
        "classic": False,
        "points": None,
        "glance": False,
        "outcome": "solved",
        "score": 5,
        "saw_solution": False,
        "position": {"plan": "DDDCB"},
    }


def test_what_cannot_be_read_is_never_overwritten_or_erased(play):
    start = f"boxsolve:1:attempt:{CHAMBER.id}:"
    won = json.loads(VERSION_1[start + "2-77"])
    foreign = {
        start + "cut": '{"version":1,"id"',
        start + "null": "null",
        start + "newer": json.dumps(won | {"version": 2, "score": 1}),
        start + "odd": json.dumps(won | {"score": "1"}),
        f"boxsolve:2:attempt:{CHAMBER.id}:1": json.dumps(won),
        f"boxsolve:3:attempt:{CHAMBER.id}:1": json.dumps(won | {"version": 3}),
        f"boxsolve:1:attempt:{BOX.id}:5-77": VERSION_1[f"boxsolve:1:attempt:{BOX.id}:5-77"],
        "boxsolve:1:theme": "sepia",
        "another page": "1",
    }
    lost_position = json.loads(VERSION_2[key := f"boxsolve:2:attempt:{CHAMBER.id}:4-88"])
    before = foreign | {key: json.dumps(lost_position | {"position": {"plan": "Z"}})}
    tab = play(CHAMBER, before=stocked(before))
    assert tab.figures("used", "best") == ["0", "–"]
    tab.button("Dark theme").click()
    tab.keys("DD")
    [ours] = tab.storage().keys() - before.keys()
    tab.page.evaluate("key => localStorage.setItem(key, 'from a newer page')", ours)
    tab.keys("DCB")
    assert tab.figures("best") == ["5"]
    assert before.items() < tab.storage().items()

    tab.button("Times").click()
    tab.button("Erase").click()
    tab.button("Erase them").click()
    tab.until("figure-best", "–")
    assert tab.storage() == foreign | {ours: "from a newer page"}


def test_two_tabs_lose_nothing(play):
    one = play(CHAMBER, TWINS[1])
    two = one.another()
    one.keys("DD")
    two.keys("A" * 8)
    one.keys("DCB")
    two.until("figure-best", "5")

    one.keys("nDD")
    three = one.another()
    three.until("figure-used", "2")
    three.keys("D")
    one.until("figure-used", "3")
    one.keys("CB")
    assert sorted(one.times("id", "moves", "outcome")) == sorted(
        [(CHAMBER.id, "5", "solved"), (CHAMBER.id, "8", "lost"), (TWINS[1].id, "5", "solved")]
    )


def test_only_the_seconds_with_the_board_in_sight_count(play):
    tab = play(CHAMBER, TWINS[1])
    clock = tab.page.clock
    clock.run_for(3000)
    tab.page.evaluate(HIDE, True)
    clock.run_for(8000)
    tab.page.evaluate(HIDE, False)
    clock.run_for(1000)
    tab.keys("D?")
    clock.run_for(8000)
    tab.keys(["Escape", "D"])
    clock.fast_forward(600_000)  # as when a laptop's lid is shut
    tab.keys("n")
    clock.run_for(2000)
    tab.keys("nn")
    clock.run_for(1000)
    tab.keys("DCB")
    clock.run_for(8000)
    assert tab.times("id", "seconds") == [(CHAMBER.id, "5")], "and a glance is no attempt"


def test_the_clock_runs_on_a_lost_chamber_that_is_in_view(play):
    tab = play(CHAMBER)
    tab.page.clock.run_for(3400)
    tab.keys("A" * 8)
    tab.page.clock.run_for(12_600)
    assert tab.figures("time") == ["0:16"]
    tab.keys("rDDDCB")
    assert tab.times("outcome", "seconds") == [("lost", "16"), ("solved", "0")]


def test_short_looks_count_once_the_puzzle_is_attempted(play):
    tab = play(CHAMBER, TWINS[1])
    tab.page.clock.run_for(4000)
    tab.page.reload()
    tab.page.clock.run_for(3000)
    tab.button("Times").click()
    assert tab.text("times-summary").startswith("Nothing yet")
    tab.keys(["Escape", "r"])
    tab.page.clock.run_for(2000)
    tab.keys("nnn")
    tab.page.clock.run_for(1000)
    tab.keys("DDDCBr")
    tab.page.clock.run_for(1000)
    assert tab.times("outcome", "seconds") == [("restarted", "7"), ("solved", "3")]


@pytest.mark.parametrize("begun", ["", "A"])
def test_the_solution_seen_in_an_older_tab_does_not_spoil_a_solve(play, cli, pack, begun):
    older = play(CHAMBER)
    older.page.clock.run_for(1000)
    newer = older.another()
    for shown, hidden, seconds, keys in ((older, newer, 5, begun), (newer, older, 2, "DDDCB")):
        hidden.page.evaluate(HIDE, True)
        shown.page.evaluate(HIDE, False)
        shown.page.clock.run_for(1000 * seconds)
        shown.keys(keys)
    older.until("figure-best", "5")
    older.page.evaluate(HIDE, False)
    older.page.clock.run_for(6000)
    older.show_solution()
    times = older.download("Times as CSV")
    report = cli("grade", pack(CHAMBER), "--times", times, "--json").objects[-1]
    assert [row["reason"] for row in report["left_out"]] == ["a replay"] * 2
    assert report["puzzles"][0]["seconds"] == 8, "what the older tab did first counts, and no more"


def test_the_page_plays_where_storage_is_blocked_or_full(play):
    refuse = "() => { throw new DOMException('refused', 'SecurityError'); }"
    for before in (
        f"Object.defineProperty(window, 'localStorage', {{ get: {refuse} }})",
        f"Storage.prototype.setItem = {refuse}",
    ):
        tab = play(CHAMBER, before=before)
        tab.keys("DDDCBr")
        assert tab.figures("used", "best") == ["0", "5"]
        assert tab.page.locator("#storage-note").is_visible()
        assert tab.times("outcome") == [("solved",)]


def test_names_stay_text_in_the_page_and_the_times(play):
    names = ["</script><b>x</b><!--", "=1+1", 'Zoë, "two";\nlines {{ 1 }}', "'@SUM(A1)"]
    puzzles = [replace(twin, name=name) for twin, name in zip(TWINS, names, strict=True)]
    tab = play(*puzzles, title="</title><b>y</b>")
    assert tab.text("pack-title") == "</title><b>y</b>"
    for name in names:
        assert tab.text("name") == name
        tab.keys("DDDCBn")
    tab.button("Puzzles").click()
    assert tab.page.locator(".card strong").all_text_contents() == names
    tab.keys(["Escape"])
    assert tab.times("name") == [(as_text(name),) for name in names]
    assert tab.page.locator("#times bdi").all_text_contents() == names[::-1]
    assert tab.page.locator("b", has_text=re.compile("^[xy]$")).count() == 0


def test_the_downloads_are_what_grade_reads(play, cli, tmp_path):
    chambers = [replace(CHAMBER, slack=slack, name=f"=slack, {slack}") for slack in range(7)]
    tab = play(*chambers, BOX)
    for help_taken in ("", "", "", "", "t", "Du"):
        tab.page.clock.run_for(2000)
        tab.keys(help_taken + "DDDCBn")
    tab.page.clock.run_for(3000)
    tab.show_solution()
    tab.keys("sDDDCBn")
    tab.page.clock.run_for(2000)
    tab.place(BOX.atoms)
    times = shutil.copy(tab.download("Times as CSV"), tmp_path / "times.csv")
    pack = shutil.copy(tab.download("Puzzles"), tmp_path / "puzzles.jsonl")
    assert list(load_all(pack)) == [*chambers, BOX.without_key()]

    ran = cli("grade", pack, "--times", times, "--json", "--jobs", 1)
    report = ran.objects[-1]
    assert ran.status == 0
    assert (report["rows_used"], report["unmatched"]) == (6, [])
    # Asking for the solution gives up, so the time until then is a lower bound.
    unsolved = report["puzzles"][0]
    assert [unsolved[key] for key in ("id", "seconds", "at_least")] == [chambers[6].id, 3, True]
    assert "not used" not in ran.err
    assert [(row["line"], row["reason"]) for row in report["left_out"]] == [
        (6, "took a hint"),
        (7, "undid a pulse"),
        (9, "saw the solution"),
    ]
