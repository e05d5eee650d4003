// A tank that sees a near enemy stands and trades fire.
#include "brain/behaviors/behavior.h"

#include "brain/gunner.h"
#include "tactics/command.h"

#define PIN_COMMITMENT 1.5 // Seconds that it stays pinned after its last glimpse.
#define PATIENCE 2.5       // Seconds without a shot after which it moves.

typedef struct {
    double until;
} pin;

static const ef_field fields[] = {{EF_FIELD(pin, until, EF_REAL)}};
static const ef_layout layout = EF_MEMBER_LAYOUT("pins", pin, fields);

static bool give_order(const ef_situation *situation, ef_crew *crew, void *state, ef_order *order) {
    pin *own = (pin *)state + crew->member;
    const ef_platoon *platoon = crew->platoon;
    double now = ef_crew_time(crew);
    if (!platoon->tactics->pinning || situation->threats.count == 0 ||
        now >= platoon->engaged_until[crew->section] ||
        ef_gunner_time_without_shot(crew) > PATIENCE) {
        return false;
    }
    ef_threats seen = ef_threats_in_sight(crew);
    double range = ef_min(platoon->doctrine->pin_range, crew->design->gun_range);
    if (ef_is_pinned(crew->brain->world, crew->tank.position, seen.positions, seen.count, range,
                     EF_NO_HULLS)) {
        if (crew->assignment != EF_PINNED && now >= own->until && !crew->manual) {
            ef_crew_log(crew, EF_TOOK_PIN, crew->target, crew->tank.position, 0);
        }
        own->until = now + (platoon->tactics->commitment ? PIN_COMMITMENT : 0);
    } else if (now >= own->until) {
        return false;
    }
    *order = ef_order_to_stand(EF_PINNED, ef_gunner_fighting_heading(crew, &situation->threats));
    return true;
}

const ef_behavior ef_pinned_behavior = {&layout, give_order};
