// Work that runs with the GIL released, and takes it now and then to answer Ctrl-C.
#pragma once

#include "binding/python.h"

typedef struct {
    PyThreadState *released;
    unsigned calls;
    double last_poll;
    bool raised;
    ef_error error; // For the work to fill in.
} ef_long_job;

// Releases the GIL. Give the work the interrupt that this returns.
ef_interrupt ef_begin_long_job(ef_long_job *job);

// Returns whether a signal handler has raised an exception. `now` is seconds from ef_read_clock.
bool ef_poll_signals(ef_long_job *job, double now);
double ef_read_clock(void);

// Takes the GIL again, and returns `succeeded`. If that is false it sets an exception.
bool ef_end_long_job(ef_long_job *job, bool succeeded);
