// Units and Controls, on their way between Python and a brain or a battle. A game makes these calls
// in every frame, so they convert and check in C.
#include "binding/fight.h"
#include "binding/records.h"

// In the order of the fields of Units. The first two are required.
static const ef_member unit_members[] = {
    EF_VECTOR_MEMBER(ef_unit, position),         EF_MEMBER(ef_unit, heading, EF_REAL),
    EF_MEMBER(ef_unit, turret_heading, EF_REAL), EF_VECTOR_MEMBER(ef_unit, velocity),
    EF_MEMBER(ef_unit, health, EF_REAL),         EF_MEMBER(ef_unit, loaded, EF_FLAG),
    EF_MEMBER(ef_unit, fired, EF_FLAG),          EF_MEMBER(ef_unit, hit_from, EF_REAL),
    EF_MEMBER(ef_unit, visibility, EF_REAL),
};
static const unsigned unit_flags[EF_COUNT_OF(unit_members)] = {
    [2] = EF_HAS_TURRET_HEADING, EF_HAS_VELOCITY, EF_HAS_HEALTH, EF_HAS_LOADED, EF_HAS_FIRED,
    [8] = EF_HAS_VISIBILITY};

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

// `fight` is NULL if it was refused.
static bool open_exchange(exchange *own, const ef_fight *fight) {
    size_t count = fight ? ef_unit_count(fight) : 0;
    size_t bytes = sizeof(ef_unit) + sizeof(ef_controls) + sizeof(bool);
    *own = (exchange){count, fight ? calloc(count + 1, bytes) : NULL};
    if (!own->tanks) {
        return fight && PyErr_NoMemory();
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

static bool read_shells(exchange *own, PyObject *values, ef_units *units) {
    PyObject *given = NULL, *velocities = NULL, *shooters = NULL;
    if (!PyArg_UnpackTuple(values, "shells", SHELL_MEMBERS, SHELL_MEMBERS, &given, &velocities,
                           &shooters)) {
        return false;
    }
    if (given == Py_None || velocities == Py_None) {
        return (given == velocities && shooters == Py_None) ||
               PyErr_Format(PyExc_ValueError,
                            "shells and shell_velocity go together, and shell_shooter needs both");
    }
    PyArrayObject *positions = ef_read_numbers(given, "shells", PyExc_TypeError);
    if (!positions) {
        return false;
    }
    size_t count = PyArray_NDIM(positions) > 0 ? (size_t)PyArray_DIM(positions, 0) : 0;
    PyObject *read =
        count > EF_MAX_SHELLS
            ? PyErr_Format(PyExc_ValueError, "shells must hold at most %d shells", EF_MAX_SHELLS)
            : PyTuple_Pack(SHELL_MEMBERS, positions, velocities, shooters);
    Py_DECREF((PyObject *)positions);
    units->shells = own->shells = read ? calloc(count + 1, sizeof *own->shells) : NULL;
    units->shell_count = count;
    for (size_t i = 0; own->shells && i < count; i++) {
        own->shells[i].shooter = -1;
    }
    bool ok =
        read && ef_read_members(read, shell_members, SHELL_MEMBERS, EF_RECORDS(own->shells, count));
    Py_XDECREF(read);
    return ok;
}

static bool read_units(exchange *own, PyObject *values, PyObject *shells, ef_units *units) {
    *units = (ef_units){own->tanks};
    for (size_t i = 0; i < own->tank_count; i++) {
        own->tanks[i].hit_from = EF_NAN;
    }
    if (!ef_read_members(values, unit_members, UNIT_MEMBERS,
                         EF_RECORDS(own->tanks, own->tank_count)) ||
        !read_shells(own, shells, units)) {
        return false;
    }
    for (Py_ssize_t i = 0; i < UNIT_MEMBERS; i++) {
        units->has |= PyTuple_GetItem(values, i) == Py_None ? 0 : unit_flags[i];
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

static int read_dt(PyObject *value, void *place) {
    double *dt = place;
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

static PyObject *think(PyObject *Py_UNUSED(module), PyObject *arguments) {
    double dt = 0;
    PyObject *manual = NULL, *values = NULL, *shells = NULL, *controls = NULL;
    ef_fight *fight =
        ef_parse_call(arguments, EF_BRAIN, "O&OOO", read_dt, &dt, &manual, &values, &shells);
    exchange own;
    ef_units units;
    if (open_exchange(&own, fight) && read_manual(&own, manual) &&
        read_units(&own, values, shells, &units) && ef_is_still_idle(arguments, own.tank_count)) {
        ef_lone_brain_think(fight->simulation, dt, &units, own.manual, own.controls);
        controls = fight->simulation->out_of_memory
                       ? PyErr_NoMemory()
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
static PyObject *take_controls(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *given = NULL, *values = NULL;
    ef_fight *fight = ef_parse_call(arguments, EF_BATTLE, "|OO!", &given, &PyTuple_Type, &values);
    exchange own = {0};
    bool ok = fight != NULL;
    if (ok && values) {
        PyArrayObject *tanks = open_exchange(&own, fight) ? read_tanks(&own, given, "tanks") : NULL;
        ok = tanks != NULL;
        for (Py_ssize_t i = 0; ok && i < CONTROL_MEMBERS; i++) {
            PyObject *value = PyTuple_GetItem(values, i);
            ok = value && read_control(&own, value, &control_members[i], tanks);
        }
        Py_XDECREF((PyObject *)tanks);
        ok = ok && ef_is_still_idle(arguments, own.tank_count);
    }
    if (ok) {
        ef_battle_take_controls(ef_battle_of(fight), own.manual, own.controls);
    }
    close_exchange(&own);
    return ok ? Py_NewRef(Py_None) : NULL;
}

static PyObject *report_units(PyObject *Py_UNUSED(module), PyObject *capsule) {
    const ef_fight *fight = ef_idle_fight(capsule, EF_BATTLE);
    exchange own;
    if (!open_exchange(&own, fight)) {
        return NULL;
    }
    const ef_battle *battle = ef_battle_of(fight);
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

PyMethodDef ef_battle_methods[] = {
    EF_METHOD(think, "(brain: object, dt: float, manual: ArrayLike, units: tuple[Any, ...], "
                     "shells: tuple[Any, ...], /) -> tuple[NDArray[Any], ...]"),
    EF_METHOD(take_controls,
              "(battle: object, tanks: ArrayLike = ..., values: Any = ..., /) -> None"),
    EF_METHOD_OF_ONE(report_units, "(battle: object, /) -> tuple[NDArray[Any], ...]"),
    {0},
};
