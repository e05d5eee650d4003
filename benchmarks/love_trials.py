"""Whether what is tuned in Python holds in examples/love, for docs/guides/engines.md.

Run `make lib`, and then `python -m benchmarks.love_trials`. It needs LÖVE 11, and no display.
"""

import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from tools.c_library import ROOT, run

import enfilade as ef
from benchmarks import arenas

SEEDS = range(200)
FRAME_RATES = (30, 144)
# What blue has, against four standard veterans.
SETTINGS = {
    "even": {},
    "ace": {"skill": "ace"},
    "recruit": {"skill": "recruit"},
    "front armour of 110": {"tank": ef.Tank(front_armor=110)},
    "no weakpoint": {"tactics": ef.Tactics(weakpoint=False)},
    "no hull angling": {"tactics": ef.Tactics(hull_angling=False)},
    "pin range of 300": {"doctrine": ef.Doctrine(pin_range=300)},
}


def win_rates(
    setting: str, seeds: Iterable[int] = SEEDS, frame_rates: Iterable[int] = FRAME_RATES
) -> list[float]:
    """The percentage that blue wins in Python, and then in LÖVE at each frame rate."""
    with tempfile.TemporaryDirectory() as folder:
        files, winners = [], [[]]
        for seed in seeds:
            sides = {"count": 4} | SETTINGS[setting], {"count": 4}
            posts = arenas.spawns("village", seed)
            sim = arenas.face_off(arenas.ground("village"), posts, *sides, 180).start(seed)
            files.append(Path(folder, f"{seed}.save"))
            sim.save(files[-1])
            sim.step(ticks=10**6)
            winners[0].append(sim.winner)
        for rate in frame_rates:
            winners.append(run("love", ROOT / "benchmarks" / "love", rate, *files).splitlines())
    return (100 * np.mean(np.array(winners) == "blue", axis=1)).tolist()


def main() -> None:
    print("| blue | Python |", *(f"LÖVE, {rate} frames a second |" for rate in FRAME_RATES))
    print("| --- " * (2 + len(FRAME_RATES)) + "|")
    gaps = []
    for setting in SETTINGS:
        rates = win_rates(setting)
        gaps.append(np.abs(np.subtract(rates[1:], rates[0])))
        print(f"| {setting} |", *(f"{rate:.1f}% |" for rate in rates), flush=True)
    print("| mean gap | |", *(f"{gap:.1f} points |" for gap in np.mean(gaps, axis=0)))


if __name__ == "__main__":
    main()
