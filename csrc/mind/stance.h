// A group's stance: how far it may leave its orders to fight, and whom it may fire at.
#pragma once

#include "mind/orders.h"
#include "mind/relations.h"

typedef enum {
    EF_ROAM,   // It leaves its orders to fight anywhere.
    EF_DEFEND, // It fights, but goes after nothing that is far from its post or its road.
    EF_OBEY,   // It neither stops nor turns aside for an enemy.
} ef_move_stance;

typedef enum { EF_FIRE_FREE, EF_RETURN_FIRE, EF_HOLD_FIRE } ef_fire_stance;

extern const char *const ef_move_stances[], *const ef_fire_stances[]; // Each ends with NULL.

enum { EF_ATTACKERS = 16 }; // The most attackers that a group remembers.

typedef struct {
    int32_t move, fire;
    // The units that have hit a member or fired toward one, and when each last did. They are noted
    // under every stance, since a game may change it at any time.
    int32_t attackers[EF_ATTACKERS];
    double attacked_at[EF_ATTACKERS];
} ef_stance;

// For a table with a row for each group. `units` is the name of the table of units.
// clang-format off
#define EF_STANCE_FIELDS(units)                                                                    \
    {EF_FIELD(ef_stance, move, EF_INT), .labels = ef_move_stances, .since = 3},                    \
    {EF_FIELD(ef_stance, fire, EF_INT), .labels = ef_fire_stances, .since = 3},                    \
    {EF_FIELD(ef_stance, attackers, EF_INT), 0, EF_LATER_INDEX(units)},                            \
    {EF_FIELD(ef_stance, attacked_at, EF_REAL), .since = 3}
// clang-format on

// In both of these, -1 leaves that half of the stance as it is. The first returns what is wrong, or
// NULL.
const char *ef_check_stance(int32_t move, int32_t fire);
void ef_write_stance(ef_stance *stance, int32_t move, int32_t fire);

// Whether a shot along the unit vector `barrel` counts as an attack on a unit at `offset` from the
// gun. It does within 10°.
bool ef_is_fired_at(ef_vec3 barrel, ef_vec3 offset);

// Notes an attack on the group. With no room left, it forgets the attacker of longest ago.
void ef_note_attacker(ef_stance *stance, int32_t unit, double now);

// The unit that attacked the group last, or -1.
int32_t ef_latest_attacker(const ef_stance *stance);

// Whether a group with these orders treats a unit as an enemy: it looks for it, and keeps it among
// its contacts. `relation` is between their teams.
static inline bool ef_is_enemy(const ef_route *orders, int32_t unit, ef_relation relation) {
    return unit == ef_quarry_of(orders) || (relation == EF_HOSTILE && unit != ef_ward_of(orders));
}

// Whether the group may fire at an enemy. Attacks from before the time `since` are forgiven.
bool ef_may_fire_at(const ef_stance *stance, const ef_route *orders, int32_t enemy, double priority,
                    double since);
