/* The bytes are an outcome as text. If it can be read and obeys the rules, its written form must read back as
 * itself. After a first byte `=`, they are the number of an outcome. */
#include "harness.h"

#include "api/rank_text.h"
#include "outcome/space.h"

#include <string.h>

static const char *const models[] = {
    "sequence 4 of \"a b/\"; forbid \"aa\"",
    "sequence 3 of red, 가, -1..1, 10; forbid x[i] == x[i+1]",
    "board 2 by 3 of 0, 1, '#'; blocked at (1, 2); require count(1, around(king)) < 3",
    "board 2 by 2; piece K attacks king; piece rook attacks rook",
    "board 2 by 3; wrap j; tile 1 by 2; tile L = \"#./##\"; tile dot = 1 by 1; require count(dot) < 2",
    "board 3 by 3; tile 1 by 2; blocked at (2, 2)",
    "paths 3 by 4; move down, (1, 1); slide right; blocked at (2, 2); end anywhere",
    "paths 3 by 3; move king; steps 0..4; require places(i == j) < 4; maximize total(di)",
    "input g as graph; graph g of red, 0..1; require x[u] != x[v] or u == v",
    "input g as graph; paths g both ways; end anywhere; steps 0..4",
    "paths 12; edge (a, b) for a in 1..12 for b in a+1..12; edge (1, 2); minimize total(e % 2)",
    "input g as graph; graph g; choose edges; require degree(v) < 4",
    "board 3 by 3; blocked at (3, 3); choose path by wazir, knight",
    "board 2 by 3; wrap i, j; choose edges by king",
};

static const char GRAPH[] = "a,b\nb,Le Havre\na,b\nb,b\n\"(0, 1)\",a\nnone,\"say \"\"7\"\"\"\n[2],a\n";

static bool reads_back(ways_context *ctx, space *all, const outcome *item) {
    text first = {.ctx = ctx}, second = {.ctx = ctx};
    outcome again = {0};
    if (space_write(all, item, &first)) {
        source written = {.name = "written", .text = text_string(&first), .size = first.count};
        if (space_read(all, &written, &again) && space_write(all, &again, &second))
            fuzz_check(ctx, strcmp(text_string(&first), text_string(&second)) == 0);
        else
            fuzz_check(ctx, ctx->out_of_memory || ctx->status == WAYS_CANCELLED);
    }
    outcome_free(ctx, &again);
    text_free(&first);
    text_free(&second);
    return context_ok(ctx);
}

static bool read_rank(ways_context *ctx, const source *typed) {
    integers ranks = {0};
    bool ok = rank_read(ctx, typed, &ranks);
    fuzz_check(ctx, !ok || ranks.count == 1);
    integers_free(ctx, &ranks);
    return ok;
}

bool fuzz_reader(ways_context *ctx, const char *bytes, size_t size) {
    source typed = {.name = "outcome", .text = bytes + 1, .size = size - 1};
    if (bytes[0] == '=')
        return read_rank(ctx, &typed);
    sample_problem opened;
    const char *written = FUZZ_PICK(bytes, models);
    fuzz_check(ctx, sample_open(ctx, &opened, written, NULL, strstr(written, "input") ? GRAPH : NULL));
    space *all = space_new(ctx, opened.question);
    fuzz_check(ctx, all);
    outcome item = {0};
    bool ok = space_read(all, &typed, &item) && space_check(all, &item) && reads_back(ctx, all, &item);
    outcome_free(ctx, &item);
    space_free(all);
    sample_close(ctx, &opened);
    return ok;
}
