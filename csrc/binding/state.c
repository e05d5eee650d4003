// Makes simulations from arrays, and gives their state back as arrays, all by the field tables.
#include "binding/simulation.h"

#include "batch/path.h"
#include "batch/world.h"
#include "dogfight/dogfight.h"
#include "tank/battle/battle.h"

enum { MAX_ROWS = 1 << 24 };

static const int numpy_types[] = {
    [EF_REAL] = NPY_DOUBLE, [EF_INT] = NPY_INT32, [EF_FLAG] = NPY_BOOL, [EF_BITS] = NPY_UINT64};

const ef_simulator *ef_find_simulator(const char *name) {
    static const ef_simulator *const simulators[] = {&ef_battle_simulator, &ef_brain_simulator,
                                                     &ef_dogfight_simulator};
    for (size_t i = 0; i < EF_COUNT_OF(simulators); i++) {
        if (strcmp(simulators[i]->name, name) == 0) {
            return simulators[i];
        }
    }
    PyErr_Format(PyExc_ValueError, "there is no simulator called %.80s", name);
    return NULL;
}

ef_simulation *ef_idle_simulation(PyObject *capsule) {
    ef_simulation *simulation = PyCapsule_GetPointer(capsule, EF_SIMULATION_CAPSULE);
    if (simulation && ((ef_keeper *)PyCapsule_GetContext(capsule))->busy) {
        PyErr_SetString(PyExc_RuntimeError, "this simulation is in the middle of a step; give "
                                            "each thread its own copy");
        return NULL;
    }
    return simulation;
}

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

static PyObject *describe_simulator(PyObject *module, PyObject *arguments) {
    (void)module;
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

static void destroy_simulation(PyObject *capsule) {
    ef_keeper *keeper = PyCapsule_GetContext(capsule);
    ef_destroy_simulation(PyCapsule_GetPointer(capsule, EF_SIMULATION_CAPSULE));
    Py_DECREF(keeper->terrain);
    free(keeper);
}

ef_keeper *ef_keep_terrain(PyObject *items, ef_terrain *terrain) {
    Py_ssize_t count = PyTuple_Size(items);
    ef_keeper *keeper = calloc(1, sizeof *keeper + (size_t)count * sizeof(void *));
    if (!keeper) {
        PyErr_NoMemory();
        return NULL;
    }
    *terrain = (ef_terrain){NULL, keeper->path_maps, count > 0 ? (size_t)count - 1 : 0};
    for (Py_ssize_t i = 0; i < count; i++) {
        const void *item = PyCapsule_GetPointer(PyTuple_GetItem(items, i),
                                                i == 0 ? EF_WORLD_CAPSULE : EF_PATH_MAP_CAPSULE);
        if (!item) {
            free(keeper);
            return NULL;
        }
        if (i == 0) {
            terrain->world = item;
        } else {
            keeper->path_maps[i - 1] = item;
        }
    }
    keeper->terrain = items;
    return keeper;
}

PyObject *ef_wrap_simulation(ef_simulation *simulation, ef_keeper *keeper) {
    PyObject *capsule = simulation
                            ? PyCapsule_New(simulation, EF_SIMULATION_CAPSULE, destroy_simulation)
                            : PyErr_NoMemory();
    if (!capsule) {
        ef_destroy_simulation(simulation);
        free(keeper);
        return NULL;
    }
    Py_INCREF(keeper->terrain);
    PyCapsule_SetContext(capsule, keeper);
    return capsule;
}

static PyObject *new_simulation(const ef_simulator *simulator, PyObject *row_counts,
                                PyObject *terrain_items) {
    size_t counts[EF_MAX_TABLES] = {0};
    for (size_t i = 0; i < ef_table_count(simulator); i++) {
        PyObject *count = PyTuple_GetItem(row_counts, (Py_ssize_t)i);
        counts[i] = count ? PyLong_AsSize_t(count) : SIZE_MAX;
        if (counts[i] > MAX_ROWS) {
            return PyErr_Format(PyExc_ValueError, "a simulation's %s must number from 0 to %d",
                                ef_layout_of(simulator, i)->name, MAX_ROWS);
        }
    }
    ef_terrain terrain;
    ef_keeper *keeper = ef_keep_terrain(terrain_items, &terrain);
    return keeper ? ef_wrap_simulation(ef_create_simulation(simulator, counts, terrain), keeper)
                  : NULL;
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

// A field that was left out must be valid as it began, or stepping would not be safe.
static bool open_simulation(ef_simulation *simulation) {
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
    const char *fault = ef_open_simulation(simulation);
    if (fault == ef_no_memory) {
        PyErr_NoMemory();
    } else if (fault) {
        PyErr_SetString(PyExc_ValueError, fault);
    }
    return !PyErr_Occurred();
}

static PyObject *create_simulation(PyObject *module, PyObject *arguments) {
    (void)module;
    const char *name = NULL;
    PyObject *counts = NULL;
    PyObject *values = NULL;
    PyObject *terrain = NULL;
    if (!PyArg_ParseTuple(arguments, "sO!O!O!", &name, &PyTuple_Type, &counts, &PyDict_Type,
                          &values, &PyTuple_Type, &terrain)) {
        return NULL;
    }
    const ef_simulator *simulator = ef_find_simulator(name);
    PyObject *capsule = simulator ? new_simulation(simulator, counts, terrain) : NULL;
    ef_simulation *simulation = capsule ? ef_idle_simulation(capsule) : NULL;
    if (simulation && !(write_fields(simulation, values, 0) && open_simulation(simulation))) {
        Py_CLEAR(capsule);
    }
    return capsule;
}

static PyObject *write_controls(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *capsule = NULL;
    PyObject *values = NULL;
    ef_simulation *simulation = PyArg_ParseTuple(arguments, "OO!", &capsule, &PyDict_Type, &values)
                                    ? ef_idle_simulation(capsule)
                                    : NULL;
    return simulation && write_fields(simulation, values, EF_CONTROL) ? Py_NewRef(Py_None) : NULL;
}

static PyObject *read_field(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *capsule = NULL;
    Py_ssize_t number = 0;
    size_t table = 0;
    ef_simulation *simulation =
        PyArg_ParseTuple(arguments, "On", &capsule, &number) ? ef_idle_simulation(capsule) : NULL;
    const ef_field *field = simulation ? find_field(simulation, (size_t)number, &table) : NULL;
    return field ? read_bytes(&simulation->tables[table], field) : NULL;
}

static PyObject *count_rows(PyObject *module, PyObject *capsule) {
    (void)module;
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

static PyObject *copy_simulation(PyObject *module, PyObject *capsule) {
    (void)module;
    const ef_simulation *original = ef_idle_simulation(capsule);
    ef_terrain terrain;
    ef_keeper *keeper =
        original ? ef_keep_terrain(((ef_keeper *)PyCapsule_GetContext(capsule))->terrain, &terrain)
                 : NULL;
    ef_simulation *copy = NULL;
    if (keeper) {
        ef_simulation model = *original;
        model.terrain = terrain; // The original's list of maps goes when it does.
        copy = ef_copy_simulation(&model);
    }
    return keeper ? ef_wrap_simulation(copy, keeper) : NULL;
}

static PyMethodDef methods[] = {
    {"count_rows", count_rows, METH_O, "count_rows(simulation: object, /) -> tuple[int, ...]"},
    {"copy_simulation", copy_simulation, METH_O,
     "copy_simulation(simulation: object, /) -> object"},
    {"describe_simulator", describe_simulator, METH_VARARGS,
     "describe_simulator(name: str, /) -> tuple[list[tuple[Any, ...]], tuple[str, ...]]"},
    {"create_simulation", create_simulation, METH_VARARGS,
     "create_simulation(name: str, counts: tuple[int, ...], values: dict[int, bytes], "
     "terrain: tuple[object, ...], /) -> object"},
    {"write_controls", write_controls, METH_VARARGS,
     "write_controls(simulation: object, values: dict[int, bytes], /) -> None"},
    {"read_field", read_field, METH_VARARGS,
     "read_field(simulation: object, number: int, /) -> bytes"},
    {0},
};
const ef_exports ef_state_exports = {NULL, methods};
