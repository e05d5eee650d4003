#include "binding/python.h"

bool ef_raise_fault(ef_fault fault) {
    if (fault.failure == ef_out_of_memory) {
        PyErr_NoMemory();
    } else if (!fault.operand) {
        PyErr_SetString(PyExc_ValueError, fault.failure);
    } else {
        PyObject *value = PyFloat_FromDouble(fault.value);
        if (value) {
            PyErr_Format(PyExc_ValueError, "%s must be %s; got %R", fault.operand->name,
                         fault.failure, value);
            Py_DECREF(value);
        }
    }
    return false;
}

bool ef_raise_unless(bool succeeded, const ef_error *error) {
    if (!succeeded && error->kind == EF_OUT_OF_MEMORY) {
        PyErr_NoMemory();
    } else if (!succeeded) {
        PyErr_Format(PyExc_ValueError, "%s", error->message);
    }
    return succeeded;
}

void ef_append(PyObject **list, PyObject *item) {
    if (!item || PyList_Append(*list, item) < 0) {
        Py_CLEAR(*list);
    }
    Py_XDECREF(item);
}

PyObject *ef_to_bytes(const void *items, size_t bytes) {
    return PyBytes_FromStringAndSize(items, (Py_ssize_t)bytes);
}

PyObject *ef_to_array(const void *rows, size_t count, size_t width) {
    npy_intp shape[] = {(npy_intp)count, (npy_intp)width};
    PyObject *array = PyArray_SimpleNew(2, shape, NPY_DOUBLE);
    if (array && count > 0) {
        memcpy(PyArray_DATA((PyArrayObject *)array), rows, count * width * sizeof(double));
    }
    return array;
}
