// Makes simulations from arrays, and gives their state back as arrays, all by the field tables.
#include "binding/fight.h"

enum { MAX_ROWS = 1 << 24 };

static const int numpy_types[] = {
    [EF_REAL] = NPY_DOUBLE, [EF_INT] = NPY_INT32, [EF_FLAG] = NPY_BOOL, [EF_BITS] = NPY_UINT64};

static PyObject *tuple_of_names(const char *const *names) {
    Py_ssize_t count = 0;
    while (names && names[count]) {
        count++;
    }
    PyObject *tuple = PyTuple_New(count);
    for (Py_ssize_t i = 0; tuple && i < count; i++) {
        PyObject *name = PyUnicode_FromString(names[i]);
        if (!name || PyTuple_SetItem(tuple, i, name) < 0) {
            Py_CLEAR(tuple);
        }
    }
    return tuple;
}

static PyObject *initial_values(const ef_field *field) {
    PyObject *tuple = PyTuple_New((Py_ssize_t)field->initial_count);
    for (size_t i = 0; tuple && i < field->initial_count; i++) {
        PyObject *number = PyFloat_FromDouble(field->initial[i]);
        if (!number || PyTuple_SetItem(tuple, (Py_ssize_t)i, number) < 0) {
            Py_CLEAR(tuple);
        }
    }
    return tuple;
}

static PyObject *describe_simulator(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *name = NULL;
    const ef_simulator *simulator =
        PyArg_ParseTuple(arguments, "s", &name) ? ef_find_simulator(name) : NULL;
    PyObject *fields = simulator ? PyList_New(0) : NULL;
    for (size_t table = 0; fields && table < ef_table_count(simulator); table++) {
        const ef_layout *layout = ef_layout_of(simulator, table);
        for (const ef_field *field = layout->fields;
             fields && field < layout->fields + layout->field_count; field++) {
            ef_field_range range = ef_range_of(field, 0);
            PyObject *row = Py_BuildValue(
                "ssNniiNzddNNziid", layout->name, field->name,
                PyArray_DescrFromType(numpy_types[field->type]), (Py_ssize_t)ef_field_width(field),
                field->flags & EF_SETTING, field->flags & EF_RECORDED,
                tuple_of_names(field->labels), field->indexes, range.low, range.high,
                PyBool_FromLong(field->flags & EF_MAYBE_NAN), initial_values(field),
                field->expected, field->length_power, field->since, field->before);
            if (!row || PyList_Append(fields, row) < 0) {
                Py_CLEAR(fields);
            }
            Py_XDECREF(row);
        }
    }
    return fields ? Py_BuildValue("NN", fields, tuple_of_names(simulator->event_kinds)) : NULL;
}

static ef_simulation *create_tables(const ef_simulator *simulator, PyObject *row_counts) {
    size_t counts[EF_MAX_TABLES] = {0};
    for (size_t i = 0; i < ef_table_count(simulator); i++) {
        PyObject *count = PyTuple_GetItem(row_counts, (Py_ssize_t)i);
        counts[i] = count ? PyLong_AsSize_t(count) : SIZE_MAX;
        if (counts[i] > MAX_ROWS) {
            PyErr_Format(PyExc_ValueError, "a simulation's %s must number from 0 to %d",
                         ef_layout_of(simulator, i)->name, MAX_ROWS);
            return NULL;
        }
    }
    ef_simulation *simulation = ef_create_simulation(simulator, counts, (ef_site){0});
    return simulation ? simulation : (void *)PyErr_NoMemory();
}

// Fields are numbered through all the tables, in the order that describe_simulator lists them.
static const ef_field *find_field(const ef_simulation *simulation, size_t number, size_t *table) {
    for (*table = 0; *table < simulation->table_count; ++*table) {
        const ef_layout *layout = simulation->tables[*table].layout;
        if (number < layout->field_count) {
            return &layout->fields[number];
        }
        number -= layout->field_count;
    }
    PyErr_SetString(PyExc_ValueError, "the simulation has no such field");
    return NULL;
}

// `values` maps field numbers to dense bytes. Nothing is written unless all of them are valid.
static bool write_fields(ef_simulation *simulation, PyObject *values, unsigned required_flags) {
    for (int writing = 0; writing < 2; writing++) {
        PyObject *number = NULL;
        PyObject *bytes = NULL;
        for (Py_ssize_t position = 0; PyDict_Next(values, &position, &number, &bytes);) {
            size_t index = 0;
            const ef_field *field = find_field(simulation, PyLong_AsSize_t(number), &index);
            const char *dense = field ? PyBytes_AsString(bytes) : NULL;
            if (!dense) {
                return false;
            }
            ef_table *table = &simulation->tables[index];
            if (writing) {
                ef_write_field(table, field, dense);
            } else if ((field->flags & required_flags) != required_flags ||
                       (size_t)PyBytes_Size(bytes) != table->count * field->bytes ||
                       !ef_simulation_admits(simulation, index, field, dense)) {
                PyErr_Format(PyExc_ValueError, "%s of the %s has a value that is out of range",
                             field->name, table->layout->name);
                return false;
            }
        }
    }
    return true;
}

static PyObject *read_bytes(const ef_table *table, const ef_field *field) {
    PyObject *bytes = PyBytes_FromStringAndSize(NULL, (Py_ssize_t)(table->count * field->bytes));
    if (bytes) {
        ef_read_field(table, field, PyBytes_AsString(bytes));
    }
    return bytes;
}

// A field that was left out must have a valid initial value, or stepping would not be safe.
static bool has_every_field(const ef_simulation *simulation) {
    for (size_t index = 0; index < simulation->table_count; index++) {
        const ef_table *table = &simulation->tables[index];
        for (const ef_field *field = table->layout->fields;
             field < table->layout->fields + table->layout->field_count; field++) {
            PyObject *bytes = read_bytes(table, field);
            if (bytes && !ef_simulation_admits(simulation, index, field, PyBytes_AsString(bytes))) {
                PyErr_Format(PyExc_ValueError, "%s of the %s is missing", field->name,
                             table->layout->name);
            }
            Py_XDECREF(bytes);
            if (PyErr_Occurred()) {
                return false;
            }
        }
    }
    return true;
}

static PyObject *restore_fight(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *name = NULL;
    PyObject *counts = NULL;
    PyObject *values = NULL;
    PyObject *world = NULL;
    const char *teams = NULL;
    const char *events = NULL;
    Py_ssize_t team_bytes = 0;
    Py_ssize_t event_bytes = 0;
    ef_level *level = NULL;
    if (!PyArg_ParseTuple(arguments, "sO!O!Oy#y#", &name, &PyTuple_Type, &counts, &PyDict_Type,
                          &values, &world, &teams, &team_bytes, &events, &event_bytes) ||
        (world != Py_None && !ef_read_level(world, (void *)&level))) {
        return NULL;
    }
    const ef_simulator *simulator = ef_find_simulator(name);
    ef_fight fight = {simulator ? create_tables(simulator, counts) : NULL,
                      {level ? ef_share_level(level) : NULL}};
    bool ok = fight.simulation && write_fields(fight.simulation, values, 0) &&
              has_every_field(fight.simulation);
    if (ok) {
        size_t event_count = (size_t)event_bytes / sizeof(ef_event);
        ef_long_job job;
        ef_interrupt interrupt = ef_begin_long_job(&job);
        ok =
            ef_check_memory(&job.error, EF_EXTEND(fight.simulation->events, events, event_count)) &&
            ef_read_teams(&fight.teams, teams, (size_t)team_bytes, &job.error) &&
            ef_open_fight(&fight, interrupt, &job.error);
        ok = ef_end_long_job(&job, ok);
    }
    return ef_wrap_fight(ok, &fight);
}

static PyObject *write_controls(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule = NULL;
    PyObject *values = NULL;
    ef_simulation *simulation = PyArg_ParseTuple(arguments, "OO!", &capsule, &PyDict_Type, &values)
                                    ? ef_idle_simulation(capsule)
                                    : NULL;
    return simulation && write_fields(simulation, values, EF_CONTROL) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *read_field(PyObject *Py_UNUSED(module), PyObject *arguments) {
    PyObject *capsule = NULL;
    Py_ssize_t number = 0;
    size_t table = 0;
    ef_simulation *simulation =
        PyArg_ParseTuple(arguments, "On", &capsule, &number) ? ef_idle_simulation(capsule) : NULL;
    const ef_field *field = simulation ? find_field(simulation, (size_t)number, &table) : NULL;
    return field ? read_bytes(&simulation->tables[table], field) : NULL;
}

static PyObject *count_rows(PyObject *Py_UNUSED(module), PyObject *capsule) {
    const ef_simulation *simulation = ef_idle_simulation(capsule);
    PyObject *counts = simulation ? PyTuple_New((Py_ssize_t)simulation->table_count) : NULL;
    for (size_t i = 0; counts && i < simulation->table_count; i++) {
        PyObject *count = PyLong_FromSize_t(simulation->tables[i].count);
        if (!count || PyTuple_SetItem(counts, (Py_ssize_t)i, count) < 0) {
            Py_CLEAR(counts);
        }
    }
    return counts;
}

static PyMethodDef methods[] = {
    {"count_rows", count_rows, METH_O, "count_rows(simulation: object, /) -> tuple[int, ...]"},
    {"describe_simulator", describe_simulator, METH_VARARGS,
     "describe_simulator(name: str, /) -> tuple[list[tuple[Any, ...]], tuple[str, ...]]"},
    {"restore_fight", restore_fight, METH_VARARGS,
     "restore_fight(kind: str, counts: tuple[int, ...], values: dict[int, bytes], world: object, "
     "teams: bytes, events: bytes, /) -> object"},
    {"write_controls", write_controls, METH_VARARGS,
     "write_controls(simulation: object, values: dict[int, bytes], /) -> None"},
    {"read_field", read_field, METH_VARARGS,
     "read_field(simulation: object, number: int, /) -> bytes"},
    {0},
};
const ef_exports ef_state_exports = {NULL, methods};
