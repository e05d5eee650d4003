#include "binding/long_job.h"

#include <time.h>

enum { CALLS_PER_CLOCK_READ = 8 };
#define POLL_SECONDS 0.05

double ef_read_clock(void) {
    struct timespec time = {0};
    (void)timespec_get(&time, TIME_UTC);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

bool ef_poll_signals(ef_long_job *job, double now) {
    job->last_poll = job->last_poll == 0 ? now : job->last_poll;
    // Taking the GIL can cost milliseconds. The clock may also be set back.
    if (!job->raised && fabs(now - job->last_poll) >= POLL_SECONDS) {
        job->last_poll = now;
        PyEval_RestoreThread(job->released);
        job->raised = PyErr_CheckSignals() < 0;
        job->released = PyEval_SaveThread();
    }
    return job->raised;
}

static bool has_signal(void *context) {
    ef_long_job *job = context;
    return job->raised ||
           (++job->calls % CALLS_PER_CLOCK_READ == 0 && ef_poll_signals(job, ef_read_clock()));
}

ef_interrupt ef_begin_long_job(ef_long_job *job) {
    *job = (ef_long_job){PyEval_SaveThread(), .error.kind = EF_OUT_OF_MEMORY};
    return (ef_interrupt){has_signal, job};
}

bool ef_end_long_job(ef_long_job *job, bool succeeded) {
    PyEval_RestoreThread(job->released);
    return !job->raised && ef_raise_unless(succeeded, &job->error);
}
