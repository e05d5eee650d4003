"""Measure how often each side, skill and tactic wins, and print the table for docs/battles.md.

Run it as `python -m benchmarks.study`. It takes a few minutes.
"""

from scipy.stats import binomtest

import enfilade as ef
from benchmarks import arenas

BATTLES = 1000


def row(name: str, first: dict[str, object], second: dict[str, object], swap: bool = True) -> str:
    """Return the first side's share of the decided battles. Sides change ends each time.

    Every battle has its own map and seed, so they are independent, as the interval assumes.
    """
    wins = decided = 0
    for seed in range(BATTLES):
        is_swapped = swap and seed % 2 == 1
        sides = (second, first) if is_swapped else (first, second)
        [winner] = arenas.face_off(*arenas.mirrored(seed), *sides).run_many([seed]).winner
        wins += int(winner == ("red" if is_swapped else "blue"))
        decided += int(winner != "")
    low, high = binomtest(wins, decided).proportion_ci(0.95, method="wilson")
    return f"| {name} | {wins / decided:.1%} | {low:.1%} to {high:.1%} | {decided} |"


def main() -> None:
    print("| side | wins | 95% interval | decided |\n| --- | --- | --- | --- |")
    print(row("west, against an equal east", {}, {}, swap=False), flush=True)
    for better, worse in (("ace", "veteran"), ("veteran", "recruit")):
        print(row(f"{better} against {worse}", {"skill": better}, {"skill": worse}), flush=True)
    for tactic in ef.Tactics.__struct_fields__:
        without = {"tactics": ef.Tactics(**{tactic: False})}
        print(row(f"with `{tactic}`, against without", {}, without), flush=True)
    hooks, holds = (ef.Tactics(weakpoint=False, hook=hook) for hook in (True, False))
    print(row("with `hook`, when neither has `weakpoint`", {"tactics": hooks}, {"tactics": holds}))


if __name__ == "__main__":
    main()
