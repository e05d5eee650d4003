"""Where the default rules may have guessed wrongly, and the `blocks` that would put it right."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np

from enfilade._levels.builder import Placement
from enfilade._levels.document import Document, Layer
from enfilade._levels.labels import (
    EMPTY_WORD,
    GROUND_WORD,
    SCENERY_WORD,
    VALUES,
    collider_hint,
    fold,
    has_only,
    has_word,
    mentions_collider,
    read_blocks_property,
)
from enfilade._levels.rules import DEFAULT, MAX_LISTED, OTHERS, Rules, listing
from enfilade._results import Bools, Floats
from enfilade._world.shapes import MAX_COORDINATE, Blocks, spell_flags
from enfilade._world.world import World

NEARLY_ALL = 0.95  # A dungeon that is cut out of rock can be five-sixths solid.
MOSTLY_OPEN = 0.75  # Of a picture of walls, much can overhang the colliders that stand for it.
FEW_CELLS = 64  # A map this small may well be one block of wall.
MAX_SAMPLES = 2**16  # Of the cells in one chunk.


class Suggestion(NamedTuple):
    text: str
    remedy: dict[str, str]


def diagnose(document: Document, rules: Rules, placements: list[Placement], world: World) -> str:
    """One warning for the whole level, or an empty string."""
    defaulted = [p for p in placements if rules.uses_defaults and p.verdict.given is None]
    guesses = [placed for placed in defaulted if placed.verdict.is_guess()]
    suggestions = [
        *_unclear_properties(rules),
        *(list(_left_out(guesses, world)) or _open_int_grids(placements if guesses else [])),
        *(
            list(_possible_non_walls([placed for placed in defaulted if placed.blocks]))
            or _nearly_solid(document, rules, placements, world)
        ),
    ]
    sentences = [suggestion.text for suggestion in suggestions[:MAX_LISTED]]
    if is_empty := len(world) == 0 and (rules.uses_defaults or bool(rules.table)):
        sentences.insert(0, "nothing in this level blocks")
    if not sentences:
        return ""
    remedy = {key: flags for suggestion in suggestions for key, flags in suggestion.remedy.items()}
    if remedy:
        blocks = {key: spell_flags(flags) for key, flags in rules.table.items()}
        blocks |= dict(islice(remedy.items(), MAX_LISTED)) | {OTHERS: DEFAULT}
        advice = f"If that is wrong, pass blocks={blocks!r} (--blocks NAME=FLAGS for each, on the"
    else:
        advice = "Name what should block with blocks= (--blocks on the"
    message = f"{'; '.join(sentences)}. {advice} command line). The file has {rules.offered()}"
    return f"{message}. {document.advice}" if is_empty and document.advice else message


def _by_layer(placements: list[Placement]) -> Iterator[tuple[Layer, list[Placement]]]:
    return ((layer, list(run)) for layer, run in groupby(placements, lambda placed: placed.layer))


def _distinct(placements: list[Placement]) -> Iterable[Placement]:
    """One of each set of objects that share their labels, and so their verdict."""
    return {
        placed.obj.labels if placed.obj else placed.gid: placed for placed in placements
    }.values()


def _is_solid(world: World, points: Floats) -> Bools:
    """Points beyond the bounds count as solid, since nothing can drive there either."""
    return world.contains(points.clip(-MAX_COORDINATE, MAX_COORDINATE))


def _unclear_properties(rules: Rules) -> Iterator[Suggestion]:
    """A game's own `blocks` property, a misspelt one, or a number that need not be flags."""
    keys = {}
    for labels in rules.with_blocks_property:
        value = labels.property("blocks")
        if read_blocks_property(value) is None or (type(value) is int and 0 < value < Blocks.ALL):
            settings = (
                f"blocks={text}" for key, text in labels.settings() if fold(key) == "blocks"
            )
            keys[next(settings, "") or next(filter(None, labels.names), "blocks")] = "all"
    if keys:
        text = "do not say all, none, sight, shots or movement, so what they stop is a guess"
        yield Suggestion(f"the blocks properties {listing(map(repr, keys))} {text}", keys)


def _left_out(guesses: list[Placement], world: World) -> Iterator[Suggestion]:
    """What looks like a collider and blocks nothing, where no other obstacle stands in for it."""
    hint_of = cache(collider_hint)
    total: Counter[tuple[str, str]] = Counter()
    uncovered: Counter[tuple[str, str]] = Counter()
    for layer, placements in _by_layer(guesses):
        suspects = []
        around = next(filter(None, map(hint_of, layer.labels)), None)
        for placed in placements:
            obj, tile = placed.obj, placed.tile
            if hint := around or (obj and hint_of(obj.labels)) or (tile and hint_of(tile.labels)):
                total[hint] += placed.cells
                if not (placed.blocks or placed.own.is_exception):
                    suspects.append((placed, hint))
        counts = _count_uncovered(layer, [placed for placed, _ in suspects], world)
        for (_, hint), count in zip(suspects, counts, strict=True):
            uncovered[hint] += count
    kinds: dict[str, list[str]] = defaultdict(list)
    for (kind, key), count in uncovered.items():
        is_property = "=" in key  # Unlike a name, it is never there just for the picture.
        if count > (0 if is_property else MOSTLY_OPEN * total[kind, key]):
            kinds[kind].append(key)
    for kind, keys in kinds.items():
        text = f"{kind} {listing(map(repr, keys))} look like colliders, but were left out"
        yield Suggestion(text, dict.fromkeys(keys, "all"))


def _count_uncovered(layer: Layer, placements: list[Placement], world: World) -> list[int]:
    """For each placement, about how many of its cells have their centres in no obstacle."""
    counts: Counter[int] = Counter()
    gids = {placed.gid for placed in placements if not placed.obj}
    for chunk in layer.chunks if gids else ():
        present = gids.intersection(np.unique(chunk.gids).tolist())
        chosen = np.flatnonzero(np.isin(chunk.gids, list(present)))
        step = len(chosen) // MAX_SAMPLES + 1
        rows, columns = np.divmod(chosen[::step], chunk.gids.shape[1])
        centers = layer.frame.points(layer.grid.centers(chunk.cells(rows, columns)))
        uncovered = Counter(chunk.gids[rows, columns][~_is_solid(world, centers)].tolist())
        counts.update({gid: count * step for gid, count in uncovered.items()})
    centers = np.reshape(
        [placed.obj.geometry.center() for placed in placements if placed.obj], (-1, 2)
    )
    is_open = iter((~_is_solid(world, centers)).tolist())
    return [next(is_open) if placed.obj else counts[placed.gid] for placed in placements]


def _open_int_grids(placements: list[Placement]) -> Iterator[Suggestion]:
    """Reports IntGrid layers that block nothing, since LDtk games keep their walls in those."""
    values = [placed for placed in placements if placed.tile and placed.tile.labels.kind == VALUES]
    if values and all(placed.verdict.is_guess() and not placed.blocks for placed in values):
        names = dict.fromkeys((placed.layer.name for placed in values), "all")
        yield Suggestion(f"IntGrid layers {listing(map(repr, names))} were left out", names)


def _possible_non_walls(solid: list[Placement]) -> Iterator[Suggestion]:
    """Finds what blocks only by its tile's shapes, or by a layer whose other walls are marked."""
    for layer, placements in _by_layer(solid):
        names_walls = any(placed.own.named_solid for placed in placements)
        marks_tiles = any(placed.own.declared_solid for placed in placements)
        found: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        in_layer = f"they are in layer {layer.name!r}"
        for placed in _distinct(placements):
            obj, tile, is_guess = placed.obj, placed.tile, placed.verdict.is_guess()
            names = (obj.name, obj.class_) if obj else tile.labels.names if tile else ()
            name = next(filter(None, names), "")
            if placed.own.blocks() or mentions_collider(name) or has_word(name, SCENERY_WORD):
                continue
            if tile and tile.colliders:
                if obj and name and is_guess and not placed.verdict.named_solid:
                    found["objects", "their tiles have collision shapes"][name] = "none"
            elif obj or (tile and tile.labels.kind == VALUES):
                if name and is_guess and names_walls:
                    found["objects" if obj else VALUES, in_layer][name] = "none"
            elif marks_tiles and placed.verdict.declared_solid:
                found["tiles", in_layer][placed.key] = "none"
        for (kind, cause), keys in found.items():
            yield Suggestion(f"{kind} {listing(map(repr, keys))} block only because {cause}", keys)


def _nearly_solid(
    document: Document, rules: Rules, placements: list[Placement], world: World
) -> Iterator[Suggestion]:
    """Reports a level that a filler tile, or a shape drawn round it, has made nearly all solid."""
    solid, samples = [placed for placed in placements if placed.blocks], document.samples
    keys = {placed.key for placed in solid if placed.verdict.given is None}
    if not (keys and len(samples)) or _is_solid(world, samples).mean() < NEARLY_ALL:
        return
    if len(samples) < FEW_CELLS and len(keys) == 1:
        return
    areas: dict[tuple[bool, str, str], float] = defaultdict(float)
    for placed in solid:
        layer, ground = placed.layer, ""
        if obj := placed.obj:
            key = obj.name or obj.class_ or placed.key or layer.name
            width, height = obj.geometry.size()
        else:
            names = placed.tile.labels.names if placed.tile else ()
            ground = next((name for name in names if has_only(name, EMPTY_WORD, GROUND_WORD)), "")
            key = ground or placed.key
            width, height = np.multiply(layer.grid.tile_size, layer.frame.xu).tolist()
        if placed.verdict.given is None or rules.match(key):
            areas[bool(ground), layer.name, key] += placed.cells * width * height
    _, name, key = max(areas, key=lambda item: (item[0], areas[item]))
    if not rules.match(key):  # The caller may have said that the likeliest filler is solid.
        text = f"nearly everything is solid, and {key!r:.80} in layer {name!r} may be open ground"
        yield Suggestion(text, {key: "none"})
