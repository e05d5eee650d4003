#include "tank/events.h"

const char *const ef_tank_event_kinds[] = {
    [EF_SPOTTED] = "spotted",
    [EF_HEARD] = "heard",
    [EF_CROSSFIRE] = "crossfire",
    [EF_TOOK_PIN] = "pinned",
    [EF_BEGAN_HOOK] = "hook",
    [EF_NEW_LEADER] = "new_leader",
    [EF_REACHED_OBJECTIVE] = "arrived",
    [EF_HELD_FIRE] = "held_fire",
    [EF_UNREACHABLE] = "unreachable",
    [EF_GAVE_UP] = "gave_up",
    [EF_BECAME_SUSPICIOUS] = "suspicious",
    [EF_FIRED] = "fired",
    [EF_RICOCHET] = "ricochet",
    [EF_STOPPED] = "stopped",
    [EF_HIT] = "hit",
    [EF_ENGINE_HIT] = "engine_hit",
    [EF_DESTROYED] = "destroyed",
    [EF_IMPACT] = "impact",
    [EF_DEMOLISHED] = "demolished",
    [EF_JOINED] = "joined",
    [EF_NOTE_PATH] = "note:path",
    [EF_NOTE_COVER] = "note:cover",
    NULL,
};

void ef_log_tank_event(ef_simulation *simulation, ef_tank_event kind, int32_t tank, int32_t other,
                       ef_vec2 point, double value) {
    if (kind < EF_NOTE_PATH || simulation->logs_notes) {
        ef_log_event(simulation, (ef_event){0, kind, tank, other, {point.x, point.y, 0}, value});
    }
}
