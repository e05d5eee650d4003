// Sets up battles and lone brains from Python's platoons.
#include "binding/simulation.h"

#include "battle/setup.h"
#include "brain/crew.h"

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

static bool read_settings(PyObject *settings, const ef_layout *layout, void *row) {
    bool ok = true;
    for (size_t i = 0; ok && i < layout->field_count; i++) {
        ok = read_setting(settings, &layout->fields[i], row);
    }
    return ok;
}

// Python has checked the platoon already, so what fails here came from a damaged pickle.
static bool is_sound(const ef_platoon_plan *plan, int formation) {
    const ef_column route = ef_points(plan->route);
    return plan->team >= 0 && plan->team < EF_MAX_TANKS && plan->count >= 1 &&
           plan->count <= EF_PLATOON_SIZE && formation >= EF_WEDGE && formation <= EF_COLUMN &&
           !ef_find_outside(&ef_fixed_angle, ef_shared(&plan->heading), 1, 1) &&
           !ef_find_outside(&ef_fixed_point, ef_points(&plan->position), 1, 2) &&
           !ef_find_outside(&ef_fixed_point, route, plan->route_count, 2);
}

// The plan borrows the route's bytes from `item`.
static bool read_plan(PyObject *item, ef_platoon_plan *plan) {
    PyObject *settings[4] = {0};
    const char *route = NULL;
    Py_ssize_t route_bytes = 0;
    int formation = 0;
    int patrols = 0;
    if (!PyArg_ParseTuple(item, "ii(dd)diy#pOOOO", &plan->team, &plan->count, &plan->position.x,
                          &plan->position.y, &plan->heading, &formation, &route, &route_bytes,
                          &patrols, &settings[0], &settings[1], &settings[2], &settings[3])) {
        return false;
    }
    plan->route = (const ef_vec2 *)route;
    plan->route_count = (size_t)route_bytes / sizeof(ef_vec2);
    plan->patrols = patrols;
    if (!is_sound(plan, formation)) {
        PyErr_SetString(PyExc_ValueError, "a platoon has a figure that is out of range");
        return false;
    }
    plan->formation = (ef_formation_kind)formation;
    return read_settings(settings[0], &ef_design_layout, &plan->tank) &&
           read_settings(settings[1], &ef_skill_layout, &plan->skill) &&
           read_settings(settings[2], &ef_tactics_layout, &plan->tactics) &&
           read_settings(settings[3], &ef_doctrine_layout, &plan->doctrine);
}

static PyObject *set_up(const ef_simulator *simulator, ef_battle_plan *plan, PyObject *terrain) {
    ef_keeper *keeper = ef_keep_terrain(terrain, &plan->terrain);
    if (!keeper) {
        return NULL;
    }
    const char *fault = NULL;
    ef_simulation *simulation = ef_set_up_battle(simulator, plan, &fault);
    if (fault) {
        free(keeper);
        PyErr_SetString(PyExc_ValueError, fault);
        return NULL;
    }
    return ef_wrap_simulation(simulation, keeper);
}

static PyObject *set_up_battle(PyObject *module, PyObject *arguments) {
    (void)module;
    const char *name = NULL;
    PyObject *items = NULL;
    PyObject *terrain = NULL;
    ef_battle_plan plan = {0};
    if (!PyArg_ParseTuple(arguments, "sO!diO!", &name, &PyTuple_Type, &items, &plan.tick_seconds,
                          &plan.tick_limit, &PyTuple_Type, &terrain)) {
        return NULL;
    }
    plan.platoon_count = (size_t)PyTuple_Size(items);
    ef_platoon_plan *platoons = calloc(plan.platoon_count + 1, sizeof *platoons);
    if (!platoons) {
        return PyErr_NoMemory();
    }
    plan.platoons = platoons;
    bool ok = true;
    for (size_t i = 0; ok && i < plan.platoon_count; i++) {
        ok = read_plan(PyTuple_GetItem(items, (Py_ssize_t)i), &platoons[i]);
    }
    const ef_simulator *simulator = ok ? ef_find_simulator(name) : NULL;
    PyObject *capsule = simulator ? set_up(simulator, &plan, terrain) : NULL;
    free(platoons);
    return capsule;
}

static PyObject *path_radius(PyObject *module, PyObject *arguments) {
    (void)module;
    ef_tank_design design = {0};
    return PyArg_ParseTuple(arguments, "dd", &design.length, &design.width)
               ? PyFloat_FromDouble(ef_path_radius(&design))
               : NULL;
}

static PyObject *usual_spacings(PyObject *module, PyObject *unused) {
    (void)module;
    (void)unused;
    return Py_BuildValue("ddd", ef_usual_spacing(EF_WEDGE), ef_usual_spacing(EF_LINE),
                         ef_usual_spacing(EF_COLUMN));
}

static PyMethodDef methods[] = {
    {"set_up_battle", set_up_battle, METH_VARARGS,
     "set_up_battle(name: str, platoons: tuple[tuple[Any, ...], ...], tick_seconds: float, "
     "tick_limit: int, terrain: tuple[object, ...], /) -> object"},
    {"path_radius", path_radius, METH_VARARGS,
     "path_radius(length: float, width: float, /) -> float"},
    {"usual_spacings", usual_spacings, METH_NOARGS, "usual_spacings() -> tuple[float, ...]"},
    {0},
};
const ef_exports ef_setup_exports = {NULL, methods};
