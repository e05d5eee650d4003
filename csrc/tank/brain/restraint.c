#include "tank/brain/restraint.h"

#include "tank/brain/engagement.h"

// An escort stays by its ward under any stance.
static bool is_tethered(const ef_platoon *platoon) {
    return platoon->stance->move == EF_DEFEND || ef_ward_of(&platoon->route) >= 0;
}

bool ef_may_go_to(const ef_platoon *platoon, ef_vec2 point) {
    return platoon->stance->move != EF_OBEY &&
           (!is_tethered(platoon) || ef_is_within_chase(platoon, point));
}

// Whether the platoon's target is fresh in its mind. It then goes after that alone, wherever it is.
static bool is_on_the_scent(const ef_crew *crew) {
    const ef_platoon *platoon = crew->platoon;
    int32_t quarry = ef_quarry_of(&platoon->route);
    const ef_contact *contact = quarry >= 0 ? ef_find_contact(platoon->memory, quarry) : NULL;
    return contact && ef_is_threat(contact, ef_crew_time(crew), platoon->doctrine->engaged_time);
}

bool ef_may_pursue(const ef_crew *crew, const ef_contact *contact) {
    return is_on_the_scent(crew) ? contact->unit == crew->platoon->route.target
                                 : (contact->unit < 0 || ef_may_engage(crew, contact->unit)) &&
                                       ef_may_go_to(crew->platoon, ef_xy(contact->position));
}

void ef_find_fair_threats(const ef_crew *crew, ef_threats *threats, ef_threats *watched) {
    const ef_platoon *platoon = crew->platoon;
    threats->count = watched->count = 0;
    for (int row = 0; row < platoon->memory.row_count; row++) {
        const ef_contact *contact = &platoon->memory.contacts[row];
        if (ef_is_threat(contact, ef_crew_time(crew), platoon->doctrine->engaged_time) &&
            ef_may_pursue(crew, contact)) {
            threats->positions[threats->count++] = ef_xy(contact->position);
            watched->positions[watched->count] = ef_xy(contact->position);
            watched->count += contact->is_watched;
        }
    }
}

void ef_restrain(ef_situation *situation) {
    ef_platoon *platoon = situation->leader->platoon;
    ef_threats *threats = &situation->fair_threats;
    ef_find_fair_threats(situation->leader, threats, &situation->fair_watched);
    situation->is_restricted = threats->count < situation->threats.count || is_tethered(platoon) ||
                               platoon->stance->move == EF_OBEY;
    if (situation->is_restricted && threats->count == 0) {
        situation->is_deployed = situation->has_met_enemy = false;
        platoon->deployed_until = 0;
    }
}

// The situation as a behaviour that pursues must see it.
static ef_situation narrowed(const ef_situation *situation) {
    ef_situation narrow = *situation;
    narrow.threats = situation->fair_threats;
    narrow.watched = situation->fair_watched;
    return narrow;
}

bool ef_give_restrained_order(const ef_behavior *behavior, const ef_situation *situation,
                              ef_crew *crew, void *state, ef_order *order) {
    const ef_platoon *platoon = crew->platoon;
    if (behavior->info.traits & EF_CARRIES_OUT_ORDERS) {
        return behavior->give_order(situation, crew, state, order);
    }
    bool hunts = is_on_the_scent(crew);
    if (behavior->info.traits & EF_PURSUES) {
        ef_situation narrow = narrowed(situation);
        return (hunts || platoon->stance->move != EF_OBEY) &&
               behavior->give_order(&narrow, crew, state, order) &&
               (hunts || ef_is_absent(order->goal) || ef_may_go_to(platoon, order->goal));
    }
    // A tank stands to fight only what it may fire at, and only where it may be.
    bool applies = platoon->stance->move != EF_OBEY;
    if (behavior->info.mood == EF_MOOD_FIGHTING) {
        applies = crew->target >= 0 && ef_may_engage(crew, crew->target) &&
                  (hunts ? crew->target == platoon->route.target
                         : ef_may_go_to(platoon, crew->tank.position));
    }
    return applies && behavior->give_order(situation, crew, state, order);
}

void ef_review_restrained(const ef_behavior *behavior, const ef_situation *situation, void *state,
                          ef_order *orders) {
    ef_situation narrow = narrowed(situation);
    behavior->review(behavior->info.traits & EF_PURSUES ? &narrow : situation, state, orders);
}
