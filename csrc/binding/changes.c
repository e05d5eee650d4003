// Changes to a running battle or brain. Lists come as the bytes of dense arrays.
#include "binding/setup.h"

#include "fight/directing.h"
#include "fight/squadrons.h"

static PyObject *conclude(bool succeeded, const ef_error *error) {
    return ef_raise_unless(succeeded, error) ? Py_NewRef(Py_None) : NULL;
}

// A change that may prepare paths runs without the GIL, so nothing else may touch the fight.
static ef_interrupt begin_long_change(PyObject *capsule, ef_long_job *job) {
    ((ef_fight_handle *)PyCapsule_GetContext(capsule))->is_busy = true;
    return ef_begin_long_job(job);
}

static bool end_long_change(PyObject *capsule, ef_long_job *job, bool succeeded) {
    succeeded = ef_end_long_job(job, succeeded);
    ((ef_fight_handle *)PyCapsule_GetContext(capsule))->is_busy = false;
    return succeeded;
}

// Returns whether the fight took that very world, and not a copy with its destructibles marked.
static PyObject *set_world(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule = NULL;
    ef_level *level = NULL;
    ef_fight *fight = PyArg_ParseTuple(arguments, "OO&", &capsule, ef_read_level, &level)
                          ? ef_idle_tank_fight(capsule)
                          : NULL;
    if (!fight) {
        return NULL;
    }
    ef_long_job job;
    bool ok = ef_set_level(fight, level, begin_long_change(capsule, &job), &job.error);
    return end_long_change(capsule, &job, ok) ? PyBool_FromLong(fight->battlefield.level == level)
                                              : NULL;
}

static PyObject *add_platoon(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule = NULL;
    PyObject *item = NULL;
    ef_platoon_plan plan = {0};
    if (!PyArg_ParseTuple(arguments, "OO", &capsule, &item) || !ef_read_platoon_plan(item, &plan)) {
        return NULL;
    }
    // The result is made first, so that nothing can fail once the platoon is in.
    PyObject *tanks = PyBytes_FromStringAndSize(NULL, EF_PLATOON_SIZE * sizeof(int32_t));
    ef_fight *fight = tanks ? ef_idle_tank_fight(capsule) : NULL;
    bool ok = fight != NULL;
    if (ok) {
        int32_t *indices = (int32_t *)PyBytes_AsString(tanks);
        ef_long_job job;
        ok = ef_add_platoon(fight, &plan, indices, begin_long_change(capsule, &job), &job.error);
        ok = end_long_change(capsule, &job, ok);
    }
    if (!ok) {
        Py_CLEAR(tanks);
    }
    return tanks;
}

static PyObject *remove_tanks(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule = NULL;
    ef_tank_list tanks = {0};
    ef_fight *fight = PyArg_ParseTuple(arguments, "OO&", &capsule, ef_read_unit_list, &tanks)
                          ? ef_idle_fight(capsule)
                          : NULL;
    ef_error error;
    return fight ? conclude((ef_has_tanks(fight) ? ef_remove_tanks : ef_remove_ships)(fight, tanks,
                                                                                      &error),
                            &error)
                 : NULL;
}

// Python passes NaN for a number that was left out.
static const double *unless_nan(const double *number) {
    return isnan(*number) ? NULL : number;
}

static PyObject *give_orders(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule = NULL;
    PyObject *item = NULL;
    ef_tank_list tanks = {0};
    ef_orders orders = {0};
    int32_t target = -1;
    int32_t escort = -1;
    double face = 0;
    bool ok = PyArg_ParseTuple(arguments, "OO&Oiid", &capsule, ef_read_unit_list, &tanks, &item,
                               &target, &escort, &face) &&
              ef_read_orders(item, sizeof(ef_vec2), &orders);
    orders.target = target < 0 ? NULL : &target;
    orders.escort = escort < 0 ? NULL : &escort;
    orders.face = unless_nan(&face);
    ef_fight *fight = ok ? ef_idle_tank_fight(capsule) : NULL;
    ef_error error;
    return fight ? conclude(ef_give_orders(fight, tanks, &orders, &error), &error) : NULL;
}

static PyObject *set_relation(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule = NULL;
    int team = 0;
    int other = 0;
    int relation = 0;
    bool ok = PyArg_ParseTuple(arguments, "Oiii", &capsule, &team, &other, &relation);
    ef_fight *fight = ok ? ef_idle_fight(capsule) : NULL;
    ef_error error;
    return fight ? conclude(ef_set_relation(fight, team, other, relation, &error), &error) : NULL;
}

static PyObject *set_stance(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule = NULL;
    ef_tank_list tanks = {0};
    int move = 0;
    int fire = 0;
    bool ok =
        PyArg_ParseTuple(arguments, "OO&ii", &capsule, ef_read_unit_list, &tanks, &move, &fire);
    ef_fight *fight = ok ? ef_idle_fight(capsule) : NULL;
    ef_error error;
    return fight ? conclude(ef_set_stance(fight, tanks, move, fire, &error), &error) : NULL;
}

static PyObject *set_priority(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule = NULL;
    ef_tank_list tanks = {0};
    double priority = 0;
    double most = 0;
    bool ok =
        PyArg_ParseTuple(arguments, "OO&dd", &capsule, ef_read_unit_list, &tanks, &priority, &most);
    ef_fight *fight = ok ? ef_idle_fight(capsule) : NULL;
    ef_error error;
    return fight ? conclude(ef_set_priority(fight, tanks, unless_nan(&priority), unless_nan(&most),
                                            &error),
                            &error)
                 : NULL;
}

static PyObject *regroup(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule = NULL;
    ef_tank_list tanks = {0};
    bool ok = PyArg_ParseTuple(arguments, "OO&", &capsule, ef_read_unit_list, &tanks);
    ef_fight *fight = ok ? ef_idle_fight(capsule) : NULL;
    ef_error error;
    return fight ? conclude(
                       (ef_has_tanks(fight) ? ef_regroup : ef_regroup_ships)(fight, tanks, &error),
                       &error)
                 : NULL;
}

// Returns the row, or NULL for None or with an exception set.
static const void *read_if_given(PyObject *settings, const ef_layout *layout, void *row) {
    return settings != Py_None && !PyErr_Occurred() && ef_read_settings(settings, layout, row)
               ? row
               : NULL;
}

static PyObject *retune(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule = NULL;
    ef_tank_list tanks = {0};
    PyObject *given[4] = {0};
    if (!PyArg_ParseTuple(arguments, "OO&OOOO", &capsule, ef_read_unit_list, &tanks, &given[0],
                          &given[1], &given[2], &given[3])) {
        return NULL;
    }
    ef_tuning tuning = {read_if_given(given[0], &ef_skill_layout, &(ef_skill){0}),
                        read_if_given(given[1], &ef_tactics_layout, &(ef_tactics){0}),
                        read_if_given(given[2], &ef_doctrine_layout, &(ef_doctrine){0}),
                        read_if_given(given[3], &ef_tank_layout, &(ef_tank_design){0})};
    ef_fight *fight = PyErr_Occurred() ? NULL : ef_idle_tank_fight(capsule);
    ef_error error;
    return fight ? conclude(ef_retune(fight, tanks, tuning, &error), &error) : NULL;
}

static PyObject *report_noise(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule = NULL;
    ef_vec2 at = {0, 0};
    double radius = 0;
    int team = 0;
    bool ok = PyArg_ParseTuple(arguments, "O(dd)di", &capsule, &at.x, &at.y, &radius, &team);
    ef_fight *fight = ok ? ef_idle_tank_fight(capsule) : NULL;
    ef_error error;
    return fight ? conclude(ef_report_noise(fight, at, radius, team, &error), &error) : NULL;
}

static PyObject *set_tank_states(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule = NULL;
    ef_tank_list tanks = {0};
    const char *values[4] = {0};
    Py_ssize_t bytes[4] = {0};
    if (!PyArg_ParseTuple(arguments, "OO&z#z#z#z#", &capsule, ef_read_unit_list, &tanks, &values[0],
                          &bytes[0], &values[1], &bytes[1], &values[2], &bytes[2], &values[3],
                          &bytes[3])) {
        return NULL;
    }
    for (size_t i = 0; i < EF_COUNT_OF(values); i++) {
        size_t each = i == 0 ? sizeof(ef_vec2) : sizeof(double);
        if (values[i] && (size_t)bytes[i] != tanks.count * each) {
            return PyErr_Format(PyExc_ValueError, "there must be a value for each tank");
        }
    }
    ef_tank_states states = {(const ef_vec2 *)values[0], (const double *)values[1],
                             (const double *)values[2], (const double *)values[3]};
    ef_fight *fight = ef_idle_tank_fight(capsule);
    ef_error error;
    return fight ? conclude(ef_set_tank_states(fight, tanks, states, &error), &error) : NULL;
}

static PyMethodDef methods[] = {
    {"set_world", set_world, METH_VARARGS, "set_world(fight: object, world: object, /) -> bool"},
    {"add_platoon", add_platoon, METH_VARARGS,
     "add_platoon(fight: object, platoon: tuple[Any, ...], /) -> bytes"},
    {"remove_tanks", remove_tanks, METH_VARARGS,
     "remove_tanks(fight: object, tanks: bytes, /) -> None"},
    {"give_orders", give_orders, METH_VARARGS,
     "give_orders(fight: object, tanks: bytes, orders: tuple[bytes, bytes, int], target: int, "
     "escort: int, face: float, /) -> None"},
    {"set_relation", set_relation, METH_VARARGS,
     "set_relation(fight: object, team: int, other: int, relation: int, /) -> None"},
    {"set_stance", set_stance, METH_VARARGS,
     "set_stance(fight: object, units: bytes, move: int, fire: int, /) -> None"},
    {"set_priority", set_priority, METH_VARARGS,
     "set_priority(fight: object, units: bytes, priority: float, max_attackers: float, /) -> None"},
    {"regroup", regroup, METH_VARARGS, "regroup(fight: object, units: bytes, /) -> None"},
    {"retune", retune, METH_VARARGS,
     "retune(fight: object, tanks: bytes, /, *settings: object) -> None"},
    {"report_noise", report_noise, METH_VARARGS,
     "report_noise(fight: object, position: tuple[float, float], radius: float, team: int, /) -> "
     "None"},
    {"set_tank_states", set_tank_states, METH_VARARGS,
     "set_tank_states(battle: object, tanks: bytes, /, *values: bytes | None) -> None"},
    {0},
};
const ef_exports ef_changes_exports = {NULL, methods};
