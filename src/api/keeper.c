#include "api/keeper.h"

#include "api/team.h"
#include "checkpoint/checkpoint.h"

/* How long a cancellation waits for a sweep to reach a place where it can be saved. */
static const double GRACE_SECONDS = 3;

typedef enum { TOPIC_JOINTLY, TOPIC_SAVED, TOPIC_ANSWER, TOPIC_ROUND } topic_kind;

struct keeper {
    ledger book; /* first, so that the methods' pointer to it is one to the keeper */
    ways_context *ctx;
    const ways_query *query;
    counter *counting;
    checkpoint *store; /* or NULL */
    team_link team;    /* those who work on the current term */
    uint64_t question;
    bool in_residue;
    LIST(uint64_t) swept; /* the moduli that may have a snapshot of this question */
    bool sweeping;        /* a method has work that is not saved, and offers snapshots */
    double last_snapshot, last_offer, cancelled_at;
    ways_cancel_callback *should_cancel;
    void *cancel_user;
    checksum_table table;
};

static bool tell(keeper *keeping, const team_link *team, topic_kind kind, uint64_t question, uint64_t modulus,
                 mpz_srcptr offer, integers *offers) {
    char words[3 * WORD_BYTES];
    word_store(words, kind);
    word_store(words + WORD_BYTES, question);
    word_store(words + 2 * WORD_BYTES, modulus);
    return team_tell(keeping->ctx, team, checksum_add(&keeping->table, 0, words, sizeof words), offer,
                     offers);
}

static mpz_srcptr find_saved(const keeper *keeping, uint64_t modulus) {
    return keeping->store ? checkpoint_find(keeping->store, keeping->question, modulus) : NULL;
}

/* A snapshot goes only once the answer that replaces it is on the disk. */
static bool save(keeper *keeping, uint64_t modulus, const mpz_t answer) {
    if (!keeping->store)
        return true;
    bool at_once = keeping->in_residue || keeping->swept.count > 0;
    if (!checkpoint_add(keeping->store, keeping->question, modulus, answer) ||
        (at_once && !checkpoint_flush(keeping->store)))
        return false;
    size_t kept = 0;
    for (size_t k = 0; k < keeping->swept.count; k++) {
        if (keeping->in_residue && keeping->swept.at[k] != modulus)
            keeping->swept.at[kept++] = keeping->swept.at[k];
        else
            checkpoint_drop_snapshot(keeping->store, keeping->question, keeping->swept.at[k]);
    }
    keeping->swept.count = kept;
    keeping->last_snapshot = clock_seconds();
    keeping->sweeping = false;
    return true;
}

static const uint64_t UNKNOWN = UINT64_MAX;

static mpz_srcptr view_word(mpz_t view, const uint64_t *word) {
    _Static_assert(sizeof(mp_limb_t) == sizeof(uint64_t), "a residue is one limb");
    return mpz_roinit_n(view, (const mp_limb_t *)word, 1);
}

/* Afterwards each member knows the residues that any of them knew. */
static bool pool_residues(keeper *keeping, topic_kind kind, const uint64_t *moduli, size_t count,
                          uint64_t *residues) {
    integers offers = {0};
    bool done = true;
    for (size_t k = 0; done && keeping->team.members > 1 && k < count; k++) {
        mpz_t view;
        done = tell(keeping, &keeping->team, kind, keeping->question, moduli[k],
                    residues[k] == UNKNOWN ? NULL : view_word(view, &residues[k]), &offers);
        if (done && team_first_offer(&offers))
            residues[k] = mpz_get_ui(team_first_offer(&offers));
    }
    integers_free(keeping->ctx, &offers);
    return done;
}

static bool find_residues(ledger *self, const uint64_t *moduli, size_t count, residue_work *work, void *job,
                          uint64_t *residues) {
    keeper *keeping = (keeper *)self;
    for (size_t k = 0; k < count; k++) {
        mpz_srcptr saved = find_saved(keeping, moduli[k]);
        residues[k] = saved ? mpz_get_ui(saved) : UNKNOWN;
    }
    bool done = pool_residues(keeping, TOPIC_SAVED, moduli, count, residues);
    keeping->in_residue = true;
    for (size_t k = 0, missing = 0; done && k < count; k++) {
        mpz_t view;
        if (residues[k] == UNKNOWN &&
            missing++ % (size_t)keeping->team.members == (size_t)keeping->team.member)
            done = work(job, k, &residues[k]) && save(keeping, moduli[k], view_word(view, &residues[k]));
    }
    keeping->in_residue = false;
    return done && pool_residues(keeping, TOPIC_ANSWER, moduli, count, residues);
}

/* Work that every member repeats is saved by the first alone. */
static bool saves_snapshots(const keeper *keeping) {
    return keeping->store && (keeping->in_residue || keeping->team.member == 0);
}

static bool snapshot_due(ledger *self) {
    keeper *keeping = (keeper *)self;
    if (!saves_snapshots(keeping))
        return false;
    double now = clock_seconds(), stride = now - MAX(keeping->last_offer, keeping->last_snapshot);
    bool last_chance = keeping->ctx->deadline != 0 && now + 2 * stride >= keeping->ctx->deadline;
    keeping->last_offer = now;
    keeping->sweeping = true;
    return keeping->cancelled_at != 0 || last_chance ||
           now - keeping->last_snapshot >= keeping->query->snapshot_seconds;
}

static bool note_swept(keeper *keeping, uint64_t modulus) {
    for (size_t k = 0; k < keeping->swept.count; k++)
        if (keeping->swept.at[k] == modulus)
            return true;
    return LIST_PUSH(keeping->ctx, &keeping->swept, modulus);
}

static bool save_snapshot(ledger *self, uint64_t modulus, uint64_t layout, int64_t position,
                          const void *bytes, size_t size) {
    keeper *keeping = (keeper *)self;
    snapshot_key key = {keeping->question, modulus, layout};
    bool done =
        !saves_snapshots(keeping) || (note_swept(keeping, modulus) &&
                                      checkpoint_save_snapshot(keeping->store, key, position, bytes, size));
    keeping->last_snapshot = clock_seconds();
    keeping->sweeping = keeping->cancelled_at == 0;
    return done;
}

static bool load_snapshot(ledger *self, uint64_t modulus, uint64_t layout, int64_t *position, void *bytes,
                          size_t *size) {
    keeper *keeping = (keeper *)self;
    snapshot_key key = {keeping->question, modulus, layout};
    *position = -1;
    return !keeping->store || (checkpoint_load_snapshot(keeping->store, key, position, bytes, size) &&
                               (*position < 0 || note_swept(keeping, modulus)));
}

/* Stands in for the caller's callback, and holds its yes back until the sweep is saved. */
static bool cancel_when_saved(void *user) {
    keeper *keeping = user;
    if (keeping->cancelled_at == 0 && keeping->should_cancel(keeping->cancel_user))
        keeping->cancelled_at = clock_seconds();
    return keeping->cancelled_at != 0 &&
           (!keeping->sweeping || clock_seconds() - keeping->cancelled_at > GRACE_SECONDS);
}

keeper *keeper_new(const ways_query *query, counter *counting) {
    ways_context *ctx = query->ctx;
    keeper *keeping = memory_new(ctx, 1, sizeof *keeping);
    if (!keeping)
        return NULL;
    keeping->book = (ledger){find_residues, snapshot_due, save_snapshot, load_snapshot};
    keeping->ctx = ctx;
    keeping->query = query;
    keeping->counting = counting;
    keeping->should_cancel = ctx->should_cancel;
    keeping->cancel_user = ctx->cancel_user;
    if (ctx->should_cancel)
        ways_on_cancel(ctx, cancel_when_saved, keeping);
    checksum_prepare(&keeping->table);
    if (query->checkpoint_folder)
        keeping->store = checkpoint_open(ctx, query->checkpoint_folder, &keeping->table,
                                         fingerprint_model(&keeping->table, query->parsed));
    if (context_ok(ctx))
        return keeping;
    keeper_close(keeping);
    return NULL;
}

void keeper_close(keeper *keeping) {
    if (!keeping)
        return;
    ways_on_cancel(keeping->ctx, keeping->should_cancel, keeping->cancel_user);
    checkpoint_close(keeping->store);
    LIST_FREE(keeping->ctx, &keeping->swept);
    memory_free(keeping->ctx, keeping);
}

static void begin_term(keeper *keeping, const term_job *job, team_link team) {
    keeping->question = fingerprint_question(&keeping->table, job->question);
    keeping->team = team;
    keeping->swept.count = 0;
    keeping->sweeping = false;
    keeping->last_snapshot = clock_seconds();
}

static bool work_out(keeper *keeping, const term_job *job, mpz_t answer) {
    count_options options = job->options;
    options.ledger = &keeping->book;
    return counter_count(keeping->counting, job->question, &options, answer);
}

bool keeper_needs_all(keeper *keeping, const term_job *job, bool only_term, bool *jointly) {
    family kind = job->question->model->family;
    *jointly = keeping->query->team.members > 1 && job->options.modulus == EXACT &&
               (only_term || (kind != FAMILY_SEQUENCE && kind != FAMILY_PATHS));
    if (!*jointly || only_term)
        return true;
    /* A plan depends on the memory at hand, so the first member's stands for all. */
    const uint64_t yes = 1;
    count_plan plan = {0};
    integers offers = {0};
    mpz_t view;
    begin_term(keeping, job, keeping->query->team);
    bool done =
        (keeping->team.member > 0 || count_choose(keeping->ctx, job->question, &job->options, &plan)) &&
        tell(keeping, &keeping->team, TOPIC_JOINTLY, keeping->question, EXACT,
             plan.method == METHOD_SPLIT ? view_word(view, &yes) : NULL, &offers);
    *jointly = done && team_first_offer(&offers);
    integers_free(keeping->ctx, &offers);
    return done;
}

static bool check_agreement(const keeper *keeping, const integers *offers, const mpz_t answer) {
    for (size_t k = 0; k < offers->count; k++)
        if (mpz_cmp(offers->at[k], answer) != 0)
            return fail_with(keeping->ctx, WAYS_LIMIT,
                             "processes %d and %zu found different answers, so none is given\n"
                             "test the machines' memory, and report this if it happens again",
                             keeping->team.member, k);
    return true;
}

bool keeper_count_jointly(keeper *keeping, const term_job *job, mpz_t answer) {
    integers offers = {0};
    begin_term(keeping, job, keeping->query->team);
    const team_link *team = &keeping->team;
    bool done =
        tell(keeping, team, TOPIC_SAVED, keeping->question, EXACT, find_saved(keeping, EXACT), &offers);
    if (done && team_first_offer(&offers))
        done = api_give(keeping->ctx, answer, team_first_offer(&offers));
    else if (done)
        done = work_out(keeping, job, answer) &&
               tell(keeping, team, TOPIC_ANSWER, keeping->question, EXACT, answer, &offers) &&
               check_agreement(keeping, &offers, answer) &&
               (team->member > 0 || save(keeping, EXACT, answer));
    integers_free(keeping->ctx, &offers);
    return done;
}

static bool count_alone(keeper *keeping, const term_job *job, mpz_t answer) {
    begin_term(keeping, job, (team_link){.members = 1});
    mpz_srcptr saved = find_saved(keeping, job->options.modulus);
    if (saved)
        return api_give(keeping->ctx, answer, saved);
    return work_out(keeping, job, answer) && save(keeping, job->options.modulus, answer);
}

bool keeper_count_round(keeper *keeping, const term_job *jobs, size_t count, integers *answers) {
    const team_link *team = &keeping->query->team;
    bool has_job = (size_t)team->member < count;
    uint64_t questions = 0, moduli = 0;
    for (size_t k = 0; team->members > 1 && k < count; k++) {
        questions = hash_mix(questions, fingerprint_question(&keeping->table, jobs[k].question));
        moduli = hash_mix(moduli, jobs[k].options.modulus);
    }
    mpz_t answer;
    mpz_init(answer);
    bool done = (!has_job || count_alone(keeping, &jobs[team->member], answer)) &&
                tell(keeping, team, TOPIC_ROUND, questions, moduli, has_job ? answer : NULL, answers);
    mpz_clear(answer);
    return done;
}
