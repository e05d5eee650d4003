// Machine guns. A bullet flies straight, and never tunnels.
#include "ship/physics/physics.h"

enum { BURST = 8 };

// A cooldown that is a whole number of ticks must not last one more by rounding.
#define READY 1e-9

size_t ef_bullets_in_flight(const ef_machine_gun *gun) {
    double seconds = gun->range / gun->bullet_speed + 2.0 / EF_TICKS_PER_SECOND;
    return gun->range > 0 ? (size_t)ef_min(ceil(seconds * gun->fire_rate), 1e7) : 0;
}

static double stride_of(const ef_ship_physics *physics, const ef_bullet *bullet) {
    return physics->sky->designs[bullet->owner].gun.bullet_speed * physics->dt;
}

// It may hit any of the `count` ships last found.
static void move_bullet(ef_ship_physics *physics, ef_bullet *bullet, size_t count) {
    ef_sky *sky = physics->sky;
    double stride = stride_of(physics, bullet);
    ef_vec3 travel = ef_vec3_scale(bullet->direction, stride);
    double first = ef_min(bullet->reach / stride, 1);
    int32_t victim = INT32_MAX;
    for (size_t i = 0; i < count; i++) {
        int32_t index = (int32_t)physics->tree.found[i];
        const ef_ship_move *move = &physics->moves[index];
        // In the ship's frame, so that one which crosses the path within the tick is hit.
        double when =
            ef_touch_sphere(ef_vec3_sub(bullet->position, move->start),
                            ef_vec3_sub(travel, move->travel), sky->designs[index].radius);
        if (sky->ships[index].alive && (when < first || (when == first && index < victim))) {
            first = when;
            victim = index;
        }
    }
    if (victim != INT32_MAX) {
        ef_vec3 point = ef_vec3_step(bullet->position, travel, first);
        double damage = sky->designs[bullet->owner].gun.damage;
        ef_log_event(sky->simulation,
                     (ef_event){0, EF_SKY_HIT, bullet->owner, victim, point, damage});
        sky->ships[victim].hit_from = ef_vec3_scale(bullet->direction, -1);
        ef_damage_ship(physics, victim, damage, bullet->owner);
    }
    bullet->reach -= stride;
    bool spent = victim != INT32_MAX || bullet->reach <= 0;
    bullet->position = spent ? EF_NOWHERE3 : ef_vec3_add(bullet->position, travel);
}

static bool can_hit(const ef_sky *sky, int32_t shooter, int32_t ship) {
    if (sky->designs[shooter].hurts_friends) {
        return ship != shooter && sky->designs[ship].team >= 0;
    }
    return ef_ships_are_hostile(sky, shooter, ship);
}

// Moves a few bullets of one gun, which fly close together and so share a search. Returns how many
// rows that was.
static size_t move_burst(ef_ship_physics *physics, ef_bullet *burst, size_t most) {
    ef_box3 region = EF_EMPTY_BOX3;
    size_t rows = 0;
    for (; rows < most && burst[rows].owner == burst->owner; rows++) {
        const ef_bullet *own = &burst[rows];
        if (!isnan(own->position.x)) {
            ef_vec3 end = ef_vec3_step(own->position, own->direction, stride_of(physics, own));
            ef_box3 path = ef_box3_around(own->position, end, 0);
            ef_box3_enclose(&region, &path);
        }
    }
    if (region.low[0] == EF_INF) {
        return rows;
    }
    ef_box_tree *tree = ef_locate_ships(physics);
    size_t count = 0;
    for (size_t i = 0, found = ef_find_boxes(tree, region); i < found; i++) {
        tree->found[count] = tree->found[i];
        count += can_hit(physics->sky, burst->owner, (int32_t)tree->found[i]);
    }
    for (size_t i = 0; i < rows; i++) {
        if (!isnan(burst[i].position.x)) {
            move_bullet(physics, &burst[i], count);
        }
    }
    return rows;
}

static void shoot(ef_ship_physics *physics, ef_bullet *bullet) {
    ef_sky *sky = physics->sky;
    const ef_machine_gun *gun = &sky->designs[bullet->owner].gun;
    const ef_ship *ship = &sky->ships[bullet->owner];
    ef_ship_body *body = &physics->bodies[bullet->owner];
    ef_axes axes = ef_axes_of(ship->orientation);
    double right = gun->spread * ef_random_normal(&body->random);
    double up = gun->spread * ef_random_normal(&body->random);
    ef_vec3 aim =
        ef_vec3_add(axes.nose, ef_vec3_step(ef_vec3_scale(axes.right, right), axes.up, up));
    bullet->position = ship->position;
    bullet->direction = ef_vec3_scale(aim, 1 / ef_vec3_length(aim));
    bullet->reach = ef_reach_among_rocks(&sky->field, ship->position, bullet->direction, gun->range,
                                         gun->bullet_speed);
    body->cooldown += 1 / gun->fire_rate;
}

void ef_run_guns(ef_ship_physics *physics, const int32_t *target_of, size_t stride) {
    size_t count = physics->bullet_count;
    for (size_t done = 0; done < count;) {
        done += move_burst(physics, physics->bullets + done, ef_min_size(BURST, count - done));
    }
    // What is left of a tick carries over while the trigger is held, which keeps the rate exact.
    for (size_t i = 0; i < physics->sky->ship_count; i++) {
        ef_ship_body *body = &physics->bodies[i];
        body->cooldown = body->cooldown > READY ? body->cooldown - physics->dt : 0;
    }
    for (ef_bullet *bullet = physics->bullets; bullet < physics->bullets + count; bullet++) {
        int32_t ship = bullet->owner;
        const ef_ship_body *body = &physics->bodies[ship];
        if (body->stick.fire && body->cooldown <= READY && ef_is_flying(physics->sky, ship) &&
            isnan(bullet->position.x)) {
            shoot(physics, bullet);
            int32_t target = target_of[(size_t)ship * stride / sizeof *target_of];
            ef_log_ship(physics->sky, EF_SKY_FIRED, ship, target, 0);
        }
    }
}
