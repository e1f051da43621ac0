#include "emit/expression.h"

#include <string.h>

static snippet refused(program *code, const lowered *node) {
    program_refuse(code, node->where, "`emit` cannot write this expression");
    return snippet_number("0");
}

static snippet in_array(program *code, const snippet *items, size_t width, size_t index) {
    const char *wanted[2] = {"", ""};
    snippet possible = snippet_bool(true);
    value_sort sort = code->parameters[index].sort;
    if (!code->shapes[index].sets[width - 1])
        program_refuse(code, code->model->parameters.at[index].where, "a program cannot search it");
    for (size_t k = 0; k < width; k++) {
        wanted[k] = snippet_as(code, items[k], sort).text;
        if (sort == SORT_NUMBER && !snippet_is_integer(items[k]))
            possible = snippet_and(code, possible,
                                   snippet_within(code, items[k], snippet_integer(code, INT64_MIN),
                                                  snippet_integer(code, INT64_MAX)));
    }
    const char *found = FILL(code, width == 1 ? "(find($1, $2) >= 0)" : "(find($1, $2, $3) >= 0)",
                             code->shapes[index].sets[width - 1], wanted[0], wanted[1]);
    return snippet_and(code, possible, snippet_of_sort(found, SORT_TRUTH));
}

snippet translate_member(const translation *here, const snippet *items, const value_set *set) {
    program *code = here->code;
    if (set->array != SIZE_MAX)
        return in_array(code, items, set->width, set->array);
    snippet found = snippet_bool(false);
    if (set->count > MOST_HEIGHT)
        program_refuse(code, set->where, "the set is too long to write out");
    for (size_t k = 0; k < set->count && context_ok(code->ctx); k++) {
        snippet same = snippet_bool(true);
        for (size_t half = 0; half < set->width; half++) {
            const set_item *entry = &set->items[k * set->width + half];
            snippet first = translate(here, entry->first);
            same = snippet_and(code, same,
                               entry->last
                                   ? snippet_within(code, items[half], first, translate(here, entry->last))
                                   : snippet_operation(code, OP_EQUAL, items[half], first));
        }
        found = snippet_or(code, found, same);
    }
    return found;
}

bool translate_listing(const translation *here, const set_item *item, value *listed, size_t *count,
                       size_t room) {
    snippet first = translate(here, item->first), last = item->last ? translate(here, item->last) : first;
    if (!first.constant || !last.constant || (item->last && (first.value.named || last.value.named)) ||
        last.value.number == INT64_MAX)
        return false;
    for (value next = first.value; next.number <= last.value.number; next.number++) {
        for (size_t k = 0; k < *count; k++)
            if (value_equal(listed[k], next))
                return false;
        if (*count == room)
            return false;
        listed[(*count)++] = next;
    }
    return true;
}

/* A parameter that is not declared is a constant: it is given, or a `let` of such. */
static snippet translate_parameter(program *code, const lowered *node) {
    const expr *definition = code->model->parameters.at[node->index].definition;
    int64_t number = code->given[node->index].number;
    if (code->parameters[node->index].text)
        return code->parameters[node->index];
    if (code->given[node->index].given)
        return snippet_integer(code, number);
    if (!definition || !expr_is_known(code->model, code->given, definition))
        return refused(code, node);
    (void)binding_evaluate(code->ctx, code->model, code->given, definition, &number);
    return snippet_integer(code, number);
}

bool lowered_is_whole(program *code, const lowered *node) {
    if (!node->exact)
        return true;
    if (node->kind == LOWERED_APPLY) {
        applied_form made = lowered_applied(code->ctx, &code->book->pool, node);
        return made.kind == APPLIED_FOLD &&
               !parameter_holds_fractions(&code->model->parameters.at[made.of.array]);
    }
    if (lowered_is_operation(node, OP_DIVIDE) ||
        (lowered_is_operation(node, OP_POWER) &&
         (node->operands[1]->kind != LOWERED_CONSTANT || node->operands[1]->constant.number < 0)))
        return false;
    for (size_t k = 0; k < node->count; k++)
        if (!lowered_is_whole(code, node->operands[k]))
            return false;
    return !node->inner || lowered_is_whole(code, node->inner->condition);
}

static snippet translate_in(const translation *here, const lowered *node, bool exact);

/* Whole numbers stay in 64 bits where they are sure to fit, and where they must be compared. */
static snippet translate_operation(const translation *here, const lowered *node, bool exact) {
    program *code = here->code;
    operation op = node->op;
    exact &= is_arithmetic(op) || !lowered_is_whole(code, node);
    snippet a = translate_in(here, node->operands[0], exact), b = a;
    if (node->count > 1)
        b = translate_in(here, node->operands[1],
                         exact && (op != OP_POWER || !lowered_is_whole(code, node->operands[1])));
    if (exact && a.sort != SORT_EXACT && b.sort != SORT_EXACT && is_ring_operation(op)) {
        snippet plain = snippet_operation(code, op, a, b);
        if (plain.least > INT64_MIN && plain.most < INT64_MAX)
            return plain;
    }
    return snippet_operation(code, op, exact ? snippet_as(code, a, SORT_EXACT) : a, b);
}

/* Works out `over` of some terms in a function of its own. */
typedef struct {
    program_detour detour;
    const char *name, *seen;
    over_kind over;
    value_sort sort;
    snippet modulus;
} folding;

static void fold_begin(program *code, folding *fold, const lowered *node, bool exact, snippet modulus) {
    static const char *const names[] = {
        [OVER_SUM] = "sum_of",      [OVER_PRODUCT] = "product_of", [OVER_MIN] = "least_of",
        [OVER_MAX] = "greatest_of", [OVER_XOR] = "xor_of",         [OVER_DISTINCT] = "distinct_of",
        [OVER_ALL] = "all_of",      [OVER_ANY] = "any_of",         [OVER_COUNT] = "count_of"};
    over_kind over = node->over;
    exact &= over == OVER_SUM || over == OVER_PRODUCT || !lowered_is_whole(code, node);
    *fold = (folding){.name = program_name(code, names[over]),
                      .over = over,
                      .modulus = modulus,
                      .sort = exact ? SORT_EXACT : SORT_NUMBER};
    program_begin(code, &fold->detour);
    snippet start = snippet_integer(code, over == OVER_PRODUCT || over == OVER_ALL);
    WRITE(code, "# $1\ndef $2 $3(...) {\n$2 result = $4\nint terms = 0",
          phrase_source(code->book, node->where), exact ? "number" : "int", fold->name,
          snippet_as(code, start, fold->sort).text);
    if (over == OVER_DISTINCT)
        WRITE(code, "table $1[1]", fold->seen = program_name(code, "seen"));
}

static void fold_add(program *code, const folding *fold, snippet term) {
    static const operation joins[] = {
        [OVER_SUM] = OP_ADD, [OVER_PRODUCT] = OP_MULTIPLY, [OVER_MIN] = OP_MIN,
        [OVER_MAX] = OP_MAX, [OVER_XOR] = OP_XOR,          [OVER_COUNT] = OP_ADD};
    over_kind over = fold->over;
    if (over == OVER_ALL) {
        WRITE(code, "if $1: return 0", snippet_not(code, term).text);
    } else if (over == OVER_ANY) {
        WRITE(code, "if $1: return 1", snippet_as(code, term, SORT_TRUTH).text);
    } else if (over == OVER_DISTINCT) {
        WRITE(code, "result = max(result, intern($1, $2) + 1)", fold->seen,
              snippet_as(code, term, term.sort == SORT_TRUTH ? SORT_NUMBER : term.sort).text);
    } else if (fold->modulus.text) {
        WRITE(code, "result = int(wide(result) * modulo($1, $2) % $2)",
              snippet_as(code, term, SORT_NUMBER).text, fold->modulus.text);
    } else {
        term = snippet_as(code, term, fold->sort);
        WRITE(code,
              over == OVER_MIN || over == OVER_MAX ? "result = terms == 0 ? $2 : $1\nterms += 1"
                                                   : "result = $1",
              snippet_operation(code, joins[over], snippet_of_sort("result", fold->sort), term).text,
              term.text);
    }
}

static const char *remembered(program *code, const folding *fold) {
    const char *name = program_name(code, "recall"), *asked = program_name(code, "asked");
    const char *answers = program_name(code, "answers"), *type = fold->sort == SORT_EXACT ? "number" : "int";
    DEFINE(code,
           "def $1 $2(...) {\n"
           "int id = intern($3, 0, ...)\n"
           "if id == len($4): push($4, $5(...))\n"
           "return $4[id]\n"
           "}",
           type, name, asked, answers, fold->name);
    phrase_push(code->book, code->memos, FILL(code, "table $2[1]\n$1 $3[]", type, asked, answers));
    return name;
}

static snippet fold_end(program *code, folding *fold) {
    program_close(code, 1);
    if (fold->over == OVER_MIN || fold->over == OVER_MAX)
        WRITE(code, "if terms == 0: stop(\"the min or max of nothing\")");
    WRITE(code, fold->modulus.text ? "return modulo(result, $1)" : "return result", fold->modulus.text);
    program_end(code, &fold->detour);
    if (code->memos)
        fold->name = remembered(code, fold);
    snippet made =
        snippet_of_sort(FILL(code, "$1(...)", fold->name),
                        fold->over == OVER_ALL || fold->over == OVER_ANY ? SORT_TRUTH : fold->sort);
    made.least = fold->over == OVER_COUNT || fold->over == OVER_DISTINCT ? 0 : made.least;
    return made;
}

static snippet translate_over(const translation *here, const lowered *node, bool exact) {
    program *code = here->code;
    translation inner = *here;
    folding fold;
    fold_begin(code, &fold, node, exact,
               node->count ? translate_as(here, node->operands[0], SORT_NUMBER) : (snippet){0});
    translate_loops(&inner, node->repeats);
    if (here->exists && node->inner->read_count)
        WRITE(code, "if $1 {", here->exists(&inner, node->inner).text);
    fold_add(code, &fold, translate_in(&inner, node->inner->condition, fold.sort == SORT_EXACT));
    return fold_end(code, &fold);
}

static snippet bound_or(const translation *here, const lowered *bound, snippet otherwise) {
    return bound ? translate_as(here, bound, SORT_NUMBER) : otherwise;
}

static snippet open_range(program *code, const char *wish, snippet first, snippet last) {
    if (strcmp(first.text, last.text) == 0)
        return first;
    const char *name = program_name(code, wish);
    WRITE(code, "for $1 in $2..$3 {", name, first.text, last.text);
    return snippet_between(name, first, last);
}

static snippet fold_input(const translation *here, const lowered *node, const applied_form *made,
                          bool exact) {
    program *code = here->code;
    const input_stretch *of = &made->of;
    snippet one = snippet_integer(code, 1), top = bound_or(here, of->first[0], one);
    if (!code->parameters[of->array].text)
        return refused(code, node);
    snippet bottom = bound_or(here, of->last[0], code->shapes[of->array].rows);
    if (node->over == OVER_ROWS || node->over == OVER_LENGTH) {
        snippet last = node->over == OVER_ROWS
                           ? bottom
                           : bound_or(here, of->last[1], snippet_row_length(code, of->array, top));
        snippet first = node->over == OVER_ROWS ? top : bound_or(here, of->first[1], one);
        return snippet_range_size(code, first, last);
    }
    folding fold;
    fold_begin(code, &fold, node, exact, bound_or(here, made->modulus, (snippet){0}));
    snippet row = open_range(code, "row", top, bottom), column = bound_or(here, of->first[1], one), items[2];
    if (made->set.width == 2)
        items[1] = snippet_element(code, of->array, row, snippet_with(code, OP_ADD, column, 1));
    else
        column = open_range(code, "column", column,
                            bound_or(here, of->last[1], snippet_row_length(code, of->array, row)));
    items[0] = snippet_element(code, of->array, row, column);
    fold_add(code, &fold, node->over == OVER_COUNT ? translate_member(here, items, &made->set) : items[0]);
    return fold_end(code, &fold);
}

static snippet translate_pick(const translation *here, const applied_form *made) {
    program *code = here->code;
    value *members = book_new(code->book, made->set.count + 1, sizeof *members);
    if (!members)
        return snippet_number("0");
    for (size_t k = 0; k < made->set.count; k++) {
        snippet item = translate(here, made->set.items[k].first);
        if (!item.constant)
            return refused(code, made->set.items[k].first);
        members[k] = item.value;
    }
    snippet which = translate_as(here, made->of.first[0], SORT_NUMBER);
    if (which.constant && which.least >= 1 && (size_t)which.least <= made->set.count)
        return snippet_constant(code, members[which.least - 1]);
    snippet found = snippet_list(code, "members", members, made->set.count);
    found.text = FILL(code, "$1[$2 - 1]", found.text, which.text);
    return found;
}

static snippet translate_applied(const translation *here, const lowered *node, bool exact) {
    program *code = here->code;
    applied_form made = lowered_applied(code->ctx, &code->book->pool, node);
    snippet one = snippet_integer(code, 1);
    if (made.kind == APPLIED_ELEMENT)
        return snippet_element(code, made.of.array, bound_or(here, made.of.first[0], one),
                               bound_or(here, made.of.first[1], one));
    if (made.kind == APPLIED_PICK)
        return translate_pick(here, &made);
    if (made.kind == APPLIED_FOLD)
        return fold_input(here, node, &made, exact);
    if (made.kind != APPLIED_DECIMAL || !mpz_fits_slong_p(mpq_numref(made.fraction)) ||
        !mpz_fits_slong_p(mpq_denref(made.fraction)))
        return refused(code, node);
    snippet above = snippet_integer(code, mpz_get_si(mpq_numref(made.fraction)));
    return snippet_with(code, OP_DIVIDE, snippet_as(code, above, SORT_EXACT),
                        mpz_get_si(mpq_denref(made.fraction)));
}

static snippet translate_junction(const translation *here, const lowered *node) {
    snippet made = snippet_bool(node->kind == LOWERED_AND);
    if (node->count > MOST_HEIGHT)
        return refused(here->code, node);
    for (size_t k = 0; k < node->count; k++)
        made = (node->kind == LOWERED_OR ? snippet_or : snippet_and)(here->code, made,
                                                                     translate(here, node->operands[k]));
    return made;
}

static snippet known(const translation *here, const lowered *node, snippet supplied) {
    return supplied.text ? supplied : refused(here->code, node);
}

/* Without `exact`, an exact node is whole, and is worked out in 64 bits. */
static snippet translate_in(const translation *here, const lowered *node, bool exact) {
    program *code = here->code;
    const lowered *const *operands = node->operands;
    if (!context_poll(code->ctx, "writing the program", -1))
        return snippet_number("0");
    snippet supplied = here->supply && node->uses & USES_CELLS ? here->supply(here, node) : (snippet){0};
    if (supplied.text)
        return supplied;
    exact &= node->exact;
    switch (node->kind) {
    case LOWERED_CONSTANT:
        return snippet_constant(code, node->constant);
    case LOWERED_PARAMETER:
        return translate_parameter(code, node);
    case LOWERED_LOOP:
        return known(here, node, here->loops[node->index]);
    case LOWERED_INDEX:
        return known(here, node, node->uses & USES_ROW ? here->row : here->column);
    case LOWERED_STEP:
        return known(here, node, here->step[node->index]);
    case LOWERED_ELEMENT:
        return snippet_element(code, node->index, translate(here, operands[0]),
                               node->count > 1 ? translate(here, operands[1]) : snippet_integer(code, 1));
    case LOWERED_LENGTH:
        return known(here, node, code->shapes[node->index].rows);
    case LOWERED_OPERATION:
        return translate_operation(here, node, exact);
    case LOWERED_NOT:
        return snippet_not(code, translate(here, operands[0]));
    case LOWERED_AND:
    case LOWERED_OR:
        return translate_junction(here, node);
    case LOWERED_MEMBER: {
        snippet items[2] = {translate(here, operands[0])};
        items[1] = node->count > 1 ? translate(here, operands[1]) : items[0];
        return translate_member(here, items, node->set);
    }
    case LOWERED_IF: {
        snippet condition = translate(here, operands[0]), yes = translate_in(here, operands[1], exact);
        return snippet_choice(code, condition, yes, translate_in(here, operands[2], exact));
    }
    case LOWERED_AT:
        return translate(here, operands[1]);
    case LOWERED_APPLY:
        return translate_applied(here, node, exact);
    case LOWERED_OVER:
        return translate_over(here, node, exact);
    case LOWERED_COMPARISON:
    case LOWERED_CARRIED:
    case LOWERED_CELL:
    case LOWERED_FOLD:
    case LOWERED_PLACES:
    case LOWERED_TRACKER:
        break;
    }
    return refused(code, node);
}

snippet translate(const translation *here, const lowered *node) {
    return translate_in(here, node, true);
}

snippet translate_as(const translation *here, const lowered *node, value_sort sort) {
    bool exact = sort == SORT_EXACT || !lowered_is_whole(here->code, node);
    return snippet_as(here->code, translate_in(here, node, exact), sort);
}

snippet translate_written(const translation *here, const expr *node) {
    return translate_as(here, lowered_part(here->code->ctx, &here->code->book->pool, node), SORT_NUMBER);
}

snippet translate_fixed(program *code, const expr *node) {
    return translate_written(&(translation){.code = code}, node);
}

bool translate_constant(program *code, const lowered *node, int64_t *number) {
    if (node->uses || !expr_is_known(code->model, code->given, node->syntax))
        return false;
    snippet made = translate(&(translation){.code = code}, node);
    *number = made.value.number;
    return made.constant && !made.value.named;
}

snippet translate_place(const translation *here, const place *where) {
    program *code = here->code;
    if (where->kind == PLACE_WHERE)
        return translate_as(here, lowered_of(where->condition), SORT_TRUTH);
    if (where->kind == PLACE_ON)
        return snippet_among(code,
                             here->letter ? snippet_of_sort(here->letter, SORT_CHARACTER)
                                          : snippet_element(code, code->model->map, here->row, here->column),
                             where->characters);
    if (where->kind != PLACE_AT)
        return snippet_bool(true);
    snippet in_row = snippet_operation(code, OP_EQUAL, here->row, translate_written(here, where->row));
    if (!where->column || !here->column.text)
        return in_row;
    return snippet_and(
        code, in_row,
        snippet_operation(code, OP_EQUAL, here->column, translate_written(here, where->column)));
}

snippet translate_places(const translation *here, const place_list *places) {
    snippet found = snippet_bool(false);
    if (places->count > MOST_HEIGHT)
        program_refuse(here->code, places->at[0].where, "there are too many such lines to write out");
    for (size_t k = 0; k < places->count && context_ok(here->code->ctx); k++)
        found = snippet_or(here->code, found, translate_place(here, &places->at[k]));
    return found;
}

void translate_loops(translation *here, const statement *repeated) {
    program *code = here->code;
    for (size_t k = 0; k < repeated->loop_count; k++) {
        snippet first = translate_written(here, repeated->loops[k].first);
        snippet last = translate_written(here, repeated->loops[k].last);
        const char *name = program_name(code, repeated->loops[k].name);
        WRITE(code, "for $1 in $2..$3 {", name, first.text, last.text);
        here->loops[repeated->first_slot + k] = snippet_between(name, first, last);
    }
    if (repeated->filter)
        WRITE(code, "if $1 {", translate_as(here, lowered_of(repeated->filter), SORT_TRUTH).text);
}
