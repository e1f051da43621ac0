/* What list, sample, unrank, rank and check print. Many outcomes are answered in a batch, which shares the
 * passes over the counts; whatever came before a fault is still written. */
#include "api/outcomes.h"
#include "api/rank_text.h"
#include "base/text/json.h"
#include "draw/sheet.h"

#include <string.h>

typedef struct {
    ways_context *ctx;
    reading pass;
    ways_outcomes *handle;
    writer out;
    sheet *page;
    json_writer json; /* of verdicts; it has no text unless they are JSON */
    LIST(outcome) items;
    integers ranks;
    const char *single, *single_name; /* the one rank or outcome; else there are lines */
    input_reader *lines, *own_lines;
    bool lines_ended;
    text line;
} outcome_run;

/* A failure that waits while the answers before it are written. */
typedef struct {
    ways_status status;
    char message[MESSAGE_SIZE];
} held_failure;

/* A second failure replaces the first, since it is found in a line that came earlier. */
static void hold_failure(ways_context *ctx, held_failure *held) {
    if (context_ok(ctx))
        return;
    held->status = (ways_status)atomic_load(&ctx->status);
    memcpy(held->message, ctx->message, sizeof held->message);
    context_recover(ctx);
}

static bool release_failure(ways_context *ctx, const held_failure *held) {
    if (held->status != WAYS_OK)
        context_record(ctx, held->status, held->message);
    return context_ok(ctx);
}

static outcome_run run_new(const ways_query *query, ways_write_callback *write, void *user) {
    ways_context *ctx = api_begin(query->ctx);
    outcome_run run = {ctx, .out = {{.ctx = ctx}, write, user}, .line = {.ctx = ctx}};
    reading_open(&run.pass, query);
    return run;
}

static bool open_lines(outcome_run *run, const char *what) {
    const input_origin *lines = &run->pass.query->lines, *input = &run->pass.query->input;
    if (!run->single && !lines->name)
        return fail_with(run->ctx, WAYS_INVALID, "there is nothing to %s\ncall ways_query_set_lines", what);
    bool shared = !run->single && input->name && input->descriptor == lines->descriptor;
    run->handle = outcomes_open(&run->pass, what, shared);
    if (run->handle && shared)
        run->lines = reading_reader(&run->pass);
    else if (run->handle && !run->single)
        run->lines = run->own_lines = input_open_descriptor(run->ctx, lines->name, lines->descriptor);
    return context_ok(run->ctx);
}

static bool open_sheet(outcome_run *run, const char *what, const char *format) {
    static const char *const formats[] = {[SHEET_TEXT] = "text",
                                          [SHEET_JSON] = "json",
                                          [SHEET_GRID] = "grid",
                                          [SHEET_COLOUR_GRID] = "colour-grid",
                                          [SHEET_SVG] = "svg"};
    size_t chosen;
    if (!context_ok(run->ctx) || !api_choose(run->ctx, "format", format, formats, COUNT_OF(formats), &chosen))
        return false;
    if (run->single_name)
        open_lines(run, what);
    else
        run->handle = outcomes_open(&run->pass, what, false);
    if (context_ok(run->ctx))
        run->page = sheet_new(run->handle->all, (sheet_format)chosen, &run->out.pending);
    return context_ok(run->ctx);
}

static ways_status run_end(outcome_run *run, bool done) {
    if (done && run->page)
        done = sheet_end(run->page);
    if (done && run->json.depth)
        json_close(&run->json);
    sheet_free(run->page);
    for (size_t k = 0; k < run->items.room; k++)
        outcome_free(run->ctx, &run->items.at[k]);
    LIST_FREE(run->ctx, &run->items);
    integers_free(run->ctx, &run->ranks);
    text_free(&run->line);
    input_close(run->own_lines);
    ways_outcomes_free(run->handle);
    reading_close(&run->pass);
    return writer_end(&run->out, done);
}

static bool write_items(outcome_run *run, size_t count) {
    for (size_t k = 0; k < count; k++)
        if (!sheet_add(run->page, &run->items.at[k]))
            return false;
    return writer_flush(&run->out);
}

ways_status ways_write_list(ways_query *query, int64_t limit, const char *format, ways_write_callback *write,
                            void *user) {
    outcome_run run = run_new(query, write, user);
    bool found = true, done = open_sheet(&run, "list", format) && LIST_RESERVE(run.ctx, &run.items, 1);
    for (uint64_t listed = 0; done && found && (limit < 0 || listed < (uint64_t)limit); listed++)
        done = space_next(run.handle->all, run.items.at, &found) && write_items(&run, found) &&
               (listed % 256 < 255 ||
                context_poll(run.ctx, "listing", limit > 0 ? (double)listed / (double)limit : -1));
    return run_end(&run, done);
}

ways_status ways_write_samples(ways_query *query, uint64_t seed, uint64_t draws, const char *format,
                               ways_write_callback *write, void *user) {
    outcome_run run = run_new(query, write, user);
    bool done = open_sheet(&run, "sample", format);
    size_t batch = done ? space_batch(run.handle->all) : 0;
    for (uint64_t drawn = 0, count; done && drawn < draws; drawn += count) {
        count = MIN(draws - drawn, batch);
        done = LIST_RESERVE(run.ctx, &run.items, count) &&
               space_sample(run.handle->all, seed, drawn, count, run.items.at) && write_items(&run, count) &&
               context_poll(run.ctx, "sampling", (double)(drawn + count) / (double)draws);
    }
    return run_end(&run, done);
}

/* False at the end, on a failure, and when `pausing` is allowed and the next line has yet to come. */
static bool next_line(outcome_run *run, bool keeps_blanks, bool pausing, source *typed) {
    bool found = !run->lines_ended;
    if (found && run->single) {
        *typed = (source){.name = run->single_name, run->single, strlen(run->single)};
        run->lines_ended = true;
        return true;
    }
    while (found && !(pausing && input_is_idle(run->lines))) {
        if (!input_line(run->lines, &run->line, typed, &found))
            return false;
        run->lines_ended = !found;
        if (found && (typed->size > 0 || keeps_blanks))
            return true;
    }
    return false;
}

/* A fault in one line leaves the lines before it to be answered; a lack of memory or time does not. */
static bool hold_line_failure(outcome_run *run, held_failure *held) {
    if (atomic_load(&run->ctx->status) == WAYS_INVALID)
        hold_failure(run->ctx, held);
    return context_ok(run->ctx);
}

static bool unrank_batch(outcome_run *run, size_t batch) {
    held_failure held;
    source typed;
    size_t answered = 0;
    held.status = WAYS_OK;
    integers_free(run->ctx, &run->ranks);
    while (run->ranks.count < batch && next_line(run, false, run->ranks.count > 0, &typed))
        if ((run->single || strspn(typed.text, " \t") < typed.size) &&
            !rank_read(run->ctx, &typed, &run->ranks))
            break;
    if (!hold_line_failure(run, &held) || !LIST_RESERVE(run->ctx, &run->items, run->ranks.count))
        return false;
    if (run->ranks.count)
        space_unrank(run->handle->all, run->ranks.at[0], run->ranks.count, run->items.at, &answered);
    hold_failure(run->ctx, &held);
    if (answered)
        write_items(run, answered);
    return release_failure(run->ctx, &held);
}

ways_status ways_write_unranked(ways_query *query, const char *rank, const char *format,
                                ways_write_callback *write, void *user) {
    outcome_run run = run_new(query, write, user);
    run.single = rank;
    run.single_name = "--rank";
    bool done = open_sheet(&run, "unrank", format);
    size_t batch = done ? space_batch(run.handle->all) : 0;
    while (done && !run.lines_ended)
        done = unrank_batch(&run, batch) && context_poll(run.ctx, "unranking", -1);
    return run_end(&run, done);
}

/* `rank` is NULL for an outcome that was only checked. */
static void write_verdict(outcome_run *run, mpz_srcptr rank) {
    if (!run->json.out) {
        if (rank)
            text_integer(&run->out.pending, rank);
        text_add(&run->out.pending, rank ? "\n" : "ok\n");
        return;
    }
    json_open(&run->json, NULL, JSON_LINE_OBJECT);
    if (rank)
        json_digits(&run->json, "rank", rank);
    else
        json_bool(&run->json, "ok", true);
    json_close(&run->json);
}

static bool judge_batch(outcome_run *run, size_t batch, bool ranking) {
    space *all = run->handle->all;
    const problem *question = run->handle->question;
    bool keeps_blanks = question->rows == 0 || question->columns == 0;
    held_failure held;
    source typed;
    size_t count = 0, answered = 0;
    held.status = WAYS_OK;
    while (count < batch && next_line(run, keeps_blanks, count > 0, &typed) &&
           LIST_RESERVE(run->ctx, &run->items, count + 1) && space_read(all, &typed, &run->items.at[count]))
        count++;
    if (!hold_line_failure(run, &held) || !integers_resize(run->ctx, &run->ranks, count))
        return false;
    if (ranking && count)
        space_rank(all, run->items.at, count, run->ranks.at[0], &answered);
    while (!ranking && answered < count && space_check(all, &run->items.at[answered]))
        answered++;
    hold_failure(run->ctx, &held);
    for (size_t k = 0; k < answered; k++)
        write_verdict(run, ranking ? run->ranks.at[k] : NULL);
    writer_flush(&run->out);
    return release_failure(run->ctx, &held);
}

static ways_status write_verdicts(outcome_run *run, const char *typed, const char *format, bool ranking) {
    static const char *const formats[] = {"text", "json"};
    enum { CHECK_BATCH = 64 };
    size_t is_json = 0;
    run->single = typed;
    run->single_name = "--outcome";
    bool done = context_ok(run->ctx) &&
                api_choose(run->ctx, "format", format, formats, COUNT_OF(formats), &is_json) &&
                open_lines(run, ranking ? "rank" : "check");
    run->json.out = is_json ? &run->out.pending : NULL;
    if (is_json && !typed)
        json_open(&run->json, NULL, JSON_STREAM);
    size_t batch = done && ranking ? space_batch(run->handle->all) : CHECK_BATCH;
    while (done && !run->lines_ended)
        done =
            judge_batch(run, batch, ranking) && context_poll(run->ctx, ranking ? "ranking" : "checking", -1);
    return run_end(run, done);
}

ways_status ways_write_ranks(ways_query *query, const char *typed, const char *format,
                             ways_write_callback *write, void *user) {
    outcome_run run = run_new(query, write, user);
    return write_verdicts(&run, typed, format, true);
}

ways_status ways_write_checks(ways_query *query, const char *typed, const char *format,
                              ways_write_callback *write, void *user) {
    outcome_run run = run_new(query, write, user);
    return write_verdicts(&run, typed, format, false);
}
