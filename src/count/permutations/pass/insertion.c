/* Builds a permutation by inserting one value after another. How many of the gaps change the total, and by
 * how much, depends only on the length and on the total so far. */
#include "count/permutations/pass/passes.h"
#include "count/permutations/pass/sums.h"

SPECIALISED void slide(sum_mode mode, reducer by, uint64_t *next, const uint64_t *old, size_t size,
                       size_t end) {
    uint64_t sum = 0;
    for (size_t k = 0; k < MIN(size, end); k++) {
        sum = sums_add(mode, &by, sum, old[k]);
        next[k] = sums_store(mode, &by, sum);
    }
#pragma GCC unroll 4
    for (size_t k = size; k < end; k++) {
        sum = sums_add(mode, &by, sum,
                       mode == SUMS_MODULAR ? residue_less(old[k], old[k - size], by.modulus)
                                            : old[k] - old[k - size]);
        next[k] = sums_store(mode, &by, sum);
    }
}

/* The value k adds from 0 to k - 1 inversions, so the new counts are sliding sums of the old. They read the
 * same from both ends, and only the first half is added up. */
static bool count_inversions(const tally_pass *pass, size_t end) {
    const size_t cells = pass->form->cells;
    sum_plan sums = {reducer_of(pass->modulus), cells, pass->modulus};
    uint64_t *room = memory_new(pass->ctx, end, sizeof *room);
    uint64_t *old = cells % 2 ? pass->counts : room, *next = cells % 2 ? room : pass->counts;
    if (!room)
        return false;
    old[0] = pass->modulus > 1;
    for (size_t size = 2, most = 1; size <= cells && pass_poll(pass); most += size++) {
        size_t added = MIN(most / 2 + 1, end),
               needed = MIN(size < cells ? (most + size) / 2 : most, most) + 1;
        sum_mode mode = sums_next_step(&sums, size == cells);
        if (mode == SUMS_WHOLE)
            slide(SUMS_WHOLE, sums.by, next, old, size, added);
        else if (mode == SUMS_REDUCED)
            slide(SUMS_REDUCED, sums.by, next, old, size, added);
        else
            slide(SUMS_MODULAR, sums.by, next, old, size, added);
        for (size_t k = added; k < MIN(needed, end); k++)
            next[k] = next[most - k];
        SWAP(old, next);
    }
    memory_free(pass->ctx, room);
    return context_ok(pass->ctx);
}

/* To reach the total k at the length n, so many gaps raise it by 0, by 1 and by 2. */
typedef struct {
    int64_t constant, per_total, per_length;
} gap_count;

static const struct {
    gap_count gaps[3];
    size_t first_length;  /* at which all the permutations have the total 0 */
    size_t cells_for_one; /* after that, so many more cells allow one more */
} RULES[INSERTED_KINDS] = {
    [INSERTED_DESCENTS] = {{{1, 1, 0}, {0, -1, 1}}, 1, 1},
    [INSERTED_PEAKS] = {{{2, 2, 0}, {0, -2, 1}}, 1, 2},
    [INSERTED_TURNS] = {{{1, 1, 0}, {2, 0, 0}, {-1, -1, 1}}, 2, 1},
    [INSERTED_RECORDS] = {{{-1, 0, 1}, {1, 0, 0}}, 1, 1},
    [INSERTED_TWO_RECORDS] = {{{-2, 0, 1}, {1, 0, 0}}, 1, 1},
};

/* `below` is NULL, or the row with one record less of the second kind. No factor is above 2^21. */
static void insert_value(const reducer *by, const gap_count gaps[3], size_t length, uint64_t *row,
                         const uint64_t *below, size_t first, size_t end) {
    uint64_t at_zero[3], steps[3];
    for (size_t rise = 0; rise < 3; rise++) {
        steps[rise] = (uint64_t)gaps[rise].per_total;
        at_zero[rise] = (uint64_t)(gaps[rise].constant + gaps[rise].per_length * (int64_t)length);
    }
    const reducer own = *by;
    const bool is_short = own.modulus <= UINT32_MAX;
    for (size_t k = end; k-- > first;) {
        uint64_t same = at_zero[0] + steps[0] * k, one = at_zero[1] + steps[1] * k,
                 two = at_zero[2] + steps[2] * k;
        uint64_t last = k > 0 ? row[k - 1] : 0, before = k > 1 ? row[k - 2] : 0, other = below ? below[k] : 0;
        row[k] = is_short ? reduce_word(&own, same * row[k] + one * last + two * before + other)
                          : reduce_wide(&own, (uint128)same * row[k] + (uint128)one * last +
                                                  (uint128)two * before + other);
    }
}

bool insertion_pass(const tally_pass *pass) {
    const permutation_form *form = pass->form;
    const size_t end = form_tally_end(form), stride = (size_t)form->totals[0].digits,
                 start = RULES[form->inserted].first_length;
    if (form->inserted == INSERTED_INVERSIONS)
        return count_inversions(pass, end);
    const reducer by = reducer_of(pass->modulus);
    const size_t least_wanted = form->total_count == 1 ? (size_t)form->wanted.at->first : 0,
                 most_rise = form->inserted == INSERTED_TURNS ? 2 : 1;
    pass->counts[0] = start % pass->modulus;
    for (size_t length = start + 1; length <= form->cells && pass_poll(pass); length++) {
        size_t totals = (length - start) / RULES[form->inserted].cells_for_one + 1,
               first = least_wanted - MIN(least_wanted, (form->cells - length) * most_rise);
        for (size_t row = MIN((end - 1) / stride + 1, totals); row-- > 0;)
            insert_value(&by, RULES[form->inserted].gaps, length, pass->counts + row * stride,
                         row ? pass->counts + (row - 1) * stride : NULL, first,
                         MIN(totals - row, end - row * stride));
    }
    return context_ok(pass->ctx);
}

pass_cost insertion_cost(const permutation_form *form) {
    double tallies = (double)form_tally_end(form);
    return (pass_cost){tallies * (double)form->cells, 2 * tallies};
}
