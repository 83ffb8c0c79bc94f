/* Go's imports: the name that each declares, and the folder that it stands for. */
#include <ctype.h>
#include <string.h>

#include "base/path.h"
#include "base/words.h"
#include "frontend/go/go.h"
#include "project/program.h"

static const char STANDARD_ROOTS[] =
    "archive bufio bytes cmp compress container context crypto database debug embed encoding errors expvar "
    "flag fmt go hash html image index io iter log maps math mime net os path plugin reflect regexp runtime "
    "slices sort strconv strings sync syscall testing text time unicode unique unsafe weak";

/* The length of a major version such as `/v9` at the start of the text, else 0. No module ends in `/v1`. */
static size_t version_length(const char *text)
{
    if (strncmp(text, "/v", 2) != 0)
        return 0;
    size_t length = 2 + strspn(text + 2, "0123456789");
    bool ends = !text[length] || text[length] == '/';
    return ends && length > 2 && strtol(text + 2, NULL, 10) > 1 ? length : 0;
}

static Sym without_version(Sym module)
{
    for (const char *at = strchr(module, '/'); at; at = strchr(at + 1, '/'))
        if (version_length(at))
            return sym_printf("%.*s%s", (int)(at - module), module, at + version_length(at));
    return module;
}

/* By custom, `go-redis/v9`, `valkey-go`, `yaml.v3` and `go.uuid` are redis, valkey, yaml and uuid. */
static Sym customary_name(Sym module)
{
    const char *name = path_name(without_version(module));
    size_t length = strcspn(name, "-.");
    if (name[length] && word_in((Word){name, length}, "go golang"))
        name += length + 1;
    return sym_n(name, strcspn(name, "-."));
}

static bool qualifies_a_name(Text source, Sym name)
{
    Sym use = sym_printf("%s.", name);
    const char *end = source.data + source.length;
    for (const char *at = source.data; (at = memmem(at, (size_t)(end - at), use, sym_length(use))); at++)
        if (at > source.data && !isalnum((unsigned char)at[-1]) && !strchr("_/\"", at[-1]))
            return true;
    return false;
}

/* A file uses all that it imports, so the package is read only when the customary name is not in use. */
static Sym package_name(Lowerer *l, Sym module)
{
    Sym name = customary_name(module);
    if (qualifies_a_name(l->source, name))
        return name;
    FileList files = go_resolve_import(l->program, &l->scratch, l->unit->file, module);
    EACH(file, files) {
        program_depend(l->program, l->unit->file, (*file)->path);
        Sym declared = go_package_name(source_text(*file));
        if (declared && declared != SYM("main"))
            return declared;
    }
    Sym last = sym(path_name(module));
    return qualifies_a_name(l->source, last) ? last : name;
}

Node *go_import_spec(Lowerer *l, const Syntax *node)
{
    const Syntax *alias = syntax_field(node, "name");
    Node *module = lower_field(l, node, "path");
    if (module->kind != N_STRING || syntax_is(alias, "blank_identifier"))
        return NULL;
    module->kind = N_IMPORT;
    if (syntax_is(alias, "dot"))
        return NODE(l->arena, N_IMPORT_ALL, node->span, module);
    Sym name = alias ? syntax_text(l, alias) : package_name(l, module->name);
    return NODE(l->arena, N_DECLARE, node->span, node_named(l->arena, N_NAME, node->span, name), module);
}

/* The search for a package's folder: the module with the longest path that holds it wins. */
typedef struct {
    Program *program;
    Arena *arena;
    Sym module;
    const char *folder;
    size_t matched;
} Search;

static void offer(Search *search, const char *module, const char *folder)
{
    const char *rest = path_inside(module, search->module);
    if (rest && strlen(module) > search->matched) {
        search->matched = strlen(module);
        search->folder = path_join(search->arena, folder, rest);
    }
}

static SymList words_of(Arena *arena, char *line)
{
    SymList words = {0};
    char *comment = strstr(line, "//");
    if (comment)
        *comment = '\0';
    char *rest = NULL;
    for (char *word; (word = strtok_r(rest ? NULL : line, " \t\r\"`()", &rest));)
        PUSH(arena, words, sym(word));
    return words;
}

typedef struct {
    Sym module;
    const char *folder;
} Offer;

typedef LIST(Offer) OfferList;

/* The module that a folder's go.mod declares, and those that it replaces by folders. NULL if it is absent. */
static const void *list_offers(Program *program, Arena *arena, Sym folder)
{
    Text text = program_read(program, arena, path_join(arena, folder, "go.mod"));
    if (!text.data)
        return NULL;
    OfferList *offers = NEW(arena, OfferList);
    char *lines = arena_strndup(arena, text.data, text.length);
    for (char *line; (line = strsep(&lines, "\n"));) {
        if (!strstr(line, "module") && !strstr(line, "=>"))
            continue;
        SymList words = words_of(arena, line);
        const Sym *word = words.items;
        uint32_t count = words.count;
        if (count == 2 && word[0] == SYM("module"))
            PUSH(arena, *offers, (Offer){word[1], folder});
        else if (count > 2 && word[count - 2] == SYM("=>") && *word[count - 1] == '.')
            PUSH(arena, *offers,
                 (Offer){word[word[0] == SYM("replace")], path_join(arena, folder, word[count - 1])});
    }
    return offers;
}

static bool read_manifest(Search *search, const char *folder)
{
    const OfferList *offers = program_memo(search->program, list_offers, sym(folder));
    for (uint32_t i = 0; offers && i < offers->count; i++)
        offer(search, offers->items[i].module, offers->items[i].folder);
    return offers != NULL;
}

static FileList package_files(const Search *search, const char *folder)
{
    FileList package = {0};
    if (path_inside("..", folder))
        return package;
    FileList files = program_folder(search->program, search->arena, folder);
    EACH(file, files)
        if ((*file)->language == LANG_GO && !path_matches("*_test.go", path_name((*file)->path)))
            PUSH(search->arena, package, *file);
    return package;
}

static FileList found_files(const Search *search)
{
    return search->folder ? package_files(search, search->folder) : (FileList){0};
}

/* The folder of the nearest go.mod; NULL when there is none. */
static const char *read_own_manifest(Search *search, const char *folder)
{
    while (!read_manifest(search, folder)) {
        if (!*folder)
            return NULL;
        folder = path_folder(search->arena, folder);
    }
    return folder;
}

/* With no go.mod the project's own path is unknown, so a folder that ends the import's path is taken for it.
 */
static FileList find_by_suffix(const Search *search, const char *from)
{
    for (const char *slash = NULL, *suffix = search->module; suffix; suffix = slash ? slash + 1 : NULL) {
        for (const char *top = from;; top = path_folder(search->arena, top)) {
            const char *folder = path_join(search->arena, top, suffix);
            FileList files = package_files(search, folder);
            if (files.count && strcmp(folder, from) != 0)
                return files;
            if (!*top)
                break;
        }
        slash = strchr(suffix, '/');
    }
    return (FileList){0};
}

FileList go_resolve_import(Program *program, Arena *arena, const SourceFile *from, Sym module)
{
    Search search = {program, arena, module, NULL, 0};
    const char *folder = path_folder(arena, from->path);
    if (*module == '.')
        return package_files(&search, path_join(arena, folder, module));
    const char *top = read_own_manifest(&search, folder);
    FileList files = found_files(&search);
    /* Rows say more of a library than its source does. */
    if (files.count || word_in((Word){module, strcspn(module, "/")}, STANDARD_ROOTS) ||
        apis_describes_module(program_apis(program), LANG_GO, without_version(module)))
        return files;
    SymList manifests = program_manifests(program, arena, "go.mod");
    EACH(manifest, manifests)
        read_manifest(&search, path_folder(arena, *manifest));
    files = found_files(&search);
    if (!files.count)
        files = package_files(&search, path_join(arena, path_join(arena, top ? top : "", "vendor"), module));
    return files.count || top ? files : find_by_suffix(&search, folder);
}
