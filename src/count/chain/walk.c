/* Three bounds on the length of the recurrence, of which the least is used:
 *
 * - The number of states, by Cayley and Hamilton.
 * - The number C of classes of states whose counts have been equal at every step, once there have been more
 *   than C steps. The vectors so far then lie in a space of dimension C, so one depends on those before it,
 *   and so do all later ones. This finds mirror images and rotations, which no single stage shows. Modulo
 *   p^e the span can grow C * e times before it stops, so it takes that many steps.
 * - The length of a relation that is checked on the vector itself. Rings have far more states than that.
 *
 * Term i + j is the start after i steps times the finish after j steps backwards, so two threads can share a
 * long walk. Each dots its moving vector with one that the other has already passed, and they never wait for
 * each other within a round. */
#include "count/chain/walk.h"

#include "algebra/recurrence/fit.h"
#include "algebra/residues.h"
#include "base/table/intern.h"
#include "base/threads.h"
#include "count/chain/reduce.h"
#include "count/chain/relation.h"

/* A round is long enough to hide the start of a thread, and short enough to be cancelled. */
enum { ENTRIES_PER_ROUND = 20000000, LEAST_ROUND = 8, MOST_ROUND = 4096, LEAST_ROUNDS = 3 };

typedef struct {
    uint32_t state, leader;
} follower;

/* The walk from the other end. */
typedef struct {
    chain *links;
    stepper *steps;
    vector state;           /* one round further back than the walk's `finish` */
    vector passed, partner; /* that, and the forward vector, as they were when the round began */
    vector terms;
} back_walk;

struct walk {
    ways_context *ctx;
    const chain *links;
    stepper *steps;
    vector state, finish, terms;
    size_t vectors; /* how many the state has been */
    size_t round;   /* steps from each end; 0 if the walk is not shared */
    back_walk back;
    bool undisturbed;         /* the stepper's last step was the state's */
    size_t bound;             /* the first and third */
    LIST(follower) followers; /* every state but the first of its class */
    size_t exponent;          /* the highest in the modulus, or 1 */
    size_t next_shortcut;     /* how many terms before a relation is looked for */
    mpz_t number;
};

static bool find_exponent(walk *trip) {
    factors parts = {.count = 0};
    if (trip->links->modulus && !factor_word(trip->ctx, trip->links->modulus, &parts))
        return false;
    trip->exponent = 1;
    for (size_t k = 0; k < parts.count; k++)
        trip->exponent = MAX(trip->exponent, parts.at[k].exponent);
    return true;
}

/* Whole numbers would gain nothing: their dots would be products of two long numbers. */
static size_t round_length(const ways_context *ctx, const chain *links) {
    size_t round = MAX(ENTRIES_PER_ROUND / (chain_entries(links) + 1), LEAST_ROUND);
    return links->modulus && round <= MOST_ROUND && threads_allowed(ctx) > 1 ? round : 0;
}

walk *walk_new(ways_context *ctx, const chain *links) {
    walk *trip = memory_new(ctx, 1, sizeof *trip);
    if (!trip)
        return NULL;
    *trip = (walk){.ctx = ctx, .links = links, .bound = links->states, .next_shortcut = 2 * FIT_MARGIN};
    trip->state = trip->finish = trip->terms = (vector){.modulus = links->modulus};
    trip->back.state = trip->back.passed = trip->back.partner = trip->back.terms = trip->state;
    trip->round = round_length(ctx, links);
    mpz_init(trip->number);
    bool done = (trip->steps = stepper_new(ctx, links)) && find_exponent(trip) &&
                vector_set(ctx, &trip->state, links->start, links->states) &&
                vector_set(ctx, &trip->finish, links->finish, links->states);
    for (uint32_t state = 1; done && state < links->states; state++)
        done = LIST_PUSH(ctx, &trip->followers, (follower){state, 0});
    if (done)
        return trip;
    walk_free(trip);
    return NULL;
}

void walk_free(walk *trip) {
    if (!trip)
        return;
    stepper_free(trip->steps);
    back_walk *back = &trip->back;
    stepper_free(back->steps);
    chain_free(trip->ctx, back->links);
    vector *vectors[] = {&trip->state,  &trip->finish,  &trip->terms, &back->state,
                         &back->passed, &back->partner, &back->terms};
    for (size_t k = 0; k < COUNT_OF(vectors); k++)
        vector_free(trip->ctx, vectors[k]);
    LIST_FREE(trip->ctx, &trip->followers);
    mpz_clear(trip->number);
    memory_free(trip->ctx, trip);
}

vector *walk_terms(walk *trip) {
    return &trip->terms;
}

static size_t class_count(const walk *trip) {
    return trip->links->states - trip->followers.count;
}

static bool classes_are_final(const walk *trip) {
    return trip->vectors > class_count(trip) * trip->exponent;
}

static size_t terms_needed(const walk *trip) {
    size_t classes = class_count(trip), from_behind = vector_size(&trip->terms) - trip->vectors;
    return MIN(2 * trip->bound, MAX(2 * classes, classes * trip->exponent + 1 + from_behind));
}

bool walk_has_enough(const walk *trip) {
    return vector_size(&trip->terms) >= terms_needed(trip);
}

static bool strays(const vector *state, follower member) {
    return state->modulus ? state->residues.at[member.state] != state->residues.at[member.leader]
                          : mpz_cmp(state->whole.at[member.state], state->whole.at[member.leader]) != 0;
}

static bool classes_hold(const walk *trip) {
    const follower *members = trip->followers.at;
    const uint64_t *residues = trip->state.residues.at;
    uint64_t differences = 0;
    if (trip->state.modulus) /* without a branch, as this runs at every step */
        for (size_t k = 0; k < trip->followers.count; k++)
            differences |= residues[members[k].state] ^ residues[members[k].leader];
    else
        for (size_t k = 0; !differences && k < trip->followers.count; k++)
            differences = strays(&trip->state, members[k]);
    return !differences;
}

/* Those that leave a class are grouped by a hash of their count, so the new classes are checked again. */
static bool split_classes(walk *trip) {
    intern_table groups = {0};
    word_list leaders = {0};
    size_t kept = 0;
    bool done = true;
    for (size_t k = 0; done && k < trip->followers.count; k++) {
        follower member = trip->followers.at[k];
        if (strays(&trip->state, member)) {
            vector_get(&trip->state, member.state, trip->number);
            uint64_t hash = mpz_fdiv_ui(trip->number, UINT64_MAX - 58);
            uint32_t key[] = {member.leader, (uint32_t)hash, hash >> 32};
            uint32_t group = intern_add(trip->ctx, &groups, key, COUNT_OF(key));
            done = group != NO_ID && (group < leaders.count || LIST_PUSH(trip->ctx, &leaders, member.state));
            member.leader = done ? leaders.at[group] : member.state;
        }
        if (member.leader != member.state)
            trip->followers.at[kept++] = member;
    }
    trip->followers.count = kept;
    intern_free(trip->ctx, &groups);
    LIST_FREE(trip->ctx, &leaders);
    return done;
}

static bool take_term(walk *trip) {
    if (trip->vectors &&
        (!stepper_advance(trip->steps, &trip->state, trip->undisturbed) || !stepper_poll(trip->steps)))
        return false;
    trip->undisturbed = trip->vectors > 0;
    for (bool final = classes_are_final(trip); !final && !classes_hold(trip);)
        if (!split_classes(trip))
            return false;
    trip->vectors++;
    return vector_dot(trip->ctx, &trip->finish, &trip->state, 0, trip->number) &&
           vector_push(trip->ctx, &trip->terms, trip->number);
}

/* Its first round only gains the lead that it needs, and gives no terms. */
static void walk_backwards(walk *trip) {
    ways_context *ctx = trip->ctx;
    back_walk *back = &trip->back;
    bool leads = back->steps != NULL, done = leads;
    if (!leads)
        done = (back->links = chain_transpose(ctx, trip->links)) &&
               (back->steps = stepper_new(ctx, back->links));
    if (done)
        stepper_expect_many(back->steps);
    mpz_t term;
    mpz_init(term);
    for (size_t k = 0; done && k < trip->round && context_ok(ctx); k++)
        done = stepper_advance(back->steps, &back->state, leads || k) &&
               (!leads || (vector_dot(ctx, &back->partner, &back->state, 0, term) &&
                           vector_push(ctx, &back->terms, term)));
    mpz_clear(term);
}

/* A failure is left in the context. */
static void walk_one_end(void *job, int worker, int workers) {
    walk *trip = job;
    for (size_t left = worker == 0 ? trip->round : 0; left && take_term(trip);)
        left--;
    if (worker == workers - 1)
        walk_backwards(trip);
}

static bool take_round(walk *trip) {
    ways_context *ctx = trip->ctx;
    back_walk *back = &trip->back;
    size_t states = trip->links->states;
    if ((!back->steps && !vector_slice(ctx, &back->state, &trip->finish, 0, states)) ||
        !vector_slice(ctx, &back->passed, &back->state, 0, states) ||
        !vector_slice(ctx, &back->partner, &trip->state, 0, states))
        return false;
    vector_free(ctx, &back->terms);
    stepper_expect_many(trip->steps);
    threads_run(2, walk_one_end, trip);
    vector_swap(&trip->finish, &back->passed);
    for (size_t k = 0; context_ok(ctx) && k < vector_size(&back->terms); k++) {
        vector_get(&back->terms, k, trip->number);
        vector_push(ctx, &trip->terms, trip->number);
    }
    return context_ok(ctx);
}

static bool round_pays(const walk *trip, int64_t k, bool or_proof) {
    uint64_t end = or_proof ? MIN((uint64_t)k, terms_needed(trip)) : (uint64_t)k;
    if (!trip->round || !trip->vectors ||
        end < vector_size(&trip->terms) + (trip->back.steps ? 2 : 2 * LEAST_ROUNDS) * trip->round)
        return false;
    return trip->back.steps ||
           chain_entries(trip->links) < memory_available(trip->ctx) / SPARE_BYTES_PER_ENTRY / 2;
}

/* Tried at doubling lengths while the end is far off, so that failing costs less than the walk itself. */
static bool try_shortcut(walk *trip) {
    size_t count = vector_size(&trip->terms);
    if (count < trip->next_shortcut || 4 * count > terms_needed(trip))
        return true;
    trip->next_shortcut = 2 * count;
    vector start = {.modulus = trip->links->modulus};
    integers relation = {0};
    bool done = fit_recurrence(trip->ctx, &trip->terms, (count - FIT_MARGIN) / 2, &relation);
    trip->undisturbed = false;
    if (done && relation.count)
        done = vector_set(trip->ctx, &start, trip->links->start, trip->links->states) &&
               relation_find(trip->ctx, trip->steps, &start, 2 * count, &relation);
    if (done && relation.count)
        trip->bound = MIN(trip->bound, relation.count - 1);
    vector_free(trip->ctx, &start);
    integers_free(trip->ctx, &relation);
    return done;
}

bool walk_on(walk *trip, int64_t k, bool or_proof) {
    while (vector_size(&trip->terms) <= (uint64_t)k && !(or_proof && walk_has_enough(trip)))
        if (!(round_pays(trip, k, or_proof) ? take_round : take_term)(trip) ||
            (or_proof && !try_shortcut(trip)))
            return false;
    return true;
}
