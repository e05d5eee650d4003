// Gives a batch function an index over hulls that many of its rows share. The function takes these
// as its `prepare` and `release`, and marks the hulls EF_PREPARED.
#pragma once

#include "batch/function.h"

#include "geometry/hulls.h"

static inline ef_failure ef_make_room_for_hull_index(ef_block *block) {
    block->scratch_bytes = EF_AXIS(block, 'h') > 0 ? sizeof(ef_hull_index) : 0;
    return NULL;
}

static inline void ef_release_hull_index(void *scratch) {
    ef_free_hull_index(scratch);
}

// Sets `index` for a block that may trace this many lines. Returns false if memory runs out.
static inline bool ef_index_shared_hulls(const ef_block *block, ef_column hulls, size_t lines,
                                         const ef_hull_index **index) {
    // Shared hulls are read in place from the argument, so their address identifies them.
    ef_hulls shared = {(const ef_shape *)hulls.data, EF_AXIS(block, 'h')};
    *index = hulls.step == 0 ? block->scratch : NULL;
    return !*index || ef_expect_lines(block->scratch, shared, lines);
}
