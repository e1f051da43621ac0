#include "arguments.h"

#include "report.h"

#include <string.h>
#include <unistd.h>

#define ONLY(name) (1U << COMMAND_##name)

enum {
    EVERY = (1U << (COMMAND_NONE + 1)) - 1,
    MODELLED = EVERY & ~ONLY(MODELS) & ~ONLY(NONE),
    READING = MODELLED & ~ONLY(EMIT),
    REDUCING = ONLY(COUNT) | ONLY(EXPLAIN) | ONLY(EMIT),
    JUDGING = ONLY(RANK) | ONLY(CHECK),
    PLANNING = ONLY(COUNT) | ONLY(EXPLAIN),
};

const char *const command_names[COMMAND_NONE] = {
    [COMMAND_COUNT] = "count",   [COMMAND_FORMULA] = "formula", [COMMAND_LIST] = "list",
    [COMMAND_SAMPLE] = "sample", [COMMAND_UNRANK] = "unrank",   [COMMAND_RANK] = "rank",
    [COMMAND_CHECK] = "check",   [COMMAND_EXPLAIN] = "explain", [COMMAND_EMIT] = "emit",
    [COMMAND_MODELS] = "models"};

const option_form option_forms[OPTION_COUNT] = {
    [OPTION_TEXT] = {"-e", "TEXT", MODELLED, MODELLED, "the model's text, in place of MODEL"},
    [OPTION_INPUT] = {"--input", "FILE", READING, READING,
                      "read the model's input from FILE, not standard input"},
    [OPTION_LIMIT] = {"--limit", "K", ONLY(LIST), ONLY(LIST), "stop after K outcomes"},
    [OPTION_DRAWS] = {"--draws", "K", ONLY(SAMPLE), ONLY(SAMPLE), "draw K outcomes, not one"},
    [OPTION_SEED] = {"--seed", "S", ONLY(SAMPLE), ONLY(SAMPLE),
                     "from 0 to 2^64-1; without it, one is chosen and told"},
    [OPTION_RANK] = {"--rank", "R", ONLY(UNRANK), ONLY(UNRANK),
                     "the rank; - reads one a line from standard input"},
    [OPTION_OUTCOME] = {"--outcome", "TEXT", JUDGING, JUDGING,
                        "the outcome; - reads one a line from standard input"},
    [OPTION_LANG] = {"--lang", "LANGUAGE", ONLY(EMIT), ONLY(EMIT), "c (the default) or python"},
    [OPTION_MOD] = {"--mod", "M", MODELLED, REDUCING,
                    "reduce modulo M, from 1 to 2^63-1, whatever the model says"},
    [OPTION_EXACT] = {"--exact", NULL, MODELLED, REDUCING, "do not reduce, whatever the model says"},
    [OPTION_METHOD] = {"--method", "NAME", PLANNING, PLANNING,
                       "auto, sweep, subsets, split, matrix, recurrence or paths"},
    [OPTION_FORMAT] = {"--format", "NAME", READING, READING, "one of the formats above"},
    [OPTION_OUTPUT] = {"--output", "FILE", EVERY, EVERY, "write to FILE, which is replaced only on success"},
    [OPTION_CHECKPOINT] = {"--checkpoint", "DIR", ONLY(COUNT), ONLY(COUNT),
                           "keep finished work in DIR, and resume from it"},
    [OPTION_CHECKPOINT_EVERY] = {"--checkpoint-every", "TIME", ONLY(COUNT), ONLY(COUNT),
                                 "save a long sweep this often (default 3m)"},
    [OPTION_THREADS] = {"--threads", "N", EVERY, READING, "use at most N threads (default: one a core)"},
    [OPTION_MAX_MEMORY] = {"--max-memory", "SIZE", EVERY, READING,
                           "stop rather than pass SIZE, such as 64M or 8G"},
    [OPTION_TIMEOUT] = {"--timeout", "TIME", EVERY, READING, "stop after so many seconds, or 5m, 2h, 1d"},
    [OPTION_QUIET] = {"--quiet", NULL, EVERY, MODELLED, "show no warnings, notes or progress"},
    [OPTION_HELP] = {"--help", NULL, EVERY, EVERY, "show this help"},
    [OPTION_VERSION] = {"--version", NULL, EVERY, 0, "show the version and the kernel"},
};

/* The first option, -e, is too short to suggest. */
static ways_status refuse_option(const char *typed) {
    _Static_assert(OPTION_TEXT == 0, "-e is first");
    const char *names[OPTION_COUNT], *bare = typed + strspn(typed, "-");
    for (size_t k = 0; k < OPTION_COUNT; k++)
        names[k] = option_forms[k].name + strspn(option_forms[k].name, "-");
    const char *nearest = ways_suggest(bare, names + 1, OPTION_COUNT - 1);
    for (size_t k = 1; !nearest && strlen(bare) > 2 && k < OPTION_COUNT; k++)
        if (strstr(names[k], bare) || strncmp(bare, names[k], strlen(names[k])) == 0)
            nearest = names[k];
    if (nearest)
        return report_failure(WAYS_INVALID, "there is no option `%s`\ndid you mean `--%s`?", typed, nearest);
    return report_failure(WAYS_INVALID,
                          "there is no option `%s`\n`ways COMMAND --help` lists the options; a parameter is "
                          "set as NAME=VALUE",
                          typed);
}

/* Advances *at past a value that is a word of its own. */
static ways_status take_option(int count, char **words, int *at, arguments *sorted) {
    char *typed = words[*at], *value = strncmp(typed, "--", 2) == 0 ? strchr(typed, '=') : NULL;
    if (value)
        *value++ = '\0';
    size_t k = 0;
    while (k < OPTION_COUNT && strcmp(strcmp(typed, "-h") == 0 ? "--help" : typed, option_forms[k].name) != 0)
        k++;
    if (k == OPTION_COUNT)
        return refuse_option(typed);
    const option_form *form = &option_forms[k];
    if (!form->value && value)
        return report_failure(WAYS_INVALID, "%s takes no value", typed);
    if (form->value && !value && *at + 1 == count)
        return report_failure(WAYS_INVALID, "%s needs a value\n%s %s: %s", typed, typed, form->value,
                              form->summary);
    if (form->value && sorted->options[k])
        return report_failure(WAYS_INVALID, "%s is given twice\n%s", typed,
                              k == OPTION_TEXT ? "join the statements with `;`" : "keep one of them");
    sorted->options[k] = !form->value ? "" : value ? value : words[++*at];
    return WAYS_OK;
}

static ways_status take_command(const char *typed, arguments *sorted) {
    if (strcmp(typed, "help") == 0 || strcmp(typed, "version") == 0) {
        sorted->options[typed[0] == 'h' ? OPTION_HELP : OPTION_VERSION] = "";
        return WAYS_OK;
    }
    for (size_t k = 0; k < COMMAND_NONE; k++)
        if (strcmp(typed, command_names[k]) == 0)
            sorted->command = (command)k;
    if (sorted->command != COMMAND_NONE)
        return WAYS_OK;
    const char *nearest = ways_suggest(typed, command_names, COMMAND_NONE);
    if (nearest)
        return report_failure(WAYS_INVALID, "there is no command `%s`\ndid you mean `%s`?", typed, nearest);
    return report_failure(WAYS_INVALID,
                          "there is no command `%s`\na command comes first, as in `ways count MODEL`; "
                          "`ways --help` lists them",
                          typed);
}

static bool is_setting(const char *word, const arguments *sorted) {
    size_t name = strcspn(word, "= /.;");
    return name > 0 && word[name] == '=' &&
           (sorted->model || sorted->options[OPTION_TEXT] || access(word, F_OK) != 0);
}

static ways_status take_word(char *word, arguments *sorted) {
    if (sorted->command == COMMAND_NONE)
        return take_command(word, sorted);
    if (is_setting(word, sorted)) {
        size_t name = strcspn(word, "=");
        for (size_t k = 0; k < sorted->setting_count; k++)
            if (strncmp(word, sorted->settings[k], name + 1) == 0)
                return report_failure(WAYS_INVALID,
                                      "`%.*s` is set twice\nfor several values, write a range "
                                      "such as 1..20",
                                      (int)name, word);
        sorted->settings[sorted->setting_count++] = word;
    } else if (!sorted->model) {
        sorted->model = word;
    } else {
        return report_failure(WAYS_INVALID,
                              "`%s` is one word too many\nset a parameter as NAME=VALUE, without spaces, and "
                              "name an input file with --input",
                              word);
    }
    return WAYS_OK;
}

static ways_status check_options(const arguments *sorted) {
    const char *name = command_names[sorted->command];
    for (size_t k = 0; k < OPTION_COUNT; k++)
        if (sorted->options[k] && !(option_forms[k].accepted & 1U << sorted->command))
            return report_failure(
                WAYS_INVALID, "`%s` does not take %s\nit is an option of `%s`; see `ways %s --help`", name,
                option_forms[k].name, command_names[__builtin_ctz(option_forms[k].accepted)], name);
    for (option k = 0; k < OPTION_COUNT; k++)
        if ((k == OPTION_RANK || k == OPTION_OUTCOME) && !sorted->options[k] &&
            option_forms[k].accepted & 1U << sorted->command)
            return report_failure(WAYS_INVALID, "`%s` needs %s\n%s %s: %s", name, option_forms[k].name,
                                  option_forms[k].name, option_forms[k].value, option_forms[k].summary);
    if (sorted->options[OPTION_MOD] && sorted->options[OPTION_EXACT])
        return report_failure(WAYS_INVALID, "--mod and --exact contradict each other\nkeep one of them");
    if (sorted->options[OPTION_CHECKPOINT_EVERY] && !sorted->options[OPTION_CHECKPOINT])
        return report_failure(WAYS_INVALID, "--checkpoint-every needs --checkpoint\nadd --checkpoint DIR");
    return WAYS_OK;
}

static ways_status check_words(const arguments *sorted) {
    if (sorted->command == COMMAND_NONE)
        return report_failure(WAYS_INVALID,
                              "a command is missing\ntry `ways count zoo n=4`, or `ways --help`");
    if (sorted->command == COMMAND_MODELS && sorted->setting_count)
        return report_failure(WAYS_INVALID, "`models` takes no parameters\nwrite `ways models [NAME]`");
    if (sorted->command != COMMAND_MODELS && !sorted->model && !sorted->options[OPTION_TEXT])
        return report_failure(WAYS_INVALID,
                              "a model is missing\nname a file or one of `ways models`, or give -e 'TEXT'");
    if (sorted->model && sorted->options[OPTION_TEXT])
        return report_failure(
            WAYS_INVALID,
            "there are two models, `%s` and the text after -e\nput the whole text in quotes, "
            "and set a parameter as NAME=VALUE",
            sorted->model);
    return check_options(sorted);
}

ways_status arguments_sort(int count, char **words, arguments *sorted) {
    *sorted = (arguments){.command = COMMAND_NONE, .settings = words + 1};
    bool options_ended = false;
    ways_status status = WAYS_OK;
    for (int at = 1; at < count && status == WAYS_OK; at++) {
        if (!options_ended && strcmp(words[at], "--") == 0)
            options_ended = true;
        else if (!options_ended && words[at][0] == '-' && words[at][1])
            status = take_option(count, words, &at, sorted);
        else
            status = take_word(words[at], sorted);
    }
    if (status != WAYS_OK || sorted->options[OPTION_HELP] || sorted->options[OPTION_VERSION])
        return status;
    return check_words(sorted);
}
