"""Programs and packages that only some tests need."""

import os
import shutil

import pytest


def absent(reason):
    """Skip the test, or fail it where everything should have been installed."""
    if os.environ.get("BOXSOLVE_REQUIRE_EXTRAS") == "1":
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


def program(name):
    """The path of an installed program. Debian keeps its games off the PATH."""
    folders = os.pathsep.join([*os.get_exec_path(), "/usr/games"])
    return shutil.which(name, path=folders) or absent(f"{name} is not installed")
