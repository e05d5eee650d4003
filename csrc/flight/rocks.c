#include "flight/rocks.h"

#include <stdlib.h>

// More than any rounding of a distance between points within 1e9.
#define ROUNDING 1e-4

bool ef_open_rock_field(ef_rock_field *field, const ef_rock *rocks, size_t count) {
    *field = (ef_rock_field){rocks, .gathered = calloc(count + 1, sizeof(ef_rock))};
    if (!field->gathered || !ef_allocate_box_tree(&field->tree, count)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        field->tree.boxes[i] = ef_box_of_rock(rocks[i]);
    }
    ef_build_box_tree(&field->tree);
    return true;
}

void ef_close_rock_field(ef_rock_field *field) {
    ef_free_box_tree(&field->tree);
    free(field->gathered);
}

static double gap_to(ef_rock rock, ef_vec3 point) {
    return ef_vec3_length(
        (ef_vec3){ef_max(fabs(rock.center.x - point.x) - rock.half_extents.x, 0),
                  ef_max(fabs(rock.center.y - point.y) - rock.half_extents.y, 0),
                  ef_max(fabs(rock.center.z - point.z) - rock.half_extents.z, 0)});
}

// `nearest` gets the least gap, or `reach` if there is no rock.
static ef_rock_list gather(ef_rock_field *field, ef_vec3 point, double reach, double *nearest) {
    uint32_t *found = field->tree.found;
    size_t candidates = ef_find_boxes(&field->tree, ef_box3_around(point, point, reach));
    size_t count = 0;
    *nearest = reach;
    for (size_t i = 0; i < candidates; i++) {
        double gap = gap_to(field->rocks[found[i]], point);
        if (gap <= reach) {
            *nearest = ef_min(gap, *nearest);
            field->gathered[count] = field->rocks[found[i]];
            found[count++] = found[i];
        }
    }
    return (ef_rock_list){count, field->gathered, found};
}

ef_rock_list ef_find_rocks(ef_rock_field *field, ef_neighborhood *known, ef_vec3 point,
                           double reach, double slack) {
    reach += ROUNDING;
    double needed = ef_vec3_length(ef_vec3_sub(point, known->center)) + reach;
    if (needed > known->radius) {
        needed = reach;
        known->center = point;
        known->radius = reach + slack;
        ef_rock_list list = gather(field, point, known->radius, &known->clearing);
        known->count = list.count;
        if (list.count <= EF_NEIGHBORHOOD_SIZE) {
            memcpy(known->indices, list.indices, list.count * sizeof(uint32_t));
            memcpy(known->rocks, list.rocks, list.count * sizeof(ef_rock));
        }
    }
    if (known->count <= EF_NEIGHBORHOOD_SIZE || needed < known->clearing) {
        return (ef_rock_list){needed < known->clearing ? 0 : known->count, known->rocks,
                              known->indices};
    }
    double nearest = 0;
    return gather(field, point, reach, &nearest);
}
