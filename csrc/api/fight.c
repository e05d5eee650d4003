// A fight's life: loading, saving, copying and destroying it.
#include "api/fight.h"

#include "fight/save/game.h"

enf_fight *ef_create_empty_fight(const enf_world *world) {
    enf_fight *fight = calloc(1, sizeof *fight);
    if (ef_was_allocated(fight) && world) {
        fight->ground = ef_create_fight_ground(world);
        if (!fight->ground) {
            free(fight);
            return NULL;
        }
    }
    return fight;
}

enf_status ef_hand_over_fight(bool ok, enf_fight *own, enf_fight **fight) {
    if (!ok) {
        enf_fight_destroy(own);
        return ef_last_status();
    }
    own->simulation->logs_events = true;
    *fight = own;
    return ENF_OK;
}

void enf_fight_destroy(enf_fight *fight) {
    if (fight) {
        ef_destroy_simulation(fight->simulation);
        ef_release_fight_ground(fight->ground);
        free(fight->teams.items);
        free(fight->units.items);
        free(fight->shells.items);
        free(fight->controls.items);
        free(fight->manual.items);
        free(fight);
    }
}

static bool name_teams(enf_fight *fight, ef_names names) {
    char *text = malloc(names.bytes + 1);
    if (ef_was_allocated(text)) {
        fight->teams = (ef_buffer){memcpy(text, names.text, names.bytes), names.bytes, names.bytes};
    }
    return text != NULL;
}

static ef_names names_of(const enf_fight *fight) {
    return (ef_names){fight->teams.items, fight->teams.count};
}

static bool was_read(bool succeeded, const ef_saved_game *game) {
    if (!succeeded && ef_was_allocated(!game->reader.out_of_memory)) {
        ef_fail(ENF_BAD_DATA, "%s", game->reader.fault);
    }
    return succeeded;
}

enf_status enf_fight_load(const void *bytes, size_t size, enf_fight **fight) {
    if (!EF_CLEARED(fight) || !EF_GIVEN(bytes)) {
        return ef_last_status();
    }
    ef_saved_game game;
    enf_world *world = NULL;
    enf_fight *own = NULL;
    if (was_read(ef_read_saved_game(&game, bytes, size), &game)) {
        own = ef_open_world(&game.blueprint, &world) ? ef_create_empty_fight(world) : NULL;
        game.blueprint = (ef_blueprint){0};
    }
    bool ok = own && own->ground && name_teams(own, game.teams) &&
              ef_add_path_maps(own->ground, game.simulation, NULL);
    if (ok) {
        own->simulation = ef_resume_saved_game(&game, ef_terrain_of(own->ground));
        ok = was_read(own->simulation, &game);
    }
    enf_world_destroy(world);
    ef_free_saved_game(&game);
    return ef_hand_over_fight(ok, own, fight);
}

enf_status enf_fight_save(const enf_fight *fight, void *bytes, size_t capacity, size_t *count) {
    if (!ef_is_usable(fight) || !EF_GIVEN(count)) {
        return ef_last_status();
    }
    const ef_blueprint *blueprint = &fight->ground->world->blueprint;
    size_t size = ef_write_saved_game(fight->simulation, blueprint, names_of(fight), NULL);
    bool has_room = ef_has_room(size, bytes, capacity, count);
    if (has_room && bytes) {
        ef_write_saved_game(fight->simulation, blueprint, names_of(fight), bytes);
    }
    return ef_status_of(has_room);
}

enf_status enf_fight_copy(const enf_fight *fight, enf_fight **copy) {
    enf_fight *own = EF_CLEARED(copy) && ef_is_usable(fight) ? ef_create_empty_fight(NULL) : NULL;
    if (!own) {
        return ef_last_status();
    }
    const ef_simulation *original = fight->simulation;
    own->ground = fight->ground;
    ef_add_owner(&own->ground->owners);
    own->simulation = ef_copy_simulation(original);
    bool ok = ef_was_allocated(own->simulation &&
                               ef_restore_events(own->simulation, original->events.items,
                                                 original->events.count)) &&
              name_teams(own, names_of(fight));
    return ef_hand_over_fight(ok, own, copy);
}

enf_status enf_fight_seed(enf_fight *fight, uint64_t seed) {
    if (!ef_is_usable(fight)) {
        return ef_last_status();
    }
    fight->simulation->simulator->start(fight->simulation, seed);
    return ENF_OK;
}
