#include "trace/template.h"

#include "base/hash.h"

static void print_literal(Buffer *out, Sym text)
{
    for (size_t i = 0; i < sym_length(text); i++) {
        if (text[i] == '{' || text[i] == '}')
            buffer_putc(out, text[i]);
        if (text[i])
            buffer_putc(out, text[i]);
        else
            buffer_puts(out, "\\0");
    }
}

/* A hole's name must not end its braces early. */
static void print_name(Buffer *out, const char *name)
{
    for (; *name; name++)
        if (*name != '{' && *name != '}')
            buffer_putc(out, *name);
}

static void print_names(Buffer *out, Template template, bool *first);

static void print_inside(Buffer *out, const Part *part)
{
    bool first = true;
    if (part->kind == PART_UNKNOWN) {
        buffer_putc(out, '?');
    } else if (part->kind == PART_HOLE) {
        print_name(out, part->text);
    } else if (part->kind == PART_DIGEST) {
        print_name(out, part->text);
        buffer_putc(out, '(');
        print_names(out, part->inner, &first);
        buffer_putc(out, ')');
    } else {
        print_names(out, part->inner, &first);
        EACH(inner, part->inner)
            if (first && inner->kind == PART_LITERAL)
                print_name(out, inner->text);
        buffer_puts(out, part->kind == PART_REPEAT ? "..." : "?");
    }
}

static void print_names(Buffer *out, Template template, bool *first)
{
    enum { MOST_NAMES = 12 };
    int printed = 0;
    EACH(part, template) {
        if (part->kind == PART_LITERAL)
            continue;
        if (printed++ == MOST_NAMES) {
            buffer_puts(out, ", ...");
            break;
        }
        buffer_puts(out, *first ? "" : ", ");
        *first = false;
        print_inside(out, part);
    }
}

void template_print(Buffer *out, Template template)
{
    buffer_puts(out, "");
    EACH(part, template) {
        if (part->kind == PART_LITERAL) {
            print_literal(out, part->text);
            continue;
        }
        buffer_putc(out, '{');
        print_inside(out, part);
        buffer_putc(out, '}');
    }
}

const char *template_text(Arena *arena, Template template)
{
    Buffer text = {0};
    template_print(&text, template);
    return buffer_finish(&text, arena);
}

const Part *template_find(Template template, uint32_t flags)
{
    EACH(part, template) {
        const Part *found = part->flags & flags ? part : template_find(part->inner, flags);
        if (found)
            return found;
    }
    return NULL;
}

const Part *template_find_kind(Template template, PartKind kind)
{
    EACH(part, template) {
        const Part *found = part->kind == kind ? part : template_find_kind(part->inner, kind);
        if (found)
            return found;
    }
    return NULL;
}

uint64_t digest_purpose(const Part *part)
{
    const Part *first = part->kind == PART_DIGEST && part->inner.count ? part->inner.items : NULL;
    return first && first->kind == PART_LITERAL && !(part->flags & PT_SELF_DELIMITING) ? sym_hash(first->text)
                                                                                       : 0;
}

uint64_t template_shape(Template template)
{
    enum { VARIES = 256 };
    uint64_t hash = 1;
    EACH(part, template) {
        /* Byte by byte, so that it does not matter where one literal ends and the next starts. */
        for (size_t i = 0; part->kind == PART_LITERAL && i < sym_length(part->text); i++)
            hash = hash_mix(hash, (unsigned char)part->text[i]);
        if (part->kind == PART_OPTIONAL)
            hash = hash_mix(hash, template_shape(part->inner));
        else if (part->kind != PART_LITERAL)
            hash = hash_mix(hash, VARIES + digest_purpose(part));
    }
    return hash;
}

Template template_copy(Arena *arena, Template template)
{
    Template copy = {NEW_ARRAY(arena, Part, template.count), template.count, template.count};
    for (uint32_t i = 0; i < template.count; i++) {
        copy.items[i] = template.items[i];
        copy.items[i].inner = template_copy(arena, template.items[i].inner);
    }
    return copy;
}
