/* step() fills one cell. What depends on the symbol alone is worked out before the loop over the states. */
#include "emit/cells/writer.h"

static const char spreader[] = "# Merges the amount into each leaf from `low` to `high`, through the few "
                               "nodes of a segment tree above them.\n"
                               "def void spread(int low, int high, amount some) {\n"
                               "if low > high: return\n"
                               "low += $1 - $2\n"
                               "high += $1 - $2 + 1\n"
                               "while low < high {\n"
                               "if low % 2 == 1: tree[low] = merge(tree[low], some)\n"
                               "if high % 2 == 1: tree[high - 1] = merge(tree[high - 1], some)\n"
                               "low = (low + 1) / 2\n"
                               "high = high / 2\n"
                               "}\n"
                               "}";

static const char dominance[] =
    "# A state is of no use beside one that differs only in having a safer $5, and is as good.\n"
    "if 2 * len(after) > 3 * survivors {\n"
    "int ranked[]\n"
    "int rank_keys[]\n"
    "for id in 0..len(after) - 1 {\n"
    "push(ranked, id)\n"
    "push(rank_keys, $1following[id][$2])\n"
    "}\n"
    "sort_by(ranked, rank_keys)\n"
    "table groups[$3]\n"
    "amount leaders[]\n"
    "survivors = 0\n"
    "for k in 0..len(ranked) - 1 {\n"
    "int id = ranked[k]\n"
    "int group = intern(groups, $4)\n"
    "if group == len(leaders): push(leaders, NONE)\n"
    "if merge(leaders[group], after[id]) == leaders[group]: after[id] = NONE\n"
    "leaders[group] = merge(leaders[group], after[id])\n"
    "survivors += after[id] != NONE\n"
    "}\n"
    "if 8 * survivors > 7 * len(after): survivors *= 4  # it did not pay, so wait longer\n"
    "}";

static const char grouper[] =
    "# States that have used the same symbols are chained, and then listed together.\n"
    "table sets[1]\n"
    "int chain_head[]\n"
    "int chain_next[len(after)]\n"
    "for id in 0..len(after) - 1 {\n"
    "int chain = intern(sets, following[id][$1])\n"
    "if chain == len(chain_head): push(chain_head, -1)\n"
    "chain_next[id] = chain_head[chain]\n"
    "chain_head[chain] = id\n"
    "}\n"
    "for chain in 0..len(chain_head) - 1: while chain_head[chain] >= 0 {\n"
    "int id = chain_head[chain]\n"
    "chain_head[chain] = chain_next[id]";

static const char rescaler[] =
    "# An average is the same in any unit of weight, so the weights are kept near 1.\n"
    "number whole_weight = ZERO\n"
    "for id in 0..($2 % 16 == 0 ? len(dp) - 1 : -1): whole_weight = add(whole_weight, dp[id]$1)\n"
    "if is_huge(whole_weight) {\n"
    "number unit = unit_near(whole_weight)\n"
    "for id in 0..len(dp) - 1: dp[id] = weigh(dp[id], unit)\n"
    "}";

const char *for_slots(sweep_writer *sweep, const char *form, const char *between) {
    program *code = sweep->code;
    phrase_list lines = {0};
    for (size_t k = 0; k < sweep->slot_count; k++)
        phrase_push(
            code->book, &lines,
            FILL(code, form, sweep->slots[k].name, sweep->slots[k].list, program_integer(code, (int64_t)k)));
    return lines.count ? phrase_join(code->book, &lines, between) : *between == ',' ? "0" : "";
}

void states_open(sweep_writer *sweep) {
    WRITE(sweep->code, "for id in 0..len(dp) - 1 {\n$1", for_slots(sweep, "int $1 = $2[id]", "\n"));
}

/* What the symbol alone brings. */
typedef struct {
    snippet weight, gain;
} symbol_effect;

static symbol_effect write_effect(sweep_writer *sweep) {
    program *code = sweep->code;
    for (size_t k = 0; k < sweep->plan->parts.count; k++)
        if (sweep->plan->parts.at[k]->kind == PART_TOTAL)
            sweep->parts[k].share = snippet_keep(
                code, "added", shares_sum(sweep, &sweep->plan->parts.at[k]->shares, false, false));
    snippet weight = snippet_keep(code, "factor", sweep_weight(sweep, false));
    return (symbol_effect){
        weight, snippet_keep(code, "bonus",
                             shares_sum(sweep, &sweep->plan->gains, false, code->amounts == AMOUNT_MEAN))};
}

static symbol_effect write_choice(sweep_writer *sweep) {
    if (sweep->board)
        board_write_choice(sweep);
    write_rules(sweep, false);
    return write_effect(sweep);
}

static void write_arrival(sweep_writer *sweep, symbol_effect effect, const char *from, bool linked) {
    program *code = sweep->code;
    const scheme *plan = sweep->plan;
    if (sweep->board)
        board_write_clashes(sweep);
    if (linked)
        write_rules(sweep, true);
    phrase_list key = {0};
    for (const state_slot *slot = sweep->slots; slot < sweep->slots + sweep->slot_count; slot++) {
        write_part(sweep, slot->part);
        phrase_push(code->book, &key, slot->age > 1 ? slot[-1].name : part_of(sweep, slot->part)->now.text);
    }
    snippet weight = snippet_keep(code, "link_factor", sweep_weight(sweep, true));
    if (!weight.constant && code->amounts == AMOUNT_SUM)
        WRITE(code, "if is_zero($1): continue", snippet_as(code, weight, SORT_EXACT).text);
    snippet gain = snippet_operation(code, OP_ADD, effect.gain,
                                     shares_sum(sweep, &plan->gains, true, code->amounts == AMOUNT_MEAN));
    from = amount_gain(code, amount_weigh(code, amount_weigh(code, from, effect.weight), weight), gain);
    WRITE(code,
          "amount reached = $2\n"
          "int to = intern(following, $1)\n"
          "if to == len(after) {\n"
          "push(after, reached)\n"
          "} else {\n"
          "after[to] = merge(after[to], reached)\n"
          "}",
          key.count ? phrase_join(code->book, &key, ", ") : "0", from);
}

/* Whether the state is the last cell, and all that links it to the next is a range of symbols. */
static bool spreads(const sweep_writer *sweep, const symbol_range *range) {
    bool plain = range->exact && !range->stride && (range->narrowed || range->hole) &&
                 sweep->slot_count == 1 && sweep->plan->parts.count == 1 &&
                 !(sweep->symbol_count.constant && sweep->symbol_count.least < 10);
    for (size_t k = 0; k < sweep->plan->sites.count; k++)
        plain = plain && !(sweep->plan->sites.at[k]->linked &&
                           (sweep->plan->sites.at[k]->valued || sweep->plan->sites.at[k]->inner));
    return plain;
}

static void write_spreading(sweep_writer *sweep, const symbol_range *outer) {
    program *code = sweep->code;
    DEFINE(code, spreader, sweep->symbol_count.text, sweep->first.text);
    WRITE(code, "amount tree[2 * $1] = NONE", sweep->symbol_count.text);
    states_open(sweep);
    symbol_range range = symbols_narrow(sweep, true, outer);
    WRITE(code,
          range.hole ? "spread($1, min($2, $3 - 1), dp[id])\nif $3 < $2: spread(max($1, $3 + 1), $2, dp[id])"
                     : "spread($1, $2, dp[id])",
          range.low.text, range.high.text, range.hole);
    WRITE(code, "}\nfor k in 2..2 * $1 - 1: tree[k] = merge(tree[k], tree[k / 2])", sweep->symbol_count.text);
    symbols_open(sweep, outer);
    const char *leaf = FILL(code, "tree[$1 + $2]", sweep->symbol_count.text, sweep->choice.text);
    WRITE(code, "if is_none($1): continue", leaf);
    write_arrival(sweep, write_choice(sweep), leaf, false);
}

/* If no symbol may come twice, only the bits of those that are still free are tried. */
static void write_unused(sweep_writer *sweep, const symbol_range *outer) {
    program *code = sweep->code;
    const char *fitting = program_name(code, "fitting"), *untried = program_name(code, "untried");
    int depth = code->depth;
    WRITE(code, "int $1 = 0  # a bit for each symbol that the cell may take", fitting);
    symbols_open(sweep, outer);
    write_rules(sweep, false);
    symbols_reserve(sweep);
    WRITE(code, "$1 |= 1 << $2", fitting, sweep->choice.text);
    program_close(code, depth);
    states_open(sweep);
    sweep->choice.text = program_name(code, "choice");
    WRITE(code, "int $1 = $2 & ~$3\nwhile $1 != 0 {\nint $4 = lowest_bit($1)\n$1 &= $1 - 1", untried, fitting,
          sweep_old(sweep, sweep->used, 1).text, sweep->choice.text);
    sweep->symbol = snippet_keep(code, "x", sweep_symbol(sweep, sweep->choice));
    write_arrival(sweep, write_effect(sweep), "dp[id]", true);
}

/* The slot of a total that is only required to stay on one side of some bounds, or SIZE_MAX. */
static size_t one_sided(const sweep_writer *sweep, int *unsafe) {
    for (size_t k = 0; k < sweep->slot_count && sweep->code->amounts & AMOUNT_BEST; k++) {
        const scheme_part *part = sweep->slots[k].part;
        for (*unsafe = -1; *unsafe <= 1 && part->kind == PART_TOTAL && !part->untested; *unsafe += 2) {
            bool fits = true;
            for (size_t test = 0; test < part->tests.count; test++)
                fits = fits && part->tests.at[test].required &&
                       order_satisfies(part->tests.at[test].op, -*unsafe) &&
                       !order_satisfies(part->tests.at[test].op, *unsafe);
            if (fits)
                return k;
        }
    }
    return SIZE_MAX;
}

static void write_dominance(sweep_writer *sweep) {
    program *code = sweep->code;
    int unsafe = 0;
    size_t slot = one_sided(sweep, &unsafe);
    if (slot == SIZE_MAX)
        return;
    const char *others = "0";
    for (size_t k = 0; k < sweep->slot_count; k++)
        others = k == slot ? others : phrase(code->book, "%s, following[id][%zu]", others, k);
    DEFINE(code, "int survivors = 0");
    WRITE(code, "if len(dp) == 1: survivors = 0");
    WRITE(code, dominance, unsafe > 0 ? "" : "~", program_integer(code, (int64_t)slot),
          program_integer(code, (int64_t)sweep->slot_count), others, "total");
}

/* The new states become the old ones, in an order in which neighbours lead to the same or to nearby states.
 */
static void write_handover(sweep_writer *sweep) {
    program *code = sweep->code;
    WRITE(code, "clear(dp)\n$1", for_slots(sweep, "clear($2)", "\n"));
    if (sweep->used && sweep->slot_count > 1)
        WRITE(code, grouper, program_integer(code, (int64_t)part_of(sweep, sweep->used)->first_slot));
    else
        WRITE(code, "for place in 0..key_places(following) - 1 {\nint id = key_at(following, place)");
    WRITE(code, "if id < 0 or is_none(after[id]): continue\npush(dp, after[id])\n$1\n}",
          for_slots(sweep, "push($2, following[id][$3])", "\n"));
}

void step_define(sweep_writer *sweep) {
    program *code = sweep->code;
    program_detour detour;
    program_begin(code, &detour);
    WRITE(code, sweep->board ? "# Fills cell (i, j).\ndef void step(int i, int j) {"
                             : "# Fills cell i.\ndef void step(int i) {");
    bounds_begin_step(sweep);
    WRITE(code, "table following[$1]\namount after[]",
          program_integer(code, (int64_t)MAX(sweep->slot_count, 1U)));
    symbol_range outer = symbols_narrow(sweep, false, NULL), seen = symbols_preview(sweep, true);
    if (spreads(sweep, &seen)) {
        write_spreading(sweep, &outer);
    } else if (sweep->used) {
        write_unused(sweep, &outer);
    } else if (seen.narrowed) {
        states_open(sweep);
        symbol_range range = symbols_narrow(sweep, true, &outer);
        symbols_open(sweep, &range);
        write_arrival(sweep, write_choice(sweep), "dp[id]", true);
    } else {
        symbols_open(sweep, &outer);
        symbol_effect effect = write_choice(sweep);
        states_open(sweep);
        write_arrival(sweep, effect, "dp[id]", true);
    }
    program_close(code, 1);
    write_dominance(sweep);
    write_handover(sweep);
    if (code->model->goal.kind == GOAL_AVERAGE && code->numbers == NUMBERS_DECIMAL && !code->python)
        WRITE(code, rescaler, code->amounts == AMOUNT_MEAN ? ".weight" : "", sweep->left.text);
    program_end(code, &detour);
}
