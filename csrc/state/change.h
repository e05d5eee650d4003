// Changes to the shape of a running simulation, which either succeed whole or leave it as it was.
//
//     ef_simulation before;
//     if (ef_begin_change(simulation, counts, &before)) {
//         ...write to the tables...
//         ef_end_change(simulation, &before, ef_open_simulation(simulation) == NULL);
//     }
//
// A change that succeeds moves the tables and the cache, so pointers into them do not outlive it.
//
// That copies every table. A change that must be quick goes in three steps instead: it checks all
// that could go wrong, reserves the rows that it will add, and only then writes, which cannot fail.
#pragma once

#include "state/simulation.h"

// Gives the simulation a copy of its tables, and no cache. `counts` is as for ef_create_simulation,
// or NULL to keep them. New rows have their initial values. Returns false, with nothing changed, if
// memory runs out.
bool ef_begin_change(ef_simulation *simulation, const size_t *counts, ef_simulation *before);

// Keeps the change if it succeeded, and otherwise undoes it. Returns `succeeded`.
bool ef_end_change(ef_simulation *simulation, ef_simulation *before, bool succeeded);

// A family is a table and those that have rows for each of its rows. The first of these makes
// memory for a family of `count` rows, and returns false if it runs out. Either way it sets
// `has_moved` if a table may have moved. The second lengthens the family.
bool ef_reserve_family(ef_simulation *simulation, const ef_layout *layout, size_t count,
                       bool *has_moved);
void ef_extend_family(ef_simulation *simulation, const ef_layout *layout, size_t count);

// Resets a row to its initial values, along with its child rows in other tables.
void ef_reset_family(ef_simulation *simulation, const ef_layout *layout, size_t row);

// Sets to -1 every field that refers to one of the marked rows of a table, except for settings.
void ef_drop_references(ef_simulation *simulation, const ef_layout *layout, const bool *marked);
