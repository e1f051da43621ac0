#include "stop.h"

#include "output.h"
#include "report/report.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

enum { GRACE_MICROSECONDS = 250000, SAVING_GRACE_MICROSECONDS = 20000000, MILLION = 1000000 };

static atomic_int caught;
static atomic_long grace;

static void ring_in(long microseconds) {
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {microseconds / MILLION, microseconds % MILLION}},
              NULL);
}

void stop_obey_signal(void) {
    int number = caught;
    if (!number)
        return;
    /* SIGXCPU would leave a core file, though nothing has gone wrong. */
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    signal(number, SIG_DFL);
    raise(number);
    _exit(128 + number);
}

void stop_now(void) {
    if (!output_abandon()) {
        ring_in(GRACE_MICROSECONDS);
        return;
    }
    report_error(caught ? "error: stopped on request\n"
                        : "error: the time limit has passed\nhint: allow more with --timeout\n");
    output_tell_of_partial();
    stop_obey_signal();
    _exit(WAYS_LIMIT);
}

/* Only a second Ctrl-C ends the process at once, since schedulers and `timeout` send one request several
 * times. */
static void on_signal(int number) {
    int saved = errno, none = 0;
    if (number != SIGALRM && atomic_compare_exchange_strong(&caught, &none, number))
        ring_in(grace);
    else if (number == SIGALRM || number == SIGINT)
        stop_now();
    errno = saved;
}

void stop_watch(double timeout, bool saving) {
    static const int requests[] = {SIGINT, SIGTERM, SIGHUP, SIGXCPU, SIGUSR1, SIGUSR2, SIGALRM};
    struct sigaction handler = {.sa_handler = on_signal, .sa_flags = SA_NODEFER}, earlier;
    grace = saving ? SAVING_GRACE_MICROSECONDS : GRACE_MICROSECONDS;
    for (size_t k = 0; k < sizeof requests / sizeof *requests; k++)
        if (sigaction(requests[k], &handler, &earlier) == 0 && earlier.sa_handler == SIG_IGN &&
            requests[k] != SIGALRM)
            sigaction(requests[k], &earlier, NULL); /* under nohup, or in a script's background */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    if (timeout > 0)
        ring_in((long)(timeout * MILLION) + grace);
}

bool stop_is_wanted(void) {
    return caught;
}
