// Offers a batch function to Python.
//
// The function takes its operands in order and then `workers`. It returns its one result, or a
// tuple of them. On the way it converts and broadcasts the arguments, checks their domains,
// allocates the results, releases the GIL and feeds the kernel blocks of rows.
#include "binding/blocks.h"

#include <fenv.h>

// What a Python function must keep alive. Its `self` is a capsule of this.
typedef struct {
    const ef_function *function;
    int argument_count, result_count;
    PyMethodDef method;
    char signature[2048];
} bound_function;

static const int numpy_types[] = {[EF_FLOAT64] = NPY_DOUBLE,
                                  [EF_BOOL] = NPY_BOOL,
                                  [EF_INT8] = NPY_INT8,
                                  [EF_INT64] = NPY_INT64,
                                  [EF_UINT64] = NPY_UINT64};

static PyObject *new_result(ef_call *call, int index) {
    const ef_result *result = &call->function->results[index];
    int rank = call->rank;
    for (const char *axis = result->core; *axis; axis++) {
        call->shape[rank++] =
            ef_is_lettered(*axis) ? (npy_intp)EF_AXIS(&call->whole, *axis) : *axis - '0';
    }
    PyArrayObject *array =
        (PyArrayObject *)PyArray_SimpleNew(rank, call->shape, numpy_types[result->type]);
    if (array) {
        call->whole.out[index] = PyArray_DATA(array);
        call->result_row_bytes[index] = (size_t)PyArray_NBYTES(array) / ef_max_size(call->rows, 1);
    }
    return (PyObject *)array;
}

// A result with no axes is a scalar. Making an array for it first would double its cost.
static bool is_scalar(const ef_call *call, int index) {
    return call->rank == 0 && !call->function->results[index].core[0];
}

static PyObject *new_scalar(const ef_call *call, int index) {
    PyArray_Descr *type = PyArray_DescrFromType(numpy_types[call->function->results[index].type]);
    PyObject *scalar = type ? PyArray_Scalar(call->whole.out[index], type, NULL) : NULL;
    Py_XDECREF((PyObject *)type);
    return scalar;
}

static PyObject *pack_results(PyObject *const *results, int count) {
    if (count == 1) {
        return Py_NewRef(results[0]);
    }
    PyObject *tuple = PyTuple_New(count);
    for (int i = 0; tuple && i < count; i++) {
        PyTuple_SetItem(tuple, i, Py_NewRef(results[i]));
    }
    return tuple;
}

static PyObject *compute(ef_call *call, size_t workers) {
    ef_failure failure = call->function->prepare ? call->function->prepare(&call->whole) : NULL;
    if (failure) {
        ef_raise_fault((ef_fault){.failure = failure});
        return NULL;
    }
    const int count = call->result_count;
    PyObject *results[EF_MAX_RESULTS] = {0};
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        if (is_scalar(call, i)) {
            call->whole.out[i] = &call->scalars[i];
            call->result_row_bytes[i] = 0;
        } else {
            results[i] = new_result(call, i);
            ok = results[i] != NULL;
        }
    }
    ok = ok && ef_run(call, workers);
    for (int i = 0; ok && i < count; i++) {
        results[i] = results[i] ? results[i] : new_scalar(call, i);
        ok = results[i] != NULL;
    }
    PyObject *packed = ok ? pack_results(results, count) : NULL;
    for (int i = 0; i < count; i++) {
        Py_XDECREF(results[i]);
    }
    return packed;
}

static PyObject *call_function(PyObject *self, PyObject *const *values, Py_ssize_t count) {
    const bound_function *bound = PyCapsule_GetPointer(self, NULL);
    if (count != bound->argument_count + 1) {
        return PyErr_Format(PyExc_TypeError, "expected %s", bound->signature);
    }
    size_t workers = 1;
    if (!ef_read_workers(values[count - 1], &workers)) {
        return NULL;
    }
    ef_call call; // Too large to clear for a single query; each stage fills its own part.
    call.function = bound->function;
    call.argument_count = bound->argument_count;
    call.result_count = bound->result_count;
    call.whole = (ef_block){0};

    bool ok = ef_read_arguments(&call, values) && ef_broadcast(&call) &&
              ef_widen_reused_arguments(&call) && ef_bind_shared_arguments(&call);
    PyObject *results = ok ? compute(&call, workers) : NULL;
    ef_release_arguments(&call);
    // Kernels compute with NaN freely, and np.vectorize would warn of the flags that this leaves.
    // Testing them is far quicker than clearing them.
    int raised = fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW | FE_UNDERFLOW);
    if (raised) {
        (void)feclearexcept(raised);
    }
    return results;
}

static void append(bound_function *bound, const char *first, const char *second) {
    size_t used = strlen(bound->signature);
    PyOS_snprintf(bound->signature + used, sizeof bound->signature - used, "%s%s", first, second);
}

static void write_signature(bound_function *bound) {
    const ef_function *function = bound->function;
    append(bound, function->name, "(");
    for (int i = 0; i < bound->argument_count; i++) {
        const ef_operand *operand = &function->operands[i];
        char number[16] = ""; // The settings of a Tank or the like all go by its name.
        if (i > 0 && strcmp(operand->name, operand[-1].name) == 0) {
            PyOS_snprintf(number, sizeof number, "_%d", i);
        }
        append(bound, operand->name, number);
        append(bound, operand->capsule ? ": object" : ": ArrayLike", "");
        append(bound, operand->flags & EF_OPTIONAL && !operand->capsule ? " | None" : "", ", ");
    }
    append(bound, "workers: int, /) -> ", bound->result_count > 1 ? "tuple[" : "");
    for (int i = 0; i < bound->result_count; i++) {
        int type = numpy_types[function->results[i].type];
        const char *others = type == NPY_INT64 ? "Ints" : "NDArray[Any]";
        append(bound, i > 0 ? ", " : "",
               type == NPY_DOUBLE ? "Floats" : (type == NPY_BOOL ? "Bools" : others));
    }
    append(bound, bound->result_count > 1 ? "]" : "", "");
}

static void free_bound_function(PyObject *capsule) {
    free(PyCapsule_GetPointer(capsule, NULL));
}

bool ef_add_batch_function(PyObject *module, const ef_function *function) {
    bound_function *bound = calloc(1, sizeof *bound);
    if (!bound) {
        return ef_raise_fault((ef_fault){.failure = ef_out_of_memory});
    }
    bound->function = function;
    for (int i = 0; i < EF_MAX_OPERANDS; i++) {
        bound->argument_count += function->operands[i].name != NULL;
    }
    for (int i = 0; i < EF_MAX_RESULTS; i++) {
        bound->result_count += function->results[i].core != NULL;
    }
    write_signature(bound);
    bound->method = (PyMethodDef){function->name, (PyCFunction)(void (*)(void))call_function,
                                  METH_FASTCALL, bound->signature};

    PyObject *self = PyCapsule_New(bound, NULL, free_bound_function);
    if (!self) {
        free(bound);
        return false;
    }
    PyObject *callable = PyCFunction_New(&bound->method, self);
    bool ok = PyModule_AddObjectRef(module, function->name, callable) == 0;
    Py_XDECREF(callable);
    Py_DECREF(self);
    return ok;
}
