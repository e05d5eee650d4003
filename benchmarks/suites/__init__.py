"""Each module here is a suite, found by its file name.

A suite has ``run(quick: bool) -> Iterator[Row]``. The first line of its docstring is the title of
its table in docs/reference/performance.md, and the rest is printed above that table.
"""
