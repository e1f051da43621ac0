#include "help.h"

#include "language/summary.h"
#include "output.h"
#include "report/report.h"

#include <stdio.h>
#include <string.h>

enum { COLUMNS = 80, SUMMARY_COLUMN = 27 };

#define PICTURES "text, json, grid, colour-grid, svg, dot"

static const struct {
    const char *summary, *usage, *details, *formats, *examples;
} topics[COMMAND_NONE] = {
    [COMMAND_COUNT] =
        {"count the outcomes", "",
         "Prints the number of outcomes, or the sum of their weights. With `maximize` or `minimize`,\n"
         "only the best ones count. With a range, n=1..20, it prints a line `n answer` for each value;\n"
         "of several ranges, the first varies slowest. A range may have no end (n=1..), use\n"
         "those before it (k=0..n), have a step (n=0..100:10) or be a list (n=10,20,30).",
         "text, json, bfile, oeis",
         "  echo 4 | ways count zoo\n"
         "  ways count zoo n=1e18\n"
         "  ways count lunch n=1..20 --exact\n"
         "  ways count zoo n=0..9 --format bfile --offset 0\n"
         "  ways count zoo n=3 --by 'count(lion)'\n"
         "  ways count -e 'board n by n; piece k attacks king' n=8\n"},
    [COMMAND_SOLVE] =
        {"find the best value, a probability or an average", "",
         "Prints what the model's `maximize`, `minimize` or `average` asks for, and without one of\n"
         "them the count. It takes ranges and cases as `count` does. If there is no outcome, it\n"
         "prints the model's `otherwise`, or exits with 3. The formats that draw need --show.",
         PICTURES ", bfile, oeis",
         "  ways solve knapsack n=3 most=7 w=3,4,5 v=30,50,60 --show\n"
         "  ways solve streak n=10..12 k=3 --digits 4\n"
         "  ways solve -e 'board 5 by 5; piece K attacks king; maximize count(K)'\n"},
    [COMMAND_FORMULA] =
        {"find the recurrence and the generating function", "",
         "For the one parameter left without a value, prints the least linear recurrence, the\n"
         "generating function and the growth rate. They are proved, and are over the integers\n"
         "whatever `mod` says. With --check, it prints `proved` for a recurrence as the\n"
         "OEIS writes it, or names the first n that fails and exits with 1.",
         "text, json, latex, gp, mathematica, oeis",
         "  ways formula zoo\n"
         "  ways formula zoo --offset 1 --check 'a(n) = 2*a(n-1) + a(n-2) for n > 2'\n"
         "  ways formula -e 'board w by n; tile 1 by 2' w=4 --format oeis\n"},
    [COMMAND_LIST] =
        {"list the outcomes in order", "",
         "Prints the outcomes in order, one a line. The first comes at once, however many there are.",
         PICTURES,
         "  ways list lunch n=2\n"
         "  ways list -e 'board 4 by 4; tile 1 by 2' --limit 3 --format grid\n"},
    [COMMAND_SAMPLE] =
        {"draw outcomes at random", "",
         "Prints outcomes that are exactly uniform, or drawn by their weights. A seed gives the same\n"
         "ones on every machine.",
         PICTURES,
         "  ways sample lunch n=10 --draws 5 --seed 1\n"
         "  ways sample -e 'board 8 by 8; tile 1 by 2' -o tiling.svg\n"
         "  ways sample -e 'input g as graph; graph g of 1..3' g='a b/b c' --format dot\n"},
    [COMMAND_UNRANK] = {"give outcome number R", " --rank R",
                        "Prints the outcome that `list` would print after R others. R may have any length.",
                        PICTURES,
                        "  ways unrank lunch n=7 --rank 1000\n"
                        "  seq 0 9 | ways unrank lunch n=100 --rank -\n"},
    [COMMAND_RANK] =
        {"give an outcome's number", " --outcome TEXT",
         "Prints how many outcomes `list` would print before this one. Exits with 1 if it breaks\n"
         "a rule.",
         "text, json",
         "  ways rank lunch n=3 --outcome '4 skip 1'\n"
         "  ways list lunch n=2 | ways rank lunch n=2 --outcome -\n"},
    [COMMAND_CHECK] =
        {"test an outcome against the rules", " --outcome TEXT",
         "Prints `ok`, or names the rule and the cells that the outcome breaks, and exits with 1.",
         "text, json", "  ways check zoo n=2 --outcome 'lion empty/empty lion'\n"},
    [COMMAND_EXPLAIN] =
        {"teach the dynamic program", "",
         "Describes the states and the recurrence, and works through a small table. Given all the\n"
         "values, it also names the method that would run, and estimates its time and memory.",
         "text, markdown, json, dot",
         "  ways explain zoo\n"
         "  ways explain lunch n=1e18 --format markdown\n"},
    [COMMAND_EMIT] = {"write a standalone solution", "",
                      "Prints a program in C, C++ or Python that reads the model's input and prints what\n"
                      "`solve` would. It covers most sequences, boards, routes and graphs, with their\n"
                      "weights and goals. For any other model it names the cause, and exits with 3.",
                      NULL,
                      "  ways emit zoo --lang c --output zoo.c\n"
                      "  ways emit knapsack --lang python\n"},
    [COMMAND_MODELS] = {"list the built-in models, or show one", NULL,
                        "Lists the built-in models, or prints the text of one.", NULL,
                        "  ways models\n"
                        "  ways models zoo > mine.ways\n"},
};

/* Fills lines with the words, from column `margin`, which the first line has already reached. */
static void print_wrapped(const char *words, int margin) {
    for (int column = margin; *words; words += strspn(words, " \n")) {
        int length = (int)strcspn(words, " \n");
        if (column > margin && column + 1 + length > COLUMNS) {
            output_print("\n%*s", margin, "");
            column = margin;
        }
        output_print("%s%.*s", column > margin ? " " : "", length, words);
        column += (column > margin) + length;
        words += length;
    }
    output_print("\n");
}

static void print_overview(void) {
    output_print("ways counts the sequences, boards, tilings, routes and subgraphs that obey your\n"
                 "rules, and finds best values, probabilities and averages.\n\n"
                 "Usage: ways COMMAND MODEL [NAME=VALUE ...] [OPTIONS]\n\n"
                 "MODEL is a file, else a built-in's name, or - for standard input, or -e 'TEXT'.\n"
                 "A VALUE is an integer (1e18, 2^32), a range (1..20) or a word. What the model\n"
                 "reads and is not set comes from standard input.\n\n"
                 "Commands:\n");
    for (size_t k = 0; k < COMMAND_NONE; k++)
        output_print("  %-9s%s\n", command_names[k], topics[k].summary);
    output_print("\nExamples:\n%s%s\n"
                 "`ways help language` tells how to write a model, `ways COMMAND --help` lists a\n"
                 "command's options, and `ways --version` or -V names the version and the kernel.\n\n"
                 "Exit status: 0 done, 1 an outcome or a recurrence is wrong, 2 a mistake in the\n"
                 "call, model or input, 3 past a limit or no such answer, 4 a failure to read or\nwrite.\n",
                 topics[COMMAND_COUNT].examples, topics[COMMAND_SOLVE].examples);
}

static void print_topic(command topic) {
    const char *usage = topics[topic].usage;
    output_print("Usage: ways %s %s%s [OPTIONS]\n\n", command_names[topic],
                 usage ? "MODEL [NAME=VALUE ...]" : "[NAME]", usage ? usage : "");
    print_wrapped(topics[topic].details, 0);
    if (topics[topic].formats)
        output_print("\nFormats: %s\n", topics[topic].formats);
    output_print("\nOptions:\n");
    for (const option_form *form = option_forms; form->name; form++) {
        if (!(form->shown & 1U << topic))
            continue;
        char spelled[40], summary[400];
        const char *letter = option_letter(form);
        snprintf(spelled, sizeof spelled, "  %s %s", form->name, form->value ? form->value : "");
        snprintf(summary, sizeof summary, "%s%s%s", form->summary, letter ? "; also " : "",
                 letter ? letter : "");
        output_print("%-*s", SUMMARY_COLUMN, spelled);
        print_wrapped(summary, SUMMARY_COLUMN);
    }
    output_print("\nExamples:\n%s", topics[topic].examples);
}

static void print_language(void) {
    for (size_t k = 0; language_sections[k]; k++)
        output_print("%s%s", k ? "\n" : "", language_sections[k]);
}

/* A model opens with `# name: what it counts`. */
static void print_models(ways_context *ctx) {
    const char *name, *content;
    size_t width = 0;
    for (size_t k = 0; (name = ways_builtin_name(k)); k++)
        width = strlen(name) > width ? strlen(name) : width;
    for (size_t k = 0; (name = ways_builtin_name(k)) && !ways_builtin_text(ctx, name, &content); k++) {
        size_t label = strcspn(content, ":\n");
        const char *summary = content[0] != '#' ? "" : content + (content[label] == ':' ? label + 1 : 1);
        output_print("%-*s %.*s\n", (int)width, name, (int)strcspn(summary, "\n"), summary);
    }
}

bool help_answer(ways_context *ctx) {
    const char *found;
    if (asked.about_language)
        print_language();
    else if (asked.help && asked.command == COMMAND_NONE)
        print_overview();
    else if (asked.help)
        print_topic(asked.command);
    else if (asked.version && report_library(ctx, ways_kernel(ctx, &found)))
        output_print("ways %s (kernel: %s)\n", ways_version(), found);
    else if (!asked.version && !asked.model)
        print_models(ctx);
    else if (!asked.version && report_library(ctx, ways_builtin_text(ctx, asked.model, &found)))
        output_write(NULL, found, strlen(found));
    return report_status() == WAYS_OK;
}
