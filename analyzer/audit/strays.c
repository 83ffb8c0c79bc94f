/* During the scan, keys go into a tree of tokens: words, delimiters, and a wildcard for anything else up to
 * the end of its segment. Afterwards the counts tell which words are values too, such as user names, and
 * their branches merge into the wildcard's. */
#include "audit/strays.h"

#include <ctype.h>
#include <string.h>

#include "base/bytes.h"
#include "base/hash.h"

/* Past these, more of a key is masked. */
enum { MAX_SHAPES = 50000, MAX_BRANCHES = 256, MAX_TOKENS = 32 };
/* A random token seldom passes for a word. */
enum { SHORT_WORD = 4, LONGEST_PIECE = 15, MAX_PIECES = 5, MAX_CONSONANTS = 4, HEX_ID = 8 };
/* A word is shown when this many keys share it; among many others, only with a twentieth of their keys. */
enum { SHARED_BY = 10, CROWD = 32, CROWD_OF_NAMESPACES = 128, SHARE_IN_CROWD = 20 };

typedef enum { TOKEN_WORD, TOKEN_JOINER, TOKEN_SEPARATOR, TOKEN_WILDCARD } TokenKind;

typedef LIST(StrayShape *) ShapeList;

struct StrayShape {
    TokenKind kind;
    Sym text;
    uint64_t keys; /* that start with it */
    ShapeList children;
    Tally *tallies; /* of the keys that end with it; may be NULL */
};

typedef struct {
    TokenKind kind;
    size_t length;
} Token;

static bool is_separator(char byte)
{
    return byte == ':' || byte == '|';
}

static bool is_joiner(char byte)
{
    return ispunct((unsigned char)byte) && !is_separator(byte);
}

static size_t run_of(const char *text, const char *end, int (*test)(int))
{
    const char *stop = text;
    while (stop < end && test((unsigned char)*stop))
        stop++;
    return (size_t)(stop - text);
}

static bool is_pronounceable(const char *text, size_t length)
{
    size_t consonants = 0;
    for (size_t i = 0; i < length && consonants <= MAX_CONSONANTS; i++)
        consonants = byte_in((char)tolower((unsigned char)text[i]), "aeiouy") ? 0 : consonants + 1;
    return consonants <= MAX_CONSONANTS && length <= LONGEST_PIECE;
}

/* `orders`, `PHPREDIS`, `userProfile`, `oauth2` and `i18n` are words. */
static bool is_word(const char *text, const char *end)
{
    size_t length = (size_t)(end - text);
    if (!length || !isalpha((unsigned char)*text) ||
        (length >= HEX_ID && run_of(text, end, isxdigit) == length))
        return false;
    if (length <= SHORT_WORD)
        return true;
    end -= isdigit((unsigned char)end[-1]) != 0;
    if (text + run_of(text, end, isupper) == end)
        return is_pronounceable(text, length);
    for (size_t pieces = 0; text < end; pieces++, text += length) {
        length = 1 + run_of(text + 1, end, islower);
        if (pieces == MAX_PIECES || length < 3 || !isalpha((unsigned char)*text) ||
            !is_pronounceable(text, length))
            return false;
    }
    return true;
}

/* A binary value may hold a separator's byte, so it takes the rest of the key. */
static Token wildcard_at(const char *text, const char *end)
{
    const char *stop = text;
    for (; stop < end && !is_separator(*stop); stop++)
        if (iscntrl((unsigned char)*stop))
            return (Token){TOKEN_WILDCARD, (size_t)(end - text)};
    return (Token){TOKEN_WILDCARD, (size_t)(stop - text)};
}

/* A joiner stands alone only after a word. Elsewhere it may be the start of a base64 token. */
static Token token_at(const char *text, const char *end, TokenKind previous)
{
    if (is_separator(*text) || (is_joiner(*text) && previous == TOKEN_WORD))
        return (Token){is_separator(*text) ? TOKEN_SEPARATOR : TOKEN_JOINER, 1};
    const char *start = text + is_joiner(*text);
    const char *stop = start + run_of(start, end, isalnum);
    bool delimited = stop == end || (ispunct((unsigned char)*stop) && *stop != '@');
    return delimited && is_word(start, stop) ? (Token){TOKEN_WORD, (size_t)(stop - text)}
                                             : wildcard_at(text, end);
}

StrayShape *strays_root(Strays *strays)
{
    StrayShape *root = NEW(strays->arena, StrayShape);
    root->kind = TOKEN_SEPARATOR;
    return root;
}

/* NULL when it is new and there is no room. */
static StrayShape *child_of(Strays *strays, StrayShape *parent, Token token, const char *text, bool room)
{
    uint64_t key =
        hash_mix(KEY_OF(parent), token.kind == TOKEN_WILDCARD ? 0 : hash_bytes(text, token.length)) | 1;
    StrayShape *child = map_find(&strays->children, key);
    if (child || !room)
        return child;
    child = NEW(strays->arena, StrayShape);
    child->kind = token.kind;
    child->text = token.kind == TOKEN_WILDCARD ? SYM("*") : sym_n(text, token.length);
    *map_slot(strays->arena, &strays->children, key) = child;
    PUSH(strays->arena, parent->children, child);
    return child;
}

Tally *strays_place(Strays *strays, StrayShape *root, Bytes text)
{
    StrayShape *shape = root;
    const char *end = text.data + text.length;
    for (size_t depth = 0; text.data < end; depth++) {
        bool room = strays->children.count < MAX_SHAPES && depth < MAX_TOKENS;
        Token token = token_at(text.data, end, shape->kind);
        StrayShape *child =
            child_of(strays, shape, token, text.data,
                     room && (token.kind != TOKEN_WORD || shape->children.count < MAX_BRANCHES));
        if (!child) {
            token = room ? wildcard_at(text.data, end) : (Token){TOKEN_WILDCARD, (size_t)(end - text.data)};
            child = child_of(strays, shape, token, text.data, true);
        }
        shape = child;
        shape->keys++;
        text.data += token.length;
    }
    if (!shape->tallies)
        shape->tallies = NEW_ARRAY(strays->arena, Tally, STANDING_COUNT);
    return shape->tallies;
}

typedef struct {
    Arena *arena;
    const char *const *leads;
    LiveFamilies *families;
} Grouper;

/* Shapes that have one name, now that some of their words are masked. */
typedef struct {
    ShapeList shapes;
    const char *name;
    bool masked;       /* the name ends in a wildcard, so only a separator can follow */
    bool in_namespace; /* the name is still in the key's first segment, which says what the key is for */
} Branch;

static void add_families(const Grouper *grouper, const Branch *branch)
{
    for (Standing standing = 0; standing < STANDING_COUNT; standing++) {
        LiveFamily *family = NULL;
        EACH(shape, branch->shapes) {
            if (!(*shape)->tallies || !(*shape)->tallies[standing].keys)
                continue;
            if (!family) {
                const char *bare = sym_printf("%s%s", grouper->leads[STANDING_UNPREFIXED], branch->name);
                family = NEW(grouper->arena, LiveFamily);
                *family = (LiveFamily){.name = sym_printf("%s%s", grouper->leads[standing], branch->name),
                                       .origin = ORIGIN_UNKNOWN,
                                       .standing = standing,
                                       /* Two names with no word may have nothing to do with each other. */
                                       .stem = branch->name[strspn(branch->name, "*:|")] ? sym_hash(bare) | 1
                                                                                         : KEY_OF(family)};
                PUSH(grouper->arena, *grouper->families, family);
            }
            tally_merge(family, &(*shape)->tallies[standing]);
        }
    }
}

/* Adds the shape, and what follows it in its segment. */
static void absorb(Arena *arena, ShapeList *masked, StrayShape *shape)
{
    PUSH(arena, *masked, shape);
    EACH(child, shape->children)
        if ((*child)->kind != TOKEN_SEPARATOR)
            absorb(arena, masked, *child);
}

/* Shapes with one text. */
typedef struct {
    ShapeList shapes;
    uint64_t keys;
    bool continues; /* some key goes on after it */
    bool closes;    /* only words lie between it and a separator */
} Sibling;

typedef struct {
    LIST(Sibling *) all;
    uint32_t words;
    uint64_t keys;
} Siblings;

static bool reaches_separator(const StrayShape *shape)
{
    EACH(child, shape->children)
        if ((*child)->kind == TOKEN_SEPARATOR ||
            ((*child)->kind != TOKEN_WILDCARD && reaches_separator(*child)))
            return true;
    return false;
}

static Siblings siblings_under(Arena *arena, const Branch *branch)
{
    Siblings siblings = {0};
    Map by_text = {0};
    EACH(shape, branch->shapes)
        EACH(each, (*shape)->children) {
            StrayShape *child = *each;
            if (branch->masked && child->kind != TOKEN_SEPARATOR)
                continue;
            Sibling **sibling = (Sibling **)map_slot(arena, &by_text, KEY_OF(child->text) + child->kind);
            if (!*sibling) {
                PUSH(arena, siblings.all, *sibling = NEW(arena, Sibling));
                siblings.words += child->kind == TOKEN_WORD;
            }
            PUSH(arena, (*sibling)->shapes, child);
            (*sibling)->keys += child->keys;
            (*sibling)->continues |= child->children.count > 0;
            (*sibling)->closes |= branch->in_namespace && reaches_separator(child);
            siblings.keys += child->keys;
        }
    return siblings;
}

static bool is_shown(const Branch *branch, const Siblings *siblings, const Sibling *word)
{
    if (siblings->words > (branch->in_namespace ? CROWD_OF_NAMESPACES : CROWD))
        return word->keys >= SHARED_BY && word->keys * SHARE_IN_CROWD >= siblings->keys;
    return word->keys >= SHARED_BY || word->closes ||
           (branch->in_namespace && word->continues && word->keys > 1);
}

static void group(const Grouper *grouper, const Branch *branch)
{
    Arena *arena = grouper->arena;
    add_families(grouper, branch);
    Siblings siblings = siblings_under(arena, branch);
    Branch masked = {.name = arena_printf(arena, "%s*", branch->name), .masked = true};
    EACH(sibling, siblings.all) {
        const StrayShape *first = (*sibling)->shapes.items[0];
        if (first->kind == TOKEN_WILDCARD ||
            (first->kind == TOKEN_WORD && !is_shown(branch, &siblings, *sibling))) {
            EACH(shape, (*sibling)->shapes)
                absorb(arena, &masked.shapes, *shape);
            continue;
        }
        group(grouper, &(Branch){.shapes = (*sibling)->shapes,
                                 .name = arena_printf(arena, "%s%s", branch->name, first->text),
                                 .in_namespace = branch->in_namespace &&
                                                 (first->kind != TOKEN_SEPARATOR || !*branch->name)});
    }
    if (masked.shapes.count)
        group(grouper, &masked);
}

void strays_group(Strays *strays, StrayShape *root, const char *const *leads, LiveFamilies *families)
{
    group(&(Grouper){strays->arena, leads, families},
          &(Branch){.shapes = {&root, 1, 1}, .name = "", .in_namespace = true});
}
