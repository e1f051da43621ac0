/* A stage is one batch of transitions for the measure, whose rates are written anew at each cell. Where a
 * power of a total is a factor, each node has a state for each moment: its weight times that total so far to
 * the power 0, 1, and so on. Where there is a tally instead, each state has a number for each of its totals.
 */
#include "count/lanes/counts/weights.h"

#include "algebra/crt.h"
#include "count/costs.h"
#include "count/lanes/counts/factors.h"
#include "count/lanes/counts/tally.h"
#include "measure/amounts.h"
#include "measure/rates.h"

/* A sweep over fewer cells, or fewer cells times symbols, ends soon enough. The stages must repeat, and are
 * given up before they have cost much of the sweep's time. */
enum { FEWEST_CELLS = 32, FEWEST_CHOICES = 1 << 13, CHOICES_FOR_AN_EDGE = 4 };

/* A cell takes about so long, besides its edges. */
static const double WEIGHTS_CELL_SECONDS = 1e-7;

/* The sweep keeps every value of a total that is squared, so that is worth taking even where steps repeat. */
enum { MOST_SQUARED_CELLS = 1 << 20 };

/* A tally is laid out in a pass of its own. The sweep drops the totals that can no longer meet a rule, which
 * wins on long arrays. */
enum { FEWEST_TALLIED_CELLS = 1 << 7, MOST_TALLIED_CELLS = 1 << 20, MOST_RULED_TOTALS = 1 << 11 };

enum { FIRST_LABEL = UNIT_RATE + 1 };

/* The columns that are worked out for each cell and window. With a tally, the term is its gain. */
enum { ALLOWED, WEIGHT_TOP, WEIGHT_BOTTOM, TERM_TOP, TERM_BOTTOM, PRICED };

typedef struct {
    int64_t top, bottom;
} small_fraction;

/* The edges of a stage with one window and one price of the machine share a rate. */
typedef struct {
    uint32_t window;
    small_fraction price;
} edge_class;

typedef struct {
    LIST(edge_class) classes;
    transition_list batch;
} program;

typedef struct {
    stages *walk;
    measure how;
    size_t planes, priced;
    LIST(program) programs; /* by stage */
    price_table prices;
    LIST(small_fraction) fractions; /* of the cell at hand, by label */
    uint64_t denominator;           /* under a modulus, of all the numbers */
    tally_layout layout;
    amounts last, next;
} weight_sweep;

static bool has_power(const problem *question, const duty_choice *duties) {
    duty own;
    for (size_t k = question->rules.count; k <= duty_of_goal(question); k++)
        if (duty_at(question, duties, k, &own) && lowered_is_operation(own.checked->condition, OP_POWER))
            return true;
    return false;
}

static bool is_wanted(const sums *parts, bool large) {
    int64_t cells = parts->reader.question->rows;
    return (parts->varies && large) || (parts->power > 1 && (parts->varies || cells <= MOST_SQUARED_CELLS));
}

static bool plan_stages(const sums *parts, stages *walk, count_attempt *attempt) {
    size_t choices = (size_t)attempt->question->rows * attempt->question->symbols.count;
    if (parts->variables & REGISTER_BITS || !stages_open(attempt->ctx, walk, parts))
        return false;
    if (attempt->options->method != METHOD_LANES)
        walk->most_edges = MIN(walk->most_edges, MAX(choices, FEWEST_CHOICES) / CHOICES_FOR_AN_EDGE);
    if (!stages_advance(walk))
        return false;
    attempt->plan.states = walk->last->nodes_after;
    attempt->plan.seconds =
        (double)walk->cells * (WEIGHTS_CELL_SECONDS + (double)walk->last->edge_count * NODES_EDGE_SECONDS);
    return true;
}

static bool plan_tally(sums *parts, stages *walk, count_attempt *attempt) {
    count_plan *plan = &attempt->plan;
    tally_layout layout = {0};
    bool ok = factors_find_tally(attempt->ctx, parts, attempt->question, &attempt->measure.duties) &&
              plan_stages(parts, walk, attempt) && tally_lay_out(walk, &layout) &&
              (attempt->options->method == METHOD_LANES || !layout.rejects ||
               layout.endings.count <= MOST_RULED_TOTALS);
    if (ok) {
        double totals = (double)layout.endings.count, edges = (double)walk->block[0]->edge_count;
        plan->seconds += (double)walk->cells * edges * totals / 2 * SWEEP_LIMB_SECONDS;
        plan->bytes = 2 * plan->states * totals * sizeof(uint64_t);
    } else {
        stages_close(walk);
        sums_free(attempt->ctx, parts);
        *walk = (stages){0};
        *parts = (sums){0};
    }
    LIST_FREE(attempt->ctx, &layout.endings);
    return ok;
}

void weights_plan(sums *parts, stages *walk, count_attempt *attempt) {
    const problem *question = attempt->question;
    const duty_choice *duties = &attempt->measure.duties;
    bool forced = attempt->options->method == METHOD_LANES;
    if (question->model->family != FAMILY_SEQUENCE || question->model->on_graph || duties->left_out_count ||
        (!forced && (attempt->options->ledger || question->rows < FEWEST_CELLS)))
        return;
    bool large = (size_t)question->rows * question->symbols.count >= FEWEST_CHOICES,
         powered = has_power(question, duties),
         tallies = duties->weights && !powered && question->rows >= (forced ? 1 : FEWEST_TALLIED_CELLS) &&
                   question->rows <= MOST_TALLIED_CELLS;
    attempt->plan.applies = (tallies && plan_tally(parts, walk, attempt)) ||
                            ((forced || large || powered) && context_ok(attempt->ctx) &&
                             factors_find(attempt->ctx, parts, question, duties) &&
                             (forced || is_wanted(parts, large)) && plan_stages(parts, walk, attempt));
}

static bool add_class(weight_sweep *self, program *made, uint32_t window, uint32_t price) {
    mpq_ptr weight = self->how.rates->weight;
    machine_price_weight(self->walk->compiled, price, weight);
    return mpz_fits_slong_p(mpq_numref(weight)) && mpz_fits_slong_p(mpq_denref(weight)) &&
           LIST_PUSH(self->walk->ctx, &made->classes,
                     (edge_class){window, {mpz_get_si(mpq_numref(weight)), mpz_get_si(mpq_denref(weight))}});
}

/* By the binomial theorem, the moment `from` adds to the moment `to` C(to, from) times, each at the weight
 * times a power of the term. The labels go by that power, and then by the class. */
static bool add_moments(weight_sweep *self, program *made, stage_edge edge, uint32_t class_number) {
    uint32_t planes = (uint32_t)self->planes, classes = (uint32_t)made->classes.count;
    bool ok = true;
    for (uint32_t to = 0; to < planes; to++)
        for (uint32_t from = 0, times = 1; from <= to; times = times * (to - from) / (from + 1), from++)
            for (uint32_t k = 0; ok && k < times; k++)
                ok = LIST_PUSH(self->walk->ctx, &made->batch,
                               (transition){edge.from * planes + from, edge.to * planes + to,
                                            FIRST_LABEL + (to - from) * classes + class_number, 0});
    return ok;
}

static bool add_program(weight_sweep *self, const stage *own) {
    ways_context *ctx = self->walk->ctx;
    if (!LIST_PUSH(ctx, &self->programs, (program){0}))
        return false;
    program *made = &self->programs.at[own->number];
    memo_table numbers = {0};
    bool ok = true;
    for (size_t k = 0; ok && k < own->edge_count; k++) {
        uint32_t window = own->edges[k].window, price = own->prices[k];
        ok = memo_get(&numbers, window, price, 0) != NO_ID ||
             (memo_put(ctx, &numbers, window, price, 0, (uint32_t)made->classes.count) &&
              add_class(self, made, window, price));
    }
    for (size_t k = 0; ok && k < own->edge_count; k++)
        ok = add_moments(self, made, own->edges[k],
                         memo_get(&numbers, own->edges[k].window, own->prices[k], 0));
    memo_free(ctx, &numbers);
    size_t labels = FIRST_LABEL + self->planes * made->classes.count;
    return ok && LIST_RESERVE(ctx, &self->fractions, labels) &&
           LIST_RESERVE(ctx, &self->how.rates->rates, labels);
}

static bool multiply(small_fraction a, const int64_t *parts, small_fraction *product) {
    return MIN(parts[0], parts[1]) >= COLUMN_LEAST_INTEGER &&
           !__builtin_mul_overflow(a.top, parts[0], &product->top) &&
           !__builtin_mul_overflow(a.bottom, parts[1], &product->bottom);
}

static bool find_fractions(weight_sweep *self, const program *own, const int64_t *prices) {
    for (size_t k = 0, count = own->classes.count; k < count; k++) {
        const int64_t *parts = prices + own->classes.at[k].window * self->priced;
        small_fraction *made = self->fractions.at;
        for (size_t at = k; at < self->planes * count; at += count)
            if (parts[ALLOWED] == COLUMN_MISSING)
                made[at] = (small_fraction){0, 1};
            else if (parts[ALLOWED] ||
                     (at > k ? !multiply(made[at - count], parts + TERM_TOP, &made[at])
                             : !multiply(own->classes.at[k].price, parts + WEIGHT_TOP, &made[at])))
                return false;
    }
    return true;
}

/* A rate is rounded once, and twice more if its parts have over 53 bits. */
static void set_reals(weight_sweep *self, rate *rates, size_t count) {
    const int64_t exact = (int64_t)1 << 53;
    bool rounded = false;
    for (size_t k = 0; k < count; k++) {
        small_fraction own = self->fractions.at[k];
        rounded |= MAX(own.top, own.bottom) > exact || MIN(own.top, own.bottom) < -exact;
        rates[k].real = (double)own.top / (double)own.bottom;
    }
    self->last.scale.roundings += 2 * rounded;
}

static uint64_t residue_of(int64_t number, uint64_t modulus) {
    if ((uint64_t)number < modulus)
        return (uint64_t)number;
    int64_t rest = number % (int64_t)modulus;
    return (uint64_t)(rest < 0 ? rest + (int64_t)modulus : rest);
}

/* Nothing is inverted: each top is multiplied by the other bottoms, those of the earlier rates and then those
 * of the later ones. A run of equal bottoms counts once. */
static void set_residues(weight_sweep *self, rate *rates, size_t count) {
    const small_fraction *own = self->fractions.at;
    uint64_t modulus = self->how.modulus, others = 1;
    for (size_t k = 0; k < count; k++) {
        if (k && own[k].bottom != own[k - 1].bottom)
            others = mod_multiply(others, residue_of(own[k - 1].bottom, modulus), modulus);
        uint64_t top = residue_of(own[k].top, modulus);
        rates[k].residue.value = others == 1 ? top : mod_multiply(top, others, modulus);
    }
    others = 1;
    for (size_t k = count; k-- > 0;) {
        uint64_t top = rates[k].residue.value;
        rates[k].residue = multiplier_of(others == 1 ? top : mod_multiply(top, others, modulus), modulus);
        if (!k || own[k].bottom != own[k - 1].bottom)
            others = mod_multiply(others, residue_of(own[k].bottom, modulus), modulus);
    }
    self->denominator = mod_multiply(self->denominator, others, modulus);
}

static void set_rates(weight_sweep *self, size_t count) {
    (self->how.modulus == EXACT ? set_reals : set_residues)(self, self->how.rates->rates.at + FIRST_LABEL,
                                                            count);
}

static bool take_batch(weight_sweep *self, const transition_list *batch, size_t nodes) {
    amounts_begin(&self->how, &self->next, &self->last);
    if (!amounts_add(self->walk->ctx, &self->how, &self->next, nodes * self->planes, &self->last, batch->at,
                     batch->count))
        return false;
    amounts_end(&self->how, &self->next);
    SWAP(self->last, self->next);
    return true;
}

static bool take_block(weight_sweep *self) {
    stages *walk = self->walk;
    const sums *parts = walk->parts;
    const column_id priced[PRICED] = {parts->price, parts->weight.top, parts->weight.bottom,
                                      self->how.tallied ? parts->tallies->gain : parts->summed.top,
                                      parts->summed.bottom};
    int64_t least;
    bool ok = stages_advance(walk) && walk->last->nodes_after &&
              stages_price(walk, priced, self->priced, &self->prices, &least);
    while (ok && self->programs.count < walk->made.count)
        ok = add_program(self, walk->made.at[self->programs.count]);
    for (size_t c = 0; ok && c < walk->block_size; c++) {
        const program *own = &self->programs.at[walk->block[c]->number];
        const int64_t *prices = self->prices.at + c * walk->window_count * self->priced;
        if (!find_fractions(self, own, prices))
            return false;
        set_rates(self, own->classes.count * self->planes);
        if (self->how.tallied)
            tally_set_gains(&self->layout, walk->block[c], prices + TERM_TOP, self->priced, own->batch.at);
        ok = take_batch(self, &own->batch, walk->block[c]->nodes_after);
        /* The measure has allowed for two roundings of each rate, and set_reals for all but one. */
        self->last.scale.roundings -= self->how.modulus == EXACT;
    }
    return ok;
}

/* Reads the sum of the one state's totals that the rules accept, each perhaps times its worth. */
static bool read_totals(weight_sweep *self, bool by_worth, measured *found) {
    ways_context *ctx = self->walk->ctx;
    extent totals = self->last.extents.at[0];
    uint32_t *labels = memory_new(ctx, totals.length, sizeof *labels), count = 0;
    bool ok = labels && LIST_RESERVE(ctx, &self->fractions, totals.length) &&
              LIST_RESERVE(ctx, &self->how.rates->rates, FIRST_LABEL + totals.length);
    for (size_t k = 0; ok && k < totals.length; k++) {
        int64_t ending = self->layout.endings.at[(size_t)totals.least + k], worth = by_worth ? ending : 1;
        if (ending == COLUMN_MISSING || !worth)
            continue;
        if (!count || self->fractions.at[count - 1].top != worth)
            self->fractions.at[count++] = (small_fraction){worth, 1};
        labels[k] = FIRST_LABEL + count - 1;
    }
    if (ok)
        set_rates(self, count);
    ok = ok && amounts_merge(ctx, &self->how, &self->next, &self->last) &&
         amounts_settle(ctx, &self->how, &self->next, totals.least, labels) &&
         amounts_read(ctx, &self->how, &self->next, 0, 0, 0, found);
    memory_free(ctx, labels);
    return ok;
}

static bool read_part(weight_sweep *self, bool top, measured *found) {
    return self->how.tallied ? read_totals(self, top, found)
                             : amounts_read(self->walk->ctx, &self->how, &self->last,
                                            top ? self->planes - 1 : 0, 0, 0, found);
}

/* A denominator without an inverse is left to the sweep, as it may cancel. */
static bool read_off(weight_sweep *self, measured *found) {
    ways_context *ctx = self->walk->ctx;
    uint64_t modulus = self->how.modulus;
    const rate unit = self->how.rates->rates.at[UNIT_RATE];
    if (modulus != EXACT) {
        if (modulus == 1 || wide_gcd(self->denominator, modulus) != 1)
            return false;
        self->how.rates->rates.at[UNIT_RATE].residue =
            multiplier_of(mod_inverse(self->denominator, modulus), modulus);
    }
    transition_list batch = {0};
    bool ok = true;
    for (uint32_t k = 0; ok && k < self->last.states; k++)
        ok = LIST_PUSH(ctx, &batch, (transition){k, k % (uint32_t)self->planes, UNIT_RATE, 0});
    ok = ok && take_batch(self, &batch, 1);
    self->how.rates->rates.at[UNIT_RATE] = unit;
    ok = ok && read_part(self, true, found);
    LIST_FREE(ctx, &batch);
    measured *bottom = ok && self->walk->parts->averages ? found->wanted_bottom : NULL;
    if (bottom)
        found->wanted_bottom = NULL;
    return ok && (!bottom || read_part(self, false, bottom));
}

/* Light totals may be dropped only where the answer is a share of them all. */
static bool keep_totals(weight_sweep *self) {
    if (!tally_lay_out(self->walk, &self->layout))
        return false;
    self->priced = TERM_BOTTOM;
    self->how.tallied = self->how.saturates = true;
    self->how.cap = (int64_t)self->layout.endings.count - 1;
    self->how.weighs_totals = !self->layout.selects;
    self->how.defers_average &= !self->layout.rejects;
    return true;
}

bool weights_run(stages *walk, const measure *how, measured *found) {
    ways_context *ctx = walk->ctx;
    size_t power = walk->parts->power;
    weight_sweep self = {walk, *how, 1 + power, power ? PRICED : TERM_TOP, .denominator = 1};
    self.how.rates = rates_new(ctx, walk->compiled, how);
    /* The higher moments start as 0. */
    transition first = {.label = UNIT_RATE};
    bool ok = self.how.rates && (!walk->parts->tally_count || keep_totals(&self)) &&
              amounts_start(ctx, &self.how, &self.last, 1) &&
              take_batch(&self, &(transition_list){.at = &first, .count = 1}, 1);
    for (stages_restart(walk); ok && walk->cells_done < walk->cells;)
        ok = take_block(&self);
    ok = ok && !walk->last->faulty && read_off(&self, found);
    for (size_t k = 0; k < self.programs.count; k++)
        LIST_FREE(ctx, &self.programs.at[k].classes, &self.programs.at[k].batch);
    LIST_FREE(ctx, &self.programs, &self.prices, &self.fractions, &self.layout.endings);
    amounts_free(ctx, &self.last);
    amounts_free(ctx, &self.next);
    rates_free(self.how.rates);
    return ok;
}
