// Written by tools/write_settings.py from csrc/state/settings.toml.
// clang-format off
#include "api/settings.h"

static const size_t tank_offsets[] = {
    offsetof(enf_tank, length),
    offsetof(enf_tank, width),
    offsetof(enf_tank, path_margin),
    offsetof(enf_tank, health),
    offsetof(enf_tank, top_speed),
    offsetof(enf_tank, reverse_speed),
    offsetof(enf_tank, acceleration),
    offsetof(enf_tank, turn_rate),
    offsetof(enf_tank, turret_rate),
    offsetof(enf_tank, front_armor),
    offsetof(enf_tank, side_armor),
    offsetof(enf_tank, rear_armor),
    offsetof(enf_tank, armor_slope),
    offsetof(enf_tank, ricochet_angle),
    offsetof(enf_tank, engine_share),
    offsetof(enf_tank, engine_multiplier),
    offsetof(enf_tank, engine_guard_angle),
    offsetof(enf_tank, engine_shield_gap),
    offsetof(enf_tank, damage),
    offsetof(enf_tank, penetration),
    offsetof(enf_tank, reload_time),
    offsetof(enf_tank, shell_speed),
    offsetof(enf_tank, gun_range),
    offsetof(enf_tank, fov),
    offsetof(enf_tank, sight_range),
    offsetof(enf_tank, hull_fov),
    offsetof(enf_tank, hull_range),
    offsetof(enf_tank, hearing_range),
    offsetof(enf_tank, gunfire_range),
    offsetof(enf_tank, radio_range),
    offsetof(enf_tank, traverse),
    offsetof(enf_tank, flat_damage),
};

const ef_settings_kind ef_tank_kind = {
    EF_STRUCT_MEMBERS(enf_tank, gunfire_range), &ef_tank_layout, tank_offsets};

static const size_t skill_offsets[] = {
    offsetof(enf_skill, lead),
    offsetof(enf_skill, reaction_time),
    offsetof(enf_skill, aim_error),
    offsetof(enf_skill, dodge),
    offsetof(enf_skill, adapt),
    offsetof(enf_skill, peek),
    offsetof(enf_skill, retreat_health),
    offsetof(enf_skill, notice_time),
};

const ef_settings_kind ef_skill_kind = {
    EF_STRUCT_MEMBERS(enf_skill, retreat_health), &ef_skill_layout, skill_offsets};

static const size_t tactics_offsets[] = {
    offsetof(enf_tactics, escape),
    offsetof(enf_tactics, cover),
    offsetof(enf_tactics, hedgehog),
    offsetof(enf_tactics, lead),
    offsetof(enf_tactics, weakpoint),
    offsetof(enf_tactics, hull_angling),
    offsetof(enf_tactics, hold_fire),
    offsetof(enf_tactics, formation),
    offsetof(enf_tactics, leash),
    offsetof(enf_tactics, separation),
    offsetof(enf_tactics, following),
    offsetof(enf_tactics, right_of_way),
    offsetof(enf_tactics, hook),
    offsetof(enf_tactics, pinning),
    offsetof(enf_tactics, saturation),
    offsetof(enf_tactics, search),
    offsetof(enf_tactics, commitment),
    offsetof(enf_tactics, split),
    offsetof(enf_tactics, reposition),
};

const ef_settings_kind ef_tactics_kind = {
    EF_STRUCT_MEMBERS(enf_tactics, commitment), &ef_tactics_layout, tactics_offsets};

static const size_t doctrine_offsets[] = {
    offsetof(enf_doctrine, threat_range),
    offsetof(enf_doctrine, crossfire_span),
    offsetof(enf_doctrine, probe_length),
    offsetof(enf_doctrine, probe_angle),
    offsetof(enf_doctrine, cover_rings),
    offsetof(enf_doctrine, cover_angles),
    offsetof(enf_doctrine, hidden_weight),
    offsetof(enf_doctrine, distance_weight),
    offsetof(enf_doctrine, hedgehog_gap),
    offsetof(enf_doctrine, hedgehog_reach),
    offsetof(enf_doctrine, shelter_time),
    offsetof(enf_doctrine, hull_offset),
    offsetof(enf_doctrine, weakpoint_setback),
    offsetof(enf_doctrine, off_nose),
    offsetof(enf_doctrine, spacing),
    offsetof(enf_doctrine, spacing_scale),
    offsetof(enf_doctrine, wedge_depth),
    offsetof(enf_doctrine, stray_distance),
    offsetof(enf_doctrine, formed_distance),
    offsetof(enf_doctrine, waiting_speed),
    offsetof(enf_doctrine, separation),
    offsetof(enf_doctrine, slow_at),
    offsetof(enf_doctrine, match_at),
    offsetof(enf_doctrine, narrow_width),
    offsetof(enf_doctrine, wait_distance),
    offsetof(enf_doctrine, clear_distance),
    offsetof(enf_doctrine, engaged_time),
    offsetof(enf_doctrine, memory_time),
    offsetof(enf_doctrine, pin_range),
    offsetof(enf_doctrine, standoff),
    offsetof(enf_doctrine, flank_angle),
    offsetof(enf_doctrine, slot_angle),
    offsetof(enf_doctrine, max_guns),
    offsetof(enf_doctrine, overkill_penalty),
    offsetof(enf_doctrine, chase_range),
};

const ef_settings_kind ef_doctrine_kind = {
    EF_STRUCT_MEMBERS(enf_doctrine, overkill_penalty), &ef_doctrine_layout, doctrine_offsets};
