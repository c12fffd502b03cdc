/* wfagpu: read mapping, exact alignment of pairs of sequences, and search for many patterns, on a GPU or the
 * CPU.
 *
 * Build with `pkg-config --cflags --libs wfagpu`. Nothing here prints or exits. */
#ifndef WFAGPU_H
#define WFAGPU_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define WFAGPU_VERSION "0.2.0"

/* Errors */

typedef enum {
    WFAGPU_OK = 0,
    WFAGPU_BAD_INPUT = 2,
    WFAGPU_SYSTEM_ERROR = 3 /* out of memory, no such device, or a device fault */
} wfagpu_status;

/* A call that fails leaves NULL for the object that it would have made, and every function accepts that NULL.
 * One that returns a status then returns WFAGPU_BAD_INPUT, as it does for any other NULL in place of needed
 * data. */

/* Filled in when a call fails. Every function accepts NULL instead of a pointer to one. */
typedef struct {
    char message[512];
} wfagpu_error;

/* Devices. Any number of threads may use one device at once, and several threads are needed to fill a GPU
 * with short pairs. Results are the same on every device. */

typedef struct wfagpu_device wfagpu_device;

enum {
    WFAGPU_DEVICE_CPU = -1, /* works on the calling threads */
    WFAGPU_DEVICE_AUTO = -2 /* GPU 0, or else the CPU */
};

/* `number` is a GPU's number, from 0, or one of the two constants above. On failure `*device` is NULL. */
wfagpu_status wfagpu_device_open(int number, wfagpu_device **device, wfagpu_error *error);
const char *wfagpu_device_name(const wfagpu_device *device); /* "no device" for NULL */
void wfagpu_device_close(wfagpu_device *device);

/* Mapping */

/* Start from WFAGPU_MAP_OPTIONS_DEFAULT. */
typedef struct {
    uint32_t size;   /* of this struct, so that later versions can add to it */
    char preset[16]; /* a name that `wfagpu align -x` takes */
    /* The most secondary alignments for a read, up to 255. 0 gives the command's default: for DNA those of
     * XA, which has none if there are over five; with a splice preset, up to ten that tie. */
    int32_t secondaries;
    int32_t eqx;     /* if not 0, CIGARs have = and X in place of M */
    int32_t threads; /* that read and index the reference, from 1 to 1,024 */
} wfagpu_map_options;

#define WFAGPU_MAP_OPTIONS_DEFAULT \
    { sizeof(wfagpu_map_options), "auto", 0, 0, 4 }

typedef struct {
    const char *name;  /* ends in NUL */
    const char *bases; /* IUPAC codes in either case */
    size_t length;
} wfagpu_contig;

/* A reference, indexed on a device. Any number of threads may map to it at once. */
typedef struct wfagpu_reference wfagpu_reference;

/* Reads FASTA, plain or compressed, or the sequences of minimap2's .mmi file. The path "-" is standard input.
 * Contigs without bases are left out. Close the reference before its device. */
wfagpu_status wfagpu_reference_open(wfagpu_device *device, const wfagpu_map_options *options,
                                    const char *path, wfagpu_reference **reference, wfagpu_error *error);

/* The same, from memory. Each contig needs bases; its name is only kept. They may be freed once this returns.
 */
wfagpu_status wfagpu_reference_from_contigs(wfagpu_device *device, const wfagpu_map_options *options,
                                            const wfagpu_contig *contigs, size_t count,
                                            wfagpu_reference **reference, wfagpu_error *error);

/* Returns a contig's name and length, without its bases; or NULL past the last contig. */
const wfagpu_contig *wfagpu_reference_contig(const wfagpu_reference *reference, size_t index);
void wfagpu_reference_close(wfagpu_reference *reference);

/* No text needs to end in NUL. */
typedef struct {
    const char *name; /* as SAM's QNAME, or empty; it decides between equally good loci */
    size_t name_length;
    const char *bases;
    /* Phred + 33 for each base, or NULL. They are read only for a long read, and tell how far it may differ.
     * Without them, noisy reads need their own preset. */
    const char *qualities;
    size_t length;
} wfagpu_read;

/* Single reads, or pairs. */
typedef struct {
    const wfagpu_read *reads;
    const wfagpu_read *mates; /* the mate of each read, whatever its name; or NULL */
    size_t count;
} wfagpu_batch;

/* Inserts are negative if the mates face outwards. The splice presets take no account of them. */
typedef struct {
    int32_t mean, std_dev;
    int32_t low, high; /* the range of a proper pair: from 1 up, or else up to 0 */
    int32_t estimated; /* set to 0 if too few pairs mapped to tell, and else to 1; wfagpu_map() ignores it */
} wfagpu_insert_size;

/* Estimates the size from the first 8,192 pairs, as the command does. If too few map, it gives a wide range.
 */
wfagpu_status wfagpu_insert_size_estimate(const wfagpu_reference *reference, const wfagpu_batch *batch,
                                          wfagpu_insert_size *size, wfagpu_error *error);

typedef enum { WFAGPU_PRIMARY, WFAGPU_SUPPLEMENTARY, WFAGPU_SECONDARY } wfagpu_role;

/* One alignment of a read. Later versions may add to the end of this struct. */
typedef struct wfagpu_mapping {
    const struct wfagpu_mapping *next; /* of the same read, or NULL */
    wfagpu_role role;
    uint32_t contig;
    int32_t start, end;           /* on the contig: from 0, the end excluded */
    int32_t read_start, read_end; /* on the read as it was given, whatever the strand */
    int32_t score, edit_distance; /* SAM's AS and NM */
    uint8_t mapq;
    uint8_t proper_pair;    /* 1 if the read's primary alignment and its mate's make one, else 0 */
    char strand;            /* '+' or '-' */
    char transcript_strand; /* on the contig, by the introns: '+', '-', or '.' if they do not tell */
    const uint32_t *cigar;  /* as in BAM: length << 4 | index into "MIDNSHP=X"; clips are soft */
    size_t cigar_length;
} wfagpu_mapping;

typedef struct wfagpu_mappings wfagpu_mappings;

/* Maps every read, or fails and sets `*mappings` to NULL. With NULL for `insert_size`, it is estimated from
 * this batch; otherwise a read's result does not depend on the others. The caller frees the mappings, which
 * stay valid after the reads are freed and the reference is closed. */
wfagpu_status wfagpu_map(const wfagpu_reference *reference, const wfagpu_batch *batch,
                         const wfagpu_insert_size *insert_size, wfagpu_mappings **mappings,
                         wfagpu_error *error);

/* Returns the primary alignment of read `index`, or of its mate if `of_mate` is not 0. Returns NULL if that
 * is unmapped, or was not in the batch. */
const wfagpu_mapping *wfagpu_mappings_at(const wfagpu_mappings *mappings, size_t index, int of_mate);
void wfagpu_mappings_free(wfagpu_mappings *mappings);

/* Pairs */

/* An alignment's score is match_reward * matches - penalty. */
typedef enum {
    WFAGPU_GLOBAL,  /* both sequences whole, at the least penalty */
    WFAGPU_INFIX,   /* the whole query, anywhere in the target, at the least penalty */
    WFAGPU_OVERLAP, /* from either sequence's start to either one's end, at the highest score */
    WFAGPU_EXTEND   /* from both starts to wherever the score is highest */
} wfagpu_mode;

/* How a GPU starts the steps that need all of it: those of a very long or divergent pair, and of a search in
 * which hundreds of patterns may match at one position. A kernel launches them as child grids (CUDA dynamic
 * parallelism), or the host launches them, or one cooperative grid runs them. Results are the same. */
typedef enum { WFAGPU_CHILD_GRIDS, WFAGPU_HOST_LAUNCHES, WFAGPU_COOPERATIVE_GRID } wfagpu_launch;

/* Start from WFAGPU_PAIR_OPTIONS_DEFAULT. Penalties and the reward are at most 1,000. */
typedef struct {
    uint32_t size; /* of this struct, so that later versions can add to it */
    wfagpu_mode mode;
    int32_t mismatch, gap_open, gap_extend; /* a gap of k letters costs gap_open + k * gap_extend */
    int32_t gap_open2, gap_extend2; /* unless gap_extend2 is 0, a second gap cost; the lower applies */
    int32_t match_reward;           /* used by WFAGPU_OVERLAP and WFAGPU_EXTEND */
    int32_t max_penalty; /* a pair with a higher penalty is left unaligned; negative for no limit */
    int32_t band;        /* if not 0, a heuristic: keep only diagonals this near the furthest-reaching one */
    int32_t score_only;  /* if not 0, no CIGAR */
    wfagpu_launch launch;
} wfagpu_pair_options;

#define WFAGPU_PAIR_OPTIONS_DEFAULT \
    { sizeof(wfagpu_pair_options), WFAGPU_GLOBAL, 4, 6, 2, 0, 0, 1, -1, 0, 0, WFAGPU_CHILD_GRIDS }

enum { WFAGPU_MAX_LENGTH = (1 << 28) - 1 };

/* A sequence may hold any bytes. ASCII letters compare without regard to case. Neighbouring pairs that point
 * to the same target share its copy on the device. */
typedef struct {
    const char *target;
    size_t target_length;
    const char *query;
    size_t query_length;
} wfagpu_pair;

/* Later versions may add to the end of this struct and the next. */
typedef struct {
    int64_t penalty; /* -1 if it is over max_penalty; the other fields are then 0 */
    int64_t query_start, query_end, target_start, target_end; /* from 0, ends excluded */
    const uint32_t *cigar; /* as in BAM: length << 4 | index into "MIDNSHP=X"; only =, X, I and D occur */
    size_t cigar_length;
} wfagpu_alignment;

/* How many pairs were finished in each tier: by one warp (narrow), by one block (wide), or spread over the
 * device (huge); and how many child grids the huge tier launched. */
typedef struct {
    uint64_t narrow, wide, huge, child_launches;
} wfagpu_work;

typedef struct wfagpu_results wfagpu_results;

/* Checks the options as wfagpu_pairs_align() would. */
wfagpu_status wfagpu_pair_options_check(const wfagpu_pair_options *options, wfagpu_error *error);

/* Aligns every pair, or fails and sets `*results` to NULL. The caller frees the results, which stay valid
 * after the pairs are freed and the device is closed. */
wfagpu_status wfagpu_pairs_align(wfagpu_device *device, const wfagpu_pair_options *options,
                                 const wfagpu_pair *pairs, size_t count, wfagpu_results **results,
                                 wfagpu_error *error);

/* Returns the alignment of pair `index`, or NULL past the last pair. NULL results have no pairs and no work.
 */
const wfagpu_alignment *wfagpu_results_at(const wfagpu_results *results, size_t index);
const wfagpu_work *wfagpu_results_work(const wfagpu_results *results);
void wfagpu_results_free(wfagpu_results *results);

/* Search */

typedef enum {
    WFAGPU_BYTES,      /* compared as they are */
    WFAGPU_NUCLEOTIDES /* on both strands, ignoring case, with U as T. An IUPAC code in a pattern matches
                        * the bases that it stands for; a code in the text matches only N or itself. */
} wfagpu_alphabet;

/* Start from WFAGPU_SEARCH_OPTIONS_DEFAULT. */
typedef struct {
    uint32_t size; /* of this struct, so that later versions can add to it */
    wfagpu_alphabet alphabet;
    int32_t mismatches;   /* substitutions allowed: fewer than any pattern has letters */
    int32_t ignore_case;  /* if not 0, WFAGPU_BYTES ignores the case of ASCII letters */
    int32_t forward_only; /* if not 0, WFAGPU_NUCLEOTIDES searches only the forward strand */
    int32_t within_lines; /* if not 0, no hit contains a newline; with WFAGPU_NUCLEOTIDES none ever does */
    wfagpu_launch launch;
    char pam[32];       /* nucleotides that must follow each pattern, with no mismatch; or "" */
    int32_t pam_before; /* if not 0, the PAM must come before each pattern instead */
    /* Substitutions, insertions and deletions allowed, in place of `mismatches`. An end is a hit if its least
     * distance is at most this, and no end within as many letters has a lower one. Its start is the latest
     * with that distance. */
    int32_t edits;
    /* With a PAM, a hit may also have one bulge of up to so many letters: of the text, or of the pattern. */
    int32_t dna_bulge, rna_bulge;
    int32_t with_cigars; /* if not 0, each hit has one */
} wfagpu_search_options;

#define WFAGPU_SEARCH_OPTIONS_DEFAULT \
    { sizeof(wfagpu_search_options), WFAGPU_BYTES, 0, 0, 0, 0, WFAGPU_CHILD_GRIDS, "", 0, 0, 0, 0, 0 }

enum { WFAGPU_MAX_PATTERN_LENGTH = 1 << 20, WFAGPU_MAX_PATTERNS = 100000000, WFAGPU_MAX_EDITS = 255 };

typedef struct {
    const char *letters;
    size_t length;
} wfagpu_pattern;

/* Later versions may add to the end of this struct. */
typedef struct {
    uint64_t start, end; /* from 0, the end excluded, the PAM included */
    size_t pattern;      /* the index of the pattern */
    int32_t mismatches;  /* or edits; a bulge does not count */
    char strand;         /* '+' or '-'; with WFAGPU_BYTES, '.' */
    /* As in wfagpu_alignment, with the text as the target, or NULL. For '-' it is of the pattern's reverse
     * complement. It lasts until the handler returns. */
    const uint32_t *cigar;
    size_t cigar_length;
} wfagpu_hit;

/* A handler returns 0 to go on, or anything else to end the search there, with success. It must not call this
 * library on the same device. */
typedef int wfagpu_hit_handler(const wfagpu_hit *hit, void *context);

/* A set of patterns, ready on a device. Any number of threads may search with one matcher at once. */
typedef struct wfagpu_matcher wfagpu_matcher;

/* On failure `*matcher` is NULL. The patterns may be freed once this returns. Close the matcher before its
 * device. */
wfagpu_status wfagpu_matcher_open(wfagpu_device *device, const wfagpu_search_options *options,
                                  const wfagpu_pattern *patterns, size_t count, wfagpu_matcher **matcher,
                                  wfagpu_error *error);
void wfagpu_matcher_close(wfagpu_matcher *matcher);

/* Gives every hit to the handler, overlapping ones too. Hits are ordered by start, then by pattern, then '+'
 * before '-', then by end. */
wfagpu_status wfagpu_search(const wfagpu_matcher *matcher, const char *text, size_t length,
                            wfagpu_hit_handler *handler, void *context, wfagpu_error *error);

/* Adds the number of each pattern's hits to its element of `counts`. */
wfagpu_status wfagpu_search_count(const wfagpu_matcher *matcher, const char *text, size_t length,
                                  uint64_t *counts, wfagpu_error *error);

#ifdef __cplusplus
}
#endif
#endif
