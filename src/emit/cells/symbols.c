/* The symbols that a cell may take. Where they are a range, a rule such as `abs(x[i] - x[i+1]) <= 1` or
 * `x[i+1] % x[i] == 0` shortens the loop over them. The rule is still checked inside it. */
#include "emit/cells/writer.h"

static bool find_range(sweep_writer *sweep, const translation *here, const value_set *listed) {
    for (size_t k = 0; k < listed->count; k++) {
        snippet first = translate(here, listed->items[k].first);
        if (first.sort != SORT_NUMBER ||
            (k && !(first.constant && sweep->last.constant && (int128)sweep->last.least + 1 == first.least)))
            return false;
        sweep->first = k ? sweep->first : first;
        sweep->last = listed->items[k].last ? translate_as(here, listed->items[k].last, SORT_NUMBER) : first;
        if (listed->count > 1 &&
            !(first.constant && sweep->last.constant && sweep->last.least >= first.least))
            return false;
    }
    return listed->count;
}

static void declare_listed(sweep_writer *sweep, const translation *here, const value_set *listed) {
    program *code = sweep->code;
    snippet all = snippet_variable("", INT64_MAX, INT64_MIN);
    bool fixed = true, named = false, letters = true;
    for (size_t k = 0; k < listed->count; k++) {
        snippet first = translate(here, listed->items[k].first),
                last = listed->items[k].last ? translate(here, listed->items[k].last) : first;
        fixed &= first.constant && !listed->items[k].last;
        named |= !snippet_is_integer(first);
        letters &= first.sort == SORT_CHARACTER || (first.least >= 0 && last.most <= 9);
        all.least = MIN(all.least, first.least);
        all.most = MAX(all.most, last.most);
    }
    sweep->symbol = named || all.least > all.most
                        ? snippet_of_sort("", letters && named ? SORT_CHARACTER : SORT_MIXED)
                        : all;
    fixed &= sweep->symbol.sort != SORT_MIXED;
    sweep->symbol_list = program_name(code, "symbols");
    phrase_list items = {0};
    WRITE(code, fixed ? "" : "int $1[]", sweep->symbol_list);
    for (const set_item *item = listed->items; item < listed->items + listed->count; item++) {
        snippet first = translate(here, item->first), last = item->last ? translate(here, item->last) : first;
        const char *each =
            snippet_as(code, item->last ? snippet_between("k", first, last) : first, sweep->symbol.sort).text;
        phrase_push(code->book, &items, each);
        WRITE(code, fixed ? "" : (item->last ? "for k in $3..$4: push($1, $2)" : "push($1, $2)"),
              sweep->symbol_list, each, first.text, last.text);
    }
    if (fixed)
        sweep->symbol_list = program_list(code, "int", "symbols", NULL, &items);
    sweep->symbol_count = fixed
                              ? snippet_integer(code, (int64_t)listed->count)
                              : snippet_variable(FILL(code, "len($1)", sweep->symbol_list), 0, LARGEST_SIDE);
}

/* Unless the symbols are a few constants that differ, the program checks that none comes twice. */
static void demand_different(sweep_writer *sweep, const translation *here, const value_set *listed) {
    enum { FEW = 256 };
    value seen[FEW];
    size_t count = 0;
    bool differ = true;
    for (size_t k = 0; k < listed->count && differ; k++)
        differ = translate_listing(here, &listed->items[k], seen, &count, FEW);
    if (!differ && model_lists_symbols(sweep->code->model))
        WRITE(
            sweep->code,
            "table $1[1]\nfor k in 0..$2 - 1: if intern($1, $3[k]) != k: stop(\"a symbol is listed twice\")",
            program_name(sweep->code, "listed"), sweep->symbol_count.text, sweep->symbol_list);
}

void symbols_declare(sweep_writer *sweep) {
    program *code = sweep->code;
    translation here = {.code = code};
    value_set listed = lowered_symbols(code->ctx, &code->book->pool, code->model);
    sweep->ranged = model_lists_symbols(code->model) && find_range(sweep, &here, &listed);
    if (!sweep->ranged) {
        declare_listed(sweep, &here, &listed);
        demand_different(sweep, &here, &listed);
        return;
    }
    sweep->first = snippet_keep(code, "first_symbol", sweep->first);
    sweep->last = snippet_keep(code, "last_symbol", sweep->last);
    sweep->symbol_count =
        snippet_keep(code, "symbol_count", snippet_range_size(code, sweep->first, sweep->last));
    WRITE(code, "if $1 or $2: stop(\"too many symbols\")",
          snippet_with(code, OP_GREATER, sweep->symbol_count, LARGEST_SIDE).text,
          snippet_with(code, OP_EQUAL, sweep->last, INT64_MAX).text);
    sweep->symbol = snippet_between("", sweep->first, sweep->last);
    if (sweep->first.constant && sweep->first.least < INT64_MAX / 2)
        sweep->symbol.most = MIN(sweep->symbol.most, sweep->first.least + LARGEST_SIDE);
}

typedef struct {
    sweep_writer *sweep;
    site_place spot;
    symbol_range *range;
} narrower;

static bool is_current(const narrower *work, const lowered *node) {
    const scheme_read *read = site_find(work->spot.site, node);
    return read && (read->kind == READ_HERE ||
                    (read->kind == READ_NEAR && read->offset[0] == work->spot.site->high[0]));
}

/* Whether the node is known before the cell's symbol is. */
static bool is_settled(const narrower *work, const lowered *node) {
    const scheme_read *read = site_find(work->spot.site, node);
    if (!(node->uses & USES_CELLS))
        return true;
    if (read)
        return (read->kind == READ_NEAR || (read->kind == READ_PART && read->part->kind != PART_KEPT)) &&
               read->offset[0] < work->spot.site->high[0];
    bool settled = !node->inner && !(node->set && node->set->uses & USES_CELLS);
    for (size_t k = 0; k < node->count; k++)
        settled = settled && is_settled(work, node->operands[k]);
    return settled;
}

/* If the terms add up to the symbol minus something settled, or to the opposite, gives that something. */
static bool isolate(narrower *work, const lowered *node, bool compares, snippet *other, bool *negative) {
    program *code = work->sweep->code;
    term_list terms = {0}, rest = {0};
    size_t found = 0;
    linear_split(code->ctx, &code->book->pool, node, compares, &terms);
    for (size_t k = 0; k < terms.count; k++)
        if (is_current(work, terms.at[k].node) && !terms.at[k].factor_count)
            found++, *negative = terms.at[k].negative;
        else if (!is_settled(work, terms.at[k].node) ||
                 !POOL_PUSH(code->ctx, &code->book->pool, &rest, terms.at[k]))
            return false;
    for (size_t k = 0; found && k < rest.count; k++)
        rest.at[k].negative ^= !*negative;
    bool alone = rest.count == 1 && !rest.at[0].negative && !rest.at[0].factor_count;
    if (found != 1 || (alone && !snippet_is_integer(translate(&work->spot.here, rest.at[0].node))))
        return false;
    *other = snippet_as(code, linear_sum(&work->spot.here, &rest), SORT_NUMBER);
    return true;
}

static bool limit(narrower *work, operation op, snippet bound) {
    program *code = work->sweep->code;
    symbol_range *range = work->range;
    bool strict = !order_satisfies(op, 0);
    if (op == OP_UNEQUAL) {
        bool fresh = !range->hole;
        range->hole = range->names[1];
        WRITE(code, "$1 = $2", range->hole, bound.text);
        return fresh;
    }
    if (!order_satisfies(op, -1))
        WRITE(code, "$1 = max($1, $2)", range->low.text, snippet_with(code, OP_ADD, bound, strict).text);
    if (!order_satisfies(op, 1))
        WRITE(code, "$1 = min($1, $2)", range->high.text,
              snippet_with(code, OP_SUBTRACT, bound, strict).text);
    range->narrowed = true;
    return true;
}

static bool narrow_comparison(narrower *work, const lowered *node, operation op) {
    program *code = work->sweep->code;
    const translation *here = &work->spot.here;
    const lowered *left = node->operands[0], *right = node->operands[1];
    snippet other;
    bool negative = false;
    if (isolate(work, node, true, &other, &negative))
        return limit(work, negative ? comparison_mirrored(op) : op, other);
    if (lowered_is_operation(left, OP_ABS) && !order_satisfies(op, 1) && is_settled(work, right) &&
        isolate(work, left->operands[0], false, &other, &negative)) {
        snippet radius = snippet_with(code, OP_SUBTRACT, translate(here, right), op == OP_LESS);
        limit(work, OP_AT_LEAST, snippet_operation(code, OP_SUBTRACT, other, radius));
        return limit(work, OP_AT_MOST, snippet_operation(code, OP_ADD, other, radius)) && op != OP_EQUAL;
    }
    if (op == OP_EQUAL && lowered_is_operation(left, OP_REMAINDER) && is_current(work, left->operands[0]) &&
        is_settled(work, left->operands[1]) && right->kind == LOWERED_CONSTANT &&
        value_equal(right->constant, value_of_integer(0))) {
        work->range->narrowed = true;
        WRITE(code, "if $2 <= 1 << 31: $1 = max($1, $2)", work->range->stride = work->range->names[0],
              translate_as(here, left->operands[1], SORT_NUMBER).text);
    }
    return false;
}

/* Narrows to where the node is true, or false. Returns whether that is all that it asks. */
static bool narrow(narrower *work, const lowered *node, bool wanted) {
    program *code = work->sweep->code;
    if (node->kind == LOWERED_NOT)
        return narrow(work, node->operands[0], !wanted);
    if (lowered_compares(node) && !site_find(work->spot.site, node))
        return narrow_comparison(work, node, wanted ? node->op : comparison_negated(node->op));
    if (node->kind != LOWERED_AND && node->kind != LOWERED_OR)
        return false;
    bool all = (node->kind == LOWERED_AND) == wanted, exact = true;
    int depth = code->depth;
    for (size_t k = 0; k < node->count; k++) {
        if (all || k + 1 == node->count) {
            exact &= narrow(work, node->operands[k], wanted);
        } else if (is_settled(work, node->operands[k])) {
            WRITE(code, wanted ? "if not $1 {" : "if $1 {",
                  translate_as(&work->spot.here, node->operands[k], SORT_TRUTH).text);
        } else {
            exact = false;
            break;
        }
    }
    program_close(code, depth);
    return exact;
}

static symbol_range narrow_all(sweep_writer *sweep, bool linked, symbol_range range) {
    program *code = sweep->code;
    narrower work = {sweep, .range = &range};
    range.exact = sweep->ranged && !sweep->board;
    for (size_t k = 0; k < sweep->plan->rules.count && sweep->ranged && !sweep->board; k++) {
        const scheme_site *site = sweep->plan->rules.at[k];
        if (!site_is_due(sweep, site, linked))
            continue;
        if (site->turn->statement->filter || (site->turn->statement->loop_count && !site->turn->unrolled)) {
            range.exact = false;
            continue;
        }
        WRITE(code, "if $1 {", site_begin(sweep, site, &work.spot).text);
        range.exact &= narrow(&work, site->node, !site->forbidden) && !site->loose;
        WRITE(code, "}");
    }
    return range;
}

symbol_range symbols_preview(sweep_writer *sweep, bool linked) {
    program_detour detour;
    program_begin(sweep->code, &detour);
    symbol_range range =
        narrow_all(sweep, linked, (symbol_range){.low.text = "", .high.text = "", .names = {"", ""}});
    text_clear(&detour.lines);
    program_end(sweep->code, &detour);
    return range;
}

symbol_range symbols_narrow(sweep_writer *sweep, bool linked, const symbol_range *outer) {
    program *code = sweep->code;
    symbol_range range = {outer ? outer->low : sweep->first, .high = outer ? outer->high : sweep->last};
    symbol_range seen = symbols_preview(sweep, linked);
    range.exact = seen.exact;
    if (!seen.narrowed && !seen.hole)
        return range;
    const char *low = program_name(code, "low"), *high = program_name(code, "high");
    const char *spacing = program_name(code, "spacing"), *hole = program_name(code, "hole");
    WRITE(code, "int $1 = $2\nint $3 = $4\nint $5 = 1\nint $6 = LARGEST", low, range.low.text, high,
          range.high.text, spacing, hole);
    range.low = snippet_number(low);
    range.high = snippet_number(high);
    range.names[0] = spacing;
    range.names[1] = hole;
    range = narrow_all(sweep, linked, range);
    if (range.stride)
        WRITE(code, "if $1 <= $3: $1 = plus($1, modulo(-$1, $2))", low, spacing, high);
    return range;
}

void symbols_reserve(sweep_writer *sweep) {
    program *code = sweep->code;
    for (size_t k = 0; k < sweep->plan->rules.count && !code->model->wrap_rows; k++) {
        const scheme_site *site = sweep->plan->rules.at[k];
        const lowered *node = site->node;
        if (site->when != SITE_CELL || site->forbidden || !lowered_is_operation(node, OP_EQUAL) ||
            node->operands[0]->kind != LOWERED_CELL || node->operands[1]->uses ||
            site->turn->statement->loop_count || site->turn->statement->filter)
            continue;
        translation here = {.code = code};
        snippet index = translate(&here, site->at->first[0]), wanted = translate(&here, node->operands[1]);
        if (!snippet_may_stop(wanted))
            WRITE(code, "if $1 and $2 and $3: continue",
                  snippet_operation(code, OP_EQUAL, sweep->symbol, wanted).text,
                  snippet_operation(code, OP_LESS, sweep->at[0], index).text,
                  snippet_operation(code, OP_AT_MOST, index, sweep->size[0]).text);
    }
}

void symbols_open(sweep_writer *sweep, const symbol_range *range) {
    program *code = sweep->code;
    const char *open = sweep_is_open(sweep, sweep->at).text;
    sweep->symbol.text = program_name(code, "x");
    if (sweep->ranged) {
        WRITE(code, "for $1 in $2..($5 ? $3 : $2) by $4 {", sweep->symbol.text,
              (range ? range->low : sweep->first).text, (range ? range->high : sweep->last).text,
              range && range->stride ? range->stride : "1", open);
        sweep->choice =
            snippet_variable(FILL(code, "($1 - $2)", sweep->symbol.text, sweep->first.text), 0, LARGEST_SIDE);
        return;
    }
    sweep->choice = snippet_variable(program_name(code, "choice"), 0, LARGEST_SIDE);
    if (sweep->plan->tiles.count)
        WRITE(code, "for $1 in 0..SHAPES {\nint $2 = shape_name[$1]", sweep->choice.text, sweep->symbol.text);
    else
        WRITE(code, "for $1 in 0..($5 ? $2 - 1 : 0) {\nint $3 = $4[$1]", sweep->choice.text,
              sweep->symbol_count.text, sweep->symbol.text, sweep->symbol_list, open);
}
