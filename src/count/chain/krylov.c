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
 * long iteration. Each takes the dot product of its moving vector with one that the other has already passed,
 * and they never wait for each other within a round. */
#include "count/chain/krylov.h"

#include "algebra/recurrence/fit.h"
#include "algebra/residues.h"
#include "base/table/intern.h"
#include "base/threads.h"
#include "count/chain/reduce.h"
#include "count/chain/relation.h"

/* A round is long enough to hide the start of a thread, and short enough to be cancelled. */
enum { ENTRIES_PER_ROUND = 20000000, LEAST_ROUND = 8, MOST_ROUND = 4096, LEAST_ROUNDS = 3 };

enum { DEAR_ENTRIES_PER_STATE = 16 };

typedef struct {
    uint32_t state, leader;
} class_member;

/* The second thread's half of the work, which steps the finish backwards. */
typedef struct {
    chain *links;
    stepper *steps;
    vector state;           /* one round further back than the iteration's `finish` */
    vector passed, partner; /* that, and the forward vector, as they were when the round began */
    vector terms;
} backward_half;

struct krylov {
    ways_context *ctx;
    const chain *links;
    stepper *steps;
    vector state, finish, terms;
    size_t vectors; /* how many values `state` has had */
    size_t round;   /* steps from each end; 0 if one thread does it all */
    backward_half back;
    bool undisturbed;           /* the stepper has done nothing else since it last stepped `state` */
    size_t bound;               /* the lesser of the first and third bounds above */
    LIST(class_member) members; /* every state but the first of its class */
    size_t exponent;            /* the highest power of a prime in the modulus, or 1 */
    size_t next_fit, enough; /* how many terms before they are fitted; and how many a fit has shown to do */
    size_t next_shortcut;    /* how many terms before a relation is looked for */
    mpz_t number;
};

krylov *krylov_new(ways_context *ctx, const chain *links) {
    krylov *iteration = memory_new(ctx, 1, sizeof *iteration);
    if (!iteration)
        return NULL;
    vector empty = {.modulus = links->modulus};
    *iteration = (krylov){ctx,
                          links,
                          stepper_new(ctx, links),
                          empty,
                          empty,
                          empty,
                          .back = {NULL, NULL, empty, empty, empty, empty},
                          .bound = links->states,
                          .exponent = 1,
                          .next_fit = links->states + FIT_MARGIN,
                          .enough = SIZE_MAX,
                          .next_shortcut = 2 * FIT_MARGIN};
    mpz_init(iteration->number);
    /* Whole numbers gain nothing from a second thread: their dot products would multiply two long numbers. */
    size_t round = MAX(ENTRIES_PER_ROUND / (chain_entries(links) + 1), LEAST_ROUND);
    iteration->round = links->modulus && round <= MOST_ROUND && threads_allowed(ctx) > 1 ? round : 0;
    factors parts = {.count = 0};
    bool done = iteration->steps && (!links->modulus || factor_word(ctx, links->modulus, &parts)) &&
                vector_set(ctx, &iteration->state, links->start, links->states) &&
                vector_set(ctx, &iteration->finish, links->finish, links->states);
    for (size_t k = 0; k < parts.count; k++)
        iteration->exponent = MAX(iteration->exponent, parts.at[k].exponent);
    for (uint32_t state = 1; done && state < links->states; state++)
        done = LIST_PUSH(ctx, &iteration->members, (class_member){state, 0});
    if (done)
        return iteration;
    krylov_free(iteration);
    return NULL;
}

void krylov_free(krylov *iteration) {
    if (!iteration)
        return;
    stepper_free(iteration->steps);
    backward_half *back = &iteration->back;
    stepper_free(back->steps);
    chain_free_stages(iteration->ctx, back->links);
    vector *vectors[] = {&iteration->state, &iteration->finish, &iteration->terms, &back->state,
                         &back->passed,     &back->partner,     &back->terms};
    for (size_t k = 0; k < COUNT_OF(vectors); k++)
        vector_free(iteration->ctx, vectors[k]);
    LIST_FREE(iteration->ctx, &iteration->members);
    mpz_clear(iteration->number);
    memory_free(iteration->ctx, iteration);
}

vector *krylov_terms(krylov *iteration) {
    return &iteration->terms;
}

static size_t terms_needed(const krylov *iteration) {
    size_t classes = iteration->links->states - iteration->members.count;
    size_t from_behind = vector_size(&iteration->terms) - iteration->vectors;
    return MIN(MIN(iteration->enough, 2 * iteration->bound),
               MAX(2 * classes, classes * iteration->exponent + 1 + from_behind));
}

static bool leaves_class(const vector *state, class_member member) {
    return state->modulus ? state->residues.at[member.state] != state->residues.at[member.leader]
                          : mpz_cmp(state->whole.at[member.state], state->whole.at[member.leader]) != 0;
}

static bool classes_hold(const krylov *iteration) {
    const class_member *members = iteration->members.at;
    const uint64_t *residues = iteration->state.residues.at;
    uint64_t differences = 0;
    if (iteration->state.modulus) /* without a branch, as this runs at every step */
        for (size_t k = 0; k < iteration->members.count; k++)
            differences |= residues[members[k].state] ^ residues[members[k].leader];
    else
        for (size_t k = 0; !differences && k < iteration->members.count; k++)
            differences = leaves_class(&iteration->state, members[k]);
    return !differences;
}

/* Those that leave a class are grouped by a hash of their count, so the new classes are checked again. */
static bool split_classes(krylov *iteration) {
    intern_table groups = {0};
    word_list leaders = {0};
    size_t kept = 0;
    bool done = true;
    for (size_t k = 0; done && k < iteration->members.count; k++) {
        class_member member = iteration->members.at[k];
        if (leaves_class(&iteration->state, member)) {
            vector_get(&iteration->state, member.state, iteration->number);
            uint64_t hash = mpz_fdiv_ui(iteration->number, UINT64_MAX - 58);
            uint32_t key[] = {member.leader, (uint32_t)hash, hash >> 32};
            uint32_t group = intern_add(iteration->ctx, &groups, key, COUNT_OF(key));
            done = group != NO_ID &&
                   (group < leaders.count || LIST_PUSH(iteration->ctx, &leaders, member.state));
            member.leader = done ? leaders.at[group] : member.state;
        }
        if (member.leader != member.state)
            iteration->members.at[kept++] = member;
    }
    iteration->members.count = kept;
    intern_free(iteration->ctx, &groups);
    LIST_FREE(iteration->ctx, &leaders);
    return done;
}

static bool take_term(krylov *iteration) {
    if (iteration->vectors &&
        (!stepper_advance(iteration->steps, &iteration->state, iteration->undisturbed) ||
         !stepper_poll(iteration->steps)))
        return false;
    iteration->undisturbed = iteration->vectors > 0;
    bool classes_are_final =
        iteration->vectors > (iteration->links->states - iteration->members.count) * iteration->exponent;
    while (!classes_are_final && !classes_hold(iteration))
        if (!split_classes(iteration))
            return false;
    iteration->vectors++;
    return vector_dot(iteration->ctx, &iteration->finish, &iteration->state, 0, iteration->number) &&
           vector_push(iteration->ctx, &iteration->terms, iteration->number);
}

/* In its first round the backward half only gets one round ahead, and gives no terms. */
static void step_backwards(krylov *iteration) {
    ways_context *ctx = iteration->ctx;
    backward_half *back = &iteration->back;
    bool leads = back->steps != NULL;
    bool done = leads || ((back->links = chain_transpose(ctx, iteration->links)) &&
                          (back->steps = stepper_new(ctx, back->links)));
    if (done)
        stepper_expect_many(back->steps);
    mpz_t term;
    mpz_init(term);
    for (size_t k = 0; done && k < iteration->round && context_ok(ctx); k++)
        done = stepper_advance(back->steps, &back->state, leads || k) &&
               (!leads || (vector_dot(ctx, &back->partner, &back->state, 0, term) &&
                           vector_push(ctx, &back->terms, term)));
    mpz_clear(term);
}

/* A failure is left in the context. */
static void step_one_end(void *job, int worker, int workers) {
    krylov *iteration = job;
    for (size_t left = worker == 0 ? iteration->round : 0; left && take_term(iteration);)
        left--;
    if (worker == workers - 1)
        step_backwards(iteration);
}

static bool take_round(krylov *iteration) {
    ways_context *ctx = iteration->ctx;
    backward_half *back = &iteration->back;
    size_t states = iteration->links->states;
    if ((!back->steps && !vector_slice(ctx, &back->state, &iteration->finish, 0, states)) ||
        !vector_slice(ctx, &back->passed, &back->state, 0, states) ||
        !vector_slice(ctx, &back->partner, &iteration->state, 0, states))
        return false;
    vector_free(ctx, &back->terms);
    stepper_expect_many(iteration->steps);
    threads_run(2, step_one_end, iteration);
    SWAP(iteration->finish, back->passed);
    for (size_t k = 0; context_ok(ctx) && k < vector_size(&back->terms); k++) {
        vector_get(&back->terms, k, iteration->number);
        vector_push(ctx, &iteration->terms, iteration->number);
    }
    return context_ok(ctx);
}

static bool round_pays(const krylov *iteration, int64_t k, bool or_proof) {
    uint64_t end = or_proof ? MIN((uint64_t)k, terms_needed(iteration)) : (uint64_t)k;
    if (!iteration->round || !iteration->vectors ||
        end < vector_size(&iteration->terms) +
                  (iteration->back.steps ? 2 : 2 * LEAST_ROUNDS) * iteration->round)
        return false;
    return iteration->back.steps ||
           chain_entries(iteration->links) < memory_available(iteration->ctx) / SPARE_BYTES_PER_ENTRY / 2;
}

/* Tried at doubling lengths while the end is far off, so that failing costs less than the iteration itself.
 */
static bool try_shortcut(krylov *iteration) {
    size_t count = vector_size(&iteration->terms);
    if (count < iteration->next_shortcut || 4 * count > terms_needed(iteration))
        return true;
    iteration->next_shortcut = 2 * count;
    vector start = {.modulus = iteration->links->modulus};
    integers relation = {0};
    bool done = fit_recurrence(iteration->ctx, &iteration->terms, (count - FIT_MARGIN) / 2, &relation);
    iteration->undisturbed = false;
    if (done && relation.count)
        done = vector_set(iteration->ctx, &start, iteration->links->start, iteration->links->states) &&
               relation_find(iteration->ctx, iteration->steps, &start, 2 * count, &relation);
    if (done && relation.count)
        iteration->bound = MIN(iteration->bound, relation.count - 1);
    vector_free(iteration->ctx, &start);
    integers_free(iteration->ctx, &relation);
    return done;
}

/* A recurrence of length L that holds on L terms more than the bound has held at `bound` places in a row. A
 * short one so halves the steps, which is worth a fit where a step is dear. */
static bool try_early_end(krylov *iteration) {
    size_t count = vector_size(&iteration->terms), bound = iteration->bound;
    bool dear =
        !iteration->links->modulus || chain_entries(iteration->links) > DEAR_ENTRIES_PER_STATE * bound;
    if (count < iteration->next_fit || !dear || count + count / 8 + FIT_MARGIN > terms_needed(iteration))
        return true;
    integers denominator = {0};
    bool done = fit_recurrence(iteration->ctx, &iteration->terms, count / 2, &denominator);
    size_t wanted = bound + denominator.count - 1;
    iteration->next_fit = denominator.count && wanted > count ? wanted : SIZE_MAX;
    iteration->enough = denominator.count && wanted <= count ? count : SIZE_MAX;
    integers_free(iteration->ctx, &denominator);
    return done;
}

bool krylov_extend(krylov *iteration, int64_t k, bool or_proof) {
    while (vector_size(&iteration->terms) <= (uint64_t)k &&
           !(or_proof && vector_size(&iteration->terms) >= terms_needed(iteration)))
        if (!(round_pays(iteration, k, or_proof) ? take_round : take_term)(iteration) ||
            (or_proof && !(try_shortcut(iteration) && try_early_end(iteration))))
            return false;
    return true;
}
