// Sends the core's allocations to the caller's allocator. The library's build puts this at the top
// of every file, so the core needs no knowledge of it, and Python's build does without.
#pragma once

#include <stdlib.h>

void *ef_malloc(size_t size);
void *ef_calloc(size_t count, size_t size);
void *ef_realloc(void *block, size_t size);
void ef_free(void *block);

#define malloc ef_malloc
#define calloc ef_calloc
#define realloc ef_realloc
#define free ef_free
