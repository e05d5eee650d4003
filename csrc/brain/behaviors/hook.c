// Bravo's hook: its slots on the enemy's flank, and the way there.
#include "brain/behaviors/behavior.h"

#include "brain/navigator.h"
#include "tactics/command.h"

enum { DETOUR_BEARINGS = 8, DETOUR_RINGS = 2, MOST_CORNERS = 32 };

#define HOOK_TIME 20.0  // Seconds before it is given up.
#define HELD_UP 0.5     // Seconds without progress after which a tank looks for another way.
#define HOOK_STRIDE 0.5 // Radians of the stand-off circle between a hooking tank and its goal.
#define DETOUR_STEP 6.0 // In radii, between the rings of points that a detour may go through.

typedef struct {
    ef_vec2 center; // Absent unless Bravo has been sent round.
    double until;
    ef_vec2 slots[EF_PLATOON_SIZE];   // Absent unless that tank is on its way there.
    ef_vec2 detours[EF_PLATOON_SIZE]; // Absent unless it is going round by this point.
} hook;

static const ef_field fields[] = {
    {EF_FIELD(hook, center, EF_REAL), EF_MAYBE_NAN},
    {EF_FIELD(hook, until, EF_REAL)},
    {EF_FIELD(hook, slots, EF_REAL), EF_MAYBE_NAN},
    {EF_FIELD(hook, detours, EF_REAL), EF_MAYBE_NAN},
};

static const ef_layout layout = EF_PLATOON_LAYOUT("hooks", hook, fields);

static ef_vec2 mean_of(const ef_vec2 *points, size_t count) {
    ef_vec2 sum = {0, 0};
    for (size_t i = 0; i < count; i++) {
        sum = ef_add(sum, points[i]);
    }
    return ef_scale(sum, 1 / (double)count);
}

// A slot in a wall moves to free ground. One that is a long way round by road is not worth it.
static ef_vec2 usable_slot(const ef_crew *crew, ef_vec2 slot, double standoff) {
    const ef_path_map *map = crew->map;
    slot = ef_nearest_free(map, slot, standoff / 3);
    double drive = ef_path_length(map, crew->search, ef_crew_origin(crew), slot);
    return drive < EF_PI * standoff ? slot : EF_NOWHERE;
}

static void begin_hook(hook *own, const ef_crew *leader, const ef_threats *threats) {
    const ef_platoon *platoon = leader->platoon;
    ef_vec2 positions[2][EF_PLATOON_SIZE] = {0};
    ef_crew *hammer[EF_PLATOON_SIZE];
    size_t counts[2] = {0, 0};
    for (int32_t member = 0; member < platoon->count; member++) {
        ef_crew *crew = platoon->crews[member];
        int section = crew->section;
        if (ef_crew_is_alive(crew) && section == 1) {
            hammer[counts[1]] = crew;
        }
        if (ef_crew_is_alive(crew)) {
            positions[section][counts[section]++] = crew->tank.position;
        }
    }
    const ef_doctrine *doctrine = platoon->doctrine;
    double radius = leader->radius;
    ef_crescent_settings settings = {doctrine->standoff, doctrine->flank_angle,
                                     doctrine->slot_angle, doctrine->separation,
                                     ef_bounds_grow(leader->brain->world->bounds, -radius)};
    ef_vec2 slots[EF_PLATOON_SIZE] = {0};
    own->center = mean_of(threats->positions, threats->count);
    own->until = ef_crew_time(leader) + HOOK_TIME;
    ef_flank_crescent(own->center, mean_of(positions[0], counts[0]),
                      mean_of(positions[1], counts[1]), counts[1], &settings, slots);
    for (size_t i = 0; i < counts[1]; i++) {
        own->slots[hammer[i]->member] = usable_slot(hammer[i], slots[i], doctrine->standoff);
        own->detours[hammer[i]->member] = EF_NOWHERE;
        if (!ef_is_absent(own->slots[hammer[i]->member])) {
            ef_crew_log(hammer[i], EF_BEGAN_HOOK, -1, own->slots[hammer[i]->member], 0);
        }
    }
}

// The length of a drive, or infinity if it runs into a tank of Alpha, which paths know nothing of.
static double drive_past_alpha(const ef_crew *crew, ef_line way) {
    const ef_platoon *platoon = crew->platoon;
    ef_vec2 points[MOST_CORNERS];
    ef_path path = ef_find_path(crew->map, crew->search, way.start, way.end, points, MOST_CORNERS);
    for (int32_t member = 0; member < ef_alpha_size(platoon); member++) {
        const ef_crew *other = platoon->crews[member];
        ef_shape disc = ef_make_circle(other->tank.position, 1.5 * crew->radius);
        for (size_t i = 1; ef_crew_is_alive(other) && i < ef_min_size(path.count, MOST_CORNERS);
             i++) {
            if (ef_line_touches(&disc, (ef_line){points[i - 1], points[i], 0})) {
                return EF_INF;
            }
        }
    }
    return path.count > 0 ? path.length : EF_INF;
}

// The point to go through for the shortest drive that avoids Alpha; absent if none is worth it.
static ef_vec2 find_detour(const hook *own, const ef_crew *crew, ef_vec2 origin) {
    ef_vec2 best = EF_NOWHERE;
    double least = EF_PI * crew->platoon->doctrine->standoff;
    double step = DETOUR_STEP * crew->radius;
    for (int ring = 1; ring <= DETOUR_RINGS; ring++) {
        for (int i = 0; i < DETOUR_BEARINGS; i++) {
            ef_vec2 outward = ef_direction(crew->tank.heading + EF_TAU * i / DETOUR_BEARINGS);
            ef_vec2 via =
                ef_nearest_free(crew->map, ef_advance(origin, outward, ring * step), step / 2);
            double drive = drive_past_alpha(crew, (ef_line){origin, via, 0});
            if (drive + ef_distance(via, own->slots[crew->member]) < least) {
                drive += drive_past_alpha(crew, (ef_line){via, own->slots[crew->member], 0});
                best = drive < least ? via : best;
                least = ef_min(least, drive);
            }
        }
    }
    return best;
}

// Held up behind Alpha, it takes another street. Returns false if there is none.
static bool finds_a_way(hook *own, ef_crew *crew) {
    if (ef_distance(crew->tank.position, own->detours[crew->member]) < 2 * crew->radius) {
        own->detours[crew->member] = EF_NOWHERE;
    }
    if (crew->stalled < HELD_UP) {
        return true;
    }
    ef_line way = {ef_crew_origin(crew),
                   ef_is_absent(own->detours[crew->member]) ? own->slots[crew->member]
                                                            : own->detours[crew->member],
                   0};
    if (drive_past_alpha(crew, way) < EF_INF) {
        return true;
    }
    own->detours[crew->member] = find_detour(own, crew, way.start);
    return !ef_is_absent(own->detours[crew->member]);
}

static ef_vec2 next_goal(hook *own, ef_crew *crew) {
    const ef_platoon *platoon = crew->platoon;
    bool has_stopped = crew->behavior == EF_HOOKING && ef_is_absent(crew->goal);
    if (ef_is_absent(own->slots[crew->member]) || ef_is_absent(own->center) ||
        ef_crew_time(crew) >= own->until || has_stopped ||
        ef_distance(crew->tank.position, own->slots[crew->member]) < crew->radius ||
        !finds_a_way(own, crew)) {
        own->slots[crew->member] = EF_NOWHERE;
        return EF_NOWHERE;
    }
    if (!ef_is_absent(own->detours[crew->member])) {
        return own->detours[crew->member];
    }
    double bearing = ef_bearing(own->center, crew->tank.position);
    double slot_bearing = ef_bearing(own->center, own->slots[crew->member]);
    double next = ef_turn_toward(bearing, slot_bearing, HOOK_STRIDE);
    ef_vec2 point = ef_advance(own->center, ef_direction(next), platoon->doctrine->standoff);
    // Among obstacles the circle cannot be driven, and a path to the slot does better.
    bool drives_round = next != slot_bearing && !ef_navigator_has_path(crew) &&
                        ef_crew_can_drive(crew, crew->tank.position, point);
    return drives_round ? point : own->slots[crew->member];
}

static bool give_order(const ef_situation *situation, ef_crew *crew, void *state, ef_order *order) {
    hook *own = state;
    own->center = situation->threats.count > 0 ? own->center : EF_NOWHERE;
    *order = ef_order_to_drive(EF_HOOKING, next_goal(own, crew));
    return !ef_is_absent(order->goal);
}

static void review(const ef_situation *situation, void *state, ef_order *orders) {
    hook *own = state;
    const ef_crew *leader = situation->leader;
    const ef_platoon *platoon = leader->platoon;
    bool alpha_is_pinned = false;
    for (int32_t member = 0; member < platoon->count; member++) {
        alpha_is_pinned |= member < ef_alpha_size(platoon) && orders[member].activity == EF_PINNED;
        own->slots[member] =
            orders[member].activity == EF_HOOKING ? own->slots[member] : EF_NOWHERE;
    }
    if (alpha_is_pinned && platoon->tactics->hook && leader->design->top_speed > 0 &&
        platoon->leaders[EF_BRAVO] >= 0 && ef_is_absent(own->center)) {
        begin_hook(own, leader, &situation->threats);
    }
}

const ef_behavior ef_hook_behavior = {&layout, give_order, review};
