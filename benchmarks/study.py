"""Measure each tactic where it should matter, and each skill, for the tables in the manual.

Each study takes a few minutes.
"""

import argparse
from collections.abc import Callable
from functools import partial

import numpy as np

import enfilade as ef
from benchmarks import players, situations
from benchmarks.situations import Side

Scene = Callable[[int, Side], ef.Battle]
Measure = Callable[[Scene, Side], str]

SCENES = range(200)
BATTLES = range(500)
GAMES = range(20)
MEETINGS = [(ground, count) for ground in ("field", "village") for count in (1, 4, 8)]


def _winners(scene: Scene, blue: Side, seeds: range) -> list[str]:
    return [str(scene(seed, blue).run_many([seed]).winner[0]) for seed in seeds]


def wins(scene: Scene, blue: Side) -> str:
    winners = _winners(scene, blue, BATTLES)
    return f"{winners.count('blue') / (len(winners) - winners.count('')):.0%}"


def mean_of(figure: Callable[[ef.Replay], float], form: str) -> Measure:
    def measure(scene: Scene, blue: Side) -> str:
        return form.format(np.mean([figure(scene(seed, blue).run(seed)) for seed in SCENES]))

    return measure


def life(replay: ef.Replay) -> float:
    return 30 if replay.alive[-1, 0] else float(replay.times[replay.alive[:, 0]][-1])


def hit_share(replay: ef.Replay) -> float:
    kinds = replay.events["kind"][replay.events["unit"] == 0]
    return np.isin(kinds, ["hit", "engine_hit", "ricochet"]).sum() / (kinds == "fired").sum()


def longest_gap(replay: ef.Replay) -> float:
    """Between the leader and the farthest tank of its section."""
    return np.linalg.norm(replay.position[:, 1:4] - replay.position[:, :1], axis=-1).max()


def turning(replay: ef.Replay) -> float:
    """In degrees, for each tank."""
    return np.degrees(abs(ef.wrap_angle(np.diff(replay.heading, axis=0))).sum(axis=0).mean())


MEASURES: dict[str, Measure] = {
    "wins": wins,
    "alive after 12 s": mean_of(lambda replay: life(replay) > 12, "{:.0%}"),
    "lives for": mean_of(life, "{:.1f} s"),
    "shots that hit": mean_of(hit_share, "{:.0%}"),
    "decided": mean_of(lambda replay: replay.outcome != "timeout", "{:.0%}"),
    "arrives in": mean_of(lambda replay: replay.duration, "{:.1f} s"),
    "longest gap": mean_of(longest_gap, "{:.0f}"),
    "each tank turns": mean_of(turning, "{:.0f}°"),
}


def _against_a_side_without(tactic: str, ground: str, count: int) -> Scene:
    red = {"tactics": ef.Tactics(**{tactic: False})}
    return lambda seed, blue: situations.meeting(ground, count, seed, blue, red)


def _pitched(tactic: str, ground: str = "field", count: int = 8) -> tuple[str, str, Scene, str]:
    words = f"{count}v{count}, {ground}"
    return tactic, words, _against_a_side_without(tactic, ground, count), "wins"


TRIALS = [
    _pitched("hook"),
    _pitched("hook", "village"),
    _pitched("weakpoint"),
    _pitched("pinning"),
    _pitched("hold_fire"),
    _pitched("saturation"),
    _pitched("commitment"),
    _pitched("hull_angling", count=1),
    ("lead", "a crossing target", situations.crossing_target, "shots that hit"),
    ("cover", "ambushed by two", situations.ambush, "alive after 12 s"),
    ("escape", "ambushed by two", situations.ambush, "alive after 12 s"),
    ("hedgehog", "trapped by two, at a wall", situations.trapped, "lives for"),
    ("search", "1v1, village", _against_a_side_without("search", "village", 1), "decided"),
    ("formation", "a march of eight", situations.march, "longest gap"),
    ("leash", "the same, with a slow tank", situations.march_with_a_straggler, "longest gap"),
    ("separation", "a march of eight", situations.march, "arrives in"),
    ("following", "two platoons at a gate", situations.gate, "each tank turns"),
    ("right_of_way", "two platoons at a gate", situations.gate, "arrives in"),
]


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_head(*cells: str) -> None:
    print_row(*cells)
    print_row(*["---"] * len(cells))


def tactics() -> None:
    print_head("tactic", "situation", "measure", "with it", "without")
    for tactic, words, scene, name in TRIALS:
        measure = partial(MEASURES[name], scene)
        without = "" if name == "wins" else measure({"tactics": ef.Tactics(**{tactic: False})})
        print_row(f"`{tactic}`", words, name, measure({}), without)


def skills() -> None:
    print_head("", *(f"{count}v{count} {ground}" for ground, count in MEETINGS))
    pairs = [("veteran", "recruit"), ("ace", "veteran"), ("elite", "ace"), ("elite", "elite")]
    for blue, red in pairs:
        shares = []
        for meeting in MEETINGS:
            scene = partial(situations.meeting, *meeting, red={"skill": red})
            winners = _winners(scene, {"skill": blue}, SCENES)
            counted = len(winners) - winners.count("") if blue == red else winners.count("blue")
            shares.append(f"{counted / len(winners):.0%}")
        print_row(f"{blue} beats {red}" if blue != red else "elites decide a battle", *shares)


def scripted_players() -> None:
    meetings = [meeting for meeting in MEETINGS if meeting[1] < 8]
    print_head(
        "player", *(f"{count}v{count} {ground}" for ground, count in meetings), "aces, 4v4 field"
    )
    for name, style in players.STYLES.items():
        shares = []
        for meeting, skill in [
            *((meeting, "elite") for meeting in meetings),
            (("field", 4), "ace"),
        ]:
            sides = {"formation": "line"}, {"skill": skill}
            games = [
                players.Player(situations.meeting(*meeting, seed, *sides), style, seed)
                for seed in GAMES
            ]
            shares.append(f"{np.mean([game.play().winner == 'blue' for game in games]):.0%}")
        print_row(name, *shares)


if __name__ == "__main__":
    studies = {"tactics": tactics, "skills": skills, "players": scripted_players}
    parser = argparse.ArgumentParser(prog="python -m benchmarks.study", description=__doc__)
    parser.add_argument("study", choices=studies)
    studies[parser.parse_args().study]()
