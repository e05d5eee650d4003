#include "tank/brain/slots.h"

#include "tactics/formation.h"

// Where Bravo's leader trails the last rank of Alpha, in radii.
#define ECHELON_BEHIND 3.0
#define ECHELON_ASIDE 5.5

const ef_crew *ef_leader_of(const ef_platoon *platoon) {
    int32_t leader = platoon->leaders[platoon->leaders[EF_ALPHA] < 0 ? EF_BRAVO : EF_ALPHA];
    return leader < 0 ? NULL : &platoon->crews[0]->brain->crews[leader];
}

void ef_assign_slots(const ef_platoon *platoon, ef_vec2 anchor, double heading, bool mirrored,
                     ef_vec2 *slots) {
    ef_formation formation = {(ef_formation_kind)platoon->formation, platoon->spacing,
                              platoon->doctrine->wedge_depth};
    ef_vec2 pattern[EF_SECTION_SIZE];
    ef_formation_slots(formation, (ef_vec2){0, 0}, 0, EF_SECTION_SIZE, pattern);
    ef_vec2 facing = ef_direction(heading);
    size_t ranks[2] = {0, 0};
    // Even behind a line, there must be room to cross between the sections.
    double alpha_depth = -EF_LAY_BY * platoon->crews[0]->radius;
    for (int32_t member = 0; member < platoon->count; member++) {
        const ef_crew *crew = platoon->crews[member];
        slots[member] = crew->tank.position;
        // A tank that comes before its section's leader cannot move.
        int32_t leader = platoon->leaders[crew->section];
        if (!ef_crew_is_alive(crew) || leader < 0 || member < crew->brain->crews[leader].member) {
            continue;
        }
        size_t rank = ranks[crew->section]++;
        ef_vec2 offset = pattern[rank];
        bool heads_bravo = rank == 0 && crew->section == EF_BRAVO && ranks[EF_ALPHA] > 0;
        if (heads_bravo) {
            offset = (ef_vec2){alpha_depth - ECHELON_BEHIND * crew->radius,
                               -ECHELON_ASIDE * crew->radius};
        }
        offset.y = mirrored ? -offset.y : offset.y;
        alpha_depth = ef_min(alpha_depth, offset.x);
        slots[member] = ef_add(anchor, ef_rotate(offset, facing));
        if (heads_bravo) {
            anchor = crew->manual ? crew->tank.position : slots[member];
        }
    }
}
