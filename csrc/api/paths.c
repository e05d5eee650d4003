#include "api/batch.h"
#include "api/world.h"
#include "batch/functions.h"

// `similar` is a map of this radius to derive from, or NULL.
static bool create(const enf_world *world, double radius, const ef_path_map *similar,
                   enf_paths **paths) {
    ef_path_map *map = ef_prepare_paths(ef_level_of(world), radius, similar, (ef_interrupt){0});
    enf_paths *own = map ? malloc(sizeof *own) : NULL;
    ef_path_search *search = own ? calloc(1, ef_path_search_bytes(map)) : NULL;
    if (!ef_was_allocated(search)) {
        ef_destroy_path_map(map);
        free(own);
        return false;
    }
    *own = (enf_paths){map, search, ef_built(world)};
    *paths = own;
    return true;
}

enf_status enf_paths_create(const enf_world *world, double radius, enf_paths **paths) {
    return ef_status_of(EF_CLEARED(paths) && EF_GIVEN(world) &&
                        ef_is_in_domain("radius", &ef_size, &radius, 1) &&
                        create(world, radius, NULL, paths));
}

enf_status enf_paths_derive(const enf_paths *paths, const enf_world *world, enf_paths **derived) {
    return ef_status_of(EF_CLEARED(derived) && EF_GIVEN(paths) && EF_GIVEN(world) &&
                        create(world, ef_path_map_radius(paths->map), paths->map, derived));
}

void enf_paths_destroy(enf_paths *paths) {
    if (paths) {
        ef_destroy_path_map(paths->map);
        free(paths->search);
        free(paths);
    }
}

enf_status enf_paths_find(enf_paths *paths, enf_vec2 start, enf_vec2 goal, enf_vec2 *points,
                          size_t capacity, size_t *count) {
    if (!(EF_GIVEN(paths) && EF_GIVEN(count) && ef_is_point("start", &ef_world_point, start) &&
          ef_is_point("goal", &ef_world_point, goal))) {
        return ef_last_status();
    }
    ef_path path = ef_find_path(paths->map, paths->search, ef_from_c(start), ef_from_c(goal),
                                (ef_vec2 *)points, points ? capacity : 0);
    return ef_status_of(ef_has_room(path.count, points, capacity, count));
}

static enf_status measure(const ef_function *function, const enf_paths *paths, size_t count,
                          const enf_vec2 *start, const enf_vec2 *goal, ef_output output) {
    if (!EF_GIVEN(paths)) {
        return ef_last_status();
    }
    const ef_input inputs[] = {EF_OBJECT(paths->map), EF_EACH(start), EF_EACH(goal)};
    return ef_status_of(ef_run_batch(function, count, inputs, &output));
}

enf_status enf_paths_length(const enf_paths *paths, size_t count, const enf_vec2 *start,
                            const enf_vec2 *goal, double *lengths) {
    return measure(&ef_batch_path_length, paths, count, start, goal, (ef_output)EF_ARRAY(lengths));
}

enf_status enf_paths_cost(const enf_paths *paths, size_t count, const enf_vec2 *start,
                          const enf_vec2 *goal, double *costs) {
    return measure(&ef_batch_path_cost, paths, count, start, goal, (ef_output)EF_ARRAY(costs));
}

enf_status enf_paths_nearest_free(const enf_paths *paths, size_t count, const enf_vec2 *points,
                                  double reach, enf_vec2 *spots) {
    if (!EF_GIVEN(paths)) {
        return ef_last_status();
    }
    const ef_input inputs[] = {EF_OBJECT(paths->map), EF_EACH(points), EF_ONE(reach)};
    const ef_output outputs[] = {EF_ARRAY(spots)};
    return ef_status_of(ef_run_batch(&ef_batch_nearest_free, count, inputs, outputs));
}
