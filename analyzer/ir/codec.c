/* A stream is a sequence of variable-length numbers and counted bytes. Symbols, types, functions and classes
 * are written in full where they are first met, and by their rank after that. Each body of a unit's
 * `functions` is a stream of its own, so that it can be skipped until it is needed. */
#include "ir/codec.h"

#include <string.h>

#include "base/map.h"

/* What stands for a shared object: nothing, the object in full, or FIRST_RANK plus its rank. */
enum { ABSENT, IN_FULL, FIRST_RANK };
/* A node's first number is its kind plus one, above these bits. */
enum { HAS_NAME = 1, HAS_TYPE = 2, HAS_DETAILS = 4, KIND_SHIFT = 3 };
/* A level of syntax can become a few nodes. */
enum { MAX_DEPTH = MAX_NESTING * 4 };
enum { DIGIT_BITS = 7, MORE_DIGITS = 1 << DIGIT_BITS };

typedef struct {
    Buffer *out;
    Arena arena;
    Map symbols, types, functions, classes;
    const Unit *unit; /* NULL in a body's stream */
    uint32_t offset;  /* the start of the last span */
} Writer;

static void put_number(Writer *writer, uint64_t number)
{
    uint8_t digits[10];
    size_t length = 0;
    for (; number >= MORE_DIGITS; number >>= DIGIT_BITS)
        digits[length++] = (uint8_t)(number | MORE_DIGITS);
    digits[length++] = (uint8_t)number;
    buffer_append(writer->out, digits, length);
}

static void put_signed(Writer *writer, int64_t number)
{
    put_number(writer, number < 0 ? ~((uint64_t)number << 1) : (uint64_t)number << 1);
}

static void put_bytes(Writer *writer, const void *bytes, size_t size)
{
    put_number(writer, size);
    buffer_append(writer->out, bytes, size);
}

static void put_span(Writer *writer, Span span)
{
    put_signed(writer, (int64_t)span.start - writer->offset);
    put_number(writer, span.end - span.start);
    writer->offset = span.start;
}

static void give_rank(Writer *writer, Map *table, const void *object)
{
    uint32_t *rank = NEW(&writer->arena, uint32_t);
    *rank = table->count;
    *map_slot(&writer->arena, table, KEY_OF(object)) = rank;
}

/* True when the object must follow in full. */
static bool put_shared(Writer *writer, Map *table, const void *object)
{
    const uint32_t *rank = object ? map_find(table, KEY_OF(object)) : NULL;
    if (!object || rank) {
        put_number(writer, rank ? FIRST_RANK + *rank : ABSENT);
        return false;
    }
    give_rank(writer, table, object);
    put_number(writer, IN_FULL);
    return true;
}

static void put_symbol(Writer *writer, Sym symbol)
{
    if (put_shared(writer, &writer->symbols, symbol))
        put_bytes(writer, symbol, sym_length(symbol));
}

static void put_file(Writer *writer, const SourceFile *file)
{
    put_symbol(writer, writer->unit && file && file != writer->unit->file ? file->path : NULL);
}

static void put_node(Writer *writer, const Node *node);
static void put_function(Writer *writer, const Function *function);

static void put_nodes(Writer *writer, Node *const *nodes, uint32_t count)
{
    put_number(writer, count);
    for (uint32_t i = 0; i < count; i++)
        put_node(writer, nodes[i]);
}

static void put_functions(Writer *writer, FunctionList functions)
{
    put_number(writer, functions.count);
    EACH(function, functions)
        put_function(writer, *function);
}

static void put_type(Writer *writer, const Type *type)
{
    if (!put_shared(writer, &writer->types, type))
        return;
    put_number(writer, type->kind);
    put_number(writer, type->flags);
    put_number(writer, type->bits);
    put_number(writer, type->length);
    put_symbol(writer, type->name);
    put_node(writer, type->reference);
    put_type(writer, type->element);
}

static void put_class(Writer *writer, const Class *class_)
{
    if (!put_shared(writer, &writer->classes, class_))
        return;
    put_symbol(writer, class_->name);
    put_symbol(writer, class_->qualified);
    put_file(writer, class_->file);
    put_span(writer, class_->span);
    put_number(writer, class_->flags);
    put_nodes(writer, class_->bases.items, class_->bases.count);
    put_number(writer, class_->members.count);
    EACH(member, class_->members) {
        put_symbol(writer, member->name);
        put_type(writer, member->type);
        put_node(writer, member->initial);
        put_span(writer, member->span);
        put_number(writer, member->flags);
        put_symbol(writer, member->tag);
    }
    put_functions(writer, class_->methods);
}

static void put_problem(Writer *writer, const Function *function)
{
    put_number(writer, function->flags);
    put_symbol(writer, function->problem);
    put_span(writer, function->problem_span);
}

static void put_body(Writer *writer, const Function *function)
{
    bool apart = writer->unit && function->body && !function->parent && function != writer->unit->top;
    put_number(writer, apart);
    if (!apart) {
        put_node(writer, function->body);
        return;
    }
    Buffer body = {0};
    codec_encode_body(&body, function);
    put_bytes(writer, body.data, body.length);
    buffer_free(&body);
}

static void put_function(Writer *writer, const Function *function)
{
    if (!put_shared(writer, &writer->functions, function))
        return;
    put_symbol(writer, function->name);
    put_symbol(writer, function->qualified);
    put_symbol(writer, function->owner_name);
    put_file(writer, function->file);
    put_function(writer, function->parent);
    put_class(writer, function->owner);
    put_span(writer, function->span);
    put_span(writer, function->name_span);
    put_span(writer, function->body_span);
    put_number(writer, function->parameters.count);
    EACH(parameter, function->parameters) {
        put_symbol(writer, parameter->name);
        put_node(writer, parameter->pattern);
        put_node(writer, parameter->initial);
        put_type(writer, parameter->type);
        put_span(writer, parameter->span);
        put_number(writer, parameter->flags);
    }
    put_type(writer, function->result);
    put_nodes(writer, function->decorators.items, function->decorators.count);
    put_problem(writer, function);
    put_body(writer, function);
}

static void put_node(Writer *writer, const Node *node)
{
    if (!node) {
        put_number(writer, ABSENT);
        return;
    }
    bool details = node->op || node->flags;
    put_number(writer, (node->kind + 1U) << KIND_SHIFT | (node->name ? HAS_NAME : 0) |
                           (node->type ? HAS_TYPE : 0) | (details ? HAS_DETAILS : 0));
    put_span(writer, node->span);
    if (node->name)
        put_symbol(writer, node->name);
    if (node->type)
        put_type(writer, node->type);
    if (details) {
        put_number(writer, node->op);
        put_number(writer, node->flags);
    }
    if (node->kind == N_NUMBER || node->kind == N_BOOL)
        put_signed(writer, node->number);
    else if (node->kind == N_FUNCTION)
        put_function(writer, node->function);
    else if (node->kind == N_CLASS)
        put_class(writer, node->class_);
    else
        put_nodes(writer, node->kids, node->count);
}

void codec_encode_body(Buffer *out, const Function *function)
{
    Writer writer = {.out = out};
    give_rank(&writer, &writer.functions, function);
    if (function->owner)
        give_rank(&writer, &writer.classes, function->owner);
    put_problem(&writer, function);
    put_node(&writer, function->body);
    arena_free(&writer.arena);
}

void codec_encode_unit(Buffer *out, const Unit *unit)
{
    Writer writer = {.out = out, .unit = unit};
    put_symbol(&writer, unit->failure);
    put_function(&writer, unit->top);
    put_functions(&writer, unit->functions);
    put_number(&writer, unit->classes.count);
    EACH(class_, unit->classes)
        put_class(&writer, *class_);
    put_number(&writer, unit->gaps.count);
    EACH(gap, unit->gaps) {
        put_span(&writer, gap->span);
        put_symbol(&writer, gap->reason);
        put_number(&writer, gap->turned_off);
    }
    arena_free(&writer.arena);
}

typedef LIST(const void *) Table;

typedef struct {
    const uint8_t *next, *end;
    bool failed;
    Unit *unit;
    SourceFile *file; /* of whatever names no other */
    FileFinder *find; /* NULL in a body's stream */
    void *context;
    Arena scratch;
    Table symbols, types, functions, classes;
    uint32_t offset;
    unsigned depth;
    Table around; /* the functions and classes whose insides are being read */
} Reader;

typedef struct {
    Function function;
    const void *body;
    size_t body_size;
} StoredFunction;

/* For each kind, a bit for each kid that the tracer may take to be there. */
static const uint8_t required_kids[N_KIND_COUNT] = {
    [N_CONSTANT] = 1, [N_FIELD] = 1,   [N_INDEX] = 1,  [N_SLICE] = 1, [N_CALL] = 1,       [N_NAMED] = 1,
    [N_SPREAD] = 1,   [N_FORMAT] = 1,  [N_BINARY] = 3, [N_UNARY] = 1, [N_CHOICE] = 7,     [N_PAIR] = 2,
    [N_COLLECT] = 1,  [N_ADDRESS] = 1, [N_DEREF] = 1,  [N_CAST] = 1,  [N_ASSIGN] = 3,     [N_DECLARE] = 1,
    [N_IF] = 3,       [N_SWITCH] = 1,  [N_CASE] = 1,   [N_LOOP] = 2,  [N_IMPORT_ALL] = 1, [N_EACH] = 9,
    [N_TRY] = 1,      [N_CATCH] = 1,
};

static const bool required_name[N_KIND_COUNT] = {
    [N_STRING] = true, [N_NAME] = true,  [N_IMPORT] = true, [N_FIELD] = true,
    [N_NAMED] = true,  [N_OUTER] = true, [N_GOTO] = true,   [N_LABEL] = true,
};

/* After a failure every read gives zero, which ends each loop and recursion. */
static bool expect(Reader *reader, bool condition)
{
    if (!condition) {
        reader->failed = true;
        reader->next = reader->end;
    }
    return condition;
}

static uint64_t get_number(Reader *reader)
{
    uint64_t number = 0;
    for (unsigned shift = 0; expect(reader, reader->next < reader->end && shift < 64); shift += DIGIT_BITS) {
        uint8_t digit = *reader->next++;
        number |= (uint64_t)(digit & (MORE_DIGITS - 1)) << shift;
        if (digit < MORE_DIGITS)
            return number;
    }
    return 0;
}

static uint32_t get_at_most(Reader *reader, uint32_t limit)
{
    uint64_t number = get_number(reader);
    return expect(reader, number <= limit) ? (uint32_t)number : 0;
}

/* Each counted thing takes a byte at least, which bounds what a count can allocate. */
static uint32_t get_count(Reader *reader)
{
    uint32_t count = get_at_most(reader, UINT32_MAX);
    return expect(reader, count <= (size_t)(reader->end - reader->next)) ? count : 0;
}

static int64_t get_signed(Reader *reader)
{
    uint64_t number = get_number(reader);
    return (int64_t)(number & 1 ? ~(number >> 1) : number >> 1);
}

static const void *get_bytes(Reader *reader, size_t *size)
{
    *size = get_count(reader);
    reader->next += *size;
    return reader->next - *size;
}

static Span get_span(Reader *reader)
{
    reader->offset += (uint32_t)get_signed(reader);
    return (Span){reader->offset, reader->offset + get_at_most(reader, UINT32_MAX)};
}

/* True when the object follows in full. It then has the table's last rank, and the caller fills that in. */
static bool get_shared(Reader *reader, Table *table, const void **object)
{
    uint32_t code = get_at_most(reader, FIRST_RANK - 1 + table->count);
    *object = code >= FIRST_RANK ? table->items[code - FIRST_RANK] : NULL;
    if (code != IN_FULL || !expect(reader, reader->depth < MAX_DEPTH))
        return false;
    PUSH(&reader->scratch, *table, NULL);
    return true;
}

static Sym get_symbol(Reader *reader)
{
    const void *known;
    if (!get_shared(reader, &reader->symbols, &known))
        return known;
    size_t size;
    const char *text = get_bytes(reader, &size);
    return reader->symbols.items[reader->symbols.count - 1] = sym_n(text, size);
}

static SourceFile *get_file(Reader *reader)
{
    Sym path = get_symbol(reader);
    SourceFile *file = path && reader->find ? reader->find(reader->context, path) : reader->file;
    expect(reader, file || !path);
    return file;
}

/* A definition that held itself would send any walk of the IR round for ever. */
static bool expect_definition(Reader *reader, const void *definition)
{
    EACH(outer, reader->around)
        expect(reader, *outer != definition);
    return expect(reader, definition);
}

static Node *get_node(Reader *reader);
static Function *get_function(Reader *reader);

static NodeList get_nodes(Reader *reader)
{
    uint32_t count = get_count(reader);
    NodeList nodes = {count ? NEW_ARRAY(&reader->unit->arena, Node *, count) : NULL, count, count};
    for (uint32_t i = 0; i < count && !reader->failed; i++)
        nodes.items[i] = get_node(reader);
    return nodes;
}

static FunctionList get_functions(Reader *reader)
{
    FunctionList functions = {0};
    for (uint32_t left = get_count(reader); left && !reader->failed; left--) {
        Function *function = get_function(reader);
        if (expect_definition(reader, function))
            PUSH(&reader->unit->arena, functions, function);
    }
    return functions;
}

static const Type *get_type(Reader *reader)
{
    const void *known;
    if (!get_shared(reader, &reader->types, &known))
        return known;
    uint32_t rank = reader->types.count - 1;
    Type *type = NEW(&reader->unit->arena, Type);
    reader->depth++;
    type->kind = get_at_most(reader, T_FUNCTION);
    type->flags = (uint16_t)get_at_most(reader, UINT16_MAX);
    type->bits = (uint16_t)get_at_most(reader, UINT16_MAX);
    type->length = get_at_most(reader, UINT32_MAX);
    type->name = get_symbol(reader);
    type->reference = get_node(reader);
    type->element = get_type(reader);
    reader->depth--;
    /* Ranked only once whole, so that no type holds itself. */
    return reader->types.items[rank] = type;
}

static Class *get_class(Reader *reader)
{
    const void *known;
    if (!get_shared(reader, &reader->classes, &known))
        return (Class *)known;
    Class *class_ = NEW(&reader->unit->arena, Class);
    reader->classes.items[reader->classes.count - 1] = class_;
    reader->depth++;
    class_->unit = reader->unit;
    class_->name = get_symbol(reader);
    class_->qualified = get_symbol(reader);
    class_->file = get_file(reader);
    class_->span = get_span(reader);
    class_->flags = get_at_most(reader, UINT32_MAX);
    PUSH(&reader->scratch, reader->around, class_);
    class_->bases = get_nodes(reader);
    for (uint32_t left = get_count(reader); left && !reader->failed; left--) {
        Member member = {.name = get_symbol(reader)};
        member.type = get_type(reader);
        member.initial = get_node(reader);
        member.span = get_span(reader);
        member.flags = get_at_most(reader, UINT32_MAX);
        member.tag = get_symbol(reader);
        PUSH(&reader->unit->arena, class_->members, member);
    }
    class_->methods = get_functions(reader);
    reader->around.count--;
    reader->depth--;
    return class_;
}

static void get_problem(Reader *reader, Function *function)
{
    function->flags = get_at_most(reader, UINT32_MAX);
    function->problem = get_symbol(reader);
    function->problem_span = get_span(reader);
}

static void get_parameters(Reader *reader, Function *function)
{
    for (uint32_t left = get_count(reader); left && !reader->failed; left--) {
        Parameter parameter = {.name = get_symbol(reader)};
        parameter.pattern = get_node(reader);
        parameter.initial = get_node(reader);
        parameter.type = get_type(reader);
        parameter.span = get_span(reader);
        parameter.flags = get_at_most(reader, UINT32_MAX);
        PUSH(&reader->unit->arena, function->parameters, parameter);
    }
}

static void get_body(Reader *reader, StoredFunction *stored)
{
    if (!get_number(reader)) {
        stored->function.body = get_node(reader);
        return;
    }
    const void *bytes = get_bytes(reader, &stored->body_size);
    if (expect(reader, stored->body_size))
        stored->body = arena_copy(&reader->unit->arena, bytes, stored->body_size);
}

static Function *get_function(Reader *reader)
{
    const void *known;
    if (!get_shared(reader, &reader->functions, &known))
        return (Function *)known;
    StoredFunction *stored = NEW(&reader->unit->arena, StoredFunction);
    Function *function = &stored->function;
    reader->functions.items[reader->functions.count - 1] = function;
    reader->depth++;
    function->unit = reader->unit;
    function->name = get_symbol(reader);
    function->qualified = get_symbol(reader);
    function->owner_name = get_symbol(reader);
    function->file = get_file(reader);
    Function *parent = get_function(reader);
    const Function *above = parent;
    while (above && above != function)
        above = above->parent;
    function->parent = expect(reader, !above) ? parent : NULL;
    function->owner = get_class(reader);
    function->span = get_span(reader);
    function->name_span = get_span(reader);
    function->body_span = get_span(reader);
    PUSH(&reader->scratch, reader->around, function);
    get_parameters(reader, function);
    function->result = get_type(reader);
    function->decorators = get_nodes(reader);
    get_problem(reader, function);
    get_body(reader, stored);
    reader->around.count--;
    reader->depth--;
    return function;
}

static void get_operands(Reader *reader, Node *node)
{
    if (node->kind == N_NUMBER || node->kind == N_BOOL) {
        node->number = get_signed(reader);
    } else if (node->kind == N_FUNCTION) {
        node->function = get_function(reader);
        expect_definition(reader, node->function);
    } else if (node->kind == N_CLASS) {
        node->class_ = get_class(reader);
        expect_definition(reader, node->class_);
    } else {
        NodeList kids = get_nodes(reader);
        node->kids = kids.items;
        node->count = kids.count;
        for (uint32_t i = 0; required_kids[node->kind] >> i; i++)
            expect(reader, !(required_kids[node->kind] >> i & 1) || (i < kids.count && kids.items[i]));
    }
}

static Node *get_node(Reader *reader)
{
    uint32_t head = get_at_most(reader, ((N_KIND_COUNT + 1) << KIND_SHIFT) - 1);
    if (head >> KIND_SHIFT == ABSENT || !expect(reader, reader->depth < MAX_DEPTH))
        return NULL;
    Node *node = NEW(&reader->unit->arena, Node);
    reader->depth++;
    node->kind = (uint8_t)((head >> KIND_SHIFT) - 1);
    node->span = get_span(reader);
    node->name = head & HAS_NAME ? get_symbol(reader) : NULL;
    expect(reader, node->name || !required_name[node->kind]);
    node->type = head & HAS_TYPE ? get_type(reader) : NULL;
    if (head & HAS_DETAILS) {
        node->op = (uint8_t)get_at_most(reader, OP_COUNT - 1);
        node->flags = (uint16_t)get_at_most(reader, UINT16_MAX);
    }
    get_operands(reader, node);
    reader->depth--;
    return node;
}

static Reader open_reader(Unit *unit, SourceFile *file, const uint8_t *bytes, size_t size)
{
    return (Reader){.next = bytes, .end = size ? bytes + size : bytes, .unit = unit, .file = file};
}

/* True when the stream was sound, with nothing left over. */
static bool close_reader(Reader *reader)
{
    arena_free(&reader->scratch);
    return !reader->failed && reader->next == reader->end;
}

const Node *codec_decode_body(Function *function, const void *bytes, size_t size)
{
    Reader reader = open_reader(function->unit, function->file, bytes, size);
    PUSH(&reader.scratch, reader.functions, function);
    if (function->owner)
        PUSH(&reader.scratch, reader.classes, function->owner);
    PUSH(&reader.scratch, reader.around, function);
    PUSH(&reader.scratch, reader.around, function->owner);
    Function state = {0};
    get_problem(&reader, &state);
    const Node *body = get_node(&reader);
    if (!close_reader(&reader))
        return NULL;
    /* Other threads may be reading the flags, so write only what is news. */
    if (state.flags & FN_BROKEN && !(function->flags & FN_BROKEN)) {
        function->problem = state.problem;
        function->problem_span = state.problem_span;
        function->flags |= FN_BROKEN;
    }
    return body;
}

const Node *codec_stored_body(Function *function)
{
    const StoredFunction *stored = (const StoredFunction *)function;
    return stored->body ? codec_decode_body(function, stored->body, stored->body_size) : NULL;
}

Unit *codec_decode_unit(SourceFile *file, const void *bytes, size_t size, FileFinder *find, void *context)
{
    Unit *unit = unit_new(file);
    Reader reader = open_reader(unit, file, bytes, size);
    reader.find = find;
    reader.context = context;
    unit->failure = get_symbol(&reader);
    unit->top = get_function(&reader);
    expect(&reader, unit->top);
    unit->functions = get_functions(&reader);
    for (uint32_t left = get_count(&reader); left && !reader.failed; left--) {
        Class *class_ = get_class(&reader);
        if (expect(&reader, class_))
            PUSH(&unit->arena, unit->classes, class_);
    }
    for (uint32_t left = get_count(&reader); left && !reader.failed; left--) {
        Gap gap = {.span = get_span(&reader)};
        gap.reason = get_symbol(&reader);
        gap.turned_off = get_number(&reader);
        PUSH(&unit->arena, unit->gaps, gap);
    }
    if (close_reader(&reader))
        return unit;
    unit_free(unit);
    return NULL;
}
