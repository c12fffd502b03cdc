#include "fault.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SECONDS_TO_A_HANG = 10 };

static char chosen_kind[16];
static atomic_long calls_left;

/* Runs after the shared libraries have started, so their own first calls are spared. */
__attribute__((constructor)) static void choose_fault(void) {
    const char *fault = getenv("FAULT"), *number = fault ? strchr(fault, ' ') : NULL;
    if (!number) return;
    snprintf(chosen_kind, sizeof chosen_kind, "%.*s", (int)(number - fault), fault);
    calls_left = strtol(number, NULL, 10);
    alarm(SECONDS_TO_A_HANG);
}

bool is_faulty(const char *kind, int error_number) {
    if (strcmp(kind, chosen_kind) != 0 || --calls_left != 0) return false;
    fputs("fault\n", stderr);
    errno = error_number;
    return true;
}
