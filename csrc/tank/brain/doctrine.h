// The settings of crews. The Python classes Skill, Tactics and Doctrine document each figure.
#pragma once

#include "state/fields.h"

enum { EF_COVER_STEPS = 12 };

typedef struct {
    double lead, reaction_time, aim_error;
    bool dodge, adapt, peek;
    double retreat_health;
} ef_skill;

typedef struct {
    bool escape, cover, hedgehog;
    bool lead, weakpoint, hull_angling, hold_fire;
    bool formation, leash, separation, following, right_of_way;
    bool hook, pinning, saturation;
    bool search, commitment;
} ef_tactics;

typedef struct {
    double threat_range, crossfire_span, probe_length, probe_angle;
    double cover_rings[EF_COVER_STEPS], cover_angles[EF_COVER_STEPS]; // Padded with NaN.
    double hidden_weight, distance_weight, hedgehog_gap, hedgehog_reach, shelter_time;
    double hull_offset, weakpoint_setback, off_nose;
    double spacing; // NaN for the formation's usual spacing, times `spacing_scale`.
    double spacing_scale, wedge_depth, stray_distance, formed_distance, waiting_speed, separation;
    double slow_at, match_at, narrow_width, wait_distance, clear_distance;
    double engaged_time, memory_time, pin_range, standoff, flank_angle, slot_angle;
    double overkill_penalty;
    int32_t max_guns;
} ef_doctrine;

// A skill belongs to a tank, and the other two to a platoon.
extern const ef_layout ef_skill_layout, ef_tactics_layout, ef_doctrine_layout;

#define EF_PLATOON_LAYOUT(name, row, fields) EF_CHILD_LAYOUT(name, row, fields, "platoons", 1)
