// Turns Python values into rows of floats, and checks each one's core shape.
#pragma once

#include "binding/call.h"

bool ef_read_arguments(ef_call *call, PyObject *const *values);
// After broadcasting, copies to float64 the float32 arguments whose rows are used more than once.
// The others, which are as long as the call, are converted a block at a time.
bool ef_widen_reused_arguments(ef_call *call);
void ef_release_arguments(ef_call *call);
