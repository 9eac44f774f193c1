import errno

import pytest

from boxsolve import InvalidInput
from boxsolve.core.files import replacing


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path):
    path = tmp_path / "pack.jsonl"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as scratch:
        scratch.write_text("half")
        raise KeyboardInterrupt
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("pack.jsonl", "old")]


def test_a_link_is_written_through(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "real")
    with replacing(tmp_path / "link") as scratch:
        scratch.write_text("new")
    assert (tmp_path / "real").read_text() == "new"


@pytest.mark.parametrize(("name", "message"), [("missing/a", "cannot write"), (".", "a folder")])
def test_a_bad_destination_is_refused_before_the_work(tmp_path, name, message):
    with pytest.raises(InvalidInput, match=message), replacing(tmp_path / name):
        pytest.fail("the work was begun")


def test_a_failed_write_names_its_file(tmp_path):
    with pytest.raises(OSError, match=r"year\.jsonl"), replacing(tmp_path / "year.jsonl"):
        raise OSError(errno.ENOSPC, "No space left on device")
    assert not list(tmp_path.iterdir())
