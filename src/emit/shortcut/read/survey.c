#include "emit/shortcut/read/survey.h"

#include "algebra/crt.h"
#include "emit/amount.h"
#include "emit/input.h"

/* Whether it uses a `let` with an index, which can make a rule be skipped without being read. */
static bool names_definition(const lowered *node) {
    if (!node || !(node->uses & USES_CELLS))
        return false;
    bool found = node->kind == LOWERED_AT || (node->inner && names_definition(node->inner->condition));
    for (size_t k = 0; k < node->count && !found; k++)
        found = names_definition(node->operands[k]);
    for (size_t k = 0; node->set && node->set->array == SIZE_MAX && k < node->set->count * node->set->width;
         k++)
        found |= names_definition(node->set->items[k].first) || names_definition(node->set->items[k].last);
    return found;
}

static bool list_claims(const rule_form *forms, size_t count, claim *claims) {
    for (size_t k = 0; k < count; k++) {
        if (k == MOST_CLAIMS || names_definition(lowered_of(forms[k].condition)))
            return false;
        claims[k] = (claim){rule_lowered(&forms[k]), forms[k].statement, .truth = !forms[k].forbidden};
    }
    return true;
}

bool survey_has_prime(const survey *of) {
    return !of->code->reads_modulus && of->code->modulus != EXACT && word_is_prime(of->code->modulus);
}

survey *survey_model(program *code, family wanted) {
    const model *parsed = code->model;
    /* Under a modulus, a count of 0 does not tell that there is no outcome. */
    bool asks_if_none = parsed->goal.kind && (parsed->otherwise.number || parsed->otherwise.text);
    if (parsed->family != wanted || parsed->on_graph || parsed->wrap_rows || parsed->wrap_columns ||
        parsed->merging.source || parsed->statistic || parsed->definitions.count ||
        goal_is_best(&parsed->goal) || (asks_if_none && code->numbers == NUMBERS_MODULAR) ||
        names_definition(lowered_of(parsed->goal.expression)))
        return NULL;
    survey *of = book_new(code->book, 1, sizeof *of);
    if (!of || !list_claims(parsed->rules.at, parsed->rules.count, of->rules) ||
        !list_claims(parsed->weights.at, parsed->weights.count, of->weights))
        return NULL;
    of->code = code;
    of->here = (translation){code, .row = snippet_variable("i", 1, FAR_SIZE)};
    of->rule_count = parsed->rules.count;
    of->weight_count = parsed->weights.count;
    amount_allow_subtraction(code);
    if (code->numbers == NUMBERS_MODULAR && !survey_has_prime(of))
        DEFINE(code, "macro binomial(n, k) = general_binomial(n, k)");
    emit_read_input(code, SIZE_MAX);
    return context_ok(code->ctx) ? of : NULL;
}

static snippet check_size(program *code, snippet size, const char *wish, int64_t largest) {
    size = snippet_keep(code, wish, size);
    snippet fits = snippet_within(code, size, snippet_integer(code, 0), snippet_integer(code, largest));
    WRITE(code, "if $1: stop(\"a size is out of range\")", snippet_not(code, fits).text);
    return size.constant && size.least >= 0 && size.most <= largest ? size
                                                                    : snippet_variable(size.text, 0, largest);
}

snippet survey_size(survey *of, const expr *size, const char *wish, int64_t largest) {
    const lowered *node = lowered_of(size);
    snippet checked = check_size(of->code, translate_fixed(of->code, size), wish, largest);
    if (node->kind == LOWERED_PARAMETER && !checked.constant && of->code->parameters[node->index].text)
        of->code->parameters[node->index] = checked;
    return checked;
}

static bool list_symbols(survey *of, const value_set *set) {
    for (size_t k = 0; k < set->count; k++)
        if (!translate_listing(&of->here, &set->items[k], of->listed, &of->listed_count, MOST_LISTED))
            return false;
    return true;
}

survey *survey_sequence(program *code, int64_t largest) {
    survey *of = code->model->blocked.count ? NULL : survey_model(code, FAMILY_SEQUENCE);
    if (!of)
        return NULL;
    value_set set = lowered_symbols(code->ctx, &code->book->pool, code->model);
    of->cells = survey_size(of, code->model->rows, "length", largest);
    of->here.row = snippet_between("i", snippet_integer(code, 1), of->cells);
    of->length = affine_of(code, lowered_of(code->model->rows));
    if (!list_symbols(of, &set))
        of->listed_count = 0;
    of->symbols = snippet_integer(code, (int64_t)of->listed_count);
    if (set.count == 1 && set.items->last) {
        of->first = affine_of(code, set.items->first);
        of->last = affine_of(code, set.items->last);
        affine count = affine_shift(code, affine_add(code, of->last, -1, of->first), 1);
        if (count.lost)
            return NULL;
        of->is_range = true;
        of->symbols = affine_equal(code, count, of->length)
                          ? of->cells
                          : check_size(code, snippet_with(code, OP_MAX, affine_write(&of->here, count), 0),
                                       "symbols", largest);
    }
    return context_ok(code->ctx) && (of->is_range || of->listed_count) && !of->length.lost ? of : NULL;
}

bool survey_is_covered(const survey *of) {
    bool all = context_ok(of->code->ctx);
    for (size_t k = 0; k < MAX(of->rule_count, of->weight_count); k++)
        all &= (k >= of->rule_count || of->rules[k].covered) &&
               (k >= of->weight_count || of->weights[k].covered);
    return all;
}

bool survey_is_fold(const survey *of, const lowered *node, fold_kind fold, affine first, affine last) {
    program *code = of->code;
    if (!node || node->kind != LOWERED_FOLD || node->fold != fold || node->area->shape == AREA_AROUND)
        return false;
    bool whole = node->area->shape == AREA_WHOLE;
    return affine_equal(code, first,
                        whole ? affine_integer(1) : affine_of(code, node->area->first[AXIS_ROWS])) &&
           affine_equal(code, last, whole ? of->length : affine_of(code, node->area->last[AXIS_ROWS]));
}

bool survey_is_whole(const survey *of, const lowered *node, fold_kind fold) {
    return survey_is_fold(of, node, fold, affine_integer(1), of->length);
}

const lowered *counted_value(const lowered *node) {
    if (!node || node->kind != LOWERED_FOLD || node->fold != FOLD_COUNT)
        return NULL;
    const value_set *set = node->set;
    return set->array == SIZE_MAX && set->count == 1 && !set->items->last ? set->items->first : NULL;
}

const lowered *survey_only_cell(const survey *of, const lowered_rule *checked) {
    for (size_t k = 0; k < checked->read_count; k++)
        if (checked->reads[k]->kind != LOWERED_CELL ||
            !same_atom(of->code, checked->reads[k], checked->reads[0]))
            return NULL;
    return checked->read_count ? checked->reads[0] : NULL;
}

bool survey_cell_offset(const survey *of, const lowered *node, int64_t *offset) {
    if (!node || node->kind != LOWERED_CELL)
        return false;
    affine gap = affine_add(of->code, affine_of(of->code, node->area->first[AXIS_ROWS]), -1, affine_index());
    *offset = gap.constant;
    return affine_is_constant(gap);
}

bool survey_reads_own_cell(const survey *of, const lowered_rule *checked) {
    int64_t offset;
    return survey_cell_offset(of, survey_only_cell(of, checked), &offset) && !offset;
}

static snippet supply_symbol(const translation *here, const lowered *node) {
    return node->kind == LOWERED_CELL ? *(const snippet *)here->family : (snippet){0};
}

snippet survey_with_symbol(const translation *here, const lowered_rule *checked, snippet symbol) {
    translation there = *here;
    there.supply = supply_symbol;
    there.family = &symbol;
    snippet result = translate(&there, checked->condition);
    return checked->valued ? result : snippet_as(here->code, result, SORT_TRUTH);
}

snippet survey_each_cell(const survey *of, const claim *one, translation *here) {
    program *code = of->code;
    *here = of->here;
    translate_loops(here, one->repeats);
    if (one->rule->indices)
        WRITE(code, "for i in 1..$1 {", of->cells.text);
    snippet at = snippet_keep(code, "cell",
                              translate_as(here, one->rule->reads[0]->area->first[AXIS_ROWS], SORT_NUMBER));
    WRITE(code, "if $1 {",
          at.text == of->here.row.text ? "1"
                                       : snippet_within(code, at, snippet_integer(code, 1), of->cells).text);
    return at;
}

snippet claim_is_broken(program *code, const claim *one, snippet result) {
    return one->truth ? snippet_not(code, result) : snippet_as(code, result, SORT_TRUTH);
}

bool survey_bounds_each_count(const survey *of, const claim *one, int64_t *least, int64_t *most) {
    program *code = of->code;
    const statement *repeats = one->repeats;
    const lowered *count = one->rule->read_count == 1 ? one->rule->reads[0] : NULL,
                  *sought = counted_value(count);
    relation_list relations = {0};
    if (!of->is_range || one->rule->indices || repeats->loop_count != 1 || repeats->filter || !sought ||
        sought->kind != LOWERED_LOOP || !survey_is_whole(of, count, FOLD_COUNT) ||
        !affine_equal(code, affine_of(code, lowered_of(repeats->loops->first)), of->first) ||
        !affine_equal(code, affine_of(code, lowered_of(repeats->loops->last)), of->last) ||
        !relations_add(code, &relations, one->rule->condition, one->truth))
        return false;
    *least = 0;
    *most = INT64_MAX;
    for (affine *form = relations.at; form < LIST_END(&relations); form++) {
        int64_t scale = affine_take(code, form, count);
        if (!affine_is_constant(*form) || (scale != 1 && scale != -1))
            return false;
        *least = scale > 0 ? MAX(*least, -form->constant) : *least;
        *most = scale < 0 ? MIN(*most, form->constant) : *most;
    }
    return true;
}
