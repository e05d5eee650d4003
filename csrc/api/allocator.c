#include "api/allocator.h"

#include "api/status.h"
#include "math/shared_count.h"

#undef malloc
#undef calloc
#undef realloc
#undef free

static enf_allocator callers_allocator;
static void *callers_context;
// The allocator cannot change while any block is allocated, since each must be freed by its own.
static ef_shared_count live_blocks;

enf_status enf_set_allocator(enf_allocator allocator, void *context) {
    if (EF_ADD_ATOMICALLY(&live_blocks, 0) != 0) {
        return ef_status_of(ef_refuse("the allocator can be set only while no handle exists"));
    }
    callers_allocator = allocator;
    callers_context = context;
    return ENF_OK;
}

static void *counted(void *block) {
    if (block) {
        ef_add_owner(&live_blocks);
    }
    return block;
}

void *ef_realloc(void *block, size_t size) {
    size += size == 0; // To the caller's allocator, a size of 0 means to free.
    void *moved =
        callers_allocator ? callers_allocator(callers_context, block, size) : realloc(block, size);
    return block ? moved : counted(moved);
}

void *ef_malloc(size_t size) {
    return ef_realloc(NULL, size);
}

void *ef_calloc(size_t count, size_t size) {
    if (!callers_allocator) {
        return counted(calloc(count, size));
    }
    void *block = size == 0 || count <= SIZE_MAX / size ? ef_malloc(count * size) : NULL;
    return block ? memset(block, 0, count * size) : NULL;
}

void ef_free(void *block) {
    if (!block) {
        return;
    }
    ef_drop_owner(&live_blocks);
    if (callers_allocator) {
        callers_allocator(callers_context, block, 0);
    } else {
        free(block);
    }
}
