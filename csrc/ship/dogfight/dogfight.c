#include "ship/dogfight/dogfight.h"

// A lone brain lacks the last two.
static const ef_layout *const layouts[] = {
    &ef_ship_design_layout,    &ef_ship_layout,        &ef_skill_layout,
    &ef_ship_priority_layout,  &ef_pilot_layout,       &ef_pilot_plan_layout,
    &ef_squadron_layout,       &ef_ship_stance_layout, &ef_ship_contact_layout,
    &ef_squadron_route_layout, &ef_waypoint_layout,    &ef_rock_layout,
    &ef_relation_layout,       &ef_sky_rules_layout,   &ef_assist_layout,
    &ef_clock_layout,          &ef_ship_body_layout,   &ef_bullet_layout,
};

static const ef_layout *dogfight_layout(size_t index) {
    return index < EF_COUNT_OF(layouts) ? layouts[index] : NULL;
}

static const ef_layout *brain_layout(size_t index) {
    return index < EF_COUNT_OF(layouts) - 2 ? layouts[index] : NULL;
}

static const char *open_dogfight(ef_simulation *simulation) {
    ef_dogfight *own = calloc(1, sizeof *own);
    simulation->cache = own;
    const char *fault = own ? ef_open_sky(&own->sky, simulation) : ef_out_of_memory;
    fault = fault ? fault : ef_open_ship_brain(&own->brain, &own->sky);
    if (!fault && simulation->simulator == &ef_dogfight_simulator) {
        own->has_physics = true;
        fault = ef_open_ship_physics(&own->physics, &own->sky);
    }
    return fault;
}

static void close_dogfight(ef_simulation *simulation) {
    ef_dogfight *own = simulation->cache;
    ef_close_ship_physics(&own->physics);
    ef_close_ship_brain(&own->brain);
    ef_close_sky(&own->sky);
    free(own);
}

static void seed_ship(ef_dogfight *own, size_t ship) {
    ef_seed_pilot(&own->brain.pilots[ship]);
    if (own->has_physics) {
        own->physics.bodies[ship].random = ef_random_stream(own->brain.clock->seed, ship);
    }
}

void ef_launch_ship(ef_dogfight *dogfight, size_t ship) {
    ef_ship *own = &dogfight->sky.ships[ship];
    own->orientation = ef_quat_normalize(own->orientation);
    ef_vec3 nose = ef_axes_of(own->orientation).nose;
    own->heading = ef_heading_of(nose);
    if (dogfight->has_physics) {
        ef_ship_body *body = &dogfight->physics.bodies[ship];
        body->speed = ef_max(body->speed, dogfight->sky.designs[ship].model.min_speed);
        own->velocity = ef_vec3_scale(nose, own->alive ? body->speed : 0);
    }
    if (!own->alive) {
        ef_stand_down(&dogfight->brain.pilots[ship]);
    }
    seed_ship(dogfight, ship);
}

static void start(ef_simulation *simulation, uint64_t seed) {
    ef_dogfight *own = simulation->cache;
    ef_ship_brain *brain = &own->brain;
    // Normalising twice may change a bit, so a fight that has a seed already gets only a new one.
    bool is_launched = brain->clock->interval != 0;
    brain->clock->interval = is_launched ? brain->clock->interval : EF_DECISION_TIME;
    brain->clock->seed = seed;
    for (size_t i = 0; i < own->sky.ship_count; i++) {
        (is_launched ? seed_ship : ef_launch_ship)(own, i);
    }
    if (!is_launched) {
        brain->assist->mode = brain->assist->target < 0 ? EF_CHASE_LOST : EF_CHASE_MANUAL;
    }
}

// A ship that has yet to arrive keeps its team in the fight.
static bool is_in_play(const ef_dogfight *own, size_t ship) {
    return own->sky.ships[ship].alive || !isnan(own->physics.bodies[ship].arrival);
}

// The team of the player's first enemy that is in play, or -1.
static int32_t team_against_player(const ef_dogfight *own) {
    int32_t player = own->sky.rules->player;
    for (size_t i = 0; player >= 0 && i < own->sky.ship_count; i++) {
        if (is_in_play(own, i) && ef_ships_are_hostile(&own->sky, player, (int32_t)i)) {
            return own->sky.designs[i].team;
        }
    }
    return -1;
}

// Returns whether no two teams in play are hostile. If so it sets the winner, which may be -1.
static bool find_last_side(const ef_dogfight *own, ef_match *match) {
    ef_survivors survivors;
    survivors.count = 0;
    for (size_t i = 0; i < own->sky.ship_count; i++) {
        int32_t team = own->sky.designs[i].team;
        if (team >= 0 && is_in_play(own, i) &&
            !ef_add_survivor(&survivors, own->sky.relations, team)) {
            return false;
        }
    }
    match->winner = ef_find_winner(&survivors, own->sky.relations, match->team_count);
    return true;
}

static bool has_arrived(const ef_dogfight *own, int32_t ship) {
    return ef_is_flying(&own->sky, ship) && own->sky.designs[ship].role == EF_ROUTED &&
           own->brain.pilots[ship].route.next >= own->brain.pilots[ship].route.count;
}

// `is_contested` is whether the player began the tick with an enemy. Without squadrons, nobody else
// starts a war.
static void judge(const ef_dogfight *own, bool is_contested, ef_match *match) {
    const ef_sky_rules *rules = own->sky.rules;
    bool has_war = own->brain.squadron_count ? ef_has_had_war(own->sky.relations, match->team_count)
                                             : is_contested;
    bool is_player_lost = rules->player >= 0 && !ef_is_flying(&own->sky, rules->player);
    if (is_player_lost) {
        match->winner = team_against_player(own);
    }
    if (is_player_lost || (has_war && find_last_side(own, match))) {
        match->outcome = match->winner < 0 ? EF_DRAW : EF_VICTORY;
    } else if (has_arrived(own, rules->freighter < 0 && !is_contested ? rules->player
                                                                      : rules->freighter)) {
        match->outcome = EF_ARRIVED;
    }
}

static void admit_arrivals(ef_dogfight *own) {
    for (size_t i = 0; i < own->sky.ship_count; i++) {
        ef_ship *ship = &own->sky.ships[i];
        ef_ship_body *body = &own->physics.bodies[i];
        if (body->arrival <= own->sky.simulation->time) {
            body->arrival = EF_NAN;
            ship->absent = false;
            ship->alive = true;
            ef_launch_ship(own, i);
            own->brain.pilots[i].behavior = EF_SHIP_IDLE;
            ef_log_ship(&own->sky, EF_SKY_JOINED, (int32_t)i, -1, 0);
        }
    }
}

// The pilots run first, then flight, then the guns. Only sticks pass from the brain to the physics.
static void step(ef_simulation *simulation) {
    ef_dogfight *own = simulation->cache;
    ef_pilot *pilots = own->brain.pilots;
    ef_ship_body *bodies = own->physics.bodies;
    bool is_contested = team_against_player(own) >= 0;
    for (size_t i = 0; i < own->sky.ship_count; i++) {
        pilots[i].manual = bodies[i].manual;
        pilots[i].stick = bodies[i].manual ? bodies[i].input : (ef_stick){0};
    }
    ef_ship_brain_think(&own->brain, own->physics.dt);
    for (size_t i = 0; i < own->sky.ship_count; i++) {
        bodies[i].stick = pilots[i].stick;
    }
    ef_fly_ships(&own->physics);
    ef_run_guns(&own->physics, &pilots->target, sizeof *pilots);
    for (size_t i = 0; i < own->sky.ship_count; i++) {
        if (!own->sky.ships[i].alive) {
            ef_stand_down(&pilots[i]);
        }
    }
    admit_arrivals(own);
    ef_note_hostilities(ef_table_of(simulation, &ef_relation_layout));
    judge(own, is_contested, simulation->match);
}

const ef_simulator ef_dogfight_simulator = {
    "dogfight", dogfight_layout, ef_sky_event_kinds, open_dogfight, close_dogfight, start, step,
};

const ef_simulator ef_ship_brain_simulator = {
    "ship_brain", brain_layout, ef_sky_event_kinds, open_dogfight, close_dogfight, start,
};
