#include "batch/domains.h"

#include "geometry/shape.h"
#include "math/doubles.h"
#include "math/trig.h"

// Products of four such numbers cannot overflow.
#define LARGEST_NUMBER 1e30

const ef_domain ef_anything = {"anything", -EF_INF, EF_INF, .allows_nan = true};
const ef_domain ef_coordinate = {"finite and within ±1e30 (NaN marks an absent unit)",
                                 -LARGEST_NUMBER, LARGEST_NUMBER, .allows_nan = true};
const ef_domain ef_world_point = {"finite and within ±1e9 (NaN marks an absent unit)",
                                  -EF_MAX_COORDINATE, EF_MAX_COORDINATE, .allows_nan = true};
const ef_domain ef_fixed_point = {"finite and within ±1e9", -EF_MAX_COORDINATE,
                                  .high = EF_MAX_COORDINATE};
const ef_domain ef_orientation = {"finite, within ±1e30 and not all zero", -LARGEST_NUMBER,
                                  LARGEST_NUMBER, .allows_nan = true, .nonzero = true};
const ef_domain ef_heading = {"a finite angle in radians, within ±1e9", -EF_MAX_ANGLE, EF_MAX_ANGLE,
                              .allows_nan = true};
const ef_domain ef_fixed_angle = {"a finite angle in radians, within ±1e9", -EF_MAX_ANGLE,
                                  .high = EF_MAX_ANGLE};
// The upper limit allows for 2 pi typed to four places, or rounded to float32.
const ef_domain ef_arc = {"from 0 to 2π, in radians (convert degrees with math.radians)", 0,
                          .high = 6.2832};
const ef_domain ef_acute_angle = {"from 0 to π/2, in radians (convert degrees with math.radians)",
                                  0, .high = 1.5708};
const ef_domain ef_number = {"finite and within ±1e30", -LARGEST_NUMBER, .high = LARGEST_NUMBER};
const ef_domain ef_size = {"from 0 to 1e9", 0, .high = EF_MAX_COORDINATE};
const ef_domain ef_positive = {"above 0 and at most 1e9", DBL_MIN, .high = EF_MAX_COORDINATE};
const ef_domain ef_limit = {"0 or more (inf for no limit)", 0, .high = EF_INF};
const ef_domain ef_flag = {"True or False", 0, 1, .whole = true};
const ef_domain ef_block_flags = {"a combination of Blocks flags", 0, EF_BLOCKS_ALL, .whole = true};

// Counts the leading numbers that are surely in range. Nearly all input is, so this uses SIMD.
static size_t count_in_range(const ef_domain *domain, const double *numbers, size_t count) {
    enum { STRIDE = 4 * EF_DOUBLE_WIDTH };
    if (domain->whole || count < STRIDE) {
        return 0;
    }
    const ef_doubles low = ef_splat_double(domain->low);
    const ef_doubles high = ef_splat_double(domain->high);
    size_t done = 0;
    for (; done + STRIDE <= count; done += STRIDE) {
        ef_doubles least = low;
        ef_doubles most = high;
        ef_doubles sum = ef_splat_double(-0.0);
        for (size_t i = 0; i < STRIDE; i += EF_DOUBLE_WIDTH) {
            ef_doubles x = ef_load_doubles(numbers + done + i);
            least = ef_doubles_min(x, least); // A NaN in the first leaves the second as it is.
            most = ef_doubles_max(x, most);
            sum = ef_doubles_plus(sum, x);
        }
        if ((ef_doubles_differ(least, low) | ef_doubles_differ(most, high)) ||
            (!domain->allows_nan && ef_doubles_differ(sum, sum))) {
            break;
        }
    }
    return done;
}

static const double *find_in_span(const ef_domain *domain, const double *numbers, size_t count) {
    for (size_t i = count_in_range(domain, numbers, count); i < count; i++) {
        if (!ef_is_within(domain, numbers[i])) {
            return numbers + i;
        }
    }
    return NULL;
}

// Returns the first row whose numbers are all zero, or NULL. Most rows fail on their first number.
static const double *find_zero_row(ef_column column, size_t rows, size_t size) {
    for (size_t row = 0; size > 0 && row < rows; row++) {
        const double *numbers = ef_row(column, row);
        for (size_t zeros = 1; numbers[zeros - 1] == 0; zeros++) {
            if (zeros == size) {
                return numbers;
            }
        }
    }
    return NULL;
}

const double *ef_find_outside(const ef_domain *domain, ef_column column, size_t rows, size_t size) {
    if (domain == &ef_anything) {
        return NULL;
    }
    if (column.step == 0) {
        rows = 1;
    }
    const double *outside = domain->nonzero ? find_zero_row(column, rows, size) : NULL;
    if (outside) {
        return outside;
    }
    if (column.step == (ptrdiff_t)size) {
        return find_in_span(domain, column.data, rows * size);
    }
    for (size_t row = 0; row < rows && !outside; row++) {
        outside = find_in_span(domain, ef_row(column, row), size);
    }
    return outside;
}
