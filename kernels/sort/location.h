/* Where on the flow cell a read was, from its name. This follows Picard, so that ties between duplicates and
 * the counts of optical ones do: the name has five or seven fields, of which the last three start with the
 * tile, x and y, and each number is cut to 16 bits. */
#ifndef KERNELS_SORT_LOCATION_H
#define KERNELS_SORT_LOCATION_H

#include "kernels/core/span.h"

typedef struct {
    int16_t tile, x, y;
} Location;

enum { NO_TILE = -1 };

KERNEL_FUNCTION bool is_digit_at(ByteView text, size_t i) {
    return i < text.length && AT(text, i) >= '0' && AT(text, i) <= '9';
}

KERNEL_FUNCTION Location location_in(ByteView name) {
    uint32_t tile = 0, x = 0, y = 0;
    int32_t fields = 1, numeric_fields = 0; /* in a row */
    for (size_t i = 0; i < name.length;) {
        if (AT(name, i++) != ':') continue;
        fields++;
        numeric_fields = is_digit_at(name, i) ? numeric_fields + 1 : 0;
        tile = x;
        x = y;
        for (y = 0; is_digit_at(name, i); i++) y = 10 * y + (uint32_t)(AT(name, i) - '0');
    }
    if (numeric_fields < 3 || (fields != 5 && fields != 7)) return (Location){NO_TILE, -1, -1};
    return (Location){(int16_t)tile, (int16_t)x, (int16_t)y};
}

#endif
