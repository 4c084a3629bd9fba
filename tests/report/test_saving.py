import errno
import os

import pytest

from wattcast.errors import InputError
from wattcast.report.saving import Destinations, save

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links and modes")


@pytest.fixture
def old(tmp_path):
    (tmp_path / "old.csv").write_text("old")
    return tmp_path / "old.csv"


def test_a_full_disk_leaves_the_old_file_and_nothing_else(old, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        save(old, b"new")
    assert {path: path.read_text() for path in old.parent.iterdir()} == {old: "old"}


@posix_only
def test_saving_keeps_a_link_and_a_private_mode(old):
    old.chmod(0o600)
    (link := old.with_name("link.csv")).symlink_to(old)
    save(link, b"new")
    assert (link.is_symlink(), old.read_text(), old.stat().st_mode & 0o777) == (True, "new", 0o600)


@posix_only
@pytest.mark.parametrize("make", [os.symlink, os.link])
def test_an_input_is_known_under_another_name(old, make):
    make(old, other := old.with_name("other.csv"))
    with pytest.raises(InputError, match="would overwrite an input"):
        Destinations.checked(other, None, ["missing.csv", old], None)


def test_a_name_that_the_system_cannot_take_is_refused(tmp_path):
    with pytest.raises(InputError, match="cannot be written"):
        Destinations.checked(tmp_path / ("a" * 300 + ".csv"), None)
