// Every behaviour of a ship. To add one for fighters, write a file that defines its
// ef_ship_behavior (see brain.h) and give it a line here.
#pragma once

// In falling priority: a fighter does the first that applies, and `hold` always does. Those after
// it are set by other behaviours, the autopilot or the brain. Each line has the name that users
// see, a constant, and its number. Numbers are part of the state hash, so a new line takes the
// next.
#define EF_EACH_SHIP_BEHAVIOR(X)                                                                   \
    X(withdraw, EF_SHIP_WITHDRAW, 11)                                                              \
    X(maneuver, EF_SHIP_MANEUVER, 12)                                                              \
    X(extend, EF_SHIP_EXTEND, 13)                                                                  \
    X(break_turn, EF_SHIP_BREAK_TURN, 14)                                                          \
    X(bracket, EF_SHIP_BRACKET, 15)                                                                \
    X(strafe, EF_SHIP_STRAFE, 16)                                                                  \
    X(pursue, EF_SHIP_PURSUE, 17)                                                                  \
    X(follow, EF_SHIP_FOLLOW, 18)                                                                  \
    X(search, EF_SHIP_SEARCH, 19)                                                                  \
    X(escort, EF_SHIP_ESCORT, 20)                                                                  \
    X(patrol, EF_SHIP_PATROL, 21)                                                                  \
    X(advance, EF_SHIP_ADVANCE, 22)                                                                \
    X(hold, EF_SHIP_HOLD, 23)                                                                      \
    X(jink, EF_SHIP_JINK, 24)                                                                      \
    X(defend, EF_SHIP_DEFEND, 25)                                                                  \
    X(idle, EF_SHIP_IDLE, 0)                                                                       \
    X(manual, EF_SHIP_MANUAL, 1)                                                                   \
    X(waypoints, EF_SHIP_WAYPOINTS, 2)                                                             \
    X(trail, EF_SHIP_TRAIL, 3)                                                                     \
    X(chase, EF_SHIP_CHASE, 4)                                                                     \
    X(orbit, EF_SHIP_ORBIT, 5)                                                                     \
    X(attack, EF_SHIP_ATTACK, 6)                                                                   \
    X(break_off, EF_SHIP_BREAK_OFF, 7)                                                             \
    X(dodge, EF_SHIP_DODGE, 8)                                                                     \
    X(destroyed, EF_SHIP_DESTROYED, 9)                                                             \
    X(absent, EF_SHIP_ABSENT, 10)

#define EF_SHIP_BEHAVIOR_CONSTANT(name, constant, number) constant = (number),
typedef enum { EF_EACH_SHIP_BEHAVIOR(EF_SHIP_BEHAVIOR_CONSTANT) } ef_ship_activity;

// What the rest of the brain may ask about a behaviour.
enum {
    EF_PRESSES_ON = 1 << 0,   // The ship holds its course for as long as a way out remains.
    EF_IN_FORMATION = 1 << 1, // The ship flies to its orders, so wingmen may form on it.
    EF_TURNS_ASIDE = 1 << 2,  // It leaves its orders for an enemy, which one that obeys does not.
};
