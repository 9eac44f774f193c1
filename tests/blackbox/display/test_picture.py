import random

from boxsolve import Box, Port, solve
from boxsolve.blackbox.display import picture
from boxsolve.blackbox.explain.steps import BoxStep
from boxsolve.blackbox.ports import port_cells
from boxsolve.blackbox.rules import fire
from boxsolve.core.cells import all_cells
from boxsolve.drawing.shapes import BLUE, INK, RUST, WHITE, Disc, Lines, Text, flattened
from tests.samples import BOX, SHIELDED


def shapes(plate, kind):
    """Shapes with the grid's corner as their origin."""
    [board] = plate.board.shapes
    return [shape for shape in flattened(board.drawing) if isinstance(shape, kind)]


def cell_at(point):
    return int(point[1] // 1) + 1, int(point[0] // 1) + 1


def atoms(plate):
    return tuple(cell_at(disc.at) for disc in shapes(plate, Disc) if disc.fill == INK)


def test_the_question_has_each_fired_mark_at_its_port_and_hides_the_key():
    box = BOX.with_ports([Port("top", 2), Port("top", 5), Port("left", 3)])
    plate = picture.question(box, solve(box))
    marks = {cell_at(text.at): text.text for text in shapes(plate, Text)}
    assert marks == {(0, 2): "R", (0, 5): "1", (1, 6): "1", (3, 0): "H"}
    assert atoms(plate) == ()


def test_detour_numbers_too_long_to_read_are_replaced():
    box = Box(1, 1, 0, [123456789], [7], [123456789], [7])
    assert [text.text for text in shapes(picture.question(box), Text)] == ["1", "2", "1", "2"]


def test_an_answer_joins_the_ends_of_each_detour_once():
    [plate] = picture.answers(solve(BOX), brief=False)
    assert atoms(plate) == BOX.atoms
    runs = [run for lines in shapes(plate, Lines) if lines.stroke == BLUE for run in lines.runs]
    assert sorted((run[0], run[-1]) for run in runs) == [
        ((0.5, 5), (0, 4.5)),
        ((4.5, 0), (5, 0.5)),
        ((5, 2.5), (4.5, 5)),
        ((5, 4.5), (2.5, 5)),
    ]


def test_two_answers_are_ringed_where_they_differ():
    result = solve(SHIELDED)
    plates = picture.answers(result, brief=True)
    assert tuple(map(atoms, plates)) == result.solutions
    for plate, own, other in zip(plates, result.solutions, result.solutions[::-1], strict=True):
        rings = {cell_at(disc.at) for disc in shapes(plate, Disc) if disc.stroke == RUST}
        assert rings == set(own) - set(other)


def test_the_example_shows_what_its_caption_says():
    marks = sorted(text.text for text in shapes(picture.example(), Text))
    assert marks == ["1", "1", "2", "2", "H", "R", "R"]


def test_steps_add_up_and_mark_both_ends_of_a_detour():
    proof = [
        BoxStep(text="", technique="entry", ports=(), atoms=((1, 1),), empty=()),
        BoxStep(text="", technique="follow", ports=(Port("top", 5),), atoms=((2, 4),), empty=()),
    ]
    plates = list(picture.steps(BOX, proof))
    assert list(map(atoms, plates)) == [(), ((1, 1),), ((1, 1), (2, 4))]
    cited = {cell_at(text.at) for text in shapes(plates[2], Text) if text.fill == WHITE}
    assert cited == {(0, 5), (1, 6)}


def test_the_drawn_part_of_a_ray_holds_whatever_the_unknown_cells_do():
    rng, cells, partial = random.Random(3), all_cells(5, 6), 0
    for _ in range(150):
        rng.shuffle(cells)
        known, unknown = set(cells[:3]), cells[3 : rng.randint(3, 9)]
        for port in port_cells(5, 6):
            ray = fire(5, 6, known, port)
            path, whole = picture.certain_part(ray, port, unknown)
            assert whole or unknown
            partial += not whole and len(path) > 2
            for _ in range(4):
                true = fire(5, 6, known | {cell for cell in unknown if rng.random() < 0.5}, port)
                assert true == ray if whole else true.path[: len(path)] == path
    assert partial > 100
