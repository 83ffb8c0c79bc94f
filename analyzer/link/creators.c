/* A search of the text picks the few functions to look at; their IR then tells a call from a comment. */
#include "link/creators.h"

#include <ctype.h>
#include <string.h>

#include "base/bytes.h"
#include "base/parallel.h"
#include "base/words.h"
#include "project/steps.h"

/* How far from the verb, in bytes, the record's name may be. */
enum { NEARBY = 80 };

/* Whether the verb that ends here is in the name of a call, or starts SQL. `created_at` is neither. */
static bool is_used_as_verb(const char *end)
{
    if (islower((unsigned char)*end))
        return false;
    while (byte_in_name(*end))
        end++;
    end += strspn(end, " \t");
    return *end == '(' || *end == '<' || strncasecmp(end, "into ", strlen("into ")) == 0;
}

/* The statement around the verb, as far as its first argument, in lower case as subjects are. */
static const char *text_around(Arena *arena, const char *text, const char *verb)
{
    const char *start = verb;
    while (start > text && verb - start < NEARBY && !byte_in(start[-1], ";={"))
        start--;
    const char *end = verb;
    while (*end && end - verb < NEARBY && !byte_in(*end, ";,{"))
        end++;
    char *around = arena_strndup(arena, start, (size_t)(end - start));
    for (char *at = around; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return around;
}

typedef struct {
    Program *program;
    FileList files;
    Blob *found; /* for each file */
} Search;

static void write_verb(Buffer *out, Arena *scratch, const char *text, const char *verb)
{
    uint32_t offset = (uint32_t)(verb - text);
    const char *around = text_around(scratch, text, verb);
    buffer_append(out, &offset, sizeof offset);
    buffer_append(out, around, strlen(around) + 1);
}

/* Each verb's offset and the text around it, and a last NUL. The text is not kept, since few files will be
 * parsed. */
static void write_verbs(void *context, Buffer *out)
{
    static const char *const ENDINGS[] = {"nsert", "NSERT", "reate", "ession.add", "db.add", ").save"};
    Arena scratch = {0};
    const char *text = source_peek(context, &scratch).data;
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
        for (const char *at = text; at && (at = strstr(at, ENDINGS[i])); at++)
            if (is_used_as_verb(at + strlen(ENDINGS[i])))
                write_verb(out, &scratch, text, at);
    bool saves = text && (strstr(text, "->save(") || strstr(text, "->persist("));
    for (const char *at = text; saves && (at = strstr(at, "new ")); at++)
        write_verb(out, &scratch, text, at);
    buffer_putc(out, '\0');
    arena_free(&scratch);
}

static void search_file(void *context, size_t index, unsigned worker)
{
    (void)worker;
    Search *search = context;
    SourceFile *file = search->files.items[index];
    StepName name = {.file = file, .key = sym_hash(SYM("verbs"))};
    search->found[index] = step_recall(search->program, name);
    if (!search->found[index].size)
        search->found[index] = step_take(search->program, name, write_verbs, file);
}

static void search_language(Arena *arena, Program *program, Language language, VerbList *verbs)
{
    Search search = {.program = program};
    FileList all = program_files(program);
    EACH(file, all)
        if ((*file)->language == language && (*file)->skip == SKIP_NONE)
            PUSH(arena, search.files, *file);
    search.found = NEW_ARRAY(arena, Blob, search.files.count);
    parallel_for(program_jobs(program), search.files.count, search_file, &search);
    for (uint32_t i = 0; i < search.files.count; i++) {
        Blob *rest = &search.found[i];
        for (uint32_t offset; blob_take(rest, &offset, sizeof offset);
             blob_take(rest, NULL, strlen(rest->data) + 1))
            PUSH(arena, *verbs, (Verb){{search.files.items[i], {offset, offset}}, rest->data});
    }
}

static bool names_nearby(const Verb *verb, SymList subjects)
{
    EACH(subject, subjects)
        if (strstr(verb->around, *subject))
            return true;
    return false;
}

/* The names along a chain of calls and fields, such as `knex links insert`. */
static void append_path(Buffer *path, const Node *node)
{
    if (node->kind == N_FIELD || node->kind == N_CALL || node->kind == N_ADDRESS)
        append_path(path, node->kids[0]);
    if (node->kind == N_CALL && node->count == 2 && node->kids[1]->kind == N_STRING)
        append_path(path, node->kids[1]);
    if (node->kind == N_FIELD || node->kind == N_NAME || node->kind == N_STRING)
        buffer_printf(path, " %s", node->name);
    if (node->kind == N_RECORD && node->type && node->type->name)
        buffer_printf(path, " %s", node->type->name);
}

static SymList created_subjects(Arena *arena, const char *path)
{
    SymList all = subjects_of(arena, path);
    SymList subjects = {0};
    EACH(subject, all)
        if (strlen(*subject) > 2 && !name_has_word(*subject, "insert create new bulk and into model table"))
            PUSH(arena, subjects, *subject);
    return subjects;
}

/* The last word of what the node creates, or NULL. */
static Sym created_by(Arena *arena, const Node *node)
{
    SymList subjects = {0};
    const char *insert = node->kind == N_STRING ? strcasestr(node->name, "insert into ") : NULL;
    /* A button's label may say the same, with nothing after the noun. */
    if (insert && strpbrk(insert + strlen("insert into "), " (\n")) {
        const char *table = insert + strlen("insert into ");
        subjects = stems_of(arena, arena_strndup(arena, table, strcspn(table, " (\n")), "");
    } else if (node->kind == N_CALL && node->count > 1 && node->kids[0]->name &&
               name_has_word(node->kids[0]->name, "insert create")) {
        Buffer path = {0};
        append_path(&path, node->kids[0]);
        subjects = created_subjects(arena, buffer_finish(&path, arena));
        if (!subjects.count) { /* db.Create(&Link{...}) */
            append_path(&path, node->kids[1]);
            subjects = created_subjects(arena, buffer_finish(&path, arena));
        }
    }
    return subjects.count ? subjects.items[subjects.count - 1] : NULL;
}

static bool is_saving_call(const Node *node)
{
    const Node *callee = node->kind == N_CALL ? node->kids[0] : NULL;
    return callee && callee->kind == N_FIELD && word_in(word_last(callee->name), "save add persist");
}

static bool saves_something(const Node *node)
{
    for (uint32_t i = 0; node && i < node->count; i++)
        if (saves_something(node->kids[i]))
            return true;
    return node && is_saving_call(node);
}

/* The last word of the class that the node makes an object of, or NULL. */
static Sym constructed_by(Arena *arena, const Node *node)
{
    Sym name = node->kind == N_CALL && node->kids[0]->kind == N_NAME ? node->kids[0]->name : NULL;
    if (!name || !((node->flags & NF_NEW) || isupper((unsigned char)*name)))
        return NULL;
    SymList words = stems_of(arena, name, "model");
    return words.count ? words.items[words.count - 1] : NULL;
}

/* In a function that `saves`, making a model's object is creating its record. */
static const Node *find_creation(Arena *arena, const Node *node, SymList subjects, bool saves)
{
    if (!node)
        return NULL;
    if (node->kind == N_FUNCTION)
        return node->function->parent ? find_creation(arena, node->function->body, subjects, saves) : NULL;
    Sym created = created_by(arena, node);
    created = created || !saves ? created : constructed_by(arena, node);
    if (created && stems_overlap((SymList){&created, 1, 1}, subjects))
        return node;
    const Node *found = NULL;
    for (uint32_t i = 0; i < node->count && !found; i++)
        found = find_creation(arena, node->kids[i], subjects, saves);
    return found;
}

static Function *function_at(Program *program, Location place)
{
    Unit *unit = program_unit(program, place.file);
    EACH(function, unit->functions)
        if ((*function)->file == place.file && (*function)->span.start <= place.span.start &&
            place.span.start < (*function)->span.end)
            return *function;
    return unit->top;
}

/* The table of the first SELECT under the node; no words when there is none. */
static SymList selected_table(Arena *arena, const Node *node)
{
    const char *select = node && node->kind == N_STRING ? strcasestr(node->name, "select ") : NULL;
    const char *from = select ? strcasestr(select, " from ") : NULL;
    if (from) {
        from += strlen(" from ");
        return stems_of(arena, arena_strndup(arena, from, strcspn(from, " \n")), "");
    }
    SymList table = {0};
    for (uint32_t i = 0; node && i < node->count && !table.count; i++)
        table = selected_table(arena, node->kids[i]);
    return table;
}

/* What the loader reads says best what the record is. The key's last word is the next best. */
static SymList record_subjects(Arena *arena, Program *program, const Spelling *spelling)
{
    SymList subjects = {0};
    EACH(operation, spelling->operations) {
        SymList own = subjects_of(arena, (*operation)->shape.loader);
        EACH(subject, own)
            PUSH(arena, subjects, *subject);
        if ((*operation)->access != ACCESS_WRITE || !(*operation)->fills)
            continue;
        const Node *body = program_body(program, function_at(program, (*operation)->site.at));
        SymList table = selected_table(arena, body);
        if (table.count)
            PUSH(arena, subjects, table.items[table.count - 1]);
    }
    SymList words =
        subjects_of(arena, key_outline(arena, key_without_client_prefix(arena, spelling->key)).text);
    for (uint32_t i = subjects.count && words.count ? words.count - 1 : 0; i < words.count; i++)
        PUSH(arena, subjects, words.items[i]);
    return subjects;
}

static Sym name_of(const Function *function)
{
    if (!function->name)
        return SYM("");
    return function->owner_name ? sym_printf("%s::%s", function->owner_name, function->name) : function->name;
}

const Creator *find_creator(Arena *arena, Program *program, CreatingWords *words, const Spelling *spelling,
                            CreatorTest *test, const void *context)
{
    Language language = spelling->operations.items[0]->language;
    if (!words->searched[language])
        search_language(arena, program, language, &words->verbs);
    words->searched[language] = true;

    SymList subjects = record_subjects(arena, program, spelling);
    Map tried = {0};
    EACH(verb, words->verbs) {
        const Location *place = &verb->at;
        if (place->file->language != language || !names_nearby(verb, subjects))
            continue;
        Function *function = function_at(program, *place);
        if (!map_add(arena, &tried, KEY_OF(function)))
            continue;
        const Node *body = program_body(program, function);
        const Node *creation = find_creation(arena, body, subjects, saves_something(body));
        if (!creation)
            continue;
        Creator creator = {{{place->file, creation->span}, name_of(function)}, function->span};
        if (test(&creator, context))
            return arena_copy(arena, &creator, sizeof creator);
    }
    return NULL;
}
