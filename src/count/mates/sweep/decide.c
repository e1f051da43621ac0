/* Strands. A slot says that its vertex has no edge yet, or takes no more, or else where the other end of its
 * strand is: its mate (Knuth's SIMPATH). What an edge does depends only on the two slots at its ends, so it
 * is looked up in a table of bits to flip, with no branch.
 *
 * Blocks. A slot names the vertex of its component that leaves the frontier last, the root. So a vertex
 * leaves without any renumbering, and a component is complete when its root leaves. */
#include "count/mates/sweep/decide.h"

#include <string.h>

/* The codes in a slot; FIRST_SLOT + k names slot k. A root is BARE, or TAKEN if it is in the one tree. */
enum { BARE, TAKEN, TO_TERMINAL, FIRST_SLOT };

/* Where any number of cycles may close, mates do not matter, and every end is TO_TERMINAL. */
static unsigned count_codes(const edge_course *course) {
    return FIRST_SLOT + (course->shape == SHAPE_CYCLES ? 0 : course->slots);
}

slot_map slot_map_of(const edge_course *course) {
    slot_map map = {course, .bits = 2};
    while (count_codes(course) > 1U << map.bits)
        map.bits++;
    unsigned in_word = SLOT_BITS_IN_WORD / map.bits;
    map.key_words = (course->slots + in_word - 1) / in_word;
    for (unsigned k = 0; k < course->slots; k++) {
        map.word[k] = (uint8_t)(k / in_word);
        map.shift[k] = (uint8_t)(k % in_word * map.bits);
    }
    for (unsigned k = 0; k < in_word; k++)
        map.ones |= (uint64_t)1 << k * map.bits;
    return map;
}

INLINED unsigned code_at(const slot_map *map, const uint64_t *state, unsigned slot) {
    return (unsigned)(state[map->word[slot]] >> map->shift[slot]) & ((1U << map->bits) - 1);
}

INLINED void flip(const slot_map *map, uint64_t *state, unsigned slot, unsigned bits) {
    state[map->word[slot]] ^= (uint64_t)bits << map->shift[slot];
}

/* Puts a code into the slot of an end, in the one form that the edges it has left can tell apart. */
static void settle(const slot_map *map, const edge_end *end, unsigned old, unsigned code, uint64_t *change) {
    if (code == BARE && end->edges_left < 2) {
        *change |= end->required ? STATE_DEAD : 0;
        code = TAKEN;
    }
    if (!end->edges_left) {
        *change |= code == TAKEN ? 0 : STATE_DEAD;
        code = BARE;
    }
    flip(map, change, end->slot, old ^ code);
}

/* Draws the edge between ends with these codes, and leaves their new codes. */
static void join_strands(const slot_map *map, const course_edge *edge, unsigned *codes, uint64_t *change) {
    unsigned own[2], far[2];
    if (codes[0] == TAKEN || codes[1] == TAKEN) {
        *change |= STATE_DEAD;
        return;
    }
    for (int k = 0; k < 2; k++) {
        own[k] = FIRST_SLOT + edge->ends[k].slot;
        far[k] = codes[k] == BARE ? own[k] : codes[k];
    }
    edge_shape shape = map->course->shape;
    bool is_cycle = far[0] == own[1], is_path = far[0] == TO_TERMINAL && far[1] == TO_TERMINAL;
    if ((is_cycle && shape == SHAPE_PATH) || (own[0] == own[1] && !is_cycle))
        *change |= STATE_DEAD;
    else if ((is_cycle || is_path) && shape != SHAPE_CYCLES)
        *change |= edge->may_close ? STATE_CLOSING : STATE_DEAD;
    for (int k = 0; k < 2; k++) {
        if (!is_cycle && codes[k] >= FIRST_SLOT)
            flip(map, change, codes[k] - FIRST_SLOT, own[k] ^ far[!k]);
        codes[k] = codes[k] != BARE || is_cycle ? TAKEN : shape == SHAPE_CYCLES ? TO_TERMINAL : far[!k];
    }
}

static void tabulate_strands(edge_decision *decision) {
    const slot_map *map = &decision->map;
    const edge_end *ends = decision->edge->ends;
    unsigned codes = count_codes(map->course);
    bool is_loop = ends[0].slot == ends[1].slot;
    for (unsigned b = 0; b < (ends[1].enters ? 1 : codes); b++)
        for (unsigned a = 0; a < (ends[0].enters ? 1 : codes); a++)
            for (size_t chosen = 0; chosen < 2; chosen++) {
                uint64_t *change =
                    decision->changes.at + (2 * (size_t)(b << map->bits | a) + chosen) * map->key_words;
                unsigned now[] = {ends[0].enters && ends[0].terminal ? TO_TERMINAL : a,
                                  ends[1].enters && ends[1].terminal ? TO_TERMINAL : b};
                memset(change, 0, map->key_words * sizeof *change);
                if (chosen)
                    join_strands(map, decision->edge, now, change);
                settle(map, &ends[0], a, now[0], change);
                if (!is_loop)
                    settle(map, &ends[1], b, now[1], change);
            }
}

void slot_map_advance(slot_map *map, const course_edge *edge) {
    for (const edge_end *end = edge->ends; end != edge->ends + 2; end++) {
        map->parting[end->slot] = end->parting;
        flip(map, map->required, end->slot,
             code_at(map, map->required, end->slot) ^ (end->required && end->edges_left));
    }
}

bool decision_prepare(ways_context *ctx, slot_map *map, const course_edge *edge, edge_decision *decision) {
    slot_map_advance(map, edge);
    decision->edge = edge;
    decision->map = *map;
    if (!shape_has_strands(map->course->shape))
        return true;
    if (!LIST_RESERVE(ctx, &decision->changes, map->key_words << (2 * map->bits + 1)))
        return false;
    tabulate_strands(decision);
    return true;
}

INLINED void make_whole(entry_form form, uint64_t *state, bool whole) {
    for (size_t w = 0; w < form.key_words; w++)
        state[w] = 0;
    state[0] = whole ? STATE_WHOLE : STATE_DEAD;
}

/* Whether no strand is open, and every vertex that must be reached has been. */
INLINED bool is_closed(entry_form form, const slot_map *map, const uint64_t *state) {
    uint64_t wrong = 0;
    for (size_t w = 0; w < form.key_words; w++)
        wrong |= (state[w] & ~(map->ones ^ map->required[w]) & ~STATE_CLOSING) ^ map->required[w];
    return !wrong;
}

static void pay(const edge_task *task, const priced_edge *edge, entry_form form, size_t chosen,
                uint64_t *entry) {
    uint64_t weight = edge->weights[chosen], carry = 0;
    if (form.scored && chosen)
        entry[form.key_words] += (uint64_t)edge->score;
    for (size_t k = amount_start(form); weight != 1 && k < form.words; k++) {
        uint128 product = (uint128)entry[k] * weight + carry;
        entry[k] = (uint64_t)(task->modulus == EXACT ? product : product % task->modulus);
        carry = (uint64_t)(product >> 64);
    }
}

INLINED size_t apply_to_strands(entry_form form, const edge_decision *decision, const uint64_t *from,
                                size_t count, uint64_t *restrict to) {
    const slot_map *map = &decision->map;
    const edge_task *task = map->course->task;
    const edge_end *ends = decision->edge->ends;
    const uint64_t *changes = decision->changes.at, mask = (1U << map->bits) - 1;
    const unsigned word_a = map->word[ends[0].slot], shift_a = map->shift[ends[0].slot], bits = map->bits,
                   word_b = map->word[ends[1].slot], shift_b = map->shift[ends[1].slot];
    const bool priced = task->weighted || form.scored;
    uint64_t *next = to;
    for (const uint64_t *end = from + count * form.words; from != end; from += form.words) {
        if (__builtin_expect(from[0] == STATE_WHOLE, 0)) {
            copy_words(next, from, form.words);
            pay(task, decision->edge->edge, form, 0, next);
            next += form.words;
            continue;
        }
        size_t codes = (from[word_b] >> shift_b & mask) << bits | (from[word_a] >> shift_a & mask);
#pragma GCC unroll 2
        for (size_t chosen = 0; chosen < 2; chosen++) {
            const uint64_t *change = changes + (2 * codes + chosen) * form.key_words;
            for (size_t w = 0; w < form.key_words; w++)
                next[w] = from[w] ^ change[w];
            copy_words(next + form.key_words, from + form.key_words, form.words - form.key_words);
            if (chosen && __builtin_expect((*change & STATE_CLOSING) != 0, 0))
                make_whole(form, next, is_closed(form, map, next));
            if (priced && !(*next & STATE_DEAD))
                pay(task, decision->edge->edge, form, chosen, next);
            next += (size_t) !(*next & STATE_DEAD) * form.words;
        }
    }
    return (size_t)(next - to) / form.words;
}

INLINED unsigned root_of(const slot_map *map, const uint64_t *state, unsigned slot) {
    unsigned code = code_at(map, state, slot);
    return code >= FIRST_SLOT ? code - FIRST_SLOT : slot;
}

/* Draws the edge. All the slots of a word that name the root that gives way are renamed at once. */
INLINED void join_blocks(entry_form form, const slot_map *map, const edge_end *ends, uint64_t *state) {
    edge_shape shape = map->course->shape;
    unsigned a = root_of(map, state, ends[0].slot), b = root_of(map, state, ends[1].slot);
    if (a == b) {
        *state |= shape == SHAPE_FOREST || shape == SHAPE_TREE ? STATE_DEAD : 0;
        return;
    }
    unsigned kept = map->parting[a] > map->parting[b] ? a : b, lost = a ^ b ^ kept;
    uint64_t highs = map->ones << (map->bits - 1), lows = highs - map->ones;
    for (size_t w = 0; w < form.key_words; w++) {
        uint64_t differences = state[w] ^ map->ones * (FIRST_SLOT + lost);
        uint64_t equal = highs & ~(((differences & lows) + lows) | differences);
        state[w] ^= (equal >> (map->bits - 1)) * ((FIRST_SLOT + lost) ^ (FIRST_SLOT + kept));
    }
    flip(map, state, lost, code_at(map, state, lost) ^ (FIRST_SLOT + kept));
    if (shape == SHAPE_TREE && !map->course->task->spanning)
        flip(map, state, kept, code_at(map, state, kept) ^ TAKEN);
    if (shape == SHAPE_JOINED && a + b == 1)
        make_whole(form, state, true);
}

INLINED void leave_block(entry_form form, const edge_decision *decision, unsigned slot, bool is_last,
                         uint64_t *state) {
    const slot_map *map = &decision->map;
    unsigned code = code_at(map, state, slot);
    flip(map, state, slot, code);
    if (code == TAKEN) {
        uint64_t others = 0;
        for (size_t w = 0; w < form.key_words; w++)
            others |= state[w];
        make_whole(form, state, !others);
    } else if (map->course->task->spanning && code == BARE) {
        make_whole(form, state, is_last && !(*state & STATE_DEAD));
    }
}

INLINED size_t apply_to_blocks(entry_form form, const edge_decision *decision, const uint64_t *from,
                               size_t count, uint64_t *restrict to) {
    const edge_course *course = decision->map.course;
    const course_edge *edge = decision->edge;
    const edge_end *ends = edge->ends;
    const bool is_loop = ends[0].slot == ends[1].slot, priced = course->task->weighted || form.scored,
               is_last = edge->may_close && edge + 1 == course->edges.at + course->edges.count,
               takes_any = course->shape == SHAPE_CONNECTED || course->shape == SHAPE_JOINED;
    uint64_t *next = to;
    for (const uint64_t *end = from + count * form.words; from != end; from += form.words)
#pragma GCC unroll 2
        for (size_t chosen = 0; chosen < 2; chosen++) {
            copy_words(next, from, form.words);
            if (*from == STATE_WHOLE) {
                *next |= chosen && !takes_any ? STATE_DEAD : 0;
            } else {
                if (chosen)
                    join_blocks(form, &decision->map, ends, next);
                if (!ends[0].edges_left && !is_loop)
                    leave_block(form, decision, ends[0].slot, false, next);
                if (!ends[1].edges_left)
                    leave_block(form, decision, ends[1].slot, is_last, next);
            }
            if (priced && !(*next & STATE_DEAD))
                pay(course->task, edge->edge, form, chosen, next);
            next += (size_t) !(*next & STATE_DEAD) * form.words;
        }
    return (size_t)(next - to) / form.words;
}

size_t decision_apply(const edge_decision *decision, entry_form form, const uint64_t *from, size_t count,
                      uint64_t *to) {
    return shape_has_strands(decision->map.course->shape)
               ? WITH_FORM(form, apply_to_strands, decision, from, count, to)
               : WITH_FORM(form, apply_to_blocks, decision, from, count, to);
}
