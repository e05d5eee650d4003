"""Saves a fight for the LÖVE game and the C# example, as village.save."""

import enfilade as ef

level = ef.village()
west, east = level.markers["west"], level.markers["east"]
battle = ef.Battle(level.world)
battle.add_platoon("blue", west, objective=east, skill="ace")
battle.add_platoon("red", east, heading=3.14, objective=west, doctrine=ef.Doctrine(pin_range=500))
battle.start().save("village.save")
