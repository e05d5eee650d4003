// Says when a battle is over. It reads only the units, the objectives and the relations, so it is
// the same whoever drives the tanks.
#pragma once

#include "mind/relations.h"
#include "tank/design.h"
#include "tank/units.h"

// Where a tank's platoon is to go. Each tank has one.
typedef struct {
    ef_vec2 point;      // On free ground. NaN for a tank with nowhere that it could arrive.
    double reach;       // How far from `point` by road the tank may stand, in its formation.
    bool is_set;        // The tank has an objective, whether or not it can get there.
    double heading;     // The tank's, one tick ago.
    double still_since; // When it last moved or turned.
} ef_objective;

// A tank that has yet to arrive. Its team cannot be beaten until it has.
typedef struct {
    double time; // NaN unless the tank is still to arrive.
    ef_vec2 position;
} ef_arrival;

typedef enum { EF_LAST_TEAM, EF_FIRST_AT_OBJECTIVE, EF_NO_VICTORY } ef_victory;

// The last has one row, which is an ef_victory in an int32_t.
extern const ef_layout ef_objective_layout, ef_arrival_layout, ef_victory_layout;

typedef struct {
    ef_simulation *simulation;
    size_t tank_count;
    const ef_roster_entry *roster;
    const ef_tank_design *designs;
    ef_objective *objectives;
    ef_arrival *arrivals;
    ef_table *relations;
    int32_t victory;
    // The length of a tank's drive between two points.
    double (*drive)(void *context, size_t tank, ef_vec2 from, ef_vec2 to);
    void *context;
} ef_referee;

// After each tick. Sets the match's outcome and winner, but for a timeout.
void ef_judge(const ef_referee *referee, const ef_units *units);
