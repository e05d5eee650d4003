#include "visibility/horizon.h"

#include <stdlib.h>
#include <string.h>

EF_INLINE double angle_of(const ef_horizon *horizon, ef_vec2 point) {
    return ef_diamond_angle(ef_unrotate(point, horizon->facing));
}

// Where a merge writes.
typedef struct {
    ef_stretch *stretches;
    size_t count;
    const ef_stretch *last_source;
} merged_run;

// Keeps a part of a stretch unless it is empty, and joins it to the last if both come from one.
// Neither can be predicted, so there is no branch.
EF_INLINE void keep(merged_run *run, const ef_stretch *source, double low, double high) {
    ef_stretch *next = &run->stretches[run->count];
    bool is_kept = low < high;
    bool joins = is_kept & (source == run->last_source);
    *next = *source;
    next->low = low;
    next[-(ptrdiff_t)joins].high = high;
    run->count += is_kept & !joins;
    run->last_source = is_kept ? source : run->last_source;
}

// Positive on the eye's side of the edge.
EF_INLINE double side_of(const ef_stretch *stretch, ef_vec2 point) {
    return ef_cross(ef_sub(stretch->to, stretch->from), ef_sub(point, stretch->from));
}

// Both edges span all directions from `low` to `high`, and so change places at most once.
EF_INLINE void keep_nearer(const ef_horizon *horizon, merged_run *run, const ef_stretch *a,
                           const ef_stretch *b, double low, double high) {
    ef_vec2 first = ef_stretch_point(horizon, a, low);
    ef_vec2 last = ef_stretch_point(horizon, a, high);
    double first_lead = side_of(b, first);
    double last_lead = side_of(b, last);
    if (ef_min(first_lead, last_lead) >= 0 || ef_max(first_lead, last_lead) <= 0) {
        keep(run, first_lead + last_lead >= 0 ? a : b, low, high);
        return;
    }
    ef_vec2 crossing = ef_lerp(first, last, first_lead / (first_lead - last_lead));
    double split = angle_of(horizon, crossing);
    // Rounding may have put it across the line astern.
    split = ef_clamp(fabs(split - (low + high) / 2) > 2 ? -split : split, low, high);
    keep(run, first_lead > 0 ? a : b, low, split);
    keep(run, first_lead > 0 ? b : a, split, high);
}

// Unless two edges cross, one of them lies wholly to one side of the other. Returns 1 if that shows
// `a` to be in front, 2 if it shows `b` to be, and otherwise 0 or 3.
EF_INLINE unsigned which_is_in_front(const ef_stretch *a, const ef_stretch *b) {
    const double *own = (const double *)a + offsetof(ef_stretch, from) / sizeof(double);
    const double *other = (const double *)b + offsetof(ef_stretch, from) / sizeof(double);
    const double *points[] = {own, own + 2, other, other + 2};
    const double *edges[] = {other, other, own, own};
    unsigned behind = 0;
    unsigned before = 0;
    for (size_t i = 0; i < 4; i += EF_WIDTH) {
        ef_wide2 from = ef_gather2(edges + i, 0);
        ef_wide side = ef_wide2_cross(ef_wide2_sub(ef_gather2(edges + i, 2), from),
                                      ef_wide2_sub(ef_gather2(points + i, 0), from));
        behind |= ef_mask_bits(side <= 0.0) << i;
        before |= ef_mask_bits(side >= 0.0) << i;
    }
    behind &= behind >> 1;
    before &= before >> 1;
    return ((before | behind >> 2) & 1) | ((behind | before >> 2) & 1) << 1;
}

static bool merge_last_runs(ef_horizon *horizon) {
    const size_t end = horizon->stretches.count;
    const size_t second = horizon->run_starts[--horizon->run_count];
    size_t first = second;
    for (const ef_stretch *all = horizon->stretches.items;
         first > horizon->run_starts[horizon->run_count - 1] &&
         all[first - 1].high > all[second].low;) {
        first--;
    }
    // Each end of a stretch starts one interval, and a crossing may cut that in two.
    if (first == second || !EF_RESERVE(horizon->stretches, 4 * (end - first) + 2)) {
        return first == second;
    }
    ef_stretch *all = horizon->stretches.items;
    merged_run run = {all + end, 0, all + end};
    double done = -EF_INF;
    size_t i = first;
    size_t j = second;
    while (i < second && j < end) {
        const ef_stretch *a = &all[i];
        const ef_stretch *b = &all[j];
        // Until the first of them ends, one is alone for a while, and then they may overlap.
        double shared = ef_max(done, ef_max(a->low, b->low));
        double high = ef_min(a->high, b->high);
        const ef_stretch *pair[] = {a, b};
        const ef_stretch *earlier = pair[b->low < a->low];
        keep(&run, earlier, ef_max(done, earlier->low), ef_min(shared, high));
        unsigned front = which_is_in_front(a, b);
        if ((shared < high) & (front != 1) & (front != 2)) {
            keep_nearer(horizon, &run, a, b, shared, high);
        } else {
            keep(&run, pair[front >> 1], shared, high);
        }
        done = high;
        i += a->high <= b->high;
        j += b->high <= a->high;
    }
    // The rest of the longer run has nothing to compare with.
    const ef_stretch *rest = all + (i < second ? i : j);
    size_t left = i < second ? second - i : end - j;
    if (left > 0) {
        keep(&run, rest, ef_max(done, rest->low), rest->high);
        rest++;
        left--;
    }
    // Move the rest first, unless that would overwrite the merged stretches.
    if (first + run.count + left <= end) {
        memmove(all + first + run.count, rest, left * sizeof *all);
        memcpy(all + first, run.stretches, run.count * sizeof *all);
    } else {
        memcpy(run.stretches + run.count, rest, left * sizeof *all);
        memmove(all + first, run.stretches, (run.count + left) * sizeof *all);
    }
    horizon->stretches.count = first + run.count + left;
    return true;
}

static bool start_run(ef_horizon *horizon) {
    bool ok = true;
    for (uint64_t carry = horizon->run_count ? horizon->closed++ : 0; ok && (carry & 1);
         carry >>= 1) {
        ok = merge_last_runs(horizon);
    }
    horizon->run_starts[horizon->run_count++] = horizon->stretches.count;
    return ok;
}

EF_INLINE bool add_stretch(ef_horizon *horizon, double low, double high, const ef_vec2 *edge) {
    ef_stretch stretch = {ef_max(low, -horizon->half_fov), ef_min(high, horizon->half_fov), edge[0],
                          edge[1]};
    if (!(stretch.low < stretch.high)) {
        return true;
    }
    size_t count = horizon->stretches.count;
    bool goes_on = count > 0 && horizon->stretches.items[count - 1].high <= stretch.low;
    return (goes_on || start_run(horizon)) && EF_APPEND(horizon->stretches, stretch);
}

bool ef_add_to_horizon(ef_horizon *horizon, const ef_vec2 *points, size_t count) {
    bool ok = true;
    double high = angle_of(horizon, points[0]);
    for (const ef_vec2 *from = points; ok && from + 1 < points + count; from++) {
        double low = high;
        high = angle_of(horizon, from[1]);
        if (ef_cross(from[0], from[1]) <= 0) {
            continue;
        }
        // An edge spans less than half a turn, so one that passes dead astern falls by more.
        ok = low - high > 1
                 ? add_stretch(horizon, low, 2, from) && add_stretch(horizon, -2, high, from)
                 : add_stretch(horizon, low, high, from);
    }
    return ok;
}

bool ef_finish_horizon(ef_horizon *horizon) {
    bool ok = true;
    while (ok && horizon->run_count > 1) {
        ok = merge_last_runs(horizon);
    }
    return ok;
}
