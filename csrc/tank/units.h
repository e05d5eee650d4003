// The two records that cross between a brain and the physics: what each tank is, and what it does.
#pragma once

#include "state/fields.h"

typedef struct {
    ef_vec2 position; // Absent for a tank that is not there.
    ef_vec2 velocity;
    double heading, turret_heading;
    double health;     // 0 or less for a wreck.
    double visibility; // From 0 to 1: the share of their range at which others see it.
    // These two cover the time since the last report.
    double hit_from; // The heading toward whoever hit it, or NaN.
    bool fired;
    bool loaded;
} ef_unit;

// The fields of an ef_unit that is the member `unit` of a row. `flags` go to those that replays
// show, and `place_flags` to the position as well.
#define EF_UNIT_FIELDS(row, unit, flags, place_flags)                                              \
    {EF_NAMED_FIELD("position", row, unit position, EF_REAL), (flags) | (place_flags),             \
     EF_ANY_PLACE},                                                                                \
        {EF_NAMED_FIELD("velocity", row, unit velocity, EF_REAL), 0, EF_ANY_PLACE},                \
        {EF_NAMED_FIELD("heading", row, unit heading, EF_REAL), flags, EF_ANY_ANGLE},              \
        {EF_NAMED_FIELD("turret_heading", row, unit turret_heading, EF_REAL), flags,               \
         EF_ANY_ANGLE},                                                                            \
        {EF_NAMED_FIELD("health", row, unit health, EF_REAL), flags},                              \
        {EF_NAMED_FIELD("visibility", row, unit visibility, EF_REAL),                              \
         0,                                                                                        \
         0,                                                                                        \
         1,                                                                                        \
         .since = 3,                                                                               \
         .before = 1},                                                                             \
        {EF_NAMED_FIELD("hit_from", row, unit hit_from, EF_REAL), EF_MAYBE_NAN, EF_ANY_ANGLE},     \
        {EF_NAMED_FIELD("fired", row, unit fired, EF_FLAG)}, {                                     \
        EF_NAMED_FIELD("loaded", row, unit loaded, EF_FLAG)                                        \
    }

typedef struct {
    ef_vec2 position; // Absent unless it is in flight.
    ef_vec2 velocity;
    int32_t shooter; // -1 if it is not known.
} ef_shell;

// What a game may leave out, for the brain to infer.
enum {
    EF_HAS_TURRET_HEADING = 1 << 0,
    EF_HAS_VELOCITY = 1 << 1,
    EF_HAS_HEALTH = 1 << 2,
    EF_HAS_LOADED = 1 << 3,
    EF_HAS_FIRED = 1 << 4,
    EF_HAS_VISIBILITY = 1 << 6,
    EF_HAS_ALL = EF_HAS_VISIBILITY | ((1 << 5) - 1),
};

typedef struct {
    const ef_unit *tanks; // A row for each tank.
    unsigned has;         // The members that are left out must be 0.
    const ef_shell *shells;
    size_t shell_count;
} ef_units;

typedef struct {
    double throttle;       // From -1, full reverse, to 1.
    double steer;          // From -1 to 1, as a share of the turn rate.
    double turret_heading; // Where the turret should turn to. NaN leaves it where it is.
    bool fire;
    bool aim_high; // The shell flies over the front plate, at the engine.
} ef_controls;

#define EF_NEUTRAL_CONTROLS ((ef_controls){.turret_heading = EF_NAN})

// Which value is wrong. Without a fault, `name` is NULL.
typedef struct {
    const char *name;
    const char *expected; // Completes "<name> must be ...".
    size_t row;
    double value;
} ef_units_fault;

// A brain may be given only what passes this.
ef_units_fault ef_check_units(const ef_units *units, size_t tank_count);
