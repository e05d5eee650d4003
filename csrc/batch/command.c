#include "batch/world.h"

#include "tactics/command.h"

enum { WORLD, POSITION, ENEMIES, ENGAGED, MAX_RANGE, HULLS };

static ef_failure is_pinned_kernel(const ef_block *block) {
    const ef_column *in = block->in;
    for (size_t row = 0; row < block->rows; row++) {
        ef_hulls hulls = {(const ef_shape *)ef_from_row(in[HULLS], row).data, EF_AXIS(block, 'h')};
        const ef_vec2 *enemies = ef_points_at(in[ENEMIES], row);
        size_t count = ef_at(in[ENGAGED], row) != 0 ? EF_AXIS(block, 'k') : 0;
        bool pinned = false;
        // One enemy at a time, so that Ctrl-C is noticed even when each line passes many hulls.
        for (size_t i = 0; i < count && !pinned; i++) {
            if (i % 64 == 63 && ef_should_stop(block)) {
                return NULL;
            }
            pinned = ef_is_pinned(block->object[WORLD], ef_at2(in[POSITION], row), enemies + i, 1,
                                  ef_at(in[MAX_RANGE], row), hulls);
        }
        EF_OUT(bool, block, 0)[row] = pinned;
    }
    return NULL;
}

const ef_function ef_batch_is_pinned = {
    "is_pinned",
    is_pinned_kernel,
    .operands =
        {
            [WORLD] = EF_WORLD_OPERAND,
            [POSITION] = {"position", "2", &ef_world_point},
            [ENEMIES] = {"enemies", "k2", &ef_world_point},
            [ENGAGED] = {"engaged", "", &ef_flag, .owner = "position"},
            [MAX_RANGE] = {"max_range", "", &ef_limit},
            [HULLS] = EF_HULLS_OPERAND(0),
        },
    .results = {{EF_BOOL, ""}},
};

enum { TANKS, TARGETS, VISIBLE, PRIORITY, MAX_GUNS, PENALTY };

static ef_failure make_room_for_sightings(ef_block *block) {
    block->scratch_bytes = (EF_AXIS(block, 'm') + 1) * sizeof(bool);
    return NULL;
}

static ef_failure assign_targets_kernel(const ef_block *block) {
    const ef_column *in = block->in;
    size_t tank_count = EF_AXIS(block, 'n');
    size_t count = EF_AXIS(block, 'm');
    bool *visible = memset(block->scratch, true, count);
    for (size_t row = 0; row < block->rows; row++) {
        ef_targets targets = {
            .positions = ef_row(in[TARGETS], row),
            .dimensions = 2,
            .priority = ef_row(in[PRIORITY], row),
            .count = count,
            .max_guns = (size_t)ef_at(in[MAX_GUNS], row),
            .penalty = ef_at(in[PENALTY], row),
            .guns = EF_OUT(int64_t, block, 2) + row * count,
        };
        memset(targets.guns, 0, count * sizeof *targets.guns);
        for (size_t tank = 0; tank < tank_count; tank++) {
            if ((count > 256 || tank % 256 == 255) && ef_should_stop(block)) {
                return NULL;
            }
            if (in[VISIBLE].data) {
                ef_read_flags(ef_row(in[VISIBLE], row) + tank * count, count, visible);
            }
            int64_t choice =
                ef_choose_target(&targets, ef_xyz(ef_points_at(in[TANKS], row)[tank]), visible);
            EF_OUT(bool, block, 0)[row * tank_count + tank] = choice >= 0;
            EF_OUT(int64_t, block, 1)[row * tank_count + tank] = choice;
        }
    }
    return NULL;
}

static const ef_domain gun_count = {"a whole number from 1 to 1e9", 1, 1e9, .whole = true};
static const ef_domain priority = {"at most 1e30 (NaN or -inf rules a target out)", -EF_INF, 1e30,
                                   .allows_nan = true};

const ef_function ef_batch_assign_targets = {
    "assign_targets",
    assign_targets_kernel,
    make_room_for_sightings,
    .operands =
        {
            [TANKS] = {"positions", "n2", &ef_coordinate},
            [TARGETS] = {"targets", "m2", &ef_coordinate},
            [VISIBLE] = {"visible", "nm", &ef_flag, EF_OPTIONAL},
            [PRIORITY] = {"priority", "m", &priority, EF_SPREAD},
            [MAX_GUNS] = {"max_guns", "", &gun_count},
            [PENALTY] = {"overkill_penalty", "", &ef_limit},
        },
    .results = {{EF_BOOL, "n"}, {EF_INT64, "n"}, {EF_INT64, "m"}},
};
