// A fight is the one object behind Python's Brain and simulations and the C library's enf_fight.
// All that both can do to a fight is implemented and checked in this folder, and they only convert
// their arguments and results.
//
// A tank fight is either a battle, which has our physics and a winner, or a brain, which is only
// the crews (each tank's AI) for a game with its own physics. Either way its state is one
// simulation: a set of tables, with a row for each tank, platoon, waypoint and so on (see
// state/fields.h).
//
// A fight of ships is likewise a dogfight or a brain. squadrons.h makes and changes one.
//
// setup.h makes a fight, changes.h changes one, directing.h directs its crews, reading.h asks about
// one, and save/game.h stores one. docs/concepts/glossary.md has the words that these use.
// A function that takes an ef_interrupt may have to prepare paths, which can take long.
#pragma once

#include "fight/battlefield.h"
#include "fight/teams.h"
#include "ship/dogfight/dogfight.h"
#include "tank/battle/battle.h"

// A function that makes a fight starts from a zeroed one. Free it whether or not that succeeds.
typedef struct {
    ef_simulation *simulation;
    ef_battlefield battlefield;
    ef_teams teams;
    // Text that a saved dogfight keeps for Python: its names, and a game's own data.
    ef_buffer scene;
    bool is_busy; // One of Python's threads is stepping or changing it without the GIL.
} ef_fight;

// Finishes a fight that has its level, its teams, and a simulation whose tables are filled in:
// checks that they fit together, and prepares its paths.
bool ef_open_fight(ef_fight *fight, ef_interrupt interrupt, ef_error *error);

// An independent fight in the same state, with the same events.
bool ef_copy_fight(ef_fight *copy, const ef_fight *original, ef_error *error);

void ef_free_fight(ef_fight *fight);

// How many tanks or ships it has, with those that are absent or removed.
static inline size_t ef_unit_count(const ef_fight *fight) {
    return fight->simulation->tables[EF_UNITS].count;
}

static inline bool ef_has_tanks(const ef_fight *fight) {
    return !ef_is_of_ships(fight->simulation->simulator);
}

// The parts of a tank fight. A change to the fight may move them, so ask again after one.
static inline ef_battle *ef_battle_of(const ef_fight *fight) {
    return fight->simulation->cache;
}

static inline ef_dogfight *ef_dogfight_of(const ef_fight *fight) {
    return fight->simulation->cache;
}

// NULL if there is none of this name.
const ef_simulator *ef_simulator_named(const char *name);

// The kinds of fight, as flags.
enum {
    EF_BATTLE = 1 << 0,
    EF_BRAIN = 1 << 1,
    EF_DOGFIGHT = 1 << 2,
    EF_SHIP_BRAIN = 1 << 3,
    EF_OF_TANKS = EF_BATTLE | EF_BRAIN,
    EF_OF_SHIPS = EF_DOGFIGHT | EF_SHIP_BRAIN,
    EF_ANY_FIGHT = EF_OF_TANKS | EF_OF_SHIPS,
};

// Whether the fight is of one of these kinds.
bool ef_check_kind(const ef_fight *fight, unsigned kinds, ef_error *error);
