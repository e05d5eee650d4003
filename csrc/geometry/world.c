#include "geometry/world.h"

#include <stdlib.h>
#include <string.h>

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
                (ef_part){ef_make_wall(edge.from, edge.to, 0), obstacle};
        }
    }
    ef_polygon *polygon = &world->polygons[world->polygon_count++];
    bool built = ef_build_polygon(polygon, edges, count);
    polygon->obstacle = obstacle;
    free(edges);
    return built;
}

static bool add_group(ef_world *world, const ef_obstacles *group) {
    if (group->kind == EF_POLYGON) {
        world->flags[world->obstacle_count] = group->blocks[0];
        return add_polygon(world, group, (uint32_t)world->obstacle_count++);
    }
    for (size_t row = 0; row < group->rows; row++) {
        const double *values = group->values + row * ef_values_per_row(group->kind);
        world->flags[world->obstacle_count] = group->blocks[row];
        world->parts[world->part_count++] =
            (ef_part){ef_read_shape(group->kind, values), (uint32_t)world->obstacle_count++};
    }
    return true;
}

static bool copy_obstacles(ef_world *world, const ef_world *old) {
    if (old->obstacle_count == 0) {
        return true;
    }
    world->obstacle_count = old->obstacle_count;
    world->part_count = old->part_count;
    memcpy(world->flags, old->flags, old->obstacle_count);
    memcpy(world->parts, old->parts, old->part_count * sizeof *old->parts);
    bool ok = true;
    for (size_t i = 0; ok && i < old->polygon_count; i++) {
        ok = ef_copy_polygon(&world->polygons[world->polygon_count++], &old->polygons[i]);
    }
    return ok;
}

// Fills a zeroed world with the obstacles of an old one and then those of the groups.
static bool gather_obstacles(ef_world *world, const ef_world *old, const ef_obstacles *groups,
                             size_t group_count) {
    // One spare of each, because allocating nothing may give NULL.
    size_t parts = old->part_count + 1;
    size_t polygons = old->polygon_count + 1;
    for (size_t i = 0; i < group_count; i++) {
        parts += groups[i].rows;
        polygons += groups[i].kind == EF_POLYGON;
    }
    world->bounds = old->bounds;
    world->flags = calloc(parts, sizeof *world->flags);
    world->parts = calloc(parts, sizeof *world->parts);
    world->polygons = calloc(polygons, sizeof *world->polygons);
    bool ok = world->flags && world->parts && world->polygons && copy_obstacles(world, old);
    for (size_t i = 0; ok && i < group_count; i++) {
        ok = add_group(world, &groups[i]);
    }
    return ok;
}

static bool index_obstacles(ef_world *world) {
    for (ef_part *part = world->parts; part < world->parts + world->part_count; part++) {
        part->blocks = world->flags[part->obstacle] & EF_BLOCKS_ALL;
    }
    ef_part *outlines = calloc(world->polygon_count + 1, sizeof *outlines);
    for (size_t i = 0; outlines && i < world->polygon_count; i++) {
        // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): they were counted first.
        ef_bounds bounds = world->polygons[i].bounds;
        uint32_t obstacle = world->polygons[i].obstacle;
        ef_shape box =
            ef_make_box(ef_lerp(bounds.low, bounds.high, 0.5), ef_sub(bounds.high, bounds.low), 0);
        outlines[i] = (ef_part){box, obstacle, world->flags[obstacle] & EF_BLOCKS_ALL};
    }
    bool built = outlines && ef_build_index(&world->index, world->parts, world->part_count) &&
                 ef_build_index(&world->polygon_index, outlines, world->polygon_count);
    free(outlines);
    return built && ef_build_rasters(world->rasters, world->parts, world->part_count);
}

static bool copy_terrain(ef_terrain *copy, const ef_terrain *terrain) {
    if (!terrain->regions) {
        return true;
    }
    size_t count = terrain->regions->obstacle_count;
    *copy = (ef_terrain){ef_share_world(terrain->regions), calloc(count + 1, sizeof(double)), 1};
    for (size_t i = 0; copy->speeds && i < count; i++) {
        copy->speeds[i] = terrain->speeds[i];
        copy->fastest = ef_max(copy->fastest, terrain->speeds[i]);
    }
    return copy->speeds != NULL;
}

static ef_world *build_world(const ef_world *old, const ef_terrain *terrain,
                             const ef_obstacles *groups, size_t group_count,
                             const ef_change *changes, size_t change_count) {
    ef_world *world = calloc(1, sizeof *world);
    bool ok = world && gather_obstacles(ef_share_world(world), old, groups, group_count) &&
              copy_terrain(&world->terrain, terrain);
    for (size_t i = 0; ok && i < change_count; i++) {
        uint8_t *flags = &world->flags[changes[i].obstacle];
        *flags = (uint8_t)((*flags & EF_CHANGEABLE) | changes[i].flags);
    }
    if (!ok || !index_obstacles(world)) {
        ef_destroy_world(world);
        return NULL;
    }
    return world;
}

ef_world *ef_extend_world(const ef_world *world, const ef_obstacles *groups, size_t group_count) {
    return build_world(world, &world->terrain, groups, group_count, NULL, 0);
}

ef_world *ef_change_world(const ef_world *world, const ef_change *changes, size_t count) {
    return build_world(world, &world->terrain, NULL, 0, changes, count);
}

ef_world *ef_lay_terrain(const ef_world *world, const ef_world *regions, const double *speeds) {
    ef_terrain terrain = {(ef_world *)regions, (double *)speeds};
    return build_world(world, &terrain, NULL, 0, NULL, 0);
}

ef_world *ef_share_world(const ef_world *world) {
    ef_world *shared = (ef_world *)world;
    ef_add_owner(&shared->owners);
    return shared;
}

void ef_destroy_world(ef_world *world) {
    if (!world || !ef_drop_owner(&world->owners)) {
        return;
    }
    for (size_t i = 0; i < world->polygon_count; i++) {
        ef_free_polygon(&world->polygons[i]);
    }
    for (size_t i = 0; i < EF_COUNT_OF(world->rasters); i++) {
        free(world->rasters[i].words);
    }
    ef_free_index(&world->index);
    ef_free_index(&world->polygon_index);
    ef_destroy_world(world->terrain.regions);
    free(world->terrain.speeds);
    free(world->polygons);
    free(world->parts);
    free(world->flags);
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
    bool misses = !touched && !ef_line_touches(&own->parts[part].shape, search->line);
    return misses || EF_APPEND(*own->list, part);
}

// A radix sort, in linear time. It needs room for `count` more indices after the list.
static void sort_many_indices(uint32_t *indices, size_t count, size_t limit) {
    uint32_t *sorted = indices + count;
    for (unsigned shift = 0; shift < 32 && limit >> shift; shift += 8) {
        size_t starts[257] = {0};
        for (size_t i = 0; i < count; i++) {
            starts[(indices[i] >> shift & 255) + 1]++;
        }
        for (size_t digit = 1; digit < 256; digit++) {
            starts[digit] += starts[digit - 1];
        }
        for (size_t i = 0; i < count; i++) {
            sorted[starts[indices[i] >> shift & 255]++] = indices[i];
        }
        memcpy(indices, sorted, count * sizeof *indices);
    }
}

// An insertion sort without branches.
static void sort_few_indices(uint32_t *indices, size_t count) {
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
    if (list->count <= 24) {
        sort_few_indices(list->items, list->count);
    } else if (EF_RESERVE(*list, list->count)) {
        sort_many_indices(list->items, list->count, world->part_count);
    } else {
        return false;
    }
    size_t kept = list->count > 0;
    for (size_t i = 1; i < list->count; i++) {
        list->items[kept] = list->items[i];
        kept += list->items[kept] != list->items[kept - 1];
    }
    list->count = kept;
    return true;
}
