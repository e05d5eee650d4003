// Prints the final hash of the battle that tests/library/fights.py calls the skirmish. With the
// name of a saved battle or dogfight, it then fights that too, and writes the result to a second
// file.
#include <enfilade.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static void check(enf_status status) {
    if (status != ENF_OK) {
        fprintf(stderr, "%s\n", enf_last_error());
        exit(1);
    }
}

static void finish(enf_fight *battle) {
    uint64_t hash = 0;
    enf_summary summary;
    check(enf_fight_summary(battle, &summary, sizeof summary));
    check(summary.has_ships ? enf_dogfight_step(battle, NULL, 0, 0, UINT32_MAX)
                            : enf_battle_step(battle, NULL, 0, 0, UINT32_MAX));
    check(enf_fight_hash(battle, &hash));
    printf("%" PRIu64 "\n", hash);
}

static enf_fight *make_skirmish(void) {
    const enf_vec2 corners[] = {{900, 600}, {1200, 650}, {1000, 850}};
    const enf_obstacle obstacles[] = {
        {.shape = ENF_BOX,
         .blocks = ENF_BLOCKS_ALL,
         .center = {1000, 300},
         .size = {200, 120},
         .angle = 0.4},
        {.shape = ENF_POLYGON, .blocks = ENF_BLOCKS_ALL, .vertices = corners, .vertex_count = 3},
    };
    const enf_bounds bounds = {{0, 0}, {2000, 1000}};
    enf_world *world = NULL;
    check(enf_world_create(obstacles, 2, sizeof obstacles[0], &bounds, &world));

    enf_skill ace;
    enf_platoon platoons[2];
    check(enf_named_skill("ace", &ace, sizeof ace));
    check(enf_default_platoon(&platoons[0], sizeof platoons[0]));
    platoons[1] = platoons[0];
    platoons[0].team = "blue";
    platoons[0].position = (enf_vec2){300, 500};
    platoons[0].objective = &platoons[1].position;
    platoons[1].team = "red";
    platoons[1].position = (enf_vec2){1700, 500};
    platoons[1].heading = 3;
    platoons[1].skill = &ace;

    enf_fight *battle = NULL;
    check(enf_battle_create(world, platoons, 2, sizeof platoons[0], NULL, 7, &battle));
    enf_world_destroy(world);
    return battle;
}

int main(int count, char **arguments) {
    static char bytes[1 << 20];
    enf_fight *battle = make_skirmish();
    finish(battle);
    enf_fight_destroy(battle);
    if (count < 3) {
        return 0;
    }
    FILE *in = fopen(arguments[1], "rb");
    FILE *out = fopen(arguments[2], "wb");
    if (!in || !out) {
        return 1;
    }
    size_t size = fread(bytes, 1, sizeof bytes, in);
    check(enf_fight_load(bytes, size, &battle));
    finish(battle);
    check(enf_fight_save(battle, bytes, sizeof bytes, &size));
    enf_fight_destroy(battle);
    return fwrite(bytes, 1, size, out) != size || fclose(out) != 0 || fclose(in) != 0;
}
