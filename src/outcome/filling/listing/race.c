#include "outcome/filling/listing/race.h"

#include "count/costs.h"

#include <math.h>

enum { STEPS_BETWEEN_LOOKS = 128, GROWTH = 4 };

/* Reading the rules may take a few times as long as the wait has been. */
static bool open_search(listing_race *self) {
    ways_context *ctx = self->form->ctx;
    double allowance = GROWTH * self->waited;
    bool short_of_time = false;
    self->searched = searched_new(self->form, self->tiles, allowance, &short_of_time);
    self->may_search = self->searched || (short_of_time && allowance < BACKTRACK_READING_SECONDS);
    if (ctx->out_of_memory)
        context_recover(ctx);
    return context_ok(ctx);
}

/* Lets one of the two go on until it has the wanted outcome, or the end, or its time is up. */
static bool take_turn(listing_race *self, bool searches, double seconds, bool *found, bool *paused) {
    for (double end = 0;;) {
        if (searches)
            searched_try(self->searched, STEPS_BETWEEN_LOOKS, found, paused);
        else if (!listing_try(&self->layers->base, self->may_search ? STEPS_BETWEEN_LOOKS : SIZE_MAX, found,
                              paused))
            return false;
        self->passed[searches] += *found;
        if (!*paused && (!*found || self->passed[searches] > self->given))
            return true;
        double now = clock_seconds();
        end = end ? end : now + seconds;
        *paused = true;
        if (searches && !context_poll(self->form->ctx, "listing", -1))
            return false;
        if (now > end)
            return true;
    }
}

/* A trellis that has fallen behind must not use the memory up. */
static bool may_follow(const listing_race *self) {
    ways_context *ctx = self->form->ctx;
    return self->searched && (!self->search_leads || memory_available(ctx) > memory_limit(ctx) / 8 * 7);
}

bool race_next(listing_race *self, const uint32_t **labels) {
    bool found, paused;
    for (double seconds = BACKTRACK_POLL_SECONDS;; seconds = fmin(2 * seconds, LAST_TRIAL_SECONDS)) {
        seconds = self->searched ? seconds : fmax(seconds, self->waited);
        if (!take_turn(self, self->search_leads, seconds, &found, &paused))
            return false;
        if (!paused)
            break;
        self->waited += seconds;
        if (self->may_search && !self->searched && !open_search(self))
            return false;
        bool behind = self->passed[!self->search_leads] < self->given;
        if (may_follow(self) &&
            !take_turn(self, !self->search_leads, behind ? seconds / GROWTH : seconds, &found, &paused))
            return false;
        self->search_leads ^= !paused;
        if (!paused)
            break;
    }
    self->given += found;
    *labels = !found ? NULL : self->search_leads ? searched_labels(self->searched) : self->layers->labels;
    return true;
}

void race_close(listing_race *self) {
    searched_free(self->searched);
}
