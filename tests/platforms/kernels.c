#include "kernels.h"

#include "flight/chase.h"
#include "flight/pilot.h"
#include "math/random.h"
#include "navigation/openings.h"
#include "navigation/path.h"
#include "tactics/armor.h"
#include "tactics/command.h"
#include "tactics/cover.h"
#include "tactics/escape.h"
#include "tactics/firing_position.h"
#include "tactics/formation.h"
#include "tactics/hedgehog.h"
#include "tactics/intercept.h"
#include "tactics/perception.h"
#include "tactics/traffic.h"
#include "visibility/visibility.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

// No width divides the rows, so the last lanes are tested too.
enum { ROWS = 2003, GROUP = 5, SLOW_ROWS = 200 };

static const ef_world *world;
static ef_vec2 here[ROWS], there[ROWS], velocity[ROWS], group[ROWS][GROUP];
static double heading[ROWS], fov[ROWS], range[ROWS], here_3d[ROWS][3], there_3d[ROWS][3];
static double orientation[ROWS][4];
static ef_shape hulls[GROUP];
static bool flags[2][ROWS];
static double numbers[6][3 * ROWS];
static uint64_t hash;

static void fold(const double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = UINT64_MAX; // The sign and payload of a NaN are unspecified.
        if (values[i] == values[i]) {
            memcpy(&bits, &values[i], sizeof bits);
        }
        hash = ef_mix_bits(hash + bits + 1);
    }
}

#define FOLD(...)                                                                                  \
    fold((const double[]){__VA_ARGS__}, sizeof((const double[]){__VA_ARGS__}) / sizeof(double))
#define XY(point) (point).x, (point).y

static void fold_points(const ef_vec2 *points, size_t count) {
    fold((const double *)points, 2 * count);
}

// Folds and clears what a batch kernel wrote.
static void fold_results(void) {
    for (size_t row = 0; row < ROWS; row++) {
        FOLD(flags[0][row], flags[1][row]);
    }
    for (size_t i = 0; i < EF_COUNT_OF(numbers); i++) {
        fold(numbers[i], EF_COUNT_OF(numbers[i]));
    }
    memset(flags, 0, sizeof flags);
    memset(numbers, 0, sizeof numbers);
}

static void scatter(ef_random *random, void *array, size_t bytes, double low, double high) {
    for (size_t i = 0; i < bytes / sizeof(double); i++) {
        ((double *)array)[i] = ef_random_between(random, low, high);
    }
}

static void make_input(void) {
    ef_random random = ef_random_stream(1, 0);
    scatter(&random, here, sizeof here, 0, 1000);
    scatter(&random, there, sizeof there, 0, 1000);
    scatter(&random, velocity, sizeof velocity, -600, 600);
    scatter(&random, group, sizeof group, 0, 1000);
    scatter(&random, heading, sizeof heading, -20, 20);
    scatter(&random, fov, sizeof fov, 0, EF_TAU);
    scatter(&random, range, sizeof range, 1, 1000);
    scatter(&random, here_3d, sizeof here_3d, -500, 500);
    scatter(&random, there_3d, sizeof there_3d, -500, 500);
    scatter(&random, orientation, sizeof orientation, -1, 1);
    // Absent units, and units on top of each other, are where instruction sets differ most.
    for (size_t row = 0; row + 2 < ROWS; row += 23) {
        here[row].x = here_3d[row][1] = group[row + 1][2].y = EF_NAN;
        there[row + 2] = group[row + 2][0] = here[row + 2];
    }
    for (size_t i = 0; i < GROUP; i++) {
        hulls[i] = ef_make_box(there[i], (ef_vec2){200, 120}, heading[i]);
    }
}

static ef_column triples(double (*values)[3]) {
    return (ef_column){values[0], 3};
}

static ef_cones cones(ef_column origin, ef_column facing) {
    return (ef_cones){origin, facing, ef_numbers(fov), ef_numbers(range)};
}

static void angles(void) {
    for (size_t i = 0; i < ROWS; i++) {
        ef_vec2 direction = ef_direction(heading[i] * range[i]);
        FOLD(XY(direction), ef_wrap_angle(heading[i]), ef_bearing(here[i], there[i]),
             ef_turn_toward(heading[i], range[i], fov[i]));
    }
}

static void perception(void) {
    ef_cones flat = cones(ef_points(here), ef_numbers(heading));
    ef_cones round = cones(triples(here_3d), triples(there_3d));
    ef_in_cone(ROWS, &flat, ef_points(there), flags[0]);
    ef_in_cone_3d(ROWS, &round, ef_shared(there_3d[0]), flags[1]);
    fold_results();
    ef_detection_query watch = {.turret = flat,
                                .hull = cones(ef_points(here), ef_numbers(fov)),
                                .hearing_range = ef_numbers(range),
                                .walls_stop_sound = true,
                                .target = ef_points(there),
                                .hulls = {ef_shared((const double *)hulls), GROUP}};
    ef_detect(world, ROWS, &watch, flags[0], flags[1]);
    fold_results();
}

static void sight(void) {
    static ef_hit hits[ROWS];
    ef_lines thin = {.start = ef_points(here), .end = ef_points(there), .against = EF_BLOCKS_ALL};
    ef_lines thick = thin;
    thick.radius = ef_numbers(fov);
    for (int pass = 0; pass < 2; pass++) {
        memset(flags[0], true, ROWS);
        ef_keep_clear(world, ROWS, pass ? &thick : &thin, flags[0]);
        ef_raycast_lines(world, ROWS, pass ? &thick : &thin, hits);
        for (size_t i = 0; i < ROWS; i++) {
            FOLD(flags[0][i], hits[i].fraction, XY(hits[i].point), XY(hits[i].normal),
                 (double)hits[i].obstacle, ef_is_blocked(world, here[i], 20, EF_BLOCKS_ALL));
        }
    }
}

static void visibility(void) {
    for (size_t i = 0; i < SLOW_ROWS; i++) {
        ef_view view = {there[i], heading[i], fov[i], range[i], 0.1, EF_BLOCKS_SIGHT};
        ef_visibility seen;
        FOLD(ef_find_visibility(&seen, world, view, (ef_interrupt){0}));
        fold_points(seen.vertices.items, seen.vertices.count);
        ef_free_visibility(&seen);
    }
}

static void paths(void) {
    ef_path_map *map = ef_create_path_map(world, 12, (ef_interrupt){0});
    ef_path_search *search = calloc(1, ef_path_search_bytes(map));
    for (size_t i = 0; i < SLOW_ROWS; i++) {
        ef_vec2 bends[64];
        ef_opening openings[8];
        ef_vec2 start = ef_nearest_free(map, here[i], 100);
        ef_path path = ef_find_path(map, search, start, there[i], bends, EF_COUNT_OF(bends));
        size_t count = ef_min_size(path.count, EF_COUNT_OF(bends));
        fold_points(bends, count);
        count = ef_find_openings(world, bends, count, 80, openings, EF_COUNT_OF(openings),
                                 (ef_interrupt){0});
        for (size_t j = 0; j < ef_min_size(count, EF_COUNT_OF(openings)); j++) {
            FOLD(XY(openings[j].center), openings[j].width, openings[j].distance);
        }
        FOLD(XY(start), path.length);
    }
    free(search);
    ef_destroy_path_map(map);
}

static void escape(void) {
    void *scratch = calloc(1, ef_escape_scratch_bytes(GROUP));
    ef_column threats = {(const double *)group, 2 * GROUP};
    ef_surroundings units = {ef_points(here), threats, GROUP, ef_numbers(range), ef_numbers(fov)};
    ef_escape_arcs arcs = {flags[0], numbers[0], numbers[1], numbers[2], flags[1]};
    ef_escape_arc(ROWS, &units, arcs, scratch);
    fold_results();
    for (size_t i = 0; i < ROWS; i++) {
        ef_escape_settings settings = {range[i], fov[i], 300, 0.3, 10, i % 2};
        ef_escape way = ef_plan_escape(world, here[i], group[i], GROUP, &settings, scratch);
        FOLD(way.found, way.crossfire, way.trapped, way.heading, way.gap);
    }
    free(scratch);
}

static void gunnery(void) {
    ef_shots shots[] = {
        {2, ef_points(here), ef_points(there), ef_points(velocity), ef_numbers(range)},
        {3, ef_shared(there_3d[0]), triples(here_3d), triples(there_3d), ef_numbers(range)}};
    for (size_t i = 0; i < EF_COUNT_OF(shots); i++) {
        ef_intercept(ROWS, &shots[i],
                     (ef_intercepts){flags[0], numbers[0], numbers[1], numbers[2]});
        fold_results();
        ef_lead_point(ROWS, &shots[i], ef_numbers(fov), true, numbers[0]);
        fold_results();
    }
    for (size_t i = 0; i < ROWS; i++) {
        ef_vec2 weakpoint = ef_weakpoint(here[i], heading[i], 64, 0.3);
        ef_impact impact = ef_armor_impact(range[i], fov[i] / 4, 0.5, 1.2);
        FOLD(XY(weakpoint), impact.effective, impact.ricochet,
             ef_hull_angle(here[i], heading[i], there[i], 0.6));
    }
}

static void cover(void) {
    static const double rings[] = {60, 120, 240};
    static const double turns[] = {0, 0.7, -0.7, 1.4, -1.4};
    ef_cover_settings settings = {
        {rings, turns, EF_COUNT_OF(rings), EF_COUNT_OF(turns)}, 100, 0.1, 10, EF_BLOCKS_SIGHT};
    ef_hedgehog_settings backing = {{64, 40}, 0.6, 4, 300};
    for (size_t i = 0; i < SLOW_ROWS; i++) {
        ef_cover_search search = {world,    &settings, here[i],
                                  group[i], GROUP,     .escape_heading = heading[i]};
        ef_cover spot = ef_search_cover(&search, NULL);
        ef_hedgehog_stance stance =
            ef_hedgehog(world, here[i], heading[i], group[i], GROUP, &backing);
        FOLD(XY(spot.point), spot.score, XY(stance.via), XY(stance.position), stance.heading);
        ef_firing_position post = ef_find_firing_position(
            &(ef_firing_search){50, 400, 3, 16, 100, 0.1, 10, 20, EF_BLOCKS_SHOTS, world, here[i],
                                there[i], group[i], GROUP});
        FOLD(XY(post.point), post.score);
    }
}

static void platoons(void) {
    ef_crescent_settings crescent = {450, 1.5, 0.3, 80, {{0, 0}, {1000, 1000}}};
    for (size_t i = 0; i < SLOW_ROWS; i++) {
        ef_vec2 slots[GROUP];
        ef_formation formation = {(ef_formation_kind)(i % 3), 80, 60};
        ef_formation_slots(formation, here[i], heading[i], GROUP, slots);
        ef_separate_destinations(slots, GROUP, 130, crescent.bounds);
        fold_points(slots, GROUP);
        ef_flank_crescent(here[i], there[i], group[i][0], GROUP, &crescent, slots);
        fold_points(slots, GROUP);
    }
}

static void flight(void) {
    static const double chase[EF_CHASE_SETTINGS] = {0.1, 1,   1000, 0.6, 1, 3,
                                                    200, 150, 100,  2,   0, 400};
    static const double pilot[EF_PILOT_SETTINGS] = {
        1.8, 0.5, 2, 1.4, 0.4, 0.42, 0.35, 1, 300, 0.4, 15, 12, 0.7, 0.03, 200, 20, 0.2, 600, 1};
    static int8_t modes[ROWS];
    ef_column settings[EF_MAX_SETTINGS];
    ef_pursuits ships = {triples(here_3d), {orientation[0], 4}, triples(there_3d)};
    for (size_t i = 0; i < EF_CHASE_SETTINGS; i++) {
        settings[i] = ef_shared(&chase[i]);
    }
    ef_chase_assist(ROWS, &ships, settings,
                    (ef_chases){modes, numbers[0], numbers[1], numbers[2], numbers[3], numbers[4]});
    fold_results();
    for (size_t i = 0; i < EF_PILOT_SETTINGS; i++) {
        settings[i] = ef_shared(&pilot[i]);
    }
    ef_rock_groups rocks = {50, ef_shared(there_3d[0]), ef_shared(fov)};
    ef_orbit_pilot(ROWS, &ships, ef_numbers(heading), (ef_column){0}, &rocks, settings,
                   (ef_piloting){numbers[0], numbers[1], numbers[2], numbers[3], flags[0],
                                 numbers[4], numbers[5]});
    fold_results();
}

void print_kernel_hashes(const ef_world *level) {
    static const struct {
        const char *name;
        void (*run)(void);
    } families[] = {
        {"angles", angles},         {"perception", perception}, {"sight", sight},
        {"escape", escape},         {"gunnery", gunnery},       {"cover", cover},
        {"platoons", platoons},     {"flight", flight},         {"paths", paths},
        {"visibility", visibility},
    };
    world = level;
    make_input();
    for (size_t i = 0; i < EF_COUNT_OF(families); i++) {
        hash = 0;
        families[i].run();
        printf("%s %" PRIu64 "\n", families[i].name, hash);
    }
}
