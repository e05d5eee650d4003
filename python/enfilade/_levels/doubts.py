"""Where the default rules may have guessed wrongly, and the `blocks` that would put it right."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np

from enfilade._levels.names import (
    GROUND_WORDS,
    OPEN_WORDS,
    Hint,
    Labels,
    collider_hints,
    mentions_collider,
    open_key,
)
from enfilade._levels.placing import Use
from enfilade._levels.plan import Layer, Plan
from enfilade._levels.rules import DEFAULT, MAX_LISTED, OTHERS, VALUES, Rules, listing
from enfilade._results import Bools, Floats
from enfilade._world.readers import spell_flags
from enfilade._world.shapes import MAX_COORDINATE
from enfilade._world.world import World

NEARLY_ALL = 0.95  # A dungeon that is cut out of rock can be five-sixths solid.
MOSTLY_OPEN = 0.75  # Of a picture of walls, much can overhang the colliders that stand for it.
FEW_CELLS = 64  # A map this small may well be one block of wall.
MAX_SAMPLES = 2**16  # Of the cells in one patch.


class Doubt(NamedTuple):
    text: str
    remedy: dict[str, str]


def describe_doubts(plan: Plan, rules: Rules, uses: list[Use], world: World) -> str:
    """One warning for the whole level, or an empty string."""
    guesses = [use for use in uses if use.verdict.is_guess()] if rules.uses_defaults else []
    solid = [use for use in guesses if use.blocks]
    doubts = [
        *(list(_left_out(guesses, world)) or _idle_grids(uses if guesses else [])),
        *_stowaways(solid),
        *(list(_fillers(solid)) or _nearly_solid(plan, rules, uses, world)),
    ]
    sentences = [doubt.text for doubt in doubts[:MAX_LISTED]]
    if is_empty := len(world) == 0 and (rules.uses_defaults or bool(rules.table)):
        sentences.insert(0, "nothing in this level blocks")
    if not sentences:
        return ""
    remedy = {key: flags for doubt in doubts for key, flags in doubt.remedy.items()}
    if remedy:
        blocks = {key: spell_flags(flags) for key, flags in rules.table.items()}
        blocks |= dict(islice(remedy.items(), MAX_LISTED)) | {OTHERS: DEFAULT}
        advice = f"If that is wrong, pass blocks={blocks!r} (--blocks NAME=FLAGS for each, on the"
    else:
        advice = "Name what should block with blocks= (--blocks on the"
    message = f"{'; '.join(sentences)}. {advice} command line). The file has {rules.offered()}"
    return f"{message}. {plan.advice}" if is_empty and plan.advice else message


def _labels(use: Use) -> list[Labels]:
    return [holder.labels for holder in (use.thing, use.tile) if holder]


def _by_layer(uses: list[Use]) -> Iterator[tuple[Layer, list[Use]]]:
    return ((layer, list(run)) for layer, run in groupby(uses, lambda use: use.layer))


def _is_solid(world: World, points: Floats) -> Bools:
    """Beyond the bounds counts, since nothing can drive there either."""
    return world.contains(points.clip(-MAX_COORDINATE, MAX_COORDINATE))


def _left_out(guesses: list[Use], world: World) -> Iterator[Doubt]:
    """What looks like a collider and blocks nothing, where no other obstacle stands in for it."""
    hints_of: Callable[[Labels], list[Hint]] = cache(lambda it: collider_hints(it)[:MAX_LISTED])
    total: Counter[Hint] = Counter()
    skipped: Counter[Hint] = Counter()
    bare: Counter[Hint] = Counter()
    for layer, uses in _by_layer(guesses):
        around = [hint for labels in layer.labels for hint in hints_of(labels)][:1]
        hinted = [
            (use, hints)
            for use in uses
            if (hints := around or [h for labels in _labels(use) for h in hints_of(labels)][:1])
        ]
        suspects = [use for use, _ in hinted if not use.blocks]
        uncovered = iter(_count_uncovered(layer, suspects, world))
        for use, (hint,) in hinted:
            total[hint] += use.cells
            if not use.blocks:
                skipped[hint] += use.cells
                bare[hint] += next(uncovered)
    kinds: dict[str, list[str]] = defaultdict(list)
    for hint, count in (+bare).items():
        if 2 * skipped[hint] > total[hint] if hint.is_strong else count > MOSTLY_OPEN * total[hint]:
            kinds[hint.kind].append(hint.key)
    for kind, keys in kinds.items():
        text = f"{kind} {listing(map(repr, keys))} look like colliders, but were left out"
        yield Doubt(text, dict.fromkeys(keys, "all"))


def _count_uncovered(layer: Layer, uses: list[Use], world: World) -> list[int]:
    """For each use, about how many of its cells have their centres in no obstacle."""
    counts: Counter[int] = Counter()
    gids = {use.gid for use in uses if not use.thing}
    for patch in layer.patches if gids else ():
        present = gids.intersection(np.unique(patch.gids).tolist())
        chosen = np.flatnonzero(np.isin(patch.gids, list(present)))
        step = len(chosen) // MAX_SAMPLES + 1
        rows, columns = np.divmod(chosen[::step], patch.gids.shape[1])
        centers = layer.frame.points(layer.grid.centers(patch.cells(rows, columns)))
        uncovered = Counter(patch.gids[rows, columns][~_is_solid(world, centers)].tolist())
        counts.update({gid: count * step for gid, count in uncovered.items()})
    centers = np.reshape([use.thing.figure.center() for use in uses if use.thing], (-1, 2))
    is_open = iter((~_is_solid(world, centers)).tolist())
    return [next(is_open) if use.thing else counts[use.gid] for use in uses]


def _idle_grids(uses: list[Use]) -> Iterator[Doubt]:
    """An IntGrid is where an LDtk game keeps its walls, whatever it calls them."""
    values = [use for use in uses if use.tile and use.tile.labels.kind == VALUES]
    if values and all(use.verdict.is_guess() and not use.blocks for use in values):
        names = dict.fromkeys((use.layer.name for use in values), "all")
        yield Doubt(f"IntGrid layers {listing(map(repr, names))} were left out", names)


def _stowaways(solid: list[Use]) -> Iterator[Doubt]:
    """Where a layer names its walls as such, its other names may well be spawns or floors."""
    for layer, uses in _by_layer(solid):
        names: dict[str, bool] = {}
        for use in uses:
            if use.thing and not (use.tile and use.tile.colliders):
                names[use.thing.name or use.thing.class_] = use.own.looks_solid
            elif use.tile and use.tile.labels.kind == VALUES:
                names[use.tile.labels.names[0]] = use.own.looks_solid
        names.pop("", None)
        others = [
            name for name, is_wall in names.items() if not (is_wall or mentions_collider(name))
        ]
        if others and any(names.values()):
            kind = "objects" if layer.things else VALUES
            yield _only_by_layer(kind, others, layer)


def _fillers(solid: list[Use]) -> Iterator[Doubt]:
    """Tiles that call themselves open, in a layer whose name makes them solid."""
    key_of: Callable[[Labels], str] = cache(lambda labels: open_key(labels, OPEN_WORDS))
    for layer, uses in _by_layer(solid):
        tiles = (use.tile for use in uses if use.tile and not (use.thing or use.own.looks_solid))
        keys = dict.fromkeys(key_of(tile.labels) for tile in tiles if not tile.colliders)
        if named := list(filter(None, keys)):
            yield _only_by_layer("tiles", named, layer)


def _only_by_layer(kind: str, keys: list[str], layer: Layer) -> Doubt:
    text = f"{kind} {listing(map(repr, keys))} block only because they are in layer {layer.name!r}"
    return Doubt(text, dict.fromkeys(keys, "none"))


def _nearly_solid(plan: Plan, rules: Rules, uses: list[Use], world: World) -> Iterator[Doubt]:
    """A filler tile, or a shape drawn round the whole level, leaves no room in it."""
    areas: dict[tuple[Layer, str], float] = defaultdict(float)
    solid = [use for use in uses if use.blocks and use.verdict.is_guess()]
    if not (solid and len(plan.probes)) or _is_solid(world, plan.probes).mean() < NEARLY_ALL:
        return
    if len(plan.probes) < FEW_CELLS and len({use.key for use in solid}) == 1:
        return
    key_of: Callable[[Labels], str] = cache(lambda it: open_key(it, OPEN_WORDS | GROUND_WORDS))
    named = set()
    for use in (use for use in uses if use.blocks):
        if use.thing:
            key = use.thing.name or use.thing.class_ or use.key or use.layer.name
            width, height = use.thing.figure.size()
        else:
            key = use.key
            width, height = np.multiply(use.layer.grid.tile_size, use.layer.frame.xu).tolist()
            if use.tile and (name := key_of(use.tile.labels)):
                named.add(key := name)
        if use.verdict.is_guess() or rules.match(key):
            areas[use.layer, key] += use.cells * width * height
    layer, key = max(areas, key=lambda item: (item[1] in named, areas[item]))
    if rules.match(key):  # The caller has said that the likeliest filler is solid.
        return
    text = f"nearly everything is solid, and {key!r:.80} in layer {layer.name!r} may be open ground"
    yield Doubt(text, {key: "none"})
