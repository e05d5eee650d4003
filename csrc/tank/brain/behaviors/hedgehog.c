// The last resort of a tank that can neither escape nor hide: it backs up to an obstacle, and
// fights from there with its hull angled.
#include "tank/brain/behaviors/positions.h"

#include "tactics/armor.h"
#include "tactics/hedgehog.h"

enum { LANES = 8 }; // The approach lanes to try, on each side of ef_hedgehog's stance.

// These distances are in radii of the tank.
#define PARKING_ERROR 0.025 // How far short of its stance it may stop.
#define LANE_WIDTH 0.25
#define OVERRUN 2.0
static const double run_ups[] = {1.0, 0.4, 1.6};

typedef enum { TO_VIA, TO_STANCE, STANDING } stage;

typedef struct {
    int32_t stage;
    ef_vec2 via, position;
    double heading, until;
} hedgehog;

static const ef_field fields[] = {
    {EF_FIELD(hedgehog, stage, EF_INT), 0, TO_VIA, STANDING},
    {EF_FIELD(hedgehog, via, EF_REAL)},
    {EF_FIELD(hedgehog, position, EF_REAL)},
    {EF_FIELD(hedgehog, heading, EF_REAL), 0, EF_ANY_ANGLE},
    {EF_FIELD(hedgehog, until, EF_REAL)},
};

static const ef_layout layout = EF_MEMBER_LAYOUT("hedgehogs", hedgehog, fields);

// Whether the hull's rear or a side would be within the gap of an obstacle.
static bool is_against_obstacle(const ef_crew *crew, ef_vec2 position, double heading) {
    const ef_platoon *platoon = crew->platoon;
    double gap = platoon->doctrine->hedgehog_gap - PARKING_ERROR * crew->radius;
    ef_vec2 facing = ef_direction(heading);
    ef_vec2 half = {crew->design->length / 2, crew->design->width / 2};
    ef_vec2 corners[] = {half, {-half.x, half.y}, {-half.x, -half.y}, {half.x, -half.y}};
    for (size_t i = 0; i + 1 < EF_COUNT_OF(corners); i++) {
        ef_line edge = {ef_add(position, ef_rotate(corners[i], facing)),
                        ef_add(position, ef_rotate(corners[i + 1], facing)), ef_max(gap, 0)};
        if (!ef_is_clear(crew->brain->world, edge, EF_BLOCKS_MOVEMENT)) {
            return true;
        }
    }
    return false;
}

// Looks for a lane near `place` along which the tank can reverse up to an obstacle, already angled.
static ef_hedgehog_stance back_in(const ef_crew *crew, ef_vec2 place, double heading,
                                  ef_vec2 attacker) {
    double offset = ef_crew_hull_offset(crew);
    double radius = crew->radius;
    ef_vec2 facing = ef_direction(heading);
    ef_vec2 origin = ef_crew_origin(crew);
    for (size_t i = 0; i < (2 * LANES + 1) * EF_COUNT_OF(run_ups); i++) {
        int turn = (int)(i / EF_COUNT_OF(run_ups));
        int lane = (turn + 1) / 2 * (turn % 2 ? 1 : -1);
        double run_up = run_ups[i % EF_COUNT_OF(run_ups)];
        ef_vec2 abreast = ef_advance(place, ef_perpendicular(facing), lane * LANE_WIDTH * radius);
        ef_line run = {ef_advance(abreast, facing, run_up * radius),
                       ef_advance(abreast, facing, -OVERRUN * radius), radius};
        ef_hit hit = ef_raycast(crew->brain->world, run, EF_BLOCKS_MOVEMENT);
        if (hit.fraction <= 1 && ef_crew_can_drive(crew, origin, run.start)) {
            double angled = ef_hull_angle(hit.point, heading, attacker, offset);
            if (!isnan(angled) && is_against_obstacle(crew, hit.point, angled)) {
                return (ef_hedgehog_stance){true, true, run.start, hit.point, angled};
            }
        }
    }
    return (ef_hedgehog_stance){.found = false};
}

// ef_hedgehog plans for the rectangular hull, but the tank collides as a circle. If something, such
// as a tree to one side, would stop the circle short, this looks for a stance that fits.
static ef_hedgehog_stance plan_stance(const ef_crew *crew, const ef_threats *threats) {
    const ef_platoon *platoon = crew->platoon;
    ef_hedgehog_settings settings = {.size = {crew->design->length, crew->design->width},
                                     .offset = ef_crew_hull_offset(crew),
                                     .gap = platoon->doctrine->hedgehog_gap,
                                     .reach = platoon->doctrine->hedgehog_reach};
    ef_hedgehog_stance stance =
        ef_hedgehog(crew->brain->world, crew->tank.position, crew->tank.heading, threats->positions,
                    threats->count, &settings);
    ef_line approach = {stance.via, stance.position, crew->radius};
    bool disc_fits = ef_is_clear(crew->brain->world, approach, EF_BLOCKS_MOVEMENT);
    if (!stance.found ||
        (disc_fits && is_against_obstacle(crew, stance.position, stance.heading))) {
        return stance;
    }
    // Try the side that ef_hedgehog chose first, and then the other.
    ef_vec2 attacker = ef_nearest_threat(threats, crew->tank.position);
    double mirrored = ef_wrap_angle(2 * ef_bearing(stance.position, attacker) - stance.heading);
    double headings[] = {stance.heading, mirrored};
    for (size_t i = 0; i < EF_COUNT_OF(headings) && !isnan(headings[i]); i++) {
        ef_hedgehog_stance fitted = back_in(crew, stance.position, headings[i], attacker);
        if (fitted.found) {
            return fitted;
        }
    }
    return stance;
}

static bool is_outnumbered(const ef_crew *crew, const ef_threats *threats) {
    ef_vec2 at = crew->tank.position;
    double range = crew->platoon->doctrine->threat_range;
    int odds = 0;
    for (size_t i = 0; i < threats->count; i++) {
        odds += ef_distance_squared(at, threats->positions[i]) <= range * range;
    }
    if (odds < 2) {
        return false;
    }
    const ef_hull_set *hulls = ef_brain_hulls(crew->brain);
    ef_hull_search near = ef_hulls_near(hulls, at, at, range);
    for (const ef_hull_entry *entry; (entry = ef_next_hull(&near));) {
        odds -= ef_crew_is_friend(crew, entry->team) && hulls->hulls[entry->tank].alive &&
                ef_distance_squared(at, entry->position) <= range * range;
    }
    return odds > 0;
}

// Whether the tank is outnumbered in a dead end, with obstacles behind it and to both sides.
static bool is_cornered(const ef_crew *crew, const ef_threats *threats) {
    if (!crew->senses->sees || crew->manual || !ef_crew_can_move(crew) ||
        !is_outnumbered(crew, threats)) {
        return false;
    }
    ef_vec2 origin = ef_crew_origin(crew);
    for (int eighths = -2; eighths <= 2; eighths++) {
        ef_vec2 way = ef_direction(crew->senses->escape_heading + eighths * (EF_PI / 4));
        if (ef_crew_can_drive(crew, origin,
                              ef_advance(origin, way, 2 * crew->platoon->doctrine->probe_length))) {
            return false;
        }
    }
    return true;
}

static void begin(hedgehog *own, const ef_crew *crew, const ef_threats *threats) {
    ef_hedgehog_stance stance = plan_stance(crew, threats);
    double way =
        ef_distance(crew->tank.position, stance.via) + ef_distance(stance.via, stance.position);
    double until = ef_crew_time(crew) + 2 * EF_LEEWAY + 3.5 * ef_crew_driving_time(crew, way);
    *own = (hedgehog){TO_VIA, stance.via, stance.position, stance.heading, until};
}

// The tank must reach the point exactly, unless something has stopped it just short.
static bool has_reached(const ef_crew *crew, ef_vec2 point) {
    double distance = ef_distance(crew->tank.position, point);
    return distance < PARKING_ERROR * crew->radius ||
           (distance < crew->radius && crew->agent->stalled > 1 &&
            ef_length(crew->tank.velocity) < crew->radius / 4);
}

static void advance_stage(hedgehog *own, ef_crew *crew) {
    if (own->stage == TO_VIA && has_reached(crew, own->via)) {
        own->stage = TO_STANCE;
        crew->agent->stalled = 0;
    }
    if (ef_crew_time(crew) >= own->until ||
        (own->stage == TO_STANCE && has_reached(crew, own->position))) {
        own->stage = STANDING;
        own->until = ef_crew_time(crew) + crew->platoon->doctrine->shelter_time;
    }
}

static bool give_order(const ef_situation *situation, ef_crew *crew, void *state, ef_order *order) {
    hedgehog *own = (hedgehog *)state + crew->member;
    if (!ef_is_committed(crew, EF_HEDGEHOG)) {
        if (!crew->platoon->tactics->hedgehog ||
            !(ef_should_evade(crew) || is_cornered(crew, &situation->fair_threats))) {
            return false;
        }
        begin(own, crew, &situation->threats);
    }
    // The danger has passed once the crew sees nobody, and knows of nobody near.
    if (!crew->senses->sees && isnan(crew->senses->escape_heading)) {
        return false;
    }
    if (own->stage != STANDING) {
        advance_stage(own, crew);
    }
    if (own->stage == STANDING) {
        *order = ef_order_to_stand(EF_HEDGEHOG, own->heading);
        return ef_crew_time(crew) < own->until;
    }
    *order = ef_order_to_drive(EF_HEDGEHOG, own->stage == TO_VIA ? own->via : own->position);
    order->is_exact = true;
    order->reverses = own->stage == TO_STANCE || ef_lies_behind(crew, own->via);
    return true;
}

const ef_behavior ef_hedgehog_behavior = {
    {"Hedgehog", EF_MOOD_EVADING, "With no way out or no cover, it guards its rear and fires back.",
     EF_EVADES | EF_HOLDS_GROUND},
    .state = &layout,
    .give_order = give_order,
};
