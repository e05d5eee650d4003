// Landmarks for A* (the ALT heuristic): each vertex's distances from a few distant vertices. By the
// triangle inequality they give a lower bound on the distance between any two.
#pragma once

#include "geometry/interrupt.h"
#include "math/scalar.h"

// Over terrain a straight line bounds the cost poorly, so a search needs more of them.
enum { EF_LANDMARKS = 8, EF_TERRAIN_LANDMARKS = 32 };

// A length in float32 is close enough to choose a path by, and halves the memory that is read.
typedef struct {
    uint32_t target;
    float length;
} ef_link;

// Each link is listed under both of its ends.
typedef struct {
    size_t vertex_count;
    size_t *first_links; // Offsets into `links`, for each vertex and one more.
    ef_link *links;
} ef_graph;

// Returns a new array with a row of `landmarks` distances for each vertex, or NULL if memory runs
// out or it is interrupted.
double *ef_place_landmarks(const ef_graph *graph, size_t landmarks, ef_interrupt interrupt);
