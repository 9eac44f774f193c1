"""A spec's form: from its text to tables whose keys and types are right."""

import json
import os
import re
import tomllib
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from typing import Annotated, Any, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PrivateAttr,
    ValidationError,
)

from boxsolve.core.errors import InvalidInput, not_one_of, quoted
from boxsolve.core.limits import DEFAULT_GIGABYTES
from boxsolve.core.shapes import DrawOptions
from boxsolve.lab.rows import storable
from boxsolve.reading.decoding import plain

T = TypeVar("T")

MOST_BOARDS = 10**9
MOST_COMBINATIONS = 10_000


def _as_list(value: object) -> list[Any]:
    return list(value) if isinstance(value, list | tuple | range) else [value]


def unquoted(value: Any) -> Any:
    """The number or truth that a quoted value spells exactly, and any other value as it is.

    >>> [unquoted(value) for value in ("10", "0.5", "true", "on", "007")]
    [10, 0.5, True, 'on', '007']
    """
    is_literal = isinstance(value, str) and _LITERAL.fullmatch(value)
    return json.loads(value) if is_literal else value


_LITERAL = re.compile(r"true|false|-?(0|[1-9][0-9]{0,17})(\.[0-9]+)?")

# pydantic would take true for 1, but not the text "True".
_NO_TRUTH = BeforeValidator(lambda value: str(value) if isinstance(value, bool) else value)
_OR_ALL = BeforeValidator(lambda value: None if str(value).lower() == "all" else value)
_OR_PATH = BeforeValidator(lambda v: os.fspath(v) if isinstance(v, os.PathLike) else v)

Axis = Annotated[list[T], BeforeValidator(_as_list), Field(min_length=1)]
"""One axis of the sweep: a list, or one value alone."""
Whole = Annotated[int, _NO_TRUTH]
Limit = Annotated[float, _NO_TRUTH, Field(gt=0)]
Text = Annotated[str, BeforeValidator(lambda v: storable(v) if isinstance(v, str) else v)]
FileName = Annotated[Any, _OR_PATH, AfterValidator(lambda name: _text(name, "a file's name"))]
Value = Annotated[Any, AfterValidator(unquoted)]


def _text(value: object, what: str) -> str:
    if not isinstance(value, str):
        raise InvalidInput(f"{what} must be text, not {quoted(value)}")
    return value


def _seeds(given: object) -> object:
    """A count of seeds stands for the seeds from 1."""
    if given is None or isinstance(given, list | tuple | range):
        return given
    count = unquoted(given)
    if type(count) is not int or not 0 < count <= MOST_COMBINATIONS:
        wanted = f"a list, or a count from 1 to {MOST_COMBINATIONS:,}"
        raise InvalidInput(f"solver_seeds must be {wanted}, not {quoted(given)}")
    return range(1, count + 1)


Seeds = Annotated[Axis[Annotated[Whole, Field(ge=0, lt=2**31)]] | None, BeforeValidator(_seeds)]
Parameters = Axis[dict[str, Axis[Value]]]

_EXAMPLES = {
    ("parameters", "dict_type"): "parameters are a table, such as { num_workers = 2 }",
    ("command", "list_type"): 'command is a list, such as ["kissat", "{cnf}"]',
}
_OUR_WORDS = {
    "Input should be": "must be",
    "a valid integer": "a whole number",
    "a valid number": "a number",
    "a valid string": "text",
    "a valid boolean": "true or false",
    "a valid dictionary": "a table",
    "greater than or equal to": "at least",
    "less than or equal to": "at most",
    "greater than": "above",
}


class Table(BaseModel):
    """One of a spec's tables. Keys that are not fields are checked by whoever allows them."""

    model_config = ConfigDict(extra="allow")
    _keys: list[str] = PrivateAttr()

    @classmethod
    def read(cls, value: object, others: Collection[str] = ()) -> Self:
        """The checked table, which may also have the keys `others`."""
        if not isinstance(value, Mapping):
            raise InvalidInput(f"this must be a table, not {quoted(value)}")
        known, found = [*cls.model_fields, *others], {}
        for given, item in value.items():
            key = given if given in known else _key(str(given))
            if key not in known and key in HOMES:
                raise InvalidInput(f"{key} belongs {HOMES[key]}")
            if key not in known:
                raise not_one_of("key", given, known)
            if key in found:
                raise InvalidInput(f"{key} is given twice")
            found[key] = item
        try:
            table = cls.model_validate(found)
        except ValidationError as error:
            raise _explained(error.errors()[0]) from None
        table._keys = list(found)
        return table

    def given(self) -> dict[str, Any]:
        """The keys that were written, in their order, which is that of the sweep."""
        values = dict(self)
        return {key: values[key] for key in self._keys}


def _explained(error: Mapping[str, Any]) -> InvalidInput:
    key, kind = error["loc"][0], error["type"]
    if isinstance(ours := error.get("ctx", {}).get("error"), InvalidInput):
        return ours
    if kind == "missing":
        return InvalidInput(f"{key} is missing")
    if kind == "too_short":
        return InvalidInput(f"{key} is an empty list, so there would be no trials")
    rule = error["msg"].partition(", ")[0]
    for theirs, words in _OUR_WORDS.items():
        rule = rule.replace(theirs, words)
    rule = _EXAMPLES.get((key, kind), f"{key} {rule}")
    return InvalidInput(f"{rule}, not {quoted(error['input'])}")


class Top(Table):
    """The top of a spec."""

    name: Text | None = None
    description: Text = ""
    notes: Any = None
    task: Text = "solve"
    plugins: Annotated[list[FileName], BeforeValidator(lambda v: _as_list(v or []))] = []
    seed: Whole = Field(0, ge=0, lt=2**63)
    repeats: Whole = Field(1, ge=1, le=10_000)
    solver_seeds: Seeds = None
    time_limit: Limit | None = None
    cpu_limit: Limit | None = None
    memory_limit: Limit | None = DEFAULT_GIGABYTES
    solvers: dict[Text, Any] = {}
    instances: Axis[Any] | None = None
    vary: Axis[Any] = [{}]


class Instances(Table):
    """`[instances]`, whose other keys are `DrawOptions`."""

    __pydantic_extra__: dict[str, Axis[Value]]
    game: Axis[Text] | None = None
    count: Whole = Field(MOST_BOARDS, ge=1, le=MOST_BOARDS)
    fit_only: Axis[bool] = [False]
    files: Axis[FileName] | None = None
    vary: Axis[Any] | None = None
    emitters_block: Axis[bool | None] | None = None
    vacated_cells_free: Axis[bool | None] | None = None
    reflection_first: Axis[bool | None] | None = None


class Vary(Table):
    """`[vary]`, whose other keys are the task's options. Only the keys given are read."""

    __pydantic_extra__: dict[str, Axis[Any]]
    label: Text | None = None
    engine: Axis[Text] = []
    encoding: Axis[Text] = []
    parameters: Parameters = []
    limit: Axis[Annotated[Whole | None, _OR_ALL]] = []
    count_plans: Axis[bool] = []
    max_pulses: Axis[Whole] = []
    solver_seeds: Seeds = None
    emitters_block: Axis[bool] = []
    vacated_cells_free: Axis[bool] = []
    reflection_first: Axis[bool] = []
    variant: Axis[Text] = []
    particle_order: Axis[Text] = []


def _word(value: object) -> object:
    return str(value) if isinstance(value, int | float | os.PathLike) else value


class Solver(Table):
    """`[solvers.NAME]`."""

    command: Annotated[list[Annotated[Text, BeforeValidator(_word)]], Field(min_length=1)]
    parameters: Parameters = [{}]
    folder: FileName = "."


HOMES = {
    **dict.fromkeys(Top.model_fields, "at the top of the spec, above every table"),
    **dict.fromkeys((*DrawOptions.__annotations__, *Instances.model_fields), "under [instances]"),
    **dict.fromkeys(Vary.model_fields, "under [vary]"),
}
"""Where each key belongs."""

_MEANINGFUL = "|".join(
    key.replace("_", "[-_ ]") for key in HOMES if key not in ("name", "description", "notes")
)
# A line of TOML, the end of a list, or one of our keys with a value written in some other way.
_SETTING = re.compile(
    r"""\W*[\w."' -]+=|\s*\[[\[\w."' -]+\]+\s*(#|$)|[^\[]*\]\s*$|"""
    rf"""\W*({_MEANINGFUL})(\W*:|\s+\S+\s*$|\s+\d)""",
    re.IGNORECASE,
)


def parse(text: str, warn: Callable[[str], None]) -> dict[str, Any]:
    """The TOML in a text. Prose above and below it is skipped, with a warning, and never applied.

    Only a text that fails as it stands is tidied, so no value of a valid spec is changed.
    """
    with suppress(ValueError, RecursionError):
        return tomllib.loads(text)
    lines = plain(text).split("\n")
    settings = [place for place, line in enumerate(lines) if _is_setting(line)]
    if not settings:
        raise InvalidInput("this is not valid TOML: no line has the form key = value")
    first, end = settings[0], len(lines)
    while True:
        try:
            # Blank lines stand in for what is left out, so that an error gives the right line.
            data = tomllib.loads("\n" * first + "\n".join(lines[first:end]))
            break
        except (ValueError, RecursionError) as error:
            at = re.search(r"at line (\d+)", str(error))
            place = int(at[1]) - 1 if at else end - 1
            if end < len(lines):  # so the prose was part of an unfinished value
                place = end
            elif place > settings[-1]:
                end, cause = place, error
                continue
            else:
                cause = error
            raise InvalidInput(
                f"this is not valid TOML: {cause}: {quoted(lines[place].strip(), 80)}; "
                "write a setting as key = value, with text in 'quotes' and true in lower case, "
                "and start a comment with #"
            ) from None
    for place in (*range(first), *range(end, len(lines))):
        if (line := lines[place].strip()) and not line.startswith(("#", "```", "~~~")):
            warn(f"line {place + 1} is not TOML and was skipped: {quoted(line)}")
    return data


def _is_setting(line: str) -> bool:
    return not line.lstrip().startswith("#") and bool(_SETTING.match(line[:200]))


def _key(text: str) -> str:
    return text.strip().lower().replace("-", "_")
