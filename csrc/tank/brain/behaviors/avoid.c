// An unarmed tank keeps away from the enemies that its platoon remembers, and goes on with its
// orders by a way round them. Where that gets it nowhere, it takes its chance on the direct road.
#include "tank/brain/behaviors/behavior.h"

#include "geometry/sight.h"
#include "tank/brain/driver.h"

#define STRIDE 0.5     // Radians round the enemy between the tank and its goal.
#define GUN_MARGIN 1.1 // It keeps this many gun ranges away, up to twice the threat range.
#define GOAL_SHARE 0.8 // An enemy near the goal gets this share of its distance from that.
#define PATIENCE 12.0  // Seconds without getting any nearer, beyond the drive round.
#define BAN_TIME 20.0

typedef struct {
    ef_watchdog progress;
    ef_ban ban;
} detour;

static const ef_field fields[] = {
    EF_WATCHDOG_FIELDS(detour, progress),
    {EF_FIELD(detour, ban.until, EF_REAL)},
    {EF_FIELD(detour, ban.count, EF_INT)},
};

static const ef_layout layout = EF_MEMBER_LAYOUT("detours", detour, fields);

// The circle to keep out of. An enemy that stays put cannot keep the tank from its goal.
static ef_shape danger_of(const ef_crew *crew, const ef_contact *contact, ef_vec2 goal) {
    const ef_crew *enemy = &crew->brain->crews[contact->unit];
    double least = crew->platoon->doctrine->threat_range;
    double radius = ef_clamp(GUN_MARGIN * enemy->design->gun_range, least, 2 * least);
    ef_vec2 center = ef_xy(contact->position);
    bool is_coming = contact->is_watched &&
                     ef_dot(ef_xy(contact->velocity), ef_sub(crew->tank.position, center)) > 0;
    return ef_make_circle(
        center, is_coming ? radius : ef_min(radius, GOAL_SHARE * ef_distance(center, goal)));
}

// The nearest circle that the way ahead runs into in view of its enemy. Its centre may be absent.
static ef_shape find_danger(const ef_crew *crew, ef_vec2 goal) {
    const ef_memory *memory = &crew->platoon->memory;
    ef_vec2 at = crew->tank.position;
    ef_shape nearest = {.center = EF_NOWHERE};
    for (const ef_contact *contact = memory->contacts;
         contact < memory->contacts + memory->row_count; contact++) {
        if (contact->unit < 0) {
            continue;
        }
        ef_shape danger = danger_of(crew, contact, goal);
        double distance = ef_distance(at, danger.center);
        if (!(distance >= ef_distance(at, nearest.center)) &&
            ef_line_touches(&danger, (ef_line){at, goal, 0}) &&
            (crew->assignment == EF_AVOIDING ||
             ef_is_clear(crew->brain->world, (ef_line){at, danger.center, 0}, EF_BLOCKS_SHOTS))) {
            nearest = danger;
        }
    }
    return nearest;
}

// The next point round the circle, or the nearest to that where the tank can drive.
static ef_vec2 way_round(ef_crew *crew, ef_shape danger, ef_vec2 goal) {
    double bearing = ef_turn_toward(ef_bearing(danger.center, crew->tank.position),
                                    ef_bearing(danger.center, goal), STRIDE);
    double radius = 1.05 * danger.radius;
    ef_vec2 point = ef_advance(danger.center, ef_direction(bearing), radius);
    point = ef_is_in_range(point) ? ef_nearest_free(crew->map, point, radius / 2) : EF_NOWHERE;
    return !ef_is_absent(point) && ef_are_connected(crew->map, ef_crew_origin(crew), point)
               ? point
               : EF_NOWHERE;
}

static void amend(detour *own, ef_crew *crew, ef_order *order) {
    double now = ef_crew_time(crew);
    ef_vec2 goal = ef_is_absent(order->goal) ? crew->tank.position : order->goal;
    ef_shape danger = find_danger(crew, goal);
    if (ef_is_absent(danger.center) || ef_is_ruled_out(&own->ban, now)) {
        return;
    }
    if (crew->assignment != EF_AVOIDING && ef_has_stalled(&own->progress, now, 4 * PATIENCE)) {
        ef_note_progress(&own->progress, now);
    }
    ef_note_distance_left(&own->progress, now, ef_distance(crew->tank.position, goal),
                          crew->radius);
    ef_vec2 point = way_round(crew, danger, goal);
    if (ef_has_stalled(&own->progress, now, PATIENCE + ef_crew_driving_time(crew, danger.radius))) {
        ef_rule_out(&own->ban, now, BAN_TIME);
        ef_note_progress(&own->progress, own->ban.until);
    } else if (!ef_is_absent(point)) {
        *order = ef_order_to_drive(EF_AVOIDING, point);
    }
}

static void review(const ef_situation *situation, void *state, ef_order *orders) {
    const ef_platoon *platoon = situation->leader->platoon;
    for (int32_t member = 0; platoon->stance->move != EF_OBEY && member < platoon->count;
         member++) {
        ef_crew *crew = platoon->crews[member];
        if (!ef_crew_is_armed(crew) && ef_crew_is_alive(crew) && ef_crew_can_move(crew) &&
            ef_has_trait(orders[member].activity, EF_CARRIES_OUT_ORDERS) &&
            !ef_has_trait(orders[member].activity, EF_KEEPS_FORMATION)) {
            amend((detour *)state + member, crew, &orders[member]);
        }
    }
}

const ef_behavior ef_avoid_behavior = {
    {"Keeping away", EF_MOOD_EVADING, "It has no gun, so it goes round the enemy."},
    .state = &layout,
    .review = review,
};
