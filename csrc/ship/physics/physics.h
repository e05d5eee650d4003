// A dogfight's own physics: sticks become motion and bullets. It knows nothing of the brain.
#pragma once

#include "math/random.h"
#include "ship/design.h"

// What the physics keeps of a ship, besides its ef_ship.
typedef struct {
    ef_stick stick; // What it is flown with in this tick.
    ef_stick input; // What the caller gave, if it is `manual`.
    bool manual;
    double speed;
    bool scraping, bumping; // It touched a rock, or a ship, in the last tick.
    double cooldown;        // Until its gun can fire.
    ef_random random;       // For its gun's spread.
    double arrival;         // When it is due, if it has yet to arrive; or NaN.
} ef_ship_body;

// Each gun owns enough of these for all that it can have in the air.
typedef struct {
    ef_vec3 position; // NaN while unused.
    ef_vec3 direction;
    double reach; // How far it has left to go, before its range ends or a rock stops it.
    int32_t owner;
} ef_bullet;

extern const ef_layout ef_ship_body_layout, ef_bullet_layout;

// One ship's move in this tick.
typedef struct {
    ef_vec3 start, travel;
    int32_t partner; // The first ship that it runs into, or -1.
    ef_vec3 rebound; // What that adds to its travel.
} ef_ship_move;

typedef struct {
    ef_sky *sky;
    double dt;
    ef_ship_body *bodies;
    ef_bullet *bullets;
    size_t bullet_count;
    ef_ship_move *moves;
    ef_box_tree tree; // The space that each ship sweeps in this tick.
    bool is_located;  // The tree is up to date.
} ef_ship_physics;

// Returns what is wrong, or ef_out_of_memory, or NULL. Close it either way.
const char *ef_open_ship_physics(ef_ship_physics *physics, ef_sky *sky);
void ef_close_ship_physics(ef_ship_physics *physics);

// The two halves of a tick. `target_of` is only for the log: it has an int32_t every `stride`
// bytes.
void ef_fly_ships(ef_ship_physics *physics);
void ef_run_guns(ef_ship_physics *physics, const int32_t *target_of, size_t stride);

// The rows of bullets that a gun needs.
size_t ef_bullets_in_flight(const ef_machine_gun *gun);

// Brings the tree up to date with the moves, if it is not.
ef_box_tree *ef_locate_ships(ef_ship_physics *physics);

// The fraction of `travel` at which a point at `offset` from a sphere's center first touches it, or
// infinity.
double ef_touch_sphere(ef_vec3 offset, ef_vec3 travel, double radius);

// Destroys the ship if that leaves it no health. `attacker` is -1 for a rock.
void ef_damage_ship(ef_ship_physics *physics, int32_t ship, double damage, int32_t attacker);
