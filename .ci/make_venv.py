"""Make .venv, unless a usable one is there. Old Pythons must get as far as the refusal."""

import platform
import subprocess
import sys

OLDEST = (3, 11)
# OR-Tools has no wheels for later Pythons, and the last llvmlite for Intel Macs stops one earlier.
INTEL_MAC = sys.platform == "darwin" and platform.machine() == "x86_64"
NEWEST = (3, 13) if INTEL_MAC else (3, 14)


def venv_runs(code: str) -> bool:
    """Whether .venv has a Python on which some code succeeds."""
    try:
        return subprocess.call([".venv/bin/python", "-c", code], stderr=subprocess.DEVNULL) == 0
    except OSError:
        return False


suits = venv_runs(f"import sys; assert {OLDEST} <= sys.version_info[:2] <= {NEWEST}")
if suits and (venv_runs("import pip") or venv_runs("import ensurepip; ensurepip.bootstrap()")):
    sys.exit()
if not OLDEST <= sys.version_info[:2] <= NEWEST:
    sys.exit(
        f"boxsolve needs Python 3.{OLDEST[1]} to 3.{NEWEST[1]}, and this is "
        f"{platform.python_version()}. Name another, as in: make demo PYTHON=python3.13"
    )
# Whatever is there was left by a failed try, and cannot hold boxsolve.
sys.exit(subprocess.call([sys.executable, "-m", "venv", "--clear", ".venv"]))
