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
} ef_tank_design;

extern const ef_layout ef_tank_layout;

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
