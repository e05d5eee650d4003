#include "fight/save/game.h"

#include "fight/save/schema.h"
#include "fight/save/tables.h"

// The lists of a blueprint, as columns: those of the obstacles, or of the terrain's regions.
#define EACH_LIST(X)                                                                               \
    X(kinds, EF_SAVED_BYTE)                                                                        \
    X(flags, EF_SAVED_BYTE)                                                                        \
    X(ring_counts, EF_SAVED_INT)                                                                   \
    X(ring_sizes, EF_SAVED_BITS)                                                                   \
    X(values, EF_SAVED_REAL)
#define NAME_OF(list) (is_terrain ? "terrain." #list : "world." #list)

static void write_list(ef_column_writer *writer, const char *name, ef_saved_type type,
                       const void *items, size_t count) {
    ef_add_column(writer, (ef_saved_column){name, type, true, count, 1, items});
}

static void write_shapes(ef_column_writer *writer, ef_blueprint blueprint, bool is_terrain) {
#define WRITE(list, type)                                                                          \
    write_list(writer, NAME_OF(list), type, blueprint.list.items, blueprint.list.count);
    EACH_LIST(WRITE)
}

static void write_level(ef_column_writer *writer, const ef_level *level) {
    const ef_blueprint blueprint = ef_blueprint_of(level);
    write_list(writer, "world.bounds", EF_SAVED_REAL, &blueprint.bounds, 4);
    write_list(writer, "world.y_down", EF_SAVED_BYTE, &blueprint.y_down, 1);
    write_shapes(writer, blueprint, false);
    if (level->regions) {
        write_shapes(writer, ef_blueprint_of(level->regions), true);
        write_list(writer, "terrain.speeds", EF_SAVED_REAL, level->world->terrain.speeds,
                   level->regions->world->obstacle_count);
    }
}

size_t ef_save_fight(const ef_fight *fight, char *bytes) {
    const ef_simulation *simulation = fight->simulation;
    ef_column_writer writer = ef_begin_columns(bytes);
    const char *kind = simulation->simulator->name;
    write_list(&writer, "fight.kind", EF_SAVED_TEXT, kind, strlen(kind) + 1);
    write_list(&writer, "fight.teams", EF_SAVED_TEXT, fight->teams.items, fight->teams.count);
    if (ef_has_tanks(fight)) {
        write_level(&writer, fight->battlefield.level);
    } else {
        write_list(&writer, "fight.scene", EF_SAVED_BYTE, fight->scene.items, fight->scene.count);
    }
    for (size_t i = 0; i < simulation->table_count; i++) {
        ef_write_table(&writer, &simulation->tables[i]);
    }
    ef_write_table(&writer, &(ef_table){ef_event_layout_of(simulation->simulator),
                                        simulation->events.items, simulation->events.count});
    return ef_end_columns(&writer, ef_plan_digest(simulation->simulator));
}

// Returns a copy of the column's data, or NULL.
static void *read_list(ef_column_reader *reader, const char *name, ef_saved_type type,
                       size_t *count) {
    const ef_saved_column *column = ef_require_column(reader, name, type, 1);
    void *items = column ? malloc(ef_column_bytes(column) + 1) : NULL;
    ef_check_memory(reader->error, !column || items);
    *count = items ? column->rows : 0;
    return items ? memcpy(items, column->data, ef_column_bytes(column)) : NULL;
}

static bool read_shapes(ef_column_reader *reader, ef_blueprint *blueprint, bool is_terrain) {
#define READ(list, type)                                                                           \
    blueprint->list.items = read_list(reader, NAME_OF(list), type, &blueprint->list.count);        \
    blueprint->list.capacity = blueprint->list.count;                                              \
    if (!blueprint->list.items) {                                                                  \
        return false;                                                                              \
    }
    EACH_LIST(READ)
    ef_fault fault = ef_check_blueprint(blueprint);
    if (fault.operand) {
        return EF_DAMAGED(reader, "in the saved game's world, %s must be %s", fault.operand->name,
                          fault.failure);
    }
    return !fault.failure || EF_DAMAGED(reader, "in the saved game's world, %s", fault.failure);
}

static bool read_world(ef_column_reader *reader, ef_blueprint *blueprint) {
    const ef_saved_column *bounds = ef_require_column(reader, "world.bounds", EF_SAVED_REAL, 1);
    const ef_saved_column *y_down = ef_require_column(reader, "world.y_down", EF_SAVED_BYTE, 1);
    if (!bounds || !y_down) {
        return false;
    }
    if (bounds->rows != 4 || y_down->rows != 1) {
        return EF_DAMAGED(reader, "the saved game's world must have four bounds and one y_down");
    }
    memcpy(&blueprint->bounds, bounds->data, sizeof blueprint->bounds);
    blueprint->y_down = *y_down->data != 0;
    return read_shapes(reader, blueprint, false);
}

// Returns the level with the saved terrain, if there is any, or NULL.
static ef_level *read_level(ef_column_reader *reader) {
    ef_blueprint obstacles = {0};
    if (!read_world(reader, &obstacles)) {
        ef_free_blueprint(&obstacles);
        return NULL;
    }
    ef_level *bare = ef_create_level(NULL, &obstacles, reader->error);
    if (!bare || !ef_find_column(reader, "terrain.speeds")) {
        return bare;
    }
    ef_blueprint regions = {EF_UNBOUNDED};
    size_t count = 0;
    double *speeds = read_list(reader, "terrain.speeds", EF_SAVED_REAL, &count);
    ef_level *level = NULL;
    if (speeds && read_shapes(reader, &regions, true) &&
        (count == regions.kinds.count ||
         ef_reject(reader->error, "each region must have one speed"))) {
        level = ef_add_terrain(bare, &regions, speeds, reader->error);
    } else {
        ef_free_blueprint(&regions);
    }
    free(speeds);
    ef_destroy_level(bare);
    return level;
}

static const ef_simulator *read_kind(ef_column_reader *reader) {
    const ef_saved_column *kind = ef_require_column(reader, "fight.kind", EF_SAVED_TEXT, 1);
    const ef_simulator *simulator = kind && kind->rows > 0 ? ef_simulator_named(kind->data) : NULL;
    if (kind && !simulator) {
        EF_DAMAGED(reader, "the saved game is neither a battle nor a brain, of tanks or of ships");
    }
    return simulator;
}

static bool read_scene(ef_column_reader *reader, ef_buffer *scene) {
    scene->items = read_list(reader, "fight.scene", EF_SAVED_BYTE, &scene->count);
    scene->capacity = scene->count;
    return scene->items != NULL;
}

static bool read_tables(ef_column_reader *reader, ef_fight *fight, const ef_simulator *simulator,
                        bool has_plans) {
    // Most tables have rows for each tank or platoon, so these two limits keep the memory that a
    // file asks for in proportion to its size.
    bool has_ships = ef_is_of_ships(simulator);
    if (has_ships && (ef_count_saved_rows(reader, &ef_ship_design_layout) > EF_MAX_SHIPS ||
                      ef_count_saved_rows(reader, &ef_squadron_layout) > EF_MAX_SHIPS + 1 ||
                      ef_count_saved_rows(reader, &ef_rock_layout) > EF_MAX_ROCKS)) {
        return EF_DAMAGED(reader, "the saved game has more than %d ships or squadrons, or %d rocks",
                          EF_MAX_SHIPS, EF_MAX_ROCKS);
    }
    if ((!has_ships && ef_count_saved_rows(reader, &ef_roster_layout) > EF_MAX_TANKS) ||
        ef_count_saved_rows(reader, &ef_platoon_layout) > EF_MAX_TANKS) {
        return EF_DAMAGED(reader, "the saved game has more than %d tanks or platoons",
                          EF_MAX_TANKS);
    }
    size_t counts[EF_MAX_TABLES] = {0};
    const ef_layout *layout = NULL;
    for (size_t i = 0; (layout = ef_layout_of(simulator, i)) != NULL; i++) {
        bool is_read = has_plans || ef_is_persistent(layout, layout->fields);
        counts[i] = is_read && !layout->parent ? ef_count_saved_rows(reader, layout) : 0;
    }
    ef_simulation *simulation = ef_create_simulation(simulator, counts, (ef_site){0});
    fight->simulation = simulation;
    size_t event_count = ef_count_saved_rows(reader, ef_event_layout_of(simulator));
    ef_table events = {ef_event_layout_of(simulator),
                       simulation ? calloc(event_count + 1, sizeof(ef_event)) : NULL, event_count};
    if (!ef_check_memory(reader->error, events.rows)) {
        return false;
    }
    simulation->events.items = events.rows;
    simulation->events.count = simulation->events.capacity = event_count;
    bool ok = true;
    for (size_t i = 0; ok && i < simulation->table_count; i++) {
        ok = ef_read_table(reader, &simulation->tables[i], simulation, has_plans);
    }
    return ok && ef_read_table(reader, &events, simulation, false);
}

static bool read_teams(ef_column_reader *reader, ef_fight *fight) {
    const ef_saved_column *names = ef_require_column(reader, "fight.teams", EF_SAVED_TEXT, 1);
    size_t count = 0;
    for (size_t i = 0; names && i < names->rows; i++) {
        count += names->data[i] == '\0';
    }
    return names && (count <= EF_MAX_TEAMS
                         ? ef_read_teams(&fight->teams, names->data, names->rows, reader->error)
                         : ef_reject(reader->error, "the teams do not fit their names"));
}

// Refuses a persistent column that was not read, since ignoring it would silently change the fight.
static bool has_read_all(ef_column_reader *reader) {
    for (size_t i = 0; i < reader->column_count; i++) {
        const ef_saved_column *column = &reader->columns[i];
        if (column->is_persistent && !column->was_found) {
            return EF_DAMAGED(reader,
                              ef_find_column(reader, column->name) == column
                                  ? "the saved game has %s, which needs a later enfilade"
                                  : "the saved game has %s twice",
                              column->name);
        }
    }
    return true;
}

bool ef_load_fight(ef_fight *fight, const char *bytes, size_t size, ef_interrupt interrupt,
                   ef_error *error) {
    ef_column_reader reader;
    const ef_simulator *simulator =
        ef_open_columns(&reader, bytes, size, error) ? read_kind(&reader) : NULL;
    bool has_plans = simulator && reader.plan_digest == ef_plan_digest(simulator);
    bool has_ships = simulator && ef_is_of_ships(simulator);
    fight->battlefield.level = simulator && !has_ships ? read_level(&reader) : NULL;
    bool ok = (has_ships ? read_scene(&reader, &fight->scene) : fight->battlefield.level != NULL) &&
              read_tables(&reader, fight, simulator, has_plans) && read_teams(&reader, fight) &&
              has_read_all(&reader);
    free(reader.columns);
    ok = ok && ef_open_fight(fight, interrupt, error);
    if (ok && !has_plans && !has_ships) {
        ef_brain_start_over(&ef_battle_of(fight)->brain);
    }
    // A value that the core rejects as a bad argument means, here, that the bytes are damaged.
    if (!ok && error->kind == EF_BAD_ARGUMENT) {
        const ef_error cause = *error;
        EF_DAMAGED(&reader, "in the saved game, %s", cause.message);
    }
    return ok;
}
