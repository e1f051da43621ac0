#include "outcome/filling/kept_tables.h"

#include "count/costs.h"
#include "count/count.h"
#include "trellis/weighted.h"

enum { NARROW_WORK = 1 << 12, PINNED_REPEATS = 1 << 6, DRAWN_REPEATS = 4 };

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

static bool tables_are_better(const outcome_form *form, purpose aim, kept_tables *self) {
    ways_context *ctx = form->ctx;
    const problem *question = form->question;
    measure how = measure_for(form, aim);
    schedule *plan = &self->plan;
    bool pinned = aim == TO_LIST || aim == TO_RANK, suspect;
    count_plan chosen = {.method = METHOD_ELIMINATE};
    if (trellis_is_small(form, how) || !schedule_make(ctx, question, &how, pinned, plan) ||
        plan->net.obstacle)
        return false;
    bool wide = plan->work > NARROW_WORK * (double)form->cells;
    if (wide && !pinned) {
        if (!schedule_improve(plan, DRAWN_REPEATS, &self->sparse))
            return true;
        self->sweeps =
            self->sparse.expected < schedule_seconds(plan) * (aim == TO_DRAW ? ELIMINATE_REAL_PASSES : 1);
        wide = !self->sweeps && plan->peak >= MOST_NUMBERS;
    }
    if (wide && !count_choose_under(ctx, question, &(count_options){EXACT, METHOD_AUTO, NULL}, how, &chosen))
        return aim != TO_LIST; /* which can search without counting */
    if (wide && (!pinned || chosen.method != METHOD_ELIMINATE || chosen.sparse ||
                 !schedule_refine(plan, PINNED_REPEATS, LONGEST_SEARCH_SECONDS)))
        return false;
    return self->sweeps ||
           (plan->peak < MOST_NUMBERS && (!schedule_find_fault(plan, question, &how, &suspect) || !suspect));
}

/* Two negative factors make a positive weight. No outcome weighs less than 0 just if dropping the signs
 * leaves the sum as it is. */
static bool check_signs(const kept_tables *self, const problem *question) {
    table_pass passes[2] = {{0}};
    ring numbers = ring_of(self->plan.net.ctx, RING_WHOLES, EXACT);
    bool ok = true;
    for (size_t k = 0; ok && k < 2; k++, numbers.drops_signs = true)
        ok = self->sweeps ? sparse_run(&self->plan, &self->sparse.course, numbers, &passes[k])
                          : pass_run(&self->plan, numbers, false, &passes[k]);
    const whole_number *sum = passes[0].total, *size = passes[1].total;
    ok = ok && (!size->room || mpz_cmp(sum->amount, size->amount) == 0 ||
                weighted_fail_negative(numbers.ctx, question));
    pass_close(&passes[0]);
    pass_close(&passes[1]);
    return ok;
}

static bool keep_pass(kept_tables *self, size_t index, ring_kind kind) {
    const schedule *plan = &self->plan;
    table_pass *pass = &self->passes[index];
    ring numbers = ring_of(plan->net.ctx, kind, EXACT);
    numbers.drops_signs = true;
    if (self->sweeps)
        self->swept[index] = sparse_keep(plan, &self->sparse.course, numbers, pass);
    else if (memory_fits(numbers.ctx, plan->all * (double)numbers.size))
        pass_run(plan, numbers, true, pass);
    if (!context_ok(numbers.ctx))
        pass_close(pass);
    return context_ok(numbers.ctx);
}

/* The trellis of a sequence has fixed how seeds become samples, and lists at once if there is no goal. */
table_pass *kept_tables_open(const outcome_form *form, purpose aim, kept_tables *self) {
    static const ring_kind kinds[] = {
        [TO_LIST] = RING_MERITS, [TO_RANK] = RING_WHOLES, [TO_SHOW] = RING_MERITS, [TO_DRAW] = RING_REALS};
    if (self->way != UNDECIDED)
        return self->way == BY_TABLES ? self->passes : NULL;
    bool better =
        (form->question->model->on_graph || aim == TO_RANK || (aim == TO_LIST && form_keeps_best(form))) &&
        tables_are_better(form, aim, self);
    if (better && context_ok(form->ctx) && (!self->plan.net.is_signed || check_signs(self, form->question)) &&
        keep_pass(self, 0, kinds[aim])) {
        self->way = BY_TABLES;
        return self->passes;
    }
    kept_tables_close(form->ctx, self);
    self->way = !better && overlook_failure(form->ctx) ? BY_TRELLIS : UNDECIDED;
    return NULL;
}

void kept_tables_close(ways_context *ctx, kept_tables *self) {
    for (size_t k = 0; k < COUNT_OF(self->passes); k++) {
        sparse_sweep_free(self->swept[k]);
        pass_close(&self->passes[k]);
    }
    sparse_course_free(ctx, &self->sparse.course);
    schedule_free(&self->plan);
    *self = (kept_tables){0};
}

static bool descend(kept_tables *self, size_t index, dice *thrown, uint32_t *symbols) {
    return self->sweeps ? sparse_descend(self->swept[index], thrown, symbols)
                        : pass_descend(&self->passes[index], thrown, symbols);
}

bool kept_tables_descend(kept_tables *self, dice *thrown, uint32_t *symbols) {
    bool done = descend(self, 0, thrown, symbols) &&
                (!thrown->unsure || ((self->passes[1].plan || keep_pass(self, 1, RING_WHOLES)) &&
                                     descend(self, 1, thrown, symbols)));
    for (size_t k = 0; self->plan.net.carries_counts && k < self->plan.net.cells; k++)
        symbols[k] %= 2;
    return done;
}
