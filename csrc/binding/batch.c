#include "binding/batch.h"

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
