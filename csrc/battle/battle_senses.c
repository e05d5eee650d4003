// What a platoon perceives and remembers. Every decision is made from its contacts.
#include "battle/battle.h"

#include "tactics/perception.h"

enum { BATCH = 128 };

// Pairs of an observer and an enemy that may be within its reach.
typedef struct {
    size_t count;
    struct {
        ef_vec2 observer, target;
        double turret_heading, heading, hearing_range;
        ef_tank *tank;
        const ef_tank *enemy;
    } rows[BATCH];
} pairs;

static bool is_hidden_by_hulls(const ef_battle *battle, const ef_tank *tank, const ef_tank *enemy) {
    ef_line line = {tank->position, enemy->position, 0};
    ef_vec2 delta = ef_sub(line.end, line.start);
    double band = battle->largest_radius * ef_length(delta);
    ef_places near = ef_places_near(battle, line.start, line.end, battle->largest_radius);
    for (const ef_place *place = near.begin; place < near.end; place++) {
        const ef_tank *other = &battle->tanks[place->tank];
        if ((fabs(ef_cross(delta, ef_sub(place->position, line.start))) <= band) & (other != tank) &
            (other != enemy)) {
            ef_shape hull = ef_hull_of(battle, other);
            if (ef_hull_hides(&hull, line) && (other->alive || !ef_is_fought_over(battle, other))) {
                return true;
            }
        }
    }
    return false;
}

// The enemy's own row, or else the stalest one, or else that of a farther enemy. -1 if none.
static int row_for(const ef_battle *battle, const ef_known_enemy *contacts, const ef_tank *tank,
                   const ef_tank *enemy) {
    for (int row = 0; row < EF_CONTACTS; row++) {
        if (contacts[row].tank == ef_index_of(battle, enemy)) {
            return row;
        }
    }
    int stalest = 0;
    int farthest = 0;
    for (int row = 0; row < EF_CONTACTS; row++) {
        if (contacts[row].tank < 0) {
            return row;
        }
        stalest = contacts[row].time < contacts[stalest].time ? row : stalest;
        if (ef_distance_squared(tank->position, contacts[row].position) >
            ef_distance_squared(tank->position, contacts[farthest].position)) {
            farthest = row;
        }
    }
    if (battle->now - contacts[stalest].time > 1.5 * ef_think_seconds(battle)) {
        return stalest;
    }
    bool nearer = 2 * ef_distance_squared(tank->position, enemy->position) <
                  ef_distance_squared(tank->position, contacts[farthest].position);
    return nearer ? farthest : -1;
}

static void forget(ef_battle *battle, const ef_platoon *platoon, int row) {
    ef_contacts_of(battle, platoon)[row] = (ef_known_enemy){.tank = -1};
    for (int32_t member = 0; member < platoon->count; member++) {
        battle->tanks[platoon->first + member].sees &= ~(1 << row);
        battle->tanks[platoon->first + member].hears &= ~(1 << row);
    }
}

static void note_contact(ef_battle *battle, ef_tank *tank, const ef_tank *enemy, bool seen,
                         bool heard) {
    ef_platoon *platoon = ef_platoon_of(battle, tank);
    ef_known_enemy *contacts = ef_contacts_of(battle, platoon);
    int row = row_for(battle, contacts, tank, enemy);
    if (row < 0) {
        return;
    }
    int32_t index = ef_index_of(battle, enemy);
    bool is_known = contacts[row].tank == index;
    if (!is_known) {
        forget(battle, platoon, row);
    }
    if (!is_known || battle->now - contacts[row].time > platoon->doctrine.engaged_time) {
        ef_report(battle, seen ? EF_SPOTTED : EF_HEARD, tank, index, enemy->position,
                  ef_distance(tank->position, enemy->position));
    }
    contacts[row] =
        (ef_known_enemy){index, enemy->position, enemy->velocity, enemy->heading, battle->now};
    tank->sees |= (int32_t)seen << row;
    tank->hears |= (int32_t)heard << row;
    platoon->engaged_until[ef_section_of(battle, tank)] =
        battle->now + ef_max(platoon->doctrine.engaged_time, battle->dt);
}

static void detect(ef_battle *battle, const ef_tank_design *design, pairs *batch) {
    ef_column observers = EF_COLUMN(batch->rows, observer);
    ef_watch watch = {
        .turret = {observers, EF_COLUMN(batch->rows, turret_heading), ef_shared(&design->fov),
                   ef_shared(&design->sight_range)},
        .hull = {observers, EF_COLUMN(batch->rows, heading), ef_shared(&design->hull_fov),
                 ef_shared(&design->hull_range)},
        .hearing_range = EF_COLUMN(batch->rows, hearing_range),
        .target = EF_COLUMN(batch->rows, target),
    };
    bool seen[BATCH];
    bool heard[BATCH];
    ef_detect(battle->world, batch->count, &watch, seen, heard);
    for (size_t i = 0; i < batch->count; i++) {
        ef_tank *tank = batch->rows[i].tank;
        bool in_sight = seen[i] && !is_hidden_by_hulls(battle, tank, batch->rows[i].enemy);
        if (in_sight || heard[i]) {
            note_contact(battle, tank, batch->rows[i].enemy, in_sight, heard[i]);
        }
    }
    batch->count = 0;
}

static void add_pairs(ef_battle *battle, ef_tank *tank, pairs *batch) {
    const ef_tank_design *design = &ef_platoon_of(battle, tank)->tank;
    double quiet_reach =
        ef_max(ef_max(design->sight_range, design->hull_range), design->hearing_range);
    double loud_range = ef_max(design->gunfire_range, design->hearing_range);
    double reach = ef_max(quiet_reach, loud_range);
    ef_places near = ef_places_near(battle, tank->position, tank->position, reach + 1);
    for (const ef_place *place = near.begin; place < near.end; place++) {
        const ef_tank *enemy = &battle->tanks[place->tank];
        if (place->team == tank->team ||
            ef_distance_squared(tank->position, place->position) > reach * reach || !enemy->alive) {
            continue;
        }
        bool is_loud = battle->now - enemy->fired_at < ef_think_seconds(battle) + battle->dt / 2;
        size_t row = batch->count++;
        batch->rows[row].observer = tank->position;
        batch->rows[row].target = enemy->position;
        batch->rows[row].turret_heading = tank->turret_heading;
        batch->rows[row].heading = tank->heading;
        batch->rows[row].hearing_range = is_loud ? loud_range : design->hearing_range;
        batch->rows[row].tank = tank;
        batch->rows[row].enemy = enemy;
        if (batch->count == BATCH) {
            detect(battle, design, batch);
        }
    }
}

// A platoon knows of a kill only if it had the enemy in view or in earshot at the time.
static void forget_old_contacts(ef_battle *battle, const ef_platoon *platoon) {
    const ef_known_enemy *contacts = ef_contacts_of(battle, platoon);
    for (int row = 0; row < EF_CONTACTS; row++) {
        double age = battle->now - contacts[row].time;
        bool was_watched = age < 1.5 * ef_think_seconds(battle);
        if (contacts[row].tank >= 0 && (was_watched ? !battle->tanks[contacts[row].tank].alive
                                                    : age > platoon->doctrine.memory_time)) {
            forget(battle, platoon, row);
        }
    }
}

void ef_perceive(ef_battle *battle, ef_platoon *platoon) {
    forget_old_contacts(battle, platoon);
    pairs batch;
    batch.count = 0;
    for (int32_t member = 0; member < platoon->count; member++) {
        ef_tank *tank = &battle->tanks[platoon->first + member];
        tank->sees = tank->hears = 0;
        if (tank->alive) {
            add_pairs(battle, tank, &batch);
        }
    }
    if (batch.count > 0) {
        detect(battle, &platoon->tank, &batch);
    }
}

ef_threats ef_fresh_threats(const ef_battle *battle, const ef_platoon *platoon) {
    const ef_known_enemy *contacts = ef_contacts_of(battle, platoon);
    ef_threats threats = {0};
    for (int row = 0; row < EF_CONTACTS; row++) {
        if (contacts[row].tank >= 0 &&
            battle->now - contacts[row].time <= platoon->doctrine.engaged_time) {
            threats.positions[threats.count++] = contacts[row].position;
        }
    }
    return threats;
}

ef_vec2 ef_nearest_threat(const ef_threats *threats, ef_vec2 position) {
    ef_vec2 nearest = EF_NOWHERE;
    double least = EF_INF;
    for (size_t i = 0; i < threats->count; i++) {
        double distance = ef_distance_squared(position, threats->positions[i]);
        if (distance < least) {
            least = distance;
            nearest = threats->positions[i];
        }
    }
    return nearest;
}
