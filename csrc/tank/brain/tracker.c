#include "tank/brain/tracker.h"

enum { RINGS = 8, OBSERVATIONS = 96, BINS = 41, MOST_MISSES = 16 };

#define WIDEST_SLIP 2.0    // The bins cover this much to either side.
#define RING_INTERVAL 0.35 // Seconds between virtual shots.
#define PRIOR 0.5          // The plain lead counts as this many observations.
#define REAL_SHOT 6        // A real shot counts as this many, since targets react to it.
#define OTHER_TARGET 0.5   // What another tank did counts for this much.
#define FADING 0.985       // Each new observation multiplies the older ones' weights by this.

// What the target was doing as a shell left. Speeds are shares of its top speed.
typedef struct {
    double speed, acceleration; // Along its hull.
    double crossing;            // From 0 if it faces the gun or away, to 1 if it is side on.
    double flight_time;
} target_motion;

// A slip is the distance from the plain lead's point toward the target's nose, across the line of
// fire. Its unit is how far the target could drive in the shell's flight.
typedef struct ef_observation {
    target_motion when;
    double slip, weight;
    int32_t target;
} observation;

// A tank has RINGS adjacent rows. The first holds the target's current motion, which new rings
// copy.
typedef struct ef_ring {
    target_motion when;
    ef_vec2 origin, direction; // Of a shell aimed with the plain lead.
    ef_vec2 offset;            // From the target's centre to the mark.
    double left_at;            // NaN for a free row.
    double slip_per_radian, correction;
    int32_t target;
    bool is_real;
} ring;

#define MOTION(row, member) {EF_FIELD(row, when.member, EF_REAL)}
#define MOTION_FIELDS(row)                                                                         \
    MOTION(row, speed), MOTION(row, acceleration), MOTION(row, crossing), MOTION(row, flight_time)

static const ef_field observation_fields[] = {
    MOTION_FIELDS(observation),
    {EF_FIELD(observation, slip, EF_REAL), 0, -WIDEST_SLIP, WIDEST_SLIP},
    {EF_FIELD(observation, weight, EF_REAL), 0, 0, 100},
    {EF_FIELD(observation, target, EF_INT), EF_TANK_OR_NONE},
};

static const ef_field ring_fields[] = {
    MOTION_FIELDS(ring),
    {EF_FIELD(ring, origin, EF_REAL)},
    {EF_FIELD(ring, direction, EF_REAL), 0, EF_UNIT_LENGTH},
    {EF_FIELD(ring, offset, EF_REAL)},
    {EF_FIELD(ring, left_at, EF_REAL), EF_MAYBE_NAN},
    {EF_FIELD(ring, slip_per_radian, EF_REAL)},
    {EF_FIELD(ring, correction, EF_REAL), 0, EF_ANY_ANGLE},
    {EF_FIELD(ring, target, EF_INT), EF_TANK_OR_NONE},
    {EF_FIELD(ring, is_real, EF_FLAG)},
};

typedef struct ef_tracker {
    double imagined_at;
    int32_t misses;
} tracker;

static const ef_field tracker_fields[] = {
    {EF_FIELD(tracker, imagined_at, EF_REAL)},
    {EF_FIELD(tracker, misses, EF_INT), 0, 0, MOST_MISSES},
};

const ef_layout ef_tracker_layout = EF_TANK_LAYOUT("trackers", tracker, tracker_fields);
const ef_layout ef_ring_layout = EF_CHILD_LAYOUT("rings", ring, ring_fields, "roster", RINGS);
const ef_layout ef_observation_layout =
    EF_CHILD_LAYOUT("observations", observation, observation_fields, "platoons", OBSERVATIONS);

static double top_speed_of(const ef_crew *crew, int32_t target) {
    return ef_max(crew->brain->crews[target].design->top_speed, crew->radius / 32);
}

// The new observation replaces the one with the least weight.
static void remember(const ef_crew *crew, observation news) {
    observation *all = crew->platoon->observations;
    observation *weakest = all;
    for (observation *each = all; each < all + OBSERVATIONS; each++) {
        each->weight *= FADING;
        weakest = each->weight < weakest->weight ? each : weakest;
    }
    *weakest = news;
}

static void close_ring(ef_crew *crew, ring *own) {
    const ef_contact *contact = ef_find_contact(crew->platoon->memory, own->target);
    double speed = crew->design->shell_speed;
    double age = ef_crew_time(crew) - own->left_at;
    if (!contact || !contact->is_watched) {
        own->left_at = age > own->when.flight_time ? EF_NAN : own->left_at;
        return;
    }
    double late = age - ef_distance(own->origin, ef_xy(contact->position)) / speed;
    if (late < 0) {
        return;
    }
    ef_vec2 then =
        ef_advance(ef_add(ef_xy(contact->position), own->offset), ef_xy(contact->velocity), -late);
    ef_vec2 local = ef_unrotate(ef_sub(then, own->origin), own->direction);
    double angle = ef_atan2(local.y, local.x);
    own->left_at = EF_NAN;
    if (own->is_real) {
        const ef_tank_design *design = crew->brain->crews[own->target].design;
        ef_shape hull = ef_make_box(ef_sub(then, own->offset),
                                    (ef_vec2){design->length, design->width}, contact->heading);
        ef_vec2 way = ef_rotate(own->direction, ef_direction(own->correction));
        bool missed = !ef_line_touches(
            &hull, (ef_line){own->origin, ef_advance(own->origin, way, 2 * speed * age), 0});
        crew->tracker->misses =
            (int32_t)ef_clamp(crew->tracker->misses + (missed ? 1 : -2), 0, MOST_MISSES);
    }
    if (crew->skill->adapt) {
        double slip = ef_clamp(angle * own->slip_per_radian, -WIDEST_SLIP, WIDEST_SLIP);
        remember(crew, (observation){own->when, slip, own->is_real ? REAL_SHOT : 1, own->target});
    }
}

// If no row is free, a real shot replaces a virtual one.
static void open_ring(ef_crew *crew, ef_vec2 aim, bool is_real) {
    ring *rings = crew->rings;
    ring *row = NULL;
    for (ring *each = rings + 1; each < rings + RINGS; each++) {
        row = isnan(each->left_at) || (!row && is_real && !each->is_real) ? each : row;
    }
    if (row && rings[0].target >= 0) {
        *row = rings[0];
        row->origin = crew->tank.position;
        row->direction = ef_normalize(ef_sub(aim, row->origin));
        row->left_at = ef_crew_time(crew);
        row->is_real = is_real;
    }
}

static double similarity(const target_motion *a, const target_motion *b) {
    double speed = (a->speed - b->speed) * 4;
    double acceleration = (a->acceleration - b->acceleration) * 0.8;
    double crossing = (a->crossing - b->crossing) * 3;
    double flight = (a->flight_time - b->flight_time) * 2;
    double spread =
        1 + speed * speed + acceleration * acceleration + crossing * crossing + flight * flight;
    return 1 / (spread * spread);
}

// The slip that would have hit the most, for a hull that is `half_width` wide in the same unit.
static double best_slip(const ef_crew *crew, const ring *now, double half_width) {
    const double bin_width = 2 * WIDEST_SLIP / (BINS - 1);
    double weights[BINS] = {[BINS / 2] = PRIOR};
    double sums[BINS] = {0};
    const observation *all = crew->platoon->observations;
    for (const observation *each = all; each < all + OBSERVATIONS; each++) {
        double weight = each->weight * similarity(&each->when, &now->when) *
                        (each->target == now->target ? 1 : OTHER_TARGET);
        int bin = (int)((each->slip + WIDEST_SLIP) / bin_width + 0.5);
        weights[bin] += weight;
        sums[bin] += weight * each->slip;
    }
    int width = 1 + (int)ef_min(2 * half_width / bin_width, BINS - 1);
    double most = 0;
    double slip = 0;
    for (int first = 0; first + width <= BINS; first++) {
        double weight = 0;
        double sum = 0;
        for (int bin = first; bin < first + width; bin++) {
            weight += weights[bin];
            sum += sums[bin];
        }
        slip = weight > most ? sum / weight : slip;
        most = ef_max(weight, most);
    }
    return slip;
}

static void note_motion(ef_crew *crew, const ef_contact *target) {
    ring *now = &crew->rings[0];
    double top_speed = top_speed_of(crew, target->unit);
    ef_vec2 facing = ef_direction(target->heading);
    ef_vec2 offset = ef_sub(ef_xy(target->position), crew->tank.position);
    double speed = ef_clamp(ef_dot(ef_xy(target->velocity), facing) / top_speed, -2, 2);
    double crossing = ef_cross(ef_normalize(offset), facing);
    double change = now->target == target->unit ? speed - now->when.speed : 0;
    now->when = (target_motion){speed, ef_clamp(change / crew->brain->clock->interval, -4, 4),
                                fabs(crossing), ef_length(offset) / crew->design->shell_speed};
    now->slip_per_radian = copysign(crew->design->shell_speed / top_speed, crossing);
    now->correction = now->target == target->unit ? now->correction : 0;
    now->target = target->unit;
}

void ef_tracker_watch(ef_crew *crew, const ef_contact *target, ef_vec2 mark) {
    for (ring *each = crew->rings + 1; each < crew->rings + RINGS; each++) {
        if (!isnan(each->left_at) && each->target >= 0) {
            close_ring(crew, each);
        }
    }
    ring *now = &crew->rings[0];
    if (!target) {
        now->target = -1;
        now->correction = 0;
        return;
    }
    note_motion(crew, target);
    now->offset = ef_sub(mark, ef_xy(target->position));
}

double ef_tracker_correction(const ef_crew *crew) {
    return crew->rings[0].correction;
}

void ef_tracker_note_shot(ef_crew *crew, ef_vec2 aim) {
    open_ring(crew, aim, true);
}

void ef_tracker_adapt(ef_crew *crew, ef_vec2 aim, bool is_about_to_fire) {
    ring *now = &crew->rings[0];
    if (ef_crew_time(crew) >= crew->tracker->imagined_at + RING_INTERVAL) {
        crew->tracker->imagined_at = ef_crew_time(crew);
        open_ring(crew, aim, false);
    }
    if (is_about_to_fire && now->target >= 0) {
        double reach = top_speed_of(crew, now->target) * now->when.flight_time;
        double slip = best_slip(crew, now, 0.7 * crew->brain->crews[now->target].radius / reach);
        now->correction = ef_clamp(slip / now->slip_per_radian, -1, 1);
    }
}

int ef_tracker_misses(const ef_crew *crew) {
    return crew->tracker->misses;
}
