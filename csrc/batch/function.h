// A batch function is a kernel and a table of its operands and results. Python's binding and the C
// library both run it from this one description, so they check and compute alike.
#pragma once

#include "batch/domains.h"
#include "geometry/interrupt.h"
#include "state/error.h"

#include <stdlib.h>
#include <string.h>

enum { EF_MAX_OPERANDS = 32, EF_MAX_RESULTS = 12 };

// A core shape is the shape of one row, written with a character for each of up to two axes:
// "" is a number, "2" a point, "d" a point of 2 or 3 dimensions, and "k2" a group of k points.
// Axes with the same letter must agree. A group has no leading axes, or as many as the query.
typedef const char *ef_core_shape;

enum {
    EF_OPTIONAL = 1 << 0, // None gives a column whose data is NULL; a group is then empty.
    EF_SINGLE = 1 << 1,   // One value for the whole call: no leading axes.
    EF_SPREAD = 1 << 2,   // In a group, one value may stand for every member.
    // These three pair every observer with every target, for results of shape (..., n, m).
    EF_PER_OBSERVER = 1 << 3, // Leading shape (..., n).
    EF_PER_TARGET = 1 << 4,   // Leading shape (..., m).
    EF_PER_FIGHT = 1 << 5,    // Leading shape (...).
    // The kernel indexes this group once for all its rows, so its size does not shorten blocks.
    EF_PREPARED = 1 << 6,
};

typedef struct {
    const char *name; // As the user knows it, for messages.
    ef_core_shape core;
    const ef_domain *domain;
    unsigned flags;
    const char *owner;   // The point that this describes, whose leading shape it must fit.
    const char *capsule; // For a native object in place of numbers: the name of its capsule.
} ef_operand;

static inline bool ef_is_lettered(char axis) {
    return axis >= 'a' && axis <= 'z';
}

static inline bool ef_is_group(const ef_operand *operand) {
    return operand->core && ef_is_lettered(operand->core[0]) && operand->core[0] != 'd';
}

typedef enum { EF_FLOAT64, EF_BOOL, EF_INT8, EF_INT64, EF_UINT64 } ef_result_type;

typedef struct {
    ef_result_type type;
    ef_core_shape core;
} ef_result;

// The rows that a kernel works on. Arrays are indexed as the tables of operands and results are.
typedef struct {
    size_t rows;
    // If not 0, a function that pairs has this many observers, each with the same `rows` targets.
    // Its EF_PER_OBSERVER columns then have a row for each observer.
    size_t observers;
    ef_column in[EF_MAX_OPERANDS];
    const void *object[EF_MAX_OPERANDS];
    void *out[EF_MAX_RESULTS]; // Dense and uninitialised.
    size_t axes['z' - 'a' + 1];
    size_t scratch_bytes;
    void *scratch;          // One for each worker. It starts zeroed and is kept between blocks.
    ef_interrupt interrupt; // Optional. It is requested once the call has been given up.
} ef_block;

static inline size_t ef_rows_in(const ef_block *block) {
    return block->rows * ef_max_size(block->observers, 1);
}

// The length of a lettered axis.
#define EF_AXIS(block, letter) ((block)->axes[(letter) - 'a'])

// A result as an array of `type`.
#define EF_OUT(type, block, index) ((type *)(block)->out[index])

static inline void ef_read_flags(const double *numbers, size_t count, bool *flags) {
    for (size_t i = 0; i < count; i++) {
        flags[i] = numbers[i] != 0;
    }
}

// NULL for success, ef_out_of_memory, or the static text of what is wrong with the arguments.
typedef const char *ef_failure;

typedef struct {
    const char *failure;
    const ef_operand *operand; // Set if `value` was outside this operand's domain.
    double value;
} ef_fault;

// Checks `rows` rows of `size` numbers. Without a fault, `failure` is NULL.
static inline ef_fault ef_check_operand(const ef_operand *operand, ef_column column, size_t rows,
                                        size_t size) {
    const double *outside = ef_find_outside(operand->domain, column, rows, size);
    return outside ? (ef_fault){operand->domain->expected, operand, *outside} : (ef_fault){0};
}

typedef struct {
    const char *name;
    // Runs on several threads at once, and never with zero rows.
    ef_failure (*kernel)(const ef_block *block);
    // Optional. Runs first, when only lettered axes, objects and EF_SINGLE operands are known.
    // It may set scratch_bytes, and the lengths of axes that only results have.
    ef_failure (*prepare)(ef_block *block);
    // For slow kernels, the most rows in a block. Ctrl-C is noticed between blocks. More than
    // EF_BLOCK_ROWS asks for long blocks, for a kernel that shares work among its rows and calls
    // ef_should_stop itself.
    size_t block_rows;
    // Optional. Frees what the kernel allocated and kept in a worker's scratch.
    void (*release)(void *scratch);
    ef_operand operands[EF_MAX_OPERANDS];
    ef_result results[EF_MAX_RESULTS];
} ef_function;

// For a kernel with a row that can take long. If this is true it should return NULL at once.
static inline bool ef_should_stop(const ef_block *block) {
    return !ef_may_go_on(block->interrupt);
}
