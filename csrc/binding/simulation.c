// Runs simulations: one at a time with its frames and events, or many for their outcomes.
#include "binding/fight.h"

// Ticks times units between two looks for Ctrl-C: about ten milliseconds' work.
enum { WORK_PER_POLL = 8192 };

static size_t ticks_per_poll(const ef_simulation *simulation) {
    return 1 + WORK_PER_POLL / (simulation->tables[EF_UNITS].count + 1);
}

// `frames` may be NULL.
static void run_ticks(ef_simulation *simulation, size_t ticks, ef_buffer *frames) {
    for (; ticks > 0 && ef_is_running(simulation); ticks--) {
        ef_step_simulation(simulation);
        simulation->out_of_memory |= frames && !ef_record_frame(simulation, frames);
    }
}

static PyObject *start_simulation(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule = NULL;
    unsigned long long seed = 0;
    ef_simulation *simulation =
        PyArg_ParseTuple(arguments, "OK", &capsule, &seed) ? ef_idle_simulation(capsule) : NULL;
    if (!simulation) {
        return NULL;
    }
    simulation->simulator->start(simulation, seed);
    return simulation->out_of_memory ? PyErr_NoMemory() : Py_NewRef(Py_None);
}

static PyObject *read_frame(PyObject *Py_UNUSED(module), PyObject *capsule) {
    const ef_simulation *simulation = ef_idle_simulation(capsule);
    if (!simulation) {
        return NULL;
    }
    ef_buffer frame = {0};
    PyObject *bytes = ef_record_frame(simulation, &frame)
                          ? PyBytes_FromStringAndSize(frame.items, (Py_ssize_t)frame.count)
                          : PyErr_NoMemory();
    free(frame.items);
    return bytes;
}

// Returns false with an exception set.
static bool hand_over(ef_buffer *frames, PyObject *recording) {
    Py_ssize_t size = PyByteArray_Size(recording);
    if (PyByteArray_Resize(recording, size + (Py_ssize_t)frames->count) < 0) {
        return false;
    }
    memcpy(PyByteArray_AsString(recording) + size, frames->items, frames->count);
    frames->count = 0;
    return true;
}

// Frames go to the recording after each batch of ticks, so that Ctrl-C loses none.
static PyObject *advance(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule = NULL;
    Py_ssize_t ticks = 0;
    PyObject *recording = NULL;
    ef_simulation *simulation = PyArg_ParseTuple(arguments, "OnO", &capsule, &ticks, &recording)
                                    ? ef_idle_simulation(capsule)
                                    : NULL;
    if (!simulation) {
        return NULL;
    }
    ef_fight_handle *handle = PyCapsule_GetContext(capsule);
    ef_buffer frames = {0};
    bool records = PyByteArray_Check(recording);
    simulation->logs_notes |= records;
    bool ok = true;
    handle->is_busy = true;
    while (ticks > 0 && ef_is_running(simulation) && ok) {
        size_t batch_ticks = ef_min_size((size_t)ticks, ticks_per_poll(simulation));
        PyThreadState *released = PyEval_SaveThread();
        run_ticks(simulation, batch_ticks, records ? &frames : NULL);
        PyEval_RestoreThread(released);
        ticks -= (Py_ssize_t)batch_ticks;
        if (frames.count > 0 && !simulation->out_of_memory && !hand_over(&frames, recording)) {
            simulation->out_of_memory = true;
            ok = false;
        }
        ok = ok && PyErr_CheckSignals() == 0;
    }
    handle->is_busy = false;
    free(frames.items);
    if (!ok) {
        return NULL;
    }
    return simulation->out_of_memory ? PyErr_NoMemory() : Py_NewRef(Py_None);
}

static PyObject *read_events(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule = NULL;
    double after = 0;
    const ef_simulation *simulation =
        PyArg_ParseTuple(arguments, "Od", &capsule, &after) ? ef_idle_simulation(capsule) : NULL;
    if (!simulation) {
        return NULL;
    }
    size_t first = ef_first_event_after(simulation, after);
    size_t count = simulation->events.count - first;
    return PyBytes_FromStringAndSize(count ? (const char *)&simulation->events.items[first] : "",
                                     (Py_ssize_t)(count * sizeof(ef_event)));
}

static PyObject *forget_events(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule = NULL;
    double before = 0;
    ef_simulation *simulation =
        PyArg_ParseTuple(arguments, "Od", &capsule, &before) ? ef_idle_simulation(capsule) : NULL;
    if (!simulation) {
        return NULL;
    }
    ef_forget_events(simulation, before);
    return Py_NewRef(Py_None);
}

static PyObject *state_hash(PyObject *Py_UNUSED(module), PyObject *capsule) {
    const ef_simulation *simulation = ef_idle_simulation(capsule);
    return simulation ? PyLong_FromUnsignedLongLong(ef_state_hash(simulation)) : NULL;
}

static ef_failure run_many_kernel(const ef_block *block) {
    for (size_t row = 0; row < block->rows; row++) {
        const ef_simulation *unstarted = block->object[0];
        ef_simulation *simulation = ef_copy_simulation(unstarted, unstarted->site);
        if (!simulation) {
            return ef_out_of_memory;
        }
        ef_vec2 halves = ef_at2(block->in[1], row);
        simulation->simulator->start(simulation, (uint64_t)halves.x << 32 | (uint64_t)halves.y);
        while (ef_is_running(simulation) && !ef_should_stop(block)) {
            run_ticks(simulation, ticks_per_poll(simulation), NULL);
        }
        EF_OUT(int64_t, block, 0)[row] = simulation->match->winner;
        EF_OUT(int64_t, block, 1)[row] = simulation->match->outcome;
        EF_OUT(int64_t, block, 2)[row] = simulation->match->tick;
        EF_OUT(uint64_t, block, 3)[row] = ef_state_hash(simulation);
        bool failed = simulation->out_of_memory;
        ef_destroy_simulation(simulation);
        if (failed) {
            return ef_out_of_memory;
        }
    }
    return NULL;
}

// A float64 cannot hold every 64-bit seed, so each comes as its high and low halves.
static const ef_domain half_seed = {"32 bits", 0, UINT32_MAX, .whole = true};

static const ef_function run_many = {
    "run_many",
    run_many_kernel,
    .block_rows = 1,
    .operands = {{"unstarted", .capsule = EF_SIMULATION_CAPSULE}, {"seeds", "2", &half_seed}},
    .results = {{EF_INT64, ""}, {EF_INT64, ""}, {EF_INT64, ""}, {EF_UINT64, ""}},
};

static const ef_function *const functions[] = {&run_many, NULL};
static PyMethodDef methods[] = {
    {"start_simulation", start_simulation, METH_VARARGS,
     "start_simulation(simulation: object, seed: int, /) -> None"},
    {"advance", advance, METH_VARARGS,
     "advance(simulation: object, ticks: int, recording: bytearray | None, /) -> None"},
    {"read_frame", read_frame, METH_O, "read_frame(simulation: object, /) -> bytes"},
    {"read_events", read_events, METH_VARARGS,
     "read_events(simulation: object, after: float, /) -> bytes"},
    {"forget_events", forget_events, METH_VARARGS,
     "forget_events(simulation: object, before: float, /) -> None"},
    {"state_hash", state_hash, METH_O, "state_hash(simulation: object, /) -> int"},
    {0},
};
const ef_exports ef_simulation_exports = {functions, methods};
