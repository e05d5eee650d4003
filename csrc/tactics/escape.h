// The way out from among threats: through the widest gap between their bearings.
//
// A threat counts if it is present, within range, and not at the unit's own position.
#pragma once

#include "geometry/sight.h"

// A unit for each row. Each row of `threats` is `threat_count` points.
typedef struct {
    ef_column position, threats;
    size_t threat_count;
    ef_column max_range;
    ef_column crossfire_span; // Threats that span more than this are a crossfire.
} ef_surroundings;

// With no threat, the heading is NaN, the gap a full turn and the span 0. For an absent unit all
// three are NaN.
typedef struct {
    bool *found;
    double *heading, *gap, *span;
    bool *crossfire;
} ef_escape_arcs;

// The scratch memory that either function needs.
size_t ef_escape_scratch_bytes(size_t threat_count);

// Of equal gaps, the one that starts at the lowest bearing wins.
void ef_escape_arc(size_t rows, const ef_surroundings *units, ef_escape_arcs arcs, void *scratch);

typedef struct {
    double max_range, crossfire_span;
    double probe_length, probe_angle;
    double radius;    // Of the disc that must pass along a probe.
    bool all_probes;  // A gap is open only if all three probes are clear.
    bool steps_clear; // Probes start from ef_step_clear, and not from the unit.
} ef_escape_settings;

// A trapped unit has threats but no open gap; its heading and gap are NaN.
typedef struct {
    bool found, crossfire, trapped;
    double heading, gap;
} ef_escape;

// Tries the gaps from the widest to the narrowest, probing for what blocks movement.
ef_escape ef_plan_escape(const ef_world *world, ef_vec2 position, const ef_vec2 *threats,
                         size_t threat_count, const ef_escape_settings *settings, void *scratch);
