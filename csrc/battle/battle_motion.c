// Turns and moves the hulls, and keeps them out of obstacles and of each other.
//
// Each tank is a disc. Whatever it could touch gives a limit on its move toward that thing, and
// two tanks each get half of the gap between them, so no order of updates can make them overlap.
#include "battle/battle.h"

enum { MOST_LIMITS = 16 };

#define BRAKING 2.0          // Times the acceleration.
#define FULL_SPEED_ERROR 0.2 // Radians off its course within which a tank keeps its speed,
#define PIVOT_ERROR 0.9      // and beyond which it pivots on the spot.

// The move may have at most `room` along the unit vector `toward`.
typedef struct {
    ef_vec2 toward;
    double room;
} limit;

typedef struct {
    double step; // The length of the move that is wanted.
    size_t count;
    limit items[MOST_LIMITS];
} limits;

static void add_limit(limits *all, ef_vec2 toward, double room) {
    room = ef_max(room, 0);
    if (room < all->step && all->count < MOST_LIMITS) {
        all->items[all->count++] = (limit){toward, room};
    } else if (room < all->step) {
        all->step = room; // With no place to note the direction, it holds for every direction.
    }
}

static ef_vec2 toward_shape(const ef_shape *shape, ef_vec2 point) {
    ef_vec2 local = ef_unrotate(ef_sub(point, shape->center), shape->axis);
    ef_vec2 nearest = {ef_clamp(local.x, -shape->half.x, shape->half.x),
                       ef_clamp(local.y, -shape->half.y, shape->half.y)};
    return ef_rotate(ef_normalize(ef_sub(nearest, local)), shape->axis);
}

static void limit_by_ground(ef_battle *battle, ef_tank *tank, limits *all) {
    double radius = ef_radius_of(battle, tank);
    ef_vec2 at = tank->position;
    tank->free_run = radius + all->step;
    ef_line surroundings = {at, at, radius + tank->free_run};
    if (!ef_find_parts(battle->world, surroundings, EF_BLOCKS_MOVEMENT, &battle->nearby)) {
        battle->simulation->out_of_memory = true;
        return;
    }
    for (size_t i = 0; i < battle->nearby.count; i++) {
        const ef_shape *shape = &battle->world->parts[battle->nearby.items[i]].shape;
        double gap = ef_shape_distance(shape, at) - radius;
        tank->free_run = ef_min(tank->free_run, gap);
        if (gap < all->step) {
            add_limit(all, toward_shape(shape, at), gap);
        }
    }
    ef_bounds open = ef_bounds_grow(battle->world->bounds, -radius);
    limit borders[] = {{{-1, 0}, at.x - open.low.x},
                       {{1, 0}, open.high.x - at.x},
                       {{0, -1}, at.y - open.low.y},
                       {{0, 1}, open.high.y - at.y}};
    for (size_t i = 0; i < EF_COUNT_OF(borders); i++) {
        tank->free_run = ef_min(tank->free_run, borders[i].room);
        add_limit(all, borders[i].toward, borders[i].room);
    }
}

static void limit_by_tanks(const ef_battle *battle, const ef_tank *tank, limits *all) {
    double radius = ef_radius_of(battle, tank);
    double reach = radius + battle->largest_radius + 2 * all->step;
    ef_places near = ef_places_near(battle, tank->position, tank->position, reach);
    for (const ef_place *place = near.begin; place < near.end; place++) {
        const ef_tank *other = &battle->tanks[place->tank];
        ef_vec2 offset = ef_sub(place->position, tank->position);
        if ((ef_dot(offset, offset) < reach * reach) & (other != tank) & other->alive) {
            double gap = ef_length(offset) - radius - ef_radius_of(battle, other);
            add_limit(all, ef_normalize(offset), gap / 2);
        }
    }
}

// It slides along what it presses on hardest, and then stops short of everything else.
static ef_vec2 restrain(ef_vec2 move, const limits *all) {
    const limit *hardest = NULL;
    double excess = 0;
    for (const limit *item = all->items; item < all->items + all->count; item++) {
        if (ef_dot(move, item->toward) - item->room > excess) {
            excess = ef_dot(move, item->toward) - item->room;
            hardest = item;
        }
    }
    if (!hardest) {
        return move;
    }
    move = ef_advance(move, hardest->toward, -excess);
    double share = 1;
    for (const limit *item = all->items; item < all->items + all->count; item++) {
        double push = ef_dot(move, item->toward);
        if (push > item->room + 1e-9 * all->step) {
            share = ef_min(share, item->room / push);
        }
    }
    return ef_scale(move, share);
}

static double next_speed(const ef_battle *battle, const ef_tank *tank, double error) {
    const ef_tank_design *design = &ef_platoon_of(battle, tank)->tank;
    double wanted = tank->wanted_speed *
                    ef_clamp((PIVOT_ERROR - error) / (PIVOT_ERROR - FULL_SPEED_ERROR), 0, 1);
    wanted = ef_clamp(wanted, -design->reverse_speed, design->top_speed);
    bool brakes = (wanted - tank->speed) * tank->speed < 0;
    double change = design->acceleration * battle->dt * (brakes ? BRAKING : 1);
    return ef_clamp(wanted, tank->speed - change, tank->speed + change);
}

static ef_vec2 plan_move(ef_battle *battle, ef_tank *tank) {
    limits all;
    all.count = 0;
    all.step = ef_min(fabs(tank->speed) * battle->dt, battle->longest_move);
    if (all.step > tank->free_run) {
        limit_by_ground(battle, tank, &all);
    }
    limit_by_tanks(battle, tank, &all);
    ef_vec2 move = restrain(ef_scale(tank->facing, copysign(all.step, tank->speed)), &all);
    tank->free_run -= all.step;
    if (all.count > 0) {
        tank->speed = ef_dot(move, tank->facing) / battle->dt;
    }
    return move;
}

static void take_controls(const ef_battle *battle, ef_tank *tank) {
    const ef_tank_design *design = &ef_platoon_of(battle, tank)->tank;
    double turn = ef_min(battle->bodies[tank - battle->tanks].turn_step, EF_PI / 2);
    tank->behavior = EF_MANUAL;
    tank->goal = EF_NOWHERE;
    tank->waypoint = tank->target = -1;
    tank->mark = EF_NOWHERE;
    tank->course = ef_wrap_angle(tank->heading + tank->steer * turn);
    tank->wanted_speed =
        tank->throttle * (tank->throttle < 0 ? design->reverse_speed : design->top_speed);
}

void ef_move_hulls(ef_battle *battle) {
    ef_tank *tanks = battle->tanks;
    size_t count = battle->tank_count;
    for (size_t i = 0; i < count; i++) {
        if (tanks[i].manual && tanks[i].alive) {
            take_controls(battle, &tanks[i]);
        }
    }
    for (ef_lanes at = ef_lanes_at(0, count); at.count; at = ef_next_lanes(at, count)) {
        ef_wide course = ef_load(EF_COLUMN(tanks, course), at);
        ef_wide heading = ef_wide_turn_toward(ef_load(EF_COLUMN(tanks, heading), at), course,
                                              ef_load(EF_COLUMN(battle->bodies, turn_step), at));
        ef_wide2 facing = ef_wide_direction(heading);
        ef_wide error = ef_wide_abs(ef_wide_wrap_angle(course - heading));
        for (size_t lane = 0; lane < at.count; lane++) {
            ef_tank *tank = &tanks[at.row + lane];
            if (tank->alive) {
                tank->heading = ef_lane(heading, lane);
                tank->facing = ef_lane2(facing, lane);
                tank->speed = next_speed(battle, tank, ef_lane(error, lane));
            }
        }
    }
    // The places still hold where everyone was, so moving one tank does not affect the next.
    for (size_t i = 0; i < count; i++) {
        ef_tank *tank = &tanks[i];
        ef_vec2 move = tank->alive && tank->speed != 0 ? plan_move(battle, tank) : (ef_vec2){0, 0};
        battle->bodies[i].move = move;
        tank->position = ef_add(tank->position, move);
        tank->velocity = ef_scale(move, 1 / battle->dt);
    }
}
