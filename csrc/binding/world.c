// Makes worlds of shapes.
#include "binding/world.h"

#include "geometry/tiles.h"
#include "geometry/world.h"

static bool is_plain(PyArrayObject *array, int type, int rank) {
    return PyArray_TYPE(array) == type && PyArray_NDIM(array) == rank && PyArray_ISCARRAY_RO(array);
}

// The constructors have checked all this, but a damaged pickle skips them.
static bool is_sound(const ef_obstacles *group, size_t obstacles) {
    bool sound = obstacles == (group->kind == EF_POLYGON ? 1 : group->rows);
    for (size_t i = 0; i < obstacles; i++) {
        sound &= group->blocks[i] <= EF_BLOCKS_ALL;
    }
    return sound && !ef_check_shapes(group).failure;
}

bool ef_read_obstacles(PyObject *item, ef_obstacles *group) {
    int kind = 0;
    PyArrayObject *values = NULL;
    PyArrayObject *blocks = NULL;
    PyArrayObject *rings = NULL;
    if (!PyArg_Parse(item, "(iO!O!O!)", &kind, &PyArray_Type, &values, &PyArray_Type, &blocks,
                     &PyArray_Type, &rings)) {
        return false;
    }
    if (kind >= EF_BOXES && kind <= EF_POLYGON && is_plain(values, NPY_DOUBLE, 2) &&
        is_plain(blocks, NPY_UINT8, 1) && is_plain(rings, NPY_INT64, 1) &&
        (size_t)PyArray_DIM(values, 1) == ef_values_per_row((ef_shape_kind)kind)) {
        *group = (ef_obstacles){
            (ef_shape_kind)kind,  PyArray_DATA(values), (size_t)PyArray_DIM(values, 0),
            PyArray_DATA(blocks), PyArray_DATA(rings),  (size_t)PyArray_DIM(rings, 0)};
        if (is_sound(group, (size_t)PyArray_DIM(blocks, 0))) {
            return true;
        }
    }
    PyErr_SetString(PyExc_ValueError, "obstacles must come from boxes, circles, walls or polygon; "
                                      "these shapes are damaged");
    return false;
}

static void destroy_world(PyObject *capsule) {
    ef_destroy_world(PyCapsule_GetPointer(capsule, EF_WORLD_CAPSULE));
}

// Takes over the world, which is NULL if memory ran out.
static PyObject *to_capsule(ef_world *world) {
    PyObject *capsule =
        world ? PyCapsule_New(world, EF_WORLD_CAPSULE, destroy_world) : PyErr_NoMemory();
    if (!capsule) {
        ef_destroy_world(world);
    }
    return capsule;
}

static PyObject *add_groups(const ef_world *old, const ef_obstacles *groups, size_t count) {
    size_t parts = old->part_count;
    for (size_t i = 0; i < count; i++) {
        parts += groups[i].rows;
    }
    if (parts > EF_MAX_PARTS) {
        return PyErr_Format(PyExc_ValueError,
                            "a world holds at most %d shapes and polygon vertices, not %zu",
                            EF_MAX_PARTS, parts);
    }
    PyThreadState *released = PyEval_SaveThread();
    ef_world *world = ef_extend_world(old, groups, count);
    PyEval_RestoreThread(released);
    return to_capsule(world);
}

static PyObject *add_items(const ef_world *old, PyObject *items) {
    size_t count = (size_t)PyTuple_Size(items);
    ef_obstacles *groups = calloc(count + 1, sizeof *groups);
    if (!groups) {
        return PyErr_NoMemory();
    }
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = ef_read_obstacles(PyTuple_GetItem(items, (Py_ssize_t)i), &groups[i]);
    }
    PyObject *world = ok ? add_groups(old, groups, count) : NULL;
    free(groups);
    return world;
}

static PyObject *create_world(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *items = NULL;
    ef_world empty = {0};
    ef_bounds *bounds = &empty.bounds;
    if (!PyArg_ParseTuple(arguments, "O!(dddd)", &PyTuple_Type, &items, &bounds->low.x,
                          &bounds->low.y, &bounds->high.x, &bounds->high.y)) {
        return NULL;
    }
    return add_items(&empty, items);
}

static PyObject *are_bounds(PyObject *module, PyObject *arguments) {
    (void)module;
    ef_bounds bounds;
    return PyArg_ParseTuple(arguments, "dddd", &bounds.low.x, &bounds.low.y, &bounds.high.x,
                            &bounds.high.y)
               ? PyBool_FromLong(ef_are_bounds(bounds))
               : NULL;
}

static PyObject *extend_world(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *capsule = NULL;
    PyObject *items = NULL;
    if (!PyArg_ParseTuple(arguments, "OO!", &capsule, &PyTuple_Type, &items)) {
        return NULL;
    }
    const ef_world *old = PyCapsule_GetPointer(capsule, EF_WORLD_CAPSULE);
    return old ? add_items(old, items) : NULL;
}

static PyObject *change_world(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *capsule = NULL;
    PyArrayObject *rows = NULL;
    if (!PyArg_ParseTuple(arguments, "OO!", &capsule, &PyArray_Type, &rows)) {
        return NULL;
    }
    const ef_world *old = PyCapsule_GetPointer(capsule, EF_WORLD_CAPSULE);
    if (!old) {
        return NULL;
    }
    bool sound = is_plain(rows, NPY_UINT32, 2) && PyArray_DIM(rows, 1) == 2;
    const ef_change *changes = PyArray_DATA(rows);
    size_t count = sound ? (size_t)PyArray_DIM(rows, 0) : 0;
    for (size_t i = 0; i < count; i++) {
        sound &= changes[i].obstacle < old->obstacle_count &&
                 changes[i].flags <= (EF_BLOCKS_ALL | EF_CHANGEABLE);
    }
    if (!sound) {
        return PyErr_Format(PyExc_ValueError, "changes must be rows of an obstacle and its flags");
    }
    PyThreadState *released = PyEval_SaveThread();
    ef_world *world = ef_change_world(old, changes, count);
    PyEval_RestoreThread(released);
    return to_capsule(world);
}

static PyObject *world_flags(PyObject *module, PyObject *capsule) {
    (void)module;
    const ef_world *world = PyCapsule_GetPointer(capsule, EF_WORLD_CAPSULE);
    npy_intp count = world ? (npy_intp)world->obstacle_count : 0;
    PyObject *flags = world ? PyArray_SimpleNew(1, &count, NPY_UINT8) : NULL;
    if (flags) {
        memcpy(PyArray_DATA((PyArrayObject *)flags), world->flags, world->obstacle_count);
    }
    return flags;
}

// Merging clears the cells, so it works on a copy. Returns -1 with an exception set.
static npy_intp merge_copy(PyObject *cells, ef_tile_rectangle *rectangles, size_t capacity) {
    PyArrayObject *copy = (PyArrayObject *)PyArray_FROMANY(cells, NPY_UINT8, 2, 2,
                                                           NPY_ARRAY_CARRAY | NPY_ARRAY_ENSURECOPY);
    if (!copy) {
        return -1;
    }
    size_t count = ef_merge_tiles(PyArray_DATA(copy), (size_t)PyArray_DIM(copy, 1),
                                  (size_t)PyArray_DIM(copy, 0), rectangles, capacity);
    Py_DECREF((PyObject *)copy);
    if (count > EF_MAX_PARTS) {
        PyErr_Format(PyExc_ValueError, "the grid needs %zu boxes, and a world holds at most %d",
                     count, EF_MAX_PARTS);
        return -1;
    }
    return (npy_intp)count;
}

static PyObject *merge_tiles(PyObject *module, PyObject *cells) {
    (void)module;
    npy_intp shape[2] = {merge_copy(cells, NULL, 0), sizeof(ef_tile_rectangle) / sizeof(int32_t)};
    PyObject *rectangles = shape[0] < 0 ? NULL : PyArray_ZEROS(2, shape, NPY_INT32, 0);
    if (rectangles &&
        merge_copy(cells, PyArray_DATA((PyArrayObject *)rectangles), (size_t)shape[0]) < 0) {
        Py_CLEAR(rectangles);
    }
    return rectangles;
}

static PyMethodDef methods[] = {
    {"create_world", create_world, METH_VARARGS,
     "create_world(obstacles: tuple[object, ...], bounds: tuple[float, ...], /) -> object"},
    {"are_bounds", are_bounds, METH_VARARGS, "are_bounds(*edges: float) -> bool"},
    {"extend_world", extend_world, METH_VARARGS,
     "extend_world(world: object, obstacles: tuple[object, ...], /) -> object"},
    {"change_world", change_world, METH_VARARGS,
     "change_world(world: object, changes: NDArray[Any], /) -> object"},
    {"world_flags", world_flags, METH_O, "world_flags(world: object, /) -> NDArray[Any]"},
    {"merge_tiles", merge_tiles, METH_O, "merge_tiles(cells: ArrayLike, /) -> NDArray[Any]"},
    {0},
};
const ef_exports ef_world_exports = {NULL, methods};
