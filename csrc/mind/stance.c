#include "mind/stance.h"

#define COSINE_OF_10_DEGREES 0.984807753012208

const char *const ef_move_stances[] = {"roam", "defend", "obey", NULL};
const char *const ef_fire_stances[] = {"free", "return", "hold", NULL};

const char *ef_check_stance(int32_t move, int32_t fire) {
    if (move < -1 || move > EF_OBEY) {
        return "a stance's move must be roam, defend or obey";
    }
    return fire < -1 || fire > EF_HOLD_FIRE ? "a stance's fire must be free, return or hold" : NULL;
}

void ef_write_stance(ef_stance *stance, int32_t move, int32_t fire) {
    stance->move = move < 0 ? stance->move : move;
    stance->fire = fire < 0 ? stance->fire : fire;
}

bool ef_is_fired_at(ef_vec3 barrel, ef_vec3 offset) {
    return ef_vec3_dot(barrel, offset) >= COSINE_OF_10_DEGREES * sqrt(ef_vec3_dot(offset, offset));
}

static double time_of(const ef_stance *stance, int row) {
    return stance->attackers[row] < 0 ? -EF_INF : stance->attacked_at[row];
}

void ef_note_attacker(ef_stance *stance, int32_t unit, double now) {
    int chosen = 0;
    for (int row = 1; row < EF_ATTACKERS && stance->attackers[chosen] != unit; row++) {
        if (stance->attackers[row] == unit || time_of(stance, row) < time_of(stance, chosen)) {
            chosen = row;
        }
    }
    stance->attackers[chosen] = unit;
    stance->attacked_at[chosen] = now;
}

int32_t ef_latest_attacker(const ef_stance *stance) {
    int latest = 0;
    for (int row = 1; row < EF_ATTACKERS; row++) {
        latest = time_of(stance, row) > time_of(stance, latest) ? row : latest;
    }
    return stance->attackers[latest];
}

bool ef_may_fire_at(const ef_stance *stance, const ef_route *orders, int32_t enemy, double priority,
                    double since) {
    if (stance->fire == EF_HOLD_FIRE || enemy == ef_quarry_of(orders)) {
        return stance->fire != EF_HOLD_FIRE;
    }
    bool may_fire = stance->fire == EF_FIRE_FREE;
    for (int row = 0; !may_fire && row < EF_ATTACKERS; row++) {
        may_fire = stance->attackers[row] == enemy && stance->attacked_at[row] >= since;
    }
    return may_fire && priority > 0;
}
