// A tank in a crossfire drives out through the widest gap that is open.
#include "tank/brain/behaviors/positions.h"

#include "tactics/escape.h"
#include "tank/brain/driver.h"

typedef struct {
    ef_vec2 goal;
    double until;
    bool backs;
} escape;

static const ef_field fields[] = {
    {EF_FIELD(escape, goal, EF_REAL)},
    {EF_FIELD(escape, until, EF_REAL)},
    {EF_FIELD(escape, backs, EF_FLAG)},
};

static const ef_layout layout = EF_MEMBER_LAYOUT("escapes", escape, fields);

static bool begin(escape *own, const ef_crew *crew, const ef_threats *threats) {
    const ef_doctrine *doctrine = crew->platoon->doctrine;
    ef_escape_settings settings = {doctrine->threat_range, doctrine->crossfire_span,
                                   doctrine->probe_length, doctrine->probe_angle, crew->radius};
    ef_escape_scratch scratch;
    ef_vec2 origin = ef_crew_origin(crew);
    ef_escape way = ef_plan_escape(crew->brain->world, origin, threats->positions, threats->count,
                                   &settings, &scratch);
    if (way.found) {
        own->goal = ef_advance(origin, ef_direction(way.heading), doctrine->probe_length);
        own->backs = ef_lies_behind(crew, own->goal);
        own->until = ef_crew_time(crew) + EF_LEEWAY +
                     2.5 * ef_crew_driving_time(crew, doctrine->probe_length);
    }
    return way.found;
}

// After each run the behaviour declines once, so that a tank still in a crossfire may hedgehog.
static bool give_order(const ef_situation *situation, ef_crew *crew, void *state, ef_order *order) {
    escape *own = (escape *)state + crew->member;
    bool runs = false;
    if (ef_is_committed(crew, EF_ESCAPING)) {
        runs = ef_crew_time(crew) < own->until && !ef_driver_has_settled(crew, own->goal) &&
               ef_distance(crew->tank.position, own->goal) >= crew->radius;
    } else if (crew->platoon->tactics->escape && ef_should_evade(crew) &&
               crew->assignment != EF_HEDGEHOG) {
        runs = begin(own, crew, &situation->threats);
    }
    if (runs) {
        *order = ef_order_to_drive(EF_ESCAPING, own->goal);
        order->reverses = own->backs;
    }
    return runs;
}

const ef_behavior ef_escape_behavior = {
    {"Escaping", EF_MOOD_EVADING, "It is in a crossfire, and makes for the widest open gap.",
     EF_EVADES | EF_WITHDRAWS},
    .state = &layout,
    .give_order = give_order,
};
