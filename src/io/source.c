#include "io/source.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/gzip.h"
#include "io/shared_read.h"

struct Source {
    hFILE *file;
    int descriptor;
    Gzip *gzip;
    bool from_start, started;
};

static bool is_standard_input(const char *path) { return strcmp(path, "-") == 0; }

const char *source_name(const char *path) { return is_standard_input(path) ? "standard input" : path; }

bool source_check(const char *path, Error *error) {
    struct stat status;
    if (is_standard_input(path)) return true;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0) fail_with_errno(error);
    else if (S_ISDIR(status.st_mode)) fail(error, STATUS_BAD_INPUT, "this is a folder, not a file");
    else return true;
    return fail_in(error, "%s", path);
}

/* htslib gets a descriptor, since it would take some paths for URLs. */
Source *source_open(const char *path, Error *error) {
    const int descriptor = is_standard_input(path) ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return fail_with_errno(error), NULL;
    Source *source = calloc(1, sizeof *source);
    if (source) source->file = hdopen(descriptor, "r");
    if (source && source->file) {
        source->descriptor = descriptor;
        source->from_start = lseek(descriptor, 0, SEEK_CUR) == 0;
        return source;
    }
    close(descriptor);
    free(source);
    return fail_out_of_memory(error), NULL;
}

void source_close(Source *source) {
    if (!source) return;
    gzip_close(source->gzip);
    hclose_abruptly(source->file);
    free(source);
}

static bool starts_with(const char *data, size_t size, const char *magic) {
    return size >= strlen(magic) && memcmp(data, magic, strlen(magic)) == 0;
}

static bool detect_compression(Source *source, Error *error) {
    char magic[2];
    const ssize_t size = hpeek(source->file, magic, sizeof magic);
    if (size < 0) return fail_with_errno(error);
    if (!starts_with(magic, (size_t)size, "\x1f\x8b")) return true;
    source->gzip = gzip_open(source->file, error);
    return source->gzip != NULL;
}

static void unify_newlines(char *text, size_t size) {
    if (memchr(text, '\r', size))
        for (size_t i = 0; i < size; i++) text[i] = (char)(text[i] == '\r' ? '\n' : text[i]);
}

/* Only a long stretch that lies wholly inside a plain regular file. Standard input may have been
 * opened part of the way in, which htslib would not know. */
static bool can_share_read(const Source *source, size_t size) {
    struct stat file;
    return size >= 2 * SHARED_READ_PIECE && source->from_start && !source->gzip &&
           fstat(source->descriptor, &file) == 0 && S_ISREG(file.st_mode) &&
           htell(source->file) + (off_t)size <= file.st_size;
}

static bool read_text(Source *source, char *to, size_t size, size_t *got, Error *error) {
    if (can_share_read(source, size)) {
        const SharedRead read = {source->descriptor, htell(source->file), to, *got = size, unify_newlines};
        return shared_read(read, error) &&
               (hseek(source->file, read.start + (off_t)size, SEEK_SET) >= 0 || fail_with_errno(error));
    }
    if (source->gzip && !gzip_read(source->gzip, to, size, got, error)) return false;
    const ssize_t result = source->gzip ? (ssize_t)*got : hread(source->file, to, size);
    if (result < 0) return fail_with_errno(error);
    unify_newlines(to, *got = (size_t)result);
    return true;
}

static bool check_first_bytes(char *text, size_t size, Error *error) {
    static const struct {
        const char *magic, *problem;
    } NOT_TEXT[] = {
        {"\x28\xb5\x2f\xfd", "zstd is not supported; pipe it through `zstd -dc`"},
        {"BZh", "bzip2 is not supported; pipe it through `bzip2 -dc`"},
        {"\xfd\x37zXZ", "xz is not supported; pipe it through `xz -dc`"},
        {"BAM\1", "BAM input is not supported; pipe it through `samtools fastq`"},
        {"CRAM", "CRAM input is not supported; pipe it through `samtools fastq`"},
        {"PK\3\4", "this is a zip archive; unpack it first"},
        {"\x1f\x8b", "this is compressed twice; pipe it through `gzip -dc`"},
        {"\xff\xfe", "this is UTF-16 text; save it as UTF-8 or ASCII"},
        {"\xfe\xff", "this is UTF-16 text; save it as UTF-8 or ASCII"},
    };
    for (size_t i = 0; i < sizeof NOT_TEXT / sizeof *NOT_TEXT; i++)
        if (starts_with(text, size, NOT_TEXT[i].magic))
            return fail(error, STATUS_BAD_INPUT, "%s", NOT_TEXT[i].problem);
    if (starts_with(text, size, "\xef\xbb\xbf")) memset(text, '\n', 3);
    return true;
}

bool source_read_text(Source *source, Buffer *text, size_t size, bool *ended, Error *error) {
    size_t got = 0;
    if (!buffer_reserve(text, size + 1, error) || (!source->started && !detect_compression(source, error)))
        return false;
    char *fresh = text->data + text->size;
    if (!read_text(source, fresh, size, &got, error) ||
        (!source->started && !check_first_bytes(fresh, got, error)))
        return false;
    source->started = true;
    *ended = got < size;
    if (*ended) fresh[got++] = '\n';
    text->size += got;
    return true;
}
