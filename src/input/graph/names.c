/* Numbers the vertices of an edge list: in the order of their names if all are integers, and else in that of
 * their first mention. */
#include "input/graph/reader.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PLAIN_DIGITS = 18, ROWS_BETWEEN_POLLS = 1 << 16 };

static bool is_plain_integer(field name, int64_t *number) {
    bool negative = name.size && *name.at == '-';
    field digits = {name.at + negative, name.size - negative, false};
    if (digits.size > PLAIN_DIGITS || !field_is_digits(digits) || (*digits.at == '0' && name.size > 1))
        return false;
    *number = 0;
    for (size_t k = 0; k < digits.size; k++)
        *number = 10 * *number + (negative ? '0' - digits.at[k] : digits.at[k] - '0');
    return true;
}

/* Programs write `007` and `7.0`, but `1_2` and `1e3` are rather codes. */
bool graph_name_is_integer(const graph_reader *r, field name, int64_t *number) {
    const char *allowed = memchr(name.at, '.', name.size) ? "+-0123456789.eE" : "+-0123456789";
    return strspn(name.at, allowed) >= name.size && graph_integer(r, name, number);
}

static bool spell_key(field name, name_key *key) {
    char bytes[LONGEST_VERTEX_NAME];
    size_t size = 0, k = 0;
    if (!name.quoted)
        return name_key_set(key, name.at, name.size);
    for (; k < name.size && size < sizeof bytes; k += name.at[k] == '"' ? 2 : 1)
        bytes[size++] = name.at[k];
    return k >= name.size && name_key_set(key, bytes, size);
}

bool graph_take_name(graph_reader *r, field name, int64_t *end) {
    name_key key;
    if (is_plain_integer(name, end))
        return true;
    if (!spell_key(name, &key))
        return graph_fail(r, name,
                          "this name has more than %d bytes\nan edge list has two names on each line",
                          LONGEST_VERTEX_NAME);
    uint32_t id = intern_add(r->ctx, &r->spellings, key.words, key.count);
    *end = FIRST_SPELLED + id;
    return id != NO_ID && (id < r->first_mentions.count ||
                           (graph_check_text(r, name) && LIST_PUSH(r->ctx, &r->first_mentions, name)));
}

/* Without what a typist may vary: case, wide letters and a final full stop. */
static size_t fold_name(field name, char *folded) {
    enum { FIRST_WIDE = 0xFF01, LAST_WIDE = 0xFF5E };
    size_t size = 0;
    for (size_t at = 0; at < name.size;) {
        uint32_t code;
        at += utf8_decode(name.at + at, name.size - at, &code);
        code -= code >= FIRST_WIDE && code <= LAST_WIDE ? FIRST_WIDE - '!' : 0;
        size += utf8_encode(code >= 'A' && code <= 'Z' ? code | ' ' : code, folded + size);
    }
    return size - (folded[size - 1] == '.');
}

bool graph_find_lookalikes(graph_reader *r, field pair[2]) {
    enum { SHORTEST = 4 }; /* `a` and `A` are meant to differ */
    intern_table folds = {0};
    word_list firsts = {0};
    for (uint32_t id = 0; id < r->first_mentions.count && !pair[0].at && context_ok(r->ctx); id++) {
        char folded[2 * LONGEST_VERTEX_NAME];
        name_key key;
        field name = r->first_mentions.at[id];
        if (name.size < SHORTEST || !name_key_set(&key, folded, fold_name(name, folded)))
            continue;
        uint32_t fold = intern_add(r->ctx, &folds, key.words, key.count);
        if (fold < firsts.count) {
            pair[0] = r->first_mentions.at[firsts.at[fold]];
            pair[1] = name;
        } else {
            (void)LIST_PUSH(r->ctx, &firsts, id);
        }
    }
    intern_free(r->ctx, &folds);
    LIST_FREE(r->ctx, &firsts);
    return pair[0].at != NULL;
}

bool graph_has_name(const graph_reader *r, field name) {
    name_key key;
    return spell_key(name, &key) && intern_find(&r->spellings, key.words, key.count) != NO_ID;
}

typedef bool end_visitor(void *job, int64_t *end);

/* In the order of the file. It is inlined, so that the visitor is too. */
__attribute__((always_inline)) static inline bool visit_ends(graph_reader *r, end_visitor *visit, void *job) {
    const graph_reader table = *r; /* which no store of the visitor can change */
    for (size_t row = 0, lone = 0;; row++) {
        for (; lone < table.lone.count && table.lone.at[lone].rows_before == row; lone++)
            if (!visit(job, &table.lone.at[lone].end))
                return false;
        if (row == table.rows)
            return true;
        int64_t *ends = graph_row(&table, row);
        if (!visit(job, ends) || !visit(job, ends + 1) ||
            ((row + 1) % ROWS_BETWEEN_POLLS == 0 && !context_poll(r->ctx, "numbering the vertices", -1)))
            return false;
    }
}

/* Integers that lie close together index a table. */
typedef struct {
    int64_t least, most;
    uint32_t *vertices;
} name_range;

static bool widen_range(void *job, int64_t *end) { /* NOLINT(readability-non-const-parameter) */
    name_range *range = job;
    range->least = MIN(range->least, *end);
    range->most = MAX(range->most, *end);
    return true;
}

static bool mark_in_range(void *job, int64_t *end) { /* NOLINT(readability-non-const-parameter) */
    const name_range *range = job;
    range->vertices[*end - range->least] = 1;
    return true;
}

static bool renumber(void *job, int64_t *end) {
    const name_range *range = job;
    *end = range->vertices[*end - range->least];
    return true;
}

static bool number_in_range(graph_reader *r, name_range range) {
    graph_file *graph = r->edges->graph;
    size_t size = (size_t)(range.most - range.least) + 1;
    bool ok = (range.vertices = memory_new(r->ctx, size, sizeof *range.vertices)) &&
              visit_ends(r, mark_in_range, &range);
    for (size_t k = 0; ok && k < size; k++)
        graph->vertices += range.vertices[k];
    graph->other_integers = range.least != 1 || range.most != graph->vertices;
    if (ok && graph->other_integers) {
        ok = (graph->labels = memory_new(r->ctx, (size_t)graph->vertices, sizeof *graph->labels)) != NULL;
        for (size_t k = 0, vertex = 0; ok && k < size; k++)
            if (range.vertices[k]) {
                graph->labels[vertex++] = range.least + (int64_t)k;
                range.vertices[k] = (uint32_t)vertex;
            }
        ok = ok && visit_ends(r, renumber, &range);
    }
    memory_free(r->ctx, range.vertices);
    return ok;
}

/* Any other names are first numbered from 0 as they come. */
typedef struct {
    int64_t integer, end;
    uint32_t id;
} mention;

typedef struct {
    graph_reader *reader;
    intern_table integers;
    word_list ids[2]; /* by the id of an integer, and by that of a spelling */
    LIST(mention) firsts;
    bool all_integers;
} mention_list;

static bool number_mention(void *job, int64_t *end) {
    mention_list *seen = job;
    graph_reader *r = seen->reader;
    mention next = {*end, *end, (uint32_t)seen->firsts.count};
    bool spelled = *end >= FIRST_SPELLED;
    uint32_t key[] = {(uint32_t)*end, (uint32_t)(*end >> 32)};
    uint32_t known = spelled ? key[0] : intern_add(r->ctx, &seen->integers, key, COUNT_OF(key));
    word_list *ids = &seen->ids[spelled];
    if (known < ids->count) {
        *end = ids->at[known];
        return true;
    }
    *end = next.id;
    if (spelled && seen->all_integers)
        seen->all_integers = graph_name_is_integer(r, r->first_mentions.at[known], &next.integer);
    return known != NO_ID && LIST_PUSH(r->ctx, ids, next.id) && LIST_PUSH(r->ctx, &seen->firsts, next);
}

static int compare_mentions(const void *left, const void *right) {
    const mention *a = left, *b = right;
    return a->integer != b->integer ? (a->integer > b->integer) - (a->integer < b->integer)
                                    : (a->end > b->end) - (a->end < b->end);
}

static bool sort_by_name(graph_reader *r, mention *firsts, size_t count) {
    qsort(firsts, count, sizeof *firsts, compare_mentions);
    for (size_t k = 1; k < count; k++)
        if (firsts[k].integer == firsts[k - 1].integer)
            return graph_fail(r, r->first_mentions.at[firsts[k].end - FIRST_SPELLED],
                              "the name %" PRId64
                              " is also spelled in another way, so this may be one vertex or two\n"
                              "spell it alike everywhere; or if they differ, put a letter before the names",
                              firsts[k].integer);
    r->edges->graph->other_integers = firsts[0].integer != 1 || firsts[count - 1].integer != (int64_t)count;
    return true;
}

static bool keep_name(graph_reader *r, int64_t end) {
    intern_table *names = &r->edges->graph->names;
    uint32_t id = (uint32_t)(end - FIRST_SPELLED);
    if (end >= FIRST_SPELLED)
        return intern_add(r->ctx, names, intern_words(&r->spellings, id), intern_length(&r->spellings, id)) !=
               NO_ID;
    char digits[PLAIN_DIGITS + 4];
    name_key key;
    name_key_set(&key, digits, (size_t)snprintf(digits, sizeof digits, "%" PRId64, end));
    return intern_add(r->ctx, names, key.words, key.count) != NO_ID;
}

static bool number_by_mention(graph_reader *r) {
    graph_file *graph = r->edges->graph;
    mention_list seen = {.reader = r, .all_integers = true};
    name_range ids = {0};
    bool ok = visit_ends(r, number_mention, &seen), spelled = r->first_mentions.count > 0;
    size_t count = seen.firsts.count;
    intern_free(r->ctx, &seen.integers);
    LIST_FREE(r->ctx, &seen.ids[0], &seen.ids[1]);
    graph->vertices = (int64_t)count;
    ok = ok && (!seen.all_integers || !count || sort_by_name(r, seen.firsts.at, count)) &&
         (ids.vertices = memory_new(r->ctx, count, sizeof *ids.vertices)) &&
         (spelled || (graph->labels = memory_new(r->ctx, count, sizeof *graph->labels)));
    for (size_t k = 0; ok && k < count; k++) {
        ids.vertices[seen.firsts.at[k].id] = (uint32_t)k + 1;
        if (spelled)
            ok = keep_name(r, seen.firsts.at[k].end);
        else
            graph->labels[k] = seen.firsts.at[k].end;
    }
    ok = ok && visit_ends(r, renumber, &ids);
    MEMORY_FREE_ALL(r->ctx, seen.firsts.at, ids.vertices);
    return ok;
}

bool graph_number_vertices(graph_reader *r) {
    enum { MOST_SPREAD = 8 }; /* places in the table for each line */
    name_range range = {INT64_MAX, INT64_MIN, NULL};
    size_t lines = r->rows + r->lone.count;
    if (!visit_ends(r, widen_range, &range))
        return false;
    bool close = lines && range.most < FIRST_SPELLED &&
                 range.most - range.least < (int64_t)MIN(MOST_SPREAD * lines, (size_t)MOST_VERTICES);
    return close ? number_in_range(r, range) : number_by_mention(r);
}
