// Checks of what a game gives to a fight, whether of tanks or of ships. A group is a platoon or a
// squadron.
#pragma once

#include "fight/fight.h"

// Tanks or ships, by their indices.
typedef struct {
    const int32_t *indices;
    size_t count;
} ef_unit_list;

// Whether the fight has a unit with this index, even one that is absent or removed.
bool ef_check_index(const ef_fight *fight, int64_t unit, ef_error *error);
bool ef_check_indices(const ef_fight *fight, ef_unit_list units, bool may_be_removed,
                      ef_error *error);

// Whether each is in a group, and so takes orders.
bool ef_check_members(const ef_fight *fight, ef_unit_list units, ef_error *error);

// Whether the groups of these units can be given these orders.
bool ef_check_orders_for(const ef_fight *fight, ef_unit_list units, const ef_orders *orders,
                         ef_error *error);

// Lists each unit once in `members`, and returns how many there are, or -1 if they cannot be a
// group.
int32_t ef_list_members(const ef_fight *fight, ef_unit_list units, int32_t *members,
                        ef_error *error);

// Whether a row of settings is in range. It may be NULL.
bool ef_check_settings(const ef_layout *layout, const void *row, ef_error *error);
