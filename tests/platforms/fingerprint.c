// Prints hashes of the kernels' results and of whole fights, to compare between platforms.
//
// It reads what compare_platforms.py writes: blobs, each after its length. Memory is left for the
// system to free.
#include "kernels.h"

#include "navigation/path.h"
#include "ship/dogfight/dogfight.h"
#include "state/simulation.h"
#include "tank/battle/battle.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void require(bool condition, const char *what) {
    if (!condition) {
        fprintf(stderr, "fingerprint: %s\n", what);
        exit(1);
    }
}

static void *read_blob(size_t *size) {
    uint64_t bytes = 0;
    require(fread(&bytes, sizeof bytes, 1, stdin) == 1, "the input ends early");
    void *blob = calloc(bytes + 1, 1);
    require(blob && fread(blob, 1, bytes, stdin) == bytes, "the input ends early");
    if (size) {
        *size = bytes;
    }
    return blob;
}

static uint64_t read_integer(void) {
    return *(const uint64_t *)read_blob(NULL);
}

static ef_world *read_world(void) {
    size_t count = read_integer();
    ef_obstacles *groups = calloc(count + 1, sizeof *groups);
    require(groups, "out of memory");
    for (ef_obstacles *group = groups; group < groups + count; group++) {
        group->kind = (ef_shape_kind)read_integer();
        group->rows = read_integer();
        group->values = read_blob(NULL);
        group->blocks = read_blob(NULL);
        group->ring_count = read_integer();
        group->ring_sizes = read_blob(NULL);
    }
    ef_world *world =
        ef_extend_world(&(ef_world){.bounds = *(const ef_bounds *)read_blob(NULL)}, groups, count);
    require(world, "out of memory");
    return world;
}

// The tanks of each battle here are all of one size.
static void prepare_paths(ef_simulation *simulation) {
    const ef_path_map **map = calloc(1, sizeof *map);
    double radius = ef_path_radius(ef_rows_of(simulation, &ef_tank_layout));
    require(map && (*map = ef_create_path_map(simulation->site.world, radius, (ef_interrupt){0})),
            "out of memory");
    simulation->site = (ef_site){simulation->site.world, map, 1};
}

static ef_simulation *read_simulation(void) {
    const char *kind = read_blob(NULL);
    const ef_simulator *simulator =
        strcmp(kind, ef_battle_simulator.name) == 0 ? &ef_battle_simulator : &ef_dogfight_simulator;
    const size_t *counts = read_blob(NULL);
    ef_simulation *simulation =
        ef_create_simulation(simulator, counts, (ef_site){read_integer() ? read_world() : NULL});
    require(simulation, "out of memory");
    for (size_t i = 0; i < simulation->table_count; i++) {
        ef_table *table = &simulation->tables[i];
        for (size_t j = 0; j < table->layout->field_count; j++) {
            const ef_field *field = &table->layout->fields[j];
            size_t size = 0;
            const void *dense = read_blob(&size);
            require(size == table->count * field->bytes, field->name);
            ef_write_field(table, field, dense);
        }
    }
    if (simulation->site.world) {
        prepare_paths(simulation);
    }
    const char *fault = simulator->open(simulation);
    require(!fault, fault);
    return simulation;
}

int main(void) {
    printf("instructions %s\n", EF_ISA);
    print_kernel_hashes(read_world());
    for (uint64_t fights = read_integer(); fights > 0; fights--) {
        const char *name = read_blob(NULL);
        ef_simulation *simulation = read_simulation();
        simulation->simulator->start(simulation, read_integer());
        while (ef_is_running(simulation)) {
            ef_step_simulation(simulation);
        }
        printf("%s %" PRIu64 "\n", name, ef_state_hash(simulation));
    }
    return 0;
}
