/* What is valid, but probably not what was meant. */
#include "lang/pattern/pattern.h"
#include "lang/problem.h"
#include "lang/problem/reach.h"
#include "lang/problem/review.h"
#include "lang/tree.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MOST_WARNINGS = 20 };

typedef struct {
    ways_context *ctx;
    const problem *question;
    const rule *repeats; /* of the rule in hand */
    size_t repeat_count;
    size_t known; /* the `for` variables that have values: the rule's, but not those of its functions */
    int given;
    int64_t growing_from;        /* the least integer that may be a symbol at another size, or INT64_MAX */
    intern_table map_characters; /* filled when it is first needed */
} critic;

static bool may_warn(critic *review) {
    return context_ok(review->ctx) && review->given++ < MOST_WARNINGS;
}

/* A part that uses no `for` variable is the same in every repeat, and one that uses an unknown one is passed
 * over. */
static size_t repeats_of(const critic *review, const expr *node) {
    return node->slots >> review->known ? 0 : node->uses & USES_LOOP ? review->repeat_count : 1;
}

static void warn_not_a_symbol(critic *review, const expr *node, value stranger) {
    text name = {.ctx = review->ctx};
    model_write_value(review->question->model, stranger, &name);
    bool hidden = false;
    if (node->kind == EXPR_PARAMETER) {
        const char *spelling = review->question->model->parameters.at[node->index].name;
        hidden =
            !spelling[1] && problem_find_symbol(review->question, value_of_character(*spelling)) != NO_ID;
    }
    warn_at(review->ctx, node->where, "no cell can hold `%s`, as it is not a symbol\n%s", text_string(&name),
            hidden ? "this name is a parameter; put it in single quotes for the symbol"
                   : "check the list of symbols");
    text_free(&name);
}

/* `node` is tested for equality with a cell. */
static void review_compared(critic *review, const expr *node) {
    if (node->kind == EXPR_PATTERN && may_warn(review))
        warn_at(review->ctx, node->where,
                "this is a pattern, which is 0 or 1, but it is compared with a cell\n"
                "a symbol takes single quotes, and a list of them follows `in`");
    if (node->kind == EXPR_RANGE || node->uses & ~(unsigned)USES_LOOP)
        return;
    for (size_t k = 0; k < repeats_of(review, node); k++) {
        value found;
        const expr *culprit;
        scope at = {.loops = review->repeats[k].loops};
        if (problem_evaluate(review->ctx, review->question, node, at, &found, &culprit) == FAULT_NONE &&
            (found.named || found.number < review->growing_from) &&
            problem_find_symbol(review->question, found) == NO_ID) {
            if (may_warn(review))
                warn_not_a_symbol(review, node, found);
            return;
        }
    }
}

static void review_equality(critic *review, const expr *left, const expr *right) {
    if (left->kind == EXPR_PAIR && right->kind == EXPR_PAIR) {
        review_equality(review, left->operands[0], right->operands[0]);
        review_equality(review, left->operands[1], right->operands[1]);
    } else if (left->kind == EXPR_CELL || right->kind == EXPR_CELL) {
        review_compared(review, left->kind == EXPR_CELL ? right : left);
    }
}

static void review_words(critic *review, const expr *node) {
    const array *words = review->question->bindings[node->index].array;
    size_t size = words->word_starts ? words->word_starts[words->rows] : (size_t)words->rows, k = 0;
    while (k < size &&
           problem_find_symbol(review->question, value_of_character(words->characters[k])) != NO_ID)
        k++;
    char bytes[4];
    if (k < size && may_warn(review))
        warn_at(
            review->ctx, node->where,
            "a word holds `%.*s`, which is not a symbol, so it never occurs\ncheck the list of symbols; case "
            "matters",
            (int)utf8_encode(words->characters[k], bytes), bytes);
}

static void review_node(critic *review, const expr *node) {
    if (!(node->uses & USES_CELLS) || review->given >= MOST_WARNINGS ||
        (repeats_of(review, node) > 1 && !context_poll(review->ctx, "reading the model", -1)))
        return;
    if (node->kind == EXPR_OPERATION && (node->op == OP_EQUAL || node->op == OP_UNEQUAL))
        review_equality(review, node->operands[0], node->operands[1]);
    if (node->kind == EXPR_CONTAINS)
        review_words(review, node);
    for (size_t k = 0; node->kind == EXPR_IN && k < node->operands[1]->count; k++)
        review_equality(review, node->operands[0], node->operands[1]->operands[k]);
    for (size_t k = 0; node->kind == EXPR_COUNT && k < node->operands[0]->count; k++)
        review_compared(review, node->operands[0]->operands[k]);
    for (size_t k = 0;
         (node->kind == EXPR_PATTERN || node->kind == EXPR_MATCHES) && k < repeats_of(review, node); k++)
        if (pattern_warn(review->ctx, review->question, node, review->repeats[k].loops)) {
            review->given++;
            break;
        }
    size_t known = review->known;
    review->known = node->repeats ? MIN(known, node->repeats->first_slot) : known;
    for (size_t k = 0; k < node->count; k++)
        review_node(review, node->operands[k]);
    review->known = known;
}

static bool rounds_down(critic *review, const expr *node) {
    value sides[2], rest;
    const expr *culprit;
    if (node->kind != EXPR_OPERATION || node->op != OP_DIVIDE || node->floored)
        return false;
    for (size_t k = 0; k < 2; k++)
        if (problem_evaluate(review->ctx, review->question, node->operands[k], (scope){0}, &sides[k],
                             &culprit) != FAULT_NONE)
            return false;
    return value_apply(OP_REMAINDER, sides[0], sides[1], &rest) == FAULT_NONE && rest.number != 0;
}

/* After `let p = 1/3`, p is 0, even in a weight. The node stands where a fraction could. */
static void review_exact(critic *review, const expr *node) {
    const parameter *let = node->kind == EXPR_PARAMETER && !node->floored
                               ? &review->question->model->parameters.at[node->index]
                               : NULL;
    if (let && let->definition && !review->question->bindings[node->index].given &&
        rounds_down(review, let->definition) && may_warn(review))
        warn_at(review->ctx, node->where,
                "`%s` is an integer, so its `/` has rounded down\n"
                "write the fraction here, or read it with `input %s as fraction`; floor(...) says that "
                "rounding is meant",
                let->name, let->name);
    for (size_t k = 0; node->exact && k < (node->kind == EXPR_OVER ? 1 : node->count); k++)
        if (node->kind != EXPR_INPUT_FRACTION)
            review_exact(review, node->operands[k]);
}

static void review_rule(critic *review) {
    const expr *condition = review->repeats->form->condition;
    review->known = review->repeats->form->statement->loop_count;
    size_t idle = 0, repeats = repeats_of(review, condition);
    while (idle < repeats && rule_applies_nowhere(review->question->model, &review->repeats[idle]))
        idle++;
    if (idle == repeats && may_warn(review))
        warn_at(review->ctx, condition->where,
                "this rule applies nowhere, at any size\na rule applies only where every cell that it names "
                "exists; %s",
                review->question->model->family == FAMILY_SEQUENCE ? "cells run from x[1] to the length"
                                                                   : "x[i, j] is row i and column j, from 1");
    review_node(review, condition);
}

static void review_rules(critic *review, const rule_list *rules) {
    for (size_t first = 0; first < rules->count; first += review->repeat_count) {
        review->repeats = &rules->at[first];
        review->repeat_count = 1;
        while (first + review->repeat_count < rules->count &&
               review->repeats[review->repeat_count].form == review->repeats->form)
            review->repeat_count++;
        const span *choice = &review->question->model->choice.where; /* whose rules nobody has written */
        if (!choice->source || review->repeats->form->statement->where.offset != choice->offset)
            review_rule(review);
    }
}

static void review_measures(critic *review) {
    static const rule without_loops = {0};
    const model *parsed = review->question->model;
    review_rules(review, &review->question->weights);
    review_rules(review, &review->question->observed);
    review->repeats = &without_loops;
    review->repeat_count = 1;
    review->known = 0;
    for (size_t k = 0; k < parsed->weights.count; k++)
        review_exact(review, parsed->weights.at[k].condition);
    if (parsed->goal.kind == GOAL_AVERAGE)
        review_exact(review, parsed->goal.expression);
    if (parsed->goal.expression)
        review_node(review, parsed->goal.expression);
    if (parsed->statistic)
        review_node(review, parsed->statistic);
    for (size_t k = 0; k < parsed->definitions.count; k++)
        review_node(review, parsed->definitions.at[k].general);
}

static bool map_can_hold(critic *review, const parameter *map, uint32_t code) {
    for (size_t k = intern_count(&review->map_characters) ? map->characters.count : 0;
         k < map->characters.count; k++)
        intern_add(review->ctx, &review->map_characters, &map->characters.codes[k], 1);
    return map->kind == PARAMETER_INTEGERS ? !value_of_character(code).named
                                           : intern_find(&review->map_characters, &code, 1) != NO_ID;
}

static void review_characters(critic *review, const place *where) {
    const parameter *map = &review->question->model->parameters.at[review->question->model->map];
    size_t k = 0;
    while (k < where->characters.count && map_can_hold(review, map, where->characters.codes[k]))
        k++;
    char bytes[4];
    if (k < where->characters.count && may_warn(review))
        warn_at(review->ctx, where->where, "the map `%s` cannot hold `%.*s`\ncheck its `input` line",
                map->name, (int)utf8_encode(where->characters.codes[k], bytes), bytes);
}

static void review_places(critic *review, const place_list *places) {
    for (size_t k = 0; k < places->count; k++)
        if (places->at[k].kind == PLACE_ON)
            review_characters(review, &places->at[k]);
}

static bool reads_any(const model *parsed, const expr *node, const bool *parameters) {
    bool read[MOST_PARAMETERS];
    model_mark_parameters(parsed, node, NULL, read);
    for (size_t k = 0; k < parsed->parameters.count; k++)
        if (read[k] && parameters[k])
            return true;
    return false;
}

static void mark_size_parameters(const model *parsed, bool *in_size) {
    bool in_columns[MOST_PARAMETERS];
    model_mark_parameters(parsed, parsed->rows, NULL, in_size);
    model_mark_parameters(parsed, parsed->columns, NULL, in_columns);
    for (size_t k = 0; k < parsed->parameters.count; k++)
        in_size[k] |= in_columns[k];
}

/* In `sequence n of 1..n`, 3 is a symbol at larger sizes, and a small size is mostly the start of a range. */
static void find_growing_symbols(critic *review) {
    const model *parsed = review->question->model;
    bool in_size[MOST_PARAMETERS];
    mark_size_parameters(parsed, in_size);
    review->growing_from = INT64_MAX;
    for (size_t k = 0; k < parsed->symbols.count; k++) {
        const expr *item = parsed->symbols.at[k];
        int64_t least = INT64_MIN;
        if (item->kind == EXPR_RANGE && reads_any(parsed, item, in_size) &&
            (reads_any(parsed, item->operands[0], in_size) ||
             problem_integer(review->ctx, review->question, item->operands[0], (scope){0}, &least)))
            review->growing_from = MIN(review->growing_from, least);
    }
}

static void review_model(ways_context *ctx, const problem *question) {
    const model *parsed = question->model;
    critic review = {.ctx = ctx, .question = question};
    find_growing_symbols(&review);
    if (question->symbols.count == 1 && review.growing_from == INT64_MAX)
        warn_at(ctx, question->runs.at[0].item->where,
                "there is only one symbol, so there is at most one outcome\nfor k symbols, write the range "
                "`1..k`");
    if (parsed->on_graph && !parsed->edges.count)
        warn_at(ctx, parsed->shape, "this graph has no edges\nadd `edges TABLE`, or `edge (A, B)`");
    review_rules(&review, &question->rules);
    review_measures(&review);
    review_places(&review, &parsed->starts);
    review_places(&review, &parsed->ends);
    review_places(&review, &parsed->blocked);
    for (size_t k = 0; k < parsed->moves.count; k++)
        if (parsed->moves.at[k].from.kind == PLACE_ON &&
            (k == 0 || parsed->moves.at[k].statement != parsed->moves.at[k - 1].statement))
            review_characters(&review, &parsed->moves.at[k].from);
    intern_free(ctx, &review.map_characters);
}

bool review_reads_input(const input_review *review, const expr *node) {
    bool reads = expr_reads_parameter(node) && review->from_input[node->index];
    for (size_t k = 0; !reads && k < node->count; k++)
        reads = review_reads_input(review, node->operands[k]);
    return reads;
}

static void begin_input_review(input_review *review, int64_t case_number) {
    const model *parsed = review->question->model;
    if (case_number)
        snprintf(review->in_case, sizeof review->in_case, "in case %" PRId64 ", ", case_number);
    mark_size_parameters(parsed, review->in_size);
    memset(review->from_input, 0, parsed->parameters.count * sizeof *review->from_input);
    for (size_t k = 0; k < parsed->inputs.count; k++) {
        size_t index = parsed->inputs.at[k];
        const array *items = review->question->bindings[index].array;
        review->from_input[index] = true;
        review->input_values += items ? items->rows * items->columns : 0;
        if (case_number > 1 && parsed->parameters.at[index].kind == PARAMETER_CASES)
            review->first_fresh = index;
    }
    for (size_t k = 0; k < parsed->lets.count; k++) {
        size_t let = parsed->lets.at[k];
        review->from_input[let] = review_reads_input(review, parsed->parameters.at[let].definition);
    }
}

/* An index from the input can only stray in a cell or a slice, or beside i or j. */
static bool may_stray(const expr *node) {
    bool may = node && (node->kind == EXPR_CELL || node->kind == EXPR_SLICE || node->uses & USES_PLACE);
    for (size_t k = 0; node && !may && k < node->count; k++)
        may = may_stray(node->operands[k]);
    return may;
}

static bool has_input_to_review(const model *parsed) {
    bool has = parsed->family != FAMILY_SEQUENCE || parsed->on_graph || parsed->weights.count ||
               parsed->observed.count || parsed->definitions.count || parsed->blocked.count ||
               may_stray(parsed->goal.expression);
    for (size_t k = 0; !has && k < parsed->rules.count; k++)
        has = may_stray(parsed->rules.at[k].condition);
    return has;
}

void problem_warn_once(ways_context *ctx, const problem *question, int64_t case_number, warning_log *log) {
    if (!ctx->on_warning || (log->begun && log->case_number == case_number) ||
        (log->of_indices && log->of_moves))
        return;
    if (!log->begun)
        review_model(ctx, question);
    log->begun = true;
    log->case_number = case_number;
    bool from_input[MOST_PARAMETERS], in_size[MOST_PARAMETERS];
    input_review review = {ctx, question, .from_input = from_input, .in_size = in_size};
    begin_input_review(&review, case_number);
    log->of_indices = log->of_indices || (question->model->inputs.count > 0 && review_indices(&review));
    log->of_moves = log->of_moves || review_moves(&review);
    if (!has_input_to_review(question->model))
        log->of_indices = log->of_moves = true;
}

void problem_warn(ways_context *ctx, const problem *question) {
    problem_warn_once(ctx, question, 0, &(warning_log){0});
}
