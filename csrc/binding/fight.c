// A fight's life: copying, saving, loading and destroying it.
#include "binding/fight.h"

#include "fight/save/game.h"

static void destroy_fight(PyObject *capsule) {
    ef_free_fight(PyCapsule_GetContext(capsule));
    free(PyCapsule_GetContext(capsule));
}

PyObject *ef_wrap_fight(bool ok, ef_fight *fight) {
    ef_fight *own = ok ? malloc(sizeof *own) : NULL;
    PyObject *capsule =
        own ? PyCapsule_New(fight->simulation, EF_SIMULATION_CAPSULE, destroy_fight) : NULL;
    if (!capsule) {
        ef_free_fight(fight);
        free(own);
        return ok ? PyErr_NoMemory() : NULL;
    }
    *own = *fight;
    PyCapsule_SetContext(capsule, own);
    return capsule;
}

ef_fight *ef_idle_fight(PyObject *capsule, unsigned kinds) {
    ef_fight *fight =
        PyCapsule_GetPointer(capsule, EF_SIMULATION_CAPSULE) ? PyCapsule_GetContext(capsule) : NULL;
    if (fight && fight->is_busy) {
        PyErr_SetString(
            PyExc_RuntimeError,
            "this simulation is in the middle of a step; give each thread its own copy");
        return NULL;
    }
    ef_error error;
    return fight && ef_raise_unless(ef_check_kind(fight, kinds, &error), &error) ? fight : NULL;
}

ef_fight *ef_parse_call(PyObject *arguments, unsigned kinds, const char *format, ...) {
    PyObject *capsule = PyTuple_GetItem(arguments, 0);
    PyObject *others = capsule ? PyTuple_GetSlice(arguments, 1, PY_SSIZE_T_MAX) : NULL;
    va_list places;
    va_start(places, format);
    bool ok = others && PyArg_VaParse(others, format, places);
    va_end(places);
    Py_XDECREF(others);
    return ok ? ef_idle_fight(capsule, kinds) : NULL;
}

bool ef_is_still_idle(PyObject *arguments, size_t unit_count) {
    const ef_fight *fight = ef_idle_fight(PyTuple_GetItem(arguments, 0), EF_ANY_FIGHT);
    return fight &&
           (ef_unit_count(fight) == unit_count ||
            PyErr_Format(PyExc_RuntimeError, "%s were added while the arguments were being read",
                         ef_has_tanks(fight) ? "tanks" : "ships"));
}

static PyObject *copy_fight(PyObject *Py_UNUSED(module), PyObject *capsule) {
    const ef_fight *original = ef_idle_fight(capsule, EF_ANY_FIGHT);
    ef_fight copy = {0};
    ef_error error;
    return ef_wrap_fight(
        original && ef_raise_unless(ef_copy_fight(&copy, original, &error), &error), &copy);
}

static PyObject *save_fight(PyObject *Py_UNUSED(module), PyObject *arguments) {
    ef_buffer scene = {0};
    const ef_fight *fight =
        ef_parse_call(arguments, EF_ANY_FIGHT, "|y#", &scene.items, &scene.count);
    if (!fight || fight->simulation->out_of_memory) { // Its last step was then left unfinished.
        return fight ? PyErr_NoMemory() : NULL;
    }
    ef_fight saved = *fight;
    saved.scene = scene;
    PyObject *bytes = ef_to_bytes(NULL, ef_save_fight(&saved, NULL));
    if (bytes) {
        ef_save_fight(&saved, PyBytes_AsString(bytes));
    }
    return bytes;
}

static PyObject *load_fight(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *saved = NULL;
    Py_ssize_t size = 0;
    int as_brain = false;
    if (!PyArg_ParseTuple(arguments, "y#p", &saved, &size, &as_brain)) {
        return NULL;
    }
    ef_fight fight = {0};
    ef_long_job job;
    ef_interrupt interrupt = ef_begin_long_job(&job);
    bool ok = ef_load_fight(&fight, saved, (size_t)size, interrupt, &job.error) &&
              (!as_brain || ef_keep_only_brain(&fight, interrupt, &job.error));
    return ef_wrap_fight(ef_end_long_job(&job, ok), &fight);
}

// Its kind, the names of its teams, and the scene that it was loaded with.
static PyObject *describe_fight(PyObject *Py_UNUSED(module), PyObject *capsule) {
    const ef_fight *fight = ef_idle_fight(capsule, EF_ANY_FIGHT);
    return fight ? Py_BuildValue("sNN", fight->simulation->simulator->name,
                                 ef_to_bytes(fight->teams.items, fight->teams.count),
                                 ef_to_bytes(fight->scene.items, fight->scene.count))
                 : NULL;
}

PyMethodDef ef_fight_methods[] = {
    EF_METHOD_OF_ONE(copy_fight, "(fight: object, /) -> object"),
    EF_METHOD(save_fight, "(fight: object, scene: bytes = ..., /) -> bytes"),
    EF_METHOD(load_fight, "(saved: bytes, as_brain: bool, /) -> object"),
    EF_METHOD_OF_ONE(describe_fight, "(fight: object, /) -> tuple[str, bytes, bytes]"),
    {0},
};
