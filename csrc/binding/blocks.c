#include "binding/blocks.h"

enum {
    // A block of at most this many numbers is still in the cache after it has been checked.
    BLOCK_NUMBERS = 16384,
    // Shorter runs of rows would leave SIMD lanes idle, so several are gathered into one block.
    SHORT_RUN = 32,
    SHORT_RUN_IN_A_LONG_BLOCK = 4096,
};

static ef_fault check_domain(const ef_call *call, int index, ef_column column, size_t rows) {
    const ef_operand *operand = &call->function->operands[index];
    return ef_check_operand(operand, column, rows, call->arguments[index].size);
}

// Whether the numbers of a row lie side by side, if each takes this many bytes.
static bool is_packed(const ef_argument *argument, npy_intp bytes) {
    return (argument->core[1] == 1 || argument->core_stride[1] == bytes) &&
           (argument->core[0] == 1 || argument->core_stride[0] == bytes * argument->core[1]);
}

// Whether a kernel can read a row where it lies.
static bool is_dense(const ef_argument *argument) {
    return !ef_holds_floats(argument) && (!argument->array || PyArray_ISALIGNED(argument->array)) &&
           is_packed(argument, sizeof(double));
}

EF_INLINE double read_number(const char *number, bool is_float) {
    float narrow = 0;
    double wide = 0;
    memcpy(is_float ? (void *)&narrow : &wide, number, is_float ? sizeof narrow : sizeof wide);
    return is_float ? (double)narrow : wide;
}

static void gather_rows(const ef_argument *argument, const char *first, npy_intp stride,
                        size_t rows, double *dense) {
    const bool is_float = ef_holds_floats(argument);
    if (is_float && is_packed(argument, sizeof(float)) &&
        stride == (npy_intp)(argument->size * sizeof(float))) {
        for (size_t i = 0, count = rows * argument->size; i < count; i++) {
            dense[i] = read_number(first + i * sizeof(float), true);
        }
        return;
    }
    for (npy_intp i = 0; i < argument->core[0]; i++) {
        for (npy_intp j = 0; j < argument->core[1]; j++, dense++) {
            const char *number =
                first + i * argument->core_stride[0] + j * argument->core_stride[1];
            for (size_t row = 0; row < rows; row++) {
                dense[row * argument->size] =
                    read_number(number + (npy_intp)row * stride, is_float);
            }
        }
    }
}

bool ef_bind_shared_arguments(ef_call *call) {
    for (int i = 0; i < call->argument_count; i++) {
        ef_argument *argument = &call->arguments[i];
        ef_column *column = &call->whole.in[i];
        *column = ef_shared(argument->data ? argument->numbers : NULL);
        bool is_empty = argument->array && PyArray_SIZE(argument->array) == 0;
        if (argument->varies || argument->size == 0 || is_empty) {
            continue;
        }
        if (is_dense(argument)) {
            column->data = (const double *)argument->data;
        } else {
            argument->dense_copy = calloc(argument->size, sizeof(double));
            if (!argument->dense_copy) {
                return ef_raise_fault((ef_fault){.failure = ef_out_of_memory});
            }
            gather_rows(argument, argument->data, 0, 1, argument->dense_copy);
            column->data = argument->dense_copy;
        }
        ef_fault fault = check_domain(call, i, *column, 1);
        if (fault.failure) {
            return ef_raise_fault(fault);
        }
    }
    return true;
}

size_t ef_block_rows(const ef_call *call) {
    size_t numbers = 1;
    for (int i = 0; i < call->argument_count; i++) {
        const ef_argument *argument = &call->arguments[i];
        const ef_operand *operand = &call->function->operands[i];
        if (argument->varies || (ef_is_group(operand) && !(operand->flags & EF_PREPARED))) {
            numbers += argument->size;
        }
    }
    size_t most = call->function->block_rows ? call->function->block_rows : EF_BLOCK_ROWS;
    size_t room = BLOCK_NUMBERS * ef_max_size(most / EF_BLOCK_ROWS, 1);
    size_t rows = ef_max_size(room / numbers / EF_WIDTH, 1) * EF_WIDTH;
    return ef_min_size(ef_min_size(rows, most), call->rows);
}

static bool has_flag(const ef_call *call, int index, unsigned flag) {
    return call->function->operands[index].flags & flag;
}

// Whether each run of rows is one observer's targets. A run may instead span several fights, or
// observers that have one target each.
static bool only_targets_change_in_a_run(const ef_blocks *blocks) {
    const ef_call *call = blocks->call;
    bool only_targets = call->pairs_with_targets;
    for (int i = 0, walked = 0; only_targets && i < call->argument_count; i++) {
        if (call->arguments[i].varies) {
            only_targets = blocks->run_strides[walked++] == 0 || has_flag(call, i, EF_PER_TARGET);
        }
    }
    return only_targets;
}

bool ef_open_blocks(ef_blocks *blocks, ef_call *call) {
    *blocks = (ef_blocks){.call = call, .block_rows = ef_block_rows(call), .block = call->whole};
    blocks->run_rows = call->rows;
    size_t varying_numbers = 0;
    for (int i = 0; i < call->argument_count; i++) {
        varying_numbers += call->arguments[i].varies ? call->arguments[i].size : 0;
    }
    if (varying_numbers > 0) {
        blocks->iterator = ef_iterate_rows(call);
        blocks->next_run = blocks->iterator ? NpyIter_GetIterNext(blocks->iterator, NULL) : NULL;
        if (!blocks->next_run) {
            return false;
        }
        blocks->run_data = NpyIter_GetDataPtrArray(blocks->iterator);
        blocks->run_strides = NpyIter_GetInnerStrideArray(blocks->iterator);
        blocks->run_rows = (size_t)*NpyIter_GetInnerLoopSizePtr(blocks->iterator);
        blocks->run_has_one_observer =
            blocks->run_rows >= SHORT_RUN && only_targets_change_in_a_run(blocks);
        blocks->gathered = malloc(varying_numbers * blocks->block_rows * sizeof(double));
    }
    if (call->whole.scratch_bytes > 0) {
        blocks->block.scratch = calloc(1, call->whole.scratch_bytes);
    }
    if ((varying_numbers > 0 && !blocks->gathered) ||
        (call->whole.scratch_bytes > 0 && !blocks->block.scratch)) {
        return ef_raise_fault((ef_fault){.failure = ef_out_of_memory});
    }
    return true;
}

void ef_close_blocks(ef_blocks *blocks) {
    if (blocks->iterator) {
        NpyIter_Deallocate(blocks->iterator);
    }
    if (blocks->block.scratch && blocks->call->function->release) {
        blocks->call->function->release(blocks->block.scratch);
    }
    free(blocks->gathered);
    free(blocks->block.scratch);
}

static void seek_run(ef_blocks *blocks, size_t row) {
    while (row >= blocks->run_start + blocks->run_rows) {
        blocks->next_run(blocks->iterator);
        blocks->run_start += blocks->run_rows;
    }
}

// Adds rows from the run that holds `row` to the block, and returns how many.
static size_t take_from_run(ef_blocks *blocks, size_t row, size_t wanted, bool in_place) {
    seek_run(blocks, row);
    size_t skipped = row - blocks->run_start;
    size_t rows = ef_min_size(wanted, blocks->run_rows - skipped);
    double *gathered = blocks->gathered;
    for (int i = 0, walked = 0; i < blocks->call->argument_count; i++) {
        const ef_argument *argument = &blocks->call->arguments[i];
        if (!argument->varies) {
            continue;
        }
        npy_intp stride = blocks->run_strides[walked];
        const char *first = blocks->run_data[walked++] + (npy_intp)skipped * stride;
        if (in_place && is_dense(argument)) {
            blocks->block.in[i] =
                (ef_column){(const double *)first, stride / (npy_intp)sizeof(double)};
        } else {
            gather_rows(argument, first, stride, rows,
                        gathered + blocks->block.rows * argument->size);
            blocks->block.in[i] = (ef_column){gathered, (ptrdiff_t)argument->size};
        }
        gathered += blocks->block_rows * argument->size;
    }
    return rows;
}

static void take_rows(ef_blocks *blocks, size_t row, size_t end_row) {
    ef_block *block = &blocks->block;
    size_t wanted = ef_min_size(blocks->block_rows, end_row - row);
    size_t short_run = ef_takes_long_blocks(blocks->call) ? SHORT_RUN_IN_A_LONG_BLOCK : SHORT_RUN;
    bool in_place = blocks->run_rows >= ef_min_size(short_run, blocks->block_rows);
    do {
        block->rows += take_from_run(blocks, row + block->rows, wanted - block->rows, in_place);
    } while (!in_place && block->rows < wanted);
}

// Adds the current run's observer to the block, unless its targets or fight differ from `faced`.
static bool add_observer(ef_blocks *blocks, char *const *faced) {
    const ef_call *call = blocks->call;
    double *gathered = blocks->gathered;
    for (int i = 0, walked = 0; i < call->argument_count; i++) {
        const ef_argument *argument = &call->arguments[i];
        if (!argument->varies) {
            continue;
        }
        if (has_flag(call, i, EF_PER_OBSERVER)) {
            gather_rows(argument, blocks->run_data[walked], 0, 1,
                        gathered + blocks->block.observers * argument->size);
            blocks->block.in[i] = (ef_column){gathered, (ptrdiff_t)argument->size};
        } else if (blocks->run_data[walked] != faced[walked]) {
            return false;
        }
        gathered += blocks->block_rows * argument->size;
        walked++;
    }
    blocks->block.observers++;
    return true;
}

// Takes one observer's targets and, if they all fit, further observers with the same targets.
static void take_observers(ef_blocks *blocks, size_t row, size_t end_row) {
    const ef_call *call = blocks->call;
    ef_block *block = &blocks->block;
    size_t wanted = end_row - row;
    size_t walked = 0;
    for (int i = 0; i < call->argument_count; i++) {
        if (call->arguments[i].varies && !is_dense(&call->arguments[i])) {
            wanted = ef_min_size(wanted, blocks->block_rows);
        }
        walked += call->arguments[i].varies;
    }
    block->rows = take_from_run(blocks, row, wanted, true);

    char *faced[EF_MAX_OPERANDS];
    memcpy(faced, blocks->run_data, walked * sizeof *faced);
    while (add_observer(blocks, faced) && block->rows == blocks->run_rows &&
           block->observers < blocks->block_rows &&
           row + ef_rows_in(block) + block->rows <= end_row) {
        seek_run(blocks, row + ef_rows_in(block));
    }
}

static ef_fault run_block(ef_blocks *blocks, size_t row) {
    const ef_call *call = blocks->call;
    ef_block *block = &blocks->block;
    for (int i = 0; i < call->argument_count; i++) {
        bool by_observer = block->observers && has_flag(call, i, EF_PER_OBSERVER);
        size_t rows = by_observer ? block->observers : block->rows;
        ef_fault fault =
            call->arguments[i].varies ? check_domain(call, i, block->in[i], rows) : (ef_fault){0};
        if (fault.failure) {
            return fault;
        }
    }
    for (int i = 0; i < call->result_count; i++) {
        block->out[i] = (char *)call->whole.out[i] + row * call->result_row_bytes[i];
    }
    return (ef_fault){.failure = call->function->kernel(block)};
}

bool ef_run_blocks(ef_blocks *blocks, size_t first_row, size_t end_row) {
    for (size_t row = first_row; row < end_row; row += ef_rows_in(&blocks->block)) {
        blocks->block.rows = blocks->block.observers = 0;
        if (blocks->run_has_one_observer) {
            take_observers(blocks, row, end_row);
        } else {
            take_rows(blocks, row, end_row);
        }
        blocks->fault = run_block(blocks, row);
        if (blocks->fault.failure) {
            return false;
        }
    }
    return true;
}
