#include "tank/brain/doctrine.h"

#include "state/settings.h"
#include "tank/design.h"

#define SKILL(name, kind, usual) {EF_FIELD(ef_skill, name, EF_REAL), kind, EF_INITIALLY(usual)}

static const ef_field skill_fields[] = {
    SKILL(lead, EF_AMOUNT, 0.65),
    SKILL(reaction_time, EF_AMOUNT, 0.5),
    SKILL(aim_error, EF_ACUTE, 0.025),
    {EF_FIELD(ef_skill, dodge, EF_FLAG), EF_SWITCH, EF_INITIALLY(0)},
    {EF_FIELD(ef_skill, adapt, EF_FLAG), EF_SWITCH, EF_INITIALLY(0)},
    {EF_FIELD(ef_skill, peek, EF_FLAG), EF_SWITCH, EF_INITIALLY(0)},
    SKILL(retreat_health, EF_SHARE, 0),
};

#define TACTIC(name) {EF_FIELD(ef_tactics, name, EF_FLAG), EF_SWITCH, EF_INITIALLY(1)}

static const ef_field tactics_fields[] = {
    TACTIC(escape),     TACTIC(cover),        TACTIC(hedgehog),   TACTIC(lead),
    TACTIC(weakpoint),  TACTIC(hull_angling), TACTIC(hold_fire),  TACTIC(formation),
    TACTIC(leash),      TACTIC(separation),   TACTIC(following),  TACTIC(right_of_way),
    TACTIC(hook),       TACTIC(pinning),      TACTIC(saturation), TACTIC(search),
    TACTIC(commitment),
};

#define FIGURE(name) EF_FIELD(ef_doctrine, name, EF_REAL)
#define DOCTRINE(name, kind, usual) {FIGURE(name), kind, EF_INITIALLY(usual)}

static const ef_field doctrine_fields[] = {
    DOCTRINE(threat_range, EF_LENGTH, 750),
    DOCTRINE(crossfire_span, EF_ARC, EF_DEGREES(110)),
    DOCTRINE(probe_length, EF_LENGTH, 200),
    DOCTRINE(probe_angle, EF_ARC, EF_DEGREES(25)),
    {FIGURE(cover_rings), EF_SETTING | EF_MAYBE_NAN, EF_LENGTH_RANGE,
     EF_INITIALLY(120, 200, 280, 360)},
    {FIGURE(cover_angles), EF_SETTING | EF_MAYBE_NAN,
     EF_RANGE(-6.2832, 6.2832, "within ±2π" EF_IN_RADIANS),
     EF_INITIALLY(0, 0.38, -0.38, 0.75, -0.75, 1.57, -1.57)},
    DOCTRINE(hidden_weight, EF_AMOUNT, 1000),
    {FIGURE(distance_weight), EF_QUANTITY(0, 1e15, "from 0 to 1e15"), .length_power = -1,
     EF_INITIALLY(0.5)},
    DOCTRINE(hedgehog_gap, EF_POSITIVE_LENGTH, 8),
    DOCTRINE(hedgehog_reach, EF_LENGTH, 300),
    DOCTRINE(shelter_time, EF_AMOUNT, 4),
    DOCTRINE(hull_offset, EF_ACUTE, EF_DEGREES(24)),
    DOCTRINE(weakpoint_setback, EF_SHARE, 0.22),
    DOCTRINE(off_nose, EF_ARC, EF_DEGREES(60)),
    {FIGURE(spacing), EF_SETTING | EF_MAYBE_NAN, EF_LENGTH_RANGE},
    DOCTRINE(spacing_scale, EF_LENGTH, 1),
    DOCTRINE(wedge_depth, EF_LENGTH, 80),
    DOCTRINE(stray_distance, EF_LENGTH, 240),
    DOCTRINE(formed_distance, EF_LENGTH, 80),
    DOCTRINE(waiting_speed, EF_LENGTH, 35),
    DOCTRINE(separation, EF_LENGTH, 80),
    DOCTRINE(slow_at, EF_AMOUNT, 2),
    DOCTRINE(match_at, EF_AMOUNT, 1),
    DOCTRINE(narrow_width, EF_LENGTH, 160),
    DOCTRINE(wait_distance, EF_LENGTH, 160),
    DOCTRINE(clear_distance, EF_LENGTH, 80),
    DOCTRINE(engaged_time, EF_AMOUNT, 4),
    DOCTRINE(memory_time, EF_AMOUNT, 30),
    DOCTRINE(pin_range, EF_LENGTH, 650),
    DOCTRINE(standoff, EF_LENGTH, 750),
    DOCTRINE(flank_angle, EF_ARC, EF_DEGREES(90)),
    DOCTRINE(slot_angle, EF_ARC, 0.38),
    {EF_FIELD(ef_doctrine, max_guns, EF_INT), EF_QUANTITY(1, 1e6, "a whole number from 1 to 1e6"),
     EF_INITIALLY(3)},
    // A target's score is its distance. The default is more than any, since JSON has no infinity.
    {FIGURE(overkill_penalty), EF_QUANTITY(0, 1e15, "from 0 to 1e15"), .length_power = 1,
     EF_INITIALLY(1e6)},
};

const ef_layout ef_skill_layout = EF_TANK_LAYOUT("skill", ef_skill, skill_fields);
const ef_layout ef_tactics_layout = EF_PLATOON_LAYOUT("tactics", ef_tactics, tactics_fields);
const ef_layout ef_doctrine_layout = EF_PLATOON_LAYOUT("doctrine", ef_doctrine, doctrine_fields);
