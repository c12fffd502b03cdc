/* The search job against brute force: random files, cut into batches as small as a byte. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "commands/search/search.h"
#include "tests/engine/brute_force.h"

/* A text in memory, to print to. */
typedef struct {
    FILE *stream;
    char *data;
    size_t size;
} Printed;

static FILE *start_printing(Printed *printed) {
    return printed->stream = open_memstream(&printed->data, &printed->size);
}

static Text stop_printing(Printed *printed) {
    CHECK(fclose(printed->stream) == 0);
    return (Text){printed->data, printed->size};
}

static void ignore_progress(uint64_t letters, double share) { (void)letters, (void)share; }

static int descriptor_of(const char *path) { return (int)strtol(strrchr(path, '/') + 1, NULL, 10); }

/* A search of a file. Each line of the drawn text becomes a FASTA record, a FASTQ record or a plain line. */
typedef struct {
    SearchCase search;
    SearchOptions options;
    char marker; /* '>' or '@', or 0 for plain text */
    int width;
    const char *newline, *path;
    int padding; /* blank lines in front, which make the file large enough to be read by offset */
} FileCase;

static void print_wrapped(FILE *to, Text letters, int width, const char *newline, bool as_qualities) {
    for (size_t at = 0; at == 0 || at < letters.size; at += (size_t)width) {
        for (size_t i = at; i < letters.size && i < at + (size_t)width; i++)
            fputc(as_qualities ? '@' : letters.data[i], to);
        fputs(newline, to);
    }
}

static void print_record(FILE *to, const FileCase *c, int number, Text letters, const char *newline) {
    if (!c->marker) {
        fprintf(to, "%.*s\n", (int)letters.size, letters.data);
        return;
    }
    fprintf(to, "%crecord%d ACGT>ACGT%s", c->marker, number, newline);
    print_wrapped(to, letters, c->width, newline, false);
    if (c->marker == '>') return;
    fprintf(to, "+%s", newline);
    print_wrapped(to, letters, c->width, newline, true);
}

/* Takes the next line off the text. */
static bool take_line(Text *text, Text *line) {
    if (text->size == 0) return false;
    const char *newline = memchr(text->data, '\n', text->size);
    *line = (Text){text->data, newline ? (size_t)(newline - text->data) : text->size};
    *text = (Text){text->data + line->size + (newline != NULL), text->size - line->size - (newline != NULL)};
    return true;
}

static const char *write_text(const FileCase *c) {
    Printed file;
    FILE *to = start_printing(&file);
    Text rest = {c->search.text, c->search.length}, line;
    for (int i = 0; i < c->padding; i++) fputc('\n', to);
    if (!c->marker) fwrite(rest.data, 1, rest.size, to);
    for (int number = 1; c->marker && take_line(&rest, &line); number++)
        print_record(to, c, number, line, c->newline);
    const char *path = temporary_file(stop_printing(&file));
    free(file.data);
    return path;
}

static const char *write_patterns(const SearchCase *search) {
    Printed file;
    FILE *to = start_printing(&file);
    for (size_t p = 0; p < search->count; p++)
        fprintf(to, ">p%zu\n%.*s\n", p, (int)search->patterns[p].length, search->patterns[p].letters);
    const char *path = temporary_file(stop_printing(&file));
    free(file.data);
    return path;
}

/* Returns how many hits the record, or the whole plain text, has. */
static size_t expect_hits(FILE *to, const FileCase *c, const char *where, Text letters, uint64_t *counts) {
    Buffer hits = brute_force(&c->search.options, c->search.patterns, c->search.count, letters);
    const size_t count = hits.size / sizeof(wfagpu_hit);
    for (size_t i = 0; i < count; i++) {
        const wfagpu_hit *hit = (const wfagpu_hit *)hits.data + i;
        counts[hit->pattern]++;
        if (c->options.selection == SELECT_HITS && c->options.showing == SHOW_ALL)
            fprintf(to, "%s\t%" PRIu64 "\t%" PRIu64 "\tp%zu\t%d\t%c\n", where, hit->start, hit->end,
                    hit->pattern, hit->mismatches, hit->strand);
    }
    buffer_free(&hits);
    return count;
}

static void expect_output(FILE *to, const FileCase *c) {
    const SearchOptions *options = &c->options;
    uint64_t counts[MOST_PATTERNS] = {0};
    Text rest = {c->search.text, c->search.length}, line;
    const bool whole = !c->marker && options->selection == SELECT_HITS;
    bool found = whole && expect_hits(to, c, c->path, rest, counts) > 0;
    for (int number = 1; !whole && take_line(&rest, &line); number++) {
        char name[32];
        snprintf(name, sizeof name, "record%d", number);
        if ((expect_hits(to, c, name, line, counts) > 0) == options->inverted) continue;
        found = true;
        if (options->showing != SHOW_ALL || options->selection == SELECT_HITS) continue;
        if (options->with_line_numbers) fprintf(to, "%d:", number);
        print_record(to, c, number, line, "\n");
    }
    if (options->showing == SHOW_FILES && found) fprintf(to, "%s\n", c->path);
    for (size_t p = 0; options->showing == SHOW_COUNTS && p < c->search.count; p++)
        fprintf(to, "p%zu\t%" PRIu64 "\n", p, counts[p]);
}

static void check_output(const SearchOptions *options, Text expected) {
    char folder[] = "search-XXXXXX", path[sizeof folder + 4];
    CHECK(mkdtemp(folder) != NULL);
    snprintf(path, sizeof path, "%s/out", folder);
    SearchReport report;
    DeviceSet devices;
    CHECK(device_set_open(&devices,
                          &(DeviceChoice){{device_traits(test_device())->memory > 0 ? 0 : DEVICE_CPU}, 1},
                          &test_error));
    Output *output = output_open(path, &test_error);
    Search *search = search_open(options, &test_error);
    CHECK(output && search && search_run(search, &devices, output, &report, &test_error) &&
          output_commit(output, &test_error));
    search_close(search);
    device_set_close(&devices);
    output_close(output);
    FILE *written = fopen(path, "r");
    char *got = malloc(expected.size + 1);
    CHECK_EQUAL(fread(got, 1, expected.size + 1, written), expected.size);
    CHECK(memcmp(got, expected.data, expected.size) == 0);
    free(got);
    CHECK(fclose(written) == 0 && unlink(path) == 0 && rmdir(folder) == 0);
}

static void check_file_case(FileCase *c, Selection other) {
    static const Showing SHOWINGS[] = {SHOW_ALL, SHOW_ALL, SHOW_ALL, SHOW_FILES, SHOW_COUNTS};
    SearchOptions *options = &c->options;
    options->selection = random_below(3) ? SELECT_HITS : other;
    options->showing = SHOWINGS[random_below(options->selection == SELECT_HITS ? 5 : 4)];
    options->inverted = options->selection != SELECT_HITS && random_below(2);
    options->with_line_numbers = options->selection == SELECT_LINES && random_below(2);
    c->search.options.within_lines = c->marker || options->selection == SELECT_LINES;
    if (has_gaps(&c->search.options)) c->search.count = smaller(c->search.count, 6); /* the oracle is slow */
    options->matching = c->search.options;
    options->batch_size = (c->padding ? 40 : 1) + random_below(random_below(2) ? 12 : 300);
    options->threads = 1 + (int)random_below(3);
    options->notify = ignore_notice;
    options->progress = ignore_progress;
    options->patterns = write_patterns(&c->search);
    options->files = &c->path;
    options->file_count = 1;
    c->path = write_text(c);

    Printed expected;
    expect_output(start_printing(&expected), c);
    check_output(options, stop_printing(&expected));
    free(expected.data);
    CHECK(close(descriptor_of(options->patterns)) == 0 && close(descriptor_of(c->path)) == 0);
}

static void text_files_equal_brute_force(void) {
    static FileCase c;
    for (int i = 0; i < case_count(100); i++) {
        c = (FileCase){.search.options = WFAGPU_SEARCH_OPTIONS_DEFAULT, .options.as = AS_TEXT};
        c.search.options.mismatches = random_below(2) ? 0 : (int32_t)random_below(3);
        c.search.options.ignore_case = (int32_t)random_below(2);
        if (i % 3 == 0) allow_gaps(&c.search.options);
        draw_search(&c.search, i % 2 ? "aAbB\n" : "abcdefghijklmnopqrstuvwxyzABC\xe9\n");
        check_file_case(&c, SELECT_LINES);
    }
}

static void sequence_files_equal_brute_force(void) {
    static const char *const NEWLINES[] = {"\n", "\n", "\r\n", "\r", " \n\n"};
    static const char BASES[] =
        "ACGTACGTACGTACGTACGTACGTACGTACGTACGTACGTACGTACGTACGTACGTACGTACGTacgtacgtuNRy-\n";
    static FileCase c;
    for (int i = 0; i < case_count(150); i++) {
        c = (FileCase){.search.options = draw_nucleotide_options(),
                       .options.as = AS_SEQUENCE,
                       .marker = random_below(4) ? '>' : '@',
                       .width = 1 + (int)random_below(random_below(4) ? 70 : LONGEST_TEXT),
                       .padding = random_below(3) ? 0 : 4100};
        c.newline = NEWLINES[random_below(5)];
        if (i % 5 == 0) {
            c.search.options = (wfagpu_search_options)WFAGPU_SEARCH_OPTIONS_DEFAULT;
            c.search.options.ignore_case = 1;
            c.search.options.mismatches = (int32_t)random_below(3);
            c.options.as = AS_PROTEIN;
        }
        if (i % 3 == 0) allow_gaps(&c.search.options);
        draw_search(&c.search, i % 5 == 0 ? "ACDEFGHIKLMNPQRSTVWYacde*\n" : i % 2 ? BASES : "ACGT");
        check_file_case(&c, SELECT_RECORDS);
    }
}

static const Test TESTS[] = {TEST(text_files_equal_brute_force), TEST(sequence_files_equal_brute_force), {0}};
REGISTER_TESTS(TESTS)
