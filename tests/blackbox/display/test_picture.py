import random
from itertools import combinations, pairwise

from boxsolve import Box, BoxRules, Port, explain, solve
from boxsolve.blackbox.display import picture, rays
from boxsolve.blackbox.explain.steps import BoxStep
from boxsolve.blackbox.ports import SIDES, port_cells
from boxsolve.blackbox.rules import INWARD, fire, table_of
from boxsolve.core.cells import all_cells
from boxsolve.drawing.shapes import BLUE, INK, RUST, WHITE, Disc, Lines, Text, flattened
from tests.samples import BOX, SHIELDED, random_box


def shapes(diagram, kind):
    """Shapes with the grid's corner as their origin."""
    [board] = diagram.board.shapes
    return [shape for shape in flattened(board.drawing) if isinstance(shape, kind)]


def cell_at(point):
    return int(point[1] // 1) + 1, int(point[0] // 1) + 1


def atoms(diagram):
    return tuple(cell_at(disc.at) for disc in shapes(diagram, Disc) if disc.fill == INK)


def test_the_question_has_each_fired_mark_at_its_port_and_hides_the_key():
    box = BOX.with_ports([Port("top", 2), Port("top", 5), Port("left", 3)])
    diagram = picture.question(box)
    marks = {cell_at(text.at): text.text for text in shapes(diagram, Text)}
    assert marks == {(0, 2): "R", (0, 5): "1", (1, 6): "1", (3, 0): "H"}
    assert atoms(diagram) == ()


def test_detour_numbers_too_long_to_read_are_replaced():
    box = Box(1, 1, 0, [123456789], [7], [123456789], [7])
    assert [text.text for text in shapes(picture.question(box), Text)] == ["1", "2", "1", "2"]


def test_the_frames_of_an_answer_join_the_ends_of_each_detour_once():
    _, *frames = picture.storyboard(solve(BOX))
    assert {atoms(frame) for frame in frames} == {BOX.atoms}
    assert sum(len(shapes(frame, Text)) for frame in frames) == len(BOX.table)
    lines = [each for frame in frames for each in shapes(frame, Lines)]
    runs = [run for each in lines if each.stroke == BLUE for run in each.runs]
    assert sorted((run[0], run[-1]) for run in runs) == [
        ((0.5, 5), (0, 4.5)),
        ((4.5, 0), (5, 0.5)),
        ((5, 2.5), (4.5, 5)),
        ((5, 4.5), (2.5, 5)),
    ]


def test_no_two_rays_of_a_picture_run_along_each_other():
    rng, shown = random.Random(4), 0
    for _ in range(60):
        box = random_box(rng, 8, 8, 5)
        every = rays.fired(box, box.atoms)
        groups, few = rays.untangled(every), rays.clearest(box, box.atoms)
        assert sorted(port for group in groups for port in group) == sorted(every)
        assert 0 < len(few) <= 5
        for group in [*groups, few]:
            steps = [set(map(frozenset, pairwise(every[port].path))) for port in group]
            assert not any(a & b for a, b in combinations(steps, 2))
        for atom in box.atoms:
            rest = set(box.atoms) - {atom}
            shown += any(fire(8, 8, rest, port) != every[port] for port in few)
    assert shown >= 0.95 * 60 * 5


def test_the_tips_about_the_edge_hold_for_every_small_box():
    cells, ports = all_cells(4, 5), port_cells(4, 5)
    for layout in (layout for count in range(4) for layout in combinations(cells, count)):
        for port, outcome in table_of(4, 5, layout).items():
            (row, col), (down, across) = ports[port], INWARD[port.side]
            left, ahead, right = (
                (row + down + side * across, col + across + side * down) in layout
                for side in (-1, 0, 1)
            )
            assert isinstance(outcome, str) or not (left or ahead or right)
            assert outcome == "H" or not ahead
            assert outcome == "R" or ahead or not (left or right)


def test_the_tips_are_right_to_distrust_the_simplest_route():
    assert fire(6, 6, {(4, 1), (4, 3)}, Port("top", 2)).outcome == "R"
    every = [fire(5, 4, layout, Port("top", 3)) for layout in combinations(all_cells(5, 4), 3)]
    bent = [(ray.outcome, ray.path[-1]) for ray in every if any(col != 3 for _, col in ray.path)]
    assert (Port("bottom", 3), (6, 3)) in bent
    assert any(outcome == "H" and col != 3 for outcome, (_, col) in bent)


def test_every_port_of_a_step_has_its_row_or_column_beside_it():
    box = Box.from_atoms(16, 30, [(2, 2)])
    [diagram] = picture.steps(box, [])
    names = {cell_at(text.at): text.text for text in shapes(diagram, Text) if "italic" in text.face}
    assert len(names) == len(box.table)
    for port, (row, col) in port_cells(16, 30).items():
        down, across = INWARD[port.side]
        letter = "cr"[SIDES.index(port.side) % 2]
        assert names[row - down, col - across] == f"{letter}{port.number}"


def test_two_answers_are_ringed_where_they_differ():
    result = solve(SHIELDED)
    diagrams = picture.answers(result, brief=True)
    assert tuple(map(atoms, diagrams)) == result.solutions
    for diagram, own, other in zip(diagrams, result.solutions, result.solutions[::-1], strict=True):
        rings = {cell_at(disc.at) for disc in shapes(diagram, Disc) if disc.stroke == RUST}
        assert rings == set(own) - set(other)


def test_the_example_shows_what_its_caption_says():
    marks = sorted(text.text for text in shapes(picture.guide().example, Text))
    assert marks == ["1", "1", "2", "2", "H", "R", "R"]


def test_steps_add_up_and_mark_both_ends_of_a_detour():
    proof = [
        BoxStep(text="", technique="entry", ports=(), atoms=((1, 1),), empty=()),
        BoxStep(text="", technique="follow", ports=(Port("top", 5),), atoms=((2, 4),), empty=()),
    ]
    diagrams = list(picture.steps(BOX, proof))
    assert list(map(atoms, diagrams)) == [(), ((1, 1),), ((1, 1), (2, 4))]
    cited = {cell_at(text.at) for text in shapes(diagrams[2], Text) if text.fill == WHITE}
    assert cited == {(0, 5), (1, 6)}


def tagged(tag):
    box = Box.from_atoms(8, 8, [(4, 2), (6, 6), (6, 7), (7, 5), (8, 7)])
    return next(
        diagram for diagram in picture.steps(box, explain(box).steps) if diagram.facts == tag
    )


def test_a_step_that_finds_an_atom_draws_its_ray_from_port_to_port():
    for tag in ("single bend", "last atom"):
        diagram = tagged(tag)
        [ray] = [run for line in shapes(diagram, Lines) if line.stroke == BLUE for run in line.runs]
        assert ray[0] != ray[-1] and all({0, 8} & set(end) for end in (ray[0], ray[-1]))


def test_an_edge_pattern_shows_both_reflections():
    diagram = tagged("R-H-R")
    bars = [run for line in shapes(diagram, Lines) if line.stroke == RUST for run in line.runs]
    assert sorted(cell_at(bar[0]) for bar in bars) == [(8, 6), (8, 8)]


def test_the_drawn_part_of_a_ray_holds_whatever_the_unknown_cells_do():
    rng, cells, partial = random.Random(3), all_cells(5, 6), 0
    for _ in range(150):
        rng.shuffle(cells)
        known, unknown = set(cells[:3]), cells[3 : rng.randint(3, 9)]
        for port in port_cells(5, 6):
            ray = fire(5, 6, known, port)
            path, whole = rays.certain_part(ray, port, unknown)
            assert whole or unknown
            partial += not whole and len(path) > 2
            for _ in range(4):
                true = fire(5, 6, known | {cell for cell in unknown if rng.random() < 0.5}, port)
                assert true == ray if whole else true.path[: len(path)] == path
    assert partial > 100


def test_each_step_of_the_worked_puzzle_follows_from_the_rays_that_it_cites():
    box = picture._WORKED
    left = [set(layout) for layout in combinations(all_cells(4, 4), 2)]
    for step in picture._WORKED_STEPS:
        cited = {port: box.table[port] for port in step.ports}
        left = [layout for layout in left if cited.items() <= table_of(4, 4, layout).items()]
        assert all(
            layout.issuperset(step.atoms) and layout.isdisjoint(step.empty) for layout in left
        )
    assert left == [set(box.atoms)]
    assert [box.marks[Port(*port)] for port in [("top", 2), ("top", 4), ("right", 3)]] == [1, 2, 3]


def test_under_reflection_first_a_hit_at_the_edge_is_certain_only_with_its_neighbours():
    rules, port = BoxRules(reflection_first=True), Port("top", 2)
    hit, reflected = (fire(3, 3, {atom}, port, rules) for atom in [(1, 2), (1, 1)])
    assert rays.certain_part(hit, port, [(1, 1)])[1]
    assert not rays.certain_part(hit, port, [(1, 1)], rules)[1]
    assert rays.certain_part(reflected, port, [(1, 2)], rules)[1]
