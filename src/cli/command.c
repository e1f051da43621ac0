/* Turns the arguments into a query, and runs the command on it. */
#include "command.h"

#include "destination.h"
#include "help.h"
#include "output.h"
#include "report.h"
#include "stop.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { SNAPSHOT_SECONDS = 180, EXPLAIN_WAIT_MILLISECONDS = 200, MOST_THREADS = 256 };

typedef struct {
    arguments sorted;
    const command_team *team;
    bool leads; /* this process reads and writes */
    ways_context *ctx;
    ways_model *model;
    ways_query *query;
    bool quiet, output_failed;
} invocation;

typedef ways_status stage(invocation *call);

static ways_status library(const invocation *call, ways_status status) {
    return report_library(call->ctx, status);
}

static void on_progress(void *user, const ways_progress *progress) {
    invocation *call = user;
    call->output_failed = !output_flush();
    if (!call->quiet)
        report_progress(progress);
}

static bool should_cancel(void *user) {
    const invocation *call = user;
    return stop_is_wanted() || call->output_failed;
}

static ways_status set_limits(invocation *call) {
    int64_t threads = 0;
    size_t bytes = 0;
    double timeout = 0;
    const char *kernel;
    ways_status status = value_integer(call->ctx, &call->sorted, OPTION_THREADS, 1, &threads);
    status = status ? status : value_bytes(&call->sorted, OPTION_MAX_MEMORY, &bytes);
    status = status ? status : value_seconds(&call->sorted, OPTION_TIMEOUT, &timeout);
    if (status == WAYS_OK && getenv("WAYS_KERNEL"))
        status = library(call, ways_kernel(call->ctx, &kernel));
    if (status != WAYS_OK)
        return status;
    call->quiet = call->sorted.options[OPTION_QUIET] || !call->leads;
    ways_set_threads(call->ctx, threads < MOST_THREADS ? (int)threads : MOST_THREADS);
    ways_set_memory_limit(call->ctx, bytes);
    ways_set_time_limit(call->ctx, timeout);
    ways_on_warning(call->ctx, call->quiet ? NULL : report_warning, NULL);
    ways_on_progress(call->ctx, on_progress, call);
    ways_on_cancel(call->ctx, should_cancel, call);
    stop_watch(timeout, call->sorted.options[OPTION_CHECKPOINT]);
    return WAYS_OK;
}

static ways_status open_output(invocation *call) {
    if (!call->leads)
        return output_open("/dev/null", false);
    ways_status status = destination_spares_sources(&call->sorted);
    return status ? status
                  : output_open(call->sorted.options[OPTION_OUTPUT], call->sorted.command == COMMAND_COUNT);
}

static ways_status make_query(invocation *call) {
    const char *text = call->sorted.options[OPTION_TEXT];
    ways_status status = text ? ways_model_parse(call->ctx, &call->model, "-e", text, strlen(text))
                              : ways_model_load(call->ctx, &call->model, call->sorted.model);
    status = status ? status : ways_query_new(call->ctx, &call->query, call->model);
    for (size_t k = 0; k < call->sorted.setting_count && status == WAYS_OK; k++) {
        char *name = call->sorted.settings[k], *equals = name + strcspn(name, "=");
        *equals = '\0';
        status = ways_query_set(call->query, name, equals + 1);
        *equals = '=';
    }
    return library(call, status);
}

static ways_status set_options(invocation *call) {
    const char *const *options = call->sorted.options;
    const command_team *team = call->team;
    int64_t modulus = WAYS_EXACT;
    double seconds = SNAPSHOT_SECONDS;
    ways_status status = value_integer(call->ctx, &call->sorted, OPTION_MOD, 1, &modulus);
    status = status ? status : value_seconds(&call->sorted, OPTION_CHECKPOINT_EVERY, &seconds);
    if (status == WAYS_OK && (options[OPTION_MOD] || options[OPTION_EXACT]))
        status = ways_query_set_modulus(call->query, (uint64_t)modulus);
    if (status == WAYS_OK && options[OPTION_METHOD])
        status = ways_query_set_method(call->query, options[OPTION_METHOD]);
    status = status ? status : ways_query_set_checkpoint(call->query, options[OPTION_CHECKPOINT], seconds);
    if (status == WAYS_OK && team && call->sorted.command == COMMAND_COUNT)
        status = ways_query_set_team(call->query, team->member, team->members, team->exchange, NULL);
    return library(call, status);
}

/* An explanation needs no input, so it does not wait for any. */
static bool input_is_at_hand(void) {
    int waiting = 0;
    return !isatty(STDIN_FILENO) &&
           poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, EXPLAIN_WAIT_MILLISECONDS) > 0 &&
           ioctl(STDIN_FILENO, FIONREAD, &waiting) == 0 && waiting > 0;
}

static ways_status set_input(invocation *call) {
    const char *file = call->sorted.options[OPTION_INPUT], *bytes;
    bool standard = !file || strcmp(file, "-") == 0, needed = ways_query_needs_input(call->query);
    const char *name = standard ? "stdin" : file;
    int descriptor = standard || !call->leads ? STDIN_FILENO : open(file, O_RDONLY | O_CLOEXEC);
    bool shared = call->team && call->sorted.command == COMMAND_COUNT;
    size_t size = 0;
    if (descriptor < 0 || (needed && shared && !call->team->share_input(descriptor, &bytes, &size)))
        return report_failure(WAYS_IO, "cannot read %s: %s", name, strerror(errno));
    if (!needed && !standard && !call->quiet)
        report_warning(NULL, "warning: --input is not read, since the model has all its values\n");
    if (needed && shared)
        return library(call, ways_query_set_input(call->query, name, bytes, size));
    if (!needed || (call->sorted.command == COMMAND_EXPLAIN && !file && !input_is_at_hand()))
        return WAYS_OK;
    return library(call, ways_query_set_input_descriptor(call->query, name, descriptor));
}

static const char *picture_format(const invocation *call) {
    const char *format = call->sorted.options[OPTION_FORMAT], *refusal = getenv("NO_COLOR"),
               *kind = getenv("TERM");
    bool coloured = format && strcmp(format, "grid") == 0 && !(refusal && *refusal) &&
                    !(kind && strcmp(kind, "dumb") == 0) && output_is_terminal();
    return coloured ? "colour-grid" : format;
}

static ways_status run_list(invocation *call) {
    int64_t limit = -1;
    ways_status status = value_integer(call->ctx, &call->sorted, OPTION_LIMIT, 0, &limit);
    return status ? status : ways_write_list(call->query, limit, picture_format(call), output_write, NULL);
}

static ways_status run_sample(invocation *call) {
    int64_t draws = 1;
    uint64_t seed = 0;
    ways_status status = value_integer(call->ctx, &call->sorted, OPTION_DRAWS, 0, &draws);
    status = status ? status : value_seed(call->ctx, &call->sorted, &seed);
    if (status != WAYS_OK)
        return status;
    if (!call->sorted.options[OPTION_SEED]) {
        char note[64];
        snprintf(note, sizeof note, "note: drawing with --seed %" PRIu64 "\n", seed);
        report_plainly(note);
    }
    return ways_write_samples(call->query, seed, (uint64_t)draws, picture_format(call), output_write, NULL);
}

/* These answer line by line, so that another program can talk to them through pipes. */
static ways_status run_on_lines(invocation *call) {
    command chosen = call->sorted.command;
    const char *typed = call->sorted.options[chosen == COMMAND_UNRANK ? OPTION_RANK : OPTION_OUTCOME];
    if (strcmp(typed, "-") == 0) {
        ways_status status = ways_query_set_lines(call->query, "stdin", STDIN_FILENO);
        if (status != WAYS_OK)
            return status;
        if (!call->quiet && isatty(STDIN_FILENO))
            report_plainly(chosen == COMMAND_UNRANK ? "note: type one rank a line, then Ctrl-D\n"
                                                    : "note: type one outcome a line, then Ctrl-D\n");
        typed = NULL;
    }
    if (chosen == COMMAND_UNRANK)
        return ways_write_unranked(call->query, typed, picture_format(call), output_write_at_once, NULL);
    return (chosen == COMMAND_RANK ? ways_write_ranks : ways_write_checks)(
        call->query, typed, call->sorted.options[OPTION_FORMAT], output_write_at_once, NULL);
}

static ways_status run_query(invocation *call) {
    const char *format = call->sorted.options[OPTION_FORMAT];
    switch (call->sorted.command) {
    case COMMAND_COUNT:
        return ways_write_counts(call->query, format, output_write, NULL);
    case COMMAND_FORMULA:
        return ways_write_formula(call->query, format, output_write, NULL);
    case COMMAND_EXPLAIN:
        return ways_write_explanation(call->query, format, output_write, NULL);
    case COMMAND_EMIT:
        return ways_write_program(call->query, call->sorted.options[OPTION_LANG], output_write, NULL);
    case COMMAND_LIST:
        return run_list(call);
    case COMMAND_SAMPLE:
        return run_sample(call);
    case COMMAND_UNRANK:
    case COMMAND_RANK:
    case COMMAND_CHECK:
        return run_on_lines(call);
    case COMMAND_MODELS:
    case COMMAND_NONE:
        break;
    }
    abort(); /* neither has a query */
}

static ways_status run_command(invocation *call) {
    static stage *const stages[] = {make_query, set_options, set_input, run_query};
    const arguments *sorted = &call->sorted;
    if (sorted->options[OPTION_HELP]) {
        help_print(sorted->command);
        return WAYS_OK;
    }
    if (sorted->options[OPTION_VERSION])
        return help_print_version(call->ctx);
    if (sorted->command == COMMAND_MODELS)
        return help_print_models(call->ctx, sorted->model);
    ways_status status = WAYS_OK;
    for (size_t k = 0; k < COUNT_OF(stages) && status == WAYS_OK; k++)
        if (call->leads || sorted->command == COMMAND_COUNT)
            status = library(call, stages[k](call));
    return status;
}

static void report_end(const invocation *call, ways_status status) {
    report_erase_progress();
    if (call->team ? call->team->should_report(status) : status != WAYS_OK)
        report_print_failure();
    output_tell_of_partial();
    if (status == WAYS_CANCELLED && call->leads && call->sorted.options[OPTION_CHECKPOINT])
        report_plainly("note: the same command resumes from the checkpoint\n");
}

/* A descriptor that is only a path can be neither read nor written, just as if it were still closed. */
void command_fill_closed_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0 && open("/", O_PATH) < 0)
            _exit(WAYS_IO);
}

int command_run(int count, char **words, const command_team *team) {
    invocation call = {.team = team, .leads = !team || team->member == 0, .ctx = ways_context_new()};
    ways_status status =
        call.ctx ? arguments_sort(count, words, &call.sorted) : report_failure(WAYS_LIMIT, "out of memory");
    status = status ? status : set_limits(&call);
    status = status ? status : open_output(&call);
    status = output_close(status ? status : run_command(&call));
    report_end(&call, status);
    ways_query_free(call.query);
    ways_model_free(call.model);
    ways_context_free(call.ctx);
    if (status == WAYS_CANCELLED)
        stop_obey_signal();
    return (int)status;
}
