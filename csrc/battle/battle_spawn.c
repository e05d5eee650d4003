// Puts each tank on its slot, or on the nearest free spot.
#include "battle/battle.h"

// In radii of the tank: how far its platoon's post may be from free ground, and how far from its
// slot a wingman may start.
#define POST_REACH 8.0
#define SLOT_REACH 24.0

static bool is_vacant(const ef_battle *battle, const ef_tank *tank, ef_vec2 spot) {
    for (const ef_tank *other = battle->tanks; other < tank; other++) {
        double apart = ef_radius_of(battle, tank) + ef_radius_of(battle, other) + EF_PATH_MARGIN;
        if (ef_distance_squared(spot, other->position) < apart * apart) {
            return false;
        }
    }
    return true;
}

// A wingman must not start on the far side of a wall from its leader.
static bool is_near_by_road(ef_battle *battle, const ef_tank *tank, ef_vec2 post, ef_vec2 spot) {
    double drive =
        ef_path_length(ef_map_of(battle, tank), battle->searches[tank->platoon], post, spot);
    return drive <= 1.5 * ef_distance(post, spot) + 4 * ef_radius_of(battle, tank);
}

// Tries the slot, and then widening rings round it, each from behind the tank.
static ef_vec2 find_spot(ef_battle *battle, const ef_tank *tank, ef_vec2 post, ef_vec2 slot) {
    double step = ef_radius_of(battle, tank) / 2;
    for (int ring = 0; ring <= 2 * SLOT_REACH; ring++) {
        int spots = ring == 0 ? 1 : 6 * ring;
        for (int i = 0; i < spots; i++) {
            ef_vec2 outward = ef_direction(tank->heading + EF_PI + EF_TAU * i / spots);
            ef_vec2 spot = ef_advance(slot, outward, ring * step);
            if (is_vacant(battle, tank, spot)) {
                spot = ef_nearest_free(ef_map_of(battle, tank), spot, step);
                if (!ef_is_absent(spot) && is_vacant(battle, tank, spot) &&
                    is_near_by_road(battle, tank, post, spot)) {
                    return spot;
                }
            }
        }
    }
    return EF_NOWHERE;
}

static void man_tank(ef_tank *tank, const ef_platoon *platoon) {
    tank->alive = true;
    tank->health = platoon->tank.health;
    tank->heading = tank->turret_heading = tank->watch_heading = platoon->post_heading;
    tank->course = tank->formation_heading = platoon->post_heading;
    tank->facing = tank->travel = ef_direction(platoon->post_heading);
}

static const char *spawn_platoon(ef_battle *battle, ef_platoon *platoon) {
    ef_tank *tanks = &battle->tanks[platoon->first];
    ef_vec2 post = ef_nearest_free(ef_map_of(battle, tanks), platoon->post,
                                   POST_REACH * ef_radius_of(battle, tanks));
    if (ef_is_absent(post)) {
        return "a platoon's position has no free spot near it";
    }
    for (int32_t member = 0; member < platoon->count; member++) {
        man_tank(&tanks[member], platoon);
    }
    int32_t alpha = ef_alpha_size(platoon);
    platoon->leaders[0] = platoon->first;
    platoon->leaders[1] = alpha < platoon->count ? platoon->first + alpha : -1;

    // Slots follow from where the leaders stand, so they are worked out afresh for each tank.
    for (int32_t member = 0; member < platoon->count; member++) {
        ef_vec2 slots[EF_PLATOON_SIZE];
        ef_assign_slots(battle, platoon, slots);
        ef_vec2 spot = find_spot(battle, &tanks[member], post, member == 0 ? post : slots[member]);
        if (ef_is_absent(spot)) {
            return "there is no room for all of a platoon's tanks near its position";
        }
        tanks[member].position = tanks[member].anchor = spot;
    }
    return NULL;
}

const char *ef_spawn_tanks(ef_battle *battle) {
    const char *fault = NULL;
    for (size_t i = 0; !fault && i < battle->platoon_count; i++) {
        fault = spawn_platoon(battle, &battle->platoons[i]);
    }
    return fault;
}
