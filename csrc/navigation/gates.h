// Gates are the changeable obstacles: doors, crates and the like. A map is prepared with all of
// them open, and each face and link that one would shut keeps a list of those that would.
#pragma once

#include "geometry/world.h"

typedef enum { EF_PASSABLE, EF_BARRIER, EF_GATE } ef_role;

static inline ef_role ef_role_of(const ef_world *world, uint32_t obstacle) {
    if (world->flags[obstacle] & EF_CHANGEABLE) {
        return EF_GATE;
    }
    return world->flags[obstacle] & EF_BLOCKS_MOVEMENT ? EF_BARRIER : EF_PASSABLE;
}

// A new world in which the obstacles of one role block movement, and the rest nothing. NULL if
// memory runs out.
ef_world *ef_isolate_role(const ef_world *world, ef_role role);

// Many lists of gates in one array. A list is identified by its offset, and 0 is the empty list.
// Start it zeroed, and free `items` at the end.
typedef EF_LIST(uint32_t) ef_gate_lists;

#define EF_END_OF_GATES UINT32_MAX

// These three write a list that begins at `first`, which is what ef_begin_gates gave. They return
// false if memory runs out.
bool ef_add_gate(ef_gate_lists *lists, size_t first, uint32_t obstacle);
// Adds each polygon of a world of gates that has the point inside.
bool ef_add_enclosing_gates(ef_gate_lists *lists, size_t first, const ef_world *gates,
                            ef_vec2 point);
bool ef_end_gates(ef_gate_lists *lists, size_t first, uint32_t *list);

static inline size_t ef_begin_gates(const ef_gate_lists *lists) {
    return ef_max_size(lists->count, 1);
}

// Whether any gate on a list blocks movement in this world.
static inline bool ef_is_shut(const ef_world *world, const ef_gate_lists *lists, uint32_t list) {
    for (; list != 0 && lists->items[list] != EF_END_OF_GATES; list++) {
        if (world->flags[lists->items[list]] & EF_BLOCKS_MOVEMENT) {
            return true;
        }
    }
    return false;
}
