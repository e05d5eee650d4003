// What Python asks of a battle or a brain, beyond the fields of its tables.
#include "binding/fight.h"

#include "fight/reading.h"

static PyObject *read_world(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule = NULL;
    int as_given = 0;
    const ef_fight *fight =
        PyArg_ParseTuple(arguments, "Op", &capsule, &as_given) ? ef_idle_tank_fight(capsule) : NULL;
    if (!fight) {
        return NULL;
    }
    ef_error error;
    ef_level *level =
        as_given ? ef_share_level(fight->battlefield.level) : ef_current_level(fight, &error);
    return ef_raise_unless(level, &error) ? ef_wrap_level(level) : NULL;
}

static PyObject *events_since(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule = NULL;
    double time = 0;
    const ef_fight *fight =
        PyArg_ParseTuple(arguments, "Od", &capsule, &time) ? ef_idle_fight(capsule) : NULL;
    if (!fight) {
        return NULL;
    }
    ef_event_span span = ef_events_since(fight, time);
    return PyBytes_FromStringAndSize((const char *)span.items,
                                     (Py_ssize_t)(span.count * sizeof(ef_event)));
}

static PyObject *list_contacts(const ef_fight *fight, size_t tank) {
    ef_contact_summary contacts[EF_CONTACTS];
    size_t count = ef_list_contacts(fight, tank, contacts);
    PyObject *rows = PyList_New((Py_ssize_t)count);
    for (size_t i = 0; rows && i < count; i++) {
        const ef_contact_summary *own = &contacts[i];
        PyObject *row = Py_BuildValue("iddii", own->unit, own->position.x, own->position.y,
                                      own->is_seen, own->is_heard);
        if (!row || PyList_SetItem(rows, (Py_ssize_t)i, row) < 0) {
            Py_CLEAR(rows);
        }
    }
    return rows;
}

// In the order of Python's CrewView.
static PyObject *explain(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule = NULL;
    int tank = 0;
    ef_fight *fight =
        PyArg_ParseTuple(arguments, "Oi", &capsule, &tank) ? ef_idle_tank_fight(capsule) : NULL;
    ef_error error;
    if (!fight || !ef_raise_unless(ef_check_tank(fight, tank, &error), &error)) {
        return NULL;
    }
    fight->simulation->logs_notes = true; // So that later explanations have the searches for cover.
    ef_explanation own = ef_explain(fight, (size_t)tank);
    ef_vec2 at = ef_fight_unit(fight, (size_t)tank).position;
    ef_event_span cover = ef_latest_cover_notes(fight, (size_t)tank);
    return Py_BuildValue(
        "s(dd)(dd)y#i(dd)Nddi(iiiidddd)y#", ef_behavior_names[own.behavior], at.x, at.y, own.goal.x,
        own.goal.y, own.path, (Py_ssize_t)(own.path_count * sizeof(ef_vec2)), own.target, own.aim.x,
        own.aim.y, list_contacts(fight, (size_t)tank), own.escape_heading, own.escape_gap,
        own.has_given_up, (int)own.move, (int)own.fire, own.hunts, own.escorts, own.face,
        own.priority, own.max_attackers, own.awareness,
        cover.count ? (const char *)cover.items : "", (Py_ssize_t)(cover.count * sizeof(ef_event)));
}

// Each of a row's fields, as bytes.
static PyObject *list_fields(const ef_layout *layout, const void *row) {
    PyObject *values = PyList_New((Py_ssize_t)layout->field_count);
    for (size_t i = 0; values && i < layout->field_count; i++) {
        const ef_field *field = &layout->fields[i];
        PyObject *bytes =
            PyBytes_FromStringAndSize((const char *)row + field->offset, (Py_ssize_t)field->bytes);
        if (!bytes || PyList_SetItem(values, (Py_ssize_t)i, bytes) < 0) {
            Py_CLEAR(values);
        }
    }
    return values;
}

static PyObject *read_settings(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule = NULL;
    int tank = 0;
    const ef_fight *fight =
        PyArg_ParseTuple(arguments, "Oi", &capsule, &tank) ? ef_idle_tank_fight(capsule) : NULL;
    ef_error error;
    if (!fight || !ef_raise_unless(ef_check_tank(fight, tank, &error), &error)) {
        return NULL;
    }
    const ef_crew *crew = &ef_battle_of(fight)->brain.crews[tank];
    return Py_BuildValue("NNNN", list_fields(&ef_skill_layout, crew->skill),
                         list_fields(&ef_tactics_layout, crew->platoon->tactics),
                         list_fields(&ef_doctrine_layout, crew->platoon->doctrine),
                         list_fields(&ef_tank_layout, crew->design));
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

static PyMethodDef methods[] = {
    {"read_world", read_world, METH_VARARGS,
     "read_world(fight: object, as_given: bool, /) -> object"},
    {"events_since", events_since, METH_VARARGS,
     "events_since(fight: object, time: float, /) -> bytes"},
    {"explain", explain, METH_VARARGS, "explain(fight: object, tank: int, /) -> tuple[Any, ...]"},
    {"read_settings", read_settings, METH_VARARGS,
     "read_settings(fight: object, tank: int, /) -> tuple[list[bytes], ...]"},
    {"describe_behaviors", describe_behaviors, METH_O,
     "describe_behaviors(of_ships: bool, /) -> dict[str, tuple[Any, ...]]"},
    {0},
};
const ef_exports ef_reading_exports = {NULL, methods};
