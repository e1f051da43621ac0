#include "count/regions/regions.h"

#include "count/costs.h"
#include "count/regions/product.h"
#include "lower/columns/columns.h"

#include <math.h>

/* The plain sweep is quick on a narrower board, and soon tells if a wider one is hopeless. A longer one may
 * be worth a recurrence. */
enum { NARROWEST_CHOSEN = 7, WIDEST_CHOSEN = 19, LONGEST_CHOSEN = 1000, MOST_BOARD_CELLS = 1 << 22 };

static bool counts_regions(const lowered *node) {
    return node->kind == LOWERED_TRACKER && node->tracker == TRACK_CONNECT && node->index == CONNECT_COUNT &&
           node->set;
}

static bool compares_regions(const lowered_rule *checked) {
    const lowered *node = checked->condition;
    return !checked->indices && checked->read_count == 1 && node->kind == LOWERED_OPERATION &&
           is_comparison(node->op) && counts_regions(node->operands[0]);
}

/* False if some part of it is no plain number. */
static bool read_rule(count_attempt *attempt, column_set *columns, const rule *stated, region_rule *made) {
    const problem *question = attempt->question;
    const lowered *condition = rule_lowered(stated->form)->condition, *regions = condition->operands[0];
    const column_scope names = {
        {NO_ID, NO_ID}, stated->loops, stated->form->statement->loop_count, NO_ID, .step = {NO_ID, NO_ID}};
    made->op = condition->op;
    made->forbidden = stated->form->forbidden;
    bool known =
        column_is_integer(columns, column_of(columns, condition->operands[1], &names), &made->bound) &&
        made->bound >= 0 && made->bound < MOST_LABEL &&
        (made->members = memory_new(attempt->ctx, question->symbols.count, sizeof *made->members));
    for (size_t k = 0; known && k < question->symbols.count; k++) {
        int64_t truth;
        known = column_is_integer(
            columns,
            column_member(columns, column_constant(columns, column_encode(question->symbols.at[k])),
                          regions->set, &names),
            &truth);
        made->members[k] = truth;
    }
    for (size_t k = 0; known && k + 1 < regions->count; k += 2) {
        attack leap = {0};
        known =
            column_is_integer(columns, column_of(columns, regions->operands[k], &names), &leap.down) &&
            column_is_integer(columns, column_of(columns, regions->operands[k + 1], &names), &leap.right) &&
            LIST_PUSH(attempt->ctx, &made->border.leaps, leap);
    }
    return known;
}

static bool read_rules(count_attempt *attempt, region_task *task) {
    const problem *question = attempt->question;
    column_set *columns = columns_new(attempt->ctx, question);
    bool known = columns;
    for (size_t k = 0; known && k < question->rules.count; k++) {
        const rule *stated = &question->rules.at[k];
        if (!compares_regions(rule_lowered(stated->form)) || !(known = task->count < MOST_REGION_RULES))
            continue;
        task->taken[task->count] = rule_lowered(stated->form);
        region_rule *made = &task->rules[task->count++];
        made->border = (sweep_border){attempt->ctx, question, .sweep = &task->sweep};
        known = read_rule(attempt, columns, stated, made);
    }
    columns_free(columns);
    return known && task->count;
}

bool regions_plan(count_attempt *attempt) {
    const problem *question = attempt->question;
    const model *parsed = question->model;
    const order sweep = order_of(question, attempt->plan.by_columns);
    const double cells = (double)sweep.lines * (double)sweep.width;
    if (!parsed->connects || parsed->on_graph || parsed->choice.kind || sweep.width < 2 ||
        sweep.width >= MOST_BORDER || cells > MOST_BOARD_CELLS ||
        (attempt->options->method != METHOD_REGIONS &&
         (sweep.width < NARROWEST_CHOSEN || sweep.width > WIDEST_CHOSEN || sweep.lines > LONGEST_CHOSEN)))
        return true;
    region_task *task = attempt->kept = memory_new(attempt->ctx, 1, sizeof *task);
    if (!task)
        return false;
    task->sweep = sweep;
    count_plan *plan = &attempt->plan;
    plan->applies = read_rules(attempt, task);
    plan->states = pow(2, (double)sweep.width);
    plan->seconds = plan->states * (double)sweep.width * SWEEP_FIND_SECONDS;
    plan->bytes = plan->states * (double)sweep.width * sizeof(uint64_t[PARTITION_WORDS]);
    plan->at_least = true;
    return context_ok(attempt->ctx);
}

count_ending regions_run(count_attempt *attempt, measured *found) {
    return product_sweep(attempt, attempt->kept, found);
}

void regions_release(count_attempt *attempt) {
    region_task *task = attempt->kept;
    for (size_t k = 0; k < task->count; k++) {
        border_free(&task->rules[k].border);
        memory_free(attempt->ctx, task->rules[k].members);
    }
    memory_free(attempt->ctx, task);
}
