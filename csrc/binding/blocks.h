// Feeds a kernel blocks of checked rows: in place where the memory allows, gathered otherwise.
#pragma once

#include "binding/call.h"

// Cuts rows into blocks for one worker.
typedef struct {
    const ef_call *call;
    size_t block_rows;
    NpyIter *iterator;
    NpyIter_IterNextFunc *next_run;
    char **run_data;
    const npy_intp *run_strides;
    size_t run_start, run_rows;
    double *gathered; // Room for a block of every argument that varies.
    bool run_has_one_observer;
    ef_block block;
    ef_fault fault;
} ef_blocks;

bool ef_bind_shared_arguments(ef_call *call);
size_t ef_block_rows(const ef_call *call);
// Close them even if they failed to open.
bool ef_open_blocks(ef_blocks *blocks, ef_call *call);
void ef_close_blocks(ef_blocks *blocks);
// Needs no GIL. Successive ranges must ascend. Returns false with `fault` set.
bool ef_run_blocks(ef_blocks *blocks, size_t first_row, size_t end_row);
