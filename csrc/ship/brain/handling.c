// Flies a ship as it really handles. Its rates are declared, but its delays are not: the pilot
// learns those from how the ship answers the stick.
#include "ship/brain/ghost.h"

#define FEEL_SECONDS 20.0 // What a pilot has felt fades over about this long.
#define LONGEST_LAG 1.0
#define LONGEST_DRIFT 5.0

static double delay_of(const double sums[2], double most) {
    return sums[1] > 0 ? ef_clamp(sums[0] / sums[1], 0, most) : 0;
}

ef_handling ef_handling_of(const ef_pilot *pilot, const ef_pilot *judge) {
    const ef_flight_model *model = &pilot->design->model;
    const ef_ship_feel *feel = &judge->plan->feel;
    return (ef_handling){ef_yaw_rate_of(model),
                         model->turn_rate,
                         model->roll_rate,
                         model->acceleration,
                         delay_of(feel->lag, LONGEST_LAG),
                         delay_of(feel->drift, LONGEST_DRIFT)};
}

static void add_sample(double sums[2], double shortfall, double change, double dt) {
    double kept = FEEL_SECONDS / (FEEL_SECONDS + dt);
    sums[0] = ef_clamp(kept * sums[0] + shortfall * dt, -EF_LARGEST_STATE, EF_LARGEST_STATE);
    sums[1] = ef_clamp(kept * sums[1] + change, -EF_LARGEST_STATE, EF_LARGEST_STATE);
}

// A quantity with a delay T follows its goal as T * change / dt = goal - value. So T is the ratio
// of the two sides, each summed over many frames along the way in which it was being pushed.
void ef_feel_ship(ef_pilot *pilot, double dt) {
    ef_ship_feel *feel = &pilot->plan->feel;
    const ef_axes *axes = &pilot->axes;
    ef_vec3 velocity = pilot->ship->velocity;
    ef_vec3 swing = ef_vec3_sub(axes->nose, feel->nose);
    ef_vec3 gained = ef_vec3_sub(velocity, feel->velocity);
    if (!(dt > 1e-9)) {
        return;
    }
    // A long frame, or a ship that was put elsewhere, shows nothing.
    if (dt < 0.5 && ef_vec3_dot(swing, swing) < 1) {
        ef_vec3 rates = {ef_vec3_dot(swing, axes->right), ef_vec3_dot(swing, axes->up),
                         ef_vec3_dot(feel->up, axes->right)};
        rates = ef_vec3_scale(rates, 1 / dt);
        if (pilot->squadron && !pilot->manual) {
            ef_vec3 push = ef_vec3_sub(feel->commanded, feel->rates);
            push.z = 0; // A ship may level its own wings.
            add_sample(feel->lag, ef_vec3_dot(ef_vec3_sub(feel->commanded, rates), push),
                       ef_vec3_dot(ef_vec3_sub(rates, feel->rates), push), dt);
            ef_vec3 turning = ef_vec3_across(ef_vec3_scale(swing, 1 / dt), axes->nose);
            add_sample(feel->drift, -ef_vec3_dot(velocity, turning), ef_vec3_dot(gained, turning),
                       dt);
        }
        feel->rates = rates;
        // Smoothing over a few frames keeps a jolt from throwing everyone's aim.
        ef_vec3 jerk = ef_vec3_sub(ef_vec3_scale(gained, 1 / dt), feel->acceleration);
        feel->acceleration =
            ef_vec3_limit(ef_vec3_step(feel->acceleration, jerk, dt / (dt + 0.05)), 1e18);
    } else {
        feel->rates = feel->acceleration = EF_ZERO3;
    }
    feel->nose = axes->nose;
    feel->up = axes->up;
    feel->velocity = velocity;
}

static double share_of(double rate, double most) {
    return most > 0 ? ef_clamp(rate / most, -1, 1) : 0;
}

void ef_steer(ef_pilot *pilot, ef_vec3 direction, ef_vec3 sweep, double speed) {
    const ef_flight_model *model = &pilot->design->model;
    ef_handling handling = ef_handling_of(pilot, pilot);
    ef_ghost ship = {.nose = ef_splat3(pilot->axes.nose),
                     .up = ef_splat3(pilot->axes.up),
                     .rates = ef_splat3(pilot->plan->feel.rates)};
    // To settle in less than a frame or two would overshoot.
    double settling = ef_max(0.08, 1.6 * pilot->brain->clock->long_frame);
    ef_vec3 rates = ef_lane3(
        ef_steering(&ship, &handling, ef_splat3(direction), ef_splat3(sweep), settling), 0);
    pilot->plan->feel.commanded = rates;
    bool boosts = speed > model->top_speed && model->boost_factor > 1;
    pilot->stick = (ef_stick){
        share_of(rates.x, ef_yaw_rate_of(model)), share_of(rates.y, model->turn_rate),
        share_of(rates.z, model->roll_rate),
        ef_throttle_for(pilot->design, boosts ? speed / model->boost_factor : speed), boosts};
}
