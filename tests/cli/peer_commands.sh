# shellcheck shell=bash
# `wfagpu bwa mem` and `wfagpu minimap2`, also through links with those names.

use_easy_reads
L=NC_001416.1

# From here on, bwa, bwa-mem2 and minimap2 are wfagpu.
use_links() {
    local name
    mkdir links
    for name in bwa bwa-mem2 minimap2; do ln -s "$VARIANT/wfagpu" "links/$name"; done
    PATH=$PWD/links:$PATH
}

as_bwa() { "$VARIANT/wfagpu" bwa mem --device "$DEVICE" -t 2 "$@" >out.sam 2>err || { cat err >&2 && false; }; }
as_minimap2() { "$VARIANT/wfagpu" minimap2 --device "$DEVICE" -t 2 "$@" >out.sam 2>err || { cat err >&2 && false; }; }
tag() { grep -v '^@' out.sam | grep -o "$1:.:[^[:space:]]*" | cut -c 6- | xargs; }

# peer_refuses PATTERN COMMAND...
peer_refuses() {
    local status=0
    "$VARIANT/wfagpu" "${@:2}" >out.sam 2>err || status=$?
    grep -Eq -e "$1" err || { echo "no '$1' in: $(cat err)" >&2 && false; }
    equal "$status $(wc -l <err) $(wc -c <out.sam)" "2 1 0"
}

# A mismatch, a deletion of 2 and an insertion of 3, in 400 bases.
edited() { echo "$(bases $L:1001-1160 | sed 's/./T/30')$(bases $L:1163-1300)NNN$(bases $L:1301-1399)"; }

test_bwas_line_in_a_pipeline_needs_only_the_index() {
    local index
    mkdir index
    bwa index -p index/genome.64 lambda.fa 2>/dev/null
    printf 'other\n%s\n' $L >index/genome.64.alt
    paste <(paste - - - - <r1.fq) <(paste - - - - <r2.fq) | sed -n 1,100p | tr '\t' '\n' >both.fq
    expected -p -Y --alt index/genome.64.alt lambda.fa both.fq >expected.sam
    use_links
    bwa mem -K 100000000 -p -v 3 -t 16 -Y index/genome /dev/stdin - <both.fq >out.sam 2>err
    gives_same expected.sam
    grep 'read .* ALT contigs' err | grep -qv 'read 0 ALT contigs'
    equal "$(grep -c 'warning\|ignoring' err) $(grep -o 'ignoring[^,]*' err)" "1 ignoring -K"
    index=$(find -L . -name '*.amb' | sed 's/\.amb$//')
    bwa-mem2 mem -k 19 -w 100 -Yp -c500 "$index" both.fq >out.sam 2>err
    gives_same expected.sam
    equal "$(grep -o 'ignoring[^,]*' err)" "ignoring -c -k -w"
}

test_pipelines_can_read_the_peers_versions() {
    local version
    version=$("$VARIANT/wfagpu" --version | cut -d ' ' -f 2)-wfagpu
    use_links
    equal "$({ bwa || true; } 2>&1 | sed -n 's/^Version: //p') $(bwa-mem2 version) $(minimap2 --version)" "$version $version $version"
    equal "$({ bwa || true; } 2>&1 | tr '\n' ' ' | sed 's/^.*Version: //; s/Contact:.*$//')" "$version "
}

test_bwas_own_letters_are_honoured() {
    fastq twin "$(bases twin1:101-200)" >twin.fq
    as_bwa -h 3,200 ref.fa twin.fq
    equal "$(tag XA | tr -cd ';')" ";;;"
    as_bwa -h 2 ref.fa twin.fq
    equal "$(grep -c XA: out.sam)" 0
    as_bwa -a ref.fa twin.fq
    equal "$(samtools view -f 256 out.sam | cut -f 10 | uniq)" '*'
    as_bwa -a -x ont2d -f other.sam ref.fa twin.fq
    equal "$(grep -v '^@' other.sam | cut -f 2,14 | xargs)" "0 AS:i:200 256 AS:i:200 256 AS:i:200 256 AS:i:200"

    { cat lambda.fa && printf '>copy\n%s\n' "$(bases $L:1301-1400 | sed 's/./N/50')"; } >two.fa
    fastq x "$(bases $L:1001-1100)" >1.fq
    fastq x "$(minus $L:1301-1400 | sed 's/./N/51')" >2.fq
    as_bwa -z 1 two.fa 1.fq 2.fq
    equal "$(columns 3,5)" "$L 60,$L 60,"
    as_bwa -U 1 two.fa 1.fq 2.fq
    (($(columns 5 | cut -d , -f 2) < 10))
}

test_under_bwa_the_least_score_spares_proper_pairs_as_in_bwa() {
    "$BUILD/make-reads" lambda.fa short 100 75 1 1.fq 2.fq
    bwa index lambda.fa 2>/dev/null
    as_bwa -T 100 lambda.fa 1.fq 2.fq
    equal "$(samtools view -c -F 4 out.sam)" "$(bwa mem -T 100 lambda.fa 1.fq 2.fq 2>/dev/null | samtools view -c -F 4)"
    as_bwa -T 100 lambda.fa 1.fq
    equal "$(samtools view -c -F 4 out.sam)" 0
}

test_minimap2s_line_in_a_pipeline_needs_only_the_index() {
    minimap2 -d lambda.mmi lambda.fa 2>/dev/null
    fastq long "$(edited)" >long.fq
    use_links
    minimap2 -t 2 lambda.mmi long.fq -c -o out.txt 2>err
    equal "$(cut -f 1-12 out.txt | xargs)" "long 400 0 400 + $L 48502 1000 1399 396 402 60"
    minimap2 -x map-hifi -t 2 lambda.mmi - -L -a <long.fq 2>err | samtools sort -O sam -o out.sam
    equal "$(columns 4,5) $(grep -c 'warning\|ignoring' err)" "1001 60, 0"
}

test_cs_and_de_equal_minimap2s() {
    local form
    "$BUILD/make-reads" lambda.fa hifi 20 1500 1 long.fq
    fastq edited "$(edited)" >>long.fq
    differences() { grep -v '^@' | grep -oE '(cs:Z|de:f):[^[:space:]]*' | sed -E 's/(de:f:.*\.[0-9]*[1-9])0+$/\1/' | sort; }
    for form in --cs --cs=long '-a --cs --eqx'; do
        # shellcheck disable=SC2086 # several words
        as_minimap2 -x map-hifi $form lambda.fa long.fq
        # shellcheck disable=SC2086
        minimap2 -x map-hifi $form lambda.fa long.fq 2>/dev/null | differences >theirs
        equal "$(differences <out.sam | wc -l)" 42
        (($(differences <out.sam | comm -12 - theirs | wc -l) >= 38)) # an end may be clipped otherwise
    done
}

test_align_writes_de_for_long_reads_and_cs_if_asked() {
    { fastq long "$(edited)" && fastq short "$(minus $L:1001-1100 | sed 's/./N/10')"; } >reads.fq
    align lambda.fa reads.fq
    equal "$(tag de) $(grep -c cs: out.sam)" "0.0075 0"
    align --cs --MD --format paf lambda.fa reads.fq
    equal "$(tag cs | cut -d ' ' -f 2) $(tag MD | cut -d ' ' -f 2)" ":90*$(bases $L:1091-1091 | tr ACGT acgt)n:9 90$(bases $L:1091-1091)9"
}

test_minimap2s_secondaries_follow_its_presets() {
    fastq twin "$(bases twin1:101-600)" >twin.fq
    shown() { as_minimap2 -a "$@" ref.fa twin.fq && awk '!/^@/ { printf "%s:%d ", $2, length($10) }' out.sam; }
    equal "$(shown)" "0:500 256:1 256:1 256:1 "
    equal "$(shown -N 1 --secondary-seq)$(shown -N1 -Y)" "0:500 256:500 0:500 256:500 "
    equal "$(shown --secondary=no)$(shown -N 0)$(shown -x sr)" "0:500 0:500 0:500 "
    equal "$(shown -x sr --secondary yes -N 1)" "0:500 256:1 "
    as_minimap2 -a -o bare.bam ref.fa twin.fq
    equal "$(samtools view -f 256 bare.bam | cut -f 6,10,11 | uniq | xargs -d '\n')" $'500M\t*\t*'
}

test_minimap2s_scores_have_its_meaning() {
    fastq long "$(edited)" >long.fq
    score() { as_minimap2 "$@" lambda.fa long.fq && tag AS; }
    equal "$(score)" $((2 * 396 - 4 - 8 - 10))
    equal "$(score -A 1 -B 3 -O 5,6 -E 3,1)" $((396 - 3 - 8 - 9))
    equal "$(score -x sr) $(score -x sr -A 1)" "$((2 * 396 - 8 - 16 - 18)) $((396 - 8 - 16 - 18))"
    equal "$(score -m 380)/$(as_minimap2 -m 400 lambda.fa long.fq && wc -l <out.sam)" "$(score)/0"
    as_minimap2 -s 800 --paf-no-hit lambda.fa long.fq
    equal "$(xargs <out.sam)" "long 400 0 0 * * 0 0 0 0 0 0"
}

test_the_least_score_holds_where_the_peers_does() {
    fastq x "$(bases $L:1001-1100)" >1.fq
    fastq x "$(minus $L:1301-1400 | sed 's/./N/50')" >2.fq
    as_minimap2 -ax sr -s 200 lambda.fa 1.fq 2.fq
    equal "$(columns 2)" "73,133,"
    fastq short "$(bases $L:1001-1025)" >short.fq
    as_minimap2 -ax sr lambda.fa short.fq
    equal "$(columns 2)" 4,
    as_minimap2 -ax sr -s 20 lambda.fa short.fq
    equal "$(columns 2) $(grep -o 'least score is.*20' err)" "0, least score is 38, not 20"
    fastq long "$(bases $L:1001-1400)" >long.fq
    equal "$(as_bwa -T 400 lambda.fa long.fq && columns 2)$(as_bwa -T 401 lambda.fa long.fq && columns 2)" "0,4,"
}

test_minimap2_knows_alt_contigs_only_from_its_option() {
    { cat lambda.fa && printf '>copy\n%s\n' "$(bases $L:1001-1400)"; } >two.fa
    echo copy >two.fa.alt
    fastq x "$(bases $L:1001-1400)" >x.fq
    equal "$(as_minimap2 -a -N 0 two.fa x.fq && columns 5)$(as_minimap2 -a -N 0 --alt two.fa.alt two.fa x.fq && columns 5)" "0,60,"
}

test_comments_keep_tags_that_would_be_stale_in_bam() {
    fastq $'x\tXB:Z:a\tXM:i:3\tCC:Z:b' "$(bases $L:1001-1100)" >x.fq
    as_bwa -C lambda.fa x.fq
    equal "$(tag XB) $(tag XM) $(tag CC)" "a 3 b"
}

test_only_minimap2_takes_fastq_as_its_target() {
    { fastq a "$(bases $L:1001-1400)" && fastq b "$(bases $L:5001-5400)"; } | gzip >reads.fq.gz
    as_minimap2 -a reads.fq.gz reads.fq.gz
    equal "$(columns 1,3,4,6)" "a a 1 400M,b b 1 400M,"
    peer_refuses 'this is FASTQ, not FASTA' bwa mem --quiet reads.fq.gz lambda.fa
    fastq protein MKLE >bad.fq
    peer_refuses "^wfagpu: bad.fq: record 1: the sequence has 'L'" minimap2 --quiet bad.fq reads.fq.gz
    peer_refuses '^wfagpu: /dev/fd/[0-9]*: record 1: the file ends inside' minimap2 --quiet <(head -n 2 bad.fq) reads.fq.gz
}

test_minimap2_pairs_its_queries_only_under_sr() {
    fastq x "$(bases $L:1001-1100)" >1.fq
    fastq x "$(minus $L:1301-1400)" >2.fq
    fastq x "$(bases $L:1001-1100 | rev)" >nowhere.fq
    flags() { as_minimap2 -a "$@" && columns 2; }
    equal "$(flags -x sr lambda.fa 1.fq 2.fq) $(flags -x sr lambda.fa <(cat 1.fq 2.fq))" "99,147, 99,147,"
    equal "$(flags -x sr lambda.fa <(sed 1s/x/x_1/ 1.fq && sed 1s/x/x_2/ 2.fq))$(columns 1)" "0,16,x_1,x_2,"
    equal "$(flags -x sr lambda.fa <(sed 1s,x,x/1, 1.fq && sed 1s,x,x/2, 2.fq))" "99,147,"
    equal "$(flags -x sr lambda.fa 1.fq) $(grep -c warning err)" "0, 0"
    equal "$(flags -R '@RG\tID:a' lambda.fa 1.fq 2.fq nowhere.fq) $(tag RG)" "0,16,4, a a a"
    equal "$(flags -x sr -Q --sam-hit-only lambda.fa 1.fq nowhere.fq) $(columns 11)" "73, *,"
}

test_what_the_peers_do_and_wfagpu_does_not_is_refused_by_name() {
    local preset
    for preset in lr:hqae ava-ont; do peer_refuses "$preset is refused" minimap2 -x $preset ref.fa r1.fq; done
    peer_refuses 'without -a the output is PAF' minimap2 -o out.bam ref.fa r1.fq
    peer_refuses '-d is refused: no index' minimap2 -d ref.mmi ref.fa
    peer_refuses '--for-only is refused' minimap2 --for-only ref.fa r1.fq
    peer_refuses 'no option -5' minimap2 -5 ref.fa r1.fq
    peer_refuses 'one or two files' minimap2 -x sr ref.fa r1.fq r1.fq r2.fq
    peer_refuses '-V is refused' bwa mem -V ref.fa r1.fq
    peer_refuses 'intractg is refused' bwa mem -x intractg ref.fa r1.fq
    peer_refuses "only mem, not 'index'" bwa index ref.fa
}

# Both the manual and --help must know every option that the peer's own help has.
test_every_option_of_the_peers_is_honoured_ignored_or_refused() {
    local peer option ours
    for peer in 'bwa mem' minimap2; do
        # shellcheck disable=SC2086 # two words
        { "$VARIANT/wfagpu" $peer --help | sed '/^Examples/,$d' && echo --alt --eqx; } >help
        sed -n "/^## $peer/,/^## /p" "$TESTS/../docs/peers.md" >manual
        for option in $({ $peer || true; } 2>&1 | grep -oE '^ +--?[[:alnum:]][-[:alnum:]]*'); do
            grep -Eq -e "$option\b" help || { echo "$peer's $option is not in --help" && false; }
        done
        ours=$(sed -n '/^Options/,$p' help | grep -E '^ {2,6}-' | sed -E 's/^ *((-[^ ]* ?)*).*/\1/; s/[,[]/ /g; s/=[^ ]*//')
        for option in $ours; do
            [[ $option == --* && $(grep -c -e "., $option" help) == 1 ]] ||
                grep -Eq -e "\`${option}[\` =[]" manual || { echo "$peer's $option is not in the manual" && false; }
        done
    done
}
