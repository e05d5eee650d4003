// The names of a fight's teams. Teams are numbered from 0, in the order in which they first appear.
#pragma once

#include "state/simulation.h"

// The names one after another, in UTF-8 and each ending with a zero byte. Start it zeroed, and free
// its `items` at the end.
typedef ef_buffer ef_teams;

// Gives empty teams the names in this text, which has the same form. No two may be the same.
bool ef_read_teams(ef_teams *teams, const char *text, size_t bytes, ef_error *error);

int32_t ef_count_teams(const ef_teams *teams);
const char *ef_team_name(const ef_teams *teams, int32_t team);

// The number of the team with this name, or -1.
int32_t ef_find_team(const ef_teams *teams, const char *name);

// Adds a team unless there is one with this name. A name that differs from another only in letter
// case or outer spaces is refused: it is surely a slip, and would make the two teams enemies.
bool ef_add_team(ef_teams *teams, const char *name, ef_error *error);

// A game may hold pointers to the names, which last until the fight gains a team. So a change that
// may add one works on a copy. End it even if it fails to begin. Both return whether all is well.
bool ef_begin_adding_teams(ef_teams *teams, ef_teams *before, ef_error *error);
bool ef_end_adding_teams(ef_teams *teams, const ef_teams *before, bool succeeded);

// How many bytes of a name to show in a message, for printf's "%.*s". It ends between two letters.
int ef_shown_length(const char *name);
