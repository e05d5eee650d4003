// Uses the core from C, with no Python: who can a gunner see, and where should the gun point?
#include "geometry/sight.h"
#include "tactics/intercept.h"

#include <stdio.h>

enum { TARGETS = 2 };

int main(void) {
    const double barn[] = {200, 0, 80, 60, 0}; // x, y, length, width, angle
    const uint8_t blocks[] = {EF_BLOCKS_ALL};
    const ef_obstacles boxes = {.kind = EF_BOXES, .values = barn, .rows = 1, .blocks = blocks};
    ef_world *world = ef_create_world(&boxes, 1, EF_UNBOUNDED);
    if (!world) {
        return 1;
    }

    const double gunner[] = {0, 0};
    const double shell_speed = 500;
    const ef_vec2 targets[TARGETS] = {{400, 0}, {200, 400}};
    const ef_vec2 velocities[TARGETS] = {{0, 50}, {100, 0}};

    // A batch kernel reads columns: a value for each row, or one that all rows share.
    const ef_shots shots = {.dimensions = 2,
                            .shooter = ef_shared(gunner),
                            .target = ef_points(targets),
                            .target_velocity = ef_points(velocities),
                            .shell_speed = ef_shared(&shell_speed)};
    bool found[TARGETS];
    double time[TARGETS], aim[2 * TARGETS], direction[2 * TARGETS];
    ef_intercept(TARGETS, &shots, (ef_intercepts){found, time, aim, direction});

    for (int i = 0; i < TARGETS; i++) {
        const ef_line sight = {.start = {gunner[0], gunner[1]}, .end = targets[i]};
        const ef_hit hit = ef_raycast(world, sight, EF_BLOCKS_SIGHT, EF_NO_HULLS);
        if (hit.obstacle >= 0) {
            printf("target %d: hidden by obstacle %d at (%g, %g)\n", i, (int)hit.obstacle,
                   hit.point.x, hit.point.y);
        } else if (found[i]) {
            printf("target %d: aim at (%g, %g), %.2f s ahead\n", i, aim[2 * i], aim[2 * i + 1],
                   time[i]);
        }
    }
    ef_destroy_world(world);
    return 0;
}
