/* Follows a file's includes through the project. One that the flags do not find is taken to be the nearest
 * file whose path ends in its name, and that file's folder joins the search, so clang finds the same one. */
#include <limits.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/hash.h"
#include "base/path.h"
#include "frontend/clang/plan.h"

typedef struct {
    Map by_name; /* to a FileList */
    uint64_t hash;
} Headers;

typedef struct {
    Plan *plan;
    SymList quoted, angled; /* absolute folders */
    Map reached;
} Search;

static const void *list_headers(Program *program, Arena *arena, Sym key)
{
    (void)key;
    Headers *headers = NEW(arena, Headers);
    FileList files = program_files(program);
    EACH(file, files) {
        if ((*file)->language != LANG_C)
            continue;
        void **slot = map_slot(arena, &headers->by_name, KEY_OF(sym(path_name((*file)->path))));
        FileList *named = *slot = *slot ? *slot : NEW(arena, FileList);
        PUSH(arena, *named, *file);
        if (is_header(*file))
            headers->hash = hash_mix(headers->hash, sym_hash((*file)->path));
    }
    return headers;
}

static const Headers *headers_of(Program *program)
{
    return program_memo(program, list_headers, SYM(""));
}

uint64_t header_names_hash(Program *program)
{
    return headers_of(program)->hash;
}

static SourceFile *find_in(const Search *search, const char *folder, Sym name)
{
    Program *program = search->plan->program;
    const char *path = path_inside(program_root(program), path_join(search->plan->arena, folder, name));
    SourceFile *file = path ? program_find_file(program, path) : NULL;
    return file && file->language == LANG_C ? file : NULL;
}

static SourceFile *find_among(const Search *search, SymList folders, Sym name)
{
    SourceFile *file = NULL;
    for (uint32_t i = 0; i < folders.count && !file; i++)
        file = find_in(search, folders.items[i], name);
    return file;
}

/* More shared folders come first, then code that is analysed, then the shorter path. */
static long nearness(const SourceFile *from, const SourceFile *to)
{
    long score = 0;
    for (size_t i = 0; from->path[i] && from->path[i] == to->path[i]; i++)
        score += from->path[i] == '/';
    if (to->skip && !from->skip)
        score = -1;
    return score * PATH_MAX - (long)sym_length(to->path);
}

static SourceFile *find_nearest(const Search *search, const SourceFile *from, Sym name)
{
    const FileList *named =
        map_find(&headers_of(search->plan->program)->by_name, KEY_OF(sym(path_name(name))));
    SourceFile *best = NULL;
    for (uint32_t i = 0; named && i < named->count; i++) {
        SourceFile *file = named->items[i];
        long extra = (long)sym_length(file->path) - (long)sym_length(name);
        bool ends_so =
            extra >= 0 && !strcmp(file->path + extra, name) && (!extra || file->path[extra - 1] == '/');
        if (ends_so && file != from && (!best || nearness(from, file) > nearness(from, best)))
            best = file;
    }
    return best;
}

static bool is_system_header(const Search *search, Sym name)
{
    return !strchr(name, '.') || access(path_join(search->plan->arena, "/usr/include", name), F_OK) == 0;
}

/* Builds often link or install `src/a/b.h` as `product/a/b.h`. A bare `b.h` would be too weak a match. */
static SourceFile *link_to_nearest(Search *search, const SourceFile *from, Sym name)
{
    static const char LINKS[] = "/keylint/include";
    Plan *plan = search->plan;
    const char *rest = strchr(name, '/');
    SourceFile *file = rest && strchr(rest + 1, '/') ? find_nearest(search, from, sym(rest + 1)) : NULL;
    if (!file || byte_in(*name, "./") || is_system_header(search, name))
        return NULL;
    if (!plan->job.links.count)
        PUSH(plan->arena, plan->job.arguments, sym_printf("-idirafter%s", LINKS));
    Sym path = sym_printf("%s/%s", LINKS, name);
    void **linked = map_slot(plan->arena, &search->reached, KEY_OF(path));
    if (!*linked) {
        *linked = file;
        PUSH(plan->arena, plan->job.links,
             (Link){path, sym_printf("#include \"%s/%s\"\n", plan->job.root, file->path)});
    }
    return *linked;
}

static SourceFile *resolve(Search *search, const SourceFile *from, Include include)
{
    Plan *plan = search->plan;
    const char *root = program_root(plan->program);
    SourceFile *file = NULL;
    if (!include.angled) {
        file =
            find_in(search, path_join(plan->arena, root, path_folder(plan->arena, from->path)), include.name);
        file = file ? file : find_among(search, search->quoted, include.name);
    }
    file = file ? file : find_among(search, search->angled, include.name);
    if (file)
        return file;
    file = find_nearest(search, from, include.name);
    if (!file)
        return link_to_nearest(search, from, include.name);
    if (include.angled && is_system_header(search, include.name))
        return NULL;
    char *above = arena_strndup(plan->arena, file->path, sym_length(file->path) - sym_length(include.name));
    Sym folder = sym(path_join(plan->arena, root, above));
    PUSH(plan->arena, search->quoted, folder);
    /* Neither flag lets the folder hide a system header from an angled include. */
    PUSH(plan->arena, plan->job.arguments, include.angled ? SYM("-idirafter") : SYM("-iquote"));
    PUSH(plan->arena, plan->job.arguments, folder);
    return file;
}

/* A copy of a library that has rows, such as `fmt/` or `nlohmann/`, is known by those. */
static bool is_library(const Plan *plan, const SourceFile *file)
{
    if (file->skip == SKIP_DEPENDENCY)
        return true;
    for (const char *part = file->path, *end; (end = strchr(part, '/')); part = end + 1)
        if (apis_describes_module(program_apis(plan->program), LANG_C, sym_n(part, (size_t)(end - part))))
            return true;
    return false;
}

static void reach(Search *search, SourceFile *file)
{
    Plan *plan = search->plan;
    if (!file || !map_add(plan->arena, &search->reached, KEY_OF(file)))
        return;
    const Outline *outline = outline_of(plan->program, file);
    bool is_dependency = is_library(plan, file) && !is_library(plan, plan->file);
    PUSH(plan->arena, plan->job.sources, (JobSource){file->path, source_text(file), is_dependency});
    PUSH(plan->arena, plan->outlines, outline);
    program_depend(plan->program, plan->file, file->path);
}

void plan_includes(Plan *plan)
{
    Search search = {.plan = plan};
    reach(&search, plan->file);
    SymList flags = plan->given.flags;
    for (uint32_t i = 0; i + 1 < flags.count; i++) {
        Sym flag = flags.items[i];
        Sym value = flags.items[i + 1];
        if (flag == SYM("-iquote"))
            PUSH(plan->arena, search.quoted, value);
        else if (flag == SYM("-I") || flag == SYM("-isystem") || flag == SYM("-idirafter"))
            PUSH(plan->arena, search.angled, value);
        else if (flag == SYM("-include") && *value == '/')
            reach(&search, find_in(&search, "", value));
    }
    plan->folders = search.angled;
    plan->folders.capacity = 0;
    EACH(folder, search.quoted)
        PUSH(plan->arena, plan->folders, *folder);
    for (uint32_t i = 0; i < plan->outlines.count; i++) {
        const SourceFile *from = program_find_file(plan->program, plan->job.sources.items[i].path);
        EACH(include, plan->outlines.items[i]->includes) {
            SourceFile *header = resolve(&search, from, *include);
            if (header)
                map_add(plan->arena, &plan->found_in_project, KEY_OF(include->name));
            reach(&search, header);
        }
    }
}
