#include "brain/slots.h"

#include "tactics/formation.h"

// Where Bravo's leader trails the last rank of Alpha, in radii.
#define ECHELON_BEHIND 3.0
#define ECHELON_ASIDE 5.5

const ef_crew *ef_guide_of(const ef_crew *crew) {
    const int32_t *leaders = crew->platoon->leaders;
    int32_t guide = leaders[crew->section];
    guide = guide == crew->index ? leaders[EF_ALPHA] : guide;
    return guide < 0 || guide == crew->index ? NULL : &crew->brain->crews[guide];
}

void ef_assign_slots(const ef_platoon *platoon, double heading, bool mirrored, ef_vec2 *slots) {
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
        if (!ef_crew_is_alive(crew)) {
            continue;
        }
        const ef_crew *guide = ef_guide_of(crew);
        size_t rank = ranks[crew->section]++;
        if (!guide) {
            continue;
        }
        ef_vec2 echelon = {alpha_depth - ECHELON_BEHIND * crew->radius,
                           -ECHELON_ASIDE * crew->radius};
        ef_vec2 offset = rank > 0 ? pattern[rank] : echelon;
        offset.y = mirrored ? -offset.y : offset.y;
        alpha_depth = crew->section == EF_ALPHA ? ef_min(alpha_depth, offset.x) : alpha_depth;
        slots[member] = ef_add(guide->tank.position, ef_rotate(offset, facing));
    }
}
