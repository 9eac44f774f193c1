import random
import re
from dataclasses import replace
from html import escape, unescape
from xml.etree import ElementTree

import pytest

from boxsolve import explain
from boxsolve.jobs.book.walkthrough import walkthrough
from tests.samples import BOX, CHAMBER, SHIELDED, random_box

NAME = r"Café <b> $5 & $6 \alpha {{x}}"
PUZZLES = [
    BOX,
    CHAMBER,
    SHIELDED,
    replace(BOX, atom_count=1, atoms=None),
    replace(CHAMBER, emitters=[(3, 3)]),
]


@pytest.mark.parametrize("puzzle", PUZZLES)
def test_a_walkthrough_stands_alone_with_a_picture_for_each_step(puzzle):
    explanation = replace(explain(replace(puzzle, name=NAME)), idea="First <think>.")
    page = walkthrough(explanation).replace("&#39;", "&#x27;").replace("&#34;", "&quot;")
    assert f"<h1>{escape(NAME)}</h1>" in page and "<b>" not in page
    assert not re.search(r"<script|src=|url\(|href=\"(?!#|data:)", page)
    sections = re.findall(r'<section id="step-\d+">(.*?)</section>', page, re.DOTALL)
    for section, step in zip(sections, explanation.steps, strict=True):
        assert section.count("<svg") == 1 and escape(step.text) in section
        assert ">c1<" in section and ">r1<" in section
    assert escape(explanation.summary) in page
    assert escape(explanation.idea) in page.split('id="step-1"')[0]
    assert ("Not fit to publish" in page) == (puzzle not in (BOX, CHAMBER))


def marks(html):
    """Each kind of thing drawn, by its shape, colours and dashes, or its type and letters."""
    kinds = set()
    for svg in re.findall("<svg.*?</svg>", html, re.DOTALL):
        for node in ElementTree.fromstring(svg):
            tag = node.tag.split("}")[1]
            if tag == "text":
                text = re.sub(r"^[A-G]$", "A", re.sub(r"[rc](?=\d)", "c", node.text))
                text = re.sub(r"\d+", "1", text)
                # A port that the step uses has any mark, in white.
                kinds.add((node.get("fill"), "" if node.get("fill") == "#ffffff" else text))
            elif tag != "title":
                kinds.add(
                    (tag, node.get("fill"), node.get("stroke"), "stroke-dasharray" in node.attrib)
                )
    return kinds


@pytest.mark.parametrize("puzzle", [*PUZZLES, random_box(random.Random(2), 8, 8, 5)])
def test_the_legend_covers_every_mark_and_tag(puzzle):
    explanation = explain(puzzle)
    page = walkthrough(explanation)
    [legend] = re.findall('<ul class="key">.*?</ul>', page, re.DOTALL)
    grid = {("path", "none", colour, False) for colour in ("#9aa1a9", "#1b1f24")}
    cells = {("path", "#fdf0cb", None, False)}  # the tint behind an emitter
    assert marks(page) - marks(legend) <= grid | cells
    meanings = dict(re.findall('<dt><span class="tag">(.*?)</span></dt><dd>(.+?)</dd>', page))
    used = re.findall('</a> <span class="tag"[^>]*>(.*?)</span>', page)
    assert set(used) == set(meanings)
    tags = [step.tag for step in explanation.steps if puzzle.game == "blackbox"]
    assert list(map(unescape, used)) == tags
