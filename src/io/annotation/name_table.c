#include "io/annotation/name_table.h"

#include <htslib/khash_str2int.h>
#include <stdlib.h>

int32_t name_table_find(const NameTable *table, const char *name) {
    int number = NO_NAME;
    return khash_str2int_get(table->numbers, name, &number) == 0 ? number : NO_NAME;
}

/* htslib's own functions for adding a name do not report a lack of memory. */
static bool add_last(NameTable *table, Error *error) {
    if (!table->numbers) table->numbers = khash_str2int_init();
    khash_t(str2int) *numbers = table->numbers;
    char *name = numbers ? strdup(table->last.data) : NULL;
    int outcome = -1;
    const khint_t slot = name ? kh_put(str2int, numbers, name, &outcome) : 0;
    if (outcome < 0) return free(name), fail_out_of_memory(error);
    table->last_number = kh_value(numbers, slot) = (int32_t)name_count(table);
    return buffer_append(&table->strings, &name, sizeof name, error);
}

bool name_table_add(NameTable *table, Text name, int32_t *number, Error *error) {
    if (table->last.size == 0 || !same_text(name, (Text){table->last.data, table->last.size - 1})) {
        if (!buffer_set_string(&table->last, name, error)) return false;
        table->last_number = name_table_find(table, table->last.data);
        if (table->last_number == NO_NAME && !add_last(table, error)) return false;
    }
    *number = table->last_number;
    return true;
}

void name_table_free(NameTable *table) {
    khash_str2int_destroy_free(table->numbers);
    buffer_free(&table->strings);
    buffer_free(&table->last);
    *table = (NameTable){0};
}
