#include "batch/reachability.h"

#include "geometry/sight.h"

size_t ef_reachability_bytes(const ef_path_map *map) {
    size_t numbers = map ? ef_path_search_bytes(map) / sizeof(double) + 1 : 0;
    return sizeof(ef_reachability) + numbers * sizeof(double);
}

void ef_release_reachability(void *scratch) {
    ef_free_reach(&((ef_reachability *)scratch)->reach);
}

ef_reachability *ef_begin_reachability(const ef_block *block, const ef_world *world,
                                       const ef_path_map *map, ef_vec2 position, double radius) {
    ef_reachability *own = block->scratch;
    own->block = block;
    own->world = world;
    own->map = map;
    own->position = position;
    own->radius = radius;
    own->has_start = false;
    own->cut_off_effort = 0;
    return own;
}

static ef_vec2 start_of(ef_reachability *own) {
    if (!own->has_start) {
        own->start = ef_step_clear(own->world, own->position, own->radius);
        own->has_start = true;
    }
    return own->start;
}

static ef_reach_status seek(ef_reachability *own, ef_vec2 from, ef_vec2 to, size_t most_effort) {
    ef_reach_status status =
        ef_test_reach(own->world, &own->reach, (ef_line){from, to, own->radius}, most_effort,
                      own->block->interrupt);
    own->gave_up |= status == EF_REACH_FAILED;
    return status;
}

bool ef_can_reach(void *reachability, ef_vec2 spot) {
    ef_reachability *own = reachability;
    if (own->gave_up || ef_is_absent(start_of(own))) {
        return false;
    }
    // One long obstacle, such as a river, cuts off many spots. A spot that connects to one known to
    // be cut off is cut off too, which is quicker to test than following the river again.
    if (own->cut_off_effort > 0 &&
        seek(own, own->cut_off, spot, own->cut_off_effort) == EF_REACH_OPEN) {
        return false;
    }
    ef_reach_status status = seek(own, own->start, spot, SIZE_MAX);
    if (status == EF_REACH_BLOCKED) {
        own->cut_off = spot;
        own->cut_off_effort = own->reach.effort;
    }
    return status == EF_REACH_OPEN;
}

double ef_drive_distance(void *reachability, ef_vec2 position, ef_vec2 spot) {
    ef_reachability *own = reachability;
    ef_vec2 start = start_of(own);
    return ef_is_absent(start) ? EF_INF
                               : ef_distance(position, start) +
                                     ef_path_length(own->map, (void *)own->search, start, spot);
}

ef_failure ef_reachability_failure(const ef_block *block) {
    const ef_reachability *own = block->scratch;
    return own->gave_up && !ef_should_stop(block) ? ef_out_of_memory : NULL;
}
