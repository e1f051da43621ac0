#include "count/motzkin/sweep.h"

#include "algebra/crt.h"
#include "base/message.h"
#include "count/costs.h"
#include "count/motzkin/pass.h"

#include <math.h>
#include <string.h>

/* Raise it when the meaning of a snapshot's bytes changes. */
enum { SNAPSHOT_VERSION = 1 };

enum { PRIME_BITS = 31 };

typedef struct {
    const motzkin_board *board;
    int windows; /* in a row */
    board_mirror mirror;
    ledger *book;
    uint64_t fingerprint;
    link_engine engine;
    cut_counts counts;
    cut_counts kept;          /* the first half, while the middle one of an odd number of rows is swept */
    double first_done, share; /* of the whole count: before this residue, and for each pass */
} board_sweep;

motzkin_tactics motzkin_usual_tactics(void) {
    return (motzkin_tactics){
        .window = WIDEST_WINDOW, .mirrors = true, .thread_slots = THREAD_SECONDS / MOTZKIN_SLOT_SECONDS};
}

static lane_type lanes_for(uint64_t modulus) {
    return modulus == EXACT ? LANE_NARROW : lane_type_for(modulus);
}

static board_mirror mirror_for(const motzkin_board *board, const motzkin_tactics *tactics) {
    return tactics->mirrors ? board_find_mirror(board) : MIRROR_NONE;
}

/* The counts, their starts, the lanes, and the programs and slots of one window, which grow as the linkings
 * of the most ends do. */
static double bytes_for_sweep(const count_store *store) {
    return (double)store_block_bytes(store) + (double)store->indices * (sizeof(size_t) + sizeof(panel_lane)) +
           (double)(store->zeros * store->number_bytes) * MOTZKIN_WORKING_COPIES;
}

/* A join has a lane for every pattern, in two lists that grow by doubling. */
static double bytes_for_mirror(const motzkin_board *board, const count_store *store) {
    return (board->rows % 2 ? (double)store_block_bytes(store) : 0) +
           (double)store->indices * sizeof(panel_lane) +
           join_bytes(board->kind == STRANDS_CYCLES, (board->columns + (board->kind == STRANDS_PATH)) / 2);
}

motzkin_cost motzkin_estimate(const motzkin_board *board, const motzkin_tactics *tactics, uint64_t modulus) {
    count_store store = store_measure(board, lanes_for(modulus));
    double sweeps = modulus == EXACT ? floor(board_answer_bits(board) / PRIME_BITS) + 2 : 1;
    bool mirrored = mirror_for(board, tactics);
    double rows = (double)board->rows / (mirrored ? 2 : 1);
    double pass = MOTZKIN_PASS_SECONDS + (double)store.indices * MOTZKIN_PATTERN_SECONDS +
                  (double)(store.numbers * store.number_bytes) / (double)lane_slot_bytes(LANE_NARROW) *
                      MOTZKIN_SLOT_SECONDS;
    return (motzkin_cost){(double)store.numbers, sweeps,
                          sweeps * rows * ceil((double)board->columns / tactics->window) * pass,
                          bytes_for_sweep(&store) + (mirrored ? bytes_for_mirror(board, &store) : 0)};
}

/* The windows of a row are as nearly equal as can be. */
static board_window window_of(const board_sweep *sweep, int64_t pass) {
    int columns = sweep->board->columns, k = (int)(pass % sweep->windows),
        first = columns * k / sweep->windows;
    return board_window_at(sweep->board, (board_spot){pass / sweep->windows, first},
                           columns * (k + 1) / sweep->windows - first, sweep->counts.ring.arc_crosses);
}

/* Sets the counts to a snapshot's, if there is one after at most so many passes, and *pass to the next. */
static bool begin_sweep(board_sweep *sweep, int64_t most_passes, int64_t *pass) {
    const link_engine *engine = &sweep->engine;
    size_t bytes = store_block_bytes(&engine->store), loaded = bytes;
    *pass = -1;
    if (sweep->book && !sweep->book->load_snapshot(sweep->book, engine->modulus, sweep->fingerprint, pass,
                                                   sweep->counts.numbers, &loaded))
        return false;
    if (*pass <= 0 || *pass > most_passes || loaded != bytes) {
        *pass = 0;
        store_reset(&engine->store, &sweep->counts, 1 % engine->modulus);
    }
    sweep->counts.ring = ring_begin(sweep->board);
    for (int64_t made = 0; made < *pass; made++) {
        board_window window = window_of(sweep, made);
        ring_advance(&sweep->counts.ring, &window);
    }
    return true;
}

/* With a ledger, it saves a snapshot when one is due. */
static bool make_passes(board_sweep *sweep, int64_t first, int64_t end, ledger *book) {
    link_engine *engine = &sweep->engine;
    bool ok = true;
    for (int64_t pass = first; ok && pass < end; pass++) {
        board_window window = window_of(sweep, pass);
        engine->done = sweep->first_done + sweep->share * (double)pass;
        ok = context_poll(engine->ctx, "counting", engine->done) &&
             link_engine_pass(engine, &sweep->counts, &window) &&
             (!book || !book->snapshot_due(book) ||
              book->save_snapshot(book, engine->modulus, sweep->fingerprint, pass + 1, sweep->counts.numbers,
                                  store_block_bytes(&engine->store)));
    }
    return ok;
}

static bool join_halves(board_sweep *sweep, int64_t passes, uint64_t *residue) {
    bool odd = sweep->board->rows % 2;
    if (odd) {
        memcpy(sweep->kept.numbers, sweep->counts.numbers, store_block_bytes(&sweep->engine.store));
        sweep->kept.ring = sweep->counts.ring;
    }
    return (!odd || make_passes(sweep, passes, passes + sweep->windows, NULL)) &&
           link_engine_join(&sweep->engine, &sweep->counts, odd ? &sweep->kept : &sweep->counts,
                            sweep->mirror == MIRROR_HALF_TURN, residue);
}

static uint64_t read_answer(const board_sweep *sweep) {
    const count_store *store = &sweep->engine.store;
    uint32_t empty = ring_index(&sweep->counts.ring, 0);
    size_t linking = sweep->engine.links.any_cycles ? 0 : LINKING_CLOSED;
    return sweep->counts.live[empty]
               ? store_number(store, sweep->counts.numbers, store->starts[empty] + linking)
               : 0;
}

static bool work_out_residue(void *job, uint64_t modulus, size_t index, size_t count, uint64_t *residue) {
    board_sweep *sweep = job;
    int64_t first, passes = sweep->board->rows / (sweep->mirror ? 2 : 1) * sweep->windows;
    sweep->engine.modulus = modulus;
    sweep->first_done = (double)index / (double)count;
    sweep->share = 1 / (double)count / (double)(passes + sweep->windows);
    if (!begin_sweep(sweep, passes, &first) || !make_passes(sweep, first, passes, sweep->book))
        return false;
    if (sweep->mirror)
        return join_halves(sweep, passes, residue);
    *residue = read_answer(sweep);
    return true;
}

static bool open_sweep(ways_context *ctx, board_sweep *sweep, const motzkin_tactics *tactics,
                       lane_type type) {
    const motzkin_board *board = sweep->board;
    count_store store = store_measure(board, type);
    double needed = bytes_for_sweep(&store);
    if (!memory_fits(ctx, needed))
        return false;
    if (!store_is_addressable(&store))
        return fail_with(ctx, WAYS_LIMIT, "the board is too wide: it has more than 2^36 states");
    if (needed + bytes_for_mirror(board, &store) > (double)memory_available(ctx))
        sweep->mirror = MIRROR_NONE;
    if (!link_engine_open(ctx, &sweep->engine, board, type, tactics->set))
        return false;
    sweep->engine.least_shared = tactics->thread_slots;
    if ((double)store.numbers > tactics->thread_slots)
        sweep->engine.most_workers = threads_allowed(ctx);
    return store_new_counts(ctx, &store, &sweep->counts) &&
           (!sweep->mirror || board->rows % 2 == 0 || store_new_counts(ctx, &store, &sweep->kept));
}

bool motzkin_count(ways_context *ctx, const motzkin_board *board, const motzkin_tactics *tactics,
                   uint64_t modulus, ledger *book, mpz_t answer) {
    board_sweep sweep = {.board = board,
                         .windows = (board->columns + tactics->window - 1) / tactics->window,
                         .mirror = mirror_for(board, tactics),
                         .book = book,
                         .fingerprint = hash_mix(board_hash(board), SNAPSHOT_VERSION << 8 | tactics->window),
                         .engine = {.ctx = ctx, .compiler.ctx = ctx}};
    crt_task task = {modulus, PRIME_BITS, board_answer_bits(board), 1, book, work_out_residue, &sweep};
    bool ok = open_sweep(ctx, &sweep, tactics, lanes_for(modulus)) && crt_solve(ctx, &task, answer);
    link_engine_close(&sweep.engine);
    MEMORY_FREE_ALL(ctx, sweep.counts.numbers, sweep.kept.numbers);
    return ok;
}
