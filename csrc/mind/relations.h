// Who is hostile to whom. Every question of sides goes through ef_relation_between.
//
// A relation holds both ways, and does not pass on: a friend's friend may be an enemy. Teams are
// hostile unless a game says otherwise, so the table has a row only for each pair that it has
// named.
#pragma once

#include "state/simulation.h"

typedef enum {
    EF_HOSTILE,
    EF_NEUTRAL,  // Never a target or a threat. Units keep it out of their line of fire.
    EF_FRIENDLY, // The same, and they share roads and contacts. A team is friendly to itself.
} ef_relation;

enum { EF_MAX_TEAMS = 4096 };

// Its rows are sorted by their teams. A simulation starts with none.
extern const ef_layout ef_relation_layout;

// For two different teams. Call ef_relation_between, which is quicker.
ef_relation ef_look_up_relation(const ef_table *relations, int32_t team, int32_t other);

static inline ef_relation ef_relation_between(const ef_table *relations, int32_t team,
                                              int32_t other) {
    if (team == other) {
        return EF_FRIENDLY;
    }
    return relations->count == 0 ? EF_HOSTILE : ef_look_up_relation(relations, team, other);
}

// Checks its arguments, and changes nothing unless it succeeds. It may move the table's rows.
bool ef_write_relation(ef_simulation *simulation, int32_t team, int32_t other, int32_t relation,
                       ef_error *error);

// The teams that are still in a fight. Set `count` to 0 to begin.
typedef struct {
    size_t count;
    int32_t teams[EF_MAX_TEAMS];
} ef_survivors;

// Call it for each unit that is in play. Returns false if the team is hostile to one that was added
// before, in which case the fight goes on.
bool ef_add_survivor(ef_survivors *survivors, const ef_table *relations, int32_t team);

// Call this after each tick, so that a war is remembered once peace is made.
void ef_note_hostilities(ef_table *relations);

// Whether any two of the teams are hostile, or were in some tick.
bool ef_has_had_war(const ef_table *relations, int32_t team_count);

// Whether a team has had no enemy, although others have. It cannot win.
bool ef_is_bystander(const ef_table *relations, int32_t team, int32_t team_count);

// The first of the survivors that has had an enemy, or -1 if only bystanders are left.
int32_t ef_find_winner(const ef_survivors *survivors, const ef_table *relations,
                       int32_t team_count);
