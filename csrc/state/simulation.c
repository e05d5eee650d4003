#include "state/simulation.h"

#include <stdlib.h>

static const char *const outcomes[] = {"", "victory", "draw", "timeout", "arrived", NULL};

static const ef_field match_fields[] = {
    {EF_FIELD(ef_match, tick_seconds, EF_REAL), EF_SETTING, 1e-3, 1},
    {EF_FIELD(ef_match, tick_limit, EF_INT), EF_SETTING, 1, EF_MAX_TICKS},
    {EF_FIELD(ef_match, team_count, EF_INT), EF_SETTING, 0, 1 << 20},
    {EF_FIELD(ef_match, tick, EF_INT), 0, 0, EF_MAX_TICKS},
    {EF_FIELD(ef_match, outcome, EF_INT), .labels = outcomes},
    {EF_FIELD(ef_match, winner, EF_INT), 0, -1, 1 << 20},
    {EF_FIELD(ef_match, new_teams, EF_INT), EF_UNHASHED, 0, 1 << 20, .since = 3},
};

static const ef_layout match_layout = EF_LAYOUT("match", ef_match, match_fields);

size_t ef_table_count(const ef_simulator *simulator) {
    size_t count = 0;
    while (ef_layout_of(simulator, count)) {
        count++;
    }
    return count;
}

const ef_layout *ef_layout_of(const ef_simulator *simulator, size_t table) {
    return table == EF_MATCH ? &match_layout : simulator->layout(table - 1);
}

static size_t rows_named(const ef_simulation *simulation, const char *name) {
    const ef_table *table = simulation->tables;
    while (strcmp(table->layout->name, name) != 0) {
        table++;
    }
    return table->count;
}

ef_table *ef_table_of(ef_simulation *simulation, const ef_layout *layout) {
    ef_table *table = simulation->tables;
    while (table->layout != layout) {
        table++;
    }
    return table;
}

ef_simulation *ef_create_simulation(const ef_simulator *simulator, const size_t *counts,
                                    ef_site site) {
    ef_simulation *simulation = calloc(1, sizeof *simulation);
    if (!simulation) {
        return NULL;
    }
    *simulation = (ef_simulation){
        .simulator = simulator, .table_count = ef_table_count(simulator), .site = site};
    for (size_t i = 0; i < simulation->table_count; i++) {
        ef_table *table = &simulation->tables[i];
        table->layout = ef_layout_of(simulator, i);
        const char *parent = table->layout->parent;
        size_t count = parent ? rows_named(simulation, parent) * table->layout->rows_each
                              : (i == EF_MATCH ? 1 : counts[i]);
        table->rows = calloc(ef_max_size(count, 1), table->layout->row_bytes);
        if (!table->rows) {
            ef_destroy_simulation(simulation);
            return NULL;
        }
        ef_extend_table(table, count);
    }
    simulation->match = simulation->tables[EF_MATCH].rows;
    return simulation;
}

void ef_free_tables(ef_simulation *simulation) {
    if (simulation->cache) {
        simulation->simulator->close(simulation);
    }
    for (size_t i = 0; i < simulation->table_count; i++) {
        free(simulation->tables[i].rows);
    }
}

void ef_destroy_simulation(ef_simulation *simulation) {
    if (simulation) {
        ef_free_tables(simulation);
        free(simulation->events.items);
        free(simulation);
    }
}

const char *ef_open_simulation(ef_simulation *simulation) {
    const char *fault =
        simulation->out_of_memory ? ef_out_of_memory : simulation->simulator->open(simulation);
    return simulation->out_of_memory ? ef_out_of_memory : fault;
}

void ef_count_rows(const ef_simulation *simulation, size_t *counts) {
    for (size_t i = 0; i < EF_MAX_TABLES; i++) {
        counts[i] = simulation->tables[i].count;
    }
}

ef_simulation *ef_copy_simulation(const ef_simulation *original, ef_site site) {
    ef_simulation *copy = calloc(1, sizeof *copy);
    if (!copy) {
        return NULL;
    }
    copy->simulator = original->simulator;
    copy->site = site;
    bool ok = true;
    for (; ok && copy->table_count < original->table_count; copy->table_count++) {
        const ef_table *table = &original->tables[copy->table_count];
        size_t bytes = ef_max_size(table->count, 1) * table->layout->row_bytes;
        void *rows = malloc(bytes);
        ok = rows && memcpy(rows, table->rows, bytes);
        copy->tables[copy->table_count] = (ef_table){table->layout, rows, table->count};
    }
    copy->match = copy->tables[EF_MATCH].rows;
    if (!ok || ef_open_simulation(copy)) {
        ef_destroy_simulation(copy);
        return NULL;
    }
    return copy;
}

size_t ef_indexed_rows(const ef_simulation *simulation, const ef_field *field) {
    return field->indexes ? rows_named(simulation, field->indexes) : 0;
}

void ef_begin_tick(ef_simulation *simulation) {
    simulation->match->tick++;
    simulation->match->new_teams = 0;
    simulation->time = ef_time_of(simulation->match);
}

void ef_end_tick(ef_simulation *simulation) {
    ef_match *match = simulation->match;
    if (match->outcome == EF_RUNNING && match->tick >= match->tick_limit) {
        match->outcome = EF_TIMEOUT;
    }
}

void ef_step_simulation(ef_simulation *simulation) {
    if (ef_is_running(simulation)) {
        ef_begin_tick(simulation);
        simulation->simulator->step(simulation);
        ef_end_tick(simulation);
    }
}

void ef_log_event(ef_simulation *simulation, ef_event event) {
    event.tick = simulation->match->tick;
    event.time = simulation->time;
    if (simulation->logs_events && !EF_APPEND(simulation->events, event)) {
        simulation->out_of_memory = true;
    }
}

size_t ef_first_event_after(const ef_simulation *simulation, double time) {
    size_t first = 0;
    for (size_t end = simulation->events.count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (simulation->events.items[middle].time > time) {
            end = middle;
        } else {
            first = middle + 1;
        }
    }
    return first;
}

void ef_forget_events(ef_simulation *simulation, double before) {
    ef_event *events = simulation->events.items;
    size_t first = ef_first_event_after(simulation, nextafter(before, -EF_INF));
    if (first > 0) {
        simulation->events.count -= first;
        memmove(events, events + first, simulation->events.count * sizeof *events);
    }
}

uint64_t ef_state_hash(const ef_simulation *simulation) {
    uint64_t hash = 0;
    for (size_t i = 0; i < simulation->table_count; i++) {
        hash = ef_hash_table(&simulation->tables[i], hash);
    }
    return hash;
}

bool ef_record_frame(const ef_simulation *simulation, ef_buffer *frames) {
    for (const ef_table *table = simulation->tables;
         table < simulation->tables + simulation->table_count; table++) {
        for (size_t i = 0; i < table->layout->field_count; i++) {
            const ef_field *field = &table->layout->fields[i];
            if (field->flags & EF_RECORDED) {
                if (!EF_RESERVE(*frames, table->count * field->bytes + 1)) {
                    return false;
                }
                ef_read_field(table, field, frames->items + frames->count);
                frames->count += table->count * field->bytes;
            }
        }
    }
    return true;
}
