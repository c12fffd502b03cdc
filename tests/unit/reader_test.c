/* The read parser gives back the records that were written, however they are laid out and cut. */
#include <bzlib.h>
#include <htslib/bgzf.h>
#include <lzma.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

#include "check.h"
#include "io/reads/fasta.h"
#include "io/reads/read_batch.h"
#include "io/reads/slicer.h"

enum { RECORDS = 60, LONGEST = 90 };

typedef struct {
    char name[16], letters[LONGEST + 1], qualities[LONGEST + 1];
    int mate;
} Record;

typedef struct {
    bool fasta;
    const char *newline;
    uint32_t width;
} Layout;

/* Qualities start with '@' and '+' often, and a name may repeat over several pairs. */
static void draw_records(Record *records) {
    memset(records, 0, RECORDS * sizeof *records);
    for (int i = 0, name = 0; i < RECORDS; i++) {
        Record *record = &records[i];
        record->mate = i > 0 && records[i - 1].mate > 0 ? -1 : i + 1 < RECORDS && random_below(3);
        name += record->mate == 0 ||
                (record->mate > 0 && (i == 0 || records[i - 1].mate == 0 || random_below(2)));
        snprintf(record->name, sizeof record->name, "r%d", name);
        for (uint32_t n = 0, length = random_below(5) ? random_below(LONGEST + 1) : random_below(3);
             n < length; n++) {
            record->letters[n] = "ACGTN"[random_below(5)];
            record->qualities[n] = "@+>I!~"[random_below(6)];
        }
    }
}

static void write_wrapped(FILE *out, const char *text, Layout layout) {
    for (size_t at = 0; at == 0 || at < strlen(text); at += layout.width)
        fprintf(out, "%.*s%s", (int)layout.width, text + at, layout.newline);
}

static Text write_records(const Record *records, Layout layout) {
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    for (int i = 0; i < RECORDS; i++) {
        fprintf(out, "%c%s a comment%s", layout.fasta ? '>' : '@', records[i].name, layout.newline);
        write_wrapped(out, records[i].letters, layout);
        if (layout.fasta) continue;
        fprintf(out, "+%s%s", random_below(2) ? records[i].name : "", layout.newline);
        write_wrapped(out, records[i].qualities, layout);
    }
    fclose(out);
    return (Text){text, size};
}

/* Every fifth record is stored on the reverse strand, and is followed by a secondary one. Each has a tag that
 * holds a whole record, to mislead a guess. */
static Buffer write_bam(const Record *records) {
    static const char DECOY[] = "zzBC\x28\0\0\0"
                                "\x22\0\0\0\xff\xff\xff\xff\xff\xff\xff\xff\2\0\0\0\0\0\4\0\0\0\0\0"
                                "\xff\xff\xff\xff\xff\xff\xff\xff\0\0\0\0x\0\0";
    Buffer bam = {0};
    CHECK(buffer_append(&bam, BAM_MAGIC "\0\0\0\0\0\0\0", 12, &test_error));
    for (int i = 0; i < RECORDS; i++) {
        const Record *record = &records[i];
        const size_t length = strlen(record->letters), name_size = strlen(record->name) + 1;
        const bool reverse = i % 5 == 0;
        uint8_t packed[LONGEST] = {0}, scores[LONGEST];
        for (size_t at = 0; at < length; at++) {
            const size_t from = reverse ? length - 1 - at : at;
            const char *codes = reverse ? "=TG.C...A......N" : "=AC.G...T......N";
            packed[at / 2] |= (uint8_t)((strchr(codes, record->letters[from]) - codes) << (at % 2 ? 0 : 4));
            scores[at] = (uint8_t)(record->qualities[from] - '!');
        }
        const int mate_flags = record->mate > 0 ? FLAG_FIRST_MATE : record->mate < 0 ? FLAG_SECOND_MATE : 0;
        BamHead head = {.rest_size = (uint32_t)(32 + name_size + (length + 1) / 2 + length + sizeof DECOY),
                        .contig = -1,
                        .name_size = (uint8_t)name_size,
                        .flags = (uint16_t)(mate_flags | (reverse ? FLAG_REVERSE : 0)),
                        .length = (uint32_t)length,
                        .mate_contig = -1};
        for (int copy = 0; copy <= reverse; copy++, head.flags |= FLAG_SECONDARY)
            CHECK(buffer_append(&bam, &head, sizeof head, &test_error) &&
                  buffer_append(&bam, record->name, name_size, &test_error) &&
                  buffer_append(&bam, packed, (length + 1) / 2, &test_error) &&
                  buffer_append(&bam, scores, length, &test_error) &&
                  buffer_append(&bam, DECOY, sizeof DECOY, &test_error));
    }
    return bam;
}

static void check_reads(ReadBatch *batch, const Record *records, bool check_mates) {
    CHECK(range_text_fetch(&batch->text, &test_error));
    const char *letters = download(MEMORY_OF(batch->letters)),
               *qualities = download(MEMORY_OF(batch->qualities));
    for (const ParsedRead *read = batch->reads; read < batch->reads + batch->count; read++, records++) {
        CHECK(same_text(name_of_read(batch, read), text_of(records->name)));
        CHECK(same_text((Text){letters + read->first_letter, read->length}, text_of(records->letters)));
        for (uint32_t i = 0; read->has_qualities && i < read->length; i++)
            CHECK_EQUAL(qualities[read->first_letter + i] + '!', records->qualities[i]);
        if (check_mates) CHECK_EQUAL(read->mate, records->mate);
    }
}

/* Chunks, segments and rounds of inflating have any size, from less than a record to the whole file. */
static Chunking draw_chunking(void) {
    Chunking chunking = chunking_on(test_device(), 1, 1);
    chunking.chunk_size = 1 + random_below(1U << (6 + random_below(10)));
    chunking.segment_size = 1 + random_below(1U << (6 + random_below(8)));
    chunking.gunzip_device =
        (GunzipDevice){random_below(2) ? test_device() : NULL, 4096 + random_below(30000)};
    chunking.mate_rule = chunking.bam_mate_rule = MATES_BY_NAME;
    chunking.max_record_size = 1 << 20;
    return chunking;
}

/* Returns how many records were read before the end or an error, which is left in `error`. */
static size_t read_back(const char *path, const Record *records, size_t batch_bases, bool check_mates,
                        Error *error) {
    Reads reads;
    ReadBatch batch = {0};
    ReadRange range;
    size_t count = 0;
    *error = (Error){0};
    CHECK(reads_open(&reads, path, NULL, draw_chunking(), &test_error));
    for (; reads_take(&reads, batch_bases, &range, error) && range.records > 0; count += batch.count) {
        queue_recycle(test_queue());
        if (!read_batch_parse(&batch, test_queue(), &reads, &range, (ReadLimit){.length = LONGEST}, error))
            break;
        check_reads(&batch, records + count, check_mates);
        reads_release(&reads, &range);
    }
    read_batch_free(&batch);
    reads_close(&reads);
    return count;
}

static void check_reads_back(const char *path, const Record *records, size_t batch_bases) {
    CHECK_EQUAL(read_back(path, records, batch_bases, true, &test_error), RECORDS);
    CHECK_EQUAL(test_error.status, STATUS_OK);
}

static Layout draw_layout(void) {
    static const char *const NEWLINES[] = {"\n", "\n", "\r\n", "\r", " \n", "\n\n"};
    Layout layout = {.fasta = random_below(3) == 0};
    layout.newline = NEWLINES[random_below(6)];
    layout.width = random_below(2) ? LONGEST : 1 + random_below(LONGEST);
    return layout;
}

static void any_layout_and_batch_size_give_the_same_reads(void) {
    for (int round = 0; round < case_count(300); round++) {
        Record records[RECORDS];
        draw_records(records);
        const Text text = write_records(records, draw_layout());
        check_reads_back(temporary_file(text), records, 1 + random_below(2000));
        free((char *)text.data);
    }
}

static void bam_gives_its_primary_records_as_they_were_sequenced(void) {
    for (int round = 0; round < case_count(100); round++) {
        Record records[RECORDS];
        draw_records(records);
        Buffer bam = write_bam(records);
        check_reads_back(temporary_file(text_in_buffer(&bam)), records, 1 + random_below(2000));
        buffer_free(&bam);
    }
}

/* A record's first byte is spoiled. It must be named, whatever was guessed of the text around it. */
static void the_records_before_a_malformed_one_are_read(void) {
    for (int round = 0; round < case_count(100); round++) {
        Record records[RECORDS];
        char expected[64];
        Error error;
        draw_records(records);
        const Text text = write_records(records, (Layout){false, "\n", LONGEST});
        const size_t sound = 1 + random_below(RECORDS - 1);
        Text rest = text;
        for (size_t line = 0; line < 4 * sound; line++) take_until(&rest, '\n');
        *(char *)rest.data = '#';
        CHECK_EQUAL(read_back(temporary_file(text), records, 1 + random_below(2000), false, &error), sound);
        snprintf(expected, sizeof expected, "record %zu: its start has '#'", sound + 1);
        CHECK(strstr(error.message, expected));
        free((char *)text.data);
    }
}

typedef enum { PLAIN, GZIP, BLOCKED_GZIP, ZSTD, BZIP2, XZ, PACKINGS } Packing;

enum { LONGEST_MEMBER = 5000, MEMBER_ROOM = 2 * LONGEST_MEMBER };

static size_t gzip(Text text, char *to) {
    z_stream stream = {.next_in = (Bytef *)text.data,
                       .avail_in = (uInt)text.size,
                       .next_out = (Bytef *)to,
                       .avail_out = MEMBER_ROOM};
    CHECK(deflateInit2(&stream, 1, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY) == Z_OK &&
          deflate(&stream, Z_FINISH) == Z_STREAM_END && deflateEnd(&stream) == Z_OK);
    return stream.total_out;
}

static void append_member(Buffer *file, Packing packing, Text text) {
    char member[MEMBER_ROOM];
    size_t size = packing == XZ ? 0 : MEMBER_ROOM;
    unsigned bzip2_size = MEMBER_ROOM;
    if (packing == PLAIN) memcpy(member, text.data, size = text.size);
    if (packing == GZIP) size = gzip(text, member);
    if (packing == BLOCKED_GZIP) CHECK(bgzf_compress(member, &size, text.data, text.size, 1) == 0);
    if (packing == ZSTD) size = ZSTD_compress(member, MEMBER_ROOM, text.data, text.size, 1);
    if (packing == BZIP2)
        CHECK(BZ2_bzBuffToBuffCompress(member, &bzip2_size, (char *)text.data, (unsigned)text.size, 1, 0,
                                       0) == BZ_OK);
    if (packing == XZ)
        CHECK(lzma_easy_buffer_encode(0, LZMA_CHECK_CRC32, NULL, (const uint8_t *)text.data, text.size,
                                      (uint8_t *)member, &size, MEMBER_ROOM) == LZMA_OK);
    CHECK(buffer_append(file, member, packing == BZIP2 ? bzip2_size : size, &test_error));
}

/* Draws a size below `most`, or half the time below 4, and no more than `left`. */
static size_t draw_size(size_t most, size_t left) {
    const size_t size = random_below(random_below(2) ? 4 : (uint32_t)most);
    return size < left ? size : left;
}

/* Members end anywhere, and some are empty, as BGZF's last must be. */
static Buffer pack(Text text, Packing packing) {
    Buffer file = {0};
    for (size_t at = 0, size = 0; at < text.size; at += size) {
        size = draw_size(LONGEST_MEMBER, text.size - at);
        append_member(&file, packing, (Text){text.data + at, size});
    }
    append_member(&file, packing, (Text){"", 0});
    return file;
}

typedef struct {
    Buffer file;
    int pipe[2];
} Feed;

/* Waits until each piece has been read before it writes the next, so that no read() gets two. */
static void *feed_in_pieces(void *argument) {
    const Feed *feed = argument;
    for (size_t at = 0, size = 0; at < feed->file.size; at += size) {
        size = draw_size(at < 20 ? 4 : 2000, feed->file.size - at);
        CHECK_EQUAL(write(feed->pipe[1], feed->file.data + at, size), size);
        for (int unread = 0; ioctl(feed->pipe[1], FIONREAD, &unread) == 0 && unread > 0;) usleep(1);
    }
    close(feed->pipe[1]);
    return NULL;
}

static void any_compression_and_pieces_of_a_pipe_give_the_same_reads(void) {
    for (int round = 0; round < PACKINGS * case_count(20); round++) {
        Record records[RECORDS];
        draw_records(records);
        const Text text = write_records(records, draw_layout());
        const size_t batch_bases = 1 + random_below(2000);
        Feed feed = {.file = pack(text, round % PACKINGS)};
        pthread_t feeder;
        CHECK(pipe(feed.pipe) == 0 && dup2(feed.pipe[0], STDIN_FILENO) >= 0 && close(feed.pipe[0]) == 0);
        CHECK(pthread_create(&feeder, NULL, feed_in_pieces, &feed) == 0);
        check_reads_back("-", records, batch_bases);
        pthread_join(feeder, NULL);
        buffer_free(&feed.file);
        free((char *)text.data);
    }
}

/* read_back() checks that no shortened record comes out. */
static void fastq_cut_inside_a_record_is_an_error(void) {
    Record records[RECORDS];
    draw_records(records);
    const Text text = write_records(records, (Layout){false, "\n", LONGEST});
    for (size_t size = 0, lines = 0; size < 600; lines += text.data[size++] == '\n') {
        Error error;
        const size_t count = read_back(temporary_file((Text){text.data, size}), records, 100, false, &error);
        const bool at_end_of_record = (lines % 4 == 0 && (size == 0 || text.data[size - 1] == '\n')) ||
                                      (lines % 4 == 3 && text.data[size] == '\n');
        if (at_end_of_record) CHECK(count == (lines + 1) / 4 && error.status == STATUS_OK);
        else
            CHECK(error.status == STATUS_BAD_INPUT ||
                  (lines % 4 == 2 && records[lines / 4].letters[0] == '\0'));
    }
    free((char *)text.data);
}

/* The file is cut between two records, or two members, once its first chunk is read. It is longer than any
 * buffer that reads ahead. */
static void a_file_that_shrinks_while_it_is_read_is_an_error(void) {
    enum { FILE_SIZE = 1 << 20 };
    char record[LONGEST_MEMBER];
    for (size_t i = 0; i < sizeof record; i++) record[i] = "ACGT"[random_below(4)];
    record[0] = '>';
    record[2] = record[sizeof record - 1] = '\n';
    for (Packing packing = PLAIN; packing <= GZIP; packing++) {
        Buffer member = {0}, file = {0};
        append_member(&member, packing, (Text){record, sizeof record});
        while (file.size < FILE_SIZE) CHECK(buffer_append(&file, member.data, member.size, &test_error));
        const char *path = temporary_file(text_in_buffer(&file));
        Source *source = source_open(path, DECODE_COMPRESSION, &test_error);
        Chunking chunking = chunking_on(test_device(), 1, LONGEST_MEMBER);
        chunking.max_record_size = FILE_SIZE;
        Chunker chunker;
        CHECK(source && chunker_open(&chunker, source, path, chunking, &test_error));
        Chunk chunk = {0};
        Error error = {0};
        CHECK(chunker_next(&chunker, &chunk, &test_error));
        CHECK(truncate(path, (off_t)(file.size - member.size)) == 0);
        while (chunker_next(&chunker, &chunk, &error)) CHECK(records_in(&chunk) > 0);
        CHECK(starts_with(text_of(error.message), path) && strstr(error.message, "shrank"));
        chunker_free_chunk(&chunker, &chunk);
        chunker_close(&chunker);
        buffer_free(&member);
        buffer_free(&file);
    }
}

/* Search looks at a file's start, and only then decides to read it by offset. */
static void a_file_that_shrinks_before_it_is_sliced_is_an_error(void) {
    static char text[1 << 16];
    const char *path = temporary_file((Text){text, sizeof text});
    Source *source = source_open(path, DECODE_COMPRESSION, &test_error);
    Text seen;
    Error error = {0};
    CHECK(source && source_peek(source, 1, &seen, &test_error) && truncate(path, sizeof text / 2) == 0);
    Slicer slicer = slicer_of(source);
    CHECK(!slicer_look(&slicer, 0, sizeof text, &seen, &error) && strstr(error.message, "shrank"));
    slicer_free(&slicer);
    source_close(source);
}

/* Scans FASTA in parts of `step` bytes. Lists each record as '|', its name and its sequence. */
static void list_fasta(Text text, size_t step, HeaderRule rule, Buffer *list) {
    FastaScanner scanner = {.rule = rule};
    list->size = 0;
    for (size_t at = 0; at < text.size; at += step)
        for (scanner.rest = (Text){text.data + at, smaller(step, text.size - at)}; scanner.rest.size > 0;) {
            const FastaPiece piece = fasta_next_piece(&scanner);
            const Text name = fasta_name(&piece);
            CHECK(buffer_append(list, "|", piece.starts_record, &test_error) &&
                  buffer_append(list, name.data, name.size, &test_error) &&
                  buffer_append(list, piece.sequence.data, piece.sequence.size, &test_error));
        }
}

static void fasta_cut_anywhere_gives_the_same_records(void) {
    static const char *const EXPECTED[] = {
        [HEADERS_AT_LINE_START] = "\n|a\nAC\r\n||a_name_of_over_16_bytesG>c\n \t>d\nT\n|e",
        [HEADERS_AFTER_BLANKS] = "\n|a\nAC\r\n||a_name_of_over_16_bytesG>c\n \t|dT\n|e",
        [HEADERS_ANYWHERE] = "\n|a\nAC\r\n||a_name_of_over_16_bytesG|c \t|dT\n|e",
    };
    const Text text = text_of("\n>a x >y\r\nAC\r\n> \n> \ta_name_of_over_16_bytes\tz\rG>c\n \t>d\nT\n>e");
    Buffer list = {0};
    for (HeaderRule rule = HEADERS_AT_LINE_START; rule <= HEADERS_ANYWHERE; rule++)
        for (size_t step = 1; step <= text.size; step++) {
            list_fasta(text, step, rule, &list);
            CHECK(same_text(text_in_buffer(&list), text_of(EXPECTED[rule])));
        }
    buffer_free(&list);
}

static size_t shared(const char *first, const char *second) {
    return mates_name_size(view_of(text_of(first)), view_of(text_of(second)));
}

static void mates_are_known_by_their_names(void) {
    CHECK(shared("x/1", "x/2") == 1 && shared("x.1", "x.2") == 1 && shared("x_1", "x_2") == 1 &&
          shared("x/1", "x/3") == 1);
    CHECK(shared("x", "x/2") == 1 && shared("x/1", "x") == 1 && shared("SRR1.1", "SRR1.1/2") == 6);
    CHECK(shared("x", "y/2") == 0 && shared("x", "x/4") == 0 && shared("x", "x.2") == 0 &&
          shared("x", "x/22") == 0 && shared("", "/2") == 0);
    CHECK(shared("SRR1.1", "SRR1.1") == 6 && shared("x", "x") == 1);
    CHECK(shared("x1", "x2") == 0 && shared("x.2", "x.3") == 0 && shared("x/1", "y/2") == 0 &&
          shared("x/1", "x.2") == 0 && shared("/1", "/2") == 0);
}

static const Test TESTS[] = {
    TEST(any_layout_and_batch_size_give_the_same_reads),
    TEST(bam_gives_its_primary_records_as_they_were_sequenced),
    TEST(the_records_before_a_malformed_one_are_read),
    TEST(any_compression_and_pieces_of_a_pipe_give_the_same_reads),
    TEST(fastq_cut_inside_a_record_is_an_error),
    TEST(a_file_that_shrinks_while_it_is_read_is_an_error),
    TEST(a_file_that_shrinks_before_it_is_sliced_is_an_error),
    TEST(fasta_cut_anywhere_gives_the_same_records),
    TEST(mates_are_known_by_their_names),
    {0},
};
REGISTER_TESTS(TESTS)
