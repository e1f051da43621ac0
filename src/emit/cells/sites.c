/* The rules, weights and terms of a scheme, each at the places that are due when a cell is filled. */
#include "emit/cells/writer.h"

/* How many lines must come before the one being filled, for the site's place and its cells to exist. */
static int64_t lines_needed(const scheme_site *site, size_t along) {
    int64_t lowest = 0;
    for (const scheme_read *read = site->reads.at; read < LIST_END(&site->reads); read++) {
        if (read->kind == READ_NEAR || (read->part && read->part->kind == PART_MEMO))
            lowest = MIN(lowest, read->offset[along]);
        if (read->cells.count)
            lowest = MIN(lowest, along ? read->cells.at[0].column : read->cells.at[0].row);
    }
    return site->high[along] - lowest;
}

static snippet applies(site_place *spot) {
    sweep_writer *sweep = spot->sweep;
    const scheme_site *site = spot->site;
    program *code = sweep->code;
    snippet found =
        site->when == SITE_CELL ? sweep_is_at(sweep, &spot->here, site->at->first) : snippet_bool(true);
    for (size_t along = 0; site->when == SITE_EACH && along < sweep_axes(sweep); along++) {
        snippet *centre = along ? &spot->here.column : &spot->here.row;
        *centre = snippet_with(code, OP_SUBTRACT, sweep->at[along], site->high[along]);
        found = snippet_and(code, found,
                            snippet_with(code, OP_GREATER, sweep->at[along], lines_needed(site, along)));
        if (site->high[along] < 0)
            found =
                snippet_and(code, found, snippet_operation(code, OP_AT_MOST, *centre, sweep->size[along]));
        centre->least = MAX(centre->least, 1);
        centre->most = MAX(centre->most, 1);
        centre->limit = sweep->size[along].text;
    }
    return snippet_and(code, found, site_reads_exist(spot));
}

snippet site_begin(sweep_writer *sweep, const scheme_site *site, site_place *spot) {
    site_open(sweep, site, spot);
    return applies(spot);
}

/* Opens loops over the places that are due when some of their cells are past the edge. */
static snippet open_drifting(site_place *spot) {
    sweep_writer *sweep = spot->sweep;
    program *code = sweep->code;
    spot->drifts = true;
    spot->wrapped = code->model->wrap_rows;
    for (size_t along = 0; along < sweep_axes(sweep); along++) {
        const char *name = program_name(code, along ? "column" : "row"),
                   *high = program_integer(code, spot->site->high[along]);
        snippet *centre = along ? &spot->here.column : &spot->here.row;
        if (spot->wrapped)
            WRITE(code,
                  "if $2 == $3 {\nfor over in 1..min($3, $4 - $5) {\nint $1 = modulo($3 - $4 + over - 1, $3) "
                  "+ 1",
                  name, sweep->at[0].text, sweep->size[0].text, high,
                  program_integer(code, spot->site->low[0]));
        else if (spot->site->high[along])
            WRITE(code, "for $1 in max($2 - $4, 1)..($2 == $3 ? $3 : $2 - $4) {", name, sweep->at[along].text,
                  sweep->size[along].text, high);
        else
            continue;
        *centre = snippet_between(name, snippet_integer(code, 1), sweep->size[along]);
    }
    return site_reads_exist(spot);
}

static snippet value_at(const site_place *spot, snippet guard, operation join, bool exact) {
    program *code = spot->here.code;
    const scheme_site *site = spot->site;
    snippet made = exact && site->valued
                       ? translate(&spot->here, site->node)
                       : translate_as(&spot->here, site->node, site->valued ? SORT_NUMBER : SORT_TRUTH);
    if (join == OP_MIN)
        return snippet_not(code, snippet_and(code, guard, site->forbidden ? made : snippet_not(code, made)));
    if (made.sort == SORT_TRUTH && join == OP_ADD)
        return snippet_and(code, guard, made);
    return snippet_choice(code, guard, made, snippet_integer(code, join == OP_MULTIPLY));
}

static void write_needs(sweep_writer *sweep, const scheme_site *site) {
    for (size_t k = 0; !sweep->finishing && k < site->reads.count; k++)
        if (read_is_new(site, &site->reads.at[k]))
            write_part(sweep, site->reads.at[k].part);
    for (size_t k = 0; site->loose && !sweep->finishing && k < sweep->plan->parts.count; k++)
        if (sweep->plan->parts.at[k]->kind == PART_KEPT && !sweep->plan->parts.at[k]->node)
            write_part(sweep, sweep->plan->parts.at[k]);
}

snippet site_value(sweep_writer *sweep, const scheme_site *site, operation join, bool exact) {
    program *code = sweep->code;
    const statement *repeated = site->turn && !site->inner ? site->turn->statement : NULL;
    bool loops = repeated && repeated->loop_count && !site->turn->unrolled,
         loose = site->when == SITE_EACH && site->loose;
    site_place spot;
    write_needs(sweep, site);
    site_open(sweep, site, &spot);
    snippet passes = repeated && repeated->filter && !loops
                         ? translate(&spot.here, lowered_of(repeated->filter))
                         : snippet_bool(true);
    if (!loops && !loose)
        return value_at(&spot, snippet_and(code, passes, applies(&spot)), join, exact);
    snippet made =
        snippet_of_sort(program_name(code, join == OP_MIN ? "fine" : "joined"), join == OP_MIN ? SORT_TRUTH
                                                                                : exact        ? SORT_EXACT
                                                                                               : SORT_NUMBER);
    int depth = code->depth;
    WRITE(code, "$1 $2 = $3\nif $4 {", made.sort == SORT_EXACT ? "number" : "int", made.text,
          snippet_as(code, snippet_integer(code, join != OP_ADD), made.sort).text,
          snippet_as(code, passes, SORT_TRUTH).text);
    if (loops)
        translate_loops(&spot.here, repeated);
    for (int drifts = loose && !code->model->wrap_rows; drifts <= loose; drifts++) {
        snippet more = value_at(&spot, drifts ? open_drifting(&spot) : applies(&spot), join, exact);
        if (join == OP_MIN)
            WRITE(code, "if not $2: $1 = 0", made.text, more.text);
        else
            WRITE(code, "$1 = $2", made.text, snippet_operation(code, join, made, more).text);
    }
    program_close(code, depth);
    return made;
}

/* A rule that cannot fault may guard one that can, so those come first. */
static bool may_fault(const lowered *node) {
    bool may = node->kind == LOWERED_APPLY || node->kind == LOWERED_OVER || node->kind == LOWERED_CARRIED ||
               (node->kind == LOWERED_ELEMENT && node->uses & USES_CELLS) ||
               (node->kind == LOWERED_OPERATION && !is_comparison(node->op));
    for (size_t k = 0; k < node->count; k++)
        may = may || may_fault(node->operands[k]);
    return may;
}

void write_rules(sweep_writer *sweep, bool linked) {
    for (int risky = 0; risky < 2; risky++)
        for (size_t k = 0; k < sweep->plan->rules.count; k++) {
            const scheme_site *site = sweep->plan->rules.at[k];
            if (site_is_due(sweep, site, linked) && may_fault(site->node) == risky)
                WRITE(sweep->code, "if not $1: continue", site_value(sweep, site, OP_MIN, false).text);
        }
}

snippet sweep_weight(sweep_writer *sweep, bool linked) {
    snippet made = snippet_integer(sweep->code, 1);
    for (size_t k = 0; k < sweep->plan->weights.count; k++)
        if (site_is_due(sweep, sweep->plan->weights.at[k], linked))
            made = snippet_operation(
                sweep->code, OP_MULTIPLY, made,
                snippet_as(sweep->code, site_value(sweep, sweep->plan->weights.at[k], OP_MULTIPLY, true),
                           SORT_EXACT));
    return made;
}
