/* Reads a model's input as people save it. Memory follows the bytes that have arrived, never a size that the
 * input merely claims. Every fault is reported with its file, line and column. */
#pragma once

#include "lang/binding.h"

typedef struct input_reader input_reader;

/* Nothing is read until it is asked for. The name and the bytes must outlive the reader, and the descriptor
 * is not closed. */
input_reader *input_open_descriptor(ways_context *ctx, const char *name, int descriptor);
input_reader *input_open_memory(ways_context *ctx, const char *name, const char *bytes, size_t size);
void input_close(input_reader *in);

/* Whether the commas of `100,200` join or part depends on all that the input must hold. So before the first
 * read, name each parameter that will be read, and say if input_line will read on after them. */
void input_expect(input_reader *in, size_t parameter_index);
void input_expect_lines(input_reader *in);

/* Reads one parameter into given[parameter_index], releasing any array that was there. It also sets the sizes
 * that it takes from the data. The first expected name of `(w, v)[n]` reads the other expected ones too. */
bool input_read(input_reader *in, const model *parsed, binding *given, size_t parameter_index);

/* Whether reading the parameter would take one of its sizes from the data. */
bool input_measures(const model *parsed, const binding *given, size_t parameter_index);

/* For `input cases until ...`, which is the model's input number `first` - 1. Reads as much of the next case
 * as shows whether it is one; *next is then the first input that it has not read. If it is none, *found is
 * false. `take` reads the model's inputs from one number up to another. */
typedef bool input_taker(void *job, size_t first, size_t end);
bool input_open_case(input_reader *in, const model *parsed, binding *given, size_t first, input_taker *take,
                     void *job, size_t *next, bool *found);

/* Fails if anything is left over. On a terminal it looks no further than what has been typed. */
bool input_finish(input_reader *in);

/* Reads every input that is not yet given, once, and then finishes. The caller releases the arrays. */
bool input_read_all(input_reader *in, const model *parsed, binding *given);

/* Reads the next line just as it is, but for its line end, into `line`, and describes it in *typed. It passes
 * over the blank rest of a line that a value stood on. *found is false at the end. */
bool input_line(input_reader *in, text *line, source *typed, bool *found);

/* Whether nothing is left to read just now, though more may come. */
bool input_is_idle(input_reader *in);

/* Streaming a map. After input_map_begin, each of its rows is consumed by input_take_rows or input_row, in
 * any mixture. A map without columns has no rows to consume. */

/* Evaluates the map's sizes, and moves to its first row. */
bool input_map_begin(input_reader *in, const model *parsed, binding *given, size_t parameter_index,
                     int64_t *rows, int64_t *columns);

/* So many bytes before and after a window may be loaded, whatever they hold. */
enum { INPUT_PADDING = 128 };

typedef struct {
    const char *bytes;
    size_t size;
} input_window;

/* The unread bytes, as UTF-8 with the line ends that they were saved with: at least `wanted`, unless the
 * input ends first or is being typed. Valid until the next call that is not input_take_rows. */
bool input_peek(input_reader *in, size_t wanted, input_window *window);

/* Consumes rows that the caller has found clean: each is just its characters, then "\n" or "\r\n". The bytes
 * must lie in the last window, unless input_file said yes. */
void input_take_rows(input_reader *in, size_t bytes, int64_t rows);

/* Whether the input is a regular file that needs no decoding. Then the unread bytes are those from *offset up
 * to *end, and any thread may pread or mmap them. */
bool input_file(const input_reader *in, int *descriptor, int64_t *offset, int64_t *end);

/* Reads the next row however it was saved, or fails with what is wrong with it. *codes has a code point for
 * each column, in the case of the model's list, and is valid until the next row is read. */
bool input_row(input_reader *in, const uint32_t **codes);

/* Whether the model quotes this ASCII character, alone, in a string, or within a range such as '!'..'~'. A
 * separator is then a part of a word. */
bool model_quotes(const model *parsed, char wanted);
