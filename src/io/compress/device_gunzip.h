/* Inflates a gzip file or pipe on a GPU, in rounds, ahead of its reader.
 *
 * The GPU takes only what it is good at: whole, sound members with dynamic blocks of ordinary length. At
 * anything else it stops, and leaves the rest of the file to the host's library. So that library alone
 * decides what is damaged and how to say so, but for a wrong CRC. A match that reaches before its member's
 * start is caught by the CRC alone. */
#ifndef IO_COMPRESS_DEVICE_GUNZIP_H
#define IO_COMPRESS_DEVICE_GUNZIP_H

#include "device/device.h"
#include "io/compress/resumed_member.h"
#include "io/file/stored_file.h"

typedef struct DeviceGunzip DeviceGunzip;

typedef struct {
    Device *device;    /* NULL leaves all to the host */
    size_t round_size; /* the most text to inflate at once */
} GunzipDevice;

/* The result has no device unless this one is a GPU with memory to spare. */
GunzipDevice gunzip_device_for(Device *device);

/* Leaves `*gunzip` NULL if there is no device, or the file is too small to gain from one. The file stays the
 * caller's. Interrupt it before closing the gunzip, unless that has stopped. */
MUST_CHECK bool device_gunzip_open(const StoredFile *file, GunzipDevice device, DeviceGunzip **gunzip,
                                   Error *error);
void device_gunzip_close(DeviceGunzip *gunzip);

/* Gives fewer than `size` bytes only where the device has stopped. */
MUST_CHECK bool device_gunzip_read(DeviceGunzip *gunzip, char *to, size_t size, size_t *got, Error *error);

/* Takes up to `most` bytes where they lie, until the next call. Takes none if the device has stopped. */
MUST_CHECK bool device_gunzip_take(DeviceGunzip *gunzip, size_t most, ByteSpan *bytes, Error *error);

/* What the host goes on with. */
typedef struct {
    Buffer input;          /* that was read from the file, but not inflated */
    ResumedMember *member; /* NULL between members */
    GzipHeader last_header;
} GzipRest;

/* Call this once the device has stopped. Free the rest even if it fails. */
MUST_CHECK bool device_gunzip_rest(const DeviceGunzip *gunzip, GzipRest *rest, Error *error);

/* About how many bytes of the file have been inflated and handed over. */
uint64_t device_gunzip_offset(const DeviceGunzip *gunzip);

#endif
