#include "arena/rays.h"

#include "geometry/sight.h"

#define RAY_LENGTH 12.0 // In radii of the tank.
#define DIAGONAL 0.70710678118654752

// The rays of several tanks are traced together, since a larger batch costs less per ray.
enum { TANKS_IN_A_BATCH = 8, RAYS_IN_A_BATCH = TANKS_IN_A_BATCH * EF_RAYS };

static const ef_vec2 ways[EF_RAYS] = {
    {1, 0},  {DIAGONAL, DIAGONAL},   {0, 1},  {-DIAGONAL, DIAGONAL},
    {-1, 0}, {-DIAGONAL, -DIAGONAL}, {0, -1}, {DIAGONAL, -DIAGONAL}};

void ef_cast_rays(const ef_task *task, const ef_physics *physics, float *rays, size_t stride) {
    ef_vec2 starts[RAYS_IN_A_BATCH];
    ef_vec2 ends[RAYS_IN_A_BATCH];
    ef_hit hits[RAYS_IN_A_BATCH];
    float *results[TANKS_IN_A_BATCH];
    const ef_lines lines = {ef_points(starts), ef_points(ends), .against = EF_BLOCKS_MOVEMENT};
    for (size_t agent = 0; agent < task->agent_count;) {
        size_t count = 0;
        for (; agent < task->agent_count && count < RAYS_IN_A_BATCH; agent++) {
            const ef_hull *hull = &physics->hulls.hulls[task->agents[agent]];
            results[count / EF_RAYS] = rays + agent * stride;
            for (size_t i = 0; hull->alive && i < EF_RAYS; i++, count++) {
                starts[count] = hull->shape.center;
                ends[count] = ef_advance(hull->shape.center, ef_rotate(ways[i], hull->shape.axis),
                                         RAY_LENGTH * hull->radius);
            }
        }
        ef_raycast_lines(physics->world, count, &lines, hits);
        for (size_t row = 0; row < count; row++) {
            results[row / EF_RAYS][row % EF_RAYS] = (float)ef_min(hits[row].fraction, 1);
        }
    }
}
