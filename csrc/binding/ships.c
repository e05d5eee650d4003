// Ships, Rocks and Stick, on their way between Python and a fight of ships. A game makes these
// calls in every frame, so they convert in C.
#include "binding/records.h"
#include "binding/setup.h"

#include "fight/sky_frame.h"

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

static ef_rock *read_rocks(PyObject *values, size_t count) {
    ef_rock *rocks = count <= EF_MAX_ROCKS ? malloc((count + 1) * sizeof *rocks) : NULL;
    bool is_whole = PyTuple_GetItem(values, 2) != Py_None && PyTuple_GetItem(values, 3) != Py_None;
    for (size_t i = 0; rocks && !is_whole && i < count; i++) {
        rocks[i] = (ef_rock){.orientation.w = 1};
    }
    if (ef_read_members(values, rock_members, EF_COUNT_OF(rock_members),
                        EF_RECORDS(rocks, count))) {
        return rocks;
    }
    free(rocks);
    return NULL;
}

static PyObject *think_of_ships(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *ship_values = NULL, *rock_values = NULL;
    ef_sky_frame frame = {0};
    ef_unit_list manual = {0};
    ef_fight *fight =
        ef_parse_call(arguments, EF_SHIP_BRAIN, "dO&O!On", &frame.dt, ef_read_unit_list, &manual,
                      &PyTuple_Type, &ship_values, &rock_values, &frame.rock_count);
    size_t count = fight ? ef_unit_count(fight) : 0;
    ef_ship_report *ships = fight ? malloc((count + 1) * sizeof *ships) : NULL;
    if (!ships) {
        return fight ? PyErr_NoMemory() : NULL;
    }
    for (size_t i = 0; i < count; i++) {
        ships[i] = (ef_ship_report){.hit_from = EF_NOWHERE3};
    }
    ef_rock *rocks = NULL;
    ef_error error;
    bool ok =
        ef_read_members(ship_values, ship_members, EF_COUNT_OF(ship_members),
                        EF_RECORDS(ships, count)) &&
        (rock_values == Py_None || (rocks = read_rocks(rock_values, frame.rock_count)) != NULL) &&
        ef_is_still_idle(arguments, count) &&
        ef_raise_unless(ef_check_indices(fight, manual, true, &error), &error);
    if (ok) {
        for (size_t i = 0; i < manual.count; i++) {
            ships[manual.indices[i]].manual = true;
        }
        frame.ships = ships;
        frame.rocks = rocks;
        frame.has_velocity = PyTuple_GetItem(ship_values, 2) != Py_None;
        frame.has_health = PyTuple_GetItem(ship_values, 3) != Py_None;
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
    const ef_fight *fight = ef_idle_fight(capsule, EF_OF_SHIPS);
    size_t count = fight ? ef_unit_count(fight) : 0;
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

PyMethodDef ef_ships_methods[] = {
    EF_METHOD(think_of_ships,
              "(brain: object, dt: float, manual: bytes, ships: tuple[Any, ...], rocks: tuple[Any, "
              "...] | None, rock_count: int, /) -> tuple[NDArray[Any], ...]"),
    EF_METHOD_OF_ONE(report_ships, "(fight: object, /) -> tuple[NDArray[Any], ...]"),
    {0},
};
