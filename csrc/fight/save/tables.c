#include "fight/save/tables.h"

#include "fight/save/schema.h"

#include <stdio.h>

// An enumeration is stored with its names, so that a later release is free to renumber them.
#define LABELS ":labels"
enum { MOST_LABELS = 256 };

static const ef_saved_type saved_types[] = {[EF_REAL] = EF_SAVED_REAL,
                                            [EF_INT] = EF_SAVED_INT,
                                            [EF_FLAG] = EF_SAVED_BYTE,
                                            [EF_BITS] = EF_SAVED_BITS};

typedef struct {
    char text[EF_COLUMN_NAME_BYTES];
} column_name;

static column_name name_of(const ef_layout *layout, const ef_field *field, const char *suffix) {
    column_name name;
    (void)snprintf(name.text, sizeof name.text, "%s.%s%s", layout->name, field->name, suffix);
    return name;
}

// Processors differ in the NaN that they make, and a saved game is the same on all of them.
static void unify_nans(char *reals, size_t bytes) {
    const uint64_t quiet_nan = 0x7FF8000000000000;
    for (size_t at = 0; at < bytes; at += sizeof(double)) {
        double real = 0;
        memcpy(&real, reals + at, sizeof real);
        if (isnan(real)) {
            memcpy(reals + at, &quiet_nan, sizeof quiet_nan);
        }
    }
}

static void write_labels(ef_column_writer *writer, const char *name, const ef_field *field,
                         bool is_persistent) {
    size_t bytes = 0;
    for (const char *const *label = field->labels; *label; label++) {
        bytes += strlen(*label) + 1;
    }
    char *text =
        ef_add_column(writer, (ef_saved_column){name, EF_SAVED_TEXT, is_persistent, bytes, 1});
    for (const char *const *label = field->labels; text && *label; text += strlen(*label++) + 1) {
        memcpy(text, *label, strlen(*label) + 1);
    }
}

void ef_write_table(ef_column_writer *writer, const ef_table *table) {
    const ef_layout *layout = table->layout;
    for (const ef_field *field = layout->fields; field < layout->fields + layout->field_count;
         field++) {
        bool is_persistent = ef_is_persistent(layout, field);
        column_name name = name_of(layout, field, "");
        char *data = ef_add_column(writer, (ef_saved_column){name.text, saved_types[field->type],
                                                             is_persistent, table->count,
                                                             ef_field_width(field)});
        if (data) {
            ef_read_field(table, field, data);
            unify_nans(data, field->type == EF_REAL ? table->count * field->bytes : 0);
        }
        if (field->labels) {
            name = name_of(layout, field, LABELS);
            write_labels(writer, name.text, field, is_persistent);
        }
    }
}

size_t ef_count_saved_rows(ef_column_reader *reader, const ef_layout *layout) {
    column_name name = name_of(layout, layout->fields, "");
    const ef_saved_column *column = ef_find_column(reader, name.text);
    return column ? column->rows : 0;
}

const ef_saved_column *ef_require_column(ef_column_reader *reader, const char *name,
                                         ef_saved_type type, size_t width) {
    const ef_saved_column *column = ef_find_column(reader, name);
    if (!column) {
        EF_DAMAGED(reader, "the saved game lacks %s", name);
    } else if (column->type != type || column->width != width) {
        EF_DAMAGED(reader, "the saved game's %s has the wrong type or width", name);
        return NULL;
    }
    return column;
}

// Gives each value the number that this release has for its label, or -1 if it has none.
static void renumber(const ef_saved_column *labels, const ef_field *field, char *dense,
                     size_t bytes) {
    int32_t numbers[MOST_LABELS];
    size_t count = 0;
    for (size_t at = 0; at < labels->rows && count < MOST_LABELS;
         at += strlen(labels->data + at) + 1) {
        int32_t number = 0;
        while (field->labels[number] && strcmp(field->labels[number], labels->data + at) != 0) {
            number++;
        }
        numbers[count++] = field->labels[number] ? number : -1;
    }
    for (size_t at = 0; at < bytes; at += sizeof(int32_t)) {
        int32_t value = 0;
        memcpy(&value, dense + at, sizeof value);
        value = value >= 0 && (size_t)value < count ? numbers[value] : -1;
        memcpy(dense + at, &value, sizeof value);
    }
}

static bool read_field(ef_column_reader *reader, ef_table *table, const ef_field *field,
                       const ef_simulation *simulation) {
    column_name name = name_of(table->layout, field, "");
    column_name labels_name = name_of(table->layout, field, LABELS);
    const ef_saved_column *column =
        ef_require_column(reader, name.text, saved_types[field->type], ef_field_width(field));
    const ef_saved_column *labels =
        column && field->labels ? ef_require_column(reader, labels_name.text, EF_SAVED_TEXT, 1)
                                : NULL;
    if (!column || (field->labels && !labels)) {
        return false;
    }
    if (column->rows != table->count) {
        return EF_DAMAGED(reader, "the saved game's %s has %zu rows, and should have %zu",
                          name.text, column->rows, table->count);
    }
    size_t bytes = ef_column_bytes(column);
    char *dense = malloc(bytes + 1);
    if (!ef_check_memory(reader->error, dense)) {
        return false;
    }
    memcpy(dense, column->data, bytes);
    if (labels) {
        renumber(labels, field, dense, bytes);
    }
    bool is_valid = ef_field_admits(field, dense, table->count, ef_indexed_rows(simulation, field));
    if (is_valid) {
        ef_write_field(table, field, dense);
    }
    free(dense);
    return is_valid ||
           EF_DAMAGED(reader, "the saved game's %s has a value that is out of range", name.text);
}

bool ef_read_table(ef_column_reader *reader, ef_table *table, const ef_simulation *simulation,
                   bool with_plans) {
    const ef_layout *layout = table->layout;
    bool ok = true;
    for (const ef_field *field = layout->fields; ok && field < layout->fields + layout->field_count;
         field++) {
        column_name name = name_of(layout, field, "");
        if (field->since && !ef_find_column(reader, name.text)) {
            size_t width = ef_field_width(field);
            for (size_t i = 0; i < table->count * width; i++) {
                ef_set_number(ef_table_row(table, i / width), field, i % width, field->before);
            }
        } else if (ef_is_persistent(layout, field) || with_plans) {
            ok = read_field(reader, table, field, simulation);
        }
    }
    return ok;
}
