/* There are three ways, from the cheapest. Rules that cannot tell symbols apart need no proof for renaming,
 * and a renaming then fixes the outcomes over the symbols that it keeps. A local form proves any symmetry and
 * counts what it fixes. Otherwise the outcomes are gone through. */
#include "symmetry/classes.h"

#include "compile/duties.h"
#include "count/decimal/decimal.h"
#include "lang/evaluate/evaluate.h"
#include "symmetry/local/fixed.h"
#include "symmetry/local/judge.h"
#include "symmetry/outcomes/search.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    ways_context *ctx;
    const problem *question;
    const solve_options *options;
    motion_group group;
    local_form form;
    bool renames, blind;
    bool by_form; /* the local form has been found, and proves the symmetry */
    bool has_best;
    int64_t best;
    uint32_t symbols; /* that are renamed: no outcome needs more than it has cells */
    uint64_t modulus; /* of the fixed counts */
    motion moved;     /* the class that is being counted, and the number of its members */
    uint64_t motions;
    mpz_t times, order;
    intern_table statistics; /* each is two words */
    integers sums;           /* for each of them */
} census;

static bool add_to_sum(census *self, int64_t statistic, const mpz_t count) {
    const uint32_t key[] = {(uint32_t)statistic, (uint32_t)((uint64_t)statistic >> 32)};
    uint32_t id = intern_add(self->ctx, &self->statistics, key, COUNT_OF(key));
    if (id == NO_ID || !integers_resize(self->ctx, &self->sums, intern_count(&self->statistics)) ||
        !integers_expect(self->ctx, &self->sums,
                         (double)(mpz_sizeinbase(count, 2) + mpz_sizeinbase(self->times, 2) + 64)))
        return false;
    mpz_addmul(self->sums.at[id], count, self->times);
    return true;
}

static bool add_part(void *job, int64_t statistic, const solution *part) {
    return add_to_sum(job, statistic, mpq_numref(part->number));
}

static bool add_judged_part(void *job, int64_t packed, const solution *part) {
    census *self = job;
    judgement found;
    return local_form_judge(&self->form, packed, SIZE_MAX, &found) &&
           (!found.accepted || found.goal != self->best || add_part(self, found.statistic, part));
}

/* The ledger files its work under the whole question, so it serves no other. */
static bool count_plainly(census *self, const problem *question) {
    ledger *book = question == self->question ? self->options->counting.ledger : NULL;
    solve_options options = {{self->modulus, self->options->counting.method, book}, -1};
    if (question->model->statistic)
        return solve_by_statistic(self->ctx, question, &options, add_part, self);
    solution found;
    mpq_init(found.number);
    bool ok = solve_count(self->ctx, question, &options, &found) && add_part(self, 0, &found);
    mpq_clear(found.number);
    return ok;
}

static bool find_best(census *self, const problem *question, bool *reached, int64_t *best) {
    solution found;
    mpq_init(found.number);
    bool ok = solve_goal(self->ctx, question, &(solve_options){.digits = -1}, &found);
    *reached = ok && found.kind != ANSWER_NONE;
    *best = mpz_get_si(mpq_numref(found.number));
    mpq_clear(found.number);
    return ok;
}

/* The same problem over its first symbols. They may not be enough for the best value. */
static bool count_over_symbols(census *self, uint32_t symbols) {
    problem fewer = *self->question;
    fewer.symbols.count = symbols;
    fewer.runs = (__typeof__(fewer.runs)){0};
    bool ok = true, reached = true;
    for (size_t k = 0; ok && k < self->question->runs.count; k++) {
        value_run run = self->question->runs.at[k];
        run.count = run.place < symbols ? MIN(run.count, symbols - run.place) : 0;
        ok = !run.count || LIST_PUSH(self->ctx, &fewer.runs, run);
    }
    int64_t best = self->best;
    ok = ok && (!self->has_best || find_best(self, &fewer, &reached, &best)) &&
         (!reached || best != self->best || count_plainly(self, &fewer));
    LIST_FREE(self->ctx, &fewer.runs);
    return ok;
}

static bool count_fixed(void *job, const renaming *renamed, const mpz_t renamings) {
    census *self = job;
    bool moves = !motion_is_still(self->moved) || renamed->lengths;
    bool is_free = self->by_form && !self->form.cells && !self->form.whole_rules.count && !self->has_best &&
                   !self->question->model->statistic;
    mpz_mul_ui(self->times, renamings, self->motions);
    if (!moves && !is_free && renamed->live == self->question->symbols.count)
        return count_plainly(self, self->question);
    if (!moves && !is_free && self->blind)
        return count_over_symbols(self, renamed->live);
    return local_count_fixed(&self->form, &self->group, self->moved, renamed, self->modulus, add_judged_part,
                             self);
}

static bool count_motion(void *job, motion moved, uint64_t times) {
    census *self = job;
    self->moved = moved;
    self->motions = times;
    if (self->renames)
        return renamings_visit_classes(self->ctx, self->symbols, motion_order(&self->group, moved),
                                       count_fixed, self);
    mpz_t one;
    return context_poll(self->ctx, "counting classes", -1) &&
           count_fixed(self, &(renaming){.live = (uint32_t)self->question->symbols.count},
                       mpz_roinit_n(one, &(mp_limb_t){1}, 1));
}

/* The sums are divided by the order. Its factors that the modulus shares have no inverse, so the sums are
 * taken modulo the product of the two, or exactly if that is too large. */
static uint64_t working_modulus(const mpz_t order, uint64_t modulus) {
    if (modulus == EXACT)
        return EXACT;
    mpz_t rest;
    mpz_init_set(rest, order);
    uint128 widened = modulus;
    for (uint64_t shared; widened <= INT64_MAX && (shared = mpz_gcd_ui(NULL, rest, modulus)) > 1;) {
        mpz_divexact_ui(rest, rest, shared);
        widened *= shared;
    }
    mpz_clear(rest);
    return widened <= INT64_MAX ? (uint64_t)widened : EXACT;
}

static void divide_by_order(const census *self, mpz_t sum) {
    uint64_t modulus = self->options->counting.modulus;
    if (self->modulus == EXACT) {
        assert(mpz_divisible_p(sum, self->order));
        mpz_divexact(sum, sum, self->order);
    } else {
        mpz_t inverse, view;
        uint64_t shared = self->modulus / modulus;
        mpz_init(inverse);
        mpz_divexact_ui(inverse, self->order, shared);
        mpz_invert(inverse, inverse, mpz_roinit_n(view, &(mp_limb_t){modulus}, 1));
        assert(mpz_divisible_ui_p(sum, shared));
        mpz_divexact_ui(sum, sum, shared);
        mpz_mul(sum, sum, inverse);
        mpz_clear(inverse);
    }
    if (modulus != EXACT)
        mpz_mod_ui(sum, sum, modulus);
}

static bool average_fixed(census *self) {
    if (self->renames && self->symbols > MOST_RENAMED)
        return fail_at(self->ctx, WAYS_LIMIT, self->question->model->merging,
                       "at most %d symbols can be renamed, on more cells than that\ntry fewer", MOST_RENAMED);
    mpz_fac_ui(self->order, self->renames ? self->symbols : 1);
    mpz_mul_ui(self->order, self->order, motions_count(&self->group));
    self->modulus = working_modulus(self->order, self->options->counting.modulus);
    return motions_visit_classes(&self->group, count_motion, self);
}

static bool add_class(void *job, int64_t goal, int64_t statistic) {
    census *self = job;
    return goal != self->best || add_to_sum(self, statistic, self->order);
}

static bool is_blind(const problem *question) {
    bool blind = true;
    duty found;
    for (size_t k = 0; blind && k < duty_count(question); k++)
        blind = !duty_at(question, NULL, k, &found) || found.checked->blind_to_names;
    return blind;
}

/* Leaves the form unfit unless the totals' verdict stands under renaming, and never faults. */
static bool check_totals(void *job, int64_t packed, const solution *part) {
    census *self = job;
    judgement own, other;
    (void)part;
    bool ok = local_form_judge(&self->form, packed, SIZE_MAX, &own);
    self->form.unfit |= ok && own.faulty;
    for (size_t k = 0; ok && k < RENAMING_GENERATORS; k++) {
        ok = local_form_judge(&self->form, packed, k, &other);
        self->form.unfit |= ok && (own.accepted != other.accepted || own.goal != other.goal ||
                                   own.statistic != other.statistic || other.faulty);
    }
    return ok;
}

static bool prove_by_form(census *self) {
    local_form *form = &self->form;
    if (!local_form_find(self->ctx, self->question, form))
        return false;
    bool holds = !form->unfit;
    motion moved;
    for (size_t k = 0; holds && motions_generator(&self->group, k, &moved); k++)
        holds = motion_is_still(moved) || local_form_keeps(form, &self->group, moved, SIZE_MAX);
    for (size_t k = 0; holds && self->renames && !self->blind && k < RENAMING_GENERATORS; k++)
        holds = local_form_keeps(form, &self->group, (motion){0}, k);
    if (holds && self->renames && !self->blind && (form->totals.count || form->whole_rules.count))
        holds = local_count_fixed(form, &self->group, (motion){0},
                                  &(renaming){.live = (uint32_t)self->question->symbols.count}, 2,
                                  check_totals, self);
    self->by_form = holds && !form->unfit;
    return context_ok(self->ctx);
}

static bool has_free_cell(census *self) {
    bool blocked = true;
    for (int64_t row = 1; blocked && row <= self->question->rows; row++)
        for (int64_t column = 1; blocked && column <= self->question->columns; column++)
            if (!problem_blocked(self->ctx, self->question, (cell){row, column}, &blocked))
                return false;
    return !blocked;
}

typedef enum { CLASSES_FAILED, CLASSES_SINGLE, CLASSES_PROVED, CLASSES_UNPROVED } proof;

/* CLASSES_SINGLE if each outcome is a class by itself. */
static proof prove(census *self) {
    const problem *question = self->question;
    if (!evaluate_goal_cells(self->ctx, question))
        return CLASSES_FAILED;
    if (!question->rows || !question->columns || !question->symbols.count)
        return CLASSES_SINGLE;
    if (!motions_find(self->ctx, question, &self->group))
        return CLASSES_FAILED;
    self->renames = question->model->up_to & UP_TO_RENAMING && question->symbols.count > 1;
    self->blind = self->renames && is_blind(question);
    self->symbols =
        (uint32_t)MIN((int128)question->symbols.count, (int128)question->rows * question->columns);
    bool moves = motions_count(&self->group) > 1;
    if ((!moves && !self->renames) || !has_free_cell(self))
        return context_ok(self->ctx) ? CLASSES_SINGLE : CLASSES_FAILED;
    if (!moves && self->blind && question->rules.count)
        return CLASSES_PROVED;
    if (!prove_by_form(self))
        return CLASSES_FAILED;
    return self->by_form || (!moves && self->blind) ? CLASSES_PROVED : CLASSES_UNPROVED;
}

static void census_open(census *self, ways_context *ctx, const problem *question,
                        const solve_options *options) {
    *self =
        (census){ctx, question, options, .form.ctx = ctx, .has_best = goal_is_best(&question->model->goal)};
    mpz_init_set_ui(self->times, 1);
    mpz_init_set_ui(self->order, 1);
}

static void census_close(census *self) {
    local_form_free(&self->form);
    LIST_FREE(self->ctx, &self->group.listed);
    intern_free(self->ctx, &self->statistics);
    integers_free(self->ctx, &self->sums);
    mpz_clears(self->times, self->order, NULL);
}

bool classes_check(ways_context *ctx, const problem *question) {
    census self;
    census_open(&self, ctx, question, NULL);
    proof found = prove(&self);
    bool ok =
        found == CLASSES_UNPROVED ? search_classes(ctx, &self.group, NULL, NULL) : found != CLASSES_FAILED;
    census_close(&self);
    return ok;
}

static bool add_up(census *self) {
    proof found = prove(self);
    bool reached = true;
    if (found == CLASSES_SINGLE) {
        self->modulus = self->options->counting.modulus;
        return count_plainly(self, self->question);
    }
    if (found == CLASSES_FAILED ||
        (self->has_best && !find_best(self, self->question, &reached, &self->best)))
        return false;
    return !reached || (found == CLASSES_PROVED ? average_fixed(self)
                                                : search_classes(self->ctx, &self->group, add_class, self));
}

typedef struct {
    int64_t statistic;
    mpz_ptr sum;
} sorted_sum;

static int compare_sums(const void *left, const void *right) {
    int64_t a = ((const sorted_sum *)left)->statistic, b = ((const sorted_sum *)right)->statistic;
    return (a > b) - (a < b);
}

static bool show_sums(census *self, statistic_visitor *visit, void *job) {
    size_t count = self->sums.count;
    sorted_sum *rows = memory_new(self->ctx, count + 1, sizeof *rows);
    if (!rows)
        return false;
    for (uint32_t id = 0; id < count; id++) {
        const uint32_t *key = intern_words(&self->statistics, id);
        rows[id] = (sorted_sum){(int64_t)(key[0] | (uint64_t)key[1] << 32), self->sums.at[id]};
    }
    qsort(rows, count, sizeof *rows, compare_sums);
    int64_t digits = self->options->digits;
    solution part = {.kind = digits < 0 ? ANSWER_FRACTION : ANSWER_DECIMAL};
    mpq_t whole;
    mpq_inits(part.number, whole, NULL);
    bool ok = true;
    for (size_t k = 0; ok && k < count; k++) {
        divide_by_order(self, rows[k].sum);
        mpz_swap(mpq_numref(digits < 0 ? part.number : whole), rows[k].sum);
        ok = (digits < 0 || decimal_round(self->ctx, whole, digits, mpq_numref(part.number))) &&
             visit(job, rows[k].statistic, &part);
    }
    mpq_clears(part.number, whole, NULL);
    memory_free(self->ctx, rows);
    return ok;
}

bool classes_count(ways_context *ctx, const problem *question, const solve_options *options,
                   statistic_visitor *visit, void *job) {
    census self;
    census_open(&self, ctx, question, options);
    mpz_t zero;
    bool ok = add_up(&self) &&
              (question->model->statistic || add_to_sum(&self, 0, mpz_roinit_n(zero, &(mp_limb_t){0}, 0))) &&
              show_sums(&self, visit, job);
    census_close(&self);
    return ok;
}
