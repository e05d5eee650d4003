#include "batch/function.h"

ef_fault ef_check_operand(const ef_operand *operand, ef_column column, size_t rows, size_t size) {
    const double *outside = ef_find_outside(operand->domain, column, rows, size);
    return outside ? (ef_fault){operand->domain->expected, operand, *outside} : (ef_fault){0};
}
