// Shares a call's rows among threads, with the GIL released and Ctrl-C still answered.
#include "binding/blocks.h"
#include "binding/long_job.h"

enum {
    MAX_WORKERS = 256,
    BLOCKS_FOR_A_THREAD = 4,
    // A worker's claims start small, in case rows are slow, and grow while they stay brief. They
    // remain a small part of its share, so that workers finish together.
    FIRST_CLAIM_ROWS = 16,
    CLAIM_GROWTH = 4,
    BRIEF_CLAIM_MICROSECONDS = 5000,
    CLAIMS_IN_A_SHARE = 32,
    CLAIM_TAPER = 8, // The last claims shrink by up to this factor, for the same reason.
    MOST_BLOCKS_IN_A_CLAIM = 8,
    MOST_BLOCKS_OF_PAIRS = 128, // Observers that are claimed together share work on the targets.
    POLL_MICROSECONDS = 50000,
    // Below this many numbers a call is over sooner than another thread could use the GIL.
    BRIEF_CALL = 256,
};

typedef struct {
    size_t workers, rows, least_claim, largest_claim;
    PyThread_type_lock lock; // Guards the next two. NULL with a single worker.
    size_t next_row;
    bool stopped;
    ef_long_job job; // Only the calling thread uses this.
} thread_pool;

typedef struct ef_worker {
    thread_pool *pool;
    bool is_caller;
    PyThread_type_lock running; // Held until the worker's thread is done.
    ef_blocks blocks;
} ef_worker;

// The cores that this process may run on. Python has no CPU affinity on macOS or Windows.
static Py_ssize_t count_usable_cores(void) {
    PyObject *os = PyImport_ImportModule("os");
#ifdef HAVE_SCHED_SETAFFINITY
    PyObject *cores = os ? PyObject_CallMethod(os, "sched_getaffinity", "i", 0) : NULL;
    Py_ssize_t count = cores ? PySet_Size(cores) : 1;
#else
    PyObject *cores = os ? PyObject_CallMethod(os, "cpu_count", NULL) : NULL;
    Py_ssize_t count = cores && cores != Py_None ? PyLong_AsSsize_t(cores) : 1;
#endif
    Py_XDECREF(cores);
    Py_XDECREF(os);
    return count;
}

bool ef_read_workers(PyObject *value, size_t *workers) {
    if (!PyIndex_Check(value)) {
        PyErr_Format(PyExc_TypeError, "workers must be an integer, not %.80R", value);
        return false;
    }
    Py_ssize_t count = PyNumber_AsSsize_t(value, NULL);
    if (count == -1 && !PyErr_Occurred()) {
        count = count_usable_cores();
    } else if (count < 1 && !PyErr_Occurred()) {
        PyErr_Format(PyExc_ValueError, "workers must be 1 or more, or -1 for all cores; got %zd",
                     count);
    }
    *workers = ef_min_size((size_t)count, MAX_WORKERS);
    return !PyErr_Occurred();
}

static size_t tapered(const thread_pool *pool, size_t rows) {
    size_t left = pool->rows - ef_min_size(pool->next_row, pool->rows);
    size_t least = ef_max_size(pool->least_claim, pool->largest_claim / CLAIM_TAPER);
    return ef_min_size(rows, ef_max_size(left / (2 * pool->workers), least));
}

// Takes up to `*rows` more rows, and sets how many. Returns the first, or SIZE_MAX once stopped.
static size_t claim(thread_pool *pool, size_t *rows, bool stop) {
    if (pool->lock) {
        PyThread_acquire_lock(pool->lock, WAIT_LOCK);
        *rows = tapered(pool, *rows);
    }
    pool->stopped |= stop;
    size_t first = pool->stopped ? SIZE_MAX : pool->next_row;
    pool->next_row += *rows;
    if (pool->lock) {
        PyThread_release_lock(pool->lock);
    }
    return first;
}

static void poll_signals(thread_pool *pool, double now) {
    if (ef_poll_signals(&pool->job, now)) {
        claim(pool, &(size_t){0}, true);
    }
}

static bool is_stopped(void *context) {
    const ef_worker *worker = context;
    if (worker->is_caller) {
        poll_signals(worker->pool, ef_read_clock());
    }
    return claim(worker->pool, &(size_t){0}, false) == SIZE_MAX;
}

static void work(void *argument) {
    ef_worker *worker = argument;
    thread_pool *pool = worker->pool;
    bool failed = false;
    size_t rows =
        ef_min_size(ef_max_size(FIRST_CLAIM_ROWS, pool->least_claim), pool->largest_claim);
    double began = ef_read_clock();
    for (size_t row; (row = claim(pool, &rows, failed)) < pool->rows;) {
        failed = !ef_run_blocks(&worker->blocks, row, ef_min_size(row + rows, pool->rows));
        double now = ef_read_clock();
        rows =
            (now - began) * 1e6 < BRIEF_CLAIM_MICROSECONDS ? rows * CLAIM_GROWTH : (rows + 1) / 2;
        rows = ef_min_size(ef_max_size(rows, pool->least_claim), pool->largest_claim);
        began = now;
        if (worker->is_caller) {
            poll_signals(pool, now);
        }
    }
    if (worker->running) {
        PyThread_release_lock(worker->running);
    }
}

// If the system has no thread to spare, the other workers take this one's share.
static void start_thread(ef_worker *worker) {
    worker->running = PyThread_allocate_lock();
    if (worker->running) {
        PyThread_acquire_lock(worker->running, WAIT_LOCK);
        if (PyThread_start_new_thread(work, worker) == (unsigned long)-1) {
            PyThread_release_lock(worker->running);
        }
    }
}

static void join_thread(ef_worker *worker) {
    if (worker->running) {
        while (PyThread_acquire_lock_timed(worker->running, POLL_MICROSECONDS, 0) !=
               PY_LOCK_ACQUIRED) {
            poll_signals(worker->pool, ef_read_clock());
        }
        PyThread_release_lock(worker->running);
        PyThread_free_lock(worker->running);
    }
}

static bool run_pool(thread_pool *pool, ef_worker *workers, size_t count) {
    for (size_t i = 1; i < count; i++) {
        start_thread(&workers[i]);
    }
    ef_begin_long_job(&pool->job);
    poll_signals(pool, ef_read_clock()); // Starts the clock.
    work(&workers[0]);
    for (size_t i = 1; i < count; i++) {
        join_thread(&workers[i]);
    }
    bool ok = ef_end_long_job(&pool->job, true);
    for (size_t i = 0; ok && i < count; i++) {
        ok = !workers[i].blocks.fault.failure || ef_raise_fault(workers[i].blocks.fault);
    }
    return ok;
}

static bool run_released(ef_call *call, size_t count) {
    bool is_slow = call->function->block_rows > 0;
    size_t block_rows = ef_block_rows(call);
    if (ef_takes_long_blocks(call)) { // Every worker should still get one.
        block_rows = ef_min_size(block_rows, (call->rows - 1) / count + 1);
    }
    size_t blocks = (call->rows - 1) / block_rows + 1;
    count = ef_min_size(count, is_slow ? blocks : (blocks - 1) / BLOCKS_FOR_A_THREAD + 1);
    size_t claim_blocks = count > 1 ? blocks / (count * CLAIMS_IN_A_SHARE) + 1 : blocks;
    size_t most_blocks = call->pairs_with_targets ? MOST_BLOCKS_OF_PAIRS : MOST_BLOCKS_IN_A_CLAIM;
    claim_blocks = is_slow ? 1 : ef_min_size(claim_blocks, most_blocks);
    thread_pool pool = {.workers = count,
                        .rows = call->rows,
                        .least_claim = ef_takes_long_blocks(call) ? block_rows : 1,
                        .largest_claim = claim_blocks * block_rows};
    pool.lock = count > 1 ? PyThread_allocate_lock() : NULL;
    ef_worker *workers = calloc(count, sizeof *workers);
    bool ok = (workers && (count == 1 || pool.lock)) ||
              ef_raise_fault((ef_fault){.failure = ef_out_of_memory});

    for (size_t i = 0; ok && workers && i < count; i++) {
        workers[i].pool = &pool;
        workers[i].is_caller = i == 0;
        ok = ef_open_blocks(&workers[i].blocks, call);
        workers[i].blocks.block.interrupt = (ef_interrupt){is_stopped, &workers[i]};
    }
    ok = ok && workers && run_pool(&pool, workers, count);

    for (size_t i = 0; workers && i < count; i++) {
        ef_close_blocks(&workers[i].blocks);
    }
    free(workers);
    if (pool.lock) {
        PyThread_free_lock(pool.lock);
    }
    return ok;
}

static bool is_brief(const ef_call *call) {
    size_t numbers = 0;
    for (int i = 0; i < call->argument_count; i++) {
        numbers += call->arguments[i].size;
    }
    return !call->function->block_rows && numbers < BRIEF_CALL / call->rows;
}

bool ef_run(ef_call *call, size_t workers) {
    if (call->rows == 0) {
        return true;
    }
    if (!is_brief(call)) {
        return run_released(call, workers);
    }
    ef_blocks blocks;
    bool ok = ef_open_blocks(&blocks, call) &&
              (ef_run_blocks(&blocks, 0, call->rows) || ef_raise_fault(blocks.fault));
    ef_close_blocks(&blocks);
    return ok;
}
