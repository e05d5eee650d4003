// Runs a batch function on a C caller's arrays, as csrc/binding does on NumPy's.
#pragma once

#include "api/status.h"

// What is given for an operand.
typedef struct {
    const void *data;
    bool varies;   // The input has a row for each query. Otherwise all share one.
    size_t length; // Of its lettered axis, if it has one.
    size_t stride; // In bytes, if its rows are members of structs.
} ef_input;

#define EF_EACH(rows) {(rows), true}
#define EF_STRIDED(first, stride) {(first), true, 0, (stride)}
#define EF_ONE(number)                                                                             \
    {                                                                                              \
        &(const double){(number)}                                                                  \
    }
#define EF_GROUP(members, count) {(members), false, (count)}
#define EF_OBJECT(object) {(object)}

// Where a result goes. With a stride it is a member of a struct, and is a double or an int32_t for
// each number. Without one it is an array of the result's own type.
typedef struct {
    void *data;
    size_t stride;
    const char *name;
} ef_output;

#define EF_ARRAY(array) {(array), 0, #array}
// A member that the caller's struct is too old to have is left out.
#define EF_MEMBER_OF(type, array, stride, member)                                                  \
    {(array) && offsetof(type, member) < (stride) ? (char *)(array) + offsetof(type, member)       \
                                                  : NULL,                                          \
     (stride)}

// Both lists are in the order of the function's own. It checks the inputs and the plain outputs.
bool ef_run_batch(const ef_function *function, size_t rows, const ef_input *inputs,
                  const ef_output *outputs);

// For a function that pairs observers with targets, and whose results are flags.
bool ef_run_pairs(const ef_function *function, size_t observers, size_t targets,
                  const ef_input *inputs, const ef_output *outputs);
