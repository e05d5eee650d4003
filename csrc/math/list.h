// Arrays that grow. Start one zeroed, and free its `items` at the end.
#pragma once

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define EF_LIST(type)                                                                              \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

// Leaves everything as it was if memory runs out.
static inline void *ef_enlarge(void *items, size_t *capacity, size_t needed, size_t item_size) {
    void *larger = realloc(items, 2 * needed * item_size);
    *capacity = larger ? 2 * needed : *capacity;
    return larger ? larger : items;
}

// NOLINTBEGIN(bugprone-assignment-in-if-condition, bugprone-inc-dec-in-conditions)
// Makes room for `more` items. Each of these is false if memory runs out.
#define EF_RESERVE(list, more)                                                                     \
    ((list).count + (more) <= (list).capacity ||                                                   \
     ((list).items =                                                                               \
          ef_enlarge((list).items, &(list).capacity, (list).count + (more), sizeof *(list).items), \
      (list).count + (more) <= (list).capacity))

#define EF_APPEND(list, ...)                                                                       \
    (EF_RESERVE(list, 1) && ((list).items[(list).count++] = (__VA_ARGS__), true))

#define EF_EXTEND(list, from, length)                                                              \
    ((length) == 0 || (EF_RESERVE(list, length) && (memcpy((list).items + (list).count, from,      \
                                                           (length) * sizeof *(list).items),       \
                                                    (list).count += (length), true)))
// NOLINTEND(bugprone-assignment-in-if-condition, bugprone-inc-dec-in-conditions)
