// Distances spread from a landmark as in Dijkstra's search, but vertices wait in buckets of about
// equal distance, which cost far less than a heap. One that is taken too early is taken again, so
// the distances come out the same whatever the buckets' width.
#include "navigation/landmarks.h"

#include "math/list.h"
#include "math/prefetch.h"

#include <string.h>

#define NO_VERTEX UINT32_MAX

enum { BUCKETS = 64, BUCKETS_FOR_A_LINK = 6, SAMPLED_LINKS = 128 };

typedef struct {
    double distance; // The entry is stale if the vertex has since got a shorter one.
    uint32_t vertex;
} arrival;

typedef EF_LIST(arrival) bucket;

typedef struct {
    const ef_graph *graph;
    ef_interrupt interrupt;
    double buckets_per_unit;
    size_t landmarks;
    bucket buckets[BUCKETS]; // A ring, which starts at the one for the distance `front`.
    bucket improved;
    size_t current, waiting;
    double front;
    double *distances; // Of each vertex from the current landmark.
    double *nearest;   // Of each vertex from the nearest landmark so far.
} dijkstra;

static int compare_lengths(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

// The upper quartile of a sample, since rounding leaves some outlines with many tiny links.
static double typical_length(const ef_graph *graph) {
    size_t count = graph->first_links[graph->vertex_count];
    float lengths[SAMPLED_LINKS];
    size_t sampled = 0;
    for (size_t i = 0; i < count; i += count / SAMPLED_LINKS + 1) {
        lengths[sampled++] = graph->links[i].length;
    }
    qsort(lengths, sampled, sizeof *lengths, compare_lengths);
    return sampled > 0 ? lengths[sampled * 3 / 4] : 1;
}

// Queues a vertex. One beyond the ring waits in the last bucket, and is queued again from there.
EF_INLINE bool enqueue(dijkstra *own, arrival item) {
    double ahead = ef_clamp((item.distance - own->front) * own->buckets_per_unit, 0, BUCKETS - 1);
    bucket *place = &own->buckets[(own->current + (size_t)(int)ahead) % BUCKETS];
    own->waiting++;
    return EF_APPEND(*place, item);
}

// Relaxes a vertex's links. Which ones improve is unpredictable, so this does not branch on it.
EF_INLINE bool expand(dijkstra *own, arrival from) {
    const ef_graph *graph = own->graph;
    size_t first = graph->first_links[from.vertex];
    size_t end = graph->first_links[from.vertex + 1];
    if (!EF_RESERVE(own->improved, end - first)) {
        return false;
    }
    const ef_link *links = graph->links;
    double *distances = own->distances;
    arrival *improved = own->improved.items;
    size_t count = own->improved.count;
    for (size_t i = first; i < end; i++) {
        arrival to = {from.distance + links[i].length, links[i].target};
        double known = distances[to.vertex];
        improved[count] = to;
        count += to.distance < known;
        distances[to.vertex] = ef_min(to.distance, known);
    }
    own->improved.count = count;
    return true;
}

static bool empty_bucket(dijkstra *own, bucket *due) {
    double horizon = own->front + 2 / own->buckets_per_unit;
    size_t count = 0;
    for (size_t i = 0; i < due->count; i++) {
        ef_prefetch_address(
            (uintptr_t)&own->graph->links[own->graph->first_links[due->items[i].vertex]]);
        due->items[count] = due->items[i];
        count += due->items[i].distance == own->distances[due->items[i].vertex];
    }
    own->waiting -= due->count;
    due->count = own->improved.count = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        arrival item = due->items[i];
        ok = item.distance > horizon ? EF_APPEND(own->improved, item) : expand(own, item);
    }
    for (size_t i = 0; ok && i < own->improved.count; i++) {
        ok = enqueue(own, own->improved.items[i]);
    }
    return ok;
}

// Skips a range of distances with no vertex in it, which only a very long link causes.
static bool skip_ahead(dijkstra *own) {
    own->improved.count = 0;
    own->front = EF_INF;
    bool ok = true;
    for (bucket *at = own->buckets; at < own->buckets + BUCKETS; at++) {
        for (size_t i = 0; ok && i < at->count; i++) {
            own->front = ef_min(at->items[i].distance, own->front);
            ok = EF_APPEND(own->improved, at->items[i]);
        }
        at->count = 0;
    }
    own->waiting = 0;
    for (size_t i = 0; ok && i < own->improved.count; i++) {
        ok = enqueue(own, own->improved.items[i]);
    }
    return ok;
}

static bool spread_from(dijkstra *own, uint32_t source) {
    own->front = own->distances[source] = 0;
    bool ok = enqueue(own, (arrival){0, source});
    for (size_t steps = 1; ok && own->waiting > 0;) {
        bucket *due = &own->buckets[own->current];
        if (due->count > 0) {
            ok = empty_bucket(own, due) && ef_may_go_on(own->interrupt);
        } else if (steps++ % BUCKETS == 0) {
            ok = skip_ahead(own);
        } else {
            own->current = (own->current + 1) % BUCKETS;
            own->front += 1 / own->buckets_per_unit;
        }
    }
    return ok;
}

// Labels each vertex with the lowest vertex of its connected component. `queue` has one spare
// place.
static void label_components(const ef_graph *graph, uint32_t *labels, uint32_t *queue) {
    memset(labels, 0xff, graph->vertex_count * sizeof *labels);
    for (uint32_t first = 0; first < graph->vertex_count; first++) {
        size_t count = labels[first] == NO_VERTEX;
        queue[0] = first;
        labels[first] = count ? first : labels[first];
        for (size_t i = 0; i < count; i++) {
            size_t end = graph->first_links[queue[i] + 1];
            for (size_t link = graph->first_links[queue[i]]; link < end; link++) {
                uint32_t next = queue[count] = graph->links[link].target;
                count += labels[next] == NO_VERTEX;
                labels[next] = first;
            }
        }
    }
}

// Links each component's vertices in ascending order, which is far quicker to read from memory.
static void chain_components(size_t count, const uint32_t *labels, uint32_t *next) {
    memset(next, 0xff, count * sizeof *next);
    for (uint32_t vertex = (uint32_t)count; vertex-- > 0;) {
        if (labels[vertex] != vertex) {
            next[vertex] = next[labels[vertex]];
            next[labels[vertex]] = vertex;
        }
    }
}

// Each component has its own landmarks. Each after the first is the vertex that is farthest from
// those before it.
static bool measure_component(dijkstra *own, uint32_t first, const uint32_t *next, double *rows) {
    uint32_t source = first;
    for (size_t landmark = 0; landmark < own->landmarks; landmark++) {
        if (!spread_from(own, source)) {
            return false;
        }
        double farthest = 0;
        for (uint32_t vertex = first; vertex != NO_VERTEX; vertex = next[vertex]) {
            double nearest = ef_min(own->distances[vertex], own->nearest[vertex]);
            rows[vertex * own->landmarks + landmark] = own->distances[vertex];
            own->nearest[vertex] = nearest;
            own->distances[vertex] = EF_INF;
            source = nearest > farthest ? vertex : source;
            farthest = ef_max(nearest, farthest);
        }
    }
    return true;
}

static bool measure_components(dijkstra *own, double *rows) {
    size_t count = own->graph->vertex_count;
    uint32_t *labels = calloc(count, sizeof *labels);
    uint32_t *next = calloc(count + 1, sizeof *next);
    bool ok = labels && next;
    if (ok) {
        label_components(own->graph, labels, next);
        chain_components(count, labels, next);
    }
    for (size_t i = 0; i < count; i++) {
        own->distances[i] = own->nearest[i] = EF_INF;
    }
    for (uint32_t vertex = 0; ok && vertex < count; vertex++) {
        ok = labels[vertex] != vertex || next[vertex] == NO_VERTEX ||
             measure_component(own, vertex, next, rows);
    }
    free(labels);
    free(next);
    return ok;
}

double *ef_place_landmarks(const ef_graph *graph, size_t landmarks, ef_interrupt interrupt) {
    size_t count = graph->vertex_count;
    dijkstra own = {graph, interrupt, BUCKETS_FOR_A_LINK / typical_length(graph), landmarks};
    double *rows = calloc(count, landmarks * sizeof *rows);
    own.distances = calloc(count, sizeof *own.distances);
    own.nearest = calloc(count, sizeof *own.nearest);
    bool ok = rows && own.distances && own.nearest && measure_components(&own, rows);
    for (size_t i = 0; i < BUCKETS; i++) {
        free(own.buckets[i].items);
    }
    free(own.improved.items);
    free(own.distances);
    free(own.nearest);
    if (!ok) {
        free(rows);
        return NULL;
    }
    return rows;
}
