#include "mind/targeting.h"

#include "tactics/command.h"

#define HESITATION 0.3 // A reaction takes up to this share more or less than the skill's time.

const ef_contact *ef_take_target(ef_target_round *round, ef_vec3 position, int32_t candidates,
                                 const double *preference) {
    const ef_contact *contacts = round->memory.contacts;
    ef_vec3 positions[EF_CONTACTS];
    bool is_candidate[EF_CONTACTS];
    size_t count = 0;
    for (; candidates >> count; count++) {
        positions[count] = contacts[count].position;
        is_candidate[count] = (candidates >> count & 1) && contacts[count].unit >= 0;
    }
    ef_targets targets = {&positions[0].x,         3,          preference, count, round->max_guns,
                          round->overkill_penalty, round->guns};
    int64_t row = ef_choose_target(&targets, position, is_candidate);
    return row < 0 ? NULL : &contacts[row];
}

int32_t ef_highest_ranked(int32_t candidates, const double *ranks) {
    int32_t best = 0;
    double highest = -EF_INF;
    for (int row = 0; candidates >> row; row++) {
        if ((candidates >> row & 1) && ranks[row] >= highest) {
            best = (ranks[row] == highest ? best : 0) | 1 << row;
            highest = ranks[row];
        }
    }
    return best;
}

double ef_draw_reaction_time(const ef_skill *skill, ef_random *random) {
    return skill->reaction_time * (1 + ef_random_between(random, -HESITATION, HESITATION));
}
