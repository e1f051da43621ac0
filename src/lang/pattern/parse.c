/* Parses a pattern by recursive descent. The symbols and the repeats depend on the parameters, so this is
 * done for each problem, and not once for the model. */
#include "lang/pattern/pattern.h"

#include "lang/pattern/symbols.h"

#include <inttypes.h>

enum {
    AT_EVERY_GAP = 0xF,
    AT_START_GAPS = 1 << GAP_AT_START | 1 << (GAP_AT_START + GAP_AT_END),
    AT_END_GAPS = 1 << GAP_AT_END | 1 << (GAP_AT_START + GAP_AT_END)
};

typedef LIST(const pattern_part *) part_list;

typedef struct {
    pattern_reader reader;
    int open_groups;
    bool anchored;
} parser;

static const pattern_part *read_choice(parser *self);

static const pattern_part *refuse(parser *self, size_t start, const char *message) {
    fail_at(self->reader.ctx, WAYS_INVALID, pattern_since(&self->reader, start), "%s", message);
    return NULL;
}

static const pattern_part *refuse_depth(parser *self, size_t start) {
    fail_at(self->reader.ctx, WAYS_LIMIT, pattern_since(&self->reader, start),
            "this pattern nests more than %d deep\nleave out some groups", MOST_PATTERN_DEPTH);
    return NULL;
}

static const pattern_part *refuse_size(parser *self, size_t start) {
    fail_at(self->reader.ctx, WAYS_LIMIT, pattern_since(&self->reader, start),
            "with its repeats written out, this pattern has more than %d parts\n"
            "use `*` or `+` for a repeat that is longer than the sequence",
            MOST_PATTERN_SIZE);
    return NULL;
}

/* Works out what follows from the part's own parts, and keeps a copy of it. */
static const pattern_part *finish(parser *self, size_t start, pattern_part part) {
    pattern_reader *reader = &self->reader;
    part.size = 1;
    if (part.kind == PATTERN_SEQUENCE)
        part.empty_at = AT_EVERY_GAP;
    for (size_t k = 0; part.parts && k < part.count; k++) {
        const pattern_part *inner = part.parts[k];
        part.size += inner->size * (part.kind == PATTERN_REPEAT ? pattern_copies(&part) : 1);
        part.depth = MAX(part.depth, inner->depth + 1);
        part.empty_at =
            part.kind == PATTERN_SEQUENCE ? part.empty_at & inner->empty_at : part.empty_at | inner->empty_at;
    }
    if (part.kind == PATTERN_REPEAT && part.least == 0)
        part.empty_at = AT_EVERY_GAP;
    if (part.size > MOST_PATTERN_SIZE)
        return refuse_size(self, start);
    if (part.depth > 3 * MOST_PATTERN_DEPTH + 3) /* a group is at most a choice, a sequence and a repeat */
        return refuse_depth(self, start);
    if (part.count &&
        !(part.parts = arena_copy(reader->ctx, reader->pool, part.parts, part.count, sizeof *part.parts)))
        return NULL;
    return arena_copy(reader->ctx, reader->pool, &part, 1, sizeof part);
}

static const pattern_part *finish_list(parser *self, size_t start, pattern_kind kind, part_list *parts) {
    const pattern_part *whole = NULL;
    if (context_ok(self->reader.ctx))
        whole = parts->count == 1
                    ? parts->at[0]
                    : finish(self, start,
                             (pattern_part){.kind = kind, .count = parts->count, .parts = parts->at});
    LIST_FREE(self->reader.ctx, parts);
    return whole;
}

static const pattern_part *make_anchor(parser *self, size_t start, pattern_kind kind) {
    if (self->reader.question->model->wrap_rows)
        return refuse(self, start,
                      "a ring has no first or last cell to anchor to\nremove the anchor, or `wrap`");
    self->anchored = true;
    return finish(
        self, start,
        (pattern_part){.kind = kind, .empty_at = kind == PATTERN_START ? AT_START_GAPS : AT_END_GAPS});
}

/* group = "(" choice ")" */
static const pattern_part *read_group(parser *self, size_t start) {
    if (++self->open_groups > MOST_PATTERN_DEPTH)
        return refuse_depth(self, start);
    if (pattern_take(&self->reader, '?'))
        return refuse(self, start,
                      "there are no flags, lookarounds or special groups\nwrite a plain (...), make a "
                      "lookaround a rule of its own, or write `\\?` for the symbol");
    const pattern_part *inside = read_choice(self);
    self->open_groups--;
    if (inside && !pattern_take(&self->reader, ')'))
        return refuse(self, start, "this `(` is never closed\nadd `)`, or write `\\(` for the symbol");
    return inside;
}

static bool begins_repeat(int next) {
    return next == '*' || next == '+' || next == '?' || next == '{';
}

/* atom = group | "^" | "$" | set */
static const pattern_part *read_atom(parser *self) {
    pattern_reader *reader = &self->reader;
    int next = pattern_peek(reader);
    size_t start = reader->at;
    if (pattern_take(reader, '('))
        return read_group(self, start);
    if (pattern_take(reader, '^') || pattern_take(reader, '$'))
        return make_anchor(self, start, next == '^' ? PATTERN_START : PATTERN_END);
    if (begins_repeat(next)) {
        fail_at(reader->ctx, WAYS_INVALID, pattern_since(reader, start),
                "there is nothing before this `%c` to repeat\nthe symbol `%c` is written `\\%c`", next, next,
                next);
        return NULL;
    }
    pattern_part part = {.kind = PATTERN_SYMBOL};
    return pattern_read_set(reader, &part.set) ? finish(self, start, part) : NULL;
}

static bool read_bound(parser *self, const char *closers, uint32_t *bound) {
    pattern_reader *reader = &self->reader;
    size_t start = reader->at;
    value times;
    if (!pattern_read_operand(reader, closers, &times))
        return false;
    if (times.named)
        return refuse(self, start, "this is a symbol, and a repeat needs a number");
    if (times.number < 0)
        return fail_at(reader->ctx, WAYS_INVALID, pattern_since(reader, start),
                       "this is %" PRId64 ", and a number of repeats cannot be negative", times.number);
    if (times.number > MOST_PATTERN_SIZE)
        return refuse_size(self, start);
    *bound = (uint32_t)times.number;
    return true;
}

/* bounds = "{" expression ["," [expression]] "}" */
static bool read_bounds(parser *self, pattern_part *repeat) {
    pattern_reader *reader = &self->reader;
    size_t start = reader->at - 1;
    regex_habit earlier = reader->habit;
    if (!read_bound(self, "},", &repeat->least))
        return false;
    if (!pattern_take(reader, ','))
        repeat->most = repeat->least;
    else if (pattern_peek(reader) != '}' && !read_bound(self, "}", &repeat->most))
        return false;
    pattern_take(reader, '}');
    reader->habit = earlier; /* a space between the bounds is never meant as a symbol */
    return repeat->least <= repeat->most ||
           fail_at(reader->ctx, WAYS_INVALID, pattern_since(reader, start),
                   "this asks for at least %" PRIu32 " repeats, but at most %" PRIu32
                   "\nput the smaller number first",
                   repeat->least, repeat->most);
}

/* repeat = atom {"*" | "+" | "?" | bounds} */
static const pattern_part *read_repeat(parser *self) {
    pattern_reader *reader = &self->reader;
    size_t start = reader->at;
    const pattern_part *part = read_atom(self);
    while (part && begins_repeat(pattern_peek(reader))) {
        char mark = reader->text[reader->at++];
        const pattern_part *inner[] = {part};
        pattern_part repeat = {.kind = PATTERN_REPEAT,
                               .least = mark == '+',
                               .most = mark == '?' ? 1 : PATTERN_UNBOUNDED,
                               .count = 1,
                               .parts = inner};
        part = mark != '{' || read_bounds(self, &repeat) ? finish(self, start, repeat) : NULL;
        pattern_note_habit(reader, habit_of_repeat);
    }
    return part;
}

/* sequence = {repeat} */
static const pattern_part *read_sequence(parser *self) {
    pattern_reader *reader = &self->reader;
    size_t start = reader->at;
    part_list parts = {0};
    for (int next; (next = pattern_peek(reader)) >= 0 && next != '|' && next != ')';) {
        const pattern_part *part = read_repeat(self);
        if (!part || !LIST_PUSH(reader->ctx, &parts, part))
            break;
    }
    return finish_list(self, start, PATTERN_SEQUENCE, &parts);
}

/* choice = sequence {"|" sequence} */
static const pattern_part *read_choice(parser *self) {
    size_t start = self->reader.at;
    part_list parts = {0};
    const pattern_part *part;
    do
        part = read_sequence(self);
    while (part && LIST_PUSH(self->reader.ctx, &parts, part) && pattern_take(&self->reader, '|'));
    return finish_list(self, start, PATTERN_CHOICE, &parts);
}

static const pattern_part *read_whole(parser *self) {
    size_t start = self->reader.at;
    const pattern_part *whole = read_choice(self);
    if (whole && pattern_take(&self->reader, ')'))
        whole = refuse(self, self->reader.at - 1, "this `)` closes nothing\nthe symbol `)` is written `\\)`");
    if (whole && !self->anchored && whole->empty_at)
        whole = refuse(self, start,
                       "this pattern matches the empty stretch, which every sequence has\n"
                       "use `+` for one or more, or `^` and `$` to describe the whole sequence");
    pattern_reader_free(&self->reader);
    return whole;
}

const pattern_part *pattern_parse(ways_context *ctx, arena *pool, const problem *question, const expr *node,
                                  const int64_t *loops) {
    parser self = {.reader = pattern_reader_start(ctx, pool, question, node, loops)};
    return read_whole(&self);
}

bool pattern_check(ways_context *ctx, const problem *question, const expr *node, const int64_t *loops) {
    arena pool = {0};
    bool valid = pattern_parse(ctx, &pool, question, node, loops);
    arena_free(ctx, &pool);
    return valid;
}

bool pattern_warn(ways_context *ctx, const problem *question, const expr *node, const int64_t *loops) {
    arena pool = {0};
    parser self = {.reader = pattern_reader_start(ctx, &pool, question, node, loops)};
    bool valid = read_whole(&self);
    regex_habit habit = self.reader.habit;
    span stranger = self.reader.stranger;
    if (valid && habit.meaning)
        warn_at(ctx, habit.where, "here `" SPAN_FORMAT "` %s\n%s", SPAN_TEXT(habit.where), habit.meaning,
                habit.advice);
    if (valid && stranger.source)
        warn_at(ctx, stranger, "`" SPAN_FORMAT "` is not a symbol here, so no cell matches it",
                SPAN_TEXT(stranger));
    arena_free(ctx, &pool);
    return valid && (habit.meaning || stranger.source);
}
