#include "tank/brain/targets.h"

#include "geometry/sight.h"
#include "mind/targeting.h"
#include "tactics/armor.h"
#include "tactics/intercept.h"
#include "tank/brain/engagement.h"
#include "tank/brain/gunner.h"
#include "tank/brain/tracker.h"

#define SWITCH_MARGIN 0.25 // A new target must be nearer by this share of the gun's range.
#define OPEN_ENGINE 0.5    // A target whose engine is exposed counts as nearer by this share.
#define SCAN_ANGLE 0.6     // An idle turret sweeps this many radians to each side,
#define SCAN_PERIOD 8.0    // and back, in this many seconds.

static bool can_hit_engine(const ef_crew *crew, const ef_contact *contact) {
    bool flanks = ef_has_trait(crew->assignment, EF_FLANKS) || crew->skill->dodge;
    return crew->platoon->tactics->weakpoint &&
           !crew->brain->crews[contact->unit].design->flat_damage &&
           ef_uses_weakpoint(crew->tank.position, ef_xy(contact->position), contact->heading,
                             flanks, crew->platoon->doctrine->off_nose);
}

static void take_aim(ef_crew *crew, const ef_contact *contact) {
    ef_gunner *own = crew->gunner;
    const ef_platoon *platoon = crew->platoon;
    if (contact->unit != crew->target) {
        own->ready_at = ef_crew_time(crew) + ef_draw_reaction_time(crew->skill, &crew->random);
        own->engaged_at = crew->target < 0 ? ef_crew_time(crew) : own->engaged_at;
    }
    double length = crew->brain->crews[contact->unit].design->length;
    crew->target = contact->unit;
    own->aims_high = can_hit_engine(crew, contact);
    own->mark = own->aims_high ? ef_weakpoint(ef_xy(contact->position), contact->heading, length,
                                              platoon->doctrine->weakpoint_setback)
                               : ef_xy(contact->position);
    own->mark_velocity = ef_xy(contact->velocity);
}

// A fixed gun cannot go and look for whoever hit it from out of sight, so it fires back down the
// bearing. Returns whether it is doing so.
static bool answers_fire(ef_crew *crew) {
    ef_gunner *own = crew->gunner;
    const ef_tank_design *design = crew->design;
    if (!isnan(crew->tank.hit_from) && design->top_speed == 0 && ef_crew_is_armed(crew)) {
        own->answer_heading = crew->tank.hit_from;
        own->answer_until =
            ef_crew_time(crew) + crew->skill->reaction_time + 2 * design->reload_time;
        own->ready_at = ef_max(own->ready_at, ef_crew_time(crew) + crew->skill->reaction_time);
    }
    if (ef_crew_time(crew) >= own->answer_until) {
        return false;
    }
    own->mark =
        ef_advance(crew->tank.position, ef_direction(own->answer_heading), design->gun_range);
    own->aims_high = false;
    return true;
}

// With no target, the turret covers the nearest known enemy, or else sweeps the way ahead. Tanks
// sweep out of step, so that between them they watch both flanks.
static void keep_watch(ef_crew *crew, const ef_threats *threats) {
    ef_vec2 threat = ef_nearest_threat(threats, crew->tank.position);
    threat = ef_is_absent(threat) ? crew->senses->glimpse : threat;
    ef_gunner_let_go(crew);
    if (answers_fire(crew)) {
        return;
    }
    if (ef_is_absent(threat)) {
        // Keeps the phase within EF_MAX_ANGLE.
        double time = fmod(ef_crew_time(crew), 1e7 * SCAN_PERIOD);
        double phase = EF_TAU * time / SCAN_PERIOD + EF_PI * (crew->member % 2);
        crew->gunner->watch_heading =
            ef_wrap_angle(crew->tank.heading + SCAN_ANGLE * ef_direction(phase).y);
    } else {
        crew->gunner->watch_heading = ef_bearing(crew->tank.position, threat);
        crew->gunner->covers_threat = ef_crew_is_armed(crew);
    }
}

static void track(ef_crew *crew, const ef_contact *target) {
    ef_gunner *own = crew->gunner;
    ef_tracker_watch(crew, target, own->mark);
    if (target && crew->skill->adapt) {
        ef_vec2 aim;
        double lead = ef_gunner_lead(crew);
        ef_shots shot = {2, ef_points(&crew->tank.position), ef_points(&own->mark),
                         ef_points(&own->mark_velocity), ef_shared(&crew->design->shell_speed)};
        ef_lead_point(1, &shot, ef_shared(&lead), false, &aim.x);
        ef_tracker_adapt(crew, aim, ef_gunner_reload_left(crew) < 2 * EF_DECISION_TIME);
    }
}

static bool has_open_line(const ef_crew *crew, const ef_contact *contact) {
    ef_line line = {crew->tank.position, ef_xy(contact->position), 0};
    return ef_is_clear(crew->brain->world, line, EF_BLOCKS_SHOTS);
}

// The contacts that the gunner may choose from, as bits: those that it sees, or else those whose
// engines it hears through smoke. It passes over one that is given up and still out of reach.
static int32_t choices_of(const ef_crew *crew, int32_t wanted) {
    const ef_contact *contacts = crew->platoon->memory.contacts;
    const ef_senses *senses = crew->senses;
    int32_t choices = 0;
    for (unsigned bits = (unsigned)(senses->sees | senses->hears); bits; bits &= bits - 1) {
        int32_t bit = 1 << ef_lowest_bit(bits);
        const ef_contact *contact = &contacts[ef_lowest_bit(bits)];
        if ((senses->sees & bit) && contact->unit == wanted) {
            return bit;
        }
        ef_line line = {crew->tank.position, ef_xy(contact->position), 0};
        bool is_open = senses->sees & bit
                           ? !contact->judgement.is_given_up || has_open_line(crew, contact)
                           : has_open_line(crew, contact) &&
                                 !ef_is_clear(crew->brain->world, line, EF_BLOCKS_SIGHT);
        choices |= is_open ? bit : 0;
    }
    return ef_rank_targets(crew, choices & senses->sees ? choices & senses->sees : choices);
}

static const ef_contact *choose_target(ef_target_round *round, const ef_crew *crew,
                                       int32_t wanted) {
    int32_t choices = choices_of(crew, wanted);
    bool has_several = (choices & (choices - 1)) != 0;
    double range = crew->design->gun_range;
    double preference[EF_CONTACTS];
    for (int row = 0; choices >> row; row++) {
        const ef_contact *contact = &round->memory.contacts[row];
        bool is_kept = contact->unit == crew->target && crew->platoon->tactics->commitment;
        preference[row] = is_kept ? SWITCH_MARGIN * range : 0;
        if (has_several && (choices >> row & 1) && can_hit_engine(crew, contact)) {
            preference[row] += OPEN_ENGINE * range;
        }
        // An enemy behind glass must not keep the gun from one in the open.
        if (has_several && (choices >> row & 1) && (!is_kept || crew->gunner->shotless > 0) &&
            !has_open_line(crew, contact)) {
            preference[row] -= 2 * range;
        }
    }
    return ef_take_target(round, ef_xyz(crew->tank.position), choices, preference);
}

void ef_choose_targets(ef_platoon *platoon, const ef_threats *threats, const int32_t *wanted) {
    ef_target_round round = {platoon->memory, (size_t)platoon->doctrine->max_guns,
                             platoon->tactics->saturation ? platoon->doctrine->overkill_penalty
                                                          : 0};
    for (int32_t member = 0; member < platoon->count; member++) {
        ef_crew *crew = platoon->crews[member];
        if (!ef_crew_is_alive(crew) || (crew->manual && !wanted)) {
            continue;
        }
        const ef_contact *target =
            (crew->senses->sees | crew->senses->hears) && ef_crew_is_armed(crew)
                ? choose_target(&round, crew, wanted ? wanted[crew->index] : -1)
                : NULL;
        if (target) {
            take_aim(crew, target);
        } else {
            keep_watch(crew, threats);
        }
        if (crew->skill->adapt || crew->skill->dodge) {
            track(crew, target);
        }
    }
}
