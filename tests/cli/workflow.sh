# shellcheck shell=bash
# The Snakemake workflow, run locally, and its sample sheet.

use_easy_reads

PATH=$VARIANT:$PATH
WORKFLOW=$TESTS/../scripts/workflow
L=NC_001416.1
USUAL_FILES='bam bam.bai flagstat idxstats insert_size_metrics log mosdepth.global.dist.txt mosdepth.summary.txt stats.json'
export XDG_CACHE_HOME=$PWD/cache PYTHONDONTWRITEBYTECODE=1

# flow SHEET FOLDER [OPTION...]: leaves the messages in err.
flow() { "$WORKFLOW/run" "${REFERENCE:-ref.fa}" "$@" &>err || { cat err >&2 && false; }; }

# Prints the samples that the last call of flow mapped.
mapped() { sed -n 's/^ *wildcards: sample=//p' err | sort | xargs; }

# Sample a has the same reads in both of its lanes, and b has single reads.
two_samples() {
    cp r1.fq again1.fq && cp r2.fq again2.fq && head -n 400 r1.fq >single.fq
    printf '%s\n' sample,reads,mates a,r1.fq,r2.fq b,single.fq, a,again1.fq,again2.fq >sheet.csv
}

# is_sample_a BAM: the file must equal what wfagpu itself makes of sample a's lanes.
is_sample_a() {
    samtools view -h "$1" | grep -v '^@PG' | cmp - <(expected --mark-duplicates ref.fa \
        -R '@RG\tID:a.1\tSM:a\tLB:a' r1.fq r2.fq -R '@RG\tID:a.2\tSM:a\tLB:a' again1.fq again2.fq)
}

# has_files SAMPLE [END...]: the sample's folder must hold the usual files, those with these ends, and no others.
has_files() { equal "$(find "out/$1" -type f | sed "s|^out/$1/$1\.||" | sort | xargs)" "$(xargs -n 1 <<<"$USUAL_FILES ${*:2}" | sort | xargs)"; }

# records SAMPLE LIST: prints those columns of the sample's records, all on one line.
records() { samtools view "out/$1/$1.bam" | cut -f "$2" | tr '\t\n' ' ,'; }

# stand_in PROGRAM <SCRIPT: puts the script first on PATH, under that name.
stand_in() {
    mkdir -p bin && { echo '#!/usr/bin/env bash' && cat; } >"bin/$1" && chmod +x "bin/$1"
    PATH=$PWD/bin:$PATH
}

test_each_sample_gets_a_marked_and_indexed_bam() {
    two_samples
    flow sheet.csv out
    equal "$(echo out/*)" "out/a out/b"
    has_files a duplicate_metrics
    has_files b duplicate_metrics
    samtools flagstat out/a/a.bam | cmp - out/a/a.flagstat
    is_sample_a out/a/a.bam
    (($(samtools view -c -f DUP -r a.2 out/a/a.bam) > 1100))
    equal "$(samtools view -c -F DUP,UNMAP -r a.2 out/a/a.bam)" 0
    equal "$(samtools view -c -F 0x901 out/b/b.bam)" 100
}

test_duplicate_marking_can_be_skipped() {
    head -n 4 r1.fq | tee one.fq >two.fq
    printf '%s\n' sample,reads a,one.fq a,two.fq >sheet.csv
    flow sheet.csv out
    equal "$(samtools view -c -f DUP out/a/a.bam)" 1
    flow sheet.csv out --no-mark-duplicates
    equal "$(samtools view -c -F DUP,UNMAP out/a/a.bam)" 2
    has_files a
}

# marking OPTION...: prints whether those options make the job mark or only sort.
marking() { flow sheet.csv out "$@" && grep -Eo -m 1 -- '--(mark-duplicates|sort) --metrics' out/.commands/a.sh | cut -c 3-6; }

test_the_assay_decides_on_marking_unless_the_user_does() {
    local options
    stand_in snakemake <<<true
    printf '%s\n' sample,reads a,r1.fq >sheet.csv
    for options in '-x map-hifi' '-x ancient' --bisulfite=pbat '-x splice -x sr' '-x mirna --umi name' '-x splice --mark-dup' '--optical-distance 2500'; do
        equal "$options $(marking --align="$options")" "$options mark"
    done
    for options in '-x splice:sr' -Yxsplice --preset=mirna '--pre asm20'; do
        equal "$options $(marking --align="$options")" "$options sort"
    done
    equal "$(marking --align='-x splice:sr' --mark-duplicates)" mark
}

test_rna_samples_get_their_own_junctions_counts_and_transcripts() {
    local rna="--align=-x splice:sr --annotation '$PWD/my genes.gtf'"
    export REFERENCE=gene.fa
    write_gene
    printf 'gene\tx\texon\t%s\t%s\t.\t+\t.\tgene_id "g"; transcript_id "t";\n' 1 300 1313 1612 3625 3924 >'my genes.gtf'
    { fastq one "$(transcript 251 350)" && fastq two "$(transcript 251 350)"; } >a.fq
    fastq three "$(transcript 551 650)" >b.fq
    printf '%s\n' sample,reads a,a.fq b,b.fq >sheet.csv
    flow sheet.csv out "$rna" --transcriptome --multiqc
    has_files a SJ.out.tab ReadsPerGene.out.tab toTranscriptome.out.bam
    equal "$(records a 2,6)" "0 50M1012N50M,0 50M1012N50M,"
    equal "$(cut -f 2,3,6,7 out/[ab]/*.SJ.out.tab | xargs)" "301 1312 1 2 1613 3624 1 1"
    equal "$(grep -h ^g out/[ab]/*.ReadsPerGene.out.tab | xargs)" "g 2 2 0 g 1 1 0"
    equal "$(samtools view out/b/b.toTranscriptome.out.bam | cut -f 1,3,4,6 | xargs)" "three t 551 100M"
    equal "$(sources STAR)" "a a.ReadsPerGene.out.tab b b.ReadsPerGene.out.tab"
    rm out/b/b.SJ.out.tab
    flow sheet.csv out "$rna" --transcriptome -n
    equal "$(mapped)" b
}

# assay SAMPLE OPTIONS BASES: maps two copies of a read with those options for wfagpu align.
assay() {
    { fastq one:AAAAAA "$3" && fastq two:CCCCCC "$3"; } >"$1.fq"
    printf '%s\n' sample,reads "$1,$1.fq" >sheet.csv
    flow sheet.csv out --align="$2"
}

test_converted_and_ancient_dna_are_marked() {
    assay converted --bisulfite "$(bases $L:1001-1100 | tr C T)"
    equal "$(records converted 2,4,6) $(samtools view -c -d XG:CT out/converted/converted.bam)" "0 1001 100M,1024 1001 100M, 2"
    assay ancient "-x ancient --circular $L" "$(bases $L:48473-48502)$(bases $L:1-10)"
    equal "$(records ancient 2,4,6)" "2048 1 30H10M,3072 1 30H10M,0 48473 30M10S,1024 48473 30M10S,"
}

test_small_rna_and_assemblies_are_not_marked() {
    assay small '-x mirna' "$(bases $L:5001-5021)"
    equal "$(records small 2,4,6)" "0 5001 21M,0 5001 21M,"
    assay contigs '-x asm5' "$(bases $L:5001-9000)"
    equal "$(records contigs 2,4,6)" "0 5001 4000M,0 5001 4000M,"
    has_files contigs
}

test_umis_tell_a_samples_molecules_apart() {
    assay a '--umi name' "$(bases $L:5001-5100)"
    equal "$(records a 2,4) $(samtools view -c -d RX:CCCCCC out/a/a.bam)" "0 5001,0 5001, 1"
    has_files a duplicate_metrics
}

test_each_sample_keeps_the_reads_that_are_not_the_hosts() {
    fastq guest/1 "$(bases $L:1001-1100 | rev)" >guest1.fq
    fastq guest/2 "$(bases $L:1201-1300 | rev)" >guest2.fq
    fastq partly "$(bases $L:2001-2040)$(bases $L:3001-3060 | rev)" >partly.fq
    { fastq host/1 "$(bases $L:1001-1100)" && cat guest1.fq; } | tee 1.fq >3.fq
    { fastq host/2 "$(minus $L:1201-1300)" && cat guest2.fq; } | tee 2.fq >4.fq
    { fastq host "$(bases $L:1001-1100)" && cat partly.fq; } | tee 5.fq >6.fq
    printf '%s\n' sample,reads,mates pairs,1.fq,2.fq single,5.fq mixed,3.fq,4.fq mixed,6.fq >sheet.csv
    flow sheet.csv out --unmapped --align='--min-aligned 0.5'
    has_files pairs duplicate_metrics unmapped_{1,2}.fq.gz
    gzip -dc out/pairs/pairs.unmapped_1.fq.gz | cmp - guest1.fq
    gzip -dc out/pairs/pairs.unmapped_2.fq.gz | cmp - guest2.fq
    gzip -dc out/single/single.unmapped.fq.gz | cmp - partly.fq
    gzip -dc out/mixed/mixed.unmapped.fq.gz | cmp - <(cat guest1.fq guest2.fq partly.fq)
    printf '%s\n' sample,reads single,out/single/single.unmapped.fq.gz >again.csv
    equal "$(flow again.csv out || echo refused) $(grep -c 'would replace the reads on line 2' err)" "refused 1"
}

# sources MODULE: prints each sample that MultiQC's module read, with the file.
sources() { awk -F '\t' -v module="$1" '$1 == module { sub(".*/", "", $4); print $3, $4 }' out/multiqc_data/multiqc_sources.txt | sort | xargs; }

# reported TABLE HEADING: prints each row's name in that table of MultiQC's, and its cell under a heading that ends so.
reported() {
    awk -F '\t' -v heading="$2\$" 'NR == 1 { for (i = 2; i <= NF; i++) if ($i ~ heading) column = i; next } { print $1, $column }' \
        "out/multiqc_data/$1.txt" | sed 's/\.0$//; s/\.50$/.5/' | sort | xargs
}

# pairs_of SAMPLE COPIES LENGTH: adds a sample with so many copies of a pair, from a fragment of that length.
pairs_of() {
    local copy
    for copy in $(seq "$2"); do
        fastq "p$copy" "$(bases $L:1001-1250)" >>"$1.1.fq"
        fastq "p$copy" "$(minus "$L:$((751 + $3))-$((1000 + $3))")" >>"$1.2.fq"
    done
    echo "$1,$1.1.fq,$1.2.fq" >>sheet.csv
}

# By its own rules, MultiQC would call both samples x, and take each file of the second for idxstats.
test_multiqc_reads_each_kind_of_metrics_under_the_samples_name() {
    local a=x.fast b=x.fa_idxstats_val
    export REFERENCE=short.fa
    printf '>short\n%s\n' "$(bases $L:1001-2000)" >short.fa
    echo sample,reads,mates >sheet.csv
    pairs_of $a 2 500
    pairs_of $b 4 600
    flow sheet.csv out --multiqc --align='-I 550,50'
    grep -q $b out/multiqc.html
    equal "$(reported multiqc_samtools_flagstat ^total_passed)" "$b 8 $a 4"
    equal "$(reported multiqc_samtools_idxstats ^short | tr -d '[],')" "$b 8 1000 $a 4 1000"
    equal "$(reported multiqc_general_stats summed_median)" "$b 600 $a 500"
    equal "$(reported multiqc_picard_dups ^READ_PAIR_DUPLICATES)" "$b 3 $a 1"
    equal "$(reported multiqc_general_stats mean_coverage)" "$b 0.5 $a 0.5"
    equal "$(reported multiqc_general_stats -1_x_pc)" "$b 50 $a 50"
    sed -i /^$a,/d sheet.csv
    flow sheet.csv out --multiqc --align='-I 550,50'
    equal "$(mapped)$(reported multiqc_general_stats summed_median)" "$b 600"
}

# platforms FOLDER: prints the PL of each row in sample a's command, or - for none.
platforms() { sed -En "/@RG/ { s/.*PL:([A-Z0-9]+).*/\1/p; t; s/.*/-/p }" "$1/.commands/a.sh" | xargs; }

test_the_platform_is_the_sheets_or_the_options_or_the_reads_or_the_presets() {
    local name number=0
    stand_in snakemake <<<true
    echo sample,reads,platform,lane >sheet.csv
    for name in 'A00123:8:H5KJ2DSXX:1:1101:1000:2000 1:N:0:ACGT' AV233803:run-7:2336492837:1:10102:0276:0031 \
        V350012345L1C001R0010000001/1 m64011_190830_220126/1/ccs 0a1b2c3d-0a1b-4c3d-8e5f-0a1b2c3d4e5f SRR1.1; do
        number=$((number + 1))
        fastq "$name" ACGT >$number.fq
        echo "a,$number.fq" >>sheet.csv
    done
    gzip <1.fq >7.gz && head -c 20 7.gz >cut.gz && cp 1.fq 9.fq && cp 5.fq 10.fq
    printf '%s\n' a,7.gz a,cut.gz a,9.fq,Ultima a,10.fq,,1 >>sheet.csv
    flow sheet.csv out
    equal "$(platforms out)" "ILLUMINA ELEMENT DNBSEQ PACBIO ONT - ILLUMINA - ULTIMA ILLUMINA"
    grep '^workflow: warning: the platform of the reads on line 7 is unknown' err
    flow sheet.csv out --align='-x map-ont -Yxmap-hifi'
    equal "$(platforms out)$(<err)" "ILLUMINA ELEMENT DNBSEQ PACBIO ONT PACBIO ILLUMINA PACBIO ULTIMA ILLUMINA"
    flow sheet.csv out --platform ls454
    equal "$(platforms out)" "LS454 LS454 LS454 LS454 LS454 LS454 LS454 LS454 ULTIMA LS454"
    rm -r out
    turned_down "the platform 'NovaSeq' is none of SAM's: CAPILLARY" ref.fa sheet.csv out --platform NovaSeq
}

test_jobs_take_turns_on_the_gpu_and_sort_in_half_of_their_memory() {
    two_samples
    stand_in wfagpu <<'END'
mkdir gpu && sleep 0.5 && "$VARIANT/wfagpu" "$@" && rmdir gpu
END
    flow sheet.csv out --cores 2 --set-threads align=1 --set-resources align:mem_mb=3000 --config device=cpu
    samtools view -H out/a/a.bam | grep -e '--device cpu -t 1 --sort-memory 1500M '
}

test_only_what_changed_is_mapped_again() {
    two_samples
    flow sheet.csv out
    sed -i '1s/$/,library,note/; /^b/s/$/,new/; /^a/s/$/,,fine/' sheet.csv
    flow sheet.csv out
    equal "$(mapped)" b
    samtools view -H out/b/b.bam | grep $'\tLB:new$'
    touch -d yesterday again2.fq
    flow sheet.csv out -n
    equal "$(mapped)" a
    sed -i /^a/d sheet.csv
    flow sheet.csv out -n
    equal "$(mapped)" ""
    flow sheet.csv out -n --align='-T 40'
    equal "$(mapped)" b
}

test_further_inputs_and_lost_results_are_noticed() {
    two_samples
    printf '@CO\tone\n' >header.txt
    flow sheet.csv out --align="-H$PWD/header.txt"
    rm out/b/b.bam.bai
    flow sheet.csv out --align="-H$PWD/header.txt"
    equal "$(mapped) $(echo out/b/*.bai)" "b out/b/b.bam.bai"
    echo twin2 >ref.fa.alt
    flow sheet.csv out --align="-H$PWD/header.txt"
    equal "$(mapped)" "a b"
    printf '@CO\ttwo\n' >>header.txt
    flow sheet.csv out -n --align="-H$PWD/header.txt"
    equal "$(mapped)" "a b"
}

# midway COMMAND: wfagpu gets half of its last file, and then COMMAND runs, with wfagpu's process in $$.
midway() {
    stand_in wfagpu <<END
exec "\$VARIANT/wfagpu" "\${@:1:\$#-1}" <(
    head -n 1200 "\${!#}"
    until compgen -G 'a/.wfagpu*' >/dev/null; do sleep 0.1; done
    $1
)
END
    sed -i /^b/d sheet.csv
}

reruns_to_the_same_result() {
    [[ ! -e out/a/a.bam ]]
    rm bin/wfagpu
    flow sheet.csv out
    is_sample_a out/a/a.bam
    has_files a duplicate_metrics
}

test_a_killed_job_reruns_to_the_same_result() {
    two_samples
    midway 'kill -KILL $$'
    equal "$(flow sheet.csv out || echo failed)" failed
    reruns_to_the_same_result
}

test_a_run_keeps_its_folder_until_it_is_killed() {
    two_samples
    midway "$(printf %q "$WORKFLOW/run") ../ref.fa ../sheet.csv . 2>../second; kill -KILL 0"
    equal "$(setsid "$WORKFLOW/run" ref.fa sheet.csv out &>err || echo $?)" 137
    grep '^workflow: another run is under way' second
    flow sheet.csv out --unlock
    reruns_to_the_same_result
}

# turned_down MESSAGE_PATTERN ARGUMENTS...: the workflow must fail with one line, before it makes anything.
turned_down() {
    local status=0
    "$WORKFLOW/run" "${@:2}" 2>err || status=$?
    grep -Eq "^workflow: .*$1" err || { echo "no '$1' in: $(cat err)" >&2 && false; }
    equal "$status $(wc -l <err) $(find . -name 'out*')" "2 1 "
}

# bad_sheet MESSAGE_PATTERN LINE...
bad_sheet() {
    printf '%s\n' "${@:2}" >bad.csv
    turned_down "'bad.csv': $1" ref.fa bad.csv out
}

test_a_bad_row_names_its_line() {
    local name top=('sample,reads,mates,lane,library,platform,note' 'a,r1.fq,,1,,,"two' 'lines"' ',,,')
    ln -s r1.fq link.fq
    bad_sheet "line 5: there is no file '.*/r3.fq'" "${top[@]}" b,r2.fq,r3.fq
    bad_sheet "line 5: .* is not a regular file" "${top[@]}" b,.
    bad_sheet "line 5: .*link.fq' is already used on line 2" "${top[@]}" b,link.fq
    bad_sheet "line 5: .*r2.fq' is already used on line 5" "${top[@]}" b,r2.fq,r2.fq
    bad_sheet "line 5: the 'sample' cell is empty" "${top[@]}" ,r2.fq
    bad_sheet "line 5: the 'reads' cell is empty" "${top[@]}" b,,r2.fq
    for name in ../b -b .b 'b c' é '{b}' "\$(b)" 'b\tc' $'"b\nc"' 1.00E+05 "$(printf %081d 1)"; do
        bad_sheet "line 5: the sample .* cannot name a file" "${top[@]}" "$name,r2.fq"
    done
    bad_sheet "line 5: 'A' differs only in case from 'a' on line 2" "${top[@]}" A,r2.fq
    bad_sheet "line 5: the library .* is not printable ASCII" "${top[@]}" $'b,r2.fq,,,x\tSM:y'
    bad_sheet "line 5: the platform 'NovaSeq' is none of" "${top[@]}" b,r2.fq,,,,NovaSeq
    bad_sheet "line 5: this and line 2 .* only one names its library" "${top[@]}" a,r2.fq,,2,x
    bad_sheet "line 5: the lane '1' has another library or platform on line 2" "${top[@]}" a,r2.fq,,1,,ont
    bad_sheet "line 5: it has more cells than the header" "${top[@]}" b,r2.fq,,,,,one,two
    bad_sheet "line 5: a quoted cell does not end" "${top[@]}" 'b,r2.fq,,,,,"open' c,ref.fa
}

test_what_is_no_sheet_is_refused() {
    bad_sheet "line 1: the sheet needs a header" a,r1.fq,r2.fq
    bad_sheet "line 2: more than one heading means 'reads'" '' sample,reads,R1 a,r1.fq,r2.fq
    bad_sheet "line 2: 'r2.fq' is in a column that is not read" sample,reads,maets a,r1.fq,r2.fq
    bad_sheet "line 1: 'r1.fq' is above the header" a,r1.fq sample,reads z,r2.fq
    bad_sheet "no sample follows the header" sample,reads ,
    python3 -m zipfile -c book.xlsx bad.csv
    turned_down "'book.xlsx': this is not text.*save it as CSV" ref.fa book.xlsx out
    turned_down "No such file.*none.csv" ref.fa none.csv out
    two_samples
    turned_down "there is no file '.*/none.fa'" none.fa sheet.csv out
    turned_down "the profile 'pbs' is not" ref.fa sheet.csv out --profile pbs
    turned_down "to the cluster's shell unquoted" ref.fa sheet.csv "out\$(id)" --profile slurm
}

test_what_would_lose_reads_or_results_is_refused() {
    local option
    two_samples
    turned_down "--align: .*'typo' is not" ref.fa sheet.csv out --align='-x typo'
    turned_down "--align: '-Yp' would leave out the mates on line 2" ref.fa sheet.csv out --align=-Yp
    for option in '--format cram' '-Mo x.bam' --stats=x --metrics=x '--junc x' --gene-counts=x "-R '@RG\\tID:x'"; do
        turned_down "is for the workflow to give" ref.fa sheet.csv out --align="$option"
    done
    bad_sheet "line 2: 'again1.fq' is in a column that is not read" sample,R1,R2,more a,r1.fq,r2.fq,again1.fq
    mkdir a && samtools import -o a/a.bam r1.fq r2.fq
    printf '%s\n' sample,reads a,a/a.bam >sheet.csv
    turned_down "the result 'a/a.bam' would replace the reads on line 2" ref.fa sheet.csv .
    samtools quickcheck -u a/a.bam
}

test_what_an_assay_cannot_do_is_refused() {
    two_samples
    turned_down "give the workflow's own --unmapped" ref.fa sheet.csv out --align='--unmapped x.fq'
    turned_down "give the workflow's own --transcriptome" ref.fa sheet.csv out --align='--transcriptome x.bam'
    turned_down "--transcriptome needs .*--annotation" ref.fa sheet.csv out --align='-x splice' --transcriptome
    turned_down "--annotation needs -x splice" ref.fa sheet.csv out --align="--annotation $PWD/ref.fa"
    turned_down "give 'genes.gtf' by its absolute path" ref.fa sheet.csv out --align='-x splice --annotation genes.gtf'
    turned_down "there is no file '.*/genes.gtf'" ref.fa sheet.csv out --align="-x splice --annotation=$PWD/genes.gtf"
    turned_down "--umi is for marking" ref.fa sheet.csv out --align='--umi name' --no-mark-duplicates
    turned_down "contigs have no mates, but line 2" ref.fa sheet.csv out --align='-x asm5'
    sed -i /^a/d sheet.csv
    turned_down "contigs have no duplicates" ref.fa sheet.csv out --align='-x asm5' --mark-duplicates
}

test_what_would_stop_multiqc_is_named_at_the_start() {
    printf '%s\n' sample,reads a,r1.fq multiqc_data,r2.fq >sheet.csv
    turned_down "the report would replace the sample on line 3" ref.fa sheet.csv out --multiqc
    mkdir few && ln -s "$(python3 -c 'import sys; print(sys.executable)')" few/python3 && ln -s "$(type -P snakemake)" "$VARIANT/wfagpu" few
    equal "$(PATH=$PWD/few "$WORKFLOW/run" ref.fa sheet.csv out --multiqc 2>&1 || echo $?)" \
        $'workflow: --multiqc: multiqc is not on PATH; install MultiQC, or leave the option out\n2'
    [[ ! -e out ]]
}

# reads_as_clean <SHEET: the sheet must give the jobs the same commands as the clean sheet does.
reads_as_clean() {
    cat >'run 1/saved.txt'
    rm -rf out
    flow 'run 1/saved.txt' out
    diff -r clean out
}

test_sheets_are_read_as_spreadsheets_save_them() {
    local clean='run 1/clean.csv'
    stand_in snakemake <<<true
    mkdir 'run 1' && cp r1.fq 'run 1/é – 1.fq' && cp r2.fq 'run 1/é – 2.fq' && cp r1.fq 'run 1/single.fq'
    printf '%s\n' sample,reads,mates 'a,é – 1.fq,é – 2.fq' 007,single.fq, >"$clean"
    flow "$clean" clean
    grep -F "'$(pwd -P)/run 1/é – 1.fq' '$(pwd -P)/run 1/é – 2.fq'" clean/.commands/a.sh
    grep -F 'SM:007' clean/.commands/007.sh

    sed $'1s/^/\xef\xbb\xbf/; s/$/\r/' "$clean" | reads_as_clean
    tr , '\t' <"$clean" | iconv -f UTF-8 -t UTF-16 | reads_as_clean
    { printf '\xfe\xff' && iconv -f UTF-8 -t UTF-16BE "$clean"; } | reads_as_clean
    tr , ';' <"$clean" | iconv -f UTF-8 -t WINDOWS-1252 | reads_as_clean
    sed $'s/é/e\xcc\x81/g' "$clean" | reads_as_clean
    tr '\n' '\r' <"$clean" | reads_as_clean
    sed 's/[^,]*/"&"/g; s/,/, /g' "$clean" | reads_as_clean
    { echo 'sep=;' && tr , ';' <"$clean"; } | reads_as_clean
    { echo 'Run 1; samples,,' && sed 's/$/,,\n\n,,,,/' "$clean"; } | reads_as_clean
    sed '1s/.*/ Sample ID ,FASTQ_1,Read 2/; s/,$//' "$clean" | head -c -1 | reads_as_clean
    sed '1s/^/note,/; 2,$s/^/"a, b;\n""c""",/' "$clean" | reads_as_clean
}

test_hostile_text_stays_text() {
    # shellcheck disable=SC2016 # none of it may be expanded
    local text='-o $(touch ran) `touch ran` '\''; touch ran; " {sample} {0 *,\tSM:x\n\\ #%s' cell
    cell=${text//\"/\"\"}
    mkdir -- "$text" && cp r1.fq "./$text/$text" && cp r2.fq "./$text/-" && cp ref.fa "./$text.fa"
    printf '%s\n' sample,reads,mates,lane,library "a,\"$cell\",-,\"$cell\",\"$cell\"" >"./$text/$text.csv"
    "$WORKFLOW/run" "./$text.fa" "./$text/$text.csv" "./$text/out" --multiqc
    grep -q $'^a\t' "./$text/out/multiqc_data/multiqc_general_stats.txt"
    samtools view -h "./$text/out/a/a.bam" >out.sam
    equal "$(grep '^@RG' out.sam)" "$(printf '@RG\tID:a.%s\tSM:a\tLB:%s' "$text" "$text")"
    equal "$(samtools view -c -f 1 -F 0x900 out.sam) $(find . -name ran)" "1200 "
}

# job_status SQUEUE_SAYS [SACCT_SAYS]
job_status() { SQUEUE=$1 SACCT=${2:-} "$WORKFLOW/profiles/slurm/job-status" "${JOB:-7}"; }

# Slurm's commands note their arguments in calls. squeue fails after an error, and may print $WARNING first.
stand_in_for_slurm() {
    stand_in squeue <<'END'
echo "squeue $*" >>calls
[[ -z $WARNING ]] || echo "$WARNING" >&2
[[ $SQUEUE != *error:* ]] || { echo "$SQUEUE" >&2 && exit 1; }
echo "$SQUEUE"
END
    stand_in sacct <<<'echo "sacct $*" >>calls; printenv SACCT'
    stand_in scancel <<<'echo "scancel $*" >>calls'
}

test_slurms_states_are_told_apart() {
    local forgotten='slurm_load_jobs error: Invalid job id specified'
    stand_in_for_slurm
    equal "$(job_status PENDING) $(job_status COMPLETED) $(job_status TIMEOUT)" "running success failed"
    equal "$(job_status 'slurm_load_jobs error: Unable to contact slurm controller')" running
    equal "$(job_status "$forgotten" COMPLETED) $(job_status "$forgotten" 'CANCELLED by 0')" "success failed"
    equal "$(job_status "$forgotten")" failed
}

test_slurms_warnings_are_no_state() {
    stand_in_for_slurm
    export WARNING='squeue: warning: this option is deprecated'
    equal "$(job_status COMPLETED) $(job_status FAILED) $(job_status RUNNING) $(job_status '' COMPLETED)" "success failed running success"
}

test_a_job_is_sought_on_its_own_cluster() {
    stand_in_for_slurm
    equal "$(JOB='7;far' job_status $'CLUSTER: far\nCOMPLETED') $(JOB='7;far' job_status 'CLUSTER: far' TIMEOUT)" "success failed"
    equal "$(grep -c -e '--jobs=7 --clusters=far$' calls) $(wc -l <calls)" "3 3"
    rm calls
    "$WORKFLOW/profiles/slurm/job-cancel" '7;far' 8 '9;far'
    equal "$(sort calls | tr '\n' ,)" "scancel --clusters=far 7 9,scancel 8,"
}

test_an_old_python_is_named() {
    echo 'import sys; sys.version_info = (3, 8, 18)' >sitecustomize.py
    PYTHONPATH=$PWD turned_down 'it needs Python 3.9 or later' ref.fa sheet.csv out
}
