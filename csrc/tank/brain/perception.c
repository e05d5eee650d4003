#include "tank/brain/perception.h"

#include "geometry/cone.h"
#include "geometry/sight.h"

// The most error in a position guessed from gunfire: in radians, and as a share of the distance.
#define BEARING_ERROR 0.08
#define RANGE_ERROR 0.25

#define SAME_BEARING 0.4 // Radians within which a hit is blamed on a tank that is known.

// A tank's z is always 0, so only x and y are state.
#define ON_THE_GROUND(member) #member, EF_REAL, offsetof(ef_contact, member), sizeof(ef_vec2)
#define JUDGEMENT(name, member, type) EF_NAMED_FIELD(name, ef_contact, judgement.member, type)

static const ef_field contact_fields[] = {
    {EF_NAMED_FIELD("tank", ef_contact, unit, EF_INT), EF_RECORDED, EF_TANK_OR_NONE},
    {ON_THE_GROUND(position), EF_RECORDED, EF_ANY_PLACE},
    {ON_THE_GROUND(velocity), 0, EF_ANY_PLACE},
    {EF_FIELD(ef_contact, heading, EF_REAL), 0, EF_ANY_ANGLE},
    {EF_FIELD(ef_contact, time, EF_REAL), EF_MAYBE_NAN},
    {EF_FIELD(ef_contact, is_watched, EF_FLAG)},
    {EF_FIELD(ef_contact, is_rough, EF_FLAG), EF_RECORDED},
    {EF_FIELD(ef_contact, turret_heading, EF_REAL), 0, EF_ANY_ANGLE},
    {EF_FIELD(ef_contact, loaded_at, EF_REAL)},
    {EF_FIELD(ef_contact, is_reported, EF_FLAG)},
    {JUDGEMENT("known_since", known_since, EF_REAL)},
    {JUDGEMENT("judged_at", judged_at, EF_REAL), EF_MAYBE_NAN},
    {JUDGEMENT("banned_until", ban.until, EF_REAL)},
    {JUDGEMENT("ban_count", ban.count, EF_INT)},
    {JUDGEMENT("is_cut_off", is_cut_off, EF_FLAG)},
    {JUDGEMENT("is_given_up", is_given_up, EF_FLAG), EF_RECORDED},
};

static const ef_field senses_fields[] = {
    {EF_FIELD(ef_senses, sees, EF_INT), EF_RECORDED, 0, (1 << EF_CONTACTS) - 1},
    {EF_FIELD(ef_senses, hears, EF_INT), EF_RECORDED, 0, (1 << EF_CONTACTS) - 1},
    {EF_FIELD(ef_senses, escape_heading, EF_REAL), EF_RECORDED | EF_MAYBE_NAN, EF_ANY_ANGLE},
    {EF_FIELD(ef_senses, escape_gap, EF_REAL), EF_RECORDED | EF_MAYBE_NAN, EF_ANY_ANGLE},
    {EF_FIELD(ef_senses, in_crossfire, EF_FLAG)},
    {EF_FIELD(ef_senses, awareness, EF_REAL), EF_RECORDED, 0, 1},
    {EF_FIELD(ef_senses, glimpse, EF_REAL), EF_MAYBE_NAN, EF_ANY_PLACE},
};

static const ef_field suspicion_fields[] = {EF_SUSPICION_FIELDS("roster")};

const ef_layout ef_contact_layout =
    EF_CHILD_LAYOUT("contacts", ef_contact, contact_fields, "platoons", EF_CONTACTS);
const ef_layout ef_senses_layout = EF_TANK_LAYOUT("senses", ef_senses, senses_fields);
const ef_layout ef_suspicion_layout = EF_TANK_LAYOUT("suspicions", ef_suspicions, suspicion_fields);

static void forget(const ef_platoon *platoon, int row) {
    platoon->memory.contacts[row] = EF_NO_CONTACT;
    for (int32_t member = 0; member < platoon->count; member++) {
        platoon->crews[member]->senses->sees &= ~(1 << row);
        platoon->crews[member]->senses->hears &= ~(1 << row);
    }
}

// Whether it has fired since any platoon's last look. Turns are not quite regular, so this errs
// toward noticing a shot twice.
static bool has_just_fired(const ef_crew *crew) {
    const ef_clock *clock = crew->brain->clock;
    return clock->now - crew->fired_at <=
           clock->interval + clock->dt / 2 + (crew->platoon->is_deciding ? 0 : clock->dt);
}

// Returns the contact's row, or -1 if the platoon's memory is full of more important ones.
static int note_contact(ef_crew *crew, ef_contact report, ef_tank_event kind) {
    ef_platoon *platoon = crew->platoon;
    int row = ef_choose_contact_row(platoon->memory, crew->brain->clock,
                                    ef_xyz(crew->tank.position), &report);
    if (row < 0) {
        return row;
    }
    ef_contact *contact = &platoon->memory.contacts[row];
    bool is_known = contact->unit == report.unit && !isnan(contact->time);
    if (!is_known) {
        forget(platoon, row);
    }
    // Log an enemy that is new, or whose position was only a guess until now.
    if (!ef_is_recent(contact, report.time, platoon->doctrine->engaged_time) || report.unit < 0 ||
        (report.is_watched && contact->is_rough)) {
        ef_crew_log(crew, kind, report.unit, ef_xy(report.position),
                    ef_distance(crew->tank.position, ef_xy(report.position)));
    }
    const ef_crew *enemy = report.unit >= 0 ? &crew->brain->crews[report.unit] : NULL;
    report.loaded_at = enemy && has_just_fired(enemy) ? enemy->fired_at + enemy->design->reload_time
                                                      : contact->loaded_at;
    report.judgement = is_known ? contact->judgement : (ef_judgement){report.time, {EF_NAN}};
    *contact = report;
    return row;
}

static void watch_enemy(ef_crew *crew, const ef_crew *enemy, bool seen, bool heard) {
    const ef_unit *tank = &enemy->tank;
    ef_contact report = {ef_crew_time(crew),
                         enemy->index,
                         .is_watched = true,
                         .position = ef_xyz(tank->position),
                         .velocity = ef_xyz(tank->velocity),
                         .heading = tank->heading,
                         .turret_heading = tank->turret_heading};
    int row = note_contact(crew, report, seen ? EF_SPOTTED : EF_HEARD);
    if (row >= 0) {
        crew->senses->sees |= (int32_t)seen << row;
        crew->senses->hears |= (int32_t)heard << row;
    }
}

static ef_vec2 within_limits(ef_vec2 point) {
    return (ef_vec2){ef_clamp(point.x, -EF_MAX_COORDINATE, EF_MAX_COORDINATE),
                     ef_clamp(point.y, -EF_MAX_COORDINATE, EF_MAX_COORDINATE)};
}

// Guesses a gun's position from its sound. An earlier guess is kept for as long as it fits.
static void hear_gunfire(ef_crew *crew, const ef_crew *enemy) {
    ef_platoon *platoon = crew->platoon;
    ef_vec2 at = crew->tank.position;
    ef_vec2 offset = ef_sub(enemy->tank.position, at);
    double now = ef_crew_time(crew);
    const ef_contact *known = ef_find_contact(platoon->memory, enemy->index);
    if (known && known->time == now) {
        return;
    }
    ef_vec2 guess = known ? ef_xy(known->position) : EF_NOWHERE;
    if (!(ef_distance(guess, enemy->tank.position) < RANGE_ERROR * ef_length(offset))) {
        double range = 1 + ef_random_between(&platoon->random, -RANGE_ERROR, RANGE_ERROR);
        double aside = ef_random_between(&platoon->random, -BEARING_ERROR, BEARING_ERROR);
        guess = within_limits(ef_add(at, ef_rotate((ef_vec2){range, range * aside}, offset)));
    }
    note_contact(crew, (ef_contact){now, enemy->index, .is_rough = true, ef_xyz(guess)}, EF_HEARD);
}

// A platoon remembers only its latest unidentified contact.
void ef_note_noise(ef_crew *crew, ef_vec2 position) {
    ef_contact report = {ef_crew_time(crew), -1, .is_rough = true, ef_xyz(within_limits(position))};
    note_contact(crew, report, EF_HEARD);
}

static bool lies_toward(ef_vec2 origin, ef_vec2 direction, ef_vec2 point) {
    ef_vec2 local = ef_unrotate(ef_sub(point, origin), direction);
    return fabs(local.y) < SAME_BEARING * local.x;
}

// Whether a known enemy lies that way, or one that has died since it fired, or, in a fight, a
// friend whose shell may have strayed.
static bool explains_hit(const ef_crew *crew, ef_vec2 direction) {
    const ef_platoon *platoon = crew->platoon;
    ef_vec2 at = crew->tank.position;
    bool is_fighting = false;
    for (const ef_contact *known = platoon->memory.contacts;
         known < platoon->memory.contacts + platoon->memory.row_count; known++) {
        if (known->unit >= 0 &&
            ef_is_recent(known, ef_crew_time(crew), platoon->doctrine->engaged_time)) {
            if (lies_toward(at, direction, ef_xy(known->position))) {
                return true;
            }
            is_fighting = true;
        }
    }
    ef_hull_search near = ef_hulls_in_gun_range(crew);
    for (const ef_hull_entry *entry; (entry = ef_next_hull(&near));) {
        const ef_crew *other = &crew->brain->crews[entry->tank];
        bool has_fired = ef_crew_time(crew) - other->fired_at < platoon->doctrine->engaged_time;
        bool may_be_to_blame =
            ef_crew_is_enemy(crew, other->index, other->team)
                ? has_fired && !ef_crew_is_alive(other)
                : has_fired || is_fighting || other->target >= 0 || other->manual;
        if (may_be_to_blame && ef_could_have_hit(other, crew) &&
            lies_toward(at, direction, other->tank.position)) {
            return true;
        }
    }
    return false;
}

// A hit gives a bearing. If nobody explains it, the gun is taken to be as far off as the crew could
// have seen.
static void feel_hit(ef_crew *crew) {
    ef_vec2 at = crew->tank.position;
    ef_vec2 direction = ef_direction(crew->tank.hit_from);
    if (explains_hit(crew, direction)) {
        return;
    }
    ef_line line = {at, ef_advance(at, direction, crew->design->sight_range), 0};
    double fraction = ef_raycast(crew->brain->world, line, EF_BLOCKS_SHOTS).fraction;
    ef_note_noise(crew, ef_lerp(line.start, line.end, (1 - BEARING_ERROR) * ef_min(fraction, 1)));
}

// A crew's two cones of sight.
typedef struct {
    ef_wide2 position, barrel, nose;
    ef_wide_cone turret, hull;
} view_cones;

EF_INLINE view_cones cones_of(const ef_crew *crew, ef_vec2 nose) {
    ef_wide turret_range = ef_splat(crew->design->sight_range);
    ef_wide hull_range = ef_splat(crew->design->hull_range);
    return (view_cones){ef_splat2(crew->tank.position),
                        ef_wide_direction(ef_splat(crew->tank.turret_heading)),
                        ef_splat2(nose),
                        {ef_splat2(crew->turret_edge), turret_range * turret_range},
                        {ef_splat2(crew->hull_edge), hull_range * hull_range}};
}

EF_INLINE bool is_in_view(const view_cones *own, ef_vec2 point, double visibility) {
    ef_wide2 offset = ef_wide2_sub(ef_splat2(point), own->position);
    if (visibility < 1) { // A dim thing is as hard to see as a plain one that is farther off.
        offset = (ef_wide2){offset.x / visibility, offset.y / visibility};
    }
    return ef_any(ef_wide_in_cone(own->turret, own->barrel, offset) |
                  ef_wide_in_cone(own->hull, own->nose, offset));
}

// Sight lines are symmetric, so one along which the enemy has just seen this tank needs no tracing.
// Platoons look in order, so that holds only for an enemy in an earlier platoon.
static bool has_line_of_sight(const ef_crew *crew, const ef_crew *enemy) {
    for (unsigned bits = enemy->platoon < crew->platoon && enemy->platoon->is_deciding
                             ? (unsigned)enemy->senses->sees
                             : 0;
         bits; bits &= bits - 1) {
        if (enemy->platoon->memory.contacts[ef_lowest_bit(bits)].unit == crew->index) {
            return true;
        }
    }
    ef_line line = {crew->tank.position, enemy->tank.position, 0};
    return ef_is_clear(crew->brain->world, line, EF_BLOCKS_SIGHT) &&
           !ef_hulls_block_sight(&crew->brain->hulls, line);
}

// Whether a crew that sees or hears an enemy knows it for one. It does at once if that has just
// fired, is fresh in its platoon's mind, or has been given up and so is not worth another look.
static bool notices(ef_crew *crew, const ef_crew *enemy, bool seen) {
    if (crew->skill->notice_time == 0 || has_just_fired(enemy)) {
        return true;
    }
    const ef_contact *known = ef_find_contact(crew->platoon->memory, enemy->index);
    if (known && (known->judgement.is_given_up ||
                  ef_is_recent(known, ef_crew_time(crew), crew->platoon->doctrine->engaged_time))) {
        return true;
    }
    const ef_tank_design *design = crew->design;
    double limit = ef_max(design->sight_range, design->hull_range);
    limit = seen ? limit * enemy->tank.visibility : ef_max(limit, design->hearing_range);
    double distance = ef_distance(crew->tank.position, enemy->tank.position);
    ef_glimpse glimpse = ef_take_glimpse(crew->suspicions, crew->brain->clock, enemy->index,
                                         distance / limit, crew->skill->notice_time);
    if (glimpse == EF_GREW_SUSPICIOUS) {
        ef_crew_log(crew, EF_BECAME_SUSPICIOUS, enemy->index, enemy->tank.position, distance);
    }
    if ((glimpse == EF_GREW_SUSPICIOUS || glimpse == EF_STILL_SUSPICIOUS) &&
        !(ef_distance(crew->tank.position, crew->senses->glimpse) < distance)) {
        crew->senses->glimpse = enemy->tank.position;
    }
    return glimpse == EF_NOTICED;
}

static void look_and_listen(ef_crew *crew) {
    const ef_tank_design *design = crew->design;
    const ef_hull_set *hulls = ef_brain_hulls(crew->brain);
    ef_vec2 at = crew->tank.position;
    double loud_range = ef_max(design->gunfire_range, design->hearing_range);
    double reach = ef_max(ef_max(design->sight_range, design->hull_range), loud_range);
    view_cones own = cones_of(crew, hulls->hulls[crew->index].shape.axis);
    ef_hull_search near = ef_hulls_near(hulls, at, at, reach + crew->radius);
    for (const ef_hull_entry *entry; (entry = ef_next_hull(&near));) {
        double squared = ef_distance_squared(at, entry->position);
        if (!ef_crew_is_enemy(crew, entry->tank, entry->team) | !hulls->hulls[entry->tank].alive |
            (squared > reach * reach)) {
            continue;
        }
        const ef_crew *enemy = &crew->brain->crews[entry->tank];
        double visibility = enemy->tank.visibility;
        bool seen = visibility > 0 && is_in_view(&own, entry->position, visibility) &&
                    has_line_of_sight(crew, enemy);
        bool heard = squared <= design->hearing_range * design->hearing_range;
        if ((seen || heard) && notices(crew, enemy, seen)) {
            watch_enemy(crew, enemy, seen, heard);
        } else if (has_just_fired(enemy) &&
                   squared <= design->gunfire_range * design->gunfire_range) {
            hear_gunfire(crew, enemy);
        }
    }
}

// A platoon knows of a kill only if it had the enemy in view or in earshot at the time.
static void forget_old_contacts(const ef_platoon *platoon, const ef_brain *brain) {
    for (int row = 0; row < platoon->memory.row_count; row++) {
        ef_contact *contact = &platoon->memory.contacts[row];
        if ((contact->is_watched && contact->unit >= 0
                 ? !ef_crew_is_alive(&brain->crews[contact->unit])
                 : brain->clock->now - contact->time > platoon->doctrine->memory_time)) {
            forget(platoon, row);
        }
        contact->is_watched = false;
    }
}

bool ef_forget_former_enemies(const ef_platoon *platoon) {
    bool has_forgotten = false;
    for (int row = 0; platoon->count > 0 && row < platoon->memory.row_count; row++) {
        const ef_crew *crew = platoon->crews[0];
        int32_t tank = platoon->memory.contacts[row].unit;
        const ef_crew *other = tank >= 0 ? &crew->brain->crews[tank] : NULL;
        if (other && (other->removed || !ef_crew_is_enemy(crew, tank, other->team))) {
            has_forgotten |= !other->removed;
            forget(platoon, row);
        }
    }
    return has_forgotten;
}

// Whether news of a tank is any business of the listener's. A friend's enemy may not be its own.
static bool is_concerned(const ef_crew *listener, const ef_contact *news) {
    const ef_platoon *platoon = listener->platoon;
    return news->unit >= 0 &&
           ef_crew_is_enemy(listener, news->unit, listener->brain->crews[news->unit].team) &&
           (news->unit == ef_quarry_of(&platoon->route) ||
            ef_is_within_chase(platoon, ef_xy(news->position)));
}

// Takes in what a friendly platoon has perceived for itself, once the news has had time to travel.
static void take_reports(ef_crew *listener, const ef_platoon *friend) {
    double now = ef_crew_time(listener);
    for (int row = 0; row < friend->memory.row_count; row++) {
        const ef_contact *news = &friend->memory.contacts[row];
        if (!(news->is_watched && !news->is_reported && !news->judgement.is_given_up &&
              now - news->judgement.known_since >= listener->skill->reaction_time &&
              is_concerned(listener, news))) {
            continue;
        }
        const ef_contact *known = ef_find_contact(listener->platoon->memory, news->unit);
        if (!known || known->time < news->time) {
            note_contact(listener,
                         (ef_contact){news->time, news->unit, .is_rough = true, news->position,
                                      .is_reported = true},
                         EF_HEARD);
        }
    }
}

// Only a platoon that has no enemy of its own to watch listens. Leaders have the radios.
static void listen_to_radio(ef_platoon *platoon, ef_brain *brain) {
    int32_t leader = platoon->leaders[platoon->leaders[EF_ALPHA] < 0 ? EF_BRAVO : EF_ALPHA];
    platoon->has_news = ef_watched_threats(platoon).count > 0;
    brain->has_news |= platoon->has_news;
    if (leader < 0 || platoon->has_news || !brain->has_news) {
        return;
    }
    ef_crew *listener = &brain->crews[leader];
    const ef_tank_design *design = listener->design;
    double range = isnan(design->radio_range) ? design->gunfire_range : design->radio_range;
    if (!(range > 0)) {
        return;
    }
    ef_vec2 at = listener->tank.position;
    ef_hull_search near = ef_hulls_near(ef_brain_hulls(brain), at, at, range);
    for (const ef_hull_entry *entry; (entry = ef_next_hull(&near));) {
        if (ef_crew_is_friend(listener, entry->team) &&
            ef_distance_squared(at, entry->position) <= range * range) {
            const ef_crew *friend = &brain->crews[entry->tank];
            if (friend->platoon->has_news &&
                friend->platoon->leaders[friend->section] == friend->index &&
                ef_crew_is_alive(friend)) {
                take_reports(listener, friend->platoon);
            }
        }
    }
}

static void measure_awareness(const ef_platoon *platoon, const ef_clock *clock) {
    double known =
        ef_awareness_of_contacts(platoon->memory, clock->now, platoon->doctrine->memory_time);
    for (int32_t member = 0; member < platoon->count; member++) {
        const ef_crew *crew = platoon->crews[member];
        double suspected = ef_fade_suspicions(crew->suspicions, clock);
        crew->senses->awareness = ef_crew_is_alive(crew) ? ef_max(known, suspected) : 0;
    }
}

void ef_perceive(ef_platoon *platoon) {
    ef_brain *brain = platoon->crews[0]->brain;
    forget_old_contacts(platoon, brain);
    for (int32_t member = 0; member < platoon->count; member++) {
        ef_crew *crew = platoon->crews[member];
        *crew->senses =
            (ef_senses){.escape_heading = EF_NAN, .escape_gap = EF_NAN, .glimpse = EF_NOWHERE};
        if (ef_crew_is_alive(crew)) {
            look_and_listen(crew);
        }
    }
    for (int32_t member = 0; member < platoon->count; member++) {
        if (platoon->crews[member]->present && !isnan(platoon->crews[member]->tank.hit_from)) {
            feel_hit(platoon->crews[member]);
        }
    }
    listen_to_radio(platoon, brain);
    measure_awareness(platoon, brain->clock);
}

bool ef_crew_can_see(const ef_crew *crew, ef_vec2 point) {
    view_cones own = cones_of(crew, ef_crew_facing(crew));
    return is_in_view(&own, point, 1) &&
           ef_is_clear(crew->brain->world, (ef_line){crew->tank.position, point, 0},
                       EF_BLOCKS_SIGHT);
}

double ef_crew_free_run(const ef_crew *crew, ef_vec2 direction, double reach) {
    ef_vec2 at = crew->tank.position;
    // The line is a little thinner than the tank, so that one at a wall can still leave it.
    ef_line line = {at, ef_advance(at, direction, reach),
                    crew->radius - ef_path_margin(crew->design)};
    double run =
        reach * ef_min(ef_raycast(crew->brain->world, line, EF_BLOCKS_MOVEMENT).fraction, 1);
    const ef_hull_set *hulls = ef_brain_hulls(crew->brain);
    ef_hull_search near =
        ef_hulls_near(hulls, line.start, line.end, crew->radius + hulls->largest_radius);
    for (const ef_hull_entry *entry; (entry = ef_next_hull(&near));) {
        ef_vec2 local = ef_unrotate(ef_sub(entry->position, at), direction);
        double apart = crew->radius + hulls->hulls[entry->tank].radius;
        if (local.x > 0 && fabs(local.y) < apart && hulls->hulls[entry->tank].alive &&
            (!ef_crew_is_enemy(crew, entry->tank, entry->team) ||
             ef_is_watching(crew->platoon->memory, entry->tank))) {
            run = ef_clamp(local.x - sqrt(apart * apart - local.y * local.y), 0, run);
        }
    }
    return run;
}
