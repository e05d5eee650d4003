// The extension module. The build compiles it once for each instruction set, as EF_MODULE.
#define EF_IMPORTS_NUMPY
#include "binding/call.h"

#include "batch/defaults.h"
#include "batch/functions.h"
#include "math/processor.h"

#define JOIN(a, b) a##b
#define INIT_FUNCTION(name) JOIN(PyInit_, name)
#define QUOTE(text) #text
#define QUALIFIED(name) "enfilade." QUOTE(name)

// Each file of the binding defines one of these.
#define EACH_AREA(X)                                                                               \
    X(masks)                                                                                       \
    X(world)                                                                                       \
    X(visibility)                                                                                  \
    X(path)                                                                                        \
    X(simulation)                                                                                  \
    X(state)                                                                                       \
    X(fight)                                                                                       \
    X(reading)                                                                                     \
    X(setup)                                                                                       \
    X(changes)                                                                                     \
    X(ships)                                                                                       \
    X(battle)                                                                                      \
    X(arena)
#define DECLARE(area) extern const ef_exports ef_##area##_exports;
#define LIST(area) &ef_##area##_exports,
#define LIST_FUNCTION(name) &ef_batch_##name,
EACH_AREA(DECLARE)

static PyObject *build_facts(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused)) {
#if defined(__clang__)
    const char *compiler = "clang " __clang_version__;
#elif defined(__GNUC__)
    const char *compiler = "gcc " __VERSION__;
#elif defined(_MSC_VER)
    const char *compiler = "MSVC";
#else
    const char *compiler = "unknown";
#endif
    return Py_BuildValue("sis", EF_ISA, EF_DOUBLE_WIDTH, compiler);
}

static PyObject *has_avx2(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused)) {
    return PyBool_FromLong(ef_has_avx2());
}

static PyObject *defaults(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(unused)) {
#define FORMAT(name, value) "sd"
#define ITEM(name, value) , #name, ef_defaults.name
    return Py_BuildValue("{" EF_EACH_DEFAULT(FORMAT) "}" EF_EACH_DEFAULT(ITEM));
}

static PyObject *count_threads(PyObject *Py_UNUSED(module), PyObject *workers) {
    size_t count = 0;
    return ef_read_workers(workers, &count) ? PyLong_FromSize_t(count) : NULL;
}

static PyMethodDef methods[] = {
    EF_METHOD_OF_ONE(count_threads, "(workers: int, /) -> int"),
    EF_METHOD(defaults, "() -> dict[str, float]"),
    EF_METHOD(build_facts, "() -> tuple[str, int, str]"),
    EF_METHOD(has_avx2, "() -> bool"),
    {0},
};

static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = QUALIFIED(EF_MODULE),
                                        .m_size = -1, .m_methods = methods};

PyMODINIT_FUNC INIT_FUNCTION(EF_MODULE)(void) {
    static const ef_function *const functions[] = {EF_EACH_BATCH_FUNCTION(LIST_FUNCTION) NULL};
    static const ef_exports batch = {functions};
    static const ef_exports *const areas[] = {&batch, EACH_AREA(LIST)};
    PyObject *module = PyArray_ImportNumPyAPI() < 0 ? NULL : PyModule_Create(&definition);
    for (size_t i = 0; module && i < EF_COUNT_OF(areas); i++) {
        if (!ef_add_exports(module, areas[i])) {
            Py_CLEAR(module);
        }
    }
    return module;
}
