// The container of a saved game: named columns of plain numbers, between a header and a checksum.
// docs/reference/saves.md gives its bytes. It knows nothing of fights.
#pragma once

#include "state/error.h"
#include "state/fields.h"

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "saved games are little-endian, and are copied without swapping"
#endif

enum { EF_SAVE_VERSION = 1, EF_COLUMN_NAME_BYTES = 96 };

// The letters are those of Python's struct module. Text is strings that each end with a zero byte.
typedef enum {
    EF_SAVED_REAL = 'd',
    EF_SAVED_INT = 'i',
    EF_SAVED_BYTE = 'B',
    EF_SAVED_BITS = 'Q',
    EF_SAVED_TEXT = 's',
} ef_saved_type;

typedef struct {
    const char *name;
    ef_saved_type type;
    bool is_persistent;
    size_t rows, width;
    const char *data; // Not aligned.
    bool was_found;
} ef_saved_column;

size_t ef_column_bytes(const ef_saved_column *column);

// Without `bytes` it only measures.
typedef struct {
    char *bytes;
    size_t size, column_count;
} ef_column_writer;

ef_column_writer ef_begin_columns(char *bytes);
// Adds a column, with its data if it has any. Returns where the data goes, or NULL when measuring.
char *ef_add_column(ef_column_writer *writer, ef_saved_column column);
// Returns the size of the whole.
size_t ef_end_columns(ef_column_writer *writer, uint64_t plan_digest);

typedef struct {
    uint64_t plan_digest;
    ef_saved_column *columns; // Free this.
    size_t column_count;
    ef_error *error; // Where every function that reads says why it failed.
} ef_column_reader;

// Checks the container and lists its columns, which point into the bytes.
bool ef_open_columns(ef_column_reader *reader, const char *bytes, size_t size, ef_error *error);
// NULL if there is none.
const ef_saved_column *ef_find_column(ef_column_reader *reader, const char *name);

// Says what is wrong with the bytes, from a format as printf's. It is always false.
#define EF_DAMAGED(reader, ...) ef_set_error((reader)->error, EF_BAD_DATA, __VA_ARGS__)
