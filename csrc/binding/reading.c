// What Python asks of a fight, beyond the fields of its tables.
#include "binding/fight.h"

#include "fight/reading.h"

static PyObject *read_world(PyObject *Py_UNUSED(module), PyObject *arguments) {
    int as_given = 0;
    const ef_fight *fight = ef_parse_call(arguments, EF_OF_TANKS, "p", &as_given);
    if (!fight) {
        return NULL;
    }
    ef_error error;
    ef_level *level =
        as_given ? ef_share_level(fight->battlefield.level) : ef_current_level(fight, &error);
    return ef_raise_unless(level, &error) ? ef_wrap_level(level) : NULL;
}

static PyObject *events_since(PyObject *Py_UNUSED(module), PyObject *arguments) {
    double time = 0;
    const ef_fight *fight = ef_parse_call(arguments, EF_ANY_FIGHT, "d", &time);
    ef_event_span span = fight ? ef_events_since(fight, time) : (ef_event_span){0};
    return fight ? ef_to_bytes(span.items, span.count * sizeof(ef_event)) : NULL;
}

// For a method that takes a fight and one of its units.
static ef_fight *parse_unit(PyObject *arguments, unsigned kinds, int *unit) {
    ef_fight *fight = ef_parse_call(arguments, kinds, "i", unit);
    ef_error error;
    return fight && ef_raise_unless(ef_check_index(fight, *unit, &error), &error) ? fight : NULL;
}

// With the columns of an explanation's contacts.
static PyObject *list_contacts(const ef_fight *fight, size_t unit) {
    ef_contact_summary contacts[EF_CONTACTS];
    size_t count = ef_list_contacts(fight, unit, contacts);
    PyObject *rows = PyList_New(0);
    for (const ef_contact_summary *own = contacts; rows && own < contacts + count; own++) {
        ef_vec3 at = own->position;
        ef_append(&rows,
                  ef_has_tanks(fight)
                      ? Py_BuildValue("iddii", own->unit, at.x, at.y, own->is_seen, own->is_heard)
                      : Py_BuildValue("idddi", own->unit, at.x, at.y, at.z, own->is_seen));
    }
    return rows;
}

// In the order of Python's CrewView.
static PyObject *explain(PyObject *Py_UNUSED(module), PyObject *arguments) {
    int tank = 0;
    ef_fight *fight = parse_unit(arguments, EF_OF_TANKS, &tank);
    if (!fight) {
        return NULL;
    }
    fight->simulation->logs_notes = true; // So that later explanations have the searches for cover.
    ef_explanation own = ef_explain(fight, (size_t)tank);
    ef_vec2 at = ef_fight_unit(fight, (size_t)tank).position;
    ef_event_span cover = ef_latest_cover_notes(fight, (size_t)tank);
    return Py_BuildValue("s(dd)(dd)y#i(dd)Nddi(iiiidddd)N", ef_behavior_names[own.behavior], at.x,
                         at.y, own.goal.x, own.goal.y, own.path,
                         (Py_ssize_t)(own.path_count * sizeof(ef_vec2)), own.target, own.aim.x,
                         own.aim.y, list_contacts(fight, (size_t)tank), own.escape_heading,
                         own.escape_gap, own.has_given_up, (int)own.move, (int)own.fire, own.hunts,
                         own.escorts, own.face, own.priority, own.max_attackers, own.awareness,
                         ef_to_bytes(cover.items, cover.count * sizeof(ef_event)));
}

// In the order of Python's ShipExplanation.
static PyObject *explain_ship(PyObject *Py_UNUSED(module), PyObject *arguments) {
    int ship = 0;
    const ef_fight *fight = parse_unit(arguments, EF_OF_SHIPS, &ship);
    if (!fight) {
        return NULL;
    }
    ef_ship_explanation own = ef_explain_ship(fight, (size_t)ship);
    return Py_BuildValue("ss(ddd)Niiissiidd", own.behavior, own.reason, own.goal.x, own.goal.y,
                         own.goal.z, list_contacts(fight, (size_t)ship), own.target, own.threat,
                         own.rock, ef_move_stances[own.move], ef_fire_stances[own.fire], own.hunts,
                         own.escorts, own.priority, own.max_attackers);
}

// Each is a row of its table.
static PyObject *read_settings(PyObject *Py_UNUSED(module), PyObject *arguments) {
    int tank = 0;
    const ef_fight *fight = parse_unit(arguments, EF_OF_TANKS, &tank);
    if (!fight) {
        return NULL;
    }
    const ef_crew *crew = &ef_battle_of(fight)->brain.crews[tank];
    return Py_BuildValue("NNNN", ef_to_bytes(crew->skill, sizeof(ef_skill)),
                         ef_to_bytes(crew->platoon->tactics, sizeof(ef_tactics)),
                         ef_to_bytes(crew->platoon->doctrine, sizeof(ef_doctrine)),
                         ef_to_bytes(crew->design, sizeof(ef_tank_design)));
}

static PyObject *describe_behaviors(PyObject *Py_UNUSED(module), PyObject *of_ships) {
    static const char *const moods[] = {"still", "moving", "fighting", "evading", "gone"};
    bool has_ships = of_ships == Py_True;
    const char *const *names = has_ships ? ef_ship_behavior_names : ef_behavior_names;
    PyObject *behaviors = PyDict_New();
    for (int32_t i = 0; behaviors && names[i]; i++) {
        const ef_behavior_info *info =
            has_ships ? &ef_ship_behaviors[i]->info : ef_behavior_infos[i];
        PyObject *words =
            Py_BuildValue("sssNs", info->title, moods[info->mood], info->reason,
                          PyBool_FromLong(!has_ships && ef_has_trait(i, EF_SHOWS_COVER)),
                          has_ships ? "" : ef_reason_for(info, true));
        if (!words || PyDict_SetItemString(behaviors, names[i], words) < 0) {
            Py_CLEAR(behaviors);
        }
        Py_XDECREF(words);
    }
    return behaviors;
}

PyMethodDef ef_reading_methods[] = {
    EF_METHOD(read_world, "(fight: object, as_given: bool, /) -> object"),
    EF_METHOD(events_since, "(fight: object, time: float, /) -> bytes"),
    EF_METHOD(explain, "(fight: object, tank: int, /) -> tuple[Any, ...]"),
    EF_METHOD(explain_ship, "(fight: object, ship: int, /) -> tuple[Any, ...]"),
    EF_METHOD(read_settings, "(fight: object, tank: int, /) -> tuple[bytes, ...]"),
    EF_METHOD_OF_ONE(describe_behaviors, "(of_ships: bool, /) -> dict[str, tuple[Any, ...]]"),
    {0},
};
