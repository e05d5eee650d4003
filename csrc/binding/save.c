// Saved games, as bytes.
#include "binding/simulation.h"
#include "binding/world.h"

#include "fight/save/game.h"
#include "tank/battle/battle.h"

// Python's shapes say what each obstacle blocks, but only the built world has the other flags.
static bool draw_blueprint(ef_blueprint *blueprint, const ef_world *world, PyObject *items) {
    blueprint->bounds = world->bounds;
    for (Py_ssize_t i = 0; i < PyTuple_Size(items); i++) {
        ef_obstacles group;
        if (!ef_read_obstacles(PyTuple_GetItem(items, i), &group)) {
            return false;
        }
        if (!ef_add_to_blueprint(blueprint, &group)) {
            PyErr_NoMemory();
            return false;
        }
    }
    if (blueprint->flags.count != world->obstacle_count) {
        PyErr_SetString(PyExc_ValueError, "these are not the obstacles of the fight's world");
        return false;
    }
    for (size_t i = 0; i < world->obstacle_count; i++) {
        blueprint->flags.items[i] = world->flags[i];
    }
    return true;
}

static PyObject *write_saved_game(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *capsule = NULL;
    PyObject *obstacles = NULL;
    int y_down = 0;
    const char *teams = NULL;
    Py_ssize_t team_bytes = 0;
    const ef_simulation *simulation = PyArg_ParseTuple(arguments, "OO!py#", &capsule, &PyTuple_Type,
                                                       &obstacles, &y_down, &teams, &team_bytes)
                                          ? ef_idle_simulation(capsule)
                                          : NULL;
    if (!simulation) {
        return NULL;
    }
    if (!simulation->terrain.world) {
        return PyErr_Format(PyExc_TypeError, "this is neither a battle nor a brain");
    }
    if (simulation->out_of_memory) { // Its last step was left unfinished.
        return PyErr_NoMemory();
    }
    ef_blueprint blueprint = {.y_down = y_down};
    ef_names names = {teams, (size_t)team_bytes};
    PyObject *bytes = NULL;
    if (draw_blueprint(&blueprint, simulation->terrain.world, obstacles)) {
        bytes = PyBytes_FromStringAndSize(
            NULL, (Py_ssize_t)ef_write_saved_game(simulation, &blueprint, names, NULL));
    }
    if (bytes) {
        ef_write_saved_game(simulation, &blueprint, names, PyBytes_AsString(bytes));
    }
    ef_free_blueprint(&blueprint);
    return bytes;
}

static PyObject *raise_fault(const ef_saved_game *game) {
    return game->reader.out_of_memory ? PyErr_NoMemory()
                                      : PyErr_Format(PyExc_ValueError, "%s", game->reader.fault);
}

static PyObject *to_bytes(const void *items, size_t bytes) {
    return PyBytes_FromStringAndSize(items, (Py_ssize_t)bytes);
}

static PyObject *list_groups(const ef_blueprint *blueprint) {
    PyObject *groups = PyList_New(0);
    ef_blueprint_place place = {0};
    ef_obstacles group;
    for (size_t first = 0; groups && ef_next_group(blueprint, &place, &group);
         first = place.obstacle) {
        PyObject *item = Py_BuildValue(
            "iNNN", group.kind,
            to_bytes(group.values, group.rows * ef_values_per_row(group.kind) * sizeof(double)),
            to_bytes(group.blocks, place.obstacle - first),
            to_bytes(group.ring_sizes, group.ring_count * sizeof(int64_t)));
        if (!item || PyList_Append(groups, item) < 0) {
            Py_CLEAR(groups);
        }
        Py_XDECREF(item);
    }
    return groups;
}

static PyObject *list_path_radii(ef_simulation *simulation) {
    const ef_table *designs = ef_table_of(simulation, &ef_tank_layout);
    PyObject *radii =
        PyBytes_FromStringAndSize(NULL, (Py_ssize_t)(designs->count * sizeof(double)));
    for (size_t i = 0; radii && i < designs->count; i++) {
        ((double *)PyBytes_AsString(radii))[i] = ef_path_radius(ef_table_row(designs, i));
    }
    return radii;
}

static PyObject *describe(const ef_saved_game *game) {
    const ef_blueprint *blueprint = &game->blueprint;
    const ef_bounds bounds = blueprint->bounds;
    return Py_BuildValue("sNNN(dddd)i", game->simulation->simulator->name,
                         to_bytes(game->teams.text, game->teams.bytes),
                         list_path_radii(game->simulation), list_groups(blueprint), bounds.low.x,
                         bounds.low.y, bounds.high.x, bounds.high.y, blueprint->y_down);
}

static PyObject *describe_saved_game(PyObject *module, PyObject *bytes) {
    (void)module;
    const char *saved = PyBytes_AsString(bytes);
    if (!saved) {
        return NULL;
    }
    ef_saved_game game;
    PyObject *result = ef_read_saved_game(&game, saved, (size_t)PyBytes_Size(bytes))
                           ? describe(&game)
                           : raise_fault(&game);
    ef_free_saved_game(&game);
    return result;
}

static PyObject *resume_saved_game(PyObject *module, PyObject *arguments) {
    (void)module;
    const char *saved = NULL;
    Py_ssize_t size = 0;
    PyObject *items = NULL;
    ef_terrain terrain;
    ef_keeper *keeper = PyArg_ParseTuple(arguments, "y#O!", &saved, &size, &PyTuple_Type, &items)
                            ? ef_keep_terrain(items, &terrain)
                            : NULL;
    if (!keeper) {
        return NULL;
    }
    ef_saved_game game;
    ef_simulation *simulation = ef_read_saved_game(&game, saved, (size_t)size)
                                    ? ef_resume_saved_game(&game, terrain)
                                    : NULL;
    PyObject *capsule = simulation ? ef_wrap_simulation(simulation, keeper) : raise_fault(&game);
    ef_free_saved_game(&game);
    if (!simulation) {
        free(keeper);
    }
    return capsule;
}

static PyMethodDef methods[] = {
    {"write_saved_game", write_saved_game, METH_VARARGS,
     "write_saved_game(fight: object, obstacles: tuple[object, ...], y_down: bool, teams: bytes, "
     "/) -> bytes"},
    {"describe_saved_game", describe_saved_game, METH_O,
     "describe_saved_game(saved: bytes, /) -> tuple[Any, ...]"},
    {"resume_saved_game", resume_saved_game, METH_VARARGS,
     "resume_saved_game(saved: bytes, terrain: tuple[object, ...], /) -> object"},
    {0},
};
const ef_exports ef_save_exports = {NULL, methods};
