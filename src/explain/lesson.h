/* A lesson is an explanation before it has a format: sentences sorted by topic, with the states, the
 * transitions and a table of counts. */
#pragma once

#include "count/count.h"
#include "explain/states/dp.h"
#include "explain/worked/sheet.h"
#include "scheme/known.h"

/* The order matters: a page has the topics in this order. Each is a list of paragraphs, of points, or of
 * formulas. */
typedef enum {
    TOPIC_PROBLEM,
    TOPIC_STATE,
    TOPIC_REMEMBERS,
    TOPIC_STATE_LIST, /* the table of the states follows it */
    TOPIC_STEP,
    TOPIC_STEP_LIST,
    TOPIC_DEFINITION,
    TOPIC_EQUATIONS,
    TOPIC_REMARKS,
    TOPIC_BASE,
    TOPIC_BASE_EQUATIONS,
    TOPIC_EQUAL_COUNTS,
    TOPIC_TABLE, /* the table of the counts follows it */
    TOPIC_WORKED,
    TOPIC_ANSWER,
    TOPIC_ANSWER_EQUATION,
    TOPIC_SHORT_ANSWERS,
    TOPIC_COST,
    TOPIC_SHORTCUT,
    TOPIC_SHORTCUT_EQUATIONS,
    TOPIC_SHORTCUT_TABLE, /* the shortcut's table follows it */
    TOPIC_SHORTCUT_WORKED,
    TOPIC_SHORTCUT_COST,
    TOPIC_METHOD,
    TOPIC_COUNT
} topic;

typedef struct {
    state_words words;
    const char *base, *finish; /* decimal; NULL if unknown */
    const char *twin;          /* an earlier state that always has the same count, or NULL */
} lesson_state;

typedef struct {
    const char *from, *to, *choices;
    uint64_t ways;
} lesson_transition;

typedef struct {
    phrase_list heads, cells; /* row by row */
} lesson_table;

/* A table, and the worksheet that it shows, if there is one. */
typedef struct {
    lesson_table table;
    worksheet *sheet;
    phrase_list rows, columns; /* the labels of the sheet that the table has room for */
    bool turned;               /* the sheet's rows are the table's columns */
} worked_table;

typedef struct {
    ways_context *ctx;
    phrasebook *book;
    const problem *question; /* with examples for what is not given */
    const binding *given;
    text *out;
    const char *name, *title;
    const char *line, *size; /* the word for a line, and their number in words */
    length_parameter length;
    const char *modulus; /* as a number or in the model's words; NULL for exact answers */
    phrase_list topics[TOPIC_COUNT];
    LIST(lesson_state) states;
    size_t shown; /* how many of the states a page lists */
    LIST(lesson_transition) transitions;
    int64_t base_row, tail;
    worked_table worked;
    const char *shortcut; /* its name, or NULL */
    worked_table shortcut_worked;
    const char *technique; /* how the method goes about it, where the lesson knows better than its name */
    count_plan plan;       /* if it applies */
    bool markdown, by_columns;
    bool uses_all; /* some equation is written with all[k] */
    bool complete; /* the lists have all of the states and transitions */
    bool is_small; /* every state has its equation */
    bool lacks_values, keeps_totals, has_listing;
} lesson;

#define lesson_say(told, subject, ...) prose_add((told)->book, &(told)->topics[subject], __VA_ARGS__)

#define lesson_head(told, ...) phrase_add((told)->book, &(told)->worked.table.heads, __VA_ARGS__)
#define lesson_cell(told, ...) phrase_add((told)->book, &(told)->worked.table.cells, __VA_ARGS__)

/* In problem.c: the number if it is known, and else the model's expression. */
const char *lesson_quantity(lesson *told, const expr *node);

/* Says which values are only examples. The length stays a letter. */
void lesson_admit_examples(lesson *told);

/* "answer = SUM", with the modulus. */
void lesson_conclude(lesson *told, const char *sum);

/* Says what each rule makes a state remember. */
void lesson_list_memory(lesson *told);

/* In listing.c. A listing is a recurrence as a short program; docs/explain.md tells its notation. */
void lesson_list(lesson *told, topic subject, int depth, const char *line);

/* The first words of a lesson: "Count the routes", "Find the least `steps()` over the routes". */
const char *lesson_task_words(lesson *told, const char *outcomes);

/* The whole sentence, for anything but routes. */
void lesson_tell_task(lesson *told);

/* Whether every way to fill the cells with symbols is an outcome. */
bool lesson_has_no_rules(const model *parsed);
const char *lesson_symbol_count(lesson *told);

/* Says what an entry of the table means, and makes it the one state of the lesson. */
void lesson_define(lesson *told, const char *entry, const char *meaning, const char *why);

/* What an entry holds before anything reaches it, as a sentence. */
const char *lesson_empty_words(const lesson *told);

/* The recurrence, the start and the answer, where the states have no names. `step` is "cell" or "move". */
void lesson_list_in_general(lesson *told, const char *step);

/* The modulus, the digits, and `otherwise`. */
void lesson_tell_form_of_answer(lesson *told);

/* A size as the model writes it; how many edges it has; and how often a statement's `for`s repeat. */
const char *lesson_size(lesson *told, const expr *size);
const char *lesson_edges(lesson *told);
const char *lesson_repeats(lesson *told, const statement *repeated);

/* "`a`, `b` and `c`" */
const char *lesson_codes(phrasebook *book, const phrase_list *items);

/* The shortcut over so many steps that are alike, between so many states. */
void lesson_of_powers(lesson *told, const char *steps, const char *states);

/* In sample.c. Forgets a failure that only tells that an example is of no use. */
bool lesson_forgive(ways_context *ctx);

/* How the model's outcomes are combined. */
combining lesson_combining(const model *parsed);

typedef struct {
    /* Works sheet->sample through. False if that is no fit example, also with a fault in the context. */
    bool (*fill)(worksheet *sheet, const void *job);
    const void *job;
    const char *shows;       /* what the table holds, as for prose_of */
    const measure *measured; /* whose sum the answer is; NULL if it is what `solve` prints */
} worked_recipe;

/* Works the recipe through on the user's problem if that is small, and else on one that is made up. The
 * library checks the answer. It says nothing if no example fits. `subject` is one of the two tables. */
void lesson_work(lesson *told, topic subject, worked_recipe recipe);

/* Where an entry stands in the table, without the heads. False if it is not shown. */
bool lesson_place_of(const worked_table *worked, const sheet_entry *entry, size_t *row, size_t *column);

void lesson_of_paths(lesson *told);
double lesson_score_map(ways_context *ctx, const problem *candidate);

/* The two lessons for sequences and boards. `lines` is NULL if they are too wide to list. */
void lesson_of_dp(lesson *told, small_dp *dp);
void lesson_of_many_states(lesson *told, const line_trellis *lines);

/* The writers are in format/. */
void lesson_write_page(const lesson *told);
void lesson_write_json(const lesson *told);
void lesson_write_dot(const lesson *told);

/* The words with backquotes in place of the marks that `prose` has made. */
const char *lesson_plain(const lesson *told, const char *words);
