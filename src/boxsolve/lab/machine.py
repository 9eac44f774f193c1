"""The hardware and the versions that a run records."""

import os
import platform
import sqlite3
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from boxsolve import __version__
from boxsolve.core.limits import GIGABYTE

HOST = platform.node()

_LIBRARIES = ("ortools", "python-sat", "numba", "numpy", "networkx", "distributed")


def versions() -> dict[str, str]:
    """The versions of everything that a result or a timing may depend on."""
    found = {"boxsolve": __version__, "python": platform.python_version()}
    for library in _LIBRARIES:
        with suppress(PackageNotFoundError):
            found[library] = version(library)
    return found | {"sqlite": sqlite3.sqlite_version}


def hardware() -> dict[str, Any]:
    """This machine as a run records it: host, system, processor, cores and memory_gb."""
    import psutil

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
