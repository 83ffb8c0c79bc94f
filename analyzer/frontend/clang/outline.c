#include "frontend/clang/outline.h"

#include "base/map.h"
#include "base/words.h"

enum { LONGEST_NAME = 127 };

static const char KEY_WORDS[] = "key prefix namespace keyspace";

typedef struct {
    const Apis *apis;
    Arena *arena;
    Arena scratch;
    Outline *outline;
    TokenList tokens;
    Arm *arm;
    /* The function that the scan is in, as far as braces tell. */
    const Token *function_name, *function_start;
    uint32_t first_arm;
    int braces, parentheses;
} Scan;

static bool has_word(const Token *token, const char *words)
{
    char name[LONGEST_NAME + 1] = "";
    if (token->kind != TOKEN_NAME)
        return false;
    *(char *)mempcpy(name, token->text, MIN(token->length, LONGEST_NAME)) = '\0';
    return name_has_word(name, words);
}

static bool is_trigger(const Scan *scan, const Token *token)
{
    return token->kind == TOKEN_NAME && apis_is_trigger(scan->apis, LANG_C, token->text, token->length);
}

static void note_content(Scan *scan, const Token *token)
{
    Arm *arm = scan->arm;
    if (!arm || arm->content == HOLDS_CLIENT_CALL || token->kind != TOKEN_NAME)
        return;
    arm->has_calls |= scan->function_start && token_is(token + 1, "(");
    if (is_trigger(scan, token)) {
        bool calls = token_is(token + 1, "(") || (token_in(token + 1, " . -> ") && token_is(token + 3, "("));
        arm->content = calls && scan->function_start ? HOLDS_CLIENT_CALL : HOLDS_CLIENT_NAME;
    } else if (!arm->content && memmem(token->text, token->length, "ache", 4) && has_word(token, "cache")) {
        arm->content = HOLDS_CACHE_WORD;
    }
}

/* The compiler decides these. */
static bool is_platform_macro(const Token *token)
{
    return *token->text == '_' || token_in(token, " WIN32 WIN64 WINDOWS MSDOS VMS linux unix true false ");
}

static void read_terms(Scan *scan, Arm *arm, const Token *at, bool positive)
{
    uint64_t outer = 0; /* `positive` at each open parenthesis */
    for (bool negated = false; !at->starts_line; at++) {
        if (token_is(at, "!")) {
            negated = !negated;
        } else if (token_is(at, "(")) {
            outer = outer << 1 | positive;
            positive ^= negated;
            negated = false;
        } else if (token_is(at, ")")) {
            positive = outer & 1;
            outer >>= 1;
        } else if (at->kind == TOKEN_NAME && !token_is(at, "defined")) {
            bool compared = token_in(at + 1, " == >= > ") && at[2].kind == TOKEN_NUMBER;
            long value = compared ? strtol(at[2].text, NULL, 0) : 1;
            value += compared && token_is(at + 1, ">") && value < INT32_MAX;
            if (token_is(at + 1, "(") && !at[1].starts_line)
                while (!token_is(at, ")") && !at[1].starts_line)
                    at++;
            else if (!is_platform_macro(at))
                PUSH(scan->arena, arm->terms, (Term){token_sym(at), positive != negated, value});
            negated = false;
        }
    }
}

/* Such a guard may hold only calls of the project's own wrappers. */
static bool names_cache_feature(const Scan *scan, Sym macro)
{
    return (apis_is_trigger(scan->apis, LANG_C, macro, sym_length(macro)) ||
            name_has_word(macro, "cache caching")) &&
           !name_has_word(macro, "no not without disable disabled skip");
}

static void open_arm(Scan *scan, const Token *hash, const Token *last, Arm *previous)
{
    Arm *arm = NEW(scan->arena, Arm);
    arm->parent = previous ? previous->parent : scan->arm;
    arm->previous = previous;
    if (previous)
        previous->next = arm;
    arm->directive = (Span){hash->start, token_end(last)};
    arm->body = (Span){arm->directive.end, arm->directive.end};
    arm->guard = previous ? previous->guard : arena_copy(scan->arena, &arm->directive, sizeof(Span));
    arm->rank = previous ? previous->rank + 1 : arm->parent ? arm->parent->rank + 1 : 0;
    if (!token_is(hash + 1, "else")) {
        arm->condition = sym_n(hash->text, arm->directive.end - arm->directive.start);
        read_terms(scan, arm, hash + 2, !token_in(hash + 1, " ifndef elifndef "));
        arm->is_dead = last == hash + 2 && token_in(last, " 0 false ");
    }
    EACH(term, arm->terms)
        arm->is_dead |= term->positive && arm->terms.count == 1 &&
                        (name_has_word(term->macro, "debug trace notdef notyet unused") ||
                         name_has_phrase(term->macro, "not used"));
    /* What only a binding or documentation generator reads is not C. */
    EACH(term, arm->terms)
        arm->is_dead |=
            term->positive && !strstr(arm->condition, "||") && name_has_word(term->macro, "swig doxygen");
    EACH(term, arm->terms)
        if (term->positive && names_cache_feature(scan, term->macro))
            arm->content = HOLDS_CACHE_WORD;
    arm->is_dead |= arm->parent && arm->parent->is_dead;
    PUSH(scan->arena, scan->outline->arms, arm);
    scan->arm = arm;
}

static void read_include(Scan *scan, const Token *name, const Token *last)
{
    bool angled = token_is(name, "<");
    if (name > last || (!angled && name->kind != TOKEN_STRING))
        return;
    Include include = {sym_n(name->text + 1, strcspn(name->text + 1, angled ? ">\n" : "\"\n")), angled,
                       false};
    include.guarded = scan->arm && scan->arm != scan->outline->arms.items[0];
    if (!scan->arm || !scan->arm->is_dead)
        PUSH(scan->arena, scan->outline->includes, include);
    scan->outline->looks_cxx |= angled && !strchr(include.name, '.');
    scan->outline->looks_cxx20 |=
        angled && token_is(name + 2, ">") &&
        token_in(name + 1, " format span ranges concepts coroutine compare bit source_location ");
    if (scan->arm && apis_is_trigger(scan->apis, LANG_C, include.name, sym_length(include.name)))
        scan->arm->content = MAX(scan->arm->content, HOLDS_CLIENT_NAME);
}

/* Gives the directive's last token. */
static const Token *read_directive(Scan *scan, const Token *hash)
{
    const Token *last = hash;
    while (!last[1].starts_line)
        last++;
    const Token *word = hash + 1;
    if (last == hash)
        return last;
    if (token_in(word, " if ifdef ifndef ")) {
        open_arm(scan, hash, last, NULL);
    } else if (scan->arm && token_in(word, " elif elifdef elifndef else endif ")) {
        Arm *closed = scan->arm;
        closed->body.end = closed->guard->end = hash->start;

        scan->arm = closed->parent;
        if (!token_is(word, "endif"))
            open_arm(scan, hash, last, closed);
    } else if (token_in(word, " include include_next ")) {
        read_include(scan, hash + 2, last);
    } else if (token_is(word, "define") && last > word) {
        PUSH(scan->arena, scan->outline->definitions, (Definition){token_sym(hash + 2), scan->arm});
        for (const Token *at = hash + 2; at <= last; at++)
            note_content(scan, at);
    }
    return last;
}

static bool has_string(const Scan *scan, const Arm *arm)
{
    for (const Token *at = token_at(scan->tokens, arm->body.start); at->start < arm->body.end; at++)
        if (at->kind == TOKEN_STRING && !token_is(at - 1, "include"))
            return true;
    return false;
}

/* As `key = ...`, `key += ...`, `strcat(key, ...)` or `#define KEY`. */
static bool is_written(const Token *name)
{
    return token_in(name + 1, " = += << [ ") || token_is(name - 1, "define") ||
           (token_is(name - 1, "(") && token_in(name + 1, " , + ")) ||
           (token_is(name + 1, ".") && token_is(name + 2, "append"));
}

/* The first name that the arm writes, or that the statement around it does, which is in `names` or has a word
 * for a key. NULL unless the arm also has a string. */
static const Token *key_name_in(const Scan *scan, const Arm *arm, const Map *names)
{
    const Token *guard = token_at(scan->tokens, arm->guard->start);
    const Token *at =
        guard[-1].in_directive || token_in(guard - 1, " ; { } ") ? guard : token_statement_start(guard - 1);
    for (; at->start < arm->body.end; at++) {
        if (at == guard)
            at = token_at(scan->tokens, arm->body.start);
        if (at->start < arm->body.end && at->kind == TOKEN_NAME && is_written(at) &&
            (has_word(at, KEY_WORDS) || (names->count && map_find(names, KEY_OF(token_sym(at))))))
            return has_string(scan, arm) ? at : NULL;
        if (!at->kind)
            break;
    }
    return NULL;
}

static bool is_used_between(const Token *name, const Token *from, const Token *end)
{
    while (from < end && (from->length != name->length || memcmp(from->text, name->text, name->length) != 0))
        from++;
    return from < end;
}

/* It returns or joins text, or prints into a buffer. */
static bool writes_text(const Scan *scan, const Arm *arm)
{
    for (const Token *at = token_at(scan->tokens, arm->body.start); at->start < arm->body.end; at++)
        if (token_in(at, " return += << ") ||
            has_word(at, "append snprintf sprintf asprintf psprintf strcat strlcat strcpy format") ||
            (token_is(at, "=") && at[1].kind == TOKEN_STRING))
            return !token_is(at, "return") || has_string(scan, arm);
    return has_string(scan, arm) && !token_in(token_at(scan->tokens, arm->guard->start) - 1, " ; { } ");
}

static void judge_function_arms(Scan *scan, const Token *end)
{
    if (scan->first_arm == scan->outline->arms.count)
        return;
    Map given_to_client = {0};
    bool in_call = false;
    for (const Token *at = scan->function_start; at < end; at++) {
        if (in_call && token_is_identifier(at) && !token_is(at + 1, "("))
            map_add(&scan->scratch, &given_to_client, KEY_OF(token_sym(at)));
        in_call = in_call ? !token_in(at, " ; { ") : !at->in_directive && is_trigger(scan, at);
    }
    for (uint32_t i = scan->first_arm; i < scan->outline->arms.count; i++) {
        Arm *arm = scan->outline->arms.items[i];
        const Token *name = key_name_in(scan, arm, &given_to_client);
        if ((has_word(scan->function_name, KEY_WORDS) && writes_text(scan, arm)) ||
            (name && is_used_between(name, token_at(scan->tokens, arm->body.end), end)))
            arm->key_subject = token_sym(scan->function_name);
    }
}

static void follow_functions(Scan *scan, const Token *token)
{
    char mark = *token->text;
    if (scan->function_start) {
        scan->braces += (mark == '{') - (mark == '}');
        if (scan->braces == 0) {
            judge_function_arms(scan, token);
            scan->function_start = scan->function_name = NULL;
        }
    } else if (mark == '(' || mark == ')') {
        if (mark == '(' && !scan->parentheses && !scan->function_name)
            scan->function_name = token - 1;
        scan->parentheses = MAX(scan->parentheses + (mark == '(' ? 1 : -1), 0);
    } else if (mark == '{' && scan->function_name) {
        scan->function_start = token;
        scan->first_arm = scan->outline->arms.count;
        scan->braces = 1;
        scan->parentheses = 0;
    } else if (mark == ';' || mark == '}') {
        scan->function_name = NULL;
    }
}

static void note_dialect(Outline *outline, const Token *token)
{
    if (token->kind == TOKEN_MARK) {
        outline->looks_cxx |=
            token_is(token, "::") && token[-1].kind == TOKEN_NAME && token[1].kind == TOKEN_NAME;
        outline->looks_cxx20 |= token_is(token, "<=>");
    } else if (token_is(token, "class") || token_is(token, "namespace") || token_is(token, "template")) {
        outline->looks_cxx |= token_is(token + 1, "<") || token_in(token + 2, " { : final ");
    } else if (token->length >= strlen("concept") && strchr("cre", *token->text)) {
        outline->looks_cxx20 |= token_in(token, " concept requires consteval constinit co_await co_return ");
    }
}

/* Outside functions, only a choice between two texts is taken for part of a key. */
static void judge_outer_arms(Scan *scan)
{
    enum { LONGEST_CHOICE = 600 };
    EACH(each, scan->outline->arms) {
        Arm *arm = *each;
        if (arm->key_subject || (!arm->next && !arm->previous) ||
            arm->body.end - arm->body.start > LONGEST_CHOICE)
            continue;
        const Token *name = key_name_in(scan, arm, &(Map){0});
        arm->key_subject = name ? token_sym(name) : NULL;
    }
}

static const void *make_outline(Program *program, Arena *arena, Sym path)
{
    Scan scan = {.apis = program_apis(program), .arena = arena, .outline = NEW(arena, Outline)};
    scan.tokens = tokens_of(&scan.scratch, source_text(program_find_file(program, path)));
    for (const Token *token = scan.tokens.items; token->kind; token++) {
        if (token->in_directive) {
            token = read_directive(&scan, token);
            continue;
        }
        note_content(&scan, token);
        note_dialect(scan.outline, token);
        if (token->kind == TOKEN_MARK)
            follow_functions(&scan, token);
    }
    scan.function_start = NULL;
    judge_outer_arms(&scan);
    arena_free(&scan.scratch);
    return scan.outline;
}

const Outline *outline_of(Program *program, SourceFile *file)
{
    return program_memo(program, make_outline, file->path);
}
