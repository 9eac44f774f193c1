"""The page as a whole: no requests, any width, both themes and a name for every control."""

import re
from dataclasses import replace

import pytest

from boxsolve import Box, Rules
from tests.samples import BOX, CHAMBER

OVERFLOWS = "node => node.scrollWidth > node.clientWidth"


def test_the_policy_forbids_requests_and_foreign_scripts(play):
    tab = play(CHAMBER, BOX, real_clock=True)
    assert tab.page.evaluate("performance.getEntriesByType('resource').length") == 0
    assert tab.trouble == []
    refused = tab.page.evaluate("""() => new Promise((resolve) => {
        const refused = [];
        addEventListener("securitypolicyviolation", (event) => {
            if (refused.push(event.effectiveDirective) === 3) resolve(refused.sort());
        });
        setTimeout(() => resolve(refused), 30000);
        fetch(location.href).catch(() => {});
        new Image().src = "beside.png";
        document.body.append(html("script", {}, "document.title = 'ran'"));
    })""")
    assert refused == ["connect-src", "img-src", "script-src-elem"]
    assert tab.trouble != [], "the watch that every test relies on must have seen that"
    tab.page.close()
    tab.trouble.clear()


def test_nothing_sticks_out_of_a_phone(play):
    large = Box.from_atoms(12, 12, [(1, 1)], name="An unbroken_" + "long_" * 30)
    huge = Box.from_atoms(3, 50, [(1, 1)])
    puzzles = [replace(CHAMBER, slack=10**9), replace(CHAMBER, rows=7, cols=7), large, huge]
    tab = play(*puzzles, title="A long title " * 9, viewport={"width": 360, "height": 640})
    for puzzle in puzzles:
        assert tab.page.url.endswith(puzzle.id)
        assert not tab.page.locator("html").evaluate(OVERFLOWS)
        assert tab.page.locator("#stage").evaluate(OVERFLOWS) == (puzzle is huge)
        tab.keys("n")


def test_the_theme_follows_the_system_until_one_is_chosen(play):
    tab = play(CHAMBER, color_scheme="dark")
    scheme = "getComputedStyle(document.body).colorScheme"
    assert tab.page.evaluate(scheme) == "dark"
    tab.button("Dark theme").click()
    tab.page.reload()
    assert tab.page.evaluate(scheme) == "light"


def test_a_screen_reader_is_told_the_board_and_each_move(play):
    tab = play(CHAMBER, BOX, viewport={"width": 360, "height": 640})
    heard = tab.page.locator("body").aria_snapshot()
    for line in (
        'img "Wall, row 1, column 3"',
        'img "Ring, row 2, column 1"',
        'button "Emitter A, row 3, column 3"',
        'img "Particle 2, positive, row 3, column 4"',
        'button "How to play"',
    ):
        assert line in heard
    tab.keys("D")
    assert "Particle 1: row 4, column 3." in tab.page.get_by_role("status").text_content()
    tab.keys("n")
    heard += tab.page.locator("body").aria_snapshot()
    assert 'grid "Box of 5 rows and 5 columns, with its ports"' in heard
    assert not re.search(r"- (button|combobox)\b(?! \")", heard), "a control has no name"


def centre(locator):
    place = locator.bounding_box()
    return place["x"] + place["width"] / 2, place["y"] + place["height"] / 2


def test_rows_and_columns_are_numbered_in_line_with_their_cells(play):
    tab = play(Box.from_atoms(3, 4, [(1, 1)]), CHAMBER)
    for cell in (tab.cell(3, 3), tab.emitter("A")):
        row, col = (tab.page.locator(".axis span", has_text=name) for name in ("r3", "c3"))
        assert (centre(col)[0], centre(row)[1]) == pytest.approx(centre(cell), abs=1)
        tab.keys("n")


def test_a_changed_rule_stands_above_the_board_on_a_phone(play):
    chamber = replace(CHAMBER, rules=Rules(vacated_cells_free=False))
    tab = play(chamber, viewport={"width": 320, "height": 568})
    note, board = (tab.page.locator(it).bounding_box() for it in ("#rule-notes", ".board"))
    assert 0 < note["y"] < note["y"] + note["height"] < board["y"]


def luminance(colour):
    parts = [int(part) / 255 for part in re.findall(r"\d+", colour)]
    linear = [it / 12.92 if it <= 0.04045 else ((it + 0.055) / 1.055) ** 2.4 for it in parts]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_grid_lines_have_a_contrast_of_three_to_one(play, theme):
    tab = play(CHAMBER, BOX, color_scheme=theme)
    read = """([selector, part]) => {
        const style = getComputedStyle(document.querySelector(selector), part);
        return [style.borderTopWidth, style.borderTopColor, style.backgroundColor];
    }"""
    for square in ([".tile", None], [".cell", "::before"]):
        width, *colours = tab.page.evaluate(read, square)
        darker, lighter = sorted(map(luminance, colours))
        assert width == "1px" and (lighter + 0.05) / (darker + 0.05) >= 3
        tab.keys("n")


def test_a_mixed_packs_headings_name_the_game(play):
    tab = play(CHAMBER, BOX)
    tab.button("Puzzles").click()
    assert tab.page.locator("#puzzle-list h3").all_text_contents() == [
        "Nucleus: Small, 5×5 0 of 1 solved",
        "Black Box: 5×5, 3 atoms 0 of 1 solved",
    ]


def test_a_pack_ends_by_asking_for_the_times(play):
    tab = play(CHAMBER, BOX)
    ending = tab.page.locator("#ending")
    tab.keys("DDDCBn")
    assert ending.is_hidden()
    tab.place(BOX.atoms)
    assert "You solved 2 of 2 puzzles." in ending.inner_text()
    with tab.page.expect_download() as started:
        tab.button("Download my times").click()
    assert len(started.value.path().read_text().splitlines()) == 3
