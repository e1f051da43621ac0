/* A lesson is an explanation before it has a format: sentences sorted by topic, with the states, the
 * transitions and a table of counts. */
#pragma once

#include "count/count.h"
#include "explain/states/dp.h"

/* Marks a formula or a part of the model within a sentence, which each format then sets off in its own way.
 * The marks are control characters, which nothing from the model holds. */
#define CODE_OPENS "\1"
#define CODE_CLOSES "\2"
#define CODE(words) CODE_OPENS words CODE_CLOSES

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
    TOPIC_ANSWER,
    TOPIC_ANSWER_EQUATION,
    TOPIC_SHORT_ANSWERS,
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

typedef struct {
    ways_context *ctx;
    phrasebook *book;
    const problem *question; /* with examples for what is not given */
    const binding *given;
    text *out;
    bool markdown;
    const char *name, *title;
    bool by_columns;
    const char *line, *size; /* the word for a line, and their number in words */
    length_parameter length;
    const char *modulus; /* as a number or in the model's words; NULL for exact answers */
    phrase_list topics[TOPIC_COUNT];
    LIST(lesson_state) states;
    bool uses_all; /* some equation is written with all[k] */
    size_t shown;  /* how many of the states a page lists */
    LIST(lesson_transition) transitions;
    bool complete; /* those are all of the states and transitions */
    int64_t base_row, tail;
    lesson_table table;
    count_plan plan; /* if it applies */
} lesson;

#define lesson_say(told, subject, ...)                                                                       \
    phrase_push((told)->book, &(told)->topics[subject], phrase((told)->book, __VA_ARGS__))

#define lesson_head(told, ...) phrase_add((told)->book, &(told)->table.heads, __VA_ARGS__)
#define lesson_cell(told, ...) phrase_add((told)->book, &(told)->table.cells, __VA_ARGS__)

/* In problem.c: the number if it is known, and else the model's expression. */
const char *lesson_quantity(lesson *told, const expr *node);

/* Says which values are only examples. The length stays a letter. */
void lesson_admit_examples(lesson *told);

/* "answer = SUM", with the modulus. */
void lesson_conclude(lesson *told, const char *sum);

/* Says what each rule makes a state remember. */
void lesson_list_memory(lesson *told);

void lesson_of_paths(lesson *told);
double lesson_score_map(ways_context *ctx, const problem *candidate);

/* The two lessons for sequences and boards. `lines` is NULL if they are too wide to list. */
void lesson_of_dp(lesson *told, small_dp *dp);
void lesson_of_many_states(lesson *told, const line_trellis *lines);

/* The writers are in format/. */
void lesson_write_page(const lesson *told);
void lesson_write_json(const lesson *told);
void lesson_write_dot(const lesson *told);

/* The words with backquotes in place of the marks of CODE. */
const char *lesson_plain(const lesson *told, const char *words);
