#include "count/permutations/read/sliders.h"

#include "count/permutations/read/parts.h"

/* With `blocked`, each square is asked in turn. */
enum { LONGEST_SIDE = 1 << 19, LONGEST_BLOCKED_SIDE = 1 << 11 };

bool sliders_counted_by(const problem *question, const lowered *read) {
    if (read->kind != LOWERED_FOLD || read->fold != FOLD_COUNT || read->area->shape != AREA_WHOLE ||
        read->set->array != SIZE_MAX || read->set->count != 1 || read->set->items->last)
        return false;
    const lowered *counted = read->set->items->first;
    return counted->kind == LOWERED_CONSTANT && value_equal(counted->constant, question->symbols.at[1]);
}

static bool is_diagonal(attack slide) {
    return slide.down && slide.right;
}

/* A bishop's lines are nested only on a board that is about square. */
bool sliders_may_suit(const problem *question) {
    const model *parsed = question->model;
    int64_t shorter = MIN(question->rows, question->columns), longer = MAX(question->rows, question->columns);
    if (question->pieces.count != 1 || parsed->wrap_rows || parsed->wrap_columns || shorter < 2 ||
        longer > (parsed->blocked.count ? LONGEST_BLOCKED_SIDE : LONGEST_SIDE))
        return false;
    const attack_list *attacks = &question->pieces.at->attacks;
    bool suits = attacks->count && (!is_diagonal(attacks->at[0]) || longer - shorter <= 1);
    for (size_t k = 0; suits && k < attacks->count; k++)
        suits = attacks->at[k].slides && is_diagonal(attacks->at[k]) == is_diagonal(attacks->at[0]);
    return suits;
}

/* Its squares meet the crossing lines from crossed.first on, one each. */
typedef struct {
    cell first, step;
    segment crossed;
} board_line;

static board_line straight_line(const problem *question, int64_t line) {
    segment crossed = {line, 0, MAX(question->rows, question->columns) - 1};
    return question->rows <= question->columns ? (board_line){{line + 1, 1}, {0, 1}, crossed}
                                               : (board_line){{1, line + 1}, {1, 0}, crossed};
}

/* The rising diagonals of one colour are numbered before those of the other. */
static board_line falling_line(const problem *question, int64_t line) {
    cell first = {MAX(question->rows - line, 1), MAX(line - question->rows + 2, 1)};
    int64_t rising = first.row + first.column - 2;
    int64_t crossed = rising / 2 + rising % 2 * ((question->rows + question->columns) / 2);
    return (board_line){
        first,
        {1, 1},
        {line, crossed, crossed + MIN(question->rows - first.row, question->columns - first.column)}};
}

static bool mark_line(ways_context *ctx, const problem *question, board_line line, segment_list *marked) {
    if (!question->model->blocked.count)
        return segments_add(ctx, marked, line.crossed);
    cell at = line.first;
    for (int64_t crossed = line.crossed.first; crossed <= line.crossed.last; crossed++) {
        bool blocked;
        if (!problem_blocked(ctx, question, at, &blocked) ||
            (!blocked && !segments_add(ctx, marked, (segment){line.crossed.row, crossed, crossed})))
            return false;
        at = (cell){at.row + line.step.row, at.column + line.step.column};
    }
    return context_poll(ctx, "reading the rules", -1);
}

bool sliders_read(ways_context *ctx, const problem *question, permutation_form *form) {
    bool diagonal = is_diagonal(question->pieces.at->attacks.at[0]), found = true;
    size_t diagonals = (size_t)(question->rows + question->columns - 1);
    form->cells = diagonal ? diagonals : (size_t)MIN(question->rows, question->columns);
    form->symbols = diagonal ? diagonals : (size_t)MAX(question->rows, question->columns);
    form->total_count = 1;
    form->totals[0] = (tallied_total){.unit = 1};
    segment_list marked = {0};
    for (int64_t line = 0; found && line < (int64_t)form->cells; line++)
        found = mark_line(ctx, question, (diagonal ? falling_line : straight_line)(question, line), &marked);
    found = found && parts_find(ctx, &marked, form) && form->shortcut == SHORTCUT_ROOKS;
    for (size_t k = 0; k < form->parts.count; k++)
        found = found && form->parts.at[k].kind != PART_TANGLE;
    form->shortcut = SHORTCUT_SLIDERS;
    LIST_FREE(ctx, &marked);
    return found;
}
