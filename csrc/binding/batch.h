// Offers a batch function to Python.
//
// The function takes its operands in order and then `workers`. It returns its one result, or a
// tuple of them. On the way it converts and broadcasts the arguments, checks their domains,
// allocates the results, releases the GIL and feeds the kernel blocks of rows.
#pragma once

#include "binding/python.h"

#include "batch/function.h"

// What one file of the binding adds to the module. Both lists are optional and end with NULL. A
// method's docstring is its typed signature, from which the stub is made.
typedef struct {
    const ef_function *const *functions;
    PyMethodDef *methods;
} ef_exports;

// Always returns false, with the exception set.
bool ef_raise_fault(ef_fault fault);

// Returns false with an exception set.
bool ef_add_exports(PyObject *module, const ef_exports *exports);
