/* Reads and writes keylint.lock, which is JSON. */
#include <errno.h>
#include <string.h>

#include "base/file.h"
#include "base/json.h"
#include "base/json_write.h"
#include "link/lock.h"

enum { LOCK_FORMAT = 1 };

static Sym text_member(const cJSON *object, const char *name)
{
    const char *text = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, name));
    return text ? sym(text) : NULL;
}

static bool parse_entry(Arena *arena, const cJSON *item, LockEntry *entry)
{
    Sym store = text_member(item, "store");
    *entry = (LockEntry){
        .family = text_member(item, "family"),
        .store = store ? store : SYM(""),
        .key = text_member(item, "key"),
        .version = text_member(item, "version"),
        .shape = {.type = text_member(item, "type"), .serializer = text_member(item, "serializer")}};
    const cJSON *fields = cJSON_GetObjectItemCaseSensitive(item, "fields");
    const cJSON *field = NULL;
    cJSON_ArrayForEach(field, fields)
    {
        if (!cJSON_IsString(field))
            return false;
        PUSH(arena, entry->shape.fields, sym(field->valuestring));
    }
    return entry->family && entry->key && entry->version && cJSON_IsArray(fields);
}

static bool parse_root(Arena *arena, JsonSource source, const cJSON *root, Lock *lock, Error *error)
{
    const cJSON *format = cJSON_GetObjectItemCaseSensitive(root, "version");
    const cJSON *families = cJSON_GetObjectItemCaseSensitive(root, "families");
    if (cJSON_IsNumber(format) && format->valuedouble > LOCK_FORMAT)
        return json_fail(source, root, format, error, "a later keylint wrote this lock; upgrade keylint");
    if (!cJSON_IsNumber(format) || format->valuedouble != LOCK_FORMAT || !cJSON_IsArray(families))
        return json_fail(source, root, root, error, "a lock has \"version\": 1 and a list of \"families\"");
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, families)
    {
        LockEntry entry;
        if (!parse_entry(arena, item, &entry))
            return json_fail(
                source, root, item, error,
                "an entry has the texts \"family\", \"key\" and \"version\", and a list of \"fields\"");
        PUSH(arena, *lock, entry);
    }
    lock_sort(lock);
    return true;
}

bool lock_parse(Arena *arena, const char *name, const char *text, Lock **lock, Error *error)
{
    JsonSource source = {name, text, strlen(text)};
    cJSON *root = json_parse(source, error);
    *lock = NEW(arena, Lock);
    bool parsed = root && parse_root(arena, source, root, *lock, error);
    cJSON_Delete(root);
    return parsed;
}

bool lock_read(Arena *arena, const char *path, Lock **lock, Error *error)
{
    Buffer text = {0};
    *lock = NULL;
    bool done =
        file_read(path, &text, error) ? lock_parse(arena, path, text.data, lock, error) : errno == ENOENT;
    buffer_free(&text);
    return done;
}

static cJSON *entry_json(const LockEntry *entry)
{
    cJSON *item = cJSON_CreateObject();
    json_add_text(item, "family", entry->family);
    if (*entry->store)
        json_add_text(item, "store", entry->store);
    json_add_text(item, "key", entry->key);
    json_add_text(item, "version", entry->version);
    if (entry->shape.type)
        json_add_text(item, "type", entry->shape.type);
    if (entry->shape.serializer)
        json_add_text(item, "serializer", entry->shape.serializer);
    json_add_texts(item, "fields", entry->shape.fields);
    return item;
}

static bool lock_write(const char *path, const Lock *lock, Error *error)
{
    cJSON *root = cJSON_CreateObject();
    cJSON_AddNumberToObject(root, "version", LOCK_FORMAT);
    cJSON *families = cJSON_AddArrayToObject(root, "families");
    EACH(entry, *lock)
        cJSON_AddItemToArray(families, entry_json(entry));
    Buffer text = {0};
    json_finish(&text, root, true);
    buffer_putc(&text, '\n');
    bool written = file_replace(path, text.data, text.length, error);
    buffer_free(&text);
    return written;
}

bool lock_update(Arena *arena, const char *path, const Lock *today, bool compatible, Error *error)
{
    Lock *old = NULL;
    if (!lock_read(arena, path, &old, error))
        return false;
    EACH(entry, *today) {
        const LockEntry *recorded = NULL;
        if (old && !compatible && lock_compare(old, entry, &recorded) == LOCK_STALE)
            return fail(
                error,
                "%s: the shape stored at %s changed (%s) and its version did not; change the version, or "
                "pass --compatible if old entries can still be read",
                entry->operation->site.at.file->path, entry->key,
                shape_change(arena, &recorded->shape, &entry->shape));
    }
    return lock_write(path, today, error);
}
