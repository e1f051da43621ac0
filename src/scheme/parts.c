/* Adds parts to the state. Reads that come to the same thing share one. */
#include "scheme/deriver.h"

bool fold_starts_at_one(const lowered *node) {
    const lowered *first = node->area ? node->area->first[AXIS_ROWS] : NULL;
    return !first ||
           (node->area->uses & USES_ROW && first->kind == LOWERED_CONSTANT && first->constant.number == 1);
}

static bool turns_same(const scheme_turn *a, const scheme_turn *b, const lowered *node) {
    return a == b || !node || !(node->uses & USES_LOOP || node->kind == LOWERED_TRACKER) ||
           !((a && a->statement->loop_count) || (b && b->statement->loop_count));
}

/* At the end, the fold of x[1..i] is that of x. */
static bool runs_same(const lowered *a, const lowered *b) {
    if (!a || !b || a->kind != LOWERED_FOLD || b->kind != LOWERED_FOLD || !fold_starts_at_one(a) ||
        !fold_starts_at_one(b))
        return lowered_same(a, b);
    lowered moved = *b;
    moved.area = a->area;
    moved.uses = a->uses;
    return lowered_same(a, &moved);
}

static bool shares_same(const scheme_share *a, const scheme_share *b) {
    bool same = a->term.negative == b->term.negative && a->term.factor_count == b->term.factor_count &&
                runs_same(a->term.node, b->term.node) && turns_same(a->turn, b->turn, a->term.node);
    for (size_t k = 0; same && k < a->term.factor_count; k++)
        same = lowered_same(a->term.factors[k], b->term.factors[k]) &&
               turns_same(a->turn, b->turn, a->term.factors[k]);
    return same;
}

static bool parts_same(const scheme_part *a, const scheme_part *b) {
    bool same = a->kind == b->kind && a->index == b->index && a->shares.count == b->shares.count &&
                lowered_same(a->modulus, b->modulus) && turns_same(a->turn, b->turn, a->modulus) &&
                (a->kind == PART_TOTAL || a->kind == PART_DEFINITION ||
                 (runs_same(a->node, b->node) && turns_same(a->turn, b->turn, a->node)));
    for (size_t k = 0; same && k < a->shares.count; k++)
        same = shares_same(&a->shares.at[k], &b->shares.at[k]);
    return same;
}

static void derive_definition(deriver *work, scheme_part *part) {
    const definition_form *defined = &work->model->definitions.at[part->index];
    int64_t outer = work->fixed_place;
    for (size_t k = 0; k <= defined->fixed_count; k++) {
        const expr *line = k ? defined->fixed[k - 1].value : defined->general;
        int64_t index = k ? defined->fixed[k - 1].index : 0;
        if (!line || index > LONGEST_REACH || index < -LONGEST_REACH ||
            (k && index < 1 && lowered_of(line)->uses)) {
            derive_refuse(work, defined->where, "a state cannot carry this definition along");
            break;
        }
        work->fixed_place = k ? MAX(index, 1) : IN_A_GENERAL_LINE;
        work->made->head = MAX(work->made->head, index);
        scheme_site *site = derive_site(work, lowered_of(line), NULL, 0);
        if (site && KEEP(work, &part->lines, site) && (site->high[AXIS_ROWS] > 0 || site->loose))
            derive_refuse(work, site->node->where, "a definition that is carried along may not look ahead");
    }
    work->fixed_place = outer;
}

void derive_shares(deriver *work, share_list *shares) {
    int64_t outer = work->fixed_place;
    for (size_t k = 0; k < shares->count; k++) {
        scheme_share *share = &shares->at[k];
        const lowered *node = share->term.node;
        work->fixed_place = INSIDE_A_SUM;
        if (node->inner)
            share->site = derive_site(work, node->inner->condition, share->turn, 0);
        else if (node->kind == LOWERED_TRACKER)
            share->matcher =
                derive_part(work, (scheme_part){PART_TRACKER, .node = node, .turn = share->turn});
        else if (!fold_starts_at_one(node) || node->fold == FOLD_DIGITS)
            work->made->uniform = false;
        if (share->site && node->inner)
            share->site->valued = node->inner->valued;
    }
    work->fixed_place = outer;
}

scheme_part *derive_part(deriver *work, scheme_part wanted) {
    scheme *made = work->made;
    for (size_t k = 0; k < made->parts.count; k++)
        if (parts_same(made->parts.at[k], &wanted))
            return made->parts.at[k];
    if (made->parts.count == MOST_PARTS)
        derive_refuse(work, wanted.node ? wanted.node->where : (span){0},
                      "a state would have too many parts");
    scheme_part *part =
        context_ok(work->ctx) ? arena_copy(work->ctx, &made->pool, &wanted, 1, sizeof wanted) : NULL;
    if (!part || !KEEP(work, &made->parts, part))
        return &work->spare;
    part->number = made->parts.count - 1;
    part->depth = part->kind != PART_CELLS && part->kind != PART_DEFINITION;
    derive_shares(work, &part->shares);
    if (part->kind == PART_DEFINITION)
        derive_definition(work, part);
    if (part_is_tracker(part, TRACK_PATTERN) || part_is_tracker(part, TRACK_MATCHES))
        derive_matcher(work, part);
    if (part_is_order(part) || (part->kind == PART_FOLD && !fold_starts_at_one(part->node)))
        made->uniform = false;
    return part;
}

const scheme_test *part_upper_bound(const scheme_part *part) {
    for (size_t k = 0; k < part->tests.count; k++)
        if (part->tests.at[k].required && !order_satisfies(part->tests.at[k].op, 1))
            return &part->tests.at[k];
    return NULL;
}

int64_t part_first_place(const scheme *plan, const scheme_part *part) {
    int64_t first = part->exists_from;
    while (definition_is_fixed(&plan->model->definitions.at[part->index], first - 1))
        first--;
    return first;
}
