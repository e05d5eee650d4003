// One call of a batch function, and its stages. Those that return false have set an exception.
#pragma once

#include "binding/python.h"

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

// The stages, in order.
bool ef_read_workers(PyObject *value, size_t *workers);
bool ef_read_arguments(ef_call *call, PyObject *const *values);
bool ef_broadcast(ef_call *call);
// Copies to float64 the float32 arguments whose rows are used more than once. The others, which are
// as long as the call, are converted a block at a time.
bool ef_widen_reused_arguments(ef_call *call);
bool ef_run(ef_call *call, size_t workers);
void ef_release_arguments(ef_call *call);

// An iterator over runs of rows of the arguments that vary, of which there must be one.
NpyIter *ef_iterate_rows(ef_call *call);

// Gives the module a method that makes such calls.
bool ef_add_batch_function(PyObject *module, const ef_function *function);
