// Builds a tiled navigation mesh with Recast, finds paths on it with Detour and moves agents with
// DetourCrowd, as their own sample does. The ground is flat, at y = 0, so a point (x, y) of ours is
// (x, 0, y) here.
#include <recastnavigation/DetourCrowd.h>
#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/DetourNavMeshQuery.h>
#include <recastnavigation/Recast.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

namespace {

const int TILE_CELLS = 64, MOST_POLYGONS = 4096, MOST_NODES = 65535, CORNERS_OF_A_POLYGON = 6;
const int HEADROOM = 4, CLIMB = 1; // In cells.
const float SIMPLIFICATION = 1.3f;

struct Level {
    float origin[3], cell;
    int radius; // In cells.
    dtNavMesh mesh;
    dtNavMeshQuery query;
};

// An upright prism, which Recast marks as not walkable.
struct Obstacle {
    const float *corners;
    int count;
};

template <class T> std::unique_ptr<T, void (*)(T *)> owned(T *item, void (*release)(T *)) {
    return {item, release};
}

bool add_tile(Level &level, int column, int row, const rcPolyMesh &polygons) {
    dtNavMeshCreateParams tile = {};
    tile.verts = polygons.verts;
    tile.vertCount = polygons.nverts;
    tile.polys = polygons.polys;
    tile.polyAreas = polygons.areas;
    tile.polyFlags = polygons.flags;
    tile.polyCount = polygons.npolys;
    tile.nvp = polygons.nvp;
    tile.walkableHeight = HEADROOM * level.cell;
    tile.walkableRadius = level.radius * level.cell;
    tile.walkableClimb = CLIMB * level.cell;
    tile.tileX = column;
    tile.tileY = row;
    rcVcopy(tile.bmin, polygons.bmin);
    rcVcopy(tile.bmax, polygons.bmax);
    tile.cs = tile.ch = level.cell;
    tile.buildBvTree = true;
    std::fill_n(polygons.flags, polygons.npolys, 1);
    unsigned char *data = nullptr;
    int size = 0;
    return dtCreateNavMeshData(&tile, &data, &size) &&
           dtStatusSucceed(level.mesh.addTile(data, size, DT_TILE_FREE_DATA, 0, nullptr));
}

// Flat ground needs no detail mesh and none of the filters for ledges and ceilings.
bool build_tile(Level &level, int column, int row, const float *ground,
                const std::vector<Obstacle> &obstacles) {
    rcContext context(false);
    int border = level.radius + 3, side = TILE_CELLS + 2 * border;
    float low[] = {level.origin[0] + (column * TILE_CELLS - border) * level.cell, -level.cell,
                   level.origin[2] + (row * TILE_CELLS - border) * level.cell};
    float high[] = {low[0] + side * level.cell, 16 * level.cell, low[2] + side * level.cell};
    const int triangles[] = {0, 1, 2, 0, 2, 3};
    const unsigned char areas[] = {RC_WALKABLE_AREA, RC_WALKABLE_AREA};
    auto field = owned(rcAllocHeightfield(), rcFreeHeightField);
    auto open = owned(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    auto contours = owned(rcAllocContourSet(), rcFreeContourSet);
    auto polygons = owned(rcAllocPolyMesh(), rcFreePolyMesh);
    if (!rcCreateHeightfield(&context, *field, side, side, low, high, level.cell, level.cell) ||
        !rcRasterizeTriangles(&context, ground, 4, triangles, areas, 2, *field, CLIMB) ||
        !rcBuildCompactHeightfield(&context, HEADROOM, CLIMB, *field, *open)) {
        return false;
    }
    for (Obstacle obstacle : obstacles) {
        rcMarkConvexPolyArea(&context, obstacle.corners, obstacle.count, low[1], high[1],
                             RC_NULL_AREA, *open);
    }
    return rcErodeWalkableArea(&context, level.radius, *open) &&
           rcBuildDistanceField(&context, *open) &&
           rcBuildRegions(&context, *open, border, 0, 400) &&
           rcBuildContours(&context, *open, SIMPLIFICATION, 0, *contours) &&
           (contours->nconts == 0 ||
            (rcBuildPolyMesh(&context, *contours, CORNERS_OF_A_POLYGON, *polygons) &&
             add_tile(level, column, row, *polygons)));
}

} // namespace

// `ground` is four corners, lowest first and highest third. Obstacle i has the corners from
// starts[i] to starts[i + 1]. Returns null if it fails.
extern "C" Level *build_level(const float *ground, const float *corners, const int *starts,
                              int count, float cell, int radius) {
    std::unique_ptr<Level> level(new Level{{ground[0], 0, ground[2]}, cell, radius});
    float tile = TILE_CELLS * cell, border = (radius + 3) * cell;
    int columns = int(std::ceil((ground[6] - ground[0]) / tile));
    int rows = int(std::ceil((ground[8] - ground[2]) / tile));
    std::vector<std::vector<Obstacle>> near(columns * rows);
    for (int i = 0; i < count; i++) {
        Obstacle obstacle = {corners + 3 * starts[i], starts[i + 1] - starts[i]};
        float low[3], high[3];
        rcCalcBounds(obstacle.corners, obstacle.count, low, high);
        auto place = [&](float at, int axis, int most) {
            return rcClamp(int((at - ground[axis]) / tile), 0, most - 1);
        };
        for (int y = place(low[2] - border, 2, rows); y <= place(high[2] + border, 2, rows); y++) {
            for (int x = place(low[0] - border, 0, columns);
                 x <= place(high[0] + border, 0, columns); x++) {
                near[y * columns + x].push_back(obstacle);
            }
        }
    }
    dtNavMeshParams layout = {{ground[0], 0, ground[2]}, tile, tile, columns * rows, 512};
    bool ok = dtStatusSucceed(level->mesh.init(&layout));
    for (int i = 0; ok && i < columns * rows; i++) {
        ok = build_tile(*level, i % columns, i / columns, ground, near[i]);
    }
    return ok && dtStatusSucceed(level->query.init(&level->mesh, MOST_NODES)) ? level.release()
                                                                              : nullptr;
}

extern "C" void free_level(Level *level) {
    delete level;
}

// `ends` has a start and a goal for each path. A length is infinite if the goal is not reached.
extern "C" void path_lengths(const Level *level, const float *ends, int count, double *lengths) {
    const dtQueryFilter filter;
    const float reach[] = {2 * level->cell, 4 * level->cell, 2 * level->cell};
    std::vector<dtPolyRef> corridor(MOST_POLYGONS);
    std::vector<float> bends(3 * MOST_POLYGONS);
    for (int i = 0; i < count; i++) {
        const float *given = ends + 6 * i;
        dtPolyRef first = 0, last = 0;
        float start[3], goal[3];
        int size = 0;
        level->query.findNearestPoly(given, reach, &filter, &first, start);
        level->query.findNearestPoly(given + 3, reach, &filter, &last, goal);
        if (first && last) {
            level->query.findPath(first, last, start, goal, &filter, corridor.data(), &size,
                                  MOST_POLYGONS);
        }
        lengths[i] = INFINITY;
        if (size > 0 && corridor[size - 1] == last) {
            level->query.findStraightPath(start, goal, corridor.data(), size, bends.data(), nullptr,
                                          nullptr, &size, MOST_POLYGONS);
            lengths[i] = 0;
            for (int bend = 1; bend < size; bend++) {
                lengths[i] += rcVdist(&bends[3 * bend - 3], &bends[3 * bend]);
            }
        }
    }
}

// Each agent has a start and a goal in `ends`. The best quality is that of the sample's "high"
// preset with every option on. The lowest is its "low" preset, with avoidance alone.
extern "C" dtCrowd *start_crowd(Level *level, const float *ends, int count, float radius,
                                float speed, float acceleration, int is_best) {
    dtCrowd *crowd = dtAllocCrowd();
    crowd->init(count, radius, &level->mesh);
    dtObstacleAvoidanceParams sampling = *crowd->getObstacleAvoidanceParams(0);
    sampling.velBias = 0.5f;
    sampling.adaptiveDivs = is_best ? 7 : 5;
    sampling.adaptiveRings = is_best ? 3 : 2;
    sampling.adaptiveDepth = is_best ? 3 : 1;
    crowd->setObstacleAvoidanceParams(0, &sampling);
    dtCrowdAgentParams agent = {radius, radius, acceleration, speed, 12 * radius, 30 * radius, 2};
    agent.updateFlags = DT_CROWD_OBSTACLE_AVOIDANCE;
    if (is_best) {
        agent.updateFlags |=
            DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OPTIMIZE_VIS | DT_CROWD_OPTIMIZE_TOPO;
    }
    for (int i = 0; i < count; i++) {
        dtPolyRef polygon = 0;
        float goal[3];
        level->query.findNearestPoly(ends + 6 * i + 3, crowd->getQueryHalfExtents(),
                                     crowd->getFilter(0), &polygon, goal);
        crowd->requestMoveTarget(crowd->addAgent(ends + 6 * i, &agent), polygon, goal);
    }
    return crowd;
}

extern "C" void step_crowd(dtCrowd *crowd, int ticks, float dt, float *positions) {
    for (int tick = 0; tick < ticks; tick++) {
        crowd->update(dt, nullptr);
    }
    for (int i = 0; i < crowd->getAgentCount(); i++) {
        rcVcopy(positions + 3 * i, crowd->getAgent(i)->npos);
    }
}

extern "C" void free_crowd(dtCrowd *crowd) {
    dtFreeCrowd(crowd);
}
