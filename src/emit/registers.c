#include "emit/registers.h"

#include "compile/automaton/automaton.h"
#include "explain/example.h"
#include "lang/pattern/pattern.h"

#include <inttypes.h>
#include <string.h>

enum { LONGEST_WINDOW = 32, MOST_PARTS = 64, MOST_RULES = 200, MOST_TABLE_ENTRIES = 4000 };

/* One condition being translated. If it mentions i, it is checked at the cell i + ahead. */
typedef struct {
    registers *state;
    const rule *origin;
    bool moving;
    int64_t ahead, behind;
    snippet exists; /* the fixed cells that it names */
} reading;

static snippet refuse(registers *state) {
    state->refused = true;
    return snippet_integer(state->code, 0);
}

static snippet counter(const char *name) {
    return snippet_variable(name, 0, LARGEST_SIDE);
}

static snippet cell_value(const registers *state, const char *spelled) {
    snippet made = snippet_variable(spelled, 0, 0); /* as it is before the first cell */
    made.sort = state->characters ? SORT_CHARACTER : SORT_NUMBER;
    for (size_t k = 0; k < state->question->symbols.count; k++) {
        made.least = MIN(made.least, state->question->symbols.at[k].number);
        made.most = MAX(made.most, state->question->symbols.at[k].number);
    }
    return made;
}

/* Returns the part as it is read in `when`, "old" or "now". Parts that are updated alike are one. */
static const char *add_part(registers *state, const char *when, const char *update, const char *meaning) {
    size_t part = 0;
    while (part < state->updates.count && strcmp(state->updates.at[part], update) != 0)
        part++;
    if (part == state->updates.count) {
        state->refused |= part >= MOST_PARTS;
        phrase_push(state->code->book, &state->meanings, meaning);
        phrase_push(state->code->book, &state->updates, update);
    }
    return phrase(state->code->book, "%s[%zu]", when, part);
}

static snippet recent_cell(registers *state, int64_t back) {
    const char *spelled = "symbol";
    for (int64_t k = 0; k < back; k++)
        spelled = add_part(state, "old", spelled,
                           k ? phrase(state->code->book, "the cell %" PRId64 " before the last", k)
                             : "the last cell");
    return cell_value(state, spelled);
}

static const char *choose(program *code, snippet condition, const char *yes, const char *no) {
    return snippet_condition(condition)
               ? SPELL(code, "($1 ? $2 : $3)", "($2 if $1 else $3)", condition.text, yes, no)
               : yes;
}

/* A part that gains `each` at every cell where `due` holds. */
static snippet running_total(reading *self, const lowered *node, snippet due, snippet each,
                             const char *when) {
    program *code = self->state->code;
    each = snippet_as_number(code, each);
    if (each.least < -INT32_MAX || each.most > INT32_MAX)
        return refuse(self->state);
    const char *gain =
        choose(code, due, each.binds < BINDS_SUM ? phrase(code->book, "(%s)", each.text) : each.text, "0");
    bool pattern = node->kind == LOWERED_TRACKER && node->tracker == TRACK_PATTERN;
    const char *meaning = phrase(code->book, "%s%s so far", pattern ? "the matches of " : "",
                                 phrase_source(code->book, node->where));
    const char *part = add_part(self->state, when, phrase(code->book, OWN_PART " + %s", gain), meaning);
    return snippet_variable(part, MIN(each.least, 0) * LARGEST_SIDE, MAX(each.most, 0) * LARGEST_SIDE);
}

/* Whether the index is i plus a constant. */
static bool offset_of(const reading *self, const lowered *index, int64_t *offset) {
    program *code = self->state->code;
    *offset = 0;
    return index->slope[AXIS_ROWS] == 1 && example_is_known(code->model, code->given, index->syntax) &&
           problem_integer(code->ctx, self->state->question, index->syntax,
                           (scope){.loops = self->origin->loops, .row = 0, .column = 1}, offset) &&
           *offset >= -LONGEST_WINDOW && *offset <= LONGEST_WINDOW;
}

/* Finds how far from i the cells lie that the condition needs. */
static void find_window(reading *self, const lowered_rule *checked) {
    for (size_t k = 0; k < checked->read_count; k++) {
        const cell_area *area = checked->reads[k]->area;
        if (!area || area->shape != AREA_RECTANGLE || area->spreads[AXIS_ROWS] == SPREAD_FIXED)
            continue;
        int64_t first = 0, last = 0;
        bool prefix = area->spreads[AXIS_ROWS] == SPREAD_PREFIX;
        self->state->refused |=
            !offset_of(self, area->last[AXIS_ROWS], &last) ||
            (!prefix && (!offset_of(self, area->first[AXIS_ROWS], &first) || last < first));
        self->ahead = MAX(self->ahead, last);
        self->behind = MIN(self->behind, first);
    }
}

static snippet within(program *code, snippet first, snippet middle, snippet last) {
    return snippet_and(code, snippet_operation(code, OP_AT_MOST, first, middle),
                       snippet_operation(code, OP_AT_MOST, middle, last));
}

static snippet read_cell(const translation *here, const lowered *node) {
    reading *self = here->user;
    program *code = here->code;
    int64_t offset;
    if (self->moving)
        return offset_of(self, node->area->first[AXIS_ROWS], &offset)
                   ? recent_cell(self->state, self->ahead - offset)
                   : refuse(self->state);
    snippet index = translate_number(here, node->area->first[AXIS_ROWS]);
    self->exists =
        snippet_and(code, self->exists, within(code, snippet_integer(code, 1), index, counter("length")));
    const char *update =
        choose(code, snippet_operation(code, OP_EQUAL, counter("place"), index), "symbol", OWN_PART);
    return cell_value(self->state,
                      add_part(self->state, "now", update, phrase_source(code->book, node->where)));
}

static snippet share_of(const translation *here, const lowered *total, int64_t back) {
    snippet one_cell = recent_cell(((reading *)here->user)->state, back);
    return snippet_as_number(here->code, total->set ? snippet_member(here, &one_cell, total->set) : one_cell);
}

static snippet read_total(const translation *here, const lowered *node) {
    reading *self = here->user;
    program *code = here->code;
    const cell_area *slice = node->area;
    int64_t first, last;
    if (slice->shape == AREA_RECTANGLE && offset_of(self, slice->first[AXIS_ROWS], &first) &&
        offset_of(self, slice->last[AXIS_ROWS], &last)) {
        snippet sum = share_of(here, node, self->ahead - first);
        while (first++ < last)
            sum = snippet_operation(code, OP_ADD, sum, share_of(here, node, self->ahead - first));
        return sum;
    }
    if (slice->shape == AREA_AROUND || (node->set && node->set->uses & ~USES_LOOP))
        return refuse(self->state);
    snippet each = share_of(here, node, 0), always = snippet_bool(code, true);
    if (slice->shape == AREA_WHOLE)
        return self->moving ? refuse(self->state) : running_total(self, node, always, each, "now");
    if (self->moving) {
        bool prefix = translate_constant(code, slice->first[AXIS_ROWS], &first) && first == 1 &&
                      offset_of(self, slice->last[AXIS_ROWS], &last) && last >= self->ahead - 1;
        return prefix ? running_total(self, node, always, each, last == self->ahead ? "now" : "old")
                      : refuse(self->state);
    }
    snippet from = translate_number(here, slice->first[AXIS_ROWS]),
            to = translate_number(here, slice->last[AXIS_ROWS]);
    snippet inside = snippet_and(code, snippet_with(code, OP_AT_LEAST, from, 1),
                                 snippet_operation(code, OP_AT_MOST, to, counter("length")));
    self->exists =
        snippet_and(code, self->exists, snippet_or(code, snippet_operation(code, OP_LESS, to, from), inside));
    return running_total(self, node, within(code, from, counter("place"), to), each, "now");
}

/* Each list has an entry for every state and symbol. */
static bool tabulate(reading *self, const lowered *node, phrase_list lists[3]) {
    ways_context *ctx = self->state->code->ctx;
    phrasebook *book = self->state->code->book;
    automaton *reader = automaton_new(ctx, self->state->question, node, self->origin->loops);
    intern_table states = {0};
    bool done = reader && intern_add(ctx, &states, &(uint32_t){AUTOMATON_START}, 1) != NO_ID;
    for (uint32_t state = 0; done && state < intern_count(&states); state++)
        for (uint32_t symbol = 0; done && symbol < self->state->question->symbols.count; symbol++) {
            automaton_step step = {0}, last = {0};
            done = lists[0].count < MOST_TABLE_ENTRIES &&
                   automaton_read(ctx, reader, *intern_words(&states, state), symbol, false, &step) &&
                   automaton_read(ctx, reader, *intern_words(&states, state), symbol, true, &last);
            phrase_add(book, &lists[0], "%" PRIu32, intern_add(ctx, &states, &step.state, 1));
            phrase_add(book, &lists[1], "%" PRIu32, step.paid);
            phrase_add(book, &lists[2], "%" PRIu32, last.paid);
        }
    intern_free(ctx, &states);
    automaton_free(ctx, reader);
    return done;
}

static snippet read_pattern(reading *self, const lowered *node) {
    static const char *const stems[] = {"next", "found", "found_at_end"};
    program *code = self->state->code;
    phrase_list lists[3] = {0};
    self->state->refused |= !example_is_known(code->model, code->given, node->syntax);
    if (self->state->refused || self->moving || !tabulate(self, node, lists))
        return refuse(self->state);
    const char *written = phrase_source(code->book, node->where), *entries[3];
    size_t table = ++self->state->tables, part = self->state->updates.count;
    program_commentf(
        code, "The automaton of %s, by its state and the symbol: the next state, and the matches that end.",
        written);
    for (int k = 0; k < 3; k++) {
        const char *name = phrase(code->book, "%s_%zu", stems[k], table);
        program_list(code, "int", name, &lists[k]);
        entries[k] = phrase(code->book, "%s[old[%zu] * %zu + choice]", name, part,
                            self->state->question->symbols.count);
    }
    add_part(self->state, "now", entries[0], phrase(code->book, "the state of the automaton of %s", written));
    snippet before_end = snippet_operation(code, OP_LESS, counter("place"), counter("length"));
    snippet each = snippet_variable(choose(code, before_end, entries[1], entries[2]), 0, INT32_MAX);
    snippet found = running_total(self, node, snippet_bool(code, true), each, "now");
    const pattern_part *whole =
        pattern_parse(code->ctx, &code->book->pool, self->state->question, node->syntax, self->origin->loops);
    /* An automaton reads at least one cell. */
    if (whole && node->tracker == TRACK_PATTERN && pattern_empty_at(whole, GAP_AT_START | GAP_AT_END))
        found.text = choose(code, snippet_as_truth(code, counter("length")), found.text, "1");
    return found;
}

static snippet read_cells(const translation *here, const lowered *node);

/* Sets *applies to whether the cells that the condition names exist. */
static snippet read_condition(registers *state, const rule *origin, const lowered_rule *checked,
                              snippet *applies) {
    program *code = state->code;
    reading self = {.state = state,
                    .origin = origin,
                    .moving = checked->indices & USES_ROW,
                    .exists = snippet_bool(code, true)};
    find_window(&self, checked);
    translation here = {
        .code = code, .column = snippet_integer(code, 1), .read_cells = read_cells, .user = &self};
    here.row = self.ahead ? snippet_with(code, OP_SUBTRACT, counter("place"), self.ahead) : counter("place");
    for (size_t k = 0; k < origin->form->statement->loop_count; k++)
        here.loops[k] = snippet_integer(code, origin->loops[k]);
    snippet holds = state->refused ? snippet_bool(code, true) : translate_truth(&here, checked->condition);
    *applies = self.ahead > self.behind
                   ? snippet_with(code, OP_GREATER, counter("place"), self.ahead - self.behind)
                   : self.exists;
    return holds;
}

static snippet read_cells(const translation *here, const lowered *node) {
    reading *self = here->user;
    if (node->kind == LOWERED_CELL)
        return read_cell(here, node);
    if (node->kind == LOWERED_FOLD && fold_traits_of(node->fold)->adds)
        return read_total(here, node);
    if (node->kind == LOWERED_TRACKER && node->pattern.source)
        return read_pattern(self, node);
    if (node->kind != LOWERED_PLACES || node->inner->valued || self->moving ||
        !(node->inner->condition->uses & USES_ROW))
        return refuse(self->state);
    snippet applies, holds = read_condition(self->state, self->origin, node->inner, &applies);
    return running_total(self, node, snippet_bool(here->code, true), snippet_and(here->code, applies, holds),
                         "now");
}

static bool has_fixed_form(registers *state) {
    program *code = state->code;
    const model *parsed = code->model;
    bool fixed = parsed->family == FAMILY_SEQUENCE && !parsed->wrap_rows && state->question->symbols.count &&
                 state->question->symbols.count <= MOST_TABLE_ENTRIES &&
                 state->question->rules.count <= MOST_RULES;
    for (size_t k = 0; k < parsed->symbols.count; k++)
        fixed &= example_is_known(parsed, code->given, parsed->symbols.at[k]);
    for (size_t k = 0; k < parsed->rules.count; k++)
        for (size_t depth = 0; depth < parsed->rules.at[k].statement->loop_count; depth++) {
            const loop *repeat = &parsed->rules.at[k].statement->loops[depth];
            fixed &= example_is_known(parsed, code->given, repeat->first) &&
                     example_is_known(parsed, code->given, repeat->last);
        }
    bool long_numbers = false;
    for (size_t k = 0; k < state->question->symbols.count; k++) {
        value symbol = state->question->symbols.at[k];
        state->characters |= symbol.named;
        long_numbers |= !symbol.named && (symbol.number < 0 || symbol.number > 9);
    }
    return fixed && !(state->characters && long_numbers);
}

bool registers_find(registers *state) {
    program *code = state->code;
    state->refused = !has_fixed_form(state);
    for (size_t k = 0; k < state->question->rules.count && !state->refused && context_ok(code->ctx); k++) {
        const rule *origin = &state->question->rules.at[k];
        const lowered_rule *checked = rule_lowered(origin->form);
        snippet applies, holds = read_condition(state, origin, checked, &applies);
        snippet broken =
            snippet_and(code, applies, origin->form->forbidden ? holds : snippet_not(code, holds));
        /* A match is never undone, so it is rejected at once; but that of an empty sequence has no cell. */
        bool at_once =
            checked->indices ||
            (origin->form->forbidden && checked->condition->kind == LOWERED_TRACKER &&
             checked->condition->tracker == TRACK_PATTERN && !program_mentions(code, broken.text, "length"));
        phrase_push(code->book, at_once ? &state->breaks : &state->failures, broken.text);
    }
    return context_ok(code->ctx) && !state->refused && state->updates.count;
}
