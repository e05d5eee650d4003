// For libFuzzer: whatever loads must be safe to step, read, change and save. See
// tools/fuzz_loader.py.
#include <enfilade.h>

#include <stdlib.h>
#include <string.h>

enum { ROOM = 256 };

// With a wrong length or checksum, nearly every input would be refused at once.
static void seal(uint8_t *bytes, size_t size) {
    static uint32_t table[256];
    for (uint32_t i = 0; !table[255] && i < 256; i++) {
        uint32_t entry = i;
        for (int bit = 0; bit < 8; bit++) {
            entry = entry & 1 ? (entry >> 1) ^ 0xEDB88320U : entry >> 1;
        }
        table[i] = entry;
    }
    const uint64_t length = size;
    memcpy(bytes + 16, &length, sizeof length);
    uint32_t sum = UINT32_MAX;
    for (size_t i = 0; i < size - 4; i++) {
        sum = table[(sum ^ bytes[i]) & 0xFF] ^ (sum >> 8);
    }
    sum = ~sum;
    memcpy(bytes + size - 4, &sum, sizeof sum);
}

static void advance(enf_fight *fight) {
    static enf_unit units[ROOM];
    static enf_controls controls[ROOM];
    size_t count = 0;
    if (enf_battle_step(fight, NULL, 0, 0, 7) != ENF_OK &&
        enf_fight_units(fight, units, ROOM, sizeof *units, &count) == ENF_OK) {
        const enf_frame frame = {sizeof frame, ENF_HAS_HEALTH, 0.25,
                                 units,        sizeof *units,  .unit_count = (uint32_t)count};
        enf_brain_think(fight, &frame, controls, sizeof *controls);
    }
}

static void advance_ships(enf_fight *fight) {
    static enf_ship ships[ROOM];
    static enf_stick sticks[ROOM];
    size_t count = 0;
    if (enf_dogfight_step(fight, NULL, 0, 0, 7) != ENF_OK &&
        enf_fight_ships(fight, ships, ROOM, sizeof *ships, &count) == ENF_OK) {
        const enf_ship_frame frame = {sizeof frame, ENF_HAS_HEALTH, 0.25,
                                      ships,        sizeof *ships,  .ship_count = (uint32_t)count};
        enf_ship_brain_think(fight, &frame, sticks, sizeof *sticks);
    }
}

static void use_ships(enf_fight *fight) {
    static enf_pilot_view pilots[ROOM];
    size_t count = 0;
    int32_t ships[8] = {5};
    enf_squadron squadron;
    enf_default_squadron(&squadron, sizeof squadron);
    squadron.team = "red";

    advance_ships(fight);
    enf_fight_regroup(fight, ships, 1);
    enf_fight_order_ships(fight, ships, 1, NULL);
    enf_fight_add_squadron(fight, &squadron, ships);
    advance_ships(fight);
    enf_fight_pilots(fight, pilots, ROOM, sizeof *pilots, &count);
}

// A fight refuses the calls that are for the other kind.
static void use(enf_fight *fight) {
    static enf_crew crews[ROOM];
    static enf_vec2 points[ROOM];
    static enf_event events[ROOM];
    static char saved[1 << 17];
    size_t count = 0;
    int32_t tanks[ENF_PLATOON_SIZE] = {0};
    enf_platoon platoon;
    enf_default_platoon(&platoon, sizeof platoon);
    platoon.team = "red";
    platoon.count = 1;
    platoon.position = (enf_vec2){500, 500};

    advance(fight);
    enf_fight_order(fight, tanks, 1, NULL);
    enf_fight_remove(fight, tanks, 1);
    enf_fight_add_platoon(fight, &platoon, tanks);
    advance(fight);
    use_ships(fight);
    enf_fight_crews(fight, crews, ROOM, sizeof *crews, &count);
    enf_fight_path(fight, 1, points, ROOM, &count);
    enf_fight_events_since(fight, -1, events, ROOM, sizeof *events, &count);
    enf_fight_save(fight, saved, sizeof saved, &count);
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size) {
    uint8_t *bytes = malloc(size);
    memcpy(bytes, input, size);
    if (size >= 36 && size % 16 != 0) {
        seal(bytes, size);
    }
    enf_fight *fight = NULL;
    enf_status status = enf_fight_load(bytes, size, &fight);
    free(bytes);
    if (status == ENF_OK) {
        use(fight);
    } else if (status != ENF_BAD_DATA) {
        abort();
    }
    enf_fight_destroy(fight);
    return 0;
}
