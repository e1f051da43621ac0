#include "explain/lessons/routes/order.h"

#include "count/routes/network/powers.h"

/* A larger network is not built just to look for a circle. */
static const double MOST_ARCS = 4e6;

static bool has_minus(const lowered *node) {
    bool found =
        node->kind == LOWERED_CONSTANT ? node->constant.number < 0 : lowered_is_operation(node, OP_SUBTRACT);
    for (size_t k = node->kind == LOWERED_IF; k < node->count && !found && node->kind != LOWERED_ELEMENT; k++)
        found = has_minus(node->operands[k]);
    return found;
}

bool move_may_go_back(const move_form *form) {
    const lowered *down = lowered_of(form->down);
    return has_minus(down) ||
           (has_minus(lowered_of(form->right)) && !(down->kind == LOWERED_CONSTANT && down->constant.number));
}

/* Judges the moves by how they are written, and by their offsets at the first cell. */
static bool may_go_back(const lesson *told) {
    const problem *question = told->question;
    bool back = false;
    for (size_t k = 0; k < question->moves.count && !back; k++) {
        const move *own = &question->moves.at[k];
        scope first = {own->loops, 1, 1, {0}};
        int64_t down, right;
        problem_try_integer(told->ctx, question, own->form->down, first, &down);
        problem_try_integer(told->ctx, question, own->form->right, first, &right);
        back = move_may_go_back(own->form) || down < 0 || (!down && right < 0);
    }
    return back;
}

/* Looks at the user's own moves as `solve` will, if they are not too many. Returns whether one goes back. */
static bool examine_moves(const account *asked, move_findings *self, const solve_options *wanted) {
    ways_context *ctx = asked->told->ctx;
    const problem *question = asked->told->question;
    double arcs = (double)question->rows * (double)question->columns * (double)MAX(question->moves.count, 1);
    if (asked->told->lacks_values || arcs > MOST_ARCS || !question->rows || !question->columns)
        return false;
    measure how = {
        .kind = wanted->digits >= 0 ? MEASURE_WEIGHT_FLOAT : MEASURE_EXACT,
        .duties = {!asked->best && asked->parsed->weights.count, asked->best, .averaged = asked->averages}};
    count_method method = wanted->counting.method;
    route_totals totals = {0};
    network net = {.ctx = ctx};
    bool back = false;
    self->examined = totals_open(ctx, question, &how.duties, true, &totals) &&
                     network_open(&totals, false, &net) && network_price(&net);
    for (uint32_t node = 0; self->examined && node < net.source; node++)
        for (size_t arc = net.first_arcs.at[node]; arc < net.first_arcs.at[node + 1]; arc++)
            back |= net.targets.at[arc] <= node;
    self->examined = self->examined && network_trim(&net) && network_order(&net);
    self->circles = self->examined && net.circle.count;
    self->takes_powers = self->examined && asked->parsed->steps[0] && method != METHOD_SWEEP &&
                         (method == METHOD_MATRIX || method == METHOD_RECURRENCE || powers_pay(&net, &how)) &&
                         powers_apply(&net);
    network_close(&net);
    totals_close(&totals);
    lesson_forgive(ctx);
    return back;
}

route_order route_order_choose(const account *asked, const solve_options *wanted, move_findings *self) {
    bool back = examine_moves(asked, self, wanted) || asked->parsed->on_graph || may_go_back(asked->told);
    bool may_circle = asked->parsed->goal.kind == GOAL_MINIMIZE && asked->goal_adds && !asked->total_count;
    return asked->parsed->steps[0]                            ? BY_MOVES_MADE
           : !back                                            ? IN_READING_ORDER
           : may_circle && (self->circles || !self->examined) ? NEAREST_FIRST
                                                              : IN_TOPOLOGICAL_ORDER;
}
