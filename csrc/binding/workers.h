// Shares a call's rows among threads, with the GIL released and Ctrl-C still answered.
#pragma once

#include "binding/call.h"

bool ef_read_workers(PyObject *value, size_t *workers);
bool ef_run(ef_call *call, size_t workers);
