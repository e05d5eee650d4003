// The learning arena. Python checks the actions, and lets one thread at a time use an arena.
#include "binding/setup.h"

#include "arena/arena.h"
#include "arena/episode.h"
#include "arena/observation.h"

#define ARENA_CAPSULE "enfilade.Arena"

enum { FIGHTS_IN_A_BLOCK = 16 };

typedef struct {
    ef_task task;
    PyObject *battles; // Keeps the task's maps alive.
    ef_skill *skills;  // The learners', and then the opponents'.
    ef_arena_call call;
    PyObject *arrays; // Keeps the call's arrays alive.
    size_t fight_count;
    ef_arena_fight fights[];
} arena;

static void free_arena(arena *own) {
    for (size_t i = 0; i < own->fight_count; i++) {
        ef_destroy_simulation(own->fights[i].simulation);
    }
    free((void *)own->task.maps);
    free(own->skills);
    Py_XDECREF(own->battles);
    Py_XDECREF(own->arrays);
    free(own);
}

static void destroy_arena(PyObject *capsule) {
    free_arena(PyCapsule_GetPointer(capsule, ARENA_CAPSULE));
}

// A converter for PyArg_ParseTuple.
static int read_arena(PyObject *capsule, void *result) {
    *(arena **)result = PyCapsule_GetPointer(capsule, ARENA_CAPSULE);
    return *(arena **)result != NULL;
}

static bool read_task(arena *own, PyObject *battles, PyObject *skill, PyObject *opponents) {
    ef_task *task = &own->task;
    task->map_count = (size_t)PyTuple_Size(battles);
    task->opponent_count = (size_t)PyTuple_Size(opponents);
    const ef_simulation **maps = (const ef_simulation **)calloc(task->map_count + 1, sizeof *maps);
    task->maps = maps;
    own->battles = Py_NewRef(battles);
    own->skills = calloc(task->opponent_count + 1, sizeof *own->skills);
    if (!maps || !own->skills) {
        return PyErr_NoMemory() != NULL;
    }
    task->skill = skill == Py_None ? NULL : own->skills;
    task->opponents = own->skills + 1;
    bool ok = !task->skill || ef_read_settings(skill, &ef_skill_layout, own->skills);
    for (size_t i = 0; ok && i < task->opponent_count; i++) {
        ok = ef_read_settings(PyTuple_GetItem(opponents, (Py_ssize_t)i), &ef_skill_layout,
                              &own->skills[i + 1]);
    }
    for (size_t i = 0; ok && i < task->map_count; i++) {
        const ef_fight *map = ef_idle_fight(PyTuple_GetItem(battles, (Py_ssize_t)i), EF_BATTLE);
        maps[i] = map ? map->simulation : NULL;
        ok = map != NULL;
    }
    ef_error error;
    return ok && ef_raise_unless(ef_check_fault(&error, ef_prepare_task(task)), &error);
}

static PyObject *create_arena(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *battles = NULL, *skill = NULL, *opponents = NULL;
    int fights = 0, moves_starts = 0, is_self_play = 0, actions = 0;
    ef_task task = {0};
    if (!PyArg_ParseTuple(arguments, "O!ipipiOO!(ddd)", &PyTuple_Type, &battles, &fights,
                          &moves_starts, &task.tick_limit, &is_self_play, &actions, &skill,
                          &PyTuple_Type, &opponents, &task.dealt_reward, &task.taken_reward,
                          &task.win_reward)) {
        return NULL;
    }
    task.moves_starts = moves_starts;
    task.is_self_play = is_self_play;
    task.actions = (ef_action_kind)actions;
    arena *own = calloc(1, sizeof *own + (size_t)fights * sizeof(ef_arena_fight));
    if (!own) {
        return PyErr_NoMemory();
    }
    own->task = task;
    bool ok = read_task(own, battles, skill, opponents);
    while (ok && own->fight_count < (size_t)fights) {
        ef_simulation *simulation = ef_create_arena_battle(&own->task);
        own->fights[own->fight_count++].simulation = simulation;
        ok = simulation ? PyErr_CheckSignals() == 0 : PyErr_NoMemory() != NULL;
    }
    PyObject *capsule = ok ? PyCapsule_New(own, ARENA_CAPSULE, destroy_arena) : NULL;
    if (!capsule) {
        free_arena(own);
    }
    return capsule;
}

static PyObject *describe_arena(PyObject *Py_UNUSED(module), PyObject *capsule) {
    arena *own = NULL;
    PyObject *list = read_arena(capsule, (void *)&own) ? PyList_New(0) : NULL;
    if (!list) {
        return NULL;
    }
    const ef_task *task = &own->task;
    ef_feature features[EF_FEATURE_COUNT];
    ef_list_features(task, features);
    for (size_t i = 0; list && i < EF_FEATURE_COUNT; i++) {
        size_t size = features[i].rows * features[i].width;
        ef_append(&list, Py_BuildValue("sn", features[i].name, (Py_ssize_t)size));
    }
    return list ? Py_BuildValue("Ny#nn", list, (const char *)task->agents,
                                (Py_ssize_t)(task->agent_count * sizeof *task->agents),
                                (Py_ssize_t)task->enemy_slots, (Py_ssize_t)ef_state_size(task))
                : NULL;
}

static PyObject *seed_fight(PyObject *Py_UNUSED(module), PyObject *arguments) {
    arena *own = NULL;
    Py_ssize_t row = 0;
    unsigned long long seed = 0;
    unsigned long long stream = 0;
    if (!PyArg_ParseTuple(arguments, "O&nKK", read_arena, &own, &row, &seed, &stream)) {
        return NULL;
    }
    own->fights[row].random = ef_random_stream(seed, stream);
    return Py_NewRef(Py_None);
}

// The arrays are dense, of the right shapes and types, and in the order of ef_arena_call.
static PyObject *bind_arena(PyObject *Py_UNUSED(module), PyObject *arguments) {
    arena *own = NULL;
    long long next_step = 0;
    PyObject *arrays = NULL;
    if (!PyArg_ParseTuple(arguments, "O&LO!", read_arena, &own, &next_step, &PyTuple_Type,
                          &arrays)) {
        return NULL;
    }
#define DATA(index) PyArray_DATA((PyArrayObject *)PyTuple_GetItem(arrays, index))
    own->call = (ef_arena_call){next_step, DATA(0), DATA(1), DATA(2), DATA(3), DATA(4),
                                DATA(5),   DATA(6), DATA(7), DATA(8), DATA(9), DATA(10)};
    PyObject *old = own->arrays;
    own->arrays = Py_NewRef(arrays);
    Py_XDECREF(old);
    return Py_NewRef(Py_None);
}

static ef_failure run_fights_kernel(const ef_block *block) {
    arena *own = (arena *)block->object[0];
    for (size_t i = 0; i < block->rows; i++) {
        size_t row = (size_t)ef_at(block->in[1], i);
        const ef_arena_fight *next =
            i + 1 < block->rows ? &own->fights[(size_t)ef_at(block->in[1], i + 1)] : NULL;
        if (!ef_run_arena_fight(&own->task, &own->fights[row], &own->call, row, next)) {
            return ef_out_of_memory;
        }
        EF_OUT(bool, block, 0)[i] = own->fights[row].is_over;
    }
    return NULL;
}

// Returns whether each fight is over, and so waits to be reset.
const ef_function ef_batch_run_fights = {
    "run_fights",
    run_fights_kernel,
    .block_rows = FIGHTS_IN_A_BLOCK,
    .operands = {{"arena", .capsule = ARENA_CAPSULE}, {"rows", "", &ef_anything}},
    .results = {{EF_BOOL, ""}},
};

static PyObject *arena_state(PyObject *Py_UNUSED(module), PyObject *capsule) {
    arena *own = NULL;
    if (!read_arena(capsule, (void *)&own)) {
        return NULL;
    }
    npy_intp shape[] = {(npy_intp)own->fight_count, (npy_intp)ef_state_size(&own->task)};
    PyObject *array = PyArray_SimpleNew(2, shape, NPY_FLOAT);
    for (npy_intp row = 0; array && row < shape[0]; row++) {
        ef_write_state(&own->task, own->fights[row].simulation->cache,
                       PyArray_GETPTR1((PyArrayObject *)array, row));
    }
    return array;
}

static PyObject *find_episode(PyObject *Py_UNUSED(module), PyObject *arguments) {
    arena *own = NULL;
    Py_ssize_t row = 0;
    int is_finished = 0;
    if (!PyArg_ParseTuple(arguments, "O&np", read_arena, &own, &row, &is_finished)) {
        return NULL;
    }
    ef_episode episode = is_finished ? own->fights[row].finished : own->fights[row].current;
    return Py_BuildValue("KnLL", (unsigned long long)episode.key,
                         (Py_ssize_t)ef_episode_map(&own->task, episode.key),
                         (long long)episode.first_step, (long long)episode.steps);
}

// In these two, `fight` is a copy of the episode's map.
static PyObject *begin_episode(PyObject *Py_UNUSED(module), PyObject *arguments) {
    arena *own = NULL;
    unsigned long long key = 0;
    const ef_fight *fight = ef_parse_call(arguments, EF_BATTLE, "O&K", read_arena, &own, &key);
    if (!fight) {
        return NULL;
    }
    fight->simulation->logs_notes = true;
    uint64_t seed = ef_begin_episode(&own->task, fight->simulation, key);
    return fight->simulation->out_of_memory ? PyErr_NoMemory() : PyLong_FromUnsignedLongLong(seed);
}

// Returns the step's frames.
static PyObject *step_episode(PyObject *Py_UNUSED(module), PyObject *arguments) {
    arena *own = NULL;
    PyArrayObject *actions = NULL;
    const ef_fight *fight =
        ef_parse_call(arguments, EF_BATTLE, "O&O!", read_arena, &own, &PyArray_Type, &actions);
    if (!fight) {
        return NULL;
    }
    ef_buffer frames = {0};
    ef_step_episode(&own->task, fight->simulation, PyArray_DATA(actions), &frames, NULL);
    PyObject *bytes = fight->simulation->out_of_memory ? PyErr_NoMemory()
                                                       : ef_to_bytes(frames.items, frames.count);
    free(frames.items);
    return bytes;
}

// A copy of one of the arena's battles as it stands. `map` is the fight that its episode began
// from.
static PyObject *copy_episode(PyObject *Py_UNUSED(module), PyObject *arguments) {
    arena *own = NULL;
    Py_ssize_t row = 0;
    const ef_fight *map = ef_parse_call(arguments, EF_BATTLE, "O&n", read_arena, &own, &row);
    if (!map) {
        return NULL;
    }
    ef_fight original = {own->fights[row].simulation, map->battlefield, map->teams};
    ef_fight copy = {0};
    ef_error error;
    return ef_wrap_fight(ef_raise_unless(ef_copy_fight(&copy, &original, &error), &error), &copy);
}

PyMethodDef ef_arena_methods[] = {
    EF_METHOD(create_arena,
              "(battles: tuple[object, ...], fights: int, moves_starts: bool, tick_limit: int, "
              "is_self_play: bool, actions: int, skill: object, opponents: tuple[object, ...], "
              "rewards: tuple[float, float, float], /) -> object"),
    EF_METHOD_OF_ONE(describe_arena,
                     "(arena: object, /) -> tuple[list[tuple[str, int]], bytes, int, int]"),
    EF_METHOD(seed_fight, "(arena: object, row: int, seed: int, stream: int, /) -> None"),
    EF_METHOD(bind_arena,
              "(arena: object, next_step: int, arrays: tuple[NDArray[Any], ...], /) -> None"),
    EF_METHOD_OF_ONE(arena_state, "(arena: object, /) -> NDArray[Any]"),
    EF_METHOD(find_episode,
              "(arena: object, row: int, is_finished: bool, /) -> tuple[int, int, int, int]"),
    EF_METHOD(begin_episode, "(fight: object, arena: object, key: int, /) -> int"),
    EF_METHOD(step_episode, "(fight: object, arena: object, actions: NDArray[Any], /) -> bytes"),
    EF_METHOD(copy_episode, "(map: object, arena: object, row: int, /) -> object"),
    {0},
};
