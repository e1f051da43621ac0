#include "stats.h"

#include "report.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

enum { MOST_METHODS = 64 };

static struct {
    const char *name;
    uint64_t runs;
    double most_states;
} methods[MOST_METHODS];

static bool begun;
static struct timespec began;

static void on_run(void *unused, const ways_run *run) {
    (void)unused;
    size_t k = 0;
    while (k + 1 < MOST_METHODS && methods[k].name && strcmp(methods[k].name, run->method) != 0)
        k++;
    methods[k].name = run->method;
    methods[k].runs++;
    methods[k].most_states = fmax(methods[k].most_states, run->estimated_states);
}

void stats_begin(ways_context *ctx) {
    begun = clock_gettime(CLOCK_MONOTONIC, &began) == 0;
    ways_on_run(ctx, on_run, NULL);
}

static void print_size(double bytes, const char *after) {
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0;
    for (bytes /= 1024; bytes >= 1024 && unit < 3; unit++)
        bytes /= 1024;
    fprintf(stderr, "%.1f %s %s", bytes, units[unit], after);
}

static void print_methods(void) {
    for (size_t k = 0; k < MOST_METHODS && methods[k].name; k++) {
        double states = methods[k].most_states;
        fprintf(stderr, "method: %s, %" PRIu64 " run%s\n", methods[k].name, methods[k].runs,
                methods[k].runs > 1 ? "s" : "");
        if (states >= 1 && isfinite(states))
            fprintf(stderr, states < 1e6 ? "states: %.0f%s\n" : "states: %.1e%s\n", states,
                    methods[k].runs > 1 ? " in the largest, estimated by its plan"
                                        : ", estimated by its plan");
    }
}

static double in_seconds(struct timeval spent) {
    return (double)spent.tv_sec + (double)spent.tv_usec / 1e6;
}

void stats_report(const ways_context *ctx, bool counts) {
    struct timespec now;
    struct rusage used;
    if (!begun || clock_gettime(CLOCK_MONOTONIC, &now) != 0 || getrusage(RUSAGE_SELF, &used) != 0)
        return;
    report_erase_progress();
    print_methods();
    if (counts && !methods[0].name)
        fputs("method: none was run for a term by itself\n", stderr);
    fprintf(stderr, "time:   %.3f s elapsed, %.3f s of CPU\nmemory: ",
            (double)(now.tv_sec - began.tv_sec) + (double)(now.tv_nsec - began.tv_nsec) / 1e9,
            in_seconds(used.ru_utime) + in_seconds(used.ru_stime));
    print_size((double)ways_memory_peak(ctx), "counted at the peak\n");
}
