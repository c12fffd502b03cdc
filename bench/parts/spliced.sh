# shellcheck shell=bash
# Accuracy on RNA reads, simulated from the real genes of chr20 and chrX: each of SPLICED_ROWS with each of
# SPLICED_ANNOTATIONS. The peer is STAR for pairs and minimap2 for long cDNA. This part needs no GPU.
# spliced/judge_splicing.py defines the columns.
#
# The folder SPLICED keeps the annotations, STAR's indexes with them, each row's reads and truth, and each mapper's
# READS.ANNOTATION.MAPPER.sam and .verdicts. Of the SAM files, only wfagpu's are made again.

SPLICED=spliced-seed$SEED
SPLICED_REFERENCE=chr20X.fa
STAR_PREFIX_BASES=12 # STAR's manual asks for log2(the reference's length) / 2 - 1
LEAST_LONG_PERCENT=99 # of minimap2's right junctions

make_annotations() {
    [[ ! -e $SPLICED/genes ]] || return 0
    real_data grch37-genes.txt
    limited "$HERE/spliced/make_annotations.py" "$SPLICED_REFERENCE" grch37-genes.txt "$SEED" "$SCRATCH/genes"
    mv "$SCRATCH/genes" "$SPLICED"
}

# make_rna_reads ROW COUNT NAME: the first reads are moved last, so a row that has them is whole.
make_rna_reads() {
    [[ ! -e $3_1.fq ]] || return 0
    say "making the reads $3"
    limited "$HERE/spliced/make_rna_reads.py" "$SPLICED_REFERENCE" "$SPLICED/genes/full.bed" "$1" "$2" "$SEED" "$SCRATCH/$3"
    [[ ! -e $SCRATCH/$3_2.fq ]] || mv "$SCRATCH/$3_2.fq" "$SPLICED"
    mv "$SCRATCH/$3"{.truth,_1.fq} "$SPLICED"
}

# star_index ANNOTATION: prints the index's folder, and makes it if need be. Suffixes are sorted only once: a run
# without reads inserts an annotation's junctions, and saves the result.
star_index() {
    local index plain folder
    index=$SPLICED_REFERENCE.STAR-$(STAR --version)
    [[ $1 == none ]] || index=$SPLICED/$1.$index
    if [[ ! -d $index ]]; then
        say "making $index"
        folder=$(mktemp -d -p "$SCRATCH")
        local command=(STAR --runThreadN "$THREADS" --outFileNamePrefix "$folder/")
        if [[ $1 == none ]]; then
            logged STAR-index "${command[@]}" --runMode genomeGenerate --genomeDir "$folder" \
                --genomeFastaFiles "$SPLICED_REFERENCE" --genomeSAindexNbases "$STAR_PREFIX_BASES" >&2
            mv "$folder" "$index"
        else
            plain=$(star_index none)
            logged "STAR-index-$1" "${command[@]}" --genomeDir "$plain" --readFilesIn /dev/null \
                --sjdbGTFfile "$SPLICED/genes/$1.gtf" --sjdbInsertSave All >&2
            mv "$folder/_STARgenome" "$index"
        fi
    fi
    echo "$index"
}

# map_with_star STEP READS ANNOTATION: prints SAM. The options change only what is written, and where.
map_with_star() {
    local index folder
    index=$(star_index "$3")
    folder=$(mktemp -d -p "$SCRATCH")
    logged "$1" STAR --runThreadN "$THREADS" --genomeDir "$index" --readFilesIn "$2"_[12].fq \
        --outFileNamePrefix "$folder/" --outStd SAM --outSAMunmapped Within
}

# map_rna MAPPER ROW READS ANNOTATION: prints SAM.
# shellcheck disable=SC2034 # `map` reads the options
map_rna() {
    local step=spliced-$2-$4-$1 preset MINIMAP2_PRESET MAP_OPTIONS=()
    case $2 in
    pairs*) preset=splice:sr ;;
    cdna-1) preset=splice:hq ;;
    *) preset=splice ;;
    esac
    case $1 in
    STAR) map_with_star "$step" "$3" "$4" ;;
    minimap2)
        MINIMAP2_PRESET=$preset
        [[ $4 == none ]] || MAP_OPTIONS=(--junc-bed "$SPLICED/genes/$4.bed")
        map minimap2 "$step" "$SPLICED_REFERENCE" "$3" -
        ;;
    *)
        MAP_OPTIONS=(-x "$preset")
        [[ $4 == none ]] || MAP_OPTIONS+=(--annotation "$SPLICED/genes/$4.gtf")
        if [[ $1 == wfagpu ]]; then
            map wfagpu "$step" "$SPLICED_REFERENCE" "$3" -
        else
            padded "$SPLICED_REFERENCE" | map wfagpu "$step" - "$3" -
        fi
        ;;
    esac
}

# judged_rna MAPPER ROW READS ANNOTATION: prints the judge's values, without their keys.
judged_rna() {
    local result=$3.$4.$1
    if [[ $1 == wfagpu* ]]; then rm -f "$result".{sam,verdicts}; else result+=-$(title "$1" | cut -d ' ' -f 2); fi
    cached "$result.sam" map_rna "$@"
    limited "$HERE/spliced/judge_splicing.py" --verdicts "$result.verdicts" "$3.truth" "$result.sam" | sed 's/[^ ]*=//g'
}

# as_good_as PEER VALUES PEER_VALUES: prints yes, or the columns in which VALUES fall short.
as_good_as() {
    awk -v peer="$1" -v values="$3" -v least="$LEAST_LONG_PERCENT" '{
        split(values, theirs)
        if (peer == "STAR") short = ($3 < theirs[3] ? ", F1" : "") ($4 < theirs[4] ? ", bases" : "") ($5 > theirs[5] ? ", pseudogene" : "")
        else short = (100 * $6 < least * theirs[6] ? ", right" : "") ($7 > theirs[7] ? ", false" : "")
        print short ? "no:" substr(short, 2) : "yes"
    }' <<<"$2"
}

is_picked() { [[ " $SPLICED_MAPPERS " == *" $1 "* ]]; }

# spliced_row ROW ANNOTATION: prints a line for the peer, and one for each run of wfagpu.
spliced_row() {
    local peer=STAR count=$SPLICED_READS reads mapper values peer_values='' cells verdict=''
    [[ $1 == pairs* ]] || peer=minimap2 count=$CDNA_READS
    reads=$SPLICED/$1-$count
    make_rna_reads "$1" "$count" "$reads"
    if is_picked "$peer" && is_peer "$peer"; then
        peer_values=$(judged_rna "$peer" "$1" "$reads" "$2")
        read -ra cells <<<"$peer_values"
        row "$1" "$2" "$(title "$peer")" "${cells[@]}" ''
    fi
    is_picked wfagpu || return 0
    for mapper in wfagpu wfagpu-padded; do
        [[ $mapper == wfagpu ]] || ((PADDED_BASES > 0)) || continue
        values=$(judged_rna "$mapper" "$1" "$reads" "$2")
        [[ -z $peer_values ]] || verdict=$(as_good_as "$peer" "$values" "$peer_values")
        read -ra cells <<<"$values"
        row "$1" "$2" "${mapper/-padded/, as for a human genome}" "${cells[@]}" "$verdict"
    done
}

# all_among SETTING CHOICE...: fails if the setting has a word that is not a choice.
all_among() {
    local word
    for word in ${!1}; do [[ " ${*:2} " == *" $word "* ]] || die "$1 may name ${*:2}, not $word"; done
}

spliced_part() {
    local id annotation
    need python3
    all_among SPLICED_ROWS "${KNOWN_SPLICED_ROWS[@]}"
    all_among SPLICED_ANNOTATIONS full none partial
    all_among SPLICED_MAPPERS wfagpu STAR minimap2
    mkdir -p "$SPLICED" "$SCRATCH/$SPLICED"
    real_data chr20.fa
    real_data chrX.fa
    cached "$SPLICED_REFERENCE" awk 1 chr20.fa chrX.fa
    make_annotations

    heading "Spliced reads"
    printf '\n%s\n' "A row's name ends in its error rate in percent. It has $SPLICED_READS reads in pairs, or $CDNA_READS of cDNA." \
        "The partial annotation lacks a fifth of the transcripts."
    table Row Annotation Mapper "Junction precision" Recall F1 "Bases right" "On a pseudogene" "Right junctions" \
        "False junctions" Unmapped "As good as the peer"
    for id in $SPLICED_ROWS; do
        for annotation in $SPLICED_ANNOTATIONS; do spliced_row "$id" "$annotation"; done
    done
    printf '\n%s\n' "As good as STAR: F1 and bases no lower, and no more reads on a pseudogene." \
        "As good as minimap2: $LEAST_LONG_PERCENT% as many right junctions, and no more false ones."
    say "each read's verdict is in $PWD/$SPLICED/*.verdicts, beside the SAM"
}
