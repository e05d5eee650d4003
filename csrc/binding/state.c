// Makes simulations from arrays, and gives their state back as arrays, all by the field tables.
#include "binding/fight.h"

enum { MAX_ROWS = 1 << 24 };

static const int numpy_types[] = {
    [EF_REAL] = NPY_DOUBLE, [EF_INT] = NPY_INT32, [EF_FLAG] = NPY_BOOL, [EF_BITS] = NPY_UINT64};

// A converter for PyArg_ParseTuple, from a name.
static int read_simulator(PyObject *name, void *simulator) {
    const char *text = PyUnicode_AsUTF8AndSize(name, NULL);
    *(const ef_simulator **)simulator = text ? ef_simulator_named(text) : NULL;
    return text && (*(const ef_simulator **)simulator ||
                    PyErr_Format(PyExc_ValueError, "there is no simulator called %.80s", text));
}

static PyObject *list_names(const char *const *names) {
    PyObject *list = PyList_New(0);
    for (; list && names && *names; names++) {
        ef_append(&list, PyUnicode_FromString(*names));
    }
    return list;
}

// In the order of Python's Field.
static PyObject *describe_field(const ef_layout *layout, const ef_field *field) {
    ef_field_range range = ef_range_of(field, 0);
    return Py_BuildValue("ssNnNNnNNzddNziid", layout->name, field->name,
                         PyArray_DescrFromType(numpy_types[field->type]),
                         (Py_ssize_t)ef_field_width(field), list_names(field->labels),
                         ef_to_bytes(field->initial, field->initial_count * sizeof(double)),
                         (Py_ssize_t)field->offset, PyBool_FromLong(field->flags & EF_SETTING),
                         PyBool_FromLong(field->flags & EF_RECORDED), field->indexes, range.low,
                         range.high, PyBool_FromLong(field->flags & EF_MAYBE_NAN), field->expected,
                         field->length_power, field->since, field->before);
}

static PyObject *describe_simulator(PyObject *Py_UNUSED(module), PyObject *name) {
    const ef_simulator *simulator = NULL;
    PyObject *fields = read_simulator(name, (void *)&simulator) ? PyList_New(0) : NULL;
    for (size_t table = 0; fields && table < ef_table_count(simulator); table++) {
        const ef_layout *layout = ef_layout_of(simulator, table);
        for (size_t i = 0; fields && i < layout->field_count; i++) {
            ef_append(&fields, describe_field(layout, &layout->fields[i]));
        }
    }
    return fields ? Py_BuildValue("NN", fields, list_names(simulator->event_kinds)) : NULL;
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
                       !ef_field_admits(field, dense, table->count,
                                        ef_indexed_rows(simulation, field))) {
                PyErr_Format(PyExc_ValueError, "%s of the %s has a value that is out of range",
                             field->name, table->layout->name);
                return false;
            }
        }
    }
    return true;
}

// A field that was left out must have a valid initial value, or stepping would not be safe. All of
// its rows are alike.
static bool has_every_field(const ef_simulation *simulation) {
    for (size_t index = 0; index < simulation->table_count; index++) {
        const ef_table *table = &simulation->tables[index];
        for (size_t i = 0; table->count > 0 && i < table->layout->field_count; i++) {
            const ef_field *field = &table->layout->fields[i];
            const char *first = (const char *)table->rows + field->offset;
            if (!ef_field_admits(field, first, 1, ef_indexed_rows(simulation, field))) {
                return PyErr_Format(PyExc_ValueError, "%s of the %s is missing", field->name,
                                    table->layout->name);
            }
        }
    }
    return true;
}

static PyObject *restore_fight(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const ef_simulator *simulator = NULL;
    PyObject *counts = NULL, *values = NULL, *world = NULL;
    const char *teams = NULL, *events = NULL;
    Py_ssize_t team_bytes = 0, event_bytes = 0;
    ef_level *level = NULL;
    if (!PyArg_ParseTuple(arguments, "O&O!O!Oy#y#", read_simulator, &simulator, &PyTuple_Type,
                          &counts, &PyDict_Type, &values, &world, &teams, &team_bytes, &events,
                          &event_bytes) ||
        (world != Py_None && !ef_read_level(world, (void *)&level))) {
        return NULL;
    }
    ef_fight fight = {create_tables(simulator, counts), {level ? ef_share_level(level) : NULL}};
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
    PyObject *values = NULL;
    const ef_fight *fight = ef_parse_call(arguments, EF_ANY_FIGHT, "O!", &PyDict_Type, &values);
    return fight && write_fields(fight->simulation, values, EF_CONTROL) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *read_field(PyObject *Py_UNUSED(module), PyObject *arguments) {
    Py_ssize_t number = 0;
    size_t index = 0;
    const ef_fight *fight = ef_parse_call(arguments, EF_ANY_FIGHT, "n", &number);
    const ef_field *field = fight ? find_field(fight->simulation, (size_t)number, &index) : NULL;
    const ef_table *table = field ? &fight->simulation->tables[index] : NULL;
    PyObject *bytes = table ? ef_to_bytes(NULL, table->count * field->bytes) : NULL;
    if (bytes) {
        ef_read_field(table, field, PyBytes_AsString(bytes));
    }
    return bytes;
}

static PyObject *count_rows(PyObject *Py_UNUSED(module), PyObject *capsule) {
    const ef_fight *fight = ef_idle_fight(capsule, EF_ANY_FIGHT);
    PyObject *counts = fight ? PyList_New(0) : NULL;
    for (size_t i = 0; counts && i < fight->simulation->table_count; i++) {
        ef_append(&counts, PyLong_FromSize_t(fight->simulation->tables[i].count));
    }
    return counts;
}

PyMethodDef ef_state_methods[] = {
    EF_METHOD_OF_ONE(count_rows, "(simulation: object, /) -> list[int]"),
    EF_METHOD_OF_ONE(describe_simulator,
                     "(name: str, /) -> tuple[list[tuple[Any, ...]], list[str]]"),
    EF_METHOD(restore_fight, "(kind: str, counts: tuple[int, ...], values: dict[int, bytes], "
                             "world: object, teams: bytes, events: bytes, /) -> object"),
    EF_METHOD(write_controls, "(simulation: object, values: dict[int, bytes], /) -> None"),
    EF_METHOD(read_field, "(simulation: object, number: int, /) -> bytes"),
    {0},
};
