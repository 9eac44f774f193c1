"""The page as a whole: no requests, any width, both themes and a name for every control."""

import re
from dataclasses import replace

from boxsolve import Box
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
