// A battle's life: its cache, its start, the order of a tick, and the verdict.
#include "battle/battle.h"

#include <stdlib.h>

static const char *find_fault(const ef_battle *battle) {
    const ef_simulation *simulation = battle->simulation;
    const ef_table *tables = simulation->tables;
    if (!battle->world || simulation->terrain.path_map_count != battle->platoon_count ||
        battle->tank_count == 0 || battle->tank_count > EF_MAX_TANKS ||
        tables[EF_CONTACT_ROWS].count != battle->platoon_count * EF_CONTACTS) {
        return "the battle's tables do not fit together";
    }
    size_t next = 0;
    for (size_t i = 0; i < battle->platoon_count; i++) {
        const ef_platoon *platoon = &battle->platoons[i];
        bool fits = (size_t)platoon->first == next && next + platoon->count <= battle->tank_count &&
                    (size_t)platoon->route_first + platoon->route_count <= tables[EF_ROUTE].count;
        for (int32_t member = 0; fits && member < platoon->count; member++, next++) {
            const ef_tank *tank = &battle->tanks[next];
            fits = (size_t)tank->platoon == i && tank->team < simulation->match->team_count;
        }
        for (int section = 0; fits && section < 2; section++) {
            int32_t leader = platoon->leaders[section];
            fits = leader < 0 || (leader >= platoon->first && (size_t)leader < next);
        }
        if (!fits) {
            return "a platoon does not fit its tanks or its route";
        }
    }
    return next == battle->tank_count ? NULL : "a tank has no platoon";
}

// Insertion sort, since little changes in a tick. Ties go by index, so the order has no history.
static void sort_places(ef_battle *battle) {
    ef_place *places = battle->places;
    for (size_t i = 0; i < battle->tank_count; i++) {
        ef_place place = places[i];
        place.position = battle->tanks[place.tank].position;
        size_t at = i;
        for (; at > 0 && (places[at - 1].position.x > place.position.x ||
                          (places[at - 1].position.x == place.position.x &&
                           places[at - 1].tank > place.tank));
             at--) {
            places[at] = places[at - 1];
        }
        places[at] = place;
    }
}

static const ef_place *first_from(const ef_place *places, size_t count, double x) {
    while (count > 1) {
        size_t half = count / 2;
        places += places[half - 1].position.x < x ? half : 0;
        count -= half;
    }
    return places + (places->position.x < x);
}

ef_places ef_places_near(const ef_battle *battle, ef_vec2 a, ef_vec2 b, double reach) {
    const ef_place *begin =
        first_from(battle->places, battle->tank_count, ef_min(a.x, b.x) - reach);
    const ef_place *end = first_from(battle->places, battle->tank_count, ef_max(a.x, b.x) + reach);
    return (ef_places){begin, end < begin ? begin : end};
}

static void measure_bodies(ef_battle *battle) {
    for (size_t i = 0; i < battle->tank_count; i++) {
        const ef_platoon *platoon = ef_platoon_of(battle, &battle->tanks[i]);
        const ef_tank_design *design = &platoon->tank;
        battle->bodies[i] = (ef_body){
            .radius = ef_length((ef_vec2){design->length, design->width}) / 2,
            .turn_step = design->turn_rate * battle->dt,
            .turret_step = design->turret_rate * battle->dt,
            .shell_speed = design->shell_speed,
            .lead = platoon->tactics.lead ? platoon->skill.lead : 0,
        };
        battle->places[i] = (ef_place){.tank = (int32_t)i, .team = battle->tanks[i].team};
        battle->largest_radius = ef_max(battle->largest_radius, battle->bodies[i].radius);
        battle->longest_move = ef_max(
            battle->longest_move, ef_max(design->top_speed, design->reverse_speed) * battle->dt);
    }
    sort_places(battle);
}

// The first platoon with a map owns the search for it.
static size_t search_owner(const ef_battle *battle, size_t platoon) {
    const void *const *maps = battle->simulation->terrain.path_maps;
    size_t owner = 0;
    while (maps[owner] != maps[platoon]) {
        owner++;
    }
    return owner;
}

static bool allocate(ef_battle *battle) {
    battle->bodies = calloc(battle->tank_count, sizeof *battle->bodies);
    battle->places = calloc(battle->tank_count, sizeof *battle->places);
    battle->searches = calloc(battle->platoon_count, sizeof(ef_path_search *));
    bool allocated = battle->bodies && battle->places && battle->searches;
    for (size_t i = 0; allocated && i < battle->platoon_count; i++) {
        size_t owner = search_owner(battle, i);
        const ef_path_map *map = battle->simulation->terrain.path_maps[i];
        battle->searches[i] =
            owner == i ? calloc(1, ef_path_search_bytes(map)) : battle->searches[owner];
        allocated = battle->searches[i] != NULL;
    }
    return allocated;
}

const char *ef_open_battle(ef_simulation *simulation) {
    ef_battle *battle = calloc(1, sizeof *battle);
    simulation->cache = battle;
    if (!battle) {
        simulation->out_of_memory = true;
        return NULL;
    }
    const ef_table *tables = simulation->tables;
    *battle = (ef_battle){
        .simulation = simulation,
        .world = simulation->terrain.world,
        .tanks = tables[EF_TANKS].rows,
        .platoons = tables[EF_PLATOONS].rows,
        .contacts = tables[EF_CONTACT_ROWS].rows,
        .shells = tables[EF_SHELLS].rows,
        .route = tables[EF_ROUTE].rows,
        .tank_count = tables[EF_TANKS].count,
        .platoon_count = tables[EF_PLATOONS].count,
        .shells_per_tank = tables[EF_SHELLS].count / ef_max_size(tables[EF_TANKS].count, 1),
        .dt = simulation->match->tick_seconds,
    };
    const char *fault = find_fault(battle);
    if (fault) {
        return fault;
    }
    if (!allocate(battle)) {
        simulation->out_of_memory = true;
        return NULL;
    }
    measure_bodies(battle);
    // Spawning is the same for every seed, and so is done once, on a state that has no leaders.
    if (simulation->match->tick == 0 && battle->platoons[0].leaders[0] < 0) {
        fault = ef_spawn_tanks(battle);
        sort_places(battle);
    }
    return fault;
}

void ef_close_battle(ef_simulation *simulation) {
    ef_battle *battle = simulation->cache;
    for (size_t i = 0; battle->searches && i < battle->platoon_count; i++) {
        if (search_owner(battle, i) == i) {
            free(battle->searches[i]);
        }
    }
    free((void *)battle->searches);
    free(battle->bodies);
    free(battle->places);
    free(battle->nearby.items);
    free(battle);
}

void ef_start_battle(ef_simulation *simulation, uint64_t seed) {
    ef_battle *battle = simulation->cache;
    for (size_t i = 0; i < battle->tank_count; i++) {
        battle->tanks[i].random = ef_random_stream(seed, i);
    }
    for (size_t i = 0; i < battle->platoon_count; i++) {
        battle->platoons[i].random = ef_random_stream(seed, EF_MAX_TANKS + i);
    }
}

void ef_report(ef_battle *battle, ef_battle_event kind, const ef_tank *tank, int32_t other,
               ef_vec2 point, double value) {
    ef_event event = {0, kind, ef_index_of(battle, tank), other, {point.x, point.y, 0}, value};
    ef_log_event(battle->simulation, event);
}

static void think(ef_battle *battle) {
    for (size_t i = 0; i < battle->platoon_count; i++) {
        ef_perceive(battle, &battle->platoons[i]);
    }
    for (size_t i = 0; i < battle->platoon_count; i++) {
        ef_platoon *platoon = &battle->platoons[i];
        ef_order orders[EF_PLATOON_SIZE];
        ef_command_platoon(battle, platoon, orders);
        for (int32_t member = 0; member < platoon->count; member++) {
            ef_tank *tank = &battle->tanks[platoon->first + member];
            if (tank->alive && !tank->manual) {
                ef_drive(battle, tank, orders[member]);
            }
        }
    }
}

// Every platoon with an objective is there, and has come to rest.
static bool have_arrived(const ef_battle *battle) {
    bool any = false;
    for (size_t i = 0; i < battle->platoon_count; i++) {
        const ef_platoon *platoon = &battle->platoons[i];
        bool has_objective = platoon->route_count > 0 && !platoon->patrols;
        for (int32_t member = 0; has_objective && member < platoon->count; member++) {
            const ef_tank *tank = &battle->tanks[platoon->first + member];
            if (tank->alive && !(platoon->arrived && ef_is_absent(tank->goal) &&
                                 tank->behavior != EF_MAKING_WAY && tank->speed == 0)) {
                return false;
            }
            any |= tank->alive;
        }
    }
    return any;
}

static bool shells_are_flying(const ef_battle *battle) {
    bool flying = false;
    for (size_t i = 0; i < battle->tank_count * battle->shells_per_tank; i++) {
        flying |= !ef_is_absent(battle->shells[i].position);
    }
    return flying;
}

static void judge(const ef_battle *battle, ef_match *match) {
    int32_t survivor = -1;
    for (size_t i = 0; i < battle->tank_count; i++) {
        const ef_tank *tank = &battle->tanks[i];
        if (tank->alive && survivor >= 0 && tank->team != survivor) {
            return;
        }
        survivor = tank->alive ? tank->team : survivor;
    }
    if (survivor < 0) {
        match->outcome = EF_DRAW;
    } else if (match->team_count < 2) {
        match->outcome = have_arrived(battle) ? EF_ARRIVED : EF_RUNNING;
    } else if (match->tick >= match->tick_limit || !shells_are_flying(battle)) {
        // Until then, a dead tank's last shell could still make it a draw.
        match->outcome = EF_VICTORY;
        match->winner = survivor;
    }
}

void ef_step_battle(ef_simulation *simulation) {
    ef_battle *battle = simulation->cache;
    battle->now = simulation->match->tick * battle->dt;
    if (simulation->match->tick % EF_THINK_TICKS == 1) {
        think(battle);
    }
    ef_move_hulls(battle);
    sort_places(battle);
    ef_work_guns(battle);
    ef_fly_shells(battle);
    judge(battle, simulation->match);
}
