/* Counts the arrangements of each wanted tally, and then applies the weights and the statistic, which see
 * only the totals. */
#include "count/permutations/permutations.h"

#include "count/costs.h"
#include "count/permutations/pass/passes.h"
#include "count/permutations/pass/products.h"
#include "count/permutations/read/recognise.h"
#include "lower/segments/linear.h"

#include <math.h>
#include <stdlib.h>

enum { PRIME_BITS = 62, TALLIES_BETWEEN_POLLS = 256, BYTES_FOR_A_COUNT = 80 };

/* Closed forms have no pass. */
static const struct {
    bool (*count)(const tally_pass *pass);
    pass_cost (*cost)(const permutation_form *form);
    bool sees_only_order;
} PASSES[SHORTCUTS] = {
    [SHORTCUT_ROOKS] = {rooks_pass, rooks_cost, false},
    [SHORTCUT_SIGNS] = {signs_pass, signs_cost, true},
    [SHORTCUT_PATTERNS] = {patterns_pass, patterns_cost, true},
    [SHORTCUT_INSERTION] = {insertion_pass, insertion_cost, true},
    [SHORTCUT_SLIDERS] = {sliders_pass, sliders_cost, false},
};

typedef struct {
    int64_t statistic, tally;
    size_t index; /* among the wanted tallies */
} tally_row;

typedef struct {
    ways_context *ctx;
    const problem *question;
    measure how;
    permutation_form form;
    LIST(tally_row) rows; /* by their statistic; none if the counts are only added up */
    integers counts;      /* for each wanted tally, or their sum */
} permutation_task;

static bool only_adds_up(const measure *how) {
    return !how->duties.weights && !how->duties.averaged && !how->duties.statistic;
}

/* Of the ways to fill so many cells from so many symbols, by m! / (m - n)! < (m + 1)^(m + 1) e^-n / s^s with
 * s = m - n + 1, which bounds the sum of the logarithms by their integral. */
static double arrangement_bits(size_t cells, size_t symbols) {
    double top = (double)symbols + 1, bottom = top - (double)cells;
    return top * log2(top) - bottom * log2(bottom) - (double)cells * M_LOG2E + 1;
}

/* Fewer than t sliders have at most (squares + 1)^t placements. */
static double answer_bits(const permutation_form *form) {
    return form->shortcut == SHORTCUT_SLIDERS
               ? (double)form_tally_end(form) * log2((double)form->cells * (double)form->symbols + 1) + 1
               : arrangement_bits(form->cells, form->symbols);
}

/* False on a fault, or a denominator without an inverse. Only a sweep can tell if an outcome meets it. */
static bool evaluate_tally(const permutation_task *task, tally_row *row, mpq_t weight, mpq_t factor) {
    const problem *question = task->question;
    mpq_set_ui(weight, 1, 1);
    for (size_t k = question->rules.count; k < duty_count(question); k++) {
        duty own;
        if (!duty_at(question, &task->how.duties, k, &own))
            continue;
        substitution totals[MOST_LINEAR_READS];
        const expr *node = own.checked->condition->syntax, *culprit;
        const scope at = {own.loops, 1, 1, {0}};
        size_t count = own.checked->read_count;
        permutation_substitute(&task->form, &own, row->tally, totals);
        if (own.role == DUTY_STATISTIC) {
            value found;
            if (problem_evaluate_with(task->ctx, question, node, at, totals, count, &found, &culprit) ||
                found.named)
                return false;
            row->statistic = found.number;
        } else if (problem_evaluate_exact(task->ctx, question, node, at, totals, count, factor, &culprit) ||
                   (task->how.modulus != EXACT &&
                    mpz_gcd_ui(NULL, mpq_denref(factor), task->how.modulus) != 1) ||
                   fraction_apply(task->ctx, OP_MULTIPLY, weight, factor, weight)) {
            return false;
        }
    }
    return true;
}

static int compare_rows(const void *left, const void *right) {
    return compare_int64(&((const tally_row *)left)->statistic, &((const tally_row *)right)->statistic);
}

static bool list_rows(permutation_task *task) {
    const segment_list *wanted = &task->form.wanted;
    mpq_t weight, factor;
    mpq_inits(weight, factor, NULL);
    bool ok = true;
    for (size_t k = 0; k < wanted->count; k++)
        for (int64_t tally = wanted->at[k].first; ok && tally <= wanted->at[k].last; tally++) {
            tally_row row = {0, tally, task->rows.count};
            ok = evaluate_tally(task, &row, weight, factor) && LIST_PUSH(task->ctx, &task->rows, row) &&
                 (task->rows.count % TALLIES_BETWEEN_POLLS ||
                  context_poll(task->ctx, "reading the rules", -1));
        }
    mpq_clears(weight, factor, NULL);
    if (ok && task->rows.count)
        qsort(task->rows.at, task->rows.count, sizeof *task->rows.at, compare_rows);
    return ok;
}

/* Returns whether `subsets` would be quicker. */
static bool estimate(const permutation_task *task, count_plan *plan) {
    const permutation_form *form = &task->form;
    double cells = (double)form->cells,
           answers = only_adds_up(&task->how) ? 1 : (double)segments_size(&form->wanted);
    double limbs = task->how.modulus == EXACT ? answer_bits(form) / PRIME_BITS + 1 : 1;
    bool has_pass = PASSES[form->shortcut].cost != NULL;
    pass_cost cost = has_pass ? PASSES[form->shortcut].cost(form) : (pass_cost){cells, 2};
    plan->states = fmax(cost.words / 2, 1);
    plan->seconds =
        PERMUTATIONS_STEP_SECONDS * (has_pass ? cost.steps * limbs : cost.steps + pow(limbs, 1.6));
    plan->bytes = sizeof(uint64_t) *
                      (cost.words + 2 * answers * limbs + (has_pass ? (double)form_tally_end(form) : 0)) +
                  BYTES_FOR_A_COUNT * answers;
    return form->shortcut == SHORTCUT_ROOKS && !form->total_count &&
           plan->seconds > BRIEF_PERMUTATIONS_SECONDS &&
           plan->seconds > PERMUTATIONS_SUBSET_SECONDS * exp2((double)form->symbols) * cells * limbs;
}

bool permutations_plan(count_attempt *attempt) {
    ways_context *ctx = attempt->ctx;
    permutation_task own = {ctx, attempt->question, .how = attempt->measure};
    bool found = false, forced = attempt->options->method == METHOD_PERMUTATIONS;
    if (own.how.duties.score || own.how.kind == MEASURE_BEST)
        return true;
    if (permutation_recognise(ctx, own.question, &own.how.duties, &own.form, &found) && found) {
        bool beaten = estimate(&own, &attempt->plan);
        found = forced ? memory_fits(ctx, attempt->plan.bytes)
                       : !beaten && (attempt->plan.bytes < 1 << 20 ||
                                     attempt->plan.bytes <= (double)memory_available(ctx));
    }
    if (!found || !(attempt->kept = memory_new(ctx, 1, sizeof own))) {
        form_free(ctx, &own.form);
        return context_ok(ctx);
    }
    *(permutation_task *)attempt->kept = own;
    attempt->plan.applies = only_adds_up(&own.how) || list_rows(attempt->kept);
    return context_ok(ctx);
}

void permutations_release(count_attempt *attempt) {
    permutation_task *task = attempt->kept;
    form_free(task->ctx, &task->form);
    integers_free(task->ctx, &task->counts);
    MEMORY_FREE_ALL(task->ctx, task->rows.at, task);
}

static bool find_residues(void *job, uint64_t modulus, size_t index, size_t count, uint64_t *residues) {
    const permutation_task *task = job;
    const permutation_form *form = &task->form;
    tally_pass pass = {task->ctx, form, modulus,
                       memory_new(task->ctx, form_tally_end(form), sizeof *pass.counts),
                       count > 1 ? (double)index / (double)count : -1};
    bool ok = pass.counts && PASSES[form->shortcut].count(&pass);
    for (size_t k = 0, answer = 0; ok && k < form->wanted.count; k++)
        for (int64_t tally = form->wanted.at[k].first; tally <= form->wanted.at[k].last; tally++) {
            residues[answer] = mod_add(residues[answer], pass.counts[tally], modulus);
            answer += task->counts.count > 1;
        }
    memory_free(task->ctx, pass.counts);
    return ok;
}

/* Where only order matters, any set of the symbols does as well as any other. */
static bool choose_symbols(permutation_task *task, uint64_t modulus) {
    if (!memory_fits(task->ctx, (double)product_scratch(task->form.symbols)))
        return false;
    mpz_t sets;
    mpz_init(sets);
    mpz_bin_uiui(sets, task->form.symbols, task->form.cells);
    if (modulus != EXACT)
        mpz_mod_ui(sets, sets, modulus);
    for (size_t k = 0; k < task->counts.count; k++) {
        mpz_mul(task->counts.at[k], task->counts.at[k], sets);
        if (modulus != EXACT)
            mpz_mod_ui(task->counts.at[k], task->counts.at[k], modulus);
    }
    mpz_clear(sets);
    return true;
}

static bool find_counts(permutation_task *task, uint64_t modulus) {
    const permutation_form *form = &task->form;
    double bits = answer_bits(form);
    if (!integers_resize(task->ctx, &task->counts, MAX(task->rows.count, 1)) ||
        !integers_expect(task->ctx, &task->counts, modulus == EXACT ? bits : 2 * GMP_NUMB_BITS))
        return false;
    if (!PASSES[form->shortcut].count)
        return products_count(task->ctx, form, modulus, bits, &task->counts);
    bool orders = PASSES[form->shortcut].sees_only_order;
    crt_task primes = {modulus,
                       PRIME_BITS,
                       orders ? arrangement_bits(form->cells, form->cells) : bits,
                       task->counts.count,
                       .work = find_residues,
                       task};
    if (modulus == EXACT && primes.answer_bits < PRIME_BITS)
        primes.modulus = INT64_MAX; /* a count is its own residue */
    return crt_solve(task->ctx, &primes, task->counts.at[0]) &&
           (!orders || form->symbols == form->cells || choose_symbols(task, modulus));
}

static bool reaches_every_tally(const permutation_form *form) {
    return !PASSES[form->shortcut].count || (form->shortcut == SHORTCUT_INSERTION && form->total_count == 1);
}

/* A statistic shows only the values that occur, which a residue of 0 cannot tell. */
static bool settle_zeros(permutation_task *task) {
    if (!task->how.duties.statistic || task->how.modulus == EXACT || reaches_every_tally(&task->form))
        return true;
    for (size_t k = 0; k < task->counts.count; k++)
        if (!mpz_sgn(task->counts.at[k]))
            return find_counts(task, EXACT);
    return true;
}

static bool reduce_sum(const permutation_task *task, mpq_t sum) {
    uint64_t residue;
    if (task->how.modulus != EXACT && fraction_residue(task->ctx, sum, task->how.modulus, &residue))
        mpq_set_ui(sum, residue, 1);
    return context_ok(task->ctx);
}

static bool add_weighed(const permutation_task *task, tally_row row, mpq_t weight, mpq_t factor, mpq_t sum) {
    bool fits = evaluate_tally(task, &row, weight, factor);
    mpq_set_z(factor, task->counts.at[row.index]);
    fits = fits && !fraction_apply(task->ctx, OP_MULTIPLY, weight, factor, weight) &&
           !fraction_apply(task->ctx, OP_ADD, sum, weight, sum);
    return (fits || problem_fail(task->ctx, task->question, FAULT_TOO_LARGE, NULL)) && reduce_sum(task, sum);
}

static bool weigh_rows(const permutation_task *task, measured *found) {
    mpq_t weight, factor;
    mpq_inits(weight, factor, NULL);
    bool ok = true;
    for (size_t k = 0; ok && k < task->rows.count; k++) {
        const tally_row *row = &task->rows.at[k];
        found->reached |= reaches_every_tally(&task->form) || mpz_sgn(task->counts.at[row->index]);
        ok = add_weighed(task, *row, weight, factor, found->sum) &&
             ((k + 1) % TALLIES_BETWEEN_POLLS || context_poll(task->ctx, "adding up", -1));
        if (!task->how.duties.statistic || (k + 1 < task->rows.count && row[1].statistic == row->statistic))
            continue;
        ok = ok && (!found->reached || found->visit(found->job, row->statistic, found));
        measured_reset(found);
    }
    found->reached = false;
    mpq_clears(weight, factor, NULL);
    return ok;
}

count_ending permutations_run(count_attempt *attempt, measured *found) {
    permutation_task *task = attempt->kept;
    if (!task->form.wanted.count)
        return RUN_DONE;
    if (!find_counts(task, task->how.modulus) || !settle_zeros(task))
        return RUN_FAILED;
    if (only_adds_up(&task->how))
        mpz_swap(mpq_numref(found->sum), task->counts.at[0]);
    return weigh_rows(task, found) ? RUN_DONE : RUN_FAILED;
}
