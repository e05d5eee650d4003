"""The colours that pictures and the replay player share. It does not import matplotlib."""

from enfilade._shapes import Blocks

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
