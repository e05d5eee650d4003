// Random numbers whose whole state is one integer, owned by the caller (SplitMix64).
#pragma once

#include "math/scalar.h"

typedef struct {
    uint64_t state;
} ef_random;

// A bijection in which every input bit affects every output bit.
static inline uint64_t ef_mix_bits(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

// Streams of one seed are independent, so that each unit can have its own.
static inline ef_random ef_random_stream(uint64_t seed, uint64_t stream) {
    return (ef_random){ef_mix_bits(ef_mix_bits(seed + 1) + stream)};
}

static inline uint64_t ef_random_bits(ef_random *random) {
    random->state += 0x9e3779b97f4a7c15U;
    return ef_mix_bits(random->state);
}

static inline double ef_random_between(ef_random *random, double low, double high) {
    return low + (high - low) * ((double)(ef_random_bits(random) >> 11) * 0x1p-53);
}

// Approximately normal, with mean 0 and deviation 1, and never beyond 3. It needs no logarithm,
// which would differ between platforms.
static inline double ef_random_normal(ef_random *random) {
    double sum = 0;
    for (int i = 0; i < 3; i++) {
        sum += ef_random_between(random, -1, 1);
    }
    return sum;
}
