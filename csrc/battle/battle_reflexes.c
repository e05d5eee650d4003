// What a tank does in a crossfire: escape, then take cover, and as a last resort the hedgehog.
#include "battle/battle.h"

#include "tactics/armor.h"
#include "tactics/cover.h"
#include "tactics/escape.h"

// Seconds beyond the plain driving time that a tank persists with a leg.
#define LEEWAY 2.5

// Holds ef_escape_scratch_bytes(EF_CONTACTS).
typedef struct {
    ef_wide room[3 * (EF_CONTACTS + 1)];
} escape_scratch;

double ef_fighting_heading(const ef_battle *battle, const ef_tank *tank,
                           const ef_threats *threats) {
    const ef_platoon *platoon = ef_platoon_of(battle, tank);
    ef_vec2 threat = tank->target >= 0 ? tank->mark : ef_nearest_threat(threats, tank->position);
    double offset = platoon->tactics.hull_angling ? platoon->doctrine.hull_offset : 0;
    return ef_is_absent(threat) ? tank->heading
                                : ef_hull_angle(tank->position, tank->heading, threat, offset);
}

static void begin(ef_battle *battle, ef_tank *tank, ef_behavior reflex, ef_vec2 refuge) {
    double speed = ef_max(ef_platoon_of(battle, tank)->tank.top_speed, 1);
    tank->reflex = reflex;
    tank->stage = 0;
    tank->refuge = tank->via = refuge;
    tank->reflex_until = battle->now + LEEWAY + 1.5 * ef_distance(tank->position, refuge) / speed;
    tank->hook_slot = EF_NOWHERE;
}

static size_t count_numbers(const double *padded) {
    size_t count = 0;
    while (count < EF_COVER_STEPS && !isnan(padded[count])) {
        count++;
    }
    return count;
}

typedef struct {
    const ef_path_map *map;
    ef_path_search *search;
} roads;

static double drive(void *context, ef_vec2 from, ef_vec2 to) {
    const roads *own = context;
    return ef_path_length(own->map, own->search, from, to);
}

// For the replay player. Explaining a search never changes its result.
static void note_candidates(ef_battle *battle, const ef_tank *tank, const ef_cover_search *search) {
    enum { SPOTS = EF_COVER_STEPS * EF_COVER_STEPS };
    ef_vec2 points[SPOTS];
    int64_t unused_counts[2][SPOTS];
    double unused_terms[3][SPOTS];
    double scores[SPOTS];
    ef_search_cover(search,
                    &(ef_cover_report){points, unused_counts[0], unused_counts[1], unused_terms[0],
                                       unused_terms[1], unused_terms[2], scores});
    for (size_t i = 0; i < search->spot_count; i++) {
        ef_report(battle, EF_NOTE_COVER, tank, -1, points[i], scores[i]);
    }
}

// Spots are scored by the real drive, since a near one may be behind a long wall.
static ef_vec2 find_cover(ef_battle *battle, const ef_tank *tank, double heading,
                          const ef_threats *threats) {
    const ef_doctrine *doctrine = &ef_platoon_of(battle, tank)->doctrine;
    ef_cover_settings settings = {{doctrine->cover_rings, doctrine->cover_angles,
                                   count_numbers(doctrine->cover_rings),
                                   count_numbers(doctrine->cover_angles)},
                                  doctrine->hidden_weight,
                                  doctrine->distance_weight,
                                  ef_radius_of(battle, tank) + EF_PATH_MARGIN};
    ef_cover_search search = {
        .world = battle->world,
        .settings = &settings,
        .position = ef_free_origin(battle, tank),
        .threats = threats->positions,
        .threat_count = threats->count,
        .spot_count = settings.pattern.ring_count * settings.pattern.angle_count,
        .escape_heading = heading,
        .drive = drive,
        .context = &(roads){ef_map_of(battle, tank), battle->searches[tank->platoon]},
    };
    if (battle->simulation->logs_events) {
        note_candidates(battle, tank, &search);
    }
    return ef_search_cover(&search, NULL).point;
}

static void begin_hedgehog(ef_battle *battle, ef_tank *tank, const ef_threats *threats) {
    const ef_tank_design *design = &ef_platoon_of(battle, tank)->tank;
    ef_stance stance = ef_plan_hedgehog(battle, tank, threats);
    begin(battle, tank, EF_HEDGEHOG, stance.position);
    tank->via = stance.via;
    tank->stance = stance.heading;
    double way = ef_distance(tank->position, stance.via) + ef_distance(stance.via, stance.position);
    double speed = design->reverse_speed > 0 ? design->reverse_speed : design->top_speed;
    tank->reflex_until += LEEWAY + way / ef_max(speed, 1);
}

// `heading` is the way out, or NaN for a tank that is trapped.
static void seek_shelter(ef_battle *battle, ef_tank *tank, double heading,
                         const ef_threats *threats, bool in_crossfire) {
    const ef_tactics *tactics = &ef_platoon_of(battle, tank)->tactics;
    ef_vec2 cover =
        tactics->cover && !isnan(heading) ? find_cover(battle, tank, heading, threats) : EF_NOWHERE;
    if (!ef_is_absent(cover)) {
        begin(battle, tank, EF_COVERING, cover);
    } else if (tactics->hedgehog && in_crossfire) {
        begin_hedgehog(battle, tank, threats);
    } else {
        // With nothing to be done, it fights on for a while before it looks again.
        tank->reflex = EF_HOLDING;
        tank->reflex_until = battle->now + LEEWAY;
    }
}

static void begin_escape(ef_battle *battle, ef_tank *tank, const ef_threats *threats) {
    const ef_platoon *platoon = ef_platoon_of(battle, tank);
    const ef_doctrine *doctrine = &platoon->doctrine;
    ef_escape_settings settings = {doctrine->threat_range, doctrine->crossfire_span,
                                   doctrine->probe_length, doctrine->probe_angle,
                                   .radius = ef_radius_of(battle, tank)};
    escape_scratch scratch;
    ef_vec2 origin = ef_free_origin(battle, tank);
    ef_escape way = ef_plan_escape(battle->world, origin, threats->positions, threats->count,
                                   &settings, &scratch);
    ef_report(battle, EF_CROSSFIRE, tank, -1, tank->position, EF_TAU - tank->escape_gap);
    if (way.found && platoon->tactics.escape) {
        begin(battle, tank, EF_ESCAPING,
              ef_advance(origin, ef_direction(way.heading), doctrine->probe_length));
        tank->stance = way.heading;
    } else {
        seek_shelter(battle, tank, way.heading, threats, true);
    }
}

// A hedgehog must be exact, unless something stops it a little sooner.
static bool has_reached(const ef_battle *battle, const ef_tank *tank, ef_vec2 point) {
    double radius = ef_radius_of(battle, tank);
    double distance = ef_distance(tank->position, point);
    if (tank->reflex == EF_HEDGEHOG) {
        return distance < EF_PARKING_ERROR * radius ||
               (distance < radius && tank->stalled > 1 && fabs(tank->speed) < 10);
    }
    return distance < radius || ef_has_settled(battle, tank, point);
}

static void advance_reflex(ef_battle *battle, ef_tank *tank, const ef_threats *threats,
                           bool in_crossfire) {
    const ef_platoon *platoon = ef_platoon_of(battle, tank);
    bool overdue = battle->now >= tank->reflex_until;
    if (!platoon->tactics.commitment && !in_crossfire) {
        tank->reflex = EF_HOLDING;
    }
    if (tank->reflex == EF_HOLDING) {
        if (in_crossfire && (overdue || !platoon->tactics.commitment)) {
            begin_escape(battle, tank, threats);
        }
    } else if (tank->reflex == EF_ESCAPING) {
        if (overdue || has_reached(battle, tank, tank->refuge)) {
            seek_shelter(battle, tank, tank->stance, threats, in_crossfire);
        }
    } else if (tank->stage == 2) {
        tank->reflex = overdue || threats->count == 0 ? EF_HOLDING : tank->reflex;
    } else {
        if (tank->stage == 0 && has_reached(battle, tank, tank->via)) {
            tank->stage = 1;
            tank->stalled = 0;
        }
        if (overdue || (tank->stage == 1 && has_reached(battle, tank, tank->refuge))) {
            tank->stage = 2;
            tank->reflex_until = battle->now + platoon->doctrine.shelter_time;
        }
    }
}

static ef_order reflex_order(const ef_battle *battle, const ef_tank *tank,
                             const ef_threats *threats) {
    ef_behavior reflex = (ef_behavior)tank->reflex;
    if (reflex != EF_ESCAPING && reflex != EF_COVERING && reflex != EF_HEDGEHOG) {
        return ef_stand(EF_HOLDING, tank->heading);
    }
    if (tank->stage == 2) {
        return ef_stand(reflex, reflex == EF_HEDGEHOG ? tank->stance
                                                      : ef_fighting_heading(battle, tank, threats));
    }
    ef_order order = ef_go(reflex, tank->stage == 0 ? tank->via : tank->refuge, tank);
    order.reverses =
        reflex == EF_HEDGEHOG && ef_platoon_of(battle, tank)->tank.reverse_speed > 0 &&
        (tank->stage == 1 || ef_dot(ef_sub(order.goal, tank->position), tank->facing) < 0);
    return order;
}

void ef_react_to_crossfire(ef_battle *battle, ef_platoon *platoon, const ef_threats *threats,
                           ef_order *orders) {
    ef_tank *tanks = &battle->tanks[platoon->first];
    bool found[EF_PLATOON_SIZE];
    bool crossfire[EF_PLATOON_SIZE];
    double headings[EF_PLATOON_SIZE];
    double gaps[EF_PLATOON_SIZE];
    double spans[EF_PLATOON_SIZE];
    escape_scratch scratch;
    ef_surroundings units = {EF_COLUMN(tanks, position), ef_shared(&threats->positions[0].x),
                             threats->count, ef_shared(&platoon->doctrine.threat_range),
                             ef_shared(&platoon->doctrine.crossfire_span)};
    ef_escape_arc((size_t)platoon->count, &units,
                  (ef_escape_arcs){found, headings, gaps, spans, crossfire}, &scratch);
    for (int32_t member = 0; member < platoon->count; member++) {
        ef_tank *tank = &tanks[member];
        tank->escape_heading = tank->alive ? headings[member] : EF_NAN;
        tank->escape_gap = tank->alive && found[member] ? gaps[member] : EF_NAN;
        if (tank->alive && !tank->manual && platoon->tank.top_speed > 0) {
            advance_reflex(battle, tank, threats, crossfire[member]);
        } else {
            tank->reflex = EF_HOLDING;
        }
        orders[member] = reflex_order(battle, tank, threats);
    }
}
