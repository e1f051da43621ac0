/* A queue is a path of states that only its first can be entered by, and that all have the same other exits.
 * A step moves its counts along by one place, which a ring does without moving them, and the exits need only
 * their sum. So it costs the same however long it is. */
#include "count/chain/queues.h"

#include "algebra/residues.h"
#include "base/table/intern.h"
#include "count/costs.h"

#include <math.h>

enum { FEWEST_STATES = 128, LEAST_SAVING = 3, WORK_BETWEEN_POLLS = 1 << 16, MOST_KEPT_RESIDUES = 1 << 22 };

typedef struct {
    uint32_t first, length; /* in `members` and `rings` */
    uint32_t oldest;        /* the place in its ring of its last state */
    multiplier along;       /* from each state to the next; for whole numbers it has only a value */
} queue;

typedef struct {
    uint32_t from, to; /* a place in `outputs`, and a queue */
    multiplier times;
} queue_exit;

struct queues {
    ways_context *ctx;
    const chain *links;
    LIST(queue) all;
    LIST(queue_exit) exits;
    word_list members; /* the states, queue by queue */
    vector rings;      /* each count as it will be at the end of its queue */
    vector outputs;    /* each queue's sum, and then each one's last count */
    vector entering, finish;
    vector through; /* what each queue multiplies a count by on its way */
    LIST(multiplier) through_residues;
    vector terms; /* the first ones */
    size_t most_kept, since_poll;
    int64_t position; /* of the term that the counts give, or -1 before they are loaded */
    double steps_taken, step_bits;
    bool fits_fast;
    mpz_t number;
};

/* What is known of each state while the queues are found. */
typedef struct {
    uint32_t first_entry, ways_in;
    uint32_t link; /* its entry to a state that has no other way in, or NO_ID */
    uint32_t queue;
    bool follows; /* it goes on with the queue of the state before it */
} state_facts;

static multiplier factor_of(uint64_t times, uint64_t modulus) {
    return modulus ? multiplier_of(times % modulus, modulus) : (multiplier){times, 0};
}

/* False unless the entries are in the order of their sources. There is one more record than states. */
static bool find_links(const chain *links, state_facts *facts) {
    const chain_entry *entries = links->stages.at->entries.at;
    uint32_t count = (uint32_t)links->stages.at->entries.count, next = 0;
    for (uint32_t k = 0; k < count; k++)
        facts[entries[k].to].ways_in++;
    for (uint32_t state = 0; state <= links->states; state++) {
        state_facts *own = &facts[state];
        own->first_entry = next;
        own->link = own->queue = NO_ID;
        for (; next < count && entries[next].from == state; next++)
            if (entries[next].to != state && facts[entries[next].to].ways_in == 1)
                own->link = next;
    }
    return next == count;
}

/* The state that goes on with this one's queue, or NO_ID. */
static uint32_t follower(const chain *links, const state_facts *facts, uint32_t state) {
    const chain_entry *entries = links->stages.at->entries.at;
    const state_facts *own = &facts[state];
    if (own->link == NO_ID)
        return NO_ID;
    uint32_t next = entries[own->link].to;
    const state_facts *other = &facts[next];
    if (other->link == NO_ID || entries[other->link].times != entries[own->link].times ||
        other[1].first_entry - other->first_entry != own[1].first_entry - own->first_entry ||
        mpz_cmp(links->finish[state], links->finish[next]) != 0)
        return NO_ID;
    for (uint32_t a = own->first_entry, b = other->first_entry;; a++, b++) {
        a += a == own->link;
        b += b == other->link;
        if (a == own[1].first_entry)
            return next;
        if (entries[a].to != entries[b].to || entries[a].times != entries[b].times)
            return NO_ID;
    }
}

static bool add_queue(queues *self, state_facts *facts, uint32_t head) {
    const chain *links = self->links;
    uint32_t link = facts[head].link;
    queue added = {
        (uint32_t)self->members.count,
        .along = factor_of(link == NO_ID ? 0 : links->stages.at->entries.at[link].times, links->modulus)};
    for (uint32_t at = head; at != NO_ID && facts[at].queue == NO_ID; at = follower(links, facts, at)) {
        facts[at].queue = (uint32_t)self->all.count;
        self->members.at[added.first + added.length++] = at;
    }
    self->members.count += added.length;
    return LIST_PUSH(self->ctx, &self->all, added);
}

/* A queue that closes on itself has no first state, so the second round takes any. */
static bool find_queues(queues *self, state_facts *facts) {
    const chain *links = self->links;
    for (uint32_t state = 0; state < links->states; state++) {
        uint32_t next = follower(links, facts, state);
        if (next != NO_ID)
            facts[next].follows = true;
    }
    bool ok = LIST_RESERVE(self->ctx, &self->members, links->states);
    for (int round = 0; round < 2; round++)
        for (uint32_t state = 0; ok && state < links->states; state++)
            if (facts[state].queue == NO_ID && (round || !facts[state].follows))
                ok = add_queue(self, facts, state);
    for (uint32_t index = 0; ok && index < self->all.count; index++) {
        const state_facts *last =
            &facts[self->members.at[self->all.at[index].first + self->all.at[index].length - 1]];
        for (uint32_t k = last->first_entry; ok && k < last[1].first_entry; k++) {
            chain_entry entry = links->stages.at->entries.at[k];
            ok = LIST_PUSH(self->ctx, &self->exits,
                           (queue_exit){index + (k == last->link ? (uint32_t)self->all.count : 0),
                                        facts[entry.to].queue, factor_of(entry.times, links->modulus)});
        }
    }
    return ok;
}

static size_t products_in_a_step(const queues *self) {
    return self->exits.count + 3 * self->all.count;
}

static bool learn_modulus(queues *self) {
    factors parts = {.count = 0};
    uint64_t modulus = self->links->modulus;
    self->fits_fast = modulus && factor_word(self->ctx, modulus, &parts);
    for (size_t k = 0; k < parts.count; k++)
        self->fits_fast &= parts.at[k].exponent == 1;
    self->most_kept = modulus ? MOST_KEPT_RESIDUES : 0;
    return context_ok(self->ctx);
}

queues *queues_new(ways_context *ctx, const chain *links) {
    if (links->stages.count != 1 || links->states < FEWEST_STATES || links->weights.count ||
        chain_entries(links) >= NO_ID)
        return NULL;
    queues *self = memory_new(ctx, 1, sizeof *self);
    if (!self)
        return NULL;
    *self = (queues){ctx, links, .position = -1};
    self->rings = self->outputs = self->entering = self->finish = self->through = self->terms =
        (vector){.modulus = links->modulus};
    mpz_init(self->number);
    state_facts *facts = memory_new(ctx, links->states + 1, sizeof *facts);
    bool pays = facts && find_links(links, facts) && find_queues(self, facts) &&
                LEAST_SAVING * products_in_a_step(self) <= chain_entries(links) && !chain_is_signed(links) &&
                learn_modulus(self);
    memory_free(ctx, facts);
    if (!pays)
        queues_free(self);
    return pays ? self : NULL;
}

void queues_free(queues *self) {
    if (!self)
        return;
    vector *vectors[] = {&self->rings,  &self->outputs, &self->entering,
                         &self->finish, &self->through, &self->terms};
    for (size_t k = 0; k < COUNT_OF(vectors); k++)
        vector_free(self->ctx, vectors[k]);
    mpz_clear(self->number);
    MEMORY_FREE_ALL(self->ctx, self->all.at, self->exits.at, self->members.at, self->through_residues.at,
                    self);
}

/* Appends the queue's ring, from its last state back, and sets `sum`. */
static bool load_queue(queues *self, queue *own, mpz_t sum, mpz_t power) {
    const chain *links = self->links;
    bool ok = true;
    own->oldest = 0;
    mpz_set_ui(sum, 0);
    mpz_set_ui(power, 1);
    for (uint32_t left = own->length; ok && left--;) {
        mpz_srcptr count = links->start[self->members.at[own->first + left]];
        mpz_add(sum, sum, count);
        mpz_mul(self->number, count, power);
        ok = vector_push(self->ctx, &self->rings, self->number);
        mpz_mul_ui(power, power, left ? own->along.value : 1);
        if (links->modulus)
            mpz_fdiv_r_ui(power, power, links->modulus);
    }
    return ok && vector_push(self->ctx, &self->outputs, sum) &&
           vector_push(self->ctx, &self->through, power) &&
           vector_push(self->ctx, &self->finish, links->finish[self->members.at[own->first]]) &&
           LIST_PUSH(self->ctx, &self->through_residues, factor_of(mpz_get_ui(power), links->modulus));
}

static bool load_start(queues *self) {
    vector *vectors[] = {&self->rings, &self->outputs, &self->finish, &self->through};
    for (size_t k = 0; k < COUNT_OF(vectors); k++)
        vector_free(self->ctx, vectors[k]);
    self->through_residues.count = 0;
    mpz_t sum, power;
    mpz_inits(sum, power, NULL);
    bool ok = vector_zero(self->ctx, &self->entering, self->all.count);
    for (size_t k = 0; ok && k < self->all.count; k++)
        ok = load_queue(self, &self->all.at[k], sum, power);
    for (size_t k = 0; ok && k < self->all.count; k++) {
        vector_get(&self->rings, self->all.at[k].first, sum);
        ok = vector_push(self->ctx, &self->outputs, sum);
    }
    mpz_clears(sum, power, NULL);
    self->position = 0;
    self->step_bits = log2((double)self->exits.count + 1) + 64 + (double)integers_bits(&self->through.whole);
    return ok;
}

static void step_residues(queues *self) {
    const uint64_t modulus = self->links->modulus;
    uint64_t *sums = self->outputs.residues.at, *lasts = sums + self->all.count,
             *entering = self->entering.residues.at;
    for (const queue_exit *way = self->exits.at; way < LIST_END(&self->exits); way++)
        entering[way->to] =
            mod_add(entering[way->to], multiplier_apply(way->times, sums[way->from], modulus), modulus);
    for (size_t k = 0; k < self->all.count; k++) {
        queue *own = &self->all.at[k];
        uint64_t *ring = self->rings.residues.at + own->first;
        sums[k] = mod_add(multiplier_apply(own->along, sums[k] + modulus - lasts[k], modulus), entering[k],
                          modulus);
        ring[own->oldest] = multiplier_apply(self->through_residues.at[k], entering[k], modulus);
        own->oldest = own->oldest + 1 == own->length ? 0 : own->oldest + 1;
        lasts[k] = ring[own->oldest];
        entering[k] = 0;
    }
}

static bool step_whole(queues *self) {
    double bits = (double)integers_bits(&self->outputs.whole) + self->step_bits;
    if (!integers_expect(self->ctx, &self->rings.whole, bits) ||
        !integers_expect(self->ctx, &self->outputs.whole, bits) ||
        !integers_expect(self->ctx, &self->entering.whole, bits))
        return false;
    self->since_poll += products_in_a_step(self) * (size_t)(bits / 64);
    mpz_t *sums = self->outputs.whole.at, *lasts = sums + self->all.count,
          *entering = self->entering.whole.at;
    for (size_t k = 0; k < self->exits.count; k++)
        mpz_addmul_ui(entering[self->exits.at[k].to], sums[self->exits.at[k].from],
                      self->exits.at[k].times.value);
    for (size_t k = 0; k < self->all.count; k++) {
        queue *own = &self->all.at[k];
        mpz_t *ring = self->rings.whole.at + own->first;
        mpz_sub(sums[k], sums[k], lasts[k]);
        mpz_mul_ui(sums[k], sums[k], own->along.value);
        mpz_add(sums[k], sums[k], entering[k]);
        mpz_mul(ring[own->oldest], entering[k], self->through.whole.at[k]);
        own->oldest = own->oldest + 1 == own->length ? 0 : own->oldest + 1;
        mpz_set(lasts[k], ring[own->oldest]);
        mpz_set_ui(entering[k], 0);
    }
    return true;
}

static bool take_step(queues *self, int64_t wanted) {
    if (self->links->modulus)
        step_residues(self);
    else if (!step_whole(self))
        return false;
    self->position++;
    self->steps_taken++;
    self->since_poll += products_in_a_step(self);
    if (self->since_poll < WORK_BETWEEN_POLLS)
        return true;
    self->since_poll = 0;
    return context_poll(self->ctx, "following the repeating part", (double)self->position / (double)wanted);
}

bool queues_term(queues *self, int64_t k, mpz_t term) {
    if ((uint64_t)k < vector_size(&self->terms)) {
        vector_get(&self->terms, (size_t)k, term);
        return true;
    }
    if ((self->position < 0 || k < self->position) && !load_start(self))
        return false;
    for (;;) {
        size_t kept = vector_size(&self->terms);
        bool keeps = (uint64_t)self->position == kept && kept < self->most_kept;
        if (((keeps || self->position == k) &&
             !vector_dot(self->ctx, &self->finish, &self->outputs, 0, term)) ||
            (keeps && !vector_push(self->ctx, &self->terms, term)))
            return false;
        if (self->position == k)
            return true;
        if (!take_step(self, k))
            return false;
    }
}

vector *queues_first_terms(queues *self) {
    size_t count = 2 * self->links->states;
    vector_free(self->ctx, &self->terms);
    self->most_kept = count;
    self->position = -1;
    mpz_t last;
    mpz_init(last);
    bool ok = queues_term(self, (int64_t)count - 1, last);
    mpz_clear(last);
    return ok ? &self->terms : NULL;
}

static double step_seconds(const queues *self) {
    return QUEUES_STEP_SECONDS + QUEUES_PRODUCT_SECONDS * (double)products_in_a_step(self);
}

static double proof_seconds(const queues *self) {
    double states = (double)self->links->states;
    double each_pair = self->links->modulus ? QUEUES_PAIR_SECONDS : 20 * QUEUES_PAIR_SECONDS;
    return states * (2 * step_seconds(self) + (self->fits_fast ? QUEUES_PROOF_SECONDS : each_pair * states));
}

bool queues_reach(const queues *self, int64_t k) {
    double steps = (double)k - (k < self->position ? 0 : (double)self->position);
    return (uint64_t)k < vector_size(&self->terms) || k == self->position + 1 ||
           (self->steps_taken + steps) * step_seconds(self) < proof_seconds(self);
}

double queues_seconds(const queues *self, int64_t k) {
    return fmin((double)k * step_seconds(self), proof_seconds(self));
}
