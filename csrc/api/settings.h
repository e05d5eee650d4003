// Settings, between the header's structs and the core's rows.
#pragma once

#include "api/status.h"
#include "state/fields.h"

typedef struct {
    const char *name;
    size_t offset;
} ef_setting_place;

// Each member has the name of a field of the layout, and is doubles for a real and otherwise an
// int32_t.
typedef struct {
    ef_struct type;
    const ef_layout *layout;
    const ef_setting_place *members;
    size_t member_count;
} ef_settings_kind;

extern const ef_settings_kind ef_tank_kind, ef_skill_kind, ef_tactics_kind, ef_doctrine_kind;

// Checks the settings too. What is NULL, or too old to have a member, gives the default.
bool ef_import_settings(const ef_settings_kind *kind, const void *given, void *row);
bool ef_export_settings(const ef_settings_kind *kind, const void *row, void *given, size_t size);
