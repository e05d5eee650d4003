#include "tank/brain/behaviors/positions.h"

double ef_measure_drive(void *crew, ef_vec2 from, ef_vec2 to) {
    const ef_crew *own = crew;
    return ef_path_length(own->map, own->search, from, to);
}

bool ef_is_drive_clear(const ef_crew *crew, ef_vec2 spot) {
    ef_vec2 at = crew->tank.position;
    double distance = ef_distance(at, spot);
    return ef_crew_free_run(crew, ef_normalize(ef_sub(spot, at)), distance) >= distance;
}

bool ef_lies_behind(const ef_crew *crew, ef_vec2 goal) {
    return ef_dot(ef_sub(goal, crew->tank.position), ef_crew_facing(crew)) < 0;
}
