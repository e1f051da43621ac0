/* Reads the values of options: integers, times, sizes and seeds. */
#include "arguments.h"

#include "report/report.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/random.h>
#include <unistd.h>

typedef struct {
    const char *suffix;
    double size;
} unit;

bool value_integer(ways_context *ctx, const char *name, const char *typed, int64_t least, int64_t *number) {
    if (!typed)
        return true;
    return report_library(ctx, ways_parse_integer(ctx, name, typed, number)) &&
           (*number >= least ||
            report_misuse("%s cannot be %" PRId64 "\nit is from %" PRId64 " to 2^63-1%s", name, *number,
                          least, typed == asked.mod ? "; for no modulus, use --exact" : ""));
}

/* Negative unless it is a number and then one of the suffixes, which may be followed by one of `tails`. */
static double measure(const char *typed, const unit *units, size_t count, const char *const *tails) {
    char *end;
    double number = strtod(typed, &end);
    if (end == typed || strspn(typed, "0123456789.eE+-") < (size_t)(end - typed))
        return -1;
    end += *end == ' ';
    for (size_t k = 0; k < count; k++)
        for (size_t tail = 0, length = strlen(units[k].suffix); tails[tail]; tail++)
            if (strncasecmp(end, units[k].suffix, length) == 0 && strcasecmp(end + length, tails[tail]) == 0)
                return number * units[k].size;
    return -1;
}

bool value_seconds(const char *name, const char *typed, bool may_be_zero, double *seconds) {
    static const unit units[] = {{"", 1}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}};
    if (!typed)
        return true;
    *seconds = measure(typed, units, COUNT_OF(units), (const char *[]){"", NULL});
    return (*seconds >= 0 && *seconds < 1e12 && (*seconds > 0 || may_be_zero)) ||
           report_misuse("%s cannot be `%s`\ngive seconds, such as 0.5 or 90, or write 5m, 2h or 1d", name,
                         typed);
}

bool value_bytes(const char *name, const char *typed, size_t *bytes) {
    static const unit units[] = {{"", 1}, {"K", 0x1p10}, {"M", 0x1p20}, {"G", 0x1p30}, {"T", 0x1p40}};
    if (!typed)
        return true;
    double size = measure(typed, units, COUNT_OF(units), (const char *[]){"", "B", "iB", NULL});
    if (size < 1 || size >= 0x1p63)
        return report_misuse("%s cannot be `%s`\ngive a size, such as 64M, 1.5G or 8G", name, typed);
    *bytes = (size_t)size;
    return true;
}

bool value_seed(ways_context *ctx, uint64_t *seed) {
    if (!asked.seed) {
        if (getentropy(seed, sizeof *seed) != 0)
            return report_failure(WAYS_IO, "cannot get a random seed: %s\ngive one with --seed",
                                  strerror(errno));
        fprintf(stderr, "note: drawing with --seed %" PRIu64 "\n", *seed);
        return true;
    }
    if (!*asked.seed || strspn(asked.seed, "0123456789") < strlen(asked.seed))
        return value_integer(ctx, "--seed", asked.seed, 0, (int64_t *)seed);
    errno = 0;
    *seed = strtoull(asked.seed, NULL, 10);
    return !errno || report_misuse("--seed is too large\nit is from 0 to 2^64-1");
}
