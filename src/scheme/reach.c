/* A site is worked out when the last of its cells is filled. So the state must reach back from there to the
 * first. */
#include "scheme/deriver.h"

static bool has_offset(const scheme_read *read) {
    return read->kind != READ_AREA && !(read->part && read->part->kind == PART_KEPT);
}

static void widen(scheme_site *site, bool *begun, cell at) {
    const int64_t offsets[AXES] = {at.row, at.column};
    for (size_t along = 0; along < AXES; along++) {
        site->low[along] = *begun ? MIN(site->low[along], offsets[along]) : offsets[along];
        site->high[along] = *begun ? MAX(site->high[along], offsets[along]) : offsets[along];
    }
    *begun = true;
}

static void anchor(deriver *work, scheme_site *site, bool is_line) {
    scheme *made = work->made;
    bool begun = is_line || site->loose || work->model->wrap_rows, far_parts = false;
    for (const scheme_read *read = site->reads.at; read < LIST_END(&site->reads); read++) {
        /* A prefix or a definition exists even before the first cell, so it cannot be worked out early. */
        begun |= read->kind == READ_NAMED || (read->part && read->part->kind != PART_MEMO);
        for (size_t k = 0; k < read->cells.count; k++)
            widen(site, &begun, read->cells.at[k]);
        if (has_offset(read))
            widen(site, &begun, (cell){read->offset[0], read->offset[1]});
        far_parts |= read->part && read->part->kind != PART_KEPT;
    }
    int64_t spanned = site->high[0] - site->low[0];
    site->loose =
        (site->loose && (spanned || site->high[1] != site->low[1])) || (work->model->wrap_rows && spanned);
    site->linked = site->loose || spanned || site->high[1] != site->low[1];
    if (site->loose && far_parts)
        derive_refuse_reach(work, site->node->where);
    for (const scheme_read *read = site->reads.at; read < LIST_END(&site->reads); read++) {
        scheme_part *part = read->part ? read->part : made->cells;
        int64_t back =
            site->high[0] - (read->kind == READ_AREA || site->loose ? site->low[0] : read->offset[0]);
        if (read->kind != READ_NAMED && part->kind != PART_KEPT)
            part->depth = MAX(part->depth, scheme_is_board(made) ? site->linked : back);
        site->linked |= read->part != NULL;
    }
    for (int64_t k = 1; work->model->wrap_rows && k <= spanned && context_ok(work->ctx); k++)
        derive_part(work, (scheme_part){PART_KEPT, .index = k});
    made->head = MAX(made->head, MAX(site->high[0], 0) - MIN(site->low[0], 0));
    made->tail = MAX(made->tail, -site->low[0]);
}

static void hold_to_the_end(scheme_site *site) {
    for (size_t k = 0; k < site->reads.count; k++)
        if (site->reads.at[k].part)
            site->reads.at[k].part->depth = MAX(site->reads.at[k].part->depth, 1);
}

void derive_reach(deriver *work, scheme_site *site) {
    if (site->when == SITE_EACH)
        anchor(work, site, site->inner && work->fixed_place != INSIDE_A_SUM);
    else
        hold_to_the_end(site);
}
