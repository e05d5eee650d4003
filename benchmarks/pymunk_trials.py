"""How the crews do on physics that is not ours, for docs/reference/strength.md.

Run it as `python -m benchmarks.pymunk_trials`. It plays examples/pymunk_game.py with frames of 8 to
50 ms, and with mud that halves a tank's speed midway between the two posts.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from examples.pymunk_game import Game

import enfilade as ef
from benchmarks import arenas
from benchmarks.workloads import Floats

GROUNDS = ("village", "city", "forest")
SEEDS = range(40)


class Trial(NamedTuple):
    tracks: Floats
    arrived: bool = False
    winner: str = ""


def _play(
    battle: ef.Battle, posts: Floats, seed: int, seconds: float, is_over: Callable[[Game], bool]
) -> tuple[Game, Floats]:
    road = battle.world.find_path(*posts, radius=arenas.TANK_CLEARANCE)
    assert road is not None
    game = Game(
        battle, seed, mud=ef.World([ef.circles(road[len(road) // 2 - 1 :][:2].mean(axis=0), 300)])
    )
    rng, tracks = np.random.default_rng(seed), []
    while game.time < seconds and not (tracks and is_over(game)):
        for dt in rng.uniform(0.008, 0.05, 8):
            game.frame(dt)
        tracks.append(game.position)
    return game, np.array(tracks)


def march(ground: str, seed: int) -> Trial:
    """Four tanks have arrived once they all stand still, within 500 of the objective by road."""
    world, (start, goal) = arenas.ground(ground), arenas.spawns(ground, seed)
    battle = ef.Battle(world)
    battle.add_platoon("blue", start, heading=ef.bearing(start, goal), objective=goal)

    def has_arrived(game: Game) -> bool:
        if game.brain.wanted_velocity.any():
            return False
        places = world.nearest_free(game.position, radius=arenas.TANK_CLEARANCE)
        left = world.path_length(places, goal, radius=arenas.TANK_CLEARANCE)
        return bool(left.min() < 100 and left.max() < 500)

    game, tracks = _play(battle, np.array([start, goal]), seed, 120, has_arrived)
    return Trial(tracks, arrived=has_arrived(game))


def fight(ground: str, seed: int, blue: str, red: str) -> Trial:
    """Four against four, for at most 180 s."""
    posts = arenas.spawns(ground, seed)
    sides = ({"count": 4, "skill": skill} for skill in (blue, red))
    battle = arenas.face_off(arenas.ground(ground), posts, *sides)
    game, tracks = _play(battle, posts, seed, 180, lambda game: len(game.teams_left) < 2)
    return Trial(tracks, winner="".join(game.teams_left) if len(game.teams_left) == 1 else "")


def main() -> None:
    print("| ground | marches that arrive | fights of veterans decided | aces beat recruits |")
    print("| --- | --- | --- | --- |")
    for ground in GROUNDS:
        arrived = [march(ground, seed).arrived for seed in SEEDS]
        decided = [fight(ground, seed, "veteran", "veteran").winner != "" for seed in SEEDS]
        won = [fight(ground, seed, "ace", "recruit").winner == "blue" for seed in SEEDS]
        shares = " | ".join(f"{np.mean(each):.0%}" for each in (arrived, decided, won))
        print(f"| {ground} | {shares} |", flush=True)


if __name__ == "__main__":
    main()
