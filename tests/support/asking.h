/* A query made through the public interface from the texts that the command would be given. */
#pragma once

#include "support/testing.h"

typedef struct {
    ways_model *model;
    ways_query *query;
} asking;

/* `settings` is such as "n=1..5 k=2"; it and `input` may be NULL. Close it even if it fails. */
ways_status asking_open(ways_context *ctx, asking *asked, const char *model_text, const char *settings,
                        const char *input);
void asking_close(asking *asked);

/* What a call has written. Starts as {0}, and is outside every budget. */
typedef struct {
    size_t size;
    char text[1 << 16];
} transcript;

/* A ways_write_callback for a transcript, which refuses what does not fit. */
bool transcript_write(void *user, const char *bytes, size_t size);

/* A new, empty folder, and its removal with the files in it. */
typedef struct {
    char path[512];
} scratch_folder;

scratch_folder scratch_new(void);
void scratch_remove(const scratch_folder *folder);
