#include "navigation/clearance.h"

// Fractions of a side.
typedef struct {
    double from, to;
} stretch;

typedef struct {
    ef_clearance *clearance;
    ef_part_list neighbours; // Those most likely to cover the part at hand.
    EF_LIST(stretch) exposed;
} outline_builder;

// The stretch of an edge that is inside a part's polygon by more than the overhang.
static stretch covered_by(const ef_wraps *wraps, size_t part, ef_edge edge) {
    double overhang = wraps->scale * EF_CLEARANCE_OVERHANG;
    stretch covered = {0, 1};
    for (size_t i = wraps->parts[part].first_side; i < wraps->parts[part].end_side; i++) {
        ef_tangent_side limit = wraps->sides.items[i];
        double from = ef_dot(ef_sub(edge.from, limit.start), limit.normal) + overhang;
        double to = ef_dot(ef_sub(edge.to, limit.start), limit.normal) + overhang;
        if (from > 0 && to > 0) {
            return (stretch){0, 0};
        }
        if (from > 0) {
            covered.from = ef_max(covered.from, from / (from - to));
        } else if (to > 0) {
            covered.to = ef_min(covered.to, from / (from - to));
        }
    }
    return covered;
}

static bool cover(outline_builder *own, stretch covered) {
    for (size_t i = own->exposed.count; covered.from < covered.to && i-- > 0;) {
        stretch old = own->exposed.items[i];
        if (old.to <= covered.from || covered.to <= old.from) {
            continue;
        }
        own->exposed.items[i] = own->exposed.items[--own->exposed.count];
        if ((old.from < covered.from &&
             !EF_APPEND(own->exposed, (stretch){old.from, covered.from})) ||
            (covered.to < old.to && !EF_APPEND(own->exposed, (stretch){covered.to, old.to}))) {
            return false;
        }
    }
    return true;
}

static bool may_cover(const ef_wraps *wraps, size_t other, size_t part) {
    uint32_t obstacle = wraps->parts[other].obstacle;
    return other != part && (obstacle == EF_FIXED || obstacle == wraps->parts[part].obstacle);
}

// The first exposed stretch that starts at or after a fraction. Without one, it starts at infinity.
static stretch exposed_after(const outline_builder *own, double fraction) {
    stretch first = {EF_INF, EF_INF};
    for (size_t i = 0; i < own->exposed.count; i++) {
        stretch candidate = own->exposed.items[i];
        first = candidate.from >= fraction && candidate.from < first.from ? candidate : first;
    }
    return first;
}

// A mitred part's two neighbours cover most of an edge, so other parts are sought only near the
// rest.
static bool cover_the_rest(outline_builder *own, size_t part, ef_edge edge) {
    const ef_wraps *wraps = &own->clearance->wraps;
    ef_vec2 along = ef_sub(edge.to, edge.from);
    bool ok = true;
    for (stretch rest = exposed_after(own, 0); ok && rest.from < 1;
         rest = exposed_after(own, rest.to)) {
        ef_rect rect = {ef_advance(edge.from, along, (rest.from + rest.to) / 2),
                        ef_normalize(along),
                        {ef_length(along) * (rest.to - rest.from) / 2, 0}};
        ef_overlaps near = {&wraps->tree, rect};
        while (ok && exposed_after(own, rest.from).from < rest.to && ef_next_overlap(&near)) {
            ok = !may_cover(wraps, near.item, part) ||
                 cover(own, covered_by(wraps, near.item, edge));
        }
    }
    return ok;
}

static bool keep_exposed(outline_builder *own, size_t part, ef_edge edge) {
    ef_clearance *clearance = own->clearance;
    own->exposed.count = 0;
    bool ok = EF_APPEND(own->exposed, (stretch){0, 1});
    for (size_t i = 0; ok && own->exposed.count > 0 && i < own->neighbours.count; i++) {
        ok = cover(own, covered_by(&clearance->wraps, own->neighbours.items[i], edge));
    }
    ok = ok && (!clearance->wraps.parts[part].is_mitred || cover_the_rest(own, part, edge));
    for (size_t i = 0; ok && i < own->exposed.count; i++) {
        stretch kept = own->exposed.items[i];
        ef_vec2 end = kept.to == 1 ? edge.to : ef_lerp(edge.from, edge.to, kept.to);
        ok = EF_APPEND(clearance->edges, (ef_edge){ef_lerp(edge.from, edge.to, kept.from), end});
    }
    return ok;
}

static bool find_neighbours(outline_builder *own, uint32_t part) {
    const ef_wraps *wraps = &own->clearance->wraps;
    own->neighbours.count = 0;
    if (wraps->parts[part].is_mitred) {
        return EF_APPEND(own->neighbours, part - 1) && EF_APPEND(own->neighbours, part + 1);
    }
    bool ok = true;
    for (ef_overlaps near = {&wraps->tree, wraps->rects[part]}; ok && ef_next_overlap(&near);) {
        ok = !may_cover(wraps, near.item, part) || EF_APPEND(own->neighbours, near.item);
    }
    return ok;
}

static bool outline_part(outline_builder *own, uint32_t part) {
    ef_clearance *clearance = own->clearance;
    const ef_wrap *wrap = &clearance->wraps.parts[part];
    const ef_tangent_side *sides = clearance->wraps.sides.items + wrap->first_side;
    size_t count = wrap->end_side - wrap->first_side;
    bool ok = find_neighbours(own, part);
    for (size_t i = 0; ok && i < count; i++) {
        ef_edge edge = {sides[i].start, sides[(i + 1) % count].start};
        size_t first = clearance->edges.count;
        ok = keep_exposed(own, part, edge);
        if (wrap->obstacle != EF_FIXED) {
            clearance->seam_count += clearance->edges.count - first;
            ef_bend bend = {edge.to, edge.from, sides[(i + count - 1) % count].start};
            ok = ok && (exposed_after(own, 0).from > 0 || EF_APPEND(clearance->seam_bends, bend));
        }
    }
    return ok;
}

bool ef_trace_clearance(ef_clearance *clearance, const ef_world *world, double radius,
                        ef_interrupt interrupt) {
    *clearance = (ef_clearance){0};
    outline_builder own = {clearance};
    bool ok = ef_wrap_world(&clearance->wraps, world, radius, interrupt);
    for (uint32_t part = 0; ok && part < clearance->wraps.part_count; part++) {
        ok = outline_part(&own, part) && ef_may_go_on(interrupt);
    }
    free(own.neighbours.items);
    free(own.exposed.items);
    return ok;
}

void ef_free_clearance(ef_clearance *clearance) {
    ef_free_wraps(&clearance->wraps);
    free(clearance->edges.items);
    free(clearance->seam_bends.items);
}
