// Written by tools/write_settings.py from csrc/state/settings.toml.
// clang-format off
#pragma once

#include "state/fields.h"

// A type of tank: its size, speed, armour, gun and senses.
typedef struct {
    double length;
    double width;
    double path_margin;
    double health;
    double top_speed;
    double reverse_speed;
    double acceleration;
    double turn_rate;
    double turret_rate;
    double front_armor;
    double side_armor;
    double rear_armor;
    double armor_slope;
    double ricochet_angle;
    double engine_share;
    double engine_multiplier;
    double engine_guard_angle;
    double engine_shield_gap;
    double damage;
    double penetration;
    double reload_time;
    double shell_speed;
    double gun_range;
    double fov;
    double sight_range;
    double hull_fov;
    double hull_range;
    double hearing_range;
    double gunfire_range;
    double radio_range;
    double traverse;
    bool flat_damage;
} ef_tank_design;

extern const ef_layout ef_tank_layout;

// The place of each setting among the layout's fields.
enum {
    ef_tank_length_field, ef_tank_width_field, ef_tank_path_margin_field, ef_tank_health_field,
    ef_tank_top_speed_field, ef_tank_reverse_speed_field, ef_tank_acceleration_field,
    ef_tank_turn_rate_field, ef_tank_turret_rate_field, ef_tank_front_armor_field,
    ef_tank_side_armor_field, ef_tank_rear_armor_field, ef_tank_armor_slope_field,
    ef_tank_ricochet_angle_field, ef_tank_engine_share_field, ef_tank_engine_multiplier_field,
    ef_tank_engine_guard_angle_field, ef_tank_engine_shield_gap_field, ef_tank_damage_field,
    ef_tank_penetration_field, ef_tank_reload_time_field, ef_tank_shell_speed_field,
    ef_tank_gun_range_field, ef_tank_fov_field, ef_tank_sight_range_field, ef_tank_hull_fov_field,
    ef_tank_hull_range_field, ef_tank_hearing_range_field, ef_tank_gunfire_range_field,
    ef_tank_radio_range_field, ef_tank_traverse_field, ef_tank_flat_damage_field,
};

// How well a crew fights. The defaults are a veteran's.
typedef struct {
    double lead;
    double reaction_time;
    double aim_error;
    bool dodge;
    bool adapt;
    bool peek;
    double retreat_health;
    double notice_time;
} ef_skill;

extern const ef_layout ef_skill_layout;

// The place of each setting among the layout's fields.
enum {
    ef_skill_lead_field, ef_skill_reaction_time_field, ef_skill_aim_error_field,
    ef_skill_dodge_field, ef_skill_adapt_field, ef_skill_peek_field, ef_skill_retreat_health_field,
    ef_skill_notice_time_field,
};

// Those that users ask for by name. After the last comes one with no name.
extern const struct ef_skill_preset {
    const char *name;
    ef_skill skill;
} ef_skill_presets[];

// Which tactics a platoon uses. All are on by default.
typedef struct {
    bool escape;
    bool cover;
    bool hedgehog;
    bool lead;
    bool weakpoint;
    bool hull_angling;
    bool hold_fire;
    bool formation;
    bool leash;
    bool separation;
    bool following;
    bool right_of_way;
    bool hook;
    bool pinning;
    bool saturation;
    bool search;
    bool commitment;
    bool split;
    bool reposition;
} ef_tactics;

extern const ef_layout ef_tactics_layout;

// The place of each setting among the layout's fields.
enum {
    ef_tactics_escape_field, ef_tactics_cover_field, ef_tactics_hedgehog_field,
    ef_tactics_lead_field, ef_tactics_weakpoint_field, ef_tactics_hull_angling_field,
    ef_tactics_hold_fire_field, ef_tactics_formation_field, ef_tactics_leash_field,
    ef_tactics_separation_field, ef_tactics_following_field, ef_tactics_right_of_way_field,
    ef_tactics_hook_field, ef_tactics_pinning_field, ef_tactics_saturation_field,
    ef_tactics_search_field, ef_tactics_commitment_field, ef_tactics_split_field,
    ef_tactics_reposition_field,
};

// The distances, angles and times that a platoon's tactics go by.
typedef struct {
    double threat_range;
    double crossfire_span;
    double probe_length;
    double probe_angle;
    double cover_rings[12];
    double cover_angles[12];
    double hidden_weight;
    double distance_weight;
    double hedgehog_gap;
    double hedgehog_reach;
    double shelter_time;
    double hull_offset;
    double weakpoint_setback;
    double off_nose;
    double spacing;
    double spacing_scale;
    double wedge_depth;
    double stray_distance;
    double formed_distance;
    double waiting_speed;
    double separation;
    double slow_at;
    double match_at;
    double narrow_width;
    double wait_distance;
    double clear_distance;
    double engaged_time;
    double memory_time;
    double pin_range;
    double standoff;
    double flank_angle;
    double slot_angle;
    int32_t max_guns;
    double overkill_penalty;
    double chase_range;
} ef_doctrine;

extern const ef_layout ef_doctrine_layout;

// The place of each setting among the layout's fields.
enum {
    ef_doctrine_threat_range_field, ef_doctrine_crossfire_span_field,
    ef_doctrine_probe_length_field, ef_doctrine_probe_angle_field, ef_doctrine_cover_rings_field,
    ef_doctrine_cover_angles_field, ef_doctrine_hidden_weight_field,
    ef_doctrine_distance_weight_field, ef_doctrine_hedgehog_gap_field,
    ef_doctrine_hedgehog_reach_field, ef_doctrine_shelter_time_field, ef_doctrine_hull_offset_field,
    ef_doctrine_weakpoint_setback_field, ef_doctrine_off_nose_field, ef_doctrine_spacing_field,
    ef_doctrine_spacing_scale_field, ef_doctrine_wedge_depth_field,
    ef_doctrine_stray_distance_field, ef_doctrine_formed_distance_field,
    ef_doctrine_waiting_speed_field, ef_doctrine_separation_field, ef_doctrine_slow_at_field,
    ef_doctrine_match_at_field, ef_doctrine_narrow_width_field, ef_doctrine_wait_distance_field,
    ef_doctrine_clear_distance_field, ef_doctrine_engaged_time_field, ef_doctrine_memory_time_field,
    ef_doctrine_pin_range_field, ef_doctrine_standoff_field, ef_doctrine_flank_angle_field,
    ef_doctrine_slot_angle_field, ef_doctrine_max_guns_field, ef_doctrine_overkill_penalty_field,
    ef_doctrine_chase_range_field,
};
