// The roster of a fight's tanks, and what follows from a tank's design.
#pragma once

#include "math/trig.h"
#include "state/settings.h"

enum { EF_MAX_TANKS = 16384 };

typedef struct {
    int32_t team;
} ef_roster_entry;

// The roster has a row for each tank, and is the parent of every other table with a row for each.
extern const ef_layout ef_roster_layout;

#define EF_TANK_LAYOUT(name, row, fields) EF_CHILD_LAYOUT(name, row, fields, "roster", 1)
#define EF_TANK_OR_NONE .low = -1, .indexes = "roster"

// Of the circle round the hull.
static inline double ef_hull_radius(const ef_tank_design *design) {
    return ef_length((ef_vec2){design->length, design->width}) / 2;
}

// How far a hull may turn from a gun while shells still ricochet off its side and miss its engine.
// With flat damage, turning only makes it a wider target.
static inline double ef_safe_angle(const ef_tank_design *design) {
    return design->flat_damage
               ? 0
               : ef_min(design->engine_guard_angle, EF_PI / 2 - design->ricochet_angle);
}

static inline bool ef_has_full_traverse(const ef_tank_design *design) {
    return design->traverse >= EF_TAU;
}

// The heading nearest to `wanted` that the barrel can take, on a hull with this heading.
static inline double ef_within_traverse(const ef_tank_design *design, double hull, double wanted) {
    double half = design->traverse / 2;
    double offset = ef_wrap_angle(wanted - hull);
    return fabs(offset) > half ? ef_wrap_angle(hull + copysign(half, offset)) : wanted;
}

// Where the barrel points after turning toward `wanted` for `dt` seconds, or with NaN after holding
// still. It keeps its bearing as the hull turns, until it meets the end of its arc. It never swings
// through the part that is outside the arc.
static inline double ef_turn_turret(const ef_tank_design *design, double hull, double barrel,
                                    double wanted, double dt) {
    double swing = design->turret_rate * dt;
    wanted = isnan(wanted) ? barrel : wanted;
    if (ef_has_full_traverse(design)) {
        return ef_turn_toward(barrel, wanted, swing);
    }
    double from = ef_wrap_angle(barrel - hull);
    double to = ef_clamp(ef_wrap_angle(wanted - hull), from - swing, from + swing);
    return ef_wrap_angle(hull + ef_clamp(to, -design->traverse / 2, design->traverse / 2));
}

// When a gun that fires now will next be loaded. Shots come only at frames, so one that is fired in
// the frame nearest to when it was due counts from then, or the frame rate would change the rate of
// fire.
static inline double ef_next_loaded_time(const ef_tank_design *design, double due, double now,
                                         double dt) {
    return (fabs(now - due) < dt && design->reload_time > dt ? due : now) + design->reload_time;
}

// The room that a path leaves beyond that circle.
static inline double ef_path_margin(const ef_tank_design *design) {
    return ef_min(design->path_margin, ef_max(design->length, design->width) / 32);
}

// The radius that its path map must be made for.
static inline double ef_path_radius(const ef_tank_design *design) {
    return ef_hull_radius(design) + ef_path_margin(design);
}
