// What every file of the binding needs to offer functions to Python.
#pragma once

#include "binding/python.h"

#include "batch/function.h"

// What one file of the binding adds to the module. Both lists are optional and end with NULL. A
// method's docstring is its typed signature, from which the stub is made.
typedef struct {
    const ef_function *const *functions;
    PyMethodDef *methods;
} ef_exports;

// Raises a fault as a Python exception. Always returns false.
bool ef_raise_fault(ef_fault fault);
