/* What list, sample, unrank, rank and check print. Many outcomes are answered in a batch, which shares the
 * passes over the counts; whatever came before a fault is still written. */
#include "api/outcomes.h"
#include "api/rank_text.h"
#include "draw/sheet.h"

#include <string.h>

const char *const sheet_format_names[SHEET_FORMATS] = {
    [SHEET_TEXT] = "text", [SHEET_JSON] = "json", [SHEET_GRID] = "grid", [SHEET_COLOUR_GRID] = "colour-grid",
    [SHEET_SVG] = "svg",   [SHEET_DOT] = "dot"};
_Static_assert(SHEET_TEXT == 0 && SHEET_JSON == 1, "the plain formats come first");

typedef enum { TASK_LIST, TASK_SAMPLE, TASK_UNRANK, TASK_RANK, TASK_CHECK } task;

typedef struct {
    task wanted;
    const char *single; /* the one rank or outcome; else there are lines */
    ways_context *ctx;
    reading pass;
    ways_outcomes *handle;
    writer out;
    sheet *page; /* NULL for ranks and checks */
    size_t format;
    LIST(outcome) items;
    integers ranks;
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

static bool open_outcomes(outcome_run *run, bool reads_lines) {
    static const char *const verbs[] = {[TASK_LIST] = "list",
                                        [TASK_SAMPLE] = "sample",
                                        [TASK_UNRANK] = "unrank",
                                        [TASK_RANK] = "rank",
                                        [TASK_CHECK] = "check"};
    const input_origin *lines = &run->pass.query->lines, *input = &run->pass.query->input;
    if (reads_lines && !lines->name)
        return fail_with(run->ctx, WAYS_INVALID, "there is nothing to %s\ncall ways_query_set_lines",
                         verbs[run->wanted]);
    bool shared = reads_lines && input->name && input->descriptor == lines->descriptor;
    run->handle = outcomes_open(&run->pass, verbs[run->wanted], shared);
    if (run->handle && shared)
        run->lines = reading_reader(&run->pass);
    else if (run->handle && reads_lines)
        run->lines = run->own_lines = input_open_descriptor(run->ctx, lines->name, lines->descriptor);
    return context_ok(run->ctx);
}

/* The caller has set the task, and its single rank or outcome. End it even if it fails. */
static bool run_begin(outcome_run *run, const ways_query *query, const char *format,
                      ways_write_callback *write, void *user) {
    bool judges = run->wanted == TASK_RANK || run->wanted == TASK_CHECK;
    run->line.ctx = run->ctx = writer_begin(&run->out, query->ctx, write, user);
    if (!reading_open(&run->pass, query) ||
        !api_choose(run->ctx, "format", format, sheet_format_names, judges ? PLAIN_FORMATS : SHEET_FORMATS,
                    &run->format) ||
        !sheet_check_format(run->ctx, query->parsed, (sheet_format)run->format) ||
        !open_outcomes(run, (judges || run->wanted == TASK_UNRANK) && !run->single))
        return false;
    if (!judges)
        run->page = sheet_new(run->handle->all, (sheet_format)run->format, &run->out.pending);
    else if (run->format == SHEET_JSON && !run->single)
        json_open(&run->out.json, NULL, JSON_STREAM);
    return context_ok(run->ctx);
}

static ways_status run_end(outcome_run *run, bool done) {
    if (done && run->page)
        done = sheet_end(run->page);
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

/* `rank` is NULL for an outcome that was only checked. */
static void write_verdict(outcome_run *run, mpz_srcptr rank) {
    if (run->format == SHEET_TEXT) {
        if (rank)
            text_integer(&run->out.pending, rank);
        text_add(&run->out.pending, rank ? "\n" : "ok\n");
        return;
    }
    json_open(&run->out.json, NULL, JSON_LINE_OBJECT);
    if (rank)
        json_digits(&run->out.json, "rank", rank);
    else
        json_bool(&run->out.json, "ok", true);
    json_close(&run->out.json);
}

static bool write_answers(outcome_run *run, size_t count) {
    for (size_t k = 0; k < count; k++)
        if (!run->page)
            write_verdict(run, run->wanted == TASK_RANK ? run->ranks.at[k] : NULL);
        else if (!sheet_add(run->page, &run->items.at[k]))
            return false;
    return writer_flush(&run->out);
}

ways_status ways_write_list(ways_query *query, int64_t limit, const char *format, ways_write_callback *write,
                            void *user) {
    outcome_run run = {.wanted = TASK_LIST};
    bool found = true,
         done = run_begin(&run, query, format, write, user) && LIST_RESERVE(run.ctx, &run.items, 1);
    for (uint64_t listed = 0; done && found && (limit < 0 || listed < (uint64_t)limit); listed++)
        done = space_next(run.handle->all, run.items.at, &found) && write_answers(&run, found) &&
               (listed % 256 < 255 ||
                context_poll(run.ctx, "listing", limit > 0 ? (double)listed / (double)limit : -1));
    return run_end(&run, done);
}

ways_status ways_write_samples(ways_query *query, uint64_t seed, uint64_t draws, const char *format,
                               ways_write_callback *write, void *user) {
    outcome_run run = {.wanted = TASK_SAMPLE};
    bool done = run_begin(&run, query, format, write, user);
    size_t batch = done ? space_batch(run.handle->all) : 0;
    for (uint64_t drawn = 0, count; done && drawn < draws; drawn += count) {
        count = MIN(draws - drawn, batch);
        done = LIST_RESERVE(run.ctx, &run.items, count) &&
               space_sample(run.handle->all, seed, drawn, count, run.items.at) &&
               write_answers(&run, count) &&
               context_poll(run.ctx, "sampling", (double)(drawn + count) / (double)draws);
    }
    return run_end(&run, done);
}

/* An outcome without cells is an empty line. */
static bool is_passed_over(const outcome_run *run, const source *typed) {
    if (run->wanted == TASK_UNRANK)
        return strspn(typed->text, " \t") >= typed->size;
    return !typed->size && run->handle->question->rows != 0 && run->handle->question->columns != 0;
}

/* False at the end, on a failure, and when `pausing` is allowed and the next line has yet to come. */
static bool next_line(outcome_run *run, bool pausing, source *typed) {
    if (run->single && !run->lines_ended) {
        *typed = (source){.name = run->page ? "--rank" : "--outcome", run->single, strlen(run->single)};
        run->lines_ended = true;
        return true;
    }
    for (bool found; !run->lines_ended && !(pausing && input_is_idle(run->lines));
         run->lines_ended = !found) {
        if (!input_line(run->lines, &run->line, typed, &found))
            return false;
        if (found && !is_passed_over(run, typed))
            return true;
    }
    return false;
}

/* A fault in one line leaves the lines before it to be answered; a lack of memory or time does not. */
static bool answer_batch(outcome_run *run, size_t batch) {
    space *all = run->handle->all;
    held_failure held = {.status = WAYS_OK};
    source typed;
    size_t count = 0, answered = 0;
    integers_free(run->ctx, &run->ranks);
    while (count < batch && next_line(run, count > 0, &typed) &&
           LIST_RESERVE(run->ctx, &run->items, count + 1) &&
           (run->wanted == TASK_UNRANK ? rank_read(run->ctx, &typed, &run->ranks)
                                       : space_read(all, &typed, &run->items.at[count])))
        count++;
    if (atomic_load(&run->ctx->status) == WAYS_INVALID)
        hold_failure(run->ctx, &held);
    if (!context_ok(run->ctx) || !integers_resize(run->ctx, &run->ranks, count))
        return false;
    if (count && run->wanted == TASK_UNRANK)
        space_unrank(all, run->ranks.at[0], count, run->items.at, &answered);
    if (count && run->wanted == TASK_RANK)
        space_rank(all, run->items.at, count, run->ranks.at[0], &answered);
    while (answered < count && run->wanted == TASK_CHECK && space_check(all, &run->items.at[answered]))
        answered++;
    hold_failure(run->ctx, &held);
    if (answered)
        write_answers(run, answered);
    if (held.status != WAYS_OK)
        context_record(run->ctx, held.status, held.message);
    return context_ok(run->ctx);
}

static ways_status answer_lines(task wanted, const char *phase, const ways_query *query, const char *single,
                                const char *format, ways_write_callback *write, void *user) {
    enum { CHECK_BATCH = 64 };
    outcome_run run = {.wanted = wanted, .single = single};
    bool done = run_begin(&run, query, format, write, user);
    size_t batch = done && wanted != TASK_CHECK ? space_batch(run.handle->all) : CHECK_BATCH;
    while (done && !run.lines_ended)
        done = answer_batch(&run, batch) && context_poll(run.ctx, phase, -1);
    return run_end(&run, done);
}

ways_status ways_write_unranked(ways_query *query, const char *rank, const char *format,
                                ways_write_callback *write, void *user) {
    return answer_lines(TASK_UNRANK, "unranking", query, rank, format, write, user);
}

ways_status ways_write_ranks(ways_query *query, const char *typed, const char *format,
                             ways_write_callback *write, void *user) {
    return answer_lines(TASK_RANK, "ranking", query, typed, format, write, user);
}

ways_status ways_write_checks(ways_query *query, const char *typed, const char *format,
                              ways_write_callback *write, void *user) {
    return answer_lines(TASK_CHECK, "checking", query, typed, format, write, user);
}
