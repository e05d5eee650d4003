// The default settings of a tank and a doctrine, from which the queries take most of theirs.
#pragma once

#include "tank/brain/doctrine.h"
#include "tank/design.h"

// The field that a member of a row is.
static inline const ef_field *ef_field_at(const ef_layout *layout, size_t offset) {
    const ef_field *field = layout->fields;
    while (field->offset != offset) {
        field++;
    }
    return field;
}

#define EF_DOCTRINE_FIELD(member) ef_field_at(&ef_doctrine_layout, offsetof(ef_doctrine, member))
#define EF_USUAL_DOCTRINE(member) EF_DOCTRINE_FIELD(member)->initial[0]
#define EF_USUAL_TANK(member)                                                                      \
    ef_field_at(&ef_design_layout, offsetof(ef_tank_design, member))->initial[0]
