/* Answers one request from the page's worker, through ways.h alone. A request is the fields below, and then a
 * name and a value for each parameter. */
#include <ways.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* src/engine/worker.ts has both of these in the same order. */
enum { COMMAND, FORMAT, MODEL, INPUT, EXACT, MEMORY, AMOUNT, SEED, FIRST_NAME };
enum { OUTPUT, WARNING, FAILURE };

/* host.js supplies these. A write returns false when the page has had enough. */
size_t host_field_count(void);
size_t host_field_size(size_t index);
void host_copy_field(size_t index, char *to);
bool host_write(int channel, const char *bytes, size_t size);
void host_begin_message(int channel, int line, int column);
void host_progress(const char *phase, double fraction, double bytes);

/* The engine is linked twice, with one of these as its entry. The first leaves out formulas, explanations and
 * programs, so that less is fetched before the first answer. */
int run_core(void);
int run_whole(void);

typedef struct {
    ways_context *ctx;
    ways_model *model;
    ways_query *query;
    char **fields;
    size_t field_count;
    ways_status spelling; /* why a term could not be put into digits */
} request;

typedef ways_status asker(request *asked);

static bool write_output(void *user, const char *bytes, size_t size) {
    (void)user;
    return host_write(OUTPUT, bytes, size);
}

static bool print(const char *string) {
    return host_write(OUTPUT, string, strlen(string));
}

static bool print_field(const char *string) {
    return print(string) && print("\t");
}

static void send_message(int channel, const char *message) {
    host_begin_message(channel, (int)ways_message_line(message), (int)ways_message_column(message));
    for (int part = WAYS_PART_FILE; part <= WAYS_PART_HINT; part++) {
        size_t size = 0;
        const char *found = ways_message_part(message, (ways_part)part, &size);
        host_write(channel, found, found ? size : 0);
    }
}

static void send_warning(void *user, const char *message) {
    (void)user;
    send_message(WARNING, message);
}

static void send_progress(void *user, const ways_progress *progress) {
    (void)user;
    host_progress(progress->phase, progress->fraction, (double)progress->bytes);
}

/* Its name, and then 0 or 1 for each of: an integer, an array, an input, a default. */
static void print_parameter(void *user, const ways_parameter *described) {
    (void)user;
    char traits[16];
    bool is_array = described->dimensions || described->holds == WAYS_HOLDS_GRAPH;
    snprintf(traits, sizeof traits, "%d%d%d%d\n", !is_array && described->holds == WAYS_HOLDS_INTEGERS,
             is_array, described->is_input, described->has_default);
    if (!described->is_idle && print_field(described->name))
        print(traits);
}

/* The goal on one line, and then a line for each parameter. */
static ways_status describe(const ways_model *model) {
    char goal[16];
    snprintf(goal, sizeof goal, "%d\n", (int)ways_model_goal(model));
    print(goal);
    ways_model_parameters(model, print_parameter, NULL);
    return WAYS_OK;
}

/* One line: the case, the modulus, a name and a value for each range, and the answer, if there is one. */
static bool print_term(void *user, const ways_term *term) {
    request *asked = user;
    char numbers[48];
    const char *digits;
    asked->spelling = ways_value_text(term->value, &digits);
    snprintf(numbers, sizeof numbers, "%" PRId64 "\t%" PRIu64, term->case_number, term->modulus);
    bool done = !asked->spelling && print_field(numbers);
    for (size_t k = 0; done && k < term->ranges; k++) {
        snprintf(numbers, sizeof numbers, "%" PRId64, term->values[k]);
        done = print(term->names[k]) && print("=") && print(numbers) && print(" ");
    }
    return done && print("\t") && print(digits ? digits : "") && print("\n");
}

static ways_status open_query(request *asked) {
    char **fields = asked->fields;
    ways_status status = ways_query_new(asked->ctx, &asked->query, asked->model);
    for (size_t k = FIRST_NAME; !status && k + 1 < asked->field_count; k += 2)
        status = ways_query_set(asked->query, fields[k], fields[k + 1]);
    if (!status && *fields[EXACT])
        status = ways_query_set_modulus(asked->query, WAYS_EXACT);
    /* With no input at all, an explanation makes up an example. */
    if (!status && (host_field_size(INPUT) || strcmp(fields[COMMAND], "explain") != 0))
        status = ways_query_set_input(asked->query, "input", fields[INPUT], host_field_size(INPUT));
    return status;
}

static ways_status ask_for_answers(request *asked) {
    ways_query *query = asked->query;
    const char *command = asked->fields[COMMAND], *format = asked->fields[FORMAT];
    int64_t amount = strtoll(asked->fields[AMOUNT], NULL, 10);
    uint64_t seed = strtoull(asked->fields[SEED], NULL, 10);
    if (strcmp(command, "list") == 0)
        return ways_write_list(query, amount, format, write_output, NULL);
    if (strcmp(command, "sample") == 0)
        return ways_write_samples(query, seed, (uint64_t)amount, format, write_output, NULL);
    if (strcmp(command, "unrank") == 0)
        return ways_write_unranked(query, asked->fields[AMOUNT], format, write_output, NULL);
    if (strcmp(command, "show") == 0)
        return ways_write_answers(query, WAYS_SHOW, format, write_output, NULL);
    ways_status status = ways_answer_each(query, WAYS_SOLVE, print_term, asked);
    return asked->spelling ? asked->spelling : status;
}

static ways_status ask_anything(request *asked) {
    ways_query *query = asked->query;
    const char *command = asked->fields[COMMAND], *format = asked->fields[FORMAT];
    if (strcmp(command, "formula") == 0)
        return ways_write_formula(query, format, write_output, NULL);
    if (strcmp(command, "explain") == 0)
        return ways_write_explanation(query, format, write_output, NULL);
    if (strcmp(command, "emit") == 0)
        return ways_write_program(query, format, write_output, NULL);
    return ask_for_answers(asked);
}

static ways_status serve(request *asked, asker *ask) {
    char **fields = asked->fields;
    ways_set_threads(asked->ctx, 1);
    ways_set_memory_limit(asked->ctx, strtoull(fields[MEMORY], NULL, 10));
    ways_on_warning(asked->ctx, send_warning, NULL);
    ways_on_progress(asked->ctx, send_progress, NULL);
    ways_status status =
        ways_model_parse(asked->ctx, &asked->model, "model", fields[MODEL], host_field_size(MODEL));
    if (!status && strcmp(fields[COMMAND], "describe") == 0)
        return describe(asked->model);
    status = status ? status : open_query(asked);
    return status ? status : ask(asked);
}

/* The worker reports a trap as a lack of memory, and is then replaced. */
static void *needed(void *block) {
    if (!block)
        abort();
    return block;
}

static int run(asker *ask) {
    request asked = {.ctx = needed(ways_context_new()), .field_count = host_field_count()};
    if (asked.field_count < FIRST_NAME)
        abort();
    asked.fields = needed(calloc(asked.field_count, sizeof *asked.fields));
    for (size_t k = 0; k < asked.field_count; k++) {
        asked.fields[k] = needed(calloc(host_field_size(k) + 1, 1));
        host_copy_field(k, asked.fields[k]);
    }
    ways_status status = serve(&asked, ask);
    if (status)
        send_message(FAILURE, ways_message(asked.ctx));
    ways_query_free(asked.query);
    ways_model_free(asked.model);
    ways_context_free(asked.ctx);
    for (size_t k = 0; k < asked.field_count; k++)
        free(asked.fields[k]);
    free(asked.fields);
    return (int)status;
}

int run_core(void) {
    return run(ask_for_answers);
}

int run_whole(void) {
    return run(ask_anything);
}
