/* Sorts the rules, the weights and the goal by site, and finds the tallies that they need. */
#include "emit/graph/prices.h"

enum { MOST_TALLIES = 16, LARGEST_CAP = 1 << 30 };

static bool has_symbols(const price_list *prices) {
    return prices->code->model->family != FAMILY_PATHS;
}

/* On a graph with symbols, what uses u or e has a last `for` that runs over the edges. */
static bool runs_over_edges(program *code, const statement *repeated) {
    if (!code->model->on_graph || !repeated->loop_count)
        return false;
    const lowered *last =
        lowered_part(code->ctx, &code->book->pool, repeated->loops[repeated->loop_count - 1].last);
    return context_ok(code->ctx) && last->kind == LOWERED_LENGTH && last->index == code->model->edge_table;
}

static site_part part_at(const lowered *node, site_kind site, snippet factor) {
    return (site_part){node, site, .edge_slot = SIZE_MAX, .factor = factor};
}

/* Whether the node is a sum over the sites, or if `local`, over the neighbours; and then its term. */
static bool term_of(const price_list *prices, const lowered *node, bool local, site_part *term) {
    *term = part_at(node, local ? AT_NEIGHBOUR : AT_NODE, term->factor);
    if (node->uses & USES_LOOP)
        return false;
    if (node->kind == LOWERED_FOLD) {
        const cell_area *area = node->area;
        const lowered *centre = area->centre[AXIS_ROWS];
        term->shares = true;
        return (node->fold == FOLD_SUM || node->fold == FOLD_COUNT) &&
               (local ? area->shape == AREA_AROUND && (!centre || centre->kind == LOWERED_INDEX)
                      : area->shape == AREA_WHOLE && !(node->set && node->set->uses));
    }
    if (local || !node->inner)
        return false;
    term->node = node->inner->condition;
    if (node->kind == LOWERED_PLACES) {
        term->counts = !node->inner->valued;
        term->site = term->node->uses & USES_STEP ? AT_LINK : AT_NODE;
        return true;
    }
    term->site = AT_LINK;
    term->edge_slot = node->repeats->first_slot;
    return node->over == OVER_SUM && node->repeats->loop_count == 1 &&
           runs_over_edges(prices->code, node->repeats);
}

typedef struct {
    const translation *here;
    bool local, exact;
    site_parts *terms, *rest;
} term_sorter;

/* Adds `factor` times the expression. What is no multiple of a total goes to the rest. */
static void add_linear(const term_sorter *sum, const lowered *node, snippet factor) {
    const price_list *prices = sum->here->family;
    program *code = prices->code;
    site_part term = {.factor = factor};
    if (term_of(prices, node, sum->local, &term)) {
        (void)LIST_PUSH(code->ctx, sum->terms, term);
        return;
    }
    if (node->uses & USES_CELLS && node->kind == LOWERED_OPERATION && node->count == 2) {
        const lowered *left = node->operands[0], *right = node->operands[1];
        if (node->op == OP_ADD || node->op == OP_SUBTRACT) {
            add_linear(sum, left, factor);
            add_linear(sum, right, snippet_with(code, OP_MULTIPLY, factor, node->op == OP_ADD ? 1 : -1));
            return;
        }
        if (node->op == OP_MULTIPLY && !left->uses)
            SWAP(left, right);
        if (!right->uses && (node->op == OP_MULTIPLY || (node->op == OP_DIVIDE && node->exact))) {
            snippet by = translate_as(sum->here, right, sum->exact && node->exact ? SORT_EXACT : SORT_NUMBER);
            add_linear(sum, left,
                       snippet_keep(code, "factor", snippet_operation(code, node->op, factor, by)));
            return;
        }
    }
    (void)LIST_PUSH(code->ctx, sum->rest, part_at(node, sum->local ? AT_NODE : AT_END, factor));
}

static snippet has_no_negative(program *code, size_t index) {
    const input_shape *shape = &code->shapes[index];
    if (code->parameters[index].sort == SORT_CHARACTER)
        return snippet_bool(true);
    if (!shape->rows.text || code->parameters[index].sort != SORT_NUMBER)
        return snippet_bool(false);
    const char *name = program_name(code, "none_negative");
    snippet one = snippet_integer(code, 1), row = snippet_between("i", one, shape->rows);
    snippet length = snippet_row_length(code, index, row);
    DEFINE(code,
           shape->is_table
               ? "def int $1(...) {\nfor i in 1..$2: for j in 1..$3: if $4 < 0: return 0\nreturn 1\n}"
               : "def int $1(...) {\nfor i in 1..$2: if $4 < 0: return 0\nreturn 1\n}",
           name, shape->rows.text, length.text,
           snippet_element(code, index, row, shape->is_table ? snippet_between("j", one, length) : one).text);
    return snippet_of_sort(FILL(code, "$1(...)", name), SORT_TRUTH);
}

/* A condition on the input under which the expression is negative at no site. */
static snippet never_negative(const translation *here, const lowered *node) {
    const price_list *prices = here->family;
    program *code = here->code;
    operation op = node->op;
    lowered_kind kind = node->kind;
    if (kind == LOWERED_CONSTANT || kind == LOWERED_PARAMETER)
        return snippet_with(code, OP_AT_LEAST, translate(here, node), 0);
    if (kind == LOWERED_ELEMENT)
        return has_no_negative(code, node->index);
    if (kind == LOWERED_CELL || (kind == LOWERED_FOLD && node->fold == FOLD_SUM))
        return snippet_bool(prices->own.least >= 0);
    if (kind == LOWERED_STEP)
        return snippet_bool(code->model->on_graph);
    if (kind == LOWERED_IF ||
        (kind == LOWERED_OPERATION && op != OP_SUBTRACT && op != OP_ABS && !is_comparison(op)))
        return snippet_and(code, never_negative(here, node->operands[node->count - 2]),
                           never_negative(here, node->operands[node->count - 1]));
    if (kind == LOWERED_OPERATION)
        return snippet_bool(op != OP_SUBTRACT);
    return snippet_bool(kind == LOWERED_INDEX || kind == LOWERED_NOT || kind == LOWERED_AND ||
                        kind == LOWERED_OR || kind == LOWERED_MEMBER ||
                        (kind == LOWERED_FOLD && node->fold == FOLD_COUNT));
}

static void negate(program *code, site_parts *parts) {
    for (size_t k = 0; k < parts->count; k++)
        parts->at[k].factor = snippet_with(code, OP_MULTIPLY, parts->at[k].factor, -1);
}

/* Puts the terms on the left of the comparison and the rest on its right. A sum that never falls need not be
 * followed once it has passed that. */
static void find_cap(const translation *here, site_tally *tally) {
    program *code = here->code;
    bool turned = tally->terms.at[0].factor.most < 0;
    negate(code, turned ? &tally->terms : &tally->rest);
    tally->op = turned ? comparison_mirrored(tally->op) : tally->op;
    snippet rises = snippet_bool(true);
    for (size_t k = 0; k < tally->terms.count; k++) {
        const site_part *term = &tally->terms.at[k];
        rises = snippet_and(code, rises, snippet_with(code, OP_AT_LEAST, term->factor, 0));
        if (!term->counts)
            rises = snippet_and(code, rises, never_negative(here, term->node));
    }
    unsigned uses = 0;
    for (size_t k = 0; k < tally->rest.count; k++)
        uses |= tally->rest.at[k].node->uses;
    if ((rises.constant && !rises.value.number) || uses & USES_LOOP || (uses && !tally->local))
        return;
    snippet bound = price_sum(here, &tally->rest);
    if (uses && bound.most > LARGEST_CAP)
        return;
    bound = snippet_with(code, OP_MAX, uses ? snippet_integer(code, bound.most) : bound, 0);
    tally->cap = snippet_keep(
        code, "cap",
        snippet_choice(code, rises, snippet_with(code, OP_ADD, bound, 1), snippet_number("LARGEST")));
}

static void find_tallies(const translation *here, const lowered *node, bool local);

/* Only a term at a vertex may hold totals of its own, which are over its neighbours. */
static void find_in_parts(const translation *here, const site_parts *parts) {
    for (size_t k = 0; k < parts->count; k++) {
        const site_part *part = &parts->at[k];
        if (!part->shares && (part->site == AT_END || part->site == AT_NODE))
            find_tallies(here, part->node, part->site == AT_NODE);
    }
}

/* A comparison needs only the difference of its sides, and a remainder only that of its sum. */
static bool add_tally(const translation *here, const lowered *node, bool local) {
    price_list *prices = here->family;
    program *code = here->code;
    bool compares = lowered_compares(node);
    bool reduces = lowered_is_operation(node, OP_REMAINDER) && !node->operands[1]->uses;
    site_tally made = {node, .op = compares ? node->op : OP_ADD, .local = local};
    term_sorter sum = {here, local, false, &made.terms, &made.rest};
    if (node->exact && node->kind == LOWERED_OPERATION && !compares && !reduces)
        return false;
    add_linear(&sum, compares || reduces ? node->operands[0] : node, snippet_integer(code, 1));
    if (compares)
        add_linear(&sum, node->operands[1], snippet_integer(code, -1));
    bool found = made.terms.count > 0;
    if (found) {
        find_in_parts(here, &made.terms);
        find_in_parts(here, &made.rest);
        if (compares)
            find_cap(here, &made);
        if (reduces)
            made.modulus = snippet_keep(code, "period", translate_as(here, node->operands[1], SORT_NUMBER));
        made.name =
            prices->tallies.count ? phrase(code->book, "tally%zu", prices->tallies.count + 1) : "tally";
        if (prices->tallies.count == MOST_TALLIES)
            program_refuse(code, node->where, "a program cannot carry so many totals");
    }
    if (!found || !LIST_PUSH(code->ctx, &prices->tallies, made))
        LIST_FREE(code->ctx, &made.terms, &made.rest);
    return found;
}

static void find_tallies(const translation *here, const lowered *node, bool local) {
    const price_list *prices = here->family;
    for (size_t k = 0; k < prices->tallies.count; k++)
        if (prices->tallies.at[k].read == node)
            return;
    if (!(node->uses & USES_CELLS) || !context_poll(here->code->ctx, "writing the program", -1) ||
        add_tally(here, node, local))
        return;
    for (size_t k = 0; k < node->count; k++)
        find_tallies(here, node->operands[k], local);
    if (node->kind == LOWERED_OVER)
        find_tallies(here, node->inner->condition, local);
}

static site_part stated_part(const price_list *prices, const rule_form *form, bool is_rule) {
    const lowered *node = lowered_of(form->condition);
    site_part part = {
        node, AT_END, *form->statement, SIZE_MAX, .counts = is_rule, .forbidden = form->forbidden};
    if (has_symbols(prices) && runs_over_edges(prices->code, form->statement))
        part.edge_slot = part.repeated.first_slot + --part.repeated.loop_count;
    if (part.edge_slot != SIZE_MAX || node->uses & USES_STEP)
        part.site = AT_LINK;
    else if (node->uses & BOTH_AXES)
        part.site = AT_NODE;
    else if (is_rule && has_symbols(prices) && node->rule->read_count &&
             node->rule->reads[0]->kind == LOWERED_CELL)
        part.site = AT_PIN;
    return part;
}

static void add_gains(const translation *here, const lowered *node) {
    price_list *prices = here->family;
    term_sorter sum = {here, false, here->code->amounts == AMOUNT_MEAN, &prices->gains, &prices->gains};
    add_linear(&sum, node, snippet_integer(here->code, 1));
}

/* Of a weight of the whole outcome. A power whose exponent is a total is a factor at each site, and one sum
 * may be treated as the gains of a mean. */
static void add_factors(const translation *here, site_part weight) {
    price_list *prices = here->family;
    program *code = here->code;
    const lowered *node = weight.node;
    site_part term = {0};
    if (lowered_is_operation(node, OP_MULTIPLY) && node->exact && node->uses & USES_CELLS) {
        add_factors(here, part_at(node->operands[0], AT_END, (snippet){0}));
        add_factors(here, part_at(node->operands[1], AT_END, (snippet){0}));
    } else if (lowered_is_operation(node, OP_POWER) && node->exact && !node->operands[0]->uses &&
               term_of(prices, node->operands[1], false, &term) && lowered_is_whole(code, term.node)) {
        term.factor = snippet_keep(code, "base", translate_as(here, node->operands[0], SORT_EXACT));
        (void)LIST_PUSH(code->ctx, &prices->weights, term);
    } else if (code->amounts == AMOUNT_SUM && node->uses & USES_CELLS) {
        code->amounts = AMOUNT_MEAN;
        add_gains(here, node);
    } else {
        (void)LIST_PUSH(code->ctx, &prices->weights, weight);
    }
}

void prices_open(price_list *prices, translation *here) {
    program *code = prices->code = here->code;
    const model *parsed = code->model;
    here->supply = price_supply;
    here->family = prices;
    for (size_t k = 0; k < parsed->rules.count; k++)
        (void)LIST_PUSH(code->ctx, &prices->rules, stated_part(prices, &parsed->rules.at[k], true));
    if (parsed->goal.kind != GOAL_NONE)
        add_gains(here, lowered_of(parsed->goal.expression));
    for (size_t k = 0; amount_has_weights(code) && k < parsed->weights.count; k++) {
        site_part weight = stated_part(prices, &parsed->weights.at[k], false);
        if (weight.site == AT_END && !weight.repeated.loop_count && !weight.repeated.filter)
            add_factors(here, weight);
        else
            (void)LIST_PUSH(code->ctx, &prices->weights, weight);
    }
    if (prices->rules.count + prices->weights.count + prices->gains.count > MOST_HEIGHT / 4)
        program_refuse(code, (span){0}, "there are too many rules to write out");
    find_in_parts(here, &prices->rules);
    find_in_parts(here, &prices->weights);
    find_in_parts(here, &prices->gains);
}

void prices_close(price_list *prices) {
    if (!prices->code)
        return;
    ways_context *ctx = prices->code->ctx;
    for (size_t k = 0; k < prices->tallies.count; k++)
        LIST_FREE(ctx, &prices->tallies.at[k].terms, &prices->tallies.at[k].rest);
    LIST_FREE(ctx, &prices->rules, &prices->weights, &prices->gains);
    LIST_FREE(ctx, &prices->tallies);
}
