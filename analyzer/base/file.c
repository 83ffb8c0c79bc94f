#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

enum { CHUNK = 16 * 1024, ANYONE_MAY_WRITE = 0666, ANYONE_MAY_ENTER = 0777 };

static bool refuse(Error *error, const char *verb, const char *path)
{
    int cause = errno;
    fail(error, "cannot %s %s: %s", verb, path, strerror(cause));
    errno = cause;
    return false;
}

/* Keeps errno from an earlier failure. */
static bool close_after(int descriptor, bool succeeded)
{
    int cause = errno;
    bool closed = close(descriptor) == 0;
    if (!succeeded)
        errno = cause;
    return succeeded && closed;
}

bool descriptor_read(int descriptor, Buffer *into, size_t limit)
{
    buffer_append(into, "", 0);
    while (limit) {
        buffer_reserve(into, MIN((size_t)CHUNK, limit));
        size_t room = MIN(into->capacity - into->length - 1, limit);
        ssize_t count = TEMP_FAILURE_RETRY(read(descriptor, into->data + into->length, room));
        if (count <= 0)
            return count == 0;
        into->length += (size_t)count;
        into->data[into->length] = '\0';
        limit -= (size_t)count;
    }
    return true;
}

bool descriptor_write(int descriptor, const void *data, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = TEMP_FAILURE_RETRY(write(descriptor, (const char *)data + done, size - done));
        if (count < 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

bool file_read(const char *path, Buffer *into, Error *error)
{
    /* Opened so, a FIFO that nothing writes to reads as empty and does not hang. */
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return refuse(error, "read", path);
    size_t start = into->length;
    bool done = fcntl(descriptor, F_SETFL, 0) == 0 && descriptor_read(descriptor, into, MAX_FILE_BYTES + 1);
    if (done && into->length - start > MAX_FILE_BYTES) {
        done = false;
        errno = EFBIG;
    }
    return close_after(descriptor, done) || refuse(error, "read", path);
}

/* Writes a file beside `path` and then gives it that name. `old` is what is there now, or NULL. */
static bool write_beside(const char *path, const struct stat *old, const void *data, size_t size,
                         bool replace)
{
    unsigned salt = 0;
    char draft[PATH_MAX + sizeof ".12345678.tmp"];
    if (getentropy(&salt, sizeof salt) != 0)
        return false;
    snprintf(draft, sizeof draft, "%s.%08x.tmp", path, salt);
    int descriptor = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, ANYONE_MAY_WRITE);
    if (descriptor < 0)
        return false;
    bool written = (!old || fchmod(descriptor, old->st_mode & ALLPERMS) == 0) &&
                   descriptor_write(descriptor, data, size) && fsync(descriptor) == 0;
    bool done = close_after(descriptor, written) && (replace ? rename(draft, path) : link(draft, path)) == 0;
    int cause = errno;
    if (!done || !replace)
        unlink(draft);
    errno = cause;
    return done;
}

bool file_replace(const char *path, const void *data, size_t size, Error *error)
{
    struct stat old;
    char target[PATH_MAX];
    bool done = false;
    if (stat(path, &old) != 0) {
        done = write_beside(path, NULL, data, size, true);
    } else if (S_ISREG(old.st_mode)) {
        done = realpath(path, target) && write_beside(target, &old, data, size, true);
    } else {
        int descriptor = open(path, O_WRONLY | O_CLOEXEC);
        done = descriptor >= 0 && close_after(descriptor, descriptor_write(descriptor, data, size));
    }
    return done || refuse(error, "write", path);
}

bool file_create(const char *path, const void *data, size_t size, Error *error)
{
    return write_beside(path, NULL, data, size, false) || refuse(error, "create", path);
}

bool file_make_parents(const char *path, Error *error)
{
    char folder[PATH_MAX];
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        if (*folder && mkdir(folder, ANYONE_MAY_ENTER) != 0 && errno != EEXIST)
            return refuse(error, "create", folder);
    }
    return true;
}

size_t bom_length(const char *text, size_t length)
{
    static const char bom[] = "\xEF\xBB\xBF";
    return length >= strlen(bom) && memcmp(text, bom, strlen(bom)) == 0 ? strlen(bom) : 0;
}
