"""Measure how often each side, skill and tactic wins, and print the table for docs/battles.md.

Run it as `python -m benchmarks.study`. It takes a few minutes.
"""

from math import sqrt

import enfilade as ef
from benchmarks import arenas

MAPS = 50
SEEDS_FOR_A_MAP = 20
NORMAL_95 = 1.96


def row(name: str, first: dict[str, object], second: dict[str, object], swap: bool = True) -> str:
    """Return the first side's share of the decided battles. Sides change ends from map to map."""
    wins = decided = 0
    for variant in range(MAPS):
        is_swapped = swap and variant % 2 == 1
        sides = (second, first) if is_swapped else (first, second)
        seeds = range(variant * SEEDS_FOR_A_MAP, (variant + 1) * SEEDS_FOR_A_MAP)
        winner = arenas.face_off(*arenas.mirrored(variant), *sides).run_many(seeds, -1).winner
        wins += (winner == ("red" if is_swapped else "blue")).sum()
        decided += (winner != "").sum()
    share = wins / decided
    margin = NORMAL_95 * sqrt(share * (1 - share) / decided)
    return f"| {name} | {share:.1%} | {share - margin:.1%} to {share + margin:.1%} | {decided} |"


def main() -> None:
    print("| side | wins | 95% interval | decided |\n| --- | --- | --- | --- |")
    print(row("west, against an equal east", {}, {}, swap=False), flush=True)
    for better, worse in (("ace", "veteran"), ("veteran", "recruit")):
        print(row(f"{better} against {worse}", {"skill": better}, {"skill": worse}), flush=True)
    for tactic in ef.Tactics.__struct_fields__:
        without = {"tactics": ef.Tactics(**{tactic: False})}
        print(row(f"with `{tactic}`, against without", {}, without), flush=True)


if __name__ == "__main__":
    main()
