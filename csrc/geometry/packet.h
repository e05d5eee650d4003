// Packets: eight shapes in float32, tested against a line at once.
//
// float32 decides only what it can prove, with a margin above all its rounding. What it leaves
// open goes to the exact test in shape.h, so no answer depends on it.
#pragma once

#include "geometry/shape.h"
#include "math/floats.h"

enum { EF_PACKET_SIZE = 8 };

// Everything is in the cells of the packet's grid. An empty lane blocks nothing.
typedef struct {
    float center_x[EF_PACKET_SIZE], center_y[EF_PACKET_SIZE];
    float reach[EF_PACKET_SIZE];         // The radius of a circle that holds the shape.
    uint8_t blocking[EF_BLOCKS_ALL + 1]; // For each combination of flags, the lanes that count.
    int32_t overflow;                    // The next packet of the same cell, or 0.
    int32_t unused[5];                   // Fills the second cache line, where the sieve stops.
    float axis_x[EF_PACKET_SIZE], axis_y[EF_PACKET_SIZE];
    float half_x[EF_PACKET_SIZE], half_y[EF_PACKET_SIZE];
    float radius[EF_PACKET_SIZE];
    uint32_t parts[EF_PACKET_SIZE];
} ef_packet;

// The rounding in a packet test is under 26 * 2^-24 of the side of a square that holds everything.
#define EF_PACKET_ROUNDING 0x1p-19

// Far below a packet's margin, and enough to give every line a direction.
#define EF_LEAST_TRAVEL 0x1p-40

typedef struct {
    float middle_x, middle_y;
    float direction_x, direction_y;
    float half_length; // In multiples of the direction.
    float radius, margin;
    unsigned against;
    float scale; // The direction's length. It is needed last, so its square root holds nothing up.
} ef_packet_line;

// A bit for each lane. `near` holds every shape that may touch the line. One that is in `touched`
// as well surely does.
typedef struct {
    unsigned near, touched;
} ef_verdict;

// A sieve, by the circles round the shapes, at a third of the cost of the test below. It is zero
// only if no shape can touch the line, whose direction must be a unit vector.
EF_INLINE unsigned ef_sift_packet(const ef_packet *packet, ef_packet_line line) {
    const ef_floats direction_x = ef_splat_float(line.direction_x);
    const ef_floats direction_y = ef_splat_float(line.direction_y);
    ef_floats least = {0};
    for (unsigned first = 0; first < EF_PACKET_SIZE; first += EF_FLOAT_WIDTH) {
        ef_floats x = ef_minus(line.middle_x, ef_load_floats(packet->center_x + first));
        ef_floats y = ef_minus(line.middle_y, ef_load_floats(packet->center_y + first));
        ef_floats along = ef_floats_abs(ef_floats_dot(direction_x, direction_y, x, y));
        ef_floats aside = ef_floats_abs(ef_floats_cross(direction_x, direction_y, x, y));
        ef_floats gap = ef_minus(ef_floats_max(ef_minus(along, line.half_length), aside),
                                 ef_load_floats(packet->reach + first));
        least = first ? ef_floats_min(least, gap) : gap;
    }
    return ef_sign_bits(ef_minus(least, line.radius + line.margin));
}

EF_INLINE ef_verdict ef_test_packet(const ef_packet *packet, ef_packet_line line) {
    const ef_floats direction_x = ef_splat_float(line.direction_x);
    const ef_floats direction_y = ef_splat_float(line.direction_y);
    const ef_floats half_length = ef_splat_float(line.half_length);
    ef_verdict verdict = {0, 0};
    for (unsigned first = 0; first < EF_PACKET_SIZE; first += EF_FLOAT_WIDTH) {
        ef_floats x = ef_minus(line.middle_x, ef_load_floats(packet->center_x + first));
        ef_floats y = ef_minus(line.middle_y, ef_load_floats(packet->center_y + first));
        ef_floats axis_x = ef_load_floats(packet->axis_x + first);
        ef_floats axis_y = ef_load_floats(packet->axis_y + first);
        ef_floats cosine = ef_floats_abs(ef_floats_dot(axis_x, axis_y, direction_x, direction_y));
        ef_floats sine = ef_floats_abs(ef_floats_cross(axis_x, axis_y, direction_x, direction_y));
        ef_floats along = ef_floats_abs(ef_floats_dot(axis_x, axis_y, x, y));
        ef_floats across = ef_floats_abs(ef_floats_cross(axis_x, axis_y, x, y));
        ef_floats aside = ef_floats_abs(ef_floats_cross(direction_x, direction_y, x, y));

        ef_floats half_x = ef_load_floats(packet->half_x + first);
        ef_floats half_y = ef_load_floats(packet->half_y + first);
        ef_floats reach =
            ef_plus(ef_load_floats(packet->radius + first), line.radius + line.margin);

        // The gaps on the three separating axes. Only the last allows for the reach.
        ef_floats off_the_box =
            ef_floats_max(ef_sub_product(ef_minus(along, half_x), cosine, half_length),
                          ef_sub_product(ef_minus(across, half_y), sine, half_length));
        aside = ef_sub_product(ef_sub_product(aside, half_x, sine), half_y, cosine);
        ef_floats off_the_line = ef_minus(aside, ef_times(reach, line.scale));

        // With no gap on the box's axes, its nearest corner is abreast of the line, so the gap
        // across the line is the true distance.
        verdict.near |= ef_both_negative(ef_minus(off_the_box, reach), off_the_line) << first;
        verdict.touched |= ef_both_negative(ef_plus(off_the_box, line.margin),
                                            ef_plus(off_the_line, 2 * line.margin * line.scale))
                           << first;
    }
    verdict.near &= packet->blocking[line.against];
    return verdict;
}
