"""The `boxsolve` command: finding the subcommand, and turning errors into exit statuses."""

import gc
import io
import os
import signal
import sys
import traceback
from collections.abc import Iterable
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from boxsolve import __version__
from boxsolve.cli.console import complain, emit, mention, say
from boxsolve.core import limits
from boxsolve.core.errors import BoxsolveError
from boxsolve.core.verdict import Verdict, verdict_of

# Each is the function of that name, in the module of that name, which may bring its own `Command`.
# Its docstring's first line is repeated here, so that listing the commands imports none of them.
COMMANDS = {
    "Prove and answer": {
        "verify": "Prove puzzles fit to publish, by two implementations of the rules "
        "that must agree.",
        "solve": "Answer puzzles on one engine.",
        "check": "Judge a player's answer.",
    },
    "Understand": {
        "show": "Draw puzzles in the terminal, as a picture, or as a book to print.",
        "grade": "Measure difficulty: easy, medium, hard or expert, with a score and the reasons.",
        "explain": "Walk through each puzzle step by step, or give a hint.",
        "probe": "Choose the next ray of a classic Black Box game, or play one to its end.",
        "graph": "Map the states that a Nucleus chamber can reach.",
    },
    "Make and share": {
        "fix": "List the smallest edits that make a draft fit, each one verified.",
        "generate": "Make a pack of puzzles that are proved fit, no two of them twins.",
        "hardest": "Search for the hardest puzzles of a shape, and write them hardest first.",
        "export": "Convert puzzles, or hand them to a SAT solver, CP-SAT or a planner "
        "to check our answers.",
        "play": "Play puzzles in a browser, on one page that works offline.",
    },
    "Research": {
        "census": "Count every puzzle of one shape, exactly.",
        "run": "Run an experiment, or resume one.",
        "report": "Analyse a run, finished or not.",
    },
}
_PANEL_OF = {name: panel for panel, names in COMMANDS.items() for name in names}

_INTERRUPTED = 128 + signal.SIGINT
_PIPE_CLOSED = 141


class _WithoutTypes:
    """Keeps Typer from writing `<bool>` after a switch, or `<list[str]>` after an argument."""

    def get_params(self, context: Any) -> Any:
        parameters = super().get_params(context)  # type: ignore[misc]
        for each in parameters:
            if getattr(each, "is_flag", False):
                each.metavar = ""
            elif each.param_type_name == "argument":
                each.display_type_rich = lambda ctx: None
        return parameters


def _bare(parser: type) -> Any:
    return type(parser.__name__, (_WithoutTypes, parser), {})


def _print_version(wanted: bool) -> None:
    if wanted:
        emit(f"boxsolve {__version__}")
        raise typer.Exit


def _overview(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    """Verify, solve, grade and generate Black Box and Nucleus puzzles.

    Exit status: 0 fit or done, 1 not fit, 2 bad input, 3 a limit was reached, 4 a bug.
    """


def build_app(names: Iterable[str] = _PANEL_OF) -> typer.Typer:
    """The command, with the subcommands named."""
    app = typer.Typer(
        cls=_bare(TyperGroup),
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown",
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_overview)
    for name in names:
        # These load the readers, which a list of the commands does without.
        from boxsolve.cli.flags import with_plugins
        from boxsolve.cli.inputs import keeping_inputs

        module = import_module(f"boxsolve.cli.{name}")
        parser = _bare(getattr(module, "Command", TyperCommand))
        app.command(name, cls=parser, rich_help_panel=_PANEL_OF[name])(
            keeping_inputs(with_plugins(getattr(module, name)))
        )
    return app


def _app_for(first: str) -> typer.Typer:
    """As much of the command as a line that opens with `first` can use, for a quick start."""
    if first in _PANEL_OF:
        return build_app([first])
    if first not in ("-h", "--help", "--version"):
        return build_app()
    app = build_app([])
    for name, panel in _PANEL_OF.items():
        app.command(name, help=COMMANDS[panel][name], rich_help_panel=panel)(lambda: None)
    return app


def run(arguments: list[str] | None = None) -> int:
    """Run a command line and return its exit status.

    With None it is the process's own, which Typer then reads itself, expanding `*.txt` on Windows.
    """
    first, *_ = (sys.argv[1:] if arguments is None else arguments) or ["--help"]
    try:
        try:
            _app_for(first)(arguments, prog_name="boxsolve")
        finally:
            sys.stdout.flush()
    except SystemExit as done:
        return _status_of(done)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        return _PIPE_CLOSED
    except BoxsolveError as error:
        return _failed(str(error), verdict_of(error))
    except MemoryError:
        return _failed("the machine ran out of memory", Verdict.UNKNOWN)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        return _failed(cause, Verdict.INVALID)
    except Exception:
        return _crashed()
    return 0


def _status_of(done: SystemExit) -> int:
    """Libraries end with 1 for their own reasons, which here would mean "not fit"."""
    if isinstance(done.__context__, BrokenPipeError):
        return _PIPE_CLOSED
    status = done.code or 0
    if isinstance(status, int) and (status != 1 or isinstance(done.__context__, typer.Exit)):
        return status
    return _crashed()


def _failed(cause: str, verdict: Verdict) -> int:
    complain(cause)
    return verdict.exit_status


def _crashed() -> int:
    say(traceback.format_exc().rstrip())
    return Verdict.DISAGREEMENT.exit_status


def main() -> None:
    """The entry point."""
    # Nothing here multiplies matrices, and starting their threads slows every worker.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The default has the collector walk the libraries' objects over and over as a pack streams by.
    gc.set_threshold(300_000)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    limits.listeners.append(mention)
    if sys.stderr is None:
        sys.stderr = io.StringIO()
    if sys.stdout is None:
        sys.stdout = io.StringIO()
        sys.exit(_failed("standard output is closed", Verdict.INVALID))
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A redirected pack must be UTF-8 whatever the locale, and a terminal must never raise.
        encoding = None if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace", write_through=False)
    status = run()
    if status in (_INTERRUPTED, _PIPE_CLOSED) or not _flushed():
        # A solver's thread may still be winding down, and a last flush would only fail again.
        os._exit(status)
    gc.freeze()  # or a last collection walks all of numba, for a tenth of a second
    sys.exit(status)


def _flushed() -> bool:
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    except OSError:
        return False
    return True
