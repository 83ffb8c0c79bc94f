/* Which file a Python import names. The search path is set outside the code, so it is inferred: the folders
 * above the importing file, then those with a manifest, then any one folder that has the module. */
#include <string.h>

#include "base/path.h"
#include "frontend/python/python.h"
#include "project/program.h"

typedef struct {
    Program *program;
    Arena *arena;
    const SourceFile *from;
    const char *path; /* the module, with `/` for `.` */
    bool like_client; /* its first name is also that of a cache library */
} Search;

static SourceFile *file_in(const Search *search, const char *folder, const char *name)
{
    return program_find_file(search->program, path_join(search->arena, folder, name));
}

static SourceFile *module_in(const Search *search, const char *folder)
{
    SourceFile *package = file_in(search, folder, path_join(search->arena, search->path, "__init__.py"));
    if (package || !*search->path)
        return package;
    return file_in(search, folder, arena_printf(search->arena, "%s.py", search->path));
}

static SourceFile *module_in_project(const Search *search, const char *folder)
{
    static const char *const layouts[] = {"", "src", "lib"};
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        const char *root = *layouts[i] ? path_join(search->arena, folder, layouts[i]) : folder;
        bool is_package = *layouts[i] && file_in(search, root, "__init__.py");
        SourceFile *found = is_package ? NULL : module_in(search, root);
        if (found && found != search->from)
            return found;
    }
    return NULL;
}

static SourceFile *find_relative(const Search *search, size_t dots)
{
    const char *folder = search->from->path;
    for (; dots; dots--) {
        if (!*folder)
            return NULL;
        folder = path_folder(search->arena, folder);
    }
    return module_in(search, folder);
}

/* A package's folder is not on the search path. One with no `__init__.py` may be a package too, so its
 * `redis.py` is not taken for `import redis`. */
static SourceFile *find_above(const Search *search)
{
    for (const char *folder = search->from->path; *folder;) {
        folder = path_folder(search->arena, folder);
        if (*folder && file_in(search, folder, "__init__.py"))
            continue;
        SourceFile *found = module_in_project(search, folder);
        if (found && !(*folder && search->like_client))
            return found;
    }
    return NULL;
}

static SourceFile *find_by_manifest(const Search *search)
{
    static const char *const names[] = {"pyproject.toml", "setup.py", "setup.cfg"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        SymList manifests = program_manifests(search->program, search->arena, names[i]);
        EACH(manifest, manifests) {
            SourceFile *found = module_in_project(search, path_folder(search->arena, *manifest));
            if (found)
                return found;
        }
    }
    return NULL;
}

static const void *find_anywhere(Program *program, Arena *arena, Sym path)
{
    const Search *search = &(Search){.program = program, .arena = arena, .path = path};
    const char *needle = arena_printf(search->arena, "/%s", search->path);
    SourceFile *only = NULL;
    FileList files = program_files(search->program);
    EACH(file, files) {
        const char *at = (*file)->language == LANG_PYTHON ? strstr((*file)->path, needle) : NULL;
        const char *folder =
            at ? arena_strndup(search->arena, (*file)->path, (size_t)(at - (*file)->path)) : NULL;
        if (!folder || (*file)->skip || module_in(search, folder) != *file ||
            file_in(search, folder, "__init__.py"))
            continue;
        if (only)
            return NULL;
        only = *file;
    }
    return only;
}

static SourceFile *find_absolute(const Search *search)
{
    SourceFile *found = find_above(search);
    found = found ? found : find_by_manifest(search);
    /* A single name is too likely to be a library's. */
    if (found || search->like_client || !strchr(search->path, '/'))
        return found;
    return (SourceFile *)program_memo(search->program, find_anywhere, sym(search->path));
}

FileList python_resolve_import(Program *program, Arena *arena, const SourceFile *from, Sym module)
{
    size_t dots = strspn(module, ".");
    char *path = arena_printf(arena, "%s", module + dots);
    for (char *dot = strchr(path, '.'); dot; dot = strchr(dot, '.'))
        *dot = '/';
    Sym top = sym_n(path, strcspn(path, "/"));
    Search search = {program, arena, from, path, IS_AMONG(top, "redis", "valkey", "memcache")};
    SourceFile *found = dots ? find_relative(&search, dots) : find_absolute(&search);
    FileList files = {0};
    if (found)
        PUSH(arena, files, found);
    return files;
}
