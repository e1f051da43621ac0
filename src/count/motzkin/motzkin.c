#include "count/motzkin/motzkin.h"

#include "compile/order.h"
#include "count/costs.h"
#include "count/motzkin/sweep.h"
#include "lang/problem/chosen.h"

#include <math.h>
#include <stdlib.h>

enum { LONGEST_BOARD = 1 << 24, POLL_ROWS = 1 << 10 };

typedef struct {
    motzkin_board board;
    uint32_t blocked[];
} kept_board;

/* Each leap is listed once, so four of length 1 are a wazir's. */
static bool has_wazir_edges(const problem *question) {
    for (size_t k = 0; k < question->leaps.count; k++) {
        attack leap = question->leaps.at[k];
        if (leap.slides || leap.down < -1 || leap.down > 1 || leap.right < -1 || leap.right > 1 ||
            llabs(leap.down) + llabs(leap.right) != 1)
            return false;
    }
    return question->leaps.count == 4;
}

static bool is_on_border(const problem *question, cell at) {
    return at.row >= 1 && at.row <= question->rows && at.column >= 1 && at.column <= question->columns &&
           (at.row == 1 || at.row == question->rows || at.column == 1 || at.column == question->columns);
}

static const char *obstacle_to(const problem *question, const order *sweep) {
    const model *parsed = question->model;
    choice_kind kind = parsed->choice.kind;
    const cell *ends = question->path_ends;
    if (kind != CHOOSE_PATH && kind != CHOOSE_CYCLE && kind != CHOOSE_CYCLES)
        return "the model does not choose a path or cycles";
    if (!chosen_is_plain(parsed))
        return "the model has rules, weights or a goal";
    if (parsed->on_graph || sweep->lines_wrap || sweep->offsets_wrap || !has_wazir_edges(question))
        return "the edges are not a wazir's on a flat board";
    if (sweep->width < 2 || sweep->width > WIDEST_BOARD || sweep->lines > LONGEST_BOARD)
        return "the short side must have 2 to 30 cells, and the long side at most 2^24";
    if (kind == CHOOSE_PATH && (parsed->choice.end_count < 2 || !is_on_border(question, ends[0]) ||
                                !is_on_border(question, ends[1]) || !compare_cells(ends, ends + 1)))
        return "the path must have two different ends on the border";
    return NULL;
}

static bool read_blocked(ways_context *ctx, const problem *question, const order *sweep, uint32_t *rows) {
    for (position at = {0}; at.line < sweep->lines; at.line++) {
        for (at.offset = 0; at.offset < sweep->width; at.offset++) {
            bool blocked;
            if (!problem_blocked(ctx, question, order_cell(sweep, at), &blocked))
                return false;
            rows[at.line] |= (uint32_t)blocked << at.offset;
        }
        if (at.line % POLL_ROWS == POLL_ROWS - 1 && !context_poll(ctx, "planning", 0))
            return false;
    }
    return true;
}

/* All but its blocked cells. */
static motzkin_board board_of(const problem *question, const order *sweep) {
    const choice_form *choice = &question->model->choice;
    motzkin_board board = {sweep->lines, (int)sweep->width, .spanning = choice->spanning,
                           .kind = choice->kind == CHOOSE_PATH    ? STRANDS_PATH
                                   : choice->kind == CHOOSE_CYCLE ? STRANDS_CYCLE
                                                                  : STRANDS_CYCLES};
    for (size_t k = 0; k < choice->end_count; k++) {
        position end = order_position(sweep, question->path_ends[k]);
        board.ends[k] = (board_spot){end.line, (int)end.offset};
    }
    return board;
}

static bool keep_board(count_attempt *attempt, const order *sweep, motzkin_board *board) {
    const problem *question = attempt->question;
    size_t rows = question->blocked_cells.count || question->blocked_tests.count ? (size_t)sweep->lines : 0;
    kept_board *kept = attempt->kept =
        memory_new(attempt->ctx, 1, sizeof *kept + rows * sizeof *kept->blocked);
    if (!kept || (rows && !read_blocked(attempt->ctx, question, sweep, kept->blocked)))
        return false;
    board->blocked = rows ? kept->blocked : NULL;
    kept->board = *board;
    for (size_t k = 0; rows && k < question->model->choice.end_count; k++)
        if (kept->blocked[board->ends[k].row] >> board->ends[k].column & 1)
            attempt->obstacle = "an end of the path is blocked";
    return true;
}

static motzkin_cost cost_of(const count_attempt *attempt, const motzkin_board *board) {
    motzkin_tactics tactics = motzkin_usual_tactics();
    return motzkin_estimate(board, &tactics, attempt->options->modulus);
}

/* A recurrence jumps over the rows, and whole numbers need only one sweep. */
static bool is_too_long(const count_attempt *attempt, const motzkin_board *board) {
    motzkin_cost cost = cost_of(attempt, board);
    return cost.seconds > BRIEF_SWEEP_SECONDS &&
           (double)board->rows * cost.sweeps > MOTZKIN_ROWS_PER_STATE * cost.states;
}

/* Every pattern has its room and is looked at, even where blocked cells leave few states. */
static bool is_too_sparse(const count_attempt *attempt, const motzkin_board *board) {
    motzkin_board open = *board;
    open.blocked = NULL;
    open.columns = MAX(board_widest_cut(board), 2);
    motzkin_cost cost = cost_of(attempt, board);
    return open.columns < board->columns && cost.seconds > BRIEF_SWEEP_SECONDS &&
           (cost.bytes > (double)memory_available(attempt->ctx) ||
            cost_of(attempt, &open).states * SWEEP_SLOWNESS < ldexp(1, board->columns));
}

bool motzkin_plan(count_attempt *attempt) {
    const problem *question = attempt->question;
    order sweep = order_of(question, question->rows < question->columns);
    attempt->obstacle = obstacle_to(question, &sweep);
    if (attempt->obstacle)
        return true;
    bool forced = attempt->options->method == METHOD_MOTZKIN;
    motzkin_board board = board_of(question, &sweep);
    if (!forced && is_too_long(attempt, &board))
        return true;
    if (!keep_board(attempt, &sweep, &board))
        return false;
    motzkin_cost cost = cost_of(attempt, &board);
    attempt->plan = (count_plan){.applies = !attempt->obstacle && (forced || !is_too_sparse(attempt, &board)),
                                 .method = METHOD_MOTZKIN,
                                 .by_columns = sweep.by_columns,
                                 .states = cost.states,
                                 .seconds = cost.seconds,
                                 .bytes = cost.bytes};
    return true;
}

count_ending motzkin_run(count_attempt *attempt, measured *found) {
    const kept_board *kept = attempt->kept;
    const count_options *options = attempt->options;
    motzkin_tactics tactics = motzkin_usual_tactics();
    bool ok = isa_choose(attempt->ctx, &tactics.set) &&
              motzkin_count(attempt->ctx, &kept->board, &tactics, options->modulus, options->ledger,
                            mpq_numref(found->sum));
    return ok ? RUN_DONE : RUN_FAILED;
}

void motzkin_release(count_attempt *attempt) {
    memory_free(attempt->ctx, attempt->kept);
}
