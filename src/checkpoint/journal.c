#include "checkpoint/journal.h"

#include "checkpoint/checkpoint.h"

#include <assert.h>

/* How long a cancellation waits for a sweep to reach a place where it can be saved. */
static const double GRACE_SECONDS = 3;

typedef enum { TOPIC_JOINTLY, TOPIC_SAVED, TOPIC_ANSWER, TOPIC_ROUND } topic_kind;

/* What a residue or a snapshot is filed under. */
typedef struct {
    uint64_t question, modulus;
} filing;

struct journal {
    ledger book; /* first, so that the methods' pointer to it is one to the journal */
    ways_context *ctx;
    const journal_settings *settings;
    counter_pool *counting;
    checkpoint *store; /* or NULL */
    team_link team;    /* those who work on the current term */
    uint64_t question;
    bool in_residue;    /* the work under way is one residue, which no other member repeats */
    LIST(filing) swept; /* what may have a snapshot, in the current term */
    bool sweeping;      /* a method has work that is not saved, and offers snapshots */
    double last_snapshot, last_offer, cancelled_at;
    ways_cancel_callback *should_cancel;
    void *cancel_user;
    integers offers; /* of the last exchange */
};

static uint64_t topic_of(topic_kind kind, uint64_t question, uint64_t modulus) {
    return hash_mix(hash_mix(hash_mix(1, kind), question), modulus);
}

static filing filed_as(const journal *kept, uint64_t modulus) {
    uint64_t pass = little_endian(kept->book.pass);
    return (filing){pass ? checksum_add(kept->question, &pass, sizeof pass) : kept->question, modulus};
}

static bool same_filing(filing a, filing b) {
    return a.question == b.question && a.modulus == b.modulus;
}

/* About the current question, among those who work on it. Gives the first offer, or NULL, as on a failure. */
static mpz_srcptr exchange(journal *kept, topic_kind kind, uint64_t modulus, mpz_srcptr offer) {
    bool done =
        team_exchange(kept->ctx, &kept->team, topic_of(kind, filed_as(kept, modulus).question, modulus),
                      offer, &kept->offers);
    for (size_t k = 0; done && k < kept->offers.count; k++)
        if (mpz_sgn(kept->offers.at[k]) >= 0)
            return kept->offers.at[k];
    return NULL;
}

static mpz_srcptr find_saved(const journal *kept, uint64_t modulus) {
    return kept->store ? checkpoint_find(kept->store, filed_as(kept, modulus).question, modulus) : NULL;
}

/* A snapshot goes only once the answer that replaces it is on the disk. */
static bool save(journal *kept, uint64_t modulus, const mpz_t answer) {
    if (!kept->store)
        return true;
    bool at_once = kept->in_residue || kept->swept.count > 0;
    filing finished = filed_as(kept, modulus);
    if (!checkpoint_add(kept->store, finished.question, modulus, answer) ||
        (at_once && !checkpoint_flush(kept->store)))
        return false;
    size_t left = 0;
    for (size_t k = 0; k < kept->swept.count; k++) {
        if (kept->in_residue && !same_filing(kept->swept.at[k], finished))
            kept->swept.at[left++] = kept->swept.at[k];
        else
            checkpoint_drop_snapshot(kept->store, kept->swept.at[k].question, kept->swept.at[k].modulus);
    }
    kept->swept.count = left;
    kept->last_snapshot = clock_seconds();
    kept->sweeping = false;
    return true;
}

static const uint64_t UNKNOWN = UINT64_MAX;

static mpz_srcptr view_word(mpz_t view, const uint64_t *word) {
    _Static_assert(sizeof(mp_limb_t) == sizeof(uint64_t), "a residue is one limb");
    return mpz_roinit_n(view, (const mp_limb_t *)word, 1);
}

/* Afterwards each member knows the residues that any of them knew. */
static bool pool_residues(journal *kept, topic_kind kind, const uint64_t *moduli, size_t count,
                          uint64_t *residues) {
    for (size_t k = 0; context_ok(kept->ctx) && kept->team.members > 1 && k < count; k++) {
        mpz_t view;
        mpz_srcptr known =
            exchange(kept, kind, moduli[k], residues[k] == UNKNOWN ? NULL : view_word(view, &residues[k]));
        residues[k] = known ? mpz_get_ui(known) : UNKNOWN;
    }
    return context_ok(kept->ctx);
}

static bool find_residues(ledger *self, const uint64_t *moduli, size_t count, residue_work *work, void *job,
                          uint64_t *residues) {
    journal *kept = (journal *)self;
    for (size_t k = 0; k < count; k++) {
        mpz_srcptr saved = find_saved(kept, moduli[k]);
        residues[k] = saved ? mpz_get_ui(saved) : UNKNOWN;
    }
    bool done = pool_residues(kept, TOPIC_SAVED, moduli, count, residues);
    kept->in_residue = true;
    for (size_t k = 0, missing = 0; done && k < count; k++) {
        mpz_t view;
        if (residues[k] == UNKNOWN && missing++ % (size_t)kept->team.members == (size_t)kept->team.member)
            done = work(job, k, &residues[k]) && save(kept, moduli[k], view_word(view, &residues[k]));
    }
    kept->in_residue = false;
    return done && pool_residues(kept, TOPIC_ANSWER, moduli, count, residues);
}

/* Work that every member repeats is saved by the first alone. */
static bool saves_snapshots(const journal *kept) {
    return kept->store && (kept->in_residue || kept->team.member == 0);
}

static bool snapshot_due(ledger *self) {
    journal *kept = (journal *)self;
    if (!saves_snapshots(kept))
        return false;
    double now = clock_seconds(), stride = now - MAX(kept->last_offer, kept->last_snapshot);
    bool last_chance = kept->ctx->deadline != 0 && now + 2 * stride >= kept->ctx->deadline;
    kept->last_offer = now;
    kept->sweeping |= kept->cancelled_at == 0;
    return kept->cancelled_at != 0 || last_chance ||
           now - kept->last_snapshot >= kept->settings->snapshot_seconds;
}

static bool note_swept(journal *kept, uint64_t modulus) {
    for (size_t k = 0; k < kept->swept.count; k++)
        if (same_filing(kept->swept.at[k], filed_as(kept, modulus)))
            return true;
    return LIST_PUSH(kept->ctx, &kept->swept, filed_as(kept, modulus));
}

static bool save_snapshot(ledger *self, uint64_t modulus, uint64_t fingerprint, int64_t position,
                          const void *bytes, size_t size) {
    journal *kept = (journal *)self;
    snapshot_key key = {filed_as(kept, modulus).question, modulus, fingerprint};
    bool done = !saves_snapshots(kept) || (note_swept(kept, modulus) &&
                                           checkpoint_save_snapshot(kept->store, key, position, bytes, size));
    kept->last_snapshot = clock_seconds();
    kept->sweeping = kept->cancelled_at == 0;
    return done;
}

static bool load_snapshot(ledger *self, uint64_t modulus, uint64_t fingerprint, int64_t *position,
                          void *bytes, size_t *size) {
    journal *kept = (journal *)self;
    snapshot_key key = {filed_as(kept, modulus).question, modulus, fingerprint};
    *position = -1;
    return !kept->store || (checkpoint_load_snapshot(kept->store, key, position, bytes, size) &&
                            (*position < 0 || note_swept(kept, modulus)));
}

/* Stands in for the caller's cancel callback, and delays a cancellation until the sweep is saved. */
static bool cancel_when_saved(void *user) {
    journal *kept = user;
    if (kept->cancelled_at == 0 && kept->should_cancel(kept->cancel_user))
        kept->cancelled_at = clock_seconds();
    return kept->cancelled_at != 0 &&
           (!kept->sweeping || clock_seconds() - kept->cancelled_at > GRACE_SECONDS);
}

journal *journal_open(ways_context *ctx, const journal_settings *settings, const model *parsed,
                      counter_pool *counting) {
    journal *kept = memory_new(ctx, 1, sizeof *kept);
    if (!kept)
        return NULL;
    *kept = (journal){{find_residues, snapshot_due, save_snapshot, load_snapshot, 0},
                      ctx,
                      settings,
                      counting,
                      .should_cancel = ctx->should_cancel,
                      .cancel_user = ctx->cancel_user};
    ctx->should_cancel = kept->should_cancel ? cancel_when_saved : NULL;
    ctx->cancel_user = kept;
    if (settings->folder)
        kept->store = checkpoint_open(ctx, settings->folder, fingerprint_model(parsed));
    if (context_ok(ctx))
        return kept;
    journal_close(kept);
    return NULL;
}

void journal_close(journal *kept) {
    if (!kept)
        return;
    kept->ctx->should_cancel = kept->should_cancel;
    kept->ctx->cancel_user = kept->cancel_user;
    checkpoint_close(kept->store);
    integers_free(kept->ctx, &kept->offers);
    MEMORY_FREE_ALL(kept->ctx, kept->swept.at, kept);
}

static void begin_term(journal *kept, const term_job *job, team_link team) {
    kept->question = term_fingerprint(job);
    kept->team = team;
    kept->swept.count = 0;
    kept->sweeping = false;
    kept->last_snapshot = clock_seconds();
}

static bool work_out(journal *kept, const term_job *job, mpz_t answer) {
    term_job noted = *job;
    noted.options.counting.ledger = &kept->book;
    bool done = term_answer(kept->ctx, kept->counting, &noted, answer);
    kept->book.pass = 0;
    return done;
}

static bool may_go_by_residues(const term_job *job) {
    const model *parsed = job->question->model;
    bool only_adds =
        (parsed->goal.kind == GOAL_NONE || parsed->goal.kind == GOAL_AVERAGE) && !parsed->statistic;
    return job->options.counting.modulus == EXACT && only_adds &&
           (job->options.digits < 0 || !term_is_packed(parsed));
}

bool journal_agree_on_sharing(journal *kept, const term_job *job, bool only_term, bool *jointly) {
    family kind = job->question->model->family;
    *jointly = kept->settings->team.members > 1 && may_go_by_residues(job) &&
               !job->question->model->merging.source &&
               (only_term || (kind != FAMILY_SEQUENCE && kind != FAMILY_PATHS));
    if (!*jointly || only_term)
        return true;
    /* A plan depends on the memory at hand, so the first member's stands for all. */
    const uint64_t yes = 1;
    solve_options exact = {.counting = job->options.counting, .digits = -1};
    count_plan plan = {0};
    mpz_t view;
    begin_term(kept, job, kept->settings->team);
    *jointly =
        (kept->team.member > 0 || solve_choose(kept->ctx, job->question, &exact, job->for_goal, &plan)) &&
        exchange(kept, TOPIC_JOINTLY, EXACT, plan.method == METHOD_SPLIT ? view_word(view, &yes) : NULL);
    return context_ok(kept->ctx);
}

static bool copy_answer(ways_context *ctx, mpz_t to, const mpz_t from) {
    if (!context_ok(ctx) || !memory_fits(ctx, (double)(mpz_size(from) * sizeof(mp_limb_t))))
        return false;
    mpz_set(to, from);
    return true;
}

static bool check_agreement(const journal *kept, const mpz_t answer) {
    for (size_t k = 0; k < kept->offers.count; k++)
        if (mpz_cmp(kept->offers.at[k], answer) != 0)
            return fail_with(kept->ctx, WAYS_LIMIT,
                             "processes %d and %zu found different answers, so none is given\n"
                             "test the machines' memory, and report this if it happens again",
                             kept->team.member, k);
    return true;
}

bool journal_count_jointly(journal *kept, const term_job *job, mpz_t answer) {
    begin_term(kept, job, kept->settings->team);
    mpz_srcptr saved = exchange(kept, TOPIC_SAVED, EXACT, find_saved(kept, EXACT));
    if (saved)
        return copy_answer(kept->ctx, answer, saved);
    return context_ok(kept->ctx) && work_out(kept, job, answer) &&
           exchange(kept, TOPIC_ANSWER, EXACT, answer) && check_agreement(kept, answer) &&
           (kept->team.member > 0 || save(kept, EXACT, answer));
}

static bool count_alone(journal *kept, const term_job *job, mpz_t answer) {
    begin_term(kept, job, (team_link){.members = 1});
    mpz_srcptr saved = find_saved(kept, term_modulus(job));
    if (saved)
        return copy_answer(kept->ctx, answer, saved);
    return work_out(kept, job, answer) && save(kept, term_modulus(job), answer);
}

bool journal_count_round(journal *kept, const term_job *jobs, size_t count, integers *answers) {
    const team_link *team = &kept->settings->team;
    assert(count <= (size_t)team->members);
    bool has_job = (size_t)team->member < count;
    uint64_t questions = 0, moduli = 0;
    for (size_t k = 0; team->members > 1 && k < count; k++) {
        questions = hash_mix(questions, term_fingerprint(&jobs[k]));
        moduli = hash_mix(moduli, term_modulus(&jobs[k]));
    }
    mpz_t answer;
    mpz_init(answer);
    bool done = (!has_job || count_alone(kept, &jobs[team->member], answer)) &&
                team_exchange(kept->ctx, team, topic_of(TOPIC_ROUND, questions, moduli),
                              has_job ? answer : NULL, answers);
    mpz_clear(answer);
    return done;
}
