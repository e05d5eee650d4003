// Works out a call's leading shape, refusing broadcasts that are probably mistakes.
#pragma once

#include "binding/call.h"

bool ef_broadcast(ef_call *call);
// An iterator over runs of rows of the arguments that vary, of which there must be one.
NpyIter *ef_iterate_rows(ef_call *call);
