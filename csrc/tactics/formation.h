// Formations: where each tank of a squad belongs, and when the leader waits for the rest.
#pragma once

#include "math/vec2.h"

typedef enum { EF_WEDGE, EF_LINE, EF_COLUMN } ef_formation_kind;

// The spacing that a formation has unless it is given one, in pixels.
static inline double ef_default_spacing(ef_formation_kind kind) {
    return kind == EF_LINE ? 100 : 90;
}

typedef struct {
    ef_formation_kind kind;
    double spacing; // Between neighbours in a line or column; from a wedge's axis to its wings.
    double depth;   // Between the ranks of a wedge.
} ef_formation;

// Slot 0 is the leader's own. Odd slots of a line, and the first wing of a wedge, are at +90
// degrees from the heading.
void ef_formation_slots(ef_formation formation, ef_vec2 leader, double heading, size_t count,
                        ef_vec2 *slots);

typedef struct {
    double stray_distance;  // A wingman farther than this from its slot makes the leader wait,
    double formed_distance; // until all are within this.
    double waiting_speed;
} ef_leash_settings;

typedef struct {
    double speed;
    bool waiting; // Pass it back on the next tick.
} ef_leash;

// Tank 0 leads. `leader` holds the speed that it wants and whether it was waiting. Absent and
// exempt wingmen are not waited for, and an exempt leader never waits.
ef_leash ef_leash_speed(ef_leash leader, const ef_vec2 *positions, const ef_vec2 *slots,
                        const bool *exempt, size_t count, const ef_leash_settings *settings);
