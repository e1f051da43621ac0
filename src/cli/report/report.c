#include "report.h"

#include "json.h"

#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

enum { WARNINGS_KEPT = 8, LINE_ROOM = 160 };

static ways_status failure_status;
static char failure[MESSAGE_ROOM];
static bool in_json;
static volatile sig_atomic_t progress_shown;

double seconds_now(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static void put(const char *words) {
    for (ssize_t written = 1; *words && written > 0; words += written > 0 ? written : 0)
        written = write(STDERR_FILENO, words, strlen(words));
}

void report_erase_progress(void) {
    if (progress_shown)
        put("\r\033[K");
    progress_shown = false;
}

void report_plainly(const char *words) {
    report_erase_progress();
    put(words);
}

void report_in_json(bool wanted) {
    in_json = wanted;
}

static void report_message(const char *message, bool is_error) {
    char line[JSON_MESSAGE_ROOM];
    if (in_json)
        json_message(message, is_error, line);
    report_plainly(in_json ? line : message);
}

void report_error(const char *message) {
    report_message(message, true);
}

bool report_failure(ways_status status, const char *format, ...) {
    if (failure_status != WAYS_OK)
        return false;
    char body[MESSAGE_ROOM / 2];
    va_list values;
    va_start(values, format);
    vsnprintf(body, sizeof body, format, values);
    va_end(values);
    char *hint = strchr(format, '\n') ? strrchr(body, '\n') : NULL;
    for (char *at = body; *at; at++)
        if ((unsigned char)*at < ' ')
            *at = '?';
    if (hint)
        *hint++ = '\0';
    snprintf(failure, sizeof failure, "error: %.1900s%s%.1900s\n", body, hint ? "\nhint: " : "",
             hint ? hint : "");
    failure_status = status;
    return false;
}

bool report_library(const ways_context *ctx, ways_status status) {
    if (status != WAYS_OK && failure_status == WAYS_OK) {
        snprintf(failure, sizeof failure, "%s", ways_message(ctx));
        failure_status = status;
    }
    return status == WAYS_OK;
}

void report_replace_hint(const char *cause, const char *hint) {
    if (failure_status != WAYS_INVALID || !strstr(failure, cause))
        return;
    const char *earlier = strstr(failure, "\nhint: ");
    size_t kept = earlier ? (size_t)(earlier + 1 - failure) : strlen(failure);
    snprintf(failure + kept, sizeof failure - kept, "hint: %s\n", hint);
}

ways_status report_status(void) {
    return failure_status;
}

void report_print_failure(void) {
    if (failure[0])
        report_error(failure);
}

void report_warning(void *unused, const char *message) {
    static char recent[WARNINGS_KEPT][MESSAGE_ROOM];
    static size_t told;
    (void)unused;
    bool is_note = strncmp(message, "note:", strlen("note:")) == 0;
    for (size_t k = 0; k < WARNINGS_KEPT && k < told && !is_note; k++)
        if (strcmp(recent[k], message) == 0)
            return;
    snprintf(recent[told++ % WARNINGS_KEPT], MESSAGE_ROOM, "%s", message);
    if (is_note)
        report_plainly(message);
    else
        report_message(message, false);
}

static void print_time(FILE *line, double seconds, const char *after) {
    long whole = seconds < 1e12 ? (long)(seconds + 0.5) : 1000000000000;
    if (whole < 120)
        fprintf(line, " %ld s %s,", whole, after);
    else if (whole < 7200)
        fprintf(line, " %ld min %s,", whole / 60, after);
    else if (whole < 2 * 86400)
        fprintf(line, " %ld h %ld min %s,", whole / 3600, whole / 60 % 60, after);
    else
        fprintf(line, " %ld days %s,", whole / 86400, after);
}

/* From the pace since the phase was first seen, which a resumed count enters part of the way through.
 * Negative if there is nothing to go on. */
static double seconds_left(const ways_progress *progress, double now) {
    static char phase[LINE_ROOM];
    static double since, first, latest;
    if (progress->fraction < 0)
        return -1;
    if (strcmp(phase, progress->phase) != 0 || progress->fraction < latest) {
        snprintf(phase, sizeof phase, "%s", progress->phase);
        since = now;
        first = progress->fraction;
    }
    latest = progress->fraction;
    return latest > first ? (now - since) * (1 - latest) / (latest - first) : -1;
}

/* 0 unless standard error is a terminal that can erase a line, with this process in its foreground. */
static size_t terminal_columns(void) {
    struct winsize size;
    const char *kind = getenv("TERM");
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 || (kind && strcmp(kind, "dumb") == 0))
        return 0;
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp() ? 0 : size.ws_col ? size.ws_col : 80;
}

void report_progress(const ways_progress *progress) {
    static double began;
    double now = seconds_now(), left = seconds_left(progress, now);
    began = began == 0 ? now : began;
    size_t columns = now - began < 1 ? 0 : terminal_columns();
    char drawn[LINE_ROOM];
    FILE *line = columns ? fmemopen(drawn, sizeof drawn, "w") : NULL;
    if (!line)
        return;
    fprintf(line, "%.50s:", progress->phase);
    if (progress->fraction >= 0)
        fprintf(line, " %d%%,", (int)(100 * progress->fraction));
    if (left >= 0)
        print_time(line, left, "left");
    print_time(line, now - began, "so far");
    double megabytes = fmax((double)progress->bytes / (1 << 20), 1);
    fprintf(line, megabytes < 1000 ? " %.0f MB" : " %.1f GB",
            megabytes < 1000 ? megabytes : megabytes / 1024);
    fclose(line);
    fprintf(stderr, "\r%.*s\033[K", (int)columns - 1, drawn);
    progress_shown = true;
}
