#include "api/batch.h"

// Results that go into structs are staged in a buffer of this many numbers on the stack.
enum { STAGE_NUMBERS = 2048 };

static size_t numbers_in(const ef_block *block, ef_core_shape core) {
    size_t numbers = 1;
    for (; *core; core++) {
        numbers *= ef_is_lettered(*core) ? EF_AXIS(block, *core) : (size_t)(*core - '0');
    }
    return numbers;
}

// Rows that vary are checked later, a block at a time, so that the kernel finds them in the cache.
static bool bind(ef_block *block, size_t index, const ef_operand *operand, ef_input input,
                 size_t rows) {
    static const double nothing[1];
    bool is_group = ef_is_group(operand);
    if (!input.data && (operand->flags & EF_OPTIONAL) && !(is_group && input.length > 0)) {
        return true;
    }
    bool is_empty = (input.varies && rows == 0) || (is_group && input.length == 0);
    if (!ef_is_given(input.data || is_empty, operand->name)) {
        return false;
    }
    if (operand->capsule) {
        block->object[index] = input.data;
        return true;
    }
    if (ef_is_lettered(operand->core[0])) {
        if (!ef_is_small_count(input.length, operand->name) ||
            !ef_is_count(input.length, sizeof(double[8]), operand->name)) {
            return false;
        }
        EF_AXIS(block, operand->core[0]) = input.length;
    }
    size_t size = numbers_in(block, operand->core);
    size_t step = input.stride ? input.stride / sizeof(double) : size;
    block->in[index] =
        (ef_column){is_empty ? nothing : input.data, input.varies ? (ptrdiff_t)step : 0};
    return input.varies ? ef_is_count(rows, size * sizeof(double), operand->name)
                        : ef_is_faultless(ef_check_operand(operand, block->in[index], 1, size));
}

static bool open_block(ef_block *block, const ef_function *function, const ef_input *inputs,
                       size_t rows, size_t targets) {
    for (size_t i = 0; i < EF_MAX_OPERANDS && function->operands[i].name; i++) {
        const ef_operand *operand = &function->operands[i];
        if (!bind(block, i, operand, inputs[i], operand->flags & EF_PER_TARGET ? targets : rows)) {
            return false;
        }
    }
    if (function->prepare && !ef_succeeded(function->prepare(block))) {
        return false;
    }
    block->scratch = block->scratch_bytes > 0 ? calloc(1, block->scratch_bytes) : NULL;
    return ef_was_allocated(block->scratch || block->scratch_bytes == 0);
}

static void close_block(ef_block *block, const ef_function *function) {
    if (block->scratch && function->release) {
        function->release(block->scratch);
    }
    free(block->scratch);
}

// Checks the block's rows, runs the kernel, and moves on to the rows after them.
static bool run_block(ef_block *block, const ef_function *function) {
    size_t count = 0;
    size_t rows = block->observers ? block->observers : block->rows;
    for (; count < EF_MAX_OPERANDS && function->operands[count].name; count++) {
        const ef_operand *operand = &function->operands[count];
        ef_column column = block->in[count];
        size_t checked = operand->flags & EF_PER_TARGET ? block->rows : rows;
        if (column.step && !ef_is_faultless(ef_check_operand(operand, column, checked,
                                                             numbers_in(block, operand->core)))) {
            return false;
        }
    }
    bool ran = ef_succeeded(function->kernel(block));
    for (size_t i = 0; i < count; i++) {
        if (!(function->operands[i].flags & EF_PER_TARGET)) {
            block->in[i] = ef_from_row(block->in[i], rows);
        }
    }
    return ran;
}

static size_t bytes_of(ef_result_type type) {
    return type == EF_BOOL || type == EF_INT8 ? 1 : 8;
}

static size_t result_count(const ef_function *function) {
    size_t count = 0;
    while (count < EF_MAX_RESULTS && function->results[count].core) {
        count++;
    }
    return count;
}

static bool are_given(const ef_output *outputs, size_t count, bool are_empty) {
    for (size_t i = 0; !are_empty && i < count; i++) {
        if (outputs[i].name && !ef_is_given(outputs[i].data, outputs[i].name)) {
            return false;
        }
    }
    return true;
}

static void scatter(const void *dense, ef_result_type type, size_t numbers, size_t rows, char *to,
                    size_t stride) {
    for (size_t row = 0; row < rows; row++, to += stride) {
        if (type == EF_FLOAT64) {
            for (size_t i = 0; i < numbers; i++) {
                ((double *)to)[i] = ((const double *)dense)[row * numbers + i];
            }
        } else {
            *(int32_t *)to = bytes_of(type) == 1 ? ((const uint8_t *)dense)[row]
                                                 : (int32_t)((const int64_t *)dense)[row];
        }
    }
}

static bool run_rows(ef_block *block, const ef_function *function, size_t rows,
                     const ef_output *outputs) {
    const size_t count = result_count(function);
    size_t numbers[EF_MAX_RESULTS];
    size_t staged = 0;
    for (size_t i = 0; i < count; i++) {
        numbers[i] = numbers_in(block, function->results[i].core);
        staged += outputs[i].name ? 0 : numbers[i];
    }
    size_t most = ef_min_size(function->block_rows ? function->block_rows : EF_BLOCK_ROWS,
                              STAGE_NUMBERS / ef_max_size(staged, 1) / 8 * 8);
    double stage[STAGE_NUMBERS];
    bool ok = are_given(outputs, count, rows == 0);
    for (size_t row = 0; ok && row < rows; row += block->rows) {
        block->rows = ef_min_size(most, rows - row);
        for (size_t i = 0, used = 0; i < count; i++) {
            size_t bytes = numbers[i] * bytes_of(function->results[i].type);
            block->out[i] = outputs[i].name ? (void *)((char *)outputs[i].data + row * bytes)
                                            : (void *)&stage[used];
            used += outputs[i].name ? 0 : most * numbers[i];
        }
        ok = run_block(block, function);
        for (size_t i = 0; ok && i < count; i++) {
            if (!outputs[i].name && outputs[i].data) {
                scatter(block->out[i], function->results[i].type, numbers[i], block->rows,
                        (char *)outputs[i].data + row * outputs[i].stride, outputs[i].stride);
            }
        }
    }
    return ok;
}

bool ef_run_batch(const ef_function *function, size_t rows, const ef_input *inputs,
                  const ef_output *outputs) {
    ef_block block = {0};
    bool ok =
        open_block(&block, function, inputs, rows, 0) && run_rows(&block, function, rows, outputs);
    close_block(&block, function);
    return ok;
}

bool ef_run_pairs(const ef_function *function, size_t observers, size_t targets,
                  const ef_input *inputs, const ef_output *outputs) {
    enum { BLOCK_PAIRS = 128 * EF_BLOCK_ROWS };
    const size_t count = result_count(function);
    const size_t most = ef_min_size(ef_min_size(observers, EF_BLOCK_ROWS),
                                    ef_max_size(BLOCK_PAIRS / ef_max_size(targets, 1), 1));
    ef_block block = {0};
    bool ok = open_block(&block, function, inputs, observers, targets) &&
              ef_is_count(observers, targets, "pairs") &&
              are_given(outputs, count, observers * targets == 0);
    bool *unwanted = ok ? malloc(most * targets + 1) : NULL;
    ok = ok && ef_was_allocated(unwanted);
    for (size_t first = 0; ok && targets > 0 && first < observers; first += most) {
        block.observers = ef_min_size(most, observers - first);
        block.rows = targets;
        for (size_t i = 0; i < count; i++) {
            block.out[i] = outputs[i].data ? (bool *)outputs[i].data + first * targets : unwanted;
        }
        ok = run_block(&block, function);
    }
    free(unwanted);
    close_block(&block, function);
    return ok;
}
