/* Errors are values. A function that can fail returns false (or NULL) and fills in an Error. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* These are also the program's exit statuses. */
typedef enum {
    STATUS_OK = 0,
    STATUS_NOTHING_FOUND = 1, /* no error, but the answer of `search -q` */
    STATUS_BAD_INPUT = 2,     /* or bad usage */
    STATUS_SYSTEM = 3,        /* out of memory, a device fault or a failed write */
} Status;

/* What might get round an error. Only the command line knows how to say that in its options. */
typedef enum { REMEDY_NONE, REMEDY_LIST_GPUS, REMEDY_USE_CPU, REMEDY_RAISE_GPU_MEMORY } Remedy;

typedef struct {
    Status status;
    Remedy remedy;
    char message[1536]; /* one line */
} Error;

#define MUST_CHECK __attribute__((warn_unused_result))

/* Like vsnprintf(), but control characters, which users' text may hold, become '?'. */
__attribute__((format(printf, 3, 0))) void format_line(char *line, size_t size, const char *format,
                                                       va_list values);

__attribute__((format(printf, 3, 4))) void set_error(Error *error, Status status, const char *format, ...);

/* Puts where it happened, and a colon, before an error's message. */
__attribute__((format(printf, 2, 3))) void locate_error(Error *error, const char *format, ...);

/* Adds advice, after a semicolon, to a message about bad input. Returns false. */
bool advise(Error *error, const char *advice);

static inline bool failure(void) { return false; }

/* These give false, for `return fail(...)`. As macros they let the static analyser see that. */
#define fail(...) (set_error(__VA_ARGS__), failure())
#define fail_in(...) (locate_error(__VA_ARGS__), failure())
#define fail_with_remedy(error, suggested, ...) \
    (set_error(error, STATUS_SYSTEM, __VA_ARGS__), (error)->remedy = (suggested), failure())

static inline bool fail_out_of_memory(Error *error) { return fail(error, STATUS_SYSTEM, "out of memory"); }

/* Fails with "WHAT has 'x'", or "has byte 0x.." if that is not printable. */
bool fail_on_byte(Error *error, const char *what, char byte, const char *advice);

/* Where a job sends the lines that the user should see while it runs. */
__attribute__((format(printf, 1, 2))) typedef void Notify(const char *format, ...);
static inline void ignore_notice(const char *format, ...) { (void)format; }

/* Where a job reports how far it has come. The share is from 0 to 1, or 0 if it cannot be known. */
typedef void ShowProgress(uint64_t done, double share_of_input);

#endif
