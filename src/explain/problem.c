/* The parts of a lesson that are read from the model alone. */
#include "explain/example.h"
#include "explain/lesson.h"
#include "lower/lowered.h"

#include <inttypes.h>

enum { MOST_POINTS = 12 };

const char *lesson_quantity(lesson *told, const expr *node) {
    const model *parsed = told->question->model;
    int64_t number;
    if (!lowered_of(node)->uses && expr_is_known(parsed, told->given, node)) {
        if (problem_integer(told->ctx, told->question, node, (scope){0}, &number))
            return phrase(told->book, "%" PRId64, number);
        if (told->ctx->status == WAYS_INVALID) /* where it matters, the count reports it */
            context_recover(told->ctx);
    }
    return phrase_source(told->book, expr_span(node));
}

void lesson_admit_examples(lesson *told) {
    const model *parsed = told->question->model;
    phrase_list examples = {0};
    for (size_t k = 0; k < parsed->parameters.count; k++) {
        const parameter *declared = &parsed->parameters.at[k];
        if (k == told->length.index || !example_lacks(parsed, told->given, k))
            continue;
        if (parameter_is_array(declared))
            prose_add(told->book, &examples, "a made-up `%s`", declared->name);
        else
            prose_add(told->book, &examples, "`%s=%" PRId64 "`", declared->name,
                      told->question->bindings[k].number);
    }
    if (examples.count)
        lesson_say(told, TOPIC_TABLE,
                   "This takes %s as an example. Give values as `NAME=VALUE`, or the input with `--input "
                   "FILE`, to see your own.",
                   phrase_series(told->book, &examples, ", ", " and "));
}

void lesson_conclude(lesson *told, const char *sum) {
    if (told->modulus)
        lesson_say(told, TOPIC_ANSWER_EQUATION, "answer = %s   (mod %s)", sum, told->modulus);
    else
        lesson_say(told, TOPIC_ANSWER_EQUATION, "answer = %s", sum);
}

/* Whether the cells move with the rule, unlike those of a total, which starts at a fixed cell. */
static bool is_window(const cell_area *area) {
    if (area->shape != AREA_RECTANGLE)
        return area->shape == AREA_AROUND;
    return area->first[AXIS_ROWS]->uses & area->last[AXIS_ROWS]->uses & USES_ROW &&
           (!area->last[AXIS_COLUMNS]->uses || area->first[AXIS_COLUMNS]->uses & USES_COLUMN) &&
           area->first[AXIS_ROWS] != area->last[AXIS_ROWS];
}

/* What a state must remember for the sake of one read. */
static const char *need_of(lesson *told, const lowered *read) {
    const char *written = read->kind == LOWERED_TRACKER && read->tracker == TRACK_ORDER
                              ? told->question->model->parameters.at[read->index].name
                              : phrase_source(told->book, read->where);
    bool recent =
        read->kind == LOWERED_CELL
            ? read->uses & BOTH_AXES
            : read->kind == LOWERED_FOLD && !fold_traits_of(read->fold)->ordered && is_window(read->area);
    if (recent)
        return "the recent cells, until the later ones that it checks them with are filled";
    return phrase_replace(told->book, read_description(read), "@", prose(told->book, "`%s`", written));
}

static void gather_needs(lesson *told, const lowered_rule *checked, phrase_list *needs) {
    if (checked->read_count == 1 && checked->reads[0]->kind == LOWERED_CELL)
        return;
    for (size_t k = 0; k < checked->read_count && needs->count < MOST_POINTS; k++) {
        const char *need = need_of(told, checked->reads[k]);
        bool names_a_point =
            checked->reads[k]->kind == LOWERED_CELL && k + 1 < checked->read_count &&
            checked->reads[checked->read_count - 1]->where.offset == checked->reads[k]->where.offset;
        if (!read_is_counted(checked, k) && !names_a_point && !phrase_listed(needs, need))
            phrase_push(told->book, needs, need);
    }
}

void lesson_list_memory(lesson *told) {
    const model *parsed = told->question->model;
    if (parsed->family == FAMILY_PIECES)
        lesson_say(told, TOPIC_REMEMBERS,
                   "For the pieces: which of the cells to come are attacked, or would attack a piece.");
    if (parsed->family == FAMILY_TILES)
        lesson_say(told, TOPIC_REMEMBERS,
                   "For the tiles: which of the cells to come are already covered by one that sticks out.");
    if (told->by_columns ? parsed->wrap_columns : parsed->wrap_rows)
        lesson_say(told, TOPIC_REMEMBERS, "For `wrap`: what the first %ss ask of the last, which they touch.",
                   told->line);
    for (size_t k = 0; k < parsed->rules.count &&
                       !(parsed->choice.kind && k >= parsed->choice.stated_rules) &&
                       told->topics[TOPIC_REMEMBERS].count < MOST_POINTS;) {
        const statement *whole = parsed->rules.at[k].statement;
        phrase_list needs = {0};
        for (; k < parsed->rules.count && parsed->rules.at[k].statement == whole; k++)
            gather_needs(told, rule_lowered(&parsed->rules.at[k]), &needs);
        if (needs.count)
            lesson_say(told, TOPIC_REMEMBERS, "For `%s`: %s.", phrase_source(told->book, whole->where),
                       phrase_series(told->book, &needs, "; ", "; and "));
    }
}
