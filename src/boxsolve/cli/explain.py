"""`boxsolve explain`."""

import shutil
import sys
import textwrap
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Unpack

from typer import Exit, Option
from typer.core import TyperCommand

from boxsolve.cli.console import emit, say
from boxsolve.cli.flags import flags_of, reads_puzzles
from boxsolve.cli.options import Inputs, Jobs, Json
from boxsolve.cli.stream import Stream
from boxsolve.cli.verdicts import drawn, title
from boxsolve.core.engine import Settings
from boxsolve.core.errors import InvalidInput
from boxsolve.core.explaining import Explanation, Hint
from boxsolve.core.files import page_path, replacing
from boxsolve.core.puzzle import Puzzle
from boxsolve.core.terminal import aligned, harmless, paint
from boxsolve.jobs import explain as explaining
from boxsolve.jobs.keywords import Options
from boxsolve.reading.assumed import NOTHING_ASSUMED, Assumed
from boxsolve.reading.json_text import json_line

_WIDEST = 100


class Command(TyperCommand):
    """Lets `--next` go without a value, which typer has no way to declare."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        options = {name: each for each in self.get_params(ctx) for name in each.opts}
        valued = {name for name, each in options.items() if not getattr(each, "is_flag", True)}

        def is_option(word: str) -> bool:
            return word.startswith("--") or word[:2] in options

        if "--next" in args:
            after = args.index("--next") + 1
            has_input = any(
                not is_option(word) and before not in valued
                for before, word in zip(["", *args], args, strict=False)
            )
            if after == len(args) or is_option(args[after]) or not has_input:
                args = [*args[:after], "", *args[after:]]
        return super().parse_args(ctx, args)


@reads_puzzles
@flags_of(Settings, "time_limit", "memory_limit")
def explain(
    inputs: Inputs,
    so_far: Annotated[
        str | None,
        Option(
            "--next",
            metavar="[SO_FAR]",
            help='Give one hint only. Add the play so far, if any: marks such as "r1c1 r2c4" '
            "for a box, or pulses such as DD for a chamber.",
        ),
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="FILE", help="Write an .html page with a picture a step."),
    ] = None,
    jobs: Jobs = None,
    assumed: Assumed = NOTHING_ASSUMED,
    as_json: Json = False,
    **limits: Unpack[Options],
) -> None:
    """Walk through each puzzle step by step, or give a hint.

    A box gets a proof that a person can follow, and a chamber a shortest plan, pulse by pulse.
    """
    if output and so_far is not None:
        raise InvalidInput("-o writes the whole walkthrough and --next gives one hint; choose one")
    output = page_path(output) if output else None
    stream = Stream(inputs, assumed, as_json)
    if not stream.single and (output or so_far):
        given = "-o writes the page of" if output else "the play so far belongs to"
        raise InvalidInput(f"{given} one puzzle, and there are more")
    work = partial(_told, so_far, limits)
    written = False
    with replacing(output) if output else nullcontext() as scratch:
        for told, place in stream.map_with_place(work, "explaining", jobs):
            heading = title(told.puzzle, None if stream.single and inputs == ["-"] else place)
            if isinstance(told, Hint):
                stream.count(told.kind, int(told.kind == "stuck"))
                text = _wrapped(told.text) if stream.single else f"{heading}\n{_wrapped(told.text)}"
            else:
                stream.count(told.verdict, told.verdict.exit_status)
                text = _wrapped(told.summary) if scratch else _in_full(told, heading)
                if scratch:
                    from boxsolve.jobs.book.walkthrough import walkthrough

                    scratch.write_text(walkthrough(told), encoding="utf-8")
                    written = True
            emit(json_line(told.to_json()) if as_json else text + "\n" * (not stream.single))
        if scratch and not written:
            raise Exit(stream.status)  # an earlier page is worth more than none
    stream.summarise()
    if output:
        say(f"wrote {harmless(str(output))}")
    raise Exit(stream.status)


def _told(
    so_far: str | None, limits: Options, puzzle: Puzzle, place: str
) -> tuple[Explanation | Hint, str]:
    if so_far is None:
        return explaining.explain(puzzle, **limits), place
    return explaining.hint(puzzle, so_far, **limits), place


def _in_full(explanation: Explanation, heading: str) -> str:
    digits = len(str(len(explanation.steps)))
    steps = "\n".join(
        _wrapped(step.text, f"{number:{digits}}. ")
        for number, step in enumerate(explanation.steps, 1)
    )
    idea, summary = _wrapped(explanation.idea), _wrapped(explanation.summary)
    return "\n\n".join(filter(None, (heading, _ruled(explanation.puzzle), idea, steps, summary)))


def _ruled(puzzle: Puzzle) -> str:
    """The game's own grid, with the names by which the steps call its rows and columns."""
    lines = drawn(puzzle).split("\n")
    # A ring of ports makes the line of row 1 two tokens wider, and has no corners.
    ring = int(len(lines) > 1 and len(lines[1].split()) == puzzle.cols + 2)
    height, margin = puzzle.rows + 2 * ring, [""] * ring
    grid = [["", *margin, *(paint(f"c{col}", "dim") for col in range(1, puzzle.cols + 1))]]
    for row, line in enumerate(lines[:height], 1 - ring):
        lead = [paint(f"r{row}", "dim")] if 1 <= row <= puzzle.rows else ["", *margin]
        grid.append(lead + line.split())
    return "\n".join([aligned(grid), *lines[height:]])


def _wrapped(text: str, lead: str = "") -> str:
    """Folded for a terminal. In a pipe each step stays on one line, for grep's sake."""
    if not sys.stdout.isatty():
        return lead + text
    width = max(min(shutil.get_terminal_size().columns, _WIDEST), 20)
    return textwrap.fill(text, width, initial_indent=lead, subsequent_indent=" " * len(lead))
