"""Describe what a user can see, in the form that `files/expected.json` holds for release 0.2.0."""

import csv
import dataclasses
import enum
import inspect
import json
from dataclasses import replace
from pathlib import Path
from typing import Unpack, get_args, get_origin

import pandas as pd
import typer.main

import boxsolve
from boxsolve import Box, Chamber, Rules
from boxsolve.cli.app import build_app

FILES = Path(__file__).parent / "files"
CLAIMS = ("atoms", "par", "plan")

BOX = Box.from_atoms(4, 4, [(1, 2), (3, 3)])
OBLONG = Box.from_atoms(4, 6, [(1, 1), (2, 4), (4, 5)])
CLASSIC = Box.from_atoms(8, 8, [(3, 8), (5, 2), (7, 6), (8, 5), (8, 8)])
CHAMBER = Chamber(
    rows=5,
    cols=5,
    walls=[(4, 1), (5, 4)],
    emitters=[(4, 2), (3, 5), (5, 3), (2, 3)],
    rings=[(2, 4), (5, 2)],
    particles=[((4, 4), "-"), ((3, 4), "+")],
)
CORRIDOR = Chamber(rows=1, cols=5, emitters=[(1, 5)], rings=[(1, 4)], particles=[((1, 1), "-")])
PUZZLES = {
    "box": BOX,
    "oblong": OBLONG,
    "classic": CLASSIC,
    "no key": BOX.without_key(),
    "partial table": OBLONG.with_ports([("top", 1), ("left", 2), ("right", 3)]),
    "range": replace(BOX, atom_count=(1, 3)),
    "no atoms": Box.from_atoms(2, 3, []),
    "chamber": CHAMBER,
    "corridor": CORRIDOR,
    "emitters block": replace(CHAMBER, rules=Rules(emitters_block=True)),
    "vacated cells held": replace(CHAMBER, rules=Rules(vacated_cells_free=False)),
    "both rules": replace(CHAMBER, rules=Rules(emitters_block=True, vacated_cells_free=False)),
    "slack 0": replace(CHAMBER, slack=0),
    "slack 4": replace(CHAMBER, slack=4),
    "name and par": replace(CHAMBER, name="Six", par=6),
}

# Python

OPTIONAL_KEYWORD = "keyword_only = whatever leaving it out means"


def parameters(function):
    """Each public parameter's kind, position and default."""
    found = {}
    for position, each in enumerate(inspect.signature(function).parameters.values()):
        if each.kind is each.VAR_KEYWORD and get_origin(each.annotation) is Unpack:
            found |= dict.fromkeys(get_args(each.annotation)[0].__annotations__, OPTIONAL_KEYWORD)
        if each.name.startswith("_") or each.name == "self" or each.kind is each.VAR_KEYWORD:
            continue
        kind = each.kind.name.lower()
        if each.kind is not each.KEYWORD_ONLY:
            kind += f" {position}"
        if each.default is not each.empty:
            kind += f" = {_default(each.default)}"
        found[each.name] = kind
    return found


def _default(value):
    if callable(value):
        return "a function"
    # The fields of a dataclass have their own defaults, and more fields may come.
    return f"{type(value).__name__}()" if _is_plain_dataclass(value) else repr(value)


def _is_plain_dataclass(value):
    return dataclasses.is_dataclass(value) and value == type(value)()


def public(name):
    thing = getattr(boxsolve, name)
    if inspect.ismodule(thing):
        members = {each: getattr(thing, each) for each in thing.__all__}
        functions = {each: one for each, one in members.items() if inspect.isfunction(one)}
        methods = {each: {"parameters": parameters(one)} for each, one in functions.items()}
        return {"attributes": set(members), "methods": methods}
    if not inspect.isclass(thing):
        return {"parameters": parameters(thing)}
    bases = {
        base.__name__
        for base in thing.__mro__[1:-1]
        if base.__name__ in boxsolve.__all__ or base.__module__ in ("builtins", "collections.abc")
    }
    fields = dataclasses.fields(thing) if dataclasses.is_dataclass(thing) else ()
    found = {"bases": bases, "attributes": {each.name for each in fields if each.name[0] != "_"}}
    if issubclass(thing, enum.Enum):
        found["members"] = {key: each.value for key, each in thing.__members__.items()}
    elif not issubclass(thing, Exception) or inspect.isfunction(thing.__init__):
        found["parameters"] = parameters(thing)
    found["methods"] = {}
    for base in thing.__mro__:
        if base.__module__.partition(".")[0] != "boxsolve":
            continue
        for key in vars(base):
            if key.startswith("_"):
                continue
            if inspect.isfunction(member := getattr(thing, key, None)) or inspect.ismethod(member):
                found["methods"][key] = {"parameters": parameters(member)}
            else:
                found["attributes"].add(key)
    return found


# The command line


def commands():
    """Arguments by position, and flags under each of their spellings."""
    group = typer.main.get_command(build_app())
    found = {}
    for name, command in {"boxsolve": group, **group.commands}.items():
        found[name] = described = {}
        arguments = [each for each in command.params if each.param_type_name == "argument"]
        for each in command.params:
            default = "required" if each.required else f"= {each.default!r}"
            if each in arguments:
                many = "many" if each.nargs == -1 else "one"
                described[f"argument {arguments.index(each) + 1}"] = f"{many} {default}"
                continue
            takes = "switch" if each.is_flag else "values" if each.multiple else "value"
            described |= dict.fromkeys(
                each.opts, f"{takes} {default}" if takes == "value" else takes
            )
            described |= dict.fromkeys(each.secondary_opts, "switch")
    return found


BOX_SHAPE = "blackbox --size 3x3 --atoms 2 -j 1"
CHAMBER_SHAPE = "nucleus --size 3x3 --walls 0 --particles 1 --emitters 2 -j 1"
FOR_EACH_GAME = [
    "verify {0}.jsonl -j 1",
    "solve {0}.jsonl -j 1",
    "show {0}.jsonl -j 1",
    "show {0}.jsonl --solution -j 1",
    "show {0}.jsonl -o picture.svg -j 1",
    "grade {0}.jsonl -j 1",
    "explain {0}.jsonl",
    "explain {0}.jsonl --next",
    "fix {0}.jsonl --grade medium -n 1 -j 1",
    "run {0}-solve.toml -o run -j 1",
]
JSON_COMMANDS = [
    *(line.format(game) for line in FOR_EACH_GAME for game in ("box", "chamber")),
    "verify invalid.jsonl -j 1",
    "verify twins.jsonl --engine reference -j 1",
    "solve chamber.jsonl --engine cpsat --max-pulses 1 --log -j 1",
    "check box.jsonl --answer r1c1",
    "check chamber.jsonl --answer DDDCB",
    "graph chamber.jsonl",
    "probe --size 3x3 --atoms 2",
    "probe box.jsonl --auto -j 1",
    "grade pack.jsonl --times times.csv -j 1",
    *(f"generate {shape} --seed 1 -o out.jsonl" for shape in (BOX_SHAPE, CHAMBER_SHAPE)),
    f"hardest {BOX_SHAPE} --steps 10 -n 1 --seed 1 -o out.jsonl",
    "hardest nucleus --preset small -j 1 --steps 300 -n 1 --seed 1 -o out.jsonl",
    *(f"census {shape}" for shape in (BOX_SHAPE, CHAMBER_SHAPE)),
]
RUNS = [f"{game}-{task}" for game in ("box", "chamber") for task in ("solve", "verify", "grade")]


def write_inputs(folder):
    """The files that the command lines here name."""
    boxsolve.save(BOX, folder / "box.jsonl")
    boxsolve.save(CHAMBER, folder / "chamber.jsonl")
    boxsolve.save([BOX, BOX], folder / "twins.jsonl")
    (folder / "invalid.jsonl").write_text('{"game": "blackbox"}\n')
    for name in ("0.1.0/pack.jsonl", "times.csv"):
        (folder / Path(name).name).write_bytes((FILES / name).read_bytes())
    for name in RUNS:
        game, task = name.split("-")
        spec = f'task = "{task}"\n[instances]\nfiles = ["{game}.jsonl"]\n'
        (folder / f"{name}.toml").write_text(spec)


def key_paths(value, path=""):
    """Every key in a JSON value, such as `engines[].name`."""
    if isinstance(value, list):
        return {found for each in value for found in key_paths(each, f"{path}[]")}
    found = set()
    if isinstance(value, dict):
        for key, each in value.items():
            inner = f"{path}.{key}" if path else key
            found |= {inner, *key_paths(each, inner)}
    return found


def json_keys(cli, line):
    ran = cli(*line.split(), "--json")
    assert ran.objects, ran.err
    return {"status": ran.status, "keys": set().union(*map(key_paths, ran.objects))}


def _header(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return set(next(csv.reader(file)))


def grade_columns(cli, game):
    assert cli("grade", f"{game}.jsonl", "-o", "grades.csv", "-j", 1).status == 0
    return _header("grades.csv")


def report_columns(cli, name):
    assert cli("run", f"{name}.toml", "-o", "run", "-j", 1).status == 0
    assert cli("report", "run").status == 0
    columns = _header("run/results.csv")
    results = boxsolve.read_results("run")
    assert columns <= set(pd.read_parquet("run/results.parquet")) & set(results)
    return {"columns": columns, "attrs": set(results.attrs)}


# Values


def ids():
    return {name: f"{each.id} {each.twin_id}" for name, each in PUZZLES.items()}


def stored(name):
    """All that each puzzle in a file holds: its id, name and claims, and its owner's fields."""
    described = []
    for each in boxsolve.load_all(FILES / name):
        written = json.loads(boxsolve.dumps(each))
        fields = {key: written[key] for key in sorted({*each.extra, *CLAIMS} & set(written))}
        described.append(f"{each.id} {each.name!r} {fields}")
    return described


def times(cli):
    ran = cli("grade", "pack.jsonl", "--times", "times.csv", "--json", "-j", 1)
    report = ran.objects[-1]
    return {
        "status": ran.status,
        "rows_used": report["rows_used"],
        **{key: [row["line"] for row in report[key]] for key in ("unmatched", "left_out")},
    }
