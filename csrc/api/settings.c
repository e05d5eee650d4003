#include "api/settings.h"

#include "tank/brain/doctrine.h"
#include "tank/brain/skills.h"
#include "tank/design.h"

#include <stdio.h>

#define TANK(member) {#member, offsetof(enf_tank, member)}
static const ef_setting_place tank_members[] = {TANK(length),
                                                TANK(width),
                                                TANK(path_margin),
                                                TANK(health),
                                                TANK(top_speed),
                                                TANK(reverse_speed),
                                                TANK(acceleration),
                                                TANK(turn_rate),
                                                TANK(turret_rate),
                                                TANK(front_armor),
                                                TANK(side_armor),
                                                TANK(rear_armor),
                                                TANK(armor_slope),
                                                TANK(ricochet_angle),
                                                TANK(engine_share),
                                                TANK(engine_multiplier),
                                                TANK(engine_guard_angle),
                                                TANK(engine_shield_gap),
                                                TANK(damage),
                                                TANK(penetration),
                                                TANK(reload_time),
                                                TANK(shell_speed),
                                                TANK(gun_range),
                                                TANK(fov),
                                                TANK(sight_range),
                                                TANK(hull_fov),
                                                TANK(hull_range),
                                                TANK(hearing_range),
                                                TANK(gunfire_range)};
const ef_settings_kind ef_tank_kind = {EF_STRUCT_MEMBERS(enf_tank, gunfire_range),
                                       &ef_design_layout, tank_members, EF_COUNT_OF(tank_members)};

#define SKILL(member) {#member, offsetof(enf_skill, member)}
static const ef_setting_place skill_members[] = {
    SKILL(dodge),         SKILL(adapt),     SKILL(peek),          SKILL(lead),
    SKILL(reaction_time), SKILL(aim_error), SKILL(retreat_health)};
const ef_settings_kind ef_skill_kind = {EF_STRUCT_MEMBERS(enf_skill, retreat_health),
                                        &ef_skill_layout, skill_members,
                                        EF_COUNT_OF(skill_members)};

#define TACTICS(member) {#member, offsetof(enf_tactics, member)}
static const ef_setting_place tactics_members[] = {
    TACTICS(escape),    TACTICS(cover),        TACTICS(hedgehog),   TACTICS(lead),
    TACTICS(weakpoint), TACTICS(hull_angling), TACTICS(hold_fire),  TACTICS(formation),
    TACTICS(leash),     TACTICS(separation),   TACTICS(following),  TACTICS(right_of_way),
    TACTICS(hook),      TACTICS(pinning),      TACTICS(saturation), TACTICS(search),
    TACTICS(commitment)};
const ef_settings_kind ef_tactics_kind = {EF_STRUCT_MEMBERS(enf_tactics, commitment),
                                          &ef_tactics_layout, tactics_members,
                                          EF_COUNT_OF(tactics_members)};

#define DOCTRINE(member) {#member, offsetof(enf_doctrine, member)}
static const ef_setting_place doctrine_members[] = {
    DOCTRINE(max_guns),        DOCTRINE(threat_range),      DOCTRINE(crossfire_span),
    DOCTRINE(probe_length),    DOCTRINE(probe_angle),       DOCTRINE(cover_rings),
    DOCTRINE(cover_angles),    DOCTRINE(hidden_weight),     DOCTRINE(distance_weight),
    DOCTRINE(hedgehog_gap),    DOCTRINE(hedgehog_reach),    DOCTRINE(shelter_time),
    DOCTRINE(hull_offset),     DOCTRINE(weakpoint_setback), DOCTRINE(off_nose),
    DOCTRINE(spacing),         DOCTRINE(spacing_scale),     DOCTRINE(wedge_depth),
    DOCTRINE(stray_distance),  DOCTRINE(formed_distance),   DOCTRINE(waiting_speed),
    DOCTRINE(separation),      DOCTRINE(slow_at),           DOCTRINE(match_at),
    DOCTRINE(narrow_width),    DOCTRINE(wait_distance),     DOCTRINE(clear_distance),
    DOCTRINE(engaged_time),    DOCTRINE(memory_time),       DOCTRINE(pin_range),
    DOCTRINE(standoff),        DOCTRINE(flank_angle),       DOCTRINE(slot_angle),
    DOCTRINE(overkill_penalty)};
const ef_settings_kind ef_doctrine_kind = {EF_STRUCT_MEMBERS(enf_doctrine, overkill_penalty),
                                           &ef_doctrine_layout, doctrine_members,
                                           EF_COUNT_OF(doctrine_members)};

// Room for a row of any kind.
typedef union {
    ef_tank_design tank;
    ef_skill skill;
    ef_tactics tactics;
    ef_doctrine doctrine;
} any_row;

static bool is_in_range(const ef_layout *layout, const void *row) {
    const ef_field *field = ef_find_bad_field(layout, row);
    if (field) {
        ef_refuse("%s of the %s must be %s", field->name, layout->name, field->expected);
    }
    return !field;
}

bool ef_import_settings(const ef_settings_kind *kind, const void *given, void *row) {
    ef_reset_row(kind->layout, row);
    size_t size = given ? *(const uint32_t *)given : 0;
    if (given && !ef_is_size_of(kind->type, size, EF_SIZE_MEMBER)) {
        return false;
    }
    for (size_t i = 0; i < kind->member_count && kind->members[i].offset < size; i++) {
        const ef_field *field = ef_field_named(kind->layout, kind->members[i].name);
        const char *member = (const char *)given + kind->members[i].offset;
        if (field->type == EF_REAL) {
            memcpy((char *)row + field->offset, member, field->bytes);
        } else {
            ef_set_number(row, field, 0, *(const int32_t *)member);
        }
    }
    return is_in_range(kind->layout, row);
}

bool ef_export_settings(const ef_settings_kind *kind, const void *row, void *given, size_t size) {
    if (!ef_is_given(given, kind->type.name) || !ef_is_size_of(kind->type, size, "size")) {
        return false;
    }
    memset(given, 0, size);
    *(uint32_t *)given = (uint32_t)size;
    for (size_t i = 0; i < kind->member_count && kind->members[i].offset < size; i++) {
        const ef_field *field = ef_field_named(kind->layout, kind->members[i].name);
        const char *value = (const char *)row + field->offset;
        char *member = (char *)given + kind->members[i].offset;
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
    ef_skill row;
    char names[100] = "";
    const char *known = NULL;
    for (size_t i = 0; (known = ef_named_skill(i, &row)) != NULL; i++) {
        if (strcmp(known, name) == 0) {
            return ef_status_of(ef_export_settings(&ef_skill_kind, &row, skill, size));
        }
        size_t used = strlen(names);
        (void)snprintf(names + used, sizeof names - used, "%s%s", i ? ", " : "", known);
    }
    return ef_refuse("a skill's name must be one of %s", names);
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
    return ef_status_of(is_in_range(layout, &row) &&
                        ef_export_settings(kind, &row, given, *(const uint32_t *)given));
}

enf_status enf_tank_scale(enf_tank *tank, double factor) {
    return scale(&ef_tank_kind, tank, factor);
}

enf_status enf_doctrine_scale(enf_doctrine *doctrine, double factor) {
    return scale(&ef_doctrine_kind, doctrine, factor);
}
