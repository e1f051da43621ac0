#include "count/motzkin/store.h"

#include <string.h>

/* Fewer counts than this are moved one by one, and take no more room than they need. */
enum { FEW_COUNTS = 4 };

cut_ring ring_begin(const motzkin_board *board) {
    int64_t edges = board->columns + 1;
    board_spot first = board->ends[0], other = board->ends[1];
    if (other.row != first.row ? other.row < first.row : other.column < first.column)
        first = other;
    int64_t passed = (first.row % edges * board->columns + first.column) % edges;
    return (cut_ring){.edges = (int)edges, .phase = (int)((edges - passed) % edges)};
}

void ring_advance(cut_ring *ring, const board_window *window) {
    for (uint32_t k = 0; k < window->width; k++) {
        if (window->vertices[k] & VERTEX_END) {
            ring->flipped = ring->arc_crosses ? 1U << ring->phase : 0;
            ring->arc_crosses = !ring->arc_crosses;
        }
        ring->phase = ring->phase + 1 == ring->edges ? 0 : ring->phase + 1;
    }
}

/* The most that a pattern has, if its index has so many bits set. */
static int strands_for(const motzkin_board *board, int bits) {
    return (bits + 1 + (board->kind == STRANDS_PATH)) / 2;
}

int store_most_strands(const motzkin_board *board) {
    return strands_for(board, board->columns);
}

static size_t room_for(const motzkin_board *board, int bits) {
    bool any_cycles = board->kind == STRANDS_CYCLES;
    size_t count = MAX(links_count(any_cycles, strands_for(board, bits)), links_count(any_cycles, 0));
    return count < FEW_COUNTS ? count : whole_patches(count);
}

count_store store_measure(const motzkin_board *board, lane_type type) {
    count_store store = {.number_bytes = lane_slot_bytes(type) / LANES,
                         .indices = (size_t)1 << board->columns,
                         .zeros = whole_patches(room_for(board, board->columns))};
    store.numbers = store.zeros;
    size_t patterns = 1;
    for (int bits = 0; bits <= board->columns; bits++) {
        store.numbers += patterns * room_for(board, bits);
        patterns = patterns * (size_t)(board->columns - bits) / (size_t)(bits + 1);
    }
    return store;
}

/* The few counts go last, so that the others stay aligned. */
bool store_lay_out(ways_context *ctx, count_store *store, const motzkin_board *board) {
    size_t rooms[WIDEST_BOARD + 1] = {0}, front = store->zeros, back = store->numbers;
    for (int bits = 0; bits <= board->columns; bits++)
        rooms[bits] = room_for(board, bits);
    store->starts = memory_new(ctx, store->indices, sizeof *store->starts);
    for (size_t index = 0; store->starts && index < store->indices; index++) {
        size_t room = rooms[__builtin_popcountl(index)];
        store->starts[index] = room < FEW_COUNTS ? back - room : front;
        if (room < FEW_COUNTS)
            back -= room;
        else
            front += room;
    }
    return store->starts;
}

bool store_new_counts(ways_context *ctx, const count_store *store, cut_counts *counts) {
    counts->numbers = memory_new(ctx, store_block_bytes(store), 1);
    if (counts->numbers)
        counts->live = (uint8_t *)counts->numbers + store->numbers * store->number_bytes;
    return counts->numbers;
}

void store_reset(const count_store *store, cut_counts *counts, uint64_t one) {
    char *empty = counts->numbers + store->starts[0] * store->number_bytes;
    memset(counts->numbers, 0, store->zeros * store->number_bytes);
    memset(empty, 0, (store->numbers - store->starts[0]) * store->number_bytes);
    memset(counts->live, 0, store->indices);
    counts->live[0] = true;
    if (store->number_bytes == sizeof(uint32_t))
        *(uint32_t *)empty = (uint32_t)one;
    else
        *(uint64_t *)empty = one;
}

static inline void copy_number(char *to, size_t to_index, const char *from, size_t from_index, size_t size) {
    if (size == sizeof(uint32_t))
        ((uint32_t *)to)[to_index] = ((const uint32_t *)from)[from_index];
    else
        ((uint64_t *)to)[to_index] = ((const uint64_t *)from)[from_index];
}

void store_read(const count_store *store, const char *numbers, const size_t *starts,
                const program_port *input, char *slots) {
    size_t size = store->number_bytes;
    slots += (size_t)input->first_slot * LANES * size;
    if (input->count < FEW_COUNTS) {
        for (size_t k = 0; k < input->count; k++)
            for (size_t lane = 0; lane < LANES; lane++)
                copy_number(slots, k * LANES + lane, numbers, starts[lane] + k, size);
        return;
    }
    uint32_t rows[LANES];
    for (size_t lane = 0; lane < LANES; lane++)
        rows[lane] = (uint32_t)(starts[lane] / LANES);
    for (size_t k = 0; k < input->count; k += LANES)
        store->kernel->transpose(slots + k * LANES * size, numbers + k * size, rows);
}

void store_write(const count_store *store, char *numbers, const size_t *starts, const program_port *output,
                 const char *slots) {
    size_t size = store->number_bytes;
    if (output->count < FEW_COUNTS) {
        for (size_t k = 0; k < output->count; k++)
            for (size_t lane = 0; lane < LANES; lane++)
                if (starts[lane])
                    copy_number(numbers, starts[lane] + k, slots, (size_t)output->slots[k] * LANES + lane,
                                size);
        return;
    }
    _Alignas(64) uint64_t patch[LANES * LANES];
    for (size_t k = 0; k < output->count; k += LANES) {
        store->kernel->transpose(patch, slots, output->slots + k);
        store->kernel->scatter(numbers + k * size, patch, starts);
    }
}
