"""Fixtures for every test."""

import json
import signal
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

import boxsolve
from boxsolve.cli.app import run
from boxsolve.core import plugins

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# A test run in the background would hand down an ignored Ctrl-C to the programs that it starts.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def own_registrations(monkeypatch):
    """A spawned worker need not repeat what earlier tests registered."""
    monkeypatch.setattr(plugins, "_registrations", list(plugins._registrations))


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def objects(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def cli(capsys):
    """Run a command line in this process: `cli("verify", path, "--json").objects`."""

    def call(*arguments):
        status = run([str(argument) for argument in arguments])
        return Ran(status, *capsys.readouterr())

    return call


@pytest.fixture(scope="session")
def shared():
    """The folder of outside cases beside the checkout. Without it, the test skips."""
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "cases").is_dir():
        pytest.skip("no outside cases beside the checkout")
    return folder


@pytest.fixture
def pack(tmp_path):
    """Write puzzles to a pack and return its path."""

    def write(*puzzles, name="pack.jsonl"):
        (tmp_path / name).unlink(missing_ok=True)
        boxsolve.save(puzzles, tmp_path / name)
        return tmp_path / name

    return write
