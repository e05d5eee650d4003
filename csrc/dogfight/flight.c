#include "dogfight/flight.h"

// A face for each axis, and then one look to see that the way is clear.
enum { MAX_SLIDES = 4 };

// A ship stops a little short of a face, so that rounding cannot put it inside.
#define SHORT_OF_FACE 0.999
#define ROUNDING 1e-6

// The first face met. A ship that starts inside a rock may fly out of it.
static ef_box_entry first_face(ef_rock_list near, const ef_ship *ship, ef_vec3 travel) {
    ef_vec3 end = ef_vec3_add(ship->position, travel);
    ef_box3 swept = ef_box3_around(ship->position, end, ship->radius + ROUNDING);
    ef_box_entry first = {EF_INF, 0};
    for (size_t i = 0; i < near.count; i++) {
        ef_box3 box = ef_box_of_rock(near.rocks[i]);
        if (!ef_boxes_touch(&box, &swept)) {
            continue;
        }
        ef_box_entry entry = ef_enter_box(&box, ship->radius, ship->position, travel);
        bool sooner = entry.fraction < first.fraction ||
                      (entry.fraction == first.fraction && entry.axis < first.axis);
        if (entry.fraction >= 0 && sooner) {
            first = entry;
        }
    }
    return first;
}

// Cuts `travel` short at each face that it meets, so that the ship slides along it. Returns the
// travel into the first face, or 0.
static double slide(ef_sky *sky, const ef_ship *ship, ef_vec3 *travel) {
    // A rock widened by the radius reaches less than twice that far from its corners.
    ef_rock_list near = ef_rocks_near(sky, ship, ef_vec3_length(*travel) + 2 * ship->radius);
    double *parts[] = {&travel->x, &travel->y, &travel->z};
    double impact = 0;
    for (size_t slides = 0; slides < MAX_SLIDES; slides++) {
        ef_box_entry face = first_face(near, ship, *travel);
        if (face.fraction * SHORT_OF_FACE > 1) {
            return impact;
        }
        impact = slides ? impact : fabs(*parts[face.axis]);
        *parts[face.axis] *= face.fraction * SHORT_OF_FACE * SHORT_OF_FACE;
    }
    *travel = (ef_vec3){0, 0, 0};
    return impact;
}

static ef_vec3 keep_in_sky(ef_vec3 point) {
    return (ef_vec3){ef_clamp(point.x, -EF_SKY_LIMIT, EF_SKY_LIMIT),
                     ef_clamp(point.y, -EF_SKY_LIMIT, EF_SKY_LIMIT),
                     ef_clamp(point.z, -EF_SKY_LIMIT, EF_SKY_LIMIT)};
}

static void fly(ef_sky *sky, int32_t index) {
    ef_ship *ship = &sky->ships[index];
    ef_flight_model model = ship->model;
    model.top_speed += ship->added_top_speed;
    ship->motion = ef_fly(ship->motion, ship->stick, &model, sky->dt);
    ef_vec3 nose = ef_axes_of(ship->motion.orientation).nose;
    ef_vec3 travel = ef_vec3_scale(nose, ship->motion.speed * sky->dt);
    double impact_speed = slide(sky, ship, &travel) / sky->dt;
    ship->heading = ef_heading_of(nose);
    ship->position = keep_in_sky(ef_vec3_add(ship->position, travel));
    ship->velocity = ef_vec3_scale(travel, 1 / sky->dt);

    bool crashes = impact_speed > 0 && !ship->scraping;
    ship->scraping = impact_speed > 0;
    if (crashes) {
        double damage = sky->rules->crash_damage * impact_speed;
        ef_log_ship(sky, EF_SKY_COLLISION, index, -1, damage);
        ef_damage_ship(sky, index, damage, -1);
    }
}

void ef_fly_ships(ef_sky *sky) {
    for (size_t i = 0; i < sky->ship_count; i++) {
        ef_ship *ship = &sky->ships[i];
        sky->earlier_positions[i] = ship->position;
        bool parked = ship->behavior == EF_SHIP_IDLE && ship->motion.speed == 0;
        if (ship->alive && !parked) {
            fly(sky, (int32_t)i);
        }
    }
}

void ef_damage_ship(ef_sky *sky, int32_t index, double damage, int32_t attacker) {
    ef_ship *ship = &sky->ships[index];
    ship->health = ef_max(ship->health - damage, 0);
    if (ship->health == 0) {
        ship->alive = false;
        ship->behavior = EF_SHIP_DESTROYED;
        ship->velocity = (ef_vec3){0, 0, 0};
        ship->motion.speed = 0;
        sky->casualties = true;
        ef_log_ship(sky, EF_SKY_DESTROYED, index, attacker, 0);
    }
}
