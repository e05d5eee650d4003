// Works out a call's leading shape, refusing broadcasts that are probably mistakes.
#include "binding/call.h"

static int padded_rank(const ef_argument *argument) {
    return argument->leading > 0 ? argument->leading + argument->padding : 0;
}

// The array's axis that lies `back` axes from the end of the leading shape, or -1 if it has none.
static int source_axis(const ef_argument *argument, int back) {
    if (back >= argument->after_padding) {
        if (back < argument->after_padding + argument->padding) {
            return -1;
        }
        back -= argument->padding;
    }
    return back < argument->leading ? argument->leading - 1 - back : -1;
}

static npy_intp length_at(const ef_argument *argument, int back) {
    int axis = source_axis(argument, back);
    return axis < 0 ? 1 : PyArray_DIM(argument->array, axis);
}

// `format` takes a name and a leading shape for each of two operands.
static bool refuse_pair(const ef_call *call, const char *format, int first, int second) {
    PyObject *shapes[2];
    for (int i = 0; i < 2; i++) {
        const ef_argument *argument = &call->arguments[i == 0 ? first : second];
        shapes[i] = argument->array
                        ? PyArray_IntTupleFromIntp(argument->leading, PyArray_DIMS(argument->array))
                        : PyTuple_New(0);
    }
    if (shapes[0] && shapes[1]) {
        PyErr_Format(PyExc_ValueError, format, call->function->operands[first].name, shapes[0],
                     call->function->operands[second].name, shapes[1]);
    }
    Py_XDECREF(shapes[0]);
    Py_XDECREF(shapes[1]);
    return false;
}

// A single observer or a single target adds no axis to the result.
static void pad_for_pairing(ef_call *call) {
    unsigned with_axes = 0;
    for (int i = 0; i < call->argument_count; i++) {
        with_axes |= call->arguments[i].leading > 0 ? call->function->operands[i].flags : 0;
    }
    int observer_axes = (with_axes & EF_PER_OBSERVER) != 0;
    int target_axes = (with_axes & EF_PER_TARGET) != 0;
    call->pairs_with_targets = target_axes;
    for (int i = 0; i < call->argument_count; i++) {
        ef_argument *argument = &call->arguments[i];
        unsigned flags = call->function->operands[i].flags;
        argument->after_padding = (flags & EF_PER_TARGET) != 0;
        argument->padding = (flags & (EF_PER_OBSERVER | EF_PER_FIGHT) ? target_axes : 0) +
                            (flags & (EF_PER_TARGET | EF_PER_FIGHT) ? observer_axes : 0);
    }
}

static bool fits_owner(const ef_call *call, int index) {
    const ef_operand *operands = call->function->operands;
    int owner_index = 0;
    while (strcmp(operands[owner_index].name, operands[index].owner) != 0) {
        owner_index++;
    }
    const ef_argument *argument = &call->arguments[index];
    const ef_argument *owner = &call->arguments[owner_index];
    bool fits = argument->leading <= owner->leading;
    for (int back = 0; back < padded_rank(argument); back++) {
        npy_intp length = length_at(argument, back);
        fits = fits && (length == 1 || length == length_at(owner, back));
    }
    return fits || owner->leading == 0 ||
           refuse_pair(call, "%s has leading shape %R, which does not fit that of %s, %R", index,
                       owner_index);
}

// The operand that gives the query its rank. A group counts only if it is the function's subject.
static int find_query(const ef_call *call) {
    const ef_operand *operands = call->function->operands;
    int query = 0;
    for (int i = 1; i < call->argument_count; i++) {
        bool is_higher = padded_rank(&call->arguments[i]) > padded_rank(&call->arguments[query]);
        if (operands[query].capsule || (is_higher && !ef_is_group(&operands[i]))) {
            query = i;
        }
    }
    return query;
}

static bool broadcast_axis(ef_call *call, int back) {
    npy_intp common = 1;
    int source = 0;
    for (int i = 0; i < call->argument_count; i++) {
        ef_argument *argument = &call->arguments[i];
        npy_intp length = length_at(argument, back);
        if (length == 1) {
            continue;
        }
        if (common != 1 && length != common) {
            return refuse_pair(
                call, "%s has leading shape %R, which does not broadcast with that of %s, %R", i,
                source);
        }
        common = length;
        source = i;
        argument->varies |=
            argument->size > 0 && PyArray_STRIDE(argument->array, source_axis(argument, back)) != 0;
    }
    call->shape[call->rank - 1 - back] = common;
    return true;
}

bool ef_broadcast(ef_call *call) {
    pad_for_pairing(call);
    int query = find_query(call);
    call->rank = padded_rank(&call->arguments[query]);
    if (call->rank > EF_MAX_LEADING_AXES) {
        PyErr_Format(PyExc_ValueError, "%s has more than %d leading axes",
                     call->function->operands[query].name, EF_MAX_LEADING_AXES);
        return false;
    }
    for (int i = 0; i < call->argument_count; i++) {
        const ef_operand *operand = &call->function->operands[i];
        int rank = padded_rank(&call->arguments[i]);
        if (rank > 0 && operand->owner && !fits_owner(call, i)) {
            return false;
        }
        if (rank > 0 && ef_is_group(operand) && rank != call->rank) {
            return refuse_pair(call,
                               "%s has leading shape %R and %s has %R, but a group needs either "
                               "no leading axes (it is shared) or as many as the query",
                               i, query);
        }
    }
    for (int back = 0; back < call->rank; back++) {
        if (!broadcast_axis(call, back)) {
            return false;
        }
    }
    npy_intp rows = PyArray_OverflowMultiplyList(call->shape, call->rank);
    if (rows < 0) {
        PyErr_SetString(PyExc_MemoryError, "the arguments broadcast to too many rows");
        return false;
    }
    call->rows = (size_t)rows;
    return true;
}

NpyIter *ef_iterate_rows(ef_call *call) {
    PyArrayObject *arrays[EF_MAX_OPERANDS];
    npy_uint32 flags[EF_MAX_OPERANDS];
    int axes[EF_MAX_OPERANDS][EF_MAX_LEADING_AXES];
    int *axes_of[EF_MAX_OPERANDS];
    int count = 0;
    for (int i = 0; i < call->argument_count; i++) {
        const ef_argument *argument = &call->arguments[i];
        if (!argument->varies) {
            continue;
        }
        // Leaving the core axes out makes the iterator point at the start of each row.
        for (int axis = 0; axis < call->rank; axis++) {
            axes[count][axis] = source_axis(argument, call->rank - 1 - axis);
        }
        arrays[count] = argument->array;
        flags[count] = NPY_ITER_READONLY;
        axes_of[count] = axes[count];
        count++;
    }
    return NpyIter_AdvancedNew(count, arrays, NPY_ITER_EXTERNAL_LOOP, NPY_CORDER, NPY_NO_CASTING,
                               flags, NULL, call->rank, axes_of, call->shape, 0);
}
