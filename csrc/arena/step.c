#include "arena/step.h"

#include "tank/brain/driver.h"
#include "tank/brain/targets.h"

#define STRIDE 8.0 // A waypoint is this many radii away, or a second's drive if that is more.

// Move 0 stops. Moves 1 to 8 go round the hull from dead ahead; the rear three are driven in
// reverse.
static void take_move(const ef_task *task, ef_crew *crew, int move) {
    bool drives = move > 0 && crew->design->top_speed > 0;
    double heading = drives ? crew->tank.heading + (move - 1) * (EF_PI / 4) : EF_NAN;
    bool reverses = move >= 4 && move <= 6;
    if (task->actions == EF_TACTICAL_ACTIONS) {
        ef_driver_hold_course(crew, heading, reverses);
        return;
    }
    ef_vec2 goal = EF_NOWHERE;
    if (drives && move == EF_MOVE_TO_GOAL) {
        goal = ef_goal_of_agents(crew->platoon);
    } else if (drives) {
        double stride = ef_max(STRIDE * crew->radius, crew->agent->top_speed);
        goal = ef_advance(crew->tank.position, ef_direction(heading), stride);
    }
    ef_order order = ef_order_to_drive(EF_MANUAL, ef_is_in_range(goal) ? goal : EF_NOWHERE);
    order.reverses = reverses;
    ef_driver_obey(crew, order);
    crew->behavior = EF_MANUAL; // Even while it queues or makes way.
}

static void give_orders(const ef_task *task, ef_brain *brain, const float *actions) {
    int32_t targets[EF_MAX_ARENA_TANKS];
    for (size_t agent = 0; agent < task->agent_count; agent++, actions += 2) {
        ef_crew *crew = &brain->crews[task->agents[agent]];
        if (ef_crew_is_alive(crew)) {
            take_move(task, crew, (int)actions[0]);
        }
        targets[crew->index] = actions[1] > 0 ? ef_enemy_in_slot(crew, (size_t)actions[1] - 1) : -1;
    }
    for (ef_platoon *own = brain->platoons; own < brain->platoons + brain->platoon_count; own++) {
        if (own->crews[0]->manual) {
            ef_threats threats = ef_fresh_threats(own);
            ef_choose_targets(own, &threats, targets);
        }
    }
}

// The turret's action is its share of the turn that it can make in a step.
static void apply_actions(const ef_task *task, ef_battle *battle, const float *actions) {
    for (size_t agent = 0; agent < task->agent_count; agent++, actions += 5) {
        const ef_crew *crew = &battle->brain.crews[task->agents[agent]];
        double most = ef_min(crew->design->turret_rate * EF_DECISION_TIME, EF_PI / 2);
        battle->players[crew->index].controls = (ef_controls){
            actions[0], actions[1], ef_wrap_angle(crew->tank.turret_heading + actions[2] * most),
            actions[3] > 0, actions[4] > 0};
    }
}

static void give_controls(const ef_task *task, ef_battle *battle) {
    ef_units units = ef_physics_units(&battle->physics);
    ef_give_controls(&battle->brain, true, &units, battle->controls);
    for (size_t agent = 0; task->actions != EF_NO_ACTIONS && agent < task->agent_count; agent++) {
        int32_t tank = task->agents[agent];
        if (task->actions == EF_RAW_ACTIONS) {
            battle->controls[tank] = battle->players[tank].controls;
        } else {
            ef_driver_steer(&battle->brain.crews[tank], &battle->controls[tank]);
        }
    }
}

void ef_report_to_crews(const ef_task *task, ef_battle *battle) {
    ef_units units = ef_physics_units(&battle->physics);
    battle->brain.decides_together = true;
    battle->brain.drives_for_players = task->actions == EF_WAYPOINT_ACTIONS;
    ef_take_in(&battle->brain, battle->physics.dt, &units, battle->manual);
}

void ef_step_episode(const ef_task *task, ef_simulation *simulation, const float *actions,
                     ef_buffer *frames, const ef_footprint *next) {
    enum { PARTS = 2 + 3 * EF_TICKS_PER_STEP }; // One for each prefetch below.
    size_t part = 0;
    ef_battle *battle = simulation->cache;
    ef_prefetch_footprint(next, part++, PARTS);
    if (task->actions == EF_RAW_ACTIONS) {
        apply_actions(task, battle, actions);
    } else if (task->actions != EF_NO_ACTIONS) {
        give_orders(task, &battle->brain, actions);
    }
    ef_prefetch_footprint(next, part++, PARTS);
    ef_decide(&battle->brain, false);
    for (int tick = 0; tick < EF_TICKS_PER_STEP && ef_is_running(simulation); tick++) {
        ef_begin_tick(simulation);
        ef_prefetch_footprint(next, part++, PARTS);
        give_controls(task, simulation->cache);
        ef_prefetch_footprint(next, part++, PARTS);
        ef_resolve_tick(simulation); // A demolition opens the battle afresh, with a new cache.
        ef_prefetch_footprint(next, part++, PARTS);
        ef_report_to_crews(task, simulation->cache);
        ef_end_tick(simulation);
        simulation->out_of_memory |= frames && !ef_record_frame(simulation, frames);
    }
}
