/* One gzip member at a time, through ISA-L where the build has it (2.7 times as fast), else zlib. */
#ifndef IO_INFLATER_H
#define IO_INFLATER_H

#include <stddef.h>
#include <stdint.h>

typedef struct Inflater Inflater;

typedef struct {
    uint8_t *next;
    uint32_t left;
} ByteCursor;

typedef enum { INFLATE_MORE, INFLATE_MEMBER_ENDED, INFLATE_CORRUPT } InflateResult;

/* NULL if out of memory. */
Inflater *inflater_open(void);
void inflater_close(Inflater *inflater);

/* Advances both cursors. A member's whole header must be in its first input. */
InflateResult inflater_run(Inflater *inflater, ByteCursor *in, ByteCursor *out);

#endif
