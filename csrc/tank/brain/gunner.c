#include "tank/brain/gunner.h"

#include "geometry/sight.h"
#include "mind/targeting.h"
#include "tactics/armor.h"
#include "tactics/intercept.h"
#include "tank/brain/engagement.h"
#include "tank/brain/tracker.h"

#define SWITCH_MARGIN 0.25     // A new target must be nearer by this share of the gun's range.
#define OPEN_ENGINE 0.5        // A target whose engine is exposed counts as nearer by this share.
#define AIM_TOLERANCE 0.02     // The gun fires within this many radians of the aim.
#define LAGGING_TOLERANCE 0.25 // The same, for a turret that lags.
#define GUARDED 0.95           // A crew that dodges turns by this share of its safe angle.
#define PATIENCE 1.0         // Seconds without a shot, after which a crew that dodges should move.
#define USABLE_ARC 0.7       // The hull turns to keep the aim within this share of the traverse.
#define HULL_LAYING_TIME 0.1 // It turns at the rate that would get it there in these seconds.
#define SCAN_ANGLE 0.6       // An idle turret sweeps this many radians to each side,
#define SCAN_PERIOD 8.0      // and back, in this many seconds.
#define SAFETY_SPREAD 1.5    // Friends must be clear by this many deviations of the aim.
#define SOUND_ERROR 0.06     // Radians of extra aim error, at an enemy that is only heard.

typedef struct ef_gunner {
    ef_vec2 mark, mark_velocity; // The estimated position of the target, or of its weakpoint.
    ef_vec2 aim;                 // The mark, with lead.
    double error;                // In radians, for the next shot. NaN until it is drawn.
    double watch_heading;        // Where the turret points when there is no target.
    double laid_at;              // The turret heading that was last requested.
    double answer_heading, answer_until; // For returning fire at an unseen gun.
    double off_aim; // The barrel's angle from the aim, when a shot was last considered.
    double ready_at, loaded_at, engaged_at;
    double shotless; // See ef_gunner_time_without_shot.
    bool aims_high, holds_fire, pulled_trigger;
    bool covers_threat; // `watch_heading` is toward an enemy, and no idle sweep.
    bool lays_by_hull;  // In this frame.
} gunner;

static const ef_field fields[] = {
    {EF_FIELD(gunner, mark, EF_REAL), EF_MAYBE_NAN},
    {EF_FIELD(gunner, mark_velocity, EF_REAL), 0, EF_ANY_PLACE},
    {EF_FIELD(gunner, aim, EF_REAL), EF_RECORDED | EF_MAYBE_NAN},
    {EF_FIELD(gunner, error, EF_REAL), EF_MAYBE_NAN, EF_ANY_ANGLE},
    {EF_FIELD(gunner, watch_heading, EF_REAL), EF_MAYBE_NAN, EF_ANY_ANGLE},
    {EF_FIELD(gunner, laid_at, EF_REAL), EF_MAYBE_NAN, EF_ANY_ANGLE},
    {EF_FIELD(gunner, answer_heading, EF_REAL), 0, EF_ANY_ANGLE},
    {EF_FIELD(gunner, answer_until, EF_REAL)},
    {EF_FIELD(gunner, off_aim, EF_REAL), EF_MAYBE_NAN},
    {EF_FIELD(gunner, ready_at, EF_REAL)},
    {EF_FIELD(gunner, loaded_at, EF_REAL)},
    {EF_FIELD(gunner, engaged_at, EF_REAL)},
    {EF_FIELD(gunner, shotless, EF_REAL)},
    {EF_FIELD(gunner, aims_high, EF_FLAG)},
    {EF_FIELD(gunner, holds_fire, EF_FLAG)},
    {EF_FIELD(gunner, pulled_trigger, EF_FLAG)},
    {EF_FIELD(gunner, covers_threat, EF_FLAG)},
};

const ef_layout ef_gunner_layout = EF_TANK_LAYOUT("gunners", gunner, fields);

void ef_gunner_let_go(ef_crew *crew) {
    gunner *own = crew->gunner;
    crew->target = -1;
    own->mark = own->aim = EF_NOWHERE;
    own->mark_velocity = (ef_vec2){0, 0};
    own->watch_heading = own->laid_at = EF_NAN;
    own->shotless = 0;
    own->holds_fire = own->covers_threat = false;
}

double ef_gunner_time_without_shot(const ef_crew *crew) {
    return crew->gunner->shotless;
}

ef_vec2 ef_gunner_mark(const ef_crew *crew) {
    return crew->gunner->mark;
}

ef_vec2 ef_gunner_aim(const ef_crew *crew) {
    return crew->gunner->aim;
}

// A shell need only get as far as the near side of the hull.
static bool reaches(const ef_crew *crew, ef_vec2 point) {
    const ef_tank_design *target =
        crew->target >= 0 ? crew->brain->crews[crew->target].design : crew->design;
    double range = crew->design->gun_range;
    range += range > 0 ? ef_min(target->length, target->width) / 2 : 0;
    return ef_distance_squared(crew->tank.position, point) <= range * range;
}

bool ef_gunner_can_reach(const ef_crew *crew) {
    return reaches(crew, crew->gunner->mark);
}

bool ef_gunner_has_engine_shot(const ef_crew *crew) {
    return crew->target >= 0 && crew->gunner->shotless == 0 &&
           (crew->gunner->aims_high || crew->brain->crews[crew->target].design->flat_damage);
}

double ef_gunner_reload_left(const ef_crew *crew) {
    return crew->tank.loaded ? 0 : ef_max(crew->gunner->loaded_at - ef_crew_time(crew), 0);
}

bool ef_gunner_can_fight(const ef_crew *crew) {
    return crew->target >= 0 && crew->gunner->shotless <= PATIENCE && ef_gunner_can_reach(crew);
}

double ef_gunner_engaged_at(const ef_crew *crew) {
    return crew->gunner->engaged_at;
}

// A crew that dodges stands side on at long range, since it then leaves a shell's line soonest.
// Nearer in, it turns only as far as is safe.
static double dodging_offset(const ef_crew *crew, ef_vec2 threat) {
    double flight_time = ef_distance(crew->tank.position, threat) / crew->design->shell_speed;
    return ef_has_time_to_dodge(crew, flight_time) ? EF_PI / 2
                                                   : GUARDED * ef_safe_angle(crew->design);
}

double ef_gunner_fighting_heading(const ef_crew *crew, const ef_threats *threats) {
    const ef_unit *tank = &crew->tank;
    const ef_platoon *platoon = crew->platoon;
    // Face the enemy's centre, since at close range the mark can be well to one side of it.
    const ef_contact *target =
        crew->target >= 0 ? ef_find_contact(platoon->memory, crew->target) : NULL;
    ef_vec2 nearest = ef_nearest_threat(threats, tank->position);
    ef_vec2 threat = target ? ef_xy(target->position) : nearest;
    double offset = platoon->tactics->hull_angling ? ef_crew_hull_offset(crew) : 0;
    if (crew->skill->dodge && crew->design->top_speed > 0) {
        offset = ef_max(offset, dodging_offset(crew, nearest));
    }
    offset = ef_min(offset, USABLE_ARC * crew->design->traverse / 2);
    return ef_is_absent(threat) ? tank->heading
                                : ef_hull_angle(tank->position, tank->heading, threat, offset);
}

static bool can_hit_engine(const ef_crew *crew, const ef_contact *contact) {
    bool flanks = ef_has_trait(crew->assignment, EF_FLANKS) || crew->skill->dodge;
    return crew->platoon->tactics->weakpoint &&
           !crew->brain->crews[contact->unit].design->flat_damage &&
           ef_uses_weakpoint(crew->tank.position, ef_xy(contact->position), contact->heading,
                             flanks, crew->platoon->doctrine->off_nose);
}

static void take_aim(ef_crew *crew, const ef_contact *contact) {
    gunner *own = crew->gunner;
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
    gunner *own = crew->gunner;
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

static double lead_of(const ef_crew *crew) {
    return crew->platoon->tactics->lead ? crew->skill->lead : 0;
}

static void track(ef_crew *crew, const ef_contact *target) {
    gunner *own = crew->gunner;
    ef_tracker_watch(crew, target, own->mark);
    if (target && crew->skill->adapt) {
        ef_vec2 aim;
        double lead = lead_of(crew);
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

void ef_gunner_catch_up(ef_crew *crew, double dt, const ef_unit *told, unsigned has) {
    gunner *own = crew->gunner;
    ef_unit *tank = &crew->tank;
    own->mark = ef_advance(own->mark, own->mark_velocity, dt);
    if (!(has & EF_HAS_TURRET_HEADING)) {
        tank->turret_heading =
            ef_turn_turret(crew->design, tank->heading, tank->turret_heading, own->laid_at, dt);
    }
    if (has & EF_HAS_FIRED ? told->fired : own->pulled_trigger) {
        tank->fired = true;
        crew->fired_at = ef_crew_time(crew) - dt;
        own->loaded_at = ef_next_loaded_time(crew->design, own->loaded_at, crew->fired_at, dt);
    }
    own->pulled_trigger = false;
    tank->loaded =
        has & EF_HAS_LOADED ? told->loaded : ef_crew_time(crew) + dt / 2 >= own->loaded_at;
}

// Whether a friend is near the line now, or will be when the shell goes by.
static bool endangers(const ef_crew *crew, const ef_crew *friend, ef_shape hull, ef_line line) {
    ef_vec2 offset = ef_sub(hull.center, line.start);
    double distance = ef_length(offset);
    if (ef_dot(offset, ef_sub(line.end, line.start)) <= 0) {
        return false;
    }
    line.radius = SAFETY_SPREAD * crew->skill->aim_error * distance;
    if (friend->skill->dodge) { // It may change gear at any moment.
        double time = distance / crew->design->shell_speed;
        line.radius +=
            ef_min(friend->design->acceleration * time / 2, friend->design->top_speed / 2) * time;
    }
    if (ef_line_touches(&hull, line)) {
        return true;
    }
    hull.center =
        ef_advance(hull.center, friend->tank.velocity, distance / crew->design->shell_speed);
    return ef_line_touches(&hull, line);
}

// A shot across a wreck is doubtful at best, since a game may stop shells that our physics lets by.
typedef enum { BLOCKED, DOUBTFUL, CLEAR } line_of_fire;

static line_of_fire judge_line(ef_crew *crew) {
    gunner *own = crew->gunner;
    ef_line line = {crew->tank.position, own->aim, 0};
    if (!ef_is_clear(crew->brain->world, line, EF_BLOCKS_SHOTS)) {
        return BLOCKED;
    }
    line_of_fire verdict = CLEAR;
    const ef_hull_set *hulls = ef_brain_hulls(crew->brain);
    ef_hull_search near = ef_hulls_near(hulls, line.start, line.end, 4 * hulls->largest_radius);
    for (const ef_hull_entry *entry; (entry = ef_next_hull(&near));) {
        const ef_hull *hull = &hulls->hulls[entry->tank];
        if (!hull->alive && entry->tank != crew->target && ef_line_touches(&hull->shape, line)) {
            if (ef_wreck_stops_shell(hulls, hull, line)) {
                return BLOCKED;
            }
            verdict = DOUBTFUL;
        }
        if (hull->alive && entry->tank != crew->index &&
            !ef_crew_is_enemy(crew, entry->tank, entry->team) &&
            crew->platoon->tactics->hold_fire &&
            endangers(crew, &crew->brain->crews[entry->tank], hull->shape, line)) {
            if (!own->holds_fire) {
                ef_crew_log(crew, EF_HELD_FIRE, entry->tank, line.start, 0);
            }
            own->holds_fire = true;
            return BLOCKED;
        }
    }
    return verdict;
}

// A barrel that nothing can turn points where it was put.
static bool can_lay(const ef_tank_design *design) {
    return design->turret_rate > 0 || design->traverse == 0;
}

// A stuck tank must go on trying to drive, unless it has something to shoot at.
static bool is_standing(const ef_crew *crew) {
    return ef_is_absent(crew->goal) || crew->design->top_speed == 0 ||
           (crew->is_stuck && crew->target >= 0 && ef_may_shoot(crew));
}

// Whether the tank should turn its hull to the aim now. One that is going somewhere makes only a
// short halt for a shot that is nearly due, and none if it has something more urgent to do.
static bool should_turn_hull(const ef_crew *crew, double turn) {
    const gunner *own = crew->gunner;
    double time = fabs(turn) / crew->design->turn_rate;
    return !crew->manual &&
           (is_standing(crew) || (ef_has_trait(crew->behavior, EF_HALTS_TO_FIRE) &&
                                  own->shotless == 0 && reaches(crew, own->aim) &&
                                  ef_may_shoot(crew) && time < crew->design->reload_time / 2 &&
                                  ef_gunner_reload_left(crew) <= time + HULL_LAYING_TIME));
}

// Brings the aim within the gun's arc. The hull leads a moving aim, or it would always trail it.
static void lay_by_hull(ef_crew *crew, ef_controls *controls) {
    gunner *own = crew->gunner;
    const ef_tank_design *design = crew->design;
    const ef_unit *tank = &crew->tank;
    double offset = ef_wrap_angle(controls->turret_heading - tank->heading);
    double usable = USABLE_ARC * design->traverse / 2;
    double turn = offset - ef_clamp(offset, -usable, usable);
    own->lays_by_hull = turn != 0 && should_turn_hull(crew, turn);
    if (own->lays_by_hull) {
        ef_vec2 line = ef_sub(own->aim, tank->position);
        double drift = ef_is_absent(own->aim)
                           ? 0
                           : ef_cross(line, ef_sub(own->mark_velocity, tank->velocity)) /
                                 ef_max(ef_dot(line, line), crew->radius * crew->radius);
        double horizon = ef_max(HULL_LAYING_TIME, crew->brain->clock->long_frame);
        controls->steer = ef_clamp((turn / horizon + drift) / design->turn_rate, -1, 1);
        controls->throttle = 0;
        // Otherwise the halt would look like a tank that is driven and does not move.
        crew->throttle = 0;
        crew->steer = controls->steer;
    }
}

// The aim error is already in the turret's heading, so a game's physics need add none.
static void consider_shot(ef_crew *crew, ef_controls *controls) {
    gunner *own = crew->gunner;
    const ef_unit *tank = &crew->tank;
    const ef_tank_design *design = crew->design;
    double dt = crew->brain->clock->dt;
    double hull = tank->heading;
    double barrel =
        ef_turn_turret(design, hull, tank->turret_heading, controls->turret_heading, dt);
    double swing = design->traverse > 0 ? design->turret_rate * dt : 0;
    double off_aim = fabs(ef_wrap_angle(controls->turret_heading - barrel));
    // A game's turret may lag behind a moving aim for ever. So fire once the barrel is close and
    // has stopped gaining on it.
    bool trails = off_aim < LAGGING_TOLERANCE && off_aim > 0.99 * own->off_aim && dt > 0 &&
                  can_lay(design) &&
                  (ef_has_full_traverse(design) || own->lays_by_hull ||
                   fabs(ef_wrap_angle(controls->turret_heading - hull)) < design->traverse / 2);
    own->off_aim = off_aim;
    if (!(off_aim <= ef_max(AIM_TOLERANCE - swing, 0)) && !trails) {
        return;
    }
    // A pinned tank whose aim is out of range counts that as a blocked line, so that it moves.
    bool is_in_range = reaches(crew, own->aim);
    if ((!is_in_range && !ef_has_trait(crew->behavior, EF_NEEDS_A_SHOT)) || !ef_may_shoot(crew)) {
        return;
    }
    double now = ef_crew_time(crew);
    line_of_fire line = is_in_range ? judge_line(crew) : BLOCKED;
    if (line == BLOCKED) {
        own->shotless += ef_max(EF_DECISION_TIME, crew->brain->clock->dt);
        own->ready_at = now + EF_DECISION_TIME;
        return;
    }
    if (!ef_claim_shot(crew)) {
        own->ready_at = now + EF_DECISION_TIME;
        own->shotless = 0;
        return;
    }
    controls->turret_heading = trails ? controls->turret_heading : barrel;
    controls->fire = own->pulled_trigger = true;
    controls->aim_high = own->aims_high;
    if (crew->skill->adapt || crew->skill->dodge) {
        ef_tracker_note_shot(crew, own->aim);
    }
    own->answer_until = 0;
    own->error = EF_NAN;
    own->shotless = line == CLEAR ? 0 : own->shotless + crew->design->reload_time;
    own->holds_fire = false;
}

// A batch of crews that have a target, for aiming with SIMD.
typedef struct {
    size_t count;
    struct {
        ef_vec2 position, mark, mark_velocity;
        double shell_speed, lead, error;
        ef_crew *crew;
    } rows[EF_WIDTH];
} aim_batch;

static void lay_on_targets(aim_batch *batch, bool may_fire, ef_controls *controls) {
    ef_lanes at = {0, batch->count};
    ef_vec2 aims[EF_WIDTH];
    ef_shots shots = {2, EF_COLUMN(batch->rows, position), EF_COLUMN(batch->rows, mark),
                      EF_COLUMN(batch->rows, mark_velocity), EF_COLUMN(batch->rows, shell_speed)};
    ef_lead_point(at.count, &shots, EF_COLUMN(batch->rows, lead), false, &aims[0].x);
    ef_wide bearing = ef_wide_bearing(ef_load2(shots.shooter, at), ef_load2(ef_points(aims), at));
    bearing = ef_wide_rewrap_angle(bearing + ef_load(EF_COLUMN(batch->rows, error), at));
    for (size_t lane = 0; lane < at.count; lane++) {
        ef_crew *crew = batch->rows[lane].crew;
        ef_controls *own = &controls[crew->index];
        crew->gunner->aim = aims[lane];
        own->turret_heading = ef_lane(bearing, lane);
        if (!ef_has_full_traverse(crew->design)) {
            lay_by_hull(crew, own);
        }
        if (may_fire && crew->tank.loaded && ef_crew_time(crew) >= crew->gunner->ready_at) {
            consider_shot(crew, own);
        } else {
            crew->gunner->off_aim = EF_NAN;
        }
        crew->gunner->laid_at = own->turret_heading;
    }
    batch->count = 0;
}

void ef_lay_guns(ef_brain *brain, bool may_fire, ef_controls *controls) {
    aim_batch batch;
    batch.count = 0;
    for (ef_crew *crew = brain->crews; crew < brain->crews + brain->crew_count; crew++) {
        gunner *own = crew->gunner;
        if (ef_is_absent(own->mark)) {
            controls[crew->index].turret_heading = own->laid_at = own->watch_heading;
            if (own->covers_threat && !ef_has_full_traverse(crew->design)) {
                lay_by_hull(crew, &controls[crew->index]);
            }
            continue;
        }
        if (isnan(own->error)) {
            // A fixed barrel gets no aim error, since it could never turn to match one.
            bool is_only_heard = !crew->senses->sees && crew->target >= 0;
            double deviation =
                can_lay(crew->design) ? crew->skill->aim_error + is_only_heard * SOUND_ERROR : 0;
            own->error = deviation * ef_random_normal(&crew->random);
        }
        size_t row = batch.count++;
        batch.rows[row].position = crew->tank.position;
        batch.rows[row].mark = own->mark;
        batch.rows[row].mark_velocity = own->mark_velocity;
        batch.rows[row].shell_speed = crew->design->shell_speed;
        batch.rows[row].lead = lead_of(crew);
        batch.rows[row].error = own->error + (crew->skill->adapt ? ef_tracker_correction(crew) : 0);
        batch.rows[row].crew = crew;
        if (batch.count == EF_WIDTH) {
            lay_on_targets(&batch, may_fire, controls);
        }
    }
    if (batch.count > 0) {
        lay_on_targets(&batch, may_fire, controls);
    }
    // A game's turret may have no stops of its own.
    for (ef_crew *crew = brain->crews; crew < brain->crews + brain->crew_count; crew++) {
        if (!ef_has_full_traverse(crew->design)) {
            double *wanted = &controls[crew->index].turret_heading;
            *wanted = ef_within_traverse(crew->design, crew->tank.heading,
                                         isnan(*wanted) ? crew->tank.turret_heading : *wanted);
        }
    }
}
