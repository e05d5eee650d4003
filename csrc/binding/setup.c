// Sets up fights from Python's platoons and squadrons.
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
        *(ef_unit_list *)list =
            (ef_unit_list){(const int32_t *)indices, (size_t)PyBytes_Size(bytes) / sizeof(int32_t)};
    }
    return indices != NULL;
}

bool ef_read_route(PyObject *route, size_t dimensions, ef_orders *orders) {
    size_t point_bytes = dimensions * sizeof(double);
    Py_ssize_t objective_bytes = 0, patrol_bytes = 0;
    bool ok = PyArg_ParseTuple(route, "y#y#i", &orders->objective, &objective_bytes,
                               &orders->patrol, &patrol_bytes, &orders->formation);
    orders->objective = (size_t)objective_bytes == point_bytes ? orders->objective : NULL;
    orders->patrol_count = (size_t)patrol_bytes / point_bytes;
    return ok;
}

int ef_read_platoon_plan(PyObject *item, void *place) {
    ef_platoon_plan *plan = place;
    PyObject *route = NULL, *tanks = NULL, *skills = NULL, *tactics = NULL, *doctrine = NULL;
    Py_ssize_t size = 0;
    bool ok =
        PyArg_ParseTuple(item, "yi(dd)dy#dOOOOO", &plan->team, &plan->count, &plan->position.x,
                         &plan->position.y, &plan->heading, &plan->positions, &size, &plan->arrival,
                         &route, &tanks, &skills, &tactics, &doctrine);
    plan->positions = (size_t)size == plan->count * sizeof(ef_vec2) ? plan->positions : NULL;
    return ok && ef_read_route(route, 2, &plan->orders) &&
           read_each(tanks, &ef_tank_layout, plan->tanks, plan->count) &&
           read_each(skills, &ef_skill_layout, plan->skills, plan->count) &&
           ef_read_settings(tactics, &ef_tactics_layout, &plan->tactics) &&
           ef_read_settings(doctrine, &ef_doctrine_layout, &plan->doctrine);
}

int ef_read_squadron_plan(PyObject *item, void *place) {
    ef_squadron_plan *plan = place;
    PyObject *route = NULL, *design = NULL, *skill = NULL;
    Py_ssize_t size = 0;
    int teamwork = 0;
    ef_vec3 *at = &plan->position;
    ef_quat *turn = &plan->orientation;
    bool ok =
        PyArg_ParseTuple(item, "yi(ddd)y#(dddd)ddpOOO", &plan->team, &plan->count, &at->x, &at->y,
                         &at->z, &plan->positions, &size, &turn->x, &turn->y, &turn->z, &turn->w,
                         &plan->speed, &plan->arrival, &teamwork, &route, &design, &skill);
    plan->teamwork = teamwork;
    plan->positions = (size_t)size == plan->count * sizeof(ef_vec3) ? plan->positions : NULL;
    return ok && ef_read_route(route, 3, &plan->orders) &&
           ef_read_settings(design, &ef_fighter_layout, &plan->design) &&
           ef_read_settings(skill, &ef_skill_layout, &plan->skill);
}

static PyObject *set_up_sky(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused)) {
    ef_fight fight = {0};
    ef_error error;
    bool ok = ef_set_up_sky(&fight, &ef_ship_brain_simulator, 1, &error);
    return ef_wrap_fight(ef_raise_unless(ok, &error), &fight);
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
    return ef_conclude(ok, &error);
}

static PyObject *default_spacings(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused)) {
    return Py_BuildValue("ddd", ef_default_spacing(EF_WEDGE), ef_default_spacing(EF_LINE),
                         ef_default_spacing(EF_COLUMN));
}

static PyObject *tick_limit(PyObject *Py_UNUSED(module), PyObject *seconds) {
    int32_t ticks = ef_tick_limit(PyFloat_AsDouble(seconds));
    if (ticks > 0) {
        return PyLong_FromLong(ticks);
    }
    bool is_number = !PyErr_ExceptionMatches(PyExc_TypeError);
    PyErr_Clear();
    return is_number ? PyErr_Format(PyExc_ValueError, EF_TIME_LIMIT_RULE ", not %.80S", seconds)
                     : PyErr_Format(PyExc_TypeError,
                                    "time_limit must be a number of seconds, not %.80R", seconds);
}

PyMethodDef ef_setup_methods[] = {
    EF_METHOD_OF_ONE(tick_limit, "(seconds: float, /) -> int"),
    EF_METHOD(set_up_fight, "(kind: str, world: object, platoons: tuple[tuple[Any, ...], ...], "
                            "time_limit: float, victory: int, destructibles: bytes, /) -> object"),
    EF_METHOD(set_up_sky, "() -> object"),
    EF_METHOD(check_team, "(name: bytes, others: bytes, /) -> None"),
    EF_METHOD(default_spacings, "() -> tuple[float, ...]"),
    {0},
};
