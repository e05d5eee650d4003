#include "visibility/tile_sweep.h"

#include "math/trig.h"

// The light between two slopes, which has reached a row. No tile before `column` can stop it there.
typedef struct {
    double low, high;
    int32_t row, column;
} beam;

// One quadrant, turned so that it lies along +x and +y, and measured in tiles.
typedef struct {
    const ef_raster *raster;
    ef_vec2 eye;
    int32_t end_row;
    ef_vec2 ahead, aside; // A tile's sides, in the world.
    ef_edge_list *faces;
    EF_LIST(beam) waiting;
} quadrant;

// The first column below `end` whose bit differs from those of `skipped`, or else `end`.
EF_INLINE int32_t skip(const uint32_t *row, uint32_t skipped, int32_t column, int32_t end) {
    for (; column < end; column = (column | 31) + 1) {
        uint32_t others = (row[column >> 5] ^ skipped) >> (column & 31);
        if (others) {
            column += (int32_t)ef_lowest_bit(others);
            break;
        }
    }
    return column < end ? column : end;
}

// A face that goes straight on from the last one lengthens it.
EF_INLINE bool add_face(const quadrant *own, ef_vec2 from, ef_vec2 to) {
    ef_edge face = {ef_advance(ef_scale(own->ahead, from.x), own->aside, from.y),
                    ef_advance(ef_scale(own->ahead, to.x), own->aside, to.y)};
    if (own->faces->count > 0) {
        ef_edge *last = &own->faces->items[own->faces->count - 1];
        if (ef_same_point(last->to, face.from) &&
            (last->from.x == face.to.x || last->from.y == face.to.y)) {
            last->to = face.to;
            return true;
        }
    }
    return EF_APPEND(*own->faces, face);
}

// Follows a beam until it is stopped or out of range. Where tiles split it, the higher part waits.
EF_INLINE bool follow(quadrant *own, beam light) {
    const ef_vec2 eye = own->eye;
    const double columns = own->raster->columns;
    bool ok = true;
    while (ok && light.row < own->end_row && light.low < light.high) {
        // The row's two sides. Slopes to the near one are infinite in the eye's own row.
        const double front = ef_max(light.row - eye.x, 0);
        const double back = light.row + 1 - eye.x;
        const uint32_t *row = ef_raster_row(own->raster, light.row);
        const int32_t end = (int32_t)ef_clamp(eye.y + light.high * back + 1, 0, columns);
        const int32_t first =
            skip(row, 0, (int32_t)ef_clamp(eye.y + light.low * front, light.column, columns), end);
        const double left = first - eye.y;
        const double past_back = left / back;
        if (first == end || past_back >= light.high) {
            light = (beam){light.low, light.high, light.row + 1, 0};
        } else if (past_back > light.low) {
            ok = EF_APPEND(own->waiting, (beam){past_back, light.high, light.row, first});
            light = (beam){light.low, past_back, light.row + 1, 0};
        } else {
            light.column = skip(row, ~0U, first, end);
            const double right = light.column - eye.y;
            const double corner = left / front;
            const double past_front = right / front;
            if (light.low < corner) {
                ok = add_face(own, (ef_vec2){light.low > past_back ? left / light.low : back, left},
                              (ef_vec2){light.high < corner ? left / light.high : front, left});
            }
            if (ef_max(light.low, corner) < ef_min(light.high, past_front)) {
                ef_vec2 from = {front, light.low > corner ? light.low * front : left};
                ef_vec2 to = {front, light.high < past_front ? light.high * front : right};
                ok = ok && add_face(own, from, to);
            }
            light.low = ef_max(light.low, past_front);
        }
    }
    return ok;
}

bool ef_sweep_tiles(const ef_raster rasters[4], const ef_view *view, ef_edge_list *faces) {
    const ef_vec2 facing = ef_direction(view->heading);
    // A quadrant is out of view if its middle is more than 45 degrees beyond the cone.
    const double least_cosine =
        ef_direction(ef_min(view->fov / 2 + EF_DEGREES(45), EF_PI)).x - 1e-6;
    quadrant own = {.faces = faces};
    ef_vec2 ahead = {-1, 0};
    bool ok = true;
    for (size_t turns = 2; ok && turns < 6; turns++, ahead = ef_perpendicular(ahead)) {
        if (ef_dot(ef_normalize(ef_add(ahead, ef_perpendicular(ahead))), facing) < least_cosine) {
            continue;
        }
        const ef_raster *raster = own.raster = &rasters[turns % 4];
        ef_vec2 offset = ef_sub(ef_unrotate(view->origin, ahead), raster->low);
        own.eye = (ef_vec2){offset.x / raster->tile.x, offset.y / raster->tile.y};
        own.end_row =
            (int32_t)ef_clamp(own.eye.x + view->max_range / raster->tile.x + 1, 0, raster->rows);
        own.ahead = ef_scale(ahead, raster->tile.x);
        own.aside = ef_scale(ef_perpendicular(ahead), raster->tile.y);
        ok = EF_APPEND(own.waiting,
                       (beam){0, EF_INF, (int32_t)ef_clamp(own.eye.x, 0, raster->rows)});
        while (ok && own.waiting.count > 0) {
            ok = follow(&own, own.waiting.items[--own.waiting.count]);
        }
    }
    free(own.waiting.items);
    return ok;
}
