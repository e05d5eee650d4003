// A fight's life: copying, saving, loading and destroying it.
#include "binding/fight.h"

#include "fight/save/as_brain.h"
#include "fight/save/game.h"

const ef_simulator *ef_find_simulator(const char *name) {
    const ef_simulator *simulator = ef_simulator_named(name);
    return simulator
               ? simulator
               : (void *)PyErr_Format(PyExc_ValueError, "there is no simulator called %.80s", name);
}

static void destroy_fight(PyObject *capsule) {
    ef_fight_handle *handle = PyCapsule_GetContext(capsule);
    ef_free_fight(&handle->fight);
    free(handle);
}

PyObject *ef_wrap_fight(bool ok, ef_fight *fight) {
    ef_fight_handle *handle = ok ? calloc(1, sizeof *handle) : NULL;
    PyObject *capsule =
        handle ? PyCapsule_New(fight->simulation, EF_SIMULATION_CAPSULE, destroy_fight) : NULL;
    if (!capsule) {
        ef_free_fight(fight);
        free(handle);
        return ok ? PyErr_NoMemory() : NULL;
    }
    handle->fight = *fight;
    PyCapsule_SetContext(capsule, handle);
    return capsule;
}

ef_fight_handle *ef_idle_handle(PyObject *capsule) {
    ef_fight_handle *handle =
        PyCapsule_GetPointer(capsule, EF_SIMULATION_CAPSULE) ? PyCapsule_GetContext(capsule) : NULL;
    if (handle && handle->is_busy) {
        PyErr_SetString(
            PyExc_RuntimeError,
            "this simulation is in the middle of a step; give each thread its own copy");
        return NULL;
    }
    return handle;
}

ef_simulation *ef_idle_simulation(PyObject *capsule) {
    ef_fight_handle *handle = ef_idle_handle(capsule);
    return handle ? handle->fight.simulation : NULL;
}

ef_fight *ef_idle_fight(PyObject *capsule) {
    ef_fight_handle *handle = ef_idle_handle(capsule);
    return handle ? &handle->fight : NULL;
}

ef_fight *ef_idle_tank_fight(PyObject *capsule) {
    ef_fight_handle *handle = ef_idle_handle(capsule);
    if (handle && !ef_has_tanks(&handle->fight)) {
        PyErr_SetString(PyExc_TypeError, "this is neither a battle nor a brain");
        return NULL;
    }
    return handle ? &handle->fight : NULL;
}

static PyObject *copy_fight(PyObject *Py_UNUSED(module), PyObject *capsule) {
    const ef_fight_handle *original = ef_idle_handle(capsule);
    ef_fight copy = {0};
    ef_error error;
    return ef_wrap_fight(
        original && ef_raise_unless(ef_copy_fight(&copy, &original->fight, &error), &error), &copy);
}

static PyObject *save_fight(PyObject *Py_UNUSED(module), PyObject *capsule) {
    const ef_fight *fight = ef_idle_fight(capsule);
    if (!fight || fight->simulation->out_of_memory) { // Its last step was then left unfinished.
        return fight ? PyErr_NoMemory() : NULL;
    }
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)ef_save_fight(fight, NULL));
    if (bytes) {
        ef_save_fight(fight, PyBytes_AsString(bytes));
    }
    return bytes;
}

static PyObject *load_fight(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *bytes = NULL;
    int as_brain = false;
    if (!PyArg_ParseTuple(arguments, "Sp", &bytes, &as_brain)) {
        return NULL;
    }
    const char *saved = PyBytes_AsString(bytes);
    size_t size = (size_t)PyBytes_Size(bytes);
    ef_fight fight = {0};
    ef_long_job job;
    ef_interrupt interrupt = ef_begin_long_job(&job);
    bool ok = ef_load_fight(&fight, saved, size, interrupt, &job.error) &&
              (!as_brain || ef_keep_only_brain(&fight, interrupt, &job.error));
    return ef_wrap_fight(ef_end_long_job(&job, ok), &fight);
}

// Its kind, and the names of its teams.
static PyObject *describe_fight(PyObject *Py_UNUSED(module), PyObject *capsule) {
    const ef_fight *fight = ef_idle_fight(capsule);
    return fight ? Py_BuildValue("sy#", fight->simulation->simulator->name, fight->teams.items,
                                 (Py_ssize_t)fight->teams.count)
                 : NULL;
}

static PyMethodDef methods[] = {
    {"copy_fight", copy_fight, METH_O, "copy_fight(fight: object, /) -> object"},
    {"save_fight", save_fight, METH_O, "save_fight(fight: object, /) -> bytes"},
    {"load_fight", load_fight, METH_VARARGS,
     "load_fight(saved: bytes, as_brain: bool, /) -> object"},
    {"describe_fight", describe_fight, METH_O,
     "describe_fight(fight: object, /) -> tuple[str, bytes]"},
    {0},
};
const ef_exports ef_fight_exports = {NULL, methods};
