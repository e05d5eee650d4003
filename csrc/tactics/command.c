#include "tactics/command.h"

#include "math/trig.h"
#include "tactics/traffic.h"

void ef_flank_crescent(ef_vec2 enemy, ef_vec2 anvil, ef_vec2 hammer, size_t count,
                       const ef_crescent_settings *settings, ef_vec2 *slots) {
    double turn = ef_cross(ef_sub(anvil, enemy), ef_sub(hammer, enemy));
    double side = turn < 0 ? -1 : 1;
    double front = isnan(turn) ? EF_NAN : ef_bearing(enemy, anvil);
    for (size_t i = 0; i < count; i++) {
        double place = ((double)count - 1) / 2 - (double)i;
        double bearing = front + side * (settings->flank_angle + place * settings->slot_angle);
        slots[i] = ef_advance(enemy, ef_direction(bearing), settings->standoff);
    }
    ef_separate_destinations(slots, count, settings->separation, settings->bounds);
}

bool ef_is_pinned(const ef_world *world, ef_vec2 position, const ef_vec2 *enemies,
                  size_t enemy_count, double max_range, ef_hulls hulls) {
    for (size_t i = 0; i < enemy_count; i++) {
        ef_line line = {position, enemies[i], 0};
        if (ef_distance_squared(position, enemies[i]) < max_range * max_range &&
            ef_is_clear(world, line, EF_BLOCKS_SIGHT) && !ef_any_hull_hides(hulls, line)) {
            return true;
        }
    }
    return false;
}

int64_t ef_choose_target(const ef_targets *targets, ef_vec3 position, const bool *visible) {
    int64_t best = -1;
    double best_score = 0;
    double best_excess = 0;
    for (size_t i = 0; i < targets->count; i++) {
        double priority = targets->priority ? targets->priority[i] : 0;
        const double *at = targets->positions + i * targets->dimensions;
        ef_vec3 target = {at[0], at[1], targets->dimensions == 3 ? at[2] : 0};
        double score = priority - sqrt(ef_vec3_distance_squared(position, target));
        if (!visible[i] || !(score > -EF_INF)) {
            continue;
        }
        double excess = ef_max((double)targets->guns[i] + 1 - (double)targets->max_guns, 0);
        // Comparing differences keeps a huge or infinite penalty from swamping the scores.
        double handicap = excess == best_excess ? 0 : (excess - best_excess) * targets->penalty;
        if (best < 0 || score - best_score > handicap) {
            best = (int64_t)i;
            best_score = score;
            best_excess = excess;
        }
    }
    if (best >= 0) {
        targets->guns[best]++;
    }
    return best;
}
