// Field tables: one description of a simulator's state, from which it is viewed, recorded, hashed
// and checked.
//
// State is a few tables of rows. A field is one column of a table, and only fields ever leave the
// core, so the layout of a row is free to change. A member that is no field is a cache.
#pragma once

#include "math/column.h"

typedef enum {
    EF_REAL, // double
    EF_INT,  // int32_t
    EF_FLAG, // bool
    EF_BITS, // uint64_t
} ef_field_type;

enum {
    EF_SETTING = 1 << 0,   // The caller gives it and no tick changes it. It is not hashed.
    EF_RECORDED = 1 << 1,  // A replay keeps it for every tick.
    EF_CONTROL = 1 << 2,   // The caller may write it between ticks.
    EF_MAYBE_NAN = 1 << 3, // NaN stands for none, and is the initial value.
    EF_UNHASHED = 1 << 4,  // The value depends on how the caller split the fight into steps.
};

// Any value that the field admits must be safe to step from, since a restored state may be damaged.
typedef struct {
    const char *name;
    ef_field_type type;
    size_t offset, bytes; // A member that is an array or a vector is several values.
    unsigned flags;
    double low, high;          // Inclusive. With both 0, a number may be within EF_LARGEST_STATE.
    const char *indexes;       // The table that it holds a row of. With low = -1, -1 is none.
    const char *const *labels; // For an enumeration: its names, ending with NULL.
    // Its first values, if they are not 0 or none. For a setting, this is its default.
    const double *initial;
    size_t initial_count;
    // The rest is for the settings that users give, which settings.toml lists.
    const char *expected; // Completes "<name> must be ...".
    int length_power;     // 1 for a length, a speed or an acceleration, and -1 for "per length".
    // These two also serve any field that saved games keep, and that older ones lack.
    int since;     // The scenario format that brought it, or 0 if every file has it.
    double before; // Its value in files that lack it.
} ef_field;

// The end of a field that holds a row of a table or -1, and that older saved games lack.
#define EF_LATER_INDEX(table) -1, .indexes = (table), .since = 3, .before = -1

#define EF_LARGEST_STATE 1e30
#define EF_ANY_ANGLE -8, 8
#define EF_ANY_PLACE -4e9, 4e9
#define EF_UNIT_LENGTH -2, 2
#define EF_INITIALLY(...)                                                                          \
    .initial = (const double[]){__VA_ARGS__},                                                      \
    .initial_count = sizeof((double[]){__VA_ARGS__}) / sizeof(double)

// The start of a field's initialiser: {EF_FIELD(ef_unit, position, EF_REAL), EF_RECORDED}.
#define EF_FIELD(row, member, type) EF_NAMED_FIELD(#member, row, member, type)
#define EF_NAMED_FIELD(name, row, member, type)                                                    \
    name, type, offsetof(row, member), sizeof(((row *)0)->member)

typedef struct {
    const char *name;
    size_t row_bytes;
    const ef_field *fields;
    size_t field_count;
    // If set, it has `rows_each` rows for each row of this earlier table.
    const char *parent;
    size_t rows_each;
    bool is_persistent; // Every later release must read each of its fields from a saved game.
} ef_layout;

#define EF_LAYOUT(name, row, fields) EF_CHILD_LAYOUT(name, row, fields, NULL, 0)
#define EF_CHILD_LAYOUT(name, row, fields, parent, rows_each)                                      \
    {name, sizeof(row), fields, EF_COUNT_OF(fields), parent, rows_each}

typedef struct {
    const ef_layout *layout;
    void *rows;
    size_t count;
    size_t capacity; // The rows that it has memory for, if it has been given more than `count`.
} ef_table;

// One member of every row, as an ef_column. A row with a double in it is a whole number of doubles.
// The pointer comes from the array and not from the first member, because it steps through every
// row.
#define EF_COLUMN(rows, member)                                                                    \
    ((ef_column){(const double *)((const char *)(rows) +                                           \
                                  ((uintptr_t)&(rows)[0].member - (uintptr_t)(rows))),             \
                 sizeof((rows)[0]) / sizeof(double)})

static inline void *ef_table_row(const ef_table *table, size_t row) {
    return (char *)table->rows + row * table->layout->row_bytes;
}

size_t ef_value_bytes(ef_field_type type);

static inline size_t ef_field_width(const ef_field *field) {
    return field->bytes / ef_value_bytes(field->type);
}

// Sets one of a field's values in a row. The number must be in the field's range.
void ef_set_number(void *row, const ef_field *field, size_t index, double number);

// Between a table and a dense array with `field->bytes` for each row.
void ef_read_field(const ef_table *table, const ef_field *field, void *dense);
void ef_write_field(ef_table *table, const ef_field *field, const void *dense);

// Gives each field its initial value: its own, or NaN or -1 where that stands for none, or else 0.
void ef_reset_row(const ef_layout *layout, void *row);

// Makes memory for this many rows, which may move the table. It grows by doubling, so that adding
// rows one at a time costs no more than the rows do. Returns false if memory runs out.
bool ef_reserve_rows(ef_table *table, size_t count);

// Lengthens a table that has the memory to this many rows. The new ones have their initial values.
void ef_extend_table(ef_table *table, size_t count);

typedef struct {
    double low, high;
} ef_field_range;

// `indexed_rows` is the length of the table that the field indexes, if it does.
ef_field_range ef_range_of(const ef_field *field, size_t indexed_rows);
// Whether a dense array of `rows` rows is valid.
bool ef_field_admits(const ef_field *field, const void *dense, size_t rows, size_t indexed_rows);

// The first field of a row that has a value out of its range, or NULL. None may index a table.
const ef_field *ef_find_bad_field(const ef_layout *layout, const void *row);

// Folds every field but the settings and the unhashed into `hash`. All NaNs count as one.
uint64_t ef_hash_table(const ef_table *table, uint64_t hash);
