/* Reads package.json, tsconfig.json and jsconfig.json. One that cannot be parsed counts as absent. */
#include "frontend/js/manifests.h"

#include <cjson/cJSON.h>
#include <string.h>

#include "base/path.h"

/* How many files one tsconfig.json may extend, in all. */
enum { MAX_EXTENDED_FILES = 32 };

/* Allows comments and trailing commas. The caller deletes the result. */
static cJSON *read_lenient_json(Program *program, Arena *arena, const char *path)
{
    Text text = program_read(program, arena, path);
    if (!text.data)
        return NULL;
    char *json = arena_strndup(arena, text.data, text.length);
    cJSON_Minify(json);
    for (char *comma = strchr(json, ','); comma; comma = strchr(comma + 1, ','))
        if (comma[1] == '}' || comma[1] == ']')
            *comma = ' ';
    return cJSON_Parse(json);
}

static const cJSON *field(const cJSON *object, const char *name)
{
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

static Sym text_field(const cJSON *object, const char *name)
{
    const char *text = cJSON_GetStringValue(field(object, name));
    return text ? sym(text) : NULL;
}

/* Every string in `targets` is one. A key that is a subpath becomes the pattern; others are conditions. */
static void add_aliases(Arena *arena, AliasList *aliases, const char *folder, const char *pattern,
                        const cJSON *targets)
{
    if (cJSON_IsString(targets))
        PUSH(arena, *aliases, (Alias){sym(pattern), sym(path_join(arena, folder, targets->valuestring))});
    for (const cJSON *item = targets ? targets->child : NULL; item; item = item->next) {
        bool is_subpath = item->string && (item->string[0] == '.' || item->string[0] == '#');
        add_aliases(arena, aliases, folder, is_subpath ? item->string : pattern, item);
    }
}

static const void *read_package(Program *program, Arena *arena, Sym path)
{
    static const char *const entries[] = {"source", "exports", "module", "main", "types"};
    static const char *const groups[] = {"peerDependencies", "devDependencies", "dependencies"};
    cJSON *json = read_lenient_json(program, arena, path);
    if (!json)
        return NULL;
    Package *package = NEW(arena, Package);
    package->folder = sym(path_folder(arena, path));
    package->name = text_field(json, "name");
    package->version = text_field(json, "version");
    for (size_t i = 0; i < COUNT_OF(entries); i++)
        add_aliases(arena, &package->exports, package->folder, ".", field(json, entries[i]));
    add_aliases(arena, &package->imports, package->folder, "#", field(json, "imports"));
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        const cJSON *group = field(json, groups[i]);
        for (const cJSON *item = group ? group->child : NULL; item; item = item->next)
            if (item->string && cJSON_IsString(item))
                *map_slot(arena, &package->dependencies, KEY_OF(sym(item->string))) =
                    (void *)sym(item->valuestring);
    }
    cJSON_Delete(json);
    return package;
}

static const void *index_packages(Program *program, Arena *arena, Sym file_name)
{
    Map *packages = NEW(arena, Map);
    SymList paths = program_manifests(program, arena, file_name);
    EACH(path, paths) {
        const Package *package = program_memo(program, read_package, *path);
        void **slot = package && package->name ? map_slot(arena, packages, KEY_OF(package->name)) : NULL;
        const Package *other = slot ? *slot : NULL;
        /* A copy of a manifest in a build's output lies deeper than the original. */
        if (slot && (!other || sym_length(package->folder) < sym_length(other->folder)))
            *slot = (void *)package;
    }
    return packages;
}

const Package *js_package_named(Program *program, Sym name)
{
    return map_find(program_memo(program, index_packages, SYM("package.json")), KEY_OF(name));
}

typedef struct {
    Program *program;
    Arena *arena;
    Map read; /* the paths so far */
    Sym base_url;
    cJSON *paths;
    const char *paths_folder;
} Inheritance;

static void inherit(Inheritance *found, const char *path);

static void inherit_bases(Inheritance *found, const char *folder, const cJSON *base)
{
    if (cJSON_IsString(base) && base->valuestring[0] == '.') {
        const char *path = path_join(found->arena, folder, base->valuestring);
        inherit(found,
                strcmp(path_extension(path), ".json") ? arena_printf(found->arena, "%s.json", path) : path);
    }
    for (const cJSON *item = base ? base->child : NULL; item; item = item->next)
        inherit_bases(found, folder, item);
}

/* A file's own options replace those of the files that it extends. */
static void inherit(Inheritance *found, const char *path)
{
    if (found->read.count > MAX_EXTENDED_FILES || !map_add(found->arena, &found->read, KEY_OF(sym(path))))
        return;
    cJSON *json = read_lenient_json(found->program, found->arena, path);
    const char *folder = path_folder(found->arena, path);
    inherit_bases(found, folder, field(json, "extends"));
    const cJSON *options = field(json, "compilerOptions");
    Sym base_url = text_field(options, "baseUrl");
    if (base_url)
        found->base_url = sym(path_join(found->arena, folder, base_url));
    if (cJSON_IsObject(field(options, "paths"))) {
        cJSON_Delete(found->paths);
        found->paths = cJSON_Duplicate(field(options, "paths"), true);
        found->paths_folder = folder;
    }
    cJSON_Delete(json);
}

static const void *read_options(Program *program, Arena *arena, Sym path)
{
    Inheritance found = {.program = program, .arena = arena};
    inherit(&found, path);
    if (!found.base_url && !found.paths)
        return NULL;
    CompilerOptions *options = NEW(arena, CompilerOptions);
    options->base_url = found.base_url;
    for (const cJSON *item = found.paths ? found.paths->child : NULL; item; item = item->next)
        add_aliases(arena, &options->paths, found.base_url ? found.base_url : found.paths_folder,
                    item->string, item);
    cJSON_Delete(found.paths);
    return options;
}

static const void *nearest(Program *program, Arena *arena, const char *folder, MemoMaker *finder,
                           MemoMaker *reader, const char *const *names)
{
    for (const char *const *name = names; *name; name++) {
        const void *found = program_memo(program, reader, sym(path_join(arena, folder, *name)));
        if (found)
            return found;
    }
    bool is_top = !*folder || strcmp(folder, "/") == 0;
    return is_top ? NULL : program_memo(program, finder, sym(path_folder(arena, folder)));
}

static const void *find_package(Program *program, Arena *arena, Sym folder)
{
    return nearest(program, arena, folder, find_package, read_package,
                   (const char *const[]){"package.json", NULL});
}

static const void *find_options(Program *program, Arena *arena, Sym folder)
{
    static const char *const names[] = {"tsconfig.json", "jsconfig.json", "tsconfig.app.json",
                                        "tsconfig.base.json", NULL};
    return nearest(program, arena, folder, find_options, read_options, names);
}

const Package *js_nearest_package(Program *program, const char *folder)
{
    return program_memo(program, find_package, sym(folder));
}

const CompilerOptions *js_nearest_options(Program *program, const char *folder)
{
    return program_memo(program, find_options, sym(folder));
}
