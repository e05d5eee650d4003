#include "navigation/ground.h"

#include "geometry/sight.h"

#include <string.h>

// Union-find: while regions are being joined, each open face points toward its region's root.
static uint32_t find_root(uint32_t *regions, uint32_t face) {
    for (; regions[face] != face; face = regions[face]) {
        regions[face] = regions[regions[face]];
    }
    return face;
}

// Joins the regions on both sides of a seam. A face with room is preferred as the root.
static void join(ef_ground *ground, ef_seam seam) {
    const ef_face *faces = ground->navmesh->faces.items;
    uint32_t left = find_root(ground->regions, seam.left);
    uint32_t right = find_root(ground->regions, seam.right);
    bool left_leads =
        faces[left].has_room == faces[right].has_room ? left < right : faces[left].has_room;
    ground->regions[left_leads ? right : left] = left_leads ? left : right;
}

static void find_regions(ef_ground *ground) {
    const ef_navmesh *navmesh = ground->navmesh;
    const ef_face *faces = navmesh->faces.items;
    uint32_t *regions = ground->regions;
    for (uint32_t face = 0; face < navmesh->faces.count; face++) {
        bool is_shut = ef_is_shut(ground->world, &navmesh->gates, faces[face].gates);
        regions[face] = face == EF_SOLID_FACE || is_shut ? EF_CLOSED : face;
    }
    for (size_t i = 0; i < navmesh->seams.count; i++) {
        ef_seam seam = navmesh->seams.items[i];
        if (regions[seam.left] == EF_CLOSED || regions[seam.right] == EF_CLOSED) {
            ef_set_marks(&ground->mesh, seam.edge, EF_SEAM);
        } else {
            join(ground, seam);
        }
    }
    for (uint32_t face = 0; face < navmesh->faces.count; face++) {
        regions[face] = regions[face] == EF_CLOSED ? EF_CLOSED : find_root(regions, face);
    }
    for (uint32_t face = 0; face < navmesh->faces.count; face++) {
        if (regions[face] != EF_CLOSED && !faces[regions[face]].has_room) {
            regions[face] = EF_CLOSED;
        }
    }
}

bool ef_build_ground(ef_ground *ground, const ef_navmesh *navmesh, const ef_world *world) {
    *ground = (ef_ground){world, navmesh, navmesh->mesh};
    size_t edges = navmesh->mesh.marks.count;
    ground->mesh.marks.items = malloc(edges);
    ground->regions = malloc(navmesh->faces.count * sizeof *ground->regions);
    if (!ground->mesh.marks.items || !ground->regions) {
        return false;
    }
    memcpy(ground->mesh.marks.items, navmesh->mesh.marks.items, edges);
    find_regions(ground);
    return true;
}

void ef_free_ground(ef_ground *ground) {
    free(ground->mesh.marks.items);
    free(ground->regions);
}

bool ef_can_drive(const ef_ground *ground, ef_vec2 from, ef_vec2 to) {
    return ef_is_clear(ground->world, (ef_line){from, to, ground->navmesh->radius},
                       EF_BLOCKS_MOVEMENT);
}
