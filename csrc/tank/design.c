#include "tank/design.h"

#include "state/settings.h"

static const ef_field roster_fields[] = {
    {EF_FIELD(ef_roster_entry, team, EF_INT), EF_SETTING, 0, EF_MAX_TANKS},
};

const ef_layout ef_roster_layout = EF_LAYOUT("roster", ef_roster_entry, roster_fields);

#define SETTING(name, kind, usual)                                                                 \
    {EF_FIELD(ef_tank_design, name, EF_REAL), kind, EF_INITIALLY(usual)}

static const ef_field design_fields[] = {
    SETTING(length, EF_POSITIVE_LENGTH, 64),
    SETTING(width, EF_POSITIVE_LENGTH, 40),
    SETTING(path_margin, EF_POSITIVE_LENGTH, 2),
    SETTING(health, EF_POSITIVE_AMOUNT, 100),
    SETTING(top_speed, EF_LENGTH, 150),
    SETTING(reverse_speed, EF_LENGTH, 75),
    SETTING(acceleration, EF_POSITIVE_LENGTH, 200),
    SETTING(turn_rate, EF_POSITIVE_AMOUNT, 2),
    SETTING(turret_rate, EF_AMOUNT, 2),
    SETTING(front_armor, EF_AMOUNT, 80),
    SETTING(side_armor, EF_AMOUNT, 50),
    SETTING(rear_armor, EF_AMOUNT, 30),
    SETTING(armor_slope, EF_ACUTE, 0),
    SETTING(ricochet_angle, EF_ACUTE, EF_DEGREES(60)),
    SETTING(engine_share, EF_SHARE, 0.4),
    SETTING(engine_multiplier, EF_AMOUNT, 2.25),
    SETTING(engine_guard_angle, EF_ARC, EF_DEGREES(45)),
    SETTING(engine_shield_gap, EF_LENGTH, 12),
    SETTING(damage, EF_AMOUNT, 20),
    SETTING(penetration, EF_POSITIVE_AMOUNT, 140),
    SETTING(reload_time, EF_POSITIVE_AMOUNT, 2.5),
    SETTING(shell_speed, EF_POSITIVE_LENGTH, 500),
    SETTING(gun_range, EF_LENGTH, 1300),
    SETTING(fov, EF_ARC, EF_DEGREES(120)),
    SETTING(sight_range, EF_LENGTH, 1300),
    SETTING(hull_fov, EF_ARC, EF_DEGREES(90)),
    SETTING(hull_range, EF_LENGTH, 500),
    SETTING(hearing_range, EF_LENGTH, 250),
    SETTING(gunfire_range, EF_LENGTH, 1500),
};

const ef_layout ef_design_layout = EF_TANK_LAYOUT("tank", ef_tank_design, design_fields);
