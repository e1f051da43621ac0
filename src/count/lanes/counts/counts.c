#include "count/lanes/counts/counts.h"

#include "count/costs.h"
#include "count/lanes/counts/digits.h"
#include "count/sweep/trial.h"

#include <math.h>

/* With more symbols, a single step of the sweep's trial may take too long. */
enum { MOST_TRIED_SYMBOLS = 64 };

/* Below these, the sweep has ended in the time that it takes to set up. */
enum { FEWEST_CHOICES = 64, FEWEST_PAIRED_SYMBOLS = 32, FEWEST_CELLS_BY_NODES = 256 };

/* Steps that repeat for so many cells for each symbol are left to a recurrence. Exact counts of more bits
 * than the next are quicker in the sweep, if ranges serve it. */
enum { CELLS_FOR_A_SYMBOL = 4, MOST_DIGIT_BITS = 1 << 12 };

/* The stages must soon repeat, or the sweep does better, as it drops states that cannot finish. */
enum { SPARE_EDGES = 1 << 16, EDGES_FOR_A_SYMBOL = 7, MOST_COURSE_NODES = 1 << 22 };

_Static_assert(SPARE_EDGES + EDGES_FOR_A_SYMBOL * MOST_SYMBOLS <= MOST_DIGIT_TERMS, "no sum overflows");

/* Measured: pricing one stretch of edges. */
static const double STRETCH_SECONDS = 2e-7;

static bool is_forced(const count_attempt *attempt) {
    return attempt->options->method == METHOD_LANES;
}

/* The lanes take no snapshots, so a count that is saved is left to the sweep. */
bool counts_may_apply(const count_attempt *attempt) {
    const problem *question = attempt->question;
    const duty_choice *duties = &attempt->measure.duties;
    return question->model->family == FAMILY_SEQUENCE && !question->model->on_graph && !duties->weights &&
           !duties->score && !duties->averaged && !duties->left_out_count &&
           (is_forced(attempt) ||
            (!attempt->options->ledger &&
             (double)question->rows * (double)question->symbols.count >= FEWEST_CHOICES));
}

/* Whether the machine of all the rules would take the same steps again at most of the cells. */
static bool steps_repeat(const count_attempt *attempt) {
    order sweep = order_of(attempt->question, false);
    zones found = {0};
    int64_t repeated = 0;
    if (zones_find(attempt->ctx, attempt->question, &sweep, &attempt->measure.duties, &found))
        for (size_t k = 0; k < found.repeating.count; k++)
            repeated += MAX(found.repeating.at[k].end - found.repeating.at[k].first - found.period, 0);
    bool repeats = !found.irregular.source && (2 * repeated >= sweep.lines || found.period == 1);
    zones_free(attempt->ctx, &found);
    return repeats;
}

static bool plan_pairs(lane_counter *self, count_attempt *attempt, bool repeats) {
    double cells = (double)attempt->question->rows, symbols = (double)attempt->question->symbols.count;
    bool promising = symbols >= FEWEST_PAIRED_SYMBOLS && (!repeats || cells <= CELLS_FOR_A_SYMBOL * symbols);
    if (!(promising || is_forced(attempt)) || !pairs_open(attempt->ctx, &self->pairs, attempt->question))
        return false;
    double bits = attempt->measure.modulus == EXACT ? cells * log2(symbols) : 0;
    attempt->plan.states = symbols;
    attempt->plan.seconds = cells * (double)self->pairs.step_size * PAIRS_ENTRY_SECONDS * (1 + bits / 80);
    bool few_states = repeats && self->pairs.survey.merges &&
                      attempt->plan.seconds > BRIEF_SWEEP_SECONDS + symbols * 16 * SWEEP_FIND_SECONDS;
    return is_forced(attempt) || (!few_states && (self->pairs.strides || bits <= MOST_DIGIT_BITS));
}

/* Totals may fall together in ways that no bound shows, so long work gives the sweep a share of its time. The
 * sweep wins if it seems `gain` times as fast. */
static bool sweep_ends_soon(const count_attempt *attempt, double rival, double gain) {
    /* Many symbols make the trial slow, so the work must then be longer still. */
    double slowness = fmax(1, (double)attempt->question->symbols.count / MOST_TRIED_SYMBOLS);
    if (rival < UNTRIED_BOXES_SECONDS * slowness || is_forced(attempt))
        return false;
    count_attempt tried = *attempt;
    tried.kept = NULL;
    double seconds = fmin(rival * BOXES_TRIAL_SHARE, LONGEST_TRIAL_SECONDS);
    bool ends = sweep_plan(&tried) &&
                (tried.plan.finished || sweep_plan_further(&tried, (size_t)(seconds / SWEEP_FIND_SECONDS))) &&
                (tried.plan.finished || (!tried.plan.at_least && gain * tried.plan.seconds < rival));
    sweep_release(&tried);
    if (attempt->ctx->out_of_memory)
        context_recover(attempt->ctx);
    return ends || !context_ok(attempt->ctx);
}

/* Over many symbols, each edge that leads elsewhere than the one before it is priced by itself. */
static double course_seconds(const stages *walk) {
    const stage_edge *edges = walk->last->edges;
    size_t stretches = 0;
    for (size_t k = 1; walk->window_count > FEW_WINDOWS && k < walk->last->edge_count; k++)
        stretches += edges[k].from != edges[k - 1].from || edges[k].to != edges[k - 1].to;
    return (double)stretches * (double)walk->cells * STRETCH_SECONDS;
}

/* The sweep holds only the totals that are reached, which may be a small part of the boxes. */
static bool plan_boxes(lane_counter *self, count_attempt *attempt) {
    if ((double)self->walk.last->nodes_after * (double)self->walk.cells > MOST_COURSE_NODES ||
        sweep_ends_soon(attempt, course_seconds(&self->walk), 1) || !course_find(&self->route, &self->walk) ||
        !self->route.costed)
        return false;
    course_shrink(&self->route);
    if (self->route.hopeless)
        return true;
    box_costs costs = boxes_estimate(&self->route);
    attempt->plan.states = costs.numbers;
    attempt->plan.seconds = costs.work * BOXES_NUMBER_SECONDS;
    attempt->plan.bytes = 2 * costs.numbers * sizeof(uint64_t);
    return 2 * attempt->plan.bytes <= (double)memory_available(attempt->ctx) &&
           attempt->plan.seconds <= (TRIAL_WORK + costs.reached_work) * SWEEP_FIND_SECONDS / 4 &&
           !sweep_ends_soon(attempt, attempt->plan.seconds, 4);
}

static bool plan_stages(lane_counter *self, count_attempt *attempt) {
    const problem *question = attempt->question;
    const sums *parts = &self->parts;
    if (!sums_find_rules(attempt->ctx, &self->parts, question) || parts->variables & REGISTER_BITS)
        return false;
    self->pass = parts->tally_count ? COUNT_BY_BOXES : COUNT_BY_NODES;
    bool gains = parts->tally_count || (parts->varies && question->rows >= FEWEST_CELLS_BY_NODES &&
                                        attempt->measure.modulus != EXACT);
    if (!(gains || is_forced(attempt)) || !stages_open(attempt->ctx, &self->walk, parts))
        return false;
    self->walk.most_edges =
        MIN(self->walk.most_edges, SPARE_EDGES + EDGES_FOR_A_SYMBOL * question->symbols.count);
    if (!stages_advance(&self->walk))
        return false;
    attempt->plan.states = self->walk.last->nodes_after;
    attempt->plan.seconds = (double)question->rows *
                            (LANES_CELL_SECONDS + (double)self->walk.last->edge_count * NODES_EDGE_SECONDS);
    return !parts->tally_count || plan_boxes(self, attempt);
}

void counts_plan(lane_counter *self, count_attempt *attempt) {
    bool repeats = !is_forced(attempt) && steps_repeat(attempt);
    attempt->plan.applies = context_ok(attempt->ctx) && plan_pairs(self, attempt, repeats);
    if (attempt->plan.applies)
        return;
    pairs_close(attempt->ctx, &self->pairs);
    attempt->plan.applies = !repeats && context_ok(attempt->ctx) && plan_stages(self, attempt);
}

/* A price is 0 where the rules allow the edge. */
static bool take_stage(digit_layer *counts, const stage *own, const int64_t *prices) {
    if (!digits_begin(counts, own->nodes_after, own->edge_count))
        return false;
    bool faults = false;
    for (size_t plane = 0; plane < counts->planes; plane++) {
        const uint64_t *from = counts->words.at + plane * counts->count;
        uint64_t *to = counts->next.at + plane * own->nodes_after;
        for (size_t k = 0, count = own->edge_count; k < count; k++) {
            stage_edge edge = own->edges[k];
            int64_t price = prices[edge.window];
            faults |= price == COLUMN_FAULT;
            to[edge.to] += from[edge.from] & -(uint64_t)!price;
        }
    }
    digits_end(counts);
    return !faults;
}

static bool count_by_nodes(stages *walk, uint64_t modulus, mpz_t answer) {
    const sums *parts = walk->parts;
    price_table prices = {0};
    digit_layer counts;
    int64_t least, ending = column_evaluate(parts->reader.columns, parts->ending, 1).at[0];
    bool ok = digits_open(walk->ctx, &counts, modulus, 1) && ending != COLUMN_FAULT;
    for (stages_restart(walk); ok && walk->cells_done < walk->cells && !digits_are_zero(&counts);) {
        ok = stages_advance(walk) && stages_price(walk, &parts->price, 1, &prices, &least);
        for (size_t c = 0; ok && c < walk->block_size; c++)
            ok = take_stage(&counts, walk->block[c], prices.at + c * walk->window_count);
    }
    ok = ok && !walk->last->faulty && (ending == COLUMN_MISSING || digits_sum(&counts, answer));
    digits_close(&counts);
    LIST_FREE(walk->ctx, &prices);
    return ok;
}

bool counts_run(lane_counter *self, const count_attempt *attempt, mpz_t answer) {
    uint64_t modulus = attempt->measure.modulus;
    mpz_set_ui(answer, 0);
    if (self->pass == COUNT_BY_PAIRS)
        return pairs_count(&self->pairs, modulus, answer);
    if (self->pass == COUNT_BY_NODES)
        return count_by_nodes(&self->walk, modulus, answer);
    return self->route.hopeless || boxes_count(attempt->ctx, &self->route, modulus, &self->taken, answer);
}

void counts_free(ways_context *ctx, lane_counter *self) {
    pairs_close(ctx, &self->pairs);
    course_free(ctx, &self->route);
    stages_close(&self->walk);
    sums_free(ctx, &self->parts);
}
