/* Definitions that carry a value along a sequence, such as height[i] = max(0, height[i-1] + x[i]).
 *
 * A use of one is a tracker: a leaf that holds the last few values of every definition, its window, and waits
 * for the place that it names. The values of a place are born on the first line that they read, as terms with
 * a hole for each earlier value. Definitions that have no such window are written out instead. */
#include "compile/ground/grounding.h"

#include <assert.h>

enum { MOST_NESTED = 500, MOST_WRITTEN_OUT = 1 << 16, AT_THE_LAST_BIRTH = -1 };

static const definition_form *definition_of(const residual_set *rules, size_t index) {
    return &rules->question->model->definitions.at[index];
}

bool carry_exists(residual_set *rules, size_t definition, int64_t place_index) {
    bool exists = false;
    evaluate_definition_exists(rules->ctx, rules->question, &rules->carried, definition, place_index,
                               &exists);
    return exists;
}

/* The value as its own line gives it. `writing` tells how the definitions in that line are to be read. */
static term line_at(const grounding *here, size_t definition, int64_t place_index,
                    definition_writing *writing) {
    residual_set *rules = here->rules;
    const definition_form *defined = definition_of(rules, definition);
    const expr *written = definition_line(defined, place_index);
    struct written_line *recent = &writing->recent[(7 * definition + (uint64_t)place_index) % RECENT_LINES];
    if (recent->line == written && recent->place == place_index && recent->has_window == writing->has_window)
        return recent->found;
    if (++writing->nested > MOST_NESTED || ++writing->lines > MOST_WRITTEN_OUT)
        (void)fail_at(rules->ctx, WAYS_LIMIT, defined->where,
                      "`%s` must be written out, and is too long for that\na definition is carried along if "
                      "its cells and "
                      "its own earlier values lie at fixed distances from i",
                      defined->name);
    term found = TERM_FALSE;
    if (context_ok(rules->ctx) && carry_exists(rules, definition, place_index)) {
        const lowered *line = lowered_of(written);
        grounding own = *here;
        own.mode = GROUND_PLACE;
        own.view.counts_lines = false;
        own.at = (position){place_index - 1, 0};
        own.writing = writing;
        bool had_window = writing->has_window;
        writing->has_window &= line->syntax == defined->general;
        found = instance_at(&own, line->rule, false);
        writing->has_window = had_window;
    }
    writing->nested--;
    *recent = (struct written_line){written, place_index, writing->has_window,
                                    found == NO_TERM ? TERM_FALSE : found};
    return recent->found;
}

static size_t window_start(const carry_shape *shape, size_t definition) {
    size_t start = 0;
    while (definition-- > 0)
        start += shape->depths[definition];
    return start;
}

static term first_window(const grounding *here) {
    const carry_shape *shape = &here->rules->carry;
    terms *store = &here->rules->store;
    size_t base = term_base(store);
    for (size_t definition = 0; definition < shape->count; definition++)
        for (int64_t back = 0; back < shape->depths[definition]; back++)
            term_push(store, line_at(here, definition, -back, &(definition_writing){0}));
    return term_make(store, TERM_LIST, 0, 0, 0, base);
}

static int64_t birth_line_of(const carry_shape *shape, int64_t place_index) {
    return MAX(place_index - 1 + shape->behind, 0);
}

static term tracker_leaf(grounding *here, const lowered *node, int64_t last_line, term wait) {
    residual_set *rules = here->rules;
    feed wanted = {.kind = FEED_CARRY, .area = {{0, 0}, {last_line, 0}}, .slot = NO_ID};
    bool fresh;
    uint32_t index = residual_feed(here, wanted, (term_facts){0}, &fresh);
    residual_moves_at(rules, here->owner, 0);
    term window = first_window(here);
    size_t base = term_base(&rules->store);
    term_push(&rules->store, wait);
    return term_make(&rules->store, TERM_CARRIED, (uint32_t)node->index, index, window, base);
}

/* What a newborn instance tells the template's leaf: how many births to wait for, or else the value. */
static term wait_at_birth(grounding *here, const lowered *node, int64_t place_index) {
    terms *store = &here->rules->store;
    int64_t born = here->birth_line ? here->birth_line - here->rules->carry.behind : 0;
    assert(place_index > born || place_index <= 0);
    if (place_index > 0)
        return term_integer(store, place_index - born);
    size_t base = term_base(store);
    term_push(store, TERM_FALSE);
    term_push(store, line_at(here, node->index, place_index, &(definition_writing){0}));
    return term_make(store, TERM_LIST, 0, 0, 0, base);
}

term ground_carried(grounding *here, const lowered *node) {
    residual_set *rules = here->rules;
    const carry_shape *shape = &rules->carry;
    terms *store = &rules->store;
    int64_t place_index;
    term faulted = ground_index(here, node->operands[0], &place_index);
    here->unfit |= faulted != NO_TERM;
    if (faulted != NO_TERM)
        return faulted;
    if (here->bounded)
        return carry_any_value(here, node->index);
    int64_t back = here->at.line + 1 - place_index;
    if (here->writing && here->writing->has_window && back > 0)
        return term_hole(store, (uint32_t)(window_start(shape, node->index) + (size_t)back - 1),
                         (interval){INT64_MIN, INT64_MAX}, MAY_FAULT | MAY_BE_NAMED);
    if (here->writing)
        return line_at(here, node->index, place_index, here->writing);
    if (here->newborn)
        return wait_at_birth(here, node, place_index);
    if (here->mode == GROUND_TEMPLATE && node->uses & USES_ROW) {
        instances_reach(here, (box){{place_index - 1 + shape->behind, 0}, {place_index - 1, 0}});
        return tracker_leaf(here, node, rules->sweep.lines - 1,
                            ground_slot(here, node, (term_facts){.range = {0, INT64_MAX}}));
    }
    if (!shape->regular || place_index <= 0)
        return line_at(here, node->index, place_index, &(definition_writing){0});
    /* Counting down would make every line differ, so a lone use gets a feed that ends where its value is
     * born. */
    if (birth_line_of(shape, place_index) && !(node->uses & (USES_LOOP | USES_ROW)))
        return tracker_leaf(here, node, birth_line_of(shape, place_index),
                            term_integer(store, AT_THE_LAST_BIRTH));
    return tracker_leaf(here, node, rules->sweep.lines - 1, term_integer(store, place_index));
}

term carry_births(residual_set *rules, size_t owner, int64_t line) {
    const carry_shape *shape = &rules->carry;
    terms *store = &rules->store;
    grounding here = {.rules = rules,
                      .view = {rules->ctx, rules->question, &rules->sweep, NULL, false},
                      .owner = owner,
                      .birth_line = line,
                      .nearby = shape->ahead - shape->behind,
                      .newborn = true};
    size_t base = term_base(store);
    int128 last = MIN((int128)line + 1 - shape->behind, rules->sweep.lines);
    for (int128 next = line ? (int128)line + 1 - shape->behind : 1; next <= last; next++) {
        size_t values = term_base(store);
        for (size_t definition = 0; definition < shape->count; definition++)
            term_push(store,
                      line_at(&here, definition, (int64_t)next, &(definition_writing){.has_window = true}));
        term_push(store, term_make(store, TERM_LIST, 0, 0, 0, values));
    }
    return term_make(store, TERM_LIST, 0, 0, 0, base);
}

/* Fills in the earlier values and the line's cell at once, so that no term is made for the steps between. */
typedef struct {
    terms *store;
    term window; /* the cell is filled in there already */
    uint32_t symbol;
    term_rewriter *fill_cell;
    void *job;
} carrying;

static term carry_into(void *job, term t) {
    const carrying *step = job;
    if (!term_has(step->store, t, HAS_SLOT))
        return step->fill_cell(step->job, t);
    term_node node = term_open(step->store, t);
    return node.kind == TERM_HOLE ? term_open(step->store, step->window).operands[node.tag >> HOLE_FLAG_BITS]
                                  : NO_TERM;
}

static term carried_value(carrying *step, term line) {
    term found = term_filled(step->store, line, step->window, step->symbol);
    return found != NO_TERM ? found : term_rewrite(step->store, line, carry_into, step);
}

static term shifted_window(const carry_shape *shape, carrying *step, term_node newest) {
    const term *older = term_open(step->store, step->window).operands;
    size_t base = term_base(step->store);
    for (size_t definition = 0; definition < shape->count; older += shape->depths[definition++])
        for (size_t back = 0; back < shape->depths[definition]; back++)
            term_push(step->store, back ? older[back - 1] : carried_value(step, newest.operands[definition]));
    return term_make(step->store, TERM_LIST, 0, 0, 0, base);
}

term carry_advance(residual_set *rules, term_node leaf, term born, bool last, uint32_t symbol,
                   term_rewriter *fill_cell, void *job) {
    terms *store = &rules->store;
    term_node births = term_open(store, born), wait = term_open(store, leaf.operands[0]);
    term window = term_rewrite(store, (term)leaf.b, fill_cell, job);
    bool counts_down = wait.kind == TERM_INTEGER && wait.a != AT_THE_LAST_BIRTH;
    for (size_t k = 0; k < births.count && context_ok(rules->ctx); k++) {
        term_node values = term_open(store, births.operands[k]);
        carrying step = {store, window, symbol, fill_cell, job};
        if (counts_down ? --wait.a == 0 : last && wait.kind == TERM_INTEGER)
            return carried_value(&step, values.operands[leaf.tag]);
        window = shifted_window(&rules->carry, &step, values);
    }
    size_t base = term_base(store);
    term_push(store, counts_down ? term_integer(store, wait.a) : leaf.operands[0]);
    return term_make(store, TERM_CARRIED, leaf.tag, leaf.a, window, base);
}

/* Pushes the node but for its operands that are not small. Gives the only such operand, or NO_TERM. */
static term push_frame(terms *store, term_node node) {
    const uint32_t head[] = {node.kind | node.tag << 8, (uint32_t)node.count,
                             (uint32_t)node.a,          (uint32_t)((uint64_t)node.a >> 32),
                             (uint32_t)node.b,          (uint32_t)((uint64_t)node.b >> 32)};
    (void)LIST_APPEND(store->ctx, &store->stack, head, COUNT_OF(head));
    term inner = NO_TERM;
    size_t found = 0;
    for (size_t k = 0; k < node.count; k++) {
        bool small = term_is_small(node.operands[k]);
        term_push(store, small ? node.operands[k] : NO_TERM);
        inner = small ? inner : node.operands[k];
        found += !small;
    }
    return found == 1 ? inner : NO_TERM;
}

uint32_t carry_frame(residual_set *rules, intern_table *frames, term t, const uint32_t *entry,
                     carry_step *next) {
    terms *store = &rules->store;
    if (rules->carry.count != 1 || rules->carry.depths[0] != 1 ||
        rules->feeds.at[entry[ENTRY_FEED]].kind != FEED_CARRY)
        return NO_ID;
    size_t base = term_base(store);
    while (t != NO_TERM && !term_is_feed(term_kind_of(store, t)))
        t = push_frame(store, term_open(store, t));
    term_node births = term_open(store, entry[ENTRY_DETAIL]),
              leaf = term_open(store, t == NO_TERM ? TERM_FALSE : t);
    if (leaf.kind != TERM_CARRIED || leaf.a != entry[ENTRY_FEED] || !term_is_small(leaf.operands[0]) ||
        births.count != 1 || !term_is_small(term_open(store, (term)leaf.b).operands[0]))
        return term_drop(store, base, NO_ID);
    *next = (carry_step){term_open(store, births.operands[0]).operands[0], (term)leaf.b};
    leaf.b = 0;
    push_frame(store, leaf);
    size_t count = term_base(store) - base;
    return term_drop(store, base,
                     context_ok(rules->ctx) ? intern_add(rules->ctx, frames, store->stack.at + base, count)
                                            : NO_ID);
}
