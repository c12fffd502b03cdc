# shellcheck shell=bash
# An output for each sample, by {sample} in the outputs' names.

use_easy_reads

# Writes the reads of samples a, b and 'c d', of which a has two read sets, and sets SETS to their arguments.
three_samples() {
    local part mate
    for part in 0 1 2 3; do
        for mate in 1 2; do sed -n "$((400 * part + 1)),+399p" r$mate.fq >"$part.$mate.fq"; done
    done
    SETS=(-R '@RG\tID:0\tSM:a' 0.[12].fq -R '@RG\tID:1\tSM:b' 1.[12].fq -R '@RG\tID:2\tSM:a' 2.[12].fq -R '@RG\tID:3\tSM:c d' 3.1.fq)
    mkdir out
}

shown() { samtools view -h --no-PG -T ref.fa "$1" | grep -v '^@PG'; }

# fails STATUS ARGUMENT...
fails() {
    local status=0
    "$VARIANT/wfagpu" align --device "$DEVICE" -t 2 --quiet "${@:2}" 2>err || status=$?
    equal $status "$1"
}

test_each_sample_is_as_if_it_ran_alone() {
    local file
    three_samples
    align --mark-duplicates --metrics 'out/{sample}' --unmapped 'out/{sample}.fq' --stats all.json -o 'out/{sample}.bam' ref.fa "${SETS[@]}"
    equal "$(grep -c '^wfagpu: [abc d]*: mapped' err) $(sed -n 's/.*"reads": //p' all.json)" "3 700,"
    align --mark-duplicates --metrics a --unmapped a.fq -o a.bam ref.fa "${SETS[@]:0:4}" "${SETS[@]:8:4}"
    cmp <(shown a.bam) <(shown out/a.bam)
    equal "$(samtools view -H --no-PG out/b.bam | sed -n 's/^@PG.* ref.fa //p')" '-R @RG\tID:1\tSM:b 1.1.fq 1.2.fq'
    for file in a.{flagstat,idxstats,insert_size_metrics,mosdepth.*,duplicate_metrics,fq}; do cmp "$file" "out/$file"; done
    equal "$(samtools view -c 'out/c d.bam' '*' NC_001416.1) $(find out -type f | wc -l)" \
        "$(expected ref.fa 3.1.fq | awk '$3 == "*" || $3 == "NC_001416.1"' | wc -l) 27"
}

test_samples_in_each_format_and_from_a_pipe() {
    local format
    three_samples
    for format in sam cram; do
        align --stats 'out/{sample}.json' -o "out/{sample}.$format" ref.fa "${SETS[@]}" -R '@RG\tID:4\tSM:e' <(cat 1.1.fq)
        align -o "b.$format" ref.fa "${SETS[@]:4:4}"
        cmp <(shown b.$format) <(shown out/b.$format)
        equal "$(samtools view -c -T ref.fa -F 0x900 out/e.$format) $(sed -n 's/.*"reads": //p' out/a.json)" "100 400,"
    done
}

test_only_the_unmapped_reads_may_be_for_each_sample() {
    three_samples
    align --unmapped 'out/{sample}.{sample}.fq' -o /dev/null ref.fa "${SETS[@]}"
    equal "$(echo out/*)" "out/a.a.fq out/b.b.fq out/c d.c d.fq"
}

test_a_bad_sample_is_absent_and_named() {
    three_samples
    head -n 398 1.2.fq >shorter && mv shorter 1.2.fq
    fails 2 --mark-duplicates --metrics 'out/{sample}' -K 2k -o 'out/{sample}.bam' ref.fa "${SETS[@]}"
    equal "$(paste -sd '|' err)" "wfagpu: b: 1.2.fq: record 100: the file ends inside this record|wfagpu: not written: b|\
wfagpu: 1 of 3 samples had bad input; the others are written"
    equal "$(find out -name 'b*' -o -name '.wfagpu*')$(find out -type f | wc -l)" 16
    samtools quickcheck out/*.bam
}

test_a_failed_write_names_every_sample_that_is_absent() {
    three_samples
    ln -s /dev/full out/b.sam
    fails 3 -t 1 -o 'out/{sample}.sam' ref.fa "${SETS[@]}"
    equal "$(paste -sd '|' err)" "wfagpu: not written: b|wfagpu: not written: c d|wfagpu: b: out/b.sam: cannot write: No space left on device"
    equal "$(samtools view -c -F 0x900 out/a.sam)" 400
}

test_a_signal_leaves_each_sample_whole_or_absent() {
    local i sets=() status=0
    for i in {1..200}; do head -n 8 r1.fq >"$i.fq" && sets+=(-R "@RG\\tID:$i\\tSM:$i" "$i.fq"); done
    mkdir out
    mkfifo never
    "$VARIANT/wfagpu" align --device "$DEVICE" -t 8 --quiet --sort --metrics 'out/{sample}' -o 'out/{sample}.bam' lambda.fa "${sets[@]}" \
        -R '@RG\tID:0\tSM:0' never &
    until [[ -e out/20.bam ]]; do kill -0 $!; done
    kill $!
    wait $! || status=$?
    equal "$status $(find out -name '.wfagpu*') $(find out -type f | wc -l)" "143  $((7 * $(find out -name '*.bam' | wc -l)))"
    samtools quickcheck out/*.bam
}

test_names_that_would_lose_a_file_are_refused_at_once() {
    local name each=(-o '{sample}.sam' ref.fa)
    for name in ../a a/b .a -a; do refused 2 "the sample '$name' cannot name a file" "${each[@]}" -R "@RG\\tID:0\\tSM:$name" r1.fq; done
    refused 2 "the read group '0' has no SM" "${each[@]}" -R '@RG\tID:0' r1.fq
    refused 2 '\{sample\} needs -R' "${each[@]}" r1.fq
    three_samples
    refused 2 "two @RG lines have the ID '1', but differ" "${each[@]}" "${SETS[@]}" -R '@RG\tID:1\tSM:e' r1.fq
    refused 2 '--metrics needs \{sample\} in its name' --metrics m "${each[@]}" "${SETS[@]}"
    refused 2 '-o needs \{sample\} in its name' --metrics '{sample}' ref.fa "${SETS[@]}"
    refused 2 'a.x.fq: two outputs have this name' --unmapped '{sample}.fq,{sample}.x.fq' "${each[@]}" "${SETS[@]}" -R '@RG\tID:4\tSM:a.x' r1.fq
    refused 2 '0.1.fq: this is both an input and an output' --unmapped '{sample}.fq' "${each[@]}" "${SETS[@]}" -R '@RG\tID:4\tSM:0.1' r1.fq
    refused 3 'a/a.sam: cannot write: No such file' -o '{sample}/{sample}.sam' ref.fa "${SETS[@]}"
    equal "$(find . -name '*.sam')" ""
}
