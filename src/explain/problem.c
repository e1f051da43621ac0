/* The parts of a lesson that are read from the model alone. */
#include "explain/example.h"
#include "explain/lesson.h"

#include <inttypes.h>

enum { MOST_POINTS = 12 };

const char *lesson_quantity(lesson *told, const expr *node) {
    const model *parsed = told->question->model;
    int64_t number;
    if (!node->uses && example_is_known(parsed, told->given, node)) {
        if (problem_integer(told->ctx, told->question, node, (scope){0}, &number))
            return phrase(told->book, "%" PRId64, number);
        if (told->ctx->status == WAYS_INVALID) /* where it matters, the count reports it */
            context_recover(told->ctx);
    }
    return phrase_source(told->book, node->where);
}

void lesson_admit_examples(lesson *told, size_t length) {
    const model *parsed = told->question->model;
    phrase_list examples = {0};
    for (size_t k = 0; k < parsed->parameters.count; k++) {
        const parameter *declared = &parsed->parameters.at[k];
        if (k == length || !example_lacks(parsed, told->given, k))
            continue;
        phrase_push(told->book, &examples,
                    declared->kind >= PARAMETER_INTEGERS
                        ? phrase(told->book, "a made-up " CODE("%s"), declared->name)
                        : phrase(told->book, CODE("%s=%" PRId64), declared->name,
                                 told->question->bindings[k].number));
    }
    if (examples.count)
        lesson_say(told, parsed->family == FAMILY_PATHS ? TOPIC_TABLE : TOPIC_PROBLEM,
                   "This takes %s as an example. Give values as " CODE(
                       "NAME=VALUE") ", or the input with " CODE("--input FILE") ", to see your own.",
                   phrase_join(told->book, &examples, ", ", " and "));
}

void lesson_conclude(lesson *told, const char *sum) {
    if (told->modulus)
        lesson_say(told, TOPIC_ANSWER_EQUATION, "answer = %s   (mod %s)", sum, told->modulus);
    else
        lesson_say(told, TOPIC_ANSWER_EQUATION, "answer = %s", sum);
}

/* A window of cells that moves with the rule, unlike a total, which starts at a fixed cell. */
static bool is_window(const expr *slice) {
    if (slice->kind == EXPR_SLICE)
        return (slice->operands[0]->uses & slice->operands[1]->uses & USES_ROW) &&
               (!slice->operands[3]->uses || (slice->operands[2]->uses & USES_COLUMN)) &&
               slice->operands[0] != slice->operands[1];
    return slice->kind == EXPR_AROUND;
}

static const char *need_of(lesson *told, const expr *node) {
    phrasebook *book = told->book;
    const char *written = phrase_source(book, node->where),
               *recent = "the recent cells, until the later ones that it checks them with are filled";
    switch (node->kind) {
    case EXPR_CELL:
        return (node->operands[0]->uses | node->operands[1]->uses) & (USES_ROW | USES_COLUMN)
                   ? recent
                   : phrase(book, CODE("%s") ", until the rule is settled", written);
    case EXPR_COUNT:
    case EXPR_SUM:
    case EXPR_EXTREME:
        return is_window(node->operands[node->count - 1])
                   ? recent
                   : phrase(book, "the value of " CODE("%s") " so far", written);
    case EXPR_PLACES:
    case EXPR_MATCHES:
        return phrase(book, "the value of " CODE("%s") " so far, and enough of the last cells to carry it on",
                      written);
    case EXPR_DISTINCT:
        return is_window(node->operands[0]) ? recent : "the set of values used so far";
    case EXPR_NUMBER:
        return node->op == OP_REMAINDER ? "the remainder of the number read so far"
                                        : "how the digits so far compare with those of the bound";
    case EXPR_PATTERN:
    case EXPR_CONTAINS:
        return phrase(book, "how much of a match of " CODE("%s") " the last cells make", written);
    case EXPR_DICTIONARY:
        return phrase(book, "whether the cells so far are still the start of " CODE("%s"),
                      told->question->model->parameters.at[node->index].name);
    default:
        return NULL;
    }
}

static void gather_needs(lesson *told, const expr *node, phrase_list *needs) {
    const char *need = node->uses & USES_CELLS ? need_of(told, node) : NULL;
    if (need && !phrase_listed(needs, need) && needs->count < MOST_POINTS)
        phrase_push(told->book, needs, need);
    for (size_t k = 0; !need && (node->uses & USES_CELLS) && k < node->count; k++)
        gather_needs(told, node->operands[k], needs);
}

static size_t count_cells(const expr *node) {
    size_t count = node->kind == EXPR_CELL ? 1 : node->kind > EXPR_ARRAY ? 2 : 0;
    for (size_t k = 0; k < node->count && count < 2; k++)
        count += node->operands[k]->uses & USES_CELLS ? count_cells(node->operands[k]) : 0;
    return count;
}

void lesson_list_memory(lesson *told, bool by_columns) {
    const model *parsed = told->question->model;
    if (parsed->family == FAMILY_PIECES)
        lesson_say(told, TOPIC_REMEMBERS,
                   "For the pieces: which of the cells to come are attacked, or would attack a piece.");
    if (parsed->family == FAMILY_TILES)
        lesson_say(told, TOPIC_REMEMBERS,
                   "For the tiles: which of the cells to come are already covered by one that sticks out.");
    if (by_columns ? parsed->wrap_columns : parsed->wrap_rows)
        lesson_say(told, TOPIC_REMEMBERS,
                   "For " CODE("wrap") ": what the first %ss ask of the last, which they touch.",
                   names_line(told->question, by_columns));
    for (size_t k = 0; k < parsed->rules.count && told->topics[TOPIC_REMEMBERS].count < MOST_POINTS;) {
        const statement *whole = parsed->rules.at[k].statement;
        phrase_list needs = {0};
        for (; k < parsed->rules.count && parsed->rules.at[k].statement == whole; k++)
            if (count_cells(parsed->rules.at[k].condition) > 1)
                gather_needs(told, parsed->rules.at[k].condition, &needs);
        if (needs.count)
            lesson_say(told, TOPIC_REMEMBERS, "For " CODE("%s") ": %s.",
                       phrase_source(told->book, whole->where),
                       phrase_join(told->book, &needs, "; ", "; and "));
    }
}
