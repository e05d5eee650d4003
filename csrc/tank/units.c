#include "tank/units.h"

#include "geometry/shape.h"
#include "math/trig.h"

#define ANGLE "a finite angle in radians"
#define VECTOR "within ±1e9"

static void require(ef_units_fault *fault, const char *name, const char *expected, double value,
                    double limit) {
    if (!(fabs(value) <= limit) && !fault->name) {
        *fault = (ef_units_fault){name, expected, fault->row, value};
    }
}

static void require_vector(ef_units_fault *fault, const char *name, const char *expected,
                           ef_vec2 vector) {
    require(fault, name, expected, vector.x, EF_MAX_COORDINATE);
    require(fault, name, expected, vector.y, EF_MAX_COORDINATE);
}

static void check_tank(ef_units_fault *fault, const ef_unit *tank) {
    require_vector(fault, "position", VECTOR ", or NaN for a tank that is not there",
                   tank->position);
    require_vector(fault, "velocity", VECTOR, tank->velocity);
    require(fault, "heading", ANGLE, tank->heading, EF_MAX_ANGLE);
    require(fault, "turret_heading", ANGLE, tank->turret_heading, EF_MAX_ANGLE);
    require(fault, "health", "a number", tank->health, EF_INF);
    require(fault, "visibility", "from 0 to 1", tank->visibility, tank->visibility < 0 ? 0 : 1);
    if (!isnan(tank->hit_from)) {
        require(fault, "hit_from", ANGLE ", or NaN", tank->hit_from, EF_MAX_ANGLE);
    }
}

static void check_shell(ef_units_fault *fault, const ef_shell *shell, size_t tank_count) {
    require_vector(fault, "shells", VECTOR ", or NaN", shell->position);
    require_vector(fault, "shell_velocity", VECTOR, shell->velocity);
    if (shell->shooter != -1) {
        double limit = shell->shooter < 0 ? 0 : (double)tank_count - 1;
        require(fault, "shell_shooter", "a tank's index, or -1", shell->shooter, limit);
    }
}

ef_units_fault ef_check_units(const ef_units *units, size_t tank_count) {
    ef_units_fault fault = {0};
    for (size_t i = 0; i < tank_count && !fault.name; i++) {
        fault.row = i;
        if (!ef_is_absent(units->tanks[i].position)) {
            check_tank(&fault, &units->tanks[i]);
        }
    }
    for (size_t i = 0; i < units->shell_count && !fault.name; i++) {
        fault.row = i;
        if (!ef_is_absent(units->shells[i].position)) {
            check_shell(&fault, &units->shells[i], tank_count);
        }
    }
    return fault;
}
