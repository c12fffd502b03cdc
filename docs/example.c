/* cc example.c $(pkg-config --cflags --libs wfagpu) */
#include <stdio.h>
#include <wfagpu.h>

static void print_alignment(const wfagpu_alignment *alignment) {
    printf("penalty %lld, CIGAR ", (long long)alignment->penalty);
    for (size_t i = 0; i < alignment->cigar_length; i++)
        printf("%u%c", alignment->cigar[i] >> 4, "MIDNSHP=X"[alignment->cigar[i] & 15]);
    printf("\n");
}

int main(void) {
    const wfagpu_pair pairs[] = {{"GATTACA", 7, "GATCACA", 7}, {"ACGTTTGCA", 9, "ACGGCA", 6}};
    const wfagpu_pair_options options = WFAGPU_PAIR_OPTIONS_DEFAULT;
    wfagpu_device *device = NULL;
    wfagpu_results *results = NULL;
    wfagpu_error error;

    wfagpu_status status = wfagpu_device_open(WFAGPU_DEVICE_AUTO, &device, &error);
    if (status == WFAGPU_OK) status = wfagpu_pairs_align(device, &options, pairs, 2, &results, &error);
    if (status != WFAGPU_OK) fprintf(stderr, "%s\n", error.message);
    for (size_t i = 0; results && i < 2; i++) print_alignment(wfagpu_results_at(results, i));

    wfagpu_results_free(results);
    wfagpu_device_close(device);
    return (int)status;
}
