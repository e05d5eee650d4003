"""Tables for the terminal and for docs/reference/performance.md."""

import platform
import re
from collections.abc import Sequence
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from benchmarks.harness import Row
from enfilade import _core

PAGE = Path(__file__).resolve().parents[1] / "docs/reference/performance.md"
END_OF_RESULTS = "<!-- end of results -->"
HEADINGS = ("workload", "enfilade", "peer", "peer's time", "ratio", "note")
PEER_PACKAGES = ("NumPy", "Numba", "Shapely", "pymunk", "tcod")


def _times(ratio: float | None) -> str:
    if ratio is None:
        return ""
    return f"{ratio:,.0f}×" if ratio >= 100 else f"{ratio:.3g}×"


def table(rows: Sequence[Row]) -> str:
    """Return Markdown that also reads well as plain text, leaving out empty columns."""
    cells = [(r.workload, r.ours, r.peer, r.theirs, _times(r.ratio), r.note) for r in rows]
    columns = []
    for heading, *values in zip(HEADINGS, *cells, strict=True):
        if any(values):
            width = max(map(len, [heading, *values]))
            columns.append([text.ljust(width) for text in (heading, "-" * width, *values)])
    return "\n".join(f"| {' | '.join(line)} |" for line in zip(*columns, strict=True))


def _processor() -> str:
    with suppress(OSError):
        if found := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text()):
            return found[1]
    return platform.machine()


def machine() -> str:
    """Return one line on the hardware, the build and the peers' versions."""
    instructions, _, compiler = _core.build_facts()
    facts = [f"Python {platform.python_version()}"]
    for package in PEER_PACKAGES:
        with suppress(PackageNotFoundError):
            facts.append(f"{package} {version(package)}")
    return (
        f"Measured on {_processor()} ({_core.count_threads(-1)} cores, {platform.system()}) "
        f"with the {instructions} build, compiler {compiler.strip()}; {', '.join(facts)}."
    )


def write_section(name: str, text: str) -> None:
    """Replace the page's section of that name, or add it after the other results."""
    page = PAGE.read_text(encoding="utf-8")
    opening, closing = f"<!-- {name} -->", f"<!-- end of {name} -->"
    if opening not in page:
        page = page.replace(END_OF_RESULTS, f"{opening}{closing}\n\n{END_OF_RESULTS}")
    before, after = page[: page.index(opening)], page[page.index(closing) :]
    PAGE.write_text(f"{before}{opening}\n{text}\n{after}", encoding="utf-8")
