// A platoon drives round the points of its patrol, for ever.
#include "brain/behaviors/behavior.h"

#include "brain/driver.h"

typedef struct {
    int32_t next_stop;
} patrol;

static const ef_field fields[] = {{EF_FIELD(patrol, next_stop, EF_INT), 0, 0, 1e8}};
static const ef_layout layout = EF_PLATOON_LAYOUT("patrols", patrol, fields);

static bool give_order(const ef_situation *situation, ef_crew *crew, void *state, ef_order *order) {
    patrol *own = state;
    const ef_platoon *platoon = crew->platoon;
    if (!platoon->patrols || platoon->route_count == 0) {
        return false;
    }
    own->next_stop %= platoon->route_count;
    if (crew == situation->leader && ef_driver_is_near(crew, platoon->route[own->next_stop])) {
        own->next_stop = (own->next_stop + 1) % platoon->route_count;
    }
    *order = ef_order_to_drive(EF_PATROLLING, platoon->route[own->next_stop]);
    return true;
}

const ef_behavior ef_patrol_behavior = {&layout, give_order};
