#include "tactics/formation.h"

#include "math/trig.h"

// As (ahead, aside) of the leader.
static ef_vec2 slot_offset(ef_formation formation, size_t slot) {
    if (formation.kind == EF_COLUMN) {
        return (ef_vec2){-formation.spacing * (double)slot, 0};
    }
    if (formation.kind == EF_LINE) {
        size_t file = (slot + 1) / 2;
        return (ef_vec2){0, (slot % 2 ? formation.spacing : -formation.spacing) * (double)file};
    }
    // A chain of diamonds: a point, two wings, the next point.
    static const double sides[] = {0, 1, -1};
    size_t rank = 2 * (slot / 3) + (slot % 3 != 0);
    return (ef_vec2){-formation.depth * (double)rank, formation.spacing * sides[slot % 3]};
}

void ef_formation_slots(ef_formation formation, ef_vec2 leader, double heading, size_t count,
                        ef_vec2 *slots) {
    ef_vec2 facing = ef_direction(heading);
    ef_vec2 origin = ef_is_absent(leader) ? EF_NOWHERE : leader;
    for (size_t i = 0; i < count; i++) {
        slots[i] = ef_add(origin, ef_rotate(slot_offset(formation, i), facing));
    }
}

ef_leash ef_leash_speed(ef_leash leader, const ef_vec2 *positions, const ef_vec2 *slots,
                        const bool *exempt, size_t count, const ef_leash_settings *settings) {
    if (count == 0 || ef_is_absent(positions[0])) {
        return (ef_leash){EF_NAN, false};
    }
    double slack = leader.waiting ? settings->formed_distance : settings->stray_distance;
    for (size_t i = 1; i < count && !exempt[0]; i++) {
        if (!exempt[i] && ef_distance(positions[i], slots[i]) > slack) {
            return (ef_leash){ef_min(settings->waiting_speed, leader.speed), true};
        }
    }
    return (ef_leash){leader.speed, false};
}
