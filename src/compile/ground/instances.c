/* The instances of a condition along the lines, and when each is born.
 *
 * Those not yet born are one template. The sweep advances it like any term, so a prefix total or a fixed cell
 * is remembered once for all of them, and in as few values as the rule can tell apart. */
#include "base/table/search.h"
#include "compile/ground/grounding.h"

#include <stdlib.h>

/* Births are no longer looked up once they have missed so much more often than they have hit. */
enum { FREE_BIRTH_MISSES = 1 << 9 };

typedef struct {
    bool missing;
    term faulted;
    position first; /* the least line and the least offset */
} survey;

static void survey_point(survey *named, position at) {
    named->first = (position){MIN(named->first.line, at.line), MIN(named->first.offset, at.offset)};
}

static position visit_of(const residual_set *rules, position at) {
    return (position){order_visit_of(&rules->sweep, at.line), at.offset};
}

static int64_t least_index(int64_t first, int64_t last, int64_t size) {
    int128 wrapped = first >= 0 && first < size ? first : (first % size + (int128)size) % size;
    return wrapped + last - first >= size ? 0 : (int64_t)wrapped;
}

static void survey_area(const grounding *here, const lowered *read, survey *named) {
    const order *sweep = here->view.sweep;
    box area;
    term faulted = NO_TERM;
    area_kind kind = ground_area(here, read->area, &area, &faulted);
    named->faulted = named->faulted == NO_TERM ? faulted : named->faulted;
    named->missing |= kind == AREA_MISSING;
    if (kind != AREA_INSIDE)
        return;
    position first = {least_index(area.first.line, area.last.line, sweep->lines),
                      least_index(area.first.offset, area.last.offset, sweep->width)};
    bool blocked = false;
    if (read->kind == LOWERED_CELL)
        problem_blocked(here->view.ctx, here->view.question, order_cell(sweep, first), &blocked);
    named->missing |= blocked;
    for (int64_t line = area.first.line; sweep->visits && first.line && line <= area.last.line; line++)
        first.line = line == area.first.line ? sweep->visits[line] : MIN(first.line, sweep->visits[line]);
    survey_point(named, first);
}

static void survey_carried(const grounding *here, const lowered *read, survey *named) {
    int64_t place_index;
    term faulted = ground_index(here, read->operands[0], &place_index);
    named->faulted = named->faulted == NO_TERM ? faulted : named->faulted;
    named->missing |= faulted == NO_TERM && !carry_exists(here->rules, read->index, place_index);
}

static survey survey_at(const grounding *here, const lowered_rule *checked);

static void survey_repeat(grounding *here, const lowered *node, void *named) {
    survey own = survey_at(here, node->inner);
    if (!own.missing)
        survey_point(named, own.first);
}

static survey survey_at(const grounding *here, const lowered_rule *checked) {
    residual_set *rules = here->rules;
    survey named = {false, NO_TERM, visit_of(rules, here->at)};
    for (size_t r = 0; r < checked->read_count; r++) {
        const lowered *read = checked->reads[r];
        if (read->kind == LOWERED_CARRIED)
            survey_carried(here, read, &named);
        if (read->kind == LOWERED_OVER) {
            grounding own = *here;
            if (here->nearby == INT64_MAX) /* only a planned birth asks for its first cell */
                ground_each_repeat(&own, read, survey_repeat, &named);
        } else if (!read->area) {
            survey_point(&named, (position){0, 0});
        } else if (read->area->shape == AREA_AROUND) {
            ground_around(here, read->area);
            for (size_t k = 0; k < rules->reached.count; k++)
                survey_point(&named, visit_of(rules, order_position(&rules->sweep, rules->reached.at[k])));
        } else {
            survey_area(here, read, &named);
        }
    }
    return named;
}

static term ground_whole(grounding *here, const lowered_rule *checked, bool negated) {
    term found = checked->valued ? ground(here, checked->condition) : ground_truth(here, checked->condition);
    return negated ? term_not(&here->rules->store, found) : found;
}

term instance_at(grounding *here, const lowered_rule *checked, bool negated) {
    survey named = survey_at(here, checked);
    if (named.missing || named.faulted != NO_TERM)
        return named.missing ? NO_TERM : named.faulted;
    return ground_whole(here, checked, negated);
}

void instances_reach(grounding *here, box area) {
    residual_set *rules = here->rules;
    if (here->bounded)
        return;
    feed *born = &rules->feeds.at[here->family];
    int128 behind = (int128)area.first.line - here->at.line, ahead = (int128)area.last.line - here->at.line;
    here->unfit |= behind < -MOST_REACH || ahead > MOST_REACH;
    if (here->unfit)
        return;
    born->members.behind = MIN(born->members.behind, (int64_t)behind);
    born->members.ahead = MAX(born->members.ahead, (int64_t)ahead);
    int64_t width = rules->sweep.width;
    for (int128 k = area.first.offset; k <= area.last.offset && k < (int128)area.first.offset + width; k++) {
        int64_t offset = (int64_t)(rules->sweep.offsets_wrap ? (k % width + width) % width : k);
        if (offset < 0 || offset >= width)
            continue;
        residual_moves_at(rules, here->owner, offset);
        born->area.first.offset = MIN(born->area.first.offset, offset);
    }
}

static term list_of_one(terms *store, term item) {
    return term_over(store, TERM_LIST, 0, 0, item);
}

static int compare_births(const void *left, const void *right) {
    const planned_birth *a = left, *b = right;
    return a->line != b->line ? (a->line > b->line) - (a->line < b->line)
                              : compare_words(&a->birth, &b->birth);
}

static void plan_births(grounding *here, const lowered_rule *checked, bool negated) {
    residual_set *rules = here->rules;
    terms *store = &rules->store;
    if (rules->sweep.lines > MOST_SPELLED_LINES) {
        (void)fail_at(
            rules->ctx, WAYS_LIMIT, checked->condition->where,
            "this rule is different at every place, and there are too many places to spell it out\n"
            "very long sizes need rules whose cells are fixed, or at a fixed distance from i and j");
        return;
    }
    unsigned flags = 0;
    interval range = {0, 1};
    here->mode = GROUND_PLACE;
    here->nearby = INT64_MAX;
    for (here->at.line = 0; here->at.line < rules->sweep.lines && residuals_tick(rules); here->at.line++) {
        survey named = survey_at(here, checked);
        here->birth_line = named.first.line;
        term holds = instance_at(here, checked, negated);
        if (holds == NO_TERM)
            continue;
        feed *born = &rules->feeds.at[here->family];
        term_facts facts = term_facts_of(store, holds);
        flags |= facts.flags;
        range = (interval){MIN(range.least, facts.range.least), MAX(range.most, facts.range.most)};
        born->area.first.offset = MIN(born->area.first.offset, named.first.offset);
        (void)LIST_PUSH(rules->ctx, &born->members.planned,
                        (planned_birth){named.first.line, list_of_one(store, holds)});
    }
    instances *members = &rules->feeds.at[here->family].members;
    if (members->planned.count)
        qsort(members->planned.at, members->planned.count, sizeof *members->planned.at, compare_births);
    members->kind = INSTANCES_PLANNED;
    members->behind = members->ahead = 0;
    members->template = checked->valued
                            ? term_hole(store, 0, range, flags)
                            : term_truth(store, term_hole(store, 0, (interval){0, 1}, flags & MAY_FAULT), 0);
}

static void make_template(grounding *here, const lowered_rule *checked, bool negated) {
    residual_set *rules = here->rules;
    terms *store = &rules->store;
    if (!checked) {
        pieces_announce(rules, here->owner, here->at.offset);
        rules->feeds.at[here->family].members.kind = INSTANCES_PIECES;
        rules->feeds.at[here->family].members.template =
            term_truth(store, term_hole(store, 0, (interval){0, 1}, 0), 0);
        return;
    }
    here->view.counts_lines = shape_counts_lines(&here->view, checked);
    here->unfit = !shape_is_regular(&here->view, checked);
    term template = here->unfit ? TERM_FALSE : ground_whole(here, checked, negated);
    rules->feeds.at[here->family].members.template = template;
    if (here->unfit)
        plan_births(here, checked, negated);
}

/* Sets what the instances of a valued family come to, and how they are added up if that may not fit. */
static void describe_values(const residual_set *rules, feed *born, term_facts *leaf) {
    term_facts each = term_facts_of(&rules->store, born->members.template);
    born->members.each = (interval){MIN(each.range.least, 0), MAX(each.range.most, 0)};
    *leaf = ground_running_facts(each.range, rules->sweep.lines);
    bool fits = !(each.flags & (IS_EXACT | MAY_BE_NAMED)) &&
                (double)MIN(rules->sweep.lines, MANY_CELLS) * each.magnitude * (double)rules->sweep.width <
                    SAFE_MAGNITUDE / 2;
    leaf->magnitude = (double)MIN(rules->sweep.lines, MANY_CELLS) * each.magnitude;
    if (born->kind != FEED_WEIGHTS)
        born->kind = fits ? FEED_PLACES : born->kind == FEED_PLACES ? FEED_LONG_TOTAL : born->kind;
    if (born->kind != FEED_PLACES)
        *leaf = ground_exact_facts(each.flags);
}

term instances_of(const grounding *here, const lowered_rule *checked, bool negated, feed_kind kind) {
    residual_set *rules = here->rules;
    int64_t lines = rules->sweep.lines, offset = here->at.offset;
    feed wanted = {.kind = kind,
                   .node = checked ? checked->condition : NULL,
                   .loops = here->view.loops,
                   .area = {{0, offset}, {0, offset}},
                   .slot = NO_ID,
                   .members = {.offset = offset}};
    term_facts leaf = ground_running_facts((interval){0, 1}, kind == FEED_PLACES ? lines : 1);
    leaf.flags = kind == FEED_EVERY ? IS_CONDITION : 0;
    bool fresh;
    grounding own = {.rules = rules,
                     .view = here->view,
                     .owner = here->owner,
                     .mode = GROUND_TEMPLATE,
                     .at = {lines / 2, offset},
                     .nearby = -1,
                     .inside_repeat = here->inside_repeat};
    own.family = residual_feed(here, wanted, leaf, &fresh);
    if (own.family == NO_ID)
        return TERM_FALSE;
    if (fresh) {
        make_template(&own, checked, negated);
        feed *born = &rules->feeds.at[own.family];
        born->area.last = (position){MAX(lines - 1 + born->members.behind, 0), born->area.first.offset};
        residual_acts_on(rules, here->owner, born->area);
        born->members.each = (interval){0, 1};
        if (checked && checked->valued)
            describe_values(rules, born, &rules->store.feed_facts.at[own.family]);
        rules->store.feed_facts.at[own.family].offsets = (uint64_t)1 << born->area.first.offset % 64;
    }
    if (!context_ok(rules->ctx))
        return TERM_FALSE;
    return term_over(&rules->store, kind == FEED_EVERY ? TERM_EVERY : TERM_PLACES, own.family, 0,
                     rules->feeds.at[own.family].members.template);
}

static term fill_prefix(grounding *here, slot gap) {
    feed prefix = here->rules->feeds.at[gap.feed];
    if (prefix.kind == FEED_LINES)
        return term_integer(&here->rules->store, here->at.line + 1 - here->birth_line);
    box area;
    term faulted;
    bool empty = ground_area(here, gap.node->area, &area, &faulted) != AREA_INSIDE;
    return ground_prefix_rest(here, &prefix, empty ? (box){{0, 0}, {-1, 0}} : area);
}

/* A repeat whose cell is missing is left out, so repeats may read only the rule's own cell. */
static bool reads_moving_cells(const lowered_rule *checked, bool only_own) {
    bool moves = true;
    for (size_t k = 0; moves && k < checked->read_count; k++) {
        const lowered *read = checked->reads[k],
                      *index = read->kind == LOWERED_CELL ? read->area->first[AXIS_ROWS] : NULL;
        moves = index
                    ? index->kind == LOWERED_INDEX || (!only_own && index->slope[AXIS_ROWS] == 1)
                    : read->kind == LOWERED_OVER && read->same_cells && reads_moving_cells(read->inner, true);
    }
    return moves;
}

/* Pushes the values that the place picks, such as a[i] or i % 2. Arithmetic on fractions is slow, so there it
 * takes the operands. False if the place also enters in another way. */
static bool push_inputs(grounding *here, const lowered *node) {
    lowered_kind kind = node->kind;
    if (!node->bare_indices)
        return true;
    if (!(node->uses & USES_CELLS) && !(node->exact && kind == LOWERED_OPERATION)) {
        term_push(&here->rules->store, ground(here, node));
        return true;
    }
    bool plain = kind == LOWERED_OPERATION || kind == LOWERED_IF || kind == LOWERED_NOT ||
                 kind == LOWERED_AND || kind == LOWERED_OR || kind == LOWERED_ELEMENT;
    for (size_t k = 0; plain && k < node->count; k++)
        plain = push_inputs(here, node->operands[k]);
    return plain;
}

/* Past the first line of a plain sequence, births that read the same input are the same. Gives a TERM_LIST of
 * that input, or NO_TERM if it does not decide the birth or seldom comes again. */
static term deciding_input(grounding *here, const feed *born) {
    terms *store = &here->rules->store;
    const order *sweep = here->view.sweep;
    const model *parsed = here->view.question->model;
    size_t base = term_base(store);
    bool decides = here->rules->condenses &&
                   born->members.missed < FREE_BIRTH_MISSES + born->members.recalled && here->birth_line &&
                   parsed->family == FAMILY_SEQUENCE && !parsed->on_graph && !parsed->blocked.count &&
                   !sweep->by_columns && !sweep->lines_wrap && !sweep->visits &&
                   reads_moving_cells(born->node->rule, false);
    for (size_t k = 0; decides && k < born->members.slots.count; k++)
        decides =
            born->members.slots.at[k].feed == NO_ID && push_inputs(here, born->members.slots.at[k].node);
    return decides ? term_make(store, TERM_LIST, 0, 0, 0, base) : term_drop(store, base, NO_TERM);
}

static term fill_slots(grounding *here, const feed *born) {
    terms *store = &here->rules->store;
    size_t base = term_base(store);
    for (size_t k = 0; k < born->members.slots.count; k++) {
        slot gap = born->members.slots.at[k];
        term_push(store, gap.feed == NO_ID ? ground(here, gap.node) : fill_prefix(here, gap));
    }
    return term_make(store, TERM_LIST, 0, 0, 0, base);
}

static term recall_birth(grounding *here, const feed *born) {
    residual_set *rules = here->rules;
    term input = deciding_input(here, born);
    if (input == NO_TERM)
        return fill_slots(here, born);
    term birth = memo_get(&rules->births, here->family, input, 0);
    instances *members = &rules->feeds.at[here->family].members;
    ++*(birth == NO_TERM ? &members->missed : &members->recalled);
    if (birth == NO_TERM) {
        birth = fill_slots(here, born);
        memo_put(rules->ctx, &rules->births, here->family, input, 0, birth);
    }
    return birth;
}

static void push_birth(grounding *here, const feed *born, int64_t line) {
    here->at.line = line;
    survey named = survey_at(here, born->node->rule);
    if (!named.missing)
        term_push(&here->rules->store, named.faulted != NO_TERM ? named.faulted : recall_birth(here, born));
}

/* An instance that crosses the seam reads the first line, so it is born there. */
static void push_regular_births(grounding *here, const feed *born, int64_t line) {
    const order *sweep = here->view.sweep;
    const instances *members = &born->members;
    int64_t own = saturate((int128)line - members->behind),
            seam = sweep->lines_wrap ? MAX(sweep->lines - members->ahead, 0) : sweep->lines;
    here->nearby = members->ahead - members->behind;
    for (int64_t k = line ? own : 0; k <= own && k < seam; k++)
        push_birth(here, born, k);
    for (int64_t k = seam; line == 0 && k < sweep->lines; k++)
        push_birth(here, born, k);
}

static void push_planned_births(terms *store, const instances *members, int64_t line) {
    const planned_birth *planned = members->planned.at;
    for (size_t at = LOWER_BOUND(k, members->planned.count, planned[k].line < line);
         at < members->planned.count && planned[at].line == line; at++)
        term_push(store, planned[at].birth);
}

term instances_born(residual_set *rules, size_t owner, uint32_t born, int64_t line) {
    const feed copy = rules->feeds.at[born], *from = &copy; /* a birth may add feeds */
    grounding here = {.rules = rules,
                      .view = {rules->ctx, rules->question, &rules->sweep, from->loops, false},
                      .owner = owner,
                      .at = {line, from->members.offset},
                      .birth_line = line,
                      .birth_offset = from->area.first.offset,
                      .newborn = true,
                      .family = born};
    size_t base = term_base(&rules->store);
    if (from->members.kind == INSTANCES_REGULAR)
        push_regular_births(&here, from, line);
    else if (from->members.kind == INSTANCES_PLANNED)
        push_planned_births(&rules->store, &from->members, line);
    else
        term_push(&rules->store, list_of_one(&rules->store, pieces_demand(&here)));
    return term_make(&rules->store, TERM_LIST, 0, 0, 0, base);
}

typedef struct {
    residual_set *rules;
    term_node birth;
} filling;

static term fill_slot(void *job, term t) {
    const filling *from = job;
    const terms *store = &from->rules->store;
    if (!term_has(store, t, HAS_SLOT))
        return t;
    term_node node = term_open(store, t);
    if (node.count)
        return NO_TERM;
    return from->birth
        .operands[node.kind == TERM_HOLE ? node.tag >> HOLE_FLAG_BITS : from->rules->feeds.at[node.a].slot];
}

term instance_fill(residual_set *rules, term template, term birth) {
    filling job = {rules, term_open(&rules->store, birth)};
    if (job.birth.kind != TERM_LIST)
        return birth;
    return term_rewrite(&rules->store, template, fill_slot, &job);
}
