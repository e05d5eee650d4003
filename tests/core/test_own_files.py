"""Saving safely, and parsing JSON alike on every Python."""

import json
import os
import stat
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import enfilade as ef
from enfilade._files import check_writable, parse_json, replacing

NOBODY = 65534


def save(path):
    with replacing(path) as file:
        file.write(b"new")


@pytest.fixture
def folder():
    """A folder of an ordinary user's, since root may write anything."""
    user = os.geteuid()
    os.seteuid(user or NOBODY)
    try:
        with tempfile.TemporaryDirectory() as name:
            yield Path(name)
    finally:
        os.seteuid(user)


@pytest.mark.parametrize("attempt", [save, check_writable])
@pytest.mark.parametrize(("file_mode", "folder_mode"), [(0o444, 0o700), (0o644, 0o500)])
def test_what_is_read_only_is_refused_by_its_own_name(folder, attempt, file_mode, folder_mode):
    (path := folder / "keep.json").write_bytes(b"old")
    path.chmod(file_mode)
    folder.chmod(folder_mode)
    with pytest.raises(PermissionError) as refusal:
        attempt(path)
    assert (refusal.value.filename, refusal.value.filename2) == (str(path), None)
    assert [file.read_bytes() for file in folder.iterdir()] == [b"old"]


@pytest.mark.parametrize("attempt", [save, check_writable])
def test_a_folder_is_refused_by_its_own_name(tmp_path, attempt):
    with pytest.raises(IsADirectoryError) as refusal:
        attempt(tmp_path)
    assert refusal.value.filename == str(tmp_path)


def test_a_named_pipe_is_written_to_and_stays_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    check_writable(pipe)  # With no reader yet, opening it would wait.
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        save(pipe)
        assert reader.read() == b"new"
    assert stat.S_ISFIFO(pipe.stat().st_mode)


@pytest.mark.parametrize(("mode", "kept"), [("ab", b"old "), ("wb", b"")])
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "link"])
def test_redirected_output_is_written_to_in_its_turn(tmp_path, name, mode, kept):
    (log := tmp_path / "log").write_bytes(b"old ")
    (tmp_path / "link").symlink_to("/dev/stdout")
    program = f"""
from enfilade._files import replacing
print(end="before ")
with replacing({name!r}) as file:
    file.write(b"new")
print(end=" after")
"""
    with log.open(mode) as output:
        subprocess.run([sys.executable, "-c", program], stdout=output, cwd=tmp_path, check=True)
    assert log.read_bytes() == kept + b"before new after"


def test_a_replay_that_is_appended_to_an_open_file_is_whole(tmp_path):
    battle = ef.Battle(ef.World(), time_limit=1)
    battle.add_platoon("blue", (0, 0), count=1)
    replay = battle.run()
    with (tmp_path / "replay.npz").open("ab") as file:
        replay.save(f"/dev/fd/{file.fileno()}")
        assert os.fstat(file.fileno()).st_nlink == 1
    assert ef.Replay.load(file.name).state_hash == replay.state_hash


@pytest.mark.parametrize("attempt", [save, check_writable])
def test_a_file_that_is_open_for_reading_is_refused_and_kept(tmp_path, attempt):
    (path := tmp_path / "input").write_bytes(b"old")
    with path.open("rb") as file, pytest.raises(OSError, match="/dev/fd/"):
        attempt(f"/dev/fd/{file.fileno()}")
    assert path.read_bytes() == b"old"


def test_a_link_and_a_files_mode_are_kept(tmp_path):
    (tmp_path / "file").touch(0o600)
    (tmp_path / "link").symlink_to("file")
    save(tmp_path / "link")
    assert (tmp_path / "file").read_bytes() == b"new"
    assert stat.S_IMODE((tmp_path / "file").stat().st_mode) == 0o600


def test_nesting_has_one_limit_that_brackets_in_text_do_not_count_toward():
    innermost = json.dumps(["\\", '"[' * 999, "{" * 999])
    assert parse_json("[" * 255 + innermost + "]" * 255)[1] == []
    with pytest.raises(ValueError, match="more levels of nesting than the limit of 256"):
        parse_json("[" * 256 + innermost + "]" * 256)
