/* Templates are cut up as "atoms", with one part for each byte of literal text, and joined again. What counts
 * as a prefix or a version is asked of link/, so that an audit and a check cannot disagree. */
#include "audit/forms.h"

#include <ctype.h>
#include <string.h>

#include "base/hash.h"
#include "base/words.h"
#include "link/family.h"
#include "link/match.h"

enum { MAX_VERSION_BYTES = 64, MAX_PREFIX_ATOMS = 256 };

typedef struct {
    Arena *arena;
    const Config *config;
    const TenantSettings *tenant;
    Forms result;
    Map by_shape, prefix_shapes;
} Builder;

static Template slice(Template atoms, uint32_t start, uint32_t end)
{
    return start < end ? (Template){atoms.items + start, end - start, 0} : (Template){0};
}

static void append(Arena *arena, Template *to, Template more)
{
    EACH(part, more)
        PUSH(arena, *to, *part);
}

/* `atoms` with `middle` in place of those from `start` to `end`. */
static Template splice(Arena *arena, Template atoms, uint32_t start, uint32_t end, Template middle)
{
    Template result = {0};
    append(arena, &result, slice(atoms, 0, start));
    append(arena, &result, middle);
    append(arena, &result, slice(atoms, end, atoms.count));
    return result;
}

static Template atoms_of(Arena *arena, Template key)
{
    Template atoms = {0};
    EACH(part, key) {
        Part atom = *part;
        if (part->kind != PART_LITERAL || (part->flags & PT_TENANT)) {
            PUSH(arena, atoms, atom);
            continue;
        }
        for (size_t i = 0; i < sym_length(part->text); i++) {
            atom.text = sym_n(part->text + i, 1);
            PUSH(arena, atoms, atom);
        }
    }
    return atoms;
}

/* Joins neighbouring literals whose flags are equal in `significant`. */
static Template join(Arena *arena, Template atoms, uint32_t significant)
{
    Template key = {0};
    Buffer text = {0};
    EACH(atom, atoms) {
        Part part = *atom;
        if (atom->kind == PART_LITERAL) {
            buffer_append(&text, atom->text, sym_length(atom->text));
            if (atom + 1 != atom_end && atom[1].kind == PART_LITERAL &&
                !((atom[1].flags ^ atom->flags) & significant))
                continue;
            part = (Part){.text = sym_n(text.data, text.length), .flags = atom->flags & significant};
            text.length = 0;
        }
        PUSH(arena, key, part);
    }
    buffer_free(&text);
    return key;
}

Template template_concat(Arena *arena, Template first, Template second)
{
    return join(arena, splice(arena, first, first.count, first.count, second), 0);
}

static const char *outline_of(Arena *arena, Template atoms)
{
    return key_outline(arena, join(arena, atoms, PT_VERSION)).text;
}

static bool has_word(Arena *arena, Template atoms)
{
    return stems_of(arena, outline_of(arena, atoms), "").count > 0;
}

static uint32_t client_prefix_end(Template atoms)
{
    uint32_t end = 0;
    while (end < atoms.count && (atoms.items[end].flags & PT_CLIENT_PREFIX))
        end++;
    return end;
}

/* The atoms without the prefix, which may follow the client's; all of them when it is not there. */
static Template without_prefix(Arena *arena, Template atoms, Sym prefix)
{
    const uint32_t starts[] = {0, client_prefix_end(atoms)};
    for (const uint32_t *start = starts; prefix && start < starts + COUNT_OF(starts); start++) {
        if (!template_has_prefix(slice(atoms, *start, MIN(atoms.count, *start + MAX_PREFIX_ATOMS)), prefix))
            continue;
        uint32_t end = *start;
        while (!template_has_prefix(slice(atoms, *start, end), prefix))
            end++;
        return splice(arena, atoms, *start, end, (Template){0});
    }
    return atoms;
}

/* An id fills one segment. If it could be any text, `user:{id}` would explain every key under `user:`. */
static Template narrowed(Template key)
{
    EACH(part, key) {
        bool is_version = part->kind == PART_HOLE && (part->flags & PT_VERSION) && part_is_constant(part);
        if (!is_version)
            part->flags &= ~(uint32_t)PT_VERSION;
        if (is_version || (part_is_identifier(part) && !part_is_opaque(part))) {
            part->chars = part->chars == CHARS_ANY ? CHARS_TOKEN : part->chars;
            part->min_width = MAX(part->min_width, 1);
        }
    }
    return key;
}

static bool is_any_text(const Part *part)
{
    return part->kind == PART_UNKNOWN ||
           (part->kind == PART_HOLE && part->chars == CHARS_ANY && !part_is_constant(part));
}

static bool is_number(const Part *part)
{
    return part->chars == CHARS_DIGITS || part->chars == CHARS_HEX;
}

/* With `tenant.levels`, shares are those of the widest. */
static long tenant_index(Template key, const TenantSettings *tenant)
{
    EACH(part, key) {
        bool narrower = false;
        for (uint32_t i = 1; part->kind == PART_HOLE && i < tenant->levels.count; i++)
            narrower |= name_has_phrase(part->text, tenant->levels.items[i]);
        if (part->kind == PART_HOLE && (part->flags & PT_TENANT) && !narrower && !tenant->off)
            return part - key.items;
    }
    return -1;
}

static Template own_text(const Builder *builder, Template atoms)
{
    return key_without_client_prefix(builder->arena,
                                     without_prefix(builder->arena, atoms, builder->tenant->prefix));
}

/* Makes `key` spell what `other` does too. They have one shape. */
static void widen(Template key, Template other)
{
    for (uint32_t i = 0; i < MIN(key.count, other.count); i++) {
        Part *part = &key.items[i];
        const Part *facing = &other.items[i];
        if (part->kind == PART_LITERAL || part->kind == PART_OPTIONAL)
            continue;
        if (part->kind != facing->kind && (part->kind == PART_REPEAT || facing->kind == PART_REPEAT))
            *part = (Part){.kind = PART_HOLE, .text = SYM("...")};
        if (part->chars != facing->chars)
            part->chars = part->chars == CHARS_ANY || facing->chars == CHARS_ANY ? CHARS_ANY : CHARS_TOKEN;
        part->min_width = MIN(part->min_width, facing->min_width);
        part->max_width = part->max_width && facing->max_width ? MAX(part->max_width, facing->max_width) : 0;
    }
}

/* The form of that shape, which is a copy of `model` unless there is one already. */
static Form *form_for(Builder *builder, Template atoms, Form model)
{
    Arena *arena = builder->arena;
    model.key = narrowed(join(arena, atoms, 0));
    Form **form = (Form **)map_slot(arena, &builder->by_shape, template_shape(model.key) | 1);
    if (*form && !model.current)
        widen((*form)->key, model.key);
    if (*form)
        return *form;
    model.has_prefix = without_prefix(arena, atoms, builder->tenant->prefix).count < atoms.count;
    model.tenant = tenant_index(model.key, builder->tenant);
    *form = arena_copy(arena, &model, sizeof model);
    PUSH(arena, builder->result.forms, *form);
    return *form;
}

/* As `missing-tenant` has it, by the settings of the operation's own file. */
static bool is_excused(const Builder *builder, const Operation *operation, Template atoms)
{
    const TenantSettings *own = &config_settings(builder->config, operation->site.at.file->path)->tenant;
    bool excused = own->off || !own->prefix || operation->tenant_absent ||
                   template_find(operation->key, PT_UNIQUE) ||
                   without_prefix(builder->arena, atoms, own->prefix).count < atoms.count;
    EACH(glob, own->global)
        excused = excused || template_within_glob(operation->key, *glob) ||
                  template_within_glob(key_without_client_prefix(builder->arena, operation->key), *glob);
    return excused;
}

static void add_client_prefix(Builder *builder, Template atoms)
{
    Template prefix = join(builder->arena, slice(atoms, 0, client_prefix_end(atoms)), 0);
    if (!template_find(prefix, PT_TENANT) && template_find_kind(prefix, PART_LITERAL) &&
        map_add(builder->arena, &builder->prefix_shapes, template_shape(prefix) | 1))
        PUSH(builder->arena, builder->result.client_prefixes, prefix);
}

static void add_operation(Builder *builder, Operation *operation)
{
    Arena *arena = builder->arena;
    Template atoms = atoms_of(arena, operation->key);
    add_client_prefix(builder, atoms);
    /* A key with no word of its own would explain other people's keys too, unless it is very particular. */
    Template key = narrowed(join(arena, atoms, 0));
    if (!has_word(arena, own_text(builder, atoms)) &&
        (key_find(key, is_any_text) || !(has_word(arena, atoms) || key_find(key, is_number)))) {
        builder->result.untraced++;
        return;
    }
    const char *stem = outline_of(arena, without_prefix(arena, atoms, builder->tenant->prefix));
    Form *form =
        form_for(builder, atoms, (Form){.stem = hash_bytes(stem, strlen(stem)) | 1, .excused = true});
    form->excused &= is_excused(builder, operation, atoms);
    PUSH(arena, form->operations, operation);
}

static bool atom_is(Template atoms, uint32_t index, int (*test)(int))
{
    return index < atoms.count && atoms.items[index].kind == PART_LITERAL &&
           test((unsigned char)*atoms.items[index].text);
}

static bool same_outline(Arena *arena, Template a, Template b)
{
    return strcmp(outline_of(arena, a), outline_of(arena, b)) == 0;
}

/* Drops the version that ends at `end`, with its mark and one delimiter, if it has them. */
static Template without_version(Arena *arena, Template atoms, uint32_t start, uint32_t end)
{
    while (atom_is(atoms, start - 1, isalpha))
        start--;
    if (atom_is(atoms, start - 1, ispunct))
        start--;
    else if (atom_is(atoms, end, ispunct))
        end++;
    Template shorter = splice(arena, atoms, start, end, (Template){0});
    return same_outline(arena, atoms, shorter) ? shorter : atoms;
}

/* Adds the key with a hole for each literal version, and with none. A number is a version if the key's
 * outline, which leaves versions out, is the same with another. Later atoms go first, so indexes hold. */
static void add_versions(Builder *builder, Template atoms, Form model)
{
    Arena *arena = builder->arena;
    Part hole = {PART_HOLE, SYM("version"), PT_VERSION | PT_SETTING, CHARS_DIGITS,
                 .max_width = MAX_VERSION_BYTES};
    Template any = atoms;
    Template none = atoms;
    for (uint32_t end = atoms.count, start; end > 0; end = MIN(start, end - 1)) {
        start = end;
        while (atom_is(atoms, start - 1, isdigit) ||
               (start < end && atom_is(atoms, start - 1, ispunct) && *atoms.items[start - 1].text == '.' &&
                atom_is(atoms, start - 2, isdigit)))
            start--;
        if (start == end)
            continue;
        Part digit = atoms.items[end - 1];
        digit.text = *digit.text == '7' ? SYM("8") : SYM("7");
        if (!same_outline(arena, atoms, splice(arena, atoms, end - 1, end, (Template){&digit, 1, 1})))
            continue;
        hole.flags = PT_VERSION | PT_SETTING | (digit.flags & PT_CLIENT_PREFIX);
        any = splice(arena, any, start, end, (Template){&hole, 1, 1});
        if (!(digit.flags & PT_CLIENT_PREFIX) && end <= none.count)
            none = without_version(arena, none, start, end);
    }
    model.other_version = true;
    form_for(builder, any, model);
    form_for(builder, none, model);
}

static void add_variants(Builder *builder, const Form *form)
{
    Arena *arena = builder->arena;
    Sym prefix = builder->tenant->prefix;
    Template atoms = atoms_of(arena, form->operations.items[0]->key);
    if (!has_word(arena, own_text(builder, atoms)))
        return;
    Form model = {
        .operations = form->operations, .current = form, .stem = form->stem, .excused = form->excused};
    add_versions(builder, atoms, model);
    if (!form->has_prefix && part_is_opaque(own_text(builder, atoms).items))
        return; /* the prefix may be in that part */
    model.excused = false;
    const uint32_t places[] = {0, client_prefix_end(atoms)};
    for (size_t i = 0; prefix && i < (form->has_prefix ? 1 : COUNT_OF(places)); i++) {
        Template other = form->has_prefix ? without_prefix(arena, atoms, prefix)
                                          : splice(arena, atoms, places[i], places[i],
                                                   atoms_of(arena, template_of_pattern(arena, prefix)));
        form_for(builder, other, model);
        add_versions(builder, other, model);
    }
}

static int longest_first(const void *left, const void *right)
{
    uint64_t a = template_width(*(const Template *)left).least;
    uint64_t b = template_width(*(const Template *)right).least;
    return (a < b) - (a > b);
}

Forms forms_of(Arena *arena, OperationList operations, const Config *config, const TenantSettings *tenant)
{
    Builder builder = {.arena = arena, .config = config, .tenant = tenant};
    EACH(each, operations) {
        Operation *operation = *each;
        if (operation->key.count && operation->access != ACCESS_SCAN && !operation->from_scan &&
            operation->holds != HOLDS_CHANNEL && operation->holds != HOLDS_FLIGHT)
            add_operation(&builder, operation);
    }
    for (uint32_t i = 0, count = builder.result.forms.count; i < count; i++)
        add_variants(&builder, builder.result.forms.items[i]);
    SORT(builder.result.client_prefixes, longest_first);
    PUSH(arena, builder.result.client_prefixes, (Template){0});
    return builder.result;
}

const Operation *form_operation(const Form *form)
{
    const Operation *writer = first_with_access(form->operations, ACCESS_WRITE);
    return writer ? writer : form->operations.items[0];
}
