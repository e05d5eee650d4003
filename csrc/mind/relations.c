#include "mind/relations.h"

typedef struct {
    int32_t team, other; // The lesser comes first.
    int32_t relation;
    bool has_fought; // They were hostile in some tick.
} pair;

static const char *const names[] = {"hostile", "neutral", "friendly", NULL};

static const ef_field fields[] = {
    {EF_FIELD(pair, team, EF_INT), EF_SETTING, 0, EF_MAX_TEAMS, .since = 3},
    {EF_FIELD(pair, other, EF_INT), EF_SETTING, 0, EF_MAX_TEAMS, .since = 3},
    {EF_FIELD(pair, relation, EF_INT), .labels = names, .since = 3},
    {EF_FIELD(pair, has_fought, EF_FLAG), .since = 3},
};

const ef_layout ef_relation_layout = EF_LAYOUT("relations", pair, fields);

// Returns whether the two teams have a row. `row` is where it is, or where it would go.
static bool find_pair(const ef_table *relations, int32_t team, int32_t other, size_t *row) {
    const pair *pairs = relations->rows;
    int32_t lesser = team < other ? team : other;
    int32_t greater = team < other ? other : team;
    size_t low = 0;
    for (size_t high = relations->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        const pair *own = &pairs[middle];
        if (own->team < lesser || (own->team == lesser && own->other < greater)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    *row = low;
    return low < relations->count && pairs[low].team == lesser && pairs[low].other == greater;
}

ef_relation ef_look_up_relation(const ef_table *relations, int32_t team, int32_t other) {
    size_t row = 0;
    return find_pair(relations, team, other, &row)
               ? (ef_relation)((const pair *)relations->rows)[row].relation
               : EF_HOSTILE;
}

bool ef_write_relation(ef_simulation *simulation, int32_t team, int32_t other, int32_t relation,
                       ef_error *error) {
    const ef_match *match = simulation->match;
    int32_t lesser = team < other ? team : other;
    int32_t greater = team < other ? other : team;
    if (lesser < 0 || greater >= match->team_count) {
        return ef_reject(error, "there is no team %ld", (long)(lesser < 0 ? lesser : greater));
    }
    if (team == other) {
        return ef_reject(error, "a relation is between two different teams");
    }
    if (relation < EF_HOSTILE || relation > EF_FRIENDLY) {
        return ef_reject(error, "a relation must be hostile, neutral or friendly");
    }
    ef_table *relations = ef_table_of(simulation, &ef_relation_layout);
    size_t row = 0;
    if (find_pair(relations, team, other, &row)) {
        ((pair *)relations->rows)[row].relation = relation;
    } else if (relation != EF_HOSTILE) {
        if (!ef_check_memory(error, ef_reserve_rows(relations, relations->count + 1))) {
            return false;
        }
        pair *own = ef_table_row(relations, row);
        memmove(own + 1, own, (relations->count++ - row) * sizeof *own);
        // With no row they were hostile, so they have fought if both were there for a tick.
        bool has_fought = match->tick > 0 && greater < match->team_count - match->new_teams;
        *own = (pair){lesser, greater, relation, has_fought};
    }
    return true;
}

bool ef_add_survivor(ef_survivors *survivors, const ef_table *relations, int32_t team) {
    // Units of one team mostly come together, so the search starts from the latest.
    for (size_t i = survivors->count; i-- > 0;) {
        if (survivors->teams[i] == team) {
            return true;
        }
        if (ef_relation_between(relations, survivors->teams[i], team) == EF_HOSTILE) {
            return false;
        }
    }
    if (survivors->count < EF_MAX_TEAMS) {
        survivors->teams[survivors->count++] = team;
    }
    return true;
}

void ef_note_hostilities(ef_table *relations) {
    pair *pairs = relations->rows;
    for (size_t i = 0; i < relations->count; i++) {
        pairs[i].has_fought |= pairs[i].relation == EF_HOSTILE;
    }
}

// The pairs that have always been at peace: those with this team in them, or all of them for -1.
static int64_t count_peaceful(const ef_table *relations, int32_t team) {
    const pair *pairs = relations->rows;
    int64_t count = 0;
    for (const pair *own = pairs; own < pairs + relations->count; own++) {
        count += !own->has_fought && (team < 0 || own->team == team || own->other == team);
    }
    return count;
}

bool ef_has_had_war(const ef_table *relations, int32_t team_count) {
    return count_peaceful(relations, -1) < (int64_t)team_count * (team_count - 1) / 2;
}

bool ef_is_bystander(const ef_table *relations, int32_t team, int32_t team_count) {
    return count_peaceful(relations, team) == team_count - 1 &&
           ef_has_had_war(relations, team_count);
}

int32_t ef_find_winner(const ef_survivors *survivors, const ef_table *relations,
                       int32_t team_count) {
    int32_t winner = -1;
    for (size_t i = 0; i < survivors->count; i++) {
        int32_t team = survivors->teams[i];
        if ((winner < 0 || team < winner) && !ef_is_bystander(relations, team, team_count)) {
            winner = team;
        }
    }
    return winner;
}
