"""The ``enfilade`` command."""

import io
import sys
from collections.abc import Sequence

from enfilade._cli.arguments import make_parser
from enfilade._cli.output import say

_INTERRUPTED = 130  # What a shell reports for Ctrl-C.
_PIPE_CLOSED = 141  # What it reports for a closed pipe.


def _explain(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename and error.strerror:
        return f"{error.filename}: {error.strerror}"
    return str(error) or "out of memory"


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs one command and returns its exit status. Bad input is one line on standard error."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # Its encoding may lack a name's letters, or "°".
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        options = make_parser().parse_args(arguments)
        options.run(options)
    except BrokenPipeError:  # A file was being saved to a pipe.
        return _PIPE_CLOSED
    except (OSError, ValueError, MemoryError) as error:
        say(f"enfilade: error: {_explain(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    finally:
        say("", end="")  # Flushes what argparse has printed.
    return 0
