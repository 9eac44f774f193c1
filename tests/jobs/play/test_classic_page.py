"""The classic game, played in a browser."""

from boxsolve import Box, probe, solve
from boxsolve.blackbox.explain.names import port_name
from tests.samples import BOX

FIRED = ".box .port[data-kind]"


def test_a_game_is_played_to_its_score(play):
    game = probe(BOX, auto=True, by="points")
    tab = play(BOX, classic=True)
    assert (tab.labels(FIRED), tab.figures("points", "par")) == ([], ["0", str(game.points)])
    for port in game.fired:
        tab.port(port_name(port)).click()
    tab.port(port_name(game.fired[0])).click()  # which only draws its ray
    tab.page.reload()
    assert {label.split(":")[0] for label in tab.labels(FIRED)} == set(
        map(port_name, game.seen.table)
    )
    tab.place(BOX.atoms[:2])
    tab.keys("g")
    tab.place(BOX.atoms[2:])
    assert tab.text("headline") == "Your atoms fit the rays so far."
    tab.button("Guess").click()
    assert tab.text("headline") == f"Solved for {game.points} points!"
    assert tab.text("detail").endswith("That is par.")
    assert tab.figures("points", "best") == [str(game.points)] * 2
    assert tab.times("outcome", "classic", "points", "saw_solution") == [
        ("solved", "true", str(game.points), "false")
    ]


def test_a_wrong_atom_costs_five_and_the_box_then_earns_nothing(play):
    tab = play(BOX, classic=True)
    tab.port("top c1").click()
    tab.port("top c5").click()
    assert tab.text("detail").startswith("The ray from top c5 comes out at right r1: 2 points.")
    assert tab.labels(FIRED) == [
        "top c1: hit",
        "top c5: detour 1 to right r1",
        "right r1: detour 1 to top c5",
    ]
    tab.place([(1, 1), (2, 4), (4, 3)])
    tab.keys("g")
    assert (tab.text("headline"), tab.figures("points", "best")) == ("1 atom wrong.", ["8", "8"])
    assert tab.labels('[data-mark="missed atom"]') == ["row 4, column 2: missed atom"]
    tab.keys("r")
    tab.place(BOX.atoms)
    tab.keys("g")
    assert tab.figures("points", "best") == ["0", "8"]


def test_neither_undo_nor_restart_takes_a_ray_back(play):
    tab = play(BOX, classic=True)
    tab.place([(5, 5)])
    tab.port("top c5").click()
    tab.keys("uu")
    assert tab.figures("points", "atoms") == ["2", "0 of 3"]
    tab.keys("r")
    tab.page.get_by_role("alertdialog").get_by_role("button", name="Restart").click()
    assert tab.page.locator("#replay-note").is_visible()
    tab.port("top c1").click()
    tab.place(BOX.atoms)
    tab.keys("g")
    assert (tab.text("headline"), tab.figures("best")) == ("Solved for 1 point!", ["–"])


def test_atoms_that_give_the_same_table_are_right(play):
    box = Box.from_atoms(3, 3, [(1, 1), (1, 2), (2, 1), (2, 3), (3, 2), (3, 3)], atom_count=(6, 7))
    twin = next(layout for layout in solve(box).solutions if layout != box.atoms)
    tab = play(box, classic=True)
    tab.place(twin)
    tab.keys("g")
    assert (tab.text("headline"), tab.figures("best")) == ("Solved for 0 points!", ["0"])
