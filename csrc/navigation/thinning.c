// A link from u to v is dropped if a kept link from u to w, and then any link from w to v, cost at
// most SLACK of the first more. The second may be dropped in its turn, but each loss is charged to
// a kept link of the route, so losses do not compound.
#include "navigation/thinning.h"

#include <stdlib.h>

#define SLACK 0.01

typedef struct {
    float length;
    size_t link;
} candidate;

static int compare_candidates(const void *a, const void *b) {
    const candidate *first = a;
    const candidate *second = b;
    return first->length != second->length ? (first->length > second->length ? 1 : -1)
                                           : (first->link > second->link ? 1 : -1);
}

// `detours` has a place for each vertex. A link through a gate may be shut, so it replaces none.
static void choose_links(const ef_graph *graph, const uint32_t *link_gates, size_t vertex,
                         candidate *sorted, double *detours, bool *is_kept) {
    const ef_link *links = graph->links;
    size_t count = 0;
    for (size_t i = graph->first_links[vertex]; i < graph->first_links[vertex + 1]; i++) {
        sorted[count++] = (candidate){links[i].length, i};
        detours[links[i].target] = EF_INF;
    }
    qsort(sorted, count, sizeof *sorted, compare_candidates);
    for (const candidate *at = sorted; at < sorted + count; at++) {
        uint32_t via = links[at->link].target;
        is_kept[at->link] = at->length <= detours[via];
        detours[via] = -1; // A second link to the same vertex is needless.
        if (!is_kept[at->link] || (link_gates && link_gates[at->link])) {
            continue;
        }
        for (size_t i = graph->first_links[via]; i < graph->first_links[via + 1]; i++) {
            double cost = (1 - SLACK) * at->length + links[i].length;
            if (!link_gates || !link_gates[i]) {
                detours[links[i].target] = ef_min(cost, detours[links[i].target]);
            }
        }
    }
}

bool ef_thin_graph(ef_graph *graph, uint32_t *link_gates, ef_interrupt interrupt) {
    size_t *first_links = graph->first_links;
    size_t most_links = 0;
    for (size_t i = 0; i < graph->vertex_count; i++) {
        most_links = ef_max_size(most_links, first_links[i + 1] - first_links[i]);
    }
    candidate *sorted = calloc(most_links + 1, sizeof *sorted);
    double *detours = calloc(graph->vertex_count + 1, sizeof *detours);
    bool *is_kept = calloc(first_links[graph->vertex_count] + 1, sizeof *is_kept);
    bool ok = sorted && detours && is_kept;
    for (size_t i = 0; ok && i < graph->vertex_count; i++) {
        choose_links(graph, link_gates, i, sorted, detours, is_kept);
        ok = ef_may_go_on(interrupt);
    }
    for (size_t vertex = 0, i = 0, kept = 0; ok && vertex < graph->vertex_count; vertex++) {
        for (; i < first_links[vertex + 1]; kept += is_kept[i++]) {
            graph->links[kept] = graph->links[i];
            if (link_gates) {
                link_gates[kept] = link_gates[i];
            }
        }
        first_links[vertex + 1] = kept;
    }
    free(sorted);
    free(detours);
    free(is_kept);
    return ok;
}
