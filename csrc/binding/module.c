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

// What the files of the binding offer.
extern const ef_function ef_batch_exposure, ef_batch_run_many, ef_batch_run_fights;
extern PyMethodDef ef_arena_methods[], ef_battle_methods[], ef_changes_methods[],
    ef_fight_methods[], ef_masks_methods[], ef_path_methods[], ef_reading_methods[],
    ef_setup_methods[], ef_ships_methods[], ef_simulation_methods[], ef_state_methods[],
    ef_visibility_methods[], ef_world_methods[];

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
#define LIST_FUNCTION(name) &ef_batch_##name,
    const ef_function *const functions[] = {&ef_batch_exposure, &ef_batch_run_many,
                                            &ef_batch_run_fights,
                                            EF_EACH_BATCH_FUNCTION(LIST_FUNCTION)};
    PyMethodDef *const lists[] = {ef_arena_methods,      ef_battle_methods, ef_changes_methods,
                                  ef_fight_methods,      ef_masks_methods,  ef_path_methods,
                                  ef_reading_methods,    ef_setup_methods,  ef_ships_methods,
                                  ef_simulation_methods, ef_state_methods,  ef_visibility_methods,
                                  ef_world_methods};
    PyObject *module = PyArray_ImportNumPyAPI() < 0 ? NULL : PyModule_Create(&definition);
    bool ok = module != NULL;
    for (size_t i = 0; ok && i < EF_COUNT_OF(functions); i++) {
        ok = ef_add_batch_function(module, functions[i]);
    }
    for (size_t i = 0; ok && i < EF_COUNT_OF(lists); i++) {
        ok = PyModule_AddFunctions(module, lists[i]) == 0;
    }
    Py_XDECREF(ok ? NULL : module);
    return ok ? module : NULL;
}
