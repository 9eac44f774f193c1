"""The hardware and the versions that a run records."""

import os
import platform
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import TYPE_CHECKING, Any

import psutil

from boxsolve import __version__
from boxsolve.core.limits import GIGABYTE

if TYPE_CHECKING:
    from boxsolve.lab.outside import OutsideSolver

HOST = platform.node()

_LIBRARIES = ("ortools", "python-sat", "numba", "numpy", "networkx", "distributed")
_NO_PART_IN_A_TRIAL = ("sqlite", "distributed")


def versions(solvers: Iterable["OutsideSolver"] = ()) -> dict[str, str]:
    """The versions of everything that a result or a timing may depend on."""
    found = {"boxsolve": __version__, "python": platform.python_version()}
    for library in _LIBRARIES:
        with suppress(PackageNotFoundError):
            found[library] = version(library)
    programs = {f"solver {solver.name}": solver.fingerprint() for solver in solvers}
    return found | {"sqlite": sqlite3.sqlite_version} | programs


def versions_in_use(machines: Iterable[Mapping[str, Any]]) -> dict[str, str]:
    """The versions of some machines, with commas between any that differ.

    >>> versions_in_use([{"versions": {"numpy": "2.1"}}, {"versions": {"numpy": "2.0"}}])["numpy"]
    '2.0, 2.1'
    """
    found = {"boxsolve": {__version__}}
    for machine in machines:
        for name, number in machine["versions"].items():
            found.setdefault(name, set()).add(number)
    return {name: ", ".join(sorted(numbers)) for name, numbers in found.items()}


def mixed_versions(stored: Sequence[Mapping[str, str]], now: Mapping[str, str]) -> Iterator[str]:
    """How the workers' versions differ from those of the stored trials, and from each other."""
    for name, numbers in now.items():
        if name in _NO_PART_IN_A_TRIAL:
            continue
        if earlier := {each.get(name, numbers) for each in stored} - {numbers}:
            yield f"the stored trials were run by {name} {min(earlier)}, and this is {numbers}"
        if ", " in numbers:
            yield f"the workers have different versions of {name}: {numbers}"


def hardware() -> dict[str, Any]:
    """This machine as a run records it: host, system, processor, cores and memory_gb."""
    return {
        "host": HOST,
        "system": f"{platform.system()} {platform.release()}",
        "processor": _processor(),
        "cores": os.cpu_count(),
        "memory_gb": round(psutil.virtual_memory().total / GIGABYTE, 1),
    }


def _processor() -> str:
    with suppress(OSError):  # `platform` knows no model name on Linux
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()
