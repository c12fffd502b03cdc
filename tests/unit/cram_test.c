/* Reading a CRAM file opens no connection, whatever its header gives as the reference's location. */
#include <arpa/inet.h>
#include <htslib/sam.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "check.h"
#include "io/reads/source.h"

typedef struct {
    int socket;
    pthread_t thread;
    atomic_int connections;
    char url[64];
} Listener;

static void *count_connections(void *argument) {
    Listener *listener = argument;
    for (int connection; (connection = accept(listener->socket, NULL, NULL)) >= 0; close(connection))
        listener->connections++;
    return NULL;
}

static void start_listening(Listener *listener) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    listener->socket = socket(AF_INET, SOCK_STREAM, 0);
    CHECK(bind(listener->socket, (struct sockaddr *)&address, size) == 0 &&
          listen(listener->socket, 1) == 0 &&
          getsockname(listener->socket, (struct sockaddr *)&address, &size) == 0);
    snprintf(listener->url, sizeof listener->url, "http://127.0.0.1:%d/ref.fa", ntohs(address.sin_port));
    CHECK(pthread_create(&listener->thread, NULL, count_connections, listener) == 0);
}

static void stop_listening(const Listener *listener) {
    shutdown(listener->socket, SHUT_RDWR);
    pthread_join(listener->thread, NULL);
    close(listener->socket);
}

/* Writes one aligned read. The reference is named after the header is written, which leaves UR as it is. */
static void write_cram(const char *location) {
    char text[512], line[] = "r\t0\tt\t1\t60\t7M\t*\t0\t0\tGATTACA\tIIIIIII";
    snprintf(text, sizeof text, "@SQ\tSN:t\tLN:7\tM5:61966c86d7c3bb28fff946c52eefff0b\tUR:%s\n", location);
    sam_hdr_t *header = sam_hdr_parse(strlen(text), text);
    bam1_t *record = bam_init1();
    htsFile *file = hts_open("cram_test.cram", "wc");
    CHECK(header && record && file && sam_hdr_write(file, header) == 0 &&
          hts_set_opt(file, CRAM_OPT_REFERENCE, "cram_test.fa") == 0 &&
          sam_parse1(&(kstring_t){strlen(line), sizeof line, line}, header, record) == 0 &&
          sam_write1(file, header, record) >= 0 && hts_close(file) == 0);
    bam_destroy1(record);
    sam_hdr_destroy(header);
}

static bool cram_can_be_read(void) {
    Buffer text = {0};
    bool ended = false;
    Source *source = source_open("cram_test.cram", DECODE_CRAM, &test_error);
    const bool read = source && source_read(source, &text, 100000, &ended, &test_error) &&
                      memmem(text.data, text.size, "\x41\x88\x12\x10", 4); /* GATTACA, packed */
    source_close(source);
    buffer_free(&text);
    return read;
}

static void a_crams_reference_is_never_fetched(void) {
    Listener listener = {0};
    char location[256];
    FILE *reference = fopen("cram_test.fa", "w");
    CHECK(reference && fputs(">t\nGATTACA\n", reference) >= 0 && fclose(reference) == 0);
    CHECK(setenv("REF_PATH", "/dev/null", 1) == 0 && unsetenv("REF_CACHE") == 0 &&
          setenv("no_proxy", "*", 1) == 0);
    start_listening(&listener);
    const char *url = listener.url;
    const struct {
        const char *parts[3];
        bool readable;
    } cases[] = {
        {{"file:", "cram_test.fa", ""}, true},
        {{"cram_test.fa", "##idx##", "cram_test.fa.fai"}, true},
        {{url, "\tUR:", "cram_test.fa"}, true},
        {{url, "", ""}, false},
        {{"file:", url, ""}, false},
        {{"cram_test.fa", "##idx##", url}, false},
        {{url, "\tUR:", url}, false},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        snprintf(location, sizeof location, "%s%s%s", cases[i].parts[0], cases[i].parts[1],
                 cases[i].parts[2]);
        write_cram(location);
        const bool read = cram_can_be_read();
        CHECK_EQUAL(listener.connections, 0);
        CHECK_EQUAL(read, cases[i].readable);
    }
    stop_listening(&listener);
}

static const Test TESTS[] = {TEST(a_crams_reference_is_never_fetched), {0}};
REGISTER_TESTS(TESTS)
