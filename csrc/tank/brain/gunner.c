#include "tank/brain/gunner.h"

#include "geometry/sight.h"
#include "tactics/armor.h"
#include "tactics/intercept.h"
#include "tank/brain/engagement.h"
#include "tank/brain/tracker.h"

#define AIM_TOLERANCE 0.02     // The gun fires within this many radians of the aim.
#define LAGGING_TOLERANCE 0.25 // The same, for a turret that lags.
#define GUARDED 0.95           // A crew that dodges turns by this share of its safe angle.
#define PATIENCE 1.0         // Seconds without a shot, after which a crew that dodges should move.
#define USABLE_ARC 0.7       // The hull turns to keep the aim within this share of the traverse.
#define HULL_LAYING_TIME 0.1 // It turns at the rate that would get it there in these seconds.
#define SAFETY_SPREAD 1.5    // Friends must be clear by this many deviations of the aim.
#define SOUND_ERROR 0.06     // Radians of extra aim error, at an enemy that is only heard.

static const ef_field fields[] = {
    {EF_FIELD(ef_gunner, mark, EF_REAL), EF_MAYBE_NAN},
    {EF_FIELD(ef_gunner, mark_velocity, EF_REAL), 0, EF_ANY_PLACE},
    {EF_FIELD(ef_gunner, aim, EF_REAL), EF_RECORDED | EF_MAYBE_NAN},
    {EF_FIELD(ef_gunner, error, EF_REAL), EF_MAYBE_NAN, EF_ANY_ANGLE},
    {EF_FIELD(ef_gunner, watch_heading, EF_REAL), EF_MAYBE_NAN, EF_ANY_ANGLE},
    {EF_FIELD(ef_gunner, laid_at, EF_REAL), EF_MAYBE_NAN, EF_ANY_ANGLE},
    {EF_FIELD(ef_gunner, answer_heading, EF_REAL), 0, EF_ANY_ANGLE},
    {EF_FIELD(ef_gunner, answer_until, EF_REAL)},
    {EF_FIELD(ef_gunner, off_aim, EF_REAL), EF_MAYBE_NAN},
    {EF_FIELD(ef_gunner, ready_at, EF_REAL)},
    {EF_FIELD(ef_gunner, loaded_at, EF_REAL)},
    {EF_FIELD(ef_gunner, engaged_at, EF_REAL)},
    {EF_FIELD(ef_gunner, shotless, EF_REAL)},
    {EF_FIELD(ef_gunner, aims_high, EF_FLAG)},
    {EF_FIELD(ef_gunner, holds_fire, EF_FLAG)},
    {EF_FIELD(ef_gunner, pulled_trigger, EF_FLAG)},
    {EF_FIELD(ef_gunner, covers_threat, EF_FLAG)},
};

const ef_layout ef_gunner_layout = EF_TANK_LAYOUT("gunners", ef_gunner, fields);

void ef_gunner_let_go(ef_crew *crew) {
    ef_gunner *own = crew->gunner;
    crew->target = -1;
    own->mark = own->aim = EF_NOWHERE;
    own->mark_velocity = (ef_vec2){0, 0};
    own->watch_heading = own->laid_at = EF_NAN;
    own->shotless = 0;
    own->holds_fire = own->covers_threat = false;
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

void ef_gunner_catch_up(ef_crew *crew, double dt, const ef_unit *told, unsigned has) {
    ef_gunner *own = crew->gunner;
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
    ef_gunner *own = crew->gunner;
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
    const ef_gunner *own = crew->gunner;
    double time = fabs(turn) / crew->design->turn_rate;
    return !crew->manual &&
           (is_standing(crew) || (ef_has_trait(crew->behavior, EF_HALTS_TO_FIRE) &&
                                  own->shotless == 0 && reaches(crew, own->aim) &&
                                  ef_may_shoot(crew) && time < crew->design->reload_time / 2 &&
                                  ef_gunner_reload_left(crew) <= time + HULL_LAYING_TIME));
}

// Brings the aim within the gun's arc. The hull leads a moving aim, or it would always trail it.
static void lay_by_hull(ef_crew *crew, ef_controls *controls) {
    ef_gunner *own = crew->gunner;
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
    ef_gunner *own = crew->gunner;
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
        ef_gunner *own = crew->gunner;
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
        batch.rows[row].lead = ef_gunner_lead(crew);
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
