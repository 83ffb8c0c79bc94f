#include "trace/survey.h"

#include <string.h>

#include "base/bytes.h"
#include "base/hash.h"
#include "base/words.h"

enum {
    TOKEN_TRIGGER = 1 << 4,
    TOKEN_STRONG = 1 << 5, /* a trigger that names a server, as `cache` does not */
    TOKEN_METHOD = 1 << 6, /* of some client */
    TOKEN_OPERATES = 1 << 7,
    TOKEN_DISTINCTIVE = 1 << 8,
    TOKEN_COMMON = 1 << 9, /* a keyword */
    TOKEN_SEEN = 1 << 10,
    /* These depend on where the word stands. */
    TOKEN_AFTER_DOT = 1 << 11,
    TOKEN_CALLED = 1 << 12,
    TOKEN_SUBSCRIPTED = 1 << 13,
    TOKEN_IN_COMMENT = 1 << 14,
    TOKEN_NESTED = 1 << 15,
};

/* A longer function is not taken for a getter of a client. */
enum { LONGEST_GETTER = 2000, LONGEST_LINE = 64 };

typedef struct {
    uint64_t key;
    uint32_t start, line;
    uint16_t length, flags;
} Token;

typedef struct {
    Worker *worker;
    Focus *focus;
    Text text;
    LIST(Token) tokens;
    Map bearers;
    bool is_strong;
} Survey;

uint64_t word_key(const char *text, size_t length)
{
    return hash_bytes(text, length) | 1;
}

static uint16_t judge_word(const Apis *apis, Language language, const char *text, size_t length)
{
    Sym word = sym_n(text, length);
    uint16_t flags = TOKEN_SEEN;
    if (apis_is_trigger(apis, language, text, length))
        flags |= TOKEN_TRIGGER | (name_has_word(word, "cache caches memoize") ? 0 : TOKEN_STRONG);
    if (name_has_word(word, "redis memcache memcached valkey"))
        flags |= TOKEN_TRIGGER | TOKEN_STRONG;
    if (apis_is_client_method(apis, language, word))
        flags |= TOKEN_METHOD;
    const RedisCommand *command = flags & TOKEN_METHOD ? apis_command(apis, word) : NULL;
    flags |= command && command->distinctive ? TOKEN_DISTINCTIVE : 0;
    const Row *row = apis_global(apis, language, ROW_CALL, word);
    flags |= row && row->operates ? TOKEN_OPERATES : 0;
    if (word_in((Word){text, length}, "self this const let var import from as use new def function func "
                                      "class export require return private "
                                      "protected public readonly static async await type struct param string "
                                      "int none null true false if"))
        flags |= TOKEN_COMMON;
    return flags;
}

static uint16_t flags_by_position(const Survey *s, const char *start, const char *end)
{
    const char *before = start;
    while (before > s->text.data && byte_in(before[-1], " \t\r\n#"))
        before--;
    char previous = before > s->text.data ? before[-1] : 0;
    char earlier = before > s->text.data + 1 ? before[-2] : 0;
    const char *after = end + strspn(end, " \t!");
    uint16_t flags =
        previous == '.' || (previous == '>' && earlier == '-') || (previous == ':' && earlier == ':')
            ? TOKEN_AFTER_DOT
            : 0;
    flags |= *after == '(' || *after == '<' || previous == '@' ? TOKEN_CALLED : 0;
    bool is_computed_method = !strncmp(after, "->{", 3) || !strncmp(after, "->$", 3);
    flags |= *after == '[' || is_computed_method || previous == '@' || (previous == 'n' && earlier == 'i')
                 ? TOKEN_SUBSCRIPTED
                 : 0;
    return flags;
}

static bool starts_comment(const char *line, Language language)
{
    line += strspn(line, " \t");
    if (*line == '#')
        return language == LANG_PYTHON;
    bool is_block =
        (line[0] == '*' && byte_in(line[1], " \r\n")) || (line[0] == '/' && byte_in(line[1], "/*"));
    return language != LANG_PYTHON && is_block && strncmp(line + strspn(line, "/* "), "@", 1) != 0;
}

static void read_tokens(Survey *s, Map *known)
{
    Worker *worker = s->worker;
    Language language = s->focus->file->language;
    const char *end = s->text.data + s->text.length;
    uint32_t line = 0;
    int depth = 0;
    bool in_comment = starts_comment(s->text.data, language);
    for (const char *at = s->text.data; at < end;) {
        if (!byte_in_name(*at)) {
            depth += *at == '{' ? 1 : *at == '}' && depth ? -1 : 0;
            bool is_continued =
                at > s->text.data + 1 && (at[-1] == '\\' || (at[-1] == '\r' && at[-2] == '\\'));
            if (*at++ == '\n' && !is_continued) {
                line++;
                in_comment = starts_comment(at, language);
            }
            continue;
        }
        const char *start = at;
        while (at < end && byte_in_name(*at))
            at++;
        size_t length = MIN((size_t)(at - start), UINT16_MAX);
        uint64_t key = word_key(start, length);
        void **slot = map_slot(&worker->memory.arena, known, key + 2 * (uint64_t)language);
        if (!*slot)
            *slot = (void *)(uintptr_t)judge_word(program_apis(worker->program), language, start, length);
        uint16_t flags = (uint16_t)((uintptr_t)*slot | (uintptr_t)map_find(&s->focus->words, key) |
                                    flags_by_position(s, start, at));
        if (in_comment && !(flags & TOKEN_CALLED))
            continue;
        s->is_strong |= (flags & TOKEN_STRONG) && !in_comment;
        PUSH(&worker->run, s->tokens,
             (Token){key, (uint32_t)(start - s->text.data), line, (uint16_t)length,
                     flags | (depth ? TOKEN_NESTED : 0)});
    }
}

static bool is_bearer(const Survey *s, const Token *token)
{
    return (token->flags & (TOKEN_TRIGGER | WORD_BEARER)) || map_find(&s->bearers, token->key);
}

static bool is_call(const Survey *s, const Token *token)
{
    uint16_t flags = token->flags;
    if ((flags & WORD_CALL) || ((flags & TOKEN_METHOD) && (flags & TOKEN_AFTER_DOT)))
        return true;
    return (flags & TOKEN_SUBSCRIPTED) && s->focus->file->language != LANG_C &&
           s->focus->file->language != LANG_GO && is_bearer(s, token);
}

static bool is_telling(const Token *token)
{
    uint16_t flags = token->flags;
    return (flags & WORD_RARE) || ((flags & TOKEN_OPERATES) && (flags & TOKEN_CALLED)) ||
           ((flags & TOKEN_DISTINCTIVE) && (flags & TOKEN_AFTER_DOT));
}

typedef struct {
    bool telling, call, bearer, strong, fresh;
} Evidence;

static uint32_t first_token(const Survey *s, uint32_t offset)
{
    uint32_t low = 0;
    for (uint32_t high = s->tokens.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (s->tokens.items[middle].start < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void weigh(const Survey *s, const Token *token, Evidence *evidence)
{
    evidence->telling |= is_telling(token);
    evidence->call |= is_call(s, token);
    evidence->bearer |= is_bearer(s, token);
    evidence->strong |= (token->flags & (TOKEN_STRONG | WORD_BEARER)) || map_find(&s->bearers, token->key);
    evidence->fresh |= (token->flags & WORD_FRESH) != 0;
}

static Evidence evidence_in(const Survey *s, Span span, Span except)
{
    Evidence evidence = {0};
    for (uint32_t i = first_token(s, span.start); i < s->tokens.count && s->tokens.items[i].start < span.end;
         i++)
        if (s->tokens.items[i].start < except.start || s->tokens.items[i].start >= except.end)
            weigh(s, &s->tokens.items[i], &evidence);
    return evidence;
}

static bool is_suspected(Evidence evidence)
{
    return evidence.telling || (evidence.call && evidence.bearer);
}

static Sym token_text(const Survey *s, const Token *token)
{
    return sym_n(s->text.data + token->start, token->length);
}

static bool is_word(const Survey *s, const Token *token, const char *list)
{
    return word_in((Word){s->text.data + token->start, token->length}, list);
}

static uint32_t line_end(const Survey *s, uint32_t first)
{
    uint32_t end = first;
    while (end < s->tokens.count && s->tokens.items[end].line == s->tokens.items[first].line)
        end++;
    return end;
}

static void add_bearer(Survey *s, uint64_t key, Sym name)
{
    if (map_add(&s->worker->run, &s->bearers, key))
        PUSH(&s->worker->results, s->focus->suspects, name);
}

/* Declarations, imports and assignments to fields pass a client on to the other names on their line. */
static void spread_bearers(Survey *s, const bool *in_body)
{
    for (uint32_t first = 0, end; first < s->tokens.count; first = end) {
        end = line_end(s, first);
        const Token *head = &s->tokens.items[first];
        bool assigns_field = end - first > 2 && is_word(s, head, "self this") &&
                             head[1].start + head[1].length < s->text.length &&
                             strncmp(s->text.data + head[1].start + head[1].length, " = ", 3) == 0;
        bool has_bearer = false;
        bool is_header = false;
        for (uint32_t i = first; i < end; i++) {
            has_bearer |= is_bearer(s, &s->tokens.items[i]);
            is_header |= is_word(s, &s->tokens.items[i], "class extends");
        }
        if (!has_bearer || (in_body[first] && !assigns_field))
            continue;
        s->is_strong |= is_header && s->focus->words.count;
        s->focus->imports_client |=
            is_word(s, head, "import from use include") &&
            evidence_in(s, (Span){head->start, s->tokens.items[end - 1].start + 1}, (Span){0}).strong &&
            s->is_strong;
        for (uint32_t i = first; i < MIN(end, in_body[first] ? first + 2 : first + LONGEST_LINE); i++)
            if (!(s->tokens.items[i].flags & TOKEN_COMMON))
                add_bearer(s, s->tokens.items[i].key, token_text(s, &s->tokens.items[i]));
    }
}

static void add_typed_members(Survey *s, const Unit *unit)
{
    EACH(class_, unit->classes)
        EACH(member, (*class_)->members) {
            const Node *reference = member->type ? member->type->reference : NULL;
            Sym leaf = reference && reference->name ? last_component(reference->name) : NULL;
            uint64_t key = leaf ? word_key(leaf, sym_length(leaf)) : 0;
            if (leaf && (name_has_word(reference->name, "cache redis") || map_find(&s->bearers, key) ||
                         map_find(&s->focus->words, key)))
                add_bearer(s, word_key(member->name, sym_length(member->name)), member->name);
        }
}

static void find_macros(Survey *s)
{
    for (uint32_t first = 0, end; first < s->tokens.count; first = end) {
        end = line_end(s, first);
        if (end - first < 3 || !is_word(s, &s->tokens.items[first], "define"))
            continue;
        for (uint32_t i = first + 2; i < end; i++)
            if (is_telling(&s->tokens.items[i]) || (s->tokens.items[i].flags & WORD_CALL)) {
                PUSH(&s->worker->results, s->focus->macros, token_text(s, &s->tokens.items[first + 1]));
                break;
            }
    }
}

/* Parsing C is dear, so there a file needs a use of a telling word and not just its prototype. */
static bool is_worth_parsing(const Survey *s)
{
    bool is_c = s->focus->file->language == LANG_C;
    Evidence all = {0};
    EACH(token, s->tokens)
        if (!is_c || ((token->flags & TOKEN_NESTED) &&
                      ((token->flags & (TOKEN_CALLED | WORD_CALL)) || !(token->flags & TOKEN_METHOD))))
            weigh(s, token, &all);
    if (is_c)
        return is_suspected(all);
    return is_suspected(all) || s->is_strong || all.fresh ||
           (all.bearer && s->focus->file->language != LANG_GO);
}

static void add_unseen(Survey *s, Span span, Sym reason, bool turned_off)
{
    Evidence evidence = evidence_in(s, span, (Span){0});
    if (!is_suspected(evidence))
        return;
    uint32_t i = first_token(s, span.start);
    while (!is_telling(&s->tokens.items[i]) && !is_call(s, &s->tokens.items[i]))
        i++;
    const Token *token = &s->tokens.items[i];
    Site site = {{s->focus->file, {token->start, token->start + token->length}}, SYM("")};
    PUSH(&s->worker->results, s->focus->unseen, (Unseen){site, reason, turned_off});
}

static void add_candidate(Survey *s, Function *function, Evidence evidence)
{
    bool is_top = function == function->unit->top;
    bool may_be_getter = !is_top && evidence.strong &&
                         function->span.end - function->span.start < LONGEST_GETTER &&
                         function->file->language != LANG_C;
    if (is_suspected(evidence) || (evidence.call && s->is_strong) || may_be_getter ||
        program_exhaustive(s->worker->program))
        PUSH(&s->worker->results, s->focus->candidates,
             (Candidate){function, is_suspected(evidence), evidence.fresh});
}

static void survey_unit(Survey *s, Unit *unit)
{
    bool *in_body = NEW_ARRAY(&s->worker->run, bool, s->tokens.count + 1);
    bool *in_function = NEW_ARRAY(&s->worker->run, bool, s->tokens.count + 1);
    EACH(each, unit->functions) {
        const Function *function = *each;
        uint32_t body = function->body_span.end ? function->body_span.start : function->name_span.end;
        for (uint32_t i = first_token(s, function->span.start);
             function->file == unit->file && i < s->tokens.count &&
             s->tokens.items[i].start < function->span.end;
             i++) {
            in_function[i] = true;
            in_body[i] = s->tokens.items[i].start >= body || !(function->flags & FN_CONSTRUCTOR);
        }
    }
    for (int round = 0; round < 3 && unit->file->language != LANG_C; round++) {
        spread_bearers(s, in_body);
        add_typed_members(s, unit);
    }
    if (unit->file->language == LANG_C)
        add_typed_members(s, unit);
    EACH(function, unit->functions)
        if ((*function)->file == unit->file && !((*function)->flags & FN_ABSTRACT))
            add_candidate(s, *function, evidence_in(s, (*function)->span, (*function)->name_span));
    Evidence top = {0};
    for (uint32_t i = 0; i < s->tokens.count; i++)
        if (!in_function[i])
            weigh(s, &s->tokens.items[i], &top);
    add_candidate(s, unit->top, top);
    EACH(gap, unit->gaps)
        add_unseen(s, gap->span, gap->reason, gap->turned_off);
}

void survey(Worker *worker, Map *known, Focus *focus)
{
    *focus = (Focus){.file = focus->file, .words = focus->words, .fresh = focus->fresh};
    arena_reset(&worker->run);
    Survey s = {.worker = worker, .focus = focus, .text = source_text(focus->file)};
    read_tokens(&s, known);
    if (focus->file->language == LANG_C)
        find_macros(&s);
    if (!is_worth_parsing(&s) && !program_exhaustive(worker->program))
        return;
    Unit *unit = program_unit(worker->program, focus->file);
    if (unit->failure)
        add_unseen(&s, (Span){0, s.text.length}, unit->failure, false);
    else
        survey_unit(&s, unit);
    if (focus->file->language == LANG_C)
        focus->suspects.count = 0;
}
