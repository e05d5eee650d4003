// A game with its own physics, whose tanks are driven by enfilade's crews. docs/start/c.md walks
// through it.
#include <enfilade.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_TANKS = 16 };

static void check(enf_status status) {
    if (status != ENF_OK) {
        fprintf(stderr, "enfilade: %s\n", enf_last_error());
        exit(1);
    }
}

static enf_fight *make_brain(void) {
    const enf_obstacle barn = {
        .shape = ENF_BOX, .blocks = ENF_BLOCKS_ALL, .center = {800, 0}, .size = {120, 500}};
    enf_world *world = NULL;
    check(enf_world_create(&barn, 1, sizeof barn, NULL, &world));

    enf_platoon platoons[2];
    check(enf_default_platoon(&platoons[0], sizeof platoons[0]));
    platoons[1] = platoons[0];
    platoons[0].team = "blue";
    platoons[0].objective = &(enf_vec2){1600, 0};
    platoons[1].team = "red";
    platoons[1].position = (enf_vec2){1600, 0};
    platoons[1].count = 1;

    enf_fight *brain = NULL;
    check(enf_brain_create(world, platoons, 2, sizeof platoons[0], 0, &brain));
    enf_world_destroy(world); // The brain keeps it alive.
    return brain;
}

// The simplest gun: its shell strikes the crew's target at once, by the rule that crews count on.
static double damage_of(const enf_unit *shooter, const enf_controls *controls,
                        const enf_unit *target, const enf_tank *tank) {
    enf_vec2 end = {shooter->position.x + tank->gun_range * cos(controls->turret_heading),
                    shooter->position.y + tank->gun_range * sin(controls->turret_heading)};
    enf_strike strike;
    check(enf_shell_strike(NULL, 1, &shooter->position, &end, &target->position, &target->heading,
                           controls->aim_high, tank, tank, &strike, sizeof strike));
    return strike.damage;
}

int main(void) {
    enf_fight *brain = make_brain();
    enf_unit units[MOST_TANKS];
    enf_controls controls[MOST_TANKS];
    enf_crew crews[MOST_TANKS];
    size_t count = 0;
    check(enf_fight_units(brain, units, MOST_TANKS, sizeof units[0], &count)); // Where to spawn.

    enf_tank tank;
    check(enf_fight_tank(brain, 0, &tank, sizeof tank));
    enf_frame frame;
    check(enf_default_frame(&frame, sizeof frame));
    frame.dt = 1.0 / 60;
    frame.has = ENF_HAS_HEALTH; // The brain infers the rest.
    frame.units = units;
    frame.unit_count = (uint32_t)count;
    frame.unit_stride = sizeof units[0];

    for (int number = 0; number < 60 * 60; number++) {
        check(enf_brain_think(brain, &frame, controls, sizeof controls[0]));
        check(enf_fight_crews(brain, crews, MOST_TANKS, sizeof crews[0], &count));
        for (size_t i = 0; i < count; i++) {
            if (controls[i].fire && crews[i].target >= 0) {
                enf_unit *target = &units[crews[i].target];
                target->health -= damage_of(&units[i], &controls[i], target, &tank);
            }
        }
        check(enf_move_tank(NULL, count, units, sizeof units[0], controls, sizeof controls[0],
                            frame.dt, &tank, units));
    }

    for (size_t i = 0; i < count; i++) {
        const char *team = NULL;
        check(enf_fight_team_name(brain, crews[i].team, &team));
        printf("%s %d: %s\n", team, (int)i, crews[i].behavior);
    }
    enf_fight_destroy(brain);
    return 0;
}
