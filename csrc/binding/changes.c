// Changes to a running fight. Lists come as the bytes of dense arrays.
#include "binding/setup.h"

#include "fight/directing.h"

// A change that may prepare paths runs without the GIL, so nothing else may touch the fight.
static ef_interrupt begin_long_change(ef_fight *fight, ef_long_job *job) {
    fight->is_busy = true;
    return ef_begin_long_job(job);
}

static bool end_long_change(ef_fight *fight, ef_long_job *job, bool succeeded) {
    succeeded = ef_end_long_job(job, succeeded);
    fight->is_busy = false;
    return succeeded;
}

// Returns whether the fight took that very world, and not a copy with its destructibles marked.
static PyObject *set_world(PyObject *Py_UNUSED(module), PyObject *arguments) {
    ef_level *level = NULL;
    ef_fight *fight = ef_parse_call(arguments, EF_OF_TANKS, "O&", ef_read_level, &level);
    if (!fight) {
        return NULL;
    }
    ef_long_job job;
    bool ok = ef_set_level(fight, level, begin_long_change(fight, &job), &job.error);
    return end_long_change(fight, &job, ok) ? PyBool_FromLong(fight->battlefield.level == level)
                                            : NULL;
}

// These two write the new units' indices to an array of int32 that is long enough. The caller makes
// it, so that nothing can fail once they are in.
static PyObject *add_platoon(PyObject *Py_UNUSED(module), PyObject *arguments) {
    ef_platoon_plan plan = {0};
    PyArrayObject *tanks = NULL;
    ef_fight *fight = ef_parse_call(arguments, EF_OF_TANKS, "O&O!", ef_read_platoon_plan, &plan,
                                    &PyArray_Type, &tanks);
    if (!fight) {
        return NULL;
    }
    ef_long_job job;
    bool ok = ef_add_platoon(fight, &plan, PyArray_DATA(tanks), begin_long_change(fight, &job),
                             &job.error);
    return end_long_change(fight, &job, ok) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *add_squadron(PyObject *Py_UNUSED(module), PyObject *arguments) {
    ef_squadron_plan plan = {0};
    int32_t escort = -1;
    PyArrayObject *ships = NULL;
    ef_fight *fight = ef_parse_call(arguments, EF_OF_SHIPS, "O&iO!", ef_read_squadron_plan, &plan,
                                    &escort, &PyArray_Type, &ships);
    plan.orders.escort = escort < 0 ? NULL : &escort;
    ef_error error;
    return fight
               ? ef_conclude(ef_add_squadrons(fight, &plan, 1, PyArray_DATA(ships), &error), &error)
               : NULL;
}

static PyObject *remove_units(PyObject *Py_UNUSED(module), PyObject *arguments) {
    ef_unit_list units = {0};
    ef_fight *fight = ef_parse_call(arguments, EF_ANY_FIGHT, "O&", ef_read_unit_list, &units);
    ef_error error;
    return fight ? ef_conclude(ef_remove_units(fight, units, &error), &error) : NULL;
}

// Python passes NaN for a number that was left out, and -1 for a unit.
static const double *unless_nan(const double *number) {
    return isnan(*number) ? NULL : number;
}

static PyObject *give_orders(PyObject *Py_UNUSED(module), PyObject *arguments) {
    ef_unit_list units = {0};
    PyObject *route = NULL;
    int32_t target = -1, escort = -1;
    double face = EF_NAN;
    ef_fight *fight = ef_parse_call(arguments, EF_ANY_FIGHT, "O&Oii|d", ef_read_unit_list, &units,
                                    &route, &target, &escort, &face);
    ef_orders orders = {
        .target = target < 0 ? NULL : &target, escort < 0 ? NULL : &escort, unless_nan(&face)};
    ef_error error;
    return fight && ef_read_route(route, ef_has_tanks(fight) ? 2 : 3, &orders)
               ? ef_conclude(ef_give_orders(fight, units, &orders, &error), &error)
               : NULL;
}

static PyObject *set_relation(PyObject *Py_UNUSED(module), PyObject *arguments) {
    int team = 0, other = 0, relation = 0;
    ef_fight *fight = ef_parse_call(arguments, EF_ANY_FIGHT, "iii", &team, &other, &relation);
    ef_error error;
    return fight ? ef_conclude(ef_set_relation(fight, team, other, relation, &error), &error)
                 : NULL;
}

static PyObject *set_stance(PyObject *Py_UNUSED(module), PyObject *arguments) {
    ef_unit_list units = {0};
    int move = 0, fire = 0;
    ef_fight *fight =
        ef_parse_call(arguments, EF_ANY_FIGHT, "O&ii", ef_read_unit_list, &units, &move, &fire);
    ef_error error;
    return fight ? ef_conclude(ef_set_stance(fight, units, move, fire, &error), &error) : NULL;
}

static PyObject *set_priority(PyObject *Py_UNUSED(module), PyObject *arguments) {
    ef_unit_list units = {0};
    double priority = 0, most = 0;
    ef_fight *fight =
        ef_parse_call(arguments, EF_ANY_FIGHT, "O&dd", ef_read_unit_list, &units, &priority, &most);
    const double *rank = unless_nan(&priority), *limit = unless_nan(&most);
    ef_error error;
    return fight ? ef_conclude(ef_set_priority(fight, units, rank, limit, &error), &error) : NULL;
}

static PyObject *regroup(PyObject *Py_UNUSED(module), PyObject *arguments) {
    ef_unit_list units = {0};
    ef_fight *fight = ef_parse_call(arguments, EF_ANY_FIGHT, "O&", ef_read_unit_list, &units);
    ef_error error;
    return fight ? ef_conclude(ef_regroup(fight, units, &error), &error) : NULL;
}

// Settings that may be None, and a converter for them. `row` becomes NULL if they are.
typedef struct {
    const ef_layout *layout;
    void *row;
} optional_settings;

static int read_optional(PyObject *settings, void *place) {
    optional_settings *own = place;
    own->row = settings == Py_None ? NULL : own->row;
    return !own->row || ef_read_settings(settings, own->layout, own->row);
}

static PyObject *retune(PyObject *Py_UNUSED(module), PyObject *arguments) {
    ef_unit_list tanks = {0};
    optional_settings skill = {&ef_skill_layout, &(ef_skill){0}};
    optional_settings tactics = {&ef_tactics_layout, &(ef_tactics){0}};
    optional_settings doctrine = {&ef_doctrine_layout, &(ef_doctrine){0}};
    optional_settings tank = {&ef_tank_layout, &(ef_tank_design){0}};
    ef_fight *fight = ef_parse_call(arguments, EF_OF_TANKS, "O&O&O&O&O&", ef_read_unit_list, &tanks,
                                    read_optional, &skill, read_optional, &tactics, read_optional,
                                    &doctrine, read_optional, &tank);
    ef_tuning tuning = {skill.row, tactics.row, doctrine.row, tank.row};
    ef_error error;
    return fight ? ef_conclude(ef_retune(fight, tanks, tuning, &error), &error) : NULL;
}

static PyObject *retune_ships(PyObject *Py_UNUSED(module), PyObject *arguments) {
    ef_unit_list ships = {0};
    ef_ship_design design = {0};
    optional_settings skill = {&ef_skill_layout, &(ef_skill){0}};
    int has_model = 0, has_gun = 0;
    ef_fight *fight = ef_parse_call(
        arguments, EF_OF_SHIPS, "O&O&O&pp", ef_read_unit_list, &ships, read_optional, &skill,
        read_optional, &(optional_settings){&ef_fighter_layout, &design}, &has_model, &has_gun);
    const ef_flight_model *model = has_model ? &design.model : NULL;
    const ef_machine_gun *gun = has_gun ? &design.gun : NULL;
    ef_error error;
    return fight ? ef_conclude(ef_retune_ships(fight, ships, skill.row, model, gun, &error), &error)
                 : NULL;
}

static PyObject *report_noise(PyObject *Py_UNUSED(module), PyObject *arguments) {
    ef_vec2 at = {0, 0};
    double radius = 0;
    int team = 0;
    ef_fight *fight = ef_parse_call(arguments, EF_OF_TANKS, "(dd)di", &at.x, &at.y, &radius, &team);
    ef_error error;
    return fight ? ef_conclude(ef_report_noise(fight, at, radius, team, &error), &error) : NULL;
}

// Each value is None, or has a row for each tank.
static PyObject *set_tank_states(PyObject *Py_UNUSED(module), PyObject *arguments) {
    ef_unit_list tanks = {0};
    ef_tank_states states = {0};
    Py_ssize_t size = 0;
    ef_fight *fight = ef_parse_call(arguments, EF_BATTLE, "O&z#z#z#z#", ef_read_unit_list, &tanks,
                                    &states.positions, &size, &states.headings, &size,
                                    &states.healths, &size, &states.visibilities, &size);
    ef_error error;
    return fight ? ef_conclude(ef_set_tank_states(fight, tanks, states, &error), &error) : NULL;
}

PyMethodDef ef_changes_methods[] = {
    EF_METHOD(set_world, "(fight: object, world: object, /) -> bool"),
    EF_METHOD(add_platoon, "(fight: object, plan: object, tanks: NDArray[Any], /) -> None"),
    EF_METHOD(add_squadron,
              "(fight: object, plan: object, escort: int, ships: NDArray[Any], /) -> None"),
    EF_METHOD(remove_units, "(fight: object, units: bytes, /) -> None"),
    EF_METHOD(give_orders,
              "(fight: object, units: bytes, route: tuple[bytes, bytes, int], target: int, "
              "escort: int, face: float = ..., /) -> None"),
    EF_METHOD(set_relation, "(fight: object, team: int, other: int, relation: int, /) -> None"),
    EF_METHOD(set_stance, "(fight: object, units: bytes, move: int, fire: int, /) -> None"),
    EF_METHOD(set_priority,
              "(fight: object, units: bytes, priority: float, most: float, /) -> None"),
    EF_METHOD(regroup, "(fight: object, units: bytes, /) -> None"),
    EF_METHOD(retune, "(fight: object, tanks: bytes, /, *settings: object) -> None"),
    EF_METHOD(retune_ships, "(fight: object, ships: bytes, /, *settings: object) -> None"),
    EF_METHOD(report_noise,
              "(fight: object, at: tuple[float, float], radius: float, team: int, /) -> None"),
    EF_METHOD(set_tank_states, "(battle: object, tanks: bytes, /, *values: bytes | None) -> None"),
    {0},
};
