/* Evidence for and against one family: words, the names of holes, nearness, and what is stored. */
#include "link/kin.h"

#include <ctype.h>
#include <string.h>

#include "base/words.h"
#include "link/meet.h"

bool operations_together(const Operation *a, const Operation *b)
{
    return a->trace_identity == b->trace_identity ||
           (a->site.at.file == b->site.at.file && *a->site.function && a->site.function == b->site.function);
}

Content write_content(const Operation *write)
{
    Content content = CONTENT_UNKNOWN;
    EACH(outcome, write->outcomes)
        if (outcome->cause == CAUSE_NONE)
            content = MAX(content, outcome->content);
    return content;
}

/* The server's type for the entry. Counters and locks are strings, as values are. */
static Holds entry_type(const Operation *write)
{
    if (write->field.count)
        return HOLDS_HASH;
    if (write->holds == HOLDS_COUNTER && write->command && write->command[0] == 'Z')
        return HOLDS_SET;
    return write->holds == HOLDS_COUNTER || write->holds == HOLDS_LOCK ? HOLDS_VALUE : write->holds;
}

static bool stores_document(const Operation *write)
{
    Content content = write_content(write);
    if (write->holds == HOLDS_COUNTER || write->holds == HOLDS_LOCK || content == CONTENT_SCALAR)
        return false;
    return content == CONTENT_LIST || content == CONTENT_RECORD || write->shape.serializer ||
           (write->shape.loader && name_has_word(write->shape.loader, "json html xml render serialize")) ||
           (content == CONTENT_TEXT && write->fills);
}

static bool stores_number(const Operation *write)
{
    return write->holds == HOLDS_COUNTER || (write->holds == HOLDS_LOCK && !write->fills) ||
           (write->fills && write_content(write) == CONTENT_SCALAR);
}

static SymList field_stems(Arena *arena, const Shape *shape)
{
    SymList stems = {0};
    EACH(field, shape->fields) {
        SymList own = stems_of(arena, arena_strndup(arena, *field, strcspn(*field, ":")), "id");
        EACH(stem, own)
            PUSH(arena, stems, *stem);
    }
    return stems;
}

static bool disjoint(SymList a, SymList b)
{
    return a.count && b.count && !stems_overlap(a, b);
}

static SymList function_subjects(Arena *arena, const Operation *operation)
{
    const char *method = strrchr(operation->site.function, ':');
    SymList subjects = subjects_of(arena, method ? method : operation->site.function);
    return subjects.count ? subjects : subjects_of(arena, operation->site.function);
}

/* What the last telling name in the loader's path is about: `team` for `prisma.team.findMany`. */
static SymList loader_subjects(Arena *arena, Sym loader)
{
    SymList last = {0};
    for (const char *name = loader; name && *name; name += *name != 0) {
        size_t length = strcspn(name, ".:");
        SymList own = subjects_of(arena, arena_strndup(arena, name, length));
        last = own.count ? own : last;
        name += length;
    }
    return last;
}

/* Two read-through functions that are about different things, and load them from different places. */
static bool fills_differ(Arena *arena, const Operation *a, const Operation *b)
{
    if (!a->fills || !b->fills || !disjoint(function_subjects(arena, a), function_subjects(arena, b)))
        return false;
    /* Two uses of one constant mean one entry. */
    if (a->key_identity == b->key_identity && !key_holes(arena, a->key).count)
        return false;
    SymList first = loader_subjects(arena, a->shape.loader);
    SymList second = loader_subjects(arena, b->shape.loader);
    if (first.count && second.count)
        return !stems_overlap(subjects_of(arena, a->shape.loader), second) &&
               !stems_overlap(first, subjects_of(arena, b->shape.loader));
    return a->key_identity != b->key_identity && a->ttl.kind == TTL_SECONDS && b->ttl.kind == TTL_SECONDS &&
           a->ttl.seconds != b->ttl.seconds;
}

bool writes_differ(Arena *arena, const Operation *a, const Operation *b)
{
    if (entry_type(a) == HOLDS_UNKNOWN || entry_type(b) == HOLDS_UNKNOWN)
        return false;
    if (entry_type(a) != entry_type(b))
        return true;
    if (entry_type(a) != HOLDS_VALUE &&
        !(a->field.count && template_shape(a->field) == template_shape(b->field) && a->fills && b->fills))
        return false;
    if ((stores_number(a) && stores_document(b)) || (stores_number(b) && stores_document(a)))
        return true;
    bool update_one_record = !a->fills && !b->fills && a->shape.loader && a->shape.loader == b->shape.loader;
    if (update_one_record || (a->shape.type && a->shape.type == b->shape.type))
        return false;
    Content first = write_content(a);
    Content second = write_content(b);
    if (MIN(first, second) == CONTENT_LIST && MAX(first, second) == CONTENT_RECORD)
        return true;
    if (a->shape.fields.count && b->shape.fields.count)
        return a->shape.fields.items[0] != b->shape.fields.items[0] &&
               disjoint(field_stems(arena, &a->shape), field_stems(arena, &b->shape));
    if (first == CONTENT_RECORD && second == CONTENT_RECORD && a->shape.type && b->shape.type)
        return disjoint(subjects_of(arena, a->shape.type), subjects_of(arena, b->shape.type));
    return fills_differ(arena, a, b);
}

const char *write_description(Arena *arena, const Operation *write)
{
    static const char *const BY_HOLDS[HOLDS_FLIGHT + 1] = {[HOLDS_HASH] = "a hash",
                                                           [HOLDS_SET] = "a set",
                                                           [HOLDS_QUEUE] = "a queue",
                                                           [HOLDS_COUNTER] = "a counter",
                                                           [HOLDS_LOCK] = "a lock"};
    if (BY_HOLDS[write->holds])
        return BY_HOLDS[write->holds];
    if (write->shape.type)
        return arena_printf(arena, "a `%s`", write->shape.type);
    if (write->shape.loader)
        return arena_printf(arena, "the result of `%s`", write->shape.loader);
    if (write_content(write) == CONTENT_LIST)
        return "a list";
    return write_content(write) == CONTENT_RECORD ? "a record" : "a value";
}

/* Whether every hole of `few` is one of `many` by name: `list.id` and `listId` agree. */
static bool holes_agree(PartList few, PartList many)
{
    EACH(hole, few) {
        Sym leaf = hole_leaf(*hole);
        bool found = false;
        EACH(other, many) {
            Sym name = hole_leaf(*other);
            found = found || strstr(name, leaf) || strstr(leaf, name);
        }
        if (!found)
            return false;
    }
    return true;
}

typedef struct {
    bool names;     /* the holes of one are holes of the other */
    bool same_file; /* or nearer */
    bool together;
    bool same_value; /* one type or loader */
    bool contrary;   /* they store different things, or one function uses both spellings alike */
} Evidence;

static void weigh_pair(Arena *arena, const Operation *a, const Operation *b, Evidence *evidence)
{
    PartList first = key_holes(arena, a->key);
    PartList second = key_holes(arena, b->key);
    bool names = first.count <= second.count ? holes_agree(first, second) : holes_agree(second, first);
    bool together = operations_together(a, b);
    evidence->names |= names;
    evidence->same_file |= names && a->site.at.file == b->site.at.file;
    evidence->together |= names && together;
    evidence->same_value |= (a->shape.type && a->shape.type == b->shape.type) ||
                            (a->shape.loader && a->shape.loader == b->shape.loader);
    evidence->contrary |= together && a->access == b->access;
    /* What stores the entry afresh may well clear an older spelling of it. */
    evidence->contrary |= together && a->access == ACCESS_DELETE && b->access == ACCESS_WRITE && !b->fills &&
                          !key_holes(arena, b->key).count;
    evidence->contrary |=
        a->access == ACCESS_WRITE && b->access == ACCESS_WRITE && writes_differ(arena, a, b);
    evidence->contrary |= a->access == ACCESS_READ && b->access == ACCESS_WRITE &&
                          entry_type(a) != HOLDS_UNKNOWN && entry_type(a) != entry_type(b);
}

static Evidence weigh(Arena *arena, const Spelling *stray, const Spelling *written)
{
    enum { MAX_WEIGHED = 32 }; /* operations of the stray */
    Evidence evidence = {0};
    for (uint32_t i = 0; i < MIN(stray->operations.count, MAX_WEIGHED); i++)
        EACH(other, written->operations)
            weigh_pair(arena, stray->operations.items[i], *other, &evidence);
    return evidence;
}

static bool ends_with(const char *text, const char *end)
{
    size_t length = strlen(text);
    size_t tail = strlen(end);
    return length > tail && strcmp(text + length - tail, end) == 0 &&
           (!isalnum((unsigned char)text[length - tail - 1]) || !isalnum((unsigned char)*end));
}

/* Whether the two differ in their first segment alone, and a word and a hole follow it. */
static bool differ_in_first_segment(const char *a, const char *b)
{
    const char *first = strchr(a, ':');
    const char *second = strchr(b, ':');
    return first && second && strcmp(first, second) == 0 && strchr(first, OUTLINE_HOLE) &&
           word_first(first).length;
}

static const char *difference_in_parts(Arena *arena, const Spelling *stray, const Spelling *written)
{
    uint32_t has = key_holes(arena, stray->key).count;
    uint32_t needs = key_holes(arena, written->key).count;
    if (has != needs)
        return has < needs ? "lacks a part" : "has an extra part";
    if (strcmp(stray->outline.version, written->outline.version) != 0)
        return *stray->outline.version ? "has another version" : "lacks the version";
    return "is spelled differently";
}

/* A hole may be any one word, and one that is hashed elsewhere may hold the digest under another name. */
static bool within_word(const Part *part, const Part *facing, unsigned char byte)
{
    if (part_is_opaque(part) || part_is_constant(part))
        return true;
    if (facing->kind == PART_DIGEST && part->kind == PART_HOLE && facing->inner.count == 1)
        return facing->inner.items[0].kind != PART_HOLE || hole_leaf(facing->inner.items) != hole_leaf(part);
    return part_is_identifier(part) ? isdigit(byte) : isalnum(byte) || (part->flags & PT_REQUEST_PATH);
}

/* A client's prefix that was found for one of them only may have been missed for the other. */
static bool may_be_equal(Arena *arena, Template a, Template b)
{
    if (!template_find(a, PT_CLIENT_PREFIX) || !template_find(b, PT_CLIENT_PREFIX)) {
        a = key_without_client_prefix(arena, a);
        b = key_without_client_prefix(arena, b);
    }
    return template_meet(a, b, within_word, NULL, NULL);
}

typedef enum { UNRELATED, LOST_TEXT, OTHER_PREFIX, ADDED_PREFIX, LOST_PREFIX, SAME_WORDS } Relation;

static Relation relation_of(const Spelling *stray, const Spelling *written)
{
    const char *own = stray->outline.text;
    const char *other = written->outline.text;
    if (ends_with(other, own))
        return stray->stems.count ? LOST_PREFIX : LOST_TEXT;
    if (ends_with(own, other) && written->stems.count)
        return ADDED_PREFIX;
    if (same_stems(stray->stems, written->stems))
        return SAME_WORDS;
    return differ_in_first_segment(own, other) ? OTHER_PREFIX : UNRELATED;
}

Kinship kinship_of(Arena *arena, const Spelling *stray, const Spelling *written)
{
    static const char *const DIFFERENCES[] = {[LOST_TEXT] = "lacks the prefix",
                                              [OTHER_PREFIX] = "has another prefix",
                                              [ADDED_PREFIX] = "has an extra prefix",
                                              [LOST_PREFIX] = "lacks the prefix",
                                              [SAME_WORDS] = NULL};
    Relation relation = relation_of(stray, written);
    if (relation == UNRELATED || may_be_equal(arena, stray->key, written->key))
        return (Kinship){0};
    Evidence evidence = weigh(arena, stray, written);
    /* Another program may write what this one only reads, or read what it only writes. A delete or an
     * expiry that reaches nothing has no such excuse, and needs less evidence. */
    bool invalidates = !first_with_access(stray->operations, ACCESS_READ) &&
                       !first_with_access(stray->operations, ACCESS_WRITE);
    bool same_holes = key_holes(arena, stray->key).count == key_holes(arena, written->key).count;
    bool enough = evidence.together || (evidence.same_file && (invalidates || same_holes));
    if (relation == LOST_TEXT || relation == OTHER_PREFIX || !stray->stems.count)
        enough = evidence.together || (evidence.same_file && invalidates);
    else if (relation == SAME_WORDS && same_holes)
        enough = evidence.names || invalidates || evidence.same_value;
    else
        enough = enough || (evidence.names && (invalidates || evidence.same_value));
    if (!enough || evidence.contrary)
        return (Kinship){0};
    return (Kinship){
        (int)relation + (4 * (evidence.names + evidence.same_file + evidence.together + same_holes)),
        DIFFERENCES[relation] ? DIFFERENCES[relation] : difference_in_parts(arena, stray, written)};
}

static bool in_one_class(const Operation *a, const Operation *b)
{
    const char *first = a->site.function;
    const char *method = strstr(first, "::");
    return a->site.at.file == b->site.at.file &&
           (operations_together(a, b) ||
            (method && !strncmp(first, b->site.function, (size_t)(method - first) + 2)));
}

const Operation *prefixed_sibling(Arena *arena, OperationList all, const Operation *bare)
{
    if (bare->access != ACCESS_DELETE && bare->access != ACCESS_EXPIRE)
        return NULL;
    Template own = key_without_client_prefix(arena, bare->key);
    if (own.count != 1 || own.items->kind != PART_HOLE)
        return NULL;
    /* A `key` may be meant to be whole, unless the method is the plain counterpart of `get` and `set`. */
    const char *method = strrchr(bare->site.function, ':');
    bool is_counterpart =
        method && word_in((Word){method + 1, strlen(method + 1)}, "del delete remove forget");
    if (name_has_word(own.items->text, "key keys pattern") && !is_counterpart)
        return NULL;
    const Operation *prefixed = NULL;
    EACH(item, all) {
        const Operation *other = *item;
        bool is_near = bare->listed_only ? in_one_class(bare, other) : operations_together(bare, other);
        if (other == bare || !is_near || other->store != bare->store)
            continue;
        Template key = key_without_client_prefix(arena, other->key);
        if (!key.count || key.count > 2 || key.items[key.count - 1].text != own.items->text)
            continue;
        bool uses_entry = other->access == ACCESS_READ || other->access == ACCESS_WRITE;
        if (key.count == 1 ? uses_entry : other->access == bare->access && operations_together(bare, other))
            return NULL;
        if (key.count == 2 && uses_entry && (!prefixed || other->access == ACCESS_WRITE))
            prefixed = other;
    }
    return prefixed;
}
