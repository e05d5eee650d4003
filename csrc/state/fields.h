// Field tables: one description of a simulator's state, from which it is viewed, recorded, hashed
// and checked.
//
// State is a few tables of pointer-free rows. A field is one column of a table, and only fields
// ever leave the core, so the layout of a row is free to change.
#pragma once

#include "math/column.h"

typedef enum {
    EF_REAL, // double
    EF_INT,  // int32_t
    EF_FLAG, // bool
    EF_BITS, // uint64_t
} ef_field_type;

enum {
    EF_SETTING = 1 << 0,   // The scenario gives it and no tick changes it. It is not hashed.
    EF_RECORDED = 1 << 1,  // A replay keeps it for every tick.
    EF_CONTROL = 1 << 2,   // The caller may write it between ticks.
    EF_MAYBE_NAN = 1 << 3, // NaN stands for none, and is the initial value.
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
} ef_field;

#define EF_LARGEST_STATE 1e30

// The start of a field's initialiser: {EF_FIELD(ef_tank, position, EF_REAL), EF_RECORDED}.
#define EF_FIELD(row, member, type) EF_NAMED_FIELD(#member, row, member, type)
#define EF_NAMED_FIELD(name, row, member, type)                                                    \
    name, type, offsetof(row, member), sizeof(((row *)0)->member)

typedef struct {
    const char *name;
    size_t row_bytes;
    const ef_field *fields;
    size_t field_count;
} ef_layout;

#define EF_LAYOUT(name, row, fields) {name, sizeof(row), fields, EF_COUNT_OF(fields)}

typedef struct {
    const ef_layout *layout;
    void *rows;
    size_t count;
} ef_table;

// A member of each row as a column for a wide rule. Rows with a double in them divide evenly.
#define EF_COLUMN(rows, member)                                                                    \
    ((ef_column){(const double *)&(rows)[0].member, sizeof((rows)[0]) / sizeof(double)})

size_t ef_value_bytes(ef_field_type type);

// Between a table and a dense array with `field->bytes` for each row.
void ef_read_field(const ef_table *table, const ef_field *field, void *dense);
void ef_write_field(ef_table *table, const ef_field *field, const void *dense);

// Gives each field its initial value: NaN or -1 where that stands for none, and otherwise 0.
void ef_reset_table(ef_table *table);

typedef struct {
    double low, high;
} ef_field_range;

// `indexed_rows` is the length of the table that the field indexes, if it does.
ef_field_range ef_range_of(const ef_field *field, size_t indexed_rows);
// Whether a dense array of `rows` rows is valid.
bool ef_field_admits(const ef_field *field, const void *dense, size_t rows, size_t indexed_rows);

// Folds every field but the settings into `hash`. All NaNs count as one.
uint64_t ef_hash_table(const ef_table *table, uint64_t hash);
