#include "arena/observation.h"

#include "arena/rays.h"
#include "tank/brain/perception.h"

enum { SHELLS = 2 };

#define WIDE_MISS 3.0 // A shell's miss is shown up to this many radii of the tank.

typedef struct {
    float x, y;
} pair;

typedef struct {
    float alive, health, reload, speed;
    pair turret, hit_from;
} own_row;

typedef struct {
    pair direction;
    float distance;
} place;

typedef struct {
    float alive;
    place place;
    pair velocity, facing;
    float health, reload;
} ally_row;

typedef struct {
    float known, seen, rough, targeted, age;
    place place;
    pair velocity, facing;
} enemy_row;

typedef struct {
    float seen;
    place place;
    pair course;
    float miss;
} shell_row;

typedef struct {
    float alive;
    pair position, velocity, facing, turret;
    float health, reload;
} true_tank;

typedef struct {
    float flying;
    pair position, course;
} true_shell;

#define WIDTH(row) (sizeof(row) / sizeof(float))

void ef_list_features(const ef_task *task, ef_feature features[EF_FEATURE_COUNT]) {
    const ef_feature all[EF_FEATURE_COUNT] = {
        {"self", 1, WIDTH(own_row)},
        {"clock", 1, 1},
        {"goal", 1, WIDTH(place)},
        {"rays", EF_RAYS, 1},
        {"allies", task->ally_slots, WIDTH(ally_row)},
        {"enemies", task->enemy_slots, WIDTH(enemy_row)},
        {"shells", SHELLS, WIDTH(shell_row)},
    };
    memcpy(features, all, sizeof all);
}

size_t ef_observation_size(const ef_task *task) {
    ef_feature features[EF_FEATURE_COUNT];
    ef_list_features(task, features);
    size_t size = 0;
    for (size_t i = 0; i < EF_FEATURE_COUNT; i++) {
        size += features[i].rows * features[i].width;
    }
    return size;
}

size_t ef_state_size(const ef_task *task) {
    return task->tank_count * WIDTH(true_tank) + task->shell_slots * WIDTH(true_shell) + 1;
}

static float bounded(double value) {
    return (float)ef_clamp(value, -1, 1);
}

static pair pair_of(ef_vec2 vector) {
    return (pair){bounded(vector.x), bounded(vector.y)};
}

static float time_used(const ef_battle *battle) {
    const ef_match *match = battle->brain.simulation->match;
    return (float)match->tick / (float)match->tick_limit;
}

static float health_of(const ef_physics *physics, size_t tank) {
    return bounded(physics->units[tank].health / physics->designs[tank].health);
}

static float reload_of(const ef_physics *physics, size_t tank) {
    double left = physics->bodies[tank].loaded_at - physics->simulation->time;
    return physics->units[tank].loaded ? 0 : bounded(left / physics->designs[tank].reload_time);
}

// A tank that cannot see or drive still needs a unit of length and of speed.
static double length_unit(const ef_crew *crew) {
    return ef_max(ef_max(crew->design->sight_range, crew->design->gun_range), crew->radius);
}

static double speed_unit(const ef_crew *crew) {
    return ef_max(crew->built->top_speed, crew->radius);
}

// The hull's frame, with x ahead.
typedef struct {
    const ef_crew *crew;
    ef_vec2 origin, facing;
    double per_length, per_speed;
} frame;

static pair turned(const frame *own, ef_vec2 vector) {
    return pair_of(ef_unrotate(vector, own->facing));
}

static place place_of(const frame *own, ef_vec2 point) {
    ef_vec2 offset = ef_sub(point, own->origin);
    double distance = ef_length(offset);
    return (place){turned(own, ef_scale(offset, distance > 0 ? 1 / distance : 0)),
                   bounded(distance * own->per_length)};
}

static own_row describe_self(const frame *own, const ef_physics *physics) {
    size_t index = (size_t)own->crew->index;
    const ef_unit *tank = &own->crew->tank;
    return (own_row){1,
                     health_of(physics, index),
                     reload_of(physics, index),
                     bounded(physics->bodies[index].speed * own->per_speed),
                     turned(own, ef_direction(tank->turret_heading)),
                     isnan(tank->hit_from) ? (pair){0} : turned(own, ef_direction(tank->hit_from))};
}

static void describe_allies(const frame *own, const ef_physics *physics, ally_row *rows) {
    const ef_brain *brain = own->crew->brain;
    for (size_t i = 0; i < brain->crew_count; i++) {
        const ef_crew *ally = &brain->crews[i];
        if (!ef_crew_is_friend(own->crew, ally->team) || ally == own->crew) {
            continue;
        }
        if (ef_crew_is_alive(ally)) {
            *rows = (ally_row){1,
                               place_of(own, ally->tank.position),
                               turned(own, ef_scale(ally->tank.velocity, own->per_speed)),
                               turned(own, physics->hulls.hulls[i].shape.axis),
                               health_of(physics, i),
                               reload_of(physics, i)};
        }
        rows++;
    }
}

static size_t slot_of(const ef_crew *crew, int32_t enemy) {
    size_t slot = 0;
    for (int32_t i = 0; i < enemy; i++) {
        slot += ef_crew_relation(crew, crew->brain->crews[i].team) == EF_HOSTILE;
    }
    return slot;
}

static void describe_enemies(const frame *own, enemy_row *rows) {
    const ef_crew *crew = own->crew;
    double memory = ef_max(crew->platoon->doctrine->memory_time, EF_DECISION_TIME);
    for (int row = 0; row < crew->platoon->memory.row_count; row++) {
        const ef_contact *contact = &crew->platoon->memory.contacts[row];
        if (contact->unit >= 0) {
            rows[slot_of(crew, contact->unit)] = (enemy_row){
                1,
                (float)(crew->senses->sees >> row & 1),
                contact->is_rough,
                (float)(contact->unit == crew->target),
                bounded((ef_crew_time(crew) - contact->time) / memory),
                place_of(own, ef_xy(contact->position)),
                turned(own, ef_scale(ef_xy(contact->velocity), own->per_speed)),
                contact->is_rough ? (pair){0} : turned(own, ef_direction(contact->heading))};
        }
    }
}

// Describes the nearest approaching shells that the crew can see, nearest first.
static void describe_shells(const frame *own, const ef_units *units, shell_row *rows) {
    const ef_shell *nearest[SHELLS + 1] = {0};
    double distances[SHELLS + 1] = {EF_INF, EF_INF};
    for (const ef_shell *shell = units->shells; shell < units->shells + units->shell_count;
         shell++) {
        ef_vec2 offset = ef_sub(shell->position, own->origin);
        double distance = ef_dot(offset, offset);
        if (ef_dot(offset, shell->velocity) < 0 && distance < distances[SHELLS - 1] &&
            ef_crew_can_see(own->crew, shell->position)) {
            size_t at = SHELLS - 1;
            for (; at > 0 && distance < distances[at - 1]; at--) {
                nearest[at] = nearest[at - 1];
                distances[at] = distances[at - 1];
            }
            nearest[at] = shell;
            distances[at] = distance;
        }
    }
    for (size_t i = 0; nearest[i]; i++) {
        ef_vec2 course = ef_normalize(nearest[i]->velocity);
        double miss = ef_cross(course, ef_sub(own->origin, nearest[i]->position));
        rows[i] = (shell_row){1, place_of(own, nearest[i]->position), turned(own, course),
                              bounded(miss / (WIDE_MISS * own->crew->radius))};
    }
}

static void observe_from(const ef_task *task, const ef_battle *battle, const ef_crew *crew,
                         float *out) {
    const ef_physics *physics = &battle->physics;
    const ef_platoon *platoon = crew->platoon;
    frame own = {crew, crew->tank.position, physics->hulls.hulls[crew->index].shape.axis,
                 1 / length_unit(crew), 1 / speed_unit(crew)};
    *(own_row *)out = describe_self(&own, physics);
    out += WIDTH(own_row);
    *out++ = time_used(battle);
    *(place *)out = place_of(&own, ef_goal_of_agents(platoon));
    out += WIDTH(place);
    out += EF_RAYS; // ef_cast_rays fills these for all the agents at once.
    describe_allies(&own, physics, (ally_row *)out);
    out += task->ally_slots * WIDTH(ally_row);
    describe_enemies(&own, (enemy_row *)out);
    out += task->enemy_slots * WIDTH(enemy_row);
    ef_units units = ef_physics_units(physics);
    describe_shells(&own, &units, (shell_row *)out);
}

void ef_observe(const ef_task *task, ef_battle *battle, float *observations) {
    size_t size = ef_observation_size(task);
    memset(observations, 0, task->agent_count * size * sizeof *observations);
    for (size_t agent = 0; agent < task->agent_count; agent++) {
        const ef_crew *crew = &battle->brain.crews[task->agents[agent]];
        if (ef_crew_is_alive(crew)) {
            observe_from(task, battle, crew, observations + agent * size);
        }
    }
    ef_cast_rays(task, &battle->physics, observations + WIDTH(own_row) + 1 + WIDTH(place), size);
}

void ef_mask_actions(const ef_task *task, const ef_battle *battle, bool *masks) {
    size_t moves = ef_move_count(task);
    for (size_t agent = 0; agent < task->agent_count; agent++, masks += ef_mask_size(task)) {
        const ef_crew *crew = &battle->brain.crews[task->agents[agent]];
        bool alive = ef_crew_is_alive(crew);
        memset(masks, false, ef_mask_size(task));
        memset(masks, alive && crew->design->top_speed > 0, moves);
        masks[0] = masks[moves] = true;
        for (unsigned bits = alive ? (unsigned)crew->senses->sees : 0; bits; bits &= bits - 1) {
            int32_t enemy = crew->platoon->memory.contacts[ef_lowest_bit(bits)].unit;
            masks[moves + 1 + slot_of(crew, enemy)] = true;
        }
    }
}

// Scales a point to run from -1 to 1 across the bounds. A world without bounds uses a square round
// the first platoon's post, twice as large as its leader's sight or gun range.
static pair map_position(const ef_brain *brain, ef_vec2 point) {
    ef_bounds bounds = brain->world->bounds;
    if (isinf(bounds.low.x)) {
        ef_vec2 post = brain->platoons->post;
        bounds = ef_bounds_grow((ef_bounds){post, post}, 2 * length_unit(brain->crews));
    }
    return pair_of((ef_vec2){2 * (point.x - bounds.low.x) / (bounds.high.x - bounds.low.x) - 1,
                             2 * (point.y - bounds.low.y) / (bounds.high.y - bounds.low.y) - 1});
}

void ef_write_state(const ef_task *task, const ef_battle *battle, float *state) {
    const ef_physics *physics = &battle->physics;
    const ef_brain *brain = &battle->brain;
    memset(state, 0, ef_state_size(task) * sizeof *state);
    for (size_t i = 0; i < task->tank_count; i++, state += WIDTH(true_tank)) {
        const ef_unit *tank = &physics->units[i];
        if (!ef_is_absent(tank->position)) {
            bool alive = tank->health > 0;
            *(true_tank *)state =
                (true_tank){alive,
                            map_position(brain, tank->position),
                            pair_of(ef_scale(tank->velocity, 1 / speed_unit(&brain->crews[i]))),
                            pair_of(physics->hulls.hulls[i].shape.axis),
                            pair_of(ef_direction(tank->turret_heading)),
                            health_of(physics, i),
                            alive ? reload_of(physics, i) : 0};
        }
    }
    for (size_t i = 0; i < task->shell_slots; i++, state += WIDTH(true_shell)) {
        if (!ef_is_absent(physics->shells[i].position)) {
            *(true_shell *)state = (true_shell){1, map_position(brain, physics->shells[i].position),
                                                pair_of(physics->trajectories[i].direction)};
        }
    }
    *state = time_used(battle);
}
