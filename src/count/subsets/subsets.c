/* A layer holds the sets of one size. A set's place is that of its high bits' block plus the rank of its low
 * bits, so it takes two small tables and no search; and each set gathers from the layer before, so threads
 * share nothing that they write. */
#include "count/subsets/subsets.h"

#include "algebra/crt.h"
#include "base/table/search.h"
#include "base/threads.h"
#include "count/costs.h"
#include "count/subsets/schedule.h"

#include <math.h>
#include <string.h>

enum { MOST_LOW_BITS = 12, PRIME_BITS = 62, SETS_FOR_A_THREAD = 1 << 15, BLOCKS_BETWEEN_POLLS = 64 };

typedef struct {
    size_t states;
    size_t *block_starts;
    LIST(uint64_t) amounts;
} set_layer;

typedef struct {
    ways_context *ctx;
    subset_schedule plan; /* the attempt owns it */
    unsigned low_bits;
    uint16_t rank[1 << MOST_LOW_BITS], by_size[1 << MOST_LOW_BITS];
    size_t size_starts[MOST_LOW_BITS + 2];
    set_layer last, next;
    const subset_cell *cell;
    size_t move_starts[MOST_SET_BITS + 1];
    uint64_t modulus;

    double done, share;
} subset_sweep;

static double sets_of_size(size_t bits, size_t members) {
    double sets = members <= bits;
    for (size_t k = 0; k < members && k < bits; k++)
        sets = sets * (double)(bits - k) / (double)(k + 1);
    return sets;
}

bool subsets_plan(count_attempt *attempt) {
    count_plan *plan = &attempt->plan;
    attempt->kept = memory_new(attempt->ctx, 1, sizeof(subset_schedule));
    if (!attempt->kept ||
        !subset_schedule_make(attempt->ctx, attempt->question, plan->by_columns, attempt->kept))
        return false;
    const subset_schedule made = *(subset_schedule *)attempt->kept;
    for (size_t c = 0; made.applies && !made.hopeless && c < made.cells.count; c++) {
        const subset_cell *own = &made.cells.at[c];
        double sets = sets_of_size((size_t)__builtin_popcountll(own->open), own->members);
        plan->states = fmax(plan->states, sets * (double)own->states);
        plan->seconds +=
            SUBSETS_SECONDS * (sets * (double)own->moves / 2 + exp2((double)made.bits - MOST_LOW_BITS));
    }
    plan->bytes = 2 * sizeof(uint64_t) * (plan->states + exp2((double)made.bits - MOST_LOW_BITS));
    plan->seconds *= attempt->measure.modulus == EXACT && made.log2_bound >= PRIME_BITS - 1
                         ? made.log2_bound / PRIME_BITS + 2
                         : 1;
    plan->applies = made.applies && (attempt->options->method == METHOD_SUBSETS ||
                                     plan->bytes <= (double)memory_available(attempt->ctx));
    return true;
}

void subsets_release(count_attempt *attempt) {
    subset_schedule_free(attempt->ctx, attempt->kept);
    memory_free(attempt->ctx, attempt->kept);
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
    const transition *moves = run->plan.moves.at + run->cell->first_move;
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
    const transition *moves = run->plan.moves.at + own->first_move;
    for (size_t bit = 0; bit <= run->plan.bits; bit++)
        run->move_starts[bit] = LOWER_BOUND(k, own->moves, moves[k].label < bit);
    if (!lay_out(run, &run->next, own->members, own->open, own->states))
        return false;
    size_t wanted = run->next.amounts.count / SETS_FOR_A_THREAD;
    threads_run(wanted > 1 ? (int)MIN(wanted, (size_t)threads_allowed(run->ctx)) : 1, fill_blocks, run);
    SWAP(run->last, run->next);
    run->done += run->share;
    return context_poll(run->ctx, "sweeping", run->done);
}

static bool find_residue(void *job, uint64_t modulus, size_t index, size_t count, uint64_t *residue) {
    subset_sweep *run = job;
    run->modulus = modulus;
    run->done = (double)index / (double)count;
    run->share = 1 / ((double)count * (double)run->plan.cells.count);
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

static bool count_by_residues(subset_sweep *run, const count_attempt *attempt, mpz_t answer) {
    /* The extra bit covers the rounding of the logarithms. */
    crt_task task = {attempt->measure.modulus, PRIME_BITS, run->plan.log2_bound + 1, .answers = 1,
                     .work = find_residue,     run};
    if (task.modulus == EXACT && task.answer_bits < PRIME_BITS)
        task.modulus = INT64_MAX; /* the count is its own residue */
    task.book = task.modulus == EXACT ? attempt->options->ledger : NULL;
    run->low_bits = (unsigned)MIN(run->plan.bits, MOST_LOW_BITS);
    rank_low_halves(run);
    run->last.block_starts = memory_new(run->ctx, block_count(run), sizeof(size_t));
    run->next.block_starts = memory_new(run->ctx, block_count(run), sizeof(size_t));
    return context_ok(run->ctx) && crt_solve(run->ctx, &task, answer);
}

count_ending subsets_run(count_attempt *attempt, measured *found) {
    mpz_ptr answer = mpq_numref(found->sum);
    ways_context *ctx = attempt->ctx;
    subset_sweep *run = memory_fits(ctx, attempt->plan.bytes) ? memory_new(ctx, 1, sizeof *run) : NULL;
    if (!run)
        return RUN_FAILED;
    run->ctx = ctx;
    run->plan = *(subset_schedule *)attempt->kept;
    mpz_set_ui(answer, 0);
    bool ok = run->plan.hopeless || count_by_residues(run, attempt, answer);
    MEMORY_FREE_ALL(ctx, run->last.block_starts, run->next.block_starts, run->last.amounts.at,
                    run->next.amounts.at, run);
    return ok ? RUN_DONE : RUN_FAILED;
}
