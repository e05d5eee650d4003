// Units and Controls, on their way between Python and a brain or a battle. A game makes these calls
// in every frame, so they convert and check in C.
#include "binding/fight.h"
#include "binding/masks.h"
#include "binding/records.h"

// In the order of the fields of Units. The first two are required.
static const ef_member unit_members[] = {
    EF_VECTOR_MEMBER(ef_unit, position),         EF_MEMBER(ef_unit, heading, EF_REAL),
    EF_MEMBER(ef_unit, turret_heading, EF_REAL), EF_VECTOR_MEMBER(ef_unit, velocity),
    EF_MEMBER(ef_unit, health, EF_REAL),         EF_MEMBER(ef_unit, loaded, EF_FLAG),
    EF_MEMBER(ef_unit, fired, EF_FLAG),          EF_MEMBER(ef_unit, hit_from, EF_REAL),
    EF_MEMBER(ef_unit, visibility, EF_REAL),
};
static const unsigned unit_flags[] = {0,
                                      0,
                                      EF_HAS_TURRET_HEADING,
                                      EF_HAS_VELOCITY,
                                      EF_HAS_HEALTH,
                                      EF_HAS_LOADED,
                                      EF_HAS_FIRED,
                                      0,
                                      EF_HAS_VISIBILITY};

static const ef_member shell_members[] = {
    {"shells", EF_REAL, offsetof(ef_shell, position), 2},
    {"shell_velocity", EF_REAL, offsetof(ef_shell, velocity), 2},
    {"shell_shooter", EF_INT, offsetof(ef_shell, shooter)},
};

// The fields of Controls after `tanks`.
static const ef_member control_members[] = {
    EF_MEMBER(ef_controls, throttle, EF_REAL),       EF_MEMBER(ef_controls, steer, EF_REAL),
    EF_MEMBER(ef_controls, turret_heading, EF_REAL), EF_MEMBER(ef_controls, fire, EF_FLAG),
    EF_MEMBER(ef_controls, aim_high, EF_FLAG),
};

enum {
    UNIT_MEMBERS = EF_COUNT_OF(unit_members),
    SHELL_MEMBERS = EF_COUNT_OF(shell_members),
    CONTROL_MEMBERS = EF_COUNT_OF(control_members),
};

// One call's working memory.
typedef struct {
    size_t tank_count;
    ef_unit *tanks;
    ef_controls *controls;
    bool *manual;
    ef_shell *shells;
} exchange;

static ef_battle *battle_of(PyObject *capsule, const ef_simulator *simulator) {
    const ef_simulation *simulation = ef_idle_simulation(capsule);
    if (simulation && simulation->simulator != simulator) {
        PyErr_Format(PyExc_TypeError, "this is not a %s", simulator->name);
        return NULL;
    }
    return simulation ? simulation->cache : NULL;
}

// Looks the battle up again after reading the arguments. That can run Python code, which may change
// the fight or let another thread step it.
static ef_battle *battle_again(PyObject *capsule, const exchange *own) {
    const ef_simulation *simulation = ef_idle_simulation(capsule);
    ef_battle *battle = simulation ? simulation->cache : NULL;
    if (battle && own->tanks && battle->brain.crew_count != own->tank_count) {
        PyErr_SetString(PyExc_RuntimeError, "tanks were added while the arguments were being read");
        return NULL;
    }
    return battle;
}

static bool open_exchange(exchange *own, const ef_battle *battle) {
    size_t count = battle->brain.crew_count;
    *own = (exchange){count, calloc(count, sizeof(ef_unit) + sizeof(ef_controls) + sizeof(bool))};
    if (!own->tanks) {
        PyErr_NoMemory();
        return false;
    }
    own->controls = (ef_controls *)(own->tanks + count);
    own->manual = (bool *)(own->controls + count);
    return true;
}

static void close_exchange(exchange *own) {
    free(own->tanks);
    free(own->shells);
}

// Marks the tanks as manual, and returns their indices as an array of the shape that they came in.
static PyArrayObject *read_tanks(exchange *own, PyObject *value, const char *name) {
    PyArrayObject *given = ef_as_array(value);
    bool valid = given && (PyArray_ISINTEGER(given) || PyArray_SIZE(given) == 0);
    PyArrayObject *tanks =
        valid ? (PyArrayObject *)PyArray_FROMANY((PyObject *)given, NPY_INT64, 0, 0,
                                                 NPY_ARRAY_CARRAY_RO | NPY_ARRAY_FORCECAST |
                                                     NPY_ARRAY_ENSURECOPY)
              : NULL;
    Py_XDECREF((PyObject *)given);
    const char *fault = "%s must be indices from 0 to %zu, not %.80R";
    for (npy_intp i = 0, count = tanks ? PyArray_SIZE(tanks) : 0; valid && i < count; i++) {
        uint64_t tank = ((const uint64_t *)PyArray_DATA(tanks))[i];
        valid = tank < own->tank_count && !own->manual[tank];
        if (valid) {
            own->manual[tank] = true;
        } else if (tank < own->tank_count) {
            fault = "%s names a tank twice, of those from 0 to %zu: %.80R";
        }
    }
    if (!valid && (!PyErr_Occurred() || PyErr_ExceptionMatches(PyExc_ValueError))) {
        PyErr_Clear();
        PyErr_Format(PyExc_ValueError, fault, name, own->tank_count - 1, value);
        Py_CLEAR(tanks);
    }
    return tanks;
}

static bool read_shells(exchange *own, PyObject *const *values, ef_units *units) {
    if (values[0] == Py_None || values[1] == Py_None) {
        if (values[0] != values[1] || values[2] != Py_None) {
            PyErr_SetString(PyExc_ValueError,
                            "shells and shell_velocity go together, and shell_shooter needs both");
        }
        return !PyErr_Occurred();
    }
    PyArrayObject *positions = ef_read_numbers(values[0], "shells", PyExc_TypeError);
    size_t count = positions && PyArray_NDIM(positions) > 0 ? (size_t)PyArray_DIM(positions, 0) : 0;
    if (count > EF_MAX_SHELLS) {
        PyErr_Format(PyExc_ValueError, "shells must hold at most %d shells", EF_MAX_SHELLS);
    } else if (positions) {
        own->shells = calloc(count + 1, sizeof *own->shells);
        (void)(own->shells || PyErr_NoMemory());
    }
    for (size_t i = 0; own->shells && i < count; i++) {
        own->shells[i].shooter = -1;
    }
    ef_records records = EF_RECORDS(own->shells, count);
    bool ok = own->shells && ef_scatter(positions, &shell_members[0], records) &&
              ef_read_member(values[1], &shell_members[1], records) &&
              (values[2] == Py_None || ef_read_member(values[2], &shell_members[2], records));
    Py_XDECREF((PyObject *)positions);
    units->shells = own->shells;
    units->shell_count = count;
    return ok;
}

static bool read_units(exchange *own, PyObject *const *values, ef_units *units) {
    *units = (ef_units){own->tanks};
    for (size_t i = 0; i < own->tank_count; i++) {
        own->tanks[i].hit_from = EF_NAN;
    }
    for (size_t i = 0; i < UNIT_MEMBERS; i++) {
        if (i < 2 || values[i] != Py_None) {
            units->has |= unit_flags[i];
            if (!ef_read_member(values[i], &unit_members[i],
                                EF_RECORDS(own->tanks, own->tank_count))) {
                return false;
            }
        }
    }
    if (!read_shells(own, values + UNIT_MEMBERS, units)) {
        return false;
    }
    ef_units_fault fault = ef_check_units(units, own->tank_count);
    PyObject *value = fault.name ? PyFloat_FromDouble(fault.value) : NULL;
    if (value) {
        PyErr_Format(PyExc_ValueError, "%s must be %s; row %zu has %R", fault.name, fault.expected,
                     fault.row, value);
        Py_DECREF(value);
    }
    return !fault.name;
}

static bool read_dt(PyObject *value, double *dt) {
    *dt = PyFloat_AsDouble(value);
    if (!ef_is_valid_dt(*dt)) {
        PyObject *error =
            PyErr_ExceptionMatches(PyExc_TypeError) ? PyExc_TypeError : PyExc_ValueError;
        PyErr_Clear();
        PyErr_Format(error, EF_DT_RULE ", not %.80R", value);
        return false;
    }
    return true;
}

static bool read_manual(exchange *own, PyObject *value) {
    if (PyTuple_Check(value) && PyTuple_Size(value) == 0) {
        return true;
    }
    PyArrayObject *tanks = read_tanks(own, value, "manual");
    Py_XDECREF((PyObject *)tanks);
    return tanks != NULL;
}

static PyObject *think(PyObject *Py_UNUSED(module), PyObject *const *arguments, Py_ssize_t count) {
    if (count != 3 + UNIT_MEMBERS + SHELL_MEMBERS) {
        return PyErr_Format(PyExc_TypeError, "think takes every field of Units");
    }
    ef_battle *battle = battle_of(arguments[0], &ef_brain_simulator);
    exchange own = {0};
    ef_units units;
    double dt = 0;
    PyObject *controls = NULL;
    bool ok = battle && open_exchange(&own, battle) && read_dt(arguments[1], &dt) &&
              read_manual(&own, arguments[2]) && read_units(&own, arguments + 3, &units);
    battle = ok ? battle_again(arguments[0], &own) : NULL;
    if (battle) {
        ef_simulation *simulation = battle->brain.simulation;
        ef_lone_brain_think(simulation, dt, &units, own.manual, own.controls);
        controls = simulation->out_of_memory ? PyErr_NoMemory()
                                             : ef_gather(control_members, CONTROL_MEMBERS,
                                                         EF_RECORDS(own.controls, own.tank_count));
    }
    close_exchange(&own);
    return controls;
}

// A control is one value, or has the shape of `tanks`.
static bool read_control(exchange *own, PyObject *value, const ef_member *member,
                         PyArrayObject *tanks) {
    PyArrayObject *array = ef_read_numbers(value, member->name, PyExc_ValueError);
    if (!array) {
        return false;
    }
    size_t count = (size_t)PyArray_SIZE(tanks);
    bool is_shared = PyArray_SIZE(array) == 1 && PyArray_NDIM(array) <= 1;
    const double *numbers = PyArray_DATA(array);
    bool is_angle = member->offset == offsetof(ef_controls, turret_heading);
    if (!is_shared && !PyArray_SAMESHAPE(array, tanks)) {
        PyObject *shape = PyObject_GetAttrString((PyObject *)array, "shape");
        if (shape) {
            PyErr_Format(PyExc_ValueError,
                         "%s has shape %R, but must be one value or have the shape of tanks",
                         member->name, shape);
            Py_DECREF(shape);
        }
        count = 0;
    }
    for (size_t i = 0; i < count; i++) {
        double number = numbers[is_shared ? 0 : i];
        void *to =
            (char *)&own->controls[((const int64_t *)PyArray_DATA(tanks))[i]] + member->offset;
        if (!ef_is_control(number, is_angle)) {
            PyErr_Format(PyExc_ValueError, "%s must be %s, not %.80R", member->name,
                         is_angle ? "a finite angle in radians, or NaN" : "numbers", value);
            break;
        }
        if (member->type == EF_FLAG) {
            *(bool *)to = number != 0;
        } else {
            *(double *)to = number;
        }
    }
    Py_DECREF((PyObject *)array);
    return !PyErr_Occurred();
}

// With only the battle, the crews drive every tank.
static PyObject *take_controls(PyObject *Py_UNUSED(module), PyObject *const *arguments,
                               Py_ssize_t count) {
    if (count != 1 && count != 2 + CONTROL_MEMBERS) {
        return PyErr_Format(PyExc_TypeError,
                            "take_controls takes every field of Controls, or none");
    }
    ef_battle *battle = battle_of(arguments[0], &ef_battle_simulator);
    exchange own = {0};
    bool ok = battle != NULL;
    if (ok && count > 1) {
        PyArrayObject *tanks =
            open_exchange(&own, battle) ? read_tanks(&own, arguments[1], "tanks") : NULL;
        ok = tanks != NULL;
        for (size_t i = 0; ok && i < CONTROL_MEMBERS; i++) {
            ok = read_control(&own, arguments[2 + i], &control_members[i], tanks);
        }
        Py_XDECREF((PyObject *)tanks);
        battle = ok ? battle_again(arguments[0], &own) : NULL;
        ok = battle != NULL;
    }
    if (ok) {
        ef_battle_take_controls(battle, own.manual, own.controls);
    }
    close_exchange(&own);
    return ok ? Py_NewRef(Py_None) : NULL;
}

static PyObject *report_units(PyObject *Py_UNUSED(module), PyObject *capsule) {
    const ef_battle *battle = battle_of(capsule, &ef_battle_simulator);
    exchange own = {0};
    if (!battle || !open_exchange(&own, battle)) {
        return NULL;
    }
    ef_units units = ef_physics_units(&battle->physics);
    own.shells = malloc((units.shell_count + 1) * sizeof *own.shells);
    size_t flying = 0;
    for (size_t i = 0; own.shells && i < units.shell_count; i++) {
        own.shells[flying] = units.shells[i];
        flying += !ef_is_absent(units.shells[i].position);
    }
    for (size_t i = 0; i < own.tank_count; i++) {
        own.tanks[i] = ef_battle_unit(battle, i);
    }
    PyObject *tanks =
        own.shells ? ef_gather(unit_members, UNIT_MEMBERS, EF_RECORDS(own.tanks, own.tank_count))
                   : PyErr_NoMemory();
    PyObject *shells =
        tanks ? ef_gather(shell_members, SHELL_MEMBERS, EF_RECORDS(own.shells, flying)) : NULL;
    PyObject *both = shells ? PySequence_Concat(tanks, shells) : NULL;
    Py_XDECREF(tanks);
    Py_XDECREF(shells);
    close_exchange(&own);
    return both;
}

#define FAST(function) (PyCFunction)(void (*)(void))(function), METH_FASTCALL

static PyMethodDef methods[] = {
    {"think", FAST(think),
     "think(brain: object, dt: float, manual: ArrayLike, /, *units: ArrayLike | None) -> "
     "tuple[NDArray[Any], ...]"},
    {"take_controls", FAST(take_controls),
     "take_controls(battle: object, /, *controls: ArrayLike) -> None"},
    {"report_units", report_units, METH_O,
     "report_units(battle: object, /) -> tuple[NDArray[Any], ...]"},
    {0},
};
const ef_exports ef_battle_exports = {NULL, methods};
