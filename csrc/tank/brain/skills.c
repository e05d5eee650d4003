#include "tank/brain/skills.h"

enum { RECRUIT, VETERAN, ACE, ELITE };

const char *ef_named_skill(size_t index, ef_skill *skill) {
    static const char *const names[] = {"recruit", "veteran", "ace", "elite"};
    ef_reset_row(&ef_skill_layout, skill);
    if (index == RECRUIT) {
        skill->lead = 0;
        skill->reaction_time = 1;
        skill->aim_error = 0.04;
    } else if (index >= ACE) {
        skill->lead = 1;
        skill->reaction_time = 0.25;
        skill->aim_error = 0.012;
    }
    if (index == ELITE) {
        skill->dodge = skill->adapt = skill->peek = true;
        skill->retreat_health = 0.3;
    }
    return index < EF_COUNT_OF(names) ? names[index] : NULL;
}
