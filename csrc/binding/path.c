#include "binding/long_job.h"
#include "binding/world.h"

#include "batch/world.h"
#include "navigation/openings.h"
#include "navigation/path.h"

static void destroy_map(PyObject *capsule) {
    ef_destroy_path_map(PyCapsule_GetPointer(capsule, EF_PATH_MAP_CAPSULE));
}

static PyObject *path_map(PyObject *Py_UNUSED(module), PyObject *arguments) {
    ef_level *level = NULL;
    double radius = 0;
    if (!PyArg_ParseTuple(arguments, "O&d", ef_read_level, &level, &radius)) {
        return NULL;
    }
    if (ef_find_outside(&ef_size, ef_shared(&radius), 1, 1)) {
        return PyErr_Format(PyExc_ValueError, "radius must be %s, not %R", ef_size.expected,
                            PyTuple_GetItem(arguments, 1));
    }
    ef_path_map *map = ef_look_up_path_map(level->paths, radius);
    bool ok = map != NULL;
    if (!ok) {
        ef_long_job job;
        map = ef_prepare_paths(level, radius, NULL, ef_begin_long_job(&job));
        ok = ef_end_long_job(&job, map);
    }
    PyObject *capsule = ok ? PyCapsule_New(map, EF_PATH_MAP_CAPSULE, destroy_map) : NULL;
    ef_destroy_path_map(capsule ? NULL : map);
    return capsule;
}

static PyObject *preparation_of(PyObject *Py_UNUSED(module), PyObject *capsule) {
    const ef_path_map *map = PyCapsule_GetPointer(capsule, EF_PATH_MAP_CAPSULE);
    return map ? PyLong_FromVoidPtr((void *)ef_preparation_of(map)) : NULL;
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

// A result longer than this is worked out a second time.
enum { INITIAL_ROWS = 512 };

static PyObject *find_path(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule = NULL;
    PyObject *ends[2] = {0};
    ef_vec2 start;
    ef_vec2 goal;
    if (!PyArg_ParseTuple(arguments, "OOO", &capsule, &ends[0], &ends[1]) ||
        !read_point(ends[0], "start", &start) || !read_point(ends[1], "goal", &goal)) {
        return NULL;
    }
    ef_path_map *map = PyCapsule_GetPointer(capsule, EF_PATH_MAP_CAPSULE);
    if (!map) {
        return NULL;
    }
    ef_path_search *search = ef_borrow_search(map);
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
    ef_return_search(map, search);
    PyObject *array = points ? ef_to_array(points, count, 2) : PyErr_NoMemory();
    free(points);
    return array;
}

static PyObject *find_openings(PyObject *Py_UNUSED(module), PyObject *arguments) {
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
    ef_long_job job;
    ef_interrupt interrupt = ef_begin_long_job(&job);
    ef_opening *openings = NULL;
    size_t count = INITIAL_ROWS;
    for (size_t capacity = 0; count > capacity;) {
        capacity = count;
        free(openings);
        openings = count == SIZE_MAX ? NULL : malloc(capacity * sizeof *openings);
        count = openings ? ef_find_openings(world, points, point_count, max_width, openings,
                                            capacity, interrupt)
                         : 0;
    }
    bool ok = ef_end_long_job(&job, openings);
    Py_DECREF((PyObject *)path);
    PyObject *array = ok ? ef_to_array(openings, count, sizeof *openings / sizeof(double)) : NULL;
    free(openings);
    return array;
}

PyMethodDef ef_path_methods[] = {
    EF_METHOD(path_map, "(world: object, radius: float, /) -> object"),
    EF_METHOD_OF_ONE(preparation_of, "(path_map: object, /) -> int"),
    EF_METHOD(find_path, "(path_map: object, start: ArrayLike, goal: ArrayLike, /) -> Floats"),
    EF_METHOD(find_openings, "(world: object, path: ArrayLike, max_width: float, /) -> Floats"),
    {0},
};
