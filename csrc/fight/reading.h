// What a game may ask of a fight.
#pragma once

#include "fight/fight.h"

// In seconds. A battle counts ticks, and a brain adds up the times that it is told.
double ef_fight_time(const ef_fight *fight);

// A battle's tank as it is, or a brain's as it was last told of. A removed one has no position.
ef_unit ef_fight_unit(const ef_fight *fight, size_t tank);

typedef struct {
    const ef_event *items;
    size_t count;
} ef_event_span;

// The events that are later than this time, oldest first. Those of a pause are held back until the
// clock moves on, so that a game which asks in every frame gets each once.
ef_event_span ef_events_since(const ef_fight *fight, double time);

// The fight's level as it is now, in which demolished obstacles block nothing. The caller becomes
// an owner of it.
ef_level *ef_current_level(const ef_fight *fight, ef_error *error);

// What a crew is doing, and why.
typedef struct {
    ef_activity behavior;
    double awareness;
    bool has_given_up; // On an enemy that its platoon remembers.
    int32_t team;
    int32_t target;      // The tank that it aims at, or -1.
    ef_vec2 aim, goal;   // Each is NaN if it has none.
    const ef_vec2 *path; // The points that it has yet to drive through.
    size_t path_count;
    double escape_heading, escape_gap; // The widest gap between its threats; NaN with none.
    // What it has been told.
    ef_move_stance move;
    ef_fire_stance fire;
    int32_t hunts, escorts; // A tank, or -1.
    double face;            // Or NaN.
    double priority, max_attackers;
} ef_explanation;

// The path lasts until the fight next steps or changes.
ef_explanation ef_explain(const ef_fight *fight, size_t tank);

// What a tank's platoon, or a ship's squadron, knows of the enemy. Writes up to EF_CONTACTS
// summaries, and returns how many. A wreck or an absent tank knows nothing.
size_t ef_list_contacts(const ef_fight *fight, size_t tank, ef_contact_summary *contacts);

// The notes of a tank's last search for cover, if they were logged and have not been forgotten.
ef_event_span ef_latest_cover_notes(const ef_fight *fight, size_t tank);

// What a pilot is doing, and why.
typedef struct {
    const char *behavior, *reason;
    ef_vec3 goal;
    int32_t target, threat, rock; // Or -1.
    // What it has been told.
    int32_t move, fire, hunts, escorts;
    double priority, max_attackers;
} ef_ship_explanation;

ef_ship_explanation ef_explain_ship(const ef_fight *fight, size_t ship);
