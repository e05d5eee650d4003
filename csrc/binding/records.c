#include "binding/records.h"

PyArrayObject *ef_read_numbers(PyObject *value, const char *name, PyObject *error) {
    PyArrayObject *given = ef_as_array(value);
    if (!given && !PyErr_ExceptionMatches(PyExc_ValueError)) {
        return NULL;
    }
    PyErr_Clear(); // A ragged list gets the message below.
    if (!given || !PyArray_ISNUMBER(given) || PyArray_ISCOMPLEX(given)) {
        Py_XDECREF((PyObject *)given);
        PyErr_Format(error, "%s must be numbers, not %.80R", name, value);
        return NULL;
    }
    if (PyArray_TYPE(given) == NPY_DOUBLE && PyArray_ISCARRAY_RO(given)) {
        return given;
    }
    PyObject *array = PyArray_FROMANY((PyObject *)given, NPY_DOUBLE, 0, 0,
                                      NPY_ARRAY_CARRAY_RO | NPY_ARRAY_FORCECAST);
    Py_DECREF((PyObject *)given);
    return (PyArrayObject *)array;
}

static bool fits(PyArrayObject *array, const ef_member *member, size_t count) {
    int rank = PyArray_NDIM(array);
    if (rank == 0) {
        return !member->width;
    }
    bool has_rows = (size_t)PyArray_DIM(array, 0) == count;
    bool is_empty_list = count == 0 && rank == 1;
    return has_rows && (member->width && !is_empty_list
                            ? rank == 2 && (size_t)PyArray_DIM(array, 1) == member->width
                            : rank == 1);
}

static bool refuse_shape(PyArrayObject *array, const ef_member *member, size_t count) {
    PyObject *shape = PyObject_GetAttrString((PyObject *)array, "shape");
    if (shape) {
        PyErr_Format(PyExc_ValueError, "%s has shape %R, but must have shape (%zu,%s)",
                     member->name, shape, count,
                     (const char *[]){"", "", " 2", " 3", " 4"}[member->width]);
        Py_DECREF(shape);
    }
    return false;
}

// A vector has two to four numbers. Copying the ends avoids a call to memcpy for each.
static void copy_vector(double *to, const double *from, size_t width) {
    memcpy(to, from, 2 * sizeof *to);
    memcpy(to + width - 2, from + width - 2, 2 * sizeof *to);
}

static bool scatter(PyArrayObject *array, const ef_member *member, ef_records records) {
    if (!fits(array, member, records.count)) {
        return refuse_shape(array, member, records.count);
    }
    const double *numbers = PyArray_DATA(array);
    size_t step = PyArray_NDIM(array) == 0 ? 0 : ef_max_size(member->width, 1);
    for (size_t i = 0; i < records.count; i++, numbers += step) {
        void *to = (char *)records.items + i * records.item_bytes + member->offset;
        if (member->width) {
            copy_vector(to, numbers, member->width);
        } else if (member->type == EF_REAL) {
            *(double *)to = *numbers;
        } else if (member->type == EF_FLAG && !isnan(*numbers)) {
            *(bool *)to = *numbers != 0;
        } else if (fabs(*numbers) <= INT32_MAX && *numbers == (int32_t)*numbers) {
            *(int32_t *)to = (int32_t)*numbers;
        } else {
            PyErr_Format(PyExc_ValueError, "%s must be %s", member->name,
                         member->type == EF_FLAG ? "numbers or booleans, and not NaN" : "indices");
            return false;
        }
    }
    return true;
}

bool ef_read_members(PyObject *values, const ef_member *members, size_t count, ef_records records) {
    bool ok = records.items != NULL;
    (void)(ok || PyErr_NoMemory());
    for (size_t i = 0; ok && i < count; i++) {
        PyObject *value = PyTuple_GetItem(values, (Py_ssize_t)i);
        if (!value || i < 2 || value != Py_None) {
            PyArrayObject *array =
                value ? ef_read_numbers(value, members[i].name, PyExc_TypeError) : NULL;
            ok = array && scatter(array, &members[i], records);
            Py_XDECREF((PyObject *)array);
        }
    }
    return ok;
}

static PyObject *gather_member(const ef_member *member, ef_records records) {
    npy_intp shape[] = {(npy_intp)records.count, (npy_intp)member->width};
    int type =
        member->type == EF_REAL ? NPY_DOUBLE : (member->type == EF_FLAG ? NPY_BOOL : NPY_INT64);
    PyObject *array = PyArray_SimpleNew(1 + (member->width > 0), shape, type);
    void *to = array ? PyArray_DATA((PyArrayObject *)array) : NULL;
    for (size_t i = 0; to && i < records.count; i++) {
        const void *from = (const char *)records.items + i * records.item_bytes + member->offset;
        if (member->width) {
            copy_vector((double *)to + i * member->width, from, member->width);
        } else if (member->type == EF_REAL) {
            ((double *)to)[i] = *(const double *)from;
        } else if (member->type == EF_FLAG) {
            ((bool *)to)[i] = *(const bool *)from;
        } else {
            ((int64_t *)to)[i] = *(const int32_t *)from;
        }
    }
    return array;
}

PyObject *ef_gather(const ef_member *members, size_t member_count, ef_records records) {
    PyObject *arrays = PyTuple_New((Py_ssize_t)member_count);
    for (size_t i = 0; arrays && i < member_count; i++) {
        PyObject *array = gather_member(&members[i], records);
        if (!array || PyTuple_SetItem(arrays, (Py_ssize_t)i, array) < 0) {
            Py_CLEAR(arrays);
        }
    }
    return arrays;
}
