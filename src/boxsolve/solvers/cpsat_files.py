"""A formula as a CP-SAT model file, written a piece at a time so that the limits are obeyed.

In both of Protocol Buffers' forms, pieces laid end to end read as one message.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from google.protobuf.message import DecodeError  # type: ignore[import-untyped]
from ortools.sat import cp_model_pb2
from ortools.sat.python.cp_model import CpModel
from ortools.sat.python.cp_model_helper import CpModelProto

from boxsolve.core.errors import InvalidInput
from boxsolve.core.limits import Allowance
from boxsolve.solvers.cpsat import constraint_texts, index_of, merge_text
from boxsolve.solvers.formula import Formula
from boxsolve.solvers.model_formula import ModelFormula

_CHARACTERS_AT_ONCE = 1_000_000


def as_text(formula: Formula, names: Mapping[int, str], allowance: Allowance) -> Iterator[str]:
    """The pieces of a .pbtxt file."""
    declared = 0
    if isinstance(formula, ModelFormula):
        proto = CpModelProto()
        proto.copy_from(formula.proto)
        declared = len(proto.variables)
        for variable, name in names.items():
            proto.variables[index_of(variable)].name = name
        for field in ("variables", "constraints"):
            for item in getattr(proto, field):
                allowance.check()
                yield f"{field} {{ {' '.join(map(str.strip, str(item).splitlines()))} }}\n"
            getattr(proto, field).clear()
        yield str(proto)  # an objective, hints or a search strategy
    for variable in range(declared + 1, formula.variable_count + 1):
        allowance.check()
        named = f'name: "{names[variable]}" ' if variable in names else ""
        yield f"variables {{ {named}domain: [0, 1] }}\n"
    yield from constraint_texts(formula, allowance)


def as_binary(texts: Iterator[str]) -> Iterator[bytes]:
    """The pieces of a .pb file. OR-Tools gives them only by way of a file, which is checked."""
    try:
        with TemporaryDirectory() as folder:
            for text in _gathered(texts):
                yield _serialised(text, Path(folder, "piece.pb"))
    except OSError as error:
        raise InvalidInput(f"cannot use the temporary folder: {error.strerror}") from None


def _gathered(texts: Iterator[str]) -> Iterator[str]:
    held: list[str] = []
    size = 0
    for text in texts:
        held.append(text)
        if (size := size + len(text)) >= _CHARACTERS_AT_ONCE:
            yield "".join(held)
            held, size = [], 0
    yield "".join(held)


def _serialised(text: str, file: Path) -> bytes:
    model = CpModel()
    merge_text(model.proto, text)
    with suppress(DecodeError):
        if model.export_to_file(str(file)):
            # That can be true of a file which was cut off as it was closed, so it is read back.
            read = cp_model_pb2.CpModelProto.FromString(content := file.read_bytes())
            if _outline(read, read.HasField) == _outline(
                model.proto, lambda field: getattr(model.proto, f"has_{field}")()
            ):
                return content
    raise InvalidInput("the model was cut off; is the temporary folder full?", str(file.parents[1]))


def _outline(proto: Any, has: Callable[[Any], bool]) -> list[int]:
    """How much of each field a model has. A file that lacks its end has less of one."""
    lists = ("variables", "constraints", "search_strategy", "assumptions")
    others = ("objective", "solution_hint", "floating_point_objective")
    return [*(len(getattr(proto, field)) for field in lists), *map(has, others)]
