#include "pairs/pair_sam.h"

#include <ctype.h>
#include <string.h>

#include "io/sam_writer.h"
#include "kernels/wfa/cigar.h"

enum { NO_MAPQ = 255, TAG_ROOM = 16 };

bool pair_sam_open(PairSam *sam, const char *temp_dir, Error *error) {
    *sam = (PairSam){.header = sam_header_start(error), .record = bam_init1()};
    if (!sam->header || !sam->record) return fail_out_of_memory(error);
    sam->spool = sam_spool_open(temp_dir, error);
    return sam->spool != NULL;
}

void pair_sam_close(PairSam *sam) {
    sam_spool_close(sam->spool);
    sam_hdr_destroy(sam->header);
    bam_destroy1(sam->record);
    buffer_free(&sam->checksums);
    buffer_free(&sam->name);
    buffer_free(&sam->runs);
    buffer_free(&sam->qualities);
}

static uint64_t checksum_of(const char *letters, size_t length) {
    uint64_t sum = length;
    for (size_t i = 0; i < length; i++)
        sum = (sum ^ (uint64_t)toupper((unsigned char)letters[i])) * 0x100000001b3U;
    return sum;
}

/* Finds the target in the header, or adds it. */
static bool enter_target(PairSam *sam, AlignedPair p, int32_t *number, Error *error) {
    const Text name = p.labels->target;
    const uint64_t checksum = checksum_of(p.pair->target, p.pair->target_length);
    sam->name.size = 0;
    if (!check_contig_name(name, error) || !buffer_append(&sam->name, name.data, name.size, error) ||
        !buffer_append(&sam->name, "", 1, error))
        return false;
    *number = sam_hdr_name2tid(sam->header, sam->name.data);
    if (*number >= 0)
        return ((const uint64_t *)sam->checksums.data)[*number] == checksum ||
               fail(error, STATUS_BAD_INPUT, "another target is also named '%s', which SAM does not allow",
                    sam->name.data);
    *number = (int32_t)(sam->checksums.size / sizeof checksum);
    return sam_header_add_contig(sam->header, sam->name.data, (int64_t)p.pair->target_length, error) &&
           buffer_append(&sam->checksums, &checksum, sizeof checksum, error);
}

static bool add_clip(Buffer *runs, int64_t length, Error *error) {
    const uint32_t clip = cigar_run(CIGAR_SOFT_CLIP, (int32_t)length);
    return length == 0 || buffer_append(runs, &clip, sizeof clip, error);
}

static bool clipped_cigar(Buffer *runs, AlignedPair p, Error *error) {
    const wfagpu_alignment *a = p.alignment;
    return add_clip(runs, a->query_start, error) &&
           buffer_append(runs, a->cigar, a->cigar_length * sizeof *a->cigar, error) &&
           add_clip(runs, (int64_t)p.pair->query_length - a->query_end, error);
}

/* BAM would turn other letters, such as a protein's, into N. */
static bool fits_bam(const char *letters, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (!strchr("ACGTRYSWKMBDHVN", toupper((unsigned char)letters[i]))) return false;
    return true;
}

static bool fill_record(PairSam *sam, AlignedPair p, int32_t target, Error *error) {
    const wfagpu_alignment *a = p.alignment;
    const bool mapped = a->query_end > a->query_start && a->target_end > a->target_start;
    const size_t length = fits_bam(p.pair->query, p.pair->query_length) ? p.pair->query_length : 0;
    sam->runs.size = 0;
    if ((mapped && !clipped_cigar(&sam->runs, p, error)) ||
        !buffer_reserve(&sam->qualities, p.labels->qualities.size, error))
        return false;
    for (size_t i = 0; i < p.labels->qualities.size; i++)
        sam->qualities.data[i] = (char)(p.labels->qualities.data[i] - '!');

    const Identity identity = identity_of(a);
    return (bam_set1(sam->record, p.labels->query.size, p.labels->query.data, mapped ? 0 : BAM_FUNMAP,
                     mapped ? target : -1, mapped ? a->target_start : -1, mapped ? NO_MAPQ : 0,
                     sam->runs.size / sizeof(uint32_t), (const uint32_t *)sam->runs.data, -1, -1, 0, length,
                     p.pair->query, p.labels->qualities.size > 0 ? sam->qualities.data : NULL,
                     TAG_ROOM) >= 0 &&
            (!mapped || (bam_aux_update_int(sam->record, "NM", identity.columns - identity.matches) == 0 &&
                         bam_aux_update_int(sam->record, "AS", -a->penalty) == 0))) ||
           fail(error, STATUS_SYSTEM, "the alignment does not fit a BAM record");
}

bool pair_sam_add(PairSam *sam, AlignedPair pair, bool same_target, Error *error) {
    int32_t target = 0;
    const bool known = pair.pair->target_length == 0 || (same_target && sam->checksums.size > 0);
    return check_read_name(pair.labels->query, error) && (known || enter_target(sam, pair, &target, error)) &&
           fill_record(sam, pair, target, error) && sam_spool_add(sam->spool, sam->record, error);
}
