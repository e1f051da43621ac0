/* Edge lists. They have no standard, so this file finds the separator and the header, and refuses what could
 * be read in two ways. */
#include "input/graph/reader.h"

#include <inttypes.h>
#include <string.h>

enum { SAMPLED_LINES = 200, MOST_TITLES = 5 };

/* Whether two integers begin it, with only spaces between. */
static bool begins_with_two_integers(field found) {
    size_t first = strspn(found.at, "0123456789"), gap = strspn(found.at + first, " ");
    size_t end = first + gap + strspn(found.at + first + gap, "0123456789");
    return first && end > first + gap && end <= found.size &&
           (end == found.size || strchr(" \t,;", found.at[end]));
}

static bool parts_line(graph_reader *r, char separator) {
    r->separator = separator;
    return graph_split(r) && r->fields.count >= 2 && !r->open_quote;
}

/* Each of the first lines votes for the separators that part it. */
static bool find_separator(graph_reader *r, const char *first) {
    static const char choices[] = "\t;, ";
    enum { SPACES = sizeof choices - 2 };
    size_t votes[SPACES + 1] = {0}, best = 0;
    r->next = first;
    for (size_t voters = 0; voters < SAMPLED_LINES && graph_next_line(r);) {
        bool parted = false;
        for (size_t k = 0; k < SPACES && !begins_with_two_integers(r->line); k++)
            if (memchr(r->line.at, choices[k], r->line.size) && parts_line(r, choices[k])) {
                parted = true;
                votes[k]++;
            }
        if (!parted && parts_line(r, ' ')) {
            votes[SPACES]++;
            parted = true;
        }
        voters += parted || r->fields.count;
    }
    for (size_t k = 1; k <= SPACES; k++)
        best = votes[k] > votes[best] ? k : best;
    /* Commas and semicolons outvote spaces, which may be those in the names of lone vertices. */
    if (best == SPACES && (votes[1] || votes[2]) && !votes[0])
        best = votes[1] >= votes[2] ? 1 : 2;
    r->separator = choices[best];
    return context_ok(r->ctx);
}

static const char *separator_name(char separator) {
    return separator == '\t'  ? "tabs"
           : separator == ';' ? "semicolons"
           : separator == ',' ? "commas"
                              : "spaces";
}

static bool check_name(graph_reader *r, field name) {
    if (!name.size)
        return graph_fail(r, name,
                          "a name is missing here\nthe first two columns are the ends of an edge; remove any "
                          "column of row numbers");
    if (name.quoted)
        return true;
    bool bracketed = *name.at == '(' && name.at[name.size - 1] == ')';
    bool doubtful = r->separator == ' ' || r->fields.count == 1;
    for (const char *at = name.at; at < name.at + name.size; at++) {
        if (*at == '#' || *at == '%')
            return graph_fail(r, name,
                              "this `%c` may begin a comment, or belong to the name\n"
                              "put such a name in double quotes, and spaces round the `%c` of a comment",
                              *at, *at);
        if (*at == '\t' || ((*at == ',' || *at == ';') && doubtful && !bracketed))
            return graph_fail(r, name,
                              "this line has %s, but the others are parted by %s\n"
                              "use one separator, and put a name that holds another in double quotes",
                              separator_name(*at), separator_name(r->separator));
    }
    if (begins_with_two_integers(name))
        return graph_fail(r, name,
                          "this may be one name or two, as other lines are parted by %s\n"
                          "use one separator, and put a name that holds a space in double quotes",
                          separator_name(r->separator));
    bool arrow = strspn(name.at, "-<>=") >= name.size && name.at != r->fields.at[0].at && r->fields.count > 2;
    return !arrow ||
           graph_fail(r, name, "an edge list has no `%.*s` between the names\nremove it", FIELD_TEXT(name));
}

static bool take_line(graph_reader *r) {
    if (r->separator == '\t' && begins_with_two_integers(r->line)) {
        parts_line(r, ' ');
        r->separator = '\t';
    }
    if (r->open_quote)
        return graph_fail(r, ((field){r->open_quote, 1, false}),
                          "this quote is not closed at the end of its field\n"
                          "a quoted name stays on one line, and a quote inside it is doubled");
    int64_t ends[2] = {0, 0};
    for (size_t k = 0; k < MIN(r->fields.count, 2); k++)
        if (!check_name(r, r->fields.at[k]) || !graph_take_name(r, r->fields.at[k], &ends[k]))
            return false;
    return r->fields.count == 1 ? LIST_PUSH(r->ctx, &r->lone, (lone_vertex){ends[0], r->rows})
                                : graph_add_row(r, ends[0], ends[1], 2);
}

/* A line that is the same as `header` is passed over, as when files have been joined. */
static bool take_lines(graph_reader *r, const char *first, field header) {
    r->next = first;
    while (graph_add_plain_rows(r, (edge_line){.separator = r->separator, .most = INT64_MAX}, SIZE_MAX) &&
           graph_next_fields(r))
        if ((r->line.size != header.size || memcmp(r->line.at, header.at, header.size) != 0) && !take_line(r))
            return false;
    return context_ok(r->ctx);
}

/* Whether the name is one of the words, or begins with one and goes on as `source_id` or `FromNode` does. */
static bool is_titled(field name, const char *const *words) {
    static const char *const endings[] = {"",        "id",     "node", "nodeid", "node_id",
                                          "node id", "vertex", "name", "label"};
    for (; *words; words++) {
        if (!field_begins(name, *words))
            continue;
        field rest = {name.at + strlen(*words), name.size - strlen(*words), false};
        size_t joint = rest.size && strchr("_ .-", *rest.at);
        for (size_t k = 0; k < COUNT_OF(endings); k++)
            if (field_is((field){rest.at + joint, rest.size - joint, false}, endings[k]))
                return true;
    }
    return false;
}

static bool titles_source(field name) {
    return is_titled(
        name, (const char *const[]){"source", "src", "from", "origin", "start", "tail", "parent", NULL});
}

static bool titles_target(field name) {
    return is_titled(name, (const char *const[]){"target", "tgt", "trg", "dst", "dest", "destination", "to",
                                                 "end", "head", "child", NULL});
}

/* For names such as `node1` and `node2`, the length of what they share; else 0. */
static size_t shared_stem(field first, field second) {
    size_t stem = first.size - 1;
    if (!first.size || first.size != second.size || memcmp(first.at, second.at, stem) != 0 || !stem)
        return 0;
    bool lettered =
        stem > 1 && (first.at[stem] == 'A' || (first.at[stem] == 'a' && first.at[stem - 1] == '_'));
    return (first.at[stem] == '1' || lettered) && second.at[stem] == first.at[stem] + 1 ? stem : 0;
}

/* What suggests that the first line is a header. */
typedef struct {
    field line, names[2];
    const char *after;
    bool titled;        /* it has words such as `source` and `target` */
    bool titles_number; /* it has a word where the next line has a further integer */
    bool over_integers; /* the next line's names are integers */
    size_t stem;
} header_signs;

static bool check_column_order(graph_reader *r) {
    size_t source_column = 0, target_column = 0;
    for (size_t k = r->fields.count; k > 0; k--) {
        source_column = titles_source(r->fields.at[k - 1]) ? k : source_column;
        target_column = titles_target(r->fields.at[k - 1]) ? k : target_column;
    }
    /* Later columns `start` and `end` are more likely to be times. */
    return !source_column || !target_column || (source_column == 1 && target_column == 2) ||
           (source_column > 2 && field_begins(r->fields.at[source_column - 1], "start")) ||
           graph_fail(r, r->fields.at[source_column - 1],
                      "this header has the ends of an edge in columns %zu and %zu\n"
                      "an edge goes from the first column to the second, so move them there",
                      source_column, target_column);
}

static bool names_are_words(const graph_reader *r) {
    int64_t number;
    return r->fields.count >= 2 && !graph_name_is_integer(r, r->fields.at[0], &number) &&
           !graph_name_is_integer(r, r->fields.at[1], &number);
}

/* Lines of one field above a titled header are its title. */
static bool find_header(graph_reader *r, const char *first, header_signs *signs) {
    size_t titles = 0;
    int64_t number;
    r->next = first;
    while (graph_next_fields(r) && r->fields.count == 1 && titles < MOST_TITLES)
        titles++;
    if (!context_ok(r->ctx) || !names_are_words(r))
        return context_ok(r->ctx);
    if (!check_column_order(r))
        return false;
    *signs = (header_signs){r->line,
                            {r->fields.at[0], r->fields.at[1]},
                            r->next,
                            .titled = titles_source(r->fields.at[0]) && titles_target(r->fields.at[1])};
    const field *third = r->fields.count > 2 && r->fields.at[2].size ? &r->fields.at[2] : NULL;
    bool third_is_word = third && (*third->at | ' ') >= 'a' && (*third->at | ' ') <= 'z';
    if (titles || !graph_next_fields(r) || r->fields.count < 2)
        return context_ok(r->ctx);
    signs->titles_number = third_is_word && r->fields.count > 2 && graph_integer(r, r->fields.at[2], &number);
    signs->over_integers = graph_name_is_integer(r, r->fields.at[0], &number) &&
                           graph_name_is_integer(r, r->fields.at[1], &number);
    signs->stem = shared_stem(signs->names[0], signs->names[1]);
    return true;
}

/* Whether the other lines, which have been read, bear the signs out. */
static bool is_header(const graph_reader *r, const header_signs *signs) {
    if (graph_has_name(r, signs->names[0]) || graph_has_name(r, signs->names[1]))
        return signs->titled && signs->titles_number;
    bool integers = signs->over_integers, stem_alone = signs->stem > 0;
    for (size_t k = 0; k < r->first_mentions.count && (integers || stem_alone); k++) {
        field name = r->first_mentions.at[k];
        int64_t number;
        integers = integers && graph_name_is_integer(r, name, &number);
        stem_alone =
            stem_alone && (name.size <= signs->stem || memcmp(name.at, signs->names[0].at, signs->stem) != 0);
    }
    return signs->titled || signs->titles_number || integers || stem_alone;
}

/* How many vertices the lines after the first one name. */
static int64_t vertices_after_first(const graph_reader *r) {
    const int64_t *first = graph_row(r, 0);
    bool again[2] = {false, first[0] == first[1]};
    for (size_t side = 0; side < 2; side++) {
        for (size_t row = 1; row < r->rows && !again[side]; row++)
            again[side] = graph_row(r, row)[0] == first[side] || graph_row(r, row)[1] == first[side];
        for (size_t k = 0; k < r->lone.count; k++)
            again[side] |= r->lone.at[k].end == first[side];
    }
    return r->edges->graph->vertices - !again[0] - !again[1];
}

static bool check_not_sizes(graph_reader *r, const char *first) {
    int64_t vertices, lines;
    r->next = first;
    if (!graph_next_fields(r) || r->fields.count != 2 || !r->rows ||
        !graph_name_is_integer(r, r->fields.at[0], &vertices) ||
        !graph_name_is_integer(r, r->fields.at[1], &lines) ||
        lines != (int64_t)(r->rows + r->lone.count) - 1 || vertices_after_first(r) > vertices)
        return context_ok(r->ctx);
    return graph_fail(r, r->line,
                      "this line may be an edge, or say that there are %" PRId64 " vertices and %" PRId64
                      " edge%s\n"
                      "if it is an edge, put the header `source%ctarget` above it; if it is the sizes, write "
                      "`p tw %" PRId64 " %" PRId64 "`, or read the file with `input n, m, road[m, 2]`",
                      vertices, lines, plural(lines), r->separator, vertices, lines);
}

bool graph_read_edge_list(graph_reader *r) {
    const char *first = r->line.at;
    header_signs signs = {0};
    if (!find_separator(r, first) || !find_header(r, first, &signs))
        return false;
    bool header = signs.titled || signs.titles_number || signs.over_integers || signs.stem;
    if (header && !take_lines(r, signs.after, signs.titled ? signs.line : (field){.at = first}))
        return false;
    header = header && is_header(r, &signs);
    if (signs.titled && !header)
        return graph_fail(r, signs.line,
                          "this line may be a header or an edge, as later lines have these names too\n"
                          "if it is a header, put a `#` before it; if it is an edge, move it down");
    if (!header) {
        graph_clear(r);
        r->edges->graph->gaps.count = 0;
    }
    if (!header && !take_lines(r, first, (field){.at = first}))
        return false;
    if (!graph_number_vertices(r) || (!header && !check_not_sizes(r, first)))
        return false;
    if (!r->rows && r->lone.count > 1 && !r->in->rehearsal)
        warn_at(r->ctx, graph_mark(r, (field){.at = first}, &(input_mark){0}),
                "this graph has no edges: each line is the name of one vertex\n"
                "the ends of an edge are parted by a tab, a comma, a semicolon or spaces");
    return true;
}
