#include "state/change.h"

bool ef_begin_change(ef_simulation *simulation, const size_t *counts, ef_simulation *before) {
    size_t same[EF_MAX_TABLES];
    ef_count_rows(simulation, same);
    ef_simulation *fresh =
        ef_create_simulation(simulation->simulator, counts ? counts : same, simulation->site);
    if (!fresh) {
        return false;
    }
    *before = *simulation;
    for (size_t i = 0; i < simulation->table_count; i++) {
        const ef_table *old = &before->tables[i];
        ef_table *table = &simulation->tables[i];
        *table = fresh->tables[i];
        memcpy(table->rows, old->rows,
               ef_min_size(old->count, table->count) * old->layout->row_bytes);
    }
    simulation->match = fresh->match;
    simulation->cache = NULL;
    free(fresh);
    return true;
}

bool ef_end_change(ef_simulation *simulation, ef_simulation *before, bool succeeded) {
    ef_free_tables(succeeded ? before : simulation);
    if (!succeeded) {
        before->events = simulation->events;
        *simulation = *before;
    }
    return succeeded;
}

// How many rows a table has for each row of `layout`. That is 0 outside its family.
static size_t rows_each(const ef_table *table, const ef_layout *layout) {
    const ef_layout *own = table->layout;
    return own->parent && strcmp(own->parent, layout->name) == 0 ? own->rows_each : own == layout;
}

// The body sees each as `table`.
#define FOR_EACH_TABLE(simulation)                                                                 \
    for (ef_table *table = (simulation)->tables;                                                   \
         table < (simulation)->tables + (simulation)->table_count; table++)

bool ef_reserve_family(ef_simulation *simulation, const ef_layout *layout, size_t count,
                       bool *has_moved) {
    bool ok = true;
    FOR_EACH_TABLE(simulation) {
        size_t capacity = table->capacity;
        ok = ok && ef_reserve_rows(table, count * rows_each(table, layout));
        *has_moved |= table->capacity != capacity;
    }
    return ok;
}

void ef_extend_family(ef_simulation *simulation, const ef_layout *layout, size_t count) {
    FOR_EACH_TABLE(simulation) {
        ef_extend_table(table, count * rows_each(table, layout));
    }
}

void ef_reset_family(ef_simulation *simulation, const ef_layout *layout, size_t row) {
    FOR_EACH_TABLE(simulation) {
        size_t each = rows_each(table, layout);
        ef_table own = {table->layout, ef_table_row(table, row * each)};
        ef_extend_table(&own, each);
    }
}

static void drop_from_field(const ef_table *table, const ef_field *field, const bool *marked) {
    for (size_t row = 0; row < table->count; row++) {
        int32_t *values = (int32_t *)((char *)ef_table_row(table, row) + field->offset);
        for (size_t i = 0; i < ef_field_width(field); i++) {
            values[i] = values[i] >= 0 && marked[values[i]] ? -1 : values[i];
        }
    }
}

void ef_drop_references(ef_simulation *simulation, const ef_layout *layout, const bool *marked) {
    FOR_EACH_TABLE(simulation) {
        for (size_t j = 0; j < table->layout->field_count; j++) {
            const ef_field *field = &table->layout->fields[j];
            if (field->indexes && strcmp(field->indexes, layout->name) == 0 &&
                !(field->flags & EF_SETTING)) {
                drop_from_field(table, field, marked);
            }
        }
    }
}
