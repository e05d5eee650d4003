// Sticks become motion. Ships glance off one another, and slide along rocks.
#include "ship/physics/physics.h"

// A face for each axis, and then one look to see that the way is clear.
enum { MAX_SLIDES = 4 };

// A ship stops a little short of a face, so that rounding cannot put it inside.
#define SHORT_OF_FACE 0.999

typedef struct {
    ef_box_entry entry;
    uint32_t rock;
} face;

// In the rock's own frame, which moves with it.
static ef_vec3 travel_past(const ef_ship_physics *physics, uint32_t rock, ef_vec3 travel) {
    const ef_rock_field *field = &physics->sky->field;
    return ef_to_local(&field->shapes[rock].axes,
                       ef_vec3_step(travel, field->rocks[rock].velocity, -physics->dt));
}

// The first face met. A ship that starts inside a rock may fly out of it.
static face first_face(const ef_ship_physics *physics, ef_rock_list near, int32_t ship) {
    const ef_rock_field *field = &physics->sky->field;
    const ef_ship_move *move = &physics->moves[ship];
    double radius = physics->sky->designs[ship].radius;
    face first = {{EF_INF, 0}, 0};
    for (size_t i = 0; i < near.count; i++) {
        uint32_t rock = near.indices[i];
        ef_box3 box = ef_local_box(field, rock);
        ef_vec3 start = ef_to_local(&field->shapes[rock].axes, move->start);
        ef_box_entry entry =
            ef_enter_box(&box, radius, start, travel_past(physics, rock, move->travel));
        bool wins_tie =
            entry.axis != first.entry.axis ? entry.axis < first.entry.axis : rock < first.rock;
        bool sooner = entry.fraction < first.entry.fraction ||
                      (entry.fraction == first.entry.fraction && wins_tie);
        if (entry.fraction >= 0 && sooner) {
            first = (face){entry, rock};
        }
    }
    return first;
}

// Cuts a ship's travel short at each face that it meets, so that it slides along the face. Returns
// the travel into the first face, or 0.
static double slide(ef_ship_physics *physics, int32_t ship) {
    const ef_rock_field *field = &physics->sky->field;
    ef_vec3 *travel = &physics->moves[ship].travel;
    // A rock widened by the radius reaches less than twice that far from its corners.
    double reach = ef_vec3_length(*travel) + 2 * physics->sky->designs[ship].radius;
    ef_rock_list near =
        ef_rocks_near(physics->sky, ship, reach + 2 * MAX_SLIDES * field->top_speed * physics->dt);
    double impact = 0;
    for (size_t slides = 0; slides < MAX_SLIDES; slides++) {
        face met = first_face(physics, near, ship);
        if (met.entry.fraction * SHORT_OF_FACE > 1) {
            return impact;
        }
        ef_vec3 local = travel_past(physics, met.rock, *travel);
        double *part = (double *[]){&local.x, &local.y, &local.z}[met.entry.axis];
        impact = slides ? impact : fabs(*part);
        *part *= met.entry.fraction * SHORT_OF_FACE * SHORT_OF_FACE;
        *travel = ef_vec3_step(ef_to_world(&field->shapes[met.rock].axes, local),
                               field->rocks[met.rock].velocity, physics->dt);
    }
    *travel = EF_ZERO3;
    return impact;
}

// An orbit must keep up with the target at its centre.
static double top_speed_of(const ef_sky *sky, int32_t ship) {
    const ef_ship_design *design = &sky->designs[ship];
    int32_t prey = design->keeps_pace ? ef_prey_of(sky, ship) : -1;
    double added = prey < 0 ? 0 : ef_vec3_length(sky->ships[prey].velocity);
    double own = design->model.top_speed;
    return added > 0
               ? own + (ef_min(own + added / sky->rules->pilot[EF_PILOT_THROTTLE], EF_SKY_LIMIT) -
                        own)
               : own;
}

// Scenery with a bank stays as it is, and does not level its wings.
static bool is_parked(const ef_ship_physics *physics, int32_t ship) {
    const ef_ship_body *body = &physics->bodies[ship];
    ef_stick stick = body->stick;
    bool is_left_alone =
        stick.yaw == 0 && stick.pitch == 0 && stick.roll == 0 && stick.throttle == 0;
    bool is_played = body->manual && ship == physics->sky->rules->player;
    return is_left_alone && body->speed == 0 && !is_played &&
           physics->sky->designs[ship].model.min_speed == 0;
}

static void plan_move(ef_ship_physics *physics, int32_t index) {
    ef_ship *ship = &physics->sky->ships[index];
    ef_ship_body *body = &physics->bodies[index];
    ef_ship_move *move = &physics->moves[index];
    *move = (ef_ship_move){ship->position, .partner = -1};
    ship->hit_from = EF_NOWHERE3;
    if (ship->alive && !is_parked(physics, index)) {
        ef_flight_model model = physics->sky->designs[index].model;
        model.top_speed = top_speed_of(physics->sky, index);
        ef_ship_motion motion = ef_fly((ef_ship_motion){ship->orientation, body->speed},
                                       body->stick, &model, physics->dt);
        ef_vec3 nose = ef_axes_of(motion.orientation).nose;
        ship->orientation = motion.orientation;
        ship->heading = ef_heading_of(nose);
        body->speed = motion.speed;
        move->travel = ef_vec3_scale(nose, motion.speed * physics->dt);
    }
}

static bool collides(const ef_sky *sky, size_t ship) {
    return sky->designs[ship].collides && sky->ships[ship].alive;
}

// Of two ships that meet, each gives up half of the travel that would close the gap between them.
static void find_partner(ef_ship_physics *physics, int32_t ship) {
    const ef_ship_design *designs = physics->sky->designs;
    ef_ship_move *own = &physics->moves[ship];
    ef_box_tree *tree = ef_locate_ships(physics);
    size_t count = ef_find_boxes(tree, tree->boxes[ship]);
    double first = 1;
    for (size_t i = 0; i < count; i++) {
        int32_t other = (int32_t)tree->found[i];
        if (other == ship || !collides(physics->sky, (size_t)other)) {
            continue;
        }
        ef_vec3 offset = ef_vec3_sub(own->start, physics->moves[other].start);
        ef_vec3 travel = ef_vec3_sub(own->travel, physics->moves[other].travel);
        double when = ef_touch_sphere(offset, travel, designs[ship].radius + designs[other].radius);
        if (when < first || (when == first && other < own->partner)) {
            ef_vec3 normal = ef_vec3_unit(ef_vec3_step(offset, travel, when));
            double closing = -ef_vec3_dot(travel, normal);
            if (closing > 0) {
                first = when;
                own->partner = other;
                own->rebound = ef_vec3_scale(normal, closing / 2);
            }
        }
    }
}

// Only the first tick of a contact does harm.
static void note_contact(ef_ship_physics *physics, int32_t ship, int32_t other, double impact,
                         bool *was_touching) {
    if (impact > 0 && !*was_touching) {
        double damage = physics->sky->rules->crash_damage * (impact / physics->dt);
        ef_log_ship(physics->sky, EF_SKY_COLLISION, ship, other, damage);
        ef_damage_ship(physics, ship, damage, other);
    }
    *was_touching = impact > 0;
}

static void finish_move(ef_ship_physics *physics, int32_t index) {
    ef_ship *ship = &physics->sky->ships[index];
    ef_ship_body *body = &physics->bodies[index];
    ef_ship_move *move = &physics->moves[index];
    move->travel = move->partner < 0 ? move->travel : ef_vec3_add(move->travel, move->rebound);
    double impact = slide(physics, index);
    ship->position = ef_vec3_limit(ef_vec3_add(move->start, move->travel), EF_SKY_LIMIT);
    ship->velocity = ef_vec3_scale(move->travel, 1 / physics->dt);
    note_contact(physics, index, move->partner, 2 * ef_vec3_length(move->rebound), &body->bumping);
    note_contact(physics, index, -1, impact, &body->scraping);
    move->travel = ef_vec3_sub(ship->position, move->start);
}

void ef_fly_ships(ef_ship_physics *physics) {
    ef_sky *sky = physics->sky;
    int32_t count = (int32_t)sky->ship_count;
    for (int32_t i = 0; i < count; i++) {
        plan_move(physics, i);
    }
    physics->is_located = false;
    for (int32_t i = 0; i < count; i++) {
        if (collides(sky, (size_t)i)) {
            find_partner(physics, i);
        }
    }
    for (int32_t i = 0; i < count; i++) {
        if (sky->ships[i].alive) {
            finish_move(physics, i);
        }
    }
    physics->is_located = false;
    ef_drift_rocks(&sky->field, physics->dt);
}
