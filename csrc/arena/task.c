#include "arena/task.h"

// Whether two battles can be maps of one task. A fight changes map by copying tables, and keeps
// what it derived from the roster and the designs, so those must match.
static bool are_alike(const ef_simulation *a, const ef_simulation *b) {
    bool alike = a->site.path_map_count == b->site.path_map_count;
    for (size_t i = 0; alike && i < a->table_count; i++) {
        const ef_table *table = &a->tables[i];
        bool is_fixed = table->layout == &ef_roster_layout || table->layout == &ef_tank_layout;
        size_t bytes = is_fixed ? table->count * table->layout->row_bytes : 0;
        alike =
            table->count == b->tables[i].count && !memcmp(table->rows, b->tables[i].rows, bytes);
    }
    const ef_brain *one = &((const ef_battle *)a->cache)->brain;
    const ef_brain *other = &((const ef_battle *)b->cache)->brain;
    for (int32_t team = 0; alike && one->relations->count > 0 && team < a->match->team_count;
         team++) {
        for (int32_t earlier = 0; earlier < team; earlier++) {
            alike &= ef_relation_between(one->relations, team, earlier) ==
                     ef_relation_between(other->relations, team, earlier);
        }
    }
    return alike;
}

static void list_agents(ef_task *task, const ef_brain *brain) {
    for (const ef_crew *crew = brain->crews; crew < brain->crews + brain->crew_count; crew++) {
        if (!ef_is_learner(task, crew->team)) {
            continue;
        }
        size_t friends = 0;
        size_t enemies = 0;
        for (size_t i = 0; i < brain->crew_count; i++) {
            friends += ef_crew_is_friend(crew, brain->crews[i].team);
            enemies += ef_crew_relation(crew, brain->crews[i].team) == EF_HOSTILE;
        }
        task->agents[task->agent_count++] = crew->index;
        task->ally_slots = ef_max_size(task->ally_slots, friends - 1);
        task->enemy_slots = ef_max_size(task->enemy_slots, enemies);
    }
}

const char *ef_prepare_task(ef_task *task) {
    for (size_t i = 0; i < task->map_count; i++) {
        const ef_simulation *map = task->maps[i];
        if (map->simulator != &ef_battle_simulator || !are_alike(task->maps[0], map)) {
            return "the battles of a task must have the same teams, relations, platoons and tanks, "
                   "and as many patrol points and destructibles";
        }
        for (size_t size = 0; size < map->site.path_map_count; size++) {
            task->search_bytes =
                ef_max_size(task->search_bytes, ef_path_search_bytes(map->site.path_maps[size]));
        }
    }
    const ef_battle *battle = task->map_count ? task->maps[0]->cache : NULL;
    if (!battle || battle->brain.crew_count > EF_MAX_ARENA_TANKS) {
        return "an arena needs a battle of at most 64 tanks";
    }
    task->tank_count = battle->brain.crew_count;
    task->shell_slots = task->tank_count * battle->physics.shells_per_tank;
    list_agents(task, &battle->brain);
    return NULL;
}

int32_t ef_enemy_in_slot(const ef_crew *crew, size_t slot) {
    const ef_brain *brain = crew->brain;
    for (size_t i = 0; i < brain->crew_count; i++) {
        if (ef_crew_relation(crew, brain->crews[i].team) == EF_HOSTILE && slot-- == 0) {
            return (int32_t)i;
        }
    }
    return -1;
}
