// The vertices that a graph search has yet to expand: a binary heap whose keys can be lowered.
#pragma once

#include "geometry/mesh.h"

typedef struct {
    double key;
    uint32_t vertex;
} ef_queued;

typedef struct {
    ef_queued *heap;  // From index 1, with room for every vertex.
    uint32_t *places; // Each vertex's index in the heap, or 0.
    uint32_t count;
} ef_frontier;

static inline void ef_sift_up(ef_frontier *frontier, uint32_t place, ef_queued item) {
    for (; place > 1 && item.key < frontier->heap[place / 2].key; place /= 2) {
        frontier->heap[place] = frontier->heap[place / 2];
        frontier->places[frontier->heap[place].vertex] = place;
    }
    frontier->heap[place] = item;
    frontier->places[item.vertex] = place;
}

// Adds a vertex, or lowers its key.
static inline void ef_enqueue(ef_frontier *frontier, uint32_t vertex, double key) {
    uint32_t place = frontier->places[vertex];
    ef_sift_up(frontier, place ? place : ++frontier->count, (ef_queued){key, vertex});
}

// Takes the vertex with the lowest key. The hole sinks to the bottom first, which needs no branch.
static inline uint32_t ef_dequeue(ef_frontier *frontier) {
    ef_queued *heap = frontier->heap;
    uint32_t vertex = heap[1].vertex;
    uint32_t last = frontier->count--;
    uint32_t hole = 1;
    for (uint32_t child = 2; child < last; hole = child, child *= 2) {
        child += heap[child + 1].key < heap[child].key;
        heap[hole] = heap[child];
        frontier->places[heap[hole].vertex] = hole;
    }
    if (hole != last) {
        ef_sift_up(frontier, hole, heap[last]);
    }
    frontier->places[vertex] = 0;
    return vertex;
}

static inline void ef_empty_frontier(ef_frontier *frontier) {
    for (; frontier->count > 0; frontier->count--) {
        frontier->places[frontier->heap[frontier->count].vertex] = 0;
    }
}
