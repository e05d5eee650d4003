// The behaviours that are never ordered. The driver and the brain set these themselves.
#include "tank/brain/behaviors/behavior.h"

const ef_behavior ef_queue_behavior = {
    {"Queueing", EF_MOOD_STILL, "It waits for teammates to go by first."},
};

const ef_behavior ef_make_way_behavior = {
    {"Making way", EF_MOOD_MOVING, "It drives off a teammate's road."},
};

const ef_behavior ef_manual_behavior = {
    {"Under manual control", EF_MOOD_MOVING, "The caller has its controls.", EF_OUT_OF_ACTION},
};

const ef_behavior ef_destroyed_behavior = {
    {"Destroyed", EF_MOOD_GONE, "It has no health left.", EF_OUT_OF_ACTION},
};

const ef_behavior ef_absent_behavior = {
    {"Absent", EF_MOOD_GONE, "It has yet to arrive, or has left the field.", EF_OUT_OF_ACTION},
};
