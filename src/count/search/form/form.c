#include "count/search/form/form.h"

#include "count/costs.h"
#include "count/search/form/pigeonholes.h"
#include "count/search/form/rules.h"

#include <string.h>

static const char TOO_MANY_OPTIONS[] = "its counts would make over 16384 options";

/* How a choice becomes options. The members of a count are parted into cliques, within which any two
 * conflict. So n queens in n rows need only one copy each, and the rows are the items. */
typedef struct {
    uint32_t clique, first_copy, copies;
    uint32_t bounds; /* that it is a member of */
    bool clashes;
    bool is_sought; /* it is in an item that is not a cell's */
    bool is_copied;
} choice_role;

typedef struct {
    search_form *form;
    choice_set *set;
    choice_role *roles;
    uint64_t *mask; /* a word for each 64 of MOST_OPTIONS */
} form_builder;

static bool needs_copies(const search_bound *bound) {
    return bound->most > 1;
}

static const uint32_t *members_of(const choice_set *set, const search_bound *bound) {
    return set->members.at + bound->first;
}

static void mask_members(form_builder *build, const search_bound *bound, uint64_t *mask) {
    const uint32_t *first = build->form->first_option, *members = members_of(build->set, bound);
    memset(mask, 0, build->form->option_words * sizeof *mask);
    for (size_t k = 0; k < bound->count; k++)
        for (uint32_t option = first[members[k]]; option < first[members[k] + 1]; option++)
            bits_add(mask, option);
}

/* Leaves each option of the mask allowing no other. */
static bool keep_apart(search_form *form, const uint64_t *mask) {
    size_t first = 0, end = form->option_words, count = 0;
    while (first < end && !mask[first])
        first++;
    while (first < end && !mask[end - 1])
        end--;
    for (size_t word = first; word < end; word++)
        for (uint64_t bits = mask[word]; bits; bits &= bits - 1, count++) {
            uint64_t *row = form_allowed(form, bits_lowest(word, bits));
            for (size_t k = first; k < end; k++)
                row[k] &= ~mask[k];
        }
    return choice_set_spend(&form->source,
                            (double)(count * (end - first) + form->option_words) * BACKTRACK_WORD_SECONDS);
}

/* Lists the options of the choices as their roles say. */
static bool list_options(form_builder *build) {
    search_form *form = build->form;
    form->options.count = 0;
    for (uint32_t chosen = 0; chosen < build->set->choices.count; chosen++) {
        const choice_role *role = &build->roles[chosen];
        if (form->options.count + role->copies > MOST_OPTIONS)
            return choice_set_decline(build->set, TOO_MANY_OPTIONS);
        for (uint32_t k = 0; k < role->copies; k++)
            if (!LIST_PUSH(build->set->ctx, &form->options, (search_option){chosen, role->first_copy + k}))
                return false;
        form->first_option[chosen + 1] = (uint32_t)form->options.count;
    }
    return true;
}

/* Makes the table of what each option allows, from the clashes and the bounds of at most one. */
static bool find_conflicts(form_builder *build) {
    search_form *form = build->form;
    choice_set *set = build->set;
    form->option_words = bits_words(form->options.count);
    form->words = form->option_words + bits_words(form->items.count);
    size_t words = (form->options.count + 1) * form->words + form->items.count * form->option_words;
    if (!choice_set_spend(set, (double)(4 * words + set->clashes.count) * BACKTRACK_WORD_SECONDS))
        return false;
    memory_free(set->ctx, form->allowed);
    if (!(form->allowed = memory_new(set->ctx, words + 1, sizeof *form->allowed)))
        return false;
    form->start = form_allowed(form, form->options.count);
    form->members = form->start + form->words;
    for (size_t row = 0; row <= form->options.count; row++) {
        bits_fill(form_allowed(form, row), form->options.count);
        bits_fill(form_allowed(form, row) + form->option_words, form->items.count);
    }
    const uint32_t *first = form->first_option;
    for (size_t k = 0; k < set->clashes.count; k++) {
        uint32_t a = set->clashes.at[k], b = set->clashes.at[k ^ 1];
        for (uint32_t row = first[a]; row < first[a + 1]; row++)
            for (uint32_t other = first[b]; other < first[b + 1]; other++)
                bits_remove(form_allowed(form, row), other);
    }
    for (size_t k = 0; k < set->bounds.count; k++) {
        if (needs_copies(&set->bounds.at[k]))
            continue;
        mask_members(build, &set->bounds.at[k], build->mask);
        if (!keep_apart(form, build->mask))
            return false;
    }
    return true;
}

/* Each choice that is not banned has one option by now. Returns the number of cliques. */
static uint32_t find_cliques(form_builder *build, const search_bound *bound) {
    const search_form *form = build->form;
    uint64_t *left = build->mask, joins[MOST_OPTIONS / 64];
    uint32_t cliques = 0;
    mask_members(build, bound, left);
    for (size_t first = 0; first < form->option_words; first++)
        for (; left[first]; cliques++) {
            memcpy(joins, left, form->option_words * sizeof *left);
            for (size_t word = first; word < form->option_words; word++)
                while (joins[word]) {
                    uint32_t option = bits_lowest(word, joins[word]);
                    build->roles[form->options.at[option].choice].clique = cliques;
                    bits_remove(left, option);
                    for (size_t k = word; k < form->option_words; k++)
                        joins[k] &= left[k] & ~form_allowed(form, option)[k];
                }
        }
    return cliques;
}

/* Copy k has k cliques before its own, and enough after it for the least count. */
static bool plan_copies(form_builder *build, search_bound *bound) {
    uint32_t cliques = find_cliques(build, bound);
    bound->most = MIN(bound->most, cliques);
    if (bound->least > bound->most)
        *bound = (search_bound){BOUND_COUNT, .least = 1, .most = 1};
    for (size_t k = 0; needs_copies(bound) && k < bound->count; k++) {
        choice_role *role = &build->roles[members_of(build->set, bound)[k]];
        if (!role->copies)
            continue;
        if (role->is_copied)
            return choice_set_decline(build->set, "two counts that may pass 1 share a cell or a tile");
        uint32_t from_here = cliques - role->clique;
        role->is_copied = true;
        role->first_copy = bound->least > from_here ? bound->least - from_here : 0;
        role->copies = MIN(role->clique + 1, bound->most) - role->first_copy;
    }
    return true;
}

static void ban_by_bounds(choice_set *set) {
    for (search_bound *bound = set->bounds.at; bound < LIST_END(&set->bounds); bound++) {
        if (bound->least > bound->most)
            *bound = (search_bound){BOUND_COUNT, .least = 1, .most = 1};
        for (size_t k = 0; !bound->most && k < bound->count; k++)
            set->choices.at[members_of(set, bound)[k]].banned = true;
    }
}

static bool find_roles(form_builder *build) {
    choice_set *set = build->set;
    bool ok = true, compared = false;
    ban_by_bounds(set);
    for (size_t k = 0; k < set->choices.count; k++)
        build->roles[k].copies = !set->choices.at[k].banned;
    for (size_t k = 0; k < set->clashes.count; k++)
        build->roles[set->clashes.at[k]].clashes = true;
    for (search_bound *bound = set->bounds.at; ok && bound < LIST_END(&set->bounds); bound++) {
        if (needs_copies(bound)) {
            ok = (compared || (list_options(build) && find_conflicts(build))) && plan_copies(build, bound);
            compared = true;
        }
        for (size_t k = 0; k < bound->count; k++) {
            choice_role *role = &build->roles[members_of(set, bound)[k]];
            role->bounds++;
            role->is_sought |= bound->kind == BOUND_COUNT && (bound->least || needs_copies(bound));
        }
        /* The cases of a term rest on the options of its cells. */
        for (uint32_t k = 0; bound->kind == BOUND_TERM && k < 2 * set->symbols; k++)
            build->roles[set->first_choice[bound->cells[k % 2]] + k / 2].clashes = true;
    }
    return ok;
}

/* A cell can do without its item only if the search meets all its other choices elsewhere. */
static uint32_t find_filler(const form_builder *build, const search_bound *bound) {
    uint32_t filler = NO_ID;
    for (size_t k = 0; bound->kind == BOUND_CELL && k < bound->count; k++) {
        uint32_t chosen = members_of(build->set, bound)[k];
        const choice_role *role = &build->roles[chosen];
        if (!role->copies || role->is_sought)
            continue;
        if (filler != NO_ID || role->clashes || role->bounds > 1)
            return NO_ID;
        filler = chosen;
    }
    return filler;
}

static uint32_t item_count(const search_bound *bound) {
    return needs_copies(bound) ? bound->most : bound->least;
}

static bool list_items(form_builder *build) {
    choice_set *set = build->set;
    search_form *form = build->form;
    bool ok = true;
    for (const search_bound *bound = set->bounds.at; ok && bound < LIST_END(&set->bounds); bound++) {
        search_item item = {bound->kind, {bound->cells[0], bound->cells[1]}, find_filler(build, bound), 0, 0};
        if (item.filler != NO_ID)
            build->roles[item.filler].copies = 0;
        for (uint32_t k = 0; ok && k < item_count(bound); k++)
            ok = LIST_PUSH(set->ctx, &form->items, item);
    }
    ok = ok && list_options(build);
    for (const search_bound *bound = set->bounds.at; ok && bound < LIST_END(&set->bounds); bound++)
        for (uint32_t copy = bound->least; ok && copy < item_count(bound); copy++)
            ok = LIST_PUSH(set->ctx, &form->options, (search_option){NO_ID, copy});
    return ok && (MAX(form->options.count, form->items.count) <= MOST_OPTIONS ||
                  choice_set_decline(set, TOO_MANY_OPTIONS));
}

/* Two copies need as many cliques between them as there are copies. */
static bool order_copies(form_builder *build, const search_bound *bound, size_t first_item) {
    search_form *form = build->form;
    const uint32_t *members = members_of(build->set, bound), *first = form->first_option;
    size_t count = 0;
    bool in_step = true; /* each clique has one copy to itself */
    for (size_t k = 0; k < bound->count; k++)
        for (uint32_t option = first[members[k]]; option < first[members[k] + 1]; option++, count++) {
            bits_add(form_members(form, first_item + form->options.at[option].copy), option);
            in_step &= form->options.at[option].copy == build->roles[members[k]].clique;
        }
    if (in_step || !choice_set_spend(build->set, 2 * (double)count * (double)count * BACKTRACK_WORD_SECONDS))
        return in_step;
    for (size_t a = 0; a < bound->count; a++)
        for (size_t b = 0; b < bound->count; b++) {
            int64_t room = (int64_t)build->roles[members[b]].clique - build->roles[members[a]].clique;
            for (uint32_t early = first[members[a]]; early < first[members[a] + 1]; early++)
                for (uint32_t late = first[members[b]]; late < first[members[b] + 1]; late++) {
                    int64_t needed = (int64_t)form->options.at[late].copy - form->options.at[early].copy;
                    if (needed > 0 && needed > room) {
                        bits_remove(form_allowed(form, early), late);
                        bits_remove(form_allowed(form, late), early);
                    }
                }
        }
    return true;
}

/* Its options close it. */
static void finish_item(search_form *form, size_t index) {
    search_item *item = &form->items.at[index];
    const uint64_t *members = form_members(form, index);
    for (uint32_t word = 0; word < form->option_words; word++)
        for (uint64_t bits = members[word]; bits; bits &= bits - 1) {
            bits_remove(form_allowed(form, bits_lowest(word, bits)) + form->option_words, index);
            item->first_word = item->end_word ? item->first_word : word;
            item->end_word = word + 1;
        }
    if (item->filler != NO_ID)
        bits_remove(form->start + form->option_words, index);
}

static bool fill_items(form_builder *build) {
    search_form *form = build->form;
    const choice_set *set = build->set;
    size_t item = 0, stop = form->first_option[set->choices.count];
    bool ok = true;
    for (const search_bound *bound = set->bounds.at; ok && bound < LIST_END(&set->bounds); bound++) {
        if (needs_copies(bound))
            ok = order_copies(build, bound, item);
        else if (bound->least)
            mask_members(build, bound, form_members(form, item));
        for (uint32_t copy = 0; ok && copy < item_count(bound); copy++, item++) {
            for (uint32_t stopped = bound->least; stopped <= copy; stopped++)
                bits_add(form_members(form, item), stop + stopped - bound->least);
            ok = !needs_copies(bound) || keep_apart(form, form_members(form, item));
            finish_item(form, item);
        }
        stop += item_count(bound) - bound->least;
    }
    return ok;
}

void form_add_possible(const search_form *form, const uint64_t *state, uint32_t chosen, uint64_t *possible) {
    for (uint32_t option = form->first_option[chosen]; option < form->first_option[chosen + 1]; option++) {
        if (!bits_has(state, option))
            continue;
        for (size_t word = 0; word < form->option_words; word++)
            possible[word] |= form_allowed(form, option)[word];
        bits_add(possible, option);
    }
}

/* The case of a term allows only what some symbol that it leaves to each of its cells allows. */
static bool narrow_cases(form_builder *build) {
    search_form *form = build->form;
    choice_set *set = build->set;
    for (size_t option = 0; option < form->first_option[set->choices.count]; option++) {
        const search_choice *own = &set->choices.at[form->options.at[option].choice];
        const uint32_t *atoms = set->atoms.at + own->first_atom;
        if (own->cell != NO_ID)
            continue;
        if (!choice_set_spend(set, (double)((own->atoms + 4) * form->words) * BACKTRACK_WORD_SECONDS))
            return false;
        for (size_t k = 0; k < own->atoms; k++) {
            uint32_t index = atoms[k] / set->symbols;
            if (!k || atoms[k - 1] / set->symbols != index)
                memset(build->mask, 0, form->option_words * sizeof *build->mask);
            form_add_possible(form, form->start, set->first_choice[index] + atoms[k] % set->symbols,
                              build->mask);
            if (k + 1 == own->atoms || atoms[k + 1] / set->symbols != index)
                bits_intersect(form_allowed(form, option), form_allowed(form, option), build->mask,
                               form->option_words);
        }
    }
    return true;
}

bool search_form_open(ways_context *ctx, const problem *question, double allowance, search_form *form) {
    *form = (search_form){
        .source = {ctx, question, .allowance = allowance, .obstacle = rules_obstacle(question->model)}};
    choice_set *set = &form->source;
    if (set->obstacle || !choice_set_open(set) || !rules_read(set) || !pigeonholes_add(set))
        return false;
    uint64_t mask[MOST_OPTIONS / 64];
    form_builder build = {form, set, memory_new(ctx, set->choices.count + 1, sizeof *build.roles), mask};
    form->first_option = memory_new(ctx, set->choices.count + 1, sizeof *form->first_option);
    bool ok = build.roles && form->first_option && find_roles(&build) && list_items(&build) &&
              find_conflicts(&build) && fill_items(&build) && narrow_cases(&build);
    memory_free(ctx, build.roles);
    return ok;
}

void search_form_close(search_form *form) {
    ways_context *ctx = form->source.ctx;
    MEMORY_FREE_ALL(ctx, form->first_option, form->allowed);
    LIST_FREE(ctx, &form->options, &form->items);
    choice_set_close(&form->source);
}
