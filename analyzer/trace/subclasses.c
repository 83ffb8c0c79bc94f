/* Finds the subclasses under which an inherited method builds another key or loads another value. */
#include <string.h>

#include "base/bytes.h"
#include "trace/root.h"

enum { MOST_SUBCLASSES = 24, MOST_MENTIONS = 200 };

/* Whether some line names the class as a class's header or a trait's `use` does. */
static bool seems_to_extend(SourceFile *file, Sym name)
{
    Text text = source_text(file);
    for (const char *at = text.data; (at = strstr(at, name)); at += sym_length(name)) {
        const char *line = at;
        while (line > text.data && line[-1] != '\n' && at - line < 200)
            line--;
        bool is_indented = byte_in(*line, " \t");
        line += strspn(line, " \t");
        size_t before = line < at ? (size_t)(at - line) : 0;
        if (byte_in_name(at[sym_length(name)]))
            continue;
        if (memmem(line, before, "extends ", 8) || memmem(line, before, "public ", 7) ||
            (is_indented && !strncmp(line, "use ", 4)) ||
            (!strncmp(line, "class ", 6) && memchr(line, '(', before)))
            return true;
    }
    return false;
}

static bool overrides(const Class *class_, SymList names)
{
    EACH(name, names) {
        EACH(method, class_->methods)
            if ((*method)->name == *name)
                return true;
        EACH(member, class_->members)
            if (member->name == *name && member->initial)
                return true;
    }
    return false;
}

static void add_open_names(Machine *m, const Value *value, int depth, SymList *found)
{
    if ((value->flags & IS_ABSTRACT) && value->name)
        PUSH(m->arena, *found, value->name);
    for (uint32_t i = 0; depth && i < value->count; i++)
        add_open_names(m, value->kids[i], depth - 1, found);
}

static SymList names_that_matter(Machine *m, Class *class_)
{
    SymList found = {0};
    EACH(event, m->events)
        if ((*event)->own_key)
            add_open_names(m, (*event)->own_key, 3, &found);
    EACH(name, m->consulted) {
        const Member *member = class_find(m, class_, *name, false).member;
        if (map_find(m->demanded, KEY_OF(*name)) ||
            (member && !names(m, *name, NAMES_MECHANICS | NAMES_SERVICE)))
            PUSH(m->arena, found, *name);
    }
    return found;
}

ClassList overriding_subclasses(Machine *m, Class *class_, Arena *arena)
{
    SymList used = m->language == LANG_GO ? (SymList){0} : names_that_matter(m, class_);
    ClassList family = {0};
    ClassList found = {0};
    PUSH(m->arena, family, class_);
    for (uint32_t i = 0; used.count && i < family.count && family.count < MOST_SUBCLASSES; i++) {
        Sym name = family.items[i]->name;
        FileList files = name ? program_mentioning(m->program, m->language, name) : (FileList){0};
        for (uint32_t j = 0; j < files.count && files.count <= MOST_MENTIONS; j++) {
            if (!seems_to_extend(files.items[j], name))
                continue;
            Unit *unit = program_unit(m->program, files.items[j]);
            EACH(other, unit->classes) {
                bool is_new =
                    (*other)->file == unit->file && (*other)->bases.count && family.count < MOST_SUBCLASSES;
                EACH(known, family)
                    is_new &= *known != *other;
                if (!is_new || !class_inherits(m, *other, family.items[i]))
                    continue;
                PUSH(m->arena, family, *other);
                if (overrides(*other, used) && class_find(m, *other, m->root->name, false).method == m->root)
                    PUSH(arena, found, *other);
            }
        }
    }
    return found;
}
