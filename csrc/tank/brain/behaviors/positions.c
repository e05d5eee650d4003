#include "tank/brain/behaviors/positions.h"

#include "geometry/sight.h"
#include "geometry/terrain.h"
#include "tank/brain/gunner.h"

enum { DIRECTIONS = 8, MOST_THREATS = 4, BISECTIONS = 5 };

#define STRIDE 0.6       // Hull lengths between the rings on which it looks for shelter.
#define WORTH_MOVING 0.3 // It moves to be this much less exposed, where one gun's clear shot is 1.

double ef_measure_drive(void *crew, ef_vec2 from, ef_vec2 to) {
    const ef_crew *own = crew;
    return ef_find_path(own->map, own->search, from, to, NULL, 0).cost *
           ef_speed_at(own->brain->world, from);
}

bool ef_is_drive_clear(const ef_crew *crew, ef_vec2 spot) {
    ef_vec2 at = crew->tank.position;
    double distance = ef_distance(at, spot);
    return ef_crew_free_run(crew, ef_normalize(ef_sub(spot, at)), distance) >= distance;
}

bool ef_lies_behind(const ef_crew *crew, ef_vec2 goal) {
    return ef_dot(ef_sub(goal, crew->tank.position), ef_crew_facing(crew)) < 0;
}

// Adds up, for each gun, the share of three points across the hull that it can hit. The sum stops
// once it is past `enough`.
static double exposure(const ef_crew *crew, ef_vec2 spot, const ef_threats *threats,
                       double enough) {
    double total = 0;
    for (size_t i = 0; i < ef_min_size(threats->count, MOST_THREATS) && total <= enough; i++) {
        ef_vec2 across = ef_perpendicular(ef_normalize(ef_sub(spot, threats->positions[i])));
        for (int side = 0; side < 3; side++) {
            double aside = (side == 2 ? -1 : side) * crew->design->width / 2;
            ef_line line = {threats->positions[i], ef_advance(spot, across, aside), 0};
            bool is_open = ef_is_clear(crew->brain->world, line, EF_BLOCKS_SHOTS);
            if (side == 0 && !is_open) {
                break;
            }
            total += is_open / 3.0;
        }
    }
    return total;
}

// The point between the tank and a hidden spot at which its gun just clears the corner.
static ef_vec2 edge_of_cover(const ef_crew *crew, ef_vec2 hidden, ef_vec2 enemy) {
    ef_vec2 open = crew->tank.position;
    for (int i = 0; i < BISECTIONS; i++) {
        ef_vec2 middle = ef_lerp(open, hidden, 0.5);
        ef_line line = {middle, enemy, crew->design->width / 8};
        *(ef_is_clear(crew->brain->world, line, EF_BLOCKS_SHOTS) ? &open : &hidden) = middle;
    }
    return open;
}

ef_vec2 ef_find_shelter(const ef_crew *crew, double reach, double caution) {
    const ef_world *world = crew->brain->world;
    ef_vec2 at = crew->tank.position;
    ef_vec2 enemy = crew->gunner->mark;
    double length = crew->design->length;
    if (!ef_is_blocked(world, at, (reach + 3) * length, EF_BLOCKS_SHOTS)) {
        return EF_NOWHERE;
    }
    ef_threats seen = ef_threats_in_sight(crew);
    ef_claims claims;
    ef_find_claims(&claims, crew, enemy);
    ef_vec2 best = EF_NOWHERE;
    double least = exposure(crew, at, &seen, EF_INF) - WORTH_MOVING;
    int spots = DIRECTIONS * (int)(reach / STRIDE + 0.5);
    for (int i = 0; i < spots && least > 0; i++) {
        int ring = i / DIRECTIONS + 1;
        ef_vec2 local = ef_direction(EF_TAU * (i % DIRECTIONS) / DIRECTIONS);
        ef_vec2 spot =
            ef_advance(at, ef_rotate(local, ef_crew_facing(crew)), ring * STRIDE * length);
        // A move to the side shows its flank for a while.
        double risk = caution * fabs(local.y);
        if (risk >= least) {
            continue;
        }
        if (!ef_is_clear(world, (ef_line){spot, enemy, 0}, EF_BLOCKS_SHOTS)) {
            spot = edge_of_cover(crew, spot, enemy);
        }
        double cost = exposure(crew, spot, &seen, least - risk) + risk;
        if (cost < least && !ef_is_taken(&claims, spot) && ef_has_line_of_fire(crew, spot, enemy) &&
            ef_is_drive_clear(crew, spot)) {
            least = cost;
            best = spot;
        }
    }
    return best;
}
