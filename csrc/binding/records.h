// Moves Python's arrays, one for each member, into and out of an array of C records.
#pragma once

#include "binding/python.h"

#include "state/fields.h"

typedef struct {
    const char *name; // As the user knows it, for messages.
    ef_field_type type;
    size_t offset;
    size_t width; // Of a vector or a quaternion. 0 for one number.
} ef_member;

#define EF_MEMBER(record, member, type) {#member, type, offsetof(record, member)}
#define EF_VECTOR_MEMBER(record, member)                                                           \
    {#member, EF_REAL, offsetof(record, member), sizeof(((record *)0)->member) / sizeof(double)}

typedef struct {
    void *items;
    size_t count, item_bytes;
} ef_records;

#define EF_RECORDS(items, count) ((ef_records){items, count, sizeof *(items)})

// Real numbers as a dense array of float64. Returns NULL with `error` set if they are anything
// else.
PyArrayObject *ef_read_numbers(PyObject *value, const char *name, PyObject *error);

// `values` is a tuple with an array for each member, or after the first two None. An array must
// have a row for each record, or be one number for them all. Returns false with an exception set,
// also if the records could not be allocated.
bool ef_read_members(PyObject *values, const ef_member *members, size_t count, ef_records records);

// A new tuple with a new array for each member.
PyObject *ef_gather(const ef_member *members, size_t member_count, ef_records records);
