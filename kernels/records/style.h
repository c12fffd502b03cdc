/* How a read's mappings become records. */
#ifndef KERNELS_RECORDS_STYLE_H
#define KERNELS_RECORDS_STYLE_H

#include <stdbool.h>

typedef enum { SAM_TEXT, SAM_BAM, SAM_CRAM } SamFormat;

typedef enum { CS_NONE, CS_SHORT, CS_LONG } CsForm;

typedef enum { UMI_NONE, UMI_IN_NAME, UMI_IN_TAG } UmiSource;

typedef struct {
    bool paf;
    SamFormat format;       /* unless the output is PAF */
    bool secondary_records; /* in place of XA */
    bool soft_clips, supplementary_as_secondary;
    bool five_prime_first;         /* of a split read, the alignment nearest the 5' end is primary */
    bool keeps_supplementary_mapq; /* otherwise a short read's is at most its primary's */
    bool mapped_only;              /* but an unmapped read stays if its mate is mapped */
    bool drops_unmapped_mates;     /* no unmapped read stays, even if its mate is mapped */
    bool bare_secondaries;         /* secondary records have no SEQ or QUAL */
    bool brief_entries;            /* SA and XA have only the net gap of each CIGAR */
    bool omits_qualities;
    bool md_in_paf, unmapped_in_paf;
    bool divergence_of_short_reads; /* they get the de tag, as long reads always do */
    bool spliced;                   /* records get NH, HI and ts, and XS is the transcript's strand */
    int cs;                         /* a CsForm */
    UmiSource umi;                  /* with UMIs, records are sorted and get MI */
    bool sorted; /* by position. Records are then encoded as BAM, whatever the output's format. */
} RecordStyle;

#define ENCODES_AS_TEXT(style) ((style).paf || ((style).format == SAM_TEXT && !(style).sorted))

#endif
