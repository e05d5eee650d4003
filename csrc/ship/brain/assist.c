// The player's chase assist, which has the last word on the stick.
#include "ship/brain/pilot.h"

const ef_ship_behavior ef_ship_chase = {
    {"Chasing", EF_MOOD_FIGHTING, "Chase assist keeps it behind its target."}};

typedef struct {
    int8_t mode;
    double angle, yaw, pitch, speed;
} advice;

static advice advise(const ef_assist *assist, const ef_ship *player, const ef_ship *prey) {
    ef_column settings[EF_CHASE_SETTINGS];
    for (size_t i = 0; i < EF_CHASE_SETTINGS; i++) {
        settings[i] = ef_shared(&assist->settings[i]);
    }
    double target_speed = assist->match_speed ? ef_vec3_length(prey->velocity) : EF_NAN;
    settings[EF_CHASE_TARGET_SPEED] = ef_shared(&target_speed);
    ef_pursuits pursuit = {EF_COLUMN(player, position), EF_COLUMN(player, orientation),
                           EF_COLUMN(prey, position)};
    advice out;
    double direction[3];
    ef_chase_assist(
        1, &pursuit, settings,
        (ef_chases){&out.mode, &out.angle, direction, &out.yaw, &out.pitch, &out.speed});
    return out;
}

// The nearest enemy that would not be lost at once, or -1.
static int32_t find_prey(const ef_pilot *player) {
    const ef_sky *sky = player->brain->sky;
    int32_t nearest = -1;
    double least = EF_INF;
    for (int32_t i = 0; i < (int32_t)sky->ship_count; i++) {
        const ef_ship *enemy = &sky->ships[i];
        double distance = ef_distance_to(player, enemy->position);
        if (enemy->alive && distance < least && ef_ships_are_hostile(sky, player->index, i) &&
            advise(player->brain->assist, player->ship, enemy).mode != EF_CHASE_LOST) {
            nearest = i;
            least = distance;
        }
    }
    return nearest;
}

static void follow(ef_pilot *player, const ef_ship *prey, advice given) {
    // A route's stick would fight the chase.
    ef_stick stick = player->manual ? player->stick : (ef_stick){0};
    if (given.mode == EF_CHASE_ASSIST) {
        stick.yaw = given.yaw;
        stick.pitch = given.pitch;
    }
    stick.throttle = ef_throttle_for(player->design, given.speed);
    if (player->brain->assist->automatic && !player->manual) {
        double distance = ef_distance_to(player, prey->position);
        const double *gate = player->brain->sky->rules->pilot;
        stick.fire = given.angle <= gate[EF_PILOT_FIRE_ANGLE] &&
                     distance <= player->design->gun.range && distance > gate[EF_PILOT_MIN_RANGE];
    }
    player->stick = stick;
    player->behavior = EF_SHIP_CHASE;
    player->goal = prey->position;
}

void ef_run_chase_assist(ef_ship_brain *brain) {
    ef_sky *sky = brain->sky;
    ef_assist *assist = brain->assist;
    int32_t index = sky->rules->player;
    assist->mode = EF_CHASE_LOST;
    if (!ef_is_flying(sky, index)) {
        return;
    }
    ef_pilot *player = &brain->pilots[index];
    if (assist->target < 0 && assist->automatic) {
        assist->target = find_prey(player);
        if (assist->target >= 0) {
            ef_log_ship(sky, EF_SKY_TARGET_ACQUIRED, index, assist->target, 0);
        }
    }
    if (assist->target < 0) {
        return;
    }
    const ef_ship *prey = &sky->ships[assist->target];
    advice given = advise(assist, player->ship, prey);
    if (!prey->alive || given.mode == EF_CHASE_LOST) {
        ef_log_ship(sky, EF_SKY_TARGET_LOST, index, assist->target, 0);
        assist->target = -1;
        return;
    }
    assist->mode = (unsigned char)given.mode;
    player->target = assist->target;
    // A player on a route goes on dodging rocks, and keeps the target meanwhile.
    if (player->behavior != EF_SHIP_DODGE) {
        follow(player, prey, given);
    }
}
