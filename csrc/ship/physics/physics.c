#include "ship/physics/physics.h"

enum { TICKS_PER_BUILD = 32 };

// NOLINTBEGIN(bugprone-macro-parentheses): an argument is a name, not an expression.
#define STICK(prefix, member, flags)                                                               \
    {EF_NAMED_FIELD(prefix "yaw", ef_ship_body, member.yaw, EF_REAL), flags, -1, 1},               \
        {EF_NAMED_FIELD(prefix "pitch", ef_ship_body, member.pitch, EF_REAL), flags, -1, 1},       \
        {EF_NAMED_FIELD(prefix "roll", ef_ship_body, member.roll, EF_REAL), flags, -1, 1},         \
        {EF_NAMED_FIELD(prefix "throttle", ef_ship_body, member.throttle, EF_REAL), flags, 0, 1},  \
    {                                                                                              \
        EF_NAMED_FIELD(prefix "boost", ef_ship_body, member.boost, EF_FLAG), flags                 \
    }
// NOLINTEND(bugprone-macro-parentheses)

static const ef_field body_fields[] = {
    STICK("", stick, 0),
    {EF_NAMED_FIELD("fire", ef_ship_body, stick.fire, EF_FLAG), EF_RECORDED},
    STICK("input_", input, EF_CONTROL | EF_UNHASHED),
    {EF_NAMED_FIELD("input_fire", ef_ship_body, input.fire, EF_FLAG), EF_CONTROL | EF_UNHASHED},
    {EF_FIELD(ef_ship_body, manual, EF_FLAG), EF_CONTROL | EF_UNHASHED},
    {EF_FIELD(ef_ship_body, speed, EF_REAL), 0, 0, 1e18},
    {EF_FIELD(ef_ship_body, scraping, EF_FLAG)},
    {EF_FIELD(ef_ship_body, bumping, EF_FLAG)},
    {EF_FIELD(ef_ship_body, cooldown, EF_REAL)},
    {EF_NAMED_FIELD("random", ef_ship_body, random.state, EF_BITS)},
    {EF_FIELD(ef_ship_body, arrival, EF_REAL), EF_MAYBE_NAN, 0, 1e9},
};

static const ef_field bullet_fields[] = {
    {EF_FIELD(ef_bullet, owner, EF_INT), EF_SETTING, .indexes = "roster"},
    {EF_FIELD(ef_bullet, position, EF_REAL), EF_RECORDED | EF_MAYBE_NAN},
    {EF_FIELD(ef_bullet, direction, EF_REAL), 0, EF_UNIT_LENGTH},
    {EF_FIELD(ef_bullet, reach, EF_REAL)},
};

const ef_layout ef_ship_body_layout =
    EF_SHIP_LAYOUT("bodies", ef_ship_body, body_fields, "roster", 1);
const ef_layout ef_bullet_layout = EF_SHIP_LAYOUT("bullets", ef_bullet, bullet_fields, NULL, 0);

// Adds rows until each gun has enough.
static const char *supply_bullets(const ef_sky *sky, ef_table *table) {
    size_t *owned = calloc(sky->ship_count + 1, sizeof *owned);
    const char *fault = owned ? NULL : ef_out_of_memory;
    for (size_t i = 0; owned && i < table->count; i++) {
        owned[((const ef_bullet *)table->rows)[i].owner]++;
    }
    for (size_t ship = 0; !fault && ship < sky->ship_count; ship++) {
        size_t wanted = ef_max_size(ef_bullets_in_flight(&sky->designs[ship].gun), owned[ship]);
        size_t first = table->count, end = first + wanted - owned[ship];
        if (end > EF_MAX_BULLETS) {
            fault = "the guns could have more than 1,000,000 bullets in the air";
        } else if (!ef_reserve_rows(table, end)) {
            fault = ef_out_of_memory;
        } else {
            ef_extend_table(table, end);
        }
        for (size_t i = first; i < table->count; i++) {
            ((ef_bullet *)table->rows)[i].owner = (int32_t)ship;
        }
    }
    free(owned);
    return fault;
}

const char *ef_open_ship_physics(ef_ship_physics *physics, ef_sky *sky) {
    ef_table *bullets = ef_table_of(sky->simulation, &ef_bullet_layout);
    const char *fault = supply_bullets(sky, bullets);
    *physics = (ef_ship_physics){sky,
                                 sky->simulation->match->tick_seconds,
                                 ef_rows_of(sky->simulation, &ef_ship_body_layout),
                                 bullets->rows,
                                 bullets->count,
                                 calloc(sky->ship_count + 1, sizeof(ef_ship_move))};
    return fault || (physics->moves && ef_allocate_box_tree(&physics->tree, sky->ship_count))
               ? fault
               : ef_out_of_memory;
}

void ef_close_ship_physics(ef_ship_physics *physics) {
    ef_free_box_tree(&physics->tree);
    free(physics->moves);
}

ef_box_tree *ef_locate_ships(ef_ship_physics *physics) {
    if (!physics->is_located) {
        for (size_t i = 0; i < physics->tree.count; i++) {
            const ef_ship_move *move = &physics->moves[i];
            physics->tree.boxes[i] =
                ef_box3_around(move->start, ef_vec3_add(move->start, move->travel),
                               physics->sky->designs[i].radius);
        }
        ef_fit_box_tree(&physics->tree, TICKS_PER_BUILD);
        physics->is_located = true;
    }
    return &physics->tree;
}

double ef_touch_sphere(ef_vec3 offset, ef_vec3 travel, double radius) {
    if (ef_vec3_dot(offset, offset) <= radius * radius) {
        return 0;
    }
    double squared = ef_vec3_dot(travel, travel);
    double closest = -ef_vec3_dot(offset, travel) / squared;
    ef_vec3 miss = ef_vec3_step(offset, travel, closest);
    double room = radius * radius - ef_vec3_dot(miss, miss);
    return closest > 0 && room >= 0 ? closest - sqrt(room / squared) : EF_INF;
}

void ef_damage_ship(ef_ship_physics *physics, int32_t index, double damage, int32_t attacker) {
    ef_ship *ship = &physics->sky->ships[index];
    ship->health = ef_max(ship->health - damage, 0);
    if (ship->health == 0 && ship->alive) {
        ship->alive = false;
        ship->velocity = EF_ZERO3;
        physics->bodies[index].speed = 0;
        ef_log_ship(physics->sky, EF_SKY_DESTROYED, index, attacker, 0);
    }
}
