/* Turns the arguments into a query, and runs the command on it. */
#include "command.h"

#include "destination.h"
#include "format.h"
#include "help.h"
#include "output.h"
#include "report/quotes.h"
#include "report/report.h"
#include "report/stats.h"
#include "stop.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { SNAPSHOT_SECONDS = 180, EXPLAIN_WAIT_MILLISECONDS = 200, MOST_THREADS = 256 };

static struct {
    const command_team *team;
    bool leads; /* this process reads and writes */
    ways_context *ctx;
    ways_model *model;
    ways_query *query;
    bool quiet, output_failed;
} call;

static bool library(ways_status status) {
    return report_library(call.ctx, status);
}

static void on_progress(void *output_failed, const ways_progress *progress) {
    *(bool *)output_failed = !output_flush();
    if (!call.quiet && !output_is_in_the_way())
        report_progress(progress);
}

static bool should_cancel(void *output_failed) {
    return stop_is_wanted() || *(bool *)output_failed;
}

static bool set_limits(void) {
    int64_t threads = 0;
    size_t bytes = 0;
    double timeout = 0;
    const char *kernel;
    if (!value_integer(call.ctx, "--threads", asked.threads, 1, &threads) ||
        !value_bytes("--max-memory", asked.max_memory, &bytes) ||
        !value_seconds("--timeout", asked.timeout, false, &timeout) ||
        (getenv("WAYS_KERNEL") && !library(ways_kernel(call.ctx, &kernel))))
        return false;
    call.quiet = asked.quiet || !call.leads;
    ways_set_threads(call.ctx, threads < MOST_THREADS ? (int)threads : MOST_THREADS);
    ways_set_memory_limit(call.ctx, bytes);
    ways_set_time_limit(call.ctx, timeout);
    ways_on_warning(call.ctx, call.quiet ? NULL : report_warning, NULL);
    ways_on_progress(call.ctx, on_progress, &call.output_failed);
    ways_on_cancel(call.ctx, should_cancel, &call.output_failed);
    if (asked.stats && call.leads)
        stats_begin(call.ctx);
    stop_watch(timeout, asked.checkpoint);
    return true;
}

static bool open_output(void) {
    if (!call.leads)
        return output_open("/dev/null", false);
    return destination_spares_sources() && output_open(asked.output, asked_for_terms());
}

/* Reads standard input to its end. The caller frees *bytes, also after a failure. */
static bool read_pasted(const char *what, char **bytes, size_t *size) {
    enum { LONGEST_PASTED = 1 << 26 };
    if (!call.quiet && isatty(STDIN_FILENO))
        fprintf(stderr, "note: paste the %s, then press Ctrl-D\n", what);
    for (size_t room = 0; *size == room && room < LONGEST_PASTED;) {
        char *longer = realloc(*bytes, room = room ? 2 * room : 1 << 12);
        if (!longer)
            break;
        *bytes = longer;
        *size += fread(longer + *size, 1, room - *size, stdin);
    }
    return feof(stdin)        ? true
           : stop_is_wanted() ? report_failure(WAYS_CANCELLED, "stopped on request")
           : ferror(stdin)    ? report_failure(WAYS_IO, "cannot read stdin: %s", strerror(errno))
                              : report_failure(WAYS_LIMIT, "the %s is too long to hold", what);
}

static bool parse_standard_input(void) {
    char *pasted = NULL;
    const char *shared = NULL;
    size_t size = 0;
    bool done = call.team && asked_for_terms()
                    ? call.team->share_input(STDIN_FILENO, &shared, &size) ||
                          report_failure(WAYS_IO, "cannot read stdin: %s", strerror(errno))
                    : read_pasted("model", &pasted, &size);
    done = done && library(ways_model_parse(call.ctx, &call.model, "stdin", shared ? shared : pasted, size));
    free(pasted);
    return done;
}

static bool make_model(void) {
    bool done =
        asked.text ? library(ways_model_parse(call.ctx, &call.model, "-e", asked.text, strlen(asked.text)))
        : is_standard_stream(asked.model) ? parse_standard_input()
                                          : library(ways_model_load(call.ctx, &call.model, asked.model));
    if (!done || !asked.by)
        return done;
    ways_model *plain = call.model;
    done = library(ways_model_by(call.ctx, &call.model, plain, asked.by));
    ways_model_free(plain);
    return done;
}

static bool make_query(void) {
    bool done = make_model() && library(ways_query_new(call.ctx, &call.query, call.model));
    for (size_t k = 0; done && k < asked.setting_count; k++) {
        char *name = asked.settings[k], *equals = name + strcspn(name, "=");
        *equals = '\0';
        done = library(ways_query_set(call.query, name, equals + 1));
        *equals = '=';
    }
    return done;
}

static bool set_options(void) {
    const command_team *team = call.team;
    int64_t modulus = WAYS_EXACT, digits = 0, offset = 0;
    double seconds = SNAPSHOT_SECONDS;
    return value_integer(call.ctx, "--mod", asked.mod, 1, &modulus) &&
           value_integer(call.ctx, "--digits", asked.digits, INT64_MIN, &digits) &&
           value_integer(call.ctx, "--offset", asked.offset, INT64_MIN, &offset) &&
           value_seconds("--checkpoint-every", asked.checkpoint_every, true, &seconds) &&
           (!(asked.mod || asked.exact) || library(ways_query_set_modulus(call.query, (uint64_t)modulus))) &&
           (!asked.digits || library(ways_query_set_digits(call.query, digits))) &&
           (!asked.offset || library(ways_query_set_offset(call.query, offset))) &&
           library(ways_query_set_antidiagonals(call.query, asked.antidiagonals != NULL)) &&
           (!asked.method || library(ways_query_set_method(call.query, asked.method))) &&
           library(ways_query_set_checkpoint(call.query, asked.checkpoint, seconds)) &&
           (!team || !asked_for_terms() ||
            library(ways_query_set_team(call.query, team->member, team->members, team->exchange, NULL)));
}

/* An explanation needs no input, so it does not wait for any. */
static bool input_is_at_hand(void) {
    int waiting = 0;
    return !isatty(STDIN_FILENO) &&
           poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, EXPLAIN_WAIT_MILLISECONDS) > 0 &&
           ioctl(STDIN_FILENO, FIONREAD, &waiting) == 0 && waiting > 0;
}

static bool set_input(void) {
    const char *file = asked.input, *bytes;
    bool standard = !file || is_standard_stream(file), needed = ways_query_needs_input(call.query);
    if (standard && is_standard_stream(asked.model))
        return !needed || asked.command == COMMAND_EXPLAIN || asked.command == COMMAND_EMIT ||
               asked.command == COMMAND_FORMULA ||
               report_misuse("the model and its input cannot both come from standard input\n"
                             "name a file after --input, or set each input as NAME=VALUE");
    const char *name = standard ? "stdin" : file;
    int descriptor = standard || !call.leads ? STDIN_FILENO : open(file, O_RDONLY | O_CLOEXEC);
    bool shared = call.team && asked_for_terms();
    size_t size = 0;
    if (descriptor < 0 || (needed && shared && !call.team->share_input(descriptor, &bytes, &size)))
        return report_failure(WAYS_IO, "cannot read %s: %s", name, strerror(errno));
    if (!needed && !standard && !call.quiet)
        report_warning(NULL, "warning: --input is not read, since the model has all its values\n");
    if (needed && shared)
        return library(ways_query_set_input(call.query, name, bytes, size));
    if (!needed || (asked.command == COMMAND_EXPLAIN && !file && !input_is_at_hand()))
        return true;
    return library(ways_query_set_input_descriptor(call.query, name, descriptor));
}

/* For `-`, sets *typed to NULL, which has the library read one from each line. */
static bool set_lines(const char **typed) {
    *typed = asked.rank ? asked.rank : asked.outcome;
    if (!is_standard_stream(*typed))
        return true;
    if (!call.quiet && isatty(STDIN_FILENO))
        report_plainly(asked.rank ? "note: type one rank a line, then Ctrl-D\n"
                                  : "note: type one outcome a line, then Ctrl-D\n");
    *typed = NULL;
    return library(ways_query_set_lines(call.query, "stdin", STDIN_FILENO));
}

static bool check_recurrence(const char *format) {
    if (!is_standard_stream(asked.check))
        return library(
            ways_write_proof(call.query, asked.check, strlen(asked.check), format, output_write, NULL));
    if (ways_query_needs_input(call.query) && is_standard_stream(asked.input))
        return report_misuse(
            "--check and --input cannot both read standard input\nname a file after --input");
    char *pasted = NULL;
    size_t size = 0;
    bool done = read_pasted("recurrence", &pasted, &size) &&
                library(ways_write_proof(call.query, pasted, size, format, output_write, NULL));
    free(pasted);
    return done;
}

static bool run_query(void) {
    ways_query *query = call.query;
    int64_t limit = -1, draws = 1;
    uint64_t seed = 0;
    const char *typed, *format = format_choose(call.model, !call.quiet);
    void *at_once = &call; /* so that another program can talk to us line by line, through pipes */
    switch (asked.command) {
    case COMMAND_COUNT:
        return library(ways_write_counts(query, format, output_write, NULL));
    case COMMAND_SOLVE:
        return library(
            ways_write_answers(query, asked.show ? WAYS_SHOW : WAYS_SOLVE, format, output_write, NULL));
    case COMMAND_FORMULA:
        return asked.check ? check_recurrence(format)
                           : library(ways_write_formula(query, format, output_write, NULL));
    case COMMAND_EXPLAIN:
        return library(ways_write_explanation(query, format, output_write, NULL));
    case COMMAND_EMIT:
        return library(ways_write_program(query, format, output_write, NULL));
    case COMMAND_LIST:
        return value_integer(call.ctx, "--limit", asked.limit, 0, &limit) &&
               library(ways_write_list(query, limit, format, output_write, NULL));
    case COMMAND_SAMPLE:
        return value_integer(call.ctx, "--draws", asked.draws, 0, &draws) && value_seed(call.ctx, &seed) &&
               library(ways_write_samples(query, seed, (uint64_t)draws, format, output_write, NULL));
    case COMMAND_UNRANK:
        return set_lines(&typed) && library(ways_write_unranked(query, typed, format, output_write, at_once));
    case COMMAND_RANK:
        return set_lines(&typed) && library(ways_write_ranks(query, typed, format, output_write, at_once));
    case COMMAND_CHECK:
        return set_lines(&typed) && library(ways_write_checks(query, typed, format, output_write, at_once));
    case COMMAND_MODELS:
    case COMMAND_NONE:
        break;
    }
    abort(); /* neither has a query */
}

static bool run_command(void) {
    if (asked.help || asked.version || asked.command == COMMAND_MODELS)
        return help_answer(call.ctx);
    bool takes_part = call.leads || asked_for_terms();
    return !takes_part || (make_query() && set_options() && set_input() && run_query());
}

static void report_end(ways_status status) {
    report_erase_progress();
    quotes_explain_failure();
    if (call.team ? call.team->should_report(status) : status != WAYS_OK)
        report_print_failure();
    output_tell_of_partial();
    if (status == WAYS_CANCELLED && call.leads && asked.checkpoint)
        report_plainly("note: the same command resumes from the checkpoint\n");
    if (call.query && status != WAYS_INVALID)
        stats_report(call.ctx, asked_for_terms());
}

/* Each is opened the wrong way round, so that using it fails just as if it were still closed. */
void command_fill_closed_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0 &&
            (stream == STDIN_FILENO ? open("/dev/null", O_WRONLY) : open("/", O_RDONLY)) < 0)
            _exit(WAYS_IO);
}

int command_run(int count, char **words, const command_team *team) {
    call.team = team;
    call.leads = !team || team->member == 0;
    call.ctx = ways_context_new();
    quotes_look(count, words);
    bool done = (call.ctx || report_failure(WAYS_LIMIT, "out of memory")) && arguments_sort(count, words) &&
                set_limits() && open_output() && run_command();
    ways_status status = output_close(done ? WAYS_OK : report_status());
    report_end(status);
    ways_query_free(call.query);
    ways_model_free(call.model);
    ways_context_free(call.ctx);
    if (status == WAYS_CANCELLED)
        stop_obey_signal();
    return (int)status;
}
