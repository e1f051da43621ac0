/* Sorts the words of a command line, and reads the values of its options. */
#pragma once

#include "ways.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* The help lists commands and options in the order of these two enums. COMMAND_NONE and OPTION_COUNT stay
 * last. */
typedef enum {
    COMMAND_COUNT,
    COMMAND_FORMULA,
    COMMAND_LIST,
    COMMAND_SAMPLE,
    COMMAND_UNRANK,
    COMMAND_RANK,
    COMMAND_CHECK,
    COMMAND_EXPLAIN,
    COMMAND_EMIT,
    COMMAND_MODELS,
    COMMAND_NONE
} command;

typedef enum {
    OPTION_TEXT,
    OPTION_INPUT,
    OPTION_LIMIT,
    OPTION_DRAWS,
    OPTION_SEED,
    OPTION_RANK,
    OPTION_OUTCOME,
    OPTION_LANG,
    OPTION_MOD,
    OPTION_EXACT,
    OPTION_METHOD,
    OPTION_FORMAT,
    OPTION_OUTPUT,
    OPTION_CHECKPOINT,
    OPTION_CHECKPOINT_EVERY,
    OPTION_THREADS,
    OPTION_MAX_MEMORY,
    OPTION_TIMEOUT,
    OPTION_QUIET,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT
} option;

typedef struct {
    const char *name, *value; /* `value` is NULL for a switch */
    unsigned accepted, shown; /* a bit for each command that takes it, and for each whose help lists it */
    const char *summary;
} option_form;

extern const char *const command_names[COMMAND_NONE];
extern const option_form option_forms[OPTION_COUNT];

typedef struct {
    command command;
    const char *model;
    const char *options[OPTION_COUNT]; /* NULL if absent, and "" for a switch */
    char **settings;                   /* NAME=VALUE */
    size_t setting_count;
} arguments;

/* The settings are moved to the front of `words`. */
ways_status arguments_sort(int count, char **words, arguments *sorted);

/* In values.c: the value of one option. An option that is absent leaves the result as it is. */
ways_status value_integer(ways_context *ctx, const arguments *sorted, option which, int64_t least,
                          int64_t *number);
ways_status value_seconds(const arguments *sorted, option which, double *seconds);
ways_status value_bytes(const arguments *sorted, option which, size_t *bytes);

/* Without --seed, takes one from the system. */
ways_status value_seed(ways_context *ctx, const arguments *sorted, uint64_t *seed);
