// Bravo's hook: its slots on the enemy's flank, and the way there.
#include "battle/battle.h"

#include "tactics/command.h"

enum { DETOUR_BEARINGS = 8, DETOUR_RINGS = 2, MOST_CORNERS = 32 };

#define HOOK_TIME 20.0  // Seconds before it is given up.
#define HELD_UP 0.5     // Seconds without progress after which a tank looks for another way.
#define HOOK_STRIDE 0.5 // Radians of the stand-off circle between a hooking tank and its goal.
#define DETOUR_STEP 6.0 // In radii, between the rings of points that a detour may go through.

static ef_vec2 mean_of(const ef_vec2 *points, size_t count) {
    ef_vec2 sum = {0, 0};
    for (size_t i = 0; i < count; i++) {
        sum = ef_add(sum, points[i]);
    }
    return ef_scale(sum, 1 / (double)count);
}

// A slot in a wall moves to free ground. One that is a long way round by road is not worth it.
static ef_vec2 usable_slot(ef_battle *battle, const ef_tank *tank, ef_vec2 slot, double standoff) {
    const ef_path_map *map = ef_map_of(battle, tank);
    slot = ef_nearest_free(map, slot, standoff / 3);
    double drive =
        ef_path_length(map, battle->searches[tank->platoon], ef_free_origin(battle, tank), slot);
    return drive < EF_PI * standoff ? slot : EF_NOWHERE;
}

void ef_begin_hook(ef_battle *battle, ef_platoon *platoon, const ef_threats *threats) {
    ef_vec2 positions[2][EF_PLATOON_SIZE] = {0};
    ef_tank *hammer[EF_PLATOON_SIZE];
    size_t counts[2] = {0, 0};
    for (int32_t member = 0; member < platoon->count; member++) {
        ef_tank *tank = &battle->tanks[platoon->first + member];
        int section = ef_section_of(battle, tank);
        if (tank->alive && section == 1) {
            hammer[counts[1]] = tank;
        }
        if (tank->alive) {
            positions[section][counts[section]++] = tank->position;
        }
    }
    const ef_doctrine *doctrine = &platoon->doctrine;
    double radius = ef_radius_of(battle, &battle->tanks[platoon->first]);
    ef_crescent_settings settings = {doctrine->standoff, doctrine->flank_angle,
                                     doctrine->slot_angle, doctrine->separation,
                                     ef_bounds_grow(battle->world->bounds, -radius)};
    ef_vec2 slots[EF_PLATOON_SIZE] = {0};
    platoon->hook_center = mean_of(threats->positions, threats->count);
    platoon->hook_until = battle->now + HOOK_TIME;
    ef_flank_crescent(platoon->hook_center, mean_of(positions[0], counts[0]),
                      mean_of(positions[1], counts[1]), counts[1], &settings, slots);
    for (size_t i = 0; i < counts[1]; i++) {
        hammer[i]->hook_slot = usable_slot(battle, hammer[i], slots[i], doctrine->standoff);
        hammer[i]->detour = EF_NOWHERE;
        if (!ef_is_absent(hammer[i]->hook_slot)) {
            ef_report(battle, EF_BEGAN_HOOK, hammer[i], -1, hammer[i]->hook_slot, 0);
        }
    }
}

// The length of a drive, or infinity if it runs into a tank of Alpha, which paths know nothing of.
static double drive_past_alpha(ef_battle *battle, const ef_tank *tank, ef_line way) {
    const ef_platoon *platoon = ef_platoon_of(battle, tank);
    ef_vec2 points[MOST_CORNERS];
    ef_path path = ef_find_path(ef_map_of(battle, tank), battle->searches[tank->platoon], way.start,
                                way.end, points, MOST_CORNERS);
    for (int32_t member = 0; member < ef_alpha_size(platoon); member++) {
        const ef_tank *other = &battle->tanks[platoon->first + member];
        ef_shape disc = ef_make_circle(other->position, 1.5 * ef_radius_of(battle, tank));
        for (size_t i = 1; other->alive && i < ef_min_size(path.count, MOST_CORNERS); i++) {
            if (ef_line_touches(&disc, (ef_line){points[i - 1], points[i], 0})) {
                return EF_INF;
            }
        }
    }
    return path.count > 0 ? path.length : EF_INF;
}

// The point to go through for the shortest drive that avoids Alpha; absent if none is worth it.
static ef_vec2 find_detour(ef_battle *battle, const ef_tank *tank, ef_vec2 origin) {
    ef_vec2 best = EF_NOWHERE;
    double least = EF_PI * ef_platoon_of(battle, tank)->doctrine.standoff;
    double step = DETOUR_STEP * ef_radius_of(battle, tank);
    for (int ring = 1; ring <= DETOUR_RINGS; ring++) {
        for (int i = 0; i < DETOUR_BEARINGS; i++) {
            ef_vec2 outward = ef_direction(tank->heading + EF_TAU * i / DETOUR_BEARINGS);
            ef_vec2 via = ef_nearest_free(ef_map_of(battle, tank),
                                          ef_advance(origin, outward, ring * step), step / 2);
            double drive = drive_past_alpha(battle, tank, (ef_line){origin, via, 0});
            if (drive + ef_distance(via, tank->hook_slot) < least) {
                drive += drive_past_alpha(battle, tank, (ef_line){via, tank->hook_slot, 0});
                best = drive < least ? via : best;
                least = ef_min(least, drive);
            }
        }
    }
    return best;
}

// Held up behind Alpha, it takes another street. Returns false if there is none.
static bool finds_a_way(ef_battle *battle, ef_tank *tank) {
    if (ef_distance(tank->position, tank->detour) < 2 * ef_radius_of(battle, tank)) {
        tank->detour = EF_NOWHERE;
    }
    if (tank->stalled < HELD_UP) {
        return true;
    }
    ef_line way = {ef_free_origin(battle, tank),
                   ef_is_absent(tank->detour) ? tank->hook_slot : tank->detour, 0};
    if (drive_past_alpha(battle, tank, way) < EF_INF) {
        return true;
    }
    tank->detour = find_detour(battle, tank, way.start);
    return !ef_is_absent(tank->detour);
}

ef_vec2 ef_hook_goal(ef_battle *battle, const ef_platoon *platoon, ef_tank *tank) {
    bool has_stopped = tank->behavior == EF_HOOKING && ef_is_absent(tank->goal);
    if (ef_is_absent(tank->hook_slot) || ef_is_absent(platoon->hook_center) ||
        battle->now >= platoon->hook_until || has_stopped ||
        ef_distance(tank->position, tank->hook_slot) < ef_radius_of(battle, tank) ||
        !finds_a_way(battle, tank)) {
        tank->hook_slot = EF_NOWHERE;
        return EF_NOWHERE;
    }
    if (!ef_is_absent(tank->detour)) {
        return tank->detour;
    }
    double bearing = ef_bearing(platoon->hook_center, tank->position);
    double slot_bearing = ef_bearing(platoon->hook_center, tank->hook_slot);
    double next = ef_turn_toward(bearing, slot_bearing, HOOK_STRIDE);
    ef_vec2 point =
        ef_advance(platoon->hook_center, ef_direction(next), platoon->doctrine.standoff);
    // Among obstacles the circle cannot be driven, and a path to the slot does better.
    bool drives_round = next != slot_bearing && tank->waypoint < 0 &&
                        ef_tank_can_drive(battle, tank, tank->position, point);
    return drives_round ? point : tank->hook_slot;
}
