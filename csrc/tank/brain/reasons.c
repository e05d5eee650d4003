#include "tank/brain/reasons.h"

#include "math/scalar.h"

#include <string.h>

// These go by name, since an old replay may have a behaviour that crews no longer do.
static const struct {
    const char *behavior, *reason;
} reasons[] = {
    {"hold", "It has nowhere to go, so it stands and watches."},
    {"advance", "It leads the way to where it was sent."},
    {"patrol", "It leads the way to the patrol's next point."},
    {"follow", "It keeps its place behind its leader."},
    {"queue", "It waits for teammates to go by first."},
    {"make_way", "It drives off a teammate's road."},
    {"attack", "Its platoon knows of an enemy to go after."},
    {"pinned", "An enemy is close and in view, so it stands and trades fire."},
    {"hook", "Alpha is pinned, so Bravo drives round the enemy's side."},
    {"flank", "It has reached its slot, and fires at the enemy's side."},
    {"dodge", "It keeps moving, ready to step off the line of a shell or to parry it."},
    {"peek", "It reloads behind cover, and comes out to fire."},
    {"retreat", "It is badly hurt, so it fights from behind its friends."},
    {"search", "It has lost the enemy, and looks nearby."},
    {"escape", "It is in a crossfire, and makes for the widest open gap."},
    {"cover", "This spot hides it from the most guns for the least driving."},
    {"hedgehog", "With no way out or no cover, it guards its rear and fires back."},
    {"manual", "The caller has its controls."},
    {"destroyed", "It has no health left."},
    {"absent", "It has yet to arrive, or has left the field."},
};

const char *ef_reason_for(const char *behavior) {
    for (size_t i = 0; i < EF_COUNT_OF(reasons); i++) {
        if (strcmp(reasons[i].behavior, behavior) == 0) {
            return reasons[i].reason;
        }
    }
    return "";
}
