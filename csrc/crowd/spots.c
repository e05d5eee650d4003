// This is Dijkstra's search of a lattice. A cell whose centre is in a wall stands for the nearest
// free point, so the lattice reaches along corridors that the agent only just fits.
#include "crowd/spots.h"

enum { SIDE = 128, MOST_VISITS = 600, MOST_OPEN = 192, MOST_CORNERS = 32 };

// These distances are in radii of the agent, which is also the size of a cell.
#define SNAP 0.75
#define LONGEST_LINK 1.6 // Free points on the two sides of a wall are at least 2 apart.
#define CROWD_TOLL 3.0

typedef struct {
    ef_vec2 point, turning;
    double cost;
    int x, y;
    ef_spot_kind kind;
} cell;

typedef struct {
    const ef_agent *agent;
    ef_vec2 start;
    ef_discs bars;
    ef_spot_kind (*judge)(const void *context, ef_vec2 point);
    const void *context;
    size_t count;
    cell open[MOST_OPEN];
    uint64_t seen[SIDE][SIDE / 64];
} flood;

static void offer(flood *own, const cell *from, int x, int y) {
    uint64_t *word = &own->seen[y][x / 64];
    uint64_t bit = (uint64_t)1 << (x % 64);
    if (*word & bit || own->count == MOST_OPEN) {
        return;
    }
    double radius = own->agent->radius;
    ef_vec2 center = ef_advance(own->start, (ef_vec2){x - SIDE / 2.0, y - SIDE / 2.0}, radius);
    ef_vec2 point = ef_nearest_free(own->agent->map, center, SNAP * radius);
    double step = ef_distance(point, from->point);
    if (step > LONGEST_LINK * radius) {
        return;
    }
    *word |= bit;
    if (!ef_is_absent(point) && ef_misses_discs(own->bars, point, point)) {
        ef_spot_kind kind = own->judge(own->context, point);
        own->open[own->count++] =
            (cell){point,
                   kind <= EF_SPOT_ON_ROAD ? point : from->turning,
                   from->cost + step * (kind == EF_SPOT_CROWDED ? CROWD_TOLL : 1),
                   x,
                   y,
                   kind};
    }
}

static cell take_cheapest(flood *own) {
    size_t best = 0;
    for (size_t i = 1; i < own->count; i++) {
        best = own->open[i].cost < own->open[best].cost ? i : best;
    }
    cell taken = own->open[best];
    own->open[best] = own->open[--own->count];
    return taken;
}

// The lattice can slip through a slit that the agent cannot, and wind round a bar that it will not.
static bool is_reachable(const flood *own, const cell *end) {
    const ef_agent *agent = own->agent;
    ef_vec2 points[MOST_CORNERS];
    ef_path path =
        ef_find_path(agent->map, agent->search, own->start, end->point, points, MOST_CORNERS);
    for (size_t i = 1; i < ef_min_size(path.count, MOST_CORNERS); i++) {
        for (size_t bar = 0; bar < own->bars.count; bar++) {
            // The agent can steer round a bar that its path only grazes.
            ef_disc core = {own->bars.items[bar].center, own->bars.items[bar].radius / 2};
            if (!ef_misses_discs((ef_discs){&core, 1}, points[i - 1], points[i])) {
                return false;
            }
        }
    }
    return path.length <= 1.25 * end->cost + agent->radius;
}

ef_spot ef_nearest_spot(const ef_agent *agent, ef_vec2 start, ef_discs bars,
                        ef_spot_kind (*judge)(const void *context, ef_vec2 point),
                        const void *context) {
    flood own = {agent, start, bars, judge, context, 1};
    own.open[0] = (cell){start, start, 0, SIDE / 2, SIDE / 2, judge(context, start)};
    own.seen[SIDE / 2][SIDE / 2 / 64] = (uint64_t)1 << (SIDE / 2 % 64);
    for (int visits = 0; own.count > 0 && visits < 2 * MOST_VISITS; visits++) {
        cell at = take_cheapest(&own);
        bool at_edge = at.x == 0 || at.y == 0 || at.x == SIDE - 1 || at.y == SIDE - 1;
        if (at.kind == EF_SPOT_GOOD || at_edge || visits >= MOST_VISITS) {
            if (is_reachable(&own, &at)) {
                return (ef_spot){at.point, at.turning, at.kind == EF_SPOT_GOOD};
            }
            continue;
        }
        for (int i = 0; i < 9; i++) {
            offer(&own, &at, at.x + i % 3 - 1, at.y + i / 3 - 1);
        }
    }
    return (ef_spot){EF_NOWHERE, EF_NOWHERE, false};
}
