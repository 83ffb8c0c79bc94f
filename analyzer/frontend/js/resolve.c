/* Finds the project's file that an import names, as Node.js, TypeScript and a workspace would. */
#include <string.h>

#include "base/path.h"
#include "frontend/js/js.h"
#include "frontend/js/manifests.h"

typedef struct {
    Program *program;
    Arena *arena;
    const SourceFile *from;
} Search;

static SourceFile *source_at(const Search *search, const char *stem, const char *ending)
{
    const char *path = path_join(search->arena, "", arena_printf(search->arena, "%s%s", stem, ending));
    bool is_outside = path[0] == '/' || strncmp(path, "../", strlen("../")) == 0;
    SourceFile *file = is_outside ? NULL : program_find_file(search->program, path);
    return file && file->language == LANG_JS && file != search->from ? file : NULL;
}

/* Where a source and its compiled copy lie side by side, each language finds its own. */
static SourceFile *with_extension(const Search *search, const char *stem)
{
    static const char *const typed[] = {".ts",  ".tsx", ".mts", ".cts", ".js",
                                        ".jsx", ".mjs", ".cjs", ".d.ts"};
    static const char *const plain[] = {".js",  ".jsx", ".mjs", ".cjs", ".ts",
                                        ".tsx", ".mts", ".cts", ".d.ts"};
    const char *const *extensions = js_is_typescript(search->from->path) ? typed : plain;
    SourceFile *file = NULL;
    for (size_t i = 0; !file && i < COUNT_OF(typed); i++)
        file = source_at(search, stem, extensions[i]);
    return file;
}

static SourceFile *compiled_from(const Search *search, const char *path)
{
    static const char *const sources[][2] = {{".js", ".ts"},   {".js", ".tsx"}, {".jsx", ".tsx"},
                                             {".mjs", ".mts"}, {".mjs", ".ts"}, {".cjs", ".cts"},
                                             {".cjs", ".ts"}};
    const char *extension = path_extension(path);
    const char *stem = arena_strndup(search->arena, path, strlen(path) - strlen(extension));
    SourceFile *file = NULL;
    for (size_t i = 0; !file && i < COUNT_OF(sources); i++)
        if (strcmp(extension, sources[i][0]) == 0)
            file = source_at(search, stem, sources[i][1]);
    return file;
}

static SourceFile *folder_index(const Search *search, const char *folder)
{
    return with_extension(search, path_join(search->arena, folder, "index"));
}

static SourceFile *module_at(const Search *search, const char *path)
{
    SourceFile *file = source_at(search, path, "");
    if (!file || js_is_typescript(search->from->path)) {
        SourceFile *source = compiled_from(search, path);
        file = source ? source : file;
    }
    file = file ? file : with_extension(search, path);
    return file ? file : folder_index(search, path);
}

/* A manifest names a build's output, such as dist/esm/a.js. Its source, src/a.ts, is preferred. */
static SourceFile *package_module_at(const Search *search, const Package *package, const char *path)
{
    const char *sources = path_join(search->arena, package->folder, "src");
    for (const char *rest = path_inside(package->folder, path); rest && *rest;) {
        SourceFile *file = module_at(search, path_join(search->arena, sources, rest));
        if (file)
            return file;
        rest = strchr(rest, '/');
        rest += rest ? 1 : 0;
    }
    return module_at(search, path);
}

/* The alias's target for this import; NULL when it does not match. */
static const char *expand(Arena *arena, const Alias *alias, const char *module)
{
    const char *star = strchr(alias->pattern, '*');
    if (!star)
        return strcmp(alias->pattern, module) == 0 ? alias->target : NULL;
    size_t before = (size_t)(star - alias->pattern);
    size_t after = strlen(star + 1);
    size_t length = strlen(module);
    if (length < before + after || strncmp(module, alias->pattern, before) != 0 ||
        strcmp(module + length - after, star + 1) != 0)
        return NULL;
    const char *place = strchr(alias->target, '*');
    if (!place)
        return alias->target;
    return arena_printf(arena, "%.*s%.*s%s", (int)(place - alias->target), alias->target,
                        (int)(length - before - after), module + before, place + 1);
}

/* The pattern with the longest fixed start wins. `package` is NULL for a tsconfig.json's aliases. */
static SourceFile *aliased(const Search *search, const Package *package, AliasList aliases,
                           const char *module)
{
    SourceFile *best = NULL;
    size_t best_length = 0;
    EACH(alias, aliases) {
        size_t length = strcspn(alias->pattern, "*");
        const char *path = best && length <= best_length ? NULL : expand(search->arena, alias, module);
        if (!path)
            continue;
        SourceFile *file = package ? package_module_at(search, package, path) : module_at(search, path);
        if (file) {
            best = file;
            best_length = length;
        }
    }
    return best;
}

/* A folder of examples may be named after the library that it uses, so a plain name must be asked for
 * as the workspace's own. */
static bool is_linked(const Package *package, Sym asked)
{
    static const char *const links[] = {"workspace:", "file:", "link:", "*"};
    for (size_t i = 0; asked && i < COUNT_OF(links); i++)
        if (strncmp(asked, links[i], strlen(links[i])) == 0)
            return true;
    if (asked && package->version && strcmp(asked + strspn(asked, "^~="), package->version) == 0)
        return true;
    return package->name[0] == '@';
}

static SourceFile *in_package(const Search *search, const Package *package, const char *part)
{
    SourceFile *file = aliased(search, package, package->exports, arena_printf(search->arena, ".%s", part));
    const char *path = path_join(search->arena, package->folder, *part ? part + 1 : "index");
    return file ? file : package_module_at(search, package, path);
}

static SourceFile *bare_module(const Search *search, const char *folder, Sym module)
{
    const CompilerOptions *options = js_nearest_options(search->program, folder);
    const Package *own = js_nearest_package(search->program, folder);
    size_t length = strcspn(module, "/");
    if (module[0] == '@' && module[length])
        length += 1 + strcspn(module + length + 1, "/");
    Sym name = sym_n(module, length);
    Sym asked = own ? map_find(&own->dependencies, KEY_OF(name)) : NULL;

    SourceFile *file = options ? aliased(search, NULL, options->paths, module) : NULL;
    if (!file && own)
        file = aliased(search, own, own->imports, module);
    if (!file && !asked && options && options->base_url)
        file = module_at(search, path_join(search->arena, options->base_url, module));
    const Package *package = file ? NULL : js_package_named(search->program, name);
    return package && is_linked(package, asked) ? in_package(search, package, module + length) : file;
}

FileList js_resolve_import(Program *program, Arena *arena, const SourceFile *from, Sym module)
{
    Search search = {program, arena, from};
    const char *folder = path_folder(arena, from->path);
    const char *last = path_name(module);
    SourceFile *file = NULL;
    if (module[0] != '.')
        file = bare_module(&search, folder, module);
    else if (last[strspn(last, ".")])
        file = module_at(&search, path_join(arena, folder, module));
    else
        file = folder_index(&search, path_join(arena, folder, module));
    FileList files = {0};
    if (file)
        PUSH(arena, files, file);
    return files;
}
