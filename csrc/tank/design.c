#include "tank/design.h"

#include "mind/relations.h"

static const ef_field roster_fields[] = {
    {EF_FIELD(ef_roster_entry, team, EF_INT), EF_SETTING, 0, EF_MAX_TEAMS},
};

const ef_layout ef_roster_layout = EF_LAYOUT("roster", ef_roster_entry, roster_fields);
