/* The bytes are a model. It is counted and solved by every method, and those that answer must agree with each
 * other and, if it is small, with brute force. Comments in it ask for more:
 *
 *   # set n=1..5 k=2      values, as on the command line; the others are invented
 *   # by sum(x)           the statistic
 *   # check a(n) = a(n-1) a recurrence to prove
 *   # ask outcomes ...    any of the ERRANDS below */
#include "harness.h"
#include "invented.h"

#include "api/reading.h"
#include "count/count.h"
#include "lang/evaluate/evaluate.h"
#include "support/brute.h"

#include <math.h>
#include <string.h>

enum { MOST_FILLINGS = 300, MOST_CELLS = 9, MOST_LISTED = 12, FORMULA_TERMS = 6, LINE_SIZE = 200 };

typedef struct {
    ways_context *ctx;
    const ways_model *handle;
    const char *bytes;
    size_t size;
} subject;

/* Copies what follows `opening`, up to the end of its line. */
static bool find_comment(const subject *tried, const char *opening, char line[LINE_SIZE]) {
    const char *at = memmem(tried->bytes, tried->size, opening, strlen(opening));
    size_t length = 0;
    for (at = at ? at + strlen(opening) : NULL;
         at && at < tried->bytes + tried->size && *at != '\n' && length + 1 < LINE_SIZE; at++)
        line[length++] = *at;
    line[length] = '\0';
    return at != NULL;
}

/* Every parameter but `left_out`, which may be NULL, gets a value. NULL on failure. */
static ways_query *open_query(const subject *tried, const char *left_out) {
    char settings[LINE_SIZE];
    ways_query *query;
    find_comment(tried, "# set ", settings);
    if (fuzz_ended(tried->ctx, ways_query_new(tried->ctx, &query, tried->handle)) &&
        invent_values(query, settings, left_out))
        return query;
    ways_query_free(query);
    return NULL;
}

/* ---- Methods ---- */

/* A fault in the model is an answer too, but only some methods refuse a slide that runs along a move. */
static void compare_methods(ways_query *query, ways_question question) {
    static transcript agreed, written;
    ways_context *ctx = query->ctx;
    const char *witness = NULL;
    for (int method = 0; method < METHOD_COUNT && !fuzz_is_late(ctx); method++) {
        const char *name = count_method_name((count_method)method);
        ways_query_set_method(query, name);
        written.text[written.size = 0] = '\0';
        ways_status status = ways_write_answers(query, question, NULL, transcript_write, &written);
        if (!fuzz_ended(ctx, status) && (status != WAYS_INVALID || strstr(ctx->message, "is parallel")))
            continue;
        const char *answer = status ? "a fault\n" : written.text;
        if (witness && strcmp(agreed.text, answer) != 0)
            fuzz_fail(ctx, "%s gives\n%sas %s does, and not\n%s", name, agreed.text, witness, answer);
        memcpy(agreed.text, answer, strlen(answer) + 1);
        witness = name;
    }
    ways_query_set_method(query, NULL);
}

/* ---- Brute force ---- */

typedef struct {
    ways_context *ctx;
    const problem *question;
    bool any;
    mpq_t sum, best, weight, score;
} weighing;

static void weigh(void *user, const brute_outcome *outcome) {
    weighing *scales = user;
    const goal_form *goal = &scales->question->model->goal;
    if (!context_poll(scales->ctx, "weighing", -1) ||
        !evaluate_weight(scales->ctx, scales->question, outcome->symbols, scales->weight) ||
        (goal->expression && !evaluate_goal(scales->ctx, scales->question, outcome->symbols, scales->score)))
        return;
    int order = goal_is_best(goal) ? mpq_cmp(scales->score, scales->best) : 0;
    if (!scales->any || (goal->kind == GOAL_MAXIMIZE ? order > 0 : order < 0)) {
        mpq_set(scales->best, scales->score);
        mpq_set(scales->sum, scales->weight);
    } else if (order == 0) {
        mpq_add(scales->sum, scales->sum, scales->weight);
    }
    scales->any = true;
}

static bool suits_brute_force(const problem *question) {
    const model *parsed = question->model;
    double cells = (double)question->rows * (double)question->columns;
    return parsed->family != FAMILY_PATHS && !parsed->merging.source && !parsed->statistic &&
           cells <= MOST_CELLS && pow((double)question->symbols.count, cells) <= MOST_FILLINGS &&
           question->tiles.count <= MOST_CELLS;
}

static void compare_with_brute_force(ways_query *query) {
    ways_context *ctx = api_begin(query->ctx);
    reading pass;
    problem *question = reading_open(&pass, query) && reading_take_one_case(&pass, "brute force")
                            ? reading_problem(&pass)
                            : NULL;
    weighing scales = {.ctx = ctx, .question = question};
    mpq_inits(scales.sum, scales.best, scales.weight, scales.score, NULL);
    uint64_t outcomes;
    ways_value *answer = NULL;
    if (question && suits_brute_force(question) && brute_force(ctx, question, weigh, &scales, &outcomes) &&
        !ways_query_set_modulus(query, WAYS_EXACT) &&
        fuzz_ended(ctx, ways_answer(query, WAYS_COUNT, &answer)))
        fuzz_check(ctx, mpz_cmp(ways_value_numerator(answer), mpq_numref(scales.sum)) == 0 &&
                            mpz_cmp(ways_value_denominator(answer), mpq_denref(scales.sum)) == 0);
    ways_value_free(answer);
    mpq_clears(scales.sum, scales.best, scales.weight, scales.score, NULL);
    problem_free(ctx, question);
    reading_close(&pass);
}

/* ---- Errands ---- */

/* For a call that only a limit may stop. */
static bool granted(ways_context *ctx, ways_status status) {
    fuzz_check(ctx, status != WAYS_INVALID && status != WAYS_REJECTED);
    return fuzz_ended(ctx, status);
}

static bool copy_outcome(const char *found, transcript *copy) {
    copy->size = 0;
    return found && transcript_write(copy, found, strlen(found));
}

/* An outcome that is listed obeys the rules, and has the next rank. */
static bool follow_list(ways_context *ctx, ways_outcomes *all, mpz_t total, mpz_t rank) {
    static transcript listed;
    const char *found;
    if (!fuzz_ended(ctx, ways_outcomes_count(all, total)))
        return false;
    for (unsigned long k = 0; k < MOST_LISTED; k++) {
        if (!granted(ctx, ways_outcomes_next(all, &found)))
            return false;
        fuzz_check(ctx, !found == (mpz_cmp_ui(total, k) == 0));
        if (!found)
            return k > 0;
        if (!copy_outcome(found, &listed) || !granted(ctx, ways_outcomes_rank(all, listed.text, rank)) ||
            !granted(ctx, ways_outcomes_unrank(all, rank, &found)))
            return false;
        fuzz_check(ctx, mpz_cmp_ui(rank, k) == 0 && strcmp(found, listed.text) == 0);
    }
    return true;
}

static void try_outcomes(const subject *tried, ways_query *query) {
    static transcript drawn;
    ways_context *ctx = tried->ctx;
    ways_outcomes *all;
    const char *found;
    mpz_t total, rank;
    mpz_inits(total, rank, NULL);
    if (fuzz_ended(ctx, ways_outcomes_new(query, &all)) && follow_list(ctx, all, total, rank) &&
        fuzz_ended(ctx, ways_outcomes_sample(all, 1, 0, &found)) && copy_outcome(found, &drawn))
        granted(ctx, ways_outcomes_check(all, drawn.text));
    ways_outcomes_free(all);
    mpz_clears(total, rank, NULL);
}

static void try_pictures(const subject *tried, ways_query *query) {
    const char *format = sheet_format_names[tried->size % SHEET_FORMATS];
    fuzz_ended(tried->ctx, ways_write_list(query, 2, format, fuzz_discard, tried->ctx));
    fuzz_ended(tried->ctx, ways_write_samples(query, 1, 2, format, fuzz_discard, tried->ctx));
    fuzz_ended(tried->ctx, ways_write_answers(query, WAYS_SHOW, format, fuzz_discard, tried->ctx));
}

static void try_explain(const subject *tried, ways_query *query) {
    static const char *const formats[] = {"text", "markdown", "json", "dot"};
    const char *format = formats[tried->size % COUNT_OF(formats)];
    fuzz_ended(tried->ctx, ways_write_explanation(query, format, fuzz_discard, tried->ctx));
}

/* Nothing is set, so that the program reads all the input. */
static void try_emit(const subject *tried, ways_query *query) {
    static const char *const languages[] = {"c", "cpp", "python"};
    ways_context *ctx = query->ctx;
    ways_query *bare;
    if (fuzz_ended(ctx, ways_query_new(ctx, &bare, tried->handle)))
        fuzz_ended(ctx,
                   ways_write_program(bare, languages[tried->size % COUNT_OF(languages)], fuzz_discard, ctx));
    ways_query_free(bare);
}

/* The counts times the denominator are the numerator. */
static void compare_series(ways_query *query, const ways_formula *found) {
    ways_context *ctx = query->ctx;
    size_t offset = ways_formula_offset(found);
    mpz_t counts[FORMULA_TERMS], sum;
    mpz_init(sum);
    for (size_t k = 0; k < FORMULA_TERMS; k++)
        mpz_init(counts[k]);
    ways_query_set_modulus(query, WAYS_EXACT);
    for (size_t k = 0; k < FORMULA_TERMS && !ways_query_set_integer(query, "n", (int64_t)(offset + k)) &&
                       fuzz_ended(ctx, ways_count(query, counts[k]));
         k++) {
        mpz_set_ui(sum, 0);
        for (size_t back = 0; back <= k && ways_formula_denominator(found, back); back++)
            mpz_addmul(sum, ways_formula_denominator(found, back), counts[k - back]);
        mpz_srcptr wanted = ways_formula_numerator(found, offset + k);
        fuzz_check(ctx, wanted ? mpz_cmp(sum, wanted) == 0 : mpz_sgn(sum) == 0);
    }
    for (size_t k = 0; k < FORMULA_TERMS; k++)
        mpz_clear(counts[k]);
    mpz_clear(sum);
}

static void try_formula(const subject *tried, ways_query *query) {
    static const char *const formats[] = {"text", "json", "latex", "gp", "mathematica", "oeis"};
    ways_context *ctx = query->ctx;
    ways_query *along = open_query(tried, "n");
    ways_formula *found = NULL;
    char claim[LINE_SIZE];
    if (along && find_comment(tried, "# check ", claim))
        fuzz_ended(ctx, ways_write_proof(along, claim, strlen(claim), NULL, fuzz_discard, ctx));
    if (along && fuzz_ended(ctx, ways_formula_new(along, &found)) &&
        granted(ctx, ways_write_formula(along, formats[tried->size % COUNT_OF(formats)], fuzz_discard, ctx)))
        compare_series(along, found);
    ways_formula_free(found);
    ways_query_free(along);
}

static const struct {
    const char *name;
    void (*run)(const subject *tried, ways_query *query);
} ERRANDS[] = {{"outcomes", try_outcomes},
               {"pictures", try_pictures},
               {"explain", try_explain},
               {"emit", try_emit},
               {"formula", try_formula}};

static void try_model(const subject *tried, const char *errands) {
    ways_query *query = open_query(tried, NULL);
    if (!query)
        return;
    for (size_t k = 0; k < COUNT_OF(ERRANDS); k++)
        if (strstr(errands, ERRANDS[k].name) && !fuzz_is_late(tried->ctx))
            ERRANDS[k].run(tried, query);
    compare_methods(query, WAYS_COUNT);
    if (ways_model_goal(tried->handle) != WAYS_GOAL_NONE && !query->parsed->statistic)
        compare_methods(query, WAYS_SOLVE);
    compare_with_brute_force(query);
    ways_query_free(query);
}

bool fuzz_reader(ways_context *ctx, const char *bytes, size_t size) {
    ways_model *plain, *sorted = NULL;
    if (!fuzz_ended(ctx, ways_model_parse(ctx, &plain, "model", bytes, size)))
        return false;
    subject tried = {ctx, plain, bytes, size};
    char line[LINE_SIZE];
    find_comment(&tried, "# ask ", line);
    try_model(&tried, line);
    if (find_comment(&tried, "# by ", line) && fuzz_ended(ctx, ways_model_by(ctx, &sorted, plain, line)))
        try_model(&(subject){ctx, sorted, bytes, size}, "");
    ways_model_free(sorted);
    ways_model_free(plain);
    return context_ok(ctx);
}
