#include "tank/brain/reflex.h"

#include "geometry/cone.h"
#include "geometry/sight.h"
#include "tank/brain/parry.h"
#include "tank/brain/perception.h"
#include "tank/movement.h"

enum { SHELLS = 6, STEPS = 16 };

#define STEP 0.1      // The time step, in seconds, for simulating a manoeuvre.
#define TURN_TIME 0.4 // Seconds for which a manoeuvre steers.
#define GLANCING 0.2  // The expected harm from a shell that should ricochet.
#define CAUTION 0.1   // The margin, in radians, inside the angle that guards the engine.
#define MARGIN 0.3    // The room wanted between a shell and the hull, in radii.

typedef struct ef_reflex {
    // The shells that the crew has seen, each as it was when first seen.
    ef_vec2 positions[SHELLS], velocities[SHELLS];
    double seen_at[SHELLS]; // NaN for a free row.
    double busy_until;      // When the last of them passes.
    // The current manoeuvre.
    double throttle, steer;
    bool is_dodging;
} reflex;

static const ef_field fields[] = {
    {EF_FIELD(reflex, positions, EF_REAL), 0, EF_ANY_PLACE},
    {EF_FIELD(reflex, velocities, EF_REAL), 0, EF_ANY_PLACE},
    {EF_FIELD(reflex, seen_at, EF_REAL), EF_MAYBE_NAN},
    {EF_FIELD(reflex, busy_until, EF_REAL)},
    {EF_FIELD(reflex, throttle, EF_REAL), 0, -1, 1},
    {EF_FIELD(reflex, steer, EF_REAL), 0, -1, 1},
    {EF_FIELD(reflex, is_dodging, EF_FLAG)},
};

const ef_layout ef_reflex_layout = EF_TANK_LAYOUT("reflexes", reflex, fields);

static bool dodges(const ef_crew *crew) {
    return crew->skill->dodge && ef_crew_is_alive(crew) && !crew->manual &&
           crew->design->top_speed > 0 && crew->platoon->stance->move != EF_OBEY;
}

static ef_vec2 position_now(const ef_crew *crew, size_t row) {
    const reflex *own = crew->reflex;
    return ef_advance(own->positions[row], own->velocities[row],
                      ef_crew_time(crew) - own->seen_at[row]);
}

// Remembers a shell that the crew sees. Shells have no ids, so known ones are matched by position.
static void notice(ef_crew *crew, const ef_shell *shell, double time_to_pass) {
    reflex *own = crew->reflex;
    size_t free_row = SHELLS;
    for (size_t row = 0; row < SHELLS; row++) {
        if (isnan(own->seen_at[row])) {
            free_row = row;
        } else if (ef_distance_squared(position_now(crew, row), shell->position) <
                   crew->radius * crew->radius) {
            return;
        }
    }
    if (free_row < SHELLS && ef_crew_can_see(crew, shell->position)) {
        own->positions[free_row] = shell->position;
        own->velocities[free_row] = shell->velocity;
        own->seen_at[free_row] = ef_crew_time(crew);
        own->busy_until = ef_max(own->busy_until, ef_crew_time(crew) + time_to_pass + 1);
    }
}

// Shows a shell to every crew that it could reach.
static void announce(ef_brain *brain, const ef_shell *shell) {
    double speed = ef_length(shell->velocity);
    ef_vec2 direction = ef_normalize(shell->velocity);
    const double farthest = 2 * STEPS * STEP;
    ef_vec2 end = ef_advance(shell->position, shell->velocity, farthest);
    ef_hull_search near =
        ef_hulls_near(ef_brain_hulls(brain), shell->position, end, speed * farthest / 2);
    for (const ef_hull_entry *entry; (entry = ef_next_hull(&near));) {
        ef_crew *crew = &brain->crews[entry->tank];
        ef_vec2 local = ef_unrotate(ef_sub(entry->position, shell->position), direction);
        if (local.x > crew->radius && local.x < speed * farthest &&
            (fabs(local.y) - 2 * crew->radius) * speed < crew->design->top_speed * local.x &&
            entry->tank != shell->shooter && dodges(crew)) {
            notice(crew, shell, local.x / speed);
        }
    }
}

// The shells that the crew has had time to react to, and the tank's room to move.
typedef struct {
    const ef_crew *crew;
    size_t count;
    struct {
        ef_vec2 position, direction;
        double speed;
    } shells[SHELLS];
    double ahead, astern;
    double guard_cosine, ricochet_cosine;
} incoming_fire;

static void assess(ef_crew *crew, incoming_fire *found) {
    reflex *own = crew->reflex;
    found->crew = crew;
    found->count = 0;
    found->ahead = found->astern = EF_INF;
    for (size_t row = 0; row < SHELLS; row++) {
        ef_vec2 position = position_now(crew, row);
        double speed = ef_length(own->velocities[row]);
        double to_come = ef_dot(ef_sub(crew->tank.position, position), own->velocities[row]);
        if (!(to_come > -crew->radius * speed) || ef_crew_time(crew) >= own->busy_until) {
            own->seen_at[row] = EF_NAN;
        } else if (ef_crew_time(crew) - own->seen_at[row] >= crew->skill->reaction_time) {
            found->shells[found->count].position = position;
            found->shells[found->count].direction = ef_scale(own->velocities[row], 1 / speed);
            found->shells[found->count++].speed = speed;
        }
    }
}

// From 0 for a shell that passes well clear, to about the damage of one that hits. `facing` is the
// hull's axis and `aside` its centre, both as the shell sees them.
static double harm(const incoming_fire *fire, double aside, ef_vec2 facing) {
    const ef_tank_design *design = fire->crew->design;
    double margin = MARGIN * fire->crew->radius;
    double half_end = design->width * fabs(facing.x) / 2;
    double room = (fabs(aside) - half_end - design->length * fabs(facing.y) / 2) / margin;
    if (room >= 1) {
        return 0;
    }
    bool is_armored = !design->flat_damage;
    double blow = is_armored && -facing.x <= fire->guard_cosine ? design->engine_multiplier : 1;
    if (is_armored && fabs(facing.y) < fire->ricochet_cosine && facing.x < 0) {
        // The shell would ricochet off the side, if it misses the front plate.
        double past_front = (fabs(aside + facing.y * design->length / 2) - half_end) / margin;
        blow *= ef_clamp(0.7 - 2 * past_front, GLANCING, 1);
    }
    return blow * (room > 0 ? (1 - room) / 2 : 1 - room / 32);
}

// Simulates a manoeuvre until the last shell has passed, and returns the total harm.
static double try_out(const incoming_fire *fire, double throttle, double steer) {
    const ef_crew *crew = fire->crew;
    const ef_tank_design *design = crew->design;
    ef_vec2 position = crew->tank.position;
    ef_vec2 facing = ef_crew_facing(crew);
    ef_vec2 turn = steer == 0 ? (ef_vec2){1, 0} : ef_direction(steer * design->turn_rate * STEP);
    double speed = ef_dot(crew->tank.velocity, facing);
    double run = 0;
    double total = 0;
    unsigned waiting = (1U << fire->count) - 1;
    for (int step = 1; waiting && step <= STEPS; step++) {
        double next = ef_next_speed(design, speed, throttle, STEP);
        double move = ef_clamp(run + (speed + next) * (STEP / 2), -fire->astern, fire->ahead) - run;
        facing = step * STEP <= TURN_TIME ? ef_rotate(facing, turn) : facing;
        position = ef_advance(position, facing, move);
        run += move;
        speed = next;
        for (unsigned bits = waiting; bits; bits &= bits - 1) {
            unsigned i = ef_lowest_bit(bits);
            ef_vec2 direction = fire->shells[i].direction;
            ef_vec2 local = ef_unrotate(ef_sub(position, fire->shells[i].position), direction);
            double past =
                (step * STEP - (local.x - crew->radius / 2) / fire->shells[i].speed) / STEP;
            if (past >= 0) {
                double aside = local.y - ef_min(past, 1) * move * ef_cross(direction, facing);
                total += harm(fire, aside, ef_unrotate(facing, direction));
                waiting &= ~(1U << i);
            }
        }
    }
    return total;
}

// Of equally good manoeuvres, the current one wins, and then those that do not steer.
static void choose_manoeuvre(reflex *own, incoming_fire *fire, const ef_controls *controls,
                             double harm_as_driven) {
    const ef_crew *crew = fire->crew;
    double reach = crew->design->top_speed * STEPS * STEP;
    ef_vec2 facing = ef_crew_facing(crew);
    fire->ahead = ef_crew_free_run(crew, facing, reach);
    fire->astern = ef_crew_free_run(crew, ef_scale(facing, -1), reach);
    double least = own->is_dodging ? try_out(fire, own->throttle, own->steer) : harm_as_driven;
    if (!own->is_dodging) {
        own->throttle = controls->throttle;
        own->steer = controls->steer;
    }
    static const double choices[] = {0, 1, -1};
    for (int i = 0; i < 9 && least > 0; i++) {
        double throttle = choices[(i + 1) % 3];
        double steer = choices[i / 3];
        double cost = try_out(fire, throttle, steer);
        if (cost < least - (steer == 0 ? 0 : 0.05)) {
            least = cost;
            own->throttle = throttle;
            own->steer = steer;
        }
    }
}

static void react(ef_crew *crew, ef_controls *controls) {
    reflex *own = crew->reflex;
    incoming_fire fire;
    assess(crew, &fire);
    double harm_as_driven = 0;
    if (fire.count > 0) {
        fire.guard_cosine = ef_direction(ef_max(crew->design->engine_guard_angle - CAUTION, 0)).x;
        fire.ricochet_cosine = ef_direction(crew->design->ricochet_angle).x;
        harm_as_driven = try_out(&fire, controls->throttle, 0);
    }
    if (harm_as_driven > 0) {
        // The manoeuvre is chosen again once in each STEP, and held in between.
        double now = ef_crew_time(crew);
        if (!own->is_dodging || floor(now / STEP) != floor((now - crew->brain->clock->dt) / STEP)) {
            choose_manoeuvre(own, &fire, controls, harm_as_driven);
        }
        controls->throttle = own->throttle;
        controls->steer = own->steer;
    }
    own->is_dodging = harm_as_driven > 0;
}

void ef_dodge_shells(ef_brain *brain, const ef_units *units, ef_controls *controls) {
    if (!brain->has_dodgers) {
        return;
    }
    for (size_t i = 0; i < units->shell_count; i++) {
        const ef_shell *shell = &units->shells[i];
        if (!ef_is_absent(shell->position) && ef_magnitude(shell->velocity) > 0) {
            announce(brain, shell);
        }
    }
    for (size_t i = 0; i < brain->crew_count; i++) {
        ef_crew *crew = &brain->crews[i];
        if (!dodges(crew)) {
            continue;
        }
        if (!crew->design->flat_damage) {
            ef_parry(crew, &controls[i]);
        }
        if (crew->reflex->busy_until > 0) {
            react(crew, &controls[i]);
            crew->reflex->busy_until =
                brain->clock->now < crew->reflex->busy_until ? crew->reflex->busy_until : 0;
        }
    }
}
