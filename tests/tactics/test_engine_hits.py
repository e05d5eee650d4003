"""Rules that only the battle calls, compiled on their own."""

import subprocess
from cmath import phase, rect
from pathlib import Path

import numpy as np
import shapely
from tests.tactics import plain_tactics as plain

CORE = Path(__file__).parents[2] / "csrc"

# The target stands at the origin.
PROGRAM = r"""
#include "tactics/armor.h"
#include <stdio.h>

int main(void) {
    ef_vec2 gun, aim, target = {0, 0};
    double heading;
    while (scanf("%lf %lf %lf %lf %lf", &gun.x, &gun.y, &aim.x, &aim.y, &heading) == 5) {
        ef_shape hull = ef_make_box(target, (ef_vec2){64, 40}, heading);
        printf("%d %d %d\n", ef_is_engine_hit(&hull, gun, ef_sub(aim, gun), 0.4),
               ef_uses_weakpoint(gun, target, heading, false, 1),
               ef_uses_weakpoint(gun, target, heading, true, 1));
    }
}
"""


def test_engine_hits_and_the_choice_of_the_weakpoint_agree_with_the_plain_rules(
    compile_c, tmp_path
):
    (tmp_path / "main.c").write_text(PROGRAM)
    sources = [
        CORE / name
        for name in ("tactics/armor.c", "geometry/shape.c", "geometry/cast.c", "math/trig.c")
    ]
    program = compile_c(tmp_path / "main.c", *sources, f"-I{CORE}", "-lm")
    shots = np.random.default_rng(0).uniform(-1, 1, (400, 5)) * (150, 150, 50, 50, 4)
    table = "\n".join(" ".join(map(repr, shot)) for shot in shots.tolist())
    output = subprocess.run([program], input=table, capture_output=True, text=True, check=True)

    expected = []
    for shot in shots:
        gun, aim, heading = complex(*shot[:2]), complex(*shot[2:4]), shot[4]
        engine = plain.box(rect(-0.3 * 64, heading), heading, (0.4 * 64, 40))
        line = shapely.LineString(plain.as_points([gun, gun + rect(1000, phase(aim - gun))]))
        off_nose = abs(plain.turn_between(heading, phase(gun)))
        expected.append(f"{engine.intersects(line):d} {off_nose >= 1:d} {off_nose >= np.pi / 4:d}")
    assert output.stdout.splitlines() == expected
    assert len(set(expected)) == 6
