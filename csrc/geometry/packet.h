// Packets: eight shapes in float32, tested against a line at once.
//
// float32 decides only what it can prove, with a margin above all its rounding. What it leaves
// open goes to the exact test in shape.h, so no answer depends on it.
#pragma once

#include "geometry/shape.h"

enum { EF_PACKET_SIZE = 8, EF_TAG_SHIFT = 3 };

// Centres are relative to the middle of the packet's grid. A tag is a part's index, shifted, over
// what it blocks. An empty lane is all zero, and so blocks nothing.
typedef struct {
    float center_x[EF_PACKET_SIZE], center_y[EF_PACKET_SIZE];
    float axis_x[EF_PACKET_SIZE], axis_y[EF_PACKET_SIZE];
    float half_x[EF_PACKET_SIZE], half_y[EF_PACKET_SIZE];
    float radius[EF_PACKET_SIZE];
    int32_t tag[EF_PACKET_SIZE];
} ef_packet;

static inline uint32_t ef_packet_part(const ef_packet *packet, unsigned lane) {
    return (uint32_t)packet->tag[lane] >> EF_TAG_SHIFT;
}

// The rounding in a packet test is under 40 * 2^-24 of the largest relative coordinate.
#define EF_PACKET_ROUNDING 0x1p-18

typedef struct {
    float middle_x, middle_y;
    float direction_x, direction_y; // A unit vector.
    float half_length;
    float radius, margin;
    int32_t against;
} ef_packet_line;

// A bit for each lane. `near` holds every shape that may touch the line, and `touched` those
// among them that surely do.
typedef struct {
    unsigned near, touched;
} ef_verdict;

EF_INLINE ef_floats ef_packet_lanes(const float *field, unsigned first) {
    return *(const ef_floats *)(field + first);
}

EF_INLINE ef_verdict ef_test_packet(const ef_packet *packet, ef_packet_line line) {
    ef_verdict verdict = {0, 0};
    for (unsigned first = 0; first < EF_PACKET_SIZE; first += EF_FLOAT_WIDTH) {
        ef_floats x = ef_packet_lanes(packet->center_x, first) - line.middle_x;
        ef_floats y = ef_packet_lanes(packet->center_y, first) - line.middle_y;
        ef_floats axis_x = ef_packet_lanes(packet->axis_x, first);
        ef_floats axis_y = ef_packet_lanes(packet->axis_y, first);
        ef_floats half_x = ef_packet_lanes(packet->half_x, first);
        ef_floats half_y = ef_packet_lanes(packet->half_y, first);
        ef_floats radius = ef_packet_lanes(packet->radius, first);
        ef_floats cosine = ef_floats_abs(axis_x * line.direction_x + axis_y * line.direction_y);
        ef_floats sine = ef_floats_abs(axis_x * line.direction_y - axis_y * line.direction_x);

        // The gaps between the line and the box inside the radius, on the three separating axes.
        ef_floats along_box =
            ef_floats_abs(x * axis_x + y * axis_y) - (half_x + cosine * line.half_length);
        ef_floats across_box =
            ef_floats_abs(y * axis_x - x * axis_y) - (half_y + sine * line.half_length);
        ef_floats across_line = ef_floats_abs(y * line.direction_x - x * line.direction_y) -
                                (half_x * sine + half_y * cosine);
        ef_floats gap = ef_floats_max(ef_floats_max(along_box, across_box), across_line);

        // If the whole box is abreast of the line, the gap across the line is the true distance.
        ef_ints abreast =
            ef_floats_abs(x * line.direction_x + y * line.direction_y) + (half_x + half_y) <
            line.half_length - line.margin;
        ef_ints touched =
            (gap < -line.margin) | (abreast & (across_line < radius + (line.radius - line.margin)));
        ef_ints blocks = (*(const ef_ints *)(packet->tag + first) & line.against) > 0;
        ef_ints near = blocks & (gap <= radius + (line.radius + line.margin));

        verdict.near |= ef_ints_bits(near) << first;
        verdict.touched |= ef_ints_bits(near & touched) << first;
    }
    return verdict;
}
