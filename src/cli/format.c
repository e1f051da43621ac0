#include "format.h"

#include "arguments.h"
#include "output.h"
#include "report/report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const struct {
    const char *ending, *format;
    unsigned commands;
} endings[] = {
    {".json", "json", READING},
    {".svg", "svg", DRAWING},
    {".dot", "dot", DRAWING | ONLY(EXPLAIN)},
    {".gv", "dot", DRAWING | ONLY(EXPLAIN)},
    {".md", "markdown", ONLY(EXPLAIN)},
    {".tex", "latex", ONLY(FORMULA)},
    {".gp", "gp", ONLY(FORMULA)},
    {".wl", "mathematica", ONLY(FORMULA)},
    {".cpp", "cpp", ONLY(EMIT)},
    {".py", "python", ONLY(EMIT)},
};

static bool draws(void) {
    return DRAWING & 1U << asked.command && (asked.command != COMMAND_SOLVE || asked.show);
}

static const char *format_by_ending(bool warns) {
    const char *ending = asked.output ? strrchr(asked.output, '.') : NULL;
    for (size_t k = 0; ending && k < COUNT_OF(endings); k++) {
        if (strcasecmp(ending, endings[k].ending) != 0)
            continue;
        bool only_plain = asked.check || (asked.command == COMMAND_SOLVE && !asked.show);
        if (endings[k].commands & 1U << asked.command && (!only_plain || endings[k].commands == READING))
            return endings[k].format;
        char message[160];
        snprintf(message, sizeof message,
                 "warning: this command does not write %s, so the ending `%s` chooses no format\n",
                 endings[k].format, ending);
        if (warns)
            report_warning(NULL, message);
    }
    return NULL;
}

static bool wants_colour(bool was_named) {
    const char *refusal = getenv("NO_COLOR"), *kind = getenv("TERM");
    if (asked.color && strcmp(asked.color, "auto") != 0)
        return strcmp(asked.color, "always") == 0;
    return was_named ||
           (!(refusal && *refusal) && !(kind && strcmp(kind, "dumb") == 0) && output_is_terminal());
}

const char *format_choose(const ways_model *model, bool warns) {
    const char *format = asked.command == COMMAND_EMIT ? asked.lang : asked.format;
    if (!format)
        format = format_by_ending(warns);
    if (!draws())
        return format;
    if (!format && ways_model_has_tiles(model) && output_is_terminal())
        format = "grid";
    bool names_colour = format && strcmp(format, "colour-grid") == 0;
    if (names_colour || (format && strcmp(format, "grid") == 0))
        return wants_colour(names_colour) ? "colour-grid" : "grid";
    return format;
}
