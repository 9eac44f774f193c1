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
from boxsolve.cli.batch import verdict_of
from boxsolve.cli.console import complain, emit, mention, say
from boxsolve.cli.inputs import keeping_inputs
from boxsolve.core import limits
from boxsolve.core.errors import BoxsolveError
from boxsolve.core.verdict import Verdict

# Each is the function of that name, in the module of that name, which may bring its own `Command`.
COMMANDS = {
    "Prove and answer": ("verify", "solve", "check"),
    "Understand": ("show", "grade", "explain", "probe", "graph"),
    "Make and share": ("fix", "generate", "hardest", "export", "play"),
    "Research": ("census", "run", "report"),
}
_PANEL_OF = {name: panel for panel, names in COMMANDS.items() for name in names}

_INTERRUPTED = 128 + signal.SIGINT
_PIPE_CLOSED = 141


class _BareSwitches:
    """Keeps Typer from writing `<bool>` after a switch, as if it took a value."""

    def get_params(self, context: Any) -> Any:
        parameters = super().get_params(context)  # type: ignore[misc]
        for each in parameters:
            if getattr(each, "is_flag", False):
                each.metavar = ""
        return parameters


def _bare(parser: type) -> Any:
    return type(parser.__name__, (_BareSwitches, parser), {})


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
        module = import_module(f"boxsolve.cli.{name}")
        parser = _bare(getattr(module, "Command", TyperCommand))
        app.command(name, cls=parser, rich_help_panel=_PANEL_OF[name])(
            keeping_inputs(getattr(module, name))
        )
    return app


def run(arguments: list[str] | None = None) -> int:
    """Run a command line and return its exit status.

    With None it is the process's own, which Typer then reads itself, expanding `*.txt` on Windows.
    """
    first = (sys.argv[1:] if arguments is None else arguments)[:1]
    # Importing one command rather than all of them shortens every start.
    names = first if first and first[0] in _PANEL_OF else _PANEL_OF
    try:
        try:
            build_app(names)(arguments, prog_name="boxsolve")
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
    gc.set_threshold(100_000)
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
    sys.exit(status)


def _flushed() -> bool:
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    except OSError:
        return False
    return True
