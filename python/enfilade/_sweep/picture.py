"""A sweep's win rates."""

from collections.abc import Callable
from textwrap import fill

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from numpy.typing import NDArray

from enfilade._drawing.style import plain
from enfilade._palette import TEAM_COLORS, team_colors
from enfilade._sweep.grid import Grid

# Seven markers and six colours: no two of 42 series look alike, and colour is never the only cue.
MARKERS = "osD^vPX"
MAX_SERIES = 42
MAX_TICKS = 12
LABEL_WIDTH = 18


def _series(
    grid: Grid, rates_by_team: dict[str, NDArray[np.void]], others: list[str]
) -> list[tuple[str, NDArray[np.void]]]:
    """The label and the rows of each series."""
    series = []
    for name, rates in rates_by_team.items():
        rows: dict[str, list[int]] = {}
        for index in range(len(rates)):
            rows.setdefault(grid.describe(index, others), []).append(index)
        series += [(label or name, rates[chosen]) for label, chosen in rows.items()]
    if len(series) > MAX_SERIES:
        raise ValueError(
            f"{len(series)} series are too many; choose another x, or plot win_rates() yourself"
        )
    return series


def draw_win_rates(
    grid: Grid,
    teams: tuple[str, ...],
    rates_of: Callable[[str], NDArray[np.void]],
    team: str | None,
    x: str | None,
    confidence: float,
    ax: Axes | None,
) -> Axes:
    columns = grid.columns
    varying = [name for name, column in columns.items() if len(column) > 1]
    if x is None:
        x = next(iter(varying or columns), "")
    elif x not in columns:
        raise ValueError(f"x must be one of the parameters {list(columns)}, not {x!r:.80}")
    others = [name for name in varying if name != x]
    if team is None and others and teams:
        team = teams[0]
    series = _series(
        grid, {name: rates_of(name) for name in (teams if team is None else [team])}, others
    )
    if ax is None:
        import matplotlib.pyplot as plt

        ax = plt.gca()

    values = columns.get(x, np.array([""]))
    is_scale = values.dtype.kind in "if" and bool(np.isfinite(values).all())
    places = values.astype(float) if is_scale else np.arange(len(values), dtype=float)
    order = np.argsort(places)
    # Series stand a little apart, so that their bars do not hide one another.
    step = min(np.diff(np.unique(places)), default=1) * min(0.06, 0.5 / max(1, len(series)))
    handles, own_colors = [], dict(zip(teams, team_colors(teams), strict=True))
    for number, (label, rows) in enumerate(series):
        rate, low, high = (rows[f"win_rate{end}"][order] for end in ("", "_low", "_high"))
        is_team = not others and label in teams
        bars = ax.errorbar(
            places[order] + (number - (len(series) - 1) / 2) * step,
            rate,
            (rate - low, high - rate),
            color=own_colors[label] if is_team else TEAM_COLORS[number % len(TEAM_COLORS)],
            marker=MARKERS[number % len(MARKERS)],
            linestyle="-" if is_scale else "none",
            elinewidth=1,
            capsize=3,
        )
        handles.append(bars)

    if not is_scale:
        labels = [fill(label, LABEL_WIDTH) for label in grid.labels.get(x, [""])]
        ax.set_xticks(places, labels, parse_math=False, rotation=90 * (len(labels) > MAX_TICKS))
        ax.set_xlim(-0.5, len(places) - 0.5)
    elif len(places) <= MAX_TICKS:
        ax.set_xticks(places)
    subject = "win rate" if team is None else f"won by {team or 'nobody'}"
    ax.set_xlabel(x, parse_math=False)
    ax.set_ylabel(f"{subject}, with {100 * confidence:g}% interval", parse_math=False)
    ax.set_ylim(-0.03, 1.03)
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.grid(axis="y", alpha=0.3)
    if handles and (team is None or others):
        ax.legend(handles, [plain(label) or "" for label, _ in series], fontsize="small")
    return ax
