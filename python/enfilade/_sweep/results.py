"""What a sweep found."""

from dataclasses import dataclass, field
from functools import partial
from statistics import NormalDist
from textwrap import shorten
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from enfilade._results import Floats, Ints
from enfilade._simulation import Outcomes
from enfilade._sweep.grid import RATE_COLUMNS, RUN_COLUMNS, Grid

if TYPE_CHECKING:
    from matplotlib.axes import Axes

CONFIDENCE = 0.95
MAX_ROWS_SHOWN = 30
MAX_TEAMS_SHOWN = 6
MAX_FAILURES_SHOWN = 5

_NO_RUNS = Outcomes(*(np.empty(0, dtype) for dtype in ("u8", "U1", "U1", "f8", "i8", "u8")))


@dataclass
class Tally:
    """A sweep in progress. Keys are combinations, and for a chunk also its first seed's index."""

    grid: Grid
    seeds: NDArray[np.uint64]
    teams: dict[int, tuple[str, ...]] = field(default_factory=dict)
    chunks: dict[tuple[int, int], Outcomes] = field(default_factory=dict)
    errors: dict[int, BaseException] = field(default_factory=dict)
    interrupted: bool = False

    @property
    def run_count(self) -> int:
        return len(self.grid.combinations) * len(self.seeds)


@dataclass(frozen=True, eq=False)
class Unfinished:
    """A combination that a sweep did not finish.

    Attributes
    ----------
    parameters : dict
        The keywords for `make_scenario`.
    seeds : uint64, shape (k,)
        Those that are not in the table.
    error : exception or None
        What went wrong, with its traceback. None if only Ctrl-C stopped it.
    """

    parameters: dict[str, Any]
    seeds: NDArray[np.uint64]
    error: BaseException | None


def wilson_interval(wins: Ints, runs: Ints, confidence: float) -> tuple[Floats, Floats, Floats]:
    """The rate, and the lowest and highest that a score test accepts. NaN for no runs."""
    if not 0 < confidence < 1:
        raise ValueError(f"confidence must be between 0 and 1, such as 0.95, not {confidence}")
    z = -NormalDist().inv_cdf((1 - confidence) / 2)
    n = np.where(runs > 0, runs, np.nan)
    middle = (wins + z * z / 2) / (n + z * z)
    reach = z * np.sqrt(wins * (n - wins) / n + z * z / 4) / (n + z * z)
    rate = wins / n
    return rate, np.where(rate == 0, 0, middle - reach), np.where(rate == 1, 1, middle + reach)


class Sweep:
    """What `sweep` returns. Printed, it is a table of win rates with their 95% intervals.

    Attributes
    ----------
    table : structured array
        A row for each finished run, by combination and then in the order of the seeds. Its columns
        are the parameters, the fields of `Outcomes`, and `combination`. `pandas.DataFrame` takes
        it. Lists and arrays appear as tuples, and values with no order, such as a `Skill`, as text.
    combinations : tuple of dict
        The keywords that `make_scenario` was given. The column `combination` indexes it.
    teams : tuple of str
        Every team of any combination.
    unfinished : tuple of Unfinished
        Empty if every run is in the table.
    interrupted : bool
        Whether Ctrl-C stopped it.
    """

    table: NDArray[np.void]
    combinations: tuple[dict[str, Any], ...]
    teams: tuple[str, ...]
    unfinished: tuple[Unfinished, ...]
    interrupted: bool

    def __init__(self, tally: Tally) -> None:
        keys = sorted(tally.chunks)
        chunks = [tally.chunks[key] for key in keys]
        owners = np.repeat(np.array([i for i, _ in keys], np.int64), [len(c.seed) for c in chunks])
        runs = {
            n: np.concatenate([getattr(c, n) for c in (_NO_RUNS, *chunks)]) for n in RUN_COLUMNS
        }
        self._grid, self._teams_of, self._run_count = tally.grid, tally.teams, tally.run_count
        self.table = tally.grid.table(owners, runs)
        self.combinations = tally.grid.combinations
        self.teams = tuple(dict.fromkeys(team for teams in tally.teams.values() for team in teams))
        self.interrupted = tally.interrupted

        missing = np.ones((len(self.combinations), len(tally.seeds)), bool)
        for (index, first), chunk in tally.chunks.items():
            missing[index, first : first + len(chunk.seed)] = False
        self._unfinished_at: list[int] = np.flatnonzero(missing.any(axis=1)).tolist()
        self.unfinished = tuple(
            Unfinished(self.combinations[i], tally.seeds[missing[i]], tally.errors.get(i))
            for i in self._unfinished_at
        )

    def win_rates(
        self, team: str | None = None, *, confidence: float = CONFIDENCE
    ) -> NDArray[np.void]:
        """How often a team won in each combination, with Wilson's score interval.

        Draws and timeouts count as runs that it did not win. Where it took no part, or no run
        finished, `runs` is 0 and the rates are NaN.

        Parameters
        ----------
        team : str, optional
            By default each combination has a row for each of its own teams. "" counts the runs
            that nobody won.
        confidence : float
            Of the interval.

        Returns
        -------
        structured array
            The parameters, then `winner` (the team), `runs`, `wins`, `win_rate`, `win_rate_low`,
            `win_rate_high` and `combination`.
        """
        count = len(self.combinations)
        if team is None:
            pairs = [(index, name) for index, teams in self._teams_of.items() for name in teams]
        elif team == "" or team in self.teams:
            pairs = [(index, team) for index in range(count)]
        else:
            raise ValueError(f"there is no team {team!r:.80}; the teams are {self.teams!r:.200}")
        owners = np.array([index for index, _ in pairs], np.int64)
        names = np.array([name for _, name in pairs], str)
        fought = [name == "" or name in self._teams_of.get(index, ()) for index, name in pairs]

        # The table is in the order of the combinations.
        starts = np.searchsorted(self.table["combination"], np.arange(count + 1))
        winners = np.split(self.table["winner"], starts[1:-1])
        runs = np.diff(starts)[owners] * np.array(fought, np.int64)
        wins = np.array([np.count_nonzero(winners[i] == name) for i, name in pairs], np.int64)
        columns = names, runs, wins, *wilson_interval(wins, runs, confidence)
        return self._grid.table(owners, dict(zip(RATE_COLUMNS, columns, strict=True)))

    def plot(
        self,
        team: str | None = None,
        *,
        x: str | None = None,
        confidence: float = CONFIDENCE,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """Draw win rates and their intervals, with a series for each value of the other parameters.

        Parameters
        ----------
        team : str, optional
            By default every team, or only the first if several parameters vary.
        x : str, optional
            The parameter along the bottom. By default the first that varies.
        confidence : float
        ax : matplotlib.axes.Axes, optional
            By default pyplot's current axes.
        """
        from enfilade._sweep.picture import draw_win_rates

        rates_of = partial(self.win_rates, confidence=confidence)
        return draw_win_rates(self._grid, self.teams, rates_of, team, x, confidence, ax)

    def __repr__(self) -> str:
        grid, teams = self._grid, self.teams[:MAX_TEAMS_SHOWN]
        shown = np.arange(min(len(self.combinations), MAX_ROWS_SHOWN))
        columns = [[n, *(grid.labels[n][i] for i in at)] for n, at in grid.places(shown).items()]
        for team in teams:
            rates = self.win_rates(team)[shown][["win_rate", "win_rate_low", "win_rate_high"]]
            cells = [
                "-" if np.isnan(r[0]) else "{:.0%} ({:4.0%} to {:4.0%})".format(*r) for r in rates
            ]
            columns.append([f"{team} wins", *cells])
        aligned = [[cell.rjust(max(map(len, cells))) for cell in cells] for cells in columns]
        lines = [f"Sweep of {len(self.table):,} runs", *map("  ".join, zip(*aligned, strict=True))]
        if len(shown) < len(self.combinations) or teams != self.teams:
            lines.append("… and more: see win_rates()")
        if self.unfinished:
            lines.append(self._shortfall())
        return "\n".join(lines)

    def _shortfall(self) -> str:
        cause = "was interrupted" if self.interrupted else "is incomplete"
        lines = [
            f"The sweep {cause}: {len(self.table):,} of {self._run_count:,} runs finished. "
            f"Its `unfinished` lists the rest, from {len(self.unfinished):,} of "
            f"{len(self.combinations):,} combinations:"
        ]
        # Failures come first, since they matter most.
        lacking = sorted(
            zip(self._unfinished_at, self.unfinished, strict=True), key=lambda p: not p[1].error
        )
        for index, entry in lacking[:MAX_FAILURES_SHOWN]:
            error = f"{type(entry.error).__name__}: {entry.error}" if entry.error else "interrupted"
            place = self._grid.describe(index, self._grid.columns) or "no parameters"
            lines.append(f"  {place} lacks {len(entry.seeds):,} ({shorten(error, 200)})")
        return "\n".join(lines + ["  …"] * (len(lacking) > MAX_FAILURES_SHOWN))
