/* Puts the parameters' values into a model, and makes the checks that need them. */
#include "lang/problem.h"

#include "lang/evaluate/evaluate.h"
#include "lang/evaluate/evaluator.h"
#include "lang/pattern/pattern.h"
#include "lang/problem/builder.h"
#include "lang/problem/renew.h"

#include <inttypes.h>

enum { REPEATS_BETWEEN_POLLS = 1 << 10 };

typedef struct {
    builder *build;
    repeat_visitor *visit;
    const void *form;
} repeated_form;

static bool visit_repeat(void *job, const int64_t *loops) {
    const repeated_form *next = job;
    return (++next->build->steps % REPEATS_BETWEEN_POLLS != 0 ||
            context_poll(next->build->ctx, "reading the model", -1)) &&
           next->visit(next->build, next->form, loops);
}

bool builder_repeat(builder *build, const statement *repeated, repeat_visitor *visit, const void *form) {
    const expr *culprit = NULL;
    fault kind = problem_repeat(build->ctx, build->question, repeated, (scope){0}, &build->repeats_left,
                                visit_repeat, &(repeated_form){build, visit, form}, &culprit);
    return kind == FAULT_NONE ? context_ok(build->ctx)
                              : problem_fail(build->ctx, build->question, kind, culprit);
}

static bool bind_parameters(builder *build) {
    const model *parsed = build->question->model;
    binding *bindings = build->question->bindings;
    for (size_t k = 0; k < parsed->parameters.count; k++) {
        const parameter *declared = &parsed->parameters.at[k];
        if (!bindings[k].given && declared->used && !declared->only_on && declared->kind != PARAMETER_LET)
            return model_fail_unset(build->ctx, parsed, k);
        if (declared->is_graph && bindings[k].given && !check_graph_reads(build, k))
            return false;
        for (size_t width = 1; width <= 2; width++)
            if (declared->searched[width - 1] && !array_prepare(build->ctx, bindings[k].array, width))
                return false;
        if (declared->searched[1] && bindings[k].array->columns != 2)
            return fail_at(build->ctx, WAYS_INVALID, declared->where,
                           "`%s` has %" PRId64
                           " columns, so it holds no pairs\na pair is looked for in an array "
                           "with two columns",
                           declared->name, bindings[k].array->columns);
    }
    for (size_t k = 0; k < parsed->lets.count; k++) {
        size_t let = parsed->lets.at[k];
        if (!bindings[let].given &&
            !problem_integer(build->ctx, build->question, parsed->parameters.at[let].definition, (scope){0},
                             &bindings[let].number))
            return false;
    }
    return true;
}

static bool evaluate_size(builder *build, const expr *node, int64_t *size) {
    return problem_integer(build->ctx, build->question, node, (scope){0}, size) &&
           (*size >= 0 || fail_at(build->ctx, WAYS_INVALID, node->where,
                                  "this size is negative: %" PRId64 "\na size is 0 or more", *size));
}

static bool evaluate_modulus(builder *build) {
    const expr *node = build->question->model->modulus;
    int64_t modulus;
    if (!node)
        return true;
    if (!problem_integer(build->ctx, build->question, node, (scope){0}, &modulus))
        return false;
    build->question->modulus = (uint64_t)modulus;
    return modulus >= 1 ||
           fail_at(build->ctx, WAYS_INVALID, node->where,
                   "the modulus is %" PRId64 "\n`mod` takes a number from 1 to 2^63 - 1; without "
                   "it, answers are exact",
                   modulus);
}

static bool evaluate_answer_form(builder *build) {
    problem *question = build->question;
    const expr *otherwise = question->model->otherwise.number, *digits = question->model->digits;
    if ((otherwise && !problem_integer(build->ctx, question, otherwise, (scope){0}, &question->otherwise)) ||
        (digits && !problem_integer(build->ctx, question, digits, (scope){0}, &question->digits)))
        return false;
    return !digits || (question->digits >= 0 && question->digits <= MOST_DIGITS) ||
           fail_at(build->ctx, question->digits < 0 ? WAYS_INVALID : WAYS_LIMIT, digits->where,
                   "the number of digits is %" PRId64 "\n`digits` takes a number from 0 to %d",
                   question->digits, MOST_DIGITS);
}

static bool evaluate_steps(builder *build) {
    const expr *const *bounds = build->question->model->steps;
    return !bounds[0] || (evaluate_size(build, bounds[0], &build->question->steps[0]) &&
                          evaluate_size(build, bounds[1], &build->question->steps[1]));
}

static bool add_piece(builder *build, const piece_form *form) {
    problem *question = build->question;
    if (!LIST_PUSH(build->ctx, &question->pieces, (piece){.where = form->where}))
        return false;
    for (size_t k = 0; k < form->attacks->count; k++) {
        const expr *node = form->attacks->operands[k];
        attack next = {.slides = node->index != 0};
        if (!problem_integer(build->ctx, question, node->operands[0], (scope){0}, &next.down) ||
            !problem_integer(build->ctx, question, node->operands[1], (scope){0}, &next.right) ||
            !LIST_PUSH(build->ctx, &question->pieces.at[question->pieces.count - 1].attacks, next))
            return false;
    }
    return true;
}

static bool check_dictionary(builder *build, const expr *node) {
    const problem *question = build->question;
    const array *word = question->bindings[node->index].array;
    const char *name = question->model->parameters.at[node->index].name;
    if (word->rows != question->rows)
        return fail_at(
            build->ctx, WAYS_INVALID, node->where,
            "the word `%s` has length %" PRId64 ", but the sequence has length %" PRId64
            "\ndictionary order needs equal lengths, as in `sequence len(%s) of ...`; for numbers, "
            "compare number(x, 10)",
            name, word->rows, question->rows, name);
    for (int64_t k = 0; k < word->rows; k++) {
        char bytes[4];
        if (problem_find_symbol(question, value_of_character(word->characters[k])) == NO_ID)
            return fail_at(build->ctx, WAYS_INVALID, node->where,
                           "character %" PRId64 " of `%s` is `%.*s`, which is not a symbol\n"
                           "dictionary order is the order of the list of symbols",
                           k + 1, name, (int)utf8_encode(word->characters[k], bytes), bytes);
    }
    return true;
}

/* What does not use a `for` variable is checked in the first repeat only. Only the first `known` variables
 * have values here, so a pattern that uses those of a function is checked when it is evaluated. */
static bool check_words(builder *build, const expr *node, const int64_t *loops, size_t known, bool first) {
    if (!node || !(node->uses & USES_CELLS) || !(first || node->uses & USES_LOOP))
        return true;
    if (node->kind == EXPR_PATTERN || node->kind == EXPR_MATCHES)
        return node->slots >> known || pattern_check(build->ctx, build->question, node, loops);
    if (node->kind == EXPR_DICTIONARY)
        return check_dictionary(build, node);
    for (size_t k = 0; k < node->count; k++)
        if (!check_words(build, node->operands[k], loops,
                         node->repeats ? MIN(known, node->repeats->first_slot) : known, first))
            return false;
    return true;
}

static bool check_definitions(builder *build) {
    const model *parsed = build->question->model;
    bool ok = true;
    for (size_t k = 0; ok && k < parsed->definitions.count; k++) {
        const definition_form *defined = &parsed->definitions.at[k];
        ok = check_words(build, defined->general, NULL, 0, true);
        for (size_t line = 0; ok && line < defined->fixed_count; line++)
            ok = check_words(build, defined->fixed[line].value, NULL, 0, true);
    }
    return ok && (parsed->definitions.count == 0 || evaluate_definition_order(build->ctx, build->question));
}

static bool keep_loops(builder *build, const statement *repeated, const int64_t **loops) {
    size_t count = repeated->loop_count;
    *loops = count ? arena_copy(build->ctx, &build->question->pool, *loops, count, sizeof **loops) : NULL;
    return *loops || count == 0;
}

/* Whether a later repeat of it can hold a word that the first has not shown. */
static bool words_vary(const expr *node) {
    bool varies = node->kind == EXPR_PATTERN || node->kind == EXPR_MATCHES;
    for (size_t k = 0; !varies && node->uses & USES_CELLS && k < node->count; k++)
        varies = words_vary(node->operands[k]);
    return varies;
}

/* A graph has a repeat for each edge, so their variables are packed into a few blocks. */
typedef struct {
    const rule_form *form;
    rule_list *list;
    bool checks_each;
    size_t repeats, room;
    int64_t *loops;
} rule_repeats;

/* Of a lone `for` that is under way, and has no `if`; for any other, 1. */
static size_t count_repeats(builder *build, const statement *repeated, int64_t first) {
    int64_t last;
    return repeated->loop_count == 1 && !repeated->filter &&
                   problem_integer(build->ctx, build->question, repeated->loops->last, (scope){0}, &last)
               ? (size_t)(last - first) + 1
               : 1;
}

static bool add_repeat(builder *build, const void *visited, const int64_t *loops) {
    rule_repeats *own = (rule_repeats *)visited;
    size_t count = own->form->statement->loop_count;
    if ((!own->repeats || own->checks_each) &&
        !check_words(build, own->form->condition, loops, count, !own->repeats))
        return false;
    if (count && !own->room) {
        own->room = own->repeats ? own->repeats : count_repeats(build, own->form->statement, *loops);
        own->loops = LIST_RESERVE(build->ctx, own->list, own->list->count + own->room)
                         ? arena_new(build->ctx, &build->question->pool, own->room, count * sizeof *loops)
                         : NULL;
    }
    if ((count && !own->loops) || !LIST_PUSH(build->ctx, own->list, (rule){own->form, own->loops}))
        return false;
    for (size_t k = 0; k < count; k++)
        *own->loops++ = loops[k];
    own->repeats++;
    own->room--;
    if (count != 1 || own->repeats > 1 || own->checks_each || !own->room)
        return true;
    /* The rest of a lone `for` only counts on, so it need not be visited. */
    rule *rest = own->list->at + own->list->count;
    for (size_t k = 0; k < own->room; k++) {
        own->loops[k] = *loops + (int64_t)k + 1;
        rest[k] = (rule){own->form, own->loops + k};
    }
    own->list->count += own->room;
    return false;
}

static bool add_rules(builder *build, rule_list *list, const rule_form *form) {
    return builder_repeat(build, form->statement, add_repeat,
                          &(rule_repeats){form, list, .checks_each = words_vary(form->condition)});
}

static bool add_move(builder *build, const void *visited, const int64_t *loops) {
    const move_form *form = visited;
    return keep_loops(build, form->statement, &loops) &&
           LIST_PUSH(build->ctx, &build->question->moves, (move){form, loops});
}

static bool evaluate_numbers(builder *build) {
    problem *question = build->question;
    return bind_parameters(build) && evaluate_size(build, question->model->rows, &question->rows) &&
           evaluate_size(build, question->model->columns, &question->columns) && evaluate_modulus(build) &&
           evaluate_answer_form(build);
}

static bool build_problem(builder *build) {
    problem *question = build->question;
    const model *parsed = question->model;
    bool ok = evaluate_numbers(build) && build_symbols(build) && build_tiles(build) && build_graph(build) &&
              evaluate_steps(build) && build_blocked(build) && build_choice(build);
    for (size_t k = 0; ok && k < parsed->pieces.count; k++)
        ok = add_piece(build, &parsed->pieces.at[k]);
    for (size_t k = 0; ok && k < parsed->rules.count; k++)
        ok = add_rules(build, &question->rules, &parsed->rules.at[k]);
    for (size_t k = 0; ok && k < parsed->moves.count; k++)
        ok = builder_repeat(build, parsed->moves.at[k].statement, add_move, &parsed->moves.at[k]);
    for (size_t k = 0; ok && k < parsed->weights.count; k++)
        ok = add_rules(build, &question->weights, &parsed->weights.at[k]);
    for (size_t k = 0; ok && k < parsed->observed.count; k++)
        ok = add_rules(build, &question->observed, &parsed->observed.at[k]);
    return ok && check_definitions(build) && check_words(build, parsed->goal.expression, NULL, 0, true) &&
           check_words(build, parsed->statistic, NULL, 0, true);
}

/* `changed` is a parameter that takes `number` instead of its binding, or SIZE_MAX. */
static problem *problem_make(ways_context *ctx, const model *parsed, const binding *given, size_t changed,
                             int64_t number) {
    problem *question = memory_new(ctx, 1, sizeof *question);
    if (!question)
        return NULL;
    question->model = parsed;
    question->digits = -1;
    question->bindings = arena_copy(ctx, &question->pool, given, parsed->parameters.count, sizeof *given);
    for (size_t k = 0; question->bindings && k < parsed->parameters.count; k++) {
        if (k == changed)
            question->bindings[k] = (binding){.given = true, .number = number};
        array_retain(question->bindings[k].array);
    }
    if (question->bindings && memos_begin(ctx, question) &&
        build_problem(&(builder){.ctx = ctx, .question = question, .repeats_left = MOST_REPEATS}))
        return question;
    problem_free(ctx, question);
    return NULL;
}

problem *problem_new(ways_context *ctx, const model *parsed, const binding *given) {
    return problem_make(ctx, parsed, given, SIZE_MAX, 0);
}

problem *problem_with(ways_context *ctx, const problem *base, size_t parameter_index, int64_t number) {
    return problem_make(ctx, base->model, base->bindings, parameter_index, number);
}

static bool reads_parameters(const expr *node) {
    bool reads = expr_reads_parameter(node);
    for (size_t k = 0; !reads && k < node->count; k++)
        reads = reads_parameters(node->operands[k]);
    return reads;
}

static bool has_one_range(const model *parsed) {
    return parsed->symbols.count == 1 && parsed->symbols.at[0]->kind == EXPR_RANGE;
}

bool model_is_renewable(const model *parsed) {
    bool is = parsed->family == FAMILY_SEQUENCE && !parsed->on_graph && !parsed->memo_count &&
              !parsed->definitions.count && !parsed->weights.count && !parsed->observed.count &&
              !parsed->goal.expression && !parsed->statistic && !parsed->blocked.count;
    for (size_t k = 0; is && k < parsed->parameters.count; k++)
        is = !parameter_is_array(&parsed->parameters.at[k]);
    for (size_t k = 0; is && k < parsed->symbols.count && !has_one_range(parsed); k++)
        is = !reads_parameters(parsed->symbols.at[k]);
    for (size_t k = 0; is && k < parsed->rules.count; k++) {
        const rule_form *form = &parsed->rules.at[k];
        is = !form->statement->loop_count && !form->statement->filter && !words_vary(form->condition);
    }
    return is;
}

bool problem_renew(ways_context *ctx, problem *question, const binding *given) {
    list_copy(question->bindings, given, question->model->parameters.count * sizeof *given);
    builder build = {.ctx = ctx, .question = question};
    const model *parsed = question->model;
    if (!evaluate_numbers(&build))
        return false;
    if (!has_one_range(parsed) || !reads_parameters(parsed->symbols.at[0]))
        return true;
    question->symbols.count = question->runs.count = 0;
    return build_symbols(&build);
}

void problem_free(ways_context *ctx, problem *question) {
    if (!question)
        return;
    for (size_t k = 0; question->bindings && k < question->model->parameters.count; k++)
        array_release(ctx, question->bindings[k].array);
    for (size_t k = 0; k < question->pieces.count; k++)
        LIST_FREE(ctx, &question->pieces.at[k].attacks);
    MEMORY_FREE_ALL(ctx, question->symbols.at, question->runs.at, question->pieces.at, question->tiles.at,
                    question->rules.at, question->weights.at, question->moves.at, question->blocked_cells.at,
                    question->blocked_tests.at, question->last_edges.at, question->neighbour_ends,
                    question->neighbours, question->leaps.at, question->links.at, question->observed.at);
    memos_end(ctx, question);
    arena_free(ctx, &question->pool);
    memory_free(ctx, question);
}
