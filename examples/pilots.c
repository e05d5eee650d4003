// Two squadrons on a game's own flight physics, in which ships drift and guns hit at once.
#include <enfilade.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SHIPS = 4 };

static void check(enf_status status) {
    if (status != ENF_OK) {
        fprintf(stderr, "%s\n", enf_last_error());
        exit(1);
    }
}

static enf_vec3 plus(enf_vec3 a, enf_vec3 b, double times) {
    return (enf_vec3){a.x + b.x * times, a.y + b.y * times, a.z + b.z * times};
}

static double dot(enf_vec3 a, enf_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static enf_vec3 nose_of(enf_quaternion q) {
    return (enf_vec3){-2 * (q.x * q.z + q.w * q.y), 2 * (q.w * q.x - q.y * q.z),
                      2 * (q.x * q.x + q.y * q.y) - 1};
}

// A ship turns by enfilade's rule, but its velocity takes half a second to follow its nose. The
// pilots learn that by feel. `steered` has each ship as it would be without that drift.
static void fly(enf_ship *ships, enf_ship *steered, const enf_stick *sticks,
                const enf_ship_design *design, double dt) {
    check(enf_move_ship(SHIPS, steered, sizeof *steered, sticks, sizeof *sticks, dt, design,
                        steered));
    for (int i = 0; i < SHIPS; i++) {
        enf_ship *ship = &ships[i];
        ship->orientation = steered[i].orientation;
        ship->velocity =
            plus(ship->velocity, plus(steered[i].velocity, ship->velocity, -1), 2 * dt);
        ship->position = plus(ship->position, ship->velocity, dt);
    }
}

static void shoot(const enf_ship *shooter, enf_ship *other, const enf_ship_design *design,
                  double dt) {
    enf_vec3 offset = plus(other->position, shooter->position, -1);
    double along = dot(offset, nose_of(shooter->orientation));
    if (along > 0 && along < design->gun_range &&
        dot(offset, offset) - along * along < design->radius * design->radius) {
        other->health -= design->damage * design->fire_rate * dt;
    }
}

int main(void) {
    enf_ship_design design;
    enf_skill elite;
    enf_squadron squadrons[2];
    check(enf_default_ship_design(&design, sizeof design));
    design.boost_factor = 1;
    design.bullet_speed = 1e9;
    check(enf_named_skill("elite", &elite, sizeof elite));
    for (int i = 0; i < 2; i++) {
        check(enf_default_squadron(&squadrons[i], sizeof squadrons[i]));
        squadrons[i].team = i ? "red" : "blue";
        squadrons[i].count = i ? 1 : SHIPS - 1;
        squadrons[i].position.z = i ? -400 : 400;
        squadrons[i].design = &design;
    }
    squadrons[0].skill = &elite;

    enf_fight *brain = NULL;
    enf_ship ships[SHIPS], steered[SHIPS];
    size_t count = 0;
    check(enf_ship_brain_create(squadrons, 2, sizeof squadrons[0], 1, &brain));
    check(enf_fight_ships(brain, ships, SHIPS, sizeof ships[0], &count));
    memcpy(steered, ships, sizeof ships);

    enf_ship_frame frame;
    check(enf_default_ship_frame(&frame, sizeof frame));
    frame.has = ENF_HAS_VELOCITY | ENF_HAS_HEALTH;
    frame.dt = 1.0 / 60;
    frame.ships = ships;
    frame.ship_count = SHIPS;
    frame.ship_stride = sizeof ships[0];
    for (int frames = 0; frames < 180 * 60 && ships[SHIPS - 1].health > 0; frames++) {
        enf_stick sticks[SHIPS];
        check(enf_ship_brain_think(brain, &frame, sticks, sizeof sticks[0]));
        for (int i = 0; i < SHIPS; i++) {
            for (int other = 0; sticks[i].fire && other < SHIPS; other++) {
                shoot(&ships[i], &ships[other], &design, frame.dt);
            }
        }
        fly(ships, steered, sticks, &design, frame.dt);
    }
    puts(ships[SHIPS - 1].health > 0 ? "red got away" : "red is destroyed");
    enf_fight_destroy(brain);
    return 0;
}
