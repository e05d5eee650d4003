"""Runs Python afresh, for what a process settles only once."""

import os
import subprocess
import sys
from pathlib import Path


def run_python(*arguments, check=True, **environment):
    return subprocess.run(
        [sys.executable, *arguments],
        cwd=Path(__file__).parents[2],
        env={**os.environ, "PYTHONUTF8": "1", **environment},
        capture_output=True,
        encoding="utf-8",
        check=check,
    )
