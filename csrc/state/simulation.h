// What battles, brains and dogfights share: tables of state, a clock, a verdict and a log of
// events.
//
// To run one: create it, write its fields, open it, start it, and step it until it is over. To
// restore one, write every field and leave out the start.
#pragma once

#include "math/list.h"
#include "navigation/path.h"
#include "state/error.h"
#include "state/fields.h"

typedef enum { EF_RUNNING, EF_VICTORY, EF_DRAW, EF_TIMEOUT, EF_ARRIVED } ef_outcome;

// The one row of table 0, "match".
typedef struct {
    double tick_seconds;
    int32_t tick_limit, team_count;
    int32_t tick; // How many are done. During a step it counts that step too.
    int32_t outcome;
    int32_t winner;    // A team, or -1.
    int32_t new_teams; // How many of the teams have joined since the last tick.
} ef_match;

enum { EF_TICKS_PER_SECOND = 30, EF_MAX_TIME_LIMIT = 86400, EF_MAX_TICKS = 100000000 };
#define EF_TIME_LIMIT_RULE "time_limit must be above 0 and at most 86400 seconds"

// The ticks in a time limit, or 0 if it breaks that rule. Rounding error never adds a tick.
static inline int32_t ef_tick_limit(double seconds) {
    bool is_allowed = seconds > 0 && seconds <= EF_MAX_TIME_LIMIT;
    return is_allowed ? (int32_t)ef_max(1, ceil(seconds * EF_TICKS_PER_SECOND - 5e-7)) : 0;
}

// A brain may think for ever, so its count of ticks stops at the limit.
static inline int32_t ef_next_tick(const ef_match *match) {
    return match->tick + (match->tick < EF_MAX_TICKS);
}

// Dividing by the rate makes whole seconds exact.
static inline double ef_time_of(const ef_match *match) {
    return match->tick / (1 / match->tick_seconds);
}

typedef struct {
    int32_t tick, kind;
    int32_t unit, other; // Rows of table 1, or -1.
    ef_vec3 point;
    double value, time;
} ef_event;

typedef EF_LIST(char) ef_buffer;

// The ground that a battle is fought on. It is borrowed, and must outlive the simulation.
typedef struct {
    const ef_world *world;
    const ef_path_map *const *path_maps; // One for each size of tank, in any order.
    size_t path_map_count;
} ef_site;

enum { EF_MAX_TABLES = 64, EF_MATCH = 0, EF_UNITS = 1 };

typedef struct ef_simulation {
    const struct ef_simulator *simulator;
    ef_match *match;
    ef_site site;
    void *cache; // The simulator's own. It is never state: no result may depend on its history.
    double time; // What events are stamped with.
    bool logs_events;
    bool logs_notes; // Notes are events that only explain a decision. Some are costly to work out.
    EF_LIST(ef_event) events;
    bool out_of_memory; // Set during a step. The state is then unreliable.
    size_t table_count;
    ef_table tables[EF_MAX_TABLES]; // These come last, since an arena prefetches all before them.
} ef_simulation;

typedef struct ef_simulator {
    const char *name;
    // Its tables after the match, from 0, and then NULL. The first has a row for each unit.
    const ef_layout *(*layout)(size_t index);
    const char *const *event_kinds; // Ends with NULL.
    // Checks what the field table cannot, and makes the cache. Returns what is wrong, or NULL. If
    // memory runs out it sets out_of_memory.
    const char *(*open)(ef_simulation *simulation);
    void (*close)(ef_simulation *simulation); // Called only if there is a cache.
    void (*start)(ef_simulation *simulation, uint64_t seed);
    // Sets the outcome and winner, but for a timeout. NULL if the caller keeps the clock.
    void (*step)(ef_simulation *simulation);
} ef_simulator;

size_t ef_table_count(const ef_simulator *simulator);
// NULL past the last.
const ef_layout *ef_layout_of(const ef_simulator *simulator, size_t table);

// `counts` has the rows of each table; those of a table with a parent are not read. Returns NULL if
// memory runs out.
ef_simulation *ef_create_simulation(const ef_simulator *simulator, const size_t *counts,
                                    ef_site site);
void ef_destroy_simulation(ef_simulation *simulation);
// Frees the tables and the cache, and nothing else.
void ef_free_tables(ef_simulation *simulation);

// Opens it. Returns what is wrong, or ef_out_of_memory, or NULL.
const char *ef_open_simulation(ef_simulation *simulation);

// The rows of each table, into EF_MAX_TABLES counts.
void ef_count_rows(const ef_simulation *simulation, size_t *counts);

// The simulation must have a table with this layout.
ef_table *ef_table_of(ef_simulation *simulation, const ef_layout *layout);

static inline void *ef_rows_of(ef_simulation *simulation, const ef_layout *layout) {
    return ef_table_of(simulation, layout)->rows;
}

// An opened copy of an opened simulation, without its events, on a site that is like its own. NULL
// if memory runs out.
ef_simulation *ef_copy_simulation(const ef_simulation *original, ef_site site);

// The length of the table that a field indexes, or 0 if it indexes none.
size_t ef_indexed_rows(const ef_simulation *simulation, const ef_field *field);

static inline bool ef_is_running(const ef_simulation *simulation) {
    return simulation->match->outcome == EF_RUNNING && !simulation->out_of_memory &&
           simulation->simulator->step;
}

// Call these before and after each tick. The first moves the clock on, and the second ends the
// match if its time is up.
void ef_begin_tick(ef_simulation *simulation);
void ef_end_tick(ef_simulation *simulation);

// Does nothing unless it is running.
void ef_step_simulation(ef_simulation *simulation);

// Fills in the tick and the time. Does nothing unless events are logged.
void ef_log_event(ef_simulation *simulation, ef_event event);

// The index of the first event that is later than this time, or their count.
size_t ef_first_event_after(const ef_simulation *simulation, double time);

// Drops the events that are earlier than this time.
void ef_forget_events(ef_simulation *simulation, double before);

// The same on every platform.
uint64_t ef_state_hash(const ef_simulation *simulation);

// Appends every recorded field, dense and in table order. Returns false if memory runs out.
bool ef_record_frame(const ef_simulation *simulation, ef_buffer *frames);
