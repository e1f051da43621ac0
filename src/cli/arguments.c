#include "arguments.h"

#include "report/report.h"

#include <assert.h>
#include <string.h>
#include <unistd.h>

arguments asked = {.command = COMMAND_NONE};

const char *const command_names[COMMAND_NONE] = {
    [COMMAND_COUNT] = "count", [COMMAND_SOLVE] = "solve",   [COMMAND_FORMULA] = "formula",
    [COMMAND_LIST] = "list",   [COMMAND_SAMPLE] = "sample", [COMMAND_UNRANK] = "unrank",
    [COMMAND_RANK] = "rank",   [COMMAND_CHECK] = "check",   [COMMAND_EXPLAIN] = "explain",
    [COMMAND_EMIT] = "emit",   [COMMAND_MODELS] = "models"};

const option_form option_forms[] = {
    {"-e", "TEXT", &asked.text, MODELLED, MODELLED, "the model's text, in place of MODEL"},
    {"--input", "FILE", &asked.input, READING, READING,
     "read the model's input from FILE, not standard input"},
    {"--by", "E", &asked.by, ONLY(COUNT), ONLY(COUNT), "a line for each value that the expression E takes"},
    {"--show", NULL, &asked.show, ONLY(SOLVE), ONLY(SOLVE), "also print one best outcome"},
    {"--antidiagonals", NULL, &asked.antidiagonals, ANSWERING, ANSWERING,
     "read a table of two ranges by antidiagonals"},
    {"--offset", "K", &asked.offset, INDEXING, INDEXING, "the first index of a b-file or of a formula"},
    {"--check", "TEXT", &asked.check, ONLY(FORMULA), ONLY(FORMULA),
     "prove or refute a recurrence; - reads standard input"},
    {"--limit", "K", &asked.limit, ONLY(LIST), ONLY(LIST), "stop after K outcomes"},
    {"--draws", "K", &asked.draws, ONLY(SAMPLE), ONLY(SAMPLE), "draw K outcomes, not one"},
    {"--seed", "S", &asked.seed, ONLY(SAMPLE), ONLY(SAMPLE),
     "from 0 to 2^64-1; without it, one is chosen and shown"},
    {"--rank", "R", &asked.rank, ONLY(UNRANK), ONLY(UNRANK),
     "the rank; - reads one a line from standard input"},
    {"--outcome", "TEXT", &asked.outcome, JUDGING, JUDGING,
     "the outcome; - reads one a line from standard input"},
    {"--lang", "LANGUAGE", &asked.lang, ONLY(EMIT), ONLY(EMIT), "c (the default), cpp or python"},
    {"--mod", "M", &asked.mod, MODELLED, REDUCING,
     "reduce modulo M, from 1 to 2^63-1, whatever the model says"},
    {"--exact", NULL, &asked.exact, MODELLED, REDUCING, "do not reduce or round, whatever the model says"},
    {"--digits", "D", &asked.digits, ANSWERING, ANSWERING,
     "print a decimal with D places, whatever the model says"},
    {"--method", "NAME", &asked.method, PLANNING, PLANNING,
     "force sweep, matrix, recurrence, lanes, totals, permutations, subsets, search, split, paths, "
     "eliminate, motzkin, mates or regions; the default is auto"},
    {"--format", "NAME", &asked.format, READING, READING, "one of the formats above"},
    {"--output", "FILE", &asked.output, EVERY, EVERY,
     "write to FILE, replaced only on success; an ending such as .json chooses the format"},
    {"--checkpoint", "DIR", &asked.checkpoint, ANSWERING, ANSWERING,
     "keep finished work in DIR, and resume from it"},
    {"--checkpoint-every", "TIME", &asked.checkpoint_every, ANSWERING, ANSWERING,
     "save a long sweep this often (default 3m)"},
    {"--threads", "N", &asked.threads, EVERY, READING, "use at most N threads (default: one a core)"},
    {"--max-memory", "SIZE", &asked.max_memory, EVERY, READING,
     "stop rather than pass SIZE, such as 64M or 8G"},
    {"--timeout", "TIME", &asked.timeout, EVERY, READING, "stop after so many seconds, or 5m, 2h, 1d"},
    {"--color", "WHEN", &asked.color, EVERY, DRAWING, "colour a grid: auto (on a terminal), always or never"},
    {"--stats", NULL, &asked.stats, MODELLED, READING,
     "report the method, states, time and memory of the run"},
    {"--quiet", NULL, &asked.quiet, EVERY, MODELLED, "show no warnings, notes or progress"},
    {"--help", NULL, &asked.help, EVERY, EVERY, "show this help"},
    {"--version", NULL, &asked.version, EVERY, 0, "show the version and the kernel"},
    {0},
};

enum { OPTION_COUNT = COUNT_OF(option_forms) - 1 };

static const struct {
    const char *typed, *name;
} aliases[] = {
    {"-h", "--help"}, {"-j", "--threads"}, {"-o", "--output"}, {"-V", "--version"}, {"--colour", "--color"}};

bool is_standard_stream(const char *name) {
    return name && strcmp(name, "-") == 0;
}

const char *option_letter(const option_form *form) {
    for (size_t k = 0; k < COUNT_OF(aliases); k++)
        if (!aliases[k].typed[2] && strcmp(aliases[k].name, form->name) == 0)
            return aliases[k].typed;
    return NULL;
}

static const option_form *find_option(const char *typed) {
    for (size_t k = 0; k < COUNT_OF(aliases); k++)
        if (strcmp(typed, aliases[k].typed) == 0)
            typed = aliases[k].name;
    const option_form *form = option_forms;
    while (form->name && strcmp(typed, form->name) != 0)
        form++;
    return form->name ? form : NULL;
}

static bool is_when(const char *word) {
    return strcmp(word, "auto") == 0 || strcmp(word, "always") == 0 || strcmp(word, "never") == 0;
}

/* The first option, -e, is too short to suggest. */
static bool refuse_option(const char *typed) {
    assert(option_forms[0].typed == &asked.text);
    const char *names[OPTION_COUNT], *bare = typed + strspn(typed, "-");
    for (size_t k = 0; k < OPTION_COUNT; k++)
        names[k] = option_forms[k].name + strspn(option_forms[k].name, "-");
    const char *nearest = ways_suggest(bare, names + 1, OPTION_COUNT - 1);
    for (size_t k = 1; !nearest && strlen(bare) > 2 && k < OPTION_COUNT; k++)
        if (strstr(names[k], bare) || strncmp(bare, names[k], strlen(names[k])) == 0)
            nearest = names[k];
    if (nearest)
        return report_misuse("there is no option `%s`\ndid you mean `--%s`?", typed, nearest);
    return report_misuse("there is no option `%s`\n`ways COMMAND --help` lists the options; a parameter is "
                         "set as NAME=VALUE",
                         typed);
}

/* Advances *at past a value that is a word of its own. */
static bool take_option(int count, char **words, int *at) {
    char *equals = words[*at][1] == '-' ? strchr(words[*at], '=') : NULL;
    const char *typed = words[*at], *value = equals ? equals + 1 : NULL;
    if (equals)
        *equals = '\0';
    if (typed[1] == 'j' && typed[2] >= '0' && typed[2] <= '9') { /* -j4, as make takes it */
        value = typed + 2;
        typed = "-j";
    }
    const option_form *form = find_option(typed);
    if (!form)
        return refuse_option(typed);
    if (form->typed == &asked.color && !value && !(*at + 1 < count && is_when(words[*at + 1])))
        value = "always"; /* as for ls */
    if (!form->value && value)
        return report_misuse("%s takes no value", typed);
    if (form->value && !value && *at + 1 == count)
        return report_misuse("%s needs a value\n%s %s: %s", typed, typed, form->value, form->summary);
    if (form->value && *form->typed)
        return report_misuse("%s is given twice\n%s", typed,
                             form->typed == &asked.text ? "join the statements with `;`"
                                                        : "keep one of them");
    *form->typed = !form->value ? "" : value ? value : words[++*at];
    return true;
}

static bool take_command(const char *typed) {
    if (strcmp(typed, "help") == 0 || strcmp(typed, "version") == 0) {
        *(typed[0] == 'h' ? &asked.help : &asked.version) = "";
        return true;
    }
    if (strcmp(typed, "language") == 0) {
        asked.help = "";
        return asked.about_language = true;
    }
    for (size_t k = 0; k < COMMAND_NONE; k++)
        if (strcmp(typed, command_names[k]) == 0)
            asked.command = (command)k;
    if (asked.command != COMMAND_NONE)
        return true;
    const char *nearest = ways_suggest(typed, command_names, COMMAND_NONE);
    if (!nearest && asked.help)
        return report_misuse("there is no help on `%s`\ntry `ways help language`, or `ways help COMMAND`",
                             typed);
    if (nearest)
        return report_misuse("there is no command `%s`\ndid you mean `%s`?", typed, nearest);
    return report_misuse("there is no command `%s`\na command comes first, as in `ways count MODEL`; "
                         "`ways --help` lists them",
                         typed);
}

static bool take_setting(char *word, size_t name_length) {
    for (size_t k = 0; k < asked.setting_count; k++)
        if (strncmp(word, asked.settings[k], name_length + 1) == 0)
            return report_misuse(
                "`%.*s` is set twice\nfor several values, write a range or a list, such as 1..20 or 10,20,30",
                (int)name_length, word);
    asked.settings[asked.setting_count++] = word;
    return true;
}

static bool take_word(char *word) {
    if (asked.command == COMMAND_NONE)
        return take_command(word);
    size_t name_length = strcspn(word, "= /.;");
    if (name_length > 0 && word[name_length] == '=' && (asked.model || asked.text || access(word, F_OK) != 0))
        return take_setting(word, name_length);
    if (asked.model)
        return report_misuse("`%s` is one word too many\nset a parameter as NAME=VALUE, without spaces, and "
                             "name an input file with --input",
                             word);
    asked.model = word;
    return true;
}

static bool check_options(void) {
    const char *name = command_names[asked.command];
    for (const option_form *form = option_forms; form->name; form++)
        if (*form->typed && !(form->accepted & 1U << asked.command))
            return report_misuse("`%s` does not take %s\nit is an option of `%s`; see `ways %s --help`", name,
                                 form->name, command_names[__builtin_ctz(form->accepted)], name);
    for (const option_form *form = option_forms; form->name; form++)
        if ((form->typed == &asked.rank || form->typed == &asked.outcome) && !*form->typed &&
            form->accepted & 1U << asked.command)
            return report_misuse("`%s` needs %s\n%s %s: %s", name, form->name, form->name, form->value,
                                 form->summary);
    if (asked.mod && asked.exact)
        return report_misuse("--mod and --exact contradict each other\nkeep one of them");
    if (asked.mod && asked.digits)
        return report_misuse("--mod and --digits contradict each other\nkeep one of them");
    if (asked.offset && asked_for_terms() &&
        !(asked.format && (strcmp(asked.format, "bfile") == 0 || strcmp(asked.format, "oeis") == 0)))
        return report_misuse("--offset numbers the lines of a b-file\nadd --format bfile");
    if (asked.color && !is_when(asked.color))
        return report_misuse("--color cannot be `%s`\nthe choices are auto, always and never", asked.color);
    for (const option_form *form = option_forms; form->name && is_standard_stream(asked.model); form++)
        if (is_standard_stream(*form->typed) && form->typed != &asked.output)
            return report_misuse("the model and %s cannot both come from standard input\nput the model in a "
                                 "file, or give it after -e",
                                 form->name);
    if (asked.checkpoint_every && !asked.checkpoint)
        return report_misuse("--checkpoint-every needs --checkpoint\nadd --checkpoint DIR");
    return true;
}

static bool check_words(void) {
    if (asked.command == COMMAND_NONE)
        return report_misuse("a command is missing\ntry `ways count zoo n=4`, or `ways --help`");
    if (asked.command == COMMAND_MODELS && asked.setting_count)
        return report_misuse("`models` takes no parameters\nwrite `ways models [NAME]`");
    if (asked.command != COMMAND_MODELS && !asked.model && !asked.text)
        return report_misuse("a model is missing\nname a file or one of `ways models`, or give -e 'TEXT'");
    if (asked.model && asked.text)
        return report_misuse(
            "there are two models, `%s` and the text after -e\nput the whole text in quotes, "
            "and set a parameter as NAME=VALUE",
            asked.model);
    return true;
}

bool arguments_sort(int count, char **words) {
    asked.settings = words + 1;
    bool options_ended = false, done = true;
    for (int at = 1; at < count; at++) { /* also after a fault, since --format tells how to report it */
        if (options_ended || words[at][0] != '-' || !words[at][1])
            done &= take_word(words[at]);
        else if (strcmp(words[at], "--") == 0)
            options_ended = true;
        else
            done &= take_option(count, words, &at);
    }
    report_in_json(asked.format && strcmp(asked.format, "json") == 0);
    return done && (asked.help || asked.version || (check_words() && check_options()));
}
