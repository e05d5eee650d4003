#include "tank/brain/driver.h"

#include "crowd/navigator.h"
#include "crowd/yielding.h"
#include "tank/brain/engagement.h"
#include "tank/brain/perception.h"
#include "tank/brain/slots.h"

#define NEAR_ENOUGH 3.0 // Within this many radii, the tank counts as being at a place.
#define CREEP 0.025     // The radii that it goes in a second, while it lines up for an exact move.
#define STEERING_TIME 0.1 // It turns at the rate that would put it on course in this many seconds.

// These angles are in radians off its course.
#define ON_COURSE 1e-4  // It stops steering.
#define LINED_UP 0.2    // It keeps its speed.
#define PIVOT_ERROR 0.9 // It pivots on the spot.

typedef struct ef_driver {
    double course, speed; // What it wants until the next decision. The speed may be negative.
    ef_vec2 wanted_velocity;
    double run;     // How far it may drive on that course.
    ef_vec2 anchor; // Where it was when it last made progress.
} driver;

static const ef_field fields[] = {
    {EF_FIELD(driver, course, EF_REAL), 0, EF_ANY_ANGLE},
    {EF_FIELD(driver, speed, EF_REAL)},
    {EF_FIELD(driver, wanted_velocity, EF_REAL)},
    {EF_FIELD(driver, run, EF_REAL)},
    {EF_FIELD(driver, anchor, EF_REAL)},
};

const ef_layout ef_driver_layout = EF_TANK_LAYOUT("drivers", driver, fields);

// It stays true on arrival, when some of the platoon may still be on the road.
static bool has_been_sent(const ef_crew *crew) {
    const ef_route *route = &crew->platoon->route;
    return route->count > 0 || route->target >= 0 || route->escort >= 0;
}

static bool is_in_traffic(const ef_agent *agent, const ef_agent *other) {
    return ef_gives_way(agent) || agent->waits_for == other->index ||
           ef_is_in_lane(agent, agent->position);
}

// Whether two that are no friends must settle who goes first, or are doing so. Where there is room
// they only drive round each other.
static bool must_take_turns(const ef_agent *one, const ef_agent *other) {
    return has_been_sent(one->owner) && has_been_sent(other->owner) &&
           (is_in_traffic(one, other) || is_in_traffic(other, one));
}

static bool would_shoot(const ef_crew *crew, const ef_crew *other) {
    return ef_crew_is_armed(crew) && ef_may_engage(crew, other->index);
}

// A tank that waits aside for a platoon keeps it in mind, even from round a corner.
static bool waits_aside_for(const ef_agent *agent, const ef_agent *other) {
    return ef_is_yielding(agent) && ef_yields_to(agent)->convoy == other->convoy;
}

// Friends share roads. So do others that could not pass otherwise, unless either would shoot. An
// enemy counts only while it is seen or heard.
static ef_regard regard(const ef_agent *agent, const ef_agent *other) {
    const ef_crew *crew = agent->owner;
    const ef_crew *their = other->owner;
    if (ef_crew_is_enemy(crew, other->index, their->team)) {
        if (!ef_is_watching(crew->platoon->memory, other->index) &&
            !waits_aside_for(agent, other)) {
            return EF_UNNOTICED;
        }
        if (would_shoot(crew, their) || would_shoot(their, crew)) {
            return EF_STRANGER;
        }
    } else if (ef_crew_is_friend(crew, their->team)) {
        return EF_PARTNER;
    }
    return must_take_turns(agent, other) ? EF_PARTNER : EF_STRANGER;
}

static void note_waypoint(const ef_agent *agent, ef_vec2 point, int32_t number) {
    ef_crew_log(agent->owner, EF_NOTE_PATH, -1, point, number);
}

void ef_link_driver(ef_crew *crew) {
    ef_crowd *crowd = &crew->brain->crowd;
    crowd->regard = regard;
    crowd->note_waypoint = note_waypoint;
    ef_agent *agent = crew->agent;
    agent->radius = crew->radius;
    agent->margin = ef_path_margin(crew->design);
    agent->convoy = crew->platoon->members;
    agent->convoy_size = crew->platoon->count;
    agent->index = crew->index;
    agent->crowd = crowd;
    agent->owner = crew;
    agent->map = crew->map;
    agent->search = crew->search;
    ef_update_agent(crew);
}

bool ef_driver_is_near(const ef_crew *crew, ef_vec2 goal) {
    return ef_is_near_goal(crew->agent, goal, NEAR_ENOUGH * crew->radius) ||
           ef_driver_has_settled(crew, goal);
}

ef_vec2 ef_driver_wanted_velocity(const ef_crew *crew) {
    return crew->driver->wanted_velocity;
}

static void stand(ef_crew *crew, double face) {
    driver *own = crew->driver;
    own->course = isnan(face) ? crew->tank.heading : face;
    own->speed = 0;
    own->wanted_velocity = (ef_vec2){0, 0};
    crew->goal = EF_NOWHERE;
    if (ef_has_trait(crew->behavior, EF_ENDS_AT_ITS_GOAL)) {
        crew->behavior = EF_HOLDING;
    }
}

void ef_driver_let_go(ef_crew *crew) {
    ef_update_agent(crew);
    ef_reset_agent(crew->agent);
    stand(crew, EF_NAN);
}

static void head_along(ef_crew *crew, ef_motion motion, bool reverses) {
    driver *own = crew->driver;
    const ef_tank_design *design = crew->design;
    bool backs =
        design->reverse_speed > 0 &&
        (reverses || (motion.is_sidestep && ef_dot(motion.direction, ef_crew_facing(crew)) < 0));
    ef_vec2 nose = backs ? ef_scale(motion.direction, -1) : motion.direction;
    double speed = ef_min(motion.speed, backs ? design->reverse_speed : design->top_speed);
    own->course = ef_atan2(nose.y, nose.x);
    own->speed = backs ? -speed : speed;
    own->wanted_velocity = ef_scale(motion.direction, speed);
    own->run = motion.run;
    crew->goal = crew->agent->goal;
}

static void watch_progress(ef_crew *crew) {
    driver *own = crew->driver;
    // A slow tank is not stuck, nor one that is easing up to its goal.
    double pace = ef_min(ef_max(own->run, crew->radius), crew->design->top_speed);
    double stride =
        ef_min(crew->radius / 2, (own->speed == 0 ? crew->design->top_speed : pace) / 4);
    if (ef_is_absent(crew->goal) || ef_distance(crew->tank.position, own->anchor) >= stride) {
        own->anchor = crew->tank.position;
        crew->agent->stalled = 0;
    } else {
        bool pivots =
            own->speed != 0 && fabs(ef_wrap_angle(own->course - crew->tank.heading)) > LINED_UP;
        crew->agent->stalled += pivots ? 0 : crew->brain->clock->interval;
    }
}

static ef_request request_for(const ef_crew *crew, ef_order order) {
    const driver *own = crew->driver;
    const ef_agent *agent = crew->agent;
    const ef_platoon *platoon = crew->platoon;
    const ef_doctrine *doctrine = platoon->doctrine;
    bool rests = ef_is_absent(crew->goal) && agent->waits_for < 0 && !ef_gives_way(agent);
    return (ef_request){
        .goal = order.goal,
        .standoff = order.standoff,
        .pace = order.pace,
        .speed_limit = order.speed_limit,
        .course = own->speed == 0 ? ef_crew_facing(crew) : ef_normalize(own->wanted_velocity),
        .guide = order.in_file ? ef_leader_of(platoon)->agent : NULL,
        .has_slot = ef_has_trait(order.activity, EF_KEEPS_FORMATION),
        .is_exact = order.is_exact,
        .is_busy = ef_has_trait(order.activity, EF_HOLDS_GROUND) ||
                   (ef_has_trait(order.activity, EF_HOLDS_GROUND_AT_REST) && rests),
        .is_urgent = ef_crew_time(crew) < platoon->deployed_until,
        .follows = platoon->tactics->following,
        .takes_turns = platoon->tactics->right_of_way,
        .following = {doctrine->slow_at * crew->design->length,
                      doctrine->match_at * crew->design->length},
        .openings = {doctrine->narrow_width, doctrine->wait_distance, doctrine->clear_distance},
    };
}

void ef_driver_obey(ef_crew *crew, ef_order order) {
    watch_progress(crew);
    ef_agent *agent = crew->agent;
    agent->crowd->now = ef_crew_time(crew);
    agent->crowd->interval = crew->brain->clock->interval;
    ef_request request = request_for(crew, order);
    ef_motion motion = ef_move_agent(agent, &request);
    crew->behavior = agent->status == EF_AGENT_QUEUES      ? EF_QUEUEING
                     : agent->status == EF_AGENT_MAKES_WAY ? EF_MAKING_WAY
                                                           : (int32_t)order.activity;
    // A tank that is wedged among others has not broken down.
    if (motion.is_held_up) {
        ef_note_progress(&crew->motion, agent->crowd->now);
    }
    bool yields = ef_gives_way(agent);
    if (ef_has_goal(agent)) {
        head_along(crew, motion, order.reverses && !yields);
    } else {
        stand(crew, yields ? EF_NAN : order.face);
    }
}

void ef_driver_hold_course(ef_crew *crew, double heading, bool backs) {
    driver *own = crew->driver;
    const ef_tank_design *design = crew->design;
    backs &= design->reverse_speed > 0;
    own->course = isnan(heading) ? crew->tank.heading : ef_wrap_angle(heading + backs * EF_PI);
    own->speed = isnan(heading) ? 0 : (backs ? -design->reverse_speed : design->top_speed);
    own->run = EF_MAX_COORDINATE;
}

void ef_driver_steer(const ef_crew *crew, ef_controls *controls) {
    const driver *own = crew->driver;
    const ef_tank_design *design = crew->design;
    // It must not overshoot even if the next frame is a long one.
    double horizon = ef_max(STEERING_TIME, crew->brain->clock->long_frame);
    double error = ef_wrap_angle(own->course - crew->tank.heading);
    controls->steer =
        fabs(error) > ON_COURSE ? ef_clamp(error / (design->turn_rate * horizon), -1, 1) : 0;
    if (own->speed == 0) {
        return;
    }
    double share = ef_clamp((PIVOT_ERROR - fabs(error)) * (1 / (PIVOT_ERROR - LINED_UP)), 0, 1);
    double speed = ef_min(fabs(own->speed), own->run / horizon) * share;
    // It would swing wide of so near a goal if it drove before it was lined up.
    if (crew->agent->is_exact && fabs(error) > LINED_UP) {
        speed = ef_min(speed, CREEP * crew->radius);
    }
    controls->throttle = ef_clamp(
        own->speed < 0 ? -speed / design->reverse_speed : speed / design->top_speed, -1, 1);
}
