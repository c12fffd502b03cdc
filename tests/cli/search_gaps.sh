# shellcheck shell=bash
# search with -e, --bulges, --pam-before and --alignment. tests/engine/matcher_test.c compares the hits with an oracle's.

export COMMAND=search

GUIDE=GACTTGCATCGGATACTAGC

reversed() { rev | tr ACGT TGCA; }

# hits PATTERN TEXT OPTION...: the hits in one record, on one line.
hits() {
    search "${@:3}" <(printf '>p\n%s\n' "$1") <(printf '>r\n%s\n' "$2")
    cut -f 2,3,5- out.sam | tr '\t\n' ' ,'
}

test_the_manuals_example_of_edits() {
    search -e 1 --alignment <(echo GATTACA) <(printf '>r\nCCGATTACACCGATACACC\n')
    equal "$(xargs <out.sam)" "$(grep '^    r ' "$TESTS/../docs/search.md" | xargs)"
}

test_an_alignment_reads_along_the_patterns_strand() {
    local site=${GUIDE:0:4}C${GUIDE:4:11}A${GUIDE:16}
    equal "$(hits $GUIDE "TTTT${site}TTTT" -e 2 --alignment)" "4 25 2 + $site 4=1D11=1X4=,"
    equal "$(hits $GUIDE "TTTT$(reversed <<<"$site" | tr A a)TTTT" -e 2 --alignment)" "4 25 2 - $(tr T t <<<"$site") 4=1D11=1X4=,"
    equal "$(hits GANTC TGACTGT -m 1 -P --alignment -H | cut -d ' ' -f 1-6)" "1 6 1 + GACTG 4=1X"
}

test_no_edits_are_the_exact_search() {
    printf 'GAATTC\nGGNTCC\n' >patterns.txt
    "$BUILD/wfagpu" search patterns.txt lambda.fa >exact.bed
    search -e 0 patterns.txt lambda.fa
    cmp out.sam exact.bed
    [[ -s exact.bed ]]
}

test_edits_in_text_and_protein() {
    printf 'a wavefront\na Wave-front\na wave\nfront\n' >book.txt
    search -e 1 -i --lines -n <(echo wavefront) book.txt
    equal "$(cut -d : -f 1 out.sam | xargs)" "1 2"
    search -e 1 -i --alignment <(echo wavefront) book.txt
    equal "$(cut -f 7,8 out.sam | tr '\t\n' ' ,')" 'wavefront 9=,Wave-front 4=1D5=,wave\x0afront 4=1D5=,'
    equal "$(hits MELIFKPQ EEMELFKPQLL -e 1 --alignment)" "2 9 1 . MELFKPQ 3=1I4=,"
}

test_a_pam_before_the_guide() {
    local text
    text=CC$(reversed <<<TTTC$GUIDE)CCTTTA${GUIDE}CCTTTT$GUIDE
    equal "$(hits $GUIDE "$text" --pam-before TTTV)" "2 26 0 -,28 52 0 +,"
    equal "$(hits $GUIDE "$text" --pam-before TTTV -m 1)" "2 26 0 -,28 52 0 +,"
    equal "$(hits $GUIDE "CCTTTA${GUIDE:0:9}${GUIDE:10}CC" --pam-before TTTV -e 1 --alignment | cut -d ' ' -f 1-4,6)" "2 25 1 + 13=1I10=,"
}

test_bulges_of_each_kind() {
    local dna=TTTT${GUIDE:0:9}AA${GUIDE:9}TGG rna=TTTT${GUIDE:0:2}A${GUIDE:3:6}${GUIDE:10}TGG
    equal "$(hits $GUIDE "$dna" --pam NGG --bulges 2,0 --alignment | cut -d ' ' -f 1-4,6)" "4 29 0 + 9=2D14=,"
    equal "$(hits $GUIDE "$dna" --pam NGG --bulges 1,2)" ""
    equal "$(hits $GUIDE "$rna" --pam NGG -m 1 --bulges 0,1 --alignment | cut -d ' ' -f 1-4,6)" "4 26 1 + 2=1X6=1I13=,"
    equal "$(hits $GUIDE "$rna" --pam NGG --bulges 0,1)" ""
}

# samtools must find the differences that NM gives.
test_sam_has_the_gaps() {
    local mode start
    for start in 1001 9001 20001; do
        printf '>plus%s\n%s\n' $start "$(bases NC_001416.1:$start-$((start + 8)))$(bases NC_001416.1:$((start + 10))-$((start + 20)))"
        printf '>minus%s\n%s\n' $start "$(minus NC_001416.1:$((start + 50))-$((start + 69)) | sed 's/./&C/8')"
    done >patterns.fa
    # shellcheck disable=SC2086 # a mode is a list of words
    for mode in '-e 4' '-m 5 --bulges 1,1 --pam A' '-e 5 --pam-before TT'; do
        run search --format sam -K 700 $mode patterns.fa lambda.fa
        equal "$(samtools calmd out.sam lambda.fa 2>&1 >/dev/null)" ""
        samtools sort out.sam | samtools view | cut -f 4 | cmp - <(samtools view out.sam | cut -f 4)
        [[ $(columns 6) == *D* && $(columns 6) == *I* ]]
    done
}

test_a_long_pattern_that_nearly_matches_a_repeat() {
    local repeat
    repeat=$(printf 'AC%.0s' {1..1500})
    equal "$(hits "GTGT${repeat:0:1000}" "$repeat" -P -e 3)" ""
    equal "$(hits "G${repeat:0:1000}" "$repeat" -P -e 3 | tr , '\n' | sed -n '1p; $p; $=' | xargs)" "0 1000 1 + 2000 3000 1 + 1001"
}

test_the_most_edits_are_allowed() {
    equal "$(hits "$(bases NC_001416.1:501-1503 | diverged)" "$(bases NC_001416.1:1-2000)" -e 255 | cut -d ' ' -f 1,2,4)" "500 1503 +,"
}

test_a_second_pam_replaces_the_first_with_a_warning() {
    equal "$(hits GATTACA GATTACATGGCCGATTACATAG -P --pam NGG --pam NAG)" "12 22 0 +,"
    grep -q 'only the last PAM counts' err
}

test_options_that_do_not_go_with_gaps_are_refused() {
    echo ACGT >p.txt
    refused 2 'give -e or -m, not both' -e 1 -m 1 p.txt lambda.fa
    refused 2 'line 1: with 4 edits, a pattern of 4 letters would match everywhere$' -e 4 p.txt lambda.fa
    refused 2 "'256' is not a number from 0 to 255" -e 256 p.txt lambda.fa
    refused 2 '--bulges needs --pam' --bulges 1,1 p.txt lambda.fa
    refused 2 '--bulges goes with -m' --bulges 1,1 -e 1 --pam NGG p.txt lambda.fa
    refused 2 "'1' is not DNA,RNA" --bulges 1 --pam NGG p.txt lambda.fa
    refused 2 "'1,1,1' is not DNA,RNA" --bulges 1,1,1 --pam NGG p.txt lambda.fa
    refused 2 "larger bulge make 4, and must be fewer than the pattern's 4 letters$" --bulges 3,0 -m 1 --pam NGG p.txt lambda.fa
    refused 2 'give --pam or --pam-before, not both' --pam NGG --pam-before TTTV p.txt lambda.fa
    refused 2 '--alignment adds columns to BED' --format bed --alignment -c p.txt lambda.fa
}
