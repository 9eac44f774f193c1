"""Black Box, played in a browser."""

from dataclasses import replace

import pytest

from boxsolve import Box, Port, check
from boxsolve.blackbox.explain.names import port_name
from boxsolve.blackbox.rules import fire
from tests.samples import BOX

WRONG = [(1, 1), (2, 4), (4, 3)]


def test_a_box_is_solved_after_a_red_port_has_shown_what_was_wrong(play):
    tab = play(BOX)
    tab.place(WRONG[:2])
    assert (tab.figures("atoms"), tab.ports("wrong")) == (["2 of 3"], set())
    tab.place(WRONG[2:])
    assert tab.ports("wrong") == set(map(port_name, check(BOX, WRONG).wrong_ports))

    red = tab.port("left r5")
    assert red.get_attribute("aria-label") == "left r5: detour 4 to bottom c1, disagrees"
    assert red.locator(".cross").is_visible()
    colour = red.locator("span").evaluate("face => getComputedStyle(face).backgroundColor")
    assert colour == "rgb(210, 43, 56)"
    red.click()
    drawn = tab.page.locator("polyline.beam").get_attribute("points").split()
    path = fire(5, 5, WRONG, Port("left", 5)).path
    assert drawn[1:-1] == [f"{col},{row}" for row, col in path[1:-1]] != []
    assert tab.text("detail") == (
        "Your ray from left r5 comes out at bottom c2. The real one comes out at bottom c1."
    )

    tab.place([(4, 2)])
    assert (tab.text("headline"), tab.ports("wrong")) == ("1 atom too many.", set())
    tab.page.clock.run_for(7000)
    tab.place([(4, 3), (5, 5)])
    assert (tab.text("headline"), tab.figures("atoms")) == ("Solved!", ["3 of 3"])
    tab.page.reload()
    assert tab.figures("atoms", "best") == ["0 of 3", "0:07"]


def test_the_clock_stops_at_the_score(play):
    tab = play(BOX)
    tab.page.clock.run_for(3970)
    tab.place(BOX.atoms)
    assert tab.figures("time", "best") == ["0:04", "0:04"]


def test_both_ends_of_a_detour_are_lit_and_ticked_together(play):
    tab = play(BOX)
    ends = {"top c5", "right r1"}
    tab.port("top c5").hover()
    assert tab.ports("lit") == ends
    tab.port("right r1").click()
    assert tab.ports("traced") == ends
    tab.port("top c5").click(button="right")
    tab.port("top c1").click(button="right")
    assert tab.ports("ticked") == {*ends, "top c1"}
    tab.button("Undo").click()
    assert tab.ports("ticked") == ends


def test_dots_are_dragged_undone_and_kept(play):
    tab = play(BOX)
    dotted = '[data-mark="ruled out"]'
    tab.place([(3, 2)])
    tab.cell(5, 5).click(button="right")
    tab.button("Dots and ticks").click()
    tab.cell(1, 5).click()
    tab.cell(3, 1).hover()
    tab.page.mouse.down()
    for col in (2, 3, 4):
        tab.cell(3, col).hover()
    tab.page.mouse.up()
    tab.cell(3, 5).hover()
    assert len(tab.labels(dotted)) == 5
    tab.keys("u")
    tab.port("top c2").click()
    tab.page.reload()
    assert tab.labels(dotted) == ["row 1, column 5: ruled out", "row 5, column 5: ruled out"]
    assert (tab.figures("atoms"), tab.ports("ticked")) == (["1 of 3"], {"top c2"})

    tab.keys("r")
    tab.button("Cancel").click()
    assert tab.figures("atoms") == ["1 of 3"]
    tab.keys("r")
    tab.page.get_by_role("alertdialog").get_by_role("button", name="Restart").click()
    tab.until("figure-atoms", "0 of 3")
    assert tab.labels(dotted) == []


def test_the_keyboard_alone_is_enough(play):
    tab = play(BOX)
    up, down, left, right = "ArrowUp", "ArrowDown", "ArrowLeft", "ArrowRight"
    tab.keys([down, "Enter", up, up, "x", left])
    assert tab.labels(":focus") == ["left r1: hit"], "the cursor goes round the corner"
    assert tab.ports("ticked") == {"top c1"}
    tab.keys(["Enter"])
    assert tab.text("detail") == "Your ray from left r1 hits an atom, as it should."
    tab.keys(["Escape", down, right, "m", "Space", "m"])
    assert tab.labels(":focus") == ["row 2, column 1: ruled out"]
    assert tab.labels('.box [tabindex="0"]') == tab.labels(":focus")
    tab.keys([right, right, right, "Space", down, down, left, left, "Enter"])
    assert tab.text("headline") == "Solved!"


def test_a_finger_on_a_phone_is_enough(play):
    phone = {"viewport": {"width": 320, "height": 640}, "has_touch": True, "is_mobile": True}
    tab = play(BOX, **phone)
    tab.button("Dots and ticks").tap()
    tab.cell(3, 3).tap()
    tab.port("top c2").tap()
    assert tab.cell(3, 3).get_attribute("data-mark") == "ruled out"
    assert tab.ports("ticked") == {"top c2"}
    tab.button("Atoms and rays").tap()
    for cell in BOX.atoms:
        tab.cell(*cell).tap()
    assert tab.text("headline") == "Solved!"


def test_a_range_of_atoms_and_an_unfired_port(play):
    box = Box.from_atoms(3, 4, [(1, 1), (3, 4)], atom_count=(1, 3))
    tab = play(replace(box, top=(None, *box.top[1:])))
    assert tab.port("top c1").get_attribute("aria-label") == "top c1: not fired"
    tab.place([(3, 4)])
    assert tab.figures("atoms") == ["1 of 1–3"]
    assert "left r1" in tab.ports("wrong")
    assert "top c1" not in tab.ports("wrong")
    tab.place([(1, 1)])
    assert tab.text("headline") == "Solved!"


def test_the_solution_is_shown_beside_the_players_atoms_and_earns_nothing(play):
    tab = play(BOX.without_key())
    tab.place(WRONG)
    tab.show_solution()
    tab.place([(5, 5)])
    assert tab.labels('[data-mark="atom"]') == [f"row {r}, column {c}: atom" for r, c in BOX.atoms]
    assert tab.labels('[data-mark="misplaced atom"]') == ["row 4, column 3: misplaced atom"]
    tab.keys("s")
    tab.place([(4, 3), (4, 2)])
    assert (tab.text("headline"), tab.figures("best")) == ("Solved!", ["–"])
    assert tab.times("moves", "solved", "saw_solution") == [
        ("3", "false", "false"),
        ("2", "true", "true"),
    ]


def test_a_box_with_no_atom_is_solved_at_sight(play):
    tab = play(Box.from_atoms(3, 3, []))
    assert tab.text("headline") == "Solved!"
    assert tab.times("moves", "outcome") == [("0", "solved")]


def test_the_arrows_move_the_cursor_after_the_size_menu_is_used(play):
    other = Box.from_atoms(3, 3, [(1, 2)], name="other")
    tab = play(BOX, other, Box.from_atoms(4, 4, [(1, 2)]))
    menu = tab.page.get_by_label("Size")
    menu.focus()
    menu.select_option("3×3, 1 atom")
    tab.keys(["ArrowDown", "ArrowRight"])
    assert (tab.text("name"), tab.labels(":focus")) == ("other", ["row 2, column 2: unmarked"])
    menu.press("ArrowDown")  # as when its list was opened, and closed with no choice
    assert (tab.text("name"), tab.labels(":focus")) == ("other", ["row 2, column 2: unmarked"])


def test_the_status_line_allows_for_dots_and_ticks(play):
    tab = play(BOX)
    tab.place(WRONG)
    assert tab.text("detail").startswith("Press a port with a cross")
    tab.keys("m")
    assert tab.text("detail").startswith("Switch to Atoms and rays, then press a port")
    tab.keys("m")
    tab.place([(5, 5)])
    tab.keys("m")
    assert tab.text("detail") == "Switch to Atoms and rays, then press an atom to take it away."


@pytest.mark.parametrize("tool", ["Atoms and rays", "Dots and ticks"])
def test_a_double_click_does_not_pass_through_a_dialog(play, tool):
    tab = play(BOX, viewport={"width": 700, "height": 900})
    tab.button(tool).click()
    tab.button("Solution").dblclick()
    place = tab.button("Cancel").bounding_box()
    point = [place["x"] + place["width"] / 2, place["y"] + place["height"] / 2]
    tab.page.mouse.dblclick(*point)
    assert (
        tab.page.evaluate("([x, y]) => document.elementFromPoint(x, y).className", point) == "cell"
    )
    assert len(tab.labels('[data-mark="unmarked"]')) == 25
    tab.page.mouse.click(*point)
    assert len(tab.labels('[data-mark="unmarked"]')) == 24
