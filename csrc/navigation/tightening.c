#include "navigation/tightening.h"

#include "geometry/terrain.h"
#include "navigation/refraction.h"

// In units of the scale: how far a leg along a border keeps to the faster side. That is more than
// the mesh's rounding, and less than the room that it leaves beside obstacles.
#define CLEAR_OF_BORDER (EF_CLEARANCE_MARGIN / 8)
// A knot is moved only to gain this share of the cost of its legs.
#define LEAST_GAIN 2e-4
// Costs that differ by less than this share are equal but for rounding.
#define SAME 1e-7
enum { MOST_ROUNDS = 6, NEWTON_STEPS = 4 };

typedef struct {
    const ef_ground *ground;
    ef_discs avoided;
    ef_knots *knots;
    double margin;
} tightener;

static bool is_open(const tightener *own, ef_vec2 from, ef_vec2 to) {
    return ef_misses_discs(own->avoided, from, to) && ef_can_drive(own->ground, from, to);
}

static double cost_of(const tightener *own, ef_vec2 from, ef_vec2 to) {
    return is_open(own, from, to) ? ef_line_cost(own->ground->world, from, to) : EF_INF;
}

static bool is_on_border(const ef_knot *knot) {
    return knot->tangent.x != 0 || knot->tangent.y != 0;
}

// The unit vector from a leg toward its faster side, or zero unless it runs along a border.
static ef_vec2 faster_side(const tightener *own, const ef_knot *from, const ef_knot *to) {
    if (!is_on_border(from) || !is_on_border(to)) {
        return (ef_vec2){0, 0};
    }
    // The very middle is often where two tiles meet, and rounding may leave a crack there.
    ef_vec2 middle = ef_lerp(from->point, to->point, 0.4871);
    ef_vec2 left = ef_perpendicular(ef_normalize(ef_sub(to->point, from->point)));
    double gain = ef_speed_at(own->ground->world, ef_advance(middle, left, own->margin)) -
                  ef_speed_at(own->ground->world, ef_advance(middle, left, -own->margin));
    return ef_scale(left, (gain > 0) - (gain < 0));
}

static void insert_knot(ef_knots *knots, size_t place, ef_knot knot) {
    memmove(knots->items + place + 1, knots->items + place, (knots->count++ - place) * sizeof knot);
    knots->items[place] = knot;
}

// Finds a knot's border. Of those that meet at its vertex, it takes the one that leads most nearly
// toward the line between its neighbours.
static void find_border(const tightener *own, ef_knot *knot) {
    const ef_mesh *mesh = &own->ground->mesh;
    ef_vec2 pull = ef_add(ef_normalize(ef_sub(knot[-1].point, knot->point)),
                          ef_normalize(ef_sub(knot[1].point, knot->point)));
    double best = -EF_INF;
    uint32_t first = mesh->vertices.items[knot->vertex].spoke;
    uint32_t spoke = first;
    do {
        if (ef_is_border(own->ground->navmesh, spoke)) {
            ef_vec2 tangent = ef_normalize(ef_sub(ef_head(mesh, spoke), knot->point));
            if (ef_dot(tangent, pull) > best) {
                best = ef_dot(tangent, pull);
                knot->tangent = tangent;
            }
        }
        spoke = ef_next_spoke(mesh, spoke);
    } while (spoke != first);
}

// Moves the legs that run along borders just onto the faster ground, and finds the cost of each.
static void leave_borders(const tightener *own) {
    ef_knot *knots = own->knots->items;
    for (size_t i = 1; i + 1 < own->knots->count; i++) {
        if (knots[i].vertex != EF_NONE) {
            find_border(own, &knots[i]);
        }
    }
    ef_vec2 before = {0, 0};
    for (size_t i = 1; i < own->knots->count; i++) {
        bool is_last = i + 1 == own->knots->count;
        ef_vec2 after = is_last ? (ef_vec2){0, 0} : faster_side(own, &knots[i], &knots[i + 1]);
        // Where the faster ground changes sides, each leg needs a knot of its own.
        if (ef_dot(before, after) < -0.75 && own->knots->count < own->knots->capacity) {
            insert_knot(own->knots, i, knots[i]);
            after = (ef_vec2){0, 0};
        }
        double mitre = own->margin / ef_max(1 + ef_dot(before, after), 0.25); // From both legs.
        ef_vec2 moved = ef_advance(knots[i].point, ef_add(before, after), mitre);
        if (!ef_same_point(moved, knots[i].point) && is_open(own, knots[i - 1].point, moved) &&
            is_open(own, moved, knots[i + 1].point)) {
            knots[i].point = moved;
        }
        knots[i].cost = ef_line_cost(own->ground->world, knots[i - 1].point, knots[i].point);
        before = after;
    }
}

// Drops each run of up to `reach` knots that a straight leg passes as quickly.
static void drop_knots(const tightener *own, size_t reach) {
    ef_knot *knots = own->knots->items;
    size_t kept = 1;
    for (size_t i = 1; i < own->knots->count; i++) {
        ef_knot next = knots[i];
        for (size_t run = 1; run <= reach && run < kept; run++) {
            double old = next.cost + knots[kept - 1].cost + (run > 1 ? knots[kept - 2].cost : 0);
            double cost = cost_of(own, knots[kept - run - 1].point, next.point);
            if (cost <= old * (1 + SAME)) {
                next.cost = cost;
                kept -= run;
                run = 0;
            }
        }
        knots[kept++] = next;
    }
    own->knots->count = kept;
}

// Puts a knot wherever a leg crosses a border, just on the faster side.
static void add_crossings(const tightener *own) {
    ef_knots *knots = own->knots;
    for (size_t i = 1; i < knots->count; i++) {
        ef_vec2 from = knots->items[i - 1].point;
        ef_vec2 to = knots->items[i].point;
        ef_terrain_stretch stretches[EF_MOST_STRETCHES];
        size_t count = ef_find_stretches(&own->ground->world->terrain, from, to, stretches);
        double length = ef_distance(from, to);
        double cost = 0;
        double done = 0;
        double added_at = 0;
        for (const ef_terrain_stretch *at = stretches; at + 1 < stretches + count;
             done = at++->end) {
            cost += (at->end - done) * length / at->speed;
            if (ef_min(at->end - added_at, 1 - at->end) < 0.01 || knots->count == knots->capacity) {
                continue;
            }
            ef_vec2 normal = ef_perpendicular(at->tangent);
            double side = ef_dot(normal, ef_sub(to, from)) * (at[1].speed - at->speed);
            ef_vec2 point =
                ef_advance(ef_lerp(from, to, at->end), normal, copysign(own->margin, side));
            if (is_open(own, knots->items[i - 1].point, point) && is_open(own, point, to)) {
                knots->items[i].cost -= cost;
                insert_knot(knots, i++, (ef_knot){point, cost, EF_NONE, at->tangent});
                cost = 0;
                added_at = at->end;
            }
        }
    }
}

// A knot's neighbour, with the mean slowness of the leg between them.
static ef_leg_end end_of(const ef_knot *knot, int side) {
    double length = ef_distance(knot->point, knot[side].point);
    return (ef_leg_end){knot[side].point, length > 0 ? knot[side > 0].cost / length : 1};
}

static ef_vec2 refracted(const ef_knot *knot, ef_leg_end from, ef_leg_end to) {
    return ef_advance(knot->point, knot->tangent,
                      ef_refract(from, to, knot->point, knot->tangent, NEWTON_STEPS));
}

// Slides a knot along its border. If something is in the way, it tries less far.
static bool slide(const tightener *own, ef_knot *knot) {
    ef_leg_end from = end_of(knot, -1);
    ef_leg_end to = end_of(knot, 1);
    if (fabs(from.slowness - to.slowness) < 1e-4 * to.slowness) {
        return false;
    }
    double old = knot->cost + knot[1].cost;
    ef_vec2 point = refracted(knot, from, to);
    for (int i = 0; i < 3 && ef_cost_via(from, point, to) < old * (1 - LEAST_GAIN); i++) {
        double first = cost_of(own, from.point, point);
        double second = first < old ? cost_of(own, point, to.point) : EF_INF;
        if (first + second < old) {
            knot->point = point;
            knot->cost = first;
            knot[1].cost = second;
            return true;
        }
        point = ef_lerp(knot->point, point, 0.5);
    }
    return false;
}

static bool move_knots(const tightener *own) {
    bool moved = false;
    for (size_t i = 1; i + 1 < own->knots->count; i++) {
        ef_knot *knot = &own->knots->items[i];
        moved |= is_on_border(knot) && slide(own, knot);
    }
    return moved;
}

static double total_cost(const ef_knots *knots) {
    double cost = 0;
    for (size_t i = 1; i < knots->count; i++) {
        cost += knots->items[i].cost;
    }
    return cost;
}

double ef_tighten(const ef_ground *ground, ef_discs avoided, ef_knots *knots) {
    tightener own = {ground, avoided, knots, ground->mesh.scale * CLEAR_OF_BORDER};
    leave_borders(&own);
    move_knots(&own);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        double before = total_cost(knots);
        drop_knots(&own, 2);
        add_crossings(&own);
        if (!move_knots(&own) || total_cost(knots) > 0.998 * before) {
            break;
        }
    }
    return total_cost(knots);
}
