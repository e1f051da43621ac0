/* Brings the input's bytes into the buffer, as UTF-8, and keeps track of where they came from. */
#include "input/buffer.h"

#include <assert.h>
#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    FIRST_ROOM = 2048,      /* small, since most inputs are, and a small count is mostly start-up time */
    USUAL_ROOM = 128 << 10, /* it still fits the second-level cache */
    MOST_REHEARSED = 16 << 20,
    SPARE = 64, /* with less room than this, the buffer counts as full */
    WAIT_MILLISECONDS = 100,
    IDLE_MILLISECONDS = 2
};

static input_reader *reader_new(ways_context *ctx, const char *name, int descriptor) {
    input_reader *in = memory_new(ctx, 1, sizeof *in);
    char *block = in ? memory_new(ctx, FIRST_ROOM + 2 * INPUT_PADDING, 1) : NULL;
    if (!block) {
        memory_free(ctx, in);
        return NULL;
    }
    in->ctx = ctx;
    in->name = name;
    in->descriptor = descriptor;
    in->bytes = block + INPUT_PADDING;
    in->room = FIRST_ROOM;
    return in;
}

input_reader *input_open_descriptor(ways_context *ctx, const char *name, int descriptor) {
    input_reader *in = reader_new(ctx, name, descriptor);
    struct stat facts;
    if (in && fstat(descriptor, &facts) == 0) {
        in->terminal = S_ISCHR(facts.st_mode) && isatty(descriptor);
        in->file_start = S_ISREG(facts.st_mode) ? lseek(descriptor, 0, SEEK_CUR) : -1;
        in->file_end = facts.st_size;
        in->regular = in->file_start >= 0 && in->file_start < in->file_end;
    }
    return in;
}

input_reader *input_open_memory(ways_context *ctx, const char *name, const char *bytes, size_t size) {
    input_reader *in = reader_new(ctx, name, -1);
    if (in) {
        in->memory = bytes;
        in->memory_left = size;
    }
    return in;
}

void input_close(input_reader *in) {
    if (!in)
        return;
    for (size_t k = 0; k < COUNT_OF(in->outgrown); k++)
        array_release(in->ctx, in->outgrown[k]);
    LIST_FREE(in->ctx, &in->map.codes, &in->undecoded);
    MEMORY_FREE_ALL(in->ctx, in->bytes - INPUT_PADDING, in);
}

static void announce(input_reader *in) {
    static const char *const kinds[] = {[PARAMETER_INTEGER] = "an integer",
                                        [PARAMETER_CASES] = "the number of cases",
                                        [PARAMETER_INTEGERS] = "an array of integers",
                                        [PARAMETER_CHARACTERS] = "characters, a row on each line",
                                        [PARAMETER_WORD] = "a word",
                                        [PARAMETER_WORDS] = "a list of words",
                                        [PARAMETER_FRACTION] = "a fraction",
                                        [PARAMETER_FRACTIONS] = "an array of fractions"};
    if (!in->awaited || !in->ctx->on_warning)
        return;
    char note[EXCERPT_SIDE];
    snprintf(note, sizeof note, "note: waiting for you to type `%.100s`: %s\n", in->awaited->name,
             in->awaited->is_graph ? "a graph, and then Ctrl-D" : kinds[in->awaited->kind]);
    in->awaited = NULL;
    in->ctx->on_warning(in->ctx->warning_user, note);
}

/* Waits in short spells, so that a silent pipe can be cancelled. At a terminal it just waits, so that no
 * progress line is drawn over what is being typed. */
static bool await_bytes(input_reader *in) {
    struct pollfd watched = {in->descriptor, POLLIN, 0};
    if (in->terminal)
        announce(in);
    while (!in->regular && poll(&watched, 1, in->terminal ? -1 : WAIT_MILLISECONDS) <= 0)
        if (!context_poll(in->ctx, "waiting for input", -1))
            return false;
    return true;
}

bool input_is_idle(input_reader *in) {
    struct pollfd watched = {in->descriptor, POLLIN, 0};
    return in->at == in->end && !in->ended && in->descriptor >= 0 &&
           poll(&watched, 1, IDLE_MILLISECONDS) <= 0;
}

static void fail_to_read(input_reader *in) {
    message_fail(in->ctx, WAYS_IO, (span){0}, "cannot read %s: %s", in->name, strerror(errno));
}

/* 0 at the end, or on a failure. */
static size_t read_some(input_reader *in, char *into, size_t room) {
    if (in->descriptor < 0) {
        size_t size = MIN(room, in->memory_left);
        if (size) {
            memcpy(into, in->memory, size);
            in->memory += size;
            in->memory_left -= size;
        }
        return size;
    }
    while (context_ok(in->ctx) && await_bytes(in)) {
        ssize_t size = read(in->descriptor, into, room);
        if (size >= 0)
            return (size_t)size;
        if (errno != EINTR && errno != EAGAIN)
            fail_to_read(in);
    }
    return 0;
}

static void decode_some(input_reader *in) {
    size_t held = in->undecoded.count, *left = &in->undecoded.count;
    in->end += decode_wide(in->ctx, in->form, in->undecoded.at, left, in->ended, in->bytes + in->end);
    memmove(in->undecoded.at, in->undecoded.at + held - *left, *left);
}

/* Adds at most `room` bytes to the buffer. Decoding can nearly double UTF-16, so less of that is read. */
static void read_more(input_reader *in, size_t room) {
    assert(room >= SPARE && room <= in->room - in->end);
    if (in->form.unit < 2) {
        size_t size = read_some(in, in->bytes + in->end, room);
        in->ended = size == 0;
        in->end += size;
    } else if (LIST_RESERVE(in->ctx, &in->undecoded, room / 2)) {
        size_t held = in->undecoded.count, size = read_some(in, in->undecoded.at + held, room / 2 - 1 - held);
        in->ended = size == 0;
        in->undecoded.count += size;
        decode_some(in);
    }
}

/* It reads little enough to be decoded within the buffer, and does not wait for more than a short first line,
 * whose sender may be waiting for the answer. */
static void find_encoding(input_reader *in) {
    in->opened = true;
    while (!in->ended && in->end < 4 && !memchr(in->bytes, '\n', in->end))
        read_more(in, in->room / 2 - 1 - in->end);
    in->foreign = decode_foreign_format(in->bytes, in->end);
    in->form = decode_detect(in->bytes, in->end);
    in->file_start += (int64_t)in->form.mark;
    in->end -= in->form.mark;
    memmove(in->bytes, in->bytes + in->form.mark, in->end);
    if (in->form.unit > 1 && LIST_RESERVE(in->ctx, &in->undecoded, in->end + 1)) {
        memcpy(in->undecoded.at, in->bytes, in->end);
        in->undecoded.count = in->end;
        in->end = 0;
        decode_some(in);
    }
}

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xC0) == 0x80;
}

/* Where the current line's excerpt starts in the buffer, and how many of its characters come before that. */
static size_t excerpt_start(const input_reader *in, int64_t *columns_before) {
    size_t line = (size_t)MAX(in->line_start - in->dropped, 0), start = line;
    if (in->at - line > EXCERPT_SIDE)
        start = in->at - EXCERPT_SIDE;
    while (start > line && start < in->at && continues_character(in->bytes[start]))
        start++;
    int64_t columns = in->line_start < in->dropped ? in->columns_dropped : 0;
    size_t k = line;
    for (uint64_t words[4]; k + sizeof words <= start; k += sizeof words, columns += (int64_t)sizeof words) {
        memcpy(words, in->bytes + k, sizeof words);
        if ((words[0] | words[1] | words[2] | words[3]) & UINT64_C(0x8080808080808080)) /* not all ASCII */
            break;
    }
    for (; k < start; k++)
        columns += !continues_character(in->bytes[k]);
    *columns_before = columns;
    return start;
}

static void drop_what_is_read(input_reader *in) {
    size_t start = excerpt_start(in, &in->columns_dropped);
    memmove(in->bytes, in->bytes + start, in->end - start);
    in->dropped += (int64_t)start;
    in->at -= start;
    in->end -= start;
}

static bool resize_buffer(input_reader *in, size_t room) {
    char *block = memory_resize(in->ctx, in->bytes - INPUT_PADDING, room + 2 * (size_t)INPUT_PADDING, 1);
    if (!block)
        return false;
    in->bytes = block + INPUT_PADDING;
    in->room = room;
    return true;
}

/* Doubles the buffer only when it is really full. */
static bool make_room(input_reader *in) {
    bool was_full = in->room - in->end < SPARE;
    if (in->rehearsal == REHEARSAL_NONE)
        drop_what_is_read(in);
    else if (in->end >= MOST_REHEARSED - SPARE)
        in->rehearsal = REHEARSAL_CUT_SHORT;
    if (in->rehearsal == REHEARSAL_CUT_SHORT)
        return false;
    if (!was_full || (in->room >= USUAL_ROOM && in->end <= in->room / 2))
        return true;
    return resize_buffer(in, MAX(2 * in->room, (size_t)USUAL_ROOM));
}

static double fraction_read(const input_reader *in) {
    if (!in->regular)
        return -1;
    return (double)(in->file_start + in->dropped * (int64_t)in->form.unit) / (double)in->file_end;
}

/* A spreadsheet may name its separator on a first line, as `sep=;`. */
static void skip_separator_line(input_reader *in) {
    static const char label[] = "sep=";
    size_t size;
    for (size_t k = 0; label[k]; k++)
        if (input_look_ahead(in, k, &size) != (uint32_t)label[k])
            return;
    if (input_is_separator(input_look_ahead(in, sizeof label - 1, &size)) && size == 1 &&
        input_look_ahead(in, sizeof label, &size) == INPUT_LINE_END)
        in->at += sizeof label;
}

bool input_fill(input_reader *in, size_t wanted) {
    assert(in->at <= in->end && in->end <= in->room);
    if (!in->opened) {
        find_encoding(in);
        skip_separator_line(in);
    }
    while (in->end - in->at < wanted && !in->ended && context_ok(in->ctx)) {
        if (in->end > in->room / 2 &&
            !(make_room(in) && context_poll(in->ctx, "reading the input", fraction_read(in))))
            break;
        read_more(in, in->room - in->end);
    }
    return in->end - in->at >= wanted;
}

/* A block that is taken at once can have huge pages, which a growing one mostly lacks. */
bool input_fill_all(input_reader *in) {
    size_t known =
        in->regular ? (size_t)MAX(in->file_end - in->file_start - in->dropped, 0) : in->end + in->memory_left;
    if (!in->rehearsal && known + 2 * (size_t)SPARE > in->room &&
        !resize_buffer(in, known + 2 * (size_t)SPARE))
        return false;
    input_fill(in, SIZE_MAX);
    in->bytes[in->end] = 0;
    return in->ended && context_ok(in->ctx);
}

bool input_peek(input_reader *in, size_t wanted, input_window *window) {
    input_fill(in, in->terminal ? MIN(wanted, 1) : wanted);
    *window = (input_window){in->bytes + in->at, in->end - in->at};
    return context_ok(in->ctx);
}

void input_take_rows(input_reader *in, size_t bytes, int64_t rows) {
    if (!rows)
        return;
    assert(!in->rehearsal && rows <= in->map.rows - in->map.done);
    in->at += bytes;
    in->lines += rows;
    in->map.done += rows;
    in->line_start = in->dropped + (int64_t)in->at;
    if (in->at <= in->end)
        return;
    assert(in->regular && in->form.unit == 1); /* only then may rows be taken from beyond the buffer */
    in->dropped = in->line_start;
    in->at = in->end = 0;
    in->ended = false;
    if (lseek(in->descriptor, in->file_start + in->dropped, SEEK_SET) < 0)
        fail_to_read(in);
}

bool input_file(const input_reader *in, int *descriptor, int64_t *offset, int64_t *end) {
    *descriptor = in->descriptor;
    *offset = in->file_start + in->dropped + (int64_t)in->at;
    *end = in->file_end;
    return in->regular && in->form.unit == 1;
}

span input_mark_here(const input_reader *in, size_t length, input_mark *mark) {
    int64_t columns_before;
    size_t start = excerpt_start(in, &columns_before), end = in->at;
    while (end < in->end && end - start < sizeof mark->text && in->bytes[end] != '\r' &&
           in->bytes[end] != '\n')
        end++;
    memcpy(mark->text, in->bytes + start, end - start);
    mark->from = (source){in->name, mark->text, end - start, in->lines, columns_before};
    mark->where = (span){&mark->from, in->at - start, MIN(length, end - in->at)};
    return mark->where;
}
