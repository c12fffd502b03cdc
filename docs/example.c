/* cc example.c $(pkg-config --cflags --libs wfagpu) */
#include <stdio.h>
#include <wfagpu.h>

static void print_alignment(const wfagpu_alignment *alignment) {
    printf("penalty %lld, CIGAR ", (long long)alignment->penalty);
    for (size_t i = 0; i < alignment->cigar_length; i++)
        printf("%u%c", alignment->cigar[i] >> 4, "MIDNSHP=X"[alignment->cigar[i] & 15]);
    printf("\n");
}

static wfagpu_status align_pairs(wfagpu_device *device, wfagpu_error *error) {
    const wfagpu_pair pairs[] = {{"GATTACA", 7, "GATCACA", 7}, {"ACGTTTGCA", 9, "ACGGCA", 6}};
    const wfagpu_pair_options options = WFAGPU_PAIR_OPTIONS_DEFAULT;
    wfagpu_results *results = NULL;
    const wfagpu_status status = wfagpu_pairs_align(device, &options, pairs, 2, &results, error);
    for (size_t i = 0; results && i < 2; i++) print_alignment(wfagpu_results_at(results, i));
    wfagpu_results_free(results);
    return status;
}

static int print_hit(const wfagpu_hit *hit, void *file) {
    fprintf(file, "pattern %zu at %llu, strand %c\n", hit->pattern, (unsigned long long)hit->start,
            hit->strand);
    return 0;
}

static wfagpu_status find_patterns(wfagpu_device *device, wfagpu_error *error) {
    const wfagpu_pattern patterns[] = {{"GAYT", 4}, {"TGTA", 4}};
    wfagpu_search_options options = WFAGPU_SEARCH_OPTIONS_DEFAULT;
    wfagpu_matcher *matcher = NULL;
    options.alphabet = WFAGPU_NUCLEOTIDES;
    wfagpu_status status = wfagpu_matcher_open(device, &options, patterns, 2, &matcher, error);
    if (status == WFAGPU_OK) status = wfagpu_search(matcher, "GATTACA", 7, print_hit, stdout, error);
    wfagpu_matcher_close(matcher);
    return status;
}

int main(void) {
    wfagpu_device *device = NULL;
    wfagpu_error error;
    wfagpu_status status = wfagpu_device_open(WFAGPU_DEVICE_AUTO, &device, &error);
    if (status == WFAGPU_OK) status = align_pairs(device, &error);
    if (status == WFAGPU_OK) status = find_patterns(device, &error);
    if (status != WFAGPU_OK) fprintf(stderr, "%s\n", error.message);
    wfagpu_device_close(device);
    return (int)status;
}
