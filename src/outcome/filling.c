/* A problem without cells has no machine: its one candidate goes to the direct evaluator. */
#include "outcome/filling.h"

#include "lang/evaluate/evaluate.h"
#include "outcome/check.h"
#include "outcome/listing.h"
#include "outcome/ranking.h"

#include <string.h>

/* Past this, keeping milestones alone is about as fast for a few walkers, and far smaller. */
enum { MOST_KEPT = 64 << 20 };

struct filling_space {
    const outcome_form *form;
    tiler *tiles; /* or NULL; and each of the next three is made when it is first needed */
    choice_graph *choices;
    listing *search;
    ranking *counts;
    bool listed_empty;
};

filling_space *filling_space_new(const outcome_form *form) {
    filling_space *fillings = memory_new(form->ctx, 1, sizeof *fillings);
    if (!fillings)
        return NULL;
    fillings->form = form;
    if (form->family != FAMILY_TILES || (fillings->tiles = tiler_new(form)))
        return fillings;
    filling_space_free(fillings);
    return NULL;
}

void filling_space_free(filling_space *fillings) {
    if (!fillings)
        return;
    ranking_free(fillings->counts);
    listing_free(fillings->search);
    choices_free(fillings->choices);
    tiler_free(fillings->tiles);
    memory_free(fillings->form->ctx, fillings);
}

static bool compile(filling_space *fillings) {
    return fillings->choices || (fillings->choices = choices_new(fillings->form, fillings->tiles));
}

static bool accepts_empty(const outcome_form *form, bool *accepted) {
    verdict result = {0};
    bool done = evaluate_outcome(form->ctx, form->question, NULL, &result);
    *accepted = result.accepted;
    LIST_FREE(form->ctx, &result.cells);
    return done;
}

bool filling_space_next(filling_space *fillings, outcome *item, bool *found) {
    const outcome_form *form = fillings->form;
    *found = false;
    if (!form_make_room(form, item))
        return false;
    if (!form->cells) {
        bool listed = fillings->listed_empty;
        fillings->listed_empty = true;
        return listed || accepts_empty(form, found);
    }
    if (!fillings->search && !(compile(fillings) && (fillings->search = listing_new(fillings->choices))))
        return false;
    const uint32_t *chosen;
    if (!listing_next(fillings->search, &chosen)) {
        choices_blame(fillings->choices);
        return false;
    }
    if (!chosen)
        return true;
    *found = true;
    memcpy(item->symbols.at, chosen, form->cells * sizeof *chosen);
    return !fillings->tiles || tiler_lay(fillings->tiles, item);
}

bool filling_space_count(filling_space *fillings, mpz_t total) {
    ways_context *ctx = fillings->form->ctx;
    if (!fillings->form->cells) {
        bool accepted, done = accepts_empty(fillings->form, &accepted);
        mpz_set_ui(total, accepted);
        return done;
    }
    if (!fillings->counts && compile(fillings))
        fillings->counts = ranking_new(fillings->choices, MIN(MOST_KEPT, memory_available(ctx) / 4));
    if (!fillings->counts)
        return false;
    size_t bytes = mpz_size(ranking_total(fillings->counts)) * sizeof(mp_limb_t);
    if (!memory_reserve(ctx, bytes))
        return false;
    mpz_set(total, ranking_total(fillings->counts));
    memory_release(ctx, bytes);
    return true;
}

/* One block, with the ranks, all 0, after the walkers. */
static walker *make_walkers(const filling_space *fillings, size_t count) {
    size_t size = mpz_size(ranking_total(fillings->counts));
    walker *walkers = memory_new(fillings->form->ctx, count, sizeof *walkers + size * sizeof(mp_limb_t));
    for (size_t k = 0; walkers && k < count; k++)
        walkers[k] = (walker){.rank = (mp_limb_t *)(walkers + count) + k * size, .size = size};
    return walkers;
}

bool filling_space_unrank(filling_space *fillings, mpz_srcptr ranks, size_t count, outcome *items) {
    for (size_t k = 0; k < count; k++)
        if (!form_make_room(fillings->form, items + k))
            return false;
    if (!fillings->form->cells)
        return true;
    walker *walkers = make_walkers(fillings, count);
    for (size_t k = 0; walkers && k < count; k++) {
        walkers[k].choices = items[k].symbols.at;
        walkers[k].size = mpz_size(ranks + k);
        memcpy(walkers[k].rank, mpz_limbs_read(ranks + k), walkers[k].size * sizeof(mp_limb_t));
    }
    bool done = walkers && ranking_walk(fillings->counts, WALK_UNRANK, walkers, count);
    for (size_t k = 0; done && fillings->tiles && k < count; k++)
        done = tiler_lay(fillings->tiles, items + k);
    memory_free(fillings->form->ctx, walkers);
    return done;
}

bool filling_space_check(filling_space *fillings, const outcome *item) {
    return check_filling(fillings->form, fillings->tiles, item);
}

/* Gives the walkers their choices, and cuts *count at the first tiling that has none. */
static bool find_choices(filling_space *fillings, const outcome *items, walker *walkers, size_t *count,
                         uint32_t *lifted) {
    for (size_t k = 0; k < *count; k++) {
        uint32_t misfit = NO_ID;
        walkers[k].choices = lifted ? lifted + k * fillings->form->cells : items[k].symbols.at;
        if (lifted && !tiler_lift(fillings->tiles, items + k, walkers[k].choices, &misfit))
            return false;
        if (misfit != NO_ID)
            *count = k;
    }
    return true;
}

static void take_ranks(ways_context *ctx, const walker *walkers, size_t count, mpz_ptr ranks, size_t *done) {
    size_t bytes = count * walkers->size * sizeof(mp_limb_t);
    if (!memory_reserve(ctx, bytes))
        return;
    for (mpz_t view; *done < count && walkers[*done].slot != NO_ID; ++*done)
        mpz_set(ranks + *done, mpz_roinit_n(view, walkers[*done].rank, (mp_size_t)walkers[*done].size));
    memory_release(ctx, bytes);
}

bool filling_space_rank(filling_space *fillings, const outcome *items, size_t count, mpz_ptr ranks,
                        size_t *done) {
    const outcome_form *form = fillings->form;
    for (*done = 0; !form->cells && *done < count; ++*done)
        mpz_set_ui(ranks + *done, 0);
    if (*done == count)
        return true;
    walker *walkers = make_walkers(fillings, count);
    uint32_t *lifted = fillings->tiles ? memory_new(form->ctx, count, form->cells * sizeof *lifted) : NULL;
    size_t fitting = count;
    if (walkers && context_ok(form->ctx) && find_choices(fillings, items, walkers, &fitting, lifted) &&
        ranking_walk(fillings->counts, WALK_RANK, walkers, fitting))
        take_ranks(form->ctx, walkers, fitting, ranks, done);
    memory_free(form->ctx, walkers);
    memory_free(form->ctx, lifted);
    if (context_ok(form->ctx) && *done < count && filling_space_check(fillings, items + *done))
        return fail_with(form->ctx, WAYS_LIMIT,
                         "this outcome obeys the rules, but was not counted\nthis is a fault in ways");
    return context_ok(form->ctx);
}
