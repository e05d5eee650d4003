#include "api/batch.h"

// Results that go into structs are staged in a buffer of this many numbers on the stack.
enum { STAGE_NUMBERS = 2048 };
// In numbers: a quaternion.
enum { LONGEST_MEMBER = 4 };

EF_INLINE size_t length_of(const ef_block *block, char axis) {
    // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): it misses the test for a letter.
    return ef_is_lettered(axis) ? EF_AXIS(block, axis) : (size_t)(axis - '0');
}

EF_INLINE size_t numbers_in(const ef_block *block, ef_core_shape core) {
    return !core[0] ? 1 : length_of(block, core[0]) * (core[1] ? length_of(block, core[1]) : 1);
}

// A game often asks one question at a time, so a few good numbers are passed without a call.
EF_INLINE bool check_row(const ef_operand *operand, const double *numbers, size_t size) {
    enum { FEW = 8 };
    const ef_domain *domain = operand->domain;
    bool is_good = size <= FEW && (!domain->nonzero || (size > 0 && numbers[size - 1] != 0));
    for (size_t i = 0; is_good && i < size; i++) {
        is_good = ef_is_within(domain, numbers[i]);
    }
    return is_good || ef_is_faultless(ef_check_operand(operand, ef_shared(numbers), 1, size));
}

// Rows that vary are checked later, a block at a time, so that the kernel finds them in the cache.
EF_INLINE bool bind(ef_block *block, size_t index, const ef_operand *operand, ef_input input,
                    size_t rows) {
    static const double nothing[1];
    if (!input.data) {
        bool is_group = ef_is_group(operand);
        if ((operand->flags & EF_OPTIONAL) && !(is_group && input.length > 0)) {
            return true;
        }
        if (!ef_is_given((input.varies && rows == 0) || (is_group && input.length == 0),
                         operand->name)) {
            return false;
        }
        input.data = nothing;
    }
    if (operand->capsule) {
        block->object[index] = input.data;
        return true;
    }
    if (ef_is_lettered(operand->core[0])) {
        if (input.length > UINT16_MAX &&
            !(ef_is_small_count(input.length, operand->name) &&
              ef_is_count(input.length, sizeof(double[8]), operand->name))) {
            return false;
        }
        EF_AXIS(block, operand->core[0]) = input.length;
    }
    size_t size = numbers_in(block, operand->core);
    block->in[index].data = input.data;
    if (!input.varies || rows == 1) {
        return check_row(operand, input.data, size);
    }
    block->in[index].step = (ptrdiff_t)(input.stride ? input.stride / sizeof(double) : size);
    return ef_is_count(rows, size * sizeof(double), operand->name);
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
    if (block->scratch_bytes == 0) {
        return true;
    }
    block->scratch = calloc(1, block->scratch_bytes);
    return ef_was_allocated(block->scratch);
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

EF_INLINE void scatter(const void *dense, ef_result_type type, size_t numbers, size_t rows,
                       char *to, size_t stride) {
    for (size_t row = 0; row < rows; row++, to += stride) {
        if (type == EF_FLOAT64) {
            // The fixed bound keeps a compiler from calling memcpy for a number or two.
            for (size_t i = 0; i < LONGEST_MEMBER && i < numbers; i++) {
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

// As run_rows, for one row, whose inputs are checked already.
static bool run_one_row(ef_block *block, const ef_function *function, const ef_output *outputs,
                        double stage[][LONGEST_MEMBER]) {
    const size_t count = result_count(function);
    for (size_t i = 0; i < count; i++) {
        block->out[i] = outputs[i].name ? outputs[i].data : stage[i];
    }
    block->rows = 1;
    if (!are_given(outputs, count, false) || !ef_succeeded(function->kernel(block))) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        const ef_result *result = &function->results[i];
        if (!outputs[i].name && outputs[i].data) {
            scatter(stage[i], result->type, numbers_in(block, result->core), 1, outputs[i].data, 0);
        }
    }
    return true;
}

bool ef_run_batch(const ef_function *function, size_t rows, const ef_input *inputs,
                  const ef_output *outputs) {
    ef_block block = {0};
    double stage[EF_MAX_RESULTS][LONGEST_MEMBER];
    bool ok = open_block(&block, function, inputs, rows, 0) &&
              (rows == 1 ? run_one_row(&block, function, outputs, stage)
                         : run_rows(&block, function, rows, outputs));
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
