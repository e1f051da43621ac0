/* The prices of one site, as expressions. */
#include "emit/graph/prices.h"

#include <string.h>

#define EACH_PART(part, parts)                                                                               \
    for (const site_part *(part) = (parts)->at; (part) && (part) < (parts)->at + (parts)->count; (part)++)

static snippet supply_cell(const translation *here, const lowered *cell_read) {
    const price_list *prices = here->family;
    const lowered *index = cell_read->area->first[AXIS_ROWS];
    site_kind site = prices->asked->site;
    if (site == AT_PIN && strcmp(translate_as(here, index, SORT_NUMBER).text, prices->pinned.text) == 0)
        return prices->own;
    if (site == AT_NODE && index->kind == LOWERED_INDEX)
        return prices->own;
    if (site == AT_LINK && index->kind == LOWERED_ELEMENT && index->index == here->code->model->edge_table &&
        index->operands[0]->kind == LOWERED_LOOP && index->operands[0]->index == prices->asked->edge_slot)
        return prices->ends[index->operands[1]->constant.number - 1];
    program_refuse(
        here->code, cell_read->where,
        "a program lets a rule name the ends of one edge, a vertex and those around it, or one fixed vertex");
    return prices->own;
}

snippet price_supply(const translation *here, const lowered *node) {
    const price_list *prices = here->family;
    program *code = here->code;
    if (!prices->asked)
        return (snippet){0};
    if (node->kind == LOWERED_AT) /* this refuses a cell that may not exist */
        (void)translate(here, node->operands[0]);
    if (node->kind == LOWERED_CELL)
        return supply_cell(here, node);
    for (size_t k = 0; k < prices->tallies.count; k++) {
        const site_tally *tally = &prices->tallies.at[k];
        if (tally->read != node || prices->asked->site != (tally->local ? AT_NODE : AT_END))
            continue;
        snippet sum = snippet_number(tally->name), rest = price_sum(here, &tally->rest);
        if (is_comparison(tally->op))
            return snippet_operation(code, tally->op, sum, rest);
        sum = snippet_operation(code, OP_ADD, sum, rest);
        return tally->modulus.text && (tally->rest.count || snippet_may_be_zero(tally->modulus))
                   ? snippet_operation(code, OP_REMAINDER, sum, tally->modulus)
                   : sum;
    }
    if (node->kind == LOWERED_FOLD || node->kind == LOWERED_PLACES)
        program_refuse(code, node->where,
                       "a program carries only sums and counts that use no `for` variable, and uses those of "
                       "the whole outcome only at its end");
    return (snippet){0};
}

static snippet part_value(const translation *here, const site_part *part, bool exact) {
    price_list *prices = here->family;
    const site_part *outer = prices->asked;
    const lowered *node = part->node;
    translation inner = *here;
    snippet found = part->site == AT_NEIGHBOUR ? prices->neighbour : prices->own;
    site_part centre = {.site = AT_NODE};
    if (part->edge_slot != SIZE_MAX)
        inner.loops[part->edge_slot] = here->step[1];
    prices->asked = part->site == AT_NEIGHBOUR ? &centre : part;
    if (!part->shares)
        found = exact ? translate(&inner, node) : translate_as(&inner, node, SORT_NUMBER);
    else if (node->fold == FOLD_COUNT)
        found = translate_member(&inner, &found, node->set);
    prices->asked = outer;
    return part->counts ? snippet_as(here->code, found, SORT_TRUTH) : found;
}

static snippet add_part(const translation *here, snippet sum, const site_part *part, bool exact) {
    program *code = here->code;
    snippet term = part_value(here, part, exact);
    if (part->factor.constant && part->factor.value.number == -1 && part->factor.sort != SORT_EXACT)
        return snippet_operation(code, OP_SUBTRACT, sum, term);
    return snippet_operation(code, OP_ADD, sum, snippet_operation(code, OP_MULTIPLY, part->factor, term));
}

snippet price_sum(const translation *here, const site_parts *parts) {
    snippet sum = snippet_integer(here->code, 0);
    EACH_PART (part, parts)
        sum = add_part(here, sum, part, false);
    return sum;
}

static snippet sum_at(const translation *here, const site_parts *parts, site_kind site, bool exact) {
    snippet sum = snippet_integer(here->code, 0);
    EACH_PART (part, parts)
        if (part->site == site)
            sum = add_part(here, sum, part, exact);
    return sum;
}

snippet price_holds(const translation *here, const site_part *part) {
    snippet truth = part_value(here, part, true);
    return part->forbidden ? snippet_not(here->code, truth) : truth;
}

/* A rule or a weight. One with `for`s becomes a function. */
static snippet stated_value(const translation *here, const site_part *part, bool is_rule) {
    program *code = here->code;
    if (!part->repeated.loop_count && !part->repeated.filter)
        return is_rule ? price_holds(here, part) : part_value(here, part, true);
    const char *name = program_name(code, is_rule ? "obeys" : "weight_of");
    translation inner = *here;
    program_detour detour;
    program_begin(code, &detour);
    WRITE(code, is_rule ? "# $1\ndef int $2(...) {" : "# $1\ndef number $2(...) {\nnumber result = ONE",
          program_words(code, phrase_source(code->book, part->repeated.where)), name);
    translate_loops(&inner, &part->repeated);
    WRITE(code, is_rule ? "if not $1: return 0" : "result = multiply(result, $1)",
          is_rule ? price_holds(&inner, part).text
                  : snippet_as(code, part_value(&inner, part, true), SORT_EXACT).text);
    program_close(code, 1);
    WRITE(code, is_rule ? "return 1" : "return result");
    program_end(code, &detour);
    return snippet_of_sort(FILL(code, "$1(...)", name), is_rule ? SORT_TRUTH : SORT_EXACT);
}

/* The rules that cannot fault come first, since they may guard the others. */
snippet price_allows(const translation *here, site_kind site) {
    const price_list *prices = here->family;
    snippet all[2] = {snippet_bool(true), snippet_bool(true)};
    EACH_PART (part, &prices->rules) {
        if (part->site != site)
            continue;
        snippet holds = stated_value(here, part, true), *joined = &all[snippet_may_stop(holds)];
        *joined = snippet_and(here->code, *joined, holds);
    }
    return snippet_and(here->code, all[0], all[1]);
}

snippet price_gain(const translation *here, site_kind site) {
    const price_list *prices = here->family;
    return sum_at(here, &prices->gains, site, here->code->amounts == AMOUNT_MEAN);
}

const char *price_apply(const translation *here, site_kind site, const char *amount) {
    const price_list *prices = here->family;
    program *code = here->code;
    EACH_PART (part, &prices->weights) {
        if (part->site != site)
            continue;
        snippet weight = part->factor.text ? snippet_as(code, part_value(here, part, false), SORT_NUMBER)
                                           : stated_value(here, part, false);
        if (part->factor.text)
            weight = weight.constant && weight.value.number == 1
                         ? part->factor
                         : snippet_operation(code, OP_POWER, part->factor, weight);
        amount = amount_weigh(code, amount, weight);
    }
    return amount_gain(code, amount, price_gain(here, site));
}

const char *price_add(program *code, const site_tally *tally, const char *so_far, snippet more) {
    if (more.constant && !more.value.number)
        return so_far;
    snippet sum = snippet_operation(code, OP_ADD, snippet_number(so_far), more);
    if (tally->modulus.text)
        return snippet_operation(code, OP_REMAINDER, sum, tally->modulus).text;
    return tally->cap.text ? snippet_operation(code, OP_MIN, sum, tally->cap).text : sum.text;
}

const char *price_grow(const translation *here, site_kind site, const site_tally *tally, const char *so_far) {
    return price_add(here->code, tally, so_far, sum_at(here, &tally->terms, site, false));
}

void prices_write_growth(const translation *here, site_kind site) {
    const price_list *prices = here->family;
    for (size_t k = 0; k < prices->tallies.count; k++) {
        const site_tally *tally = &prices->tallies.at[k];
        WRITE(here->code, "$1 = $2", tally->name, price_grow(here, site, tally, tally->name));
    }
}

const char *price_each_tally(const price_list *prices, const char *pattern, int64_t first) {
    program *code = prices->code;
    const char *all = "";
    for (size_t k = 0; k < prices->tallies.count; k++)
        all = FILL(code, "$1$2", all,
                   FILL(code, pattern, prices->tallies.at[k].name, program_integer(code, first++)));
    return all;
}

void price_finish(const translation *here, const char *amount) {
    program *code = here->code;
    const char *priced = price_apply(here, AT_END, amount);
    WRITE(code, "if $1 and $2: answer = merge(answer, $3)",
          strcmp(priced, amount) == 0 ? "1" : FILL(code, "not is_none($1)", amount),
          price_allows(here, AT_END).text, priced);
}

static bool has_site(const site_parts *parts, site_kind site, bool varying) {
    EACH_PART (part, parts)
        if (part->site == site && (!varying || part->node->kind != LOWERED_CONSTANT))
            return true;
    return false;
}

static bool has_price(const price_list *prices, site_kind site, bool varying) {
    bool found = has_site(&prices->rules, site, false) || has_site(&prices->weights, site, varying) ||
                 has_site(&prices->gains, site, varying);
    for (size_t k = 0; k < prices->tallies.count; k++)
        found |= has_site(&prices->tallies.at[k].terms, site, varying);
    return found;
}

bool prices_exist(const price_list *prices, site_kind site) {
    return has_price(prices, site, false);
}

bool prices_are_alike(const price_list *prices) {
    return !has_price(prices, AT_LINK, true);
}

void prices_tell(const price_list *prices) {
    program *code = prices->code;
    for (size_t k = 0; k < prices->tallies.count; k++)
        program_tell(code, FILL(code, "The state also holds `$1`, the sum so far for `$2`.",
                                prices->tallies.at[k].name,
                                phrase_source(code->book, prices->tallies.at[k].read->where)));
}
