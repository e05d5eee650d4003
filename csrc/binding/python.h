// Python and NumPy, set up alike for every file of the binding. Include it before anything else.
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <stdlib.h> // The limited API leaves these out.
#include <string.h>

#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#define NPY_TARGET_VERSION NPY_1_25_API_VERSION // NumPy 1.26 has the C API of 1.25.
#define PY_ARRAY_UNIQUE_SYMBOL ef_numpy_api
#ifndef EF_IMPORTS_NUMPY
#define NO_IMPORT_ARRAY
#endif
#include <numpy/arrayobject.h>
