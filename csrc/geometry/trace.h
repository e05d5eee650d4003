// Traces lines through the index to the parts that they touch: one line, or a wave of them.
#pragma once

#include "geometry/index.h"

#define EF_NO_PART UINT32_MAX

// The earliest contact found so far. Of equal ones the lowest part wins, so that no answer
// depends on the order in which the index offers them.
typedef struct {
    ef_contact contact;
    uint32_t part;
} ef_touch;

#define EF_NO_TOUCH ((ef_touch){{EF_INF, {0, 0}}, EF_NO_PART})

typedef struct {
    const ef_index *index;
    const ef_part *parts;
    unsigned against;
} ef_tracer;

// No line may hold a NaN.
bool ef_trace_any(ef_tracer tracer, ef_line line);
void ef_trace_first(ef_tracer tracer, ef_line line, ef_touch *touch);

// Offers one part as the first touch. `touched` means that it surely touches the line.
static inline void ef_offer_part(const ef_part *parts, uint32_t part, ef_line line, bool touched,
                                 ef_touch *touch) {
    if (part == touch->part) {
        return;
    }
    ef_contact contact = ef_first_contact(&parts[part].shape, line);
    bool earlier = contact.fraction < touch->contact.fraction ||
                   (contact.fraction == touch->contact.fraction && part < touch->part);
    if (earlier && contact.fraction <= 1 &&
        (touched || ef_line_touches(&parts[part].shape, line))) {
        *touch = (ef_touch){contact, part};
    }
}

enum { EF_WAVE_SIZE = 256 };

// Lines without a radius.
typedef struct {
    size_t count;
    ef_vec2 starts[EF_WAVE_SIZE], ends[EF_WAVE_SIZE];
    size_t rows[EF_WAVE_SIZE]; // For the caller: where each line came from.
} ef_wave;

// These give the same answers as a call for each line, several times as fast.
void ef_trace_wave_any(ef_tracer tracer, const ef_wave *wave, bool *blocked);
void ef_trace_wave_first(ef_tracer tracer, const ef_wave *wave, ef_touch *touches);
