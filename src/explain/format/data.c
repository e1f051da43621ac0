/* A lesson for other programs: JSON, and a graph for Graphviz. */
#include "base/text/json.h"
#include "explain/lesson.h"
#include "explain/worked/spelling.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MOST_DRAWN_STATES = 24, MOST_DRAWN_ENTRIES = 64, MOST_DRAWN_EDGES = 200 };

static const char *const keys[TOPIC_COUNT] = {
    [TOPIC_PROBLEM] = "problem",
    [TOPIC_STATE] = "state",
    [TOPIC_REMEMBERS] = "remembers",
    [TOPIC_STEP_LIST] = "steps",
    [TOPIC_DEFINITION] = "definition",
    [TOPIC_EQUATIONS] = "equations",
    [TOPIC_REMARKS] = "remarks",
    [TOPIC_BASE_EQUATIONS] = "base_case",
    [TOPIC_EQUAL_COUNTS] = "equal_counts",
    [TOPIC_ANSWER_EQUATION] = "answer",
    [TOPIC_SHORT_ANSWERS] = "short_answers",
    [TOPIC_COST] = "cost",
};

static void write_list(const lesson *told, const char *key, const char *const *items, size_t count,
                       json_writer *json) {
    json_open(json, key, JSON_ARRAY);
    for (size_t k = 0; k < count; k++)
        json_string(json, NULL, lesson_plain(told, items[k]));
    json_close(json);
}

static void write_machine(const lesson *told, json_writer *json) {
    json_bool(json, "complete", told->complete);
    json_integer(json, "base_row", told->base_row);
    json_integer(json, "tail", told->tail);
    json_open(json, "states", JSON_TABLE);
    for (size_t k = 0; k < told->states.count; k++) {
        const lesson_state *state = &told->states.at[k];
        json_open(json, NULL, JSON_OBJECT);
        json_string(json, "name", state->words.name);
        json_string(json, "meaning", state->words.meaning);
        json_string(json, "example", state->words.example);
        json_string(json, "base", state->base);
        json_string(json, "finish", state->finish);
        json_string(json, "equals", state->twin);
        json_close(json);
    }
    json_close(json);
    json_open(json, "transitions", JSON_TABLE);
    for (size_t k = 0; k < told->transitions.count; k++) {
        const lesson_transition *step = &told->transitions.at[k];
        json_open(json, NULL, JSON_OBJECT);
        json_string(json, "from", step->from);
        json_string(json, "to", step->to);
        json_string(json, "by", step->choices);
        text_format(json_value(json, "ways"), "%" PRIu64, step->ways);
        json_close(json);
    }
    json_close(json);
}

static void write_table(const lesson *told, const lesson_table *table, json_writer *json) {
    size_t columns = table->heads.count;
    json_open(json, "table", JSON_OBJECT);
    write_list(told, "columns", table->heads.at, columns, json);
    json_open(json, "rows", JSON_TABLE);
    for (size_t at = 0; columns && at + columns <= table->cells.count; at += columns)
        write_list(told, NULL, table->cells.at + at, columns, json);
    json_close(json);
    json_close(json);
}

static void write_terms(const worksheet *sheet, size_t entry, json_writer *json) {
    json_open(json, "terms", JSON_ARRAY);
    for (size_t k = 0; k < sheet->terms.count; k++) {
        const sheet_term *term = &sheet->terms.at[k];
        if (term->to != entry)
            continue;
        json_open(json, NULL, JSON_OBJECT);
        json_open(json, "from", JSON_ARRAY);
        for (size_t factor = 0; factor < term->count; factor++)
            json_integer(json, NULL, term->from[factor]);
        json_close(json);
        json_string(json, "price", term->price);
        json_string(json, "by", term->by);
        json_close(json);
    }
    json_close(json);
}

static void write_entry(const lesson *told, const worked_table *worked, size_t index, json_writer *json) {
    const sheet_entry *entry = &worked->sheet->entries[index];
    size_t row, column;
    json_open(json, NULL, JSON_OBJECT);
    json_string(json, "name", entry->name);
    json_string(json, "value",
                entry->terms || worked->sheet->combine == COMBINE_SUM
                    ? phrase_fraction(told->book, entry->value)
                    : NULL);
    if (lesson_place_of(worked, entry, &row, &column)) {
        json_integer(json, "row", (int64_t)row);
        json_integer(json, "column", (int64_t)column + 1);
    } else {
        json_string(json, "row", NULL);
        json_string(json, "column", NULL);
    }
    write_terms(worked->sheet, index, json);
    json_close(json);
}

static void write_worked(const lesson *told, const worked_table *worked, json_writer *json) {
    static const char *const names[] = {[COMBINE_SUM] = "sum", [COMBINE_MAX] = "max", [COMBINE_MIN] = "min"};
    worksheet *sheet = worked->sheet;
    if (!sheet) {
        json_string(json, "worked", NULL);
        return;
    }
    const model *parsed = sheet->sample->model;
    json_open(json, "worked", JSON_OBJECT);
    json_bool(json, "made_up", sheet->owned != NULL);
    json_open(json, "values", JSON_OBJECT);
    for (size_t k = 0; k < parsed->parameters.count; k++)
        if (parsed->parameters.at[k].kind != PARAMETER_CASES &&
            !parameter_is_hidden(&parsed->parameters.at[k]))
            json_string(json, parsed->parameters.at[k].name, spell_binding(told->book, sheet->sample, k));
    json_close(json);
    write_list(told, "letters", sheet->letters.at, sheet->letters.count, json);
    json_string(json, "combine", names[sheet->combine]);
    json_string(json, "answer",
                sheet_result(sheet, sheet->scratch) ? phrase_fraction(told->book, sheet->scratch) : NULL);
    json_open(json, "entries", JSON_TABLE);
    for (size_t k = 0; k < sheet->count; k++)
        write_entry(told, worked, k, json);
    json_close(json);
    json_close(json);
}

static void write_topic(const lesson *told, const char *key, topic subject, json_writer *json) {
    write_list(told, key, told->topics[subject].at, told->topics[subject].count, json);
}

static void write_shortcut(const lesson *told, json_writer *json) {
    if (!told->shortcut) {
        json_string(json, "shortcut", NULL);
        return;
    }
    json_open(json, "shortcut", JSON_OBJECT);
    json_string(json, "name", told->shortcut);
    write_topic(told, "why", TOPIC_SHORTCUT, json);
    write_topic(told, "equations", TOPIC_SHORTCUT_EQUATIONS, json);
    write_topic(told, "example", TOPIC_SHORTCUT_WORKED, json);
    write_topic(told, "cost", TOPIC_SHORTCUT_COST, json);
    write_table(told, &told->shortcut_worked.table, json);
    write_worked(told, &told->shortcut_worked, json);
    json_close(json);
}

/* Avoids printf's fractions, whose decimal point follows the caller's locale. */
static void write_estimate(const char *key, double amount, json_writer *json) {
    int exponent = amount > 0 && isfinite(amount) ? (int)floor(log10(amount)) - 2 : 0;
    if (!isfinite(amount))
        json_string(json, key, NULL);
    else if (exponent < 13 && (amount >= 100 || amount == floor(amount)))
        text_format(json_value(json, key), "%.0f", amount);
    else
        text_format(json_value(json, key), "%.0fe%d", amount / pow(10, exponent), exponent);
}

static void write_method(const lesson *told, json_writer *json) {
    if (!told->plan.applies) {
        json_string(json, "method", NULL);
        return;
    }
    json_open(json, "method", JSON_OBJECT);
    json_string(json, "name", count_method_name(told->plan.method));
    write_estimate("states", told->plan.states, json);
    write_estimate("seconds", told->plan.seconds, json);
    write_estimate("bytes", told->plan.bytes, json);
    json_bool(json, "at_least", told->plan.at_least);
    json_close(json);
}

void lesson_write_json(const lesson *told) {
    json_writer json = {.out = told->out};
    json_open(&json, NULL, JSON_PAGE_OBJECT);
    json_string(&json, "model", told->name);
    json_string(&json, "modulus", told->modulus);
    for (topic subject = 0; subject < TOPIC_COUNT; subject++)
        if (keys[subject])
            write_topic(told, keys[subject], subject, &json);
    write_machine(told, &json);
    write_table(told, &told->worked.table, &json);
    write_worked(told, &told->worked, &json);
    write_shortcut(told, &json);
    write_topic(told, "method_notes", TOPIC_METHOD, &json);
    write_method(told, &json);
    json_close(&json);
}

/* Graphviz reads escapes and character entities in a label. It does not wrap one. */
static const char *dot_text(const lesson *told, const char *words) {
    enum { LINE = 28, LONGEST = 400 };
    text made = {.ctx = told->ctx};
    size_t column = 0;
    for (const char *at = words; *at; at++, column++) {
        if (made.count > LONGEST && (*at & 0xC0) != 0x80) {
            text_add(&made, "...");
            break;
        }
        bool breaks = *at == ' ' && column >= LINE;
        column = breaks ? 0 : column;
        if (breaks || *at == '&')
            text_add(&made, breaks ? "\\n" : "&amp;");
        else
            text_format(&made, "%s%c", *at == '"' || *at == '\\' ? "\\" : "", *at);
    }
    return phrase_take(told->book, &made);
}

static bool is_left_out(const lesson *told, const char *name) {
    for (size_t k = MOST_DRAWN_STATES; k < told->states.count; k++)
        if (strcmp(told->states.at[k].words.name, name) == 0)
            return true;
    return false;
}

static bool is_nonzero(const char *decimal) {
    return decimal && strcmp(decimal, "0") != 0;
}

/* Both return whether nothing was left out. */
static bool draw_entries(const lesson *told, const worksheet *sheet) {
    size_t shown = MIN(sheet->count, (size_t)MOST_DRAWN_ENTRIES), drawn = 0;
    for (size_t k = 0; k < shown; k++)
        text_format(told->out, "  e%zu [label=\"%s\\n%s\"%s];\n", k, dot_text(told, sheet->entries[k].name),
                    sheet->entries[k].terms ? phrase_fraction(told->book, sheet->entries[k].value) : "-",
                    k == sheet->answer ? ", peripheries=2" : "");
    for (size_t k = 0; k < sheet->terms.count; k++) {
        const sheet_term *term = &sheet->terms.at[k];
        for (size_t factor = 0; factor < term->count; factor++)
            if (term->to < shown && term->from[factor] < shown && drawn++ < MOST_DRAWN_EDGES)
                text_format(told->out, "  e%" PRIu32 " -> e%" PRIu32 " [label=\"%s\"];\n", term->from[factor],
                            term->to, dot_text(told, term->by));
    }
    return !sheet->cut && shown == sheet->count && drawn <= MOST_DRAWN_EDGES;
}

static bool draw_states(const lesson *told) {
    for (size_t k = 0; k < MIN(told->states.count, (size_t)MOST_DRAWN_STATES); k++) {
        const lesson_state *state = &told->states.at[k];
        const char *name = dot_text(told, state->words.name);
        text_format(told->out, "  \"%s\" [label=\"%s\\n%s\"%s];\n", name, name,
                    dot_text(told, state->words.meaning), is_nonzero(state->finish) ? ", peripheries=2" : "");
        if (is_nonzero(state->base))
            text_format(told->out, "  \"base %s\" [shape=plain, label=\"%s\"];\n  \"base %s\" -> \"%s\";\n",
                        name, dot_text(told, state->base), name, name);
    }
    size_t drawn = 0;
    for (size_t k = 0; k < told->transitions.count && drawn < MOST_DRAWN_EDGES; k++) {
        const lesson_transition *step = &told->transitions.at[k];
        if (is_left_out(told, step->from) || is_left_out(told, step->to))
            continue;
        text_format(told->out, "  \"%s\" -> \"%s\" [label=\"%s\"];\n", dot_text(told, step->from),
                    dot_text(told, step->to), dot_text(told, step->choices));
        drawn++;
    }
    return told->complete && drawn == told->transitions.count && told->states.count <= MOST_DRAWN_STATES;
}

void lesson_write_dot(const lesson *told) {
    text_add(told->out, "digraph states {\n  rankdir=LR;\n  node [shape=box, style=rounded];\n");
    bool whole = told->worked.sheet ? draw_entries(told, told->worked.sheet) : draw_states(told);
    text_format(told->out, "  label=\"%s%s\";\n}\n", dot_text(told, told->title),
                whole ? "" : "\\n(too large to draw whole: these are the first states)");
}
