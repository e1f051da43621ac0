/* ways-mpi: the same command on every rank, as one team. The library decides who counts what; this file only
 * carries its packets, hands the input round, and ends the job when a rank fails. */
#include "../cli/command.h"
#include "../cli/stop.h"

#include <errno.h>
#include <limits.h>
#include <mpi.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* A failed rank waits so long for the others to end too, before it aborts them. */
enum { GRACE_SECONDS = 3, FIRST_ROOM = 1 << 16 };

static int rank, ranks;
static MPI_Comm farewell; /* apart from the work, in which others may still be waiting */
static bool failed_alone;
static char *input;

/* Spins briefly and then sleeps, since a rank may wait for hours. False if `seconds` pass first, or if it
 * `heeds_stop` and a signal comes. */
static bool await(MPI_Request request, double seconds, bool heeds_stop) {
    int done = 0;
    for (double began = MPI_Wtime(), waited = 0; !done && waited < seconds; waited = MPI_Wtime() - began) {
        MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE);
        if (!done && heeds_stop && stop_is_wanted())
            break;
        if (!done && waited > 1e-3)
            nanosleep(&(struct timespec){.tv_nsec = waited > 1 ? 2000000 : 100000}, NULL);
    }
    return done;
}

/* When all end together, as on a mistyped model, the first that failed speaks for all. After a signal
 * each waits for as long as the handler lets it, since the first to die would cut the others' saving short.
 */
static bool should_report(ways_status status) {
    static int mine, first;
    static MPI_Request request;
    mine = status == WAYS_OK ? INT_MAX : rank;
    MPI_Iallreduce(&mine, &first, 1, MPI_INT, MPI_MIN, farewell, &request);
    failed_alone = !await(request, status == WAYS_OK || stop_is_wanted() ? INT_MAX : GRACE_SECONDS, false);
    if (!failed_alone)
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    return failed_alone || first == rank;
}

/* A rank that is told to stop while it waits has no sweep to save, and the others may never come. */
static bool exchange(void *unused, const void *mine, void *all, size_t size) {
    MPI_Request request;
    (void)unused;
    MPI_Iallgather(mine, (int)size, MPI_BYTE, all, (int)size, MPI_BYTE, MPI_COMM_WORLD, &request);
    if (!await(request, INT_MAX, true)) {
        if (should_report(WAYS_CANCELLED))
            stop_now();
        stop_obey_signal();
    }
    return MPI_Wait(&request, MPI_STATUS_IGNORE) == MPI_SUCCESS;
}

/* The size, or minus the number of the error. */
static int64_t read_whole(int descriptor) {
    size_t size = 0, room = 0;
    for (ssize_t count = 1; count != 0; size += count > 0 ? (size_t)count : 0) {
        if (size == room) {
            room = 2 * room + FIRST_ROOM;
            char *larger = realloc(input, room);
            if (!larger)
                return -ENOMEM;
            input = larger;
        }
        count = read(descriptor, input + size, room - size);
        if (count < 0 && errno != EINTR)
            return -errno;
    }
    return (int64_t)size;
}

static bool share_input(int descriptor, const char **bytes, size_t *size) {
    int64_t length = rank == 0 ? read_whole(descriptor) : 0;
    MPI_Bcast(&length, 1, MPI_INT64_T, 0, MPI_COMM_WORLD);
    if (length >= 0 && rank > 0) {
        free(input); /* it may hold a model that came on standard input */
        input = malloc((size_t)length + 1);
    }
    if (length < 0 || !input) {
        errno = length < 0 ? (int)-length : ENOMEM;
        return false;
    }
    for (int64_t at = 0; at < length; at += INT_MAX)
        MPI_Bcast(input + at, (int)(length - at < INT_MAX ? length - at : INT_MAX), MPI_BYTE, 0,
                  MPI_COMM_WORLD);
    *bytes = input;
    *size = (size_t)length;
    return true;
}

int main(int count, char **words) {
    int threading;
    command_fill_closed_streams();
    MPI_Init_thread(&count, &words, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    MPI_Comm_dup(MPI_COMM_WORLD, &farewell);
    int status =
        command_run(count, words, &(command_team){rank, ranks, exchange, share_input, should_report});
    free(input);
    if (failed_alone)
        MPI_Abort(MPI_COMM_WORLD, status);
    MPI_Comm_free(&farewell);
    MPI_Finalize();
    return status;
}
