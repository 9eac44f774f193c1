"""`boxsolve check`."""

from textwrap import indent
from typing import Annotated

from typer import Exit, Option

from boxsolve.cli import options
from boxsolve.cli.batch import one_puzzle
from boxsolve.cli.console import emit
from boxsolve.cli.flags import reads_puzzles
from boxsolve.cli.verdicts import title
from boxsolve.core.engine import Settings
from boxsolve.core.limits import DEFAULT_GIGABYTES, DEFAULT_SECONDS
from boxsolve.core.terminal import paint
from boxsolve.games import game_named
from boxsolve.reading.assumed import NOTHING_ASSUMED, Assumed
from boxsolve.reading.json_text import json_line

_ENDINGS = {
    True: ("solved", "green", 0),
    False: ("wrong", "red", 1),
    None: ("unknown", "yellow", 3),
}


@reads_puzzles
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
    time_limit: options.TimeLimit = DEFAULT_SECONDS,
    memory_limit: options.MemoryLimit = DEFAULT_GIGABYTES,
    assumed: Assumed = NOTHING_ASSUMED,
    as_json: options.Json = False,
) -> None:
    """Judge a player's answer.

    For a box it names each port that the answer gets wrong, with the path that it implies. For a
    chamber it replays the pulses against the budget. The exit status is 0 if the answer is right.
    """
    puzzle = one_puzzle(source, assumed)
    settings = Settings(time_limit=time_limit, memory_limit=memory_limit)
    judged = game_named(puzzle.game).judge.check(puzzle, answer, settings)
    word, style, status = _ENDINGS[judged.solved]
    if as_json:
        emit(json_line(judged.to_json()))
    else:
        judgement = game_named(puzzle.game).terminal.judgement(judged)
        emit(
            title(puzzle, None if source == "-" else source)
            + "\n"
            + indent(f"{paint(word, style)}\n{judgement}", "  ")
        )
    raise Exit(status)
