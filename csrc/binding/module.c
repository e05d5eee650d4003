// The extension module. The build compiles it once for each instruction set, as EF_MODULE.
#define EF_IMPORTS_NUMPY
#include "binding/batch.h"

#define JOIN(a, b) a##b
#define INIT_FUNCTION(name) JOIN(PyInit_, name)
#define QUOTE(text) #text
#define QUALIFIED(name) "enfilade." QUOTE(name)

// Each file of the binding defines one of these.
#define EACH_AREA(X)                                                                               \
    X(angle)                                                                                       \
    X(cone)                                                                                        \
    X(world)                                                                                       \
    X(sight)                                                                                       \
    X(visibility)                                                                                  \
    X(path)                                                                                        \
    X(escape)                                                                                      \
    X(cover)                                                                                       \
    X(firing_position)                                                                             \
    X(gunnery)                                                                                     \
    X(formation)                                                                                   \
    X(command)                                                                                     \
    X(flight)                                                                                      \
    X(simulation)                                                                                  \
    X(state)                                                                                       \
    X(setup)                                                                                       \
    X(battle)
#define DECLARE(area) extern const ef_exports ef_##area##_exports;
#define LIST(area) &ef_##area##_exports,
EACH_AREA(DECLARE)

static PyObject *build_facts(PyObject *module, PyObject *unused) {
    (void)module;
    (void)unused;
#if defined(__clang__)
    const char *compiler = "clang " __clang_version__;
#elif defined(__GNUC__)
    const char *compiler = "gcc " __VERSION__;
#else
    const char *compiler = "unknown";
#endif
    return Py_BuildValue("sis", EF_ISA, EF_WIDTH, compiler);
}

static PyObject *has_avx2(PyObject *module, PyObject *unused) {
    (void)module;
    (void)unused;
#if defined(__GNUC__) && defined(__x86_64__)
    return PyBool_FromLong(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"));
#else
    Py_RETURN_FALSE;
#endif
}

static PyMethodDef methods[] = {
    {"build_facts", build_facts, METH_NOARGS, "build_facts() -> tuple[str, int, str]"},
    {"has_avx2", has_avx2, METH_NOARGS, "has_avx2() -> bool"},
    {0},
};

static struct PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = QUALIFIED(EF_MODULE),
                                        .m_size = -1, .m_methods = methods};

PyMODINIT_FUNC INIT_FUNCTION(EF_MODULE)(void) {
    static const ef_exports *const areas[] = {EACH_AREA(LIST)};
    PyObject *module = PyArray_ImportNumPyAPI() < 0 ? NULL : PyModule_Create(&definition);
    for (size_t i = 0; module && i < EF_COUNT_OF(areas); i++) {
        if (!ef_add_exports(module, areas[i])) {
            Py_CLEAR(module);
        }
    }
    return module;
}
