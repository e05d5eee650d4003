#include "tank/damage.h"

#include "geometry/sight.h"
#include "math/trig.h"
#include "tactics/armor.h"

// The angle between the way that a shell comes from and a unit vector.
static double angle_from(ef_vec2 direction, ef_vec2 outward) {
    return ef_atan2(ef_cross(direction, outward), -ef_dot(direction, outward));
}

// The engine is out of reach from near the nose, and while the rear is against an obstacle.
static bool reaches_engine(const ef_world *world, const ef_shape *hull, const ef_tank_design *armor,
                           const ef_blow *blow) {
    ef_line rear = {ef_shape_corner(hull, 1), ef_shape_corner(hull, 2), armor->engine_shield_gap};
    return fabs(angle_from(blow->direction, hull->axis)) >= armor->engine_guard_angle &&
           ef_is_engine_hit(hull, blow->point, blow->direction, armor->engine_share) &&
           (rear.radius == 0 || !world || ef_is_clear(world, rear, EF_BLOCKS_SHOTS));
}

// A shell that flies high ignores the plates if it reaches the engine. Otherwise it does full
// damage through armour up to half of its penetration, and less through thicker.
ef_strike ef_strike_hull(const ef_world *world, const ef_shape *hull, const ef_tank_design *armor,
                         const ef_blow *blow) {
    if (armor->flat_damage) {
        return (ef_strike){EF_STRIKE_HIT, blow->damage};
    }
    if (blow->high && reaches_engine(world, hull, armor, blow)) {
        return (ef_strike){EF_STRIKE_ENGINE_HIT, blow->damage * armor->engine_multiplier};
    }
    // A hull that turned onto the shell takes it on the side.
    bool has_normal = blow->normal.x != 0 || blow->normal.y != 0;
    ef_vec2 normal = has_normal ? blow->normal : ef_perpendicular(hull->axis);
    double forward = ef_dot(normal, hull->axis);
    double plate = forward > 0.5 ? armor->front_armor
                                 : (forward < -0.5 ? armor->rear_armor : armor->side_armor);
    ef_impact impact = ef_armor_impact(plate, angle_from(blow->direction, normal),
                                       armor->armor_slope, armor->ricochet_angle);
    if (impact.ricochet) {
        return (ef_strike){EF_STRIKE_RICOCHET, 0};
    }
    double share = ef_min(2 * (1 - impact.effective / blow->penetration), 1);
    return impact.effective < blow->penetration ? (ef_strike){EF_STRIKE_HIT, blow->damage * share}
                                                : (ef_strike){EF_STRIKE_STOPPED, 0};
}
