#include "io/reads/wrong_format.h"

#include "io/compress/decompressor.h"

bool check_is_text(Text start, Error *error) {
    static const struct {
        const char *magic, *problem;
    } NOT_TEXT[] = {
        {"BAM\1", "this is BAM, which can only serve as reads"},
        {"CRAM\2", "this is CRAM, which can only serve as reads"},
        {"CRAM\3", "this is CRAM, which can only serve as reads"},
        {"MMI\2", "this is a minimap2 index; give the FASTA file, as no index is needed"},
        {"PK\3\4", "this is a zip archive or a workbook; unpack it, or save it as text"},
        {"\xff\xfe", "this is UTF-16 text; save it as UTF-8 or ASCII"},
        {"\xfe\xff", "this is UTF-16 text; save it as UTF-8 or ASCII"},
    };
    for (size_t i = 0; i < sizeof NOT_TEXT / sizeof *NOT_TEXT; i++)
        if (starts_with(start, NOT_TEXT[i].magic))
            return fail(error, STATUS_BAD_INPUT, "%s", NOT_TEXT[i].problem);
    const Codec *codec = codec_for(start);
    return !codec ||
           fail(error, STATUS_BAD_INPUT, "this is compressed twice; pipe it through `%s -dc`", codec->name);
}

bool fail_on_format(Error *error, const char *expected, char first) {
    fail_on_byte(error, "its start", first, first == '<' ? "; is it a web page from a failed download?" : "");
    return fail_in(error, "not %s", expected);
}
