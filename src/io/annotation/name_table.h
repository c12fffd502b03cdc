/* Distinct names, numbered from 0 in the order in which they were first added. */
#ifndef IO_ANNOTATION_NAME_TABLE_H
#define IO_ANNOTATION_NAME_TABLE_H

#include "base/buffer.h"

enum { NO_NAME = -1 };

/* All zero is an empty table. */
typedef struct {
    void *numbers;  /* htslib's hash table, which owns the strings */
    Buffer strings; /* of const char *, by number */
    Buffer last;    /* the name that was last added, as neighbouring lines repeat their names */
    int32_t last_number;
} NameTable;

static inline size_t name_count(const NameTable *table) { return table->strings.size / sizeof(char *); }

/* The string lasts as long as the table. */
static inline const char *name_at(const NameTable *table, int32_t number) {
    return ((const char *const *)table->strings.data)[number];
}

/* Gives the name's number, whether it is new or not. The name must have no NUL. */
MUST_CHECK bool name_table_add(NameTable *table, Text name, int32_t *number, Error *error);

/* Returns the name's number, or NO_NAME. */
int32_t name_table_find(const NameTable *table, const char *name);

void name_table_free(NameTable *table);

#endif
