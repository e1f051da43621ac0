/* Totals, patterns and dictionary order as terms. A short slice is named cell by cell; a long one is a feed.
 */
#include "compile/ground/grounding.h"

#include <math.h>

/* Exact up to INT64_MAX. A prefix that begins past the last line has none. */
static int64_t cells_in(box area) {
    int64_t lines = saturate((int128)area.last.line - area.first.line + 1),
            offsets = saturate((int128)area.last.offset - area.first.offset + 1);
    return saturate((int128)MAX(lines, 0) * offsets);
}

term_facts ground_running_facts(interval element, int64_t cells) {
    int128 times = cells > MANY_CELLS ? INT64_MAX : cells;
    return (term_facts){
        .range = {saturate(times * MIN(element.least, 0)), saturate(times * MAX(element.most, 0))},
        .magnitude =
            (double)MIN(cells, MANY_CELLS) * fmax(fabs((double)element.least), fabs((double)element.most))};
}

term_facts ground_exact_facts(unsigned flags_of_parts) {
    return (term_facts){{INT64_MIN, INT64_MAX},
                        0x1p63,
                        .flags = IS_EXACT | (flags_of_parts & (MAY_FAULT | MAY_BE_NAMED) ? MAY_FAULT : 0)};
}

/* A slice as its cells: some are pushed on the stack, after those of `run` if `runs`. */
typedef struct {
    bool runs, prefix;
    box run;
    int64_t skipped; /* cells of the run that come before the slice */
    size_t first, end;
    int64_t cells;
} slice_parts;

static bool may_run(const grounding *here, const lowered *total, box area) {
    const order *sweep = here->view.sweep;
    bool whole = total->area->shape == AREA_WHOLE;
    return !here->newborn && area.first.line >= 0 && area.last.line < sweep->lines &&
           (whole || area.last.line - area.first.line >= SHORT_SLICE) && shape_can_run(&here->view, total);
}

static box wrap_single_offset(const order *sweep, box area) {
    if (sweep->offsets_wrap && area.first.offset == area.last.offset)
        area.first.offset = area.last.offset =
            (area.first.offset % sweep->width + sweep->width) % sweep->width;
    return area;
}

static void split_prefix(grounding *here, const cell_area *slice, slice_parts *parts) {
    const order *sweep = here->view.sweep;
    box area;
    term faulted;
    area_kind kind = ground_area(here, slice, &area, &faulted);
    here->unfit |= kind == AREA_FAULT;
    if (kind != AREA_INSIDE)
        return;
    area = wrap_single_offset(sweep, area);
    instances_reach(here, (box){{area.last.line, area.first.offset}, area.last});
    here->unfit |= sweep->lines_wrap && (area.first.line < 0 || area.first.line >= sweep->lines);
    parts->runs = parts->prefix = true;
    parts->run = (box){{MAX(area.first.line, 0), area.first.offset}, {sweep->lines - 1, area.last.offset}};
}

/* Every instance of a suffix shares the feed that ends where it does. The template makes that feed. */
static void split_suffix(grounding *here, const cell_area *slice, slice_parts *parts) {
    box area;
    term faulted;
    area_kind kind = ground_area(here, slice, &area, &faulted);
    here->unfit |= kind == AREA_FAULT;
    if (kind != AREA_INSIDE)
        return;
    area = wrap_single_offset(here->view.sweep, area);
    if (!here->newborn)
        instances_reach(here, (box){area.first, {area.first.line, area.last.offset}});
    parts->runs = area.last.line >= 0 && area.last.line < here->view.sweep->lines;
    parts->run = (box){{0, area.first.offset}, area.last};
    if (here->view.sweep->lines_wrap) {
        here->unfit |= !parts->runs;
        /* An instance that crosses the seam is born on the first line, and names its last cells one by one.
         */
        bool late = area.first.line - here->birth_line > here->nearby;
        if (here->newborn && (late || area.first.line < 0)) {
            ground_push_cells(here, late ? area : (box){area.first, {-1, area.last.offset}});
            parts->runs = !late;
            return;
        }
    }
    parts->skipped =
        here->newborn ? (area.first.line - here->birth_line) * (area.last.offset - area.first.offset + 1) : 0;
}

static term split_slice(grounding *here, const lowered *total, slice_parts *parts) {
    residual_set *rules = here->rules;
    const cell_area *slice = total->area;
    term faulted = NO_TERM;
    box area;
    *parts = (slice_parts){.first = term_base(&rules->store)};
    if (slice->shape == AREA_AROUND) {
        faulted = ground_around(here, slice);
        for (size_t k = 0; k < rules->reached.count; k++)
            term_push(&rules->store,
                      ground_position(here, order_position(&rules->sweep, rules->reached.at[k])));
    } else if (here->mode == GROUND_TEMPLATE && shape_spread(&here->view, slice) == SPREAD_PREFIX) {
        split_prefix(here, slice, parts);
    } else if ((here->newborn || here->mode == GROUND_BOUNDS) &&
               shape_spread(&here->view, slice) == SPREAD_SUFFIX) {
        split_suffix(here, slice, parts);
    } else if (ground_area(here, slice, &area, &faulted) == AREA_INSIDE) {
        int64_t spelled = fold_traits_of(total->fold)->tail;
        parts->run = wrap_single_offset(&rules->sweep, area);
        parts->runs = may_run(here, total, area) && area.last.line - area.first.line >= spelled;
        if (parts->runs) {
            parts->run.last.line -= spelled;
            area.first.line = parts->run.last.line + 1;
        }
        ground_push_cells(here, area);
    }
    here->unfit |= faulted != NO_TERM;
    parts->end = term_base(&rules->store);
    parts->cells = saturate((int128)(parts->end - parts->first) + (parts->runs ? cells_in(parts->run) : 0));
    return faulted;
}

static term run_leaf(grounding *here, const lowered *total, const slice_parts *parts, feed_kind kind,
                     uint32_t set) {
    residual_set *rules = here->rules;
    feed wanted = {.kind = kind,
                   .node = total,
                   .loops = here->view.loops,
                   .area = parts->run,
                   .set = set,
                   .slot = NO_ID};
    if (!parts->prefix && wanted.area.first.line <= here->birth_line)
        wanted.area.first.line = 0; /* all that have begun, and end together, are one feed */
    term_facts leaf = rules->store.symbol_facts;
    if (total->exact && kind != FEED_CELLS && kind != FEED_SUM && kind != FEED_COUNT)
        leaf = ground_exact_facts(leaf.flags);
    else if (kind != FEED_CELLS)
        leaf = ground_running_facts(kind == FEED_SUM ? leaf.range : (interval){0, 1}, cells_in(wanted.area));
    if (parts->prefix) {
        wanted.slot = (uint32_t)rules->feeds.at[here->family].members.slots.count;
        leaf.flags |= HAS_SLOT;
        rules->has_prefixes = true;
    }
    bool fresh;
    uint32_t index = residual_feed(here, wanted, leaf, &fresh);
    if (index == NO_ID ||
        (parts->prefix &&
         !LIST_PUSH(rules->ctx, &rules->feeds.at[here->family].members.slots, (slot){total, index})))
        return TERM_FALSE;
    return term_leaf(&rules->store, kind == FEED_CELLS ? TERM_REST : TERM_TOTAL, index, parts->skipped);
}

term ground_prefix_rest(grounding *here, const feed *prefix, box area) {
    terms *store = &here->rules->store;
    const order *sweep = here->view.sweep;
    size_t base = term_base(store);
    /* An instance that crosses the seam is born on the first line, with nearly the whole ring still to come.
     */
    if (sweep->lines_wrap && here->birth_line == 0 &&
        MIN(area.last.line, sweep->lines - 1) - area.first.line >= SHORT_SLICE) {
        slice_parts parts = {.runs = true, .run = wrap_single_offset(sweep, area)};
        parts.run.last.line = MIN(area.last.line, sweep->lines - 1);
        area.first.line = parts.run.last.line + 1;
        term_push(store, run_leaf(here, prefix->node, &parts, prefix->kind, prefix->set));
    }
    size_t cells = term_base(store);
    area.first.line = MAX(area.first.line, here->birth_line);
    ground_push_cells(here, area);
    for (size_t k = cells; prefix->kind == FEED_COUNT && k < term_base(store); k++) {
        term counted = term_in(store, store->stack.at[k], prefix->set);
        store->stack.at[k] = counted;
    }
    return feed_combine(store, prefix, base);
}

term ground_line_count(grounding *here, const lowered *index) {
    position first = {0, here->at.offset}, last = {here->view.sweep->lines - 1, here->at.offset};
    return run_leaf(here, index, &(slice_parts){.runs = true, .prefix = true, .run = {first, last}},
                    FEED_LINES, 0);
}

static term count_of_set(grounding *here, const lowered *total, const slice_parts *parts, uint32_t set) {
    terms *store = &here->rules->store;
    size_t base = term_base(store);
    if (parts->runs && set != store->no_symbols)
        term_push(store, run_leaf(here, total, parts, FEED_COUNT, set));
    for (size_t k = parts->first; k < parts->end; k++)
        term_push(store, term_in(store, store->stack.at[k], set));
    return term_sum(store, 0, base);
}

/* Where the set itself is not yet known, the count of each symbol is kept until it is. */
static term count_by_symbol(grounding *here, const lowered *total, const slice_parts *parts) {
    terms *store = &here->rules->store;
    size_t base = term_base(store), known = term_push_set(store, store->no_symbols);
    for (uint32_t symbol = 0; symbol < store->symbols.count && context_ok(store->ctx); symbol++) {
        term counted = ground_member(here, &store->symbols.at[symbol], total->set);
        if (counted == TERM_TRUE)
            term_mark_symbol(store, known, symbol);
        if (counted == TERM_TRUE || counted == TERM_FALSE)
            continue;
        size_t alone = term_push_set(store, store->no_symbols);
        term_mark_symbol(store, alone, symbol);
        term_push(store, term_operation(store, OP_MULTIPLY, counted,
                                        count_of_set(here, total, parts, term_set(store, alone)), 0));
    }
    size_t unknown = known + store->set_words;
    term rest = context_ok(store->ctx) ? term_sum(store, 0, unknown) : TERM_FALSE;
    term sure = count_of_set(here, total, parts, term_set(store, known));
    return term_drop(store, base, term_operation(store, OP_ADD, sure, rest, 0));
}

static term ground_count(grounding *here, const lowered *total, const slice_parts *parts) {
    terms *store = &here->rules->store;
    size_t base = term_base(store);
    /* A fault in the set counts even if no cell is compared with it. */
    term_push(store, term_within(store, ground_member(here, &(term){TERM_FALSE}, total->set), 1, 0));
    if (parts->runs)
        term_push(store, count_by_symbol(here, total, parts));
    for (size_t k = parts->first; !parts->runs && k < parts->end; k++)
        term_push(store, ground_member(here, &(term){store->stack.at[k]}, total->set));
    return term_sum(store, 0, base);
}

/* The limit is a quarter of what fits, so the rounding of a product cannot matter. */
static bool sum_is_safe(const terms *store, int64_t cells) {
    return !(store->symbol_facts.flags & MAY_BE_NAMED) &&
           (double)MIN(cells, MANY_CELLS) * store->symbol_facts.magnitude < 2e18;
}

/* By Horner's rule from the last digit, whose place values do not change as the first digits are filled. */
static term exact_digits(terms *store, uint32_t site, size_t base) {
    size_t end = term_base(store);
    term place_value = TERM_TRUE;
    for (size_t k = end - 1; k > base; k--) {
        term_push(store, term_exact_two(store, OP_MULTIPLY, place_value, store->stack.at[k], site));
        place_value = term_exact_two(store, OP_MULTIPLY, place_value, store->stack.at[base], site);
    }
    term_push(store, term_exact_two(store, OP_MULTIPLY, TERM_FALSE, store->stack.at[base],
                                    site)); /* for its fault */
    return term_drop(store, base, term_exact(store, OP_ADD, site, end));
}

/* The fold's own operands are on the stack. */
static term whole_run_leaf(grounding *here, const lowered *total, const slice_parts *parts, bool linear) {
    terms *store = &here->rules->store;
    if (total->fold == FOLD_DIGITS && context_ok(store->ctx)) {
        term power = run_leaf(here, total, parts, FEED_POWER, store->stack.at[term_base(store) - 1]);
        return run_leaf(here, total, parts, FEED_DIGITS, (uint32_t)term_open(store, power).a);
    }
    return run_leaf(here, total, parts,
                    linear                                        ? FEED_SUM
                    : total->exact && total->fold == FOLD_SUM     ? FEED_EXACT_SUM
                    : total->exact && total->fold == FOLD_PRODUCT ? FEED_EXACT_PRODUCT
                                                                  : FEED_CELLS,
                    0);
}

static term fold_slice(grounding *here, const lowered *total, const slice_parts *parts) {
    terms *store = &here->rules->store;
    size_t base = term_base(store);
    bool linear = total->fold == FOLD_SUM && sum_is_safe(store, parts->cells);
    for (size_t k = 0; k < total->count; k++)
        term_push(store, ground(here, total->operands[k]));
    if (parts->runs)
        term_push(store, whole_run_leaf(here, total, parts, linear));
    for (size_t k = parts->first; k < parts->end; k++)
        term_push(store, store->stack.at[k]);
    uint32_t site = term_site(store, total->syntax);
    switch (total->fold) {
    case FOLD_DISTINCT:
        return term_distinct(store, store->no_symbols, base);
    case FOLD_EXTREME:
        return term_extreme(store, total->op, site, base);
    case FOLD_REMAINDER:
    case FOLD_COMPARISON:
        return term_number(store, 0, site, base);
    case FOLD_PRODUCT:
        return total->exact ? term_exact(store, OP_MULTIPLY, site, base) : term_product(store, 1, site, base);
    case FOLD_XOR:
        return term_xor(store, 0, site, base);
    case FOLD_DIGITS:
        return exact_digits(store, site, base);
    case FOLD_LIST:
        return term_make(store, TERM_LIST, 0, 0, 0, base);
    case FOLD_COUNT:
    case FOLD_SUM:
        break;
    }
    return linear         ? term_sum(store, 0, base)
           : total->exact ? term_exact(store, OP_ADD, site, base)
                          : term_long_sum(store, 0, site, base);
}

/* At most how many cells a moving slice has; it also tells the family where they lie. */
static int64_t reach_of_slice(grounding *here, const cell_area *slice) {
    residual_set *rules = here->rules;
    box area;
    term faulted;
    if (slice->shape != AREA_AROUND) {
        area_kind kind = ground_area(here, slice, &area, &faulted);
        here->unfit |= kind == AREA_FAULT;
        if (kind == AREA_INSIDE)
            instances_reach(here, area);
        return kind == AREA_INSIDE ? cells_in(area) : 0;
    }
    here->unfit |= ground_around(here, slice) != NO_TERM;
    int64_t cells = 0;
    for (size_t k = 0; k < rules->attacks.count; k++) {
        attack leap = rules->attacks.at[k];
        position step = order_leap(&rules->sweep, leap);
        position to = {
            saturate((int128)here->at.line + step.line),
            saturate((int128)here->at.offset +
                     (rules->sweep.offsets_wrap ? step.offset % rules->sweep.width : step.offset))};
        box reached = {to, to};
        if (leap.slides) {
            int64_t lines = shape_attack_reach(&rules->sweep, leap);
            reached = (box){{here->at.line - (step.line < 0 ? lines : 0), 0},
                            {here->at.line + (step.line > 0 ? lines : 0), rules->sweep.width - 1}};
        }
        instances_reach(here, reached);
        cells += leap.slides ? rules->sweep.width : 1;
    }
    return cells;
}

static term bound_total(grounding *here, const lowered *total) {
    terms *store = &here->rules->store;
    int64_t cells = reach_of_slice(here, total->area);

    term_facts facts =
        ground_running_facts(total->fold == FOLD_SUM ? store->symbol_facts.range : (interval){0, 1}, cells);
    bool safe = total->fold == FOLD_DISTINCT || (total->fold == FOLD_SUM && sum_is_safe(store, cells));
    if (total->fold == FOLD_COUNT)
        safe = !term_has(store, ground_member(here, &(term){ground_any_symbol(here)}, total->set), MAY_FAULT);
    else if (!safe)
        facts.range =
            total->fold == FOLD_EXTREME ? store->symbol_facts.range : (interval){INT64_MIN, INT64_MAX};
    return term_hole(store, ++here->unknowns, facts.range,
                     safe ? 0 : MAY_FAULT | (total->exact && total->fold != FOLD_EXTREME ? IS_EXACT : 0));
}

term ground_fold(grounding *here, const lowered *node) {
    bool bounding = here->mode == GROUND_BOUNDS;
    if (bounding && shape_spread(&here->view, node->area) != SPREAD_SUFFIX)
        return bound_total(here, node);
    slice_parts parts;
    term result = split_slice(here, node, &parts);
    if (result == NO_TERM)
        result = node->fold == FOLD_COUNT ? ground_count(here, node, &parts) : fold_slice(here, node, &parts);
    term_facts facts = term_facts_of(&here->rules->store, result);
    if (bounding) /* two suffixes of one feed may begin on different lines, or be empty */
        result = term_hole(&here->rules->store, ++here->unknowns,
                           (interval){MIN(facts.range.least, 0), MAX(facts.range.most, 0)}, facts.flags);
    return term_drop(&here->rules->store, parts.first, result);
}

term ground_tracker(grounding *here, const lowered *node) {
    residual_set *rules = here->rules;
    bool ordered = node->tracker == TRACK_ORDER, counted = node->tracker == TRACK_MATCHES, fresh;
    feed wanted = {.kind = ordered ? FEED_ORDER : FEED_TRACKER,
                   .node = node,
                   .loops = here->view.loops,
                   .area = {{0, 0}, {rules->sweep.lines - 1, 0}},
                   .slot = NO_ID};
    term_facts leaf = ground_running_facts((interval){-ordered, 1}, counted ? cells_in(wanted.area) : 1);
    leaf.flags = ordered || counted ? 0 : IS_CONDITION;
    uint32_t index = residual_feed(here, wanted, leaf, &fresh);
    if (index == NO_ID)
        return TERM_FALSE;
    if (ordered)
        return term_operation(&rules->store, node->op, term_leaf(&rules->store, TERM_ORDER, index, 0),
                              TERM_FALSE, 0);
    if (fresh)
        rules->feeds.at[index].reader = automaton_new(rules->ctx, rules->question, node, here->view.loops);
    return term_leaf(&rules->store, TERM_TRACKER, index, AUTOMATON_START);
}
