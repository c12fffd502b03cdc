/* Notes of the kernels' decisions, from which a read's mapping can be explained. They are taken only in a
 * batch that has room for them, which holds one read or one pair. */
#ifndef KERNELS_MAP_NOTES_H
#define KERNELS_MAP_NOTES_H

#include "kernels/map/alignment.h"

typedef enum {
    NOTE_SEED,
    NOTE_FILTER,
    NOTE_SEEDING,
    NOTE_UNGAPPED,
    NOTE_EXTENSION,
    NOTE_RESCUE,
    NOTE_SUBSEQUENCE,
    NOTE_LONG_CHAIN,
    NOTE_CANDIDATE,
    NOTE_MAPQ,
    NOTE_TOO_WEAK,
    NOTE_CAP,
} NoteKind;

/* A seed that has hits in the index. */
typedef struct {
    int32_t position;
    bool reverse;
    uint32_t full_hits, partial_hits, followed;
} SeedNote;

/* The pigeonhole filter's verdict. */
typedef struct {
    int32_t best_loss, unseen_loss;
    bool settled;
} FilterNote;

/* The search with every seed. */
typedef struct {
    int32_t occurrence_cap, hits, repetitive_fraction;
} SeedingNote;

/* What became of a short read's chain. */
typedef struct {
    int32_t chain_score;
    bool ran_wfa;
    Candidate result;
} ExtensionNote;

typedef struct {
    Interval region;
    bool reverse;
    int32_t found; /* ungapped extensions */
} RescueNote;

typedef struct {
    int32_t start, end, ungapped, repetitive_fraction;
} SubsequenceNote;

/* A long read's chain that is kept for alignment. */
typedef struct {
    Interval span;
    bool reverse, suboptimal;
    int32_t start, end, nodes, score, rare_score, best_dropped;
} LongChainNote;

typedef struct {
    int32_t number;
    Candidate candidate;
    int32_t whole_read_score;
    int32_t pair_score; /* in units of 1 / POINT */
} CandidateNote;

/* What a MAPQ is made from. */
typedef struct {
    int32_t candidate;
    Role role;
    int32_t lead;       /* over the best suboptimal alignment, or over chance, in units of 1 / POINT */
    int32_t suboptimal; /* how many are about as good as that one */
    int32_t excess_loss, repetitive_fraction; /* for a short read */
    int32_t limit;                            /* for a long read, as in LongAlignment */
    int32_t mapq;
} MapqNote;

typedef enum {
    CAP_SEED_HITS,
    CAP_UNGAPPED,
    CAP_GAPPED,
    CAP_RESCUES,
    CAP_CANDIDATES,
    CAP_LONG_CHAINS,
    CAP_SUBOPTIMAL_CHAINS,
    CAP_SECONDARIES,
    CAP_PIECES,
    CAP_WEAK_PAIR_MAPQ,
    CAPS
} Cap;

typedef struct {
    Cap cap;
    int32_t limit;
} CapNote;

typedef struct {
    NoteKind kind;
    bool of_second_mate;
    union {
        SeedNote seed;
        FilterNote filter;
        SeedingNote seeding;
        Ungapped ungapped;
        ExtensionNote extension;
        RescueNote rescue;
        SubsequenceNote subsequence;
        LongChainNote long_chain;
        CandidateNote candidate;
        MapqNote mapq;
        int32_t min_score; /* that a primary which is too weak falls short of */
        CapNote cap;
    };
} Note;
DEFINE_SPAN(Note, Note);

/* Empty for an ordinary batch. */
typedef struct {
    NoteSpan notes;
    U32Span count; /* one number, which goes on counting once the notes are full */
} Notebook;

/* Only the leading lane takes notes, so each read's notes come in the order of its steps. */
KERNEL_FUNCTION bool takes_notes(Team team, const Notebook *book) {
    return book->notes.length > 0 && team_leads(team);
}

/* Returns the note to fill in. Once the book is full that is the last one again, and the host starts over. */
KERNEL_FUNCTION Note *new_note(const Notebook *book, const Read *read, NoteKind kind) {
    Note *note = &AT(book->notes, min64(atomic_add(&AT(book->count, 0), 1), (int64_t)book->notes.length - 1));
    note->kind = kind;
    note->of_second_mate = read->mate < 0;
    return note;
}

KERNEL_FUNCTION void note_cap_if(bool reached, Team team, const Notebook *book, const Read *read, Cap cap,
                                 int32_t limit) {
    if (takes_notes(team, book) && reached) new_note(book, read, NOTE_CAP)->cap = (CapNote){cap, limit};
}

#endif
