/* Gives each read the signature from which duplicates are found (../sort/duplicates.h). */
#ifndef KERNELS_RECORDS_SIGN_H
#define KERNELS_RECORDS_SIGN_H

#include "kernels/records/record.h"
#include "kernels/sort/duplicates.h"

typedef struct {
    RecordBatch batch;
    uint32_t first; /* the read of item 0 */
    ByteSpan out;   /* takes signature_size() for each item */
} SignArgs;

KERNEL_FUNCTION ReadEnd read_end_of(Team team, const RecordBatch *batch, const RecordRead *read) {
    const Mapping *primary = read->reported.primary;
    if (!primary) return (ReadEnd){NO_END, 0, 2 * read->label->library};
    const int64_t clipped = clipped_bases(&read->reported, primary, primary->reverse),
                  position = primary->reverse ? primary->end - 1 + clipped : primary->start - clipped;
    const int32_t qualities = batch->style.omits_qualities ? 0 : quality_sum(team, read->qualities);
    return (ReadEnd){five_prime_end(contig_of(batch, primary)->number, position, primary->reverse),
                     qualities - (read->label->flags & FLAG_QC_FAIL ? QC_FAIL_PENALTY : 0),
                     2 * read->label->library +
                         (conversion_on_strand(read->conversion, primary->reverse) == G_TO_A)};
}

/* A UMI after a colon would make the name too long to be taken for Illumina's. */
KERNEL_FUNCTION Location location_of(const RecordBatch *batch, const RecordRead *read) {
    const ByteView name = read_name(batch, read);
    if (batch->style.umi != UMI_IN_NAME) return location_in(name);
    return location_in(VIEW(Byte, name, 0, (size_t)(umi_in_name(name).items - name.items) - 1));
}

KERNEL_FUNCTION SignatureDetails details_of(const RecordBatch *batch, const RecordRead *read,
                                            const RecordRead *mate) {
    Record record = first_record(batch, read, mate);
    SignatureDetails details = {
        0, read->label->read_group, record.mapping && record.mapping->reverse, {{0, 0}}};
    for (bool more = has_records(&record); more; more = advance_record(&record)) details.records++;
    if (batch->style.umi == UMI_IN_NAME) parse_umi(umi_in_name(read_name(batch, read)), &details.umi);
    if (batch->style.umi == UMI_IN_TAG)
        memcpy(&details.umi, text_at(batch, (TextRange){read->label->umi_start, sizeof(Umi)}).items,
               sizeof(Umi));
    return details;
}

KERNEL_FUNCTION void sign_reads(Team team, const SignArgs *args, uint32_t item) {
    const RecordBatch *batch = &args->batch;
    const uint32_t number = args->first + item, size = signature_size(batch->style.umi != UMI_NONE);
    const RecordRead read = record_read(batch, number),
                     mate = record_read(batch, number + (uint32_t)read.mate);
    const ReadEnd own = read_end_of(team, batch, &read),
                  other = read.mate ? read_end_of(team, batch, &mate) : (ReadEnd){NO_END, 0, 0};
    if (!team_leads(team)) return;
    const Signature signature = {
        signature_key(own, other, location_of(batch, &read), fragment_number(batch, number), read.mate < 0),
        details_of(batch, &read, &mate)};
    put_signature(VIEW(Byte, args->out, (size_t)item * size, size), &signature);
}

#endif
