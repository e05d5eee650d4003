#include "tank/battle/site.h"

static bool derive_maps(ef_damaged_site *damaged, ef_site given) {
    damaged->path_maps = (ef_path_map **)calloc(given.path_map_count + 1, sizeof(ef_path_map *));
    bool ok = damaged->path_maps != NULL;
    for (size_t i = 0; ok && i < given.path_map_count; i++) {
        damaged->path_maps[i] =
            ef_derive_path_map(given.path_maps[i], damaged->world, (ef_interrupt){0});
        ok = damaged->path_maps[i] != NULL;
    }
    damaged->now = (ef_site){damaged->world, (const ef_path_map *const *)damaged->path_maps,
                             given.path_map_count};
    return ok;
}

bool ef_build_damaged_site(ef_damaged_site *damaged, ef_site given, const ef_table *destructibles) {
    EF_LIST(ef_change) changes = {0};
    const ef_destructible *rows = destructibles->rows;
    bool ok = true;
    for (const ef_destructible *own = rows; ok && own < rows + destructibles->count; own++) {
        if (own->obstacle >= 0 && own->health <= 0 &&
            (given.world->flags[own->obstacle] & EF_BLOCKS_ALL)) {
            ok = EF_APPEND(changes, (ef_change){(uint32_t)own->obstacle, 0});
        }
    }
    damaged->now = given;
    if (ok && changes.count > 0) {
        damaged->world = ef_change_world(given.world, changes.items, changes.count);
        ok = damaged->world && derive_maps(damaged, given);
    }
    free(changes.items);
    return ok;
}

void ef_free_damaged_site(ef_damaged_site *damaged) {
    for (size_t i = 0; damaged->path_maps && damaged->path_maps[i]; i++) {
        ef_destroy_path_map(damaged->path_maps[i]);
    }
    free((void *)damaged->path_maps);
    ef_destroy_world(damaged->world);
}

// The first part of this obstacle or a later one, or the end.
static size_t first_part(const ef_world *world, uint32_t obstacle) {
    size_t low = 0;
    for (size_t high = world->part_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (world->parts[middle].obstacle < obstacle) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

bool ef_is_same_obstacle(const ef_world *a, const ef_world *b, uint32_t obstacle) {
    size_t i = first_part(a, obstacle);
    size_t j = first_part(b, obstacle);
    size_t count = first_part(a, obstacle + 1) - i;
    bool same = count > 0 && count == first_part(b, obstacle + 1) - j;
    for (size_t part = 0; same && part < count; part++) {
        same = ef_same_shape(&a->parts[i + part].shape, &b->parts[j + part].shape);
    }
    return same;
}

bool ef_is_same_to_drive(const ef_world *a, const ef_world *b) {
    bool same = ef_can_share_paths(a, b);
    for (size_t i = 0; same && i < ef_min_size(a->obstacle_count, b->obstacle_count); i++) {
        same = !((a->flags[i] ^ b->flags[i]) & EF_BLOCKS_MOVEMENT);
    }
    return same;
}
