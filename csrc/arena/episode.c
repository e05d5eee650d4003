#include "arena/episode.h"

#include "arena/step.h"
#include "tank/battle/arrivals.h"
#include "tank/battle/spawn.h"
#include "tank/brain/driver.h"
#include "tank/brain/orders.h"

enum { MAP_STREAM, CREW_STREAM, OPPONENT_STREAM, START_STREAM };
enum { MOST_TRIES = 16 };

// Platoons start on an ellipse this far out from the middle of the world to its bounds,
#define START_RING 0.7
// within this many radians of opposite one another. Opponents face the agents within this many.
#define START_SKEW 0.8
#define HEADING_SKEW (EF_PI / 2)

static uint64_t draw(uint64_t key, uint64_t stream) {
    return ef_random_stream(key, stream).state;
}

ef_simulation *ef_create_arena_battle(const ef_task *task) {
    ef_simulation *simulation = ef_copy_simulation(task->maps[0], task->maps[0]->site);
    for (size_t i = 0; simulation && i < simulation->site.path_map_count; i++) {
        ef_path_search **search = &((ef_battle *)simulation->cache)->brain.searches[i];
        ef_path_search *roomier = calloc(1, task->search_bytes);
        if (!roomier) {
            ef_destroy_simulation(simulation);
            return NULL;
        }
        free(*search);
        *search = roomier;
    }
    return simulation;
}

size_t ef_episode_map(const ef_task *task, uint64_t key) {
    return (size_t)(draw(key, MAP_STREAM) % task->map_count);
}

static void assign_skills(const ef_task *task, ef_simulation *simulation, uint64_t key) {
    ef_battle *battle = simulation->cache;
    const ef_skill *opponent =
        task->opponent_count ? &task->opponents[draw(key, OPPONENT_STREAM) % task->opponent_count]
                             : NULL;
    ef_skill *skills = ef_rows_of(simulation, &ef_skill_layout);
    for (size_t i = 0; i < task->tank_count; i++) {
        bool learns = ef_is_learner(task, battle->referee.roster[i].team);
        const ef_skill *skill = learns ? task->skill : opponent;
        skills[i] = skill ? *skill : skills[i];
        battle->manual[i] = learns && task->actions != EF_NO_ACTIONS;
    }
}

static void load_map(const ef_task *task, ef_simulation *simulation, uint64_t key) {
    const ef_simulation *map = task->maps[ef_episode_map(task, key)];
    ef_battle *battle = simulation->cache;
    for (size_t i = 0; i < simulation->table_count; i++) {
        const ef_table *table = &map->tables[i];
        memcpy(simulation->tables[i].rows, table->rows, table->count * table->layout->row_bytes);
    }
    if (simulation->site.world != map->site.world) {
        for (size_t i = 0; i < map->site.path_map_count; i++) {
            memset(battle->brain.searches[i], 0, ef_path_search_bytes(map->site.path_maps[i]));
        }
    }
    simulation->site = battle->site.now = map->site;
    simulation->time = battle->next_arrival = 0;
    simulation->match->tick_limit = task->tick_limit ? task->tick_limit : map->match->tick_limit;
    battle->physics.world = map->site.world;
    battle->referee.victory = ((const ef_battle *)map->cache)->referee.victory;
    assign_skills(task, simulation, key);
    ef_link_brain(&battle->brain, &battle->site.now);
}

static ef_vec2 on_start_ring(const ef_crew *leader, double angle) {
    ef_bounds bounds = leader->brain->world->bounds;
    ef_vec2 size = ef_sub(bounds.high, bounds.low);
    ef_vec2 way = ef_scale(ef_direction(angle), START_RING / 2);
    ef_vec2 point = {bounds.low.x + size.x * (0.5 + way.x), bounds.low.y + size.y * (0.5 + way.y)};
    return ef_nearest_free(leader->map, point, EF_INF);
}

// Moves both platoons to random starts, and returns whether they fit. The agents face anywhere and
// head for the enemy's start. Opponents guard their own start, because a blind agent that only
// drives in circles would beat an opponent that came to it.
static bool move_starts(const ef_task *task, ef_battle *battle, ef_random *random) {
    ef_platoon *platoons = battle->brain.platoons;
    double angle = ef_random_between(random, -EF_PI, EF_PI);
    double across = angle + EF_PI + ef_random_between(random, -START_SKEW, START_SKEW);
    ef_vec2 posts[] = {on_start_ring(platoons[0].crews[0], angle),
                       on_start_ring(platoons[1].crews[0], across)};
    if (!ef_are_connected(platoons[0].crews[0]->map, posts[0], posts[1])) {
        return false;
    }
    for (size_t i = 0; i < battle->brain.crew_count; i++) {
        battle->brain.crews[i].present = false;
        ef_update_agent(&battle->brain.crews[i]);
        ef_remove_body(&battle->physics, i);
    }
    for (size_t side = 0; side < 2; side++) {
        ef_platoon *platoon = &platoons[side];
        ef_vec2 route[] = {posts[1 - side], posts[side]};
        bool seeks = ef_is_learner(task, platoon->crews[0]->team);
        double skew = (seeks ? EF_PI : HEADING_SKEW) * ef_random_between(random, -1, 1);
        platoon->post = posts[side];
        platoon->post_heading = ef_wrap_angle(ef_bearing(posts[side], route[0]) + skew);
        ef_orders orders = {.patrol = &route[0].x, .patrol_count = seeks ? 2 : 0, .formation = -1};
        ef_write_orders(battle->brain.simulation, side, &orders);
        if (ef_spawn_platoon(platoon, NULL, false)) {
            return false;
        }
        ef_book_arrival(battle, platoon, 0, true);
    }
    return true;
}

uint64_t ef_begin_episode(const ef_task *task, ef_simulation *simulation, uint64_t key) {
    ef_battle *battle = simulation->cache;
    ef_random random = ef_random_stream(key, START_STREAM);
    load_map(task, simulation, key);
    // If no try fits, the platoons start where the map has them.
    for (int i = 0; task->moves_starts && i < MOST_TRIES && !move_starts(task, battle, &random);
         i++) {
        load_map(task, simulation, key);
    }
    ef_place_bodies(&battle->physics);
    ef_seed_brain(&battle->brain, draw(key, CREW_STREAM));
    ef_report_to_crews(task, battle);
    return battle->brain.clock->seed;
}
