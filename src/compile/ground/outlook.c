/* How far a term's totals can still go in the cells that are left. */
#include "compile/ground/residuals.h"

typedef struct {
    const residual_set *rules;
    position next;
} outlook;

static int128 cells_left(box area, position next) {
    int128 width = area.last.offset - area.first.offset + 1;
    if (next.line > area.last.line)
        return 0;
    if (next.line < area.first.line)
        return width * ((int128)area.last.line - area.first.line + 1);
    return width * ((int128)area.last.line - next.line) +
           MAX(MIN(area.last.offset - next.offset + 1, width), 0);
}

static bool sweeps_its_line(const residual_set *rules, const piece *standing) {
    for (size_t k = 0; k < standing->attacks.count; k++) {
        position step = order_leap(&rules->sweep, standing->attacks.at[k]);
        if (standing->attacks.at[k].slides && step.line == 0 && (step.offset == 1 || step.offset == -1))
            return true;
    }
    return false;
}

/* Pieces that slide along a line cannot share one. */
static bool one_on_each_line(const residual_set *rules, const feed *counted) {
    const problem *question = rules->question;
    bool holds = question->pieces.count && counted->kind == FEED_COUNT &&
                 !term_set_has(&rules->store, counted->set, 0);
    for (uint32_t p = 0; holds && p < question->pieces.count; p++)
        holds = !term_set_has(&rules->store, counted->set, p + 1) ||
                sweeps_its_line(rules, &question->pieces.at[p]);
    return holds;
}

static interval range_of_feed(const outlook *from, term t, term_node node) {
    const residual_set *rules = from->rules;
    const feed *source_feed = &rules->feeds.at[node.a];
    interval known = term_facts_of(&rules->store, t).range, element = {0, 1};
    int128 left = saturate(cells_left(source_feed->area, from->next));
    bool paid_as_it_goes = source_feed->kind == FEED_PLACES
                               ? source_feed->members.kind == INSTANCES_REGULAR && from->next.line > 0
                               : !(source_feed->kind == FEED_TRACKER && rules->sweep.lines_wrap);
    if (!paid_as_it_goes || source_feed->connections || (node.kind == TERM_TOTAL && node.b > 0))
        return known;
    if (one_on_each_line(rules, source_feed))
        left = MIN(left, MAX(source_feed->area.last.line - from->next.line + 1, 0));
    if (source_feed->kind == FEED_PLACES)
        element = source_feed->members.each;
    if (source_feed->kind == FEED_SUM)
        element = rules->store.symbol_facts.range;
    if (rules->question->model->blocked.count)
        element = (interval){MIN(element.least, 0), MAX(element.most, 0)};
    return (interval){MAX(saturate(left * element.least), known.least),
                      MIN(saturate(left * element.most), known.most)};
}

static interval range_of(const outlook *from, term t);

static interval range_of_distinct(const outlook *from, term t, term_node node) {
    const terms *store = &from->rules->store;
    interval known = term_facts_of(store, t).range;
    int128 most = (int128)term_set_size(store, (uint32_t)node.a);
    for (size_t k = 0; k < node.count; k++) {
        term_node part = term_open(store, node.operands[k]);
        most += part.kind == TERM_REST ? cells_left(from->rules->feeds.at[part.a].area, from->next) : 1;
    }
    return (interval){known.least, MIN(saturate(most), known.most)};
}

/* Only the upper end of a condition's range is tightened, as only that can rule a state out. */
static interval range_of_join(const outlook *from, term_node node) {
    bool any = node.kind == TERM_OR;
    for (size_t k = 0; k < node.count; k++)
        if ((range_of(from, node.operands[k]).most != 0) == any)
            return (interval){0, any};
    return (interval){0, !any};
}

static interval range_of(const outlook *from, term t) {
    const terms *store = &from->rules->store;
    term_facts facts = term_facts_of(store, t);
    term_node node = term_open(store, t);
    if (!(facts.flags & HAS_FEED) || (facts.flags & MAY_FAULT && node.kind != TERM_ALL))
        return facts.flags & MAY_FAULT ? (interval){INT64_MIN, INT64_MAX} : facts.range;
    if (node.kind == TERM_TOTAL || node.kind == TERM_TRACKER || node.kind == TERM_PLACES)
        return range_of_feed(from, t, node);
    if (node.kind == TERM_AND || node.kind == TERM_OR || node.kind == TERM_ALL)
        return range_of_join(from, node);
    if (node.kind == TERM_DISTINCT)
        return range_of_distinct(from, t, node);
    if (node.kind == TERM_SUM) {
        int128 least = node.a, most = node.a;
        for (size_t k = 0; k < node.count; k++) {
            interval part = range_of(from, node.operands[k]);
            least += part.least;
            most += part.most;
        }
        return (interval){saturate(least), saturate(most)};
    }
    if (node.kind != TERM_SCALED && node.kind != TERM_WITHIN)
        return facts.range; /* what holds whatever the cells are is always sound */
    interval inner = range_of(from, node.operands[0]);
    if (node.kind == TERM_WITHIN)
        return (interval){0, inner.most >= node.a && inner.least <= node.b};
    int128 one = (int128)node.a * inner.least, other = (int128)node.a * inner.most;
    return (interval){saturate(MIN(one, other)), saturate(MAX(one, other))};
}

interval residual_outlook(const residual_set *rules, term t, position next) {
    return range_of(&(outlook){rules, next}, t);
}
