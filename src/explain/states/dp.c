#include "explain/states/dp.h"

#include "count/count.h"
#include "count/series/strip.h"

#include <math.h>
#include <string.h>

enum { LONGEST_HEAD = 200, MOST_CHECKED_TERMS = 2000 };

problem *dp_long_problem(ways_context *ctx, const problem *question, const length_parameter *length) {
    const growth *grows = &length->grows;
    return problem_with(ctx, question, length->index,
                        grows->least + GROWTH_FAR / MAX(grows->lines, grows->step) * grows->step);
}

/* Sets block[node] to 0 if a node with an ending can be reached from it, and else to NO_ID. */
static void mark_dead_ends(const line_trellis *lines, const uint64_t *endings, uint32_t *block) {
    for (size_t k = 0; k < lines->nodes.count; k++)
        block[k] = endings[k] ? 0 : NO_ID;
    for (bool changed = true; changed;) {
        changed = false;
        for (size_t k = lines->moves.count; k--;)
            if (block[lines->moves.at[k].to] != NO_ID && block[lines->moves.at[k].from] == NO_ID) {
                block[lines->moves.at[k].from] = 0;
                changed = true;
            }
    }
    block[0] = 0;
}

/* One round of Moore's algorithm. Returns the number of blocks, which are numbered by their first nodes. */
static size_t refine(const line_trellis *lines, const uint64_t *endings, const uint32_t *block,
                     uint32_t *refined) {
    ways_context *ctx = lines->ctx;
    intern_table futures = {0};
    word_list key = {0};
    for (size_t k = 0; k < lines->nodes.count; k++) {
        const line_node *node = &lines->nodes.at[k];
        refined[k] = NO_ID;
        if (block[k] == NO_ID)
            continue;
        uint32_t own[] = {block[k], (uint32_t)endings[k], (uint32_t)(endings[k] >> 32)};
        key.count = 0;
        (void)LIST_APPEND(ctx, &key, own, COUNT_OF(own));
        for (size_t next = node->first_move; next < node->end_move; next++) {
            uint32_t step[] = {lines->moves.at[next].label, block[lines->moves.at[next].to]};
            if (step[1] != NO_ID)
                (void)LIST_APPEND(ctx, &key, step, COUNT_OF(step));
        }
        refined[k] = intern_add(ctx, &futures, key.at, key.count);
    }
    size_t count = intern_count(&futures);
    intern_free(ctx, &futures);
    LIST_FREE(ctx, &key);
    return count;
}

static bool merge_futures(small_dp *dp, const uint64_t *endings) {
    const line_trellis *lines = dp->lines;
    uint32_t *refined = book_new(lines->book, lines->nodes.count, sizeof *refined);
    if (!refined)
        return false;
    mark_dead_ends(lines, endings, dp->state_of);
    for (size_t before = SIZE_MAX;
         before != dp->count && dp->count <= MOST_DP_STATES && context_ok(lines->ctx);) {
        before = dp->count;
        dp->count = refine(lines, endings, dp->state_of, refined);
        memcpy(dp->state_of, refined, lines->nodes.count * sizeof *refined);
    }
    return context_ok(lines->ctx) && dp->count <= MOST_DP_STATES;
}

static void fill_matrix(small_dp *dp, const uint64_t *endings) {
    const line_trellis *lines = dp->lines;
    for (uint32_t node = (uint32_t)lines->nodes.count; node--;)
        if (dp->state_of[node] != NO_ID) {
            dp->node_of[dp->state_of[node]] = node;
            dp->finish[dp->state_of[node]] = endings[node];
        }
    memset(dp->ways, 0, dp->count * dp->count * sizeof *dp->ways);
    for (size_t k = 0; k < lines->moves.count; k++) {
        transition taken = lines->moves.at[k];
        uint32_t from = dp->state_of[taken.from], to = dp->state_of[taken.to];
        if (from != NO_ID && to != NO_ID && dp->node_of[from] == taken.from)
            dp->ways[from * dp->count + to]++;
    }
    dp->start = dp->state_of[0];
}

/* A state that lasts is one that is reached after as many lines as there are states. They are put first. */
static void put_lasting_first(small_dp *dp) {
    size_t count = dp->count;
    int64_t latest[MOST_DP_STATES] = {0}; /* one more than the last line after which it was seen */
    latest[dp->start] = 1;
    for (int64_t line = 1; line <= 2 * (int64_t)count; line++) {
        bool reached[MOST_DP_STATES] = {0};
        for (size_t from = 0; from < count; from++)
            for (size_t to = 0; latest[from] == line && to < count; to++)
                reached[to] |= dp->ways[from * count + to] != 0;
        for (size_t to = 0; to < count; to++)
            latest[to] = reached[to] ? line + 1 : latest[to];
    }
    uint32_t moved[MOST_DP_STATES], next = 0;
    for (int lasts = 1; lasts >= 0; lasts--) {
        dp->lasting = next;
        for (size_t state = 0; state < count; state++)
            if ((latest[state] > (int64_t)count) == lasts) {
                moved[state] = next++;
                dp->base = lasts || !dp->lasting ? 0 : MAX(dp->base, latest[state]);
            }
    }
    dp->lasting = dp->lasting ? dp->lasting : count;
    for (size_t node = 0; node < dp->lines->nodes.count; node++)
        dp->state_of[node] = dp->state_of[node] == NO_ID ? NO_ID : moved[dp->state_of[node]];
}

bool dp_table(small_dp *dp, size_t rows) {
    integers *table = &dp->table;
    ways_context *ctx = dp->lines->ctx;
    size_t count = dp->count;
    double most = 1; /* ways out of one state */
    for (size_t from = 0; from < count; from++) {
        double all = 0;
        for (size_t to = 0; to < count; to++)
            all += (double)dp->ways[from * count + to];
        most = MAX(most, all);
    }
    integers_free(ctx, table);
    integers_free(ctx, &dp->answers);
    double bits = (double)rows * log2(most) + 64;
    if (!integers_resize(ctx, table, MAX(rows, 1U) * count) || !integers_expect(ctx, table, bits) ||
        !integers_resize(ctx, &dp->answers, rows) || !integers_expect(ctx, &dp->answers, bits + 64))
        return false;
    mpz_set_ui(table->at[dp->start], 1);
    for (size_t row = 0; row < rows && context_poll(ctx, "filling the table", -1); row++)
        for (size_t from = 0; from < count; from++) {
            mpz_t *now = table->at + row * count;
            mpz_addmul_ui(dp->answers.at[row], now[from], dp->finish[from]);
            for (size_t to = 0; row + 1 < rows && to < count; to++)
                if (dp->ways[from * count + to])
                    mpz_addmul_ui(now[count + to], now[from], dp->ways[from * count + to]);
        }
    return context_ok(ctx);
}

/* The difference of two columns obeys the matrix's characteristic polynomial, so `count` zeros prove it zero.
 */
bool dp_twins(small_dp *dp, size_t first_row) {
    size_t count = dp->count, end = first_row + count;
    if (!dp_table(dp, end))
        return false;
    for (uint32_t state = 0, *twin = dp->twin; state < count; state++, twin++)
        for (*twin = 0; *twin < state; ++*twin) {
            size_t row = first_row;
            while (row < end &&
                   mpz_cmp(dp->table.at[row * count + state], dp->table.at[row * count + *twin]) == 0)
                row++;
            if (row == end)
                break;
        }
    return true;
}

/* The row of the table that gives the answer for this length; negative if there is none. */
static int64_t row_for(const small_dp *dp, const problem *question) {
    order sweep = order_of(question, dp->lines->sweep.by_columns);
    return sweep.width == dp->lines->sweep.width ? sweep.lines - dp->tail : -1;
}

/* The trellis was made for one remainder of n by the step. For another, the DP and the machine's own chain
 * are two linear recurrences, which agree for ever if they do on as many terms as they have states together.
 */
static bool holds_for_remainder(small_dp *dp, const length_parameter *length, int64_t n) {
    ways_context *ctx = dp->lines->ctx;
    const problem *question = dp->lines->question;
    problem *first = problem_with(ctx, question, length->index, n);
    chain *truth = first ? strip_chain(ctx, question, length->index, &length->grows, n, EXACT) : NULL;
    int64_t terms = truth ? (int64_t)(truth->states + dp->count) : 0, row = first ? row_for(dp, first) : -1;
    bool holds = truth && row >= 0 && terms <= MOST_CHECKED_TERMS / length->grows.lines &&
                 dp_table(dp, (size_t)(row + terms * length->grows.lines));
    mpz_t expected;
    mpz_init(expected);
    for (int64_t k = 0; holds && k < terms; k++)
        holds = chain_term(ctx, truth, k, CHAIN_STEPS, expected) &&
                mpz_cmp(expected, dp->answers.at[row + k * length->grows.lines]) == 0;
    mpz_clear(expected);
    chain_free(ctx, truth);
    problem_free(ctx, first);
    return holds;
}

/* Counts one length that is too short for the proof, and says whether the DP gives the same. */
static bool count_early(small_dp *dp, const length_parameter *length, int64_t n, bool *same) {
    ways_context *ctx = dp->lines->ctx;
    problem *question = problem_with(ctx, dp->lines->question, length->index, n);
    mpz_t counted;
    mpz_init(counted);
    bool done = question && count_problem(ctx, question, &(count_options){.modulus = EXACT}, counted);
    int64_t row = done ? row_for(dp, question) : -1;
    *same = row >= 0 && (size_t)row < dp->answers.count && mpz_cmp(counted, dp->answers.at[row]) == 0;
    if (ctx->status == WAYS_INVALID) { /* a negative size, or a fault */
        context_recover(ctx);
        done = dp->lowest++ == n;
    }
    done = done && integers_push(ctx, &dp->early, counted);
    mpz_clear(counted);
    problem_free(ctx, question);
    return done;
}

static bool holds_for_every_length(small_dp *dp, const length_parameter *length) {
    const growth *grows = &length->grows;
    if (grows->least + grows->step > LONGEST_HEAD || grows->lines > LONGEST_HEAD ||
        dp->lines->body.first > LONGEST_HEAD)
        return false;
    int64_t spare =
        (dp->lines->question->bindings[length->index].number - grows->least) / grows->step * grows->lines;
    int64_t least_lines = dp->lines->sweep.lines - spare;
    bool holds = least_lines <= MOST_CHECKED_TERMS, same;
    for (int64_t n = grows->least + 1; holds && n < grows->least + grows->step; n++)
        holds = holds_for_remainder(dp, length, n);
    holds = holds && dp_table(dp, (size_t)least_lines + 1);
    size_t needed = 0;
    for (int64_t n = 0; holds && n < grows->least; n++) {
        holds = count_early(dp, length, n, &same);
        needed = same ? needed : (size_t)n + 1;
    }
    return holds && integers_resize(dp->lines->ctx, &dp->early, needed);
}

bool dp_find(const line_trellis *lines, const length_parameter *length, small_dp *dp) {
    *dp = (small_dp){.lines = lines};
    if (!lines->repeats || !lines_complete(lines))
        return true;
    for (size_t k = 0; k < lines->nodes.count; k++)
        if (diagram_faulty(lines->states, lines->nodes.at[k].state))
            return true;
    uint64_t *endings = book_new(lines->book, lines->nodes.count, sizeof *endings);
    dp->state_of = book_new(lines->book, lines->nodes.count, sizeof *dp->state_of);
    bool small = endings && dp->state_of && dp_find_endings(lines, length, endings, &dp->tail) &&
                 merge_futures(dp, endings);
    dp->ways = small ? book_new(lines->book, dp->count * dp->count, sizeof *dp->ways) : NULL;
    if (dp->ways) {
        fill_matrix(dp, endings);
        put_lasting_first(dp);
        fill_matrix(dp, endings);
        dp->found = length->index == SIZE_MAX || holds_for_every_length(dp, length);
    }
    return context_ok(lines->ctx);
}

void dp_close(small_dp *dp) {
    if (!dp->lines)
        return;
    integers_free(dp->lines->ctx, &dp->early);
    integers_free(dp->lines->ctx, &dp->table);
    integers_free(dp->lines->ctx, &dp->answers);
}
