/* A line of a tab-separated table: a name, and then numbers. */
#ifndef RNA_TABLE_ROW_H
#define RNA_TABLE_ROW_H

#include "base/buffer.h"

MUST_CHECK static inline bool append_row(Buffer *table, Text name, const uint64_t *numbers, size_t count,
                                         Error *error) {
    enum { WIDEST_COLUMN = 21 }; /* a tab and 20 digits */
    if (!buffer_append(table, name.data, name.size, error) ||
        !buffer_reserve(table, count * WIDEST_COLUMN + 1, error))
        return false;
    char *to = table->data + table->size;
    for (size_t i = 0; i < count; i++) {
        *to++ = '\t';
        to = put_number(to, numbers[i]);
    }
    *to++ = '\n';
    table->size = (size_t)(to - table->data);
    return true;
}

#endif
