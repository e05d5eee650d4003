// A tank in a crossfire makes for the spot that hides it from the most guns, and stays a while.
#include "tank/brain/behaviors/positions.h"

#include "tactics/cover.h"
#include "tank/brain/driver.h"
#include "tank/brain/gunner.h"

#define SEARCH_INTERVAL 1.0 // Seconds between searches, while some gun can still reach its spot.

enum { MOST_STEPS = EF_COUNT_OF(((ef_doctrine *)0)->cover_rings) }; // Of rings, and of angles.

typedef struct {
    ef_vec2 spot;
    int32_t hidden_from;
    bool has_arrived, backs;
    double until; // When the tank gives up driving, or leaves the spot.
    double search_at;
} cover;

static const ef_field fields[] = {
    {EF_FIELD(cover, spot, EF_REAL), EF_MAYBE_NAN},
    {EF_FIELD(cover, has_arrived, EF_FLAG)},
    {EF_FIELD(cover, hidden_from, EF_INT)},
    {EF_FIELD(cover, backs, EF_FLAG)},
    {EF_FIELD(cover, until, EF_REAL)},
    {EF_FIELD(cover, search_at, EF_REAL)},
};

static const ef_layout layout = EF_MEMBER_LAYOUT("covers", cover, fields);

static size_t count_numbers(const double *padded) {
    size_t count = 0;
    while (count < MOST_STEPS && !isnan(padded[count])) {
        count++;
    }
    return count;
}

// Logs each spot's score for the replay player. This never changes the search's result.
static void note_candidates(const ef_crew *crew, const ef_cover_search *search) {
    enum { SPOTS = MOST_STEPS * MOST_STEPS };
    ef_vec2 points[SPOTS];
    int64_t unused_counts[2][SPOTS];
    double unused_terms[3][SPOTS];
    double scores[SPOTS];
    ef_search_cover(search,
                    &(ef_cover_report){points, unused_counts[0], unused_counts[1], unused_terms[0],
                                       unused_terms[1], unused_terms[2], scores});
    for (size_t i = 0; i < search->spot_count; i++) {
        ef_crew_log(crew, EF_NOTE_COVER, -1, points[i], scores[i]);
    }
}

// The heading through the widest gap or, with no threat near, straight away from the nearest.
static double way_out(const ef_crew *crew, const ef_threats *threats) {
    ef_vec2 at = crew->tank.position;
    double heading = crew->senses->escape_heading;
    return isnan(heading) ? ef_bearing(ef_nearest_threat(threats, at), at) : heading;
}

// Spots are scored by the real drive, since a near one may be behind a long wall.
static ef_cover find_cover(ef_crew *crew, const ef_threats *threats) {
    const ef_doctrine *doctrine = crew->platoon->doctrine;
    ef_cover_settings settings = {{doctrine->cover_rings, doctrine->cover_angles,
                                   count_numbers(doctrine->cover_rings),
                                   count_numbers(doctrine->cover_angles)},
                                  doctrine->hidden_weight,
                                  doctrine->distance_weight,
                                  ef_path_radius(crew->design),
                                  .against = EF_BLOCKS_SHOTS,
                                  .hide_radius = crew->design->width / 2};
    ef_cover_search search = {
        .world = crew->brain->world,
        .settings = &settings,
        .position = ef_crew_origin(crew),
        .threats = threats->positions,
        .threat_count = threats->count,
        .spot_count = settings.pattern.ring_count * settings.pattern.angle_count,
        .escape_heading = way_out(crew, threats),
        .drive = ef_measure_drive,
        .context = crew,
    };
    crew->searched_at = crew->brain->simulation->time;
    if (crew->brain->simulation->logs_notes) {
        note_candidates(crew, &search);
    }
    return ef_search_cover(&search, NULL);
}

// Takes the best spot if it hides from more guns than the one that it has.
static void look_for_better(cover *own, ef_crew *crew, const ef_threats *threats) {
    double now = ef_crew_time(crew);
    if (now < own->search_at || (size_t)own->hidden_from >= threats->count) {
        return;
    }
    own->search_at = now + SEARCH_INTERVAL;
    ef_cover found = find_cover(crew, threats);
    if (found.hidden_from > own->hidden_from) {
        double time = ef_crew_driving_time(crew, ef_distance(crew->tank.position, found.point));
        *own = (cover){found.point,
                       (int32_t)found.hidden_from,
                       false,
                       ef_lies_behind(crew, found.point),
                       now + EF_LEEWAY + 2.5 * time,
                       own->search_at};
    }
}

static bool give_order(const ef_situation *situation, ef_crew *crew, void *state, ef_order *order) {
    cover *own = (cover *)state + crew->member;
    const ef_threats *threats = &situation->threats;
    if (!ef_is_committed(crew, EF_COVERING)) {
        own->hidden_from = 0;
        if (!crew->platoon->tactics->cover || crew->assignment == EF_HEDGEHOG ||
            !(ef_should_evade(crew) || crew->assignment == EF_ESCAPING)) {
            return false;
        }
    }
    look_for_better(own, crew, threats);
    if (own->hidden_from == 0) {
        return false;
    }
    double now = ef_crew_time(crew);
    if (!own->has_arrived && (now >= own->until || ef_driver_has_settled(crew, own->spot) ||
                              ef_distance(crew->tank.position, own->spot) < crew->radius / 3)) {
        own->has_arrived = true;
        own->until = now + crew->platoon->doctrine->shelter_time;
    }
    if (own->has_arrived) {
        *order = ef_order_to_stand(EF_COVERING, ef_gunner_fighting_heading(crew, threats));
        return now < own->until && threats->count > 0;
    }
    *order = ef_order_to_drive(EF_COVERING, own->spot);
    order->reverses = own->backs;
    return true;
}

const ef_behavior ef_cover_behavior = {
    {"Taking cover", EF_MOOD_EVADING,
     "This spot hides it from the most guns for the least driving.",
     EF_EVADES | EF_WITHDRAWS | EF_HOLDS_GROUND_AT_REST | EF_SHOWS_COVER},
    .state = &layout,
    .give_order = give_order,
};
