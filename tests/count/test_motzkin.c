/* The sweep over Motzkin words, against a search, the plain sweep and published counts. */
#include "base/modular.h"
#include "count/count.h"
#include "count/motzkin/sweep.h"
#include "support/notebook.h"
#include "support/sample_problem.h"
#include "support/testing.h"

#include <stdio.h>

enum { MOST_ROWS = 12, MOST_CELLS = MOST_ROWS * MOST_ROWS };

static const uint64_t MODULI[] = {EXACT,    1, 2, 6, 1000000007, (uint64_t)1 << 31, ((uint64_t)1 << 31) + 1,
                                  INT64_MAX};

/* Tries every way to give each cell its edges down and to the right. */
typedef struct {
    const motzkin_board *board;
    int cells;
    int degree[MOST_CELLS];
    bool down[MOST_CELLS], right[MOST_CELLS];
} edge_search;

static int root_of(const int *parent, int at) {
    while (parent[at] != at)
        at = parent[at];
    return at;
}

static int count_pieces(const edge_search *search) {
    int parent[MOST_CELLS], pieces = 0;
    for (int at = 0; at < MOST_CELLS; at++)
        parent[at] = at;
    for (int at = 0; at < search->cells; at++) {
        if (search->down[at])
            parent[root_of(parent, at)] = root_of(parent, at + search->board->columns);
        if (search->right[at])
            parent[root_of(parent, at)] = root_of(parent, at + 1);
    }
    for (int at = 0; at < search->cells; at++)
        pieces += search->degree[at] && parent[at] == at;
    return pieces;
}

static bool allows_degree(const motzkin_board *board, int row, int column, int degree) {
    if (board->blocked[row] >> column & 1)
        return degree == 0;
    for (int k = 0; board->kind == STRANDS_PATH && k < 2; k++)
        if (board->ends[k].row == row && board->ends[k].column == column)
            return degree == 1;
    return degree == 2 || (degree == 0 && !board->spanning);
}

static uint64_t search_from(edge_search *search, int at) {
    const motzkin_board *board = search->board;
    if (at == search->cells)
        return board->kind == STRANDS_CYCLES || count_pieces(search) == 1;
    int row = at / board->columns, column = at % board->columns;
    int entering = (row && search->down[at - board->columns]) + (column && search->right[at - 1]);
    uint64_t ways = 0;
    for (int down = 0; down <= (row + 1 < board->rows); down++)
        for (int right = 0; right <= (column + 1 < board->columns); right++) {
            search->down[at] = down;
            search->right[at] = right;
            search->degree[at] = entering + down + right;
            if (allows_degree(board, row, column, search->degree[at]))
                ways += search_from(search, at + 1);
        }
    return ways;
}

static board_spot draw_border(uint64_t *seed, const motzkin_board *board) {
    board_spot at = {random_between(seed, 0, board->rows - 1),
                     (int)random_between(seed, 0, board->columns - 1)};
    if (random_word(seed) % 2)
        at.row = random_between(seed, 0, 1) * (board->rows - 1);
    else
        at.column = (int)random_between(seed, 0, 1) * (board->columns - 1);
    return at;
}

/* `blocked` comes as zeros. Two boards in three have a mirror, unless the ends of a path spoil it. */
static motzkin_board draw_board(uint64_t *seed, uint32_t *blocked, int64_t rows, int columns) {
    motzkin_board board = {rows, columns, blocked, .kind = (strands_kind)(random_word(seed) % 4 % 3),
                           .spanning = random_word(seed) % 3 == 0};
    board_mirror mirror = (board_mirror)(random_word(seed) % 3);
    for (int64_t k = random_between(seed, 0, 3); k > 0; k--)
        blocked[random_between(seed, 0, rows - 1)] |= 1U << random_between(seed, 0, columns - 1);
    for (int64_t row = 0; mirror && row < rows / 2; row++)
        blocked[rows - 1 - row] = mirror == MIRROR_FLIP ? blocked[row] : reversed_bits(blocked[row], columns);
    if (board.kind != STRANDS_PATH)
        return board;
    board_spot *ends = board.ends;
    ends[0] = draw_border(seed, &board);
    ends[1] = (board_spot){rows - 1 - ends[0].row,
                           mirror == MIRROR_FLIP ? ends[0].column : columns - 1 - ends[0].column};
    for (bool again = !mirror; again || (ends[0].row == ends[1].row && ends[0].column == ends[1].column);
         again = false)
        ends[1] = draw_border(seed, &board);
    for (int k = 0; k < 2; k++)
        blocked[ends[k].row] &= ~(1U << ends[k].column);
    return board;
}

static motzkin_tactics draw_tactics(uint64_t *seed) {
    motzkin_tactics tactics = {.window = (int)random_between(seed, 1, WIDEST_WINDOW),
                               .mirrors = random_word(seed) % 4 != 0,
                               .thread_slots = random_word(seed) % 16 ? 1e9 : 1};
    do
        tactics.set = (isa)(random_word(seed) % ISA_COUNT);
    while (!isa_supported(tactics.set));
    return tactics;
}

static void expect_count(ways_context *ctx, const motzkin_board *board, const motzkin_tactics *tactics,
                         uint64_t modulus, const mpz_t exact) {
    mpz_t found, expected;
    mpz_init(found);
    mpz_init_set(expected, exact);
    if (modulus != EXACT)
        mpz_fdiv_r_ui(expected, expected, modulus);
    assert_done(ctx, motzkin_count(ctx, board, tactics, modulus, NULL, found));
    if (mpz_cmp(found, expected))
        test_abandon("kind %d on %d by %d, modulo %ju, on %s: %s, and not %s", (int)board->kind,
                     (int)board->rows, board->columns, (uintmax_t)modulus, isa_name(tactics->set),
                     mpz_get_str(NULL, 10, found), mpz_get_str(NULL, 10, expected));
    mpz_clears(found, expected, NULL);
}

static void small_boards_match_a_search(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    ctx->threads = 3;
    uint64_t seed = 1;
    int nonzero = 0, mirrored = 0;
    mpz_t exact;
    mpz_init(exact);
    for (int round = 0; round < 1500; round++) {
        uint32_t blocked[MOST_ROWS] = {0};
        int columns = (int)random_between(&seed, 2, 7);
        motzkin_board board =
            draw_board(&seed, blocked, random_between(&seed, 2, MIN(8, 25 / columns)), columns);
        motzkin_tactics tactics = draw_tactics(&seed);
        edge_search search = {.board = &board, .cells = (int)board.rows * columns};
        mpz_set_ui(exact, search_from(&search, 0));
        expect_count(ctx, &board, &tactics, round % 2 ? EXACT : MODULI[round / 2 % COUNT_OF(MODULI)], exact);
        nonzero += mpz_sgn(exact);
        mirrored += mpz_sgn(exact) && tactics.mirrors && board_find_mirror(&board);
    }
    assert_true(nonzero > 800 && mirrored > 300);
    mpz_clear(exact);
    context_end(ctx);
}

/* These are wide enough for whole patches, and long enough for residues to wrap. */
static void tactics_match_the_plainest(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    ctx->threads = 3;
    uint64_t seed = 2;
    int large = 0;
    mpz_t exact;
    mpz_init(exact);
    for (int round = 0; round < 48; round++) {
        uint32_t blocked[MOST_ROWS] = {0};
        int columns = (int)random_between(&seed, 8, 10);
        motzkin_board board = draw_board(&seed, blocked, random_between(&seed, 10, MOST_ROWS), columns);
        motzkin_tactics plainest = {ISA_PORTABLE, 1, false, 1e9}, tactics = draw_tactics(&seed);
        assert_done(ctx, motzkin_count(ctx, &board, &plainest, EXACT, NULL, exact));
        for (tactics.set = 0; tactics.set < ISA_COUNT; tactics.set++)
            if (isa_supported(tactics.set))
                expect_count(ctx, &board, &tactics, MODULI[round % COUNT_OF(MODULI)], exact);
        large += mpz_sizeinbase(exact, 2) > 40;
    }
    assert_true(large > 20);
    mpz_clear(exact);
    context_end(ctx);
}

static motzkin_board square_of(int side, strands_kind kind, bool spanning) {
    return (motzkin_board){side, side, NULL, kind, spanning, {{0, 0}, {side - 1, side - 1}}};
}

/* OEIS A007764, A003763, A140517 and A222202. */
static void squares_match_published_counts(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    const struct {
        motzkin_board board;
        const char *count;
    } cases[] = {{square_of(12, STRANDS_PATH, false), "182413291514248049241470885236"},
                 {square_of(9, STRANDS_PATH, false), "3266598486981642"},
                 {square_of(12, STRANDS_CYCLE, true), "1076226888605605706"},
                 {square_of(5, STRANDS_CYCLE, false), "9349"},
                 {square_of(10, STRANDS_CYCLES, true), "303872744726644"}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        motzkin_tactics tactics = motzkin_usual_tactics();
        assert_done(ctx, isa_choose(ctx, &tactics.set));
        mpz_t exact;
        mpz_init_set_str(exact, cases[k].count, 10);
        expect_count(ctx, &cases[k].board, &tactics, EXACT, exact);
        mpz_clear(exact);
    }
    context_end(ctx);
}

/* The count is stopped after every pass, and goes on with another kernel. */
static void a_count_resumes_from_any_pass(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    uint64_t seed = 3;
    static notebook notes;
    mpz_t straight, resumed;
    mpz_inits(straight, resumed, NULL);
    for (int round = 0; round < 24; round++) {
        uint32_t blocked[MOST_ROWS] = {0};
        motzkin_board board = draw_board(&seed, blocked, 8 + round % 2, 7);
        motzkin_tactics tactics = draw_tactics(&seed);
        uint64_t modulus = round % 3 ? 1000003 : INT64_MAX;
        assert_done(ctx, motzkin_count(ctx, &board, &tactics, modulus, NULL, straight));
        notebook_open(ctx, &notes, false);
        while (!motzkin_count(ctx, &board, &tactics, modulus, &notes.book, resumed)) {
            assert_failure(ctx, WAYS_CANCELLED, "stopped");
            tactics.set = draw_tactics(&seed).set;
        }
        assert_true(notes.stops >= 4);
        assert_int_equal(mpz_cmp(straight, resumed), 0);
    }
    mpz_clears(straight, resumed, NULL);
    context_end(ctx);
}

static void what_cannot_fit_is_refused_at_once(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    motzkin_board board = square_of(20, STRANDS_PATH, false);
    motzkin_tactics tactics = motzkin_usual_tactics();
    assert_true(motzkin_estimate(&board, &tactics, 1000000007).bytes < 2e9);
    mpz_t answer;
    mpz_init(answer);
    for (int side = 21; side <= WIDEST_BOARD; side++) {
        board = square_of(side, STRANDS_PATH, false);
        assert_false(motzkin_count(ctx, &board, &tactics, EXACT, NULL, answer));
        assert_failure(ctx, WAYS_LIMIT, "memory");
    }
    assert_true(ctx->memory_peak < 1 << 20);
    mpz_clear(answer);
    context_end(ctx);
}

static void write_model(const motzkin_board *board, char *wording, size_t room) {
    static const char *const kinds[] = {"path", "cycle", "cycles"};
    const board_spot *ends = board->ends;
    int size = snprintf(wording, room, "board %d by %d; choose %s%s", (int)board->rows, board->columns,
                        board->spanning ? "spanning " : "", kinds[board->kind]);
    if (board->kind == STRANDS_PATH)
        size += snprintf(wording + size, room - (size_t)size, " from (%d, %d) to (%d, %d)",
                         (int)ends[0].row + 1, ends[0].column + 1, (int)ends[1].row + 1, ends[1].column + 1);
    for (int row = 0; row < board->rows; row++)
        for (int column = 0; column < board->columns; column++)
            if (board->blocked[row] >> column & 1)
                size += snprintf(wording + size, room - (size_t)size, "; blocked at (%d, %d)", row + 1,
                                 column + 1);
}

static void models_match_the_sweep(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    uint64_t seed = 4;
    int nonzero = 0;
    mpz_t swept, found;
    mpz_inits(swept, found, NULL);
    for (int round = 0; round < 120; round++) {
        uint32_t blocked[MOST_ROWS] = {0};
        int columns = (int)random_between(&seed, 2, 7);
        motzkin_board board = draw_board(&seed, blocked, random_between(&seed, 2, 7), columns);
        char wording[512];
        write_model(&board, wording, sizeof wording);
        sample_problem opened;
        assert_done(ctx, sample_open(ctx, &opened, wording, NULL, NULL));
        count_options options = {round % 2 ? EXACT : MODULI[round / 2 % COUNT_OF(MODULI)], METHOD_SWEEP,
                                 NULL};
        assert_done(ctx, count_problem(ctx, opened.question, &options, swept));
        options.method = METHOD_MOTZKIN;
        assert_done(ctx, count_problem(ctx, opened.question, &options, found));
        if (mpz_cmp(swept, found))
            test_abandon("%s: the methods differ modulo %ju", wording, (uintmax_t)options.modulus);
        nonzero += mpz_sgn(found);
        sample_close(ctx, &opened);
    }
    assert_true(nonzero > 60);
    mpz_clears(swept, found, NULL);
    context_end(ctx);
}

static void other_models_are_declined(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    static const char *const cases[][2] = {
        {"board 4 by 4; piece a attacks wazir", "does not choose"},
        {"board 4 by 4; choose tree", "does not choose"},
        {"board 4 by 4; choose cycle; require sum(x) == 6", "rules"},
        {"board 4 by 4; choose cycle; wrap j", "flat board"},
        {"board 4 by 4; choose cycle by king", "flat board"},
        {"board 4 by 4; choose cycle by ferz", "flat board"},
        {"board 1 by 4; choose cycles", "short side"},
        {"board 4 by 4; choose path from (1, 1)", "two different ends"},
        {"board 4 by 4; choose path from (1, 1) to (1, 1)", "two different ends"},
        {"board 4 by 4; choose path from (1, 1) to (2, 2)", "on the border"},
        {"board 4 by 4; choose path from (1, 1) to (1, 5)", "on the border"},
        {"board 4 by 4; choose path from (1, 1) to (1, 4); blocked at (1, 4)", "blocked"},
    };
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        sample_problem opened;
        count_plan plan;
        assert_done(ctx, sample_open(ctx, &opened, cases[k][0], NULL, NULL));
        assert_false(
            count_choose(ctx, opened.question, &(count_options){EXACT, METHOD_MOTZKIN, NULL}, &plan));
        assert_failure(ctx, WAYS_LIMIT, cases[k][1]);
        sample_close(ctx, &opened);
    }
    context_end(ctx);
}

static void it_is_chosen_for_wide_boards_only(void **state) {
    (void)state;
    CONTEXT_BEGIN();
    static const struct {
        const char *wording;
        bool chosen;
    } cases[] = {{"board 16 by 16; choose spanning cycle", true},
                 {"board 12 by 100; choose path from (1, 1) to (12, 100)", true},
                 {"board 4 by 1000000; choose cycle", false},
                 {"board 24 by 24; blocked where j > 3; choose cycle", false}};
    for (size_t k = 0; k < COUNT_OF(cases); k++) {
        sample_problem opened;
        count_plan plan;
        assert_done(ctx, sample_open(ctx, &opened, cases[k].wording, NULL, NULL));
        assert_done(ctx,
                    count_choose(ctx, opened.question, &(count_options){1000003, METHOD_AUTO, NULL}, &plan));
        assert_int_equal(plan.method == METHOD_MOTZKIN, cases[k].chosen);
        sample_close(ctx, &opened);
    }
    context_end(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_boards_match_a_search),
        cmocka_unit_test(tactics_match_the_plainest),
        cmocka_unit_test(squares_match_published_counts),
        cmocka_unit_test(a_count_resumes_from_any_pass),
        cmocka_unit_test(what_cannot_fit_is_refused_at_once),
        cmocka_unit_test(models_match_the_sweep),
        cmocka_unit_test(other_models_are_declined),
        cmocka_unit_test(it_is_chosen_for_wide_boards_only),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
