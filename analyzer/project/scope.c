#include "project/scope.h"

#include <ctype.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/hash.h"
#include "base/path.h"
#include "project/open.h"

/* Each list of names has a space before and after every name. */
static const char *const extensions[LANG_COUNT] = {
    [LANG_C] = " .c .h .cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .inc .inl .ipp .tcc .def ",
    [LANG_PYTHON] = " .py ",
    [LANG_PHP] = " .php .phtml ",
    [LANG_GO] = " .go ",
    [LANG_JS] = " .js .mjs .cjs .jsx .ts .mts .cts .tsx ",
};
/* These are PHP when they start with its tag. */
static const char maybe_php[] = " .inc .module .install .theme .engine .profile ";

static const struct {
    const char *name, *extensions;
} foreign_languages[] = {
    {"C#", " .cs "},         {"Clojure", " .clj "}, {"Dart", " .dart "}, {"Elixir", " .ex "},
    {"Erlang", " .erl "},    {"Java", " .java "},   {"Kotlin", " .kt "}, {"Lua", " .lua "},
    {"Perl", " .pl .pm "},   {"Ruby", " .rb "},     {"Rust", " .rs "},   {"Scala", " .scala "},
    {"Svelte", " .svelte "}, {"Swift", " .swift "}, {"Vue", " .vue "},   {"Cython", " .pyx "},
};

static const char manifests[] =
    " go.mod go.work package.json composer.json pyproject.toml setup.py setup.cfg ";

static const char dependency_folders[] =
    " node_modules bower_components jspm_packages .yarn site-packages dist-packages __pypackages__ .tox .nox"
    " .eggs _vendor vendored third_party third-party thirdparty 3rdparty _deps vcpkg_installed ";
/* As in a module cache that is kept in the project. */
static const char GO_MODULE_COPY[] = "?*@v[0-9]*.[0-9]*.[0-9]*";
/* A folder that holds one of these is a virtual environment. */
static const char *const environment_marks[] = {"pyvenv.cfg", "conda-meta", NULL};
/* A `vendor` that holds one of these is an application's own module about its vendors. */
static const char *const own_vendor_marks[] = {"models.py",        "views.py",   "apps.py",
                                               "vendor.go",        "service.go", "vendor.service.ts",
                                               "vendor.module.ts", NULL};

static const char test_folders[] =
    " test tests Test Tests __tests__  __e2e__ __mocks__  __fixtures__ testdata testsuite"
    " unittest unittests unit_tests integration_tests e2e cypress ";
static const char *const test_files[] = {
    "test_*.py",    "*_test.*",  "*_tests.py",    "tests.py", "conftest.py",    "*.test.*",     "*.spec.*",
    "*.e2e-spec.*", "*Test.php", "*TestCase.php", "test_*.c", "test_*.c[cpx]*", "*_unittest.*", NULL};
static const char *const minified_files[] = {"*[.-]min.js", "*[.-]min.[cm]js", "*.bundle.js", "*.chunk.js",
                                             NULL};

/* Minified code packs many statements on a line, with no space after the punctuation. */
enum { SAMPLE_BYTES = 32 * 1024, MINIFIED_MARKS = 100, MINIFIED_MARKS_PER_LINE = 15 };

static bool listed(const char *names, const char *name)
{
    size_t length = strlen(name);
    for (const char *found = length ? strstr(names + 1, name) : NULL; found; found = strstr(found + 1, name))
        if (found[-1] == ' ' && found[length] == ' ')
            return !strchr(name, ' ');
    return false;
}

/* Files from Windows can have an extension in any case. */
static bool lists_extension(const char *list, const char *extension)
{
    char lowered[16] = {0};
    if (strlen(extension) >= sizeof lowered)
        return false;
    for (size_t i = 0; extension[i]; i++)
        lowered[i] = (char)tolower((unsigned char)extension[i]);
    return listed(list, lowered);
}

static bool matches_any(const char *const *patterns, const char *name)
{
    for (; *patterns; patterns++)
        if (fnmatch(*patterns, name, 0) == 0)
            return true;
    return false;
}

static bool holds_any(const Scope *scope, const char *folder, const char *const *names)
{
    char path[PATH_MAX];
    for (; *names; names++) {
        snprintf(path, sizeof path, "%s/%s", folder, *names);
        if (faccessat(scope->root_descriptor, path, F_OK, 0) == 0)
            return true;
    }
    return false;
}

static bool starts_with_php_tag(const Scope *scope, const char *path)
{
    char start[sizeof "\xEF\xBB\xBF<?php"] = "";
    int descriptor = openat(scope->root_descriptor, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return false;
    bool tagged = pread(descriptor, start, sizeof start - 1, 0) > 0 && strstr(start, "<?");
    close(descriptor);
    return tagged;
}

bool language_of(const Scope *scope, const char *path, Language *language)
{
    const char *extension = path_extension(path);
    *language = LANG_PHP;
    if (lists_extension(maybe_php, extension) && starts_with_php_tag(scope, path))
        return true;
    for (*language = 0; *language < LANG_COUNT; ++*language)
        if (lists_extension(extensions[*language], extension))
            return true;
    return false;
}

const char *foreign_language_of(const char *path)
{
    const char *extension = path_extension(path);
    for (size_t i = 0; i < COUNT_OF(foreign_languages); i++)
        if (listed(foreign_languages[i].extensions, extension))
            return foreign_languages[i].name;
    return NULL;
}

bool is_manifest(const char *path)
{
    return listed(manifests, path_name(path));
}

bool project_reads(const char *path)
{
    const char *extension = path_extension(path);
    bool read = is_manifest(path) || lists_extension(maybe_php, extension) || strcmp(extension, ".json") == 0;
    for (int language = 0; language < LANG_COUNT; language++)
        read |= lists_extension(extensions[language], extension);
    return read;
}

bool looks_minified(const char *text, size_t length)
{
    static const char *const bundlers[] = {"function __webpack_require__(", "{ // webpackBootstrap",
                                           "var __commonJS = (cb, mod) =>"};
    length = MIN(length, (size_t)SAMPLE_BYTES);
    for (size_t i = 0; i < COUNT_OF(bundlers); i++) {
        const char *found = strstr(text, bundlers[i]);
        if (found && found < text + length)
            return true;
    }
    size_t lines = 1;
    for (const char *at = text; (at = memchr(at, '\n', length - (size_t)(at - text))); at++)
        lines++;
    size_t needed = MAX(lines * MINIFIED_MARKS_PER_LINE, (size_t)MINIFIED_MARKS);
    size_t marks = 0;
    /* Each mark takes several bytes, so ordinary code is not even counted. */
    for (size_t i = 1; length > needed * 4 && i < length; i++)
        marks +=
            (text[i - 1] == ';' || text[i - 1] == '=' || text[i - 1] == ',') && isalpha((uint8_t)text[i]);
    return marks > needed;
}

uint64_t path_key(const char *path)
{
    return hash_bytes(path, strlen(path));
}

DIR *folder_open(const Scope *scope, const char *path)
{
    int descriptor = openat(scope->root_descriptor, *path ? path : ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *folder = descriptor < 0 ? NULL : fdopendir(descriptor);
    if (descriptor >= 0 && !folder)
        close(descriptor);
    return folder;
}

void scope_name(Scope *scope, const char *path)
{
    map_add(&scope->arena, &scope->named, path_key(path));
    while (*path) {
        path = path_folder(&scope->arena, path);
        map_add(&scope->arena, &scope->on_way, path_key(path));
    }
}

/* A folder with tracked files is not one just because an environment was made inside it. */
static bool is_environment(const Scope *scope, const char *folder)
{
    if (!map_find(&scope->tracked, path_key(folder)))
        return holds_any(scope, folder, environment_marks);
    char path[PATH_MAX];
    for (const char *const *mark = environment_marks; *mark; mark++) {
        snprintf(path, sizeof path, "%s/%s", folder, *mark);
        if (map_find(&scope->tracked, path_key(path)))
            return true;
    }
    return false;
}

static bool is_dependency_folder(const Scope *scope, const char *path)
{
    const char *name = path_name(path);
    if (strcmp(name, "vendor") == 0)
        return !holds_any(scope, path, own_vendor_marks);
    if (strchr(name, '@') && fnmatch(GO_MODULE_COPY, name, 0) == 0)
        return true;
    /* Deeper down, `deps` is often an application's injected dependencies. */
    return listed(dependency_folders, name) || strcmp(path, "deps") == 0 || is_environment(scope, path);
}

static bool is_test(const char *name, bool is_folder)
{
    if (is_folder)
        return listed(test_folders, name);
    return (strstr(name, "est") || strstr(name, "spec")) && matches_any(test_files, name);
}

static uint8_t bit(Skip skip)
{
    return (uint8_t)(1U << skip);
}

Place place_skipping(Place place, Skip skip)
{
    place.skips |= bit(skip) & ~place.lifted;
    return place;
}

Skip place_skip(Place place)
{
    return place.skips ? (Skip)__builtin_ctz(place.skips) : SKIP_NONE;
}

/* A PATH sets aside the reasons for skipping it, in all that it holds but its own dependencies. */
static Place named_place(const Scope *scope, Place place, bool is_folder)
{
    place.selected = true;
    if (!scope->force_exclude) {
        place.lifted |= (place.skips & ~bit(SKIP_DEPENDENCY)) | (is_folder ? 0 : bit(SKIP_MINIFIED));
        place.skips = 0;
    }
    return place;
}

Place place_within(const Scope *scope, Place parent, const char *path, bool is_folder)
{
    const char *name = path_name(path);
    uint64_t key = path_key(path);
    Place place = parent;
    if (map_find(&scope->ignored, key))
        place = place_skipping(place, SKIP_IGNORED);
    if (is_folder && is_dependency_folder(scope, path))
        place = place_skipping(place, SKIP_DEPENDENCY);
    if (!is_folder && strstr(name, "js") && matches_any(minified_files, name))
        place = place_skipping(place, SKIP_MINIFIED);
    if (is_test(name, is_folder))
        place = place_skipping(place, SKIP_TEST);
    if (config_excludes(scope->config, path))
        place = place_skipping(place, SKIP_EXCLUDED);
    if (map_find(&scope->named, key))
        place = named_place(scope, place, is_folder);
    if (is_folder)
        place.closed =
            (place.skips & (bit(SKIP_IGNORED) | bit(SKIP_DEPENDENCY))) && !map_find(&scope->on_way, key);
    return place;
}

Place place_of(const Scope *scope, const char *path, bool is_folder)
{
    Place place = {.selected = map_find(&scope->named, path_key("")) != NULL};
    char folder[PATH_MAX];
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        place = place_within(scope, place, folder, true);
    }
    return *path ? place_within(scope, place, path, is_folder) : place;
}
