#include "fight/save/game.h"

#include "fight/save/schema.h"
#include "fight/save/tables.h"
#include "tank/battle/battle.h"

// The lists of a blueprint, as columns.
#define EACH_LIST(X)                                                                               \
    X(kinds, "world.kinds", EF_SAVED_BYTE)                                                         \
    X(flags, "world.flags", EF_SAVED_BYTE)                                                         \
    X(ring_counts, "world.ring_counts", EF_SAVED_INT)                                              \
    X(ring_sizes, "world.ring_sizes", EF_SAVED_BITS)                                               \
    X(values, "world.values", EF_SAVED_REAL)

static void write_list(ef_column_writer *writer, const char *name, ef_saved_type type,
                       const void *items, size_t count) {
    ef_add_column(writer, (ef_saved_column){name, type, true, count, 1, items});
}

size_t ef_write_saved_game(const ef_simulation *simulation, const ef_blueprint *blueprint,
                           ef_names teams, char *bytes) {
    ef_column_writer writer = ef_begin_columns(bytes);
    const char *kind = simulation->simulator->name;
    write_list(&writer, "fight.kind", EF_SAVED_TEXT, kind, strlen(kind) + 1);
    write_list(&writer, "fight.teams", EF_SAVED_TEXT, teams.text, teams.bytes);
    write_list(&writer, "world.bounds", EF_SAVED_REAL, &blueprint->bounds, 4);
    write_list(&writer, "world.y_down", EF_SAVED_BYTE, &blueprint->y_down, 1);
#define WRITE(list, name, type)                                                                    \
    write_list(&writer, name, type, blueprint->list.items, blueprint->list.count);
    EACH_LIST(WRITE)
    for (size_t i = 0; i < simulation->table_count; i++) {
        ef_write_table(&writer, &simulation->tables[i]);
    }
    ef_write_table(
        &writer, &(ef_table){&ef_event_layout, simulation->events.items, simulation->events.count});
    return ef_end_columns(&writer, ef_plan_digest(simulation->simulator));
}

// Returns a copy of the column's data, or NULL.
static void *read_list(ef_column_reader *reader, const char *name, ef_saved_type type,
                       size_t *count) {
    const ef_saved_column *column = ef_require_column(reader, name, type, 1);
    void *items = column ? malloc(ef_column_bytes(column) + 1) : NULL;
    reader->out_of_memory |= column && !items;
    *count = items ? column->rows : 0;
    return items ? memcpy(items, column->data, ef_column_bytes(column)) : NULL;
}

static bool read_world(ef_column_reader *reader, ef_blueprint *blueprint) {
    const ef_saved_column *bounds = ef_require_column(reader, "world.bounds", EF_SAVED_REAL, 1);
    const ef_saved_column *y_down = ef_require_column(reader, "world.y_down", EF_SAVED_BYTE, 1);
    if (!bounds || !y_down) {
        return false;
    }
    if (bounds->rows != 4 || y_down->rows != 1) {
        return ef_reject(reader, "the saved game's world must have four bounds and one y_down");
    }
    memcpy(&blueprint->bounds, bounds->data, sizeof blueprint->bounds);
    blueprint->y_down = *y_down->data != 0;
#define READ(list, name, type)                                                                     \
    blueprint->list.items = read_list(reader, name, type, &blueprint->list.count);                 \
    blueprint->list.capacity = blueprint->list.count;                                              \
    if (!blueprint->list.items) {                                                                  \
        return false;                                                                              \
    }
    EACH_LIST(READ)
    ef_fault fault = ef_check_blueprint(blueprint);
    if (fault.operand) {
        return ef_reject(reader, "in the saved game's world, %s must be %s", fault.operand->name,
                         fault.failure);
    }
    return !fault.failure || ef_reject(reader, "in the saved game's world, %s", fault.failure);
}

static const ef_simulator *read_kind(ef_column_reader *reader) {
    const ef_simulator *const simulators[] = {&ef_battle_simulator, &ef_brain_simulator};
    const ef_saved_column *kind = ef_require_column(reader, "fight.kind", EF_SAVED_TEXT, 1);
    for (size_t i = 0; kind && kind->rows > 0 && i < EF_COUNT_OF(simulators); i++) {
        if (strcmp(kind->data, simulators[i]->name) == 0) {
            return simulators[i];
        }
    }
    if (kind) {
        ef_reject(reader, "the saved game is neither a battle nor a brain");
    }
    return NULL;
}

static bool read_tables(ef_saved_game *game, const ef_simulator *simulator) {
    ef_column_reader *reader = &game->reader;
    game->has_plans = reader->plan_digest == ef_plan_digest(simulator);
    // Most tables have rows for each tank or platoon, so these two limits keep the memory that a
    // file asks for in proportion to its size.
    if (ef_count_saved_rows(reader, &ef_roster_layout) > EF_MAX_TANKS ||
        ef_count_saved_rows(reader, &ef_platoon_layout) > EF_MAX_TANKS) {
        return ef_reject(reader, "the saved game has more than %d tanks or platoons", EF_MAX_TANKS);
    }
    size_t counts[EF_MAX_TABLES] = {0};
    const ef_layout *layout = NULL;
    for (size_t i = 0; (layout = ef_layout_of(simulator, i)) != NULL; i++) {
        bool is_read = game->has_plans || ef_is_persistent(layout, layout->fields);
        counts[i] = is_read && !layout->parent ? ef_count_saved_rows(reader, layout) : 0;
    }
    ef_simulation *simulation = ef_create_simulation(simulator, counts, (ef_terrain){0});
    game->simulation = simulation;
    size_t event_count = ef_count_saved_rows(reader, &ef_event_layout);
    ef_table events = {&ef_event_layout,
                       simulation ? calloc(event_count + 1, sizeof(ef_event)) : NULL, event_count};
    if (!events.rows) {
        reader->out_of_memory = true;
        return false;
    }
    simulation->events.items = events.rows;
    simulation->events.count = simulation->events.capacity = event_count;
    bool ok = true;
    for (size_t i = 0; ok && i < simulation->table_count; i++) {
        ok = ef_read_table(reader, &simulation->tables[i], simulation->tables, game->has_plans);
    }
    return ok && ef_read_table(reader, &events, simulation->tables, false);
}

static bool read_teams(ef_saved_game *game) {
    const ef_saved_column *names =
        ef_require_column(&game->reader, "fight.teams", EF_SAVED_TEXT, 1);
    if (!names) {
        return false;
    }
    game->teams = (ef_names){names->data, names->rows};
    int64_t count = 0;
    size_t at = 0;
    for (; at < names->rows && names->data[at]; at += strlen(names->data + at) + 1) {
        count++;
    }
    const ef_match *match = game->simulation->match;
    return (at == names->rows && count == match->team_count && count <= EF_MAX_TANKS &&
            match->winner < count) ||
           ef_reject(&game->reader, "the saved game's teams do not fit their names");
}

// To pass over a persistent column would change the fight without a word.
static bool has_read_all(ef_column_reader *reader) {
    for (size_t i = 0; i < reader->column_count; i++) {
        const ef_saved_column *column = &reader->columns[i];
        if (column->is_persistent && !column->was_found) {
            return ef_reject(reader,
                             ef_find_column(reader, column->name) == column
                                 ? "the saved game has %s, which needs a later enfilade"
                                 : "the saved game has %s twice",
                             column->name);
        }
    }
    return true;
}

bool ef_read_saved_game(ef_saved_game *game, const char *bytes, size_t size) {
    *game = (ef_saved_game){0};
    ef_column_reader *reader = &game->reader;
    const ef_simulator *simulator = ef_open_columns(reader, bytes, size) ? read_kind(reader) : NULL;
    return simulator && read_world(reader, &game->blueprint) && read_tables(game, simulator) &&
           read_teams(game) && has_read_all(reader);
}

void ef_free_saved_game(ef_saved_game *game) {
    ef_destroy_simulation(game->simulation);
    ef_free_blueprint(&game->blueprint);
    free(game->reader.columns);
}

ef_simulation *ef_resume_saved_game(ef_saved_game *game, ef_terrain terrain) {
    ef_simulation *simulation = game->simulation;
    simulation->terrain = terrain;
    const char *fault = ef_open_simulation(simulation);
    if (fault) {
        game->reader.out_of_memory = fault == ef_no_memory;
        ef_reject(&game->reader, "in the saved game, %s", fault);
        return NULL;
    }
    if (!game->has_plans) {
        ef_brain_start_over(&((ef_battle *)simulation->cache)->brain);
    }
    game->simulation = NULL;
    return simulation;
}
