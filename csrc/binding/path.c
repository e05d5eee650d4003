#include "binding/batch.h"
#include "binding/masks.h"

#include "batch/path.h"
#include "batch/world.h"
#include "navigation/openings.h"
#include "navigation/path.h"

#include <time.h>

// What a map's capsule has for its context.
typedef struct {
    PyObject *world; // The map points into it.
    // Clearing a new search costs more than a short query, so one is kept. The GIL guards it.
    ef_path_search *spare;
} map_keeper;

static void destroy_map(PyObject *capsule) {
    map_keeper *keeper = PyCapsule_GetContext(capsule);
    ef_destroy_path_map(PyCapsule_GetPointer(capsule, EF_PATH_MAP_CAPSULE));
    Py_DECREF(keeper->world);
    free(keeper->spare);
    free(keeper);
}

enum { CALLS_PER_GLANCE = 8 }; // At the clock.
#define POLL_SECONDS 0.05

// Work that runs with the GIL released, and takes it now and then to answer Ctrl-C.
typedef struct {
    PyThreadState *released;
    unsigned calls;
    double last_poll;
    bool raised;
} long_job;

static bool has_signal(void *context) {
    long_job *job = context;
    struct timespec time = {0};
    if (job->raised || ++job->calls % CALLS_PER_GLANCE != 0 || !timespec_get(&time, TIME_UTC)) {
        return job->raised;
    }
    double now = (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
    job->last_poll = job->last_poll == 0 ? now : job->last_poll;
    if (fabs(now - job->last_poll) < POLL_SECONDS) {
        return false;
    }
    job->last_poll = now;
    PyEval_RestoreThread(job->released);
    job->raised = PyErr_CheckSignals() < 0;
    job->released = PyEval_SaveThread();
    return job->raised;
}

static PyObject *failure(void) {
    return PyErr_Occurred() ? NULL : PyErr_NoMemory();
}

// Derives the map from `old`, if there is one.
static PyObject *build_map(PyObject *capsule, double radius, const ef_path_map *old) {
    const ef_world *world = PyCapsule_GetPointer(capsule, EF_WORLD_CAPSULE);
    if (!world) {
        return NULL;
    }
    long_job job = {PyEval_SaveThread()};
    ef_interrupt interrupt = {has_signal, &job};
    ef_path_map *map = old ? ef_derive_path_map(old, world, interrupt)
                           : ef_create_path_map(world, radius, interrupt);
    PyEval_RestoreThread(job.released);
    map_keeper *keeper = map ? calloc(1, sizeof *keeper) : NULL;
    PyObject *result = keeper ? PyCapsule_New(map, EF_PATH_MAP_CAPSULE, destroy_map) : NULL;
    if (!result) {
        ef_destroy_path_map(map);
        free(keeper);
        return failure();
    }
    keeper->world = Py_NewRef(capsule);
    PyCapsule_SetContext(result, keeper);
    return result;
}

static PyObject *create_path_map(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *world = NULL;
    double radius = 0;
    if (!PyArg_ParseTuple(arguments, "Od", &world, &radius)) {
        return NULL;
    }
    if (ef_find_outside(&ef_size, ef_shared(&radius), 1, 1)) {
        return PyErr_Format(PyExc_ValueError, "radius must be %s, not %R", ef_size.expected,
                            PyTuple_GetItem(arguments, 1));
    }
    return build_map(world, radius, NULL);
}

static PyObject *derive_path_map(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *capsule = NULL;
    PyObject *world = NULL;
    if (!PyArg_ParseTuple(arguments, "OO", &capsule, &world)) {
        return NULL;
    }
    const ef_path_map *old = PyCapsule_GetPointer(capsule, EF_PATH_MAP_CAPSULE);
    return old ? build_map(world, 0, old) : NULL;
}

static PyObject *can_share_paths(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *capsules[2] = {0};
    if (!PyArg_ParseTuple(arguments, "OO", &capsules[0], &capsules[1])) {
        return NULL;
    }
    const ef_world *a = PyCapsule_GetPointer(capsules[0], EF_WORLD_CAPSULE);
    const ef_world *b = a ? PyCapsule_GetPointer(capsules[1], EF_WORLD_CAPSULE) : NULL;
    return b ? PyBool_FromLong(ef_can_share_paths(a, b)) : NULL;
}

// Points of a world, as a new array of one point (rank 1) or a list of them (rank 2).
static PyArrayObject *read_points(PyObject *value, const char *name, int rank) {
    PyArrayObject *given = ef_as_array(value);
    if (!given && !PyErr_ExceptionMatches(PyExc_ValueError)) {
        return NULL;
    }
    PyErr_Clear(); // A ragged list gets the message below.
    const char *expected = rank == 1 ? "one point, of shape (2,)" : "points of shape (k, 2)";
    PyObject *error = PyExc_ValueError;
    PyArrayObject *array = NULL;
    if (given && (!PyArray_ISNUMBER(given) || PyArray_ISCOMPLEX(given))) {
        error = PyExc_TypeError;
    } else if (given && PyArray_NDIM(given) == rank && PyArray_DIM(given, rank - 1) == 2) {
        int flags = NPY_ARRAY_CARRAY | NPY_ARRAY_ENSURECOPY | NPY_ARRAY_FORCECAST;
        array = (PyArrayObject *)PyArray_FROMANY((PyObject *)given, NPY_DOUBLE, 0, 0, flags);
        const ef_domain *domain = rank == 1 ? &ef_world_point : &ef_fixed_point;
        expected = domain->expected;
        if (array && ef_find_outside(domain, ef_shared(PyArray_DATA(array)), 1,
                                     (size_t)PyArray_SIZE(array))) {
            Py_CLEAR(array);
        }
    }
    Py_XDECREF((PyObject *)given);
    if (!array && !PyErr_Occurred()) {
        PyErr_Format(error, "%s must be %s, not %.80R", name, expected, value);
    }
    return array;
}

static bool read_point(PyObject *value, const char *name, ef_vec2 *point) {
    PyArrayObject *array = read_points(value, name, 1);
    if (array) {
        *point = *(const ef_vec2 *)PyArray_DATA(array);
        Py_DECREF((PyObject *)array);
    }
    return array != NULL;
}

// Takes over `rows`. Returns a new array of them.
static PyObject *to_array(void *rows, size_t count, size_t row_bytes) {
    npy_intp shape[] = {(npy_intp)count, (npy_intp)(row_bytes / sizeof(double))};
    PyObject *array = rows ? PyArray_SimpleNew(2, shape, NPY_DOUBLE) : failure();
    if (array && rows) {
        memcpy(PyArray_DATA((PyArrayObject *)array), rows, count * row_bytes);
    }
    free(rows);
    return array;
}

// A result longer than this is worked out a second time.
enum { INITIAL_ROWS = 512 };

static PyObject *find_path(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *capsule = NULL;
    PyObject *ends[2] = {0};
    ef_vec2 start;
    ef_vec2 goal;
    if (!PyArg_ParseTuple(arguments, "OOO", &capsule, &ends[0], &ends[1]) ||
        !read_point(ends[0], "start", &start) || !read_point(ends[1], "goal", &goal)) {
        return NULL;
    }
    const ef_path_map *map = PyCapsule_GetPointer(capsule, EF_PATH_MAP_CAPSULE);
    if (!map) {
        return NULL;
    }
    map_keeper *keeper = PyCapsule_GetContext(capsule);
    ef_path_search *search = keeper->spare ? keeper->spare : calloc(1, ef_path_search_bytes(map));
    keeper->spare = NULL;

    PyThreadState *released = PyEval_SaveThread();
    ef_vec2 *points = NULL;
    size_t count = INITIAL_ROWS;
    for (size_t capacity = 0; search && count > capacity;) {
        capacity = count;
        free(points);
        points = malloc(capacity * sizeof *points);
        count = points ? ef_find_path(map, search, start, goal, points, capacity).count : 0;
    }
    PyEval_RestoreThread(released);
    free(keeper->spare);
    keeper->spare = search;
    return to_array(points, count, sizeof *points);
}

static PyObject *find_openings(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *capsule = NULL;
    PyObject *value = NULL;
    double max_width = 0;
    if (!PyArg_ParseTuple(arguments, "OOd", &capsule, &value, &max_width)) {
        return NULL;
    }
    if (ef_find_outside(&ef_size, ef_shared(&max_width), 1, 1)) {
        return PyErr_Format(PyExc_ValueError, "max_width must be %s, not %R", ef_size.expected,
                            PyTuple_GetItem(arguments, 2));
    }
    const ef_world *world = PyCapsule_GetPointer(capsule, EF_WORLD_CAPSULE);
    PyArrayObject *path = world ? read_points(value, "path", 2) : NULL;
    if (!path) {
        return NULL;
    }
    const ef_vec2 *points = PyArray_DATA(path);
    size_t point_count = (size_t)PyArray_DIM(path, 0);
    long_job job = {PyEval_SaveThread()};
    ef_opening *openings = NULL;
    size_t count = INITIAL_ROWS;
    for (size_t capacity = 0; count > capacity;) {
        capacity = count;
        free(openings);
        openings = count == SIZE_MAX ? NULL : malloc(capacity * sizeof *openings);
        count = openings ? ef_find_openings_until(world, points, point_count, max_width, openings,
                                                  capacity, (ef_interrupt){has_signal, &job})
                         : 0;
    }
    PyEval_RestoreThread(job.released);
    Py_DECREF((PyObject *)path);
    return to_array(openings, count, sizeof *openings);
}

static PyMethodDef methods[] = {
    {"create_path_map", create_path_map, METH_VARARGS,
     "create_path_map(world: object, radius: float, /) -> object"},
    {"derive_path_map", derive_path_map, METH_VARARGS,
     "derive_path_map(path_map: object, world: object, /) -> object"},
    {"can_share_paths", can_share_paths, METH_VARARGS,
     "can_share_paths(a: object, b: object, /) -> bool"},
    {"find_path", find_path, METH_VARARGS,
     "find_path(path_map: object, start: ArrayLike, goal: ArrayLike, /) -> Floats"},
    {"find_openings", find_openings, METH_VARARGS,
     "find_openings(world: object, path: ArrayLike, max_width: float, /) -> Floats"},
    {0},
};
const ef_exports ef_path_exports = {NULL, methods};
