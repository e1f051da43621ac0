/* Reads the values of options: integers, times, sizes and seeds. */
#include "arguments.h"

#include "report.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/random.h>

typedef struct {
    const char *suffix;
    double size;
} unit;

ways_status value_integer(ways_context *ctx, const arguments *sorted, option which, int64_t least,
                          int64_t *number) {
    const char *name = option_forms[which].name, *typed = sorted->options[which];
    if (!typed)
        return WAYS_OK;
    ways_status status = report_library(ctx, ways_parse_integer(ctx, name, typed, number));
    if (status != WAYS_OK || *number >= least)
        return status;
    return report_failure(WAYS_INVALID, "%s cannot be %" PRId64 "\nit is from %" PRId64 " to 2^63-1%s", name,
                          *number, least, which == OPTION_MOD ? "; for no modulus, use --exact" : "");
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

ways_status value_seconds(const arguments *sorted, option which, double *seconds) {
    static const unit units[] = {{"", 1}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}, {"d", 86400}};
    const char *typed = sorted->options[which];
    if (!typed)
        return WAYS_OK;
    *seconds = measure(typed, units, COUNT_OF(units), (const char *[]){"", NULL});
    if (*seconds >= 0 && *seconds < 1e12 && (*seconds > 0 || which != OPTION_TIMEOUT))
        return WAYS_OK;
    return report_failure(WAYS_INVALID,
                          "%s cannot be `%s`\ngive seconds, such as 0.5 or 90, or write 5m, 2h or 1d",
                          option_forms[which].name, typed);
}

ways_status value_bytes(const arguments *sorted, option which, size_t *bytes) {
    static const unit units[] = {{"", 1}, {"K", 0x1p10}, {"M", 0x1p20}, {"G", 0x1p30}, {"T", 0x1p40}};
    const char *typed = sorted->options[which];
    if (!typed)
        return WAYS_OK;
    double size = measure(typed, units, COUNT_OF(units), (const char *[]){"", "B", "iB", NULL});
    if (size < 1 || size >= 0x1p63)
        return report_failure(WAYS_INVALID, "%s cannot be `%s`\ngive a size, such as 64M, 1.5G or 8G",
                              option_forms[which].name, typed);
    *bytes = (size_t)size;
    return WAYS_OK;
}

ways_status value_seed(ways_context *ctx, const arguments *sorted, uint64_t *seed) {
    const char *typed = sorted->options[OPTION_SEED];
    if (!typed)
        return getentropy(seed, sizeof *seed) == 0
                   ? WAYS_OK
                   : report_failure(WAYS_IO, "cannot get a random seed: %s\ngive one with --seed",
                                    strerror(errno));
    errno = 0;
    *seed = strtoull(typed, NULL, 10);
    if (*typed && strspn(typed, "0123456789") == strlen(typed))
        return errno ? report_failure(WAYS_INVALID, "--seed is too large\nit is from 0 to 2^64-1") : WAYS_OK;
    int64_t number = 0;
    ways_status status = value_integer(ctx, sorted, OPTION_SEED, 0, &number);
    *seed = (uint64_t)number;
    return status;
}
