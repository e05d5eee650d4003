"""The colours that pictures and the replay player share. It does not import matplotlib."""

from collections.abc import Sequence
from itertools import chain, cycle

from enfilade._world.shapes import Blocks

# From Okabe and Ito's palette, whose colours stay apart in the common kinds of colour blindness.
TEAM_COLORS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
INK = "#1c1c1c"
GROUND = "#faf8f2"

# Fill and edge. What hides is dark and what can be seen across is pale, so that hue carries no
# meaning alone.
OBSTACLE_COLORS: dict[int, tuple[str, str]] = {
    Blocks.NONE: ("#00000000", "#8a8a8a"),
    Blocks.MOVEMENT: ("#dfe3e8", "#5d6670"),
    Blocks.SHOTS: ("#dfe3e8", "#5d6670"),
    Blocks.SHOTS | Blocks.MOVEMENT: ("#c4c7cb", "#5d6670"),
    Blocks.SIGHT: ("#a9bd9a", "#4f6b45"),
    Blocks.SIGHT | Blocks.MOVEMENT: ("#8aa67a", "#3f5a36"),
    Blocks.SIGHT | Blocks.SHOTS: ("#8d8a85", "#3d3b38"),
    Blocks.ALL: ("#5a5753", "#5a5753"),
}

_COLOR_WORDS = {"blue": 0, "red": 1, "orange": 1, "green": 2, "pink": 3, "purple": 3, "yellow": 4}


def terrain_color(speed: float) -> str:
    """Browner for slower ground, and bluer for faster. All are pale enough to draw over."""
    share = (1 - min(speed, 1 / speed)) ** 0.6
    full = bytes.fromhex("c9a36b" if speed < 1 else "a9c3de")
    pairs = zip(bytes.fromhex(GROUND[1:]), full, strict=True)
    return "#" + bytes(round(start + share * (end - start)) for start, end in pairs).hex()


def team_colors(teams: Sequence[str]) -> list[str]:
    """A team named for a colour gets it, and the others take the rest in order, and then repeat."""
    colors: dict[int, str] = {}
    for team, name in enumerate(teams):
        index = _COLOR_WORDS.get(name.strip().casefold())
        if index is not None and TEAM_COLORS[index] not in colors.values():
            colors[team] = TEAM_COLORS[index]
    unused = [color for color in TEAM_COLORS if color not in colors.values()]
    spare = chain(unused, cycle(TEAM_COLORS))
    return [colors.get(team) or next(spare) for team in range(len(teams))]
