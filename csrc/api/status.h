// How the library's functions refuse, and the checks that only C needs: pointers, sizes and
// strides.
//
// Each check returns false with the thread's error set, so a function is ef_status_of a chain of
// them.
#pragma once

#include "include/enfilade.h"

#include "batch/function.h"

#ifndef EF_VERSION // The build defines it.
#define EF_VERSION "unknown"
#endif

// What enf_last_error reports. The core's functions are given it to fill in.
ef_error *ef_thread_error(void);

// Sets it to ENF_BAD_ARGUMENT, from a format as printf's. It is always false.
#define ef_refuse(...) ef_reject(ef_thread_error(), __VA_ARGS__)

enf_status ef_last_status(void);

static inline enf_status ef_status_of(bool succeeded) {
    return succeeded ? ENF_OK : ef_last_status();
}

// `failure` is NULL, ef_out_of_memory or the text of what is wrong with the arguments.
bool ef_succeeded(ef_failure failure);
bool ef_is_faultless(ef_fault fault);
bool ef_is_in_domain(const char *name, const ef_domain *domain, const double *numbers,
                     size_t count);

bool ef_is_point(const char *name, const ef_domain *domain, enf_vec2 point);
// Whether each is from 0 to below `limit`. An empty list may be NULL.
bool ef_are_indices(const int32_t *indices, size_t count, size_t limit, const char *name);

// Adds to a refusal which item of an array it is about. Always returns false.
bool ef_blame(const char *item, size_t index);

static inline ef_vec2 ef_from_c(enf_vec2 point) {
    return (ef_vec2){point.x, point.y};
}

static inline enf_vec2 ef_to_c(ef_vec2 point) {
    return (enf_vec2){point.x, point.y};
}

// These two are inline so that an analyser sees what they rule out.
static inline bool ef_was_allocated(bool allocated) {
    (void)ef_succeeded(allocated ? NULL : ef_out_of_memory);
    return allocated;
}

static inline bool ef_is_given(bool is_given, const char *name) {
    if (!is_given) {
        ef_refuse("%s must not be NULL", name);
    }
    return is_given;
}

#define EF_GIVEN(pointer) ef_is_given((pointer) != NULL, #pointer)

// Checks the place where a function will put a new handle, and sets it to NULL.
static inline bool ef_is_cleared(void *handle, const char *name) {
    if (handle) {
        memset(handle, 0, sizeof(void *));
    }
    return ef_is_given(handle, name);
}

#define EF_CLEARED(handle) ef_is_cleared((void *)(handle), #handle)

// Refuses a count too large to fit in memory, which is what a negative one becomes.
bool ef_is_count(size_t count, size_t item_bytes, const char *name);
// Refuses a negative count from a struct. Those have only 32 bits, so ef_is_count would pass them.
bool ef_is_small_count(size_t count, const char *name);

// A struct of the header. `least` is its size in the first release that had it.
typedef struct {
    const char *name;
    size_t least, bytes;
} ef_struct;

// `last` is its last member in that release, and must stay so when members are added.
#define EF_STRUCT_MEMBERS(type, last)                                                              \
    {#type, offsetof(type, last) + sizeof(((type *)0)->last), sizeof(type)}
#define EF_STRUCT(type, last) ((ef_struct)EF_STRUCT_MEMBERS(type, last))
#define EF_SIZE_MEMBER "size, which an enf_default function sets,"

// Whether a size or a stride is one that the struct has had in some release.
bool ef_is_size_of(ef_struct type, size_t size, const char *name);
// An array may be NULL if it is empty.
bool ef_is_array_of(ef_struct type, const void *items, size_t count, size_t stride,
                    const char *name);

// Copies a struct that begins with its size over `own`, which has the defaults. NULL leaves them.
bool ef_read_sized(ef_struct type, const void *given, void *own);
// Copies defaults into the caller's struct, as far as its `size` goes.
enf_status ef_write_sized(ef_struct type, const void *own, void *given, size_t size);

// Sets `count` to `length`, and returns whether the buffer, if there is one, has room for that
// many.
bool ef_has_room(size_t length, const void *buffer, size_t capacity, size_t *count);
// The same for a list of structs.
bool ef_can_list(ef_struct type, size_t length, const void *items, size_t capacity, size_t stride,
                 size_t *count);

// Find, read or write an item of a caller's array, whose items may be an older, shorter struct.
#define EF_ITEM(items, index, stride) ((void *)((char *)(items) + (index) * (stride)))
#define EF_GET_ITEM(own, items, index, stride) memcpy(&(own), EF_ITEM(items, index, stride), stride)
#define EF_PUT_ITEM(own, items, index, stride) memcpy(EF_ITEM(items, index, stride), &(own), stride)
