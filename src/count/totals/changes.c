/* With m symbols and p pairs of neighbours, m C(p, t) (m - 1)^t sequences change their symbol t times. On a
 * ring, the t runs are coloured as a cycle is, in (m - 1)^t + (-1)^t (m - 1) ways. */
#include "count/totals/changes.h"

#include "algebra/binomial/terms.h"
#include "compile/duties.h"
#include "count/costs.h"
#include "count/totals/form.h"
#include "count/totals/read/compile.h"

#include <math.h>

enum { VARIABLE_CHANGES = FIRST_TOTAL_VARIABLE, VARIABLE_STAYS };
enum { PIECES_FOR_A_RULE = 16, WHOLE_COPIES = 24 };

typedef struct {
    condition_set set;
    condition_list checks;
    int64_t pairs;
    point_range within;
    range_list wanted; /* the numbers of changes */
    binomials table;
} change_form;

static bool compares_cells(const lowered *node) {
    return (lowered_is_operation(node, OP_EQUAL) || lowered_is_operation(node, OP_UNEQUAL)) &&
           node->operands[0]->kind == LOWERED_CELL && node->operands[1]->kind == LOWERED_CELL;
}

/* Whether it compares x[i] with x[i+1] or with x[i-1]. */
static bool compares_neighbours(const condition_set *set, const lowered *node) {
    int64_t rows[2];
    if (!compares_cells(node))
        return false;
    for (size_t k = 0; k < 2; k++) {
        const lowered *index = node->operands[k]->area->first[AXIS_ROWS];
        int64_t last;
        if (index->slope[AXIS_ROWS] != 1 || index->uses & USES_LOOP ||
            !condition_integer(set, index, (scope){.row = 1}, &rows[k]) || rows[k] < 0 || rows[k] > 2 ||
            !condition_integer(set, index, (scope){.row = set->question->rows}, &last))
            return false;
    }
    return rows[0] != rows[1] && (rows[0] == 1 || rows[1] == 1);
}

static uint32_t read_places(const condition_scope *names, const lowered *node) {
    condition_set *set = names->job;
    if (node->kind != LOWERED_PLACES || !compares_neighbours(set, node->inner->condition))
        return NO_ID;
    return condition_variable(set,
                              node->inner->condition->op == OP_EQUAL ? VARIABLE_STAYS : VARIABLE_CHANGES);
}

static bool add_rule(change_form *form, duty checked) {
    condition_set *set = &form->set;
    const lowered *root = checked.checked->condition;
    if (compares_neighbours(set, root)) {
        if ((root->op == OP_EQUAL) == checked.forbidden)
            form->within.first = form->pairs;
        else
            form->within.last = 0;
        return true;
    }
    condition made = {.first = (uint32_t)set->nodes.count};
    condition_scope names = {{.loops = checked.loops}, .read = read_places, .job = set};
    made.root = condition_truth(set, condition_compile(set, root, &names), checked.forbidden);
    return !checked.checked->indices && made.root != NO_ID && LIST_PUSH(set->ctx, &form->checks, made);
}

/* It takes no time. */
static bool may_suit(const count_attempt *attempt) {
    const problem *question = attempt->question;
    const model *parsed = question->model;
    bool suits = parsed->family == FAMILY_SEQUENCE && !parsed->on_graph && !parsed->blocked.count &&
                 !attempt->measure.duties.weights && !attempt->measure.duties.averaged && question->rows &&
                 question->rows <= LARGEST_MOVING && question->symbols.count,
         compares = false;
    for (size_t k = 0; suits && k < parsed->rules.count; k++) {
        const lowered_rule *checked = rule_lowered(&parsed->rules.at[k]);
        const lowered *read = checked->read_count ? checked->reads[0] : NULL;
        suits = !read ||
                compares_cells(read->kind == LOWERED_PLACES ? read->inner->condition : checked->condition);
        compares |= read != NULL;
    }
    return suits && compares;
}

/* A condition that changes its answer often, as a remainder does, is left to a recurrence. */
static bool read_form(const count_attempt *attempt, change_form *form) {
    const problem *question = attempt->question;
    ways_context *ctx = attempt->ctx;
    condition_set *set = &form->set;
    *form = (change_form){.set.ctx = ctx, .pairs = question->rows - !question->model->wrap_rows};
    form->within.last = form->pairs;
    bool ok = may_suit(attempt) && conditions_begin(ctx, set, question) &&
              LIST_PUSH(ctx, &set->variables, (moving){.slope = 1}) &&
              LIST_PUSH(ctx, &set->variables, (moving){form->pairs, -1, false});
    duty checked;
    for (size_t k = 0; ok && k < question->rules.count; k++)
        ok = duty_at(question, NULL, k, &checked) && add_rule(form, checked);
    double points = (double)(form->within.last - form->within.first + 1);
    return ok &&
           (attempt->options->method == METHOD_TOTALS || points <= 1 ||
            conditions_pieces(set, form->checks.at, form->checks.count, points) <=
                PIECES_FOR_A_RULE * (double)form->checks.count) &&
           conditions_scan(set, form->checks.at, form->checks.count, form->within, &form->wanted) &&
           (attempt->measure.modulus == EXACT || binomials_open(ctx, &form->table, attempt->measure.modulus));
}

static void close_form(change_form *form) {
    conditions_free(&form->set);
    binomials_close(&form->table);
    LIST_FREE(form->set.ctx, &form->checks, &form->wanted);
}

static binomial_demand demand_of(const change_form *form) {
    binomial_demand demand = {.top = form->pairs};
    for (size_t k = 0; k < form->wanted.count; k++) {
        point_range range = form->wanted.at[k];
        demand.count += (double)(range.last - range.first + 1);
        demand.lesser = MAX(demand.lesser, MIN(range.last, form->pairs - range.first));
    }
    return demand;
}

/* A sweep counts the changes or the stays, as far as the wanted ones or the others reach. */
static void weigh_form(const change_form *form, count_attempt *attempt) {
    binomial_demand demand = demand_of(form);
    bool whole = attempt->measure.modulus == EXACT;
    double cells = (double)attempt->question->rows, symbols = (double)attempt->question->symbols.count;
    double bits = whole ? cells * log2(symbols + 1) : 0, words = bits / 64 + 2, limbs = 1 + bits / 128;
    double seconds = whole ? 2 * demand.count * words * log2(words) * TOTALS_WHOLE_WORD_SECONDS
                           : binomials_seconds(&form->table, demand, false) +
                                 demand.count * log2(cells + 1) * TOTALS_POWER_STEP_SECONDS;
    totals_form swept = {.lines = cells,
                         .choices = symbols,
                         .states = 1 + fmin((double)demand.lesser, cells + 1 - demand.count)};
    bool pays = form_sweep_seconds(&swept, limbs) > BRIEFEST_SWEEP_SECONDS &&
                seconds < form_rival_seconds(&swept, limbs);
    attempt->plan.states = 1;
    attempt->plan.seconds = seconds;
    attempt->plan.bytes = bits / 8 * WHOLE_COPIES;
    attempt->plan.applies = (pays || attempt->options->method == METHOD_TOTALS) &&
                            seconds < TOTALS_LONGEST_SECONDS && bits < TOTALS_MOST_BITS &&
                            (bits < 1 << 16 || attempt->plan.bytes < (double)memory_available(attempt->ctx));
}

bool changes_plan(count_attempt *attempt) {
    change_form form;
    if (!may_suit(attempt))
        return false;
    if (read_form(attempt, &form))
        weigh_form(&form, attempt);
    close_form(&form);
    return attempt->plan.applies;
}

static bool add_changes(term_sum *sum, const problem *question, int64_t pairs, int64_t changes) {
    uint64_t symbols = question->symbols.count;
    bool ring = question->model->wrap_rows;
    term_times_binomial(sum, pairs, changes);
    term_times_power(sum, symbols - 1, changes);
    term_times_power(sum, symbols, !ring);
    if (!term_add(sum, false) || !ring)
        return context_ok(sum->ctx);
    term_times_binomial(sum, pairs, changes);
    term_times_power(sum, symbols - 1, 1);
    return term_add(sum, changes % 2);
}

static void sum_changes(const count_attempt *attempt, change_form *form, mpz_t answer) {
    bool whole = attempt->measure.modulus == EXACT, ok = true;
    term_sum sum;
    term_sum_open(attempt->ctx, &sum, whole ? NULL : &form->table);
    if (!whole)
        binomials_expect(&form->table, demand_of(form));
    for (size_t k = 0; k < form->wanted.count; k++)
        for (int64_t t = form->wanted.at[k].first; ok && t <= form->wanted.at[k].last; t++)
            ok = add_changes(&sum, attempt->question, form->pairs, t);
    term_sum_close(&sum, answer);
}

count_ending changes_run(const count_attempt *attempt, measured *found) {
    change_form form;
    size_t bytes = (size_t)attempt->plan.bytes;
    bool suits = read_form(attempt, &form);
    if (suits && memory_reserve(attempt->ctx, bytes)) {
        sum_changes(attempt, &form, mpq_numref(found->sum));
        memory_release(attempt->ctx, bytes);
    }
    close_form(&form);
    return !context_ok(attempt->ctx) ? RUN_FAILED : suits ? RUN_DONE : RUN_DECLINED;
}
