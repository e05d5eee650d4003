#include "state/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

const char ef_out_of_memory[] = "out of memory";

bool ef_set_error(ef_error *error, ef_error_kind kind, const char *format, ...) {
    va_list values;
    va_start(values, format);
    (void)vsnprintf(error->message, sizeof error->message, format, values);
    va_end(values);
    error->kind = kind;
    return false;
}

bool ef_name_item(ef_error *error, const char *item, size_t index) {
    size_t used = strlen(error->message);
    if (error->kind == EF_BAD_ARGUMENT) {
        (void)snprintf(error->message + used, sizeof error->message - used, " (%s %zu)", item,
                       index);
    }
    return false;
}
