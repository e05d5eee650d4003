// What every file of the binding needs: Python and NumPy, set up alike, and the ways to offer
// functions, return results and raise errors. Include it before anything else.
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#define NPY_TARGET_VERSION NPY_1_25_API_VERSION // NumPy 1.26 has the C API of 1.25.
#define PY_ARRAY_UNIQUE_SYMBOL ef_numpy_api
#ifndef EF_IMPORTS_NUMPY
#define NO_IMPORT_ARRAY
#endif
#include <numpy/arrayobject.h>

#include "batch/function.h"

// A method that takes a tuple of arguments, and one that takes a single object. Its docstring is
// its typed signature, from which the stub is made.
#define EF_METHOD(name, signature) {#name, name, METH_VARARGS, #name signature}
#define EF_METHOD_OF_ONE(name, signature) {#name, name, METH_O, #name signature}

// Raises a fault as a Python exception. Always returns false.
bool ef_raise_fault(ef_fault fault);

// Returns `succeeded`. If that is false it sets the exception for this error.
bool ef_raise_unless(bool succeeded, const ef_error *error);

// The same, for a method that returns None.
static inline PyObject *ef_conclude(bool succeeded, const ef_error *error) {
    return ef_raise_unless(succeeded, error) ? Py_NewRef(Py_None) : NULL;
}

// Takes over the item, which is NULL if it could not be made. If this fails it clears the list.
void ef_append(PyObject **list, PyObject *item);

// Copies of memory, which may be NULL if it is empty. The array has `width` doubles in each row.
PyObject *ef_to_bytes(const void *items, size_t bytes);
PyObject *ef_to_array(const void *rows, size_t count, size_t width);

// NumPy drops a masked array's mask when it converts one, and the masked elements then count. This
// is as PyArray_FROM_O, but a masked number becomes NaN and a masked boolean False, also within
// lists and tuples. It is in masks.c, and Python has it as `as_array`.
PyArrayObject *ef_as_array(PyObject *value);
