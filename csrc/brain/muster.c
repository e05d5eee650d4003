#include "brain/muster.h"

#include "brain/driver.h"
#include "brain/slots.h"

// These distances are in radii of the tank.
#define POST_REACH 8.0  // How far a platoon's post may be from free ground.
#define SLOT_REACH 24.0 // How far from its slot a wingman may start.

static bool is_vacant(const ef_crew *crew, ef_vec2 spot) {
    const ef_brain *brain = crew->brain;
    double room = ef_path_radius(crew->design);
    for (const ef_crew *other = brain->crews; other < brain->crews + brain->crew_count; other++) {
        double apart = room + other->radius;
        if (other != crew && ef_crew_is_alive(other) &&
            ef_distance_squared(spot, other->tank.position) < apart * apart) {
            return false;
        }
    }
    return true;
}

// A wingman must not start on the far side of a wall from its leader.
static bool is_near_by_road(const ef_crew *crew, ef_vec2 post, ef_vec2 spot) {
    double drive = ef_path_length(crew->map, crew->search, post, spot);
    return drive <= 1.5 * ef_distance(post, spot) + 4 * crew->radius;
}

// Tries the slot, and then widening rings round it, each from behind the tank.
static ef_vec2 find_spot(const ef_crew *crew, ef_vec2 post, ef_vec2 slot) {
    double step = crew->radius / 2;
    for (int ring = 0; ring <= 2 * SLOT_REACH; ring++) {
        int spots = ring == 0 ? 1 : 6 * ring;
        for (int i = 0; i < spots; i++) {
            ef_vec2 outward = ef_direction(crew->tank.heading + EF_PI + EF_TAU * i / spots);
            ef_vec2 spot = ef_advance(slot, outward, ring * step);
            if (ef_magnitude(spot) <= EF_MAX_COORDINATE && is_vacant(crew, spot)) {
                spot = ef_nearest_free(crew->map, spot, step);
                if (!ef_is_absent(spot) && is_vacant(crew, spot) &&
                    is_near_by_road(crew, post, spot)) {
                    return spot;
                }
            }
        }
    }
    return EF_NOWHERE;
}

const char *ef_muster_platoon(ef_platoon *platoon) {
    const ef_crew *leader = platoon->crews[0];
    ef_vec2 post = ef_nearest_free(leader->map, platoon->post, POST_REACH * leader->radius);
    if (ef_is_absent(post)) {
        return "a platoon's position has no free spot near it";
    }
    platoon->leaders[EF_ALPHA] = leader->index;
    int32_t alpha = ef_alpha_size(platoon);
    platoon->leaders[EF_BRAVO] = alpha < platoon->count ? platoon->members[alpha] : -1;

    // Slots follow from where the leaders stand, so they are worked out afresh for each tank.
    double heading = platoon->post_heading;
    for (int32_t member = 0; member < platoon->count; member++) {
        ef_crew *crew = platoon->crews[member];
        crew->present = true;
        crew->tank = (ef_unit){.position = post,
                               .heading = heading,
                               .turret_heading = heading,
                               .health = crew->design->health,
                               .hit_from = EF_NAN,
                               .loaded = true};
        crew->travel = ef_direction(heading);
        ef_vec2 slots[EF_PLATOON_SIZE];
        ef_assign_slots(platoon, heading, false, slots);
        crew->tank.position = find_spot(crew, post, slots[member]);
        if (ef_is_absent(crew->tank.position)) {
            return "there is no room for all of a platoon's tanks near its position";
        }
        ef_driver_let_go(crew);
    }
    return NULL;
}
