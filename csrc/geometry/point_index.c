#include "geometry/point_index.h"

enum { WORD = 32, WORDS = EF_POINT_INDEX_SIZE / WORD, SEARCHES_THAT_REPAY_STRIPS = 16 };

// Never decreases as the coordinate grows, so rounding cannot lose a member. NaN gives 0.
static size_t strip_of(const ef_strips *axis, double coordinate) {
    double strip = (coordinate - axis->low) * axis->strips_per_unit;
    return (size_t)(int)ef_min(ef_max(strip, 0), EF_POINT_INDEX_STRIPS - 1);
}

static void cut_strips(size_t count, ef_column coordinates, ef_strips *axis) {
    ef_wide lows = ef_splat(EF_INF);
    ef_wide highs = -lows;
    for (ef_lanes at = ef_lanes_at(0, count); at.count; at = ef_next_lanes(at, count)) {
        lows = ef_wide_min(ef_load(coordinates, at), lows);
        highs = ef_wide_max(ef_load(coordinates, at), highs);
    }
    axis->low = -ef_highest_lane(-lows);
    axis->strips_per_unit =
        EF_POINT_INDEX_STRIPS / ef_max(ef_highest_lane(highs) - axis->low, 1e-100);

    memset(axis->before, 0, sizeof axis->before);
    for (size_t i = 0; i < count; i++) {
        axis->before[strip_of(axis, ef_at(coordinates, i)) + 1][i / WORD] |= 1U << i % WORD;
    }
    for (size_t strip = 1; strip <= EF_POINT_INDEX_STRIPS; strip++) {
        for (size_t word = 0; word < WORDS; word++) {
            axis->before[strip][word] |= axis->before[strip - 1][word];
        }
    }
}

void ef_index_points(size_t count, ef_column points, size_t searches, ef_point_index *index) {
    index->count = count;
    index->points = points;
    index->has_strips = searches >= SEARCHES_THAT_REPAY_STRIPS;
    if (index->has_strips) {
        cut_strips(count, points, &index->x);
        cut_strips(count, ef_offset(points, 1), &index->y);
    }
}

static void mark_square(const ef_point_index *index, ef_vec2 center, double reach,
                        uint32_t *restrict marks) {
    const uint32_t *left = index->x.before[strip_of(&index->x, center.x - reach)];
    const uint32_t *right = index->x.before[strip_of(&index->x, center.x + reach) + 1];
    const uint32_t *below = index->y.before[strip_of(&index->y, center.y - reach)];
    const uint32_t *above = index->y.before[strip_of(&index->y, center.y + reach) + 1];
    for (size_t word = 0; word < WORDS; word++) {
        marks[word] = right[word] & ~left[word] & above[word] & ~below[word];
    }
}

static void mark_disc(const ef_point_index *index, ef_vec2 center, double reach, uint32_t *marks) {
    const size_t count = index->count;
    memset(marks, 0, WORDS * sizeof *marks);
    for (size_t first = 0; first < count; first += WORD) {
        const size_t end = ef_min_size(first + WORD, count);
        uint32_t within = 0;
        for (ef_lanes at = ef_lanes_at(first, end); at.count; at = ef_next_lanes(at, end)) {
            ef_wide2 offset = ef_wide2_sub(ef_load2(index->points, at), ef_splat2(center));
            within |= ef_mask_bits(ef_wide2_dot(offset, offset) <= reach * reach) << at.row % WORD;
        }
        marks[first / WORD] = within & UINT32_MAX >> (first + WORD - end);
    }
}

// Takes one bit from every word in turn, since a loop over each word's few bits would mispredict.
static size_t list_marked(uint32_t *marks, size_t words, uint16_t *members) {
    uint16_t firsts[WORDS];
    size_t left = 0;
    for (size_t word = 0; word < words; word++) {
        firsts[left] = (uint16_t)(word * WORD);
        marks[left] = marks[word];
        left += marks[left] != 0;
    }
    size_t count = 0;
    while (left > 0) {
        size_t kept = 0;
        for (size_t i = 0; i < left; i++) {
            uint32_t rest = marks[i] & (marks[i] - 1);
            members[count++] = (uint16_t)(firsts[i] + ef_lowest_bit(marks[i]));
            firsts[kept] = firsts[i];
            marks[kept] = rest;
            kept += rest != 0;
        }
        left = kept;
    }
    return count;
}

void ef_find_neighbors(const ef_point_index *index, ef_vec2 center, double reach,
                       ef_neighbors *near) {
    uint32_t marks[WORDS];
    if (index->has_strips) {
        mark_square(index, center, reach, marks);
    } else {
        mark_disc(index, center, reach, marks);
    }
    const size_t count = list_marked(marks, (index->count + WORD - 1) / WORD, near->members);
    for (size_t i = 0; i < count; i++) {
        near->points[i] = ef_at2(index->points, near->members[i]);
    }
    near->count = count;
}
