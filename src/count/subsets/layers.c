/* The sets of one size with the same high bits are a block, which has a row for each
 * state, in the order of the rank of the low bits. So a move that uses a high bit adds one whole row to
 * another, and any other move follows a short list of pairs of ranks. Each block gathers from the layer
 * before, so threads share nothing that they write. With spare symbols a layer has sets of several sizes, and
 * the blocks of each size follow those of the one before. */
#include "count/subsets/layers.h"

#include "algebra/reducer.h"
#include "base/threads.h"
#include "count/costs.h"
#include "count/subsets/halves.h"
#include "kernel/scaled/scaled.h"

#include <math.h>
#include <string.h>

enum {
    FEWEST_LOW_BITS = 8,
    FEWEST_SHUFFLED_BITS = 11,
    TERMS_AT_ONCE = 32,
    FEWEST_COMBINED = 3,
    BLOCKS_BETWEEN_POLLS = 64
};

/* A block begins with a flag for each state, which tells whether its row has been reached and filled. */
typedef struct {
    size_t states;
    size_t *block_starts; /* SIZE_MAX for a block without sets */
    char *bytes;
} set_layer;

typedef struct {
    ways_context *ctx;
    set_pass pass;
    size_t amount_bytes;
    tropical_kernel *lower;      /* or NULL, if the amounts have residues */
    const shuffle_kernel *adds;  /* or NULL, unless they are residues without weights */
    const scaled_kernel *scaled; /* or NULL, unless they are other short residues, and then: */
    reducer by;
    low_halves low;
    unsigned high_bits;
    set_layer last, next;
    const subset_cell *before, *cell;
    word_list group_starts; /* of the cell's moves that have the same bit and target */
} set_sweep;

static const size_t AMOUNT_BYTES[] = {[SETS_ADD_RESIDUES] = sizeof(uint64_t),
                                      [SETS_LOWER_NARROW] = sizeof(int32_t),
                                      [SETS_LOWER_WIDE] = sizeof(int64_t),
                                      [SETS_ADD_CHEAPEST] = sizeof(cheapest_sum)};

static const subset_cell BEFORE_ALL = {.states = 1};

static double sets_after(const subset_cell *own) {
    size_t bits = (size_t)__builtin_popcountll(own->open);
    double sets = 0, of_size = 1;
    for (size_t k = 0; k <= own->members + own->spare && k <= bits; k++) {
        sets += k >= own->members ? of_size : 0;
        of_size = of_size * (double)(bits - k) / (double)(k + 1);
    }
    return sets;
}

/* With fewer bits, shuffles take longer to list than they save. */
static bool suits_shuffles(const set_pass *pass) {
    return pass->arithmetic == SETS_ADD_RESIDUES && !pass->weights &&
           pass->plan->bits >= FEWEST_SHUFFLED_BITS;
}

static bool fits_narrow_lanes(const set_pass *pass) {
    return pass->modulus != EXACT && pass->modulus <= (uint64_t)1 << 31;
}

static bool has_short_residues(const set_pass *pass) {
    return pass->arithmetic == SETS_ADD_RESIDUES && pass->modulus != EXACT && pass->modulus <= UINT32_MAX;
}

static double cell_seconds(const subset_cell *own, const set_pass *pass) {
    bool in_lanes = pass->arithmetic == SETS_LOWER_NARROW || pass->arithmetic == SETS_LOWER_WIDE;
    double groups = (double)MAX(own->states, (size_t)__builtin_popcountll(own->allowed));
    double combined =
        SUBSETS_LANE_SECONDS + SUBSETS_SECONDS * FEWEST_COMBINED * groups / ((double)own->moves + 1);
    return (in_lanes                   ? SUBSETS_LANE_SECONDS
            : suits_shuffles(pass)     ? SUBSETS_SHUFFLE_SECONDS * (fits_narrow_lanes(pass) ? 1 : 2)
            : has_short_residues(pass) ? fmin(combined, SUBSETS_SECONDS)
                                       : SUBSETS_SECONDS) *
           sets_after(own) * (double)own->moves / 2;
}

set_estimate layers_estimate(const set_pass *pass) {
    const subset_schedule *plan = pass->plan;
    set_estimate all = {0};
    double blocks = exp2((double)plan->bits - MOST_LOW_BITS) * (double)(plan->most_spare + 1);
    for (const subset_cell *own = plan->steps.at; own < LIST_END(&plan->steps); own++) {
        all.states = fmax(all.states, sets_after(own) * (double)own->states);
        all.seconds += cell_seconds(own, pass) + SUBSETS_SECONDS * blocks;
    }
    all.bytes = 2 * ((double)AMOUNT_BYTES[pass->arithmetic] * all.states + sizeof(size_t) * blocks);
    return all;
}

static size_t block_count(const set_sweep *run) {
    return (run->pass.plan->most_spare + 1) << run->high_bits;
}

static size_t high_half(const set_sweep *run, size_t block) {
    return block & (((size_t)1 << run->high_bits) - 1);
}

static size_t row_bytes(const set_sweep *run, size_t size) {
    size_t bytes = halves_of_size(&run->low, size) * run->amount_bytes;
    return run->lower || run->adds ? tropical_row_bytes(bytes) : bytes;
}

/* The size of the low halves in this block after the cell; past low.bits if there are none. */
static size_t low_size(const set_sweep *run, size_t block, const subset_cell *own) {
    size_t half = high_half(run, block), extra = block >> run->high_bits;
    if (half << run->low.bits & ~own->open || extra > own->spare)
        return SIZE_MAX;
    size_t high = (size_t)__builtin_popcountll(half);
    return high > own->members + extra ? SIZE_MAX : own->members + extra - high;
}

/* Returns the layer's bytes. */
static size_t lay_out(const set_sweep *run, set_layer *layer, const subset_cell *own) {
    size_t bytes = 0;
    layer->states = own->states;
    for (size_t block = 0; block < block_count(run); block++) {
        size_t size = low_size(run, block, own);
        layer->block_starts[block] = size <= run->low.bits ? bytes : SIZE_MAX;
        if (size <= run->low.bits)
            bytes += tropical_row_bytes(own->states) + own->states * row_bytes(run, size);
    }
    return bytes;
}

static void clear_row(const set_sweep *run, void *row, size_t bytes) {
    switch (run->pass.arithmetic) {
    case SETS_ADD_RESIDUES:
        memset(row, 0, bytes);
        break;
    case SETS_LOWER_NARROW:
    case SETS_LOWER_WIDE:
        tropical_clear(row, run->pass.arithmetic == SETS_LOWER_WIDE, bytes);
        break;
    case SETS_ADD_CHEAPEST:
        for (size_t k = 0; k < bytes / sizeof(cheapest_sum); k++)
            ((cheapest_sum *)row)[k] = (cheapest_sum){WIDE_NEVER, 0};
        break;
    }
}

static void add_residues(uint64_t *to, const uint64_t *from, rank_map map, const multiplier *weight,
                         uint64_t modulus) {
    const multiplier factor = weight ? *weight : (multiplier){1, 0};
    for (const rank_pair *pair = map.at; !weight && pair < LIST_END(&map); pair++)
        to[pair->to] = mod_add(to[pair->to], from[pair->from], modulus);
    for (const rank_pair *pair = map.at; weight && pair < LIST_END(&map); pair++)
        to[pair->to] = mod_add(to[pair->to], multiplier_apply(factor, from[pair->from], modulus), modulus);
}

static void add_cheapest(cheapest_sum *to, const cheapest_sum *from, rank_map map, int64_t cost,
                         const multiplier *weight, uint64_t modulus) {
    for (const rank_pair *pair = map.at; pair < LIST_END(&map); pair++) {
        cheapest_sum old = to[pair->to], term = from[pair->from];
        int64_t least = MIN(old.cost, term.cost + cost);
        uint64_t added = weight ? multiplier_apply(*weight, term.residue, modulus) : term.residue;
        to[pair->to] =
            (cheapest_sum){least, mod_add(old.residue & -(uint64_t)(old.cost == least),
                                          added & -(uint64_t)(term.cost + cost == least), modulus)};
    }
}

/* `weight` may be NULL, for 1. */
static void add_mapped(const set_sweep *run, void *to, costed_row term, const multiplier *weight,
                       rank_map map) {
    const rank_pair *pair = map.at, *end = LIST_END(&map);
    switch (run->pass.arithmetic) {
    case SETS_ADD_RESIDUES:
        if (run->adds)
            run->adds->add_shuffled(to, term.row, map.shuffles, map.shuffle_count, run->pass.modulus);
        else
            add_residues(to, term.row, map, weight, run->pass.modulus);
        break;
    case SETS_LOWER_NARROW:
        for (int32_t *row = to; pair < end; pair++)
            row[pair->to] = MIN(row[pair->to], ((const int32_t *)term.row)[pair->from] + (int32_t)term.cost);
        break;
    case SETS_LOWER_WIDE:
        for (int64_t *row = to; pair < end; pair++)
            row[pair->to] = MIN(row[pair->to], ((const int64_t *)term.row)[pair->from] + term.cost);
        break;
    case SETS_ADD_CHEAPEST:
        add_cheapest(to, term.row, map, term.cost, weight, run->pass.modulus);
        break;
    }
}

typedef struct {
    char *reached, *rows;
    size_t row_bytes;
} block_view;

static block_view view_block(const set_sweep *run, const set_layer *layer, size_t block, size_t size) {
    char *start = layer->bytes + layer->block_starts[block];
    return (block_view){start, start + tropical_row_bytes(layer->states), row_bytes(run, size)};
}

static void *open_row(const set_sweep *run, block_view block, size_t state) {
    char *row = block.rows + state * block.row_bytes;
    if (!block.reached[state])
        clear_row(run, row, block.row_bytes);
    block.reached[state] = true;
    return row;
}

/* Several terms are first brought together in lanes, so that the pairs are followed only once. */
static void join_rows(const set_sweep *run, void *to, const costed_row *terms, size_t count, size_t bytes,
                      const rank_map *map) {
    _Alignas(TROPICAL_BLOCK_BYTES) char joined[LONGEST_ROW * sizeof(int64_t) + TROPICAL_BLOCK_BYTES];
    if (map && count > 1)
        clear_row(run, joined, bytes + TROPICAL_BLOCK_BYTES);
    if ((!map || count > 1) && run->adds)
        run->adds->add_rows(map ? joined : to, terms, count, bytes, run->pass.modulus);
    else if (!map || count > 1)
        run->lower(map ? joined : to, terms, count, bytes);
    if (map)
        add_mapped(run, to, count > 1 ? (costed_row){joined, 0} : terms[0], NULL, *map);
}

/* The same for short residues with weights. False if their sums might not fit in a word. */
static bool add_group(const set_sweep *run, block_view to, block_view from, size_t first, size_t end,
                      rank_map map) {
    const subset_move *moves = run->pass.plan->moves.at;
    const reducer by = run->by;
    scaled_row terms[TERMS_AT_ONCE];
    uint64_t sums[LONGEST_ROW], weights = 1;
    size_t count = 0;
    for (size_t k = first; k < end && count < TERMS_AT_ONCE; k++) {
        uint64_t weight = run->pass.weights ? run->pass.weights[k].value : 1;
        terms[count] = (scaled_row){(const uint64_t *)(from.rows + moves[k].from * from.row_bytes), weight};
        weights += weight;
        count += (weight != 0) & from.reached[moves[k].from];
    }
    if (count == TERMS_AT_ONCE || weights > by.reciprocal)
        return false;
    if (!count)
        return true;
    run->scaled->combine(sums, terms, count, from.row_bytes / sizeof *sums);
    uint64_t *row = open_row(run, to, moves[first].to);
    for (const rank_pair *pair = map.at; pair < LIST_END(&map); pair++)
        row[pair->to] = reduce_word(&by, row[pair->to] + sums[pair->from]);
    return true;
}

/* The moves from `first` to end - 1 have one bit and one target. `in_order` says that the map moves no rank.
 */
static void follow_group(const set_sweep *run, block_view to, block_view from, size_t first, size_t end,
                         const rank_map *map, bool in_order) {
    const set_pass *pass = &run->pass;
    const subset_move *moves = pass->plan->moves.at;
    if (run->scaled && end - first >= FEWEST_COMBINED && add_group(run, to, from, first, end, *map))
        return;
    costed_row terms[TERMS_AT_ONCE];
    for (size_t k = first, count = 0; k < end; k++) {
        terms[count] =
            (costed_row){from.rows + moves[k].from * from.row_bytes, pass->costs ? pass->costs[k] : 0};
        if (run->lower || run->adds)
            count += (size_t)from.reached[moves[k].from];
        else if (from.reached[moves[k].from])
            add_mapped(run, open_row(run, to, moves[k].to), terms[0],
                       pass->weights ? pass->weights + k : NULL, *map);
        if (count == TERMS_AT_ONCE || (count && k + 1 == end)) {
            join_rows(run, open_row(run, to, moves[k].to), terms, count, from.row_bytes,
                      in_order ? NULL : map);
            count = 0;
        }
    }
}

/* Only the move that closes a used symbol adds no bit. */
static void fill_block(const set_sweep *run, size_t block, size_t size) {
    const unsigned low_bits = run->low.bits;
    const uint64_t closing = run->cell->closing, closing_low = closing & ((1U << low_bits) - 1);
    const size_t used = high_half(run, block) | closing >> low_bits,
                 used_size = size + (size_t)__builtin_popcountll(closing_low),
                 extra = used_size + (size_t)__builtin_popcountll(used) - run->before->members;
    block_view to = view_block(run, &run->next, block, size);
    memset(to.reached, false, run->next.states);
    for (const uint32_t *start = run->group_starts.at; start + 1 < LIST_END(&run->group_starts); start++) {
        unsigned bit = run->pass.plan->moves.at[*start].bit;
        size_t added = high_half(run, ((size_t)1 << bit) >> low_bits), extra_before = extra - (bit != NO_BIT),
               origin = extra_before << run->high_bits | (used ^ added);
        const rank_map *map = &run->low.maps[size][MIN(bit, low_bits)];
        if ((used & added) == added && map->count && extra_before <= run->before->spare &&
            run->last.block_starts[origin] != SIZE_MAX)
            follow_group(run, to, view_block(run, &run->last, origin, used_size - (bit < low_bits)), start[0],
                         start[1], map, bit >= low_bits && !closing_low);
    }
}

static void fill_blocks(void *job, int worker, int workers) {
    const set_sweep *run = job;
    for (size_t block = 0, met = 0, filled = 0; block < block_count(run); block++) {
        if (run->next.block_starts[block] == SIZE_MAX || met++ % (size_t)workers != (size_t)worker)
            continue;
        fill_block(run, block, low_size(run, block, run->cell));
        if (++filled % BLOCKS_BETWEEN_POLLS == 0 &&
            !(worker ? context_ok(run->ctx) : context_poll(run->ctx, "sweeping", run->pass.done)))
            return;
    }
}

static bool take_cell(set_sweep *run, const subset_cell *own) {
    const subset_schedule *plan = run->pass.plan;
    const subset_move *moves = plan->moves.at;
    run->before = run->cell;
    run->cell = own;
    run->group_starts.count = 0;
    for (size_t k = own->first_move, end = k + own->moves; k <= end; k++)
        if ((k == own->first_move || k == end || moves[k].bit != moves[k - 1].bit ||
             moves[k].to != moves[k - 1].to) &&
            !LIST_PUSH(run->ctx, &run->group_starts, (uint32_t)k))
            return false;
    for (size_t size = own->members - MIN(own->members, run->high_bits);
         size <= MIN(own->members + own->spare, run->low.bits); size++)
        halves_map(&run->low, size, (unsigned)(own->closing & ((1U << run->low.bits) - 1)));
    lay_out(run, &run->next, own);
    double wanted = cell_seconds(own, &run->pass) / THREAD_SECONDS;
    threads_run(wanted > 2 ? (int)fmin(wanted, threads_allowed(run->ctx)) : 1, fill_blocks, run);
    SWAP(run->last, run->next);
    run->pass.done += run->pass.share / (double)plan->steps.count;
    return context_poll(run->ctx, "sweeping", run->pass.done);
}

/* An amount under any arithmetic, with room for a whole block. */
typedef union {
    cheapest_sum both;
    uint64_t residue;
    int32_t narrow;
    int64_t wide;
    char block[TROPICAL_BLOCK_BYTES];
} any_amount;

static void add_up_row(const set_sweep *run, any_amount *sum, const char *row, size_t length) {
    if (run->adds && fits_narrow_lanes(&run->pass))
        for (size_t k = 0; k < length; k++)
            sum->residue = mod_add(sum->residue, ((const uint32_t *)row)[k], run->pass.modulus);
    else if (run->adds)
        add_residues(&sum->residue, (const uint64_t *)row, (rank_map){run->low.pairs, .count = length}, NULL,
                     run->pass.modulus);
    else
        add_mapped(run, sum, (costed_row){row, 0}, NULL, (rank_map){run->low.pairs, .count = length});
}

static cheapest_sum add_up_layer(set_sweep *run) {
    any_amount sum;
    clear_row(run, &sum, sizeof sum);
    for (size_t k = 0; k < (size_t)1 << run->low.bits; k++)
        run->low.pairs[k] = (rank_pair){(uint16_t)k, 0};
    for (size_t block = 0; block < block_count(run); block++) {
        size_t size = low_size(run, block, run->cell);
        for (size_t state = 0; size <= run->low.bits && state < run->last.states; state++) {
            block_view from = view_block(run, &run->last, block, size);
            if (from.reached[state])
                add_up_row(run, &sum, from.rows + state * from.row_bytes, halves_of_size(&run->low, size));
        }
    }
    if (run->pass.arithmetic == SETS_LOWER_NARROW)
        return (cheapest_sum){sum.narrow < NARROW_NEVER ? sum.narrow : WIDE_NEVER, 0};
    return run->pass.arithmetic == SETS_ADD_RESIDUES ? (cheapest_sum){0, sum.residue} : sum.both;
}

/* Both layers get their greatest size at once, so that no page is touched for the first time twice. A shuffle
 * may read a block past the end. */
static bool start_layers(set_sweep *run) {
    const subset_schedule *plan = run->pass.plan;
    run->last.block_starts = memory_new(run->ctx, block_count(run), sizeof(size_t));
    run->next.block_starts = memory_new(run->ctx, block_count(run), sizeof(size_t));
    run->cell = &BEFORE_ALL;
    if (!context_ok(run->ctx))
        return false;
    size_t most[2] = {lay_out(run, &run->last, &BEFORE_ALL), 0};
    for (size_t c = 0; c < plan->steps.count && context_poll(run->ctx, "sweeping", run->pass.done); c++) {
        size_t bytes = lay_out(run, &run->next, &plan->steps.at[c]);
        most[!(c % 2)] = MAX(most[!(c % 2)], bytes);
    }
    if (!context_ok(run->ctx) ||
        !(run->last.bytes = memory_new(run->ctx, most[0] + TROPICAL_BLOCK_BYTES, 1)) ||
        !(run->next.bytes = memory_new(run->ctx, most[1] + TROPICAL_BLOCK_BYTES, 1)))
        return false;
    uint64_t one = run->pass.modulus != 1;
    any_amount empty = {.both = {run->pass.arithmetic == SETS_ADD_RESIDUES ? (int64_t)one : 0, one}};
    memcpy(open_row(run, view_block(run, &run->last, 0, 0), 0), &empty, run->amount_bytes);
    return true;
}

/* Shuffles make low bits cheap, and longer rows then save more than they cost. */
static bool choose_kernels(set_sweep *run) {
    const set_pass *pass = &run->pass;
    isa set;
    if (!isa_choose(run->ctx, &set))
        return false;
    bool wide = pass->arithmetic == SETS_LOWER_WIDE;
    if (wide || pass->arithmetic == SETS_LOWER_NARROW)
        run->lower = tropical_kernel_for(set, wide);
    run->adds = suits_shuffles(pass) ? shuffle_kernel_for(set, !fits_narrow_lanes(pass)) : NULL;
    if (has_short_residues(pass) && !run->adds) {
        run->scaled = scaled_kernel_for(set);
        run->by = reducer_of(pass->modulus);
    }
    run->amount_bytes =
        run->adds && fits_narrow_lanes(pass) ? sizeof(uint32_t) : AMOUNT_BYTES[pass->arithmetic];
    size_t bits = pass->plan->bits,
           low_bits = MIN(MIN(bits, MOST_LOW_BITS), MAX(bits / 2 + (run->adds ? 1 : 0), FEWEST_LOW_BITS));
    run->high_bits = (unsigned)(bits - low_bits);
    return halves_open(run->ctx, &run->low, (unsigned)low_bits,
                       run->adds ? run->amount_bytes / sizeof(uint32_t) : 0);
}

bool layers_pass(ways_context *ctx, const set_pass *pass, cheapest_sum *total) {
    set_sweep *run = memory_new(ctx, 1, sizeof *run);
    if (!run)
        return false;
    run->ctx = ctx;
    run->pass = *pass;
    bool ok = choose_kernels(run) && start_layers(run);
    for (size_t c = 0; ok && c < pass->plan->steps.count; c++)
        ok = take_cell(run, &pass->plan->steps.at[c]);
    if (ok)
        *total = add_up_layer(run);
    halves_close(ctx, &run->low);
    MEMORY_FREE_ALL(ctx, run->last.block_starts, run->next.block_starts, run->last.bytes, run->next.bytes,
                    run->group_starts.at, run);
    return ok;
}
