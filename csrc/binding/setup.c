// Sets up battles and lone brains from Python's platoons.
#include "binding/setup.h"

#include "tactics/formation.h"

// The attribute is a number, a tuple of them, or None for NaN. Values that it lacks are NaN too.
static bool read_setting(PyObject *settings, const ef_field *field, void *row) {
    PyObject *value = PyObject_GetAttrString(settings, field->name);
    if (!value) {
        return false;
    }
    bool is_several = PyTuple_Check(value);
    size_t given = is_several ? (size_t)PyTuple_Size(value) : value != Py_None;
    ef_field_range range = ef_range_of(field, 0);
    for (size_t i = 0; i < ef_field_width(field) && !PyErr_Occurred(); i++) {
        double number =
            i >= given
                ? EF_NAN
                : PyFloat_AsDouble(is_several ? PyTuple_GetItem(value, (Py_ssize_t)i) : value);
        if (isnan(number) ? field->flags & EF_MAYBE_NAN
                          : number >= range.low && number <= range.high) {
            ef_set_number(row, field, i, number);
        } else if (!PyErr_Occurred()) {
            PyErr_Format(PyExc_ValueError, "%s must be %s", field->name, field->expected);
        }
    }
    Py_DECREF(value);
    return !PyErr_Occurred();
}

bool ef_read_settings(PyObject *settings, const ef_layout *layout, void *row) {
    bool ok = true;
    for (size_t i = 0; ok && i < layout->field_count; i++) {
        ok = read_setting(settings, &layout->fields[i], row);
    }
    return ok;
}

// The tuple has one for each tank.
static bool read_each(PyObject *settings, const ef_layout *layout, void *rows, int32_t count) {
    bool ok = true;
    for (int32_t i = 0; ok && i < count && i < EF_PLATOON_SIZE; i++) {
        PyObject *own = PyTuple_GetItem(settings, i);
        char *row = (char *)rows + (size_t)i * layout->row_bytes;
        if (own && i > 0 && own == PyTuple_GetItem(settings, i - 1)) {
            memcpy(row, row - layout->row_bytes, layout->row_bytes);
        } else {
            ok = own && ef_read_settings(own, layout, row);
        }
    }
    return ok;
}

int ef_read_unit_list(PyObject *bytes, void *list) {
    const char *indices = PyBytes_AsString(bytes);
    if (indices) {
        *(ef_tank_list *)list =
            (ef_tank_list){(const int32_t *)indices, (size_t)PyBytes_Size(bytes) / sizeof(int32_t)};
    }
    return indices != NULL;
}

bool ef_read_orders(PyObject *item, size_t point_bytes, ef_orders *orders) {
    Py_ssize_t objective_bytes = 0;
    Py_ssize_t patrol_bytes = 0;
    bool ok = PyArg_ParseTuple(item, "y#y#i", &orders->objective, &objective_bytes, &orders->patrol,
                               &patrol_bytes, &orders->formation);
    orders->objective = (size_t)objective_bytes == point_bytes ? orders->objective : NULL;
    orders->patrol_count = (size_t)patrol_bytes / point_bytes;
    return ok;
}

bool ef_read_platoon_plan(PyObject *item, ef_platoon_plan *plan) {
    PyObject *parts[5] = {0};
    const char *positions = NULL;
    Py_ssize_t position_bytes = 0;
    if (!PyArg_ParseTuple(item, "yi(dd)dy#dOOOOO", &plan->team, &plan->count, &plan->position.x,
                          &plan->position.y, &plan->heading, &positions, &position_bytes,
                          &plan->arrival, &parts[0], &parts[1], &parts[2], &parts[3], &parts[4])) {
        return false;
    }
    bool has_positions = (size_t)position_bytes == (size_t)plan->count * sizeof(ef_vec2);
    plan->positions = has_positions ? (const ef_vec2 *)positions : NULL;
    return ef_read_orders(parts[0], sizeof(ef_vec2), &plan->orders) &&
           read_each(parts[1], &ef_tank_layout, plan->tanks, plan->count) &&
           read_each(parts[2], &ef_skill_layout, plan->skills, plan->count) &&
           ef_read_settings(parts[3], &ef_tactics_layout, &plan->tactics) &&
           ef_read_settings(parts[4], &ef_doctrine_layout, &plan->doctrine);
}

static PyObject *set_up_fight(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *name = NULL;
    PyObject *items = NULL;
    Py_ssize_t destructible_bytes = 0;
    ef_fight_plan plan = {0};
    if (!PyArg_ParseTuple(arguments, "sO&O!diy#", &name, ef_read_level, &plan.level, &PyTuple_Type,
                          &items, &plan.time_limit, &plan.victory, &plan.destructibles,
                          &destructible_bytes)) {
        return NULL;
    }
    plan.destructible_count = (size_t)destructible_bytes / sizeof(ef_destructible);
    plan.platoon_count = (size_t)PyTuple_Size(items);
    ef_platoon_plan *platoons = calloc(plan.platoon_count + 1, sizeof *platoons);
    if (!platoons) {
        return PyErr_NoMemory();
    }
    plan.platoons = platoons;
    plan.kind =
        strcmp(name, ef_brain_simulator.name) == 0 ? &ef_brain_simulator : &ef_battle_simulator;
    bool ok = true;
    for (size_t i = 0; ok && i < plan.platoon_count; i++) {
        ok = ef_read_platoon_plan(PyTuple_GetItem(items, (Py_ssize_t)i), &platoons[i]);
    }
    ef_fight fight = {0};
    if (ok) {
        ef_long_job job;
        ok = ef_set_up_fight(&fight, &plan, ef_begin_long_job(&job), &job.error);
        ok = ef_end_long_job(&job, ok);
    }
    free(platoons);
    return ef_wrap_fight(ok, &fight);
}

// For a scenario, which has no fight to add the team to yet.
static PyObject *check_team(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *name = NULL;
    const char *others = NULL;
    Py_ssize_t bytes = 0;
    if (!PyArg_ParseTuple(arguments, "yy#", &name, &others, &bytes)) {
        return NULL;
    }
    ef_teams teams = {0};
    ef_error error;
    bool ok = ef_check_memory(&error, EF_EXTEND(teams, others, (size_t)bytes)) &&
              ef_add_team(&teams, name, &error);
    free(teams.items);
    return ef_raise_unless(ok, &error) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *default_spacings(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused)) {
    return Py_BuildValue("ddd", ef_default_spacing(EF_WEDGE), ef_default_spacing(EF_LINE),
                         ef_default_spacing(EF_COLUMN));
}

static PyObject *tick_limit(PyObject *Py_UNUSED(module), PyObject *seconds) {
    int32_t ticks = ef_tick_limit(PyFloat_AsDouble(seconds));
    if (ticks == 0 && !PyErr_ExceptionMatches(PyExc_TypeError)) {
        PyErr_Clear();
        PyErr_Format(PyExc_ValueError, EF_TIME_LIMIT_RULE ", not %.80S", seconds);
    }
    return ticks ? PyLong_FromLong(ticks) : NULL;
}

static PyMethodDef methods[] = {
    {"tick_limit", tick_limit, METH_O, "tick_limit(seconds: float, /) -> int"},
    {"set_up_fight", set_up_fight, METH_VARARGS,
     "set_up_fight(kind: str, world: object, platoons: tuple[tuple[Any, ...], ...], time_limit: "
     "float, victory: int, destructibles: bytes, /) -> object"},
    {"check_team", check_team, METH_VARARGS, "check_team(name: bytes, others: bytes, /) -> None"},
    {"default_spacings", default_spacings, METH_NOARGS, "default_spacings() -> tuple[float, ...]"},
    {0},
};
const ef_exports ef_setup_exports = {NULL, methods};
