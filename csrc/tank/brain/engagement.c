#include "tank/brain/engagement.h"

#include "geometry/sight.h"
#include "mind/targeting.h"
#include "tank/brain/perception.h"

#define WIDEST_MISS 0.18 // A shot that is 10° off passes this share of its range to one side.
// A hit is blamed on the tank that lies nearest to its bearing, within this tangent. One that is
// not known to have a shell in the air counts as being half of that farther off.
#define BLAME_CONE 0.4

static void note_shot(const ef_crew *shooter) {
    ef_brain *brain = shooter->brain;
    double range = shooter->design->gun_range + shooter->radius;
    ef_vec2 at = shooter->tank.position;
    ef_vec2 barrel = ef_direction(shooter->tank.turret_heading);
    const ef_hull_set *hulls = ef_brain_hulls(brain);
    ef_hull_search near =
        ef_hulls_near(hulls, at, ef_advance(at, barrel, range), WIDEST_MISS * range);
    for (const ef_hull_entry *entry; (entry = ef_next_hull(&near));) {
        ef_vec2 offset = ef_sub(entry->position, at);
        if (ef_dot(offset, offset) <= range * range && hulls->hulls[entry->tank].alive &&
            ef_is_fired_at(ef_xyz(barrel), ef_xyz(offset)) &&
            ef_crew_is_enemy(&brain->crews[entry->tank], shooter->index, shooter->team)) {
            ef_note_attacker(brain->crews[entry->tank].platoon->stance, shooter->index,
                             brain->clock->now);
        }
    }
}

static void note_hit(const ef_crew *victim) {
    const ef_brain *brain = victim->brain;
    ef_vec2 bearing = ef_direction(victim->tank.hit_from);
    const ef_crew *culprit = NULL;
    double least = EF_INF;
    ef_hull_search near = ef_hulls_in_gun_range(victim);
    for (const ef_hull_entry *entry; (entry = ef_next_hull(&near));) {
        const ef_crew *crew = &brain->crews[entry->tank];
        ef_vec2 local = ef_unrotate(ef_sub(crew->tank.position, victim->tank.position), bearing);
        if (fabs(local.y) < BLAME_CONE * local.x && ef_could_have_hit(crew, victim)) {
            double flight_time = local.x / crew->design->shell_speed + 1;
            bool has_fired = crew->fired_at > 0 && brain->clock->now - crew->fired_at < flight_time;
            double doubt = fabs(local.y) / local.x + (has_fired ? 0 : BLAME_CONE / 2);
            culprit = doubt < least ? crew : culprit;
            least = ef_min(doubt, least);
        }
    }
    if (culprit && ef_crew_is_enemy(victim, culprit->index, culprit->team)) {
        ef_note_attacker(victim->platoon->stance, culprit->index, brain->clock->now);
    }
}

void ef_note_attacks(ef_brain *brain, const ef_units *units, double dt) {
    for (size_t i = 0; i < brain->crew_count; i++) {
        const ef_crew *crew = &brain->crews[i];
        if (crew->tank.fired && crew->fired_at == brain->clock->now - dt && crew->present) {
            note_shot(crew);
        }
        if (!isnan(units->tanks[i].hit_from) && crew->present) {
            note_hit(crew);
        }
    }
}

bool ef_may_engage(const ef_crew *crew, int32_t tank) {
    const ef_platoon *platoon = crew->platoon;
    const ef_brain *brain = crew->brain;
    double priority = brain->priorities[tank].priority;
    double since = ef_crew_time(crew) - platoon->doctrine->memory_time;
    int32_t ward = ef_ward_of(&platoon->route);
    // An escort also answers an attack on its ward's platoon.
    ef_stance escorted;
    if (ward >= 0) {
        escorted = *brain->crews[ward].platoon->stance;
        escorted.fire = platoon->stance->fire;
    }
    // No turn ever comes at a tank that allows no attackers, so nobody may stop to wait for one.
    return brain->priorities[tank].max_attackers > 0 &&
           ef_crew_is_enemy(crew, tank, brain->crews[tank].team) &&
           (ef_may_fire_at(platoon->stance, &platoon->route, tank, priority, since) ||
            (ward >= 0 && ef_may_fire_at(&escorted, &platoon->route, tank, priority, since)));
}

static ef_firing_turns turns_of(const ef_brain *brain) {
    return (ef_firing_turns){brain->priorities, brain->crew_count, brain->clock};
}

static bool is_open_to_fire(const ef_crew *crew, const ef_contact *contact) {
    ef_line line = {crew->tank.position, ef_xy(contact->position), 0};
    return ef_distance(line.start, line.end) <= crew->design->gun_range &&
           ef_is_turn_free(turns_of(crew->brain), crew->index, contact->unit) &&
           ef_is_clear(crew->brain->world, line, EF_BLOCKS_SHOTS);
}

int32_t ef_rank_targets(const ef_crew *crew, int32_t candidates) {
    const ef_contact *contacts = crew->platoon->memory.contacts;
    int32_t quarry = ef_quarry_of(&crew->platoon->route);
    double ranks[EF_CONTACTS] = {0};
    int32_t wanted = 0;
    int32_t allowed = 0;
    bool is_any_limited = false;
    for (unsigned bits = (unsigned)candidates; bits; bits &= bits - 1) {
        unsigned row = ef_lowest_bit(bits);
        int32_t tank = contacts[row].unit;
        if (tank >= 0) {
            ranks[row] = tank == quarry ? EF_INF : crew->brain->priorities[tank].priority;
            wanted |= (int32_t)(ranks[row] > 0) << row;
            allowed |= (int32_t)ef_may_engage(crew, tank) << row;
            is_any_limited |= crew->brain->priorities[tank].max_attackers < EF_INF;
        }
    }
    int32_t choices = allowed ? allowed : wanted;
    // Lines of fire are traced only if there is something to choose between.
    if (!is_any_limited && ef_highest_ranked(choices, ranks) == choices) {
        return choices;
    }
    int32_t open = 0;
    for (unsigned bits = (unsigned)choices; bits; bits &= bits - 1) {
        unsigned row = ef_lowest_bit(bits);
        open |= (int32_t)is_open_to_fire(crew, &contacts[row]) << row;
    }
    return ef_highest_ranked(open ? open : choices, ranks);
}

// A gun without a target is firing back at whoever hit it from out of sight.
static int32_t victim_of(const ef_crew *crew) {
    return crew->target >= 0 ? crew->target : ef_latest_attacker(crew->platoon->stance);
}

bool ef_may_shoot(const ef_crew *crew) {
    int32_t victim = victim_of(crew);
    return victim >= 0 ? ef_may_engage(crew, victim) : crew->platoon->stance->fire != EF_HOLD_FIRE;
}

bool ef_claim_shot(const ef_crew *crew) {
    int32_t victim = victim_of(crew);
    return victim < 0 ||
           ef_take_turn(turns_of(crew->brain), crew->index, victim, crew->design->reload_time);
}
