#include "cli/signals.h"

#include <signal.h>
#include <unistd.h>

#include "io/file/temporary.h"

static struct sigaction earlier_actions[NSIG];
static _Atomic int holders;
static _Atomic int waiting_signal;

/* A memory fault is not raised: it recurs once the handler returns, so a debugger sees where it happened. */
static void clean_up_and_die(int signal_number) {
    const bool is_fault = signal_number == SIGSEGV || signal_number == SIGBUS;
    waiting_signal = signal_number;
    if (holders > 0 && !is_fault) return;
    temporary_remove_all();
    sigaction(signal_number, &earlier_actions[signal_number], NULL);
    if (!is_fault) raise(signal_number);
}

/* Schedulers end jobs with most of these signals. A signal that the parent ignores, as nohup does SIGHUP,
 * stays ignored. But a closed pipe should end the process quietly, and a file size limit should be a failed
 * write like any other. */
void handle_signals(void) {
    static const int FATAL[] = {SIGINT,  SIGTERM, SIGHUP,  SIGQUIT, SIGXCPU, SIGUSR1,
                                SIGUSR2, SIGALRM, SIGPIPE, SIGABRT, SIGSEGV, SIGBUS};
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_IGN);
    for (size_t i = 0; i < sizeof FATAL / sizeof *FATAL; i++) {
        struct sigaction action;
        if (sigaction(FATAL[i], NULL, &action) != 0 || action.sa_handler == SIG_IGN ||
            action.sa_handler == clean_up_and_die)
            continue;
        sigaction(FATAL[i], &(struct sigaction){.sa_handler = clean_up_and_die}, &earlier_actions[FATAL[i]]);
    }
}

/* A signal's handler may already be removing files on another thread. If so, the process ends here, or
 * once the other holders are done. */
void hold_signals(void) {
    holders++;
    if (!waiting_signal) return;
    release_signals();
    for (;;) pause();
}

void release_signals(void) {
    if (--holders == 0 && waiting_signal) raise(waiting_signal);
}
