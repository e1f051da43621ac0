/* A lesson as a page: plain text for a terminal, or Markdown. */
#include "explain/lesson.h"

#include <string.h>

enum { PAGE_WIDTH = 100 };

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
    [TOPIC_WORKED] = {NULL, FORMULAS},
    [TOPIC_ANSWER] = {"Answer", PARAGRAPHS},
    [TOPIC_ANSWER_EQUATION] = {NULL, FORMULAS},
    [TOPIC_COST] = {"Cost", PARAGRAPHS},
    [TOPIC_SHORTCUT] = {"Shortcut", PARAGRAPHS},
    [TOPIC_SHORTCUT_EQUATIONS] = {NULL, FORMULAS},
    [TOPIC_SHORTCUT_WORKED] = {NULL, FORMULAS},
    [TOPIC_METHOD] = {"Method", PARAGRAPHS},
};

const char *lesson_plain(const lesson *told, const char *words) {
    return phrase_replace(told->book, phrase_replace(told->book, words, CODE_OPENS, "`"), CODE_CLOSES, "`");
}

/* A run of at least `least` backquotes that is longer than any run in the words. */
static const char *fence_for(const lesson *told, const char *words, size_t count, size_t least) {
    for (size_t k = 0, run = 0; k < count; k++) {
        run = words[k] == '`' ? run + 1 : 0;
        least = MAX(least, run + 1);
    }
    return phrase_replace(told->book, phrase(told->book, "%*s", (int)least, ""), " ", "`");
}

static const char *markdown_of(const lesson *told, const char *words, bool in_table) {
    text made = {.ctx = told->ctx};
    const char *fence = NULL;
    for (const char *at = words; *at; at++) {
        if (*at == *CODE_OPENS) {
            fence = fence_for(told, at, strcspn(at, CODE_CLOSES), 1);
            text_format(&made, "%s%s", fence, strlen(fence) > 1 ? " " : "");
        } else if (fence && *at == *CODE_CLOSES) {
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

/* A word, or a short formula in backquotes, is never broken. */
static size_t unbroken_length(const char *words) {
    size_t count = strcspn(words, " `");
    const char *closing = words[count] == '`' ? strchr(words + count + 1, '`') : NULL;
    if (closing && closing - words < PAGE_WIDTH / 2)
        count = (size_t)(closing - words);
    return count + strcspn(words + count, " ");
}

static void write_wrapped(const lesson *told, const char *first, const char *words) {
    size_t indent = strlen(first), column = indent;
    text_add(told->out, first);
    for (const char *at = words; *at;) {
        size_t count = unbroken_length(at), width = utf8_width(at, count);
        if (at > words && column + 1 + width > PAGE_WIDTH) {
            text_format(told->out, "\n%*s", (int)indent, "");
            column = indent;
        } else if (at > words) {
            text_add(told->out, " ");
            column++;
        }
        text_bytes(told->out, at, count);
        column += width;
        at += count + strspn(at + count, " ");
    }
    text_add(told->out, "\n");
}

/* A long sum goes on under its equals sign. */
static void write_formula(const lesson *told, const char *formula) {
    const char *margin = told->markdown ? "" : "    ", *sign = strstr(formula, " = ");
    int hang = sign ? (int)utf8_width(formula, (size_t)(sign - formula)) : 0;
    for (int indent = 0;; indent = hang) {
        size_t room = (size_t)MAX(PAGE_WIDTH - 4 - indent, 20), count = strlen(formula);
        for (const char *plus = told->has_listing ? NULL : strstr(formula + 1, " + dp");
             plus && strlen(formula) > room; plus = strstr(plus + 1, " + "))
            if ((size_t)(plus - formula) <= room || !formula[count])
                count = (size_t)(plus - formula);
        text_format(told->out, "%s%*s%.*s\n", margin, indent, "", (int)count, formula);
        formula += count;
        if (!*formula)
            return;
    }
}

static void write_topic(const lesson *told, const phrase_list *items, topic_style form) {
    const char *fence = "";
    if (form == FORMULAS && told->markdown) {
        const char *all = phrase_join(told->book, items, "\n");
        fence = phrase(told->book, "%s\n", fence_for(told, all, strlen(all), 3));
    }
    text_format(told->out, "\n%s", fence);
    for (size_t k = 0; k < items->count && context_ok(told->ctx); k++) {
        text_add(told->out, k && form == PARAGRAPHS ? "\n" : "");
        if (form == FORMULAS)
            write_formula(told, items->at[k]);
        else if (told->markdown)
            text_format(told->out, "%s%s\n", form == POINTS ? "- " : "",
                        markdown_of(told, items->at[k], false));
        else
            write_wrapped(told, form == POINTS ? "  - " : "  ", lesson_plain(told, items->at[k]));
    }
    text_add(told->out, fence);
}

/* The heads are numbered first. */
static const char *table_cell(const lesson *told, const lesson_table *table, size_t k) {
    const char *words = k < table->heads.count ? table->heads.at[k] : table->cells.at[k - table->heads.count];
    return told->markdown ? markdown_of(told, words, true) : lesson_plain(told, words);
}

static void write_table(const lesson *told, const lesson_table *table, bool numbers) {
    size_t columns = table->heads.count, all = columns + table->cells.count;
    size_t *widths = book_new(told->book, columns + 1, sizeof *widths);
    if (!widths || !table->cells.count || !context_ok(told->ctx))
        return;
    for (size_t k = 0; k < all; k++) {
        const char *words = table_cell(told, table, k);
        widths[k % columns] = MAX(widths[k % columns], utf8_width(words, strlen(words)));
    }
    for (size_t k = 0; k < all; k++) {
        const char *words = table_cell(told, table, k);
        int padding = (int)(widths[k % columns] - utf8_width(words, strlen(words)));
        for (size_t column = 0; told->markdown && k == columns && column < columns; column++)
            text_format(told->out, "%s%s", column ? "" : "\n|", numbers ? "--:|" : "---|");
        if (k % columns == 0)
            text_add(told->out, told->markdown ? "\n|" : "\n  ");
        if (told->markdown)
            text_format(told->out, " %s |", words);
        else
            text_format(told->out, "  %*s%s%*s", numbers ? padding : 0, "", words,
                        numbers || (k + 1) % columns == 0 ? 0 : padding, "");
    }
    text_add(told->out, "\n");
}

/* A table that would be too wide for a terminal becomes a list. */
static void write_states(const lesson *told) {
    const char *heads[] = {"state", "meaning", "example"};
    phrase_list points = {0};
    bool examples = told->shown && told->states.at[0].words.example;
    size_t widest = 0;
    lesson_table table = {.heads = {heads, 2 + examples, 0}};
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
    if (told->markdown || widest < (examples ? 72U : 92U))
        write_table(told, &table, false);
    else
        write_topic(told, &points, POINTS);
}

/* A listing reads as a program: the start, the recurrence and the answer, and only then the table. */
static topic topic_at(const lesson *told, topic index) {
    static const topic listed[] = {TOPIC_BASE,      TOPIC_BASE_EQUATIONS,  TOPIC_DEFINITION,
                                   TOPIC_EQUATIONS, TOPIC_REMARKS,         TOPIC_EQUAL_COUNTS,
                                   TOPIC_ANSWER,    TOPIC_ANSWER_EQUATION, TOPIC_SHORT_ANSWERS,
                                   TOPIC_TABLE,     TOPIC_WORKED};
    _Static_assert(TOPIC_DEFINITION + COUNT_OF(listed) == TOPIC_COST, "the same topics in another order");
    return told->has_listing && index >= TOPIC_DEFINITION && index < TOPIC_COST
               ? listed[index - TOPIC_DEFINITION]
               : index;
}

void lesson_write_page(const lesson *told) {
    text_format(told->out, "%s%s\n", told->markdown ? "# " : "",
                told->markdown ? markdown_of(told, told->title, false) : told->title);
    for (topic index = 0; index < TOPIC_COUNT && context_ok(told->ctx); index++) {
        topic subject = topic_at(told, index);
        if (!told->topics[subject].count)
            continue;
        if (topics[subject].heading)
            text_format(told->out, "\n%s%s\n", told->markdown ? "## " : "", topics[subject].heading);
        write_topic(told, &told->topics[subject], topics[subject].style);
        if (subject == TOPIC_STATE_LIST)
            write_states(told);
        else if (subject == TOPIC_TABLE || subject == TOPIC_SHORTCUT_TABLE)
            write_table(told, &(subject == TOPIC_TABLE ? &told->worked : &told->shortcut_worked)->table,
                        true);
    }
}
