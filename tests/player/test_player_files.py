import html.parser
import subprocess
import sys

import numpy as np
import pytest
from benchmarks.suites.player import long_battle
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from nbconvert.filters import clean_html
from PIL import Image, ImageSequence
from staged_fights import AWKWARD, MARKUP, raid, siege, standoff, village_battle
from watching import middle_of, places_of

import enfilade as ef
from enfilade._palette import team_colors
from enfilade._replay.player import page, words
from enfilade._state_layout import layout_of
from enfilade.plot import TEAM_COLORS, battle_tracks


def frames_of(path):
    """Each frame's pixels, and the milliseconds that they last together."""
    with Image.open(path) as gif:
        shown = [(f.convert("RGB"), f.info["duration"]) for f in ImageSequence.Iterator(gif)]
    return [np.asarray(frame) for frame, _ in shown], sum(duration for _, duration in shown)


def test_three_minutes_of_sixteen_tanks_take_under_five_megabytes():
    replay = long_battle().run()
    assert (replay.duration, replay.alive[-1].sum()) == (180, 16)
    assert np.sum(replay.events["kind"] == "fired") > 500
    assert len(replay._repr_html_().encode()) < 5_000_000


def test_a_notebook_shows_the_page_that_is_saved(tmp_path):
    replay, tags = village_battle(MARKUP, AWKWARD), {}
    parser = html.parser.HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.update({tag: dict(attributes)})
    parser.feed(replay._repr_html_())
    replay.save_html(tmp_path / "replay.html")
    assert list(tags) == ["div", "iframe"]
    assert tags["div"]["data-page"] == (tmp_path / "replay.html").read_text(encoding="utf-8")


def test_a_sanitized_export_shows_a_few_words_and_not_the_pages_source():
    shown = []
    parser = html.parser.HTMLParser()
    parser.handle_data = shown.append
    parser.feed(clean_html(village_battle()._repr_html_()))
    assert "Run this cell" in "".join(shown)
    assert len("".join(shown)) < 500


@pytest.mark.parametrize("fight", [village_battle, raid])
def test_a_loaded_replay_gives_the_same_page(fight, tmp_path):
    fight().save(tmp_path / "replay.npz")
    assert ef.Replay.load(tmp_path / "replay.npz")._repr_html_() == fight()._repr_html_()


def test_the_page_is_made_without_matplotlib(tmp_path):
    standoff().save(tmp_path / "replay.npz")
    script = (
        "import sys, enfilade as ef; ef.Replay.load('replay.npz').save_html('replay.html');"
        "assert 'matplotlib' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)


@pytest.mark.parametrize("kind", ["battle", "dogfight"])
def test_every_behavior_and_event_has_its_words(kind):
    fields, event_kinds, _ = layout_of(kind)
    assert set(words.BEHAVIORS[kind]) == set(
        fields["crews.behavior" if kind == "battle" else "pilots.behavior"].labels
    )
    assert set(words.EVENTS[kind]) == {name for name in event_kinds if "note:" not in name}


def test_a_failed_save_leaves_the_old_page(tmp_path, monkeypatch):
    def run_out_of_memory(replay):
        raise MemoryError

    path = tmp_path / "replay.html"
    path.write_text("old")
    monkeypatch.setattr(page, "pack", run_out_of_memory)
    with pytest.raises(MemoryError):
        standoff().save_html(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_gif_shows_the_part_asked_for_at_its_speed(tmp_path):
    village_battle().save_gif(tmp_path / "part.gif", start=1, end=5, speed=10, width=333)
    frames, milliseconds = frames_of(tmp_path / "part.gif")
    assert (len(frames), frames[0].shape[1], milliseconds) == (9, 333, 400 + 2000)
    blue_before, blue_after = (middle_of(frames[i][20:], TEAM_COLORS[0]) for i in (0, -1))
    assert blue_after[0] > blue_before[0] + 15  # It drives east.


@pytest.mark.parametrize("y_down", [False, True])
def test_a_gif_is_the_right_way_up(y_down, tmp_path):
    standoff(y_down).save_gif(tmp_path / "still.gif", start=3, end=np.inf)
    (frame,), _ = frames_of(tmp_path / "still.gif")
    blue, red = (middle_of(frame[30:], color) for color in TEAM_COLORS[:2])
    across, down = red - blue
    assert down / across == pytest.approx(1 / 3 if y_down else -1 / 3, abs=0.02)


@pytest.mark.parametrize(
    ("teams", "indices"),
    [
        (["us", "them"], [0, 1]),
        (["us", " BLUE ", "Green", "them"], [1, 0, 2, 3]),
        (["red", "orange", "yellow"], [1, 0, 4]),
        ([*"abcdef", "blue"], [1, 2, 3, 4, 5, 0, 0]),
    ],
)
def test_a_team_named_for_a_color_gets_it_and_the_others_take_the_rest(teams, indices):
    assert team_colors(teams) == [TEAM_COLORS[index] for index in indices]


def test_gifs_and_tracks_draw_a_team_named_red_in_red(tmp_path):
    replay = standoff(teams=("Red", "rebels"))
    replay.save_gif(tmp_path / "still.gif", end=0)
    (frame,), _ = frames_of(tmp_path / "still.gif")
    blue, red = (middle_of(frame[30:], color) for color in TEAM_COLORS[:2])
    assert red[0] < blue[0]
    ax = battle_tracks(replay, ax=Figure().add_subplot())
    (track,) = (line for line in ax.collections if line.get_label().startswith("Red"))
    assert to_hex(track.get_color()[0]) == TEAM_COLORS[1]


def test_tracks_name_every_team_in_their_legend():
    ax = battle_tracks(standoff(teams=("_blue", "$red$")), ax=Figure().add_subplot())
    labels = "\n".join(text.get_text() for text in ax.legend().get_texts())
    assert "_blue: 1 of 1 left" in labels
    assert r"\$red\$: 1 of 1 left" in labels


def test_a_dogfights_gif_moves(tmp_path):
    raid().save_gif(tmp_path / "raid.gif", end=4, speed=40)
    frames, _ = frames_of(tmp_path / "raid.gif")
    first, last = (middle_of(frames[i][30:], TEAM_COLORS[1]) for i in (0, -1))
    assert np.hypot(*(last - first)) > 20


def test_a_rock_drifts_in_a_gif(tmp_path):
    def rock_in_gif(start, velocity, end):
        fight = ef.Dogfight(time_limit=4)
        for x in (-400, 400):  # They only frame the picture.
            fight.add_squadron("blue", (x, 0, 0), count=1, objective=(x, 0, -400))
        fight.add_rocks([(start, 0, -150)], [(30, 30, 30)], velocity=[(velocity, 0, 0)])
        fight.run().save_gif(tmp_path / "rock.gif", end=end, speed=80)
        frames, _ = frames_of(tmp_path / "rock.gif")
        red, _, blue = frames[-1][30:].astype(int).T
        return np.median(np.argwhere(red > blue + 4), axis=0)  # Only a rock is warm in colour.

    first, last = rock_in_gif(-100, 0, end=0), rock_in_gif(100, 0, end=0)
    assert np.hypot(*(last - first)) > 20
    assert rock_in_gif(-100, 50, end=4) == pytest.approx(last, abs=3)


def test_a_gif_does_not_read_a_name_as_mathematics(tmp_path):
    village_battle("$\\oops{$", MARKUP).save_gif(tmp_path / "named.gif", end=0)
    (frame,), _ = frames_of(tmp_path / "named.gif")
    assert (
        middle_of(frame[:30], TEAM_COLORS[0], 30)[0] < middle_of(frame[:30], TEAM_COLORS[1], 30)[0]
    )


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"start": -1}, ValueError, "start must be from 0"),
        ({"start": 4}, ValueError, "at 3 s, not 4"),
        ({"start": 2, "end": 1}, ValueError, "at 1 s, not 2"),
        ({"end": np.nan}, ValueError, "end must be a number of seconds, not nan"),
        ({"end": "1"}, TypeError, "end must be a number"),
        ({"speed": 0}, ValueError, "speed must be"),
        ({"speed": np.inf}, ValueError, "speed must be"),
        ({"width": 640.5}, ValueError, "width must be"),
        ({"width": 10**6}, ValueError, "width must be"),
        ({"speed": 0.01, "width": 2000}, ValueError, "limit of 1e9 pixels"),
    ],
)
def test_a_refused_gif_leaves_the_old_one(options, error, message, tmp_path):
    path = tmp_path / "replay.gif"
    path.write_text("old")
    with pytest.raises(error, match=message):
        standoff().save_gif(path, **options)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_gif_shows_worlds_that_change_and_tanks_that_come_and_go(tmp_path):
    def look(seconds):
        siege().save_gif(tmp_path / "frame.gif", start=seconds, end=seconds)
        with Image.open(tmp_path / "frame.gif") as gif:
            pixels = np.asarray(gif.convert("RGB"))[40:]  # Below the caption.
        shown = [len(places_of(pixels, TEAM_COLORS[team])) > 0 for team in (1, 2)]
        return len(places_of(pixels, "#5a5753", 3)), shown

    two_boxes, shown = look(0.5)
    assert (two_boxes > 2000, shown) == (True, [False, False])
    assert look(2.5) == (pytest.approx(two_boxes / 2, rel=0.1), [True, False])
    assert look(3.5) == (pytest.approx(two_boxes * 1.5, rel=0.1), [False, True])
    assert look(6) == (pytest.approx(0, abs=100), [True, False])
