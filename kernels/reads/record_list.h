/* Records of any format: one of them, and a list of those whose places are known. */
#ifndef KERNELS_READS_RECORD_LIST_H
#define KERNELS_READS_RECORD_LIST_H

#include "kernels/reads/bam.h"
#include "kernels/reads/fastx.h"

/* The fields count only with SPLIT_FOUND. */
KERNEL_FUNCTION SplitResult split_record(Team team, ByteView text, ReadsSyntax syntax, uint32_t at,
                                         RecordFields *fields) {
    memset(fields, 0, sizeof *fields);
    return syntax.format == READS_FASTQ   ? split_fastq(team, text, syntax, at, fields)
           : syntax.format == READS_FASTA ? split_fasta(team, text, syntax, at, fields)
           : syntax.format == READS_SEQ   ? split_pair(team, text, syntax, at, fields)
                                          : split_bam(text, syntax, at, fields);
}

typedef struct {
    Extent extent; /* of a whole record, and of what lies between it and its file's next */
    ReadsFormat format;
    int32_t mate; /* where its mate is: the next record (1), the previous (-1), or none (0) */
} ListedRecord;
DEFINE_SPAN(ListedRecord, ListedRecord);

typedef struct {
    ByteSpan text;
    ListedRecordSpan records;
} RecordList;

/* Splitting a record again costs less than keeping the fields of all. */
KERNEL_FUNCTION RecordFields fields_of(Team team, ByteView text, ListedRecord record) {
    RecordFields fields;
    split_record(team, VIEW(Byte, text, 0, record.extent.end), (ReadsSyntax){record.format, INT32_MAX, true},
                 record.extent.start, &fields);
    return fields;
}

#endif
