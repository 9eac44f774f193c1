"""Programs that follow release 0.2.0's manual keep working, and what each release stored opens.

Later versions may add names, optional parameters, fields, flags and keys, but take away none that
the manual showed. `files/` is the record: when a test here fails, mend the code and leave the
record alone, unless CHANGELOG.md gives the break and its upgrade step. Samples of stored runs,
scores and sites stand beside the tests of the code that opens them.
"""

import json

import pytest

import boxsolve
from tests.released import describe
from tests.released.describe import BOX, CHAMBER, FILES

EXPECTED = json.loads((FILES / "expected.json").read_text("utf-8"))

OPTIONS = {
    "time_limit": 30,
    "memory_limit": 2,
    "count_plans": False,
    "max_pulses": 20,
    "encoding": "lean",
    "parameters": {},
    "log": False,
}
SHAPES = {
    "blackbox": {"preset": "classic", "size": "3x3", "atoms": 2},
    "nucleus": {
        "preset": "small",
        "size": "3x4",
        "walls": 0,
        "particles": 1,
        "emitters": 2,
        "emitters_block": True,
        "vacated_cells_free": False,
    },
}

pytestmark = pytest.mark.filterwarnings("error::boxsolve.InputWarning")


def broken(released, now, path=""):
    """What was released and is now gone or different. Dicts and sets may have grown."""
    if isinstance(released, dict):
        for key, value in released.items():
            if key in now:
                yield from broken(value, now[key], f"{path}/{key}")
            else:
                yield f"{path}/{key} is gone"
        if path.endswith("/parameters"):
            for key in now.keys() - released.keys():
                if "=" not in now[key] and not now[key].startswith("var_"):
                    yield f"{path}/{key} is new and required"
    elif now == describe.OPTIONAL_KEYWORD:
        if not released.startswith("keyword_only"):
            yield f"{path} can no longer be given by position"
    elif isinstance(now, str) and "/parameters/" in path and "=" not in released:
        if now.partition(" = ")[0] != released:  # a required parameter may gain a default
            yield f"{path} was {released!r} and is {now!r}"
    elif isinstance(now, set):
        yield from (f"{path}/{key} is gone" for key in released if key not in now)
    elif now != (pytest.approx(released) if isinstance(released, float) else released):
        yield f"{path} was {released!r} and is {now!r}"


def assert_kept(released, now):
    problems = list(broken(released, now))
    assert not problems, "\n".join(problems)


@pytest.fixture
def inputs(tmp_path, monkeypatch):
    describe.write_inputs(tmp_path)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", EXPECTED["public"])
def test_a_public_name_keeps_its_parameters_and_members(name):
    assert name in boxsolve.__all__
    assert_kept(EXPECTED["public"][name], describe.public(name))


def test_errors_keep_their_attributes():
    error = boxsolve.InvalidInput("cause", "place")
    assert (error.cause, error.place) == ("cause", "place")
    assert boxsolve.Shortfall("message", boxsolve.Pack(seed=7)).pack.seed == 7


def test_the_settings_are_taken_as_keywords():
    for function in (boxsolve.solve, boxsolve.verify, boxsolve.grade, boxsolve.explain):
        assert function(BOX, **OPTIONS).verdict == "unique"
    for function in (boxsolve.solve_all, boxsolve.verify_all):
        assert [each.par for each in function([CHAMBER], **OPTIONS)] == [6]
    assert boxsolve.check(BOX, "r1c2 r3c3", **OPTIONS).solved
    assert boxsolve.hint(CHAMBER, **OPTIONS).kind == "step"
    assert CHAMBER.start in boxsolve.graph(CHAMBER, **OPTIONS)
    assert len(boxsolve.grade_table([BOX], **OPTIONS)) == 1
    assert boxsolve.solve(BOX, limit=None).complete
    assert all(each.complete for each in boxsolve.solve_all([BOX], limit=None))


@pytest.mark.parametrize("game", SHAPES)
def test_a_shape_is_taken_as_keywords(game):
    shape = SHAPES[game]
    assert boxsolve.generate(game, seed=1, **shape)[0].rows == 3
    assert boxsolve.hardest(game, seed=1, steps=100, count=1, **shape)[0].rows == 3
    assert boxsolve.census(game, **shape).rows == 3


def test_the_commands_keep_their_arguments_and_flags():
    released, now = EXPECTED["commands"], describe.commands()
    assert_kept(released, now)
    for name in released:
        added = now[name].keys() - released[name].keys()
        assert not [flag for flag in added if now[name][flag].endswith("required")], name


@pytest.mark.parametrize("flag", ["-h", "--help"])
def test_help_keeps_both_spellings(cli, flag):
    assert cli("report", flag).status == 0


@pytest.mark.parametrize("line", EXPECTED["json"])
def test_json_keeps_its_keys(cli, inputs, line):
    assert_kept(EXPECTED["json"][line], describe.json_keys(cli, line))


@pytest.mark.parametrize("game", EXPECTED["grade_columns"])
def test_the_table_of_grades_keeps_its_columns(cli, inputs, game):
    assert_kept(EXPECTED["grade_columns"][game], describe.grade_columns(cli, game))


@pytest.mark.parametrize("name", EXPECTED["report_columns"])
def test_a_report_keeps_its_columns(cli, inputs, name):
    assert_kept(EXPECTED["report_columns"][name], describe.report_columns(cli, name))


def test_a_comparison_is_of_wall_seconds_unless_the_spec_limits_cpu_time(tmp_path):
    boxes = {"game": "blackbox", "size": "4x4", "atoms": 2, "count": 3}
    boxsolve.run({"instances": boxes, "vary": {"engine": ["reference", "sat"]}}, tmp_path, jobs=1)
    by_default = boxsolve.compare(tmp_path, "sat")
    assert by_default.equals(boxsolve.compare(tmp_path, "sat", metric="seconds"))


def test_puzzles_keep_their_ids():
    assert_kept(EXPECTED["ids"], describe.ids())


@pytest.mark.parametrize("name", EXPECTED["stored"])
def test_a_stored_file_opens_whole(name):
    assert describe.stored(name) == EXPECTED["stored"][name]


def test_the_play_pages_times_are_read(cli, inputs):
    assert_kept(EXPECTED["times"], describe.times(cli))
