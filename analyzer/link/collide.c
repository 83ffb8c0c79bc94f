/* Pairs are found by sorting signatures. A signature is a key's text with `#` for each run of digits and
 * ids, up to the first part that could spell other text. Two keys can meet only if their signatures are
 * equal, or if one was cut short there and begins the other. */
#include "link/collide.h"

#include <ctype.h>
#include <string.h>

#include "base/words.h"
#include "link/kin.h"

/* Text from a request can be anything, and a name can be any word. Other holes are taken for ids. */
static bool spells_anything(const Part *part)
{
    return part->kind == PART_HOLE && (part->flags & PT_OUTSIDE) && !(part->flags & PT_REQUEST_PATH) &&
           !part_is_identifier(part) && !part_is_constant(part);
}

static bool spells_text(const Part *part)
{
    return spells_anything(part) || part_is_free_text(part);
}

static bool may_set_apart(const Part *part)
{
    if (part->kind != PART_HOLE)
        return part->kind == PART_DIGEST && !part->inner.count;
    return (part->flags & PT_SETTING) || part->instability != STABLE ||
           word_in(word_last(part->text), "hash token uuid guid nonce state");
}

static bool plausible(const Part *part, const Part *facing, unsigned char byte)
{
    if (part_is_constant(part))
        return facing->kind == part->kind && part_is_constant(facing) && facing->text == part->text;
    if (part->kind == PART_DIGEST)
        return facing->kind == PART_DIGEST && facing->text == part->text &&
               template_shape(facing->inner) == template_shape(part->inner);
    if (spells_anything(part))
        return true;
    return part_is_free_text(part) ? isalnum(byte) : isdigit(byte);
}

typedef struct {
    const Spelling *spelling;
    Template key;
    OperationList writes; /* that share the key's signature */
    Sym signature;
    bool open; /* the signature was cut short */
    uint32_t order;
} Writer;

typedef LIST(Writer *) WriterList;

static void append_collapsed(Buffer *signature, char byte)
{
    if (!isdigit((unsigned char)byte) && byte != '#')
        buffer_putc(signature, byte ? byte : ' ');
    else if (signature->data[signature->length - 1] != '#')
        buffer_putc(signature, '#');
}

static Writer sign(const Spelling *spelling, Template key)
{
    Writer writer = {.spelling = spelling, .key = key};
    Buffer signature = {0};
    buffer_printf(&signature, "%s\n", spelling->server);
    EACH(part, key) {
        writer.open = part->kind == PART_OPTIONAL || part->kind == PART_REPEAT || spells_text(part);
        if (writer.open)
            break;
        if (part->kind != PART_LITERAL)
            append_collapsed(&signature, '#');
        for (size_t i = 0; part->kind == PART_LITERAL && i < sym_length(part->text); i++)
            append_collapsed(&signature, part->text[i]);
    }
    writer.signature = sym(signature.data);
    buffer_free(&signature);
    return writer;
}

/* The keys that have a spelling with a word in it. A wrapper that adds its prefix only when it has one also
 * gives a bare spelling, which is not shown to occur. */
static Map named_keys(Arena *arena, const Links *links)
{
    Map named = {0};
    EACH(spelling, links->spellings)
        EACH(operation, (*spelling)->operations)
            if ((*spelling)->stems.count && (*operation)->via.count)
                map_add(arena, &named, (*operation)->key_identity | 1);
    return named;
}

static void add_writers(Arena *arena, const Spelling *spelling, const Map *named, WriterList *writers)
{
    Map by_signature = {0};
    EACH(item, spelling->operations) {
        Operation *write = *item;
        if (write->access != ACCESS_WRITE || key_find(write->key, part_is_opaque))
            continue;
        /* With no word of its own, a key may be told from others by a setting, or be a random token. */
        if (!spelling->stems.count &&
            (key_find(write->key, may_set_apart) || map_find(named, write->key_identity | 1)))
            continue;
        Writer signed_key = sign(spelling, write->key);
        void **slot = map_slot(arena, &by_signature, KEY_OF(signed_key.signature));
        if (!*slot) {
            signed_key.order = writers->count;
            *slot = arena_copy(arena, &signed_key, sizeof signed_key);
            PUSH(arena, *writers, *slot);
        }
        Writer *writer = *slot;
        PUSH(arena, writer->writes, write);
    }
}

static int compare_writers(const void *left, const void *right)
{
    const Writer *a = *(Writer *const *)left;
    const Writer *b = *(Writer *const *)right;
    int order = strcmp(a->signature, b->signature);
    if (!order)
        order = b->open - a->open;
    return order ? order : (int)a->order - (int)b->order;
}

static bool collide(Arena *arena, const Writer *a, const Writer *b, Collision *collision)
{
    bool one_spelling = a->spelling == b->spelling;
    /* A key with no word in common meets the other only through a bare hole: that is a missing namespace. */
    if (!one_spelling && (!stems_overlap(a->spelling->stems, b->spelling->stems) ||
                          !template_meet(a->key, b->key, plausible, NULL, NULL)))
        return false;
    EACH(x, a->writes)
        EACH(y, b->writes) {
            if ((a == b && x >= y) || (one_spelling && operations_together(*x, *y)) ||
                template_shape((*x)->scope) != template_shape((*y)->scope) || !writes_differ(arena, *x, *y))
                continue;
            *collision = (Collision){.writes = {*x, *y}};
            if (template_meet((*x)->key, (*y)->key, plausible, arena, &collision->witness))
                return true;
        }
    return false;
}

CollisionList find_collisions(Arena *arena, const Links *links)
{
    WriterList writers = {0};
    Map named = named_keys(arena, links);
    EACH(spelling, links->spellings)
        add_writers(arena, *spelling, &named, &writers);
    SORT(writers, compare_writers);
    CollisionList collisions = {0};
    for (uint32_t i = 0; i < writers.count; i++) {
        const Writer *a = writers.items[i];
        size_t compared = sym_length(a->signature) + !a->open;
        for (uint32_t j = i;
             j < writers.count && !strncmp(a->signature, writers.items[j]->signature, compared); j++) {
            Collision collision;
            if (collide(arena, a, writers.items[j], &collision))
                PUSH(arena, collisions, collision);
        }
    }
    return collisions;
}
