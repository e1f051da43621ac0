/* A draw, or some best outcome, is one descent of the tables. Ranks follow the numbers of the cells, which
 * the tables do not, so there the cells are pinned one by one, and the joins above each are worked out again.
 */
#include "outcome/filling/tables.h"

#include "count/costs.h"
#include "count/count.h"
#include "count/eliminate/pass/descent.h"
#include "outcome/random.h"
#include "trellis/weighted.h"

#include <string.h>

/* Tables that take so many products are left to the trellis, if a count would not take them either. */
static const double OUT_OF_REACH = 1e10;

typedef enum { TO_LIST, TO_RANK, TO_SHOW, TO_DRAW, PURPOSES } purpose;

typedef struct {
    enum { UNDECIDED, BY_TRELLIS, BY_TABLES } way;
    schedule plan;
    table_pass pass;
} table_use;

typedef struct {
    outcome_family base;
    outcome_family *plain;
    table_use uses[PURPOSES];
    table_pass exact; /* for the draws that reals leave in doubt */
    word_list listed; /* the last outcome */
    uint64_t best;    /* the merit of those that are listed; 0 after the last */
    uint64_t counted_merit;
    integers total;
} tables_family;

static measure measure_for(const outcome_form *form, purpose aim) {
    measure how = measure_counting(EXACT);
    how.duties.score = form_keeps_best(form);
    how.duties.weights = aim == TO_DRAW && form->question->weights.count;
    how.minimizes = form->question->model->goal.kind == GOAL_MINIMIZE;
    how.kind = how.duties.score     ? (aim == TO_LIST || aim == TO_SHOW ? MEASURE_BEST : MEASURE_BEST_WEIGHT)
               : how.duties.weights ? MEASURE_WEIGHT_EXACT
                                    : MEASURE_EXACT;
    return how;
}

/* The trellis meets such a failure again, if it gets so far. */
static bool overlook_failure(ways_context *ctx) {
    if ((ctx->status == WAYS_LIMIT || ctx->status == WAYS_INVALID) && !ctx->out_of_memory)
        context_recover(ctx);
    return context_ok(ctx);
}

/* Once it is built, the trellis gives each outcome far sooner. */
static bool trellis_is_small(const outcome_form *form, measure how) {
    const problem *question = form->question;
    count_plan plan;
    if (form->cells + duty_count(question) >
        (question->model->on_graph ? SWEEP_SETUP_RULES : LARGEST_SWEPT_GRAPH))
        return false;
    if (!count_choose_under(form->ctx, question, &(count_options){EXACT, METHOD_SWEEP, NULL}, how, &plan))
        return true;
    return plan.finished || (!question->model->on_graph && plan.states < MANY_STATES);
}

static bool tables_are_better(const outcome_form *form, purpose aim, schedule *plan) {
    enum { NARROW_WORK = 1 << 12, PINNED_REPEATS = 1 << 6, DRAWN_REPEATS = 8 };
    ways_context *ctx = form->ctx;
    const problem *question = form->question;
    measure how = measure_for(form, aim);
    bool pinned = aim == TO_LIST || aim == TO_RANK, suspect;
    count_plan chosen;
    if (trellis_is_small(form, how) || !schedule_make(ctx, question, &how, pinned, plan) ||
        plan->net.obstacle)
        return false;
    if (plan->work > NARROW_WORK * (double)form->cells) {
        if (!count_choose_under(ctx, question, &(count_options){EXACT, METHOD_AUTO, NULL}, how, &chosen))
            return aim != TO_LIST; /* which can search without counting */
        /* Where the tables are in reach, a seed's draws must not hang on a choice that the memory sways. */
        if ((aim != TO_DRAW && chosen.method != METHOD_ELIMINATE) ||
            !schedule_refine(plan, pinned ? PINNED_REPEATS : DRAWN_REPEATS, LONGEST_SEARCH_SECONDS) ||
            ((chosen.sparse || chosen.method != METHOD_ELIMINATE) && plan->work > OUT_OF_REACH))
            return false;
    }
    return plan->peak < MOST_NUMBERS && (!schedule_find_fault(plan, question, &how, &suspect) || !suspect);
}

/* Two negative factors make a positive weight. No outcome weighs less than 0 just if dropping the signs
 * leaves the sum as it is. */
static bool check_signs(const schedule *plan, const problem *question) {
    table_pass passes[2] = {{0}};
    ring numbers = ring_of(plan->net.ctx, RING_WHOLES, EXACT);
    bool ok = pass_run(plan, numbers, false, &passes[0]);
    numbers.drops_signs = true;
    if (ok && (ok = pass_run(plan, numbers, false, &passes[1]))) {
        const whole_number *sum = passes[0].total, *size = passes[1].total;
        ok = !size->room || mpz_cmp(sum->amount, size->amount) == 0 ||
             weighted_fail_negative(numbers.ctx, question);
    }
    pass_close(&passes[0]);
    pass_close(&passes[1]);
    return ok;
}

static bool keep_pass(const schedule *plan, ring_kind kind, table_pass *pass) {
    ring numbers = ring_of(plan->net.ctx, kind, EXACT);
    numbers.drops_signs = true;
    if (memory_fits(numbers.ctx, plan->all * (double)numbers.size) && pass_run(plan, numbers, true, pass))
        return true;
    pass_close(pass);
    return false;
}

/* The pass, or NULL if the trellis is to be used or there is a failure. The trellis of a sequence has fixed
 * how seeds become samples, and lists at once if there is no goal. */
static table_pass *pass_for(tables_family *self, purpose aim) {
    static const ring_kind kinds[] = {
        [TO_LIST] = RING_MERITS, [TO_RANK] = RING_WHOLES, [TO_SHOW] = RING_MERITS, [TO_DRAW] = RING_REALS};
    const outcome_form *form = self->base.form;
    table_use *use = &self->uses[aim];
    if (use->way == UNDECIDED) {
        bool better = (form->question->model->on_graph || aim == TO_RANK ||
                       (aim == TO_LIST && form_keeps_best(form))) &&
                      tables_are_better(form, aim, &use->plan);
        if (!better)
            use->way = overlook_failure(form->ctx) ? BY_TRELLIS : UNDECIDED;
        else if (context_ok(form->ctx) &&
                 (!use->plan.net.is_signed || check_signs(&use->plan, form->question)) &&
                 keep_pass(&use->plan, kinds[aim], &use->pass))
            use->way = BY_TABLES;
        if (use->way != BY_TABLES)
            schedule_free(&use->plan);
    }
    return use->way == BY_TABLES ? &use->pass : NULL;
}

static bool pin(table_pass *pass, size_t cell_index, uint32_t first, uint32_t end) {
    return pass_pin(pass, (uint32_t)cell_index, first, end) && pass_refresh(pass);
}

/* Moves the cell on to its first symbol from `first` that some outcome has, if there is one. */
static bool advance(tables_family *self, table_pass *pass, size_t cell_index, uint32_t first) {
    uint32_t symbols = (uint32_t)pass->plan->net.symbols;
    for (uint32_t symbol = first; symbol < symbols && pin(pass, cell_index, symbol, symbol + 1); symbol++) {
        self->listed.at[cell_index] = symbol;
        if (ring_merit(pass->total) == self->best)
            return true;
    }
    pass_pin(pass, (uint32_t)cell_index, 0, symbols);
    return false;
}

static bool next_outcome(outcome_family *base, outcome *item, bool *found) {
    tables_family *self = (tables_family *)base;
    ways_context *ctx = base->form->ctx;
    table_pass *pass = pass_for(self, TO_LIST);
    size_t cells = base->form->cells, kept = self->listed.count;
    *found = false;
    if (!pass)
        return context_ok(ctx) && self->plain->next(self->plain, item, found);
    if (!kept)
        self->best = ring_merit(pass->total);
    if (!self->best || !LIST_RESERVE(ctx, &self->listed, cells) || !form_make_room(base->form, item))
        return context_ok(ctx);
    while (kept && !advance(self, pass, kept - 1, self->listed.at[kept - 1] + 1) && context_ok(ctx))
        kept--;
    *found = kept || !self->listed.count;
    self->best = *found ? self->best : 0;
    self->listed.count = cells;
    while (*found && kept < cells)
        *found = advance(self, pass, kept++, 0);
    memcpy(item->symbols.at, self->listed.at, cells * sizeof *self->listed.at);
    return context_ok(ctx);
}

static bool show_outcome(outcome_family *base, outcome *item, bool *found) {
    table_pass *pass = pass_for((tables_family *)base, TO_SHOW);
    *found = pass && ring_merit(pass->total);
    if (!pass)
        return context_ok(base->form->ctx) && next_outcome(base, item, found);
    return !*found || (form_make_room(base->form, item) && pass_descend(pass, &(dice){0}, item->symbols.at));
}

static bool check_outcome(outcome_family *base, const outcome *item) {
    outcome_family *plain = ((tables_family *)base)->plain;
    return plain->check(plain, item);
}

/* How many of the outcomes that remain agree with the pins. */
static natural pinned_count(const tables_family *self) {
    const whole_number *total = self->uses[TO_RANK].pass.total;
    return total->merit == self->counted_merit && total->room
               ? (natural){mpz_limbs_read(total->amount), (mp_size_t)mpz_size(total->amount)}
               : (natural){0};
}

static mpz_srcptr count_outcomes(outcome_family *base, size_t allowance) {
    tables_family *self = (tables_family *)base;
    ways_context *ctx = base->form->ctx;
    table_pass *pass = pass_for(self, TO_RANK);
    if (!pass)
        return context_ok(ctx) ? self->plain->count(self->plain, allowance) : NULL;
    const whole_number *total = pass->total;
    self->counted_merit = total->merit;
    return (total->room ? integers_push(ctx, &self->total, total->amount)
                        : integers_resize(ctx, &self->total, 1))
               ? self->total.at[0]
               : NULL;
}

/* Turns one rank into symbols, or symbols into a rank. False if they are no outcome, or on a failure. */
static bool pin_all(tables_family *self, const descent_batch *batch, descent *one) {
    table_pass *pass = &self->uses[TO_RANK].pass;
    uint32_t symbols = (uint32_t)pass->plan->net.symbols;
    size_t cells = self->base.form->cells;
    bool ok = true;
    for (size_t k = 0; ok && k < cells; k++) {
        uint32_t symbol = 0;
        if (batch->ranks) {
            symbol = one->labels[k];
            if ((ok = symbol < symbols && (!symbol || pin(pass, k, 0, symbol))) && symbol)
                descent_passes(batch, one, pinned_count(self), false);
        }
        while (!batch->ranks && symbol + 1 < symbols && (ok = pin(pass, k, symbol, symbol + 1)) &&
               descent_passes(batch, one, pinned_count(self), false))
            symbol++;
        if (!batch->ranks)
            one->labels[k] = symbol;
        if (ok && (batch->ranks || symbol + 1 == symbols))
            ok = pass_pin(pass, (uint32_t)k, symbol, symbol + 1);
    }
    ok = ok && (!batch->ranks || (pass_refresh(pass) && pinned_count(self).size));
    for (size_t k = 0; k < cells; k++)
        pass_pin(pass, (uint32_t)k, 0, symbols);
    return ok && context_ok(self->base.form->ctx);
}

static bool unrank_outcomes(outcome_family *base, descent_batch *batch, outcome *items) {
    tables_family *self = (tables_family *)base;
    if (self->uses[TO_RANK].way == BY_TRELLIS)
        return self->plain->unrank(self->plain, batch, items);
    for (size_t k = 0; k < batch->count && form_make_room(base->form, items + k); k++) {
        batch->at[k].labels = items[k].symbols.at;
        if (!pin_all(self, batch, &batch->at[k]))
            break;
    }
    return context_ok(base->form->ctx);
}

static bool rank_outcomes(outcome_family *base, descent_batch *batch, const outcome *items) {
    tables_family *self = (tables_family *)base;
    if (self->uses[TO_RANK].way == BY_TRELLIS)
        return self->plain->rank(self->plain, batch, items);
    for (size_t k = 0; k < batch->count; k++) {
        batch->at[k].labels = items[k].symbols.at;
        batch->count = pin_all(self, batch, &batch->at[k]) ? batch->count : k;
    }
    return context_ok(base->form->ctx);
}

enum { BLOCK_CHOICES = CHACHA_WORDS / 2 };

typedef struct {
    uint32_t key[8], nonce[3], counter, block[CHACHA_WORDS];
    bool filled;
} draw_stream;

static uint64_t fraction_word(void *job, uint64_t choice, uint32_t depth) {
    draw_stream *from = job;
    if (!from->filled || from->counter != choice / BLOCK_CHOICES || from->nonce[2] != depth) {
        from->counter = (uint32_t)(choice / BLOCK_CHOICES);
        from->nonce[2] = depth;
        from->filled = true;
        random_block(from->key, from->counter, from->nonce, from->block);
    }
    const uint32_t *words = from->block + 2 * (choice % BLOCK_CHOICES);
    return words[0] | (uint64_t)words[1] << 32;
}

static draw_ending draw_outcomes(outcome_family *base, uint64_t seed, uint64_t first, size_t count,
                                 outcome *items) {
    tables_family *self = (tables_family *)base;
    table_pass *pass = pass_for(self, TO_DRAW);
    if (!pass)
        return context_ok(base->form->ctx) ? DRAW_BY_RANK : DRAW_FAILED;
    if (((const real_number *)pass->total)->mantissa == 0)
        return DRAW_NOTHING;
    for (size_t k = 0; k < count; k++) {
        draw_stream from = {.key = {(uint32_t)seed, (uint32_t)(seed >> 32)},
                            .nonce = {(uint32_t)(first + k), (uint32_t)((first + k) >> 32)}};
        dice thrown = {fraction_word, &from, false};
        if (!form_make_room(base->form, items + k) || !pass_descend(pass, &thrown, items[k].symbols.at) ||
            (thrown.unsure && !((self->exact.plan || keep_pass(pass->plan, RING_WHOLES, &self->exact)) &&
                                pass_descend(&self->exact, &thrown, items[k].symbols.at))))
            return DRAW_FAILED;
    }
    return DRAW_DONE;
}

static void free_tables(outcome_family *base) {
    tables_family *self = (tables_family *)base;
    ways_context *ctx = base->form->ctx;
    pass_close(&self->exact);
    for (size_t k = 0; k < PURPOSES; k++) {
        pass_close(&self->uses[k].pass);
        schedule_free(&self->uses[k].plan);
    }
    self->plain->free(self->plain);
    integers_free(ctx, &self->total);
    MEMORY_FREE_ALL(ctx, self->listed.at, self);
}

outcome_family *tables_family_new(outcome_family *plain) {
    tables_family *self = memory_new(plain->form->ctx, 1, sizeof *self);
    if (!self) {
        plain->free(plain);
        return NULL;
    }
    self->plain = plain;
    self->base = (outcome_family){.form = plain->form,
                                  .most_kept = plain->most_kept,
                                  .outcome_size = plain->outcome_size,
                                  .next = next_outcome,
                                  .check = check_outcome,
                                  .count = count_outcomes,
                                  .unrank = unrank_outcomes,
                                  .rank = rank_outcomes,
                                  .show = show_outcome,
                                  .draw = draw_outcomes,
                                  .free = free_tables};
    return &self->base;
}
