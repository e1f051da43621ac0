/* The new value of each part in a step. */
#include "emit/cells/writer.h"

snippet part_worth(sweep_writer *sweep, const scheme_part *part, snippet held) {
    program *code = sweep->code;
    if (part_is_fold(part, FOLD_DISTINCT))
        return snippet_variable(FILL(code, "count_bits($1)", held.text), 0, 62);
    if (part_is_fold(part, FOLD_EXTREME))
        return snippet_number(FILL(code, "of_some($1)", held.text));
    if (part_is_order(part))
        return snippet_with(code, part->node->op, held, 0);
    if (part_is_tracker(part, TRACK_WORDS))
        return snippet_with(code, OP_LESS, held, 0);
    return part_is_tracker(part, TRACK_PATTERN) ? snippet_with(code, OP_EQUAL, held, MATCHER_FOUND) : held;
}

bool share_is_linked(const scheme_share *share) {
    return share->matcher || (share->site && share->site->linked);
}

static snippet share_value(sweep_writer *sweep, const scheme_share *share, bool exact) {
    program *code = sweep->code;
    const lowered *node = share->term.node;
    translation here = sweep_plain(sweep, share->turn);
    if (share->site)
        return site_value(sweep, share->site, OP_ADD, exact);
    if (share->matcher) {
        write_part(sweep, share->matcher);
        return part_of(sweep, share->matcher)->share;
    }
    snippet covers = sweep_covers(sweep, share->turn, node);
    if (node->fold == FOLD_COUNT)
        return snippet_and(code, covers, translate_member(&here, &sweep->symbol, node->set));
    snippet made =
        snippet_choice(code, covers, snippet_as(code, sweep->symbol, SORT_NUMBER), snippet_integer(code, 0));
    if (node->fold == FOLD_SUM)
        return made;
    snippet base = translate_as(&here, node->operands[0], SORT_EXACT);
    return snippet_operation(code, OP_MULTIPLY, made, snippet_operation(code, OP_POWER, base, sweep->left));
}

snippet shares_sum(sweep_writer *sweep, const share_list *shares, bool linked, bool exact) {
    program *code = sweep->code;
    snippet sum = snippet_integer(code, 0);
    for (size_t k = 0; k < shares->count; k++) {
        const scheme_share *share = &shares->at[k];
        translation here = sweep_plain(sweep, share->turn);
        if (share_is_linked(share) != linked)
            continue;
        snippet plain = share_value(sweep, share, exact);
        bool scaled = exact && (share->term.factor_count || shares->count > 1);
        sum = snippet_operation(
            code, OP_ADD, sum,
            linear_scaled(&here, &share->term, scaled ? snippet_as(code, plain, SORT_EXACT) : plain));
    }
    return exact ? sum : snippet_as(code, sum, SORT_NUMBER);
}

static snippet next_order(sweep_writer *sweep, const scheme_part *part, snippet digit) {
    return snippet_variable(FILL(sweep->code, "($1 != 0 ? $1 : one_if($2 > $3[i]) - one_if($2 < $3[i]))",
                                 sweep_old(sweep, part, 1).text, digit.text, part_of(sweep, part)->tables[0]),
                            -1, 1);
}

static snippet next_fold(sweep_writer *sweep, const scheme_part *part, snippet old) {
    program *code = sweep->code;
    const lowered *node = part->node;
    translation here = sweep_plain(sweep, part->turn);
    if (node->fold == FOLD_DISTINCT)
        return snippet_number(FILL(code, "($1 | 1 << $2)", old.text, sweep->choice.text));
    snippet x = snippet_as(code, sweep->symbol, SORT_NUMBER);
    if (node->fold == FOLD_COMPARISON)
        return next_order(sweep, part, x);
    if (node->fold == FOLD_EXTREME || node->fold == FOLD_XOR)
        return snippet_operation(code, node->fold == FOLD_XOR ? OP_XOR : node->op, old, x);
    bool product = node->fold == FOLD_PRODUCT;
    snippet made = snippet_operation(code, OP_MULTIPLY, old,
                                     product ? x : translate_as(&here, node->operands[0], SORT_NUMBER));
    made = product ? made : snippet_operation(code, OP_ADD, made, x);
    return fold_modulus(node)
               ? snippet_operation(code, OP_REMAINDER, made, translate(&here, fold_modulus(node)))
               : made;
}

static snippet next_tracker(sweep_writer *sweep, const scheme_part *part, snippet old) {
    program *code = sweep->code;
    part_writer *own = part_of(sweep, part);
    const char *const *tables = own->tables;
    if (part_is_tracker(part, TRACK_ORDER))
        return next_order(sweep, part, sweep->choice);
    if (part_is_tracker(part, TRACK_WORDS))
        return snippet_number(FILL(code, "($1 < 0 or $3[$2[$1][$4]] != 0 ? -1 : $2[$1][$4])", old.text,
                                   tables[0], tables[1], sweep->choice.text));
    const char *entry =
        snippet_keep(code, "entry",
                     snippet_number(FILL(code, "($1 * $2 + $3[$4])", old.text,
                                         program_integer(code, (int64_t)part->matcher.classes), tables[0],
                                         sweep->choice.text)))
            .text;
    const char *form = "int(i < $1 ? $2[$4] : $3[$4])";
    own->share =
        snippet_variable(FILL(code, form, sweep->size[0].text, tables[2], tables[3], entry), 0, LARGEST_SIDE);
    return snippet_number(part_is_tracker(part, TRACK_MATCHES)
                              ? FILL(code, "$1[$2]", tables[1], entry)
                              : FILL(code, form, sweep->size[0].text, tables[1], tables[2], entry));
}

static snippet next_line(sweep_writer *sweep, const scheme_part *part, const scheme_site *line,
                         snippet *exists) {
    site_place spot;
    for (size_t k = 0; k < line->reads.count; k++)
        if (line->reads.at[k].part &&
            (!line->reads.at[k].offset[0] || line->reads.at[k].part->kind == PART_KEPT))
            write_part(sweep, line->reads.at[k].part);
    *exists = site_begin(sweep, line, &spot);
    return snippet_as(sweep->code, translate(&spot.here, line->node), part_of(sweep, part)->kind.sort);
}

static snippet next_definition(sweep_writer *sweep, const scheme_part *part) {
    program *code = sweep->code;
    const definition_form *defined = &code->model->definitions.at[part->index];
    snippet exists, made = next_line(sweep, part, part->lines.at[0], &exists);
    made = snippet_choice(code, snippet_with(code, OP_AT_LEAST, sweep->at[0], part->exists_from), made,
                          snippet_integer(code, 0));
    for (size_t k = 0; k < defined->fixed_count; k++)
        if (defined->fixed[k].index >= 1)
            made = snippet_choice(code, snippet_with(code, OP_EQUAL, sweep->at[0], defined->fixed[k].index),
                                  next_line(sweep, part, part->lines.at[k + 1], &exists), made);
    return made;
}

static snippet next_value(sweep_writer *sweep, const scheme_part *part) {
    program *code = sweep->code;
    snippet old = sweep_old(sweep, part, 1), made;
    translation here = sweep_plain(sweep, part->turn);
    switch (part->kind) {
    case PART_CELLS:
        return sweep->board ? snippet_number("(window & profile_mask)") : sweep->symbol;
    case PART_COVERED:
        return snippet_number(FILL(code, "(($1 | shape_mask) >> 1)", old.text));
    case PART_KEPT:
        if (part->source)
            write_part(sweep, part->source);
        made = !part->node
                   ? snippet_with(code, OP_EQUAL, sweep->at[0], part->index)
                   : sweep_is_at(sweep, &here, part->source ? part->node->operands : part->node->area->first);
        return snippet_choice(code, made, part->source ? part_of(sweep, part->source)->now : sweep->symbol,
                              old);
    case PART_MEMO:
        return next_line(sweep, part, part->lines.at[0], &made);
    case PART_TOTAL:
        made = snippet_operation(code, OP_ADD, old, part_of(sweep, part)->share);
        made = snippet_operation(code, OP_ADD, made, shares_sum(sweep, &part->shares, true, false));
        return part->modulus ? snippet_operation(code, OP_REMAINDER, made, translate(&here, part->modulus))
                             : made;
    case PART_FOLD:
        return snippet_choice(code, sweep_covers(sweep, part->turn, part->node), next_fold(sweep, part, old),
                              old);
    case PART_TRACKER:
        return next_tracker(sweep, part, old);
    case PART_DEFINITION:
        break;
    }
    return next_definition(sweep, part);
}

/* Passes over a state in which a rule that is required can no longer hold. */
static void write_verdict(sweep_writer *sweep, const scheme_part *part, const char *now) {
    program *code = sweep->code;
    if (part_is_tracker(part, TRACK_PATTERN))
        WRITE(code, "if $1 == $2: continue", now, program_integer(code, matcher_lost_state(part)));
    else if (part_is_tracker(part, TRACK_WORDS) && part->verdict < 0)
        WRITE(code, "if $1 < 0: continue", now);
    else if (part_is_order(part))
        WRITE(code, "if ($2 and $1 < 0) or ($3 and $1 > 0): continue", now,
              order_is_lost(part, -1) ? "1" : "0", order_is_lost(part, 1) ? "1" : "0");
}

void write_part(sweep_writer *sweep, const scheme_part *part) {
    program *code = sweep->code;
    part_writer *own = part_of(sweep, part);
    if (own->begun) {
        if (!own->now.text)
            program_refuse(code, part->node->where, "its value is needed before it is known");
        own->now.text = own->now.text ? own->now.text : "0";
        return;
    }
    own->begun = true;
    snippet made = snippet_as(code, next_value(sweep, part), own->kind.sort);
    const char *name = made.text;
    if (part->kind != PART_CELLS)
        WRITE(code, "int $1 = $2", name = program_name(code, FILL(code, "new_$1", own->wish)), made.text);
    own->now = own->kind;
    own->now.text = name;
    const char *worth = part_worth(sweep, part, own->now).text;
    if (part->verdict)
        write_verdict(sweep, part, name);
    for (int high = 0; high < 2; high++) {
        if (own->limits[high])
            WRITE(code, high ? "if $1 > $2: continue" : "if $1 < $2: continue", worth, own->limits[high]);
        if (own->clamps[high] && part->kind == PART_FOLD)
            WRITE(code,
                  high ? "if $1 > $2 and $1 < LARGEST: $1 = $2" : "if $1 < $2 and $1 > -LARGEST: $1 = $2",
                  name, own->clamps[high]);
        else if (own->clamps[high])
            WRITE(code, high ? "$1 = min($1, $2)" : "$1 = max($1, $2)", name, own->clamps[high]);
    }
}
