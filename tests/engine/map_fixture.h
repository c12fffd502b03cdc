/* A random reference to plant sequences in, and a mapper for it. Only reads that are explained may hold N. */
#ifndef TESTS_MAP_FIXTURE_H
#define TESTS_MAP_FIXTURE_H

#include "engine/map/map.h"
#include "kernels/core/cigar.h"
#include "tests/unit/check.h"

enum {
    CONTIGS = 3,
    CONTIG_LENGTH = 48000,
    READ_LENGTH = 150, /* of a short read */
    MOST_READS = 256,
    MOST_INTRONS = 32,
    MOST_LETTERS = 1 << 20,
};

typedef struct {
    int contig;
    Interval bases;
    bool reverse;
} PlantedIntron;

/* A test plants what it needs in `contigs`, and then calls index_fixture(). */
typedef struct {
    char contigs[CONTIGS][CONTIG_LENGTH];
    bool alts[CONTIGS];
    PlantedIntron annotated[MOST_INTRONS];
    int annotated_count;
    int64_t starts[CONTIGS]; /* of the contigs, in the packed reference */
    MapWorker worker;
} Fixture;

/* Returns the process's one fixture, with random contigs. */
Fixture *draw_fixture(void);
void annotate_intron(Fixture *fixture, int contig, Interval bases, bool reverse);
void index_fixture(Fixture *fixture);

/* Replaces the default settings of an indexed fixture. */
void use_options(Fixture *fixture, MapOptions options);

/* A random number, with both limits included. */
int32_t random_between(int32_t least, int32_t most);
void draw_bases(char *letters, int32_t length);
void copy_strand(char *to, const char *from, int32_t length, bool reverse);
char another_base(char base);

/* Changes `count` bases, spread evenly. It spares the ends, where an aligner would rather clip. */
void plant_mismatches(char *letters, int32_t length, int32_t count);

/* Fills the letters with a tandem repeat in which some seeds have more hits than a read may follow. Returns
 * its length. */
int32_t plant_high_copy_repeat(char *letters);

typedef struct {
    Query queries[MOST_READS];
    char letters[MOST_LETTERS];
    size_t count, size;
} Reads;

/* Adds the letters, or their reverse complement. A read's name is its sequence, whichever batch it is in. */
void add_read(Reads *reads, const char *letters, int32_t length, bool reverse);

/* Makes mates of the last two reads. */
void pair_last_reads(Reads *reads);

/* Maps the reads, and checks every alignment's CIGAR, AS and NM against the letters. */
MappedBatch map_reads(Fixture *fixture, const Reads *reads);

/* Explains an unpaired read. */
Explanation explain_read(Fixture *fixture, const Reads *reads, size_t read);

size_t count_notes(Explanation explanation, NoteKind kind);

/* The note of a kind that has `earlier` such notes before it. It must exist. */
const Note *note_of(Explanation explanation, NoteKind kind, size_t earlier);

/* The read's next alignment, or NULL. */
const Mapping *next_mapping(MappedBatch mapped, const Mapping *mapping);

/* Checks that the alignment has exactly one gap of at least `least` bases, that the gap is `op`, and that it
 * starts near `position` of the contig. Where equally good gaps are put does not matter. */
void check_only_gap(MappedBatch mapped, const Mapping *mapping, int32_t least, uint32_t op, int32_t position);

/* A team for calling a kernel's function on the host. All such teams share their scratch memory. */
Team one_lane_team(void);

#endif
