// Whom each member of a group shoots at, and how long it takes to react.
#pragma once

#include "math/random.h"
#include "mind/contacts.h"
#include "state/settings.h"

// One round of choosing targets. The members choose in turn, and each sees how many guns are on
// each enemy already, so that the group spreads its fire.
typedef struct {
    ef_memory memory;
    size_t max_guns;           // This many guns are enough for one enemy.
    double overkill_penalty;   // An enemy counts as this much farther off for each gun beyond that.
    int64_t guns[EF_CONTACTS]; // How many members have chosen each contact. Start it zeroed.
} ef_target_round;

// One member's turn. It takes the nearest enemy among the rows that `candidates` has a bit for.
// `preference` has a distance for each row, by which that enemy counts as nearer. Returns NULL if
// there is no enemy to choose.
const ef_contact *ef_take_target(ef_target_round *round, ef_vec3 position, int32_t candidates,
                                 const double *preference);

// Keeps the bits of the candidates that tie for the highest value in `ranks`, such as a priority.
int32_t ef_highest_ranked(int32_t candidates, const double *ranks);

// The seconds from choosing a target to being ready to fire at it.
double ef_draw_reaction_time(const ef_skill *skill, ef_random *random);
