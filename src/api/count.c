/* Runs through the cases and the ranges of a query, and hands on each term. */
#include "api/reading.h"
#include "count/routes/paths.h"

#include <assert.h>
#include <inttypes.h>

typedef struct {
    ways_context *ctx;
    const ways_query *query;
    reading pass;
    counter *counting;
    journal *kept;                /* NULL without a checkpoint or a team */
    ways_term_callback *callback; /* NULL if there is one term, which is held */
    void *user;
    const char **names;
    int64_t case_number;
    warning_log warned;
    mpz_t answer;
    /* Terms that wait for the other members to have one each. */
    LIST(term_job) round;
    /* For each term that has not been handed on: its case, its modulus and the ranges' values. */
    LIST(int64_t) labels;
    size_t labels_used;
    integers held; /* the answers of cases, which wait until all the input has been read */
} term_run;

static bool hand_on(term_run *run, mpz_srcptr count) {
    const int64_t *label = run->labels.at + run->labels_used;
    size_t ranges = run->query->ranges.count;
    assert(run->labels_used + 2 + ranges <= run->labels.count);
    ways_term term = {count, (uint64_t)label[1], label[0], ranges, run->names, label + 2};
    bool go_on = context_ok(run->ctx) && run->callback(run->user, &term);
    run->labels_used += 2 + ranges;
    if (run->labels_used == run->labels.count)
        run->labels_used = run->labels.count = 0;
    return go_on || fail_with(run->ctx, WAYS_CANCELLED, "stopped on request");
}

static bool finish_term(term_run *run, mpz_srcptr count) {
    return run->callback && !run->query->first_case ? hand_on(run, count)
                                                    : integers_push(run->ctx, &run->held, count);
}

static void drop_round(term_run *run) {
    while (run->round.count)
        problem_free(run->ctx, run->round.at[--run->round.count].question);
}

static bool finish_round(term_run *run) {
    integers answers = {0};
    bool done =
        !run->round.count || journal_count_round(run->kept, run->round.at, run->round.count, &answers);
    for (size_t k = 0; done && k < run->round.count; k++)
        done = finish_term(run, answers.at[k]);
    integers_free(run->ctx, &answers);
    drop_round(run);
    return done;
}

/* Makes the question for the current values of the parameters, and notes its label. */
static bool open_term(term_run *run, term_job *job) {
    const ways_query *query = run->query;
    *job = (term_job){problem_new(run->ctx, query->parsed, run->pass.given), {.method = query->method}};
    if (!job->question)
        return false;
    problem_warn_once(run->ctx, job->question, run->case_number, &run->warned);
    job->options.modulus = query->has_modulus ? query->modulus : job->question->modulus;
    bool done = LIST_PUSH(run->ctx, &run->labels, run->case_number) &&
                LIST_PUSH(run->ctx, &run->labels, (int64_t)job->options.modulus);
    for (size_t k = 0; done && k < query->ranges.count; k++)
        done = LIST_PUSH(run->ctx, &run->labels, run->pass.given[query->ranges.at[k].parameter].number);
    return done && context_ok(run->ctx);
}

/* Takes over the job's question if it joins a round. */
static bool count_kept(term_run *run, term_job *job) {
    bool jointly, only_term = !run->query->ranges.count && !run->query->first_case;
    if (!journal_agree_on_sharing(run->kept, job, only_term, &jointly))
        return false;
    if (jointly)
        return finish_round(run) && journal_count_jointly(run->kept, job, run->answer) &&
               finish_term(run, run->answer);
    if (!LIST_PUSH(run->ctx, &run->round, *job))
        return false;
    job->question = NULL;
    return run->round.count < (size_t)run->query->saving.team.members || finish_round(run);
}

static bool count_term(term_run *run) {
    term_job job;
    bool done = open_term(run, &job);
    if (done && run->kept)
        done = count_kept(run, &job);
    else if (done)
        done = counter_count(run->counting, job.question, &job.options, run->answer) &&
               finish_term(run, run->answer);
    problem_free(run->ctx, job.question);
    return done;
}

/* Steps the ranges on, the last one fastest. False once they are all back at their first values. */
static bool next_values(term_run *run) {
    for (size_t k = run->query->ranges.count; k-- > 0;) {
        parameter_range range = run->query->ranges.at[k];
        int64_t *number = &run->pass.given[range.parameter].number;
        *number = *number < range.last ? *number + 1 : range.first;
        if (*number != range.first)
            return true;
    }
    return false;
}

static bool is_kept(const ways_query *query) {
    return query->saving.folder || query->saving.team.members > 1;
}

static bool streams(const term_run *run) {
    const ways_query *query = run->query;
    const model *parsed = query->parsed;
    return parsed->family == FAMILY_PATHS && parsed->inputs.count > 0 &&
           parsed->inputs.at[parsed->inputs.count - 1] == parsed->map && query_lacks(query, parsed->map) &&
           parsed->parameters.at[parsed->map].only_on && !query->ranges.count && !is_kept(query) &&
           (query->method == METHOD_AUTO || query->method == METHOD_PATHS) && paths_can_stream(parsed);
}

static bool count_streamed(term_run *run, bool last) {
    const model *parsed = run->query->parsed;
    input_reader *in = reading_reader(&run->pass);
    int64_t rows, columns;
    term_job job = {0};
    bool done = in && input_map_begin(in, parsed, run->pass.given, parsed->map, &rows, &columns) &&
                open_term(run, &job) &&
                paths_count_stream(run->ctx, job.question, &job.options, in, rows, columns, run->answer) &&
                (!last || input_finish(in)) && finish_term(run, run->answer);
    problem_free(run->ctx, job.question);
    return done;
}

/* Reads the inputs from `first` on, and counts. */
static bool count_case(term_run *run, size_t first, bool last) {
    size_t end = run->query->parsed->inputs.count;
    if (streams(run))
        return reading_take(&run->pass, first, end - 1) && count_streamed(run, last);
    if (!reading_take(&run->pass, first, end) || (last && !reading_finish(&run->pass)))
        return false;
    while (count_term(run) && context_poll(run->ctx, "counting", -1) && next_values(run))
        continue;
    return context_ok(run->ctx);
}

static bool count_cases(term_run *run) {
    size_t first = run->query->first_case;
    if (!first)
        return count_case(run, 0, true) && finish_round(run);
    if (!reading_take(&run->pass, 0, first))
        return false;
    int64_t cases = run->pass.given[run->query->parsed->inputs.at[first - 1]].number;
    bool done = cases > 0 || reading_finish(&run->pass);
    while (done && run->case_number < cases) {
        run->case_number++;
        done = count_case(run, first, run->case_number == cases);
    }
    done = done && finish_round(run);
    for (size_t k = 0; done && k < run->held.count; k++)
        done = hand_on(run, run->held.at[k]);
    return done;
}

static bool start_run(term_run *run) {
    const ways_query *query = run->query;
    if (!reading_open(&run->pass, query) || !reading_check_values(query))
        return false;
    if (streams(run))
        return true;
    run->names = memory_new(run->ctx, query->ranges.count, sizeof *run->names);
    run->counting = run->names ? counter_new(run->ctx, query->parsed) : NULL;
    if (!run->counting)
        return false;
    for (size_t k = 0; k < query->ranges.count; k++) {
        parameter_range range = query->ranges.at[k];
        if (!reading_check_sizes(query, range.parameter))
            return false;
        run->names[k] = query->parsed->parameters.at[range.parameter].name;
        if (k + 1 == query->ranges.count)
            counter_expect(run->counting, range.parameter, range.first, range.last);
    }
    if (is_kept(query))
        run->kept = journal_open(run->ctx, &query->saving, query->parsed, run->counting);
    return context_ok(run->ctx);
}

/* Without a callback, `user` is the number to be set. */
static bool count_each(const ways_query *query, ways_term_callback *callback, void *user) {
    term_run run = {.ctx = query->ctx, .query = query, .callback = callback, .user = user};
    mpz_init(run.answer);
    bool done = start_run(&run) && count_cases(&run);
    drop_round(&run);
    journal_close(run.kept);
    done = done && context_ok(run.ctx);
    if (done && !callback)
        mpz_swap(user, run.held.at[0]);
    counter_free(run.counting);
    LIST_FREE(run.ctx, &run.round, &run.labels);
    integers_free(run.ctx, &run.held);
    memory_free(run.ctx, run.names);
    reading_close(&run.pass);
    mpz_clear(run.answer);
    return done;
}

ways_status ways_count_each(ways_query *query, ways_term_callback *callback, void *user) {
    api_begin(query->ctx);
    return api_end(query->ctx, count_each(query, callback, user));
}

ways_status ways_count(ways_query *query, mpz_t count) {
    ways_context *ctx = api_begin(query->ctx);
    if (query->ranges.count || query->first_case)
        fail_with(ctx, WAYS_INVALID, "a range or `input t cases` has several answers\ncall ways_count_each");
    return api_end(ctx, context_ok(ctx) && count_each(query, NULL, count));
}

static bool write_text_term(void *user, const ways_term *term) {
    writer *out = user;
    for (size_t k = 0; k < term->ranges; k++)
        text_format(&out->pending, "%" PRId64 " ", term->values[k]);
    text_integer(&out->pending, term->count);
    text_add(&out->pending, "\n");
    return writer_flush(out);
}

static bool write_json_term(void *user, const ways_term *term) {
    writer *out = user;
    json_writer *json = &out->json;
    json_open(json, NULL, JSON_LINE_OBJECT);
    if (term->case_number)
        json_integer(json, "case", term->case_number);
    if (term->ranges) {
        json_open(json, "parameters", JSON_OBJECT);
        for (size_t k = 0; k < term->ranges; k++)
            json_word_digits(json, term->names[k], term->values[k]);
        json_close(json);
    }
    json_digits(json, "count", term->count);
    if (term->modulus == EXACT)
        json_string(json, "modulus", NULL);
    else
        json_word_digits(json, "modulus", (int64_t)term->modulus);
    json_close(json);
    return writer_flush(out);
}

ways_status ways_write_counts(ways_query *query, const char *format, ways_write_callback *write, void *user) {
    static const char *const formats[] = {"text", "json"};
    writer out;
    ways_context *ctx = writer_begin(&out, query->ctx, write, user);
    size_t is_json;
    if (!api_choose(ctx, "format", format, formats, COUNT_OF(formats), &is_json))
        return api_end(ctx, false);
    if (is_json && (query->ranges.count || query->first_case))
        json_open(&out.json, NULL, JSON_STREAM);
    return writer_end(&out, count_each(query, is_json ? write_json_term : write_text_term, &out));
}
