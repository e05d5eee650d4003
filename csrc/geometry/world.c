#include "geometry/world.h"

#include <stdlib.h>

ef_shape ef_read_shape(ef_shape_kind kind, const double *row) {
    ef_vec2 point = {row[0], row[1]};
    if (kind == EF_CIRCLES) {
        return ef_make_circle(point, row[2]);
    }
    ef_vec2 pair = {row[2], row[3]};
    return kind == EF_BOXES ? ef_make_box(point, pair, row[4]) : ef_make_wall(point, pair, row[4]);
}

static bool add_polygon(ef_world *world, const ef_obstacles *group, uint32_t obstacle) {
    ef_edge *edges = malloc(group->rows * sizeof *edges);
    if (!edges) {
        return false;
    }
    const ef_vec2 *ring = (const ef_vec2 *)group->values;
    size_t count = 0;
    for (size_t i = 0; i < group->ring_count; ring += group->ring_sizes[i++]) {
        for (int64_t vertex = 0; vertex < group->ring_sizes[i]; vertex++) {
            ef_edge edge = {ring[vertex], ring[(vertex + 1) % group->ring_sizes[i]]};
            edges[count++] = edge;
            world->parts[world->part_count++] =
                (ef_part){ef_make_wall(edge.from, edge.to, 0), obstacle, group->blocks[0]};
        }
    }
    ef_polygon *polygon = &world->polygons[world->polygon_count++];
    bool built = ef_build_polygon(polygon, edges, count);
    polygon->obstacle = obstacle;
    free(edges);
    return built;
}

// `outlines` gets a part for the bounds of each polygon.
static bool add_obstacles(ef_world *world, const ef_obstacles *groups, size_t group_count,
                          ef_part *outlines) {
    uint32_t obstacle = 0;
    for (const ef_obstacles *group = groups; group < groups + group_count; group++) {
        if (group->kind == EF_POLYGON) {
            if (!add_polygon(world, group, obstacle)) {
                return false;
            }
            ef_bounds bounds = world->polygons[world->polygon_count - 1].bounds;
            ef_shape box = ef_make_box(ef_lerp(bounds.low, bounds.high, 0.5),
                                       ef_sub(bounds.high, bounds.low), 0);
            *outlines++ = (ef_part){box, obstacle++, group->blocks[0]};
            continue;
        }
        for (size_t row = 0; row < group->rows; row++) {
            const double *values = group->values + row * ef_values_per_row(group->kind);
            world->parts[world->part_count++] =
                (ef_part){ef_read_shape(group->kind, values), obstacle++, group->blocks[row]};
        }
    }
    return true;
}

ef_world *ef_create_world(const ef_obstacles *groups, size_t group_count, ef_bounds bounds) {
    // One spare of each, because allocating nothing may give NULL.
    size_t parts = 1;
    size_t polygons = 1;
    for (size_t i = 0; i < group_count; i++) {
        parts += groups[i].rows;
        polygons += groups[i].kind == EF_POLYGON;
    }
    ef_world *world = calloc(1, sizeof *world);
    if (!world) {
        return NULL;
    }
    world->bounds = bounds;
    world->parts = calloc(parts, sizeof *world->parts);
    world->polygons = calloc(polygons, sizeof *world->polygons);
    ef_part *outlines = calloc(polygons, sizeof *outlines);
    bool built = world->parts && world->polygons && outlines &&
                 add_obstacles(world, groups, group_count, outlines) &&
                 ef_build_index(&world->index, world->parts, world->part_count) &&
                 ef_build_index(&world->polygon_index, outlines, world->polygon_count);
    free(outlines);
    if (!built) {
        ef_destroy_world(world);
        return NULL;
    }
    return world;
}

void ef_destroy_world(ef_world *world) {
    if (!world) {
        return;
    }
    for (size_t i = 0; i < world->polygon_count; i++) {
        ef_free_polygon(&world->polygons[i]);
    }
    ef_free_index(&world->index);
    ef_free_index(&world->polygon_index);
    free(world->polygons);
    free(world->parts);
    free(world);
}

typedef struct {
    ef_search search;
    const ef_polygon *polygons;
    uint32_t first;
} enclosure_search;

static bool visit_polygon(ef_search *search, uint32_t polygon, bool touched) {
    (void)touched;
    enclosure_search *own = (enclosure_search *)search;
    if (polygon < own->first && ef_polygon_encloses(&own->polygons[polygon], search->line.start)) {
        own->first = polygon;
    }
    return true;
}

int64_t ef_enclosing_obstacle(const ef_world *world, ef_vec2 point, unsigned against) {
    if (world->polygon_count == 0 || ef_is_absent(point)) {
        return -1;
    }
    enclosure_search own = {
        {{point, point, 0}, against, visit_polygon, 1}, world->polygons, UINT32_MAX};
    ef_search_index(&world->polygon_index, &own.search);
    return own.first == UINT32_MAX ? -1 : (int64_t)world->polygons[own.first].obstacle;
}

typedef struct {
    ef_search search;
    const ef_part *parts;
    ef_part_list *list;
} part_search;

static bool collect_part(ef_search *search, uint32_t part, bool touched) {
    const part_search *own = (part_search *)search;
    ef_part_list *list = own->list;
    if (!touched && !ef_line_touches(&own->parts[part].shape, search->line)) {
        return true;
    }
    return EF_APPEND(*list, part);
}

static int compare_indices(const void *a, const void *b) {
    uint32_t first = *(const uint32_t *)a;
    uint32_t second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

// Most lists are a few parts long, and for those qsort's calls cost more than the sorting.
static void sort_indices(uint32_t *indices, size_t count) {
    if (count > 16) {
        qsort(indices, count, sizeof *indices, compare_indices);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        uint32_t carried = indices[i];
        for (size_t place = 0; place < i; place++) {
            uint32_t held = indices[place];
            indices[place] = held < carried ? held : carried;
            carried = held < carried ? carried : held;
        }
        indices[i] = carried;
    }
}

bool ef_find_parts(const ef_world *world, ef_line line, unsigned against, ef_part_list *list) {
    list->count = 0;
    if (ef_is_absent(line.start) || ef_is_absent(line.end)) {
        return true;
    }
    part_search own = {{line, against, collect_part, 1}, world->parts, list};
    if (!ef_search_index(&world->index, &own.search)) {
        return false;
    }
    if (list->count > 1) {
        sort_indices(list->items, list->count);
        size_t kept = 1;
        for (size_t i = 1; i < list->count; i++) {
            list->items[kept] = list->items[i];
            kept += list->items[kept] != list->items[kept - 1];
        }
        list->count = kept;
    }
    return true;
}
