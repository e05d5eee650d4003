#include "geometry/trace.h"

typedef struct {
    ef_search search;
    const ef_part *parts;
    ef_touch *touch;
} line_search;

static bool stop_at_touch(ef_search *search, uint32_t part, bool touched) {
    return !touched && !ef_line_touches(&((line_search *)search)->parts[part].shape, search->line);
}

bool ef_trace_any(ef_tracer tracer, ef_line line) {
    line_search own = {{line, tracer.against, stop_at_touch, 1}, tracer.parts, NULL};
    return !ef_search_index(tracer.index, &own.search);
}

static bool keep_first_touch(ef_search *search, uint32_t part, bool touched) {
    const line_search *own = (line_search *)search;
    if (part == own->touch->part) {
        return true;
    }
    const ef_shape *shape = &own->parts[part].shape;
    ef_collision collision = ef_first_collision(shape, search->line);
    if (ef_comes_first(collision.fraction, part, own->touch) &&
        (touched || ef_line_touches(shape, search->line))) {
        *own->touch = (ef_touch){collision, part};
        search->limit = collision.fraction;
    }
    return true;
}

void ef_trace_first(ef_tracer tracer, ef_line line, ef_touch *touch) {
    line_search own = {{line, tracer.against, keep_first_touch, 1}, tracer.parts, touch};
    ef_search_index(tracer.index, &own.search);
}
