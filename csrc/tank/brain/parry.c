#include "tank/brain/parry.h"

#include "tactics/armor.h"
#include "tank/brain/engagement.h"
#include "tank/brain/gunner.h"

// These times are in seconds.
#define WIND_UP 0.6  // The tank starts to turn and reverse this long before a shot is due,
#define LUNGE 0.12   // and drives forward this long before, once the gunner has aimed.
#define REACTION 0.5 // How long an enemy gunner is expected to need after first sight.
#define RHYTHM 1.0   // The period of rocking to and fro before a gun that holds its fire.
#define LAG 0.1      // The tank turns at the rate that reaches its heading in this time.

#define LEAD_ANGLE 0.25 // Radians by which a barrel that is laid on a hull may point past it.
#define PLATE_AIM 0.2 // A barrel that points this many widths ahead of the middle is on the front.
#define SLANT 0.9     // The tank then slants its front plate by this share of the safe maximum.

typedef struct {
    const ef_contact *gun; // NULL for none.
    double leaves_in, lands_in;
} shot;

static bool is_leaving(const ef_crew *crew) {
    return ef_has_trait(crew->assignment, EF_WITHDRAWS | EF_CARRIES_OUT_ORDERS) &&
           !ef_is_absent(crew->goal);
}

// Predicts the shot that is in the air, or else the next. There is none to parry from a gun that is
// out of range, far enough off to dodge, or pointing elsewhere.
static shot expect_shot(const ef_crew *crew, const ef_contact *gun) {
    const ef_tank_design *design = crew->brain->crews[gun->unit].design;
    ef_vec2 offset = ef_sub(crew->tank.position, ef_xy(gun->position));
    double distance = ef_length(offset);
    double way = distance - crew->radius / 2;
    if (way > design->gun_range || ef_has_time_to_dodge(crew, distance / design->shell_speed) ||
        fabs(ef_wrap_angle(ef_atan2(offset.y, offset.x) - gun->turret_heading)) >
            LEAD_ANGLE + crew->radius / distance) {
        return (shot){NULL, EF_INF, EF_INF};
    }
    double flight = way / design->shell_speed;
    double due = ef_max(gun->loaded_at, crew->gunner->engaged_at + REACTION);
    double lands_in = due + flight - ef_crew_time(crew);
    if (lands_in > design->reload_time) {
        lands_in -= design->reload_time; // The last shell has yet to land.
    } else if (lands_in < 0) {
        // The shot is overdue. A tank that is going elsewhere drives on, or a gun could hold it for
        // ever just by not firing.
        lands_in = is_leaving(crew) ? EF_INF : lands_in - RHYTHM * floor(lands_in / RHYTHM);
    }
    return (shot){gun, lands_in - flight, lands_in};
}

// Whether the barrel pointed at the front plate when the crew last looked. A lunge would not take
// that plate out of its line.
static bool aims_at_front(const ef_crew *crew, const ef_contact *gun) {
    ef_vec2 barrel = ef_direction(gun->turret_heading);
    ef_vec2 at =
        ef_advance(crew->tank.position, crew->tank.velocity, gun->time - ef_crew_time(crew));
    double nose_side = copysign(1, ef_cross(barrel, ef_direction(crew->tank.heading)));
    return nose_side * ef_cross(barrel, ef_sub(ef_xy(gun->position), at)) >
           PLATE_AIM * crew->design->width;
}

void ef_parry(const ef_crew *crew, ef_controls *controls) {
    shot first = {NULL, EF_INF, EF_INF};
    for (unsigned bits = (unsigned)crew->senses->sees; bits; bits &= bits - 1) {
        const ef_contact *gun = &crew->platoon->memory.contacts[ef_lowest_bit(bits)];
        shot next = gun->unit >= 0 ? expect_shot(crew, gun) : first;
        first = next.lands_in < first.lands_in ? next : first;
    }
    // A parry stops the tank, which is worth it only if it can shoot back from where it is.
    if (!first.gun || first.leaves_in > WIND_UP || !ef_gunner_can_fight(crew) ||
        !ef_may_shoot(crew)) {
        return;
    }
    // The hull lags behind its steering, so it steers by where both tanks will be.
    double lag = ef_max(LAG, crew->brain->clock->long_frame);
    ef_vec2 at = ef_advance(crew->tank.position, crew->tank.velocity, lag);
    ef_vec2 gun = ef_advance(ef_xy(first.gun->position), ef_xy(first.gun->velocity),
                             ef_crew_time(crew) - first.gun->time + lag);
    const ef_tank_design *design = crew->design;
    bool lunges = !aims_at_front(crew, first.gun);
    double offset = lunges ? ef_safe_angle(design)
                           : SLANT * ef_min(design->engine_guard_angle, design->ricochet_angle);
    double heading = ef_hull_angle(at, crew->tank.heading, gun, offset);
    double turn = ef_wrap_angle(heading - crew->tank.heading);
    controls->steer = ef_clamp(turn / (design->turn_rate * lag), -1, 1);
    controls->throttle = lunges && first.leaves_in < LUNGE ? 1 : -1;
}
