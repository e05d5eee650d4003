// Walks a batch of lines through a grid together, one packet each in every round.
//
// One line at a time, nearly every step ends in a branch that the processor cannot predict. Here
// a round has no branch that depends on a line: one loop tests the packets, the few lines that met
// something are tested exactly, and all step on together.
#include "geometry/walk.h"

// Exactly one of `clear` and `touches` is set.
typedef struct {
    ef_tracer tracer;
    const ef_rays *rays;
    bool *clear;
    ef_touch *touches;
} job;

// One round in one grid. For each slot, `near` has the lanes of its packet that have yet to be
// settled, and `touched` those that need no exact test.
typedef struct {
    const ef_grid *grid;
    ef_walks walks;
    int32_t near[EF_BATCH_SLOTS], touched[EF_BATCH_SLOTS];
} test_pass;

typedef struct {
    size_t count;
    int32_t slots[EF_BATCH_SLOTS];
} slot_list;

EF_INLINE ef_packet_line line_in(const ef_walks *walks, size_t slot, float margin, unsigned against,
                                 bool have_radius) {
    return (ef_packet_line){walks->middle_x[slot],
                            walks->middle_y[slot],
                            walks->direction_x[slot],
                            walks->direction_y[slot],
                            walks->half_length[slot],
                            have_radius ? walks->radius[slot] : 0,
                            margin,
                            against,
                            1};
}

// Lists the slots whose `near` is not zero.
EF_INLINE void list_near(const test_pass *now, slot_list *list) {
    size_t count = 0;
    for (size_t slot = 0, total = now->walks.count; slot < total; slot += EF_FLOAT_WIDTH) {
        unsigned near = ef_ints_bits(ef_is_positive(ef_load_ints(now->near + slot)));
        ef_packing packing = ef_pack_lanes(near & ef_lanes_in_use(total - slot));
        ef_store_packed(list->slots + count,
                        ef_as_floats(ef_truncate(ef_count_from((int32_t)slot))), packing);
        count += packing.count;
    }
    list->count = count;
}

// Sifts every slot's packet, and tests those that pass. `met` lists them.
EF_INLINE void test_packets(const job *work, test_pass *now, slot_list *met, bool have_radius) {
    const unsigned against = work->tracer.against;
    const ef_rays rays = *work->rays;
    ef_walks *walks = &now->walks;
    const ef_packet *packets = now->grid->packets;
    const float margin =
        (float)(now->grid->margin + (have_radius ? 4 * EF_PACKET_ROUNDING * EF_WIDEST_WALK : 0));
    for (size_t slot = 0, total = walks->count; slot < total; slot++) {
        const ef_packet *packet = &packets[walks->packet[slot]];
        now->near[slot] =
            (int32_t)ef_sift_packet(packet, line_in(walks, slot, margin, against, have_radius));
        walks->next[slot] = packet->overflow;
    }
    list_near(now, met);
    // An exempt part does not stop a line that touches it, so every part needs the exact test.
    const unsigned trusted = work->tracer.exempt == EF_NONE_EXEMPT ? ~0U : 0;
    for (size_t i = 0, total = met->count; i < total; i++) {
        // This loop is long enough to hide the wait for the lines that come next.
        ef_prefetch_next_block(rays.start, 4 * i);
        ef_prefetch_next_block(rays.end, 4 * i);
        size_t slot = (size_t)met->slots[i];
        ef_verdict verdict = ef_test_packet(&packets[walks->packet[slot]],
                                            line_in(walks, slot, margin, against, have_radius));
        now->near[slot] = (int32_t)verdict.near;
        now->touched[slot] = (int32_t)(verdict.touched & verdict.near & trusted);
    }
}

// The part in the lowest lane that a slot has yet to settle.
EF_INLINE uint32_t next_part(const test_pass *now, int32_t slot) {
    return ef_part_in(now->grid, now->walks.packet[slot], ef_lowest_bit((unsigned)now->near[slot]));
}

typedef struct {
    ef_wide_shape shape;
    ef_wide_line line;
} pairs;

// The lines and the next parts of EF_WIDTH slots in a padded list.
EF_INLINE pairs gather_pairs(const job *work, const test_pass *now, const int32_t *slots) {
    const ef_shape *shapes[EF_WIDTH];
    int32_t rows[EF_WIDTH];
    for (size_t lane = 0; lane < EF_WIDTH; lane++) {
        shapes[lane] = &work->tracer.parts[next_part(now, slots[lane])].shape;
        rows[lane] = now->walks.row[slots[lane]];
    }
    return (pairs){ef_gather_shapes(shapes), ef_gather_rays(work->rays, rows)};
}

// Adds to `stopped` the slots whose next part does stop their line.
static void test_exactly(const job *work, const test_pass *now, slot_list *unsure,
                         slot_list *stopped) {
    const size_t total = unsure->count;
    if (total == 0) {
        return;
    }
    ef_pad_list(unsure->slots, total);
    size_t count = stopped->count;
    for (size_t i = 0; i < total; i += EF_WIDTH) {
        pairs some = gather_pairs(work, now, unsure->slots + i);
        unsigned stops = ef_mask_bits(ef_wide_stops(some.shape, some.line, work->tracer.exempt));
        for (size_t lane = 0; lane < EF_WIDTH; lane++) {
            stopped->slots[count] = unsure->slots[i + lane];
            count += stops >> lane & (i + lane < total);
        }
    }
    stopped->count = count;
}

// Drops each slot's lowest lane, and then the slots that have none left or whose walk is over.
EF_INLINE void drop_settled(test_pass *now, slot_list *list) {
    size_t kept = 0;
    for (size_t i = 0, total = list->count; i < total; i++) {
        int32_t slot = list->slots[i];
        now->near[slot] &= now->near[slot] - 1;
        list->slots[kept] = slot;
        kept += (now->near[slot] != 0) & (now->walks.next[slot] != EF_WALK_OVER);
    }
    list->count = kept;
}

// Keeps the slots that have a lane to settle. With `sure`, those that are stopped for certain go
// there instead.
EF_INLINE void sort_encounters(const test_pass *now, slot_list *met, slot_list *sure) {
    size_t kept = 0;
    size_t sure_count = 0;
    for (size_t i = 0, total = met->count; i < total; i++) {
        int32_t slot = met->slots[i];
        bool is_sure = sure && now->touched[slot];
        met->slots[kept] = slot;
        kept += (size_t)(now->near[slot] != 0) - is_sure;
        if (sure) {
            sure->slots[sure_count] = slot;
            sure_count += is_sure;
        }
    }
    met->count = kept;
    if (sure) {
        sure->count = sure_count;
    }
}

static void settle_any(const job *work, test_pass *now, slot_list *unsure) {
    bool *clear = work->clear;
    slot_list stopped;
    sort_encounters(now, unsure, &stopped);
    do {
        test_exactly(work, now, unsure, &stopped);
        for (size_t i = 0, total = stopped.count; i < total; i++) {
            int32_t slot = stopped.slots[i];
            now->walks.next[slot] = EF_WALK_OVER;
            clear[now->walks.row[slot]] = false;
        }
        stopped.count = 0;
        drop_settled(now, unsure);
    } while (unsure->count > 0);
}

// Settles the next part of each slot that met something.
static void settle_next_parts(const job *work, test_pass *now, slot_list *met) {
    const size_t total = met->count;
    double fraction[EF_BATCH_SLOTS];
    ef_vec2 normal[EF_BATCH_SLOTS];
    ef_pad_list(met->slots, total);
    for (size_t i = 0; i < total; i += EF_WIDTH) {
        pairs some = gather_pairs(work, now, met->slots + i);
        ef_wide_contact collision = ef_wide_first_contact(some.shape, some.line);
        *(ef_wide *)(fraction + i) = collision.fraction;
        ef_wide_zip((double *)normal + 2 * i, collision.normal.x, collision.normal.y);
    }
    slot_list stopped;
    slot_list unsure;
    uint16_t place[EF_BATCH_SLOTS];
    size_t stopped_count = 0;
    size_t unsure_count = 0;
    for (size_t i = 0; i < total; i++) {
        int32_t slot = met->slots[i];
        const ef_touch *held = &work->touches[now->walks.row[slot]];
        bool is_earlier = ef_comes_first(fraction[i], next_part(now, slot), held);
        bool is_sure = now->touched[slot] & now->near[slot] & -now->near[slot];
        place[slot] = (uint16_t)i;
        stopped.slots[stopped_count] = unsure.slots[unsure_count] = slot;
        stopped_count += is_earlier & is_sure;
        unsure_count += is_earlier & !is_sure;
    }
    stopped.count = stopped_count;
    unsure.count = unsure_count;
    test_exactly(work, now, &unsure, &stopped);
    for (size_t k = 0; k < stopped.count; k++) {
        int32_t slot = stopped.slots[k];
        size_t i = place[slot];
        size_t row = (size_t)now->walks.row[slot];
        work->touches[row] = (ef_touch){{fraction[i], normal[i]}, next_part(now, slot)};
        ef_vec2 point =
            ef_lerp(ef_at2(work->rays->start, row), ef_at2(work->rays->end, row), fraction[i]);
        ef_stop_walk_at(now->grid, &now->walks, (size_t)slot, point);
    }
}

static void settle_first(const job *work, test_pass *now, slot_list *met) {
    for (sort_encounters(now, met, NULL); met->count > 0; drop_settled(now, met)) {
        settle_next_parts(work, now, met);
    }
}

static void trace_leaf(const job *work, const ef_index *leaf, const ef_selection *near) {
    test_pass now;
    now.grid = &leaf->grid;
    ef_selection too_large;
    ef_start_walks(now.grid, work->rays, near, &now.walks, &too_large);
    for (; now.walks.count > 0; ef_advance_walks(now.grid, &now.walks)) {
        slot_list met;
        if (now.walks.have_radius) {
            test_packets(work, &now, &met, true);
        } else {
            test_packets(work, &now, &met, false);
        }
        if (work->touches) {
            settle_first(work, &now, &met);
        } else {
            settle_any(work, &now, &met);
        }
    }
    ef_tracer alone = work->tracer;
    alone.index = leaf;
    for (size_t i = 0; i < too_large.count; i++) {
        size_t row = (size_t)too_large.rows[i];
        ef_line line = ef_ray_at(work->rays, row);
        if (work->touches) {
            ef_trace_first(alone, line, &work->touches[row]);
        } else if (work->clear) {
            work->clear[row] = !ef_trace_any(&alone, &line);
        }
    }
}

// Keeps the candidates whose bounds reach a node's, and which are not blocked already.
static void select_near(const job *work, ef_bounds bounds, const ef_selection *candidates,
                        ef_selection *near) {
    const ef_rays rays = *work->rays;
    const bool *clear = work->clear;
    const size_t total = candidates->count;
    size_t count = 0;
    for (size_t i = 0; i < total; i += EF_WIDTH) {
        ef_wide_line line = ef_gather_rays(&rays, candidates->rows + i);
        ef_wide gap_x = ef_wide_max(ef_wide_min(line.start.x, line.end.x) - bounds.high.x,
                                    bounds.low.x - ef_wide_max(line.start.x, line.end.x));
        ef_wide gap_y = ef_wide_max(ef_wide_min(line.start.y, line.end.y) - bounds.high.y,
                                    bounds.low.y - ef_wide_max(line.start.y, line.end.y));
        ef_wide reach = line.radius + EF_INDEX_FUZZ * (ef_wide_line_magnitude(line) + line.radius);
        unsigned reaching = ef_mask_bits(ef_wide_max(gap_x, gap_y) <= reach);
        for (size_t lane = 0; lane < EF_WIDTH; lane++) {
            int32_t row = candidates->rows[i + lane];
            near->rows[count] = row;
            count += reaching >> lane & (i + lane < total) & (!clear || clear[row]);
        }
    }
    near->count = count;
}

static void trace_node(const job *work, const ef_index *node, ef_selection *lines) {
    if (lines->count == 0) {
        return;
    }
    ef_pad_list(lines->rows, lines->count);
    if (node->grid.packets) {
        trace_leaf(work, node, lines);
    }
    for (int half = 0; node->halves && half < 2; half++) {
        ef_selection near;
        select_near(work, node->halves[half].grid.bounds, lines, &near);
        trace_node(work, &node->halves[half], &near);
    }
}

void ef_trace_batch(ef_tracer tracer, const ef_rays *rays, ef_selection *batch, bool *clear,
                    ef_touch *touches) {
    trace_node(&(job){tracer, rays, clear, touches}, tracer.index, batch);
}
