// Why a call failed. A function that can fail takes one of these last, and returns false (or NULL)
// with it filled in. The C library and Python each only pass it on.
//
// Code that has no numbers or names to report returns a "fault" instead: static text that says what
// is wrong, or ef_out_of_memory, or NULL if all is well.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    EF_BAD_ARGUMENT = 1,
    EF_OUT_OF_MEMORY = 2,
    EF_NO_ROOM = 3,  // The caller's buffer is too small.
    EF_BAD_DATA = 4, // A saved game is damaged.
} ef_error_kind;

typedef struct {
    ef_error_kind kind;
    char message[256]; // In UTF-8.
} ef_error;

// The fault for memory that ran out. Compare it by its address.
extern const char ef_out_of_memory[];

// These take a format as printf's, and always return false. ef_reject is for a bad argument.
bool ef_set_error(ef_error *error, ef_error_kind kind, const char *format, ...);
#define ef_reject(error, ...) ef_set_error(error, EF_BAD_ARGUMENT, __VA_ARGS__)

// Adds to a bad argument's message which item of a list it is about. Always returns false.
bool ef_name_item(ef_error *error, const char *item, size_t index);

// Returns whether there is no fault, and otherwise sets the error from it. These two are inline so
// that an analyser sees what they rule out.
static inline bool ef_check_fault(ef_error *error, const char *fault) {
    if (fault) {
        ef_set_error(error, fault == ef_out_of_memory ? EF_OUT_OF_MEMORY : EF_BAD_ARGUMENT, "%s",
                     fault);
    }
    return !fault;
}

static inline bool ef_check_memory(ef_error *error, bool was_allocated) {
    ef_check_fault(error, was_allocated ? NULL : ef_out_of_memory);
    return was_allocated;
}
