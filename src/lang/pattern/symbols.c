#include "lang/pattern/symbols.h"

#include "base/table/search.h"
#include "base/text/suggest.h"

#include <stdlib.h>
#include <string.h>

struct long_name {
    const char *text;
    size_t length;
    value symbol;
};

typedef struct {
    value symbol;
    bool computed; /* from <...> */
    span where;
} item;

pattern_reader pattern_reader_start(ways_context *ctx, arena *pool, const problem *question, const expr *node,
                                    const int64_t *loops) {
    return (pattern_reader){.ctx = ctx,
                            .pool = pool,
                            .question = question,
                            .node = node,
                            .loops = loops,
                            .text = node->pattern.source->text,
                            .at = node->pattern.offset,
                            .end = node->pattern.offset + node->pattern.length};
}

void pattern_reader_free(pattern_reader *reader) {
    LIST_FREE(reader->ctx, &reader->long_names, &reader->runs);
}

void pattern_note_habit(pattern_reader *reader, regex_habit judge(span rest)) {
    if (!reader->habit.meaning)
        reader->habit = judge((span){reader->node->pattern.source, reader->at, reader->end - reader->at});
}

int pattern_peek(pattern_reader *reader) {
    for (char next; reader->at < reader->end && ((next = reader->text[reader->at]) == ' ' || next == '\t');
         reader->at++)
        if (problem_find_symbol(reader->question, value_of_character((uint32_t)next)) != NO_ID)
            pattern_note_habit(reader, habit_of_space);
    return reader->at < reader->end ? (unsigned char)reader->text[reader->at] : -1;
}

bool pattern_take(pattern_reader *reader, char wanted) {
    bool found = pattern_peek(reader) == wanted;
    reader->at += found;
    return found;
}

span pattern_since(const pattern_reader *reader, size_t start) {
    return (span){reader->node->pattern.source, start, reader->at - start};
}

bool pattern_read_operand(pattern_reader *reader, const char *closers, value *result) {
    size_t opener = reader->at - 1;
    const expr *operand = NULL, *culprit = NULL;
    if (reader->operands_used < reader->node->count) {
        operand = reader->node->operands[reader->operands_used++];
        reader->at = MIN(MAX(reader->at, operand->where.offset + operand->where.length), reader->end);
    }
    while (reader->at < reader->end && !strchr(closers, reader->text[reader->at]))
        reader->at++;
    if (!operand || reader->at == reader->end)
        return fail_at(reader->ctx, WAYS_INVALID, pattern_since(reader, opener),
                       "expected an expression and then `%c`", closers[0]);
    fault kind = problem_evaluate(reader->ctx, reader->question, operand, (scope){.loops = reader->loops},
                                  result, &culprit);
    return kind == FAULT_NONE ? context_ok(reader->ctx)
                              : problem_fail(reader->ctx, reader->question, kind, culprit);
}

static bool note_long_name(pattern_reader *reader, value symbol) {
    const char *name = reader->question->model->long_names.at[symbol.number - FIRST_LONG_NAME];
    return LIST_PUSH(reader->ctx, &reader->long_names, (struct long_name){name, strlen(name), symbol});
}

static bool survey_symbols(pattern_reader *reader) {
    for (size_t k = 0; !reader->surveyed && k < reader->question->symbols.count; k++) {
        value symbol = reader->question->symbols.at[k];
        if (!symbol.named)
            reader->several_digits |= symbol.number > 9 || symbol.number < -9;
        else if (symbol.number >= FIRST_LONG_NAME && !note_long_name(reader, symbol))
            return false;
    }
    reader->surveyed = true;
    return true;
}

static size_t digits_ahead(const pattern_reader *reader) {
    size_t at = reader->at;
    while (at < reader->end && reader->text[at] >= '0' && reader->text[at] <= '9')
        at++;
    return at - reader->at;
}

static value read_character(pattern_reader *reader) {
    uint32_t code;
    reader->at += utf8_decode(reader->text + reader->at, reader->end - reader->at, &code);
    return value_of_character(code);
}

static bool read_digit(pattern_reader *reader, value *symbol) {
    span digits = {reader->node->pattern.source, reader->at, digits_ahead(reader)};
    if (digits.length > 1 && !survey_symbols(reader))
        return false;
    if (digits.length > 1 && reader->several_digits)
        return fail_at(reader->ctx, WAYS_INVALID, digits,
                       "these digits could be one symbol or several\n"
                       "write <" SPAN_FORMAT "> for one symbol, or put spaces between the digits",
                       SPAN_TEXT(digits));
    *symbol = read_character(reader);
    return true;
}

static bool read_name(pattern_reader *reader, value *symbol) {
    if (!survey_symbols(reader))
        return false;
    size_t start = reader->at;
    *symbol = read_character(reader);
    for (size_t k = 0; k < reader->long_names.count; k++) {
        const struct long_name *name = &reader->long_names.at[k];
        if (name->length > reader->at - start && name->length <= reader->end - start &&
            memcmp(name->text, reader->text + start, name->length) == 0) {
            *symbol = name->symbol;
            reader->at = start + name->length;
        }
    }
    return true;
}

/* item = "<" expression ">" | "\" character | digit | name */
static bool read_item(pattern_reader *reader, item *found) {
    pattern_peek(reader);
    size_t start = reader->at;
    bool read = true;
    pattern_note_habit(reader, habit_of_escape);
    found->computed = pattern_take(reader, '<');
    if (found->computed) {
        read = pattern_read_operand(reader, ">", &found->symbol) && pattern_take(reader, '>');
    } else if (pattern_take(reader, '\\')) {
        if (reader->at == reader->end)
            return fail_at(reader->ctx, WAYS_INVALID, pattern_since(reader, start),
                           "nothing follows this `\\`\nthe symbol `\\` is written `\\\\`");
        found->symbol = read_character(reader);
    } else {
        read = digits_ahead(reader) ? read_digit(reader, &found->symbol) : read_name(reader, &found->symbol);
    }
    found->where = pattern_since(reader, start);
    return read;
}

static bool is_in_word(char byte) {
    return (unsigned char)byte >= 0x80 || byte == '_' || ((byte | ' ') >= 'a' && (byte | ' ') <= 'z');
}

static bool fail_unknown(pattern_reader *reader, span where) {
    span word = where, habit = reader->habit.where;
    if (reader->habit.meaning && where.offset < habit.offset + habit.length)
        return fail_at(reader->ctx, WAYS_INVALID, habit,
                       "here `" SPAN_FORMAT "` %s, and `" SPAN_FORMAT "` is not a symbol\n%s",
                       SPAN_TEXT(habit), reader->habit.meaning, SPAN_TEXT(where), reader->habit.advice);
    while (word.offset > reader->node->pattern.offset && is_in_word(reader->text[word.offset - 1]))
        word.offset--, word.length++;
    while (word.offset + word.length < reader->end && is_in_word(reader->text[word.offset + word.length]))
        word.length++;
    suggestion near = suggest_begin(reader->text + word.offset, word.length);
    for (size_t k = 0; k < reader->long_names.count; k++)
        suggest_offer(&near, reader->long_names.at[k].text);
    const char *advice = reader->text[where.offset] == '-'
                             ? "a negative number is written <-1>, and a range [1-5]"
                             : "a pattern holds symbols, with or without spaces; a parameter is written <k>";
    where = near.nearest ? word : where;
    return fail_at(reader->ctx, WAYS_INVALID, where, "`" SPAN_FORMAT "` is not a symbol\n%s",
                   SPAN_TEXT(where), suggest_hint(&near, advice));
}

static bool add_run(pattern_reader *reader, uint32_t first, uint32_t end) {
    if (reader->runs.count && reader->runs.at[reader->runs.count - 1].end == first) {
        reader->runs.at[reader->runs.count - 1].end = end;
        return true;
    }
    return first == end || LIST_PUSH(reader->ctx, &reader->runs, (symbol_run){first, end});
}

/* A number that is no symbol only matches nothing, as it may be one for other values of the parameters. */
static bool add_item(pattern_reader *reader, const item *one) {
    uint32_t place_in_list = problem_find_symbol(reader->question, one->symbol);
    if (place_in_list != NO_ID)
        return add_run(reader, place_in_list, place_in_list + 1);
    if (one->symbol.named && !one->computed)
        return fail_unknown(reader, one->where);
    if (!reader->stranger.source)
        reader->stranger = one->where;
    return true;
}

static bool add_range(pattern_reader *reader, const item *from, const item *to) {
    span where = pattern_since(reader, from->where.offset);
    value first = from->symbol, last = to->symbol;
    if (first.named != last.named || (first.named && MAX(first.number, last.number) >= FIRST_LONG_NAME))
        return fail_at(reader->ctx, WAYS_INVALID, where,
                       "a range runs between two numbers or between two characters\n"
                       "list the symbols instead; the symbol `-` is written `\\-`");
    if (first.number > last.number && !from->computed && !to->computed)
        return fail_at(reader->ctx, WAYS_INVALID, where,
                       "this range runs backwards\nput the smaller end first");
    for (uint32_t k = 0; k < reader->question->symbols.count; k++) {
        value symbol = reader->question->symbols.at[k];
        if (symbol.named == first.named && symbol.number >= first.number && symbol.number <= last.number &&
            !add_run(reader, k, k + 1))
            return false;
    }
    return true;
}

/* member = item ["-" item]; a `-` that comes first or last is a symbol */
static bool read_member(pattern_reader *reader) {
    item from, to;
    if (!read_item(reader, &from))
        return false;
    size_t after = reader->at;
    if (pattern_take(reader, '-') && pattern_peek(reader) != ']' && pattern_peek(reader) >= 0)
        return read_item(reader, &to) && add_range(reader, &from, &to);
    reader->at = after;
    return add_item(reader, &from);
}

static void join_runs(pattern_reader *reader) {
    symbol_run *runs = reader->runs.at;
    size_t kept = 0;
    if (reader->runs.count > 1)
        qsort(runs, reader->runs.count, sizeof *runs, compare_words);
    for (size_t k = 0; k < reader->runs.count; k++) {
        if (kept && runs[k].first <= runs[kept - 1].end)
            runs[kept - 1].end = MAX(runs[kept - 1].end, runs[k].end);
        else
            runs[kept++] = runs[k];
    }
    reader->runs.count = kept;
}

static bool complement_runs(pattern_reader *reader) {
    size_t count = reader->runs.count;
    uint32_t from = 0;
    reader->runs.count = 0;
    for (size_t k = 0; k < count; k++) {
        symbol_run left_out = reader->runs.at[k];
        if (!add_run(reader, from, left_out.first))
            return false;
        from = left_out.end;
    }
    return add_run(reader, from, (uint32_t)reader->question->symbols.count);
}

/* class = "[" ["^"] member {member} "]" */
static bool read_class(pattern_reader *reader) {
    size_t start = reader->at - 1;
    bool negated = pattern_take(reader, '^');
    if (pattern_take(reader, ']'))
        return fail_at(reader->ctx, WAYS_INVALID, pattern_since(reader, start),
                       "this class lists no symbol\nthe symbol `]` is written `\\]`, and any symbol `.`");
    while (!pattern_take(reader, ']')) {
        if (pattern_peek(reader) < 0)
            return fail_at(reader->ctx, WAYS_INVALID, pattern_since(reader, start),
                           "this `[` is never closed\nadd `]`, or write `\\[` for the symbol");
        pattern_note_habit(reader, habit_of_class);
        if (!read_member(reader))
            return false;
    }
    join_runs(reader);
    return !negated || complement_runs(reader);
}

bool pattern_read_set(pattern_reader *reader, symbol_set *set) {
    item one;
    reader->runs.count = 0;
    if (pattern_peek(reader) == '[')
        pattern_note_habit(reader, habit_of_class);
    bool read = pattern_take(reader, '.')   ? complement_runs(reader)
                : pattern_take(reader, '[') ? read_class(reader)
                                            : read_item(reader, &one) && add_item(reader, &one);
    if (!read)
        return false;
    set->count = reader->runs.count;
    set->runs = arena_copy(reader->ctx, reader->pool, reader->runs.at, set->count, sizeof *set->runs);
    return set->runs;
}

const symbol_run *symbol_set_find(symbol_set set, uint32_t symbol) {
    size_t low = LOWER_BOUND(k, set.count, set.runs[k].end <= symbol);
    return low < set.count && set.runs[low].first <= symbol ? &set.runs[low] : NULL;
}
