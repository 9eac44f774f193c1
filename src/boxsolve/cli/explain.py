"""`boxsolve explain`."""

import shutil
import sys
import textwrap
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

from typer import Exit, Option
from typer.core import TyperCommand

from boxsolve.api import explain as explaining
from boxsolve.api.solve import Options
from boxsolve.cli.batch import one_puzzle
from boxsolve.cli.console import emit, progress_bar, say
from boxsolve.cli.options import Input, Json, MemoryLimit, MissingAtoms, TimeLimit
from boxsolve.cli.verdicts import title
from boxsolve.core.arguments import page_path
from boxsolve.core.errors import InvalidInput
from boxsolve.core.explaining import Explanation
from boxsolve.core.files import replacing
from boxsolve.core.limits import DEFAULT_GIGABYTES, DEFAULT_SECONDS
from boxsolve.core.terminal import harmless
from boxsolve.formats.json_text import json_line
from boxsolve.games import game_named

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


def explain(
    source: Input,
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
    time_limit: TimeLimit = DEFAULT_SECONDS,
    memory_limit: MemoryLimit = DEFAULT_GIGABYTES,
    atoms: MissingAtoms = None,
    as_json: Json = False,
) -> None:
    """Walk through a puzzle step by step, or give a hint.

    A box gets a proof that a person can follow, and a chamber a shortest plan, pulse by pulse.
    """
    if output and so_far is not None:
        raise InvalidInput("-o writes the whole walkthrough and --next gives one hint; choose one")
    output = page_path(output) if output else None
    puzzle = one_puzzle(source, atoms)
    limits = Options(time_limit=time_limit, memory_limit=memory_limit)
    if so_far is not None:
        with progress_bar("thinking"):
            hint = explaining.hint(puzzle, so_far, **limits)
        emit(json_line(hint.to_json()) if as_json else _wrapped(hint.text))
        raise Exit(1 if hint.kind == "stuck" else 0)
    with replacing(output) if output else nullcontext() as scratch, progress_bar("explaining"):
        explanation = explaining.explain(puzzle, **limits)
        if scratch:
            from boxsolve.api.show import write_walkthrough

            write_walkthrough(explanation, scratch)
    if as_json:
        emit(json_line(explanation.to_json()))
    else:
        emit(_wrapped(explanation.summary) if output else _in_full(explanation, source))
    if output:
        say(f"wrote {harmless(str(output))}")
    raise Exit(explanation.verdict.exit_status)


def _in_full(explanation: Explanation, source: str) -> str:
    puzzle = explanation.puzzle
    digits = len(str(len(explanation.steps)))
    steps = "\n".join(
        _wrapped(step.text, f"{number:{digits}}. ")
        for number, step in enumerate(explanation.steps, 1)
    )
    heading = title(puzzle, None if source == "-" else source)
    blocks = (
        heading,
        game_named(puzzle.game).terminal.draw(puzzle),
        steps,
        _wrapped(explanation.summary),
    )
    return "\n\n".join(filter(None, blocks))


def _wrapped(text: str, lead: str = "") -> str:
    """Folded for a terminal. In a pipe each step stays on one line, for grep's sake."""
    if not sys.stdout.isatty():
        return lead + text
    width = max(min(shutil.get_terminal_size().columns, _WIDEST), 20)
    return textwrap.fill(text, width, initial_indent=lead, subsequent_indent=" " * len(lead))
