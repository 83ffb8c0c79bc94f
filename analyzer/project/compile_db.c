/* Reads compile_commands.json, and finds the entry that speaks for a file. */
#include "project/compile_db.h"

#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/json.h"
#include "base/map.h"
#include "base/path.h"
#include "project/compile_flags.h"

static const char DATABASE_NAME[] = "compile_commands.json";

struct CompileDb {
    Arena arena;
    const char *root, *path;
    SymList extra;
    /* From a path in the root to a SymList. A folder has the flags of the first entry under it. */
    Map by_file, by_folder;
};

typedef struct {
    CompileDb *db;
    JsonSource source;
    const cJSON *json;
    Arena scratch;
    Error *error;
} Reading;

/* With links resolved as far as the path exists, since the root is. */
static const char *real_path(Arena *arena, const char *path)
{
    char real[PATH_MAX];
    return realpath(path, real) ? arena_printf(arena, "%s", real) : path;
}

static bool is_cxx_driver(const char *word)
{
    return *word != '-' && strstr(path_name(word), "++") && !strstr(path_name(word), ".c");
}

static bool read_words(Reading *reading, const cJSON *entry, SymList *words)
{
    const cJSON *arguments = cJSON_GetObjectItemCaseSensitive(entry, "arguments");
    const cJSON *command = cJSON_GetObjectItemCaseSensitive(entry, "command");
    if (!arguments && cJSON_IsString(command))
        return command_split(&reading->scratch, command->valuestring, words) ||
               json_fail(reading->source, reading->json, command, reading->error, "a quote is not closed");
    if (!arguments || !cJSON_IsArray(arguments))
        return json_fail(reading->source, reading->json, entry, reading->error,
                         "an entry needs `arguments`, a list, or `command`, a string");
    for (const cJSON *word = arguments->child; word; word = word->next) {
        if (!cJSON_IsString(word))
            return json_fail(reading->source, reading->json, word, reading->error,
                             "an argument must be a string");
        PUSH(&reading->scratch, *words, sym(word->valuestring));
    }
    return true;
}

static void enter(CompileDb *db, Arena *scratch, const char *path, SymList flags)
{
    SymList *kept = NEW(&db->arena, SymList);
    EACH(flag, flags)
        PUSH(&db->arena, *kept, *flag);
    void **slot = map_slot(&db->arena, &db->by_file, KEY_OF(sym(path)));
    *slot = *slot ? *slot : kept;
    while (*path) {
        path = path_folder(scratch, path);
        slot = map_slot(&db->arena, &db->by_folder, KEY_OF(sym(path)));
        if (*slot)
            break;
        *slot = kept;
    }
}

static bool read_entry(Reading *reading, const cJSON *entry)
{
    Arena *scratch = &reading->scratch;
    const char *folder = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(entry, "directory"));
    const char *file = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(entry, "file"));
    if (!folder || !file)
        return json_fail(reading->source, reading->json, entry, reading->error,
                         "an entry needs the string `%s`", folder ? "file" : "directory");
    SymList words = {0};
    if (!read_words(reading, entry, &words))
        return false;
    folder = real_path(scratch, path_join(scratch, path_folder(scratch, reading->db->path), folder));
    const char *path = path_inside(reading->db->root, real_path(scratch, path_join(scratch, folder, file)));
    if (!path)
        return true;
    SymList flags = {0};
    /* The compiler may come after a launcher such as ccache. */
    if (words.count > 1 && (is_cxx_driver(words.items[0]) || is_cxx_driver(words.items[1])))
        PUSH(scratch, flags, SYM("-xc++"));
    Error cause;
    if (!flags_keep(scratch, words, folder, &flags, &cause))
        return json_fail(reading->source, reading->json, entry, reading->error, "%s", cause.message);
    enter(reading->db, scratch, path, flags);
    return true;
}

static bool read_database(CompileDb *db, Error *error)
{
    Buffer text = {0};
    bool sound = file_read(db->path, &text, error);
    Reading reading = {.db = db, .source = {db->path, text.data, text.length}, .error = error};
    cJSON *json = sound ? json_parse(reading.source, error) : NULL;
    reading.json = json;
    sound = json && (cJSON_IsArray(json) ||
                     json_fail(reading.source, json, json, error, "a compile database is a list of entries"));
    for (const cJSON *entry = sound ? json->child : NULL; entry && sound; entry = entry->next) {
        sound = read_entry(&reading, entry);
        arena_reset(&reading.scratch);
    }
    arena_free(&reading.scratch);
    cJSON_Delete(json);
    buffer_free(&text);
    return sound;
}

static const char *find_database(CompileDb *db)
{
    Buffer pattern = {0};
    for (const char *at = db->root; *at; at++)
        buffer_printf(&pattern, "%s%c", *at == '/' ? "" : "\\", *at);
    buffer_printf(&pattern, "/{,build/,out/,_build/,build*/,cmake-build-*/,build/*/,out/build/*/}%s",
                  DATABASE_NAME);
    glob_t found;
    bool any = glob(pattern.data, GLOB_BRACE, NULL, &found) == 0;
    const char *path = any ? arena_printf(&db->arena, "%s", found.gl_pathv[0]) : NULL;
    globfree(&found);
    buffer_free(&pattern);
    struct stat status;
    return path && stat(path, &status) == 0 && S_ISREG(status.st_mode) ? path : NULL;
}

static bool open_database(CompileDb *db, const char *build_dir, SymList extra_flags, Error *error)
{
    char here[PATH_MAX] = "/";
    if ((build_dir || extra_flags.count) && !getcwd(here, sizeof here))
        return fail(error, "cannot find the current folder: %s", strerror(errno));
    if (build_dir) {
        struct stat status;
        db->path = path_join(&db->arena, here, build_dir);
        if (stat(db->path, &status) == 0 && S_ISDIR(status.st_mode))
            db->path = path_join(&db->arena, db->path, DATABASE_NAME);
    } else {
        db->path = find_database(db);
    }
    return flags_keep(&db->arena, extra_flags, here, &db->extra, error) &&
           (!db->path || read_database(db, error));
}

CompileDb *compile_db_open(const char *root, const char *build_dir, SymList extra_flags, Error *error)
{
    CompileDb *db = xcalloc(1, sizeof *db);
    db->root = sym(root);
    if (open_database(db, build_dir, extra_flags, error))
        return db;
    compile_db_close(db);
    return NULL;
}

void compile_db_close(CompileDb *db)
{
    arena_free(&db->arena);
    free(db);
}

const char *compile_db_path(const CompileDb *db)
{
    return db->path;
}

CompileFlags compile_db_flags(const CompileDb *db, Arena *arena, const char *path)
{
    const SymList *found = map_find(&db->by_file, KEY_OF(sym(path)));
    CompileFlags result = {.listed = found != NULL};
    while (!found && *path && db->by_folder.count) {
        path = path_folder(arena, path);
        found = map_find(&db->by_folder, KEY_OF(sym(path)));
    }
    for (uint32_t i = 0; found && i < found->count; i++)
        if (result.listed || strncmp(found->items[i], "-x", 2) != 0)
            PUSH(arena, result.flags, found->items[i]);
    EACH(flag, db->extra)
        PUSH(arena, result.flags, *flag);
    return result;
}
