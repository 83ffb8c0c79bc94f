/* Global names. A global gets its value when it is first read, from just the statements that bind it. */
#include <ctype.h>
#include <string.h>

#include "base/bytes.h"
#include "base/hash.h"
#include "trace/machine.h"

/* The most files that are read to find one name, and functions that are run to learn what one holds. */
enum { MOST_DEFINING_FILES = 6, MOST_ASSIGNERS = 2 };

typedef struct {
    Place place;
    bool settled;
} Global;

bool is_wanted(Machine *m, Sym name)
{
    return map_find(m->demanded, KEY_OF(name)) ||
           knowledge_lead(m->knowledge, m->language, name) == LEAD_RARE;
}

bool is_worth_reading(Machine *m, Sym name)
{
    return map_find(m->demanded, KEY_OF(name)) || knowledge_lead(m->knowledge, m->language, name) ||
           names(m, name, NAMES_REDIS | NAMES_MEMCACHED);
}

const Bindings *bindings_of(Machine *m, Unit *unit)
{
    void **slot = map_slot(m->arena, &m->units, KEY_OF(unit));
    return *slot ? *slot : (*slot = (void *)knowledge_bindings(m->knowledge, unit));
}

static Global *global_of(Machine *m, Unit *unit, Sym name, bool create)
{
    uint64_t key = hash_mix(KEY_OF(unit), KEY_OF(name)) | 1;
    Global *global = map_find(&m->memo, key);
    if (global || !create)
        return global;
    global = *map_slot(m->arena, &m->memo, key) = NEW(m->arena, Global);
    global->place.cell = cell_new(m, NULL);
    return global;
}

const Place *claim_global(Machine *m, Unit *unit, Sym name)
{
    Global *global = global_of(m, unit, name, true);
    global->settled |= !m->detours;
    return &global->place;
}

static bool assigns_at(Text text, size_t start, size_t end)
{
    if ((start && byte_in_name(text.data[start - 1])) || byte_in_name(text.data[end]))
        return false;
    const char *after = text.data + end;
    if (*after == '[')
        after += strcspn(after, "]\n") + (after[strcspn(after, "]\n")] == ']');
    after += strspn(after, " \t");
    size_t operator_length = strspn(after, "+-|?.");
    return (after[operator_length] == '=' && !byte_in(after[operator_length + 1], "=>")) ||
           !strncmp(after, "++", 2) || (start && text.data[start - 1] == '&');
}

FunctionList assigners_of(Machine *m, Unit *unit, Sym name)
{
    FunctionList found = {0};
    Text text = source_text(unit->file);
    size_t length = sym_length(name);
    for (const char *at = text.data;
         length && (at = memmem(at, text.length - (size_t)(at - text.data), name, length)); at += length) {
        size_t start = (size_t)(at - text.data);
        if (!assigns_at(text, start, start + length))
            continue;
        EACH(function, unit->functions) {
            Span span = (*function)->body_span.end ? (*function)->body_span : (*function)->span;
            if ((*function)->file == unit->file && span.start <= start && start < span.end &&
                (!found.count || found.items[found.count - 1] != *function))
                PUSH(m->arena, found, *function);
        }
        if (found.count > 2 * MOST_ASSIGNERS)
            break;
    }
    return found;
}

void run_assigners(Machine *m, FunctionList assigners, Value *self, Value *fields_of)
{
    for (uint32_t i = 0, run = 0; i < assigners.count && run < MOST_ASSIGNERS; i++) {
        Function *function = assigners.items[i];
        if ((function->flags & FN_CONSTRUCTOR) || (self && !function->owner_name))
            continue;
        run++;
        Detour detour = detour_begin(m, function->unit);
        Call call = {.name = function->name, .arguments = symbolic_arguments(m, function, fields_of)};
        invoke(m, function_value(m, function, self)->closure, &call);
        detour_end(m, detour);
    }
}

Value *unsettled(Machine *m, Value *initial, Value *symbolic, Unit *unit)
{
    Value *inside = contents(m, initial);
    if ((inside->kind == V_LIST || inside->kind == V_MAP) && !inside->count && !initial->row_kind &&
        !initial->class_) {
        Value *open = VALUE(
            m, inside->kind, NULL,
            VALUE(m, V_SPREAD, NULL, flagged(input_new(m, FROM_SETTING, value_leaf(symbolic)), IS_PENDING)));
        return fresh(m, open);
    }
    if (initial->kind == V_BOOL || initial->kind == V_NULL)
        return symbolic;
    if (initial->kind != V_NUMBER || isupper((unsigned char)*value_leaf(symbolic)))
        return initial;
    FunctionList assigners = assigners_of(m, unit, value_leaf(symbolic));
    EACH(function, assigners)
        if (!((*function)->flags & FN_CONSTRUCTOR))
            return symbolic;
    return initial;
}

Value *stored_setting(Machine *m, Sym name)
{
    Meaning means = meaning(m, name);
    bool is_current =
        (means.tenant || means.subject) && (means.traits & NAMES_GETTER) && !isupper((unsigned char)*name);
    return input_new(m, is_current ? FROM_AMBIENT : FROM_SETTING, name);
}

static Value *last_assigned(Value *value)
{
    while (value->kind == V_CHOICE && (value->kids[1]->kind == V_NULL || value->kids[2]->kind == V_NULL))
        value = value->kids[value->kids[1]->kind == V_NULL ? 2 : 1];
    return value;
}

/* A global that starts empty is filled by some function. */
static void settle(Machine *m, Unit *unit, Global *global, Sym name, const Node *first)
{
    Cell *cell = global->place.cell;
    Sym leaf = last_component(name);
    Value *symbolic = typed(m, stored_setting(m, leaf), first->type, unit);
    const Value *inside = contents(m, cell->value);
    if (inside->kind == V_MAP && !inside->count && !cell->value->row_kind && is_wanted(m, leaf))
        run_assigners(m, assigners_of(m, unit, leaf), NULL, input_new(m, FROM_SETTING, SYM("")));
    if (cell->value->kind == V_NULL &&
        (is_client(symbolic) || is_worth_reading(m, leaf) || names(m, leaf, NAMES_CACHE))) {
        run_assigners(m, assigners_of(m, unit, leaf), NULL, input_new(m, FROM_SETTING, SYM("")));
        cell->value = last_assigned(cell->value);
        if (is_client(symbolic) && !is_client(cell->value))
            cell->value = symbolic;
    } else if (cell->value->kind == V_NULL && is_symbolic(symbolic)) {
        flagged(symbolic, IS_PENDING);
    }
    if (!(first->flags & NF_FIXED) || cell->value->kind != V_NUMBER)
        cell->value = unsettled(m, cell->value, symbolic, unit);
}

const Place *global_place(Machine *m, Unit *unit, Sym name)
{
    const NodeList *statements = map_find(&bindings_of(m, unit)->statements, KEY_OF(name));
    Global *global = global_of(m, unit, name, statements != NULL);
    if (!global || global->settled || !statements)
        return global ? &global->place : NULL;
    global->settled = true;
    Detour detour = detour_begin(m, unit);
    EACH(statement, *statements) {
        execute(m, *statement);
        m->dead = false;
    }
    if (global->place.cell->value) {
        m->at = (Location){unit->file, statements->items[0]->span};
        settle(m, unit, global, name, statements->items[0]);
    }
    detour_end(m, detour);
    return &global->place;
}

Value *unit_global(Machine *m, Unit *unit, Sym name)
{
    const Place *place = global_place(m, unit, name);
    return place && place->cell->value ? load(m, place) : NULL;
}

static size_t folder_length(const SourceFile *file)
{
    const char *slash = strrchr(file->path, '/');
    return slash ? (size_t)(slash - file->path) : 0;
}

bool in_same_folder(const SourceFile *a, const SourceFile *b)
{
    return folder_length(a) == folder_length(b) && !strncmp(a->path, b->path, folder_length(a));
}

static bool has_namespace_of(SourceFile *file, Sym name)
{
    const char *end = strrchr(name, '\\');
    const char *start = name;
    if (file->language == LANG_C && (end = strrchr(name, ':'))) {
        for (start = --end; start > name && byte_in_name(start[-1]);)
            start--;
    }
    Text text = end ? source_text(file) : (Text){0};
    return !end || memmem(text.data, text.length, start, (size_t)(end - start));
}

/* The index takes `extern int name;` for a definition, and parsing C is dear. */
static bool only_declares(SourceFile *file, Sym name)
{
    const char *text = source_text(file).data;
    bool is_declared = false;
    for (const char *at = text; (at = strstr(at, name)); at++) {
        const char *line = memrchr(text, '\n', (size_t)(at - text));
        line = line ? line + 1 : text;
        const char *next = at + sym_length(name);
        next += strspn(next, " \t");
        if (strncmp(line, "extern ", strlen("extern ")) == 0 && *next == ';')
            is_declared = true;
        else if (byte_in_name(*line) && !memchr(line, '(', (size_t)(at - line)))
            return false;
    }
    return is_declared;
}

FileList defining_files(Machine *m, const SourceFile *from, Sym name)
{
    FileList all = program_defining(m->program, m->language, last_component(name));
    FileList files = {0};
    /* A neighbour comes first, and test code last. */
    for (int rank = 0; rank < (m->language == LANG_GO ? 1 : 3); rank++)
        EACH(file, all) {
            int own = (*file)->skip ? 2 : in_same_folder(*file, from) ? 0 : 1;
            if (own == rank && files.count < MOST_DEFINING_FILES && has_namespace_of(*file, name))
                PUSH(m->arena, files, *file);
        }
    return files;
}

static bool is_prototype(const Value *function)
{
    return function->closure->function && (function->closure->function->flags & FN_ABSTRACT);
}

static bool is_private(const Value *value)
{
    return value->kind == V_FUNCTION && value->closure->function &&
           (value->closure->function->flags & (FN_PRIVATE | FN_ABSTRACT));
}

Value *project_global(Machine *m, Unit *from, Sym name)
{
    Value *imported = exported_by_all(m, from, name);
    if (imported || m->language == LANG_PYTHON || m->language == LANG_JS)
        return imported;
    FileList files = defining_files(m, from->file, name);
    EACH(file, files) {
        if (*file == from->file || (m->language == LANG_C && only_declares(*file, name)))
            continue;
        Value *value = unit_global(m, program_unit(m->program, *file), name);
        if (value && !is_private(value))
            return value;
    }
    return NULL;
}

bool has_row(Machine *m, Sym path)
{
    return apis_global(m->apis, m->language, ROW_CALL, path) ||
           apis_global(m->apis, m->language, ROW_VALUE, path) ||
           apis_global(m->apis, m->language, ROW_TYPE, path);
}

static Value *row_variable(Machine *m, Sym name)
{
    if (name != SYM("method"))
        return external(m, name);
    const Scope *scope = m->scope;
    while (scope->outer)
        scope = scope->outer;
    if (scope->frame->call->computed_name)
        return scope->frame->call->computed_name;
    Sym called = scope->frame->call->name;
    return string_value(m, strrchr(called, '.') ? sym(strrchr(called, '.') + 1) : called);
}

Value *resolve_name(Machine *m, Sym name)
{
    if (m->frame->row)
        return row_variable(m, name);
    Unit *unit = m->frame->unit;
    if (m->language == LANG_JS && name == SYM("exports"))
        return own_module(m, unit);
    /* A framework's own source defines what its rows describe. */
    if (m->language == LANG_PHP && has_row(m, name))
        return external(m, name);
    bool is_php_variable = m->language == LANG_PHP && *name == '$';
    const Function *outer = outermost(m->frame->function);
    if (is_php_variable && outer != unit->top && outer->name)
        return labelled(m, unknown_value(m), name);
    Value *own = unit_global(m, unit, name);
    if (own && !(own->kind == V_FUNCTION && is_prototype(own) && has_row(m, name)))
        return own;
    if (is_php_variable)
        return input_new(m, FROM_SETTING, name);
    bool is_imported = m->language == LANG_PYTHON || m->language == LANG_JS;
    if (has_row(m, name) ||
        (is_imported ? !bindings_of(m, unit)->import_alls.count
                     : !program_defining(m->program, m->language, last_component(name)).count))
        return external(m, name);
    Value *lazy = lazy_value(m, NULL, name);
    lazy->unit = unit;
    return is_worth_reading(m, last_component(name)) ? force(m, lazy) : lazy;
}

Value *external(Machine *m, Sym path)
{
    return value_new(m, V_EXTERNAL, path, 0, NULL);
}

Value *external_value(Machine *m, Value *value)
{
    const Row *row =
        value->kind == V_EXTERNAL ? apis_global(m->apis, m->language, ROW_VALUE, value->name) : NULL;
    if (!row || m->dead)
        return value;
    Value *known = map_find(&m->memo, value->id | 1);
    if (known)
        return known;
    *map_slot(m->arena, &m->memo, value->id | 1) = value;
    uint32_t mark = m->trail.count;
    Value *made = call_row(m, row, NULL, &(Call){.name = value->name});
    m->trail.count = mark;
    /* Only an object must stay the same one; an input is better placed where it is read. */
    *map_slot(m->arena, &m->memo, value->id | 1) = made->flags & HAS_OBJECT ? made : NULL;
    return made;
}
