"""The player as one HTML page."""

import html
import json
from importlib.resources import files
from string import Template

from enfilade._palette import GROUND, INK, OBSTACLE_COLORS, team_colors
from enfilade._replay.explanation import COVER_SECONDS
from enfilade._replay.player.columns import pack, unit_names
from enfilade._replay.player.tuning import tuning
from enfilade._replay.player.words import EVENTS, Event, describe_behavior, ending
from enfilade._replay.recorded import RecordedFight
from enfilade._replay.schema import CONTACTS
from enfilade._state_layout import layout_of

NOTEBOOK_HEIGHT = 620

# They are joined into one module, in this order. Each kind of fight defines its own `Scene`.
_SHARED_SCRIPTS = ("recording", "paint", "timeline", "panel", "controls")
_SCENE_SCRIPTS = {
    "battle": ("map_camera", "terrain", "battle_reasons", "battle"),
    "dogfight": ("sky_camera", "dogfight_reasons", "dogfight"),
}


def _source(name: str) -> str:
    return (files(__package__) / "web" / name).read_text(encoding="utf-8")


def _description(replay: RecordedFight) -> dict[str, object]:
    header = replay._header
    events, fields = EVENTS[header.kind], layout_of(header.kind).fields
    return {
        "kind": header.kind,
        "teams": header.teams,
        "names": unit_names(replay),
        "tuning": tuning(replay._arrays) if replay.world else None,
        "contactRows": CONTACTS,
        "coverSeconds": COVER_SECONDS,
        "seed": str(header.seed),  # JavaScript would round a large one.
        "ending": ending(header),
        "ticksPerSecond": header.ticks_per_second,
        "behaviors": [describe_behavior(header.kind, name)._asdict() for name in header.behaviors],
        "eventKinds": [
            {"name": name, **events.get(name, Event(""))._asdict()} for name in header.event_kinds
        ],
        "labels": {name: field.labels for name, field in fields.items() if field.labels},
        "palette": {
            "teams": team_colors(header.teams),
            "ink": INK,
            "ground": GROUND,
            "obstacles": [OBSTACLE_COLORS[blocks] for blocks in sorted(OBSTACLE_COLORS)],
        },
    }


def page(replay: RecordedFight) -> str:
    """A whole document that refers to nothing outside itself."""
    scripts = (*_SHARED_SCRIPTS, *_SCENE_SCRIPTS[replay._header.kind], "player")
    return Template(_source("page.html")).substitute(
        style=_source("style.css"),
        # Without "<", no name can end the script element or open a comment in it.
        recording=json.dumps(_description(replay) | pack(replay)).replace("<", r"\u003c"),
        script="\n".join(_source(f"{name}.js") for name in scripts),
    )


def is_page(content: bytes) -> bool:
    """Whether a file starts as `page` starts one."""
    return content.startswith(_source("page.html").partition("$")[0].encode())


def notebook_output(replay: RecordedFight) -> str:
    """The page in a frame, which keeps its keys and styles apart from the notebook's."""
    # A sanitizer may print a frame as text, with its attributes, but it keeps a div and drops the
    # div's data. So the page travels on the line of text that the frame replaces once it loads.
    load = "this.onload=null;let t=this.previousSibling;this.srcdoc=t.dataset.page;t.remove()"
    return (
        f'<div class="enfilade-unplayed" data-page="{html.escape(page(replay))}">'
        f"{html.escape(repr(replay))} Run this cell to play it.</div>"
        '<iframe title="Replay player" sandbox="allow-scripts" allow="fullscreen *" '
        f'style="display: block; width: 100%; height: {NOTEBOOK_HEIGHT}px; box-sizing: border-box; '
        f'border: 1px solid #d9d5c9; border-radius: 8px" onload="{load}"></iframe>'
    )
