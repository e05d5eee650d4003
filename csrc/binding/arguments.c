// Turns Python values into rows of floats, and checks each one's core shape.
#include "binding/call.h"

#define UNKNOWN_LENGTH SIZE_MAX
// Kernels size their scratch memory from groups, so this also keeps those sums from overflowing.
#define LARGEST_GROUP (1 << 20)

static bool read_number(PyObject *value, double *number) {
    if (PyFloat_Check(value)) {
        *number = PyFloat_AsDouble(value);
        return true;
    }
    int overflow = 1;
    if (PyLong_Check(value)) {
        *number = (double)PyLong_AsLongLongAndOverflow(value, &overflow);
    }
    return !overflow;
}

// Gives the rank of a number or a short tuple of numbers, and -1 for anything else.
static int read_in_place(PyObject *value, ef_argument *argument, npy_intp *length) {
    if (!PyTuple_CheckExact(value)) {
        return read_number(value, argument->numbers) ? 0 : -1;
    }
    *length = PyTuple_Size(value);
    if (*length > (npy_intp)EF_COUNT_OF(argument->numbers)) {
        return -1;
    }
    for (npy_intp i = 0; i < *length; i++) {
        if (!read_number(PyTuple_GetItem(value, i), &argument->numbers[i])) {
            return -1;
        }
    }
    return 1;
}

// Another view of the same memory. It takes over the reference to `base`, which may be NULL.
static PyArrayObject *restride(PyArrayObject *base, const npy_intp *shape,
                               const npy_intp *strides) {
    if (!base) {
        return NULL;
    }
    Py_INCREF((PyObject *)PyArray_DESCR(base));
    PyObject *view = PyArray_NewFromDescr(&PyArray_Type, PyArray_DESCR(base), PyArray_NDIM(base),
                                          shape, strides, PyArray_DATA(base), 0, NULL);
    if (!view) {
        Py_DECREF((PyObject *)base);
    } else if (PyArray_SetBaseObject((PyArrayObject *)view, (PyObject *)base) < 0) {
        Py_CLEAR(view);
    }
    return (PyArrayObject *)view;
}

// Axes that only repeat a value (from np.broadcast_to) stay that way, so nothing expands. This
// takes over the reference to `array`.
static PyArrayObject *cast_to_double(PyArrayObject *array) {
    npy_intp shape[NPY_MAXDIMS];
    npy_intp distinct[NPY_MAXDIMS];
    npy_intp strides[NPY_MAXDIMS];
    int rank = PyArray_NDIM(array);
    for (int axis = 0; axis < rank; axis++) {
        shape[axis] = PyArray_DIM(array, axis);
        distinct[axis] = PyArray_STRIDE(array, axis) == 0 && shape[axis] > 1 ? 1 : shape[axis];
    }
    PyArrayObject *compact = restride(array, distinct, PyArray_STRIDES(array));
    if (!compact) {
        return NULL;
    }
    PyArrayObject *cast = (PyArrayObject *)PyArray_Cast(compact, NPY_DOUBLE);
    Py_DECREF((PyObject *)compact);
    for (int axis = 0; cast && axis < rank; axis++) {
        strides[axis] = distinct[axis] == shape[axis] ? PyArray_STRIDE(cast, axis) : 0;
    }
    return restride(cast, shape, strides);
}

static PyArrayObject *read_array(PyObject *value, const char *name) {
    PyArrayObject *array = ef_as_array(value);
    if (!array) {
        if (PyErr_ExceptionMatches(PyExc_ValueError)) {
            PyErr_Format(PyExc_ValueError,
                         "%s must be a rectangular array of numbers; pad ragged groups with NaN",
                         name);
        }
        return NULL;
    }
    if ((PyArray_TYPE(array) == NPY_DOUBLE || PyArray_TYPE(array) == NPY_FLOAT) &&
        PyArray_ISNOTSWAPPED(array)) {
        return array;
    }
    if (PyArray_ISBOOL(array) || PyArray_ISINTEGER(array) || PyArray_ISFLOAT(array)) {
        return cast_to_double(array);
    }
    PyErr_Format(PyExc_TypeError, "%s must be real numbers, not %.80R", name, value);
    Py_DECREF((PyObject *)array);
    return NULL;
}

static bool refuse_shape(const ef_call *call, const ef_operand *operand, int rank,
                         const npy_intp *shape) {
    char axes[2][32] = {"", ""};
    for (size_t i = 0; operand->core[i]; i++) {
        char axis = operand->core[i];
        if (ef_is_lettered(axis) && EF_AXIS(&call->whole, axis) != UNKNOWN_LENGTH) {
            PyOS_snprintf(axes[i], sizeof axes[i], ", %zu", EF_AXIS(&call->whole, axis));
        } else {
            PyOS_snprintf(axes[i], sizeof axes[i], axis == 'd' ? ", 2 or 3" : ", %c", axis);
        }
    }
    PyObject *actual = PyArray_IntTupleFromIntp(rank, shape);
    if (actual && (operand->flags & EF_SINGLE) && !operand->core[0]) {
        PyErr_Format(PyExc_ValueError, "%s must be a single value, not an array of shape %R",
                     operand->name, actual);
    } else if (actual && (operand->flags & EF_SINGLE)) {
        PyErr_Format(PyExc_ValueError, "%s must have shape (%s%s), not %R", operand->name,
                     axes[0] + 2, operand->core[1] ? axes[1] : ",", actual);
    } else if (actual) {
        PyErr_Format(PyExc_ValueError, "%s must have shape (...%s%s), not %R", operand->name,
                     axes[0], axes[1], actual);
    }
    Py_XDECREF(actual);
    return false;
}

// The first operand with a letter fixes its length.
static bool axis_fits(ef_call *call, char axis, npy_intp length) {
    if (!ef_is_lettered(axis)) {
        return length == axis - '0';
    }
    size_t *known = &EF_AXIS(&call->whole, axis);
    if (*known == UNKNOWN_LENGTH && (axis != 'd' || length == 2 || length == 3)) {
        *known = (size_t)length;
    }
    return *known == (size_t)length;
}

// Splits a shape into leading axes and the operand's core.
static bool match_core(ef_call *call, const ef_operand *operand, ef_argument *argument, int rank,
                       const npy_intp *shape, const npy_intp *strides) {
    int core_rank = (int)strlen(operand->core);
    if (ef_is_group(operand) && rank == 1 && shape[0] == 0) { // [] is a group of nothing.
        argument->size = 0;
        return axis_fits(call, operand->core[0], 0) || refuse_shape(call, operand, rank, shape);
    }
    for (int back = 0; back < core_rank; back++) {
        char axis = operand->core[core_rank - 1 - back];
        npy_intp length = back < rank ? shape[rank - 1 - back] : 1;
        bool spreads = (operand->flags & EF_SPREAD) && ef_is_lettered(axis) && length == 1;
        if (spreads) {
            size_t members = EF_AXIS(&call->whole, axis);
            length = members == UNKNOWN_LENGTH ? 0 : (npy_intp)members;
        } else if (back >= rank || !axis_fits(call, axis, length)) {
            return refuse_shape(call, operand, rank, shape);
        }
        if (length > LARGEST_GROUP) {
            PyErr_Format(PyExc_ValueError, "%s has %zd members, and a group holds at most %d",
                         operand->name, (Py_ssize_t)length, LARGEST_GROUP);
            return false;
        }
        argument->core[1 - back] = length;
        argument->core_stride[1 - back] = spreads ? 0 : strides[rank - 1 - back];
        argument->size *= (size_t)length;
    }
    argument->leading = rank > core_rank ? rank - core_rank : 0;
    if (argument->leading > 0 && (operand->flags & EF_SINGLE)) {
        return refuse_shape(call, operand, rank, shape);
    }
    return true;
}

// [] has no second axis to check, but it can only mean no points at all.
static PyArrayObject *no_points(const ef_call *call, char axis) {
    size_t length = ef_is_lettered(axis) ? EF_AXIS(&call->whole, axis) : (size_t)(axis - '0');
    npy_intp shape[2] = {0, length == UNKNOWN_LENGTH ? 2 : (npy_intp)length};
    return (PyArrayObject *)PyArray_SimpleNew(2, shape, NPY_DOUBLE);
}

static bool read_argument(ef_call *call, int index, PyObject *value) {
    const ef_operand *operand = &call->function->operands[index];
    ef_argument *argument = &call->arguments[index];
    if (value == Py_None && (operand->flags & EF_OPTIONAL)) {
        argument->size = 0;
        return true;
    }
    if (operand->capsule) {
        argument->size = 0;
        call->whole.object[index] = PyCapsule_GetPointer(value, operand->capsule);
        return call->whole.object[index] != NULL;
    }

    npy_intp length = 0;
    const npy_intp stride = sizeof(double);
    int rank = read_in_place(value, argument, &length);
    if (rank == 0 || (rank == 1 && length > 0 && operand->core[0])) {
        argument->data = (const char *)argument->numbers;
        return match_core(call, operand, argument, rank, &length, &stride);
    }
    PyArrayObject *array = read_array(value, operand->name);
    if (array && PyArray_NDIM(array) == 1 && PyArray_DIM(array, 0) == 0 &&
        strlen(operand->core) == 1 && !ef_is_group(operand)) {
        Py_DECREF((PyObject *)array);
        array = no_points(call, operand->core[0]);
    }
    if (!array) {
        return false;
    }
    argument->array = array;
    argument->data = PyArray_DATA(array);
    return match_core(call, operand, argument, PyArray_NDIM(array), PyArray_DIMS(array),
                      PyArray_STRIDES(array));
}

bool ef_read_arguments(ef_call *call, PyObject *const *values) {
    size_t *axes = call->whole.axes;
    for (size_t i = 0; i < EF_COUNT_OF(call->whole.axes); i++) {
        axes[i] = UNKNOWN_LENGTH;
    }
    for (int i = 0; i < call->argument_count; i++) {
        call->arguments[i] = (ef_argument){.core = {1, 1}, .size = 1};
    }
    for (int i = 0; i < call->argument_count; i++) {
        if (!read_argument(call, i, values[i])) {
            return false;
        }
    }
    for (size_t i = 0; i < EF_COUNT_OF(call->whole.axes); i++) {
        axes[i] = axes[i] == UNKNOWN_LENGTH ? 0 : axes[i];
    }
    return true;
}

bool ef_widen_reused_arguments(ef_call *call) {
    for (int i = 0; i < call->argument_count; i++) {
        ef_argument *argument = &call->arguments[i];
        if (!ef_holds_floats(argument) ||
            (argument->varies && (size_t)PyArray_MultiplyList(PyArray_DIMS(argument->array),
                                                              argument->leading) == call->rows)) {
            continue;
        }
        argument->array = cast_to_double(argument->array);
        if (!argument->array) {
            return false;
        }
        argument->data = PyArray_DATA(argument->array);
        for (int back = 0; back < 2; back++) {
            if (argument->core_stride[1 - back] != 0) {
                argument->core_stride[1 - back] =
                    PyArray_STRIDE(argument->array, PyArray_NDIM(argument->array) - 1 - back);
            }
        }
    }
    return true;
}

void ef_release_arguments(ef_call *call) {
    for (int i = 0; i < call->argument_count; i++) {
        Py_XDECREF((PyObject *)call->arguments[i].array);
        free(call->arguments[i].dense_copy);
    }
}
