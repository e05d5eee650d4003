#include "navigation/gates.h"

ef_world *ef_isolate_role(const ef_world *world, ef_role role) {
    ef_change *changes = calloc(world->obstacle_count + 1, sizeof *changes);
    for (uint32_t i = 0; changes && i < world->obstacle_count; i++) {
        changes[i] = (ef_change){i, ef_role_of(world, i) == role ? EF_BLOCKS_MOVEMENT : 0};
    }
    ef_world *isolated = changes ? ef_change_world(world, changes, world->obstacle_count) : NULL;
    free(changes);
    return isolated;
}

// An obstacle's parts are mostly found in a row, so this drops most repeats. The rest do no harm.
bool ef_add_gate(ef_gate_lists *lists, size_t first, uint32_t obstacle) {
    if (lists->count > first && lists->items[lists->count - 1] == obstacle) {
        return true;
    }
    return (lists->count > 0 || EF_APPEND(*lists, EF_END_OF_GATES)) && EF_APPEND(*lists, obstacle);
}

typedef struct {
    ef_search search;
    const ef_polygon *polygons;
    ef_gate_lists *lists;
    size_t first;
} enclosure_search;

static bool visit_polygon(ef_search *search, uint32_t index, bool touched) {
    (void)touched;
    const enclosure_search *own = (enclosure_search *)search;
    const ef_polygon *polygon = &own->polygons[index];
    return !ef_polygon_encloses(polygon, search->line.start) ||
           ef_add_gate(own->lists, own->first, polygon->obstacle);
}

bool ef_add_enclosing_gates(ef_gate_lists *lists, size_t first, const ef_world *gates,
                            ef_vec2 point) {
    enclosure_search own = {
        {{point, point, 0}, EF_BLOCKS_MOVEMENT, visit_polygon, 1}, gates->polygons, lists, first};
    return gates->polygon_count == 0 || ef_search_index(&gates->polygon_index, &own.search);
}

bool ef_end_gates(ef_gate_lists *lists, size_t first, uint32_t *list) {
    *list = lists->count > first ? (uint32_t)first : 0;
    return *list == 0 || (lists->count < UINT32_MAX && EF_APPEND(*lists, EF_END_OF_GATES));
}
