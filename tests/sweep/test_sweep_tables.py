import itertools
import pickle

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest
from tests.sweep.skirmishes import RESULTS, duel, one_by_one, raid, results_of

import enfilade as ef
from enfilade._drawing.style import offscreen_axes
from enfilade._sweep.results import wilson_interval
from enfilade.plot import TEAM_COLORS

PARAMETERS = {"count": [3, 1, 2], "skill": ["recruit", "ace"]}
SEEDS = [5, 2**64 - 1, 0, 9]


@pytest.fixture(scope="module")
def swept():
    return ef.sweep(duel, PARAMETERS, seeds=SEEDS)


@pytest.fixture
def ax():
    return offscreen_axes(6, 4)[1]


def test_the_table_holds_each_run_in_the_order_of_nested_loops(swept):
    assert results_of(swept) == one_by_one(duel, PARAMETERS, SEEDS)
    expected = list(itertools.product(*PARAMETERS.values(), SEEDS))
    assert swept.table[["count", "skill", "seed"]].tolist() == expected
    assert (swept.unfinished, swept.interrupted) == ((), False)


def test_dogfights_are_swept_too():
    parameters = {"count": range(1, 3)}
    assert results_of(ef.sweep(raid, parameters, seeds=SEEDS)) == one_by_one(
        raid, parameters, SEEDS
    )


def test_a_row_leads_back_to_its_fight(swept):
    row = swept.table[13]
    replay = duel(**swept.combinations[row["combination"]]).run(row["seed"])
    assert replay.state_hash == row["state_hash"]


def test_pandas_takes_the_table_and_agrees_on_the_rates(swept):
    frame = pd.DataFrame(swept.table)
    assert list(frame) == [*PARAMETERS, *RESULTS, "combination"]
    assert frame.seed.tolist()[:4] == SEEDS
    rates = (frame.winner == "blue").groupby(frame.combination).mean()
    assert pd.DataFrame(swept.win_rates("blue")).win_rate.tolist() == rates.tolist()
    assert rates.nunique() > 1


@pytest.mark.parametrize(
    ("name", "values", "cells"),
    [
        ("skill", ["ace", ef.Skill(lead=0.2)], ["ace", "Skill(lead=0.2)"]),
        ("tactics", [ef.Tactics(), ef.Tactics(hook=False)], ["Tactics()", "Tactics(hook=False)"]),
        ("position", [(0, 0), (0, 50)], None),
        ("position", np.array([(0, 0), (0, 50)]), [(0, 0), (0, 50)]),
        ("patrol", [[], [(0, 0), (9, 9)]], [(), ((0, 0), (9, 9))]),
        ("objective", [None, (5, 5)], None),
        ("heading", np.linspace(0, 1, 2), [0, 1]),
    ],
)
def test_values_of_any_type_reach_the_function_and_can_be_grouped(name, values, cells, ax):
    result = ef.sweep(duel, {name: values}, seeds=[1])
    assert results_of(result) == one_by_one(duel, {name: values}, [1])
    assert result.table[name].tolist() == (cells or values)
    assert pd.DataFrame(result.table).groupby(name, dropna=False).size().tolist() == [1, 1]
    result.plot(ax=ax).figure.canvas.draw()


@pytest.mark.parametrize("values", [["a\0", "a"], [True, 2], [2**63 + 1, -1], [2**53 + 1, 0.5]])
def test_a_column_never_changes_a_value(values):
    column = ef.sweep(lambda note: raid(), {"note": values}, seeds=[0]).table["note"]
    assert list(map(repr, column.tolist())) == list(map(repr, values))


def test_generators_are_read_once_and_no_parameters_are_one_combination(ax):
    assert len(ef.sweep(raid, {"count": iter([1, 2])}, seeds=iter([1, 2, 3])).table) == 6
    alone = ef.sweep(raid, {}, seeds=[4])
    assert results_of(alone) == one_by_one(raid, {}, [4])
    assert "enemy wins" in repr(alone)
    assert len(alone.plot(ax=ax).containers) == 2


def test_a_function_may_change_and_return_the_same_scenario():
    def growing(battle):
        def reinforce(y):
            battle.add_platoon("blue", (0, y), count=1)
            return battle

        return reinforce

    parameters = {"y": [200, 400, 600]}
    result = ef.sweep(growing(duel()), parameters, seeds=SEEDS)
    assert results_of(result) == one_by_one(growing(duel()), parameters, SEEDS)


@pytest.mark.parametrize("confidence", [0.5, 0.95, 0.999])
@pytest.mark.parametrize(("wins", "runs"), [(0, 1), (1, 1), (0, 20), (7, 20), (20, 20), (3, 10**6)])
def test_intervals_are_those_of_scipy(wins, runs, confidence):
    rate, low, high = wilson_interval(np.array(wins), np.array(runs), confidence)
    expected = binomtest(wins, runs).proportion_ci(confidence, method="wilson")
    assert (low, high) == pytest.approx(tuple(expected), rel=1e-10)
    assert 0 <= low <= rate <= high <= 1


def test_the_teams_and_nobody_share_all_the_runs(swept):
    assert sum(swept.win_rates(team)["wins"] for team in ("blue", "red", "")).tolist() == [4] * 6


def test_a_team_has_no_rate_where_it_took_no_part():
    result = ef.sweep(duel, {"team": ["blue", "green"], "count": [6]}, seeds=range(3))
    assert result.teams == ("blue", "red", "green")
    green = result.win_rates("green")
    assert green["runs"].tolist() == [0, 3]
    np.testing.assert_equal(green["win_rate"], [np.nan, 1])
    assert result.win_rates()["winner"].tolist() == ["blue", "red", "green", "red"]
    assert repr(result).splitlines() == [
        "Sweep of 6 runs",
        " team  count            blue wins           red wins           green wins",
        " blue      6  100% ( 44% to 100%)  0% (  0% to  56%)                    -",
        "green      6                    -  0% (  0% to  56%)  100% ( 44% to 100%)",
    ]


def test_a_result_pickles(swept):
    assert pickle.loads(pickle.dumps(swept)).win_rates().tolist() == swept.win_rates().tolist()


def test_the_bar_counts_runs(capsys):
    ef.sweep(raid, {"count": [1, 2]}, seeds=range(3))
    assert "/6 " in capsys.readouterr().err


def test_the_plot_draws_the_rates_and_intervals_in_order_of_x(swept, ax):
    swept.plot("red", ax=ax)
    assert [text.get_text() for text in ax.get_legend().texts] == ["skill=recruit", "skill=ace"]
    rates = np.sort(swept.win_rates("red"), order="count")
    for skill, (line, _, [bars]) in zip(PARAMETERS["skill"], ax.containers, strict=True):
        rows = rates[rates["skill"] == skill]
        assert line.get_xdata() == pytest.approx([1, 2, 3], abs=0.1)
        assert line.get_ydata().tolist() == rows["win_rate"].tolist()
        ends = np.array(bars.get_segments())[..., 1]
        assert ends == pytest.approx(np.stack([rows["win_rate_low"], rows["win_rate_high"]], -1))
    assert len({series[0].get_marker() for series in ax.containers}) == 2


@pytest.mark.parametrize("team", [None, r"$\nope$"])
def test_names_stay_text_in_the_plot(team, ax):
    ef.sweep(duel, {"team": [r"$\nope$", "_b"]}, seeds=[0]).plot(team, ax=ax).figure.canvas.draw()
    assert [label.get_text() for label in ax.get_xticklabels()] == [r"$\nope$", "_b"]
    assert team or len(ax.get_legend().texts) == 3


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"parameters": {"seed": [1]}}, "column 'seed'"),
        ({"parameters": {"wins": [1]}}, "column 'wins'"),
        ({"parameters": {"skill": "ace"}}, "'skill'.* must be a list"),
        ({"parameters": {"count": 3}}, "'count'.* must be a list"),
        ({"parameters": {"count": {1, 2}}}, "'count'.* must be a list"),
        ({"parameters": {"count": []}}, "'count'.* has no values"),
        ({"parameters": {1: [1]}}, "name must be a keyword"),
        ({"parameters": [{"count": 1}]}, "dict of lists"),
        ({"parameters": {"count": itertools.count()}}, "100,000 combinations"),
        ({"parameters": dict.fromkeys("abc", range(100))}, "100,000 combinations"),
        ({"seeds": range(10**12)}, "10,000,000 runs"),
        ({"seeds": range(2**64)}, "10,000,000 runs"),
        ({"seeds": 100}, r"such as range\(100\)"),
        ({"seeds": []}, "seeds is empty"),
        ({"seeds": [1, 2, 2]}, "seed 2 is repeated"),
        ({"workers": 0}, "workers must be 1 or more"),
        ({"workers": 1.5}, "workers must be an integer"),
        ({"executor": "dask"}, "executor must be"),
        ({"make_scenario": duel()}, "must be a function"),
    ],
)
def test_a_mistake_is_refused_before_anything_runs(arguments, message):
    defaults = {"make_scenario": lambda **_: pytest.fail("it ran"), "parameters": {}, "seeds": [0]}
    with pytest.raises((TypeError, ValueError), match=message):
        ef.sweep(**defaults | arguments)


def test_a_wrong_team_axis_or_confidence_is_named(swept):
    with pytest.raises(ValueError, match=r"no team 'Blue'.*'blue', 'red'"):
        swept.win_rates("Blue")
    with pytest.raises(ValueError, match=r"such as 0\.95, not 95"):
        swept.win_rates(confidence=95)
    with pytest.raises(ValueError, match=r"\['count', 'skill'\], not 'lead'"):
        swept.plot(x="lead")


def test_a_team_has_the_color_that_it_has_in_the_player(ax):
    ef.sweep(duel, {"team": ["green"]}, seeds=[0]).plot(ax=ax)
    assert [bars[0].get_color() for bars in ax.containers] == [TEAM_COLORS[2], TEAM_COLORS[1]]
