// Fights of ships. A game sends Ships and Rocks in every frame, so they are converted in C.
#include "binding/records.h"
#include "binding/setup.h"

#include "fight/reading.h"
#include "fight/sky_frame.h"
#include "fight/squadrons.h"

// Each is in the order of the Python class's fields. The first two are required.
static const ef_member ship_members[] = {
    EF_VECTOR_MEMBER(ef_ship_report, position), EF_VECTOR_MEMBER(ef_ship_report, orientation),
    EF_VECTOR_MEMBER(ef_ship_report, velocity), EF_MEMBER(ef_ship_report, health, EF_REAL),
    EF_VECTOR_MEMBER(ef_ship_report, hit_from)};
static const ef_member rock_members[] = {
    EF_VECTOR_MEMBER(ef_rock, center), EF_VECTOR_MEMBER(ef_rock, half_extents),
    EF_VECTOR_MEMBER(ef_rock, orientation), EF_VECTOR_MEMBER(ef_rock, velocity)};
static const ef_member stick_members[] = {
    EF_MEMBER(ef_stick, yaw, EF_REAL),   EF_MEMBER(ef_stick, pitch, EF_REAL),
    EF_MEMBER(ef_stick, roll, EF_REAL),  EF_MEMBER(ef_stick, throttle, EF_REAL),
    EF_MEMBER(ef_stick, boost, EF_FLAG), EF_MEMBER(ef_stick, fire, EF_FLAG)};

static ef_fight *idle_sky(PyObject *capsule) {
    ef_fight *fight = ef_idle_fight(capsule);
    return fight && ef_has_tanks(fight)
               ? (void *)PyErr_Format(PyExc_TypeError, "this fight has no ships")
               : fight;
}

// `values` is a tuple with an array, or None, for each member.
static bool read_members(PyObject *values, const ef_member *members, size_t count,
                         ef_records records) {
    bool ok = records.items || PyErr_NoMemory();
    for (size_t i = 0; ok && i < count; i++) {
        PyObject *value = PyTuple_GetItem(values, (Py_ssize_t)i);
        ok = value && ((i >= 2 && value == Py_None) || ef_read_member(value, &members[i], records));
    }
    return ok;
}

static ef_rock *read_rocks(PyObject *values, size_t count) {
    ef_rock *rocks = count <= EF_MAX_ROCKS ? malloc((count + 1) * sizeof *rocks) : NULL;
    bool is_whole = PyTuple_GetItem(values, 2) != Py_None && PyTuple_GetItem(values, 3) != Py_None;
    for (size_t i = 0; rocks && !is_whole && i < count; i++) {
        rocks[i] = (ef_rock){.orientation.w = 1};
    }
    if (read_members(values, rock_members, EF_COUNT_OF(rock_members), EF_RECORDS(rocks, count))) {
        return rocks;
    }
    free(rocks);
    return NULL;
}

static PyObject *think_of_ships(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule = NULL, *ship_values = NULL, *rock_values = NULL;
    ef_sky_frame frame = {0};
    ef_tank_list manual = {0};
    ef_fight *fight =
        PyArg_ParseTuple(arguments, "OdO&O!On", &capsule, &frame.dt, ef_read_unit_list, &manual,
                         &PyTuple_Type, &ship_values, &rock_values, &frame.rock_count)
            ? idle_sky(capsule)
            : NULL;
    if (!fight) {
        return NULL;
    }
    size_t count = ef_dogfight_of(fight)->sky.ship_count;
    ef_ship_report *ships = malloc((count + 1) * sizeof *ships);
    if (!ships) {
        return PyErr_NoMemory();
    }
    for (size_t i = 0; i < count; i++) {
        ships[i] = (ef_ship_report){.hit_from = EF_NOWHERE3};
    }
    ef_rock *rocks = NULL;
    ef_error error;
    // Reading an array can run Python code, which may change the fight or let another thread at it.
    bool ok =
        read_members(ship_values, ship_members, EF_COUNT_OF(ship_members),
                     EF_RECORDS(ships, count)) &&
        (rock_values == Py_None || (rocks = read_rocks(rock_values, frame.rock_count)) != NULL) &&
        idle_sky(capsule) &&
        (ef_dogfight_of(fight)->sky.ship_count == count ||
         PyErr_Format(PyExc_RuntimeError,
                      "ships were added while the arguments were being read")) &&
        ef_raise_unless(ef_check_tanks(fight, manual, true, &error), &error);
    if (ok) {
        for (size_t i = 0; i < manual.count; i++) {
            ships[manual.indices[i]].manual = true;
        }
        frame = (ef_sky_frame){frame.dt,
                               ships,
                               PyTuple_GetItem(ship_values, 2) != Py_None,
                               PyTuple_GetItem(ship_values, 3) != Py_None,
                               rocks,
                               frame.rock_count};
        ok = ef_raise_unless(ef_think_of_ships(fight, &frame, &error), &error);
    }
    free(ships);
    free(rocks);
    ef_pilot *pilots = ok ? ef_dogfight_of(fight)->brain.pilots : NULL;
    return ok ? ef_gather(stick_members, EF_COUNT_OF(stick_members),
                          (ef_records){&pilots->stick, count, sizeof *pilots})
              : NULL;
}

static PyObject *report_ships(PyObject *Py_UNUSED(module), PyObject *capsule) {
    const ef_fight *fight = idle_sky(capsule);
    size_t count = fight ? ef_dogfight_of(fight)->sky.ship_count : 0;
    ef_ship_report *ships = fight ? malloc((count + 1) * sizeof *ships) : NULL;
    if (!ships) {
        return fight ? PyErr_NoMemory() : NULL;
    }
    for (size_t i = 0; i < count; i++) {
        ships[i] = ef_report_ship(fight, i);
    }
    PyObject *arrays = ef_gather(ship_members, EF_COUNT_OF(ship_members), EF_RECORDS(ships, count));
    free(ships);
    return arrays;
}

static PyObject *set_up_sky(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused)) {
    ef_fight fight = {0};
    ef_error error;
    return ef_wrap_fight(
        ef_raise_unless(ef_set_up_sky(&fight, &ef_ship_brain_simulator, 1, &error), &error),
        &fight);
}

// Python passes -1 for a ship that was left out.
static bool read_orders(PyObject *item, int32_t named[2], ef_orders *orders) {
    PyObject *route = NULL;
    bool ok = PyArg_ParseTuple(item, "Oii", &route, &named[0], &named[1]) &&
              ef_read_orders(route, sizeof(ef_vec3), orders);
    orders->target = named[0] < 0 ? NULL : &named[0];
    orders->escort = named[1] < 0 ? NULL : &named[1];
    return ok;
}

static PyObject *add_squadron(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule = NULL, *orders = NULL, *design = NULL, *skill = NULL;
    ef_squadron_plan plan = {0};
    Py_ssize_t position_bytes = 0;
    int teamwork = 0;
    int32_t named[2] = {-1, -1};
    ef_quat *turn = &plan.orientation;
    if (!PyArg_ParseTuple(arguments, "Oyi(ddd)y#(dddd)ddpOOO", &capsule, &plan.team, &plan.count,
                          &plan.position.x, &plan.position.y, &plan.position.z, &plan.positions,
                          &position_bytes, &turn->x, &turn->y, &turn->z, &turn->w, &plan.speed,
                          &plan.arrival, &teamwork, &orders, &design, &skill) ||
        !read_orders(orders, named, &plan.orders) ||
        !ef_read_settings(design, &ef_fighter_layout, &plan.design) ||
        !ef_read_settings(skill, &ef_skill_layout, &plan.skill)) {
        return NULL;
    }
    plan.teamwork = teamwork;
    plan.positions =
        (size_t)position_bytes == (size_t)plan.count * sizeof(ef_vec3) ? plan.positions : NULL;
    // The result is made first, so that nothing can fail once the squadron is in.
    PyObject *ships = PyBytes_FromStringAndSize(NULL, EF_SQUADRON_SIZE * sizeof(int32_t));
    ef_fight *fight = ships ? idle_sky(capsule) : NULL;
    ef_error error;
    if (!fight || !ef_raise_unless(
                      ef_add_squadrons(fight, &plan, 1, (int32_t *)PyBytes_AsString(ships), &error),
                      &error)) {
        Py_CLEAR(ships);
    }
    return ships;
}

static PyObject *order_ships(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule = NULL, *item = NULL;
    ef_tank_list ships = {0};
    ef_orders orders = {0};
    int32_t named[2] = {-1, -1};
    bool ok = PyArg_ParseTuple(arguments, "OO&O", &capsule, ef_read_unit_list, &ships, &item) &&
              read_orders(item, named, &orders);
    ef_fight *fight = ok ? idle_sky(capsule) : NULL;
    ef_error error;
    return fight && ef_raise_unless(ef_order_ships(fight, ships, &orders, &error), &error)
               ? Py_NewRef(Py_None)
               : NULL;
}

static PyObject *retune_ships(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule = NULL, *given_skill = NULL, *given_design = NULL;
    ef_tank_list ships = {0};
    int has_model = 0, has_gun = 0;
    ef_skill skill = {0};
    ef_ship_design design = {0};
    bool ok = PyArg_ParseTuple(arguments, "OO&OOpp", &capsule, ef_read_unit_list, &ships,
                               &given_skill, &given_design, &has_model, &has_gun) &&
              (given_skill == Py_None || ef_read_settings(given_skill, &ef_skill_layout, &skill)) &&
              ef_read_settings(given_design, &ef_fighter_layout, &design);
    ef_fight *fight = ok ? idle_sky(capsule) : NULL;
    ef_error error;
    ok = fight &&
         ef_raise_unless(ef_retune_ships(fight, ships, given_skill == Py_None ? NULL : &skill,
                                         has_model ? &design.model : NULL,
                                         has_gun ? &design.gun : NULL, &error),
                         &error);
    return ok ? Py_NewRef(Py_None) : NULL;
}

// In the order of Python's ShipExplanation. Each contact is five numbers.
static PyObject *explain_ship(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule = NULL;
    int ship = 0;
    const ef_fight *fight =
        PyArg_ParseTuple(arguments, "Oi", &capsule, &ship) ? idle_sky(capsule) : NULL;
    ef_error error;
    if (!fight || !ef_raise_unless(ef_check_tank(fight, ship, &error), &error)) {
        return NULL;
    }
    ef_contact_summary known[EF_CONTACTS];
    struct {
        double ship;
        ef_vec3 position;
        double seen;
    } rows[EF_CONTACTS];
    size_t count = ef_list_contacts(fight, (size_t)ship, known);
    for (size_t i = 0; i < count; i++) {
        rows[i].ship = known[i].unit;
        rows[i].position = known[i].position;
        rows[i].seen = known[i].is_seen;
    }
    ef_ship_explanation own = ef_explain_ship(fight, (size_t)ship);
    return Py_BuildValue("ss(ddd)y#iiissiidd", own.behavior, own.reason, own.goal.x, own.goal.y,
                         own.goal.z, rows, (Py_ssize_t)(count * sizeof *rows), own.target,
                         own.threat, own.rock, ef_move_stances[own.move], ef_fire_stances[own.fire],
                         own.hunts, own.escorts, own.priority, own.max_attackers);
}

// Replaces the fight's scene, or with no bytes gives it.
static PyObject *keep_scene(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule = NULL;
    const char *text = NULL;
    Py_ssize_t size = 0;
    ef_fight *fight =
        PyArg_ParseTuple(arguments, "Oy#", &capsule, &text, &size) ? idle_sky(capsule) : NULL;
    if (fight && size > 0) {
        fight->scene.count = 0;
        return EF_EXTEND(fight->scene, text, (size_t)size) ? PyBytes_FromString("")
                                                           : PyErr_NoMemory();
    }
    return fight ? PyBytes_FromStringAndSize(fight->scene.items, (Py_ssize_t)fight->scene.count)
                 : NULL;
}

static PyMethodDef methods[] = {
    {"think_of_ships", think_of_ships, METH_VARARGS,
     "think_of_ships(brain: object, dt: float, manual: bytes, ships: tuple[Any, ...], rocks: "
     "tuple[Any, ...] | None, rock_count: int, /) -> tuple[NDArray[Any], ...]"},
    {"report_ships", report_ships, METH_O,
     "report_ships(fight: object, /) -> tuple[NDArray[Any], ...]"},
    {"set_up_sky", set_up_sky, METH_NOARGS, "set_up_sky() -> object"},
    {"add_squadron", add_squadron, METH_VARARGS,
     "add_squadron(fight: object, /, *plan: object) -> bytes"},
    {"order_ships", order_ships, METH_VARARGS,
     "order_ships(fight: object, ships: bytes, orders: tuple[Any, ...], /) -> None"},
    {"retune_ships", retune_ships, METH_VARARGS,
     "retune_ships(fight: object, ships: bytes, /, *settings: object) -> None"},
    {"explain_ship", explain_ship, METH_VARARGS,
     "explain_ship(fight: object, ship: int, /) -> tuple[Any, ...]"},
    {"keep_scene", keep_scene, METH_VARARGS, "keep_scene(fight: object, scene: bytes, /) -> bytes"},
    {0},
};
const ef_exports ef_ships_exports = {NULL, methods};
