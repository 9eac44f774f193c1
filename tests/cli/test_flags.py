"""A job's options become its command's flags."""

from typing import Annotated, TypedDict, Unpack

import pytest
import typer
from typer.testing import CliRunner

from boxsolve.cli.flags import flags_of
from boxsolve.core.engine import Settings
from boxsolve.core.options import Flag, Jobs


class More(TypedDict, total=False):
    size: Annotated[str | tuple[int, int], Flag("Size.", "RxC", kind=str | None)]


def job(
    puzzle,
    *,
    jobs: Jobs = 1,
    hints: Annotated[bool, Flag("No hints.", names=("--no-hints",))] = True,
    fields: Annotated[list[str], Flag("Fields.", "NAME", ("--field",))] = (),
    python_only: int = 0,
    **more: Unpack[More],
): ...


@pytest.mark.parametrize(
    ("line", "changed"),
    [
        ("", {}),
        ("-j 2 --no-hints --time-limit 5", {"jobs": 2, "hints": False, "time_limit": 5}),
        ("--field a --field b --size 2x3", {"fields": ["a", "b"], "size": "2x3"}),
    ],
)
def test_a_command_is_given_the_jobs_keywords(line, changed):
    app, got = typer.Typer(), {}

    @app.command()
    @flags_of(job, jobs=None)
    @flags_of(Settings, "time_limit")
    def command(**options):
        got.update(options)

    assert CliRunner().invoke(app, line).exit_code == 0
    usual = {"jobs": None, "hints": True, "fields": [], "size": None, "time_limit": 60}
    assert got == usual | changed
