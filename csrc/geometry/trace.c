#include "geometry/trace.h"

typedef struct {
    ef_search search;
    const ef_tracer *tracer;
    ef_touch *touch;
} line_search;

EF_INLINE bool stops(const line_search *own, uint32_t part, bool touched) {
    return (touched && own->tracer->exempt == EF_NONE_EXEMPT) ||
           ef_shape_stops(&own->tracer->parts[part].shape, own->search.line, own->tracer->exempt);
}

static bool stop_at_touch(ef_search *search, uint32_t part, bool touched) {
    return !stops((line_search *)search, part, touched);
}

bool ef_trace_any(const ef_tracer *tracer, const ef_line *line) {
    line_search own = {
        {*line, tracer->against, stop_at_touch, 1, tracer->exempt == EF_NONE_EXEMPT}, tracer, NULL};
    return !ef_search_index(tracer->index, &own.search);
}

static bool keep_first_touch(ef_search *search, uint32_t part, bool touched) {
    const line_search *own = (line_search *)search;
    if (part == own->touch->part) {
        return true;
    }
    const ef_shape *shape = &own->tracer->parts[part].shape;
    ef_collision collision = ef_first_collision(shape, search->line);
    if (ef_comes_first(collision.fraction, part, own->touch) && stops(own, part, touched)) {
        *own->touch = (ef_touch){collision, part};
        search->limit = collision.fraction;
    }
    return true;
}

void ef_trace_first(ef_tracer tracer, ef_line line, ef_touch *touch) {
    line_search own = {{line, tracer.against, keep_first_touch, 1}, &tracer, touch};
    ef_search_index(tracer.index, &own.search);
}
