// Landmarks for A* (the ALT heuristic): each vertex's distances from a few distant vertices. By the
// triangle inequality they give a lower bound on the distance between any two.
#pragma once

#include "geometry/interrupt.h"
#include "math/scalar.h"

enum { EF_LANDMARKS = 8 };

typedef struct {
    double from[EF_LANDMARKS];
} ef_landmark_distances;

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

// Returns a new array with a row for each vertex, or NULL if memory runs out or it is interrupted.
ef_landmark_distances *ef_place_landmarks(const ef_graph *graph, ef_interrupt interrupt);
