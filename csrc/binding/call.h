// The state of one batch call, shared by its stages. Stages that return bool give
// false with an exception set.
#pragma once

#include "binding/batch.h"

// NumPy 1 allows 32 axes, and a result may need two for its core.
enum { EF_MAX_LEADING_AXES = 30 };

typedef struct {
    PyArrayObject *array; // Owned. NULL for None, for objects and for what `numbers` holds.
    double numbers[4];    // A float or a short tuple, read without making an array.
    const char *data;
    int leading; // How many axes come before the core.
    // Pairing inserts `padding` axes of length 1 before the last `after_padding` leading axes.
    int padding, after_padding;
    npy_intp core[2], core_stride[2]; // Filled from the right: a point is {1, 2}.
    size_t size;                      // Numbers in a row.
    bool varies;                      // From row to row, so the iterator walks it.
    double *dense_copy;               // Owned. For a shared row that was strided.
} ef_argument;

typedef struct {
    const ef_function *function;
    int argument_count, result_count;
    ef_argument arguments[EF_MAX_OPERANDS];
    int rank;
    npy_intp shape[EF_MAX_LEADING_AXES + 2];
    size_t rows;
    bool pairs_with_targets; // The last axis is that of the targets.
    size_t result_row_bytes[EF_MAX_RESULTS];
    uint64_t scalars[EF_MAX_RESULTS]; // Room for the results that have no axes.
    ef_block whole;                   // Every worker's block starts as a copy of this.
} ef_call;

static inline bool ef_takes_long_blocks(const ef_call *call) {
    return call->function->block_rows > EF_BLOCK_ROWS;
}

// Whether its numbers are float32, and not float64.
static inline bool ef_holds_floats(const ef_argument *argument) {
    return argument->array && PyArray_TYPE(argument->array) == NPY_FLOAT;
}

// arguments.c
bool ef_read_arguments(ef_call *call, PyObject *const *values);
// After broadcasting, copies to float64 the float32 arguments whose rows are used more than once.
// The others, which are as long as the call, are converted a block at a time.
bool ef_widen_reused_arguments(ef_call *call);
void ef_release_arguments(ef_call *call);

// broadcast.c
bool ef_broadcast(ef_call *call);
// An iterator over runs of rows of the arguments that vary, of which there must be one.
NpyIter *ef_iterate_rows(ef_call *call);

// blocks.c
// Cuts rows into blocks for one worker.
typedef struct {
    const ef_call *call;
    size_t block_rows;
    NpyIter *iterator;
    NpyIter_IterNextFunc *next_run;
    char **run_data;
    const npy_intp *run_strides;
    size_t run_start, run_rows;
    double *gathered; // Room for a block of every argument that varies.
    bool run_has_one_observer;
    ef_block block;
    ef_fault fault;
} ef_blocks;

bool ef_bind_shared_arguments(ef_call *call);
size_t ef_block_rows(const ef_call *call);
// Close them even if they failed to open.
bool ef_open_blocks(ef_blocks *blocks, ef_call *call);
void ef_close_blocks(ef_blocks *blocks);
// Needs no GIL. Successive ranges must ascend. Returns false with `fault` set.
bool ef_run_blocks(ef_blocks *blocks, size_t first_row, size_t end_row);

// workers.c
bool ef_read_workers(PyObject *value, size_t *workers);
bool ef_run(ef_call *call, size_t workers);
