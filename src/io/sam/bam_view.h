/* Reads the fields of BAM records that append_record() has made. The records are trusted, and need not be
 * aligned. */
#ifndef IO_SAM_BAM_VIEW_H
#define IO_SAM_BAM_VIEW_H

#include <htslib/sam.h>

#include "base/error.h"
#include "base/text.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "BAM's numbers are copied as they lie in memory");

enum { NO_QUALITY = 0xff };

/* The fixed fields at the start of a record. */
typedef struct {
    uint32_t rest_size;
    int32_t contig, position;
    uint8_t name_size, mapq;
    uint16_t bin, cigar_ops, flags;
    uint32_t length;
    int32_t mate_contig, mate_position, template_length;
} BamHead;

typedef struct {
    BamHead head;
    Text bytes; /* the whole record */
    Text cigar; /* the real CIGAR, even if it is kept in the CG tag */
    Text letters_and_qualities, tags;
    const uint8_t *qualities; /* NULL if the record has none */
} BamView;

static inline BamHead bam_head_at(const char *record) {
    BamHead head;
    memcpy(&head, record, sizeof head);
    return head;
}

static inline void add_bam_flags(char *record, uint16_t flags) {
    BamHead head = bam_head_at(record);
    head.flags |= flags;
    memcpy(record, &head, sizeof head);
}

/* Takes the first record off the bytes, without copying it. */
BamView take_bam_view(Text *bytes);

/* Takes the first record off the bytes, and copies it for htslib. */
MUST_CHECK bool take_bam_record(Text *bytes, bam1_t *record, Error *error);

int64_t reference_length(const BamView *record);

/* Returns the length of the soft or hard clip at the CIGAR's start or end. */
int64_t clipped_length(const BamView *record, bool at_end);

/* Sums the qualities of 15 and over, as `samtools markdup` and Picard do. */
static inline int32_t quality_sum(const uint8_t *qualities, size_t length) {
    enum { LEAST_GOOD_QUALITY = 15 };
    int32_t sum = 0;
    for (size_t i = 0; i < length; i++) sum += qualities[i] >= LEAST_GOOD_QUALITY ? qualities[i] : 0;
    return sum;
}

#endif
