#include "state/fields.h"

#include "math/list.h"
#include "math/random.h"

typedef union {
    double real;
    int32_t integer;
    uint8_t flag;
    uint64_t bits;
} value;

size_t ef_value_bytes(ef_field_type type) {
    return type == EF_FLAG ? 1 : (type == EF_INT ? 4 : 8);
}

static char *cell(const ef_table *table, const ef_field *field, size_t row) {
    return (char *)ef_table_row(table, row) + field->offset;
}

static value load(const char *from, ef_field_type type) {
    value loaded = {.bits = 0};
    memcpy(&loaded, from, ef_value_bytes(type));
    return loaded;
}

void ef_read_field(const ef_table *table, const ef_field *field, void *dense) {
    for (size_t row = 0; row < table->count; row++) {
        memcpy((char *)dense + row * field->bytes, cell(table, field, row), field->bytes);
    }
}

void ef_write_field(ef_table *table, const ef_field *field, const void *dense) {
    for (size_t row = 0; row < table->count; row++) {
        memcpy(cell(table, field, row), (const char *)dense + row * field->bytes, field->bytes);
    }
}

void ef_set_number(void *row, const ef_field *field, size_t index, double number) {
    value raw = {.bits = 0};
    if (field->type == EF_REAL) {
        raw.real = number;
    } else if (field->type == EF_INT) {
        raw.integer = (int32_t)number;
    } else if (field->type == EF_FLAG) {
        raw.flag = number != 0;
    }
    size_t step = ef_value_bytes(field->type);
    memcpy((char *)row + field->offset + index * step, &raw, step);
}

void ef_reset_row(const ef_layout *layout, void *row) {
    for (size_t i = 0; i < layout->field_count; i++) {
        const ef_field *field = &layout->fields[i];
        double none = field->type == EF_INT && field->low == -1 ? -1 : 0;
        none = field->flags & EF_MAYBE_NAN ? EF_NAN : none;
        for (size_t at = 0; at < ef_field_width(field); at++) {
            ef_set_number(row, field, at, at < field->initial_count ? field->initial[at] : none);
        }
    }
}

bool ef_reserve_rows(ef_table *table, size_t count) {
    if (count > ef_max_size(table->count, table->capacity)) {
        table->rows = ef_enlarge(table->rows, &table->capacity, count, table->layout->row_bytes);
    }
    return count <= ef_max_size(table->count, table->capacity);
}

void ef_extend_table(ef_table *table, size_t count) {
    size_t bytes = table->layout->row_bytes;
    char *first = ef_table_row(table, table->count);
    if (count > table->count) {
        ef_reset_row(table->layout, memset(first, 0, bytes));
        table->count++;
    }
    for (; table->count < count; table->count++) {
        memcpy(ef_table_row(table, table->count), first, bytes);
    }
}

static double highest(const ef_field *field, size_t indexed_rows) {
    if (field->indexes) {
        return (double)indexed_rows - 1;
    }
    if (field->labels) {
        size_t count = 0;
        while (field->labels[count]) {
            count++;
        }
        return (double)count - 1;
    }
    // The limit on integers leaves room for sums not to overflow.
    double most = field->type == EF_INT ? 1e9 : EF_LARGEST_STATE;
    return field->high == 0 && field->low == 0 ? most : field->high;
}

ef_field_range ef_range_of(const ef_field *field, size_t indexed_rows) {
    double high = field->type == EF_FLAG ? 1 : highest(field, indexed_rows);
    bool unlimited = !field->indexes && !field->labels && field->high == 0 && field->low == 0;
    return (ef_field_range){unlimited ? -high : field->low, high};
}

bool ef_field_admits(const ef_field *field, const void *dense, size_t rows, size_t indexed_rows) {
    ef_field_range range = ef_range_of(field, indexed_rows);
    size_t step = ef_value_bytes(field->type);
    for (size_t at = 0; field->type != EF_BITS && at < rows * field->bytes; at += step) {
        value raw = load((const char *)dense + at, field->type);
        double number =
            field->type == EF_REAL ? raw.real : (field->type == EF_INT ? raw.integer : raw.flag);
        if (isnan(number) ? !(field->flags & EF_MAYBE_NAN)
                          : number < range.low || number > range.high) {
            return false;
        }
    }
    return true;
}

const ef_field *ef_find_bad_field(const ef_layout *layout, const void *row) {
    for (size_t i = 0; i < layout->field_count; i++) {
        const ef_field *field = &layout->fields[i];
        if (!ef_field_admits(field, (const char *)row + field->offset, 1, 0)) {
            return field;
        }
    }
    return NULL;
}

static uint64_t canonical_bits(value raw, ef_field_type type) {
    if (type == EF_REAL && isnan(raw.real)) {
        return UINT64_MAX;
    }
    return type == EF_FLAG ? raw.flag : (type == EF_INT ? (uint32_t)raw.integer : raw.bits);
}

uint64_t ef_hash_table(const ef_table *table, uint64_t hash) {
    for (size_t i = 0; i < table->layout->field_count; i++) {
        const ef_field *field = &table->layout->fields[i];
        for (size_t row = 0; !(field->flags & (EF_SETTING | EF_UNHASHED)) && row < table->count;
             row++) {
            for (size_t at = 0; at < field->bytes; at += ef_value_bytes(field->type)) {
                value raw = load(cell(table, field, row) + at, field->type);
                hash = ef_mix_bits(hash + 1) ^ canonical_bits(raw, field->type);
            }
        }
    }
    return ef_mix_bits(hash);
}
