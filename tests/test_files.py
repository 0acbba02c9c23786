import pytest

from ridgeflow.files import atomic


def test_a_replaced_file_keeps_its_permissions(tmp_path):
    (path := tmp_path / "candidates.csv").touch(0o600)
    with atomic(path) as draft:
        draft.write_text("new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


def test_a_failed_write_leaves_the_old_file_alone(tmp_path):
    (path := tmp_path / "candidates.csv").write_text("old")
    with pytest.raises(OSError, match="full"), atomic(path) as draft:
        draft.write_text("half")
        raise OSError("full")
    assert [one.read_text() for one in tmp_path.iterdir()] == ["old"]
