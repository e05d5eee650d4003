#include "api/status.h"

#ifdef _MSC_VER
#define THREAD_LOCAL __declspec(thread)
#else
#define THREAD_LOCAL _Thread_local
#endif

_Static_assert((int)ENF_BAD_ARGUMENT == EF_BAD_ARGUMENT && (int)ENF_NO_ROOM == EF_NO_ROOM &&
                   (int)ENF_OUT_OF_MEMORY == EF_OUT_OF_MEMORY && (int)ENF_BAD_DATA == EF_BAD_DATA,
               "the header's numbers are the core's");

static THREAD_LOCAL ef_error last;

ef_error *ef_thread_error(void) {
    return &last;
}

const char *enf_last_error(void) {
    return last.message;
}

const char *enf_version(void) {
    return EF_VERSION;
}

int32_t enf_version_number(void) {
    return ENF_VERSION_NUMBER;
}

const char *enf_instructions(void) {
    return EF_ISA;
}

enf_status ef_last_status(void) {
    return last.kind;
}

bool ef_succeeded(ef_failure failure) {
    return !failure || ef_check_fault(&last, failure);
}

bool ef_is_faultless(ef_fault fault) {
    return fault.operand
               ? ef_refuse("%s must be %s; got %g", fault.operand->name, fault.failure, fault.value)
               : ef_succeeded(fault.failure);
}

bool ef_is_in_domain(const char *name, const ef_domain *domain, const double *numbers,
                     size_t count) {
    const ef_operand operand = {name, .domain = domain};
    return ef_is_faultless(ef_check_operand(&operand, ef_shared(numbers), 1, count));
}

bool ef_is_point(const char *name, const ef_domain *domain, enf_vec2 point) {
    return ef_is_in_domain(name, domain, (const double[]){point.x, point.y}, 2);
}

bool ef_are_indices(const int32_t *indices, size_t count, size_t limit, const char *name) {
    bool ok =
        count == 0 || (ef_is_given(indices, name) && ef_is_count(count, sizeof *indices, name));
    for (size_t i = 0; ok && i < count; i++) {
        ok = (size_t)indices[i] < limit ||
             ef_refuse("%s must be indices from 0 to below %zu; got %ld", name, limit,
                       (long)indices[i]);
    }
    return ok;
}

bool ef_blame(const char *item, size_t index) {
    return ef_name_item(&last, item, index);
}

bool ef_is_count(size_t count, size_t item_bytes, const char *name) {
    return count <= PTRDIFF_MAX / ef_max_size(item_bytes, 1) ||
           ef_refuse("the count of %s is more than memory can hold; is it negative?", name);
}

bool ef_is_small_count(size_t count, const char *name) {
    return count <= INT32_MAX ||
           ef_refuse("the count of %s must be below 2^31; is it negative?", name);
}

bool ef_is_size_of(ef_struct type, size_t size, const char *name) {
    return (size >= type.least && size <= type.bytes && size % sizeof(int32_t) == 0) ||
           ef_refuse("%s must be sizeof(%s), which is %zu in enfilade %s, not %zu", name, type.name,
                     type.bytes, EF_VERSION, size);
}

bool ef_is_array_of(ef_struct type, const void *items, size_t count, size_t stride,
                    const char *name) {
    return count == 0 || (ef_is_given(items, name) && ef_is_size_of(type, stride, "a stride") &&
                          ef_is_count(count, stride, name));
}

bool ef_read_sized(ef_struct type, const void *given, void *own) {
    if (!given) {
        return true;
    }
    uint32_t size = *(const uint32_t *)given;
    if (!ef_is_size_of(type, size, EF_SIZE_MEMBER)) {
        return false;
    }
    memcpy(own, given, size);
    return true;
}

enf_status ef_write_sized(ef_struct type, const void *own, void *given, size_t size) {
    if (!ef_is_given(given, type.name) || !ef_is_size_of(type, size, "size")) {
        return ef_last_status();
    }
    memcpy(given, own, size);
    *(uint32_t *)given = (uint32_t)size;
    return ENF_OK;
}

bool ef_has_room(size_t length, const void *buffer, size_t capacity, size_t *count) {
    *count = length;
    return !buffer || length <= capacity ||
           ef_set_error(&last, EF_NO_ROOM, "the buffer has room for %zu, and needs it for %zu",
                        capacity, length);
}

bool ef_can_list(ef_struct type, size_t length, const void *items, size_t capacity, size_t stride,
                 size_t *count) {
    return EF_GIVEN(count) && (!items || ef_is_size_of(type, stride, "a stride")) &&
           ef_has_room(length, items, capacity, count);
}
