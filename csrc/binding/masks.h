// NumPy drops a masked array's mask when it converts one, and the masked elements then count.
#pragma once

#include "binding/python.h"

// As PyArray_FROM_O, but a masked number becomes NaN and a masked boolean False. So do those of
// masked arrays within lists and tuples. Python has this as `as_array`.
PyArrayObject *ef_as_array(PyObject *value);
