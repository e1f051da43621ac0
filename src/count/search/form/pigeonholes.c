#include "count/search/form/pigeonholes.h"

#include "count/costs.h"

static const uint32_t *atoms_of(const choice_set *set, uint32_t chosen) {
    return set->atoms.at + set->choices.at[chosen].first_atom;
}

/* Whether each member fixes so many cells, to symbols that no other count has claimed there. No two begin
 * with the same, so two together would fix more. */
static bool needs_cells(const choice_set *set, const search_bound *bound, uint32_t cells,
                        const bool *claimed) {
    const uint32_t *members = set->members.at + bound->first;
    bool needs = bound->kind == BOUND_COUNT && bound->least == 1 && bound->count;
    for (size_t k = 0; needs && k < bound->count; k++) {
        const uint32_t *atoms = atoms_of(set, members[k]);
        needs =
            set->choices.at[members[k]].atoms == cells && !claimed[atoms[0]] && !claimed[atoms[cells - 1]];
        for (size_t other = 0; needs && other < k; other++)
            needs = atoms_of(set, members[other])[0] != atoms[0];
    }
    return needs;
}

static bool add_holes(choice_set *set, const word_list *pigeons) {
    bool ok = choice_set_spend(set, (double)set->cells * (double)set->members.count * BACKTRACK_WORD_SECONDS);
    for (size_t k = 0; k < pigeons->count; k++)
        set->bounds.at[pigeons->at[k]].most = MIN(set->bounds.at[pigeons->at[k]].most, 1);
    for (uint32_t index = 0; ok && index < set->cells; index++) {
        size_t first = set->members.count;
        for (size_t k = 0; k < pigeons->count; k++)
            for (size_t at = 0; ok && at < set->bounds.at[pigeons->at[k]].count; at++) {
                uint32_t member = set->members.at[set->bounds.at[pigeons->at[k]].first + at];
                const uint32_t *atoms = atoms_of(set, member);
                if (atoms[0] / set->symbols == index ||
                    atoms[set->choices.at[member].atoms - 1] / set->symbols == index)
                    ok = LIST_PUSH(set->ctx, &set->members, member);
            }
        if (ok && set->first_choice[index] != NO_ID)
            ok = LIST_PUSH(
                set->ctx, &set->bounds,
                (search_bound){
                    BOUND_IMPLIED, {0}, (uint32_t)first, (uint32_t)(set->members.count - first), 1, 1});
    }
    return ok;
}

bool pigeonholes_add(choice_set *set) {
    if (!set->choices.count || set->choices.at[set->choices.count - 1].cell != NO_ID)
        return true;
    bool *claimed = memory_new(set->ctx, set->cells, set->symbols * sizeof *claimed), ok = claimed;
    word_list pigeons = {0};
    size_t needed = 0, holes = 0;
    for (uint32_t cells = 2; cells && (cells == 2 || needed); cells--)
        for (uint32_t k = 0; ok && k < set->bounds.count; k++) {
            const search_bound *bound = &set->bounds.at[k];
            holes += cells == 2 && bound->kind == BOUND_CELL;
            if (!needs_cells(set, bound, cells, claimed))
                continue;
            for (size_t at = 0; at < bound->count; at++) {
                const uint32_t *atoms = atoms_of(set, set->members.at[bound->first + at]);
                claimed[atoms[0]] = claimed[atoms[cells - 1]] = true;
            }
            needed += cells;
            ok = LIST_PUSH(set->ctx, &pigeons, k);
        }
    ok = ok && (needed < holes || add_holes(set, &pigeons));
    memory_free(set->ctx, claimed);
    LIST_FREE(set->ctx, &pigeons);
    return ok;
}
