#include "binding/long_job.h"

#include "batch/world.h"

#include "math/trig.h"
#include "visibility/exposure.h"
#include "visibility/visibility.h"

enum { WORLD, POINTS, OBSERVERS, HEADINGS, FOV, MAX_RANGE, AGAINST, HULLS };

static ef_failure exposure_kernel(const ef_block *block) {
    const ef_column *in = block->in;
    ef_exposure_query query = {
        .point = in[POINTS],
        .observers = {in[OBSERVERS], in[HEADINGS], in[FOV], in[MAX_RANGE]},
        .observer_count = EF_AXIS(block, 'k'),
        .against = (unsigned)ef_at(in[AGAINST], 0),
        .interrupt = block->interrupt,
    };
    size_t lines = block->rows * query.observer_count;
    bool ok = ef_read_hulls(block, HULLS, lines, &query.hulls) &&
              ef_count_observers(block->object[WORLD], block->rows, &query, block->out[0]);
    return ok ? NULL : ef_out_of_memory;
}

const ef_function ef_batch_exposure = {
    "exposure",
    exposure_kernel,
    ef_make_room_for_hull_index,
    .block_rows = EF_EXPOSURE_ROWS,
    .release = ef_release_hull_index,
    .operands =
        {
            [WORLD] = EF_WORLD_OPERAND,
            [POINTS] = {"points", "2", &ef_world_point},
            [OBSERVERS] = {"observers", "k2", &ef_world_point, EF_PREPARED},
            [HEADINGS] = {"headings", "k", &ef_heading, EF_OPTIONAL | EF_SPREAD | EF_PREPARED},
            [FOV] = {"fov", "k", &ef_arc, EF_SPREAD | EF_PREPARED},
            [MAX_RANGE] = {"max_range", "k", &ef_limit, EF_SPREAD | EF_PREPARED},
            [AGAINST] = {"against", "", &ef_block_flags, EF_SINGLE},
            [HULLS] = EF_HULLS_OPERAND(EF_PREPARED),
        },
    .results = {{EF_INT64, ""}},
};

static PyObject *visibility_polygon(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule = NULL;
    ef_view view;
    double against = 0;
    if (!PyArg_ParseTuple(arguments, "O(ddddddd)", &capsule, &view.origin.x, &view.origin.y,
                          &view.heading, &view.fov, &view.max_range, &view.tolerance, &against)) {
        return NULL;
    }
    view.against = (unsigned)against;
    const ef_world *world = PyCapsule_GetPointer(capsule, EF_WORLD_CAPSULE);
    if (!world) {
        return NULL;
    }
    ef_visibility seen;
    ef_long_job job;
    bool ok = ef_find_visibility(&seen, world, view, ef_begin_long_job(&job));
    PyObject *polygon =
        ef_end_long_job(&job, ok) ? ef_to_array(seen.vertices.items, seen.vertices.count, 2) : NULL;
    ef_free_visibility(&seen);
    return polygon;
}

PyMethodDef ef_visibility_methods[] = {
    EF_METHOD(visibility_polygon, "(world: object, view: tuple[float, ...], /) -> Floats"),
    {0},
};
