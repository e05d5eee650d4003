// The queries from C: who can a gunner see, and where should the gun point?
#include <enfilade.h>

#include <stdio.h>
#include <stdlib.h>

enum { TARGETS = 2 };

static void check(enf_status status) {
    if (status != ENF_OK) {
        fprintf(stderr, "enfilade: %s\n", enf_last_error());
        exit(1);
    }
}

int main(void) {
    const enf_obstacle barn = {
        .shape = ENF_BOX, .blocks = ENF_BLOCKS_ALL, .center = {200, 0}, .size = {80, 60}};
    enf_world *world = NULL;
    check(enf_world_create(&barn, 1, sizeof barn, NULL, &world));

    // One call answers many questions. Each array has an item for each question.
    const enf_vec2 gunners[TARGETS] = {{0, 0}, {0, 0}};
    const enf_vec2 targets[TARGETS] = {{400, 0}, {200, 400}};
    const enf_vec2 velocities[TARGETS] = {{0, 50}, {100, 0}};

    enf_hit hits[TARGETS];
    check(enf_world_raycast(world, TARGETS, gunners, targets, ENF_BLOCKS_SIGHT, NULL, hits,
                            sizeof hits[0]));

    enf_intercept_options gun;
    check(enf_default_intercept_options(&gun, sizeof gun));
    gun.shell_speed = 500;
    enf_aim aims[TARGETS];
    check(enf_intercept(TARGETS, 2, (const double *)gunners, (const double *)targets,
                        (const double *)velocities, &gun, aims, sizeof aims[0]));

    for (int i = 0; i < TARGETS; i++) {
        if (hits[i].hit) {
            printf("target %d: hidden by obstacle %d at (%g, %g)\n", i, (int)hits[i].obstacle,
                   hits[i].point.x, hits[i].point.y);
        } else if (aims[i].found) {
            printf("target %d: aim at (%g, %g), %.2f s ahead\n", i, aims[i].point.x,
                   aims[i].point.y, aims[i].time);
        }
    }
    enf_world_destroy(world);
    return 0;
}
