"""Fuzzes the loader of saved games: `make fuzz`. Any arguments go to libFuzzer."""

import subprocess
import sys

from tests.library.fights import siege
from tests.safety.example_calls import make_dogfight
from tests.saves.saved_columns import from_another_release
from tools.c_library import ROOT, install, run

CHECKS = [
    "-O1",
    "-g",
    "-fsanitize=address,undefined,float-cast-overflow",
    "-fno-sanitize-recover=all",
]


def main() -> None:
    flags = " ".join([*CHECKS, "-fsanitize=fuzzer-no-link"])
    options = "-DCMAKE_C_COMPILER=clang", "-DCMAKE_BUILD_TYPE=None", "-DENFILADE_SHARED=OFF"
    package = install("fuzzed", *options, "-DENFILADE_DISPATCH=OFF", f"-DCMAKE_C_FLAGS={flags}")
    source, program = ROOT / "tests/library/programs/fuzz_loader.c", package / "fuzz_loader"
    library = f"-I{package}/include", package / "lib/libenfilade.a"
    run("clang", *CHECKS, "-fsanitize=fuzzer", source, *library, "-o", program)

    corpus = package / "corpus"
    corpus.mkdir(exist_ok=True)
    sim, brain = siege().start(), siege().brain()
    for stage in range(4):
        for name, fight in (("battle", sim), ("brain", brain)):
            fight.forget_events(fight.time - 1)
            seed = corpus / f"{name}{stage}"
            fight.save(seed)
            seed.with_suffix(".other").write_bytes(from_another_release(seed.read_bytes()))
        for _ in range(150):
            sim.step(brain.think(1 / 30, sim.units))
    sky, pilots = make_dogfight(60).start(), make_dogfight(60).brain()
    for _ in range(150):
        sky.step(pilots.think(1 / 30, sky.ships))
    sky.save_game(corpus / "dogfight")
    pilots.save(corpus / "ship_brain")
    command = [program, corpus, "-max_total_time=300", "-timeout=30", *sys.argv[1:]]
    sys.exit(subprocess.run(command, cwd=package).returncode)


if __name__ == "__main__":
    main()
