"""The fights that the tests of the library and of saved games share."""

import enfilade as ef

SKIRMISH_SEED = 7


def skirmish():
    """The programs build this one for themselves."""
    obstacles = [
        ef.boxes((1000, 300), (200, 120), 0.4),
        ef.polygon([(900, 600), (1200, 650), (1000, 850)]),
    ]
    battle = ef.Battle(ef.World(obstacles, bounds=(0, 0, 2000, 1000)))
    battle.add_platoon("blue", (300, 500), objective=(1700, 500))
    battle.add_platoon("red", (1700, 500), heading=3, skill="ace")
    return battle


def skirmish_hash():
    return skirmish().run(seed=SKIRMISH_SEED).state_hash


def yard():
    """Every kind of shape. Obstacles 0 and 1 are crates, and 4 is a door."""
    outline = [(1300, 750), (1600, 750), (1600, 950), (1300, 950)]
    obstacles = [
        ef.boxes([(1000, 440), (1000, 560), (600, 150)], (50, 90), (0, 0.1, 1)),
        ef.circles((700, 800), 70, blocks=ef.Blocks.SIGHT),
        ef.walls([(1000, 0), (1000, 800)], [(1000, 200), (1000, 1000)], thickness=12),
        ef.polygon(outline, holes=[[(1400, 800), (1500, 800), (1450, 900)]]),
    ]
    return ef.World(obstacles, bounds=(0, 0, 2000, 1000), y_down=True).with_changeable(4)


def siege(time_limit=60):
    """A door, crates, two waves, mixed tanks and tuned settings."""
    battle = ef.Battle(yard(), time_limit=time_limit)
    battle.add_destructibles([0, 1], 20)
    tanks = [ef.Tank(), ef.Tank(length=50, width=30, top_speed=180), ef.Tank(front_armor=110)]
    battle.add_platoon("blå", (300, 500), objective=(1700, 500), tank=tanks, skill="elite")
    doctrine = ef.Doctrine(cover_rings=(100, 250), max_guns=2)
    patrol = [(1700, 300), (1300, 500)]
    battle.add_platoon("red", (1700, 500), heading=3, count=5, patrol=patrol, doctrine=doctrine)
    tactics = ef.Tactics(hook=False)
    battle.add_platoon(
        "blå", (200, 800), count=2, arrival=12, objective=(1700, 500), tactics=tactics
    )
    return battle
