#include "visibility/horizon.h"

#include <stdlib.h>
#include <string.h>

#include "math/trig.h"

ef_vec2 ef_horizon_ray(const ef_horizon *horizon, double angle) {
    return ef_rotate(ef_direction(angle), horizon->facing);
}

static double angle_from(ef_vec2 axis, ef_vec2 point) {
    return ef_atan2(ef_cross(axis, point), ef_dot(axis, point));
}

ef_vec2 ef_stretch_point(const ef_stretch *stretch, ef_vec2 ray) {
    double before = ef_cross(stretch->from, ray);
    double after = ef_cross(ray, stretch->to);
    if (before <= 0 || after <= 0) {
        return before < after ? stretch->from : stretch->to;
    }
    return ef_lerp(stretch->from, stretch->to, before / (before + after));
}

// Where a merge writes.
typedef struct {
    ef_stretch *stretches;
    size_t count;
} merged_run;

static bool is_same_edge(const ef_stretch *a, const ef_stretch *b) {
    return a->from.x == b->from.x && a->from.y == b->from.y && a->to.x == b->to.x &&
           a->to.y == b->to.y;
}

static void keep(merged_run *run, const ef_stretch *source, double low, double high) {
    if (low >= high) {
        return;
    }
    ef_stretch *next = &run->stretches[run->count];
    if (run->count > 0 && next[-1].high == low && is_same_edge(next - 1, source)) {
        next[-1].high = high;
        return;
    }
    *next = (ef_stretch){low, high, source->from, source->to};
    run->count++;
}

// Positive on the eye's side of the edge.
static double side_of(const ef_stretch *stretch, ef_vec2 point) {
    return ef_cross(ef_sub(stretch->to, stretch->from), ef_sub(point, stretch->from));
}

// Both edges span all directions from `low` to `high`, and so change places at most once.
static void keep_nearer(const ef_horizon *horizon, merged_run *run, const ef_stretch *a,
                        const ef_stretch *b, double low, double high) {
    ef_vec2 first = ef_stretch_point(a, ef_horizon_ray(horizon, low));
    ef_vec2 last = ef_stretch_point(a, ef_horizon_ray(horizon, high));
    double first_lead = side_of(b, first);
    double last_lead = side_of(b, last);
    if (ef_min(first_lead, last_lead) >= 0 || ef_max(first_lead, last_lead) <= 0) {
        keep(run, first_lead + last_lead >= 0 ? a : b, low, high);
        return;
    }
    // Measured from the middle, the crossing's angle cannot wrap round.
    ef_vec2 crossing = ef_lerp(first, last, first_lead / (first_lead - last_lead));
    double middle = (low + high) / 2;
    double turn = angle_from(ef_horizon_ray(horizon, middle), crossing);
    double split = ef_clamp(middle + turn, low, high);
    keep(run, first_lead > 0 ? a : b, low, split);
    keep(run, first_lead > 0 ? b : a, split, high);
}

static bool merge_last_runs(ef_horizon *horizon) {
    size_t second = horizon->run_starts[--horizon->run_count];
    size_t first = horizon->run_starts[horizon->run_count - 1];
    // Each end of a stretch starts one interval, and a crossing may cut that in two.
    if (!EF_RESERVE(horizon->stretches, 4 * (horizon->stretches.count - first))) {
        return false;
    }
    static const ef_stretch none = {.low = EF_INF, .high = EF_INF};
    ef_stretch *all = horizon->stretches.items;
    merged_run run = {all + horizon->stretches.count, 0};
    double done = -EF_INF;
    for (size_t i = first, j = second; i < second || j < horizon->stretches.count;) {
        const ef_stretch *a = i < second ? &all[i] : &none;
        const ef_stretch *b = j < horizon->stretches.count ? &all[j] : &none;
        double low = ef_max(done, ef_min(a->low, b->low));
        done = ef_min(a->low > low ? a->low : a->high, b->low > low ? b->low : b->high);
        if (a->low <= low && b->low <= low) {
            keep_nearer(horizon, &run, a, b, low, done);
        } else {
            keep(&run, a->low <= low ? a : b, low, done);
        }
        i += a->high <= done;
        j += b->high <= done;
    }
    memmove(all + first, run.stretches, run.count * sizeof *all);
    horizon->stretches.count = first + run.count;
    return true;
}

static bool add_stretch(ef_horizon *horizon, double low, double high, ef_vec2 from, ef_vec2 to) {
    ef_stretch stretch = {ef_max(low, -horizon->half_fov), ef_min(high, horizon->half_fov), from,
                          to};
    if (!(stretch.low < stretch.high)) {
        return true;
    }
    bool ok = EF_RESERVE(horizon->stretches, 1);
    if (ok) {
        horizon->run_starts[horizon->run_count++] = horizon->stretches.count;
        horizon->stretches.items[horizon->stretches.count++] = stretch;
    }
    for (uint64_t carry = horizon->added++; ok && (carry & 1); carry >>= 1) {
        ok = merge_last_runs(horizon);
    }
    return ok;
}

bool ef_add_to_horizon(ef_horizon *horizon, ef_vec2 from, ef_vec2 to) {
    if (ef_cross(from, to) <= 0) {
        return true;
    }
    double low = angle_from(horizon->facing, from);
    double high = angle_from(horizon->facing, to);
    // An edge spans less than half a turn, so one that passes dead astern falls by more.
    if (low - high > EF_PI / 2) {
        return add_stretch(horizon, low, EF_PI, from, to) &&
               add_stretch(horizon, -EF_PI, high, from, to);
    }
    return add_stretch(horizon, low, high, from, to);
}

bool ef_finish_horizon(ef_horizon *horizon) {
    bool ok = true;
    while (ok && horizon->run_count > 1) {
        ok = merge_last_runs(horizon);
    }
    return ok;
}
