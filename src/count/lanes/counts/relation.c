#include "count/lanes/counts/relation.h"

#include "base/table/memo.h"
#include "lower/columns/pieces.h"

#include <string.h>

/* A period up to this is factored by trial, and has at most so many primes. */
enum { LONGEST_PERIOD = 1 << 24, MOST_PRIMES = 8 };

/* With so few pieces for each sampled symbol, no other fixing is tried. */
enum { SAMPLES = 16, FEW_PIECES = 4, SYMBOLS_FOR_A_PIECE = 8, PIECES_BETWEEN_POLLS = 1 << 16 };

enum { SHORTEST_BAND = 8, MOST_ENTRIES = 1 << 30, BYTES_FOR_AN_ENTRY = 8 * sizeof(track_link) };

/* The symbols from `first` to `end` - 1, against one that is fixed on this side. */
typedef struct {
    int side;
    uint32_t fixed, first, end;
} stretch;

/* A larger number divides no smaller one, so fixing the smaller suits divisors either way round. */
static stretch stretch_of(const pair_rule *stated, int fixing, int side, uint32_t fixed) {
    if (fixing == FIX_SMALLER)
        return (stretch){side, fixed, fixed + (side == EARLIER), stated->symbols};
    return (stretch){side, fixed, 0, (fixing == FIX_LATER) == (side == LATER) ? stated->symbols : 0};
}

static unsigned variable_of(int side) {
    return FIRST_CELL + (side == EARLIER);
}

static void fix_symbol(const pair_rule *stated, const stretch *left) {
    column_bind_all(stated->set, variable_of(left->side), stated->first_symbol + left->fixed);
}

/* Takes the first piece off the stretch. */
static column_piece take_piece(const pair_rule *stated, stretch *left) {
    column_piece taken = column_piece_at(stated->set, stated->holds, variable_of(!left->side),
                                         stated->first_symbol + left->first,
                                         stated->first_symbol + (left->end - 1), LONGEST_PERIOD);
    left->first = (uint32_t)(taken.last - stated->first_symbol) + 1;
    return taken;
}

/* Counts the pieces of the samples, but stops past `most`. Also counts the samples that repeat another. */
static size_t sample_pieces(const pair_rule *stated, int fixing, size_t most, size_t *repeats) {
    uint64_t hashes[SAMPLES] = {0};
    size_t pieces = 0;
    for (size_t k = 0; k < SAMPLES; k++) {
        for (int side = 0; side < PAIR_SIDES; side++) {
            stretch left = stretch_of(stated, fixing, side, (uint32_t)(hash_mix(k + 1, 0) % stated->symbols));
            for (fix_symbol(stated, &left); left.first < left.end && pieces <= most; pieces++) {
                column_piece taken = take_piece(stated, &left);
                uint64_t parts[] = {left.first, taken.otherwise == 1, (uint64_t)taken.test.period,
                                    (uint64_t)taken.test.phase};
                for (size_t n = 0; n < COUNT_OF(parts); n++)
                    hashes[k] = hash_mix(hashes[k] + 1, parts[n]);
            }
        }
        size_t same = 0;
        while (hashes[same] != hashes[k])
            same++;
        *repeats += same < k;
    }
    return pieces;
}

relation_survey relation_sample(const pair_rule *stated) {
    relation_survey best = {FIX_LATER, .tests_each = true};
    size_t fewest = (size_t)SAMPLES * (2 * FEW_PIECES + stated->symbols / SYMBOLS_FOR_A_PIECE);
    for (int fixing = 0; fixing < FIXINGS && fewest > (size_t)SAMPLES * FEW_PIECES; fixing++) {
        size_t repeats = 0, pieces = sample_pieces(stated, fixing, fewest, &repeats);
        if (pieces < fewest) {
            best = (relation_survey){fixing, false, 2 * repeats >= SAMPLES};
            fewest = pieces;
        }
    }
    return best;
}

typedef struct {
    const pair_rule *stated;
    relation_half *half;
    memo_table track_numbers; /* by stride and first symbol */
    size_t most_entries, pieces;
} half_builder;

static track *track_of(half_builder *self, uint32_t stride, uint32_t first) {
    relation_half *half = self->half;
    uint32_t number = memo_get(&self->track_numbers, stride, first, 0);
    if (number != NO_ID)
        return &half->tracks.at[number];
    track added = {first, stride, (self->stated->symbols - 1 - first) / stride + 1, (uint32_t)half->slots,
                   false};
    half->slots += added.count + 1;
    return memo_put(self->stated->ctx, &self->track_numbers, stride, first, 0,
                    (uint32_t)half->tracks.count) &&
                   LIST_PUSH(self->stated->ctx, &half->tracks, added)
               ? &half->tracks.at[half->tracks.count - 1]
               : NULL;
}

/* Links those of the stretch that are `phase` past a multiple of the stride. */
static bool link_progression(half_builder *self, stretch along, int64_t stride, int64_t phase, bool adds) {
    int64_t first = along.first + ((phase - along.first) % stride + stride) % stride;
    if (first >= along.end)
        return true;
    uint32_t count = (uint32_t)((along.end - 1 - first) / stride + 1),
             step = count > 1 ? (uint32_t)stride : 1;
    track *own = track_of(self, step, (uint32_t)first % step);
    if (!own || relation_size(self->half) > self->most_entries)
        return false;
    uint32_t low = own->slot + (uint32_t)first / step;
    own->parted |= count < own->count;
    track_link added = {along.fixed, adds ? low : low + count, adds ? low + count : low};
    track_link *last = self->half->links.count ? &self->half->links.at[self->half->links.count - 1] : NULL;
    if (!last || last->symbol != added.symbol || last->high != added.low)
        return LIST_PUSH(self->stated->ctx, &self->half->links, added);
    last->high = added.high;
    return true;
}

static size_t list_primes(uint32_t number, uint32_t *primes) {
    size_t count = 0;
    for (uint32_t prime = 2; prime * prime <= number; prime += 1 + (prime > 2))
        for (bool first = true; number % prime == 0; number /= prime, first = false)
            if (first)
                primes[count++] = prime;
    if (number > 1)
        primes[count++] = number;
    return count;
}

/* The gcd is `common` at the multiples of that, less those that hold another prime of the period too. */
static bool link_test(half_builder *self, stretch along, periodic_test test, bool adds) {
    uint32_t primes[MOST_PRIMES];
    size_t count = list_primes((uint32_t)(test.period / test.common), primes);
    bool ok = true;
    for (unsigned chosen = 0; ok && chosen < 1U << count; chosen++) {
        int64_t stride = test.common;
        for (size_t k = 0; k < count; k++)
            stride *= chosen >> k & 1 ? primes[k] : 1;
        ok = link_progression(self, along, stride, test.phase - self->stated->first_symbol,
                              adds != __builtin_parity(chosen));
    }
    return ok;
}

static bool link_symbol(half_builder *self, stretch left) {
    for (fix_symbol(self->stated, &left); left.first < left.end;) {
        stretch along = left;
        column_piece taken = take_piece(self->stated, &left);
        along.end = left.first;
        if (taken.passing < 0 || taken.otherwise < 0 ||
            (taken.otherwise && !link_progression(self, along, 1, 0, true)) ||
            (taken.passing != taken.otherwise && !link_test(self, along, taken.test, taken.passing)) ||
            (++self->pieces % PIECES_BETWEEN_POLLS == 0 &&
             !context_poll(self->stated->ctx, "reading the rules", -1)))
            return false;
    }
    return true;
}

static bool find_bands(ways_context *ctx, relation_half *half) {
    track_link *links = half->links.at;
    size_t kept = 0;
    for (uint32_t k = 0, count; k < half->links.count; k += count) {
        for (count = 1; k + count < half->links.count && links[k + count].symbol == links[k].symbol + count &&
                        links[k + count].low == links[k].low + count &&
                        links[k + count].high == links[k].high + count;)
            count++;
        if (count < SHORTEST_BAND) {
            count = 1;
            links[kept++] = links[k];
        } else if (!LIST_PUSH(ctx, &half->bands, (link_band){links[k], count})) {
            return false;
        }
    }
    half->banded = half->links.count - kept;
    half->links.count = kept;
    return true;
}

bool relation_build(relation *made, const pair_rule *stated, relation_survey survey) {
    bool ok = true;
    for (int side = 0; ok && side < PAIR_SIDES; side++) {
        half_builder self = {stated, &made->halves[side],
                             .most_entries =
                                 MIN(memory_available(stated->ctx) / BYTES_FOR_AN_ENTRY, MOST_ENTRIES)};
        for (uint32_t fixed = 0; ok && fixed < stated->symbols; fixed++)
            ok = link_symbol(&self, stretch_of(stated, survey.fixing, side, fixed));
        memo_free(stated->ctx, &self.track_numbers);
        ok = ok && find_bands(stated->ctx, self.half);
    }
    return ok && context_ok(stated->ctx);
}

void relation_free(ways_context *ctx, relation *made) {
    for (int side = 0; side < PAIR_SIDES; side++)
        LIST_FREE(ctx, &made->halves[side].tracks, &made->halves[side].links, &made->halves[side].bands);
    *made = (relation){0};
}

/* Only the ends of a track that is never parted are filled in. */
static void sum_track(track own, const uint64_t *restrict from, uint64_t *restrict prefixes) {
    const uint64_t *term = from + own.first;
    uint64_t *slots = prefixes + own.slot, sum = slots[0] = 0;
    size_t stride = own.stride, k = 0;
    if (own.parted) {
#pragma GCC unroll 4
        for (; k < own.count; k++)
            slots[k + 1] = sum += term[k * stride];
        return;
    }
    for (; k + 2 <= own.count; k += 2)
        sum += term[k * stride] + term[(k + 1) * stride];
    slots[own.count] = sum + (term[(own.count - 1) * stride] & -(uint64_t)(own.count % 2));
}

static void gather_band(link_band own, uint64_t *restrict to, const uint64_t *restrict prefixes) {
    typedef uint64_t __attribute__((vector_size(16), aligned(8), may_alias)) pair;
    const uint64_t *low = prefixes + own.first.low, *high = prefixes + own.first.high;
    uint64_t *out = to + own.first.symbol;
    size_t k = 0;
#pragma GCC unroll 2
    for (; k + 2 <= own.count; k += 2)
        *(pair *)(out + k) += *(const pair *)(high + k) - *(const pair *)(low + k);
    if (k < own.count)
        out[k] += high[k] - low[k];
}

static void gather(const relation_half *half, uint64_t *restrict to, const uint64_t *restrict from,
                   uint64_t *restrict prefixes) {
    for (size_t k = 0; k < half->tracks.count; k++)
        sum_track(half->tracks.at[k], from, prefixes);
    for (size_t k = 0; k < half->links.count; k++)
        to[half->links.at[k].symbol] += prefixes[half->links.at[k].high] - prefixes[half->links.at[k].low];
    for (size_t k = 0; k < half->bands.count; k++)
        gather_band(half->bands.at[k], to, prefixes);
}

static inline void scatter_links(link_band own, const uint64_t *restrict from, uint64_t *restrict changes) {
    for (size_t k = 0; k < own.count; k++) {
        changes[own.first.low + k] += from[own.first.symbol + k];
        changes[own.first.high + k] -= from[own.first.symbol + k];
    }
}

static void scatter(const relation_half *half, uint64_t *restrict to, const uint64_t *restrict from,
                    uint64_t *restrict changes) {
    memset(changes, 0, half->slots * sizeof *changes);
    for (size_t k = 0; k < half->links.count; k++)
        scatter_links((link_band){half->links.at[k], 1}, from, changes);
    for (size_t k = 0; k < half->bands.count; k++)
        scatter_links(half->bands.at[k], from, changes);
    for (size_t k = 0; k < half->tracks.count; k++) {
        const track own = half->tracks.at[k];
        uint64_t sum = 0;
        for (size_t n = 0; n < own.count; n++)
            to[own.first + n * own.stride] += sum += changes[own.slot + n];
    }
}

void relation_apply(const relation *made, int side, uint64_t *to, const uint64_t *from, uint64_t *scratch) {
    if (made->halves[side].slots)
        gather(&made->halves[side], to, from, scratch);
    if (made->halves[!side].slots)
        scatter(&made->halves[!side], to, from, scratch);
}
