/* If the state is one total that never falls and must stay below a modest bound, a plain array serves. Where
 * the cell's effect is linear in its symbol, as with a number of copies of an item, the symbols are not tried
 * one by one: an unlimited supply is one rising pass, and a limited one is split into powers of 2, or
 * subtracted. */
#include "emit/cells/writer.h"

static const char copies[] = "if $2 > $1 and $2 - $1 > 3 {\n"
                             "int offset = $3\n"
                             "int each = minus($4, offset)\n"
                             "int worth = minus($6, $5)\n"
                             "int most = $2 - $1\n"
                             "if offset < 0 or each < 0: return 0\n"
                             "if each > 0 and ($7 or most >= capacity / each) {\n"
                             "for t in 0..capacity - offset: grown[t + offset] = $8\n";

static const char unlimited[] = "if most >= capacity / each {\n"
                                "for t in each..capacity: grown[t] = merge(grown[t], $1)\n"
                                "} else {\n";

static const char split[] = "int batch = 1\n"
                            "while most > 0 {\n"
                            "for t in capacity..batch * each by -1 {\n"
                            "grown[t] = merge(grown[t], gain(grown[t - batch * each], times(batch, worth)))\n"
                            "}\n"
                            "most -= batch\n"
                            "batch = min(2 * batch, most)\n"
                            "}";

static const char subtracted[] =
    "for t in each..capacity: grown[t] = add(grown[t], grown[t - each])\n"
    "int excess = (most + 1) * each\n"
    "for t in capacity..excess by -1: grown[t] = subtract(grown[t], grown[t - excess])";

static bool is_affine(const lowered *node) {
    if (!(node->uses & USES_CELLS) || node->kind == LOWERED_CELL)
        return true;
    bool sum = lowered_is_operation(node, OP_ADD) || lowered_is_operation(node, OP_SUBTRACT);
    return (sum || (lowered_is_operation(node, OP_MULTIPLY) &&
                    !(node->operands[0]->uses & node->operands[1]->uses & USES_CELLS))) &&
           is_affine(node->operands[0]) && is_affine(node->operands[1]);
}

static bool shares_are_affine(const share_list *shares) {
    for (size_t k = 0; k < shares->count; k++) {
        const scheme_share *share = &shares->at[k];
        if (share->site ? !share->site->valued || !is_affine(share->site->node)
                        : share->term.node->fold != FOLD_SUM)
            return false;
    }
    return true;
}

static void write_copies(sweep_writer *sweep, const scheme_part *total, const symbol_range *range) {
    program *code = sweep->code;
    bool best = code->amounts & AMOUNT_BEST, weighs = false, modular = code->numbers == NUMBERS_MODULAR;
    for (size_t k = 0; k < sweep->plan->weights.count; k++)
        weighs |= sweep->plan->weights.at[k]->when != SITE_END;
    if (!range->exact || range->hole || range->stride || weighs || code->amounts == AMOUNT_MEAN ||
        !shares_are_affine(&total->shares) || !shares_are_affine(&sweep->plan->gains) ||
        (sweep->symbol_count.constant && sweep->symbol_count.least <= 4))
        return;
    snippet added[2], gained[2];
    for (int k = 0; k < 2; k++) {
        sweep->symbol.text = FILL(code, k ? "($1 + 1)" : "$1", range->low.text);
        added[k] = shares_sum(sweep, &total->shares, false, false);
        gained[k] = shares_sum(sweep, &sweep->plan->gains, false, false);
    }
    WRITE(code, copies, range->low.text, range->high.text, added[0].text, added[1].text, gained[0].text,
          gained[1].text, best || modular ? "1" : "0", amount_gain(code, "packed[t]", gained[0]));
    WRITE(code, unlimited, amount_gain(code, "grown[t - each]", snippet_number("worth")));
    program_write(code, best ? split : (modular ? subtracted : ""));
    WRITE(code, "}\ntop = capacity\nswap(packed, grown)\ncontinue\n}\n}");
}

static const scheme_test *capacity_of(const sweep_writer *sweep) {
    const scheme *plan = sweep->plan;
    if (sweep->board || sweep->slot_count != 1 || plan->parts.count != 2 ||
        plan->parts.at[1]->kind != PART_TOTAL)
        return NULL;
    for (size_t k = 0; k < plan->sites.count; k++)
        if (plan->sites.at[k]->linked)
            return NULL;
    return part_upper_bound(plan->parts.at[1]);
}

bool knapsack_define(sweep_writer *sweep) {
    program *code = sweep->code;
    const scheme_test *test = capacity_of(sweep);
    if (!test || code->numbers & NUMBERS_RATIONAL)
        return false;
    const scheme_part *total = sweep->slots[0].part;
    program_detour detour;
    program_begin(code, &detour);
    WRITE(code,
          "# Fills all the cells, with packed[t] for the total t. It gives 0 if the total may fall, or the "
          "array would be too long.\n"
          "def int pack() {\n"
          "int capacity = $1\n"
          "if capacity < 0 or capacity > 4000000 or $2 > 1000000: return 0\n"
          "amount packed[capacity + 1] = NONE\n"
          "amount grown[capacity + 1] = NONE\n"
          "packed[0] = UNIT\n"
          "int top = 0\n"
          "for i in 1..$2 {\n"
          "for t in 0..top: grown[t] = NONE",
          test_bound(sweep, test).text, sweep->size[0].text);
    symbol_range range = symbols_narrow(sweep, false, NULL);
    write_copies(sweep, total, &range);
    WRITE(code, "int old_top = top");
    symbols_open(sweep, &range);
    write_rules(sweep, false);
    WRITE(code, "int added = $1\nif added < 0: return 0\nif added > capacity: continue",
          shares_sum(sweep, &total->shares, false, false).text);
    const char *from =
        amount_weigh(code, "packed[t]", snippet_keep(code, "factor", sweep_weight(sweep, false)));
    from = amount_gain(
        code, from,
        snippet_keep(code, "bonus",
                     shares_sum(sweep, &sweep->plan->gains, false, code->amounts == AMOUNT_MEAN)));
    WRITE(code,
          "int highest = min(old_top, capacity - added)\n"
          "for t in 0..highest: grown[t + added] = merge(grown[t + added], $1)\n"
          "top = max(top, highest + added)\n"
          "}\n"
          "swap(packed, grown)\n"
          "}\n"
          "clear(dp)\n"
          "clear($2)\n"
          "for t in 0..top {\n"
          "if is_none(packed[t]): continue\n"
          "push(dp, packed[t])\n"
          "push($2, t)\n"
          "}\n"
          "return 1",
          from, sweep->slots[0].list);
    program_end(code, &detour);
    return true;
}
