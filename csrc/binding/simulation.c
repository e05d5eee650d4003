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
    unsigned long long seed = 0;
    const ef_fight *fight = ef_parse_call(arguments, EF_ANY_FIGHT, "K", &seed);
    if (!fight) {
        return NULL;
    }
    fight->simulation->simulator->start(fight->simulation, seed);
    return fight->simulation->out_of_memory ? PyErr_NoMemory() : Py_NewRef(Py_None);
}

static PyObject *read_frame(PyObject *Py_UNUSED(module), PyObject *capsule) {
    const ef_fight *fight = ef_idle_fight(capsule, EF_ANY_FIGHT);
    if (!fight) {
        return NULL;
    }
    ef_buffer frame = {0};
    bool ok = ef_record_frame(fight->simulation, &frame);
    PyObject *bytes = ok ? ef_to_bytes(frame.items, frame.count) : PyErr_NoMemory();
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
    Py_ssize_t ticks = 0;
    PyObject *recording = NULL;
    ef_fight *fight = ef_parse_call(arguments, EF_ANY_FIGHT, "nO", &ticks, &recording);
    if (!fight) {
        return NULL;
    }
    ef_simulation *simulation = fight->simulation;
    ef_buffer frames = {0};
    bool records = PyByteArray_Check(recording);
    simulation->logs_notes |= records;
    bool ok = true;
    fight->is_busy = true;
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
    fight->is_busy = false;
    free(frames.items);
    if (!ok) {
        return NULL;
    }
    return simulation->out_of_memory ? PyErr_NoMemory() : Py_NewRef(Py_None);
}

static PyObject *read_events(PyObject *Py_UNUSED(module), PyObject *arguments) {
    double after = 0;
    const ef_fight *fight = ef_parse_call(arguments, EF_ANY_FIGHT, "d", &after);
    if (!fight) {
        return NULL;
    }
    size_t first = ef_first_event_after(fight->simulation, after);
    size_t count = fight->simulation->events.count - first;
    return ef_to_bytes(count ? &fight->simulation->events.items[first] : NULL,
                       count * sizeof(ef_event));
}

static PyObject *forget_events(PyObject *Py_UNUSED(module), PyObject *arguments) {
    double before = 0;
    const ef_fight *fight = ef_parse_call(arguments, EF_ANY_FIGHT, "d", &before);
    if (fight) {
        ef_forget_events(fight->simulation, before);
    }
    return fight ? Py_NewRef(Py_None) : NULL;
}

static PyObject *state_hash(PyObject *Py_UNUSED(module), PyObject *capsule) {
    const ef_fight *fight = ef_idle_fight(capsule, EF_ANY_FIGHT);
    return fight ? PyLong_FromUnsignedLongLong(ef_state_hash(fight->simulation)) : NULL;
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

const ef_function ef_batch_run_many = {
    "run_many",
    run_many_kernel,
    .block_rows = 1,
    .operands = {{"unstarted", .capsule = EF_SIMULATION_CAPSULE}, {"seeds", "2", &half_seed}},
    .results = {{EF_INT64, ""}, {EF_INT64, ""}, {EF_INT64, ""}, {EF_UINT64, ""}},
};

PyMethodDef ef_simulation_methods[] = {
    EF_METHOD(start_simulation, "(simulation: object, seed: int, /) -> None"),
    EF_METHOD(advance, "(simulation: object, ticks: int, recording: bytearray | None, /) -> None"),
    EF_METHOD_OF_ONE(read_frame, "(simulation: object, /) -> bytes"),
    EF_METHOD(read_events, "(simulation: object, after: float, /) -> bytes"),
    EF_METHOD(forget_events, "(simulation: object, before: float, /) -> None"),
    EF_METHOD_OF_ONE(state_hash, "(simulation: object, /) -> int"),
    {0},
};
