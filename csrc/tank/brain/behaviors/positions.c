#include "tank/brain/behaviors/positions.h"

#include "tactics/firing_position.h"
#include "tank/brain/navigator.h"

enum { RINGS = 2, BEARINGS = 28, MOST_PATHS = 4 };

// These distances are in radii of the tank.
#define SPOT_SPACING 2.6 // Between the spots of two tanks.
#define FIRING_LANE 1.3  // From a line of fire to a friend's centre.

double ef_measure_drive(void *crew, ef_vec2 from, ef_vec2 to) {
    const ef_crew *own = crew;
    return ef_path_length(own->map, own->search, from, to);
}

bool ef_is_beside(ef_line line, ef_vec2 point, double room) {
    ef_vec2 delta = ef_sub(line.end, line.start);
    ef_vec2 local = ef_unrotate(ef_sub(point, line.start), delta);
    double length_squared = ef_dot(delta, delta);
    return local.x > 0 && local.x < length_squared &&
           local.y * local.y < room * room * length_squared;
}

bool ef_has_line_of_fire(const ef_crew *crew, ef_vec2 spot, ef_vec2 enemy) {
    ef_line line = {spot, enemy, 0};
    const ef_hull_set *hulls = ef_brain_hulls(crew->brain);
    ef_hull_range near = ef_hulls_near(hulls, spot, enemy, FIRING_LANE * hulls->largest_radius);
    for (const ef_hull_entry *entry = near.begin; entry < near.end; entry++) {
        const ef_hull *hull = &hulls->hulls[entry->tank];
        bool is_friend = hull->alive && entry->team == crew->team && entry->tank != crew->index;
        if (is_friend ? ef_is_beside(line, entry->position, FIRING_LANE * hull->radius)
                      : !hull->alive && ef_hull_hides(&hull->shape, line)) {
            return false;
        }
    }
    return ef_is_clear(crew->brain->world, line, EF_BLOCKS_SIGHT | EF_BLOCKS_SHOTS);
}

bool ef_is_taken(const ef_situation *situation, const ef_crew *crew, ef_vec2 spot, ef_vec2 enemy) {
    for (int32_t member = 0; member < crew->platoon->count; member++) {
        ef_vec2 station = situation->stations[member];
        double lane = FIRING_LANE * crew->radius;
        if (member != crew->member && (ef_distance(station, spot) < SPOT_SPACING * crew->radius ||
                                       ef_is_beside((ef_line){spot, enemy, 0}, station, lane) ||
                                       (crew->platoon->crews[member]->target >= 0 &&
                                        ef_is_beside((ef_line){station, enemy, 0}, spot, lane)))) {
            return true;
        }
    }
    return false;
}

typedef struct {
    const ef_situation *situation;
    ef_crew *crew;
    ef_vec2 enemy;
    int paths;
} spot_search;

static bool allows(void *context, ef_vec2 spot) {
    const spot_search *own = context;
    const ef_crew *crew = own->crew;
    return own->paths < MOST_PATHS && ef_distance(spot, crew->tank.position) > crew->radius &&
           !ef_is_taken(own->situation, crew, spot, own->enemy) &&
           ef_has_line_of_fire(crew, spot, own->enemy);
}

static double drive(void *context, ef_vec2 from, ef_vec2 to) {
    spot_search *own = context;
    if (ef_crew_can_drive(own->crew, from, to)) {
        return ef_distance(from, to);
    }
    own->paths++;
    return ef_measure_drive(own->crew, from, to);
}

ef_vec2 ef_find_firing_spot(const ef_situation *situation, ef_crew *crew, ef_vec2 enemy,
                            double min_range, double max_range) {
    ef_firing_settings settings = {
        .min_range = ef_min(min_range, max_range),
        .max_range = max_range,
        .ring_count = RINGS,
        .bearing_count = BEARINGS,
        .distance_weight = 1,
        .radius = ef_path_radius(crew->design) + ef_path_margin(crew->design),
        .against = EF_BLOCKS_SIGHT | EF_BLOCKS_SHOTS,
    };
    // The preferred side is random. Two tanks that chose alike would circle a tree between them for
    // ever.
    ef_firing_search search = {
        .world = crew->brain->world,
        .settings = &settings,
        .position = ef_crew_origin(crew),
        .target = enemy,
        .prefers_lesser_bearing = ef_random_bits(&crew->random) & 1,
        .allows = allows,
        .drive = drive,
        .context = &(spot_search){situation, crew, enemy},
    };
    return ef_find_firing_position(&search).point;
}

bool ef_is_drive_clear(const ef_crew *crew, ef_vec2 spot) {
    ef_vec2 at = crew->tank.position;
    double distance = ef_distance(at, spot);
    return ef_crew_free_run(crew, ef_normalize(ef_sub(spot, at)), distance) >= distance;
}

bool ef_lies_behind(const ef_crew *crew, ef_vec2 goal) {
    return ef_dot(ef_sub(goal, crew->tank.position), ef_crew_facing(crew)) < 0;
}
