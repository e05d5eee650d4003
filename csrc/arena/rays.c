#include "arena/rays.h"

#include "geometry/sight.h"

#define RAY_LENGTH 12.0 // In radii of the tank.
#define DIAGONAL 0.70710678118654752

enum { TANKS_IN_A_BATCH = 8 };

// The rays of several tanks are traced together, since a larger batch costs less per ray.
typedef struct {
    size_t count;
    ef_vec2 starts[TANKS_IN_A_BATCH * EF_RAYS], ends[TANKS_IN_A_BATCH * EF_RAYS];
    float *results[TANKS_IN_A_BATCH];
} batch;

static void add_tank(batch *own, const ef_hull *hull, float *results) {
    static const ef_vec2 ways[EF_RAYS] = {
        {1, 0},  {DIAGONAL, DIAGONAL},   {0, 1},  {-DIAGONAL, DIAGONAL},
        {-1, 0}, {-DIAGONAL, -DIAGONAL}, {0, -1}, {DIAGONAL, -DIAGONAL}};
    for (size_t i = 0, row = own->count * EF_RAYS; i < EF_RAYS; i++, row++) {
        own->starts[row] = hull->shape.center;
        own->ends[row] = ef_advance(hull->shape.center, ef_rotate(ways[i], hull->shape.axis),
                                    RAY_LENGTH * hull->radius);
    }
    own->results[own->count++] = results;
}

static void trace(batch *own, const ef_world *world) {
    ef_hit hits[TANKS_IN_A_BATCH * EF_RAYS];
    ef_lines lines = {ef_points(own->starts), ef_points(own->ends), .against = EF_BLOCKS_MOVEMENT};
    ef_raycast_lines(world, own->count * EF_RAYS, &lines, hits);
    for (size_t row = 0; row < own->count * EF_RAYS; row++) {
        own->results[row / EF_RAYS][row % EF_RAYS] = (float)ef_min(hits[row].fraction, 1);
    }
    own->count = 0;
}

void ef_cast_rays(const ef_task *task, const ef_physics *physics, float *rays, size_t stride) {
    batch own;
    own.count = 0;
    for (size_t agent = 0; agent < task->agent_count; agent++) {
        const ef_hull *hull = &physics->hulls.hulls[task->agents[agent]];
        if (hull->alive) {
            add_tank(&own, hull, rays + agent * stride);
        }
        if (own.count == TANKS_IN_A_BATCH || agent + 1 == task->agent_count) {
            trace(&own, physics->world);
        }
    }
}
