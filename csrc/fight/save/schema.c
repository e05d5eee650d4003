#include "fight/save/schema.h"

#include "math/random.h"
#include "ship/dogfight/dogfight.h"
#include "tank/design.h"
#include "tank/events.h"

// Raise this when a plan changes its meaning while its fields stay as they are.
enum { PLAN_REVISION = 1 };

#define UNIT "position velocity heading turret_heading health hit_from fired loaded"

// Format 1, which never changes. A field that is renamed, or changes its type or its meaning, needs
// a new format and a migration from this one. docs/reference/saves.md has the same list.
static const struct {
    const char *table, *fields;
} persistent[] = {
    {"match", "tick_seconds tick_limit team_count tick outcome winner"},
    {"clock", "now dt long_frame decided_at interval seed"},
    {"roster", "team"},
    {"platoons", "count alpha_count members formation spacing route_first route_count patrols "
                 "post post_heading random leaders last_contact next_stop arrived is_cut_off"},
    {"route", "point"},
    {"crews", UNIT " present manual removed post random"},
    {"contacts", "tank position velocity heading time is_watched is_rough"},
    {"gunners", "loaded_at"},
    {"events", "tick kind unit other point value time"},
    // Only a battle has the rest.
    {"rules", "victory"},
    {"units", UNIT},
    {"bodies", "speed loaded_at"},
    {"shells", "position velocity shooter"},
    {"trajectories", "direction range_left range_beyond obstacle high"},
    {"destructibles", "obstacle health"},
    {"seats", "fired hit_from"},
    {"objectives", "point reach is_set heading still_since"},
    {"arrivals", "time position"},
};

static bool has_word(const char *words, const char *word) {
    size_t length = strlen(word);
    for (const char *at = words; (at = strstr(at, word)) != NULL; at += length) {
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0')) {
            return true;
        }
    }
    return false;
}

bool ef_is_persistent(const ef_layout *table, const ef_field *field) {
    bool is_listed = table->is_persistent || field->expected ||
                     field->since; // Users' settings, and later additions.
    for (size_t i = 0; !is_listed && i < EF_COUNT_OF(persistent); i++) {
        is_listed = strcmp(persistent[i].table, table->name) == 0 &&
                    has_word(persistent[i].fields, field->name);
    }
    return is_listed;
}

static uint64_t fold_number(uint64_t digest, uint64_t number) {
    return ef_mix_bits(digest + 1) ^ number;
}

static uint64_t fold_text(uint64_t digest, const char *text) {
    for (; text && *text; text++) {
        digest = fold_number(digest, (uint8_t)*text);
    }
    return fold_number(digest, 0);
}

static uint64_t fold_field(uint64_t digest, const ef_field *field) {
    digest = fold_text(fold_text(digest, field->name), field->indexes);
    digest =
        fold_number(digest, (field->bytes * 4 + field->type) * 2 + !(field->flags & EF_MAYBE_NAN));
    for (const char *const *label = field->labels; label && *label; label++) {
        digest = fold_text(digest, *label);
    }
    uint64_t range[2];
    memcpy(range, (const double[]){field->low, field->high}, sizeof range);
    return fold_number(fold_number(digest, range[0]), range[1]);
}

uint64_t ef_plan_digest(const ef_simulator *simulator) {
    uint64_t digest = PLAN_REVISION;
    const ef_layout *layout = NULL;
    for (size_t table = 0; (layout = ef_layout_of(simulator, table)) != NULL; table++) {
        digest = fold_text(fold_text(digest, layout->name), layout->parent);
        digest = fold_number(digest, layout->rows_each);
        for (size_t i = 0; i < layout->field_count; i++) {
            const ef_field *field = &layout->fields[i];
            digest = ef_is_persistent(layout, field) ? digest : fold_field(digest, field);
        }
    }
    return digest;
}

#define EVENT_FIELDS(kinds)                                                                        \
    {                                                                                              \
        {EF_FIELD(ef_event, tick, EF_INT), 0, 0, EF_MAX_TICKS},                                    \
        {EF_FIELD(ef_event, kind, EF_INT), .labels = (kinds)},                                     \
        {EF_FIELD(ef_event, unit, EF_INT), EF_TANK_OR_NONE},                                       \
        {EF_FIELD(ef_event, other, EF_INT), EF_TANK_OR_NONE},                                      \
        {EF_FIELD(ef_event, point, EF_REAL), EF_MAYBE_NAN},                                        \
        {EF_FIELD(ef_event, value, EF_REAL), EF_MAYBE_NAN, -EF_INF, EF_INF},                       \
        {EF_FIELD(ef_event, time, EF_REAL), 0, 0, EF_LARGEST_STATE},                               \
    }

const ef_layout *ef_event_layout_of(const ef_simulator *simulator) {
    static const ef_field of_tanks[] = EVENT_FIELDS(ef_tank_event_kinds);
    static const ef_field of_ships[] = EVENT_FIELDS(ef_sky_event_kinds);
    static const ef_layout layouts[] = {EF_LAYOUT("events", ef_event, of_tanks),
                                        EF_LAYOUT("events", ef_event, of_ships)};
    return &layouts[ef_is_of_ships(simulator)];
}
