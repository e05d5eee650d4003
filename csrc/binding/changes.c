// Changes to a running battle or brain. Lists come as the bytes of dense arrays.
#include "binding/setup.h"

#include "fight/changes.h"
#include "tank/battle/battle.h"

// Ask for it only once the arguments are read, since reading them can run Python code.
static ef_simulation *fight_of(PyObject *capsule) {
    ef_simulation *simulation = ef_idle_simulation(capsule);
    if (simulation && simulation->simulator != &ef_battle_simulator &&
        simulation->simulator != &ef_brain_simulator) {
        PyErr_SetString(PyExc_TypeError, "this is neither a battle nor a brain");
        return NULL;
    }
    return simulation;
}

static PyObject *conclude(const char *fault) {
    if (fault == ef_no_memory) {
        return PyErr_NoMemory();
    }
    return fault ? PyErr_Format(PyExc_ValueError, "%s", fault) : Py_NewRef(Py_None);
}

// A converter for PyArg_ParseTuple.
static int read_tank_list(PyObject *bytes, void *list) {
    const char *indices = PyBytes_AsString(bytes);
    if (indices) {
        *(ef_tank_list *)list =
            (ef_tank_list){(const int32_t *)indices, (size_t)PyBytes_Size(bytes) / sizeof(int32_t)};
    }
    return indices != NULL;
}

static PyObject *set_terrain(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *capsule = NULL;
    PyObject *items = NULL;
    ef_simulation *simulation = PyArg_ParseTuple(arguments, "OO!", &capsule, &PyTuple_Type, &items)
                                    ? fight_of(capsule)
                                    : NULL;
    ef_terrain terrain;
    ef_keeper *keeper = simulation ? ef_keep_terrain(items, &terrain) : NULL;
    if (!keeper) {
        return NULL;
    }
    const char *fault = ef_set_terrain(simulation, terrain);
    if (fault) {
        free(keeper);
    } else {
        ef_keeper *old = PyCapsule_GetContext(capsule);
        Py_INCREF(items);
        PyCapsule_SetContext(capsule, keeper);
        Py_DECREF(old->terrain);
        free(old);
    }
    return conclude(fault);
}

static PyObject *add_platoon(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *capsule = NULL;
    PyObject *item = NULL;
    ef_platoon_plan plan = {0};
    if (!PyArg_ParseTuple(arguments, "OO", &capsule, &item) || !ef_read_platoon_plan(item, &plan)) {
        return NULL;
    }
    // The result is made first, so that nothing can fail once the platoon is in.
    PyObject *tanks = PyBytes_FromStringAndSize(NULL, EF_PLATOON_SIZE * sizeof(int32_t));
    ef_simulation *simulation = tanks ? fight_of(capsule) : NULL;
    if (!simulation) {
        Py_XDECREF(tanks);
        return NULL;
    }
    const char *fault = ef_add_platoon(simulation, &plan, (int32_t *)PyBytes_AsString(tanks));
    if (fault) {
        Py_DECREF(tanks);
        return conclude(fault);
    }
    return tanks;
}

static PyObject *remove_tanks(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *capsule = NULL;
    ef_tank_list tanks = {0};
    ef_simulation *simulation = PyArg_ParseTuple(arguments, "OO&", &capsule, read_tank_list, &tanks)
                                    ? fight_of(capsule)
                                    : NULL;
    return simulation ? conclude(ef_remove_tanks(simulation, tanks)) : NULL;
}

static PyObject *give_orders(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *capsule = NULL;
    PyObject *item = NULL;
    ef_tank_list tanks = {0};
    ef_orders orders = {0};
    bool ok = PyArg_ParseTuple(arguments, "OO&O", &capsule, read_tank_list, &tanks, &item) &&
              ef_read_orders(item, &orders);
    ef_simulation *simulation = ok ? fight_of(capsule) : NULL;
    return simulation ? conclude(ef_give_orders(simulation, tanks, &orders)) : NULL;
}

static PyObject *report_noise(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *capsule = NULL;
    ef_vec2 at = {0, 0};
    double radius = 0;
    int team = 0;
    bool ok = PyArg_ParseTuple(arguments, "O(dd)di", &capsule, &at.x, &at.y, &radius, &team);
    ef_simulation *simulation = ok ? fight_of(capsule) : NULL;
    if (!simulation) {
        return NULL;
    }
    simulation->logs_events = true;
    return conclude(ef_report_noise(simulation, at, radius, team));
}

static PyObject *set_tank_states(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *capsule = NULL;
    ef_tank_list tanks = {0};
    const char *values[3] = {0};
    Py_ssize_t bytes[3] = {0};
    if (!PyArg_ParseTuple(arguments, "OO&z#z#z#", &capsule, read_tank_list, &tanks, &values[0],
                          &bytes[0], &values[1], &bytes[1], &values[2], &bytes[2])) {
        return NULL;
    }
    for (size_t i = 0; i < EF_COUNT_OF(values); i++) {
        size_t each = i == 0 ? sizeof(ef_vec2) : sizeof(double);
        if (values[i] && (size_t)bytes[i] != tanks.count * each) {
            return conclude("there must be a value for each tank");
        }
    }
    ef_tank_states states = {(const ef_vec2 *)values[0], (const double *)values[1],
                             (const double *)values[2]};
    ef_simulation *simulation = fight_of(capsule);
    return simulation ? conclude(ef_set_tank_states(simulation, tanks, states)) : NULL;
}

static PyMethodDef methods[] = {
    {"set_terrain", set_terrain, METH_VARARGS,
     "set_terrain(fight: object, terrain: tuple[object, ...], /) -> None"},
    {"add_platoon", add_platoon, METH_VARARGS,
     "add_platoon(fight: object, platoon: tuple[Any, ...], /) -> bytes"},
    {"remove_tanks", remove_tanks, METH_VARARGS,
     "remove_tanks(fight: object, tanks: bytes, /) -> None"},
    {"give_orders", give_orders, METH_VARARGS,
     "give_orders(fight: object, tanks: bytes, orders: tuple[bytes, bytes, int], /) -> None"},
    {"report_noise", report_noise, METH_VARARGS,
     "report_noise(fight: object, position: tuple[float, float], radius: float, team: int, /) -> "
     "None"},
    {"set_tank_states", set_tank_states, METH_VARARGS,
     "set_tank_states(battle: object, tanks: bytes, /, *values: bytes | None) -> None"},
    {0},
};
const ef_exports ef_changes_exports = {NULL, methods};
