/* Each choice is among products that add up to a known total, and takes the first whose running sum passes
 * a random fraction of it. */
#include "count/eliminate/pass/descent.h"

#include "lang/evaluate/evaluate.h"

#include <assert.h>

enum { POLL_EVERY = 1 << 12 };

/* With so few outcomes the sweep is sure to end, and of several faults it tells the one that it always has.
 */
enum { SWEPT_BITS = 20 };

struct descender {
    table_pass *pass;
    dice *thrown;
    uint64_t choices;
    offset_list splits; /* the ways to share a value of the tally between two tables */
    uint32_t *values;   /* of the core's variables */
    uint32_t *tallies;  /* of its nodes */
    mpz_t fraction, scaled, bound;
};

typedef struct {
    const void *left, *right;
    offset_span terms, splits;
} product_list;

static void add_one(const ring *numbers, void *sum, const product_list *list, size_t index) {
    ring_add_products(numbers, sum, list->left, list->right,
                      (offset_span){list->terms.at + index / list->splits.count, 1},
                      (offset_span){list->splits.at + index % list->splits.count, 1});
}

static bool passes_real(descender *self, uint64_t word, const real_number *sum, const real_number *total) {
    int64_t gap = MAX(sum->exponent - total->exponent, -1000);
    long double share = sum->mantissa / total->mantissa;
    long double excess = (gap ? ldexpl(share, (int)gap) : share) - (long double)word * 0x1p-64L;
    if (sum->mantissa == 0)
        return false;
    self->thrown->unsure |= fabsl(excess) < 4 * REAL_ROUNDING * self->pass->roundings;
    return excess > 0;
}

static bool passes_whole(descender *self, const whole_number *sum, const whole_number *total) {
    mpz_set_ui(self->fraction, 0);
    for (uint32_t depth = 0; sum->room; depth++) {
        mpz_mul_2exp(self->fraction, self->fraction, 64);
        mpz_add_ui(self->fraction, self->fraction,
                   self->thrown->word(self->thrown->job, self->choices, depth));
        mpz_mul_2exp(self->scaled, sum->amount, 64 * ((mp_bitcnt_t)depth + 1));
        mpz_mul(self->bound, self->fraction, total->amount);
        if (mpz_cmp(self->bound, self->scaled) >= 0)
            return false;
        mpz_add(self->bound, self->bound, total->amount);
        if (mpz_cmp(self->bound, self->scaled) <= 0)
            return true;
    }
    return false;
}

/* Returns a term's index times the number of splits, plus a split's. */
static size_t choose(descender *self, const product_list *list) {
    const ring *numbers = &self->pass->numbers;
    size_t count = list->terms.count * list->splits.count, index = 0;
    any_number total = {.whole = {0}}, sum = {.whole = {0}};
    self->choices++;
    if (count == 1)
        return 0;
    uint64_t word = numbers->kind == RING_REALS ? self->thrown->word(self->thrown->job, self->choices, 0) : 0;
    for (size_t k = 0; k < count; k++)
        add_one(numbers, &total, list, k);
    for (; index + 1 < count && context_ok(numbers->ctx); index++) {
        add_one(numbers, &sum, list, index);
        if (ring_merit(&sum) == ring_merit(&total) &&
            (numbers->kind == RING_MERITS ||
             (numbers->kind == RING_REALS ? passes_real(self, word, &sum.real, &total.real)
                                          : passes_whole(self, &sum.whole, &total.whole))))
            break;
    }
    ring_clear(numbers, &total, 1);
    ring_clear(numbers, &sum, 1);
    return index;
}

bool descent_goes_on(const descender *self) {
    return !self->thrown->unsure && context_ok(self->pass->numbers.ctx) &&
           (self->choices % POLL_EVERY || context_poll(self->pass->numbers.ctx, "choosing an outcome", -1));
}

static bool list_splits(descender *self, uint32_t total, const size_t *lengths) {
    const value_cycle *tally = &self->pass->plan->net.tally;
    bool repeats = !tally->drops && total >= tally->settles;
    self->splits.count = 0;
    for (size_t sum = total; sum + 2 <= lengths[0] + lengths[1] && (repeats || sum == total);
         sum += tally->period)
        for (size_t left = sum - MIN(sum, lengths[1] - 1); left <= MIN(sum, lengths[0] - 1); left++)
            if (!LIST_PUSH(self->pass->numbers.ctx, &self->splits,
                           (offsets){(uint32_t)left, (uint32_t)(sum - left)}))
                return false;
    return true;
}

static bool descend_join(descender *self, uint32_t node, uint32_t *values) {
    table_pass *pass = self->pass;
    const join_layout *layout = &pass->layout;
    const tree_node *own = &pass->plan->tree.nodes.at[node];
    if (!join_lay_out(pass->plan, node, &pass->layout) ||
        !list_splits(self, self->tallies[node], layout->lengths))
        return false;
    product_list list = {pass_table(pass, own->left),
                         pass_table(pass, own->right),
                         {layout->terms.at, layout->terms.count},
                         {self->splits.at, self->splits.count}};
    for (size_t k = 0; k < layout->kept.count; k++) {
        size_t held = values[layout->kept.at[k]];
        list.left = ring_at(&pass->numbers, list.left, held * layout->kept_strides[k].left);
        list.right = ring_at(&pass->numbers, list.right, held * layout->kept_strides[k].right);
    }
    assert(self->splits.count);
    size_t index = choose(self, &list);
    offsets split = self->splits.at[index % self->splits.count];
    self->tallies[own->left] = split.left;
    if (own->right != NO_ID)
        self->tallies[own->right] = split.right;
    index /= self->splits.count;
    for (size_t k = 0; k < layout->summed_count; k++) {
        uint32_t size = pass->plan->core.sizes.at[layout->summed[k]];
        values[layout->summed[k]] = (uint32_t)(index % size);
        index /= size;
    }
    return descent_goes_on(self);
}

uint32_t descent_choose(descender *self, const void *left, const void *right, uint32_t right_stride,
                        size_t count) {
    if (!LIST_RESERVE(self->pass->numbers.ctx, &self->splits, count))
        return 0;
    for (uint32_t k = 0; k < count; k++)
        self->splits.at[k] = (offsets){k, k * right_stride};
    return (uint32_t)choose(self,
                            &(product_list){left, right, {&(offsets){0, 0}, 1}, {self->splits.at, count}});
}

static void descend_tree(void *job, descender *self, uint32_t *values) {
    const table_pass *pass = job;
    const schedule *plan = pass->plan;
    uint32_t node = (uint32_t)plan->tree.nodes.count - 1;
    self->tallies[node] = descent_choose(self, pass_table(pass, node), pass_factor(pass, plan->net.ending), 1,
                                         tree_length(&plan->tree, node));
    while (node >= plan->tree.leaves && descent_goes_on(self) && descend_join(self, node, values))
        node--;
}

static void descend_pendants(descender *self, uint32_t *symbols) {
    const table_pass *pass = self->pass;
    const schedule *plan = pass->plan;
    for (size_t k = 0; k < plan->cells.count; k++)
        symbols[plan->cells.at[k]] = self->values[k];
    for (size_t k = plan->pendants.count; k-- > 0 && descent_goes_on(self);) {
        const pendant *own = &plan->pendants.at[k];
        offsets strides = pendant_strides(&plan->net, own);
        const void *row = ring_at(&pass->numbers, pass_factor(pass, own->factor / 2),
                                  (size_t)symbols[own->neighbour] * strides.right);
        symbols[own->cell] =
            descent_choose(self, pass_potential(pass, own->cell), row, strides.left, plan->net.symbols);
    }
}

bool pass_descend_by(table_pass *pass, core_descent *descend, void *job, dice *thrown, uint32_t *symbols) {
    enum { SCRATCH_NUMBERS = 4 };
    const schedule *plan = pass->plan;
    ways_context *ctx = pass->numbers.ctx;
    descender self = {pass, thrown, .values = memory_new(ctx, plan->core.sizes.count, sizeof(uint32_t)),
                      .tallies = memory_new(ctx, plan->tree.nodes.count + 1, sizeof(uint32_t))};
    mpz_inits(self.fraction, self.scaled, self.bound, NULL);
    thrown->unsure = false;
    if (context_ok(ctx) &&
        (pass->numbers.kind != RING_WHOLES || memory_fits(ctx, SCRATCH_NUMBERS * plan->log2_bound / 8))) {
        descend(job, &self, self.values);
        descend_pendants(&self, symbols);
    }
    mpz_clears(self.fraction, self.scaled, self.bound, NULL);
    MEMORY_FREE_ALL(ctx, self.values, self.tallies, self.splits.at);
    return context_ok(ctx);
}

bool pass_descend(table_pass *pass, dice *thrown, uint32_t *symbols) {
    return pass_descend_by(pass, descend_tree, pass, thrown, symbols);
}

static bool evaluate_duties(ways_context *ctx, const problem *question, const duty_choice *duties,
                            const uint32_t *symbols) {
    verdict result = {0};
    mpq_t number;
    mpq_init(number);
    int64_t statistic;
    bool ok = evaluate_outcome(ctx, question, symbols, &result) &&
              (!result.accepted ||
               ((!duties->weights || evaluate_weight(ctx, question, symbols, number)) &&
                (!(duties->score || duties->averaged) || evaluate_goal(ctx, question, symbols, number)) &&
                (!duties->statistic || evaluate_statistic(ctx, question, symbols, &statistic))));
    mpq_clear(number);
    LIST_FREE(ctx, &result.cells);
    return ok;
}

bool schedule_find_fault(const schedule *plan, const problem *question, const measure *how, bool *suspect) {
    ways_context *ctx = plan->net.ctx;
    *suspect = false;
    if (!plan->net.may_fault)
        return true;
    ring numbers = ring_of(ctx, RING_MERITS, EXACT);
    numbers.seeks_faults = true;
    table_pass pass;
    bool ok = pass_run(plan, numbers, true, &pass);
    *suspect = ok && ring_merit(pass.total) > MERIT_BIAS;
    uint32_t *symbols =
        *suspect && plan->log2_bound > SWEPT_BITS ? memory_new(ctx, plan->net.cells, sizeof *symbols) : NULL;
    if (symbols && pass_descend(&pass, &(dice){0}, symbols))
        evaluate_duties(ctx, question, &how->duties, symbols);
    memory_free(ctx, symbols);
    pass_close(&pass);
    return context_ok(ctx);
}
