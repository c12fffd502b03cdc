# shellcheck shell=bash
# Long reads: simulated ones, planted structural variants, and the worst cases.

L=NC_001416.1

# fasta NAME BASES...
fasta() { printf '>%s\n' "$1" && printf '%s' "${@:2}" $'\n'; }

# Bases that the reference lacks: its own, backwards but not complemented.
foreign() { bases "$L:$1" | rev; }

test_simulated_long_reads_map() {
    local platform
    for platform in hifi ont; do
        "$BUILD/make-reads" lambda.fa $platform 30 3000 1 reads.fq
        align ref.fa reads.fq
        valid
        "$BUILD/score-sam" 30 <out.sam | grep 'Q30 right 100.000% wrong 0.0000%'
        equal "$(samtools view -c out.sam) $(samtools view out.sam | grep -Ec '[0-9]{3}S')" "30 0"
    done
    grep 'auto: took 30 reads as long' err
}

test_a_long_gap_is_one_operation() {
    {
        fasta deletion "$(bases $L:1001-4000)" "$(bases $L:9001-12000)"
        fasta insertion "$(minus $L:4001-7000)" "$(foreign 20001-25000)" "$(minus $L:1001-4000)"
        fasta duplication "$(bases $L:1001-5000)" "$(bases $L:4001-8000)"
        fasta small "$(bases $L:1001-2000)" "$(bases $L:2051-3000)" "$(foreign 101-170)" "$(bases $L:3001-4000)"
    } >reads.fa
    align lambda.fa reads.fa
    valid lambda.fa
    equal "$(columns 2,4,5,6,12 | sed -E 's/[0-9]+M/M/g')" \
        "0 1001 60 M5000DM NM:i:5000,16 1001 60 M5000IM NM:i:5000,0 1001 60 M1000IM NM:i:1000,0 1001 60 M50DM70IM NM:i:120,"
}

# Each record's strand, and its span on the reference in hundreds.
spans() { "$BUILD/wfagpu" align --device cpu --quiet --format paf "$@" | awk '{ printf "%s%d-%d,", $5, $8 / 100 + .5, $9 / 100 + .5 }'; }

test_breakpoints_split_a_long_read() {
    {
        fasta inversion "$(bases $L:1001-4000)" "$(minus $L:4001-4300)" "$(bases $L:4301-6000)"
        fasta long_inversion "$(bases $L:1001-3000)" "$(minus $L:3001-9000)" "$(bases $L:9001-10000)"
        fasta origin "$(bases $L:46503-48502)" "$(bases $L:1-1000)"
        fasta replaced "$(bases $L:1001-3000)" "$(foreign 30001-32000)" "$(bases $L:5001-6000)"
        fasta swapped "$(bases $L:1001-3000)" "$(bases $L:40001-41500)" "$(bases $L:4501-5500)"
        fasta inverted_and_cut "$(bases $L:1001-3000)" "$(minus $L:3001-3500)" "$(bases $L:4501-5500)"
    } >reads.fa
    align lambda.fa reads.fa
    valid lambda.fa
    equal "$(columns 2,5)" "0 60,2048 60,2064 60,16 60,2048 60,2048 60,0 60,2048 60,0 60,2048 60,0 60,2048 60,2048 60,0 60,2048 60,2064 60,"
    equal "$(spans lambda.fa reads.fa)" "+10-40,+43-60,-40-43,-30-90,+10-30,+90-100,+465-485,+0-10,+10-30,+50-60,+10-30,+400-415,+45-55,+10-30,+45-55,-30-35,"
}

test_a_long_read_is_as_sure_as_its_copies_differ() {
    { fasta one "$(bases $L:1-9000)" && fasta two "$(bases $L:1-4000)" "$(bases $L:4001-4100 | diverged)" "$(bases $L:4101-6000)"; } >copies.fa
    { fasta equal "$(bases $L:501-3500)" && fasta told_apart "$(bases $L:2501-5500)"; } >reads.fa
    align copies.fa reads.fa
    equal "$(columns 5) $(columns 3 | cut -d , -f 2)" "0,60, one"
    grep -E '^equal.*XA:Z:(one|two),\+501,3000M,0;\s' out.sam
    fasta beside "$(bases $L:1-500)"{,} >copies.fa
    align copies.fa <(fasta mostly_foreign "$(bases $L:1-500)" NNNNNNNNNN "$(foreign 1-20000)")
    equal "$(columns 5)" 0,
}

test_a_chance_match_in_a_long_insertion_costs_no_flank() {
    fasta inserted "$(bases $L:1-15000)" "$(foreign 1-20000)" "$(bases $L:12001-12035)" "$(foreign 20001-40000)" "$(bases $L:15001-30000)" >reads.fa
    align lambda.fa reads.fa
    equal "$(spans lambda.fa reads.fa | tr , '\n' | sort | paste -sd ,)" "+0-150,+150-300"
}

test_an_insertion_takes_no_small_gap_with_it() {
    local i
    for i in {1..40}; do fasta "r$i" "$(bases "$L:${i}001-${i}500")" "$(foreign "${i}101-${i}300")" "$(bases "$L:${i}501-${i}999")"; done >reads.fa
    align lambda.fa reads.fa
    equal "$(samtools view out.sam | cut -f 6 | grep -cE '^[0-9]+M200I[0-9]+M$')" 40
}

test_a_tandem_repeat_gets_no_false_gaps() {
    local unit array='' i
    unit=$(foreign 1-40)
    for i in {1..100}; do array+=$unit; done
    fasta tandem "$(bases $L:1-2000)" "$array" "$(bases $L:2001-4000)" >tandem.fa
    {
        fasta across "$(bases $L:1001-2000)" "$array" "$(bases $L:2001-3000)"
        fasta into "$(bases $L:1001-2000)" "${array:0:3000}"
        fasta out_of "${array:1000}" "$(bases $L:2001-3000)"
        fasta shorter "$(bases $L:1001-2000)" "${array:400}" "$(bases $L:2001-3000)"
        fasta inside "${array:0:2000}"
    } >reads.fa
    align tandem.fa reads.fa
    equal "$(columns 5,6 | sed -E 's/[0-9]+M400D[0-9]+M/M400DM/')" "60 6000M,60 4000M,60 4000M,60 M400DM,0 2000M,"
}

test_mixed_lengths_and_batches_change_nothing() {
    local options
    "$BUILD/make-reads" lambda.fa ont 10 1500 2 long.fq
    fastq repeats "$(bases family:1001-1900)" >>long.fq
    head -n 400 r1.fq >short.fq
    { expected ref.fa short.fq && expected ref.fa long.fq | grep -v '^@'; } >expected.sam
    for options in '-t 1' '-t 3 -K 1k'; do
        # shellcheck disable=SC2086 # the options are a list of words
        align $options ref.fa <(cat short.fq long.fq)
        gives_same expected.sam
    done
    valid
}

test_presets() {
    { fasta long "$(bases $L:1-999)" && fasta short "$(bases $L:1-200)" && fasta shorter "$(bases $L:1-100)"; } >reads.fa
    scores() { align -x "$@" lambda.fa reads.fa && columns 14; }
    equal "$(scores auto) $(scores sr) $(scores map-hifi) $(scores lr:hq -a --MD --secondary=no)" \
        "AS:i:1998,AS:i:200,AS:i:100, AS:i:999,AS:i:200,AS:i:100, AS:i:999,AS:i:200,, AS:i:1998,AS:i:400,AS:i:200,"
    refused 2 "--preset: 'ava-ont' is not" -x ava-ont lambda.fa reads.fa
}

test_long_mates_stay_mates() {
    { fastq x/1 "$(bases $L:1001-2200)" && fastq x/2 "$(minus $L:1901-2050)"; } >reads.fq
    align -p lambda.fa reads.fq
    equal "$(columns 2,4,5,6,9)" "99 1001 60 1200M 1050,147 1901 60 150M -1050,"
    valid lambda.fa
}

test_satellite_random_and_unknown_long_reads() {
    {
        fasta satellite "$(bases tandem:1-4000)"{,,}
        fasta one_base "$(head -c 5000 /dev/zero | tr '\0' A)"
        fasta foreign "$(foreign 1-48000)"
        fasta unknown "$(head -c 5000 /dev/zero | tr '\0' N)"
    } >reads.fa
    align ref.fa reads.fa
    valid
    equal "$(samtools view -F 0x900 out.sam | cut -f 1,3 | sed 2d | xargs)" "satellite tandem foreign * unknown *"
}
