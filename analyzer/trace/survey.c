#include "trace/survey.h"

#include <ctype.h>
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
    /* These depend on where the word stands. */
    TOKEN_AFTER_DOT = 1 << 11,
    TOKEN_CALLED = 1 << 12,
    TOKEN_SUBSCRIPTED = 1 << 13,
    TOKEN_NESTED = 1 << 14,
    /* These are kept for a word, and not in its tokens. */
    JUDGED = 1 << 16,
    JUDGED_AS_METHOD = 1 << 17,
    JUDGED_AS_FUNCTION = 1 << 18,
};

/* A longer function is not taken for a getter of a client. */
enum { LONGEST_GETTER = 2000, LONGEST_LINE = 64 };
/* In words before a method's name. */
enum { NEAREST_RECEIVER = 4 };

static const char KEYWORDS[] =
    "self this const let var import from as use new def function func class export require "
    "return private protected public readonly static async await type struct param string int none null true "
    "false if exports module";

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
    Map plain_maps; /* names with a cache word that are given an in-process map */
    bool is_strong, has_fresh_bearer;
} Survey;

uint64_t word_key(const char *text, size_t length)
{
    return hash_bytes(text, length) | 1;
}

/* Adds to what is known of a word that which matters where it now stands. */
static uintptr_t judge_word(const Apis *apis, Language language, Word word, uintptr_t known,
                            uint16_t position)
{
    if (!known && apis_is_trigger(apis, language, word.text, word.length)) {
        Sym text = sym_n(word.text, word.length);
        const Row *row = apis_global(apis, language, ROW_CALL, text);
        bool operates = row && row->operates;
        bool is_strong = name_has_word(text, "redis memcache memcached valkey interceptor") ||
                         (!operates && !name_has_word(text, "cache caches memoize"));
        bool is_client = word_in(word_last(text), "cache caches service interface manager pool repository "
                                                  "store client backend adapter instance wrapper");
        known = is_strong ? TOKEN_TRIGGER | TOKEN_STRONG : is_client || operates ? TOKEN_TRIGGER : 0;
    }
    if ((position & TOKEN_AFTER_DOT) && !(known & JUDGED_AS_METHOD)) {
        Sym text = sym_n(word.text, word.length);
        bool is_method = apis_is_client_method(apis, language, text);
        const RedisCommand *command = is_method ? apis_command(apis, text) : NULL;
        known |= JUDGED_AS_METHOD | (is_method ? TOKEN_METHOD : 0) |
                 (command && command->distinctive ? TOKEN_DISTINCTIVE : 0);
    }
    if ((position & TOKEN_CALLED) && ((known & TOKEN_TRIGGER) || language == LANG_C) &&
        !(known & JUDGED_AS_FUNCTION)) {
        const Row *row = apis_global(apis, language, ROW_CALL, sym_n(word.text, word.length));
        known |= JUDGED_AS_FUNCTION | (row && row->operates ? TOKEN_OPERATES : 0);
    }
    return known | JUDGED;
}

static uint16_t flags_by_position(const Survey *s, const char *start, const char *end)
{
    const char *before = start;
    while (before > s->text.data && ((unsigned char)before[-1] <= ' ' || before[-1] == '#'))
        before--;
    char previous = before > s->text.data ? before[-1] : 0;
    char earlier = before > s->text.data + 1 ? before[-2] : 0;
    const char *after = end;
    while (*after == ' ' || *after == '\t' || *after == '!')
        after++;
    uint16_t flags =
        previous == '.' || (previous == '>' && earlier == '-') || (previous == ':' && earlier == ':')
            ? TOKEN_AFTER_DOT
            : 0;
    flags |= *after == '(' || *after == '<' || previous == '@' ? TOKEN_CALLED : 0;
    bool is_computed_method = after[0] == '-' && after[1] == '>' && (after[2] == '{' || after[2] == '$');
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

static void read_tokens(Survey *s)
{
    Worker *worker = s->worker;
    Language language = s->focus->file->language;
    const Apis *apis = program_apis(worker->program);
    const char *end = s->text.data + s->text.length;
    uint32_t line = 0;
    int depth = 0;
    bool in_comment = starts_comment(s->text.data, language);
    for (const char *at = s->text.data; at < end;) {
        if (*at == ' ') {
            at++;
            continue;
        }
        if (!byte_in_name(*at)) {
            in_comment &= !(at[0] == '*' && at[1] == '/');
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
        uint16_t position = flags_by_position(s, start, at);
        if (in_comment && !(position & TOKEN_CALLED))
            continue;
        size_t length = MIN((size_t)(at - start), UINT16_MAX);
        uint64_t key = word_key(start, length);
        void **slot = map_slot(&worker->memory.arena, &worker->memory.words, key + 2 * (uint64_t)language);
        uintptr_t judged = judge_word(apis, language, (Word){start, length}, (uintptr_t)*slot, position);
        *slot = (void *)judged;
        uint16_t flags = (uint16_t)(judged | (uintptr_t)map_find(&s->focus->words, key) | position);
        if ((flags & WORD_FIELD) && (position & TOKEN_AFTER_DOT))
            flags |= WORD_CALL | (flags & WORD_RARE_FIELD ? WORD_RARE : 0);
        s->is_strong |= (flags & TOKEN_STRONG) && !in_comment;
        s->has_fresh_bearer |= (flags & WORD_FRESH) && (flags & WORD_BEARER);
        PUSH(&worker->run, s->tokens,
             (Token){key, (uint32_t)(start - s->text.data), line, (uint16_t)length,
                     flags | (depth ? TOKEN_NESTED : 0)});
    }
}

static bool is_bearer(const Survey *s, const Token *token)
{
    if ((token->flags & (TOKEN_STRONG | WORD_BEARER)) || map_find(&s->bearers, token->key))
        return true;
    return (token->flags & TOKEN_TRIGGER) && !map_find(&s->plain_maps, token->key);
}

static bool is_call(const Survey *s, const Token *token)
{
    uint16_t flags = token->flags;
    if ((flags & WORD_CALL) || ((flags & TOKEN_METHOD) && (flags & TOKEN_AFTER_DOT)))
        return true;
    Language language = s->focus->file->language;
    /* No JavaScript client is indexed by key, so there `cache[id]` is a plain object. */
    if (language == LANG_JS && !(flags & (TOKEN_STRONG | WORD_BEARER | TOKEN_CALLED)))
        return false;
    return (flags & TOKEN_SUBSCRIPTED) && language != LANG_C && language != LANG_GO && is_bearer(s, token);
}

static bool is_telling(const Token *token)
{
    uint16_t flags = token->flags;
    return (flags & WORD_RARE) || ((flags & TOKEN_OPERATES) && (flags & TOKEN_CALLED)) ||
           ((flags & TOKEN_DISTINCTIVE) && (flags & TOKEN_AFTER_DOT));
}

typedef struct {
    bool telling, call, bearer, strong, fresh;
    bool call_on_bearer;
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
    bool calls = is_call(s, token);
    evidence->call |= calls;
    for (const Token *near = token; calls && near >= s->tokens.items && token - near <= NEAREST_RECEIVER;
         near--)
        evidence->call_on_bearer |= is_bearer(s, near);
    evidence->bearer |= is_bearer(s, token);
    evidence->strong |= (token->flags & (TOKEN_STRONG | WORD_BEARER)) ||
                        ((s->is_strong || s->has_fresh_bearer) && map_find(&s->bearers, token->key));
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
    return evidence.telling || evidence.call_on_bearer;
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

static const char *after_token(const Survey *s, const Token *token)
{
    const char *after = s->text.data + token->start + token->length;
    return after + strspn(after, " \t");
}

static bool is_assigned(const Survey *s, const Token *token)
{
    const char *after = after_token(s, token);
    after += *after == ':';
    return *after == '=' && !byte_in(after[1], "=>");
}

static void find_plain_maps(Survey *s)
{
    static const char *const makers[] = {"new Map",        "new WeakMap",         "new Set", "new LRU", "{}",
                                         "Object.create(", "/* @__PURE__ */ new", "dict("};
    EACH(token, s->tokens) {
        if ((token->flags & (TOKEN_TRIGGER | TOKEN_STRONG)) != TOKEN_TRIGGER || !is_assigned(s, token))
            continue;
        const char *value = after_token(s, token);
        value += strspn(value, ":= \t");
        for (size_t i = 0; i < COUNT_OF(makers) && s->focus->file->language == LANG_JS; i++)
            if (!strncmp(value, makers[i], strlen(makers[i])))
                map_add(&s->worker->run, &s->plain_maps, token->key);
    }
}

/* `value = cache.get(key)` gives a value and not a client, unlike `pipe = cache.pipeline()`. */
static bool has_call_after(const Survey *s, uint32_t position, uint32_t end)
{
    const Token *next = &s->tokens.items[position + 1];
    return position + 1 < end && is_call(s, next) &&
           !is_word(s, next, "pipeline multi store driver tags connection client duplicate resolve");
}

/* The variable that a line assigns a bearer to, or NULL. */
static const Token *alias_in(const Survey *s, uint32_t first, uint32_t end)
{
    enum { LONGEST_TARGET = 4, LONGEST_START = 4 };
    for (uint32_t i = first; i < end && i < first + LONGEST_TARGET; i++) {
        if (!is_assigned(s, &s->tokens.items[i]))
            continue;
        for (uint32_t j = i + 1; j < end && j <= i + LONGEST_START; j++)
            if (is_bearer(s, &s->tokens.items[j]) && !(s->tokens.items[j].flags & TOKEN_OPERATES) &&
                !has_call_after(s, j, end))
                return &s->tokens.items[i];
        break;
    }
    return NULL;
}

/* Whether a word that names a client, such as `Cache` or `caches`, is handed to a name that does not. */
static bool has_alias(const Survey *s)
{
    EACH(token, s->tokens)
        if (is_bearer(s, token) && !(token->flags & (TOKEN_OPERATES | TOKEN_CALLED)))
            return true;
    return false;
}

/* A parameter's name stands after its type in PHP, and one or two words before it elsewhere. */
static void add_typed_name(Survey *s, uint32_t first, uint32_t end, uint32_t type)
{
    bool follows = s->focus->file->language == LANG_PHP;
    uint32_t from = follows ? type + 1 : MAX(type, first + 2) - 2;
    for (uint32_t i = from; i < (follows ? MIN(end, type + 3) : type); i++)
        if (!is_word(s, &s->tokens.items[i], KEYWORDS) &&
            (!follows || s->text.data[s->tokens.items[i].start - 1] == '$'))
            add_bearer(s, s->tokens.items[i].key, token_text(s, &s->tokens.items[i]));
}

/* Declarations, imports and assignments to fields pass a client on to the other names on their line. */
static void spread_bearers(Survey *s, const bool *in_function, const bool *in_body)
{
    for (uint32_t first = 0, end; first < s->tokens.count; first = end) {
        end = line_end(s, first);
        const Token *head = &s->tokens.items[first];
        const Token *alias = in_body[first] ? alias_in(s, first, end) : NULL;
        if (alias && map_add(&s->worker->run, &s->bearers, alias->key) && (alias->flags & TOKEN_AFTER_DOT))
            PUSH(&s->worker->results, s->focus->suspects, token_text(s, alias));
        bool has_bearer = false;
        for (uint32_t i = first; i < end && !in_body[first]; i++) {
            const Token *token = &s->tokens.items[i];
            if (!is_bearer(s, token) || (token->flags & TOKEN_OPERATES))
                continue;
            if (!in_function[first] && !is_word(s, head, "param return var see since"))
                has_bearer = true;
            else if (!(token->flags & TOKEN_CALLED) && isupper((unsigned char)s->text.data[token->start]))
                add_typed_name(s, first, end, i);
        }
        if (!has_bearer)
            continue;
        /* A wrapper's subclass calls it with no receiver to tell by. */
        bool is_header = false;
        for (uint32_t i = first; i < end; i++) {
            s->is_strong |= is_header && (s->tokens.items[i].flags & WORD_BEARER);
            is_header |=
                is_word(s, &s->tokens.items[i], "extends") || (i > first && is_word(s, head, "class"));
        }
        s->focus->imports_client |=
            is_word(s, head, "import from use include") &&
            evidence_in(s, (Span){head->start, s->tokens.items[end - 1].start + 1}, (Span){0}).strong &&
            s->is_strong;
        for (uint32_t i = first; i < MIN(end, first + LONGEST_LINE); i++)
            if (!(s->tokens.items[i].flags & (TOKEN_CALLED | WORD_CALL) && i > first + 1 &&
                  s->tokens.items[i].flags & TOKEN_AFTER_DOT) &&
                !is_word(s, &s->tokens.items[i], KEYWORDS))
                add_bearer(s, s->tokens.items[i].key, token_text(s, &s->tokens.items[i]));
    }
}

/* A function that uses a bearer may be a factory of what the file exports. */
static void add_factories(Survey *s, const Unit *unit)
{
    EACH(each, unit->functions) {
        const Function *function = *each;
        if (function->name && !function->owner_name &&
            function->span.end - function->span.start < LONGEST_GETTER / 4 &&
            evidence_in(s, function->span, function->name_span).call_on_bearer)
            map_add(&s->worker->run, &s->bearers, word_key(function->name, sym_length(function->name)));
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

/* A prototype has a type before its name, and a use has not. */
static bool is_used(const Survey *s, const Token *token)
{
    const char *before = s->text.data + token->start;
    while (before > s->text.data && byte_in(before[-1], " \t*&"))
        before--;
    bool follows_word =
        before > s->text.data && byte_in_name(before[-1]) && !is_word(s, token - 1, "return else do");
    bool declares_pointer =
        before > s->text.data && before[-1] == '(' && *before == '*' && after_token(s, token)[0] == ')';
    bool is_called = (token->flags & (TOKEN_CALLED | WORD_CALL)) && !declares_pointer;
    return (token->flags & TOKEN_NESTED) && is_called && !follows_word;
}

/* Parsing C is dear, so there a file needs a use of a telling word and not just its prototype. */
static bool is_worth_parsing(const Survey *s)
{
    bool is_c = s->focus->file->language == LANG_C;
    Evidence all = {0};
    EACH(token, s->tokens)
        if (!is_c || is_used(s, token))
            weigh(s, token, &all);
        else
            all.bearer |= is_bearer(s, token);
    if (is_c)
        return all.telling || (all.call && all.bearer);
    return is_suspected(all) || s->is_strong || (all.fresh && all.strong) || (all.call && has_alias(s));
}

static void add_unseen(Survey *s, Span span, Sym reason, bool turned_off)
{
    Evidence evidence = evidence_in(s, span, (Span){0});
    /* Where nothing was parsed, it is not known which names hold a client. */
    bool is_whole_file = !span.start && span.end == s->text.length;
    if (!is_suspected(evidence) && !(is_whole_file && evidence.call && evidence.bearer))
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
    bool may_be_getter =
        !is_top && evidence.strong && (function->name && !(function->flags & FN_CONSTRUCTOR)) &&
        function->parameters.count <= 2 && function->span.end - function->span.start < LONGEST_GETTER &&
        function->file->language != LANG_C;
    if (is_suspected(evidence) || (evidence.call && (s->is_strong || function->file->language == LANG_C)) ||
        may_be_getter || program_exhaustive(s->worker->program))
        PUSH(&s->worker->results, s->focus->candidates,
             (Candidate){function, is_suspected(evidence),
                         evidence.telling || evidence.strong || s->is_strong,
                         evidence.fresh || (may_be_getter && s->has_fresh_bearer && !evidence.call)});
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
            in_body[i] = s->tokens.items[i].start >= body;
        }
    }
    for (int round = 0; round < 3 && unit->file->language != LANG_C; round++) {
        spread_bearers(s, in_function, in_body);
        add_typed_members(s, unit);
        if (unit->file->language == LANG_JS && round == 1)
            add_factories(s, unit);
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

void survey(Worker *worker, Focus *focus)
{
    *focus = (Focus){.file = focus->file,
                     .words = focus->words,
                     .words_digest = focus->words_digest,
                     .fresh = focus->fresh};
    arena_reset(&worker->run);
    Survey s = {.worker = worker, .focus = focus, .text = source_text(focus->file)};
    read_tokens(&s);
    find_plain_maps(&s);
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
