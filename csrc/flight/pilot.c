#include "flight/pilot.h"

#include "flight/dodge.h"
#include "geometry/cone.h"

// What one stage hands to the next.
typedef struct {
    ef_wide2 spoke; // From the orbit's center toward the steering point.
    ef_wide_axes axes;
    ef_wide3 offset; // To the target.
    ef_wide distance;
    ef_wide3 local;        // The steering point in the ship's frame.
    ef_wide neutral;       // The stick to give if the steering point is NaN.
    ef_wide2 error, nudge; // (yaw, pitch)
    ef_wide level, threat;
} plan;

typedef struct {
    size_t rows;
    ef_pursuits in;
    ef_column phase, drift;
    ef_rock_groups rocks;
    ef_piloting out;
    ef_wide_settings settings;
    ef_wide_cone gate;
    ef_wide2 avoid_edge;
} batch;

EF_INLINE void advance_phase(const batch *job, ef_lanes at, plan *next) {
    const ef_wide *set = job->settings.value;
    ef_wide rate = set[EF_PILOT_ANGULAR_VELOCITY];
    ef_wide phase = ef_load(job->phase, at) + rate * set[EF_PILOT_DT];
    ef_store(job->out.phase, at, phase);
    next->spoke = ef_wide_direction(phase + set[EF_PILOT_LOOK_AHEAD] * rate);
}

// How much of the way from the target out to the orbit the steering point lies.
EF_INLINE ef_wide orbit_share(const ef_wide *set, ef_wide distance) {
    ef_wide range = set[EF_PILOT_GUN_RANGE];
    ef_wide inner = set[EF_PILOT_FULL_BLEND] * range;
    ef_wide share = ef_wide_max((distance - inner) / (range - inner), ef_splat(0));
    return ef_select((distance < range) & (set[EF_PILOT_BLEND] != 0.0), share, ef_splat(1));
}

static void dodge(const batch *job, ef_lanes at, plan *next) {
    const ef_wide_axes *axes = &next->axes;
    ef_wide3 position = ef_load3(job->in.position, at);
    const ef_wide *set = job->settings.value;
    ef_wide_observer query = {position, *axes, job->avoid_edge, set[EF_PILOT_AVOID_RANGE],
                              set[EF_PILOT_AVOID_CLEARANCE]};
    ef_wide worst = ef_splat(0);
    ef_wide3 worst_center = position;
    for (size_t i = 0; i < job->rocks.count; i++) {
        ef_wide3 center = ef_load3(ef_offset(job->rocks.centers, 3 * i), at);
        ef_wide3 half = ef_load3(ef_offset(job->rocks.half_extents, 3 * i), at);
        ef_wide threat = ef_rock_threat(&query, center, half);
        worst_center = ef_select3(threat > worst, center, worst_center);
        worst = ef_wide_max(threat, worst);
    }
    ef_wide3 local = ef_wide_to_local(axes, ef_wide3_sub(worst_center, position));
    ef_wide aside = ef_wide_sqrt(local.x * local.x + local.y * local.y);
    // Every way is away from a rock dead ahead, so pull up.
    ef_mask ahead = aside == 0.0;
    ef_wide strength = set[EF_PILOT_AVOID_STRENGTH] * worst;
    next->nudge.x = strength * ef_select(ahead, ef_splat(0), -local.x / aside);
    next->nudge.y = strength * ef_select(ahead, ef_splat(1), -local.y / aside);
    next->threat = worst;
}

EF_INLINE void look(const batch *job, ef_lanes at, plan *next) {
    ef_wide3 position = ef_load3(job->in.position, at);
    next->axes = ef_wide_axes_of(ef_load_quat(job->in.orientation, at));
    next->offset = ef_wide3_sub(ef_load3(job->in.target, at), position);
    next->distance = ef_wide_sqrt(ef_wide3_dot(next->offset, next->offset));
    next->neutral = ef_neutral_stick(position, &next->axes);
}

EF_INLINE ef_mask is_in_gate(const batch *job, const plan *next) {
    const ef_wide *set = job->settings.value;
    ef_wide distance = next->distance;
    // Most targets fail this cheap test of the cosine, which leaves ample room for rounding.
    ef_wide along = ef_wide3_dot(next->axes.nose, next->offset);
    ef_mask likely = (distance <= set[EF_PILOT_GUN_RANGE]) & (distance > set[EF_PILOT_MIN_RANGE]) &
                     (along >= (job->gate.edge.x - 1e-6) * distance);
    if (!ef_any(likely)) {
        return likely;
    }
    return likely & ef_wide_in_cone_3d(job->gate, next->axes.nose, next->offset);
}

EF_INLINE void aim(const batch *job, ef_lanes at, plan *next) {
    const ef_wide *set = job->settings.value;
    ef_wide distance = next->distance;
    ef_store_mask(job->out.fire, at, is_in_gate(job, next));

    ef_wide radius = set[EF_PILOT_ORBIT_RADIUS];
    ef_wide3 orbit = {radius * next->spoke.x, set[EF_PILOT_ORBIT_HEIGHT], radius * next->spoke.y};
    orbit = ef_wide3_scale(orbit, orbit_share(set, distance));
    if (job->out.steering_point) {
        ef_wide3 point = ef_wide3_add(ef_load3(job->in.target, at), orbit);
        ef_store_point(job->out.steering_point, at, point, 3);
    }
    ef_wide3 course = ef_wide3_add(next->offset, orbit);
    if (job->drift.data) {
        ef_wide length = ef_wide_sqrt(ef_wide3_dot(course, course));
        course = ef_wide3_add(course, ef_wide3_scale(ef_load3(job->drift, at), length));
    }
    next->local = ef_wide_to_local(&next->axes, course);
    if (job->rocks.count) {
        dodge(job, at, next);
    } else {
        next->nudge = (ef_wide2){ef_splat(0), ef_splat(0)};
        next->threat = ef_splat(0);
    }
}

EF_INLINE void store_stick(double *out, ef_lanes at, const plan *made, ef_wide stick) {
    stick = ef_wide_clamp(stick, ef_splat(-1), ef_splat(1));
    ef_store(out, at, ef_select(ef_wide_isnan(made->local.z), made->neutral, stick));
}

EF_INLINE void steer(const batch *job, ef_lanes at, const plan *made) {
    const ef_wide *set = job->settings.value;
    ef_wide bank = made->error.x + set[EF_PILOT_DODGE_BANK] * made->nudge.x;
    ef_wide braking = set[EF_PILOT_AVOID_BRAKE] * made->threat;
    store_stick(job->out.yaw, at, made, set[EF_PILOT_TURN_GAIN] * made->error.x + made->nudge.x);
    store_stick(job->out.pitch, at, made, set[EF_PILOT_TURN_GAIN] * made->error.y + made->nudge.y);
    store_stick(job->out.roll, at, made, 0.0 - set[EF_PILOT_BANK_GAIN] * bank);
    store_stick(job->out.throttle, at, made, set[EF_PILOT_THROTTLE] * (1.0 - braking));
}

static void aim_cones(batch *job) {
    ef_wide gate_width = 2.0 * job->settings.value[EF_PILOT_FIRE_ANGLE];
    job->gate = ef_make_cone(gate_width, ef_splat(EF_INF));
    job->avoid_edge = ef_wide_direction(job->settings.value[EF_PILOT_AVOID_ANGLE]);
}

// Flies `count` SIMD groups of `lanes` rows each, starting at `row`.
EF_INLINE void fly_run(batch *job, size_t row, size_t count, size_t lanes) {
    const unsigned cone_angles = 1U << EF_PILOT_FIRE_ANGLE | 1U << EF_PILOT_AVOID_ANGLE;
    plan plans[EF_RUN];
    for (size_t i = 0; i < count; i++) {
        advance_phase(job, ef_load_settings(&job->settings, row, i, lanes), &plans[i]);
    }
    for (size_t i = 0; i < count; i++) {
        look(job, (ef_lanes){row + i * EF_WIDTH, lanes}, &plans[i]);
    }
    for (size_t i = 0; i < count; i++) {
        ef_lanes at = ef_load_settings(&job->settings, row, i, lanes);
        if (job->settings.varying & cone_angles) {
            aim_cones(job);
        }
        aim(job, at, &plans[i]);
    }
    for (size_t i = 0; i < count; i++) {
        ef_wide3 d = plans[i].local;
        ef_prefetch_pursuits(&job->in, job->rows + row + i * EF_WIDTH);
        plans[i].level = ef_wide_sqrt(d.x * d.x + d.z * d.z);
        plans[i].error.x = ef_wide_atan2(d.x, -d.z);
    }
    for (size_t i = 0; i < count; i++) {
        plans[i].error.y = ef_wide_atan2(plans[i].local.y, plans[i].level);
    }
    for (size_t i = 0; i < count; i++) {
        steer(job, ef_load_settings(&job->settings, row, i, lanes), &plans[i]);
    }
}

void ef_orbit_pilot(size_t rows, const ef_pursuits *pursuits, ef_column phase, ef_column drift,
                    const ef_rock_groups *rocks, const ef_column settings[EF_PILOT_SETTINGS],
                    ef_piloting out) {
    batch job = {rows, *pursuits, phase, drift, *rocks, out};
    ef_open_settings(&job.settings, settings, EF_PILOT_SETTINGS);
    aim_cones(&job);
    size_t whole = rows / EF_WIDTH;
    for (size_t done = 0; done < whole; done += EF_RUN) {
        fly_run(&job, done * EF_WIDTH, ef_min_size(EF_RUN, whole - done), EF_WIDTH);
    }
    if (rows % EF_WIDTH) {
        fly_run(&job, whole * EF_WIDTH, 1, rows % EF_WIDTH);
    }
}
