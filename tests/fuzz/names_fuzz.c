/* What is taken from a read's name: a UMI is all of its field's bases, and a location needs its colons. */
#include "fuzz.h"
#include "kernels/reads/umi.h"
#include "kernels/sort/location.h"

void fuzz(uint8_t choice, Text input) {
    const ByteView field = choice & 1 ? umi_in_name(view_of(input)) : view_of(input);
    Umi umi;
    const int32_t bases = parse_umi(field, &umi);
    int32_t letters = 0, colons = 0;
    for (size_t i = 0; i < field.length; i++) letters += AT(field, i) >= 'A' && AT(field, i) <= 'Z';
    assert(bases == 0 || (bases == letters && umi_distance(&umi, &(Umi){{0}}) == bases));
    for (size_t i = 0; i < input.size; i++) colons += input.data[i] == ':';
    assert(location_in(view_of(input)).tile == NO_TILE || colons == 4 || colons == 6);
}
