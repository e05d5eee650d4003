#include "fight/squadrons.h"

#include "fight/reading.h"
#include "ship/brain/pilot.h"
#include "state/change.h"
#include "tactics/formation.h"

#define LONGEST_FLIGHT 60 // Of a bullet, in seconds.

static ef_squadron *squadron_of(const ef_fight *fight, int32_t ship) {
    return ef_dogfight_of(fight)->brain.pilots[ship].squadron;
}

static bool check_design(const ef_ship_design *design, ef_error *error) {
    if (!ef_check_settings(&ef_fighter_layout, design, error)) {
        return false;
    }
    if (design->model.min_speed > design->model.top_speed) {
        return ef_reject(error, "min_speed must be at most top_speed");
    }
    return design->gun.range <= LONGEST_FLIGHT * design->gun.bullet_speed ||
           ef_reject(error, "a bullet may take at most %d seconds to fly its range",
                     LONGEST_FLIGHT);
}

static ef_vec3 place_of(const ef_squadron_plan *plan, int32_t member) {
    ef_axes axes = ef_axes_of(plan->orientation);
    int32_t formation = plan->orders.formation < 0 ? EF_WEDGE : plan->orders.formation;
    ef_vec3 offset = ef_slot_offset(formation, member, EF_WING_SPACING * plan->design.radius);
    return plan->positions ? plan->positions[member]
                           : ef_vec3_add(plan->position, ef_to_world(&axes, offset));
}

static bool check_plan(ef_fight *fight, const ef_squadron_plan *plan, ef_error *error) {
    if (plan->count < 1 || plan->count > EF_SQUADRON_SIZE) {
        return ef_reject(error, "count must be from 1 to %d (add more squadrons for more ships)",
                         EF_SQUADRON_SIZE);
    }
    if (!ef_is_orientation(plan->orientation)) {
        return ef_reject(error, EF_ORIENTATION_RULE);
    }
    if (!(plan->arrival >= 0 && plan->arrival <= 1e9 && plan->speed >= 0 && plan->speed <= 1e18)) {
        return ef_reject(error, "arrival must be from 0 to 1e9 seconds, and speed from 0 to 1e18");
    }
    bool ok = check_design(&plan->design, error) &&
              ef_check_settings(&ef_skill_layout, &plan->skill, error) &&
              ef_check_fault(error, ef_check_orders(&plan->orders, 3));
    for (int32_t member = 0; ok && member < plan->count; member++) {
        ok = ef_vec3_is_within(place_of(plan, member), EF_SKY_LIMIT) ||
             ef_reject(error, "each ship's position must be within ±1e9");
    }
    return ok && ef_add_team(&fight->teams, plan->team, error);
}

bool ef_set_up_sky(ef_fight *fight, const ef_simulator *kind, double time_limit, ef_error *error) {
    if (ef_tick_limit(time_limit) == 0) {
        return ef_reject(error, EF_TIME_LIMIT_RULE);
    }
    fight->simulation = ef_create_simulation(kind, (size_t[EF_MAX_TABLES]){0}, (ef_site){0});
    if (!ef_check_memory(error, fight->simulation)) {
        return false;
    }
    fight->simulation->match->tick_seconds = 1 / (double)EF_TICKS_PER_SECOND;
    fight->simulation->match->tick_limit = ef_tick_limit(time_limit);
    return ef_open_fight(fight, (ef_interrupt){0}, error);
}

// Gives the index of a row for a squadron with no members, which it adds if there is none. That may
// move the squadrons, even if it fails.
static const char *find_free_squadron(ef_simulation *simulation, size_t *row) {
    const ef_table *table = ef_table_of(simulation, &ef_squadron_layout);
    while (*row < table->count && ((const ef_squadron *)table->rows)[*row].count > 0) {
        ++*row;
    }
    bool has_moved = false;
    ef_route route =
        *row < table->count ? ((const ef_squadron *)table->rows)[*row].route : EF_UNPLACED_ROUTE;
    const char *fault =
        ef_reserve_family(simulation, &ef_squadron_layout, *row + 1, &has_moved)
            ? ef_make_route_room(&route, ef_table_of(simulation, &ef_squadron_route_layout), 0)
            : ef_out_of_memory;
    if (!fault) {
        ef_extend_family(simulation, &ef_squadron_layout, *row + 1);
        ef_reset_family(simulation, &ef_squadron_layout, *row);
        ef_route *own = &((ef_squadron *)table->rows)[*row].route;
        own->first = route.first;
        own->room = (int32_t)ef_route_room(&route);
    }
    return fault;
}

static void write_ship(ef_fight *fight, const ef_squadron_plan *plan, int32_t member, size_t ship,
                       double now) {
    ef_simulation *simulation = fight->simulation;
    ef_reset_family(simulation, &ef_ship_design_layout, ship);
    const ef_ship_design *given = &plan->design;
    ((ef_ship_design *)ef_rows_of(simulation, &ef_ship_design_layout))[ship] =
        (ef_ship_design){ef_find_team(&fight->teams, plan->team),
                         EF_FIGHTER,
                         given->radius,
                         given->full_health,
                         given->sensor_range,
                         given->model,
                         given->gun,
                         .collides = true,
                         .hurts_friends = true};
    ((ef_skill *)ef_rows_of(simulation, &ef_skill_layout))[ship] = plan->skill;
    bool is_due = plan->arrival <= now;
    ((ef_ship *)ef_rows_of(simulation, &ef_ship_layout))[ship] =
        (ef_ship){place_of(plan, member),
                  .orientation = plan->orientation,
                  .health = given->full_health,
                  EF_NOWHERE3,
                  is_due,
                  !is_due};
    if (simulation->simulator == &ef_dogfight_simulator) {
        ef_ship_body *body = (ef_ship_body *)ef_rows_of(simulation, &ef_ship_body_layout) + ship;
        body->speed = plan->speed;
        body->arrival = is_due ? EF_NAN : plan->arrival;
    }
}

// `old` is the fight before the change. Writes the rows, opens the fight again, and gives the
// orders.
static bool enlist(ef_fight *fight, const ef_sky *old, double now, const ef_squadron_plan *plans,
                   size_t count, int32_t *ships, ef_error *error) {
    ef_simulation *simulation = fight->simulation;
    size_t ship = 0, row = 0, listed = 0;
    for (const ef_squadron_plan *plan = plans; plan < plans + count; plan++) {
        if (!ef_check_fault(error, find_free_squadron(simulation, &row))) {
            return false;
        }
        ef_squadron *squadron = (ef_squadron *)ef_rows_of(simulation, &ef_squadron_layout) + row;
        squadron->teamwork = plan->teamwork;
        squadron->post = place_of(plan, 0);
        for (; squadron->count < plan->count; ship++) {
            if (ship >= old->ship_count || old->ships[ship].removed) {
                write_ship(fight, plan, squadron->count, ship, now);
                ships[listed++] = squadron->members[squadron->count++] = (int32_t)ship;
            }
        }
    }
    ef_match *match = simulation->match;
    match->new_teams += ef_count_teams(&fight->teams) - match->team_count;
    match->team_count = ef_count_teams(&fight->teams);
    bool ok = ef_check_fault(error, ef_open_simulation(simulation));
    // Before the fight has its seed, starting it will launch them.
    for (size_t i = 0; ok && i < listed && ef_dogfight_of(fight)->brain.clock->interval != 0; i++) {
        ef_launch_ship(ef_dogfight_of(fight), (size_t)ships[i]);
    }
    for (size_t i = 0; ok && i < count; ships += plans[i++].count) {
        ok = ef_order_ships(fight, (ef_unit_list){ships, 1}, &plans[i].orders, error) ||
             (count > 1 && ef_name_item(error, "squadron", i));
    }
    return ok;
}

bool ef_add_squadrons(ef_fight *fight, const ef_squadron_plan *plans, size_t count, int32_t *ships,
                      ef_error *error) {
    const ef_sky *old = &ef_dogfight_of(fight)->sky;
    size_t added = 0, kept = 0;
    ef_teams known;
    bool ok = ef_begin_adding_teams(&fight->teams, &known, error);
    for (size_t i = 0; ok && i < count; added += (size_t)plans[i++].count) {
        ok = check_plan(fight, &plans[i], error) ||
             (count > 1 && ef_name_item(error, "squadron", i));
    }
    for (size_t i = 0; i < old->ship_count; i++) {
        kept += !old->ships[i].removed;
    }
    if (ok && (kept + added > EF_MAX_SHIPS || ef_count_teams(&fight->teams) > EF_MAX_TEAMS)) {
        ok = ef_reject(error, "a fight holds at most 20,000 ships, of 4,096 teams");
    }
    size_t counts[EF_MAX_TABLES];
    ef_count_rows(fight->simulation, counts);
    counts[EF_UNITS] = ef_max_size(old->ship_count, kept + added);
    double now = ef_fight_time(fight);
    // NOLINTNEXTLINE(clang-analyzer-optin.portability.UnixAPI): the size is at least 1.
    int32_t *rows = ok ? calloc(added + 1, sizeof *rows) : NULL;
    ef_simulation before;
    ok = ok &&
         ef_check_memory(error, rows && ef_begin_change(fight->simulation, counts, &before)) &&
         ef_end_change(fight->simulation, &before,
                       enlist(fight, old, now, plans, count, rows, error));
    if (ok && ships) {
        memcpy(ships, rows, added * sizeof *rows);
    }
    free(rows);
    return ef_end_adding_teams(&fight->teams, &known, ok);
}

bool ef_order_ships(ef_fight *fight, ef_unit_list ships, const ef_orders *orders, ef_error *error) {
    ef_ship_brain *brain = &ef_dogfight_of(fight)->brain;
    bool ok = ef_check_orders_for(fight, ships, orders, error);
    for (size_t i = 0; ok && i < ships.count; i++) {
        ef_route *route = &squadron_of(fight, ships.indices[i])->route;
        ok = ef_check_fault(error,
                            ef_make_route_room(route, brain->route, ef_count_waypoints(orders)));
    }
    for (size_t i = 0; ok && i < ships.count; i++) {
        ef_squadron *squadron = squadron_of(fight, ships.indices[i]);
        squadron->formation = orders->formation < 0 ? squadron->formation : orders->formation;
        bool have_changed = ef_set_route(&squadron->route, brain->route->rows, orders, 3);
        if (!ef_is_repeat(&squadron->route, have_changed, ef_fight_time(fight))) {
            ef_take_squadron_post(brain, squadron);
        }
    }
    return ok;
}

static void leave_squadron(ef_pilot *pilot) {
    ef_squadron *squadron = pilot->squadron;
    for (int32_t member = 0; squadron && member < squadron->count; member++) {
        int32_t *own = &squadron->members[member];
        if (*own == pilot->index) {
            memmove(own, own + 1, (size_t)(--squadron->count - member) * sizeof *own);
            squadron->members[squadron->count] = -1;
        }
    }
    pilot->squadron = NULL;
}

bool ef_remove_ships(ef_fight *fight, ef_unit_list ships, ef_error *error) {
    ef_dogfight *own = ef_dogfight_of(fight);
    if (!ef_check_indices(fight, ships, true, error)) {
        return false;
    }
    bool marked[EF_MAX_SHIPS] = {0};
    for (size_t i = 0; i < ships.count; i++) {
        ef_ship *ship = &own->sky.ships[ships.indices[i]];
        ef_pilot *pilot = &own->brain.pilots[ships.indices[i]];
        marked[pilot->index] = ship->absent = ship->removed = true;
        ship->alive = false;
        ship->velocity = EF_ZERO3;
        leave_squadron(pilot);
        ef_stand_down(pilot);
        if (own->has_physics) {
            own->physics.bodies[pilot->index].arrival = EF_NAN;
        }
    }
    for (ef_bullet *bullet = own->physics.bullets;
         bullet && bullet < own->physics.bullets + own->physics.bullet_count; bullet++) {
        bullet->position = marked[bullet->owner] ? EF_NOWHERE3 : bullet->position;
    }
    for (size_t i = 0; i < own->brain.squadron_count; i++) {
        ef_squadron *squadron = &own->brain.squadrons[i];
        int32_t *named =
            squadron->route.target >= 0 ? &squadron->route.target : &squadron->route.escort;
        if (*named >= 0 && marked[*named]) { // The next ship to have that row is another.
            *named = -1;
            ef_take_squadron_post(&own->brain, squadron);
        }
        for (ef_contact *known = squadron->memory.contacts;
             known < squadron->memory.contacts + EF_CONTACTS; known++) {
            *known = known->unit >= 0 && marked[known->unit] ? EF_NO_CONTACT : *known;
        }
    }
    ef_drop_references(fight->simulation, &ef_ship_design_layout, marked);
    return true;
}

bool ef_regroup_ships(ef_fight *fight, ef_unit_list ships, ef_error *error) {
    ef_ship_brain *brain = &ef_dogfight_of(fight)->brain;
    int32_t members[EF_SQUADRON_SIZE];
    int32_t count = ef_list_members(fight, ships, members, error);
    if (count <= 0) {
        return count == 0;
    }
    bool is_whole = squadron_of(fight, members[0])->count == count;
    for (int32_t i = 0; i < count; i++) {
        is_whole &= squadron_of(fight, members[i]) == squadron_of(fight, members[0]);
    }
    if (is_whole) {
        return true;
    }
    size_t row = 0;
    const char *fault = find_free_squadron(fight->simulation, &row);
    ef_link_squadrons(brain);
    const ef_squadron *first = squadron_of(fight, members[0]);
    ef_route room = fault ? EF_UNPLACED_ROUTE : brain->squadrons[row].route;
    if (!ef_check_fault(
            error,
            fault ? fault : ef_make_route_room(&room, brain->route, (size_t)first->route.count))) {
        return false;
    }
    ef_squadron *fresh = &brain->squadrons[row];
    ef_vec3 *points = brain->route->rows;
    memmove(points + room.first, points + first->route.first,
            (size_t)first->route.count * sizeof *points);
    memcpy(fresh->memory.contacts, first->memory.contacts, EF_CONTACTS * sizeof(ef_contact));
    *fresh->stance = *first->stance;
    fresh->formation = first->formation;
    fresh->teamwork = first->teamwork;
    fresh->post = first->post;
    fresh->route = first->route;
    fresh->route.first = room.first;
    fresh->route.room = room.room;
    for (int32_t i = 0; i < count; i++) {
        leave_squadron(&brain->pilots[members[i]]);
        brain->pilots[members[i]].squadron = fresh;
        fresh->members[fresh->count++] = members[i];
        fresh->route.arrived |=
            members[i] == fresh->route.target || members[i] == fresh->route.escort;
    }
    return true;
}

static ef_ship_design retuned(ef_ship_design design, const ef_flight_model *model,
                              const ef_machine_gun *gun) {
    design.model = model ? *model : design.model;
    design.gun = gun ? *gun : design.gun;
    return design;
}

bool ef_retune_ships(ef_fight *fight, ef_unit_list ships, const ef_skill *skill,
                     const ef_flight_model *model, const ef_machine_gun *gun, ef_error *error) {
    ef_simulation *simulation = fight->simulation;
    const ef_dogfight *own = ef_dogfight_of(fight);
    bool ok =
        ef_check_members(fight, ships, error) && ef_check_settings(&ef_skill_layout, skill, error);
    bool needs_bullets = false; // Opening the fight again gives a gun the rows that it lacks.
    for (size_t i = 0; ok && i < ships.count; i++) {
        const ef_ship_design *old = &own->sky.designs[ships.indices[i]];
        ef_ship_design design = retuned(*old, model, gun);
        ok = check_design(&design, error);
        needs_bullets |= ok && own->has_physics &&
                         ef_bullets_in_flight(&design.gun) > ef_bullets_in_flight(&old->gun);
    }
    ef_simulation before;
    if (!ok ||
        (needs_bullets && !ef_check_memory(error, ef_begin_change(simulation, NULL, &before)))) {
        return false;
    }
    ef_ship_design *designs = ef_rows_of(simulation, &ef_ship_design_layout);
    ef_skill *skills = ef_rows_of(simulation, &ef_skill_layout);
    for (size_t i = 0; i < ships.count; i++) {
        designs[ships.indices[i]] = retuned(designs[ships.indices[i]], model, gun);
        skills[ships.indices[i]] = skill ? *skill : skills[ships.indices[i]];
    }
    return !needs_bullets || ef_end_change(simulation, &before,
                                           ef_check_fault(error, ef_open_simulation(simulation)));
}
