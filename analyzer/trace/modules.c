/* Imports. A module's file is read only when one of its names is wanted; until then the name is a V_LAZY. */
#include <ctype.h>
#include <string.h>

#include "base/hash.h"
#include "base/path.h"
#include "trace/machine.h"

/* How many re-exports are followed. */
enum { LONGEST_CHAIN = 8 };

typedef struct Module {
    FileList files;
    SourceFile *from;
} Module;

static Sym library_path(const Machine *m, Sym name)
{
    if (!strncmp(name, "node:", strlen("node:")))
        return sym(name + strlen("node:"));
    const char *version = m->language == LANG_GO ? strstr(name, "/v") : NULL;
    for (; version; version = strstr(version + 1, "/v")) {
        const char *end = version + 2 + strspn(version + 2, "0123456789");
        if (end > version + 2 && (!*end || *end == '/'))
            return sym_printf("%.*s%s", (int)(version - name), name, end);
    }
    return name;
}

Value *import_module(Machine *m, SourceFile *from, Sym name)
{
    Module *module = NEW(m->arena, Module);
    *module = (Module){program_import(m->program, from, name), from};
    Value *value = value_new(m, module->files.count ? V_MODULE : V_EXTERNAL, library_path(m, name), 0, NULL);
    value->module = module;
    return value;
}

Value *own_module(Machine *m, Unit *unit)
{
    Value *value = value_new(m, V_MODULE, sym_printf("./%s", unit->file->path), 0, NULL);
    value->module = NEW(m->arena, Module);
    value->module->from = unit->file;
    PUSH(m->arena, value->module->files, unit->file);
    return value;
}

Value *lazy_value(Machine *m, Value *base, Sym name)
{
    Value *lazy = flagged(value_new(m, V_LAZY, name, base != NULL, &base), IS_PENDING);
    /* Every module has a default, so it goes by its file's name. */
    if (base && base->kind == V_MODULE && name == SYM("default"))
        lazy->label = file_stem(base->module->files.items[0]);
    return lazy;
}

static Sym export_name(const Machine *m, Sym name)
{
    return m->language == LANG_JS ? sym_printf("exports.%s", name) : name;
}

Value *exported_by_all(Machine *m, Unit *unit, Sym name)
{
    NodeList imports = bindings_of(m, unit)->import_alls;
    Value *found = NULL;
    if (!imports.count || m->import_depth >= LONGEST_CHAIN)
        return NULL;
    /* In a ring of re-exports each module is asked once. */
    uint64_t key = hash_mix(hash_mix(KEY_OF(unit), KEY_OF(name)), 2) | 1;
    found = map_find(&m->memo, key);
    if (found)
        return is_absent(found) ? NULL : found;
    *map_slot(m->arena, &m->memo, key) = absent_value(m);
    m->import_depth++;
    for (uint32_t i = imports.count; i-- && !found;) {
        Value *module = import_module(m, unit->file, imports.items[i]->name);
        if (module->kind == V_MODULE)
            found = find_export(m, module, name);
        else if (has_row(m, sym_printf("%s.%s", module->name, name)))
            found = external(m, sym_printf("%s.%s", module->name, name));
    }
    m->import_depth--;
    if (found)
        *map_slot(m->arena, &m->memo, key) = found;
    return found;
}

static bool may_export(Machine *m, SourceFile *file, Sym name)
{
    Text text = source_text(file);
    return m->import_depth == 0 || memmem(text.data, text.length, name, sym_length(name)) ||
           strstr(text.data, m->language == LANG_JS ? "export *" : "import *") ||
           strstr(text.data, "__exportStar");
}

Value *find_export(Machine *m, Value *module, Sym name)
{
    FileList files = module->module->files;
    if (m->language == LANG_GO)
        files = defining_files(m, files.items[0], name);
    EACH(file, files) {
        if (!may_export(m, *file, name))
            continue;
        Unit *unit = program_unit(m->program, *file);
        Value *value = unit_global(m, unit, export_name(m, name));
        Value *whole = !value && m->language == LANG_JS ? unit_global(m, unit, SYM("exports")) : NULL;
        if (whole)
            return name == SYM("default") ? whole : member(m, whole, name);
        if (!value)
            value = exported_by_all(m, unit, name);
        if (value)
            return value;
    }
    return NULL;
}

static Value *read_member(Machine *m, Value *module, Sym name)
{
    Value *value = find_export(m, module, name);
    if (value)
        return value;
    return name == SYM("default") ? module : external(m, sym_printf("%s.%s", module->name, name));
}

static bool is_read_anyway(Machine *m, const Value *module, Sym name)
{
    SourceFile *file = module->module->files.items[0];
    if (m->language != LANG_GO && (knowledge_file_leads(m->knowledge, file) || file == module->module->from))
        return true;
    return is_worth_reading(m, name == SYM("default") ? file_stem(file) : name);
}

/* A module of a Python package is a member of it without being defined in it. */
static Value *submodule(Machine *m, const Value *package, Sym path)
{
    if (m->language != LANG_PYTHON || !package->module || !islower((unsigned char)*last_component(path)))
        return NULL;
    Value *module = import_module(m, package->module->from, path);
    return module->kind == V_MODULE ? module : NULL;
}

Value *module_member(Machine *m, Value *module, Sym name)
{
    if (module->kind == V_EXTERNAL && name == SYM("default") && m->language == LANG_JS)
        return module;
    bool ends_in_dot = m->language == LANG_PYTHON && !strcmp(path_extension(module->name), ".");
    Sym path = sym_printf("%s%s%s", module->name, ends_in_dot ? "" : ".", name);
    if (has_row(m, path))
        return external(m, path);
    Value *found = submodule(m, module, path);
    if (found)
        return found;
    if (module->kind == V_MODULE)
        return is_read_anyway(m, module, name) ? read_member(m, module, name) : lazy_value(m, module, name);
    found = external_value(m, module);
    if (found->kind != V_EXTERNAL)
        return member(m, found, name);
    found = external(m, path);
    found->module = module->module;
    return found;
}

Value *module_value(Machine *m, Value *module, Sym member_name)
{
    if (m->language != LANG_JS || !is_read_anyway(m, module, SYM("default")))
        return module;
    Unit *unit = program_unit(m->program, module->module->files.items[0]);
    if (member_name && global_place(m, unit, export_name(m, member_name)))
        return module;
    Value *whole = unit_global(m, unit, SYM("exports"));
    return whole ? whole : module;
}

void module_store(Machine *m, Value *module, Sym name, Value *value)
{
    SourceFile *file = module->module->files.items[0];
    if (file == module->module->from)
        store(m, claim_global(m, program_unit(m->program, file), export_name(m, name)), value);
}

static Value *read_lazy(Machine *m, Value *lazy)
{
    if (!lazy->count) {
        Value *found = project_global(m, lazy->unit, lazy->name);
        return found ? found : external(m, lazy->name);
    }
    Value *base = force(m, lazy->kids[0]);
    return base->kind == V_MODULE ? read_member(m, base, lazy->name) : member(m, base, lazy->name);
}

Value *force(Machine *m, Value *value)
{
    if (value->kind != V_LAZY || m->depth >= MAX_EVALUATION_DEPTH)
        return value;
    m->depth++;
    for (int hops = 0; value->kind == V_LAZY && hops < LONGEST_CHAIN; hops++)
        value = read_lazy(m, value);
    m->depth--;
    return value;
}

Sym file_stem(const SourceFile *file)
{
    const char *end = file->path + sym_length(file->path);
    for (;;) {
        const char *start = end;
        while (start > file->path && start[-1] != '/')
            start--;
        Sym stem = sym_n(start, strcspn(start, "./"));
        bool names_folder =
            stem == SYM("index") || stem == SYM("__init__") || (file->language == LANG_GO && !*end);
        if (!names_folder || start == file->path)
            return stem;
        end = start - 1;
    }
}
