/* The names of a graph's vertices. They are the numbers 1..N, unless a graph file gave others. */
#include "base/text/suggest.h"
#include "lang/problem/builder.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char NO_BREAK_SPACE[] = "\xC2\xA0";

/* The file that the vertices come from. */
static const graph_file *graph_of(const problem *question) {
    static const graph_file none;
    const model *parsed = question->model;
    bool counted = parsed->rows->kind == EXPR_PARAMETER &&
                   parsed->parameters.at[parsed->rows->index].kind == PARAMETER_VERTICES;
    return counted ? question->bindings[parsed->rows->index - 1].array->graph : &none;
}

static const char *spelled_name(const graph_file *graph, int64_t vertex) {
    return intern_count(&graph->names) ? (const char *)intern_words(&graph->names, (uint32_t)vertex - 1)
                                       : NULL;
}

void problem_name_vertex(const problem *question, int64_t vertex, text *out) {
    const graph_file *graph = graph_of(question);
    const char *name = spelled_name(graph, vertex);
    if (name)
        text_add(out, name);
    else
        text_format(out, "%" PRId64, graph->labels ? graph->labels[vertex - 1] : vertex);
}

void problem_write_vertex(const problem *question, int64_t vertex, text *out) {
    const char *name = spelled_name(graph_of(question), vertex);
    if (!name || !(strpbrk(name, " ,\t\"[]()") || strstr(name, NO_BREAK_SPACE))) {
        problem_name_vertex(question, vertex, out);
        return;
    }
    text_add(out, "\"");
    for (; *name; name++)
        text_bytes(out, *name == '"' ? "\"\"" : name, *name == '"' ? 2 : 1);
    text_add(out, "\"");
}

int64_t problem_find_vertex(const problem *question, const char *name, size_t size) {
    const graph_file *graph = graph_of(question);
    name_key key;
    if (!name_key_set(&key, name, size))
        return 0;
    if (intern_count(&graph->names)) {
        uint32_t id = intern_find(&graph->names, key.words, key.count);
        return id == NO_ID ? 0 : (int64_t)id + 1;
    }
    const char *start = (const char *)key.words, *digits = start + (*start == '-');
    char *end;
    int64_t number = strtoll(start, &end, 10);
    if (*digits < '0' || *digits > '9' || end != start + size)
        return 0;
    if (!graph->labels)
        return number >= 1 && number <= question->vertices ? number : 0;
    const int64_t *found =
        bsearch(&number, graph->labels, (size_t)question->vertices, sizeof number, compare_int64);
    return found ? found - graph->labels + 1 : 0;
}

static void add_character(text *out, value character) {
    char bytes[4];
    text_bytes(out, bytes, utf8_encode((uint32_t)character.number + (character.named ? 0 : '0'), bytes));
}

static bool spell_name(builder *build, const vertex_form *form, text *name) {
    value_list letters = {0};
    const expr *culprit = NULL;
    fault kind = form->word ? problem_input_slice(build->ctx, build->question, form->word, (scope){0}, NULL,
                                                  0, &letters, &culprit)
                            : FAULT_NONE;
    for (size_t k = 0; k < letters.count; k++)
        add_character(name, letters.at[k]);
    for (size_t k = 0; k < form->spelled.count; k++)
        add_character(name, value_of_character(form->spelled.codes[k]));
    LIST_FREE(build->ctx, &letters);
    return kind == FAULT_NONE ? context_ok(build->ctx)
                              : problem_fail(build->ctx, build->question, kind, culprit);
}

static bool refuse_name(builder *build, span where, const text *name) {
    enum { MOST_OFFERED = 100000, MOST_SHOWN = 3 };
    const problem *question = build->question;
    const graph_file *graph = graph_of(question);
    suggestion near = suggest_begin(text_string(name), name->count);
    for (size_t k = 0; k < MIN(intern_count(&graph->names), (size_t)MOST_OFFERED); k++)
        suggest_offer(&near, spelled_name(graph, (int64_t)k + 1));
    text hint = {.ctx = build->ctx};
    text_add(&hint, question->vertices ? "the vertices are called " : "the graph has no vertices");
    for (int64_t vertex = 1; vertex <= question->vertices; vertex++) {
        text_add(&hint, vertex > 1 ? ", " : "");
        if (vertex == MOST_SHOWN && vertex < question->vertices) {
            text_add(&hint, "..., ");
            vertex = question->vertices;
        }
        problem_write_vertex(question, vertex, &hint);
    }
    fail_at(build->ctx, WAYS_INVALID, where, "there is no vertex called `%.200s`\n%s", text_string(name),
            suggest_hint(&near, text_string(&hint)));
    text_free(&hint);
    return false;
}

static bool find_named(builder *build, const vertex_form *form) {
    text name = {.ctx = build->ctx};
    bool spelled = spell_name(build, form, &name);
    int64_t vertex = spelled ? problem_find_vertex(build->question, text_string(&name), name.count) : 0;
    if (spelled && !vertex)
        refuse_name(build, form->number->where, &name);
    text_free(&name);
    build->question->bindings[form->number->index] = (binding){.given = true, .number = vertex};
    return vertex != 0;
}

/* Among the names 0..9, `at 3` could mean the third vertex or the one that is called 3. */
static bool refuse_bare_integer(builder *build, const expr *node) {
    if (node->kind == EXPR_PARAMETER)
        return fail_at(build->ctx, WAYS_INVALID, node->where,
                       "`" SPAN_FORMAT
                       "` could be a vertex's name or its number, as the names are not 1..%" PRId64
                       "\nfor the name, declare `input " SPAN_FORMAT
                       " as text`; for the number, write `where v == " SPAN_FORMAT "`",
                       SPAN_TEXT(node->where), build->question->vertices, SPAN_TEXT(node->where),
                       SPAN_TEXT(node->where));
    return fail_at(build->ctx, WAYS_INVALID, node->where,
                   "this could be a vertex's name or its number, as the names are not 1..%" PRId64
                   "\nfor the name, write \"%" PRId64 "\"; for the number, `where v == %" PRId64 "`",
                   build->question->vertices, node->constant.number, node->constant.number);
}

bool pick_vertices(builder *build) {
    const model *parsed = build->question->model;
    for (size_t k = 0; k < parsed->picked_vertices.count; k++) {
        const vertex_form *form = &parsed->picked_vertices.at[k];
        const expr *node = form->number;
        bool bare = node->kind == EXPR_VALUE;
        if (node->kind == EXPR_PARAMETER) {
            if (parsed->parameters.at[node->index].kind == PARAMETER_VERTEX && !find_named(build, form))
                return false;
            bare = !parameter_is_hidden(&parsed->parameters.at[node->index]);
        }
        if (bare && graph_of(build->question)->other_integers)
            return refuse_bare_integer(build, node);
    }
    return true;
}
