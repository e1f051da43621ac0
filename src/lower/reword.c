/* A total that is weighed against n is said by what it falls short of: with two symbols, count(1) >= n - 2
 * becomes n - count(0) >= n - 2, in which n cancels. Each wording leaves out the count of another symbol, and
 * the last one counts the places where a condition does not hold.
 *
 * In all of them, a total over a rook's moves becomes one over its row and its column. */
#include "lower/reword.h"

#include "lower/lower.h"
#include "lower/nodes.h"

enum { MOST_LISTED_SYMBOLS = 64 };

typedef struct {
    node_maker maker;
    const problem *question;
    model *parsed;
    size_t wording;
    bool against_n; /* the rule reads the parameter */
} rewording;

static bool is_whole_total(const problem *question, const expr *node) {
    const model *parsed = question->model;
    bool counts = node->kind == EXPR_COUNT;
    if ((!counts && node->kind != EXPR_SUM) || node->operands[counts]->kind != EXPR_WHOLE ||
        (counts && node->operands[0]->uses & USES_CELLS) || parsed->family == FAMILY_TILES ||
        parsed->blocked.count || parsed->choice.kind != CHOOSE_NOTHING ||
        question->symbols.count > MOST_LISTED_SYMBOLS)
        return false;
    for (size_t k = 0; !counts && k < question->symbols.count; k++)
        if (question->symbols.at[k].named)
            return false;
    return true;
}

static bool is_over_indices(const expr *node) {
    return node->kind == EXPR_PLACES && node->operands[0]->uses & (USES_ROW | USES_COLUMN);
}

static bool is_zero(const expr *node) {
    return is_integer_within(node, 0, 0);
}

static bool is_rooks(const expr *attack_form) {
    return attack_form->index && (is_zero(attack_form->operands[0]) || is_zero(attack_form->operands[1]));
}

/* The other attacks must stay off the rook's row and column, and on a ring they may not. */
static bool is_total_over_rook(const model *parsed, const expr *node) {
    bool counts = node->kind == EXPR_COUNT;
    if ((!counts && node->kind != EXPR_SUM) || node->operands[counts]->kind != EXPR_AROUND ||
        parsed->on_graph)
        return false;
    const expr *around = node->operands[counts];
    bool slides = false, apart = true;
    for (size_t k = 0; k < around->count; k++) {
        const expr *form = around->operands[k];
        slides |= is_rooks(form);
        for (size_t side = 0; !is_rooks(form) && side < 2; side++)
            apart &= form->operands[side]->kind == EXPR_VALUE && !is_zero(form->operands[side]) &&
                     !parsed->wrap_rows && !parsed->wrap_columns;
    }
    return slides && apart;
}

static expr *sum_of(const rewording *self, expr *a, expr *b) {
    return graft_operation(&self->maker, OP_ADD, a, b);
}

static expr *difference_of(const rewording *self, expr *a, expr *b) {
    return graft_operation(&self->maker, OP_SUBTRACT, a, b);
}

static expr *product_of(const rewording *self, expr *a, expr *b) {
    return graft_operation(&self->maker, OP_MULTIPLY, a, b);
}

static expr *size_of(const rewording *self, unsigned indices) {
    expr *rows = (expr *)self->parsed->rows, *columns = (expr *)self->parsed->columns;
    return !(indices & USES_COLUMN) ? rows
           : !(indices & USES_ROW)  ? columns
                                    : product_of(self, rows, columns);
}

/* What a cell with this symbol adds to the total. */
static expr *share_of(const rewording *self, const expr *total, size_t symbol) {
    expr *held = graft_value(&self->maker, self->question->symbols.at[symbol]);
    return total->kind == EXPR_SUM ? held : GRAFT_NODE(&self->maker, EXPR_IN, held, total->operands[0]);
}

static expr *without_one_symbol(const rewording *self, const expr *total) {
    const node_maker *maker = &self->maker;
    expr *usual = share_of(self, total, self->wording),
         *made = product_of(self, usual, size_of(self, USES_ROW | USES_COLUMN));
    for (size_t symbol = 0; symbol < self->question->symbols.count; symbol++) {
        if (symbol == self->wording)
            continue;
        expr *set = GRAFT_NODE(maker, EXPR_SET, graft_value(maker, self->question->symbols.at[symbol]));
        expr *cells = GRAFT_NODE(maker, EXPR_COUNT, set, total->operands[total->count - 1]);
        made = sum_of(self, made,
                      product_of(self, difference_of(self, share_of(self, total, symbol), usual), cells));
    }
    return made;
}

/* A sum over no `for` has the condition as its one term, and is 0 where that is skipped. */
static expr *by_other_places(const rewording *self, const expr *places) {
    const node_maker *maker = &self->maker;
    expr *condition = places->operands[0], *once = GRAFT_NODE(maker, EXPR_OVER, condition);
    statement *repeats = once ? arena_new(maker->ctx, maker->pool, 1, sizeof *repeats) : NULL;
    if (!repeats)
        return NULL;
    *repeats = (statement){.where = places->where, .first_slot = MOST_SLOTS, .outer_slots = condition->slots};
    once->repeats = repeats;
    return difference_of(self, size_of(self, condition->uses),
                         GRAFT_NODE(maker, EXPR_PLACES, GRAFT_NODE(maker, EXPR_NOT, once)));
}

static expr *total_over(const rewording *self, const expr *total, expr *slice) {
    return total->kind == EXPR_SUM ? GRAFT_NODE(&self->maker, EXPR_SUM, slice)
                                   : GRAFT_NODE(&self->maker, EXPR_COUNT, total->operands[0], slice);
}

static expr *by_row_and_column(const rewording *self, const expr *total) {
    const node_maker *maker = &self->maker;
    const expr *around = total->operands[total->count - 1];
    expr *one = graft_integer(maker, 1), *i = graft_node(maker, EXPR_ROW, 0, NULL),
         *j = around->uses & USES_COLUMN ? graft_node(maker, EXPR_COLUMN, 0, NULL) : one;
    expr *column = total_over(self, total, GRAFT_NODE(maker, EXPR_SLICE, one, size_of(self, USES_ROW), j, j)),
         *row = total_over(self, total, GRAFT_NODE(maker, EXPR_SLICE, i, i, one, size_of(self, USES_COLUMN))),
         *own = total_over(self, total, GRAFT_NODE(maker, EXPR_SLICE, i, i, j, j));
    expr *made = difference_of(self, sum_of(self, column, row), sum_of(self, own, own)),
         *others = graft_node(maker, EXPR_AROUND, around->count, around->operands);
    if (!others)
        return NULL;
    others->uses = around->uses;
    others->count = 0;
    for (size_t k = 0; k < around->count; k++)
        if (!is_rooks(around->operands[k]))
            others->operands[others->count++] = around->operands[k];
    return others->count ? sum_of(self, made, total_over(self, total, others)) : made;
}

/* Nodes are shared, so those that change are copied. */
static expr *reword(rewording *self, expr *node) {
    bool by_places = self->wording == self->question->symbols.count;
    self->maker.where = node->where;
    if (self->against_n && !by_places && is_whole_total(self->question, node))
        return without_one_symbol(self, node);
    if (self->against_n && by_places && is_over_indices(node))
        return by_other_places(self, node);
    if (is_total_over_rook(self->parsed, node))
        return by_row_and_column(self, node);
    if (!(node->uses & USES_CELLS) || !node->count)
        return node;
    expr *copy = arena_copy(self->maker.ctx, self->maker.pool, node, 1, sizeof *node);
    expr **operands = arena_new(self->maker.ctx, self->maker.pool, node->count, sizeof *operands);
    if (!copy || !operands)
        return NULL;
    copy->operands = operands;
    for (size_t k = 0; k < node->count; k++)
        if (!(operands[k] = reword(self, node->operands[k])))
            return NULL;
    return copy;
}

static size_t wordings_of(const problem *question, const expr *node, bool against_n) {
    size_t count = against_n && (is_whole_total(question, node) || is_over_indices(node))
                       ? question->symbols.count + 1
                       : is_total_over_rook(question->model, node);
    for (size_t k = 0; count <= 1 && node->uses & USES_CELLS && k < node->count; k++) {
        size_t inside = wordings_of(question, node->operands[k], against_n);
        count = MAX(count, inside);
    }
    return count;
}

size_t wording_count(const problem *question, size_t parameter_index) {
    const model *parsed = question->model;
    size_t count = 0;
    for (size_t k = 0; parsed->family != FAMILY_PATHS && k < parsed->rules.count; k++) {
        const expr *condition = parsed->rules.at[k].condition;
        size_t own = wordings_of(question, condition, model_depends_on(parsed, condition, parameter_index));
        count = MAX(count, own);
    }
    return question->symbols.count > MOST_LISTED_SYMBOLS ? MIN(count, 1) : count;
}

model *model_reworded(ways_context *ctx, const problem *question, size_t parameter_index, size_t wording) {
    const source *written = &question->model->source;
    ways_warning_callback *listener = ctx->on_warning; /* the user has had the warnings */
    ctx->on_warning = NULL;
    model *parsed = tree_parse(ctx, written->name, written->text, written->size);
    ctx->on_warning = listener;
    if (!parsed)
        return NULL;
    rewording self = {{ctx, &parsed->pool, parsed->shape},
                      question,
                      parsed,
                      question->symbols.count > MOST_LISTED_SYMBOLS ? question->symbols.count : wording,
                      false};
    for (size_t k = 0; k < parsed->rules.count && context_ok(ctx); k++) {
        const expr **condition = &parsed->rules.at[k].condition;
        self.against_n = model_depends_on(parsed, *condition, parameter_index);
        *condition = reword(&self, (expr *)*condition);
    }
    if (context_ok(ctx))
        model_lower(ctx, parsed);
    if (context_ok(ctx))
        return parsed;
    model_free(ctx, parsed);
    return NULL;
}
