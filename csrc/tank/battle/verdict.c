#include "tank/battle/verdict.h"

#define REST_TIME 1.0    // Seconds that every tank must have stood still, to have arrived.
#define ON_OBJECTIVE 3.0 // Some tank must stand within this many of its radii.

static const ef_field fields[] = {
    {EF_FIELD(ef_objective, point, EF_REAL), EF_MAYBE_NAN, EF_ANY_PLACE},
    {EF_FIELD(ef_objective, reach, EF_REAL), EF_SETTING},
    {EF_FIELD(ef_objective, is_set, EF_FLAG), EF_SETTING},
    {EF_FIELD(ef_objective, heading, EF_REAL)},
    {EF_FIELD(ef_objective, still_since, EF_REAL)},
};

const ef_layout ef_objective_layout = EF_TANK_LAYOUT("objectives", ef_objective, fields);

static const ef_field arrival_fields[] = {
    {EF_FIELD(ef_arrival, time, EF_REAL), EF_MAYBE_NAN, 0, 1e15},
    {EF_FIELD(ef_arrival, position, EF_REAL), EF_SETTING, EF_ANY_PLACE},
};

const ef_layout ef_arrival_layout = EF_TANK_LAYOUT("arrivals", ef_arrival, arrival_fields);

static const char *const victories[] = {"last_team", "objective", "", NULL};
static const ef_field victory_fields[] = {
    {"victory", EF_INT, 0, sizeof(int32_t), EF_SETTING, .labels = victories, .since = 2},
};

const ef_layout ef_victory_layout = EF_CHILD_LAYOUT("rules", int32_t, victory_fields, "match", 1);

static bool is_awaited(const ef_referee *referee, size_t tank) {
    return !isnan(referee->arrivals[tank].time);
}

static bool is_in_play(const ef_referee *referee, const ef_units *units, size_t tank) {
    return units->tanks[tank].health > 0 || is_awaited(referee, tank);
}

static bool is_occupied(const ef_referee *referee, const ef_units *units, ef_vec2 point) {
    for (size_t i = 0; i < referee->tank_count; i++) {
        double near = ON_OBJECTIVE * ef_hull_radius(&referee->designs[i]);
        if (units->tanks[i].health > 0 && ef_distance(units->tanks[i].position, point) < near) {
            return true;
        }
    }
    return false;
}

// Whether this is the tick in which every tank with an objective has stood still for REST_TIME.
// Paths are measured only then, since nothing changes while they all stand.
static bool have_come_to_rest(const ef_referee *referee, const ef_units *units) {
    double now = referee->simulation->time;
    double last_moved = -EF_INF;
    for (size_t i = 0; i < referee->tank_count; i++) {
        ef_objective *own = &referee->objectives[i];
        const ef_unit *tank = &units->tanks[i];
        if (own->is_set && tank->health > 0) {
            bool moves = ef_magnitude(tank->velocity) > 0 || tank->heading != own->heading;
            own->still_since = moves ? now : own->still_since;
            own->heading = tank->heading;
            last_moved = ef_max(last_moved, own->still_since);
        }
    }
    double dt = referee->simulation->match->tick_seconds;
    return fabs(now - last_moved - REST_TIME) <= dt / 2;
}

static bool have_arrived(const ef_referee *referee, const ef_units *units) {
    bool arrived = have_come_to_rest(referee, units);
    for (size_t i = 0; arrived && i < referee->tank_count; i++) {
        const ef_objective *own = &referee->objectives[i];
        const ef_unit *tank = &units->tanks[i];
        arrived = !own->is_set || !is_in_play(referee, units, i) ||
                  (tank->health > 0 && is_occupied(referee, units, own->point) &&
                   referee->drive(referee->context, i, tank->position, own->point) <= own->reach);
    }
    return arrived;
}

static bool shells_are_flying(const ef_units *units) {
    bool flying = false;
    for (size_t i = 0; i < units->shell_count; i++) {
        flying |= !ef_is_absent(units->shells[i].position);
    }
    return flying;
}

static bool can_win(const ef_referee *referee, size_t tank) {
    return !ef_is_bystander(referee->relations, referee->roster[tank].team,
                            referee->simulation->match->team_count);
}

// The drive counts too, so that an objective is not taken through a wall.
static bool is_on_objective(const ef_referee *referee, const ef_unit *unit, size_t tank) {
    ef_vec2 point = referee->objectives[tank].point;
    double near = ON_OBJECTIVE * ef_hull_radius(&referee->designs[tank]);
    return unit->health > 0 && ef_distance(unit->position, point) < near &&
           referee->drive(referee->context, tank, unit->position, point) < 2 * near;
}

// Teams that get there in the same tick draw, unless they are friends.
static void judge_objectives(const ef_referee *referee, const ef_units *units) {
    ef_match *match = referee->simulation->match;
    for (size_t i = 0; i < referee->tank_count; i++) {
        int32_t team = referee->roster[i].team;
        bool has_won = match->winner >= 0 &&
                       ef_relation_between(referee->relations, team, match->winner) == EF_FRIENDLY;
        if (!has_won && is_on_objective(referee, &units->tanks[i], i) && can_win(referee, i)) {
            bool is_first = match->outcome == EF_RUNNING;
            match->outcome = is_first ? EF_VICTORY : EF_DRAW;
            match->winner = is_first ? team : -1;
        }
    }
}

static bool any_has_objective(const ef_referee *referee, const ef_units *units) {
    bool found = false;
    for (size_t i = 0; i < referee->tank_count; i++) {
        found |=
            referee->objectives[i].is_set && is_in_play(referee, units, i) && can_win(referee, i);
    }
    return found;
}

static void judge_survivors(const ef_referee *referee, const ef_units *units) {
    ef_match *match = referee->simulation->match;
    ef_survivors survivors;
    survivors.count = 0;
    for (size_t i = 0; i < referee->tank_count; i++) {
        if (is_in_play(referee, units, i) &&
            !ef_add_survivor(&survivors, referee->relations, referee->roster[i].team)) {
            return;
        }
    }
    if (survivors.count == 0) {
        match->outcome = EF_DRAW;
    } else if (referee->victory == EF_FIRST_AT_OBJECTIVE && any_has_objective(referee, units)) {
        return; // The last team must still get there.
    } else if (!ef_has_had_war(referee->relations, match->team_count)) {
        match->outcome = have_arrived(referee, units) ? EF_ARRIVED : EF_RUNNING;
    } else if (match->tick >= match->tick_limit || !shells_are_flying(units)) {
        // Until then, a dead tank's last shell could still make it a draw.
        match->winner = ef_find_winner(&survivors, referee->relations, match->team_count);
        match->outcome = match->winner >= 0 ? EF_VICTORY : EF_DRAW;
    }
}

void ef_judge(const ef_referee *referee, const ef_units *units) {
    ef_note_hostilities(referee->relations);
    if (referee->victory == EF_FIRST_AT_OBJECTIVE) {
        judge_objectives(referee, units);
    }
    if (referee->victory != EF_NO_VICTORY && referee->simulation->match->outcome == EF_RUNNING) {
        judge_survivors(referee, units);
    }
}
