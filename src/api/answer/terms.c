#include "api/answer/terms.h"

#include "api/range/walk.h"
#include "api/reading.h"
#include "count/routes/map/view.h"
#include "count/routes/paths.h"

#include <assert.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* What is noted of a term until it is handed on. The ranges' values follow. */
enum { LABEL_CASE, LABEL_MODULUS, LABEL_DIGITS, LABEL_OTHERWISE, LABEL_SHOWN, LABEL_RANGES };

/* A look at the clock takes as long as a quick case, and a slow one polls by itself. */
enum { CASES_BETWEEN_POLLS = 32 };

typedef struct {
    ways_context *ctx;
    const ways_query *query;
    reading pass;
    range_walk walk;
    counter_pool *counting;
    journal *kept; /* NULL without a checkpoint or a team */
    const term_request *request;
    const char **names;
    int64_t case_number;
    warning_log warned;
    mpz_t answer;
    /* Terms that wait for the other members to have one each. */
    LIST(term_job) round;
    LIST(int64_t) labels;
    size_t labels_used;
    text shown; /* their outcomes, each ended by '\0'; a label has its offset, or -1 */
    /* The answers of cases wait until all the input has been read: each as its signed size, and its limbs. */
    LIST(mp_limb_t) held;
    size_t held_count;
    ways_value current;
} term_run;

static bool call_back(term_run *run, const int64_t *label, const int64_t *statistic) {
    ways_value *current = &run->current;
    if (run->request->whole && current->kind != WAYS_VALUE_INTEGER)
        return fail_with(run->ctx, WAYS_LIMIT,
                         "the weights do not add up to a whole number\ncall ways_answer, or set a modulus");
    ways_term term = {current->kind == WAYS_VALUE_INTEGER ? current->numerator : NULL,
                      (uint64_t)label[LABEL_MODULUS],
                      label[LABEL_CASE],
                      run->query->ranges.count,
                      run->names,
                      label + LABEL_RANGES,
                      current,
                      statistic,
                      label[LABEL_SHOWN] < 0 ? NULL : run->shown.at + label[LABEL_SHOWN]};
    return (context_ok(run->ctx) && run->request->callback(run->request->user, &term)) ||
           fail_with(run->ctx, WAYS_CANCELLED, "stopped on request");
}

static bool hand_on_count(term_run *run, const int64_t *label, mpz_srcptr count, const int64_t *statistic) {
    value_set_fraction(&run->current, count, NULL);
    return (label[LABEL_DIGITS] < 0 || value_set_decimal(&run->current, count, true, label[LABEL_DIGITS])) &&
           call_back(run, label, statistic);
}

/* For the values of the statistic from `first` to end - 1. */
static bool hand_on_zeros(term_run *run, const int64_t *label, int64_t first, int64_t end) {
    mpz_t zero;
    mpz_init(zero);
    for (int64_t skipped = first; skipped < end && context_poll(run->ctx, "counting", -1); skipped++)
        hand_on_count(run, label, zero, &skipped);
    mpz_clear(zero);
    return context_ok(run->ctx);
}

static bool hand_on_rows(term_run *run, const int64_t *label, mpz_srcptr answer) {
    const model *parsed = run->query->parsed;
    bool fills = parsed->statistic && run->request->fills_gaps;
    if (fills && !mpz_sgn(answer))
        return hand_on_zeros(run, label, 0, 1);
    term_row row;
    int64_t next = 0;
    for (size_t at = 0; context_ok(run->ctx) && term_next_row(run->ctx, answer, &at, &row);) {
        if (fills && !hand_on_zeros(run, label, next, row.statistic))
            return false;
        next = row.statistic + (row.statistic < INT64_MAX);
        switch (row.kind) {
        case ANSWER_NONE:
            value_set_none(&run->current, parsed, label[LABEL_OTHERWISE]);
            break;
        case ANSWER_FRACTION:
            value_set_fraction(&run->current, row.numerator, row.denominator);
            break;
        case ANSWER_DECIMAL:
            value_set_decimal(&run->current, row.numerator, false, MAX(label[LABEL_DIGITS], 0));
            break;
        }
        call_back(run, label, parsed->statistic ? &row.statistic : NULL);
    }
    return context_ok(run->ctx);
}

static size_t label_size(const term_run *run) {
    return LABEL_RANGES + run->query->ranges.count;
}

static bool hand_on(term_run *run, mpz_srcptr answer) {
    const int64_t *label = run->labels.at + run->labels_used;
    run->labels_used += label_size(run);
    assert(run->labels_used <= run->labels.count);
    bool done = term_is_packed(run->query->parsed) ? hand_on_rows(run, label, answer)
                                                   : hand_on_count(run, label, answer, NULL);
    if (run->labels_used == run->labels.count) {
        run->labels_used = run->labels.count = 0;
        text_clear(&run->shown);
    }
    return done;
}

/* The term is the first that is neither handed on nor held. */
static bool check_answered(term_run *run, mpz_srcptr answer) {
    const model *parsed = run->query->parsed;
    term_row row;
    if (!run->request->needs_text || parsed->goal.kind == GOAL_NONE || parsed->otherwise.number ||
        parsed->otherwise.text || !term_next_row(run->ctx, answer, &(size_t){0}, &row) ||
        row.kind != ANSWER_NONE)
        return context_ok(run->ctx);
    const int64_t *label = run->labels.at + run->labels_used + run->held_count * label_size(run);
    text which = {.ctx = run->ctx};
    if (label[LABEL_CASE])
        text_format(&which, " in case %" PRId64, label[LABEL_CASE]);
    for (size_t k = 0; k < run->query->ranges.count; k++)
        text_format(&which, "%s %s=%" PRId64, k ? "" : " for", run->names[k], label[LABEL_RANGES + k]);
    message_fail(run->ctx, WAYS_LIMIT, parsed->goal.where,
                 "there is no outcome%s%s\nto print something instead, add a line such as `otherwise -1`",
                 parsed->goal.kind == GOAL_AVERAGE && parsed->weights.count ? " or no weight to divide by"
                                                                            : "",
                 text_string(&which));
    text_free(&which);
    return false;
}

static bool hold(term_run *run, mpz_srcptr answer) {
    size_t size = mpz_size(answer);
    run->held_count++;
    return LIST_PUSH(run->ctx, &run->held, (mp_limb_t)(mpz_sgn(answer) * (mp_size_t)size)) &&
           LIST_APPEND(run->ctx, &run->held, mpz_limbs_read(answer), size);
}

static bool hand_on_held(term_run *run) {
    mpz_t answer;
    for (size_t at = 0; at < run->held.count;) {
        mp_size_t size = (mp_size_t)run->held.at[at++];
        if (!hand_on(run, mpz_roinit_n(answer, run->held.at + at, size)))
            return false;
        at += (size_t)labs(size);
    }
    return true;
}

static bool finish_term(term_run *run, mpz_srcptr answer) {
    return check_answered(run, answer) && (run->query->first_case ? hold(run, answer) : hand_on(run, answer));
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

/* Adds a best outcome to run->shown. */
static bool show_outcome(term_run *run, const problem *question, int64_t *offset) {
    outcome item = {0};
    size_t start = run->shown.count;
    bool found = false;
    space *all = space_of_some_best(run->ctx, question);
    sheet *page = all && space_show(all, &item, &found) && found
                      ? sheet_new(all, run->request->shown, &run->shown)
                      : NULL;
    if (page && sheet_add(page, &item) && sheet_end(page) && context_ok(run->ctx)) {
        assert(run->shown.count > start && run->shown.at[run->shown.count - 1] == '\n');
        run->shown.at[run->shown.count - 1] = '\0';
        *offset = (int64_t)start;
    }
    sheet_free(page);
    outcome_free(run->ctx, &item);
    space_free(all);
    return context_ok(run->ctx);
}

/* Either of the query's modulus and digits replaces both of the model's. A best value heeds neither. */
static void choose_options(const term_run *run, term_job *job) {
    const ways_query *query = run->query;
    goal_kind goal = query->parsed->goal.kind;
    job->for_goal = run->request->question != WAYS_COUNT && goal != GOAL_NONE;
    job->options = (solve_options){{EXACT, query->method, NULL}, -1};
    if (job->for_goal && goal != GOAL_AVERAGE)
        return;
    job->options.counting.modulus = query->has_modulus ? query->modulus : job->question->modulus;
    if (!run->request->whole)
        job->options.digits = query->has_modulus ? query->digits : job->question->digits;
}

/* Makes the question for the current values of the parameters, and notes its label. */
static bool open_term(term_run *run, term_job *job) {
    const ways_query *query = run->query;
    *job = (term_job){.question = reading_problem(&run->pass)};
    if (!job->question)
        return false;
    problem_warn_once(run->ctx, job->question, run->case_number, &run->warned);
    choose_options(run, job);
    job->along = counters_choose(run->counting, job->question, run->walk.axes,
                                 term_is_packed(query->parsed) ? 0 : query->ranges.count);
    int64_t label[LABEL_RANGES] = {run->case_number, (int64_t)job->options.counting.modulus,
                                   job->options.digits, job->question->otherwise, -1};
    bool done =
        (run->request->question != WAYS_SHOW || show_outcome(run, job->question, &label[LABEL_SHOWN])) &&
        LIST_RESERVE(run->ctx, &run->labels, run->labels.count + LABEL_RANGES);
    if (done) {
        memcpy(run->labels.at + run->labels.count, label, sizeof label);
        run->labels.count += LABEL_RANGES;
    }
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
        done = term_answer(run->ctx, run->counting, &job, run->answer) && finish_term(run, run->answer);
    reading_recycle(&run->pass, job.question);
    return done;
}

static bool is_kept(const ways_query *query) {
    return query->saving.folder || query->saving.team.members > 1;
}

static bool streams(const term_run *run) {
    const ways_query *query = run->query;
    const model *parsed = query->parsed;
    return parsed->family == FAMILY_PATHS && parsed->inputs.count > 0 &&
           parsed->inputs.at[parsed->inputs.count - 1] == parsed->map && query_lacks(query, parsed->map) &&
           parsed->parameters.at[parsed->map].only_on && !input_measures(parsed, query->given, parsed->map) &&
           !query->ranges.count && !is_kept(query) && !term_is_packed(parsed) &&
           run->request->question != WAYS_SHOW &&
           (query->method == METHOD_AUTO || query->method == METHOD_PATHS) && paths_can_stream(parsed);
}

/* It needs every input but the map. Any fault is left to come again. */
static bool has_plain_routes(term_run *run) {
    problem *question = problem_new(run->ctx, run->query->parsed, run->pass.given);
    bool plain = !question || paths_are_plain(run->ctx, question);
    if (!question && run->ctx->status == WAYS_INVALID)
        context_recover(run->ctx);
    problem_free(run->ctx, question);
    return plain;
}

static bool count_streamed(term_run *run, bool last) {
    const model *parsed = run->query->parsed;
    input_reader *in = reading_reader(&run->pass);
    int64_t rows, columns;
    term_job job = {0};
    bool done =
        in && input_map_begin(in, parsed, run->pass.given, parsed->map, &rows, &columns) &&
        open_term(run, &job) &&
        paths_count_stream(run->ctx, job.question, &job.options.counting, in, rows, columns, run->answer) &&
        (!last || input_finish(in)) && finish_term(run, run->answer);
    problem_free(run->ctx, job.question);
    return done;
}

/* Reads the inputs from `first` on, and counts. */
static bool count_case(term_run *run, size_t first, bool last) {
    size_t end = run->query->parsed->inputs.count;
    if (streams(run)) {
        if (!reading_take(&run->pass, first, end - 1))
            return false;
        if (has_plain_routes(run))
            return count_streamed(run, last);
        first = end - 1;
    }
    if (!reading_take(&run->pass, first, end) || (last && !reading_finish(&run->pass)))
        return false;
    bool polls = run->query->ranges.count || run->case_number % CASES_BETWEEN_POLLS <= 1;
    while (walk_next(&run->walk) && count_term(run) && (!polls || context_poll(run->ctx, "counting", -1)))
        continue;
    return context_ok(run->ctx);
}

static bool count_cases(term_run *run) {
    size_t first = run->query->first_case;
    if (!first)
        return count_case(run, 0, true) && finish_round(run);
    if (!reading_take(&run->pass, 0, first))
        return false;
    bool done = true, found = true;
    for (size_t next; done && found;)
        done = reading_next_case(&run->pass, run->case_number, &next, &found) &&
               (!found || count_case(run, next, reading_is_last_case(&run->pass, ++run->case_number)));
    return done && finish_round(run) && hand_on_held(run);
}

static bool check_question(const ways_query *query, ways_question question) {
    const model *parsed = query->parsed;
    if (question != WAYS_COUNT && question != WAYS_SOLVE && question != WAYS_SHOW)
        return fail_with(query->ctx, WAYS_INVALID, "%d is not a ways_question", (int)question);
    if (parsed->statistic && question != WAYS_COUNT)
        return fail_with(query->ctx, WAYS_INVALID, "only a count goes by a statistic");
    if (parsed->observed.count && question == WAYS_SHOW)
        return fail_at(query->ctx, WAYS_LIMIT, parsed->merging,
                       "what is observed can only be counted\nleave --show out");
    return question != WAYS_SHOW || parsed->goal.kind != GOAL_AVERAGE ||
           fail_at(query->ctx, WAYS_INVALID, parsed->goal.where,
                   "an average has no best outcome to show\n`sample` draws outcomes by their weights");
}

static bool start_run(term_run *run) {
    const ways_query *query = run->query;
    if (!reading_open(&run->pass, query) || !check_question(query, run->request->question) ||
        !reading_check_values(query))
        return false;
    run->walk = (range_walk){run->ctx, query->parsed, &query->ranges, query->by_antidiagonals,
                             .given = run->pass.given};
    if (!walk_open(&run->walk))
        return false;
    run->names = memory_new(run->ctx, query->ranges.count, sizeof *run->names);
    run->counting = run->names ? counters_new(run->ctx, query->parsed) : NULL;
    if (!run->counting)
        return false;
    for (size_t k = 0; k < query->ranges.count; k++) {
        parameter_range range = query->ranges.at[k];
        if (!reading_check_sizes(query, range.parameter))
            return false;
        run->names[k] = query->parsed->parameters.at[range.parameter].name;
        if (query->first_case && range_is_endless(&range))
            return fail_with(
                run->ctx, WAYS_INVALID,
                "`%s` has no end, and cases are printed only when all are done\ngive it a last value",
                run->names[k]);
    }
    if (is_kept(query))
        run->kept = journal_open(run->ctx, &query->saving, query->parsed, run->counting);
    return context_ok(run->ctx);
}

bool terms_answer(const ways_query *query, const term_request *request) {
    term_run run = {.ctx = query->ctx, .query = query, .walk.ctx = query->ctx, .request = request};
    run.shown.ctx = run.current.written.ctx = run.ctx;
    mpz_init(run.answer);
    bool done = start_run(&run) && count_cases(&run);
    drop_round(&run);
    journal_close(run.kept);
    done = done && context_ok(run.ctx);
    counters_free(run.counting);
    walk_close(&run.walk);
    LIST_FREE(run.ctx, &run.round, &run.labels, &run.held);
    text_free(&run.shown);
    value_clear(&run.current);
    memory_free(run.ctx, run.names);
    reading_close(&run.pass);
    mpz_clear(run.answer);
    return done;
}
