// Makes worlds of shapes.
#include "binding/world.h"
#include "binding/long_job.h"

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

// The group points into the item's arrays.
static bool read_obstacles(PyObject *item, ef_obstacles *group) {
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
    ef_destroy_level(PyCapsule_GetContext(capsule));
}

PyObject *ef_wrap_level(ef_level *level) {
    PyObject *capsule = level ? PyCapsule_New(level->world, EF_WORLD_CAPSULE, destroy_world) : NULL;
    if (capsule) {
        PyCapsule_SetContext(capsule, level);
    } else {
        ef_destroy_level(level);
    }
    return capsule;
}

int ef_read_level(PyObject *capsule, void *level) {
    bool is_world = PyCapsule_GetPointer(capsule, EF_WORLD_CAPSULE) != NULL;
    *(ef_level **)level = is_world ? PyCapsule_GetContext(capsule) : NULL;
    return is_world;
}

// Takes the blueprint over. `base` may be NULL. With `speeds`, the items are terrain.
static PyObject *add_items(const ef_level *base, ef_blueprint *blueprint, PyObject *items,
                           PyArrayObject *speeds) {
    ef_error error;
    bool ok = true;
    size_t parts = 0;
    for (Py_ssize_t i = 0; ok && i < PyTuple_Size(items); i++) {
        ef_obstacles group = {0};
        ok = read_obstacles(PyTuple_GetItem(items, i), &group);
        parts += group.rows;
        ok = ok &&
             ef_raise_unless(ef_check_part_count(parts, &error) &&
                                 ef_check_memory(&error, ef_add_to_blueprint(blueprint, &group)),
                             &error);
    }
    if (ok && speeds &&
        !(is_plain(speeds, NPY_DOUBLE, 1) &&
          (size_t)PyArray_DIM(speeds, 0) == blueprint->kinds.count)) {
        PyErr_SetString(PyExc_ValueError, "speed must have a number for each shape");
        ok = false;
    }
    if (!ok) {
        ef_free_blueprint(blueprint);
        return NULL;
    }
    ef_long_job job;
    ef_begin_long_job(&job);
    ef_level *level = speeds ? ef_add_terrain(base, blueprint, PyArray_DATA(speeds), &job.error)
                             : ef_create_level(base, blueprint, &job.error);
    ef_end_long_job(&job, level);
    return ef_wrap_level(level);
}

static PyObject *create_world(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *items = NULL;
    ef_bounds bounds;
    int y_down = 0;
    return PyArg_ParseTuple(arguments, "O!(dddd)p", &PyTuple_Type, &items, &bounds.low.x,
                            &bounds.low.y, &bounds.high.x, &bounds.high.y, &y_down)
               ? add_items(NULL, &(ef_blueprint){bounds, y_down}, items, NULL)
               : NULL;
}

// What create_world was given, for a world that came from a saved game.
static PyObject *describe_world(PyObject *Py_UNUSED(module), PyObject *capsule) {
    ef_level *level = NULL;
    PyObject *groups = ef_read_level(capsule, (void *)&level) ? PyList_New(0) : NULL;
    if (!groups) {
        return NULL;
    }
    const ef_blueprint blueprint = ef_blueprint_of(level);
    ef_blueprint_place place = {0};
    ef_obstacles group;
    for (size_t first = 0; groups && ef_next_group(&blueprint, &place, &group);
         first = place.obstacle) {
        ef_append(
            &groups,
            Py_BuildValue("inNNN", group.kind, (Py_ssize_t)group.rows,
                          ef_to_bytes(group.values,
                                      group.rows * ef_values_per_row(group.kind) * sizeof(double)),
                          ef_to_bytes(group.blocks, place.obstacle - first),
                          ef_to_bytes(group.ring_sizes, group.ring_count * sizeof(int64_t))));
    }
    const ef_bounds bounds = blueprint.bounds;
    return groups ? Py_BuildValue("N(dddd)i", groups, bounds.low.x, bounds.low.y, bounds.high.x,
                                  bounds.high.y, blueprint.y_down)
                  : NULL;
}

// A world whose obstacles are the regions of this one's terrain, and their speeds. None without
// any.
static PyObject *describe_terrain(PyObject *Py_UNUSED(module), PyObject *capsule) {
    ef_level *level = NULL;
    if (!ef_read_level(capsule, (void *)&level) || !level->regions) {
        return level ? Py_NewRef(Py_None) : NULL;
    }
    size_t bytes = level->regions->world->obstacle_count * sizeof(double);
    return Py_BuildValue("NN", ef_wrap_level(ef_share_level(level->regions)),
                         ef_to_bytes(level->world->terrain.speeds, bytes));
}

static PyObject *are_bounds(PyObject *Py_UNUSED(module), PyObject *arguments) {
    ef_bounds bounds;
    return PyArg_ParseTuple(arguments, "dddd", &bounds.low.x, &bounds.low.y, &bounds.high.x,
                            &bounds.high.y)
               ? PyBool_FromLong(ef_are_bounds(bounds))
               : NULL;
}

static PyObject *extend_world(PyObject *Py_UNUSED(module), PyObject *arguments) {
    ef_level *base = NULL;
    PyObject *items = NULL;
    PyArrayObject *speeds = NULL;
    return PyArg_ParseTuple(arguments, "O&O!|O!", ef_read_level, &base, &PyTuple_Type, &items,
                            &PyArray_Type, &speeds)
               ? add_items(base, &(ef_blueprint){0}, items, speeds)
               : NULL;
}

static PyObject *change_world(PyObject *Py_UNUSED(module), PyObject *arguments) {
    ef_level *old = NULL;
    PyArrayObject *rows = NULL;
    if (!PyArg_ParseTuple(arguments, "O&O!", ef_read_level, &old, &PyArray_Type, &rows)) {
        return NULL;
    }
    bool sound = is_plain(rows, NPY_UINT32, 2) && PyArray_DIM(rows, 1) == 2;
    const ef_change *changes = PyArray_DATA(rows);
    size_t count = sound ? (size_t)PyArray_DIM(rows, 0) : 0;
    for (size_t i = 0; i < count; i++) {
        sound &= changes[i].obstacle < old->world->obstacle_count &&
                 changes[i].flags <= (EF_BLOCKS_ALL | EF_CHANGEABLE);
    }
    if (!sound) {
        return PyErr_Format(PyExc_ValueError, "changes must be rows of an obstacle and its flags");
    }
    ef_long_job job;
    ef_begin_long_job(&job);
    ef_level *level = ef_change_level(old, changes, count, &job.error);
    ef_end_long_job(&job, level);
    return ef_wrap_level(level);
}

static PyObject *world_flags(PyObject *Py_UNUSED(module), PyObject *capsule) {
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

static PyObject *merge_tiles(PyObject *Py_UNUSED(module), PyObject *cells) {
    npy_intp shape[2] = {merge_copy(cells, NULL, 0), sizeof(ef_tile_rectangle) / sizeof(int32_t)};
    PyObject *rectangles = shape[0] < 0 ? NULL : PyArray_ZEROS(2, shape, NPY_INT32, 0);
    if (rectangles &&
        merge_copy(cells, PyArray_DATA((PyArrayObject *)rectangles), (size_t)shape[0]) < 0) {
        Py_CLEAR(rectangles);
    }
    return rectangles;
}

PyMethodDef ef_world_methods[] = {
    EF_METHOD(
        create_world,
        "(obstacles: tuple[object, ...], bounds: tuple[float, ...], y_down: bool, /) -> object"),
    EF_METHOD_OF_ONE(describe_world, "(world: object, /) -> tuple[Any, ...]"),
    EF_METHOD_OF_ONE(describe_terrain, "(world: object, /) -> tuple[object, bytes] | None"),
    EF_METHOD(are_bounds, "(*edges: float) -> bool"),
    EF_METHOD(extend_world,
              "(world: object, shapes: tuple[object, ...], speeds: Floats = ..., /) -> object"),
    EF_METHOD(change_world, "(world: object, changes: NDArray[Any], /) -> object"),
    EF_METHOD_OF_ONE(world_flags, "(world: object, /) -> NDArray[Any]"),
    EF_METHOD_OF_ONE(merge_tiles, "(cells: ArrayLike, /) -> NDArray[Any]"),
    {0},
};
