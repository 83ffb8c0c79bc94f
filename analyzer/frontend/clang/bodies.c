/* Empties the bodies in C++ headers that the file cannot reach, since checking them is most of a parse. Such
 * a function is lowered as a declaration, and a trace that needs it finds it in the header's own unit. */
#include "base/hash.h"
#include "frontend/clang/parse.h"

typedef struct Body {
    Source *source;
    const Token *open, *close;
    bool is_kept;
    struct Body *same_name;
} Body;

typedef struct {
    Arena *arena;
    Map by_name;
    LIST(Body *) all;
    LIST(const Body *) reached;
} Bodies;

static uint64_t name_key(const Token *name)
{
    return hash_bytes(name->text, name->length) | 1;
}

/* The TOKEN_END when there is none. */
static const Token *matching_brace(const Token *open, bool *has_directive)
{
    const Token *at = open;
    for (int depth = 1; depth && at->kind;) {
        at++;
        *has_directive |= at->in_directive;
        depth += at->in_directive ? 0 : token_is(at, "{") - token_is(at, "}");
    }
    return at;
}

static void keep(Bodies *bodies, Body *body)
{
    if (!body->is_kept)
        PUSH(bodies->arena, bodies->reached, body);
    body->is_kept = true;
}

/* With no name, it is kept. Gives its last token. */
static const Token *add_body(Bodies *bodies, Source *source, const Token *name, const Token *open)
{
    bool has_directive = false;
    Body *body = NEW(bodies->arena, Body);
    *body = (Body){source, open, matching_brace(open, &has_directive), false, NULL};
    PUSH(bodies->arena, bodies->all, body);
    if (!name || has_directive || !body->close->kind) {
        keep(bodies, body);
    } else if (!source->given->is_dependency) {
        void **slot = map_slot(bodies->arena, &bodies->by_name, name_key(name));
        body->same_name = *slot;
        *slot = body;
    }
    return body->close - !body->close->kind;
}

/* A macro or an initial value may call a function too. */
static void add_use(Bodies *bodies, const Token *token)
{
    if (token->kind == TOKEN_NAME && (token->in_directive || token_is(token - 1, "=")))
        PUSH(bodies->arena, bodies->reached,
             arena_copy(bodies->arena, &(Body){.open = token, .close = token + 1}, sizeof(Body)));
}

static void find_bodies(Bodies *bodies, Source *source, TokenList tokens)
{
    const Token *name = NULL; /* before the statement's first parenthesis */
    bool needs_body = false;  /* to be compiled */
    for (const Token *at = tokens.items; at->kind; at++) {
        add_use(bodies, at);
        if (at->in_directive)
            continue;
        needs_body |= token_in(at, " constexpr consteval auto operator = ");
        if (token_is(at, "(")) {
            name = name ? name : at - 1;
            at = token_past_parentheses(at) - 1;
        } else if (token_is(at, "{") && name) {
            bool is_plain = !needs_body && token_is_identifier(name) && !token_looks_like_macro(name) &&
                            token_in(at - 1, " ) const noexcept override final ");
            at = add_body(bodies, source, is_plain ? name : NULL, at);
            /* In `: a{b}, c(d) {`, the rest is kept too. */
            needs_body = token_in(at + 1, " , { ");
            name = needs_body ? name : NULL;
        } else if (token_in(at, " ; { } ")) {
            name = NULL;
            needs_body = false;
        }
    }
}

void put_off_bodies(Parse *parse)
{
    Arena arena = {0};
    Bodies bodies = {.arena = &arena};
    EACH(source, parse->sources) {
        TokenList tokens = tokens_of(&arena, source->given->text);
        if (source == parse->sources.items)
            PUSH(&arena, bodies.reached,
                 arena_copy(&arena, &(Body){.open = tokens.items, .close = tokens.items + tokens.count},
                            sizeof(Body)));
        else
            find_bodies(&bodies, source, tokens);
    }
    for (uint32_t i = 0; i < bodies.reached.count; i++)
        for (const Token *at = bodies.reached.items[i]->open; at < bodies.reached.items[i]->close; at++)
            for (Body *body = at->kind == TOKEN_NAME ? map_find(&bodies.by_name, name_key(at)) : NULL;
                 body && !body->is_kept; body = body->same_name)
                keep(&bodies, body);
    EACH(each, bodies.all) {
        const Body *body = *each;
        if (body->is_kept || body->close == body->open + 1)
            continue;
        memset(body->source->text + token_end(body->open), ' ', body->close->start - token_end(body->open));
        map_add(parse->arena, &body->source->put_off, token_end(body->open));
    }
    arena_free(&arena);
}
