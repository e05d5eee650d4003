"""The released commit as a peer, built from git and timed in turn with the working tree.

Two packages of one name cannot share a process, so the release runs in a child. Both sides are
given the same `prepare`: a function of a benchmark module, or a `partial` of one, that sets the
work up and returns the call to time. It may use only what the release has.

    def preparing(size):
        level = workloads.field(size)
        return lambda: level.world().nearest_free((0, 0), radius=40)

    released.race("preparing paths", partial(preparing, 2_000), target=2)

The first use builds the release into build/, unless ENFILADE_RELEASED names a folder that has it.
"""

import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any

import enfilade as ef
from benchmarks.harness import Row, Unavailable, best_readings, seconds_for, timed_row

COMMIT = "eeff1c8"
NAME = "the release"
ROOT = Path(__file__).resolve().parents[1]

Prepare = Callable[[], Callable[[], Any]]


@cache
def _package_folder() -> Path:
    if given := os.environ.get("ENFILADE_RELEASED"):
        return Path(given).resolve()
    folder = ROOT / "build" / f"released-{COMMIT}"
    if not (folder / "enfilade").is_dir():
        print(f"Building {COMMIT}, which takes a minute or two.", file=sys.stderr)
        with tempfile.TemporaryDirectory() as scratch:
            source = f"{scratch}/source.tar"
            archive = ["git", "-C", str(ROOT), "archive", "--prefix=source/", "-o", source, COMMIT]
            install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps"]
            try:
                subprocess.run(archive, check=True)
                subprocess.run([*install, "--target", str(folder), source], check=True)
            except (OSError, subprocess.CalledProcessError) as error:
                raise Unavailable(f"commit {COMMIT} could not be built from git") from error
    return folder


@contextmanager
def timer(prepare: Prepare) -> Iterator[tuple[Any, Callable[[], float]]]:
    """Yield the release's answer, which must pickle, and a timer for `harness.best_readings`."""
    folder = _package_folder()
    with subprocess.Popen(
        [sys.executable, "-m", __name__, str(folder)],
        env=os.environ | {"PYTHONPATH": f"{folder}{os.pathsep}{ROOT}"},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as child:

        def ask(request: object) -> Any:
            assert child.stdin
            assert child.stdout
            pickle.dump(request, child.stdin)
            child.stdin.flush()
            return pickle.load(child.stdout)

        yield ask(prepare), partial(ask, None)


def race(
    workload: str,
    prepare: Prepare,
    *,
    agree: Callable[[Any, Any], bool] | None = None,
    count: int = 1,
    target: float | None = None,
) -> Row:
    """Do as `harness.race`, with the release as the peer.

    If `agree` is given, the call should return plain arrays or numbers, since a pickle of
    enfilade's own classes need not load in another release.
    """
    ours = prepare()
    with timer(prepare if agree else partial(_without_answer, prepare)) as (answer, theirs):
        our_answer = ours()
        if agree and not agree(our_answer, answer):
            raise AssertionError(f"{workload}: enfilade and {NAME} disagree")
        our_time, their_time = best_readings(partial(seconds_for, ours), theirs)
    return timed_row(workload, our_time / count, NAME, their_time / count, target)


def _without_answer(prepare: Prepare) -> Callable[[], None]:
    call = prepare()

    def discard() -> None:
        call()

    return discard


def _serve(folder: Path) -> None:
    """Answer the first request with the call's result, and each later one with its time."""
    if not Path(ef.__file__).is_relative_to(folder):
        sys.exit(f"{folder} does not hold enfilade")
    requests, replies = sys.stdin.buffer, sys.stdout.buffer
    sys.stdout = sys.stderr
    call = pickle.load(requests)()
    pickle.dump(call(), replies)
    replies.flush()
    while requests.peek():
        pickle.load(requests)
        pickle.dump(seconds_for(call), replies)
        replies.flush()


if __name__ == "__main__":
    _serve(Path(sys.argv[1]))
