/* The main function for a sequence or a board: the start, the steps and the finish. */
#include "emit/cells/cells.h"

#include "emit/cells/writer.h"

/* $1 is the number of slots; the others copy states between the lists and the table `known`. */
static const char leaper[] =
    "# Takes so many steps like that for cell i, by powers of their matrix. It gives 0, with nothing done, "
    "if the "
    "states are too many for that to pay.\n"
    "def int leap(int i, int steps) {\n"
    "table known[$1]\n"
    "amount counts[]\n"
    "for id in 0..len(dp) - 1 {\n"
    "intern(known, $2)\n"
    "push(counts, dp[id])\n"
    "}\n"
    "int sources[]\n"
    "int targets[]\n"
    "amount links[]\n"
    "int size = 0\n"
    "while size < len(known) and len(known) <= 500 {\n"
    "clear(dp)\n"
    "$3\n"
    "push(dp, UNIT)\n"
    "$4\n"
    "step(i)\n"
    "for id in 0..len(dp) - 1 {\n"
    "push(sources, size)\n"
    "push(targets, intern(known, $2))\n"
    "push(links, dp[id])\n"
    "}\n"
    "size += 1\n"
    "}\n"
    "int pays = size == len(known) and size * size * size * 8 / (len(links) + 1) < steps\n"
    "if pays {\n"
    "while len(counts) < size: push(counts, NONE)\n"
    "amount matrix[size][size] = NONE\n"
    "for k in 0..len(links) - 1: matrix[sources[k]][targets[k]] = links[k]\n"
    "while steps > 0 {\n"
    "amount moved[size] = NONE\n"
    "amount square[size][size] = NONE\n"
    "for a in 0..size - 1: for b in 0..size - 1 {\n"
    "amount link = matrix[a][b]\n"
    "if is_none(link): continue\n"
    "if steps % 2 == 1: moved[b] = merge(moved[b], join(counts[a], link))\n"
    "if steps > 1: for c in 0..size - 1: square[a][c] = merge(square[a][c], join(link, matrix[b][c]))\n"
    "}\n"
    "if steps % 2 == 1: for a in 0..size - 1: counts[a] = moved[a]\n"
    "swap(matrix, square)\n"
    "steps = steps / 2\n"
    "}\n"
    "}\n"
    "clear(dp)\n"
    "$3\n"
    "for id in 0..len(counts) - 1 {\n"
    "if is_none(counts[id]): continue\n"
    "push(dp, counts[id])\n"
    "$5\n"
    "}\n"
    "return pays\n"
    "}";

enum { SHORTEST_LEAP = 5000 };

static void declare_sizes(sweep_writer *sweep) {
    program *code = sweep->code;
    const model *parsed = code->model;
    snippet one = snippet_integer(code, 1);
    sweep->size[1] = sweep->board ? emit_size(code, parsed->columns, "width") : one;
    if (sweep->plan->uniform) {
        snippet length = snippet_keep(code, "length", translate_fixed(code, parsed->rows));
        WRITE(code, "if $1 < 0 or $1 > 1 << 62: stop(\"the length must be at least 0, and at most 2^62\")",
              length.text);
        length.least = MAX(length.least, 0);
        length.most = MAX(MIN(length.most, 1LL << 62), 0);
        sweep->size[0] = length;
        if (lowered_of(parsed->rows)->kind == LOWERED_PARAMETER && !length.constant)
            code->parameters[lowered_of(parsed->rows)->index] = length;
    } else {
        sweep->size[0] = emit_size(code, parsed->rows, sweep->board ? "height" : "length");
    }
    sweep->at[0] = snippet_between("i", one, sweep->size[0]);
    sweep->at[1] = sweep->board ? snippet_between("j", one, sweep->size[1]) : one;
    sweep->cells = snippet_operation(code, OP_MULTIPLY, sweep->size[0], sweep->size[1]);
    sweep->left = snippet_variable(FILL(code, "($1 - i)", sweep->cells.text), 0, sweep->cells.most);
}

static void write_steps(sweep_writer *sweep) {
    program *code = sweep->code;
    const scheme *plan = sweep->plan;
    const char *rows = sweep->size[0].text, *columns = sweep->size[1].text;
    /* A step rescales the weights of such an average, which a matrix would not follow. */
    bool rescales = code->model->goal.kind == GOAL_AVERAGE && code->numbers == NUMBERS_DECIMAL;
    if (sweep->board) {
        WRITE(code,
              "if by_rows {\nfor i in 1..$1: for j in 1..$2: step(i, j)\n} else {\nfor j in 1..$2: for i in "
              "1..$1: step(i, j)\n}",
              rows, columns);
    } else if (plan->uniform && !rescales && !sweep->used && sweep->size[0].most > SHORTEST_LEAP) {
        DEFINE(code, leaper, program_integer(code, (int64_t)MAX(sweep->slot_count, 1U)),
               for_slots(sweep, "$2[id]", ", "), for_slots(sweep, "clear($2)", "\n"),
               for_slots(sweep, "push($2, known[size][$3])", "\n"),
               for_slots(sweep, "push($2, known[id][$3])", "\n"));
        WRITE(code,
              "for i in 1..min($1, $2): step(i)\n"
              "int alike = $1 - $2 - $3  # the steps in the middle are all the same\n"
              "if alike < $4 or not leap($2 + 1, alike): alike = 0\n"
              "for i in $2 + 1 + alike..$1: step(i)",
              rows, program_integer(code, plan->head), program_integer(code, plan->tail),
              program_integer(code, SHORTEST_LEAP));
    } else {
        WRITE(code, "for i in 1..$1: step(i)", rows);
    }
}

static void write_finish(sweep_writer *sweep) {
    program *code = sweep->code;
    const scheme *plan = sweep->plan;
    bool averages = code->model->goal.kind == GOAL_AVERAGE && code->amounts == AMOUNT_SUM;
    sweep->finishing = true;
    WRITE(code, "amount answer = NONE\nnumber weighted = ZERO");
    site_place spot;
    if (plan->goal)
        WRITE(code, "if not $1: stop(\"the goal names a cell that does not exist\")",
              site_begin(sweep, plan->goal, &spot).text);
    states_open(sweep);
    write_rules(sweep, false);
    WRITE(code, "amount ways = $1", amount_weigh(code, "dp[id]", sweep_weight(sweep, false)));
    snippet rest = snippet_integer(code, 0);
    if (plan->goal) {
        for (size_t k = 0; k < plan->finish.count; k++) {
            snippet plain = translate(&spot.here, plan->finish.at[k].node);
            plain = code->amounts & AMOUNT_BEST ? plain : snippet_as(code, plain, SORT_EXACT);
            rest =
                snippet_operation(code, OP_ADD, rest, linear_scaled(&spot.here, &plan->finish.at[k], plain));
        }
    }
    if (averages)
        WRITE(code, "weighted = add(weighted, $1)", amount_weigh(code, "ways", rest));
    amount_merge_into(code, "answer", amount_gain(code, "ways", rest));
    WRITE(code, "}");
    if (averages)
        emit_print_mean(code, "weighted", "answer");
    else
        emit_print_answer(code, "answer");
}

static void write_program(sweep_writer *sweep) {
    program *code = sweep->code;
    const model *parsed = code->model;
    bool needs_outcomes =
        code->numbers == NUMBERS_MODULAR && (parsed->otherwise.number || parsed->otherwise.text);
    if (!(code->amounts & AMOUNT_BEST))
        code->amounts = sweep->plan->gains.count || (code->amounts == AMOUNT_MEAN && needs_outcomes)
                            ? AMOUNT_MEAN
                            : AMOUNT_SUM;
    emit_read_input(code, SIZE_MAX);
    declare_sizes(sweep);
    symbols_declare(sweep);
    if (sweep->board)
        board_declare(sweep);
    parts_name(sweep);
    if (!context_ok(code->ctx))
        return;
    parts_prepare(sweep);
    WRITE(code, "amount dp[]\npush(dp, UNIT)");
    for (size_t k = 0; k < sweep->slot_count; k++)
        WRITE(code, "int $1[]\npush($1, $2)", sweep->slots[k].list, slot_start(sweep, &sweep->slots[k]));
    if (knapsack_define(sweep))
        WRITE(code, "if not pack() {");
    bounds_prepare(sweep);
    phrase_list memos = {0};
    code->memos = &memos;
    step_define(sweep);
    code->memos = NULL;
    for (size_t k = 0; k < memos.count; k++)
        program_write(code, memos.at[k]);
    write_steps(sweep);
    program_close(code, code->case_depth);
    write_finish(sweep);
}

bool emit_cells(program *code) {
    if (code->model->family == FAMILY_PATHS || code->model->on_graph)
        return false;
    scheme plan = {0};
    sweep_writer *sweep = book_new(code->book, 1, sizeof *sweep);
    if (sweep && scheme_derive(code->ctx, code->model, code->given, &plan)) {
        *sweep = (sweep_writer){code, &plan, .board = scheme_is_board(&plan)};
        write_program(sweep);
    }
    arena_free(code->ctx, &plan.pool);
    return context_ok(code->ctx);
}
