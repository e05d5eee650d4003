#include "tank/brain/progress.h"

#include "crowd/navigator.h"
#include "tactics/armor.h"
#include "tank/brain/firing_spots.h"
#include "tank/brain/restraint.h"
#include "tank/damage.h"

#define STUCK_TIME 3.0   // Seconds.
#define LEAST_EFFORT 0.1 // Less throttle or steering than this may leave a sound tank still.
#define LEAST_TURN 0.05  // Radians.

#define PATIENCE 4.0  // Seconds, beyond what one shot and one stay in cover take.
#define BAN_TIME 30.0 // Seconds for which an enemy is first let be, after a try that got nowhere.
#define NEW_PLACE 6.0 // An enemy that has moved this many radii is judged afresh.

void ef_watch_motion(ef_crew *crew) {
    const ef_unit *tank = &crew->tank;
    const ef_tank_design *design = crew->design;
    double now = ef_crew_time(crew);
    double moved = ef_distance(tank->position, crew->moved_to);
    if (crew->is_stuck) {
        crew->is_stuck = moved < crew->radius && !crew->manual;
        ef_note_progress(&crew->motion, now);
        return;
    }
    double speed = crew->throttle < 0 ? design->reverse_speed : design->top_speed;
    // A game may move a unit along `wanted_velocity` without ever turning it.
    bool has_answered =
        moved > ef_min(crew->radius / 8, ef_min(speed, design->acceleration) * LEAST_EFFORT) ||
        (fabs(crew->throttle) <= LEAST_EFFORT &&
         (fabs(crew->steer) * design->turn_rate < LEAST_EFFORT ||
          fabs(ef_wrap_angle(tank->heading - crew->turned_to)) > LEAST_TURN));
    // One that is pressed against another tank is the crowd's to free.
    if (has_answered || crew->agent->waits_for >= 0) {
        crew->moved_to = tank->position;
        crew->turned_to = tank->heading;
        ef_note_progress(&crew->motion, now);
    }
    crew->is_stuck = ef_has_stalled(&crew->motion, now, STUCK_TIME);
}

void ef_judge_contacts_again(ef_platoon *platoon) {
    for (int row = 0; row < platoon->memory.row_count; row++) {
        ef_judgement *judgement = &platoon->memory.contacts[row].judgement;
        // One that was tried in vain waits for its time, or every door would send the platoon back.
        judgement->judged_at.x = judgement->ban.count ? judgement->judged_at.x : EF_NAN;
    }
}

// Whether the crew's shells can get through the plate that faces it, at the best angle, or reach
// the engine.
static bool can_harm(const ef_crew *crew, const ef_crew *enemy) {
    const ef_tank_design *armor = enemy->design;
    const ef_unit *tank = &enemy->tank;
    ef_shape hull =
        ef_make_box(tank->position, (ef_vec2){armor->length, armor->width}, tank->heading);
    ef_vec2 local = ef_unrotate(ef_sub(crew->tank.position, tank->position), hull.axis);
    ef_vec2 normal = fabs(local.y) > fabs(local.x) ? ef_perpendicular(hull.axis)
                                                   : ef_scale(hull.axis, local.x < 0 ? -1 : 1);
    double setback = (1 - armor->engine_share) / 2; // To the middle of the engine.
    ef_blow blow = {.point = ef_weakpoint(tank->position, tank->heading, armor->length, setback),
                    .normal = normal,
                    .direction = ef_scale(normal, -1),
                    .high = crew->platoon->tactics->weakpoint,
                    .damage = 1,
                    .penetration = crew->design->penetration};
    return ef_strike_hull(NULL, &hull, armor, &blow).damage > 0;
}

// A miss is progress, but a shot that could have done no harm is none.
static bool has_fired_in_earnest(const ef_crew *crew) {
    return crew->tank.fired &&
           (crew->target < 0 || can_harm(crew, &crew->brain->crews[crew->target]));
}

static bool is_being_shot(const ef_platoon *platoon, int32_t enemy) {
    for (int32_t member = 0; enemy >= 0 && member < platoon->count; member++) {
        if (platoon->crews[member]->target == enemy &&
            has_fired_in_earnest(platoon->crews[member])) {
            return true;
        }
    }
    return false;
}

bool ef_has_way_to(const ef_crew *crew, ef_vec2 place) {
    return ef_are_connected(crew->map, ef_crew_origin(crew),
                            ef_nearest_free(crew->map, place, EF_INF));
}

static void set_given_up(ef_contact *contact, const ef_crew *leader) {
    ef_judgement *own = &contact->judgement;
    bool is_given_up = own->is_cut_off || ef_is_ruled_out(&own->ban, ef_crew_time(leader));
    if (is_given_up && !own->is_given_up && ef_crew_is_armed(leader)) {
        ef_crew_log(leader, EF_GAVE_UP, contact->unit, ef_xy(contact->position), 0);
    } else if (!is_given_up && own->is_given_up) {
        own->known_since = ef_crew_time(leader);
    }
    own->is_given_up = is_given_up;
}

static void judge(ef_contact *contact, ef_crew *leader) {
    ef_judgement *own = &contact->judgement;
    ef_vec2 enemy = ef_xy(contact->position);
    double moved = ef_distance(enemy, ef_xy(own->judged_at));
    if (is_being_shot(leader->platoon, contact->unit)) {
        own->is_cut_off = false;
        own->ban.until = 0;
    } else if (!(moved < NEW_PLACE * leader->radius)) {
        own->is_cut_off = ef_crew_is_armed(leader) && !ef_has_way_to(leader, enemy) &&
                          !ef_could_shoot_from_somewhere(leader, enemy);
        // An enemy that keeps moving, and is never got at, must not hold the platoon for ever.
        own->ban.until = own->ban.count > 2 ? own->ban.until : 0;
        own->judged_at = contact->position;
    }
    set_given_up(contact, leader);
}

// Whether this tank has neither fired nor got nearer to the enemy for too long.
static bool has_stalled(ef_crew *crew, const ef_threats *threats, double *patience) {
    const ef_tank_design *design = crew->design;
    double now = ef_crew_time(crew);
    if (threats->count == 0 || has_fired_in_earnest(crew)) {
        ef_note_progress(&crew->pursuit, now);
    } else if (ef_crew_is_armed(crew) && !ef_is_absent(crew->goal)) {
        ef_vec2 enemy = ef_nearest_threat(threats, crew->goal);
        double left = ef_remaining_distance(crew->agent) + ef_distance(crew->goal, enemy);
        ef_note_distance_left(&crew->pursuit, now, left, crew->radius);
    }
    *patience = PATIENCE + crew->skill->reaction_time + crew->platoon->doctrine->shelter_time +
                ef_min(design->reload_time, BAN_TIME) + EF_PI / design->turn_rate +
                ef_crew_driving_time(crew, ef_crew_can_move(crew) ? crew->radius : 0);
    return ef_has_stalled(&crew->pursuit, now, *patience);
}

void ef_watch_pursuit(ef_platoon *platoon, ef_crew *leader) {
    // A player decides for itself, and a platoon that cannot move has nothing else to do.
    if (leader->manual || !ef_crew_can_move(leader)) {
        return;
    }
    // An unarmed leader goes on with its orders, so the first tank with a gun leads the fight.
    for (int32_t member = 0; member < platoon->count && !ef_crew_is_armed(leader); member++) {
        ef_crew *crew = platoon->crews[member];
        leader = ef_crew_is_alive(crew) && ef_crew_is_armed(crew) ? crew : leader;
    }
    double now = ef_crew_time(leader);
    ef_contact *contacts = platoon->memory.contacts;
    for (int row = 0; row < platoon->memory.row_count; row++) {
        if (ef_is_recent(&contacts[row], now, platoon->doctrine->engaged_time)) {
            judge(&contacts[row], leader);
        }
    }
    // To leave an enemy alone as ordered is no failure.
    ef_threats threats;
    ef_find_fair_threats(leader, &threats, &(ef_threats){0});
    bool all_stalled = true;
    double patience = 0;
    for (int32_t member = 0; member < platoon->count; member++) {
        ef_crew *crew = platoon->crews[member];
        all_stalled &= !ef_crew_is_alive(crew) || has_stalled(crew, &threats, &patience);
    }
    for (int row = 0; all_stalled && row < platoon->memory.row_count; row++) {
        ef_contact *contact = &contacts[row];
        // An enemy that has only just turned up gets its own try.
        if (!isnan(contact->time) && !contact->judgement.is_given_up &&
            now - contact->judgement.known_since > patience && ef_may_pursue(leader, contact)) {
            ef_rule_out(&contact->judgement.ban, now, BAN_TIME);
            contact->judgement.judged_at = contact->position;
            set_given_up(contact, leader);
        }
    }
}
