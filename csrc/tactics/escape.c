#include "tactics/escape.h"

#include "math/trig.h"
#include "navigation/reach.h"

#include <stdlib.h>

typedef struct {
    double start, width;
} gap;

size_t ef_escape_scratch_bytes(size_t threat_count) {
    return (threat_count + 1) * (sizeof(ef_wide) + sizeof(gap));
}

// Batcher's merge exchange. Its comparisons do not depend on the values, so each lane sorts its
// own unit's bearings.
static void sort_lanes(ef_wide *values, size_t count) {
    size_t top = 1;
    while (2 * top < count) {
        top *= 2;
    }
    for (size_t run = top; run > 0; run /= 2) {
        size_t offset = 0;
        size_t distance = run;
        for (size_t merge = top; merge >= run; merge /= 2) {
            // `i` runs over the indices whose bit `run` equals `offset`.
            for (size_t i = offset; i + distance < count; i = (((i | run) + 1) & ~run) | offset) {
                ef_wide first = values[i];
                ef_wide second = values[i + distance];
                values[i] = ef_wide_min(first, second);
                values[i + distance] = ef_wide_max(first, second);
            }
            distance = merge - run;
            offset = run;
        }
    }
}

// Leaves the bearings ascending, followed by infinity for each threat that does not count and
// for one more.
EF_INLINE void sort_bearings(const ef_surroundings *units, ef_lanes at, ef_wide *bearings) {
    ef_wide2 position = ef_load2(units->position, at);
    ef_wide range = ef_load(units->max_range, at);
    for (size_t i = 0; i < units->threat_count; i++) {
        // The lanes' threats are adjacent, so these steps cover them all.
        ef_prefetch_next_block(ef_offset(units->threats, 2 * i), at.row + i % EF_WIDTH);
        ef_wide2 offset = ef_wide2_sub(ef_load2(ef_offset(units->threats, 2 * i), at), position);
        ef_mask counts = (ef_wide2_dot(offset, offset) <= range * range) &
                         ((offset.x != 0.0) | (offset.y != 0.0));
        bearings[i] = ef_select(counts, ef_wide_atan2(offset.y, offset.x), ef_splat(EF_INF));
    }
    bearings[units->threat_count] = ef_splat(EF_INF);
    sort_lanes(bearings, units->threat_count);
}

// The gap that starts at bearing `i`. After the last one it wraps round to the first. It is -inf
// or NaN if there is no such bearing.
EF_INLINE ef_wide gap_after(const ef_wide *bearings, size_t i) {
    return ef_select(bearings[i + 1] < EF_INF, bearings[i + 1] - bearings[i],
                     EF_TAU - (bearings[i] - bearings[0]));
}

EF_INLINE ef_wide bisect(ef_wide start, ef_wide width) {
    return ef_wide_wrap_angle(start + 0.5 * width);
}

void ef_escape_arc(size_t rows, const ef_surroundings *units, ef_escape_arcs arcs, void *scratch) {
    ef_wide *bearings = scratch;
    for (ef_lanes at = ef_lanes_at(0, rows); at.count; at = ef_next_lanes(at, rows)) {
        sort_bearings(units, at, bearings);
        ef_wide widest = ef_splat(0);
        ef_wide start = ef_splat(EF_NAN);
        for (size_t i = 0; i < units->threat_count; i++) {
            ef_wide width = gap_after(bearings, i);
            start = ef_select(width > widest, bearings[i], start);
            widest = ef_wide_max(width, widest);
        }
        ef_mask found = widest > 0.0;
        ef_wide2 position = ef_load2(units->position, at);
        ef_wide unthreatened =
            ef_select(ef_wide_isnan(position.x + position.y), ef_splat(EF_NAN), ef_splat(EF_TAU));
        widest = ef_select(found, widest, unthreatened);
        ef_wide span = EF_TAU - widest;

        ef_store_mask(arcs.found, at, found);
        ef_store(arcs.heading, at, bisect(start, widest));
        ef_store(arcs.gap, at, widest);
        ef_store(arcs.span, at, span);
        ef_store_mask(arcs.crossfire, at, span > ef_load(units->crossfire_span, at));
    }
}

static int widest_first(const void *a, const void *b) {
    const gap *first = a;
    const gap *second = b;
    if (first->width != second->width) {
        return first->width > second->width ? -1 : 1;
    }
    return (first->start > second->start) - (first->start < second->start);
}

static bool probe(const ef_world *world, ef_vec2 position, double heading,
                  const ef_escape_settings *settings) {
    ef_vec2 end = ef_advance(position, ef_direction(heading), settings->probe_length);
    return ef_is_clear(world, (ef_line){position, end, settings->radius}, EF_BLOCKS_MOVEMENT);
}

// NaN if the gap is closed.
static double open_heading(const ef_world *world, ef_vec2 position, gap way,
                           const ef_escape_settings *settings) {
    double middle = ef_lane(bisect(ef_splat(way.start), ef_splat(way.width)), 0);
    double headings[3] = {middle, middle + settings->probe_angle, middle - settings->probe_angle};
    if (settings->all_probes) {
        for (int i = 0; i < 3; i++) {
            if (!probe(world, position, headings[i], settings)) {
                return EF_NAN;
            }
        }
        return middle;
    }
    int inside = settings->probe_angle < way.width / 2 ? 3 : 1;
    for (int i = 0; i < inside; i++) {
        if (probe(world, position, headings[i], settings)) {
            return ef_wrap_angle(headings[i]);
        }
    }
    return EF_NAN;
}

ef_escape ef_plan_escape(const ef_world *world, ef_vec2 position, const ef_vec2 *threats,
                         size_t threat_count, const ef_escape_settings *settings, void *scratch) {
    ef_surroundings unit = {ef_shared((const double *)&position),
                            ef_shared((const double *)threats), threat_count,
                            ef_shared(&settings->max_range), ef_shared(&settings->crossfire_span)};
    ef_escape escape;
    double span = 0;
    ef_escape_arcs arc = {&escape.found, &escape.heading, &escape.gap, &span, &escape.crossfire};
    ef_escape_arc(1, &unit, arc, scratch);
    escape.trapped = false;
    if (!escape.found) {
        return escape;
    }

    // The scratch still holds this unit's bearings. Threats in line have no gap between them.
    ef_wide *bearings = scratch;
    gap *gaps = (gap *)(bearings + threat_count + 1);
    size_t gap_count = 0;
    for (size_t i = 0; i < threat_count; i++) {
        gaps[gap_count] = (gap){ef_lane(bearings[i], 0), ef_lane(gap_after(bearings, i), 0)};
        gap_count += gaps[gap_count].width > 0;
    }
    qsort(gaps, gap_count, sizeof *gaps, widest_first);
    position = settings->steps_clear ? ef_step_clear(world, position, settings->radius) : position;
    for (size_t i = 0; i < gap_count; i++) {
        escape.heading = open_heading(world, position, gaps[i], settings);
        escape.gap = gaps[i].width;
        if (!isnan(escape.heading)) {
            return escape;
        }
    }
    return (ef_escape){
        .crossfire = escape.crossfire, .trapped = true, .heading = EF_NAN, .gap = EF_NAN};
}
