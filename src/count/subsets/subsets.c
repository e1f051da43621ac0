/* A layer holds the sets of one size. A set's place is that of its high bits' block plus the rank of its low
 * bits, so it takes two small tables and no search; and each set gathers from the layer before, so threads
 * share nothing that they write. */
#include "count/subsets/subsets.h"

#include "algebra/crt.h"
#include "base/threads.h"
#include "count/subsets/schedule.h"

#include <math.h>
#include <string.h>

enum { MOST_LOW_BITS = 12, PRIME_BITS = 62, SETS_FOR_A_THREAD = 1 << 15, BLOCKS_BETWEEN_POLLS = 64 };

/* Measured: one move from one set. */
static const double MOVE_SECONDS = 1.2e-9;

typedef struct {
    size_t states;
    size_t *block_starts;
    LIST(uint64_t) amounts;
} set_layer;

typedef struct {
    ways_context *ctx;
    schedule plan;
    unsigned low_bits;
    uint16_t rank[1 << MOST_LOW_BITS], by_size[1 << MOST_LOW_BITS];
    size_t size_starts[MOST_LOW_BITS + 2];
    set_layer last, next;
    const subset_cell *cell;
    size_t move_starts[MOST_SET_BITS + 1];
    uint64_t modulus;
    residue_list moduli;
    double done, share;
} subset_sweep;

static double sets_of_size(size_t bits, size_t members) {
    double sets = members <= bits;
    for (size_t k = 0; k < members && k < bits; k++)
        sets = sets * (double)(bits - k) / (double)(k + 1);
    return sets;
}

bool subsets_plan(ways_context *ctx, const problem *question, const count_options *options, bool by_columns,
                  count_plan *plan) {
    schedule made = {0};
    bool ok = schedule_make(ctx, question, by_columns, &made);
    *plan = (count_plan){.applies = ok && made.applies, .method = METHOD_SUBSETS, .by_columns = by_columns};
    for (size_t c = 0; plan->applies && !made.hopeless && c < made.cells.count; c++) {
        const subset_cell *own = &made.cells.at[c];
        double sets = sets_of_size((size_t)__builtin_popcountll(own->open), own->members);
        plan->states = fmax(plan->states, sets * (double)own->states);
        plan->seconds +=
            MOVE_SECONDS * (sets * (double)own->moves / 2 + exp2((double)made.bits - MOST_LOW_BITS));
    }
    plan->bytes = 2 * sizeof(uint64_t) * (plan->states + exp2((double)made.bits - MOST_LOW_BITS));
    plan->seconds *=
        options->modulus == EXACT && made.log2_bound >= PRIME_BITS - 1 ? made.log2_bound / PRIME_BITS + 2 : 1;
    schedule_free(ctx, &made);
    return ok;
}

static size_t block_count(const subset_sweep *run) {
    return (size_t)1 << (run->plan.bits - run->low_bits);
}

/* Ranks each low half among those of its size. */
static void rank_low_halves(subset_sweep *run) {
    size_t placed = 0;
    for (unsigned size = 0; size <= run->low_bits; size++) {
        run->size_starts[size] = placed;
        for (unsigned low = 0; low < 1U << run->low_bits; low++) {
            if ((unsigned)__builtin_popcount(low) != size)
                continue;
            run->rank[low] = (uint16_t)(placed - run->size_starts[size]);
            run->by_size[placed++] = (uint16_t)low;
        }
    }
    run->size_starts[run->low_bits + 1] = placed;
}

/* The size of the low halves in this block; past low_bits if there are none. */
static size_t low_size(const subset_sweep *run, size_t block, size_t members, uint64_t open) {
    size_t high = (size_t)__builtin_popcountll(block);
    return high > members || (block << run->low_bits & ~open) ? SIZE_MAX : members - high;
}

static bool lay_out(subset_sweep *run, set_layer *layer, size_t members, uint64_t open, size_t states) {
    size_t sets = 0;
    for (size_t block = 0; block < block_count(run); block++) {
        size_t size = low_size(run, block, members, open);
        layer->block_starts[block] = size <= run->low_bits ? sets : SIZE_MAX;
        sets += size <= run->low_bits ? run->size_starts[size + 1] - run->size_starts[size] : 0;
    }
    layer->states = states;
    layer->amounts.count = sets * states;
    return LIST_RESERVE(run->ctx, &layer->amounts, layer->amounts.count);
}

static inline const uint64_t *amounts_of(const subset_sweep *run, uint64_t set) {
    size_t start = run->last.block_starts[set >> run->low_bits];
    return run->last.amounts.at + (start + run->rank[set & ((1U << run->low_bits) - 1)]) * run->last.states;
}

/* `used` is the set just after the cell, and `latest` holds the bits that the cell may have added. */
static inline void gather(const subset_sweep *run, uint64_t used, uint64_t latest, uint64_t *sums) {
    const uint64_t modulus = run->modulus;
    const subset_move *moves = run->plan.moves.at + run->cell->first_move;
    if (run->last.states == 1 && run->next.states == 1) {
        uint64_t sum = 0;
        for (; latest; latest &= latest - 1)
            sum = mod_add(sum, *amounts_of(run, used ^ (latest & -latest)), modulus);
        *sums = sum;
        return;
    }
    memset(sums, 0, run->next.states * sizeof *sums);
    for (; latest; latest &= latest - 1) {
        const uint64_t *before = amounts_of(run, used ^ (latest & -latest));
        int bit = __builtin_ctzll(latest);
        for (size_t k = run->move_starts[bit]; k < run->move_starts[bit + 1]; k++)
            sums[moves[k].to] = mod_add(sums[moves[k].to], before[moves[k].from], modulus);
    }
}

static void fill_blocks(void *job, int worker, int workers) {
    const subset_sweep *run = job;
    const subset_cell *own = run->cell;
    uint64_t was_open = own == run->plan.cells.at ? 0 : own[-1].open;
    for (size_t block = (size_t)worker, filled = 0; block < block_count(run); block += (size_t)workers) {
        size_t size = low_size(run, block, own->members, own->open);
        if (size > run->low_bits)
            continue;
        uint64_t *sums = run->next.amounts.at + run->next.block_starts[block] * own->states;
        for (size_t k = run->size_starts[size]; k < run->size_starts[size + 1]; k++, sums += own->states) {
            uint64_t set = block << run->low_bits | run->by_size[k], used = set | own->closing;
            uint64_t fresh = used & ~was_open; /* symbols that no earlier cell allows */
            gather(run, used,
                   set & ~own->open || fresh & (fresh - 1) ? 0 : (fresh ? fresh : used) & own->allowed, sums);
        }
        if (++filled % BLOCKS_BETWEEN_POLLS == 0 &&
            !(worker ? context_ok(run->ctx) : context_poll(run->ctx, "sweeping", run->done)))
            return;
    }
}

static bool take_cell(subset_sweep *run, const subset_cell *own) {
    run->cell = own;
    const subset_move *moves = run->plan.moves.at + own->first_move;
    for (size_t bit = 0, k = 0; bit <= run->plan.bits; bit++) {
        run->move_starts[bit] = k;
        while (k < own->moves && moves[k].symbol == bit)
            k++;
    }
    if (!lay_out(run, &run->next, own->members, own->open, own->states))
        return false;
    size_t wanted = run->next.amounts.count / SETS_FOR_A_THREAD;
    threads_run(wanted > 1 ? (int)MIN(wanted, (size_t)threads_allowed(run->ctx)) : 1, fill_blocks, run);
    SWAP(run->last, run->next);
    run->done += run->share;
    return context_poll(run->ctx, "sweeping", run->done);
}

static bool find_residue(void *job, size_t index, uint64_t *residue) {
    subset_sweep *run = job;
    run->modulus = run->moduli.at[index];
    if (!lay_out(run, &run->last, 0, 0, 1))
        return false;
    run->last.amounts.at[0] = run->modulus != 1;
    for (size_t c = 0; c < run->plan.cells.count; c++)
        if (!take_cell(run, &run->plan.cells.at[c]))
            return false;
    *residue = 0;
    for (size_t k = 0; k < run->last.amounts.count; k++)
        *residue = mod_add(*residue, run->last.amounts.at[k], run->modulus);
    return true;
}

static bool count_by_residues(subset_sweep *run, const count_options *options, mpz_t answer) {
    ways_context *ctx = run->ctx;
    double bits = run->plan.log2_bound + 1; /* the 1 covers the rounding of the logarithms */
    bool joined = options->modulus == EXACT && bits >= PRIME_BITS;
    run->low_bits = (unsigned)MIN(run->plan.bits, MOST_LOW_BITS);
    rank_low_halves(run);
    run->last.block_starts = memory_new(ctx, block_count(run), sizeof(size_t));
    run->next.block_starts = memory_new(ctx, block_count(run), sizeof(size_t));
    bool ok = context_ok(ctx) &&
              (joined ? crt_primes(ctx, PRIME_BITS, bits, &run->moduli)
                      : LIST_PUSH(ctx, &run->moduli,
                                  options->modulus == EXACT ? (uint64_t)INT64_MAX : options->modulus));
    uint64_t *residues = ok ? memory_new(ctx, run->moduli.count, sizeof *residues) : NULL;
    run->share = 1 / ((double)run->moduli.count * (double)run->plan.cells.count);
    ok = residues && ledger_residues(joined ? options->ledger : NULL, run->moduli.at, run->moduli.count,
                                     find_residue, run, residues);
    if (ok && joined)
        ok = crt_join(ctx, run->moduli.at, residues, run->moduli.count, answer);
    else if (ok)
        mpz_set_ui(answer, residues[0]);
    memory_free(ctx, residues);
    return ok;
}

bool subsets_count(ways_context *ctx, const problem *question, const count_options *options, bool by_columns,
                   mpz_t answer) {
    subset_sweep *run = memory_new(ctx, 1, sizeof *run);
    if (!run)
        return false;
    run->ctx = ctx;
    mpz_set_ui(answer, 0);
    bool ok = schedule_make(ctx, question, by_columns, &run->plan) &&
              (run->plan.hopeless || count_by_residues(run, options, answer));
    schedule_free(ctx, &run->plan);
    void *blocks[] = {run->last.block_starts, run->next.block_starts, run->last.amounts.at,
                      run->next.amounts.at,   run->moduli.at,         run};
    for (size_t k = 0; k < COUNT_OF(blocks); k++)
        memory_free(ctx, blocks[k]);
    return ok;
}
