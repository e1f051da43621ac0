/* Edge lists. They have no standard, so this file finds the separator and the header, and refuses what could
 * be read in two ways. */
#include "input/graph/reader.h"

#include <inttypes.h>
#include <string.h>

enum { SAMPLED_LINES = 200, MOST_TITLES = 5 };

/* Gives `at` itself if no integer begins there. */
static const char *after_integer(const char *at) {
    const char *digits = at + (*at == '-'), *end = digits;
    while (*end >= '0' && *end <= '9')
        end++;
    return end > digits ? end : at;
}

/* Whether two integers begin it, with only spaces between. */
static bool begins_with_two_integers(field found) {
    const char *gap = after_integer(found.at), *limit = found.at + found.size;
    if (gap == found.at || *gap != ' ')
        return false;
    const char *second = gap + strspn(gap, " "), *end = after_integer(second);
    return end > second && (end == limit || (end < limit && strchr(" \t,;", *end)));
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
        const char *attributes = memmem(r->line.at, r->line.size, " {", 2);
        r->line.size = attributes ? (size_t)(attributes - r->line.at) : r->line.size;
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
    r->separator = choices[best];
    return context_ok(r->ctx);
}

static const char *separator_name(char separator) {
    return separator == '\t'  ? "tabs"
           : separator == ';' ? "semicolons"
           : separator == ',' ? "commas"
                              : "spaces";
}

static bool refuse_mixture(graph_reader *r, field where, char found) {
    return graph_fail(r, where,
                      "this line has %s, but the others are parted by %s\n"
                      "use one separator, and put a name that holds another in double quotes",
                      separator_name(found), separator_name(r->separator));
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
            return refuse_mixture(r, name, *at);
    }
    if (begins_with_two_integers(name))
        return refuse_mixture(r, name, ' ');
    bool arrow = name.size <= 3 && strspn(name.at, "-<>=") >= name.size && name.at != r->fields.at[0].at &&
                 r->fields.count > 2;
    return !arrow ||
           graph_fail(r, name, "an edge list has no `%.*s` between the names\nremove it", FIELD_TEXT(name));
}

/* Among lines that are parted by spaces, `New York,Los Angeles` has two readings. */
static bool check_spaced_line(graph_reader *r) {
    const field *parts = r->fields.at;
    bool tabs = false, spaces = false;
    char other = 0;
    for (size_t k = 1; k < r->fields.count && *parts[k].at != '{'; k++) {
        char gap = parts[k].at[parts[k].quoted ? -2 : -1];
        tabs |= gap == '\t';
        spaces |= gap == ' ';
        for (size_t at = 0; k >= 2 && !parts[k].quoted && at < parts[k].size; at++)
            other = (char)(strchr(",;", parts[k].at[at]) ? parts[k].at[at] : other);
    }
    return !(other || (tabs && spaces)) || begins_with_two_integers(r->line) ||
           refuse_mixture(r, r->line, (char)(other ? other : '\t'));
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
    if (r->separator == ' ' && !check_spaced_line(r))
        return false;
    return r->fields.count == 1
               ? LIST_PUSH(r->ctx, &r->lone, (lone_vertex){ends[0], r->rows, r->fields.at[0]})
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

/* `N M`, or a matrix's `N N M`. */
static bool check_not_sizes(graph_reader *r, const char *first) {
    int64_t sizes[3];
    r->next = first;
    if (!graph_next_fields(r) || r->fields.count < 2 || r->fields.count > COUNT_OF(sizes))
        return context_ok(r->ctx);
    for (size_t k = 0; k < r->fields.count; k++)
        if (!graph_name_is_integer(r, r->fields.at[k], &sizes[k]))
            return true;
    int64_t vertices = sizes[0], lines = sizes[r->fields.count - 1];
    if (!r->rows || sizes[r->fields.count - 2] != vertices ||
        lines != (int64_t)(r->rows + r->lone.count) - 1 || vertices_after_first(r) > vertices)
        return true;
    return graph_fail(r, r->line,
                      "this line may be an edge, or say that there are %" PRId64 " vertices and %" PRId64
                      " edge%s\n"
                      "if it is an edge, put the header `source%ctarget` above it; if it is the sizes, write "
                      "`p tw %" PRId64 " %" PRId64 "`, or read the file with `input n, m, road[m, 2]`",
                      vertices, lines, plural(lines), r->separator, vertices, lines);
}

/* Among lines that are parted otherwise, `a b` is rather an edge than a lone vertex if both are vertices. */
static bool check_lone_names(graph_reader *r) {
    for (size_t k = 0; k < r->lone.count; k++) {
        field name = r->lone.at[k].name;
        const char *space = name.quoted ? NULL : memchr(name.at, ' ', name.size);
        if (space && graph_has_name(r, (field){name.at, (size_t)(space - name.at), false}) &&
            graph_has_name(r, (field){space + 1, name.size - (size_t)(space + 1 - name.at), false}))
            return refuse_mixture(r, name, ' ');
    }
    return true;
}

/* Whether the first line is a phrase by itself, or a word above integers, that no other line names. */
static bool may_have_title(const graph_reader *r, const char *first) {
    const field *name = r->first_mentions.at;
    if (!r->lone.count || r->lone.at->rows_before || !name || name->at >= first + strcspn(first, "\r\n") ||
        (r->first_mentions.count > 1 && !memchr(name->at, ' ', name->size)))
        return false;
    for (size_t row = 0; row < r->rows; row++)
        if (graph_row(r, row)[0] == r->lone.at->end || graph_row(r, row)[1] == r->lone.at->end)
            return false;
    return true;
}

static bool warn_of_slips(graph_reader *r, const char *first) {
    field pair[2] = {{0}};
    input_mark mark;
    if (!r->ctx->on_warning || r->in->rehearsal)
        return true;
    if (!r->rows && r->lone.count > 1)
        warn_at(r->ctx, graph_mark(r, (field){.at = first}, &mark),
                "this graph has no edges: each line is the name of one vertex\n"
                "the ends of an edge are parted by a tab, a comma, a semicolon or spaces");
    else if (r->rows && may_have_title(r, first))
        warn_at(r->ctx, graph_mark(r, r->first_mentions.at[0], &mark),
                "this is read as a vertex without edges\nif it is a title, put a `#` before it");
    else if (graph_find_lookalikes(r, pair))
        warn_at(r->ctx, graph_mark(r, pair[1], &mark),
                "this is read as another vertex than `%.*s`\nif they are one, spell them alike",
                FIELD_TEXT(pair[0]));
    return context_ok(r->ctx);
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
        if (!take_lines(r, first, (field){.at = first}))
            return false;
    }
    return check_lone_names(r) && graph_number_vertices(r) && (header || check_not_sizes(r, first)) &&
           warn_of_slips(r, first);
}
