/* A lesson as a page: plain text for a terminal, or Markdown. */
#include "explain/lesson.h"

#include <string.h>

enum { PAGE_WIDTH = 100, MOST_COLUMNS = 32 };

typedef enum { PARAGRAPHS, POINTS, FORMULAS } topic_style;

static const struct {
    const char *heading;
    topic_style style;
} topics[TOPIC_COUNT] = {
    [TOPIC_STATE] = {"State", PARAGRAPHS},
    [TOPIC_REMEMBERS] = {NULL, POINTS},
    [TOPIC_STEP] = {"Transitions", PARAGRAPHS},
    [TOPIC_STEP_LIST] = {NULL, POINTS},
    [TOPIC_DEFINITION] = {"Recurrence", PARAGRAPHS},
    [TOPIC_EQUATIONS] = {NULL, FORMULAS},
    [TOPIC_BASE] = {"Base case", PARAGRAPHS},
    [TOPIC_BASE_EQUATIONS] = {NULL, FORMULAS},
    [TOPIC_EQUAL_COUNTS] = {"Equal counts", PARAGRAPHS},
    [TOPIC_TABLE] = {"Table", PARAGRAPHS},
    [TOPIC_ANSWER] = {"Answer", PARAGRAPHS},
    [TOPIC_ANSWER_EQUATION] = {NULL, FORMULAS},
    [TOPIC_METHOD] = {"Method", PARAGRAPHS},
};

typedef struct {
    const lesson *told;
    bool markdown;
    text *out;
} page;

const char *lesson_plain(const lesson *told, const char *words) {
    char *copy = (char *)phrase(told->book, "%s", words);
    for (char *at = copy; *at; at++)
        if (*at == CODE("")[0] || *at == CODE("")[1])
            *at = '`';
    return copy;
}

/* A run of at least `least` backquotes that is longer than any run in the words. */
static const char *fence_for(const lesson *told, const char *words, size_t count, size_t least) {
    for (size_t k = 0, run = 0; k < count; k++) {
        run = words[k] == '`' ? run + 1 : 0;
        least = MAX(least, run + 1);
    }
    text fence = {.ctx = told->ctx};
    while (least--)
        text_add(&fence, "`");
    return phrase_take(told->book, &fence);
}

static const char *markdown_of(const lesson *told, const char *words, bool in_table) {
    text made = {.ctx = told->ctx};
    const char *fence = NULL;
    for (const char *at = words; *at; at++) {
        if (*at == CODE("")[0]) {
            fence = fence_for(told, at, strcspn(at, &CODE("")[1]), 1);
            text_format(&made, "%s%s", fence, strlen(fence) > 1 ? " " : "");
        } else if (fence && *at == CODE("")[1]) {
            text_format(&made, "%s%s", strlen(fence) > 1 ? " " : "", fence);
            fence = NULL;
        } else {
            bool inside_word = *at == '_' && at > words && at[-1] > '/' && at[1] > '/';
            bool special = fence ? in_table && *at == '|' : strchr("\\`*_[]<>|&~#$", *at) && !inside_word;
            text_format(&made, "%s%c", special ? "\\" : "", *at);
        }
    }
    return phrase_take(told->book, &made);
}

/* A word, or a short CODE, is never broken. */
static size_t unbroken_length(const char *words) {
    size_t count = strcspn(words, " `");
    const char *closing = words[count] == '`' ? strchr(words + count + 1, '`') : NULL;
    if (closing && closing - words < PAGE_WIDTH / 2)
        count = (size_t)(closing - words);
    return count + strcspn(words + count, " ");
}

static void write_wrapped(const page *sheet, const char *first, const char *words) {
    size_t indent = strlen(first), column = indent;
    text_add(sheet->out, first);
    for (const char *at = words; *at;) {
        size_t count = unbroken_length(at), width = utf8_width(at, count);
        if (at > words && column + 1 + width > PAGE_WIDTH) {
            text_format(sheet->out, "\n%*s", (int)indent, "");
            column = indent;
        } else if (at > words) {
            text_add(sheet->out, " ");
            column++;
        }
        text_bytes(sheet->out, at, count);
        column += width;
        at += count + strspn(at + count, " ");
    }
    text_add(sheet->out, "\n");
}

/* A long sum goes on under its equals sign. */
static void write_formula(const page *sheet, const char *formula) {
    const char *margin = sheet->markdown ? "" : "    ", *sign = strstr(formula, " = ");
    int hang = sign ? (int)utf8_width(formula, (size_t)(sign - formula)) : 0;
    for (int indent = 0;; indent = hang) {
        size_t room = (size_t)MAX(PAGE_WIDTH - 4 - indent, 20), count = strlen(formula);
        for (const char *plus = strstr(formula + 1, " + dp"); plus && strlen(formula) > room;
             plus = strstr(plus + 1, " + "))
            if ((size_t)(plus - formula) <= room || !formula[count])
                count = (size_t)(plus - formula);
        text_format(sheet->out, "%s%*s%.*s\n", margin, indent, "", (int)count, formula);
        formula += count;
        if (!*formula)
            return;
    }
}

static void write_topic(const page *sheet, const phrase_list *items, topic_style form) {
    const lesson *told = sheet->told;
    const char *fence = "";
    if (form == FORMULAS && sheet->markdown) {
        const char *all = phrase_join(told->book, items, "\n", "\n");
        fence = phrase(told->book, "%s\n", fence_for(told, all, strlen(all), 3));
    }
    text_format(sheet->out, "\n%s", fence);
    for (size_t k = 0; k < items->count && context_ok(told->ctx); k++) {
        text_add(sheet->out, k && form == PARAGRAPHS ? "\n" : "");
        if (form == FORMULAS)
            write_formula(sheet, items->at[k]);
        else if (sheet->markdown)
            text_format(sheet->out, "%s%s\n", form == POINTS ? "- " : "",
                        markdown_of(told, items->at[k], false));
        else
            write_wrapped(sheet, form == POINTS ? "  - " : "  ", lesson_plain(told, items->at[k]));
    }
    text_add(sheet->out, fence);
}

static const char *table_cell(const page *sheet, const lesson_table *table, size_t row, size_t column) {
    const char *words =
        row ? table->cells.at[(row - 1) * table->heads.count + column] : table->heads.at[column];
    return sheet->markdown ? markdown_of(sheet->told, words, true) : lesson_plain(sheet->told, words);
}

static void write_table(const page *sheet, const lesson_table *table, bool numbers) {
    size_t columns = MIN(table->heads.count, (size_t)MOST_COLUMNS), widths[MOST_COLUMNS] = {0};
    size_t rows = columns ? table->cells.count / table->heads.count + 1 : 0;
    for (size_t row = 0; row < rows; row++)
        for (size_t column = 0; column < columns; column++) {
            const char *words = table_cell(sheet, table, row, column);
            widths[column] = MAX(widths[column], utf8_width(words, strlen(words)));
        }
    text_add(sheet->out, rows > 1 ? "\n" : "");
    for (size_t row = 0; rows > 1 && row < rows; row++) {
        text_add(sheet->out, sheet->markdown ? "|" : "  ");
        for (size_t column = 0; column < columns; column++) {
            const char *words = table_cell(sheet, table, row, column);
            int padding = (int)(widths[column] - utf8_width(words, strlen(words)));
            if (sheet->markdown)
                text_format(sheet->out, " %s |", words);
            else
                text_format(sheet->out, "  %*s%s%*s", numbers ? padding : 0, "", words,
                            numbers || column + 1 == columns ? 0 : padding, "");
        }
        text_add(sheet->out, sheet->markdown && !row ? "\n|" : "");
        for (size_t column = 0; sheet->markdown && !row && column < columns; column++)
            text_add(sheet->out, numbers ? "--:|" : "---|");
        text_add(sheet->out, "\n");
    }
}

/* A table that would be too wide for a terminal becomes a list. */
static void write_states(const page *sheet) {
    const lesson *told = sheet->told;
    lesson_table table = {0};
    phrase_list points = {0};
    bool examples = told->shown && told->states.at[0].words.example;
    size_t widest = 0;
    phrase_push(told->book, &table.heads, "state");
    phrase_push(told->book, &table.heads, "meaning");
    if (examples)
        phrase_push(told->book, &table.heads, "example");
    for (size_t k = 0; k < told->shown; k++) {
        const state_words *words = &told->states.at[k].words;
        phrase_push(told->book, &table.cells, words->name);
        phrase_push(told->book, &table.cells, words->meaning);
        if (examples)
            phrase_push(told->book, &table.cells, words->example);
        phrase_add(told->book, &points, "%s: %s%s", words->name, words->meaning,
                   examples ? phrase(told->book, ". Example: %s.", words->example) : "");
        widest = MAX(widest, strlen(words->name) + strlen(words->meaning));
    }
    if (sheet->markdown || widest < (examples ? 72U : 92U))
        write_table(sheet, &table, false);
    else
        write_topic(sheet, &points, POINTS);
}

void lesson_write_page(const lesson *told, bool markdown, text *out) {
    page sheet = {told, markdown, out};
    text_format(out, "%s%s\n", markdown ? "# " : "",
                markdown ? markdown_of(told, told->title, false) : told->title);
    for (topic subject = 0; subject < TOPIC_COUNT && context_ok(told->ctx); subject++) {
        if (!told->topics[subject].count)
            continue;
        if (topics[subject].heading)
            text_format(out, "\n%s%s\n", markdown ? "## " : "", topics[subject].heading);
        write_topic(&sheet, &told->topics[subject], topics[subject].style);
        if (subject == TOPIC_STATE_LIST)
            write_states(&sheet);
        else if (subject == TOPIC_TABLE)
            write_table(&sheet, &told->table, true);
    }
}
