#include "geometry/polygon.h"

#include <stdlib.h>
#include <string.h>

static uint32_t band_at(const ef_polygon *polygon, double y) {
    double band = (y - polygon->bounds.low.y) * polygon->bands_per_unit;
    return (uint32_t)ef_clamp(band, 0, polygon->band_count - 1);
}

// Chooses the number of bands so that tall edges, which span several, add about one copy per edge.
static void plan_bands(ef_polygon *polygon, const ef_edge *edges, size_t count) {
    double climb = 0;
    polygon->bounds = EF_EMPTY_BOUNDS;
    for (size_t i = 0; i < count; i++) {
        polygon->bounds =
            ef_bounds_union(polygon->bounds, ef_bounds_between(edges[i].from, edges[i].to));
        climb += fabs(edges[i].to.y - edges[i].from.y);
    }
    double height = ef_max(polygon->bounds.high.y - polygon->bounds.low.y, 1e-150);
    polygon->band_count = 1 + (uint32_t)((double)count / ef_max(climb / height, 1));
    polygon->bands_per_unit = polygon->band_count / height;
}

// Counts each band's edges or, once there is room for them, fills each band from its end.
static void list_edges(ef_polygon *polygon, const ef_edge *edges, size_t count) {
    for (size_t i = 0; i < count; i++) {
        ef_bounds own = ef_bounds_between(edges[i].from, edges[i].to);
        uint32_t last = band_at(polygon, own.high.y);
        for (uint32_t band = band_at(polygon, own.low.y); band <= last; band++) {
            if (polygon->edges) {
                polygon->edges[--polygon->band_starts[band]] = edges[i];
            } else {
                polygon->band_starts[band]++;
            }
        }
    }
}

bool ef_build_polygon(ef_polygon *polygon, const ef_edge *edges, size_t count) {
    *polygon = (ef_polygon){0};
    plan_bands(polygon, edges, count);
    polygon->band_starts = calloc(polygon->band_count + 1, sizeof *polygon->band_starts);
    if (!polygon->band_starts) {
        return false;
    }
    list_edges(polygon, edges, count);
    for (uint32_t band = 0; band < polygon->band_count; band++) {
        polygon->band_starts[band + 1] += polygon->band_starts[band];
    }
    size_t listed = polygon->band_starts[polygon->band_count];
    polygon->edges = malloc(ef_max_size(listed, 1) * sizeof *polygon->edges);
    if (polygon->edges) {
        list_edges(polygon, edges, count);
    }
    return polygon->edges != NULL;
}

static void *duplicate(const void *items, size_t bytes) {
    void *copy = malloc(bytes);
    return copy ? memcpy(copy, items, bytes) : NULL;
}

bool ef_copy_polygon(ef_polygon *copy, const ef_polygon *polygon) {
    size_t bands = polygon->band_count;
    *copy = *polygon;
    copy->band_starts = duplicate(polygon->band_starts, (bands + 1) * sizeof *copy->band_starts);
    copy->edges = duplicate(polygon->edges, polygon->band_starts[bands] * sizeof *copy->edges);
    return copy->band_starts && copy->edges;
}

void ef_free_polygon(ef_polygon *polygon) {
    free(polygon->band_starts);
    free(polygon->edges);
}

bool ef_polygon_encloses(const ef_polygon *polygon, ef_vec2 point) {
    uint32_t band = band_at(polygon, point.y);
    bool inside = false;
    for (uint32_t i = polygon->band_starts[band]; i < polygon->band_starts[band + 1]; i++) {
        ef_edge edge = polygon->edges[i];
        bool rises = edge.to.y > point.y;
        bool spans = rises != (edge.from.y > point.y);
        bool on_its_left = ef_cross(ef_sub(edge.to, edge.from), ef_sub(point, edge.from)) > 0;
        inside ^= spans & (on_its_left == rises);
    }
    return inside;
}
