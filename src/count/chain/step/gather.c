/* A slot that takes the same lane of several others is a column of their transpose, which the kernel makes
 * for all the lanes at once. Any other slot is filled number by number. */
#include "count/chain/step/gather.h"

#include "base/table/intern.h"

#include <string.h>

/* A transpose costs about as much as filling this many slots one number at a time. */
enum { LEAST_COLUMNS = 3 };

struct gather_move {
    const uint32_t *places; /* for slot to[0]; or NULL for a transpose */
    uint32_t rows[LANES];
    uint32_t count, columns[LANES], to[LANES];
};

/* Inlined with constant widths, so that each loop is two loads and a store. */
__attribute__((always_inline)) static inline void copy_numbers(void *restrict to, bool to_wide,
                                                               const void *restrict from, bool from_wide,
                                                               const uint32_t *places, size_t count) {
#pragma GCC unroll 8
    for (size_t k = 0; k < count; k++) {
        uint64_t number =
            from_wide ? ((const uint64_t *)from)[places[k]] : ((const uint32_t *)from)[places[k]];
        if (to_wide)
            ((uint64_t *)to)[k] = number;
        else
            ((uint32_t *)to)[k] = (uint32_t)number;
    }
}

void gather_numbers(void *to, bool to_wide, const void *from, bool from_wide, const uint32_t *places,
                    size_t count) {
    if (to_wide && from_wide)
        copy_numbers(to, true, from, true, places, count);
    else if (to_wide)
        copy_numbers(to, true, from, false, places, count);
    else if (from_wide)
        copy_numbers(to, false, from, true, places, count);
    else
        copy_numbers(to, false, from, false, places, count);
}

/* Slot 0 is all zeros, so any of its lanes will do. */
static bool is_column(const uint32_t *places, size_t lanes, uint32_t *rows, uint32_t *column) {
    *column = NO_ID;
    for (size_t lane = 0; lane < LANES; lane++) {
        rows[lane] = lane < lanes ? places[lane] / LANES : 0;
        if (rows[lane] && *column != NO_ID && *column != places[lane] % LANES)
            return false;
        if (rows[lane])
            *column = places[lane] % LANES;
    }
    return *column != NO_ID;
}

static bool add_plain(ways_context *ctx, const uint32_t *places, uint32_t slot, gathering *plan) {
    gather_move *last = plan->count ? &plan->at[plan->count - 1] : NULL;
    if (last && last->places && last->to[0] + last->count == slot) {
        last->count++;
        return true;
    }
    return LIST_PUSH(ctx, plan,
                     (gather_move){.places = places + (size_t)slot * LANES, .count = 1, .to = {slot}});
}

bool gather_plan(ways_context *ctx, const uint32_t *places, size_t slots, size_t lanes, gathering *plan) {
    gathering transposes = {0};
    intern_table seen = {0};
    bool *grouped = memory_new(ctx, slots, sizeof *grouped), done = grouped;
    for (uint32_t slot = 0, column; done && slot < slots; slot++) {
        gather_move fresh = {.places = NULL};
        if (!is_column(places + (size_t)slot * LANES, lanes, fresh.rows, &column))
            continue;
        uint32_t id = intern_add(ctx, &seen, fresh.rows, LANES);
        done = id != NO_ID && (id < transposes.count || LIST_PUSH(ctx, &transposes, fresh));
        gather_move *group = done ? &transposes.at[id] : NULL;
        if (group && group->count < LANES) {
            group->columns[group->count] = column;
            group->to[group->count++] = slot;
        }
    }
    for (size_t index = 0; done && index < transposes.count; index++) {
        const gather_move *group = &transposes.at[index];
        for (size_t k = 0; group->count >= LEAST_COLUMNS && k < group->count; k++)
            grouped[group->to[k]] = true;
        done = group->count < LEAST_COLUMNS || LIST_PUSH(ctx, plan, *group);
    }
    for (uint32_t slot = 0; done && slot < slots; slot++)
        done = grouped[slot] || add_plain(ctx, places, slot, plan);
    intern_free(ctx, &seen);
    MEMORY_FREE_ALL(ctx, grouped, transposes.at);
    return done;
}

void gather_run(const gathering *plan, const add_kernel *kernel, bool wide, void *to, const void *slots) {
    enum { NARROW = LANES * sizeof(uint32_t), WIDE = 2 * NARROW };
    _Alignas(64) char tile[LANES * WIDE];
    for (size_t index = 0; index < plan->count; index++) {
        const gather_move *next = &plan->at[index];
        if (next->places) {
            gather_numbers((char *)to + (size_t)next->to[0] * (wide ? WIDE : NARROW), wide, slots, wide,
                           next->places, (size_t)next->count * LANES);
            continue;
        }
        kernel->transpose(tile, slots, next->rows);
        for (size_t k = 0; k < next->count; k++)
            if (wide)
                memcpy((char *)to + (size_t)next->to[k] * WIDE, tile + next->columns[k] * WIDE, WIDE);
            else
                memcpy((char *)to + (size_t)next->to[k] * NARROW, tile + next->columns[k] * NARROW, NARROW);
    }
}
