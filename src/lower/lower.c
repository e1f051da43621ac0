/* The one pass from the syntax tree to lowered rules. A node that the tree shares stays shared. */
#include "lower/lower.h"

#include "lower/facts.h"
#include "lower/remainders.h"

#include <assert.h>

typedef struct {
    ways_context *ctx;
    arena *pool;
    bool wraps;
} lowering;

/* After a failure, which is left in the context, each of these gives NULL. */
#define NEW(pass, type, count) ((type *)arena_new((pass)->ctx, (pass)->pool, count, sizeof(type)))

static lowered *lower(lowering *pass, const expr *node);
static const lowered_rule *lower_rule(lowering *pass, const expr *const *stated, unsigned default_indices,
                                      bool valued);

static const cell_area *lower_area(lowering *pass, const expr *node) {
    size_t first_leap = node->kind == EXPR_AROUND_CELL ? AXES : 0;
    bool around = node->kind == EXPR_AROUND || first_leap, slice = node->kind == EXPR_SLICE;
    cell_area *area = NEW(pass, cell_area, 1);
    leap_form *leaps = around ? NEW(pass, leap_form, node->count) : NULL;
    if (!context_ok(pass->ctx))
        return NULL;
    *area = (cell_area){.shape = around                     ? AREA_AROUND
                                 : node->kind == EXPR_WHOLE ? AREA_WHOLE
                                                            : AREA_RECTANGLE,
                        .uses = node->uses,
                        .where = node->where,
                        .leap_count = around ? node->count - first_leap : 0,
                        .leaps = leaps};
    for (size_t along = 0; along < AXES; along++) {
        for (size_t k = 0; k < area->leap_count; k++) {
            leaps[k].offset[along] = lower(pass, node->operands[first_leap + k]->operands[along]);
            leaps[k].slides = node->operands[first_leap + k]->index != 0;
        }
        area->centre[along] = first_leap ? lower(pass, node->operands[along]) : NULL;
        if (area->shape == AREA_RECTANGLE) {
            area->first[along] = lower(pass, node->operands[slice ? 2 * along : along]);
            area->last[along] = lower(pass, node->operands[slice ? 2 * along + 1 : along]);
        }
    }
    if (context_ok(pass->ctx))
        area_find_spreads(area);
    return area;
}

static const value_set *lower_set(lowering *pass, const expr *node, size_t width) {
    value_set *set = NEW(pass, value_set, 1);
    set_item *items = NEW(pass, set_item, node->count * width);
    if (!context_ok(pass->ctx))
        return NULL;
    for (size_t k = 0; k < node->count * width; k++) {
        const expr *item = width == 2 ? node->operands[k / 2]->operands[k % 2] : node->operands[k];
        bool range = item->kind == EXPR_RANGE;
        items[k] = (set_item){lower(pass, range ? item->operands[0] : item),
                              range ? lower(pass, item->operands[1]) : NULL, item, item->where};
    }
    *set = (value_set){node->kind == EXPR_ARRAY ? node->index : SIZE_MAX,
                       width,
                       node->count,
                       items,
                       node->uses,
                       node->where};
    return set;
}

static void lower_operands(lowering *pass, lowered *made, lowered_kind kind, expr *const *from,
                           size_t count) {
    const lowered **operands = count ? NEW(pass, const lowered *, count) : NULL;
    for (size_t k = 0; operands && k < count; k++)
        operands[k] = lower(pass, from[k]);
    made->kind = kind;
    made->operands = operands;
    made->count = count;
}

/* The slice is the node's operand `at`, and those after it are the fold's own. */
static void lower_fold(lowering *pass, lowered *made, fold_kind fold, const expr *node, size_t at) {
    made->fold = fold;
    made->area = lower_area(pass, node->operands[at]);
    lower_operands(pass, made, LOWERED_FOLD, node->operands + at + 1, node->count - at - 1);
}

/* Lists the arguments of a pure function, or only counts them if there is no list. */
static size_t list_arguments(const expr *node, expr **arguments, size_t count) {
    for (size_t k = 0; k < node->count; k++) {
        expr *part = node->operands[k];
        if (part->kind == EXPR_SET || part->kind == EXPR_RANGE || part->kind == EXPR_PAIR ||
            expr_is_input_slice(part))
            count = list_arguments(part, arguments, count);
        else if (part->kind != EXPR_VALUE && arguments)
            arguments[count++] = part;
        else
            count += part->kind != EXPR_VALUE;
    }
    return count;
}

static void lower_function(lowering *pass, lowered *made, const expr *node) {
    expr **arguments = NEW(pass, expr *, list_arguments(node, NULL, 0));
    if (arguments)
        lower_operands(pass, made, LOWERED_APPLY, arguments, list_arguments(node, arguments, 0));
}

static void lower_comparison(lowering *pass, lowered *made, const expr *node) {
    const lowered **sides = NEW(pass, const lowered *, 2);
    for (size_t k = 0; sides && k < 2; k++) {
        const expr *slice = node->operands[k];
        lowered *side = NEW(pass, lowered, 1);
        if (!side)
            return;
        *side = (lowered){.kind = LOWERED_FOLD,
                          .uses = slice->uses,
                          .where = slice->where,
                          .syntax = slice,
                          .fold = FOLD_LIST};
        if (expr_is_input_slice(slice))
            lower_function(pass, side, slice);
        else
            side->area = lower_area(pass, slice);
        if (context_ok(pass->ctx))
            node_find_facts(side);
        sides[k] = side;
    }
    made->kind = LOWERED_COMPARISON;
    made->operands = sides;
    made->count = 2;
}

static void lower_repeats(lowering *pass, const statement *repeated) {
    lower(pass, repeated->filter);
    for (size_t k = 0; k < repeated->loop_count; k++) {
        lower(pass, repeated->loops[k].first);
        lower(pass, repeated->loops[k].last);
    }
}

/* Tells a count of matches that is compared with an integer, or divided by one, how much of it matters: its
 * `op` becomes OP_MIN or OP_REMAINDER, by its `constant`. It may be shared, so it is copied. */
static void limit_matches(lowering *pass, lowered *made, size_t side) {
    const lowered *counted = made->operands[side], *bound = made->operands[!side];
    bool divides = made->op == OP_REMAINDER && side == 0;
    if (counted->kind != LOWERED_TRACKER || counted->tracker != TRACK_MATCHES ||
        !(divides || is_comparison(made->op)) || !is_integer_within(bound->syntax, 0, INT32_MAX))
        return;
    lowered *own = arena_copy(pass->ctx, pass->pool, counted, 1, sizeof *own);
    if (!own)
        return;
    own->op = divides ? OP_REMAINDER : OP_MIN;
    own->constant = value_of_integer(bound->constant.number + !divides);
    ((const lowered **)made->operands)[side] = own;
}

static void lower_parts(lowering *pass, lowered *made, const expr *node) {
    static const lowered_kind same_operands[] = {
        [EXPR_VALUE] = LOWERED_CONSTANT,  [EXPR_PARAMETER] = LOWERED_PARAMETER,
        [EXPR_LOOP] = LOWERED_LOOP,       [EXPR_ROW] = LOWERED_INDEX,
        [EXPR_COLUMN] = LOWERED_INDEX,    [EXPR_ELEMENT] = LOWERED_ELEMENT,
        [EXPR_LENGTH] = LOWERED_LENGTH,   [EXPR_OPERATION] = LOWERED_OPERATION,
        [EXPR_NOT] = LOWERED_NOT,         [EXPR_AND] = LOWERED_AND,
        [EXPR_CHAIN] = LOWERED_AND,       [EXPR_OR] = LOWERED_OR,
        [EXPR_IF] = LOWERED_IF,           [EXPR_AT] = LOWERED_AT,
        [EXPR_CARRIED] = LOWERED_CARRIED, [EXPR_STEP] = LOWERED_STEP};
    static const tracker_kind trackers[] = {[EXPR_PATTERN] = TRACK_PATTERN,
                                            [EXPR_MATCHES] = TRACK_MATCHES,
                                            [EXPR_CONTAINS] = TRACK_WORDS,
                                            [EXPR_DICTIONARY] = TRACK_ORDER};
    switch (node->kind) {
    case EXPR_VALUE:
    case EXPR_PARAMETER:
    case EXPR_LOOP:
    case EXPR_ROW:
    case EXPR_COLUMN:
    case EXPR_ELEMENT:
    case EXPR_LENGTH:
    case EXPR_OPERATION:
    case EXPR_NOT:
    case EXPR_AND:
    case EXPR_CHAIN:
    case EXPR_OR:
    case EXPR_IF:
    case EXPR_AT:
    case EXPR_CARRIED:
    case EXPR_STEP:
        lower_operands(pass, made, same_operands[node->kind], node->operands, node->count);
        break;
    case EXPR_IN: {
        bool pair = node->operands[0]->kind == EXPR_PAIR;
        lower_operands(pass, made, LOWERED_MEMBER, pair ? node->operands[0]->operands : node->operands,
                       1 + pair);
        made->set = lower_set(pass, node->operands[1], made->count);
        break;
    }
    case EXPR_CELL:
        made->kind = LOWERED_CELL;
        made->area = lower_area(pass, node);
        break;
    case EXPR_COUNT:
        made->set = lower_set(pass, node->operands[0], 1);
        lower_fold(pass, made, FOLD_COUNT, node, 1);
        break;
    case EXPR_SUM:
        lower_fold(pass, made, FOLD_SUM, node, 0);
        break;
    case EXPR_DISTINCT:
        lower_fold(pass, made, FOLD_DISTINCT, node, 0);
        break;
    case EXPR_EXTREME:
        lower_fold(pass, made, FOLD_EXTREME, node, 0);
        break;
    case EXPR_NUMBER:
        lower_fold(pass, made,
                   node->exact                ? FOLD_DIGITS
                   : node->op == OP_REMAINDER ? FOLD_REMAINDER
                                              : FOLD_COMPARISON,
                   node, 0);
        break;
    case EXPR_PLACES:
    case EXPR_TOTAL:
        made->kind = LOWERED_PLACES;
        made->inner =
            lower_rule(pass, (const expr *const *)node->operands, BOTH_AXES, node->kind == EXPR_TOTAL);
        break;
    case EXPR_PATTERN:
    case EXPR_MATCHES:
    case EXPR_CONTAINS:
    case EXPR_DICTIONARY:
        made->kind = LOWERED_TRACKER;
        made->tracker = trackers[node->kind];
        break;
    case EXPR_CONNECT:
        made->tracker = TRACK_CONNECT;
        made->set = node->count % 2 ? lower_set(pass, node->operands[node->count - 1], 1) : NULL;
        lower_operands(pass, made, LOWERED_TRACKER, node->operands, node->count / 2 * 2);
        break;
    case EXPR_PRODUCT:
    case EXPR_XOR:
        lower_fold(pass, made, node->kind == EXPR_XOR ? FOLD_XOR : FOLD_PRODUCT, node, 0);
        break;
    case EXPR_OVER:
        lower_repeats(pass, node->repeats);
        lower_operands(pass, made, LOWERED_OVER, node->operands + 1, node->op == OP_REMAINDER);
        made->inner = lower_rule(pass, (const expr *const *)node->operands, 0, true);
        break;
    case EXPR_COMPARE_SLICES:
        lower_comparison(pass, made, node);
        break;
    case EXPR_FRACTION:
    case EXPR_INPUT_FOLD:
    case EXPR_COMPARE_INPUTS:
    case EXPR_LETTER:
    case EXPR_PICK:
    case EXPR_INPUT_FRACTION:
        lower_function(pass, made, node);
        break;
    case EXPR_PAIR:
    case EXPR_RANGE:
    case EXPR_SET:
    case EXPR_ARRAY:
    case EXPR_WHOLE:
    case EXPR_SLICE:
    case EXPR_AROUND:
    case EXPR_AROUND_CELL:
    case EXPR_ATTACK:
    case EXPR_INPUT_SLICE:
        assert(!"the parser lets only values stand here");
    }
}

/* The model is not shared yet, so its tree may still be written to. */
static lowered *lower(lowering *pass, const expr *node) {
    if (!node || node->lowered)
        return node ? (lowered *)node->lowered : NULL;
    reduce_remainder(pass->ctx, pass->pool, (expr *)node);
    lowered *made = NEW(pass, lowered, 1);
    if (!made)
        return NULL;
    *made = (lowered){.uses = node->uses,
                      .where = node->where,
                      .syntax = node,
                      .op = node->op,
                      .over = node->over,
                      .repeats = node->repeats,
                      .exact = node->exact,
                      .index = node->index,
                      .constant = node->constant,
                      .pattern = node->pattern};
    lower_parts(pass, made, node);
    for (size_t side = 0; pass->wraps && made->kind == LOWERED_OPERATION && made->count == 2 && side < 2;
         side++)
        if (context_ok(pass->ctx))
            limit_matches(pass, made, side);
    if (!context_ok(pass->ctx))
        return NULL;
    node_find_facts(made);
    ((expr *)node)->lowered = made;
    return made;
}

/* A short name may be the whole of several rules, so each but the first is given a root of its own. */
static const lowered_rule *lower_rule(lowering *pass, const expr *const *stated, unsigned default_indices,
                                      bool valued) {
    lowered *root = lower(pass, *stated);
    lowered_rule *made = root ? NEW(pass, lowered_rule, 1) : NULL;
    if (made && root->rule) {
        expr *own = arena_copy(pass->ctx, pass->pool, *stated, 1, sizeof *own);
        root = arena_copy(pass->ctx, pass->pool, root, 1, sizeof *root);
        if (own && root) {
            own->lowered = root;
            *(const expr **)stated = own;
        }
    }
    if (!made || !context_ok(pass->ctx))
        return NULL;
    unsigned indices = root->uses & (BOTH_AXES | USES_STEP);
    *made =
        (lowered_rule){.condition = root, .valued = valued, .indices = indices ? indices : default_indices};
    return root->rule = rule_find_facts(pass->ctx, pass->pool, made) ? made : NULL;
}

static void lower_place(lowering *pass, const place *where) {
    lower(pass, where->row);
    lower(pass, where->column);
    lower_rule(pass, &where->condition, 0, false);
}

/* Lowers what stands in a list of symbols or of attacks, or in a plain setting. Values are left to
 * lowered_part. */
static void lower_setting(lowering *pass, const expr *node) {
    if (!node || node->kind == EXPR_VALUE)
        return;
    if (node->kind != EXPR_RANGE && node->kind != EXPR_AROUND && node->kind != EXPR_ATTACK)
        lower(pass, node);
    for (size_t k = 0; !node->lowered && k < node->count; k++)
        lower_setting(pass, node->operands[k]);
}

static void lower_settings(lowering *pass, const model *parsed) {
    lower(pass, parsed->otherwise.number);
    lower(pass, parsed->digits);
    for (size_t k = 0; k < parsed->parameters.count; k++)
        lower(pass, parsed->parameters.at[k].until);
    for (size_t k = 0; k < parsed->symbols.count; k++)
        lower_setting(pass, parsed->symbols.at[k]);
    for (size_t k = 0; k < parsed->pieces.count; k++)
        lower_setting(pass, parsed->pieces.at[k].attacks);
    for (const tile_form *form = parsed->tiles.at; form < LIST_END(&parsed->tiles); form++) {
        lower_repeats(pass, form->statement);
        lower(pass, form->height);
        lower(pass, form->width);
    }
    for (const edge_form *form = parsed->edges.at; form < LIST_END(&parsed->edges); form++) {
        lower_repeats(pass, form->statement);
        lower(pass, form->ends[0]);
        lower(pass, form->ends[1]);
    }
    for (size_t k = 0; k < parsed->picked_vertices.count; k++)
        lower(pass, parsed->picked_vertices.at[k].number);
}

static void lower_model(lowering *pass, const model *parsed) {
    lower(pass, parsed->rows);
    lower(pass, parsed->columns);
    lower(pass, parsed->modulus);
    lower(pass, parsed->steps[0]);
    lower(pass, parsed->steps[1]);
    for (size_t k = 0; k < parsed->parameters.count; k++) {
        lower(pass, parsed->parameters.at[k].definition);
        lower(pass, parsed->parameters.at[k].sizes[0]);
        lower(pass, parsed->parameters.at[k].sizes[1]);
    }
    for (size_t k = 0; k < parsed->rules.count; k++) {
        lower_repeats(pass, parsed->rules.at[k].statement);
        lower_rule(pass, &parsed->rules.at[k].condition, 0, false);
    }
    for (size_t k = 0; k < parsed->weights.count; k++) {
        lower_repeats(pass, parsed->weights.at[k].statement);
        lower_rule(pass, &parsed->weights.at[k].condition, 0, true);
    }
    for (size_t k = 0; k < parsed->observed.count; k++) {
        lower_repeats(pass, parsed->observed.at[k].statement);
        lower_rule(pass, &parsed->observed.at[k].condition, 0, true);
    }
    for (size_t k = 0; k < parsed->definitions.count; k++) {
        const definition_form *defined = &parsed->definitions.at[k];
        lower_rule(pass, &defined->general, 0, true);
        for (size_t line = 0; line < defined->fixed_count; line++)
            lower_rule(pass, &defined->fixed[line].value, 0, true);
    }
    lower_rule(pass, &parsed->goal.expression, 0, true);
    lower_rule(pass, &parsed->statistic, 0, true);
    for (size_t k = 0; k < parsed->moves.count; k++) {
        lower_repeats(pass, parsed->moves.at[k].statement);
        lower(pass, parsed->moves.at[k].down);
        lower(pass, parsed->moves.at[k].right);
        lower_place(pass, &parsed->moves.at[k].from);
    }
    const place_list *lists[] = {&parsed->blocked, &parsed->starts, &parsed->ends};
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (size_t k = 0; k < lists[list]->count; k++)
            lower_place(pass, &lists[list]->at[k]);
    lower_settings(pass, parsed);
}

void model_lower(ways_context *ctx, model *parsed) {
    lower_model(&(lowering){ctx, &parsed->pool, parsed->wrap_rows}, parsed);
}

model *model_parse(ways_context *ctx, const char *name, const char *bytes, size_t size) {
    return model_parse_by(ctx, name, bytes, size, NULL);
}

model *model_parse_by(ways_context *ctx, const char *name, const char *bytes, size_t size,
                      const char *statistic) {
    model *parsed = tree_parse_by(ctx, name, bytes, size, statistic);
    if (parsed)
        model_lower(ctx, parsed);
    if (context_ok(ctx))
        return parsed;
    model_free(ctx, parsed);
    return NULL;
}

const lowered *lowered_of(const expr *node) {
    assert(!node || node->lowered);
    return node ? node->lowered : NULL;
}
