# shellcheck shell=bash
# The commands of the README and the cookbook, as they stand there.

L=NC_001416.1

# Writes the files that the commands name. The reference differs from the reads in one base, and ten pairs are random.
example_files() {
    "$BUILD/make-reads" lambda.fa short 3000 150 1 1.fq 2.fq
    "$BUILD/make-reads" lambda.fa ont 10 3000 1 long.fq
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
    MAKEFLAGS='' command make -s -C "$TESTS/.." -o all BUILD="$PWD" "$@" >make.log
}

# shellcheck disable=SC2016 # the backticks are Markdown's
run_page() {
    sed -n '/^```sh$/,/^```$/{/^```/d;p}' "$TESTS/../$1" >page.sh
    # shellcheck source=/dev/null
    PATH=$BUILD:$PATH source page.sh
}

count() { samtools view -c -T ref.fa "$@"; }

test_the_readmes_commands_work() {
    example_files
    run_page README.md
    equal "$(count -F 0x904 demo.sam) $(count -F 0x904 out.sam) $(count -F 0x904 out.bam lambda)" "996 100 5980"
    equal "$(cut -f 3 out.tsv) $(cut -f 2,6 hits.bed | xargs)" "12 1000 + 1380 -"
}

test_the_commands_for_other_assays_work() {
    example_files
    sed 's/^>lambda/>chrM/' ref.fa >renamed.fa && mv renamed.fa ref.fa
    ln -s amplicon.fa hairpin.fa && ln -s queries.fa contigs.fa
    fastq r "$(sed -n 2p amplicon.fa | cut -c 1-30)" | tee merged.fq >trimmed.fq
    run_page docs/assays.md
    equal "$(count -F 0x904 -d XM wgbs.bam chrM) $(count -F 4 ancient.bam) $(count -F 4 mirna.sam)" "$(count -F 0x904 wgbs.bam) 1 1"
    equal "$(cut -f 6,8,9 assembly.paf | xargs)" "chrM 1000 1400"
}

test_the_commands_for_metrics_and_samples_work() {
    example_files
    run_page docs/metrics.md
    run_page docs/samples.md
    samtools flagstat s.bam | cmp - s.flagstat
    cmp s.flagstat out/liver.flagstat
    equal "$(count -F 0x904 out/brain.bam)" 5980
}

test_the_cookbooks_commands_work() {
    local file
    example_files
    run_page docs/cookbook.md
    for file in bwa.sam s.bam hic.bam aligned.bam again.bam; do equal "$file $(count -F 0x904 $file)" "$file 5980"; done
    equal "$(count -F 0xD04 s.cram lambda)" "$(count -F 0xD04 s.bam lambda)"
    equal "$(count -F 0x904 ont.sam) $(count -F 0x904 methylation.bam lambda) $(grep -c tp:A:P long.paf)" "10 10 10"
    equal "$(cut -f 2,6 primers.bed | xargs) $(wc -l <off-targets.bed) $(<lines.txt)" "1000 + 1380 - 1 2:a wavefront"
    grep -q $'\t23=$' bulges.bed
    equal "$(bcftools query -i 'QUAL > 100' -f '%POS ' calls.vcf)" "20001 "
    (($(cut -f 2 primers.tsv | sort -n | sed -n 1p) > 5 && $(count clean.bam) > 5900 && $(count clean.bam) < 5990))
    equal "$(gzip -dc other_1.fq.gz | wc -l) $(gzip -dc other_2.fq.gz | wc -l) $(wc -l <amplicon.tsv)" "40 40 100"
}
