#include "tank/battle/spawn.h"

#include "tank/brain/driver.h"
#include "tank/brain/slots.h"

// These distances are in radii of the tank.
#define POST_REACH 8.0  // How far a platoon's post may be from free ground.
#define SLOT_REACH 24.0 // How far from its slot a wingman may start.

bool ef_is_vacant(const ef_crew *crew, ef_vec2 spot, double margin, ef_occupants occupants) {
    const ef_brain *brain = crew->brain;
    for (int32_t member = 0; occupants.are_members && member < crew->member; member++) {
        const ef_crew *other = crew->platoon->crews[member];
        double apart = crew->radius + margin + other->radius;
        if (ef_distance_squared(spot, other->tank.position) < apart * apart) {
            return false;
        }
    }
    if (occupants.crowd) {
        ef_grid_search near = ef_agents_near(occupants.crowd, spot, crew->radius + margin);
        while (ef_next_in_grid(&near)) {
            const ef_agent *other = &occupants.crowd->agents[near.item];
            if (other->kind > EF_AGENT_DEBRIS && other->owner != crew &&
                ef_distance(spot, other->position) < crew->radius + margin + other->radius) {
                return false;
            }
        }
    }
    for (size_t i = 0; occupants.units && i < brain->crew_count; i++) {
        double apart = crew->radius + margin + brain->crews[i].radius;
        if (&brain->crews[i] != crew && occupants.units[i].health > 0 &&
            ef_distance_squared(spot, occupants.units[i].position) < apart * apart) {
            return false;
        }
    }
    return true;
}

// A wingman must not start on the far side of a wall from its leader.
static bool is_near_by_road(const ef_crew *crew, ef_vec2 anchor, ef_vec2 spot) {
    double drive = ef_path_length(crew->map, crew->search, anchor, spot);
    return drive <= 1.5 * ef_distance(anchor, spot) + 4 * crew->radius;
}

// Tries the spot itself, and then widening rings round it.
ef_vec2 ef_find_spot(const ef_crew *crew, ef_vec2 anchor, ef_vec2 wanted, double heading,
                     ef_occupants occupants) {
    double step = crew->radius / 2;
    double margin = ef_path_margin(crew->design);
    for (int ring = 0; ring <= 2 * SLOT_REACH; ring++) {
        int spots = ring == 0 ? 1 : 6 * ring;
        for (int i = 0; i < spots; i++) {
            ef_vec2 outward = ef_direction(heading + EF_PI + EF_TAU * i / spots);
            ef_vec2 spot = ef_advance(wanted, outward, ring * step);
            if (ef_is_in_range(spot) && ef_is_vacant(crew, spot, margin, occupants)) {
                spot = ef_nearest_free(crew->map, spot, step);
                if (!ef_is_absent(spot) && ef_is_vacant(crew, spot, margin, occupants) &&
                    (ef_is_absent(anchor) || is_near_by_road(crew, anchor, spot))) {
                    return spot;
                }
            }
        }
    }
    return EF_NOWHERE;
}

static const char *spawn_tank(ef_crew *crew, const ef_vec2 *position, ef_occupants occupants) {
    const ef_platoon *platoon = crew->platoon;
    ef_vec2 post =
        ef_nearest_free(crew->map, position ? *position : platoon->post, POST_REACH * crew->radius);
    if (ef_is_absent(post)) {
        return "a platoon's position has no free spot near it";
    }
    double heading = platoon->post_heading;
    crew->present = true;
    crew->tank = (ef_unit){.position = post,
                           .heading = heading,
                           .turret_heading = heading,
                           .health = crew->design->health,
                           .visibility = 1,
                           .hit_from = EF_NAN,
                           .loaded = true};
    // Slots follow from where the leader stands, so they are worked out afresh for each tank.
    ef_vec2 slots[EF_PLATOON_SIZE];
    ef_assign_slots(platoon, platoon->crews[0]->tank.position, heading, false, slots);
    ef_vec2 spot =
        ef_find_spot(crew, post, position ? post : slots[crew->member], heading, occupants);
    if (ef_is_absent(spot)) {
        return "there is no room for all of a platoon's tanks near its position";
    }
    crew->tank.position = spot;
    crew->post = position && platoon->route.count == 0 ? spot : EF_NOWHERE;
    return NULL;
}

const char *ef_find_starts(ef_platoon *platoon, const ef_vec2 *positions, bool comes_later) {
    ef_occupants occupants = {NULL, comes_later ? NULL : &platoon->crews[0]->brain->crowd, true};
    const char *fault = NULL;
    for (int32_t i = 0; !fault && i < platoon->count; i++) {
        fault = spawn_tank(platoon->crews[i], positions ? &positions[i] : NULL, occupants);
    }
    return fault;
}

const char *ef_spawn_platoon(ef_platoon *platoon, const ef_vec2 *positions, bool comes_later) {
    int32_t alpha = platoon->alpha_count;
    platoon->leaders[EF_ALPHA] = platoon->members[0];
    platoon->leaders[EF_BRAVO] = alpha < platoon->count ? platoon->members[alpha] : -1;
    const char *fault = ef_find_starts(platoon, positions, comes_later);
    for (int32_t i = 0; !fault && i < platoon->count; i++) {
        platoon->crews[i]->present = !comes_later;
        platoon->crews[i]->agent->travel = ef_direction(platoon->post_heading);
        ef_driver_let_go(platoon->crews[i]);
        if (comes_later) {
            platoon->crews[i]->assignment = platoon->crews[i]->behavior = EF_ABSENT;
        }
    }
    return fault;
}
