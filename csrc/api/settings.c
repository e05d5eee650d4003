#include "api/settings.h"

#include "fight/checks.h"

#include <stdio.h>

// Room for a row of any kind.
typedef union {
    ef_tank_design tank;
    ef_skill skill;
    ef_tactics tactics;
    ef_doctrine doctrine;
} any_row;

bool ef_import_settings(const ef_settings_kind *kind, const void *given, void *row) {
    ef_reset_row(kind->layout, row);
    size_t size = given ? *(const uint32_t *)given : 0;
    if (given && !ef_is_size_of(kind->type, size, EF_SIZE_MEMBER)) {
        return false;
    }
    for (size_t i = 0; i < kind->layout->field_count; i++) {
        if (kind->offsets[i] >= size) {
            continue;
        }
        const ef_field *field = &kind->layout->fields[i];
        const char *member = (const char *)given + kind->offsets[i];
        if (field->type == EF_REAL) {
            memcpy((char *)row + field->offset, member, field->bytes);
        } else {
            ef_set_number(row, field, 0, *(const int32_t *)member);
        }
    }
    return ef_check_settings(kind->layout, row, ef_thread_error());
}

bool ef_export_settings(const ef_settings_kind *kind, const void *row, void *given, size_t size) {
    if (!ef_is_given(given, kind->type.name) || !ef_is_size_of(kind->type, size, "size")) {
        return false;
    }
    memset(given, 0, size);
    *(uint32_t *)given = (uint32_t)size;
    for (size_t i = 0; i < kind->layout->field_count; i++) {
        if (kind->offsets[i] >= size) {
            continue;
        }
        const ef_field *field = &kind->layout->fields[i];
        const char *value = (const char *)row + field->offset;
        char *member = (char *)given + kind->offsets[i];
        if (field->type == EF_FLAG) {
            *(int32_t *)member = *(const bool *)value;
        } else {
            memcpy(member, value, field->bytes);
        }
    }
    return true;
}

static enf_status write_defaults(const ef_settings_kind *kind, void *given, size_t size) {
    any_row row;
    ef_reset_row(kind->layout, &row);
    return ef_status_of(ef_export_settings(kind, &row, given, size));
}

enf_status enf_default_tank(enf_tank *tank, size_t size) {
    return write_defaults(&ef_tank_kind, tank, size);
}

enf_status enf_default_skill(enf_skill *skill, size_t size) {
    return write_defaults(&ef_skill_kind, skill, size);
}

enf_status enf_default_tactics(enf_tactics *tactics, size_t size) {
    return write_defaults(&ef_tactics_kind, tactics, size);
}

enf_status enf_default_doctrine(enf_doctrine *doctrine, size_t size) {
    return write_defaults(&ef_doctrine_kind, doctrine, size);
}

enf_status enf_named_skill(const char *name, enf_skill *skill, size_t size) {
    if (!EF_GIVEN(name)) {
        return ef_last_status();
    }
    char names[100] = "";
    for (const struct ef_skill_preset *preset = ef_skill_presets; preset->name; preset++) {
        if (strcmp(preset->name, name) == 0) {
            return ef_status_of(ef_export_settings(&ef_skill_kind, &preset->skill, skill, size));
        }
        size_t used = strlen(names);
        (void)snprintf(names + used, sizeof names - used, "%s%s", used ? ", " : "", preset->name);
    }
    return ef_status_of(ef_refuse("a skill's name must be one of %s", names));
}

static enf_status scale(const ef_settings_kind *kind, void *given, double factor) {
    any_row row;
    if (!ef_is_given(given, kind->type.name) ||
        !ef_is_in_domain("factor", &ef_positive, &factor, 1) ||
        !ef_import_settings(kind, given, &row)) {
        return ef_last_status();
    }
    const ef_layout *layout = kind->layout;
    for (const ef_field *field = layout->fields; field < layout->fields + layout->field_count;
         field++) {
        for (size_t i = 0; field->length_power && i < ef_field_width(field); i++) {
            double *value = (double *)((char *)&row + field->offset) + i;
            *value = field->length_power > 0 ? *value * factor : *value / factor;
        }
    }
    return ef_status_of(ef_check_settings(layout, &row, ef_thread_error()) &&
                        ef_export_settings(kind, &row, given, *(const uint32_t *)given));
}

enf_status enf_tank_scale(enf_tank *tank, double factor) {
    return scale(&ef_tank_kind, tank, factor);
}

enf_status enf_doctrine_scale(enf_doctrine *doctrine, double factor) {
    return scale(&ef_doctrine_kind, doctrine, factor);
}
