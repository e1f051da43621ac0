/* Rules that each bound the count of one symbol. The symbols take their cells in turn, by binomials. */
#include "emit/amount.h"
#include "emit/shortcut/read/summation.h"
#include "emit/shortcut/shortcut.h"

typedef struct {
    const claim *stated;
    relation_list bounds;
    int64_t scales[MOST_RELATIONS];
} quota;

static bool read_quota(const survey *of, const claim *one, quota *found, bool *pinned) {
    const lowered *count = one->rule->read_count ? one->rule->reads[0] : NULL, *sought = counted_value(count);
    *found = (quota){.stated = one};
    if (one->rule->indices || !sought || sought->uses & USES_CELLS ||
        !survey_is_whole(of, count, FOLD_COUNT) ||
        !relations_add(of->code, &found->bounds, one->rule->condition, one->truth))
        return false;
    for (size_t k = 0; k < one->rule->read_count; k++)
        if (!same_atom(of->code, one->rule->reads[k], count))
            return false;
    *pinned &= found->bounds.count == 2 && relations_pin(of->code, &found->bounds, 0);
    for (size_t k = 0; k < found->bounds.count; k++) {
        found->scales[k] = affine_take(of->code, &found->bounds.at[k], count);
        if (!found->scales[k] || affine_uses(found->bounds.at[k]) & USES_CELLS)
            return false;
    }
    return true;
}

static void write_quota(survey *of, const quota *own, value_sort sort) {
    program *code = of->code;
    translation here = of->here;
    value_set symbols = lowered_symbols(code->ctx, &code->book->pool, code->model);
    snippet ends[2] = {snippet_integer(code, 0), of->cells};
    int depth = code->depth;
    translate_loops(&here, own->stated->repeats);
    snippet symbol =
        snippet_keep(code, "symbol", translate(&here, counted_value(own->stated->rule->reads[0])));
    bool same = own->bounds.count == 2 && own->scales[0] * own->scales[1] == -1 &&
                relations_pin(code, &own->bounds, 0);
    if (same)
        ends[0] = ends[1] =
            snippet_keep(code, "wanted", affine_bound(&here, own->scales[0], own->bounds.at[0]));
    for (size_t k = 0; !same && k < own->bounds.count; k++)
        affine_narrow(&here, own->scales[k], own->bounds.at[k], ends);
    if (symbol.sort == SORT_MIXED && sort == SORT_CHARACTER)
        program_refuse(code, own->stated->rule->condition->where, "it may be a number or a name");
    WRITE(code, "if $1 {\nlimit_count($2, $3, $4)\n} else if $3 > 0 or $4 < 0 {\npossible = 0\n}",
          translate_member(&here, &symbol, &symbols).text, snippet_as(code, symbol, sort).text, ends[0].text,
          ends[1].text);
    program_close(code, depth);
}

static const char limit_count[] = "def void limit_count(int code, int low, int high) {\n"
                                  "int id = intern(limited, code)\n"
                                  "if id == len(fewest) {\n"
                                  "push(fewest, 0)\n"
                                  "push(greatest, LARGEST)\n"
                                  "}\n"
                                  "fewest[id] = max(fewest[id], low)\n"
                                  "greatest[id] = min(greatest[id], high)\n"
                                  "}";

static const char with_fixed_counts[] = "number count = ONE\n"
                                        "int left = $1\n"
                                        "for id in 0..len(limited) - 1 {\n"
                                        "if fewest[id] > min(greatest[id], left): possible = 0\n"
                                        "if possible == 0: break\n"
                                        "count = multiply(count, binomial(left, fewest[id]))\n"
                                        "left -= fewest[id]\n"
                                        "}\n"
                                        "count = multiply(count, raised(whole($2 - len(limited)), left))\n"
                                        "if possible != 0 {";

static const char with_ranges[] =
    "if possible != 0 {\n"
    "number ways[$1 + 1] = ZERO  # the words of each length over the symbols so far\n"
    "for size in 0..$1: ways[size] = raised(whole($2 - len(limited)), size)\n"
    "for id in 0..len(limited) - 1 {\n"
    "for size in $1..0 by -1 {\n"
    "number sum = ZERO\n"
    "for own in fewest[id]..min(greatest[id], size): sum = add(sum, multiply(binomial(size, own), ways[size "
    "- own]))\n"
    "ways[size] = sum\n"
    "}\n"
    "}";

bool emit_multinomial(program *code) {
    survey *of = code->numbers & NUMBERS_RATIONAL || !model_only_counts(code->model)
                     ? NULL
                     : survey_sequence(code, FAR_SIZE);
    quota *quotas = of ? book_new(code->book, of->rule_count + 1, sizeof *quotas) : NULL;
    if (!quotas || !of->rule_count)
        return false;
    bool pinned = true, grows = !of->listed_count, named = false, numbered = of->is_range;
    for (size_t k = 0; k < of->rule_count; k++) {
        if (!read_quota(of, &of->rules[k], &quotas[k], &pinned))
            return false;
        grows |= !expr_is_known(code->model, code->given, of->rules[k].rule->condition->syntax);
    }
    for (size_t k = 0; k < of->listed_count; k++)
        *(of->listed[k].named ? &named : &numbered) = true;
    if (!grows) /* it is a finite automaton */
        return false;
    program_tell(code,
                 "Each symbol whose count is limited chooses its cells in turn, by a binomial. The other "
                 "symbols fill the rest freely.");
    DEFINE(code, limit_count);
    WRITE(code, "table limited[1]\nint fewest[]\nint greatest[]\nint possible = 1");
    for (size_t k = 0; k < of->rule_count; k++)
        write_quota(of, &quotas[k], !named ? SORT_NUMBER : numbered ? SORT_MIXED : SORT_CHARACTER);
    summation sum = {.of = of};
    summation_begin(&sum);
    WRITE(code, pinned ? with_fixed_counts : with_ranges, of->cells.text, of->symbols.text);
    return summation_end(&sum, pinned ? "count" : FILL(code, "ways[$1]", of->cells.text));
}
