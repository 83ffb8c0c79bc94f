/* Runs tree-sitter on a spliced source, and copies its tree. The copy is a loop, so no input is too deep. */
#include "frontend/syntax/tree.h"

#include <string.h>
#include <time.h>

#include "base/buffer.h"
#include "frontend/syntax/pool.h"
#include "ir/ir.h"

enum { CALLBACKS_PER_CLOCK_READING = 8 };

/* A splice, and where its text lies in what the parser read. */
typedef struct {
    Span source, parsed;
} Seam;

/* A node whose children are being copied. */
typedef struct {
    Syntax *node, *last_child;
    Span comment;
    bool ends_early; /* its last child was left out, or ends early itself */
} Level;

typedef struct {
    Arena *arena;
    const TSLanguage *language;
    LIST(Seam) seams;
    uint32_t seams_passed;
    bool has_errors;
    ProblemList problems;
    LIST(Level) levels;
} Copier;

typedef struct {
    unsigned callbacks;
    time_t deadline;
} Timer;

/* The thread's own time, so that a busy machine does not change the answer. */
static time_t seconds_worked(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec;
}

static bool out_of_time(TSParseState *state)
{
    Timer *timer = state->payload;
    return ++timer->callbacks % CALLBACKS_PER_CLOCK_READING == 0 && seconds_worked() > timer->deadline;
}

static const char *read_text(void *payload, uint32_t offset, TSPoint point, uint32_t *length)
{
    (void)point;
    const Buffer *text = payload;
    offset = MIN(offset, (uint32_t)text->length);
    *length = (uint32_t)text->length - offset;
    return text->data + offset;
}

static TSTree *run_parser(const TSLanguage *language, Buffer *text)
{
    TSParser *parser = ts_parser_new();
    ts_parser_set_language(parser, language);
    Timer timer = {.deadline = seconds_worked() + MAX_PARSE_SECONDS};
    TSInput input = {.payload = text, .read = read_text, .encoding = TSInputEncodingUTF8};
    TSTree *tree = ts_parser_parse_with_options(parser, NULL, input, (TSParseOptions){&timer, out_of_time});
    ts_parser_delete(parser);
    return tree;
}

static Buffer splice_source(Copier *copier, Text source, SpliceList splices)
{
    Buffer text = {0};
    uint32_t copied = 0;
    EACH(splice, splices) {
        buffer_append(&text, source.data + copied, splice->span.start - copied);
        uint32_t start = (uint32_t)text.length;
        buffer_puts(&text, splice->text);
        PUSH(copier->arena, copier->seams, (Seam){splice->span, {start, (uint32_t)text.length}});
        copied = splice->span.end;
    }
    buffer_append(&text, source.data + copied, source.length - copied);
    return text;
}

/* Each offset is near the one before, so the search starts where the last one ended. */
static uint32_t source_offset(Copier *copier, uint32_t offset)
{
    const Seam *seams = copier->seams.items;
    uint32_t passed = copier->seams_passed;
    while (passed < copier->seams.count && seams[passed].parsed.start <= offset)
        passed++;
    while (passed && seams[passed - 1].parsed.start > offset)
        passed--;
    copier->seams_passed = passed;
    if (!passed)
        return offset;
    const Seam *seam = &seams[passed - 1];
    return offset < seam->parsed.end ? seam->source.start : seam->source.end + (offset - seam->parsed.end);
}

static Span source_span(Copier *copier, TSNode node)
{
    uint32_t start = source_offset(copier, ts_node_start_byte(node));
    return (Span){start, source_offset(copier, ts_node_end_byte(node))};
}

Problem problem_unparsed(Span span)
{
    return (Problem){span, SYM("syntax that could not be parsed")};
}

Problem problem_too_deep(Span span)
{
    return (Problem){span, sym_printf("syntax nested more than %d deep", MAX_NESTING)};
}

static Level *innermost(const Copier *copier)
{
    return &copier->levels.items[copier->levels.count - 1];
}

/* A missing token that the grammar hides has no node, and shows only as its parent's error. */
static bool is_error_site(TSNode node)
{
    if (!ts_node_has_error(node) || ts_node_is_error(node))
        return ts_node_is_error(node);
    TSTreeCursor cursor = ts_tree_cursor_new(node);
    bool more = ts_tree_cursor_goto_first_child(&cursor);
    while (more && !ts_node_has_error(ts_tree_cursor_current_node(&cursor)))
        more = ts_tree_cursor_goto_next_sibling(&cursor);
    ts_tree_cursor_delete(&cursor);
    return !more;
}

/* Adds the cursor's node to the innermost level. NULL when it is left out. */
static Syntax *copy_node(Copier *copier, const TSTreeCursor *cursor)
{
    TSNode original = ts_tree_cursor_current_node(cursor);
    Span span = source_span(copier, original);
    Level *level = innermost(copier);
    bool too_deep = copier->levels.count > MAX_NESTING;
    if (too_deep)
        PUSH(copier->arena, copier->problems, problem_too_deep(span));
    else if (copier->has_errors && is_error_site(original))
        PUSH(copier->arena, copier->problems, problem_unparsed(span));
    level->ends_early = too_deep || ts_node_is_extra(original) || ts_node_is_error(original);
    if (level->ends_early) {
        level->comment = span;
        return NULL;
    }
    Syntax *node = NEW(copier->arena, Syntax);
    node->symbol = ts_node_symbol(original);
    node->type = ts_language_symbol_name(copier->language, node->symbol);
    node->field = ts_tree_cursor_current_field_name(cursor);
    node->named = ts_node_is_named(original);
    node->span = span;
    node->parent = level->node;
    node->comment = level->comment;
    level->comment = (Span){0};
    if (level->last_child)
        level->last_child->next = node;
    else if (level->node)
        level->node->first = node;
    return level->last_child = node;
}

/* A node ends with its last token, and not with the comments that the parser put after it. */
static void leave_level(Copier *copier)
{
    Level done = *innermost(copier);
    copier->levels.count--;
    if (done.ends_early && done.last_child) {
        done.node->span.end = done.last_child->span.end;
        innermost(copier)->ends_early = true;
    }
}

static const Syntax *copy_tree(Copier *copier, TSNode root)
{
    copier->has_errors = ts_node_has_error(root);
    PUSH(copier->arena, copier->levels, (Level){0});
    TSTreeCursor cursor = ts_tree_cursor_new(root);
    do {
        Syntax *node = copy_node(copier, &cursor);
        if (node && ts_tree_cursor_goto_first_child(&cursor)) {
            PUSH(copier->arena, copier->levels, (Level){.node = node});
            continue;
        }
        while (!ts_tree_cursor_goto_next_sibling(&cursor) && ts_tree_cursor_goto_parent(&cursor))
            leave_level(copier);
    } while (copier->levels.count > 1);
    ts_tree_cursor_delete(&cursor);
    return innermost(copier)->last_child;
}

Tree syntax_parse(Arena *arena, const TSLanguage *language, Text source, SpliceList splices,
                  Simplifier *simplify)
{
    Copier copier = {.arena = arena, .language = language};
    Buffer text = splice_source(&copier, source, splices);
    if (simplify)
        simplify(text.data);
    pool_open();
    TSTree *parsed = run_parser(language, &text);
    buffer_free(&text);
    const Syntax *root = NULL;
    if (parsed) {
        root = copy_tree(&copier, ts_tree_root_node(parsed));
    } else {
        Sym reason = sym_printf("parsing took more than %d seconds", MAX_PARSE_SECONDS);
        PUSH(arena, copier.problems, (Problem){{0, source.length}, reason});
    }
    pool_close();
    return (Tree){root, copier.problems, .timed_out = !parsed};
}

bool syntax_is(const Syntax *node, const char *type)
{
    return node && node->type[0] == type[0] && strcmp(node->type, type) == 0;
}

bool syntax_in_field(const Syntax *node, const char *field)
{
    return node && node->field && node->field[0] == field[0] && strcmp(node->field, field) == 0;
}

const Syntax *syntax_field(const Syntax *node, const char *field)
{
    const Syntax *child = node ? node->first : NULL;
    while (child && !syntax_in_field(child, field))
        child = child->next;
    return child;
}

const Syntax *syntax_child(const Syntax *node, const char *type)
{
    const Syntax *child = node ? node->first : NULL;
    while (child && !syntax_is(child, type))
        child = child->next;
    return child;
}

static const Syntax *named_from(const Syntax *node)
{
    while (node && !node->named)
        node = node->next;
    return node;
}

const Syntax *syntax_first(const Syntax *node)
{
    return node ? named_from(node->first) : NULL;
}

const Syntax *syntax_next(const Syntax *node)
{
    return node ? named_from(node->next) : NULL;
}

const Syntax *syntax_last(const Syntax *node)
{
    const Syntax *last = NULL;
    EACH_CHILD(child, node)
        last = child;
    return last;
}
