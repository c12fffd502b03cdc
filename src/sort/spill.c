#include "sort/spill.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <unistd.h>

#include "io/file/descriptor.h"
#include "io/file/temporary.h"

bool spill_open(SpillFile *file, const char *folder, Error *error) {
    *file = (SpillFile){folder, temporary_create_nameless(folder), 0};
    return file->descriptor >= 0 || fail_on_temporary(folder, error);
}

void spill_close(SpillFile *file) {
    if (file->descriptor >= 0) close(file->descriptor);
}

bool spill_append(SpillFile *file, const Run *run, Error *error) {
    const uint64_t start = atomic_fetch_add(&file->size, run->bytes.size);
    for (size_t i = 0; i < page_count(run); i++) pages_of(run)[i].start += start;
    return write_all(file->descriptor, text_in_buffer(&run->bytes), (off_t)start) ||
           fail_on_temporary(file->folder, error);
}

bool load_pages(const SpillFile *file, const Run *run, PageRange pages, char *to, Error *error) {
    if (is_spilled(run))
        return read_range(file->descriptor, (off_t)pages.first->start, to, stored_size_of(pages), error) ||
               fail_on_temporary(file->folder, error);
    memcpy(to, run->bytes.data + pages.first->start, stored_size_of(pages));
    return true;
}

void spill_discard(const SpillFile *file, const Run *run) {
    const PageRange all = {pages_of(run), pages_of(run) + page_count(run)};
    fallocate(file->descriptor, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)all.first->start,
              (off_t)stored_size_of(all));
}
