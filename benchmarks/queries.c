// Times a query of the C library, as a game calls it. It is built natively and for WebAssembly.
//
//     queries <file> <query> <rows in a call> <rounds>
//
// The file is doubles: the counts of boxes, circles and lines; the rows of the boxes and circles;
// the lines' starts; and their ends. It prints the best seconds for a row, and a sum of the
// answers.
#include <enfilade.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct {
    enf_world *world;
    size_t count;
    enf_vec2 *start, *end, *velocity;
    uint8_t *flags;
    enf_hit *hits;
    enf_aim *aims;
    enf_escape *escapes;
    enf_cover *covers;
} Work;

static void check(enf_status status) {
    if (status != ENF_OK) {
        fprintf(stderr, "%s\n", enf_last_error());
        exit(1);
    }
}

static void *read_numbers(FILE *file, size_t count) {
    double *numbers = calloc(count + 1, sizeof *numbers);
    if (!file || fread(numbers, sizeof *numbers, count, file) != count) {
        exit(2);
    }
    return numbers;
}

static Work read_work(FILE *file) {
    const double *counts = read_numbers(file, 3);
    size_t boxes = (size_t)counts[0];
    size_t shapes = boxes + (size_t)counts[1];
    size_t count = (size_t)counts[2];
    enf_obstacle *obstacles = calloc(shapes, sizeof *obstacles);
    for (size_t i = 0; i < shapes; i++) {
        const double *row = read_numbers(file, i < boxes ? 5 : 3);
        obstacles[i] = i < boxes
                           ? (enf_obstacle){ENF_BOX, .size = {row[2], row[3]}, .angle = row[4]}
                           : (enf_obstacle){ENF_CIRCLE, .radius = row[2]};
        obstacles[i].center = (enf_vec2){row[0], row[1]};
        obstacles[i].blocks = ENF_BLOCKS_ALL;
    }
    Work work = {.count = count,
                 .velocity = calloc(count, sizeof(enf_vec2)),
                 .flags = calloc(count, 1),
                 .hits = calloc(count, sizeof(enf_hit)),
                 .aims = calloc(count, sizeof(enf_aim)),
                 .escapes = calloc(count, sizeof(enf_escape)),
                 .covers = calloc(count, sizeof(enf_cover))};
    work.start = read_numbers(file, 2 * count);
    work.end = read_numbers(file, 2 * count);
    for (size_t i = 0; i < count; i++) {
        work.velocity[i] = (enf_vec2){(double)(i % 601), (double)(i % 307)};
    }
    check(enf_world_create(obstacles, shapes, sizeof *obstacles, NULL, &work.world));
    return work;
}

static enf_status line_of_sight(const Work *w, size_t i, size_t rows) {
    return enf_world_line_of_sight(w->world, rows, w->start + i, w->end + i, ENF_BLOCKS_SIGHT, NULL,
                                   w->flags + i);
}

static enf_status raycast(const Work *w, size_t i, size_t rows) {
    return enf_world_raycast(w->world, rows, w->start + i, w->end + i, ENF_BLOCKS_SIGHT, NULL,
                             w->hits + i, sizeof *w->hits);
}

static enf_status contains(const Work *w, size_t i, size_t rows) {
    return enf_world_contains(w->world, rows, w->start + i, ENF_BLOCKS_SIGHT, 20, w->flags + i);
}

static enf_status intercept(const Work *w, size_t i, size_t rows) {
    return enf_intercept(rows, 2, &w->start[i].x, &w->end[i].x, &w->velocity[i].x, NULL,
                         w->aims + i, sizeof *w->aims);
}

static const enf_vec2 threats[] = {{1500, 1500}, {2500, 1500}, {1500, 2500}, {2500, 2500}};

static enf_status plan_escape(const Work *w, size_t i, size_t rows) {
    return enf_plan_escape(w->world, rows, w->start + i, 4, threats, NULL, w->escapes + i,
                           sizeof *w->escapes);
}

static enf_status find_cover(const Work *w, size_t i, size_t rows) {
    return enf_find_cover(w->world, rows, w->start + i, 4, threats, NULL, w->covers + i,
                          sizeof *w->covers);
}

#define QUERY(name) {#name, name}
static const struct {
    const char *name;
    enf_status (*call)(const Work *work, size_t first, size_t rows);
} queries[] = {QUERY(line_of_sight), QUERY(raycast),     QUERY(contains),
               QUERY(intercept),     QUERY(plan_escape), QUERY(find_cover)};

// WASI's C library names no clock for CPU time, so run_wasi.mjs makes this one read it.
static double seconds(void) {
    struct timespec now;
#ifdef __wasm__
    clock_gettime(CLOCK_MONOTONIC, &now);
#else
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
#endif
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

int main(int count, char **arguments) {
    if (count != 5) {
        return 2;
    }
    const Work work = read_work(fopen(arguments[1], "rb"));
    size_t query = 0;
    while (strcmp(queries[query].name, arguments[2]) != 0) {
        if (++query == sizeof queries / sizeof *queries) {
            return 2;
        }
    }
    const size_t rows = (size_t)atol(arguments[3]);
    double best = 1e9;
    for (int rounds = atoi(arguments[4]); rounds > 0; rounds--) {
        double began = seconds();
        for (size_t first = 0; first + rows <= work.count; first += rows) {
            check(queries[query].call(&work, first, rows));
        }
        double taken = seconds() - began;
        best = taken < best ? taken : best;
    }
    long sum = 0;
    for (size_t i = 0; i < work.count; i++) {
        sum += work.flags[i] + work.hits[i].obstacle + work.aims[i].found + work.escapes[i].found +
               work.covers[i].index;
    }
    printf("%g %ld\n", best / (double)work.count, sum);
    return 0;
}
