// The vertices that a graph search has yet to expand: a binary heap whose keys can be lowered.
#pragma once

#include "navigation/mesh.h"

typedef struct {
    double key;
    uint32_t vertex;
} ef_queued;

typedef struct {
    ef_queued *items; // From index 1, with room for every vertex.
    uint32_t *places; // Each vertex's index in the heap, or 0.
    uint32_t count;
} ef_heap;

static inline void ef_sift_up(ef_heap *heap, uint32_t place, ef_queued item) {
    for (; place > 1 && item.key < heap->items[place / 2].key; place /= 2) {
        heap->items[place] = heap->items[place / 2];
        heap->places[heap->items[place].vertex] = place;
    }
    heap->items[place] = item;
    heap->places[item.vertex] = place;
}

// Adds a vertex, or lowers its key.
static inline void ef_enqueue(ef_heap *heap, uint32_t vertex, double key) {
    uint32_t place = heap->places[vertex];
    ef_sift_up(heap, place ? place : ++heap->count, (ef_queued){key, vertex});
}

// Takes the vertex with the lowest key. The hole sinks to the bottom first, which needs no branch.
static inline uint32_t ef_dequeue(ef_heap *heap) {
    ef_queued *items = heap->items;
    uint32_t vertex = items[1].vertex;
    uint32_t last = heap->count--;
    uint32_t hole = 1;
    for (uint32_t child = 2; child < last; hole = child, child *= 2) {
        child += items[child + 1].key < items[child].key;
        items[hole] = items[child];
        heap->places[items[hole].vertex] = hole;
    }
    if (hole != last) {
        ef_sift_up(heap, hole, items[last]);
    }
    heap->places[vertex] = 0;
    return vertex;
}

static inline void ef_empty_heap(ef_heap *heap) {
    for (; heap->count > 0; heap->count--) {
        heap->places[heap->items[heap->count].vertex] = 0;
    }
}
