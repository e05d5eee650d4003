// Saved games: a battle or a lone brain, with its world and the names of its teams.
//
// To load one: read it, build the world of its blueprint and a path map for each of its radii, and
// resume it on that terrain. The caller does the middle step, since it keeps worlds in its own way.
#pragma once

#include "fight/save/columns.h"
#include "level/blueprint.h"
#include "state/simulation.h"

// Names, each of which ends with a zero byte.
typedef struct {
    const char *text;
    size_t bytes;
} ef_names;

// Returns how many bytes it takes, and writes them unless `bytes` is NULL. The blueprint is that of
// the terrain that the simulation was given.
size_t ef_write_saved_game(const ef_simulation *simulation, const ef_blueprint *blueprint,
                           ef_names teams, char *bytes);

typedef struct {
    ef_simulation *simulation; // Not yet open.
    ef_blueprint blueprint;    // It has passed its check.
    ef_names teams;            // These point into the saved bytes.
    bool has_plans;
    ef_column_reader reader; // After a failure, it has the fault or says that memory ran out.
} ef_saved_game;

// Free the game whatever this returns. Any bytes are safe to give.
bool ef_read_saved_game(ef_saved_game *game, const char *bytes, size_t size);
void ef_free_saved_game(ef_saved_game *game);

// Hands over the simulation, opened, or returns NULL.
ef_simulation *ef_resume_saved_game(ef_saved_game *game, ef_terrain terrain);
