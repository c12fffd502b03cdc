#include "commands/pairs/pair_sam.h"

#include <ctype.h>
#include <string.h>

#include "io/sam/names.h"
#include "io/sam/sam_header.h"
#include "io/sam/sam_tags.h"
#include "kernels/core/cigar.h"

bool pair_sam_open(PairSam *sam, const char *temp_dir, SamFileOptions options, Notify *notify, Error *error) {
    *sam = (PairSam){.header = sam_header_start(error), .notify = notify};
    if (sam->header) sam->spool = sam_spool_open(temp_dir, options, error);
    return sam->spool != NULL;
}

void pair_sam_close(PairSam *sam) {
    sam_spool_close(sam->spool);
    sam_hdr_destroy(sam->header);

    buffer_free(&sam->checksums);
    buffer_free(&sam->name);
    buffer_free(&sam->ops);
    buffer_free(&sam->letters);
    buffer_free(&sam->qualities);
}

static uint64_t checksum_of(const char *letters, size_t length) {
    uint64_t sum = length;
    for (size_t i = 0; i < length; i++)
        sum = (sum ^ (uint64_t)toupper((unsigned char)letters[i])) * 0x100000001b3U;
    return sum;
}

/* Finds the target in the header, or adds it. */
static bool find_or_add_target(PairSam *sam, AlignedPair p, int32_t *number, Error *error) {
    const Text name = p.labels->target;
    const uint64_t checksum = checksum_of(p.pair->target, p.pair->target_length);
    if (!check_contig_name(name, error) || !buffer_set_string(&sam->name, name, error)) return false;
    warn_of_contig_name(name, sam->notify, &sam->warned_of_names);
    *number = sam_hdr_name2tid(sam->header, sam->name.data);
    if (*number < -1) return fail_out_of_memory(error);
    if (*number >= 0)
        return ((const uint64_t *)sam->checksums.data)[*number] == checksum ||
               fail(error, STATUS_BAD_INPUT, "another target is also named '%s', which SAM does not allow",
                    sam->name.data);
    *number = (int32_t)(sam->checksums.size / sizeof checksum);
    return sam_header_add_contig(sam->header, sam->name.data, (int64_t)p.pair->target_length, error) &&
           buffer_append(&sam->checksums, &checksum, sizeof checksum, error);
}

static bool add_clip(Buffer *ops, int64_t length, Error *error) {
    const uint32_t clip = cigar_op(CIGAR_SOFT_CLIP, (int32_t)length);
    return length == 0 || buffer_append(ops, &clip, sizeof clip, error);
}

static bool clipped_cigar(Buffer *ops, AlignedPair p, Error *error) {
    const wfagpu_alignment *a = p.alignment;
    return add_clip(ops, a->query_start, error) &&
           buffer_append(ops, a->cigar, a->cigar_length * sizeof *a->cigar, error) &&
           add_clip(ops, (int64_t)p.pair->query_length - a->query_end, error);
}

/* Prepares SEQ and QUAL. BAM would turn a protein's letters into N. So a query with a letter that is no IUPAC
 * code gets no SEQ. */
static bool prepare_query(PairSam *sam, AlignedPair p, Error *error) {
    const Text qualities = p.labels->qualities;
    if (!buffer_reserve(&sam->letters, p.pair->query_length, error) ||
        !buffer_reserve(&sam->qualities, qualities.size, error))
        return false;
    bool fits = true;
    for (size_t i = 0; i < p.pair->query_length; i++) {
        sam->letters.data[i] = (char)toupper((unsigned char)p.pair->query[i]);
        fits &= strchr("ACGTRYSWKMBDHVN", sam->letters.data[i]) != NULL;
    }
    for (size_t i = 0; i < qualities.size; i++) sam->qualities.data[i] = (char)(qualities.data[i] - '!');
    sam->letters.size = fits ? p.pair->query_length : 0;
    return true;
}

static bool add_record(PairSam *sam, AlignedPair p, int32_t target, Error *error) {
    const wfagpu_alignment *a = p.alignment;
    if (!prepare_query(sam, p, error)) return false;
    SamRecord record = {.name = p.labels->query,
                        .flags = BAM_FUNMAP,
                        .letters = text_in_buffer(&sam->letters),
                        .qualities = p.labels->qualities.size > 0 ? sam->qualities.data : NULL};
    if (a->query_end <= a->query_start || a->target_end <= a->target_start)
        return sam_spool_add(sam->spool, &record, error);

    char tags[2 * LONGEST_NUMBER_TAG];
    const Identity identity = identity_of(a);
    const char *end =
        put_number_tag(put_number_tag(tags, "NM", identity.columns - identity.matches), "AS", -a->penalty);
    sam->ops.size = 0;
    if (!clipped_cigar(&sam->ops, p, error)) return false;
    record.flags = 0;
    record.contig = target;
    record.position = (int32_t)a->target_start;
    record.cigar = (const uint32_t *)sam->ops.data;
    record.cigar_ops = sam->ops.size / sizeof(uint32_t);
    record.tags = (Text){tags, (size_t)(end - tags)};
    return sam_spool_add(sam->spool, &record, error);
}

bool pair_sam_add(PairSam *sam, AlignedPair pair, bool same_target, Error *error) {
    int32_t target = 0;
    const bool known = pair.pair->target_length == 0 || (same_target && sam->checksums.size > 0);
    return check_read_name(pair.labels->query, error) &&
           (known || find_or_add_target(sam, pair, &target, error)) && add_record(sam, pair, target, error);
}
