// Converts to an array without losing what a masked array has masked.
#include "binding/python.h"

// NumPy refuses lists nested more deeply, such as one that holds itself.
enum { DEEPEST_LIST = 64 };

static bool is_list(PyObject *value) {
    return !PyFloat_CheckExact(value) && (PyList_Check(value) || PyTuple_Check(value));
}

static bool is_special_array(PyObject *value) {
    return !PyFloat_CheckExact(value) && !PyLong_CheckExact(value) && !PyArray_CheckExact(value) &&
           PyArray_Check(value);
}

// Returns 1 if the value may hold a masked array, 0 if not, and -1 if it is nested too deeply.
static int may_have_mask(PyObject *value, int depth) {
    if (!is_list(value)) {
        return is_special_array(value);
    }
    bool is_tuple = PyTuple_Check(value);
    Py_ssize_t count = is_tuple ? PyTuple_Size(value) : PyList_Size(value);
    int found = depth < DEEPEST_LIST ? 0 : -1;
    for (Py_ssize_t i = 0; found >= 0 && i < count; i++) {
        PyObject *item = is_tuple ? PyTuple_GetItem(value, i) : PyList_GetItem(value, i);
        found |= may_have_mask(item, depth + 1);
    }
    return found;
}

static PyObject *fill_array(PyObject *array) {
    PyArrayObject *own = (PyArrayObject *)array;
    if (!PyArray_ISBOOL(own) && !PyArray_ISINTEGER(own) && !PyArray_ISFLOAT(own)) {
        return Py_NewRef(array);
    }
    PyObject *module = PyImport_ImportModule("numpy.ma");
    PyObject *is_masked = module ? PyObject_CallMethod(module, "is_masked", "O", array) : NULL;
    PyObject *filled = NULL;
    if (is_masked != Py_True) {
        filled = is_masked ? Py_NewRef(array) : NULL;
    } else if (PyArray_ISBOOL(own)) {
        filled = PyObject_CallMethod(array, "filled", "O", Py_False);
    } else {
        PyObject *floats = PyObject_CallMethod(array, "astype", "s", "float64");
        filled = floats ? PyObject_CallMethod(floats, "filled", "d", EF_NAN) : NULL;
        Py_XDECREF(floats);
    }
    Py_XDECREF(is_masked);
    Py_XDECREF(module);
    return filled;
}

static PyObject *fill(PyObject *value) {
    if (may_have_mask(value, 0) <= 0) {
        return Py_NewRef(value);
    }
    if (!is_list(value)) {
        return fill_array(value);
    }
    PyObject *items = PySequence_List(value);
    for (Py_ssize_t i = 0; items && i < PyList_Size(items); i++) {
        PyObject *item = fill(PyList_GetItem(items, i));
        if (!item || PyList_SetItem(items, i, item) < 0) {
            Py_CLEAR(items);
        }
    }
    return items;
}

PyArrayObject *ef_as_array(PyObject *value) {
    if (PyArray_CheckExact(value)) {
        return (PyArrayObject *)Py_NewRef(value);
    }
    PyObject *filled = fill(value);
    PyObject *array = filled ? PyArray_FROM_OF(filled, NPY_ARRAY_ENSUREARRAY) : NULL;
    Py_XDECREF(filled);
    return (PyArrayObject *)array;
}

static PyObject *as_array(PyObject *Py_UNUSED(module), PyObject *value) {
    return (PyObject *)ef_as_array(value);
}

PyMethodDef ef_masks_methods[] = {
    EF_METHOD_OF_ONE(as_array, "(value: object, /) -> NDArray[Any]"),
    {0},
};
