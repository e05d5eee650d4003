#include "tank/physics/shells.h"

#include "geometry/sight.h"
#include "geometry/terrain.h"
#include "math/trig.h"
#include "tank/damage.h"
#include "tank/events.h"

typedef struct {
    int32_t victim; // -1 if it strikes nobody.
    ef_vec2 point, normal;
} impact;

static const ef_tank_event strike_events[] = {[EF_STRIKE_RICOCHET] = EF_RICOCHET,
                                              [EF_STRIKE_STOPPED] = EF_STOPPED,
                                              [EF_STRIKE_HIT] = EF_HIT,
                                              [EF_STRIKE_ENGINE_HIT] = EF_ENGINE_HIT};

static void strike(ef_physics *physics, const ef_trajectory *flight, int32_t shooter, impact hit) {
    const ef_tank_design *gun = &physics->designs[shooter];
    ef_vec2 direction = flight->direction;
    ef_blow blow = {hit.point, hit.normal, direction, flight->high, gun->damage, gun->penetration};
    ef_strike result = ef_strike_hull(physics->world, &physics->hulls.hulls[hit.victim].shape,
                                      &physics->designs[hit.victim], &blow);
    ef_unit *victim = &physics->units[hit.victim];
    bool was_standing = victim->health > 0;
    victim->health = ef_max(victim->health - result.damage, 0);
    victim->hit_from = ef_atan2(-direction.y, -direction.x);
    ef_log_tank_event(physics->simulation, strike_events[result.kind], shooter, hit.victim,
                      hit.point, result.damage);
    if (was_standing && victim->health == 0) {
        ef_log_tank_event(physics->simulation, EF_DESTROYED, hit.victim, shooter, victim->position,
                          0);
    }
}

// The first hull on a shell's way, which takes `share` of the tick to fly.
static impact find_impact(const ef_physics *physics, ef_line way, double share, int32_t shooter) {
    double reach =
        physics->hulls.largest_radius + physics->longest_move * ef_top_ground_speed(physics->world);
    double span = reach + ef_magnitude(ef_sub(way.end, way.start));
    ef_hull_search near = ef_hulls_near(&physics->hulls, way.start, way.end, reach);
    impact first = {.victim = -1};
    double earliest = EF_INF;
    for (const ef_hull_entry *entry; (entry = ef_next_hull(&near));) {
        if (!(ef_magnitude(ef_sub(entry->position, way.end)) <= span) | (entry->tank == shooter)) {
            continue;
        }
        // Seen from the hull as it stands now, so a hull that crosses the path mid-tick is hit.
        const ef_hull *hull = &physics->hulls.hulls[entry->tank];
        ef_vec2 move = ef_scale(physics->units[entry->tank].velocity, physics->dt);
        ef_line line = {ef_add(way.start, move), ef_advance(way.end, move, 1 - share), 0};
        ef_collision collision = ef_first_collision(&hull->shape, line);
        if (collision.fraction < earliest &&
            (hull->alive || ef_wreck_stops_shell(&physics->hulls, hull, line))) {
            earliest = collision.fraction;
            first =
                (impact){entry->tank, ef_lerp(line.start, line.end, earliest), collision.normal};
        }
    }
    return first;
}

// One ray finds where the whole flight ends, for as long as the world stays the same.
void ef_trace_shell(ef_physics *physics, size_t row) {
    ef_trajectory *flight = &physics->trajectories[row];
    ef_vec2 start = physics->shells[row].position;
    double range = flight->range_left + flight->range_beyond;
    ef_line way = {start, ef_advance(start, flight->direction, range), 0};
    ef_hit hit = ef_raycast(physics->world, way, EF_BLOCKS_SHOTS);
    flight->range_left = range * ef_min(hit.fraction, 1);
    flight->range_beyond = range - flight->range_left;
    flight->obstacle = (int32_t)hit.obstacle;
}

static void strike_obstacle(ef_physics *physics, int32_t obstacle, int32_t shooter, ef_vec2 point) {
    ef_log_tank_event(physics->simulation, EF_IMPACT, shooter, -1, point, obstacle);
    for (size_t i = 0; i < physics->destructible_count; i++) {
        ef_destructible *own = &physics->destructibles[i];
        if (own->obstacle == obstacle && own->health > 0) {
            own->health = ef_max(own->health - physics->designs[shooter].damage, 0);
            if (own->health == 0) {
                physics->has_demolished = true;
                ef_log_tank_event(physics->simulation, EF_DEMOLISHED, shooter, -1, point, obstacle);
            }
        }
    }
}

// Returns whether it struck a living tank.
static bool fly(ef_physics *physics, size_t row) {
    ef_shell *shell = &physics->shells[row];
    ef_trajectory *flight = &physics->trajectories[row];
    int32_t shooter = (int32_t)(row / physics->shells_per_tank);
    double stride = physics->designs[shooter].shell_speed * physics->dt;
    double flown = ef_clamp(flight->range_left, 0, stride);
    ef_line way = {shell->position, ef_advance(shell->position, flight->direction, flown), 0};
    impact hit = find_impact(physics, way, flown / stride, shooter);
    bool strikes = hit.victim >= 0 && physics->hulls.hulls[hit.victim].alive;
    if (strikes) {
        strike(physics, flight, shooter, hit);
    }
    flight->range_left -= flown;
    if (hit.victim < 0 && flight->range_left <= 0 && flight->obstacle >= 0) {
        strike_obstacle(physics, flight->obstacle, shooter, way.end);
    }
    bool is_spent = flight->range_left <= 0 || ef_magnitude(way.end) > EF_MAX_COORDINATE;
    shell->position = hit.victim >= 0 || is_spent ? EF_NOWHERE : way.end;
    return strikes;
}

void ef_fly_shells(ef_physics *physics) {
    bool any_struck = false;
    for (size_t row = 0; row < physics->tank_count * physics->shells_per_tank; row++) {
        any_struck |= !ef_is_absent(physics->shells[row].position) && fly(physics, row);
    }
    // Tanks become wrecks only now, so that the order of the shells does not matter.
    for (size_t i = 0; any_struck && i < physics->tank_count; i++) {
        if (physics->units[i].health <= 0) {
            ef_halt_body(physics, i);
        }
    }
}
