#include "cli/lanes.h"

#include "io/reads/source.h"

static const char LANE_FORM[] = "give them as REF -R LINE READS [MATES] -R LINE READS [MATES] ...";

static bool add_lane(char *const *files, int count, Text read_group, Buffer *lanes, Error *error) {
    return buffer_append(lanes, &(Lane){files[0], count == 2 ? files[1] : NULL, read_group}, sizeof(Lane),
                         error);
}

/* It would be marked as a duplicate of itself. */
static bool check_given_once(Operands files, int first, int end, Error *error) {
    for (int file = first; file < end; file++)
        for (int earlier = 1; earlier < first; earlier++)
            if (sources_are_one_file(files.items[earlier], files.items[file]))
                return fail(error, STATUS_BAD_INPUT, "%s: this file is in two lanes", files.items[file]);
    return true;
}

static bool add_each_lane(Operands files, const HeaderOptions *header, Buffer *lanes, Error *error) {
    const int count = read_group_count(header);
    if (read_group_at(header, 0).files_before > 1)
        return fail(error, STATUS_BAD_INPUT, "%s comes before the first of several -R; %s", files.items[1],
                    LANE_FORM);
    for (int i = 0; i < count; i++) {
        const int first = max32(read_group_at(header, i).files_before, 1),
                  end = i + 1 < count ? read_group_at(header, i + 1).files_before : files.count;
        const Text id = read_group_id(header, i);
        if (end - first < 1 || end - first > 2)
            return fail(error, STATUS_BAD_INPUT, "%d files of reads follow the read group '%.*s'; %s",
                        max32(end - first, 0), printed_size(id), id.data, LANE_FORM);
        if (!check_given_once(files, first, end, error) ||
            !add_lane(files.items + first, end - first, id, lanes, error))
            return false;
    }
    return true;
}

static bool add_only_lane(Operands files, const HeaderOptions *header, Buffer *lanes, Error *error) {
    if (files.count < 2 || files.count > 3)
        return fail(error, STATUS_BAD_INPUT, "align takes a reference and one or two files of reads%s",
                    files.count > 3 ? ", or several lanes with a -R before each" : "");
    return add_lane(files.items + 1, files.count - 1,
                    read_group_count(header) > 0 ? read_group_id(header, 0) : (Text){NULL, 0}, lanes, error);
}

bool take_lanes(Operands files, const HeaderOptions *header, Buffer *lanes, AlignOptions *options,
                Error *error) {
    if (!(read_group_count(header) > 1 ? add_each_lane : add_only_lane)(files, header, lanes, error))
        return false;
    options->reference = files.items[0];
    options->lanes = (const Lane *)lanes->data;
    options->lane_count = (int)(lanes->size / sizeof(Lane));
    return true;
}
