"""Time enfilade against its peers, and print a table for each suite."""

import argparse
import importlib
import inspect
import pkgutil
from collections.abc import Iterator
from functools import partial

from benchmarks import harness, report, suites

SUITES = [module.name for module in pkgutil.iter_modules(suites.__path__) if module.name[0] != "_"]


def _rows(name: str, quick: bool) -> Iterator[harness.Row]:
    yield from importlib.import_module(f"{suites.__name__}.{name}").run(quick)


def _heading(name: str) -> str:
    try:
        return inspect.getdoc(importlib.import_module(f"{suites.__name__}.{name}")) or name
    except ModuleNotFoundError:
        return name


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=f"any of: {', '.join(SUITES)}")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--quick", action="store_true", help="small inputs, to check that all runs")
    mode.add_argument("--write", action="store_true", help="put the tables in the manual")
    options = parser.parse_args()
    for name in set(options.suites) - set(SUITES):
        parser.error(f"there is no suite {name!r}; choose from {', '.join(SUITES)}")
    if options.quick:
        harness.SECONDS_FOR_A_ROW = 0

    print(report.machine(), flush=True)
    if options.write:
        report.write_section("machine", report.machine())
    for name in options.suites or SUITES:
        rows = list(harness.rows_if_available(name, partial(_rows, name, options.quick)))
        title, _, method = _heading(name).partition("\n")
        title, table = title.removesuffix("."), report.table(rows)
        print(f"\n{title}\n\n{table}", flush=True)
        if options.write:
            parts = f"### {title}", method.strip(), table
            report.write_section(f"suite {name}", "\n\n".join(filter(None, parts)) + "\n")


if __name__ == "__main__":
    main()
