// The kinds of figure that users set. A setting is declared once, as a field with one of these and
// a default:
//
//     {EF_FIELD(ef_tank_design, width, EF_REAL), EF_POSITIVE_LENGTH, EF_INITIALLY(40)}
//
// Python's settings classes take their defaults, their checks and their scaling from that. A range
// may widen in a later release, but never narrow.
#pragma once

#include "state/fields.h"

#define EF_DEGREES(angle) ((angle) * (EF_PI / 180))

#define EF_RANGE(least, most, words) .low = (least), .high = (most), .expected = (words)
#define EF_QUANTITY(least, most, words) .flags = EF_SETTING, EF_RANGE(least, most, words)
#define EF_IN_RADIANS ", in radians (convert degrees with math.radians)"

// Speeds and accelerations scale as lengths do, since time is always in seconds.
#define EF_LENGTH_RANGE EF_RANGE(0, 1e9, "from 0 to 1e9"), .length_power = 1
#define EF_LENGTH .flags = EF_SETTING, EF_LENGTH_RANGE
#define EF_POSITIVE_LENGTH EF_QUANTITY(1e-9, 1e9, "from 1e-9 to 1e9"), .length_power = 1
#define EF_AMOUNT EF_QUANTITY(0, 1e6, "from 0 to 1e6")
#define EF_POSITIVE_AMOUNT EF_QUANTITY(1e-3, 1e6, "from 0.001 to 1e6")
#define EF_SHARE EF_QUANTITY(0, 1, "from 0 to 1")
#define EF_ARC EF_QUANTITY(0, 6.2832, "from 0 to 2π" EF_IN_RADIANS)
#define EF_ACUTE EF_QUANTITY(0, 1.5708, "from 0 to π/2" EF_IN_RADIANS)
#define EF_SWITCH EF_QUANTITY(0, 1, "True or False")
