/* A lesson for other programs: JSON, and a graph for Graphviz. */
#include "explain/lesson.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MOST_DRAWN_STATES = 24, MOST_DRAWN_EDGES = 200 };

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
};

static void write_string(const lesson *told, const char *before, const char *words, text *out) {
    text_add(out, before);
    const char *plain = words ? lesson_plain(told, words) : NULL;
    if (plain)
        text_json_string(out, plain, strlen(plain));
    else
        text_add(out, "null");
}

static void write_strings(const lesson *told, const char *const *items, size_t count, text *out) {
    text_add(out, "[");
    for (size_t k = 0; k < count; k++)
        write_string(told, k ? ", " : "", items[k], out);
    text_add(out, "]");
}

static void write_machine(const lesson *told, text *out) {
    text_format(out,
                ",\n  \"complete\": %s,\n  \"base_row\": %" PRId64 ",\n  \"tail\": %" PRId64
                ",\n  \"states\": [",
                told->complete ? "true" : "false", told->base_row, told->tail);
    for (size_t k = 0; k < told->states.count; k++) {
        const lesson_state *state = &told->states.at[k];
        write_string(told, k ? ",\n    {\"name\": " : "\n    {\"name\": ", state->words.name, out);
        write_string(told, ", \"meaning\": ", state->words.meaning, out);
        write_string(told, ", \"example\": ", state->words.example, out);
        write_string(told, ", \"base\": ", state->base, out);
        write_string(told, ", \"finish\": ", state->finish, out);
        write_string(told, ", \"equals\": ", state->twin, out);
        text_add(out, "}");
    }
    text_add(out, "],\n  \"transitions\": [");
    for (size_t k = 0; k < told->transitions.count; k++) {
        const lesson_transition *step = &told->transitions.at[k];
        write_string(told, k ? ",\n    {\"from\": " : "\n    {\"from\": ", step->from, out);
        write_string(told, ", \"to\": ", step->to, out);
        write_string(told, ", \"by\": ", step->choices, out);
        text_format(out, ", \"ways\": %" PRIu64 "}", step->ways);
    }
    text_add(out, "]");
}

/* Without printf's fractions, whose decimal point follows the caller's locale. */
static void write_estimate(const char *key, double amount, text *out) {
    int exponent = amount > 0 && isfinite(amount) ? (int)floor(log10(amount)) - 2 : 0;
    if (!isfinite(amount))
        text_format(out, ", \"%s\": null", key);
    else if (exponent < 13 && (amount >= 100 || amount == floor(amount)))
        text_format(out, ", \"%s\": %.0f", key, amount);
    else
        text_format(out, ", \"%s\": %.0fe%d", key, amount / pow(10, exponent), exponent);
}

void lesson_write_json(const lesson *told, text *out) {
    write_string(told, "{\n  \"model\": ", told->name, out);
    write_string(told, ",\n  \"modulus\": ", told->modulus, out);
    for (topic subject = 0; subject < TOPIC_COUNT; subject++)
        if (keys[subject]) {
            text_format(out, ",\n  \"%s\": ", keys[subject]);
            write_strings(told, told->topics[subject].at, told->topics[subject].count, out);
        }
    write_machine(told, out);
    size_t columns = told->table.heads.count;
    text_add(out, ",\n  \"table\": {\"columns\": ");
    write_strings(told, told->table.heads.at, columns, out);
    text_add(out, ", \"rows\": [");
    for (size_t at = 0; columns && at + columns <= told->table.cells.count; at += columns) {
        text_add(out, at ? ",\n    " : "\n    ");
        write_strings(told, told->table.cells.at + at, columns, out);
    }
    text_add(out, "]},\n  \"method\": ");
    if (told->plan.applies) {
        write_string(told, "{\"name\": ", count_method_name(told->plan.method), out);
        write_estimate("states", told->plan.states, out);
        write_estimate("seconds", told->plan.seconds, out);
        write_estimate("bytes", told->plan.bytes, out);
        text_format(out, ", \"at_least\": %s", told->plan.at_least ? "true" : "false");
    }
    text_add(out, told->plan.applies ? "}\n}\n" : "null\n}\n");
}

/* Graphviz reads escapes and character entities in a label. It does not wrap one. */
static const char *dot_text(const lesson *told, const char *words) {
    enum { LINE = 28, LONGEST = 400 };
    text made = {.ctx = told->ctx};
    size_t column = 0;
    for (const char *at = lesson_plain(told, words); *at; at++, column++) {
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

void lesson_write_dot(const lesson *told, text *out) {
    text_add(out, "digraph states {\n  rankdir=LR;\n  node [shape=box, style=rounded];\n");
    for (size_t k = 0; k < MIN(told->states.count, (size_t)MOST_DRAWN_STATES); k++) {
        const lesson_state *state = &told->states.at[k];
        const char *name = dot_text(told, state->words.name);
        text_format(out, "  \"%s\" [label=\"%s\\n%s\"%s];\n", name, name,
                    dot_text(told, state->words.meaning), is_nonzero(state->finish) ? ", peripheries=2" : "");
        if (is_nonzero(state->base))
            text_format(out, "  \"base %s\" [shape=plain, label=\"%s\"];\n  \"base %s\" -> \"%s\";\n", name,
                        dot_text(told, state->base), name, name);
    }
    size_t drawn = 0;
    for (size_t k = 0; k < told->transitions.count && drawn < MOST_DRAWN_EDGES; k++) {
        const lesson_transition *step = &told->transitions.at[k];
        if (is_left_out(told, step->from) || is_left_out(told, step->to))
            continue;
        text_format(out, "  \"%s\" -> \"%s\" [label=\"%s\"];\n", dot_text(told, step->from),
                    dot_text(told, step->to), dot_text(told, step->choices));
        drawn++;
    }
    bool whole =
        told->complete && drawn == told->transitions.count && told->states.count <= MOST_DRAWN_STATES;
    text_format(out, "  label=\"%s%s\";\n}\n", dot_text(told, told->title),
                whole ? "" : "\\n(too large to draw whole: these are the first states)");
}
