/* Loads a batch of whole records: FASTQ, BAM, or FASTA for --records. They are split and joined on the
 * device, and the host looks only at those that it prints or names. */
#ifndef COMMANDS_SEARCH_RECORD_LETTERS_H
#define COMMANDS_SEARCH_RECORD_LETTERS_H

#include "commands/search/batch.h"
#include "io/reads/text_record.h"

/* Sets the batch's text, and its sequences but for their letters and names. */
MUST_CHECK bool load_records(Queue *queue, SearchBatch *batch, Error *error);

/* The record lasts until the next call. */
MUST_CHECK bool record_of_batch(SearchBatch *batch, size_t i, TextRecord *record, Error *error);

/* Gives a record's part of the sequences its name, unless it has one. */
MUST_CHECK bool name_record(SearchBatch *batch, size_t i, Error *error);

#endif
