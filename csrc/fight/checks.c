#include "fight/checks.h"

_Static_assert((int)EF_PLATOON_SIZE == 8 && (int)EF_SQUADRON_SIZE == 8, "as the messages say");

static const char *noun_of(const ef_fight *fight) {
    return ef_has_tanks(fight) ? "tank" : "ship";
}

static const void *group_of(const ef_fight *fight, int32_t unit) {
    return ef_has_tanks(fight) ? (const void *)ef_battle_of(fight)->brain.crews[unit].platoon
                               : ef_dogfight_of(fight)->brain.pilots[unit].squadron;
}

static int32_t team_of(const ef_fight *fight, int32_t unit) {
    return ef_has_tanks(fight) ? ef_battle_of(fight)->brain.crews[unit].team
                               : ef_dogfight_of(fight)->sky.designs[unit].team;
}

bool ef_check_index(const ef_fight *fight, int64_t unit, ef_error *error) {
    return (unit >= 0 && (size_t)unit < ef_unit_count(fight)) ||
           ef_reject(error, "%ss must be indices from 0 to %lld, not %lld", noun_of(fight),
                     (long long)ef_unit_count(fight) - 1, (long long)unit);
}

bool ef_check_indices(const ef_fight *fight, ef_unit_list units, bool may_be_removed,
                      ef_error *error) {
    for (size_t i = 0; i < units.count; i++) {
        int32_t unit = units.indices[i];
        if (!ef_check_index(fight, unit, error)) {
            return false;
        }
        if (!may_be_removed &&
            (ef_has_tanks(fight) ? ef_battle_of(fight)->brain.crews[unit].removed
                                 : ef_dogfight_of(fight)->sky.ships[unit].removed)) {
            return ef_reject(error, "%s %ld has been removed", noun_of(fight), (long)unit);
        }
    }
    return true;
}

bool ef_check_members(const ef_fight *fight, ef_unit_list units, ef_error *error) {
    bool ok = ef_check_indices(fight, units, false, error);
    for (size_t i = 0; ok && i < units.count; i++) {
        ok = group_of(fight, units.indices[i]) ||
             ef_reject(error, "ship %ld is in no squadron, so it takes no orders",
                       (long)units.indices[i]);
    }
    return ok;
}

bool ef_check_orders_for(const ef_fight *fight, ef_unit_list units, const ef_orders *orders,
                         ef_error *error) {
    const int32_t *named = orders->target ? orders->target : orders->escort;
    bool ok = ef_check_fault(error, ef_check_orders(orders, ef_has_tanks(fight) ? 2 : 3)) &&
              ef_check_members(fight, units, error) &&
              ef_check_indices(fight, (ef_unit_list){named, named != NULL}, false, error);
    for (size_t i = 0; ok && named && i < units.count; i++) {
        ok = group_of(fight, units.indices[i]) != group_of(fight, *named) ||
             ef_reject(error, "a %s cannot %s its own %s %ld; regroup it first",
                       ef_has_tanks(fight) ? "platoon" : "squadron",
                       orders->target ? "hunt" : "escort", noun_of(fight), (long)*named);
    }
    return ok;
}

int32_t ef_list_members(const ef_fight *fight, ef_unit_list units, int32_t *members,
                        ef_error *error) {
    int32_t count = ef_check_members(fight, units, error) ? 0 : -1;
    for (size_t i = 0; count >= 0 && i < units.count; i++) {
        int32_t at = 0;
        while (at < count && members[at] != units.indices[i]) {
            at++;
        }
        if (at == EF_PLATOON_SIZE ||
            team_of(fight, units.indices[i]) != team_of(fight, units.indices[0])) {
            ef_reject(error,
                      !ef_has_tanks(fight)    ? "a squadron has at most 8 ships, all of one team"
                      : at == EF_PLATOON_SIZE ? "a platoon has from 1 to 8 tanks"
                                              : "the tanks of a platoon must be of one team");
            return -1;
        }
        members[at] = units.indices[i];
        count += at == count;
    }
    return count;
}

bool ef_check_settings(const ef_layout *layout, const void *row, ef_error *error) {
    const ef_field *field = row ? ef_find_bad_field(layout, row) : NULL;
    return !field ||
           ef_reject(error, "%s of the %s must be %s", field->name, layout->name, field->expected);
}
