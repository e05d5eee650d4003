// A level's obstacles. A world never changes, so any number of threads may query it. The queries
// are in sight.h.
#pragma once

#include "geometry/index.h"
#include "geometry/polygon.h"
#include "geometry/raster.h"
#include "math/list.h"
#include "math/shared_count.h"

typedef enum {
    EF_BOXES,   // Rows of x, y, length, width, angle.
    EF_CIRCLES, // Rows of x, y, radius.
    EF_WALLS,   // Rows of x0, y0, x1, y1, thickness.
    EF_POLYGON, // Rows of x, y: ring after ring, unclosed. It is one obstacle.
} ef_shape_kind;

// Obstacles of one kind. Coordinates and sizes are finite and at most EF_MAX_COORDINATE.
typedef struct {
    ef_shape_kind kind;
    const double *values;
    size_t rows;
    const uint8_t *blocks;     // For each obstacle.
    const int64_t *ring_sizes; // For a polygon. They add up to `rows`.
    size_t ring_count;
} ef_obstacles;

static inline size_t ef_values_per_row(ef_shape_kind kind) {
    return kind == EF_POLYGON ? 2 : (kind == EF_CIRCLES ? 3 : 5);
}

// One row of boxes, circles or walls.
ef_shape ef_read_shape(ef_shape_kind kind, const double *row);

// Beside the EF_BLOCKS flags, marks an obstacle that may start or stop blocking movement. Paths are
// prepared for either state of it (see navigation/path.h). No other query heeds the mark.
enum { EF_CHANGEABLE = 8 };

// Regions of faster or slower ground. The queries are in terrain.h.
typedef struct {
    struct ef_world *regions; // A world whose obstacles are the regions, or NULL if there are none.
    double *speeds;           // For each region.
    double fastest;           // Of those and of open ground.
} ef_terrain;

typedef struct ef_world {
    uint8_t *flags; // For each obstacle: what it blocks, and EF_CHANGEABLE.
    size_t obstacle_count;
    ef_part *parts; // In the order of their obstacles.
    size_t part_count;
    ef_index index;
    ef_raster rasters[4];
    ef_polygon *polygons;
    size_t polygon_count;
    ef_index polygon_index; // Over the polygons' bounds.
    ef_bounds bounds;       // Movement beyond them is blocked. Infinite if there are none.
    ef_terrain terrain;
    ef_shared_count owners;
} ef_world;

#define EF_UNBOUNDED ((ef_bounds){{-EF_INF, -EF_INF}, {EF_INF, EF_INF}})

// Makes a world with the obstacles of `world`, and then these in the order given: EF_MAX_PARTS rows
// at most. For a new one, pass a zeroed world with only its bounds set. The result shares nothing
// with the arguments. Returns NULL if memory runs out.
ef_world *ef_extend_world(const ef_world *world, const ef_obstacles *groups, size_t group_count);

// Adds an owner. Each owner destroys the world, and the last to do so frees it.
ef_world *ef_share_world(const ef_world *world);
void ef_destroy_world(ef_world *world);

// A change to one obstacle. The flags replace what it blocks. They may add EF_CHANGEABLE, which no
// later change takes away.
typedef struct {
    uint32_t obstacle, flags;
} ef_change;

// Makes an independent copy with some obstacles changed. Returns NULL if memory runs out.
ef_world *ef_change_world(const ef_world *world, const ef_change *changes, size_t count);

// The same, with other terrain. It becomes an owner of `regions`, and copies their speeds.
ef_world *ef_lay_terrain(const ef_world *world, const ef_world *regions, const double *speeds);

// The first polygon that blocks any of `against` and has the point inside, or -1.
int64_t ef_enclosing_obstacle(const ef_world *world, ef_vec2 point, unsigned against);

// A list of indices into a world's parts. Start it zeroed, reuse it, and free `items` at the end.
typedef EF_LIST(uint32_t) ef_part_list;

// Replaces the list with the parts that block any of `against` and touch the line, in ascending
// order. A line with no length asks for those within its radius of a point. Returns false if
// memory runs out.
bool ef_find_parts(const ef_world *world, ef_line line, unsigned against, ef_part_list *list);
