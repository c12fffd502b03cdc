# shellcheck shell=bash
# The settings of bench/run and bench/same-output. The environment overrides each.

on_path() { for peer; do if command -v "$peer" >/dev/null; then echo "$peer"; fi; done; }
MAPPERS=(bwa minibwa strobealign minimap2)
KNOWN_PEERS=("${MAPPERS[@]}" STAR umi_tools wfa.affine.gpu align_benchmark hyperscan-count) # WFA-GPU, WFA2-lib, and from peers/
KNOWN_HARD_ROWS=(tandem-{pairs,hifi,ont} vntr-hifi satellite-{pairs,hifi,ont} array-{pairs,hifi} constructs-hifi
    segdup-{pairs,hifi,ont} n-{pairs,hifi,ont} inversion-{hifi,ont} mobile-{hifi,ont} paralog-{hifi,ont}
    concatemer{100,1000}-hifi absent-{pairs,single})
KNOWN_SPLICED_ROWS=(pairs{50,100,150}-{0.5,3} cdna-{1,7})

: "${BUILD:=build}"                              # holds wfagpu and the tools of this folder
: "${BENCH_DIR:=$BUILD/bench}"                   # workloads are made here once; logs are kept here
: "${PEERS=$(on_path "${KNOWN_PEERS[@]}")}"      # the programs to compare with; may be empty
: "${REAL_DIR:=}"                                # the absolute path of the real reads that docs/performance.md lists
: "${SEED:=1}" "${THREADS:=$(nproc)}" "${DEVICE:=auto}"
: "${STEP_SECONDS:=1800}"                        # any one program is stopped after this long

# Counts of reads include both mates.
: "${ROWS:=chrX-150 chrX-100-single chrX-50 pf-150 dwgsim bee}"
: "${HARD_ROWS:=${KNOWN_HARD_ROWS[*]}}"
: "${ACCURACY_READS:=2000000}" "${DWGSIM_READS:=500000}"
: "${PADDED_BASES:=3100000000}"                  # padding takes 8 GB; 0 drops the column "as for a human genome"
: "${VARIANT_START:=20000000}" "${VARIANT_BASES:=3000000}"
: "${BIG_CONTIGS:=22}"                           # each contig of big is twice as long as chrX
: "${SPEED_READS:=40000000}" "${WRITE_ROUNDS:=3}"
: "${PEER_READS:=$((2 * (SPEED_READS / 10)))}"   # the peers map only so many of SPEED_READS; same-output maps as many
: "${CPU_READS:=400000}" "${FOREIGN_READS:=60000}" "${DUPLICATE_READS:=400000}"

: "${HIFI_READS:=60000}" "${ONT_READS:=30000}"
: "${LONG_PEER_PERCENT:=20}"                     # minimap2 maps only this share of the long reads
: "${LONG_ACCURACY_READS:=20000}" "${CLR_READS:=2000}"

: "${SPLICED_ROWS:=${KNOWN_SPLICED_ROWS[*]}}" "${SPLICED_ANNOTATIONS:=full none partial}"
: "${SPLICED_MAPPERS:=wfagpu STAR minimap2}"     # leave wfagpu out to run the peers alone
: "${SPLICED_READS:=40000}" "${CDNA_READS:=1500}"

: "${ASSAYS:=bisulfite ancient mirna assembly}"
: "${BISULFITE_READS:=400000}" "${ANCIENT_READS:=200000}" "${ASSEMBLY_BASES:=60000000}"

: "${PANEL_MOLECULES:=20000}" "${CROWDED_UMIS:=100000}"
: "${HOST_READS:=60000}" "${HOST_LONG_READS:=300}" # of each species and kind of read

: "${PAIR_COUNTS:=8000000 2400000 360000 48000}" # a count for each kind of pair; 15 GB in all
: "${HUGE_PAIR_LENGTH:=1000000}"

: "${TEXT_JOINS:=100}"                           # text is a dictionary of 40 MB, joined so many times
: "${TEXT_NAMED:=11}" "${BIG_NAMED:=13}"         # how often one search names text, and big
: "${KMER_COUNTS:=1000 100000 1000000}" "${READ_KMERS:=100000}" "${GUIDES:=1000}"
: "${HYPERSCAN_BYTES:=1500000000}"               # Hyperscan scans only so much of big, once
: "${LINE_JOINS:=7}"                             # the long line repeats those bytes of big so many times
: "${NESTED_MIB:=10 20}" "${DENSE_MIB:=50 100}"  # the lengths of the runs of A in the worst cases

: "${BARCODED_READS:=10000}" "${BARCODED_JOINS:=200}" # the reads are repeated so many times for their rate
: "${SASSY_BYTES:=20000000}"                     # Sassy searches only so much of big

: "${ROUNDS:=3}"                                 # same-output runs each build so often, and keeps its best time
: "${CASES:=.}"                                  # same-output runs the cases whose names match this pattern
