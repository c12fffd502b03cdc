# shellcheck shell=bash
# The manual's commands, as they stand on its pages; its links; and its chart.
# shellcheck disable=SC2016 # the backticks are Markdown's

L=NC_001416.1
ROOT=$TESTS/..
MAPPED=5982 # of the 6,002 reads in r1.fq.gz and r2.fq.gz

# Lambda's bases 13745 to 15084 start with GT and end with AG, so they serve as an intron. One pair crosses it.
rna_files() {
    printf 'lambda\tx\texon\t%s\t%s\t.\t+\t.\tgene_id "g"; transcript_id "t";\n' 13245 13744 15085 15584 >genes.gtf
    fastq cdna "$(bases $L:13245-13744)$(bases $L:15085-15584)" >cdna.fq
    fastq spliced "$(bases $L:13685-13744)$(bases $L:15085-15174)" >>1.fq
    fastq spliced "$(minus $L:15201-15350)" >>2.fq
}

# with_umis FASTQ: prints three copies of the first read, of which two are of one molecule.
with_umis() {
    local name
    for name in a:AAAAAAAA b:AAAAAAAA c:CCCCCCCC; do echo "@$name" && sed -n 2,4p "$1"; done
}

assay_files() {
    head -n 40 1.fq | sed 2~4y/C/T/ >bs1.fq
    head -n 40 2.fq | sed 2~4y/G/A/ >bs2.fq
    with_umis 1.fq >umi1.fq
    with_umis 2.fq >umi2.fq
    fastq damaged "$(bases $L:1001-1030 | sed s/C/T/)" >merged.fq
    fastq mirna "$(bases $L:1101-1122)" >trimmed.fq
    ln -s amplicon.fa hairpin.fa
    ln -s queries.fa contigs.fa
}

# Writes the files that the commands name. The reference differs from the reads in one base, and ten pairs are random.
example_files() {
    "$BUILD/make-reads" lambda.fa short 3000 150 1 1.fq 2.fq
    "$BUILD/make-reads" lambda.fa ont 10 3000 1 long.fq
    rna_files
    assay_files
    { echo '>lambda' && bases $L:1-20000 && bases $L:20001-20001 | tr ACGT CGTA && bases $L:20002-48502 && echo; } >changed.fa
    printf '>amplicon\n%s\n' "$(bases $L:1001-1400)" | tee amplicon.fa >targets.fa
    printf '>query\n%s\n' "$(bases $L:1001-1200)$(bases $L:1204-1400)" >queries.fa
    printf '>forward\n%s\n>reverse\n%s\n' "$(bases $L:1001-1020)" "$(minus $L:1381-1400)" >primers.fa
    bases $L:1-2000 | grep -Eo '.{21}GG' | sed -n '1s/...$//p' >guides.txt
    rm ref.fa ref.fa.fai
    mv changed.fa ref.fa
    cp lambda.fa genome.fa
    head -n 400 1.fq >reads.fq
    paste <(paste - - - - <1.fq) <(paste - - - - <2.fq) | tr '\t' '\n' >interleaved.fq
    samtools import -r ID:a -o unaligned.bam 1.fq 2.fq
    gzip -k ref.fa long.fq
    gzip -c 1.fq | tee lane1_R1.fq.gz lane2_R1.fq.gz >r1.fq.gz
    gzip -c 2.fq | tee lane1_R2.fq.gz lane2_R2.fq.gz >r2.fq.gz
    echo wavefront >words.txt
    printf 'a diagonal\na wavefront\n' >book.txt
}

# The program is built already, and `make deps test` is what runs this.
make() {
    [[ $* != 'deps test' ]] || return 0
    ln -sf "$BUILD/wfagpu" .
    MAKEFLAGS='' command make -s -C "$ROOT" -o all BUILD="$PWD" "$@" >make.log
}

# run_page FILE: runs the page's sh blocks, and the wfagpu commands in its tables' Command column.
run_page() {
    sed -n '/^```sh$/,/^```$/{/^```/d;p}; /^|.*| Command |/,/^$/s/^|[^|]*| `\(wfagpu [^`]*\)`.*/\1/p' "$ROOT/$1" >page.sh
    # shellcheck source=/dev/null
    PATH=$BUILD:$PATH source page.sh
}

count() { samtools view -c -T ref.fa "$@"; }
all_mapped() {
    local file
    for file; do equal "$file $(count -F 0x904 "$file")" "$file $MAPPED"; done
}

# records FILE COLUMNS [NAME]: prints those columns of its records, or of one read's, on one line.
records() { samtools view "$1" | grep "^${3:-}" | cut -f "$2" | xargs; }

check_rna() {
    equal "$(records rna.bam 4,6 spliced)" "13685 60M1340N90M 15201 150M"
    (($(awk '$1 == "g" { print $2 }' "$1") > 50))
}
check_junction() { equal "$(awk '$6 == 1 { print $2, $3, $7 }' SJ.out.tab)" "13745 15084 1"; }
check_cdna() { equal "$(records cdna.bam 4,6)" "13245 500M1340N500M"; }
check_bisulfite() { equal "$(count -f 2 -d XG wgbs.bam) $(records wgbs.bam 6 | tr ' ' '\n' | grep -c S)" "20 0"; }
check_tiny_reads() { equal "$(records ancient.bam 4,6) $(records mirna.bam 4,6)" "1001 30M 101 22M"; }
check_assembly() { equal "$(cut -f 6,8,9 asm.paf | xargs)" "lambda 1000 1400"; }

test_the_readmes_commands_work() {
    example_files
    run_page README.md
    equal "$(grep -c '^wfagpu ' page.sh)" "$(grep -Ec '^wfagpu |\| `wfagpu ' "$ROOT/README.md")"
    all_mapped out.bam dna.bam hic.bam
    equal "$(count -F 0x904 demo.sam) $(count -F 0x904 long.bam) $(count -f 2 hic.bam)" "996 10 0"
    check_rna counts.tab
    check_cdna
    check_bisulfite
    check_tiny_reads
    check_assembly
    equal "$(count umi.bam) $(count -f 0x400 umi.bam) $(wc -l <other.fq)" "6 2 80"
    equal "$(cut -f 3 out.tsv) $(cut -f 2,6 hits.bed | xargs)" "12 1000 + 1380 -"
}

# `make deps test` leaves out Picard, which needs Java. Without it, only the read group's PL is checked.
test_the_readmes_main_example_suits_picard() {
    example_files
    PATH=$BUILD:$PATH bash -c "$(grep -m 1 '^wfagpu align' "$ROOT/README.md")"
    samtools view -H out.bam | grep $'^@RG.*\tPL:ILLUMINA'
    command -v PicardCommandLine || return 0
    samtools faidx ref.fa
    samtools dict -o ref.dict ref.fa
    PicardCommandLine ValidateSamFile -I out.bam -R ref.fa | grep 'No errors found'
}

test_the_commands_for_each_assay_work() {
    local page
    example_files
    for page in rna bisulfite ancient assemblies; do run_page docs/$page.md; done
    check_rna counts.tab
    check_junction
    check_cdna
    check_bisulfite
    check_tiny_reads
    check_assembly
}

test_the_commands_for_options_of_align_work() {
    local page
    example_files
    sed -i 's/^>lambda/>chrM/' ref.fa
    for page in align scores peers reference; do run_page docs/$page.md; done
    all_mapped paired.bam strict.bam bwa.sam circular.bam
    equal "$(count -F 0x904 single.sam) $(count -F 0x904 hifi.bam) $(count -F 0x904 minimap2.sam) $(grep -c tp:A:P long.paf)" "100 10 10 10"
    samtools view -H circular.bam | grep TP:circular
}

test_the_commands_for_metrics_and_samples_work() {
    example_files
    run_page docs/metrics.md
    run_page docs/samples.md
    samtools flagstat s.bam | cmp - s.flagstat
    cmp s.flagstat out/liver.flagstat
    all_mapped out/brain.bam
}

test_the_cookbooks_commands_work() {
    example_files
    run_page docs/cookbook.md
    all_mapped bwa.sam s.bam hic.bam aligned.bam again.bam unique.bam
    check_rna ReadsPerGene.out.tab
    check_junction
    equal "$(records transcripts.bam 3,4,6 spliced)" "t 441 150M t 617 150M"
    equal "$(count -F 0xD04 s.cram lambda)" "$(count -F 0xD04 s.bam lambda)"
    equal "$(count -F 0x904 ont.sam) $(count -F 0x904 methylation.bam lambda) $(grep -c tp:A:P long.paf)" "10 10 10"
    equal "$(cut -f 2,6 primers.bed | xargs) $(wc -l <off-targets.bed) $(<lines.txt)" "1000 + 1380 - 1 2:a wavefront"
    grep -q $'\t23=$' bulges.bed
    equal "$(bcftools query -i 'QUAL > 100' -f '%POS ' calls.vcf)" "20001 "
    (($(cut -f 2 primers.tsv | sort -n | sed -n 1p) > 5 && $(count clean.bam) > 5900 && $(count clean.bam) < 5990))
    equal "$(gzip -dc other_1.fq.gz | wc -l) $(gzip -dc other_2.fq.gz | wc -l) $(wc -l <amplicon.tsv)" "40 40 100"
}

# anchors FILE: prints the names that GitHub gives its headings.
anchors() { sed -En 's/^#+ //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'; }

test_every_link_leads_to_a_file_and_a_heading() {
    local page link target
    for page in "$ROOT"/README.md "$ROOT"/docs/*.md; do
        while read -r link; do
            target=${page%/*}/${link%#*}
            [[ $link != \#* ]] || target=$page
            [[ -e $target && ($link != *\#* || $'\n'$(anchors "$target")$'\n' == *$'\n'${link#*#}$'\n'*) ]] || echo "${page##*/}: $link"
        done < <(grep -Po '\]\(\K[^):]+(?=\))' "$page" || true)
    done >dead
    equal "$(<dead)" ""
}

test_the_chart_has_the_published_rates() {
    awk -f "$ROOT/bench/speed-chart.awk" "$ROOT/docs/performance.md" >speed.svg
    (($(grep -c '<rect' speed.svg) >= 8))
    cmp speed.svg "$ROOT/docs/speed.svg"
}
