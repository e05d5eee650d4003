#include "arena/footprint.h"

#include "math/prefetch.h"
#include "tank/brain/driver.h"
#include "tank/brain/gunner.h"
#include "tank/brain/perception.h"

enum {
    LINE = 64,             // The bytes in a line of the cache.
    NAVIGATOR_BYTES = 112, // The navigator's state, and the first points of its path.
    SMALL_WORLD = 32,      // In parts. A larger world is not worth prefetching.
};

static void add_bytes(ef_footprint *footprint, const void *start, size_t bytes) {
    uintptr_t end = (uintptr_t)start + bytes;
    for (uintptr_t line = (uintptr_t)start / LINE * LINE;
         line < end && footprint->count < EF_FOOTPRINT_LINES; line += LINE) {
        footprint->lines[footprint->count++] = line;
    }
}

#define ADD(items, count) add_bytes(footprint, items, (size_t)(count) * sizeof *(items))

static void add_physics(ef_footprint *footprint, const ef_physics *physics) {
    size_t tanks = physics->tank_count;
    ADD(physics->designs, tanks);
    ADD(physics->units, tanks);
    ADD(physics->bodies, tanks);
    ADD(physics->shells, tanks * physics->shells_per_tank);
    ADD(physics->hulls.hulls, tanks);
    ADD(physics->hulls.sorted, tanks);
}

static void add_brain(ef_footprint *footprint, const ef_brain *brain) {
    size_t tanks = brain->crew_count;
    const ef_crew *crews = brain->crews;
    ADD(brain->clock, 1);
    ADD(crews, tanks);
    ADD(crews->skill, tanks);
    ADD(crews->senses, tanks);
    ADD(crews->agent, tanks);
    add_bytes(footprint, crews->driver, tanks * ef_driver_layout.row_bytes);
    add_bytes(footprint, crews->gunner, tanks * ef_gunner_layout.row_bytes);
    ADD(brain->hulls.hulls, tanks);
    ADD(brain->hulls.sorted, tanks);
    for (size_t i = 0; i < brain->platoon_count; i++) {
        const ef_platoon *platoon = &brain->platoons[i];
        ADD(platoon, 1);
        ADD(platoon->memory.contacts, platoon->memory.row_count);
        ADD(platoon->tactics, 1);
        ADD(platoon->doctrine, 1);
    }
    for (const ef_crew *crew = crews; crew < crews + tanks; crew++) {
        if (!crew->manual) {
            add_bytes(footprint, crew->agent->navigator, NAVIGATOR_BYTES);
        }
    }
}

void ef_find_footprint(const ef_battle *battle, ef_footprint *footprint) {
    const ef_simulation *simulation = battle->brain.simulation;
    const ef_world *world = battle->brain.world;
    footprint->count = 0;
    ADD(battle, 1);
    add_bytes(footprint, simulation, offsetof(ef_simulation, tables));
    ADD(simulation->match, 1);
    ADD(battle->controls, battle->brain.crew_count);
    ADD(battle->players, battle->brain.crew_count);
    add_physics(footprint, &battle->physics);
    add_brain(footprint, &battle->brain);
    ADD(world, 1);
    if (world->part_count <= SMALL_WORLD && world->index.grid.packets) {
        ADD(world->index.grid.packets, ef_cell_count(&world->index.grid));
        ADD(world->parts, world->part_count);
    }
}

void ef_prefetch_footprint(const ef_footprint *footprint, size_t part, size_t parts) {
    size_t count = footprint ? footprint->count : 0;
    for (size_t i = count * part / parts; i < count * (part + 1) / parts; i++) {
        ef_prefetch_address(footprint->lines[i]);
    }
}
