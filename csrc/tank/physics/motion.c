// Each tank is a disc. Whatever it could touch gives a limit on its move toward that thing, and
// two tanks each get half of the gap between them, so no order of updates can make them overlap.
#include "tank/physics/motion.h"

#include "geometry/terrain.h"
#include "tank/movement.h"

enum { MOST_LIMITS = 16 };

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
        all->step = room; // With the list full, apply the limit in every direction.
    }
}

static ef_vec2 toward_shape(const ef_shape *shape, ef_vec2 point) {
    ef_vec2 local = ef_unrotate(ef_sub(point, shape->center), shape->axis);
    ef_vec2 nearest = {ef_clamp(local.x, -shape->half.x, shape->half.x),
                       ef_clamp(local.y, -shape->half.y, shape->half.y)};
    return ef_rotate(ef_normalize(ef_sub(nearest, local)), shape->axis);
}

static void limit_by_ground(ef_physics *physics, size_t tank, limits *all) {
    ef_body *body = &physics->bodies[tank];
    double radius = physics->hulls.hulls[tank].radius;
    ef_vec2 at = physics->units[tank].position;
    body->free_run = radius + all->step;
    ef_line surroundings = {at, at, radius + body->free_run};
    if (!ef_find_parts(physics->world, surroundings, EF_BLOCKS_MOVEMENT, &physics->nearby)) {
        physics->simulation->out_of_memory = true;
        return;
    }
    for (size_t i = 0; i < physics->nearby.count; i++) {
        const ef_shape *shape = &physics->world->parts[physics->nearby.items[i]].shape;
        double gap = ef_shape_distance(shape, at) - radius;
        body->free_run = ef_min(body->free_run, gap);
        if (gap < all->step) {
            add_limit(all, toward_shape(shape, at), gap);
        }
    }
    ef_bounds open = ef_bounds_grow(physics->world->bounds, -radius);
    if (isinf(open.low.x)) {
        open = ef_bounds_grow((ef_bounds){0}, EF_MAX_COORDINATE - radius);
    }
    limit borders[] = {{{-1, 0}, at.x - open.low.x},
                       {{1, 0}, open.high.x - at.x},
                       {{0, -1}, at.y - open.low.y},
                       {{0, 1}, open.high.y - at.y}};
    for (size_t i = 0; i < EF_COUNT_OF(borders); i++) {
        body->free_run = ef_min(body->free_run, borders[i].room);
        add_limit(all, borders[i].toward, borders[i].room);
    }
}

static void limit_by_tanks(const ef_physics *physics, size_t tank, limits *all) {
    const ef_hull *own = &physics->hulls.hulls[tank];
    ef_vec2 at = physics->units[tank].position;
    double reach = own->radius + physics->hulls.largest_radius + 2 * all->step;
    ef_hull_search near = ef_hulls_near(&physics->hulls, at, at, reach);
    for (const ef_hull_entry *entry; (entry = ef_next_hull(&near));) {
        const ef_hull *other = &physics->hulls.hulls[entry->tank];
        ef_vec2 offset = ef_sub(entry->position, at);
        if ((ef_dot(offset, offset) < reach * reach) & (other != own) & other->alive) {
            double gap = ef_length(offset) - own->radius - other->radius;
            add_limit(all, ef_normalize(offset), gap / 2);
        }
    }
}

// Slides the move along the limit that it exceeds most, and then shortens it to fit the others.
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

static ef_vec2 plan_move(ef_physics *physics, size_t tank) {
    ef_body *body = &physics->bodies[tank];
    ef_vec2 facing = physics->hulls.hulls[tank].shape.axis;
    limits all;
    all.count = 0;
    all.step = ef_min(fabs(body->speed) * physics->dt,
                      physics->longest_move * ef_top_ground_speed(physics->world));
    if (all.step > body->free_run) {
        limit_by_ground(physics, tank, &all);
    }
    limit_by_tanks(physics, tank, &all);
    ef_vec2 move = restrain(ef_scale(facing, copysign(all.step, body->speed)), &all);
    body->free_run -= all.step;
    if (all.count > 0) {
        body->speed = ef_dot(move, facing) / physics->dt;
    }
    return move;
}

static void turn_hulls(ef_physics *physics, const ef_controls *controls, ef_lanes at) {
    ef_wide steer = ef_load(EF_COLUMN(controls, steer), at);
    if (!ef_any(steer != 0.0)) {
        return;
    }
    ef_wide step = ef_load(EF_COLUMN(physics->designs, turn_rate), at) * physics->dt;
    ef_wide heading =
        ef_wide_steer_hull(ef_load(EF_COLUMN(physics->units, heading), at), steer, step);
    ef_wide2 facing = ef_wide_direction(heading);
    for (size_t lane = 0, i = at.row; lane < at.count; lane++, i++) {
        if (physics->hulls.hulls[i].alive) {
            physics->units[i].heading = ef_lane(heading, lane);
            physics->hulls.hulls[i].shape.axis = ef_lane2(facing, lane);
            if (!ef_has_full_traverse(&physics->designs[i])) {
                physics->units[i].turret_heading =
                    ef_within_traverse(&physics->designs[i], physics->units[i].heading,
                                       physics->units[i].turret_heading);
            }
        }
    }
}

void ef_move_hulls(ef_physics *physics, const ef_controls *controls) {
    size_t count = physics->tank_count;
    for (ef_lanes at = ef_lanes_at(0, count); at.count; at = ef_next_lanes(at, count)) {
        turn_hulls(physics, controls, at);
    }
    // The broad phase still holds where everyone was, so moving one tank does not affect the next.
    double ticks_per_second = 1 / physics->dt;
    for (size_t i = 0; i < count; i++) {
        ef_hull *hull = &physics->hulls.hulls[i];
        if (!hull->alive) {
            continue;
        }
        ef_body *body = &physics->bodies[i];
        ef_unit *unit = &physics->units[i];
        double drive = controls[i].throttle * ef_speed_at(physics->world, unit->position);
        body->speed = ef_next_speed(&physics->designs[i], body->speed, drive, physics->dt);
        ef_vec2 move = body->speed != 0 ? plan_move(physics, i) : (ef_vec2){0, 0};
        unit->position = hull->shape.center = ef_add(unit->position, move);
        unit->velocity = ef_scale(move, ticks_per_second);
    }
    ef_sort_hulls(&physics->hulls);
}
