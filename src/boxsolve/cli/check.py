"""`boxsolve check`."""

from textwrap import indent
from typing import Annotated, Any, cast

from typer import Exit, Option

from boxsolve.blackbox.display import terminal as boxes
from boxsolve.blackbox.results import BoxCheck
from boxsolve.cli import options
from boxsolve.cli.console import emit
from boxsolve.cli.flags import flags_of, reads_puzzles
from boxsolve.cli.stream import one_puzzle
from boxsolve.cli.verdicts import title
from boxsolve.core.engine import Settings
from boxsolve.core.terminal import paint
from boxsolve.jobs.check import check as check_answer
from boxsolve.nucleus.display import terminal as chambers
from boxsolve.nucleus.results import ChamberCheck
from boxsolve.reading.assumed import Assumed
from boxsolve.reading.json_text import json_line

_ENDINGS = {
    True: ("solved", "green", 0),
    False: ("wrong", "red", 1),
    None: ("unknown", "yellow", 3),
}


@reads_puzzles
@flags_of(Settings, "time_limit", "memory_limit")
def check(
    source: options.Input,
    answer: Annotated[
        str,
        Option(
            "--answer",
            metavar="TEXT",
            help='Atoms such as "r1c1 r2c4 r4c2", or pulses such as DDDCB.',
            show_default=False,
        ),
    ],
    as_json: options.Json = False,
    *,
    assumed: Assumed,
    **limits: Any,
) -> None:
    """Judge a player's answer.

    For a box it names each port that the answer gets wrong, with the path that it implies. For a
    chamber it replays the pulses against the budget. The exit status is 0 if the answer is right.
    """
    puzzle = one_puzzle(source, assumed)
    judged = check_answer(puzzle, answer, **limits)
    word, style, status = _ENDINGS[judged.solved]
    if as_json:
        emit(json_line(judged.to_json()))
    else:
        if isinstance(judged, BoxCheck):
            judgement = boxes.judgement(judged)
        else:
            judgement = chambers.judgement(cast(ChamberCheck, judged))
        emit(
            title(puzzle, None if source == "-" else source)
            + "\n"
            + indent(f"{paint(word, style)}\n{judgement}", "  ")
        )
    raise Exit(status)
