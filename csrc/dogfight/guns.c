#include "dogfight/guns.h"

#include "dogfight/flight.h"

// Between two builds a team's tree is only refitted.
enum { TICKS_PER_BUILD = 32 };
enum { BURST = 8 };

// A cooldown that is a whole number of ticks must not last one more by rounding.
#define READY 1e-9

// Closes the seam between two rocks that touch.
#define ROCK_SKIN 1e-6

// The team's tree over this tick's flight. It is brought up to date only when a bullet asks.
static struct ef_squadron *locate(ef_sky *sky, int32_t team) {
    struct ef_squadron *squadron = &sky->teams[team];
    int32_t tick = sky->simulation->match->tick;
    if (squadron->fitted_at == tick) {
        return squadron;
    }
    squadron->fitted_at = tick;
    for (size_t i = 0; i < squadron->tree.count; i++) {
        int32_t index = squadron->members[i];
        const ef_ship *ship = &sky->ships[index];
        squadron->tree.boxes[i] =
            ef_box3_around(sky->earlier_positions[index], ship->position, ship->radius);
    }
    if (squadron->built_at < 0 || tick - squadron->built_at >= TICKS_PER_BUILD) {
        squadron->built_at = tick;
        ef_build_box_tree(&squadron->tree);
    } else {
        ef_refit_box_tree(&squadron->tree);
    }
    return squadron;
}

// The fraction of `travel` at which a point at `offset` from a sphere's center first touches it,
// or infinity.
static double touch_sphere(ef_vec3 offset, ef_vec3 travel, double radius) {
    if (ef_vec3_dot(offset, offset) <= radius * radius) {
        return 0;
    }
    double squared = ef_vec3_dot(travel, travel);
    double closest = -ef_vec3_dot(offset, travel) / squared;
    ef_vec3 miss = ef_vec3_add(offset, ef_vec3_scale(travel, closest));
    double room = radius * radius - ef_vec3_dot(miss, miss);
    return closest > 0 && room >= 0 ? closest - sqrt(room / squared) : EF_INF;
}

static ef_vec3 travel_of(const ef_sky *sky, const ef_bullet *bullet) {
    return ef_vec3_scale(bullet->direction, sky->ships[bullet->owner].gun.bullet_speed * sky->dt);
}

// It may hit any of the `count` foes last found.
static void move_bullet(ef_sky *sky, ef_bullet *bullet, const struct ef_squadron *foes,
                        size_t count) {
    const ef_ship *shooter = &sky->ships[bullet->owner];
    double stride = shooter->gun.bullet_speed * sky->dt;
    ef_vec3 travel = travel_of(sky, bullet);
    ef_vec3 end = ef_vec3_add(bullet->position, travel);
    double first = ef_min(bullet->reach / stride, 1);
    int32_t victim = INT32_MAX;
    for (size_t i = 0; i < count; i++) {
        int32_t index = foes->members[foes->tree.found[i]];
        const ef_ship *ship = &sky->ships[index];
        ef_vec3 earlier = sky->earlier_positions[index];
        // In the ship's frame, so that one which crosses the path within the tick is hit.
        ef_vec3 relative = ef_vec3_sub(travel, ef_vec3_sub(ship->position, earlier));
        double when = touch_sphere(ef_vec3_sub(bullet->position, earlier), relative, ship->radius);
        if (ship->alive && (when < first || (when == first && index < victim))) {
            first = when;
            victim = index;
        }
    }
    if (victim != INT32_MAX) {
        ef_vec3 point = ef_vec3_add(bullet->position, ef_vec3_scale(travel, first));
        double damage = shooter->gun.damage;
        ef_log_event(sky->simulation,
                     (ef_event){0, EF_SKY_HIT, bullet->owner, victim, point, damage});
        ef_damage_ship(sky, victim, damage, bullet->owner);
    }
    bullet->reach -= stride;
    bool spent = victim != INT32_MAX || bullet->reach <= 0;
    bullet->position = spent ? (ef_vec3){EF_NAN, EF_NAN, EF_NAN} : end;
}

// Moves a few bullets of one gun, which fly close together and so share a search. Returns how many
// rows that was.
static size_t move_burst(ef_sky *sky, ef_bullet *burst, size_t most) {
    ef_box3 region = EF_EMPTY_BOX3;
    size_t rows = 0;
    for (; rows < most && burst[rows].owner == burst->owner; rows++) {
        ef_vec3 start = burst[rows].position;
        if (!isnan(start.x)) {
            ef_box3 path =
                ef_box3_around(start, ef_vec3_add(start, travel_of(sky, &burst[rows])), 0);
            ef_box3_enclose(&region, &path);
        }
    }
    if (region.low[0] == EF_INF) {
        return rows;
    }
    bool from_enemy = sky->ships[burst->owner].team == EF_ENEMY_TEAM;
    struct ef_squadron *foes = locate(sky, from_enemy ? EF_PLAYER_TEAM : EF_ENEMY_TEAM);
    size_t count = ef_find_boxes(&foes->tree, region);
    for (size_t i = 0; i < rows; i++) {
        if (!isnan(burst[i].position.x)) {
            move_bullet(sky, &burst[i], foes, count);
        }
    }
    return rows;
}

// Rocks never move, so one look when a bullet is fired serves its whole flight.
static double reach_among_rocks(ef_box_tree *rocks, ef_vec3 muzzle, ef_vec3 direction,
                                double range) {
    ef_vec3 end = ef_vec3_add(muzzle, ef_vec3_scale(direction, range));
    size_t count = ef_find_boxes(rocks, ef_box3_around(muzzle, end, ROCK_SKIN));
    for (size_t i = 0; i < count; i++) {
        const ef_box3 *box = &rocks->boxes[rocks->found[i]];
        range = ef_min(ef_enter_box(box, ROCK_SKIN, muzzle, direction).fraction, range);
    }
    return ef_max(range, 0);
}

static void shoot(ef_sky *sky, ef_ship *ship, ef_bullet *bullet) {
    ef_machine_gun *gun = &ship->gun;
    ef_axes axes = ef_axes_of(ship->motion.orientation);
    double right = gun->spread * ef_random_normal(&gun->random);
    double up = gun->spread * ef_random_normal(&gun->random);
    ef_vec3 error = ef_vec3_add(ef_vec3_scale(axes.right, right), ef_vec3_scale(axes.up, up));
    ef_vec3 aim = ef_vec3_add(axes.nose, error);
    bullet->position = ship->position;
    bullet->direction = ef_vec3_scale(aim, 1 / ef_vec3_length(aim));
    bullet->reach =
        reach_among_rocks(&sky->field.tree, ship->position, bullet->direction, gun->range);
    gun->cooldown += 1 / gun->fire_rate;
    ef_log_ship(sky, EF_SKY_FIRED, bullet->owner, ship->target, 0);
}

void ef_run_guns(ef_sky *sky) {
    for (size_t done = 0; done < sky->bullet_count;) {
        done += move_burst(sky, sky->bullets + done, ef_min_size(BURST, sky->bullet_count - done));
    }
    // What is left of a tick carries over while the trigger is held, which keeps the rate exact.
    for (size_t i = 0; i < sky->ship_count; i++) {
        ef_machine_gun *gun = &sky->ships[i].gun;
        gun->cooldown = gun->cooldown > READY ? gun->cooldown - sky->dt : 0;
    }
    for (size_t i = 0; i < sky->bullet_count; i++) {
        ef_bullet *bullet = &sky->bullets[i];
        ef_ship *ship = &sky->ships[bullet->owner];
        if (ship->stick.fire && ship->gun.cooldown <= READY && ship->alive &&
            isnan(bullet->position.x)) {
            shoot(sky, ship, bullet);
        }
    }
}
