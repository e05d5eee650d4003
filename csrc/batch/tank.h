// The settings of a tank that its rules take, as operands after their others. Python gives them in
// this order too.
#pragma once

#define EF_EACH_MOVEMENT_SETTING(X)                                                                \
    X(top_speed) X(reverse_speed) X(acceleration) X(turn_rate) X(turret_rate) X(traverse)

#define EF_EACH_ARMOR_SETTING(X)                                                                   \
    X(length)                                                                                      \
    X(width)                                                                                       \
    X(front_armor)                                                                                 \
    X(side_armor)                                                                                  \
    X(rear_armor)                                                                                  \
    X(armor_slope)                                                                                 \
    X(ricochet_angle)                                                                              \
    X(engine_share) X(engine_multiplier) X(engine_guard_angle) X(engine_shield_gap) X(flat_damage)
