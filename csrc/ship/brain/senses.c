// What a squadron knows. A pilot sees all round, as far as its sensors reach and unless a rock is
// in the way, and its squadron knows whatever it sees.
#include "mind/suspicion.h"
#include "ship/brain/pilot.h"

#define BEARING 0.9        // The cosine of the angle within which an enemy's guns are a threat.
#define SECONDS_SHAKEN 1.5 // A hit keeps a pilot on the defensive for this long.

bool ef_is_hidden_from(const ef_pilot *pilot, const ef_pilot *other) {
    double range = ef_range_to(pilot, other);
    return ef_reach_among_rocks(&pilot->brain->sky->field, pilot->ship->position,
                                ef_direction_to(pilot, other->ship->position), range,
                                EF_INF) < range;
}

static void report(const ef_pilot *pilot, ef_contact found) {
    ef_memory memory = pilot->squadron->memory;
    int row = ef_choose_contact_row(memory, pilot->brain->clock, pilot->ship->position, &found);
    if (row >= 0) {
        if (memory.contacts[row].unit == found.unit) {
            found.judgement = memory.contacts[row].judgement;
        } else if (found.is_watched) {
            ef_log_ship(pilot->brain->sky, EF_SKY_SPOTTED, pilot->index, found.unit,
                        ef_distance_to(pilot, found.position));
        }
        memory.contacts[row] = found;
    }
}

// The whole squadron looks for this ship.
static void look_for(const ef_pilot *pilot, int32_t ship) {
    const ef_pilot *other = ef_flying_pilot(pilot, ship);
    if (!other || !ef_is_enemy_ship(pilot, ship) || ef_is_watching(pilot->squadron->memory, ship)) {
        return;
    }
    for (int32_t member = 0; member < pilot->squadron->count; member++) {
        const ef_pilot *own = ef_wingman(pilot, member);
        if (own && ef_range_to(own, other) <= ef_sensor_range_of(own) &&
            !ef_is_hidden_from(own, other)) {
            report(own, (ef_contact){ef_pilot_time(own), ship, true, false, other->ship->position,
                                     other->ship->velocity});
            return;
        }
    }
}

static bool is_enemy(const void *context, uint32_t ship) {
    return ef_is_enemy_ship(context, (int32_t)ship);
}

// In a crowd, a pilot takes in only the nearest enemies.
static void look_round(const ef_pilot *pilot) {
    int32_t nearest[EF_MOST_NEAREST];
    ef_nearest_query query = {pilot->ship->position,
                              1.2 * ef_sensor_range_of(pilot),
                              EF_MOST_NEAREST,
                              ~ef_team_tag(pilot->design->team),
                              is_enemy,
                              pilot};
    query.tags |= pilot->brain->sky->simulation->match->team_count > 63 ? UINT64_MAX : 0;
    for (size_t i = 0, count = ef_find_nearest_boxes(&pilot->brain->tree, query, nearest);
         i < count; i++) {
        look_for(pilot, nearest[i]);
    }
}

// The first contact that a squadron has in sight itself, or NULL. Only such news is passed on.
static const ef_contact *first_watched(const ef_squadron *squadron) {
    for (int row = 0; squadron && row < EF_CONTACTS; row++) {
        if (squadron->memory.contacts[row].is_watched) {
            return &squadron->memory.contacts[row];
        }
    }
    return NULL;
}

static bool has_news(const void *context, uint32_t ship) {
    const ef_pilot *pilot = context;
    const ef_pilot *other = &pilot->brain->pilots[ship];
    return other->awareness == 1 &&
           ef_relation_of_ships(pilot->brain->sky, pilot->index, other->index) == EF_FRIENDLY &&
           first_watched(other->squadron);
}

// A squadron that sees nobody hears what the nearest friend within range does.
static void hear_friends(const ef_pilot *pilot) {
    int32_t nearest = -1;
    ef_nearest_query query = {
        pilot->ship->position, ef_sensor_range_of(pilot), 1, UINT64_MAX, has_news, pilot};
    if (!first_watched(pilot->squadron) &&
        ef_find_nearest_boxes(&pilot->brain->tree, query, &nearest)) {
        const ef_contact *contacts = pilot->brain->pilots[nearest].squadron->memory.contacts;
        for (const ef_contact *own = contacts; own < contacts + EF_CONTACTS; own++) {
            if (own->is_watched && own->unit >= 0 && ef_is_enemy_ship(pilot, own->unit)) {
                report(pilot, (ef_contact){own->time, own->unit, false, false, own->position,
                                           own->velocity});
            }
        }
    }
}

// A hit is put down to the enemy in sight that lies that way. With none, it gives a rough place to
// look.
static void note_hit(const ef_pilot *pilot) {
    const ef_pilot_plan *plan = pilot->plan;
    const ef_contact *contacts = pilot->squadron->memory.contacts;
    if (!(ef_pilot_time(pilot) - plan->hit_at <= pilot->brain->clock->interval)) {
        return;
    }
    int32_t shooter = -1;
    double best = BEARING;
    for (const ef_contact *own = contacts; own < contacts + EF_CONTACTS; own++) {
        double bearing = own->is_watched
                             ? ef_vec3_dot(ef_direction_to(pilot, own->position), plan->hit_from)
                             : 0;
        shooter = bearing > best ? own->unit : shooter;
        best = ef_max(bearing, best);
    }
    if (shooter >= 0) {
        ef_note_attacker(pilot->squadron->stance, shooter, ef_pilot_time(pilot));
    } else {
        report(pilot, (ef_contact){
                          ef_pilot_time(pilot), -1, false, true,
                          ef_vec3_step(pilot->ship->position, plan->hit_from, ef_reach_of(pilot))});
    }
}

static void find_threat(ef_pilot *pilot) {
    const ef_contact *contacts = pilot->squadron->memory.contacts;
    double nearest = EF_INF;
    pilot->threat = -1;
    for (size_t row = 0; row < EF_CONTACTS; row++) {
        const ef_pilot *enemy =
            contacts[row].is_watched ? ef_flying_pilot(pilot, contacts[row].unit) : NULL;
        double range = enemy ? ef_range_to(enemy, pilot) : EF_INF;
        if (enemy && range < ef_min(nearest, 1.2 * enemy->design->gun.range) &&
            ef_facing(enemy, pilot) > BEARING) {
            nearest = range;
            pilot->threat = enemy->index;
        }
    }
    ef_pilot_plan *plan = pilot->plan;
    bool is_menaced = pilot->threat >= 0 || ef_pilot_time(pilot) - plan->hit_at <
                                                SECONDS_SHAKEN + pilot->skill->reaction_time;
    plan->menaced_since = is_menaced ? ef_min(plan->menaced_since, ef_pilot_time(pilot)) : EF_NAN;
}

static void forget(const ef_pilot *pilot) {
    ef_contact *contacts = pilot->squadron->memory.contacts;
    for (ef_contact *own = contacts; own < contacts + EF_CONTACTS; own++) {
        bool is_seen_to_die = own->is_watched && !ef_is_flying(pilot->brain->sky, own->unit);
        bool is_no_enemy = own->unit >= 0 ? !ef_is_enemy_ship(pilot, own->unit) : !own->is_rough;
        own->is_watched = false;
        if (!isnan(own->time) && (is_seen_to_die || is_no_enemy ||
                                  !ef_is_recent(own, ef_pilot_time(pilot), EF_SHIP_MEMORY_TIME))) {
            *own = EF_NO_CONTACT;
        }
    }
}

void ef_scan(ef_ship_brain *brain, ef_squadron *squadron) {
    forget(&brain->pilots[squadron->members[0]]);
    const ef_pilot *lookout = NULL;
    for (int32_t member = 0; member < squadron->count; member++) {
        const ef_pilot *pilot = &brain->pilots[squadron->members[member]];
        if (pilot->ship->alive) {
            // One search serves pilots that fly close together.
            if (!lookout || ef_range_to(lookout, pilot) + ef_sensor_range_of(pilot) >
                                1.15 * ef_sensor_range_of(lookout)) {
                look_round(lookout = pilot);
            }
            look_for(pilot, pilot->target);
        }
    }
    if (lookout) {
        look_for(lookout, ef_quarry_of(&squadron->route));
        hear_friends(lookout);
    }
    for (int32_t member = 0; member < squadron->count; member++) {
        ef_pilot *pilot = &brain->pilots[squadron->members[member]];
        if (pilot->ship->alive) {
            find_threat(pilot);
            note_hit(pilot);
            pilot->awareness =
                ef_awareness_of_contacts(squadron->memory, brain->clock->now, EF_SHIP_MEMORY_TIME);
        }
    }
}

// It takes longer to notice an enemy that has not hit yet.
bool ef_is_under_fire(const ef_pilot *pilot) {
    const ef_pilot_plan *plan = pilot->plan;
    double patience = plan->hit_at >= plan->menaced_since - EF_DECISION_TIME ? 1 : 3.0;
    return ef_pilot_time(pilot) - plan->menaced_since >= patience * pilot->skill->reaction_time;
}

ef_vec3 ef_danger_direction(const ef_pilot *pilot) {
    const ef_pilot *threat = ef_flying_pilot(pilot, pilot->threat);
    return threat ? ef_direction_to(pilot, threat->ship->position) : pilot->plan->hit_from;
}
