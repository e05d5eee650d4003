// Makes a path over terrain quicker by small changes. A search crosses borders only at vertices, so
// this drops needless bends and slides the rest along their borders until they obey Snell's law.
// Each change is checked against the true terrain and obstacles, and not against the mesh.
#pragma once

#include "navigation/discs.h"
#include "navigation/ground.h"

typedef struct {
    ef_vec2 point;
    double cost;     // Of the leg that ends here.
    uint32_t vertex; // The mesh's vertex at which it stands, or EF_NONE.
    ef_vec2 tangent; // The unit vector along the border that it is on, or zero.
} ef_knot;

typedef struct {
    ef_knot *items;
    size_t count, capacity; // Knots are added only while there is room.
} ef_knots;

// The caller sets each knot's point, and its vertex or its tangent. Every leg must be open. The
// ends stay where they are. Returns the path's cost.
double ef_tighten(const ef_ground *ground, ef_discs avoided, ef_knots *knots);
