#include "arena/arena.h"

#include "arena/episode.h"
#include "arena/observation.h"

// `before` is each tank's health as the step began. A tank that arrives gains health, which counts
// for nothing.
static double damage_reward(const ef_task *task, const ef_battle *battle, const double *before,
                            int32_t team) {
    double lost[EF_FRIENDLY + 1] = {0};
    double full[EF_FRIENDLY + 1] = {0};
    for (size_t i = 0; i < task->tank_count; i++) {
        ef_relation side =
            ef_relation_between(battle->brain.relations, team, battle->referee.roster[i].team);
        lost[side] += ef_max(before[i] - battle->physics.units[i].health, 0);
        full[side] += battle->physics.designs[i].health;
    }
    double dealt = full[EF_HOSTILE] > 0 ? lost[EF_HOSTILE] / full[EF_HOSTILE] : 0;
    return task->dealt_reward * dealt + task->taken_reward * lost[EF_FRIENDLY] / full[EF_FRIENDLY];
}

static bool is_any_in_play(const ef_task *task, const ef_battle *battle) {
    const ef_crew *first = &battle->brain.crews[task->agents[0]];
    for (size_t tank = 0; tank < task->tank_count; tank++) {
        if ((battle->physics.units[tank].health > 0 ||
             !isnan(battle->referee.arrivals[tank].time)) &&
            (task->is_self_play || ef_crew_is_friend(first, battle->referee.roster[tank].team))) {
            return true;
        }
    }
    return false;
}

// The episode ends once every agent and every friend is dead, even if the battle goes on. It first
// waits for shells in flight that could still earn a reward or, with two teams, decide the winner.
static bool is_over(const ef_task *task, const ef_battle *battle) {
    const ef_match *match = battle->brain.simulation->match;
    if (match->outcome != EF_RUNNING || is_any_in_play(task, battle)) {
        return match->outcome != EF_RUNNING;
    }
    ef_units units = ef_physics_units(&battle->physics);
    for (const ef_shell *shell = units.shells; shell < units.shells + units.shell_count; shell++) {
        if (!ef_is_absent(shell->position) &&
            (match->team_count == 2 ||
             ef_is_learner(task, battle->referee.roster[shell->shooter].team))) {
            return false;
        }
    }
    return true;
}

static void end_episode(const ef_task *task, ef_arena_fight *fight, const ef_arena_call *call,
                        size_t row) {
    ef_battle *battle = fight->simulation->cache;
    size_t observed = task->agent_count * ef_observation_size(task);
    ef_observe(task, battle, call->final_observation + row * observed);
    ef_write_state(task, battle, call->final_state + row * ef_state_size(task));
    fight->finished = fight->current;
    fight->is_over = true;
}

static void step(const ef_task *task, ef_arena_fight *fight, const ef_arena_call *call, size_t row,
                 const ef_footprint *next) {
    ef_simulation *simulation = fight->simulation;
    ef_battle *battle = simulation->cache;
    double before[EF_MAX_ARENA_TANKS];
    for (size_t i = 0; i < task->tank_count; i++) {
        before[i] = battle->physics.units[i].health;
    }
    size_t first = row * task->agent_count;
    ef_step_episode(task, simulation, call->actions + first * ef_action_size(task), NULL, next);
    fight->current.steps++;

    battle = simulation->cache;
    const ef_match *match = simulation->match;
    int32_t team = -1;
    double reward = 0;
    for (size_t agent = 0; agent < task->agent_count; agent++) {
        if (team != battle->referee.roster[task->agents[agent]].team) {
            team = battle->referee.roster[task->agents[agent]].team;
            reward = damage_reward(task, battle, before, team);
        }
        bool won = match->outcome == EF_ARRIVED ||
                   (match->winner >= 0 && ef_relation_between(battle->brain.relations, team,
                                                              match->winner) == EF_FRIENDLY);
        call->won[first + agent] = won;
        call->reward[first + agent] = (float)(reward + won * task->win_reward);
    }
    if (is_over(task, battle)) {
        call->truncated[row] = match->outcome == EF_TIMEOUT;
        call->terminated[row] = match->outcome != EF_TIMEOUT;
        end_episode(task, fight, call, row);
    }
}

// The simulation is reused, unless an obstacle was demolished in it or it ran out of memory.
static bool reset(const ef_task *task, ef_arena_fight *fight, int64_t first_step) {
    const ef_simulation *old = fight->simulation;
    if (old->out_of_memory || ((const ef_battle *)old->cache)->site.world) {
        ef_simulation *fresh = ef_create_arena_battle(task);
        if (!fresh) {
            return false;
        }
        ef_destroy_simulation(fight->simulation);
        fight->simulation = fresh;
    }
    fight->current = (ef_episode){ef_random_bits(&fight->random), first_step, 0};
    ef_begin_episode(task, fight->simulation, fight->current.key);
    fight->is_over = false;
    ef_find_footprint(fight->simulation->cache, &fight->footprint);
    return true;
}

// Zeroes the results that only a step fills in. Doing it here spreads the cost over the workers.
static void clear_results(const ef_task *task, const ef_arena_call *call, size_t row) {
    size_t agents = task->agent_count;
    size_t observed = agents * ef_observation_size(task);
    size_t state = ef_state_size(task);
    call->terminated[row] = call->truncated[row] = false;
    memset(call->reward + row * agents, 0, agents * sizeof *call->reward);
    memset(call->won + row * agents, 0, agents * sizeof *call->won);
    memset(call->final_observation + row * observed, 0, observed * sizeof *call->final_observation);
    memset(call->final_state + row * state, 0, state * sizeof *call->final_state);
}

bool ef_run_arena_fight(const ef_task *task, ef_arena_fight *fight, const ef_arena_call *call,
                        size_t row, const ef_arena_fight *next) {
    unsigned commands = call->commands[row];
    size_t first = row * task->agent_count;
    clear_results(task, call, row);
    if ((commands & EF_STEP_FIGHT) && !fight->is_over) {
        step(task, fight, call, row, next ? &next->footprint : NULL);
        if (fight->simulation->out_of_memory) {
            return false;
        }
    }
    if ((commands & EF_TRUNCATE_FIGHT) && fight->current.steps > 0) {
        call->truncated[row] = true;
        end_episode(task, fight, call, row);
    }
    bool resets = (commands & EF_RESET_FIGHT) || ((commands & EF_RESET_IF_OVER) && fight->is_over);
    if (resets && !reset(task, fight, call->next_step)) {
        return false;
    }
    ef_battle *battle = fight->simulation->cache;
    ef_observe(task, battle, call->observation + first * ef_observation_size(task));
    ef_mask_actions(task, battle, call->action_mask + first * ef_mask_size(task));
    for (size_t agent = 0; agent < task->agent_count; agent++) {
        call->alive[first + agent] = battle->physics.units[task->agents[agent]].health > 0;
    }
    return true;
}
