/* Sorts the words of a command line, and reads the values of its options. */
#pragma once

#include "ways.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* The help lists the commands in this order. COMMAND_NONE stays last. */
typedef enum {
    COMMAND_COUNT,
    COMMAND_SOLVE,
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

/* Sets of commands, with a bit for each. */
#define ONLY(name) (1U << COMMAND_##name)

enum {
    EVERY = (1U << (COMMAND_NONE + 1)) - 1,
    MODELLED = EVERY & ~ONLY(MODELS) & ~ONLY(NONE),
    READING = MODELLED & ~ONLY(EMIT),
    ANSWERING = ONLY(COUNT) | ONLY(SOLVE),
    REDUCING = ANSWERING | ONLY(EXPLAIN) | ONLY(EMIT),
    INDEXING = ANSWERING | ONLY(FORMULA),
    JUDGING = ONLY(RANK) | ONLY(CHECK),
    PLANNING = ANSWERING | ONLY(EXPLAIN),
    DRAWING = ONLY(SOLVE) | ONLY(LIST) | ONLY(SAMPLE) | ONLY(UNRANK),
};

typedef struct {
    command command;
    const char *model;   /* "-" for standard input */
    bool about_language; /* `ways help language` */
    char **settings;     /* NAME=VALUE */
    size_t setting_count;
    /* An option is NULL if it is absent, and "" if it is a switch. */
    const char *text, *input, *limit, *draws, *seed, *rank, *outcome, *lang, *mod, *exact, *digits, *by,
        *show, *antidiagonals, *offset, *check, *method, *format, *output, *checkpoint, *checkpoint_every,
        *threads, *max_memory, *timeout, *color, *stats, *quiet, *help, *version;
} arguments;

typedef struct {
    const char *name, *value; /* `value` is NULL for a switch */
    const char **typed;       /* its member of `asked` */
    unsigned accepted, shown; /* a bit for each command that takes it, and for each whose help lists it */
    const char *summary;
} option_form;

extern arguments asked;
extern const char *const command_names[COMMAND_NONE];
extern const option_form option_forms[]; /* in the order of the help, and ended by one without a name */

/* Whether the command gives terms, which a checkpoint keeps and a team shares. */
static inline bool asked_for_terms(void) {
    return asked.command == COMMAND_COUNT || asked.command == COMMAND_SOLVE;
}

/* Whether it is `-`, which stands for standard input or output. */
bool is_standard_stream(const char *name);

/* The option's name of one letter, such as "-o", or NULL. */
const char *option_letter(const option_form *form);

/* Fills `asked`. The settings are moved to the front of `words`. */
bool arguments_sort(int count, char **words);

/* In values.c: the value that was typed for the option of this name. NULL leaves the result as it is. */
bool value_integer(ways_context *ctx, const char *name, const char *typed, int64_t least, int64_t *number);
bool value_seconds(const char *name, const char *typed, bool may_be_zero, double *seconds);
bool value_bytes(const char *name, const char *typed, size_t *bytes);

/* Without --seed, takes one from the system, and tells it. */
bool value_seed(ways_context *ctx, uint64_t *seed);
