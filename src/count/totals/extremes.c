/* Of the w^n outcomes over w neighbouring symbols, w^n - (w - 1)^n hold the greatest of those. A second such
 * difference leaves the outcomes that hold the least too. So the duties are evaluated once for each value of
 * the extremes, and each width takes one power. */
#include "count/totals/extremes.h"

#include "algebra/binomial/binomials.h"
#include "compile/duties.h"
#include "count/costs.h"
#include "count/totals/form.h"

#include <math.h>

enum { READS_LEAST = 1, READS_GREATEST = 2, READS_BOTH = 3, READS_OTHER = 4 };
enum { MOST_READS = 16, VALUES_PER_POLL = 1 << 12, WHOLE_COPIES = 16 };

/* Measured: evaluating one duty. */
static const double EVALUATION_SECONDS = 1e-7;

static unsigned ends_read(const lowered_rule *checked) {
    unsigned ends = checked->indices || checked->read_count > MOST_READS ? READS_OTHER : 0;
    for (size_t k = 0; k < checked->read_count; k++) {
        const lowered *read = checked->reads[k];
        bool extreme =
            read->kind == LOWERED_FOLD && read->fold == FOLD_EXTREME && read->area->shape == AREA_WHOLE;
        ends |= !extreme ? READS_OTHER : read->op == OP_MIN ? READS_LEAST : READS_GREATEST;
    }
    return ends;
}

typedef struct {
    unsigned ends;
    bool ties_ends, weighs; /* some duty reads both; some weight reads any */
    double duties;
} extreme_reads;

static extreme_reads survey_duties(const count_attempt *attempt) {
    extreme_reads found = {0};
    duty followed;
    for (size_t k = 0; k < duty_count(attempt->question) && found.ends < READS_OTHER; k++) {
        if (!duty_at(attempt->question, &attempt->measure.duties, k, &followed))
            continue;
        unsigned own = ends_read(followed.checked);
        found.ends |= own;
        found.ties_ends |= own == READS_BOTH;
        found.weighs |= own && followed.role == DUTY_WEIGHT;
        found.duties++;
    }
    return found;
}

static double whole_bits(const problem *question) {
    return (double)question->rows * (double)question->columns * log2((double)question->symbols.count + 1);
}

/* Bounds on each end by itself leave a sweep few states, and so does any rule on just one end. */
bool extremes_plan(count_attempt *attempt) {
    const problem *question = attempt->question;
    extreme_reads reads = survey_duties(attempt);
    int64_t cells;
    if (!reads.ends || reads.ends >= READS_OTHER ||
        __builtin_mul_overflow(question->rows, question->columns, &cells) || !cells ||
        question->runs.count != 1 || question->runs.at->first.named)
        return false;
    bool whole = attempt->measure.modulus == EXACT;
    double symbols = (double)question->symbols.count,
           values = reads.ends == READS_BOTH ? symbols * symbols / 2 : symbols;
    double bits = whole ? whole_bits(question) : 0, words = bits / 64 + 2;
    double seconds = values * reads.duties * EVALUATION_SECONDS +
                     symbols * (whole ? words * log2(words) * TOTALS_WHOLE_WORD_SECONDS / 4
                                      : log2((double)cells + 1) * TOTALS_POWER_STEP_SECONDS);
    totals_form swept = {.lines = (double)cells,
                         .states = reads.ties_ends ? values
                                   : reads.weighs  ? symbols
                                                   : 2,
                         .choices = symbols};
    double limbs = whole && attempt->measure.kind != MEASURE_WEIGHT_FLOAT ? 1 + bits / 128 : 1;
    bool pays = form_sweep_seconds(&swept, limbs) > BRIEFEST_SWEEP_SECONDS &&
                seconds < form_rival_seconds(&swept, limbs);
    if (!(pays || attempt->options->method == METHOD_TOTALS) || seconds > TOTALS_LONGEST_SECONDS ||
        bits > TOTALS_MOST_BITS ||
        (bits > 1 << 16 && bits / 8 * WHOLE_COPIES > (double)memory_available(attempt->ctx)))
        return false;
    attempt->plan.applies = true;
    attempt->plan.states = 1;
    attempt->plan.seconds = seconds;
    attempt->plan.bytes = bits / 8 * WHOLE_COPIES;
    return true;
}

typedef struct {
    const count_attempt *attempt;
    unsigned ends;
    size_t evaluated;
    mpq_t weight, factor;
    mpq_t
        of_width[3]; /* the weights of all the pairs of ends that are so far apart, and one or two further */
} extreme_pass;

/* Sets self->factor. A rule gives 0 or 1. False on a fault. */
static bool evaluate_duty(extreme_pass *self, duty followed, int64_t least, int64_t greatest) {
    const lowered_rule *checked = followed.checked;
    substitution reads[MOST_READS];
    const expr *culprit;
    for (size_t k = 0; k < checked->read_count; k++)
        reads[k] = (substitution){.node = checked->reads[k]->syntax,
                                  .stands_for =
                                      value_of_integer(checked->reads[k]->op == OP_MIN ? least : greatest)};
    if (problem_evaluate_exact(self->attempt->ctx, self->attempt->question, checked->condition->syntax,
                               (scope){.loops = followed.loops}, reads, checked->read_count, self->factor,
                               &culprit) != FAULT_NONE)
        return false;
    if (followed.role == DUTY_RULE)
        mpq_set_ui(self->factor, (mpq_sgn(self->factor) != 0) != followed.forbidden, 1);
    return true;
}

/* It leaves to the sweep whether a fault is real, and whether a denominator has an inverse. */
static bool add_weight(extreme_pass *self, int64_t least, int64_t greatest) {
    const count_attempt *attempt = self->attempt;
    duty followed;
    mpq_set_ui(self->weight, 1, 1);
    for (size_t k = 0; k < duty_count(attempt->question); k++) {
        if (!duty_at(attempt->question, &attempt->measure.duties, k, &followed))
            continue;
        if (!evaluate_duty(self, followed, least, greatest) ||
            (attempt->measure.modulus != EXACT && mpz_cmp_ui(mpq_denref(self->factor), 1) != 0))
            return false;
        if (followed.role == DUTY_RULE && !mpq_sgn(self->factor))
            return true;
        if (followed.role != DUTY_RULE &&
            fraction_apply(attempt->ctx, OP_MULTIPLY, self->weight, self->factor, self->weight))
            return false;
    }
    return fraction_apply(attempt->ctx, OP_ADD, self->of_width[0], self->weight, self->of_width[0]) ==
           FAULT_NONE;
}

/* An end that nothing reads stays at the end of the symbols. */
static bool weigh_width(extreme_pass *self, uint32_t width) {
    const value_run *symbols = self->attempt->question->runs.at;
    uint32_t last = self->ends == READS_GREATEST ? 0 : symbols->count - width;
    mpq_swap(self->of_width[2], self->of_width[1]);
    mpq_swap(self->of_width[1], self->of_width[0]);
    mpq_set_ui(self->of_width[0], 0, 1);
    for (uint32_t below = self->ends == READS_LEAST ? last : 0; below <= last; below++) {
        int64_t least = symbols->first.number + below;
        if (!add_weight(self, least, least + (width - 1)) ||
            (++self->evaluated % VALUES_PER_POLL == 0 &&
             !context_poll(self->attempt->ctx, "counting", 1 - (double)width / symbols->count)))
            return false;
    }
    return true;
}

/* The differences are taken of the weights in place of the powers, as most of them are then 0. */
static bool add_power(extreme_pass *self, uint32_t width, mpq_t sum) {
    ways_context *ctx = self->attempt->ctx;
    const problem *question = self->attempt->question;
    uint64_t modulus = self->attempt->measure.modulus, cells = (uint64_t)(question->rows * question->columns);
    mpq_ptr times = self->weight, power = self->factor;
    if (fraction_apply(ctx, OP_SUBTRACT, self->of_width[0], self->of_width[1], times) ||
        (self->ends == READS_BOTH && (fraction_apply(ctx, OP_SUBTRACT, times, self->of_width[1], times) ||
                                      fraction_apply(ctx, OP_ADD, times, self->of_width[2], times))))
        return false;
    if (!mpq_sgn(times))
        return true;
    reducer by = reducer_of(MAX(modulus, 1));
    mpq_set_ui(power, modulus == EXACT ? 1 : reduce_power(&by, width, cells), 1);
    if (modulus == EXACT)
        mpz_ui_pow_ui(mpq_numref(power), width, cells);
    return !fraction_apply(ctx, OP_MULTIPLY, power, times, power) &&
           !fraction_apply(ctx, OP_ADD, sum, power, sum) &&
           (modulus != EXACT || context_poll(ctx, "counting", -1));
}

count_ending extremes_run(const count_attempt *attempt, measured *found) {
    ways_context *ctx = attempt->ctx;
    uint64_t modulus = attempt->measure.modulus;
    size_t bytes = (size_t)attempt->plan.bytes;
    if (!memory_reserve(ctx, bytes))
        return RUN_FAILED;
    extreme_pass self = {.attempt = attempt, .ends = survey_duties(attempt).ends};
    mpq_inits(self.weight, self.factor, self.of_width[0], self.of_width[1], self.of_width[2], NULL);
    bool ok = true;
    for (uint32_t width = (uint32_t)attempt->question->symbols.count; ok && width; width--)
        ok = weigh_width(&self, width) && add_power(&self, width, found->sum);
    if (ok && modulus != EXACT)
        mpz_fdiv_r_ui(mpq_numref(found->sum), mpq_numref(found->sum), modulus);
    mpq_clears(self.weight, self.factor, self.of_width[0], self.of_width[1], self.of_width[2], NULL);
    memory_release(ctx, bytes);
    return !context_ok(ctx) ? RUN_FAILED : ok ? RUN_DONE : RUN_DECLINED;
}
