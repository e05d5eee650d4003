// What the handles of worlds and paths hold.
#pragma once

#include "api/status.h"
#include "level/blueprint.h"
#include "math/shared_count.h"
#include "navigation/path.h"

struct enf_world {
    ef_shared_count owners; // The caller, and the paths and fights that are in it.
    ef_world *built;
    ef_blueprint blueprint;
};

struct enf_paths {
    enf_world *world;
    ef_path_map *map;
    ef_path_search *search;
};

// Checks a blueprint and builds it. It takes the blueprint over, even if it fails.
bool ef_open_world(ef_blueprint *blueprint, enf_world **world);

// Gives a handle to a world with these changes. With none, it is the same world.
bool ef_change_handle(const enf_world *world, const ef_change *changes, size_t count,
                      enf_world **changed);

// Another owner, who must call enf_world_destroy.
static inline enf_world *ef_share_world(const enf_world *world) {
    enf_world *shared = (enf_world *)world;
    ef_add_owner(&shared->owners);
    return shared;
}

// A batch function refuses a NULL world itself.
static inline const ef_world *ef_built(const enf_world *world) {
    return world ? world->built : NULL;
}
