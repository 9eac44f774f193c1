"""The manual's recipe for checking verdicts with an outside solver."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.extras import program

ROOT = Path(__file__).parents[1]


@pytest.mark.slow
def test_cadical_confirms_each_kind_of_verdict(tmp_path):
    program("cadical")
    for folder in ("examples", "reports/records"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    blocks = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/proofs.md").read_text("utf-8"), re.DOTALL)
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    ran = subprocess.run(
        ["sh", "-c", "".join(blocks)], cwd=tmp_path, env=env, capture_output=True, text=True
    )
    assert re.findall(r"^s (\w+)", ran.stdout, re.MULTILINE) == ["UNSATISFIABLE"] * 4, ran.stderr
    assert {each.stem for each in tmp_path.glob("*.labels")} == {"long", "stuck"}
    assert "no plan wins" in (tmp_path / "stuck.cnf").read_text()
