#include "mind/watchdog.h"

// A way round that is this many strides longer is a new road, and is measured afresh. Only so many
// are allowed, or a unit that kept changing its mind would always seem to be getting somewhere.
enum { SETBACK_STRIDES = 4, MOST_SETBACKS = 3 };
enum { MOST_DOUBLINGS = 16 };

void ef_note_distance_left(ef_watchdog *watchdog, double now, double distance, double stride) {
    if (isnan(watchdog->nearest)) {
        watchdog->nearest = distance;
    } else if (distance < watchdog->nearest - stride) {
        watchdog->nearest = distance;
        watchdog->progress_at = now;
    } else if (distance > watchdog->nearest + SETBACK_STRIDES * stride &&
               watchdog->setbacks < MOST_SETBACKS) {
        watchdog->nearest = distance;
        watchdog->setbacks++;
    }
}

void ef_rule_out(ef_ban *ban, double now, double seconds) {
    ban->count = (int32_t)ef_clamp(ban->count, 0, MOST_DOUBLINGS);
    ban->until = now + seconds * (double)(1 << ban->count++);
}
