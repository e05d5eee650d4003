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

static void reset_row(const ef_table *table, size_t row) {
    memset(ef_table_row(table, row), 0, table->layout->row_bytes);
    ef_reset_row(table->layout, ef_table_row(table, row));
}

void ef_reset_family(ef_simulation *simulation, const ef_layout *layout, size_t row) {
    reset_row(ef_table_of(simulation, layout), row);
    for (size_t i = 0; i < simulation->table_count; i++) {
        const ef_layout *child = simulation->tables[i].layout;
        bool belongs = child->parent && strcmp(child->parent, layout->name) == 0;
        for (size_t own = 0; belongs && own < child->rows_each; own++) {
            reset_row(&simulation->tables[i], row * child->rows_each + own);
        }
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
    for (size_t i = 0; i < simulation->table_count; i++) {
        const ef_table *table = &simulation->tables[i];
        for (size_t j = 0; j < table->layout->field_count; j++) {
            const ef_field *field = &table->layout->fields[j];
            if (field->indexes && strcmp(field->indexes, layout->name) == 0 &&
                !(field->flags & EF_SETTING)) {
                drop_from_field(table, field, marked);
            }
        }
    }
}
