// Settings, between the header's structs and the core's rows.
#pragma once

#include "api/status.h"
#include "state/settings.h"

// A struct has doubles for a field of reals, and otherwise an int32_t.
typedef struct {
    ef_struct type;
    const ef_layout *layout;
    const size_t *offsets; // Where the struct has each field of the layout.
} ef_settings_kind;

extern const ef_settings_kind ef_tank_kind, ef_skill_kind, ef_tactics_kind, ef_doctrine_kind;

// Importing also checks the settings. A NULL struct, or a member that it is too old to have, gives
// the default.
bool ef_import_settings(const ef_settings_kind *kind, const void *given, void *row);
bool ef_export_settings(const ef_settings_kind *kind, const void *row, void *given, size_t size);
