/* Reads rows from JSON into a language's tables: the configured ones, then each `apis/LANGUAGE-*.json`. */
#include <string.h>

#include "apis/tables.h"
#include "base/embedded.h"
#include "base/words.h"

static const char *const LANGUAGE_NAMES[LANG_COUNT] = {
    [LANG_C] = "c", [LANG_PYTHON] = "python", [LANG_PHP] = "php", [LANG_GO] = "go", [LANG_JS] = "js"};
static const char *const FORM_NAMES[ROW_FORM_COUNT] = {"call", "value", "type"};
static const char *const OWN_KINDS[] = {"text", "list", "map", "number", "any"};

/* What a row takes from the file that holds it. */
typedef struct {
    const char *file; /* NULL for the configuration */
    Sym library, backend;
} Origin;

static const cJSON *field(const cJSON *object, const char *name)
{
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

static Sym text_field(const cJSON *object, const char *name)
{
    const char *text = cJSON_GetStringValue(field(object, name));
    return text ? sym(text) : NULL;
}

/* One name or a list of them. Empty when it is anything else. */
static SymList names_in(Arena *arena, const cJSON *json)
{
    SymList names = {0};
    bool list = cJSON_IsArray(json);
    for (const cJSON *item = list ? json->child : json; item; item = list ? item->next : NULL) {
        if (!cJSON_IsString(item) || !*item->valuestring)
            return (SymList){0};
        PUSH(arena, names, sym(item->valuestring));
    }
    return names;
}

static KindTables *kind_named(Tables *tables, Sym name)
{
    Arena *arena = &tables->apis->arena;
    void **slot = map_slot(arena, &tables->kinds_by_name, KEY_OF(name));
    if (!*slot) {
        KindTables *kind = NEW(arena, KindTables);
        *kind = (KindTables){.kind.name = name, .apis = tables->apis, .language = tables->language};
        PUSH(arena, tables->kinds, kind);
        *slot = kind;
    }
    return *slot;
}

static void add_problem(Tables *tables, const char *message)
{
    PUSH(&tables->apis->arena, tables->problems, sym(message));
}

static bool is_or_extends(const Kind *kind, const Kind *other)
{
    EACH(base, kind->extends)
        if (is_or_extends(*base, other))
            return true;
    return kind == other;
}

static void load_kind(Tables *tables, const cJSON *json, Sym library)
{
    Arena *arena = &tables->apis->arena;
    KindTables *kind = kind_named(tables, sym(json->string));
    if (kind->kind.library)
        add_problem(tables, sym_printf("the kind `%s` is declared twice", json->string));
    kind->declared = true;
    kind->kind.library = library;
    kind->kind.backend = text_field(json, "backend");
    kind->guess = names_in(arena, field(json, "guess"));
    SymList bases = names_in(arena, field(json, "extends"));
    EACH(name, bases) {
        const Kind *base = &kind_named(tables, *name)->kind;
        if (is_or_extends(base, &kind->kind))
            add_problem(tables, sym_printf("the kind `%s` extends itself", json->string));
        else
            PUSH(arena, kind->kind.extends, base);
    }
}

static bool check_fields(const cJSON *json, Error *error)
{
    if (!cJSON_IsObject(json))
        return fail(error, "a row must be an object");
    for (const cJSON *item = json->child; item; item = item->next) {
        Word key = {item->string, strlen(item->string)};
        bool text = word_in(key, "params does language backend library");
        if ((!text && !word_in(key, "call value type on")) ||
            strpbrk(key.text, " ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
            return fail(
                error,
                "unknown field `%s`; a row has `language`, `call`, `value` or `type`, `on`, `params`, "
                "`does`, `backend` and `library`",
                key.text);
        if (item != field(json, key.text))
            return fail(error, "`%s` is given twice", key.text);
        if (text && !cJSON_IsString(item))
            return fail(error, "`%s` must be a string", key.text);
    }
    Sym backend = text_field(json, "backend");
    if (backend && backend != SYM("redis") && backend != SYM("memcached") && backend != SYM("cache"))
        return fail(error, "`backend` is `%s`; it must be `redis`, `memcached` or `cache`", backend);
    if (!field(json, "call") + !field(json, "value") + !field(json, "type") != ROW_FORM_COUNT - 1)
        return fail(error, "a row needs exactly one of `call`, `value` and `type`");
    return field(json, "does") || fail(error, "`does` is missing");
}

static void add_row(Tables *tables, Row model, KindTables *on, RowForm form, SymList names)
{
    Arena *arena = &tables->apis->arena;
    Row *row = arena_copy(arena, &model, sizeof model);
    if (on && !on->declared && !row->source->file && !on->kind.backend) {
        on->kind.backend = row->backend;
        on->kind.library = row->library;
    }
    if (on && on->kind.backend)
        row->backend = on->kind.backend;
    NameTable *table = on ? &on->members[form] : &tables->globals[form];
    EACH(name, names) {
        const Row *earlier = names_add(arena, table, names_fold(tables->language, form), *name, row);
        if (earlier && earlier != row && earlier->source->file)
            add_problem(tables, sym_printf("%s: rows[%d]: `%s` has a row already, in %s", row->source->file,
                                           row->source->position, *name, earlier->source->file));
        PUSH(arena, tables->entries, (Entry){row, on, form, *name});
    }
}

static bool load_row(Tables *tables, const cJSON *json, int position, const Origin *origin, Error *error)
{
    Arena *arena = &tables->apis->arena;
    RowSource *source = NEW(arena, RowSource);
    source->apis = tables->apis;
    source->file = origin->file;
    source->position = position;
    RowForm form = field(json, "call") ? ROW_CALL : field(json, "value") ? ROW_VALUE : ROW_TYPE;
    SymList names = names_in(arena, field(json, FORM_NAMES[form]));
    SymList kinds = names_in(arena, field(json, "on"));
    source->name = names.count ? names.items[0] : NULL;
    if (!check_fields(json, error))
        return fail_in_row(source, error);
    if (!names.count || (field(json, "on") && !kinds.count)) {
        fail(error, "`%s` must be a name or a list of names", names.count ? "on" : FORM_NAMES[form]);
        return fail_in_row(source, error);
    }
    source->params = field(json, "params") ? text_field(json, "params") : "";
    source->does = text_field(json, "does");
    PUSH(arena, tables->sources, source);

    Sym library = text_field(json, "library");
    Sym backend = text_field(json, "backend");
    Row row = {.name = source->name,
               .library = library ? library : origin->library,
               .backend = backend ? backend : origin->backend,
               .source = source};
    if (!kinds.count)
        add_row(tables, row, NULL, form, names);
    EACH(kind, kinds)
        add_row(tables, row, kind_named(tables, *kind), form, names);
    return true;
}

/* LANG_COUNT when the row or file names none. */
static Language language_of(const cJSON *json)
{
    const char *name = cJSON_GetStringValue(field(json, "language"));
    for (Language language = 0; name && language < LANG_COUNT; language++)
        if (!strcmp(name, LANGUAGE_NAMES[language]))
            return language;
    return LANG_COUNT;
}

typedef struct {
    Origin origin;
    cJSON *json;
} OpenFile;

typedef LIST(OpenFile) OpenFileList;

/* Reads all but the rows, which may name kinds of files that come later. */
static void open_file(Tables *tables, const EmbeddedFile *file, OpenFileList *files)
{
    Arena *arena = &tables->apis->arena;
    cJSON *json = cJSON_ParseWithLength(file->data, file->size);
    Origin origin = {file->path, text_field(json, "library"), text_field(json, "backend")};
    if (!origin.library || language_of(json) != tables->language)
        add_problem(tables, sym_printf("%s: not JSON with a `library` and this `language`", file->path));
    PUSH(arena, *files, (OpenFile){origin, json});
    PUSH(arena, tables->libraries, (Library){origin.library, origin.backend});
    const cJSON *kind;
    cJSON_ArrayForEach(kind, field(json, "kinds")) load_kind(tables, kind, origin.library);
    SymList triggers = names_in(arena, field(json, "triggers"));
    EACH(trigger, triggers)
        trigger_add(tables, *trigger);
}

static void load_file_rows(Tables *tables, const OpenFile *file)
{
    const cJSON *rows = field(file->json, "rows");
    int position = 0;
    Error error;
    for (const cJSON *row = rows ? rows->child : NULL; row; row = row->next)
        if (!load_row(tables, row, position++, &file->origin, &error))
            add_problem(tables, error.message);
}

static bool load_configured_rows(Tables *tables, const cJSON *rows, Error *error)
{
    Origin origin = {.library = SYM("configured")};
    int position = 0;
    for (const cJSON *row = rows ? rows->child : NULL; row; row = row->next, position++)
        if (language_of(row) == tables->language && !load_row(tables, row, position, &origin, error))
            return false;
    return true;
}

/* Only a configured row can make this fail. */
static bool load_language(Tables *tables, const cJSON *configured_rows, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(OWN_KINDS); i++)
        kind_named(tables, sym(OWN_KINDS[i]))->declared = true;
    OpenFileList files = {0};
    Sym prefix = sym_printf("apis/%s-", LANGUAGE_NAMES[tables->language]);
    for (const EmbeddedFile *file = embedded_files; file->path; file++)
        if (!strncmp(file->path, prefix, sym_length(prefix)))
            open_file(tables, file, &files);
    bool loaded = load_configured_rows(tables, configured_rows, error);
    EACH(file, files) {
        load_file_rows(tables, file);
        cJSON_Delete(file->json);
    }
    clients_index(tables);
    atomic_store_explicit(&tables->loaded, true, memory_order_release);
    return loaded;
}

const Tables *tables_of(const Apis *apis, Language language)
{
    const Tables *tables = &apis->languages[language];
    if (atomic_load_explicit(&tables->loaded, memory_order_acquire))
        return tables;
    Apis *owner = tables->apis;
    pthread_mutex_lock(&owner->lock);
    if (!tables->loaded)
        load_language(&owner->languages[language], NULL, NULL);
    pthread_mutex_unlock(&owner->lock);
    return tables;
}

static bool check_configured_rows(Tables *tables, Error *error)
{
    EACH(source, tables->sources)
        if (!(*source)->file && !row_check(tables, *source, error))
            return false;
    EACH(entry, tables->entries)
        if (!entry->row->source->file && entry->on && !entry->on->declared) {
            fail(error, "`on` names the kind `%s`, which no library has and no row makes",
                 entry->on->kind.name);
            return fail_in_row(entry->row->source, error);
        }
    return true;
}

static bool configure(Apis *apis, const cJSON *rows, Error *error)
{
    if (!cJSON_IsArray(rows))
        return fail(error, "`apis` must be a list of rows");
    int position = 0;
    for (const cJSON *row = rows->child; row; row = row->next, position++) {
        Language language = language_of(row);
        if (language == LANG_COUNT)
            return fail(error,
                        "apis[%d]: a row must be an object whose `language` is `c` (with C++), `python`, "
                        "`php`, `go` or `js` (with TypeScript)",
                        position);
        Tables *tables = &apis->languages[language];
        if (!tables->loaded && !(load_language(tables, rows, error) && check_configured_rows(tables, error)))
            return false;
    }
    return true;
}

Apis *apis_open(const cJSON *configured_rows, Error *error)
{
    Apis *apis = xcalloc(1, sizeof *apis);
    /* Loading a language can load the commands. */
    pthread_mutexattr_t recursive;
    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&apis->lock, &recursive);
    pthread_mutexattr_destroy(&recursive);
    for (Language language = 0; language < LANG_COUNT; language++) {
        apis->languages[language].apis = apis;
        apis->languages[language].language = language;
    }
    if (configured_rows && !configure(apis, configured_rows, error)) {
        apis_close(apis);
        return NULL;
    }
    return apis;
}

void apis_close(Apis *apis)
{
    if (!apis)
        return;
    pthread_mutex_destroy(&apis->lock);
    arena_free(&apis->arena);
    free(apis);
}
