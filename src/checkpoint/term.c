#include "checkpoint/term.h"

#include "checkpoint/checksum.h"
#include "symmetry/classes.h"

#include <string.h>

/* The words that begin a row. The limbs of its numerator and its denominator follow, and the denominator's
 * last limb is never 0, so none is lost when the words are read as a number. */
enum { ROW_STATISTIC, ROW_KIND, ROW_NEGATIVE, ROW_NUMERATOR_LIMBS, ROW_DENOMINATOR_LIMBS, ROW_HEAD };

typedef struct {
    ways_context *ctx;
    LIST(mp_limb_t) words;
} packer;

static bool pack_words(packer *out, const mp_limb_t *words, size_t count) {
    if (!LIST_RESERVE(out->ctx, &out->words, out->words.count + count))
        return false;
    memcpy(out->words.at + out->words.count, words, count * sizeof *words);
    out->words.count += count;
    return true;
}

static bool pack_row(void *out, int64_t statistic, const solution *found) {
    mpz_srcptr above = mpq_numref(found->number), below = mpq_denref(found->number);
    const mp_limb_t head[ROW_HEAD] = {(mp_limb_t)statistic, found->kind, mpz_sgn(above) < 0, mpz_size(above),
                                      mpz_size(below)};
    return pack_words(out, head, ROW_HEAD) && pack_words(out, mpz_limbs_read(above), mpz_size(above)) &&
           pack_words(out, mpz_limbs_read(below), mpz_size(below));
}

static bool pack_answer(packer *out, const term_job *job) {
    if (job->question->model->up_to && !job->for_goal)
        return classes_count(out->ctx, job->question, &job->options, pack_row, out);
    if (job->question->model->up_to && !classes_check(out->ctx, job->question))
        return false;
    if (job->question->model->statistic)
        return solve_by_statistic(out->ctx, job->question, &job->options, pack_row, out);
    solution found = {.kind = ANSWER_NONE};
    mpq_init(found.number);
    bool done = (job->for_goal ? solve_goal : solve_count)(out->ctx, job->question, &job->options, &found) &&
                pack_row(out, 0, &found);
    mpq_clear(found.number);
    return done;
}

bool term_answer(ways_context *ctx, counter_pool *counting, const term_job *job, mpz_t answer) {
    if (!term_is_packed(job->question->model))
        return counters_count(counting, job->question, &job->options.counting, job->along, answer);
    packer out = {.ctx = ctx};
    bool done = pack_answer(&out, job) && memory_fits(ctx, (double)(out.words.count * sizeof(mp_limb_t)));
    if (done)
        mpz_import(answer, out.words.count, -1, sizeof(mp_limb_t), 0, 0, out.words.at);
    LIST_FREE(ctx, &out.words);
    return done;
}

uint64_t term_fingerprint(const term_job *job) {
    const model *parsed = job->question->model;
    uint64_t sum = fingerprint_question(job->question);
    if (!term_is_packed(parsed))
        return sum;
    const uint64_t asked[] = {little_endian(job->for_goal), little_endian(job->options.counting.modulus),
                              little_endian((uint64_t)job->options.digits)};
    sum = checksum_add(sum, asked, sizeof asked);
    return parsed->statistic ? checksum_add(sum, parsed->statistic_source.text, parsed->statistic_source.size)
                             : sum;
}

uint64_t term_modulus(const term_job *job) {
    return term_is_packed(job->question->model) ? EXACT : job->options.counting.modulus;
}

bool term_next_row(ways_context *ctx, const mpz_t answer, size_t *at, term_row *row) {
    size_t left = mpz_size(answer) - *at;
    if (!left)
        return false;
    const mp_limb_t *head = mpz_limbs_read(answer) + *at;
    size_t above = left > ROW_HEAD ? head[ROW_NUMERATOR_LIMBS] : SIZE_MAX;
    size_t below = above < left - ROW_HEAD ? head[ROW_DENOMINATOR_LIMBS] : 0;
    if (left <= ROW_HEAD || !below || below > left - ROW_HEAD - above || head[ROW_KIND] > ANSWER_DECIMAL ||
        !head[ROW_HEAD + above + below - 1])
        return fail_with(ctx, WAYS_INVALID, "a saved answer cannot be read\nuse another checkpoint folder");
    row->statistic = (int64_t)head[ROW_STATISTIC];
    row->kind = (answer_kind)head[ROW_KIND];
    mpz_roinit_n(row->numerator, head + ROW_HEAD, head[ROW_NEGATIVE] ? -(mp_size_t)above : (mp_size_t)above);
    mpz_roinit_n(row->denominator, head + ROW_HEAD + above, (mp_size_t)below);
    *at += ROW_HEAD + above + below;
    return true;
}
