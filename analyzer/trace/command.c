/* Reads a Redis command from its words: which are keys, the value and the expiry. */
#include <string.h>

#include "base/words.h"
#include "trace/primitives.h"

typedef struct {
    ValueList words;
    const RedisCommand *command;
    bool is_open; /* there may be more words than these */
} Words;

static bool is_stored_whole(const Words *w)
{
    const RedisCommand *command = w->command;
    return command && command->holds == HOLDS_VALUE && command->key_step == 1 &&
           (int)w->words.count == command->value;
}

static void add_word(Machine *m, Words *w, Value *word, int depth)
{
    Value *inside = contents(m, word);
    bool is_options = inside->kind == V_MAP && !word->class_ && !word->row_kind &&
                      !(inside->flags & IS_UPDATED) && m->language != LANG_C;
    if (word->kind == V_FUNCTION || word->kind == V_TOUCH || is_absent(word) || !depth)
        return;
    if (is_stored_whole(w) && is_plain_item(word) && word->kind != V_PAIR && w->words.count) {
        PUSH(m->arena, w->words, word);
    } else if (word->kind == V_SPREAD) {
        w->is_open = true;
        PUSH(m->arena, w->words, symbolic_item(m, V_ELEMENT, frozen(m, word->kids[0]), NULL));
    } else if (word->kind == V_REPEAT || !is_plain_item(word)) {
        add_word(m, w, word->kids[word->kind == V_REPEAT ? 0 : is_absent(word->kids[1]) ? 2 : 1], depth - 1);
    } else if (word->kind == V_PAIR) {
        bool is_off = word->kids[1]->kind <= V_BOOL && word->kids[1]->number == 0;
        if (word->kids[0]->kind != V_NUMBER && !is_off)
            add_word(m, w, word->kids[0], depth - 1);
        if (!is_off)
            PUSH(m->arena, w->words, word->kids[1]);
    } else if (inside->kind == V_LIST || is_options ||
               (inside->kind == V_CHOICE && contents(m, inside->kids[1])->kind == V_LIST)) {
        ValueList items = {0};
        (is_options ? add_entries : add_items)(m, &items, inside);
        EACH(item, items)
            add_word(m, w, *item, depth - 1);
    } else {
        PUSH(m->arena, w->words, word);
    }
    if (w->words.count == 1 && !w->command && constant_text(frozen(m, w->words.items[0])))
        w->command = apis_command(m->apis, constant_text(frozen(m, w->words.items[0])));
}

static Value *word_at(const Words *w, int position)
{
    return position > 0 && position < (int)w->words.count ? w->words.items[position] : NULL;
}

static int find_word(Machine *m, const Words *w, int from, const char *list)
{
    for (int i = from; i < (int)w->words.count; i++) {
        Sym text = constant_text(frozen(m, w->words.items[i]));
        if (text && word_in((Word){text, sym_length(text)}, list))
            return i;
    }
    return 0;
}

static Value *seconds_in(Machine *m, Value *word, int divisor)
{
    if (!word)
        return NULL;
    word = frozen(m, word);
    if (word->kind == V_STRING)
        word = number_value(m, strtod(word->name, NULL));
    return divisor > 1 ? apply_operator(m, OP_DIVIDE, word, number_value(m, divisor)) : word;
}

static Value *expiry(Machine *m, const Words *w)
{
    const RedisCommand *command = w->command;
    if (command->ttl)
        return seconds_in(m, word_at(w, command->ttl), command->ttl_divisor);
    if (command->access != ACCESS_WRITE)
        return NULL;
    int first = command->ttl_options ? MAX(command->value, command->first_key) + 1 : (int)w->words.count;
    int seconds = find_word(m, w, first, "ex");
    int milliseconds = find_word(m, w, first, "px");
    if (seconds || milliseconds)
        return seconds_in(m, word_at(w, (seconds ? seconds : milliseconds) + 1), seconds ? 1 : 1000);
    for (int i = first; i < (int)w->words.count; i++)
        if (!is_constant(frozen(m, w->words.items[i])))
            return NULL;
    return w->is_open || find_word(m, w, first, "exat pxat keepttl") ? NULL : null_value(m);
}

/* Several named fields of a hash are one record, and a single field is a part of the key. */
static void read_hash(Machine *m, const Words *w, Event *event)
{
    const RedisCommand *command = w->command;
    int step = command->field_step ? command->field_step : (int)w->words.count;
    Value *first = word_at(w, command->field);
    bool has_several = word_at(w, command->field + step) != NULL;
    bool lacks_value = command->value && !word_at(w, command->value);
    if (first && !lacks_value && !(has_several && is_constant(first))) {
        event->field = first;
        return;
    }
    ValueList pairs = {0};
    for (int i = command->field; command->value && word_at(w, i); i += step)
        PUSH(m->arena, pairs,
             word_at(w, i + 1) ? VALUE(m, V_PAIR, NULL, frozen(m, word_at(w, i)), word_at(w, i + 1))
                               : VALUE(m, V_SPREAD, NULL, word_at(w, i)));
    event->value = pairs.count ? map_of(m, pairs) : NULL;
}

static ValueList counted_keys(Machine *m, const Words *w)
{
    const RedisCommand *command = w->command;
    ValueList keys = {0};
    int first = 0;
    int count = 0;
    if (command->key_count_at && word_at(w, command->key_count_at)) {
        Value *number = seconds_in(m, word_at(w, command->key_count_at), 1);
        first = command->key_count_at + 1;
        count = number->kind == V_NUMBER ? (int)MAX(0, MIN(number->number, w->words.count)) : 1;
    } else if (command->keyword) {
        first = find_word(m, w, 1, command->keyword == SYM("MATCH") ? "match" : "streams") + 1;
        count = first == 1                       ? 0
                : command->access == ACCESS_SCAN ? 1
                                                 : MAX(1, ((int)w->words.count - first) / 2);
    }
    for (int i = first; i < first + count && word_at(w, i); i++)
        PUSH(m->arena, keys, word_at(w, i));
    return keys;
}

static Value *run_known(Machine *m, const Call *call, const Words *w, Event event)
{
    const RedisCommand *command = w->command;
    Value *ttl = named_argument(call, SYM("ttl"));
    event.access = command->access;
    event.holds = command->holds;
    event.command = command->name;
    event.ttl = ttl ? ttl : expiry(m, w);
    event.value = word_at(w, command->value);
    event.if_absent = command->name == SYM("SETNX") || (command->ttl_options && find_word(m, w, 3, "nx"));
    if (command->name == SYM("SELECT") && word_at(w, 1))
        scope_client(m, word_at(w, 1));
    if (command->access == ACCESS_NONE)
        return unknown_value(m);
    if (command->access == ACCESS_FLUSH)
        return emit_flush(m, call, event);
    ValueList keys = counted_keys(m, w);
    if (command->access == ACCESS_SCAN) {
        Value *pattern = keys.count ? keys.items[0] : word_at(w, command->first_key);
        bool lists_keys = command->name == SYM("SCAN") || command->name == SYM("KEYS");
        if (!lists_keys)
            return word_at(w, 1) ? emit(m, call, event, word_at(w, 1)) : unknown_value(m);
        return emit_scan(m, call, event, pattern ? pattern : string_value(m, SYM("*")));
    }
    if (command->field)
        read_hash(m, w, &event);
    Value *result = unknown_value(m);
    int last = command->last_key < 0 ? (int)w->words.count + command->last_key : command->last_key;
    for (int i = command->first_key; word_at(w, i) && i <= MAX(last, command->first_key);
         i += MAX(command->key_step, 1)) {
        if (command->key_step > 1)
            event.value = word_at(w, i + 1);
        result = emit(m, call, event, word_at(w, i));
    }
    return keys.count ? emit(m, call, event, list_of(m, keys)) : result;
}

typedef struct {
    const Call *call;
    ValueList arguments;
    int forks;
} Running;

static Value *run_words(Machine *m, Running running);

static Value *run_with_first(Machine *m, Value *first, void *context)
{
    Running running = *(Running *)context;
    ValueList arguments = {0};
    PUSH(m->arena, arguments, first);
    for (uint32_t i = 1; i < running.arguments.count; i++)
        PUSH(m->arena, arguments, running.arguments.items[i]);
    return run_words(m, (Running){running.call, arguments, running.forks + 1});
}

static Value *run_words(Machine *m, Running running)
{
    enum { DEEPEST_LIST = 8, MOST_FORKS = 3 };
    if (!running.arguments.count)
        return unknown_value(m);
    Value *first = running.arguments.items[0];
    if (refined(m, first)->kind == V_CHOICE && running.forks < MOST_FORKS)
        return each_arm(m, first, run_with_first, &running);
    Words w = {0};
    EACH(each, running.arguments)
        add_word(m, &w, *each, DEEPEST_LIST);
    if (!w.words.count)
        return unknown_value(m);
    Value *verb = frozen(m, refined(m, w.words.items[0]));
    if (verb->kind == V_CHOICE && running.forks < MOST_FORKS)
        return each_arm(m, verb, run_with_first, &(Running){running.call, w.words, running.forks});
    Event event = {.format_built =
                       first->kind == V_OBJECT && (first->flags & IS_BUILT) ? first->at : (Location){0}};
    if (w.command)
        return run_known(m, running.call, &w, event);
    if (is_constant(verb) && (w.words.count < 2 || !strchr(constant_text(verb), '.')))
        return unknown_value(m);
    event.access = ACCESS_OTHER;
    event.command = constant_text(verb);
    event.verb = is_constant(verb) ? NULL : verb;
    return emit(m, running.call, event, w.words.items[w.words.count > 1]);
}

Value *primitive_command(Machine *m, Call *call)
{
    return run_words(m, (Running){call, positional_from(m, call, 0), 0});
}

static Value *hiredis_words(Machine *m, Value *format, void *context)
{
    Location built = {0};
    Value *words = object_new(m, list_of(m, format_words(m, format, context, &built)));
    if (built.file)
        flagged(words, IS_BUILT)->at = built;
    return words;
}

Value *primitive_hiredis(Machine *m, Call *call)
{
    return each_spelling(m, ARG(0), hiredis_words, ARG(1));
}

typedef struct {
    ValueList line, words;
    Value *commands;
} Framing;

static void end_command(Machine *m, Framing *frame)
{
    if (!frame->words.count)
        return;
    Value *words = object_new(m, list_of(m, frame->words));
    frame->commands = frame->commands ? choice_of(m, unknown_value(m), frame->commands, words) : words;
    frame->words = (ValueList){0};
}

static void end_line(Machine *m, Framing *frame)
{
    const Value *first = frame->line.count ? frame->line.items[0] : NULL;
    char marker = first && first->kind == V_STRING ? *first->name : 0;
    if (marker == '*')
        end_command(m, frame);
    else if (first && marker != '$')
        PUSH(m->arena, frame->words, text_of(m, frame->line.count, frame->line.items));
    frame->line = (ValueList){0};
}

static Value *frame_words(Machine *m, Value *text, void *context)
{
    Framing frame = {0};
    (void)context;
    ValueList parts = text_parts(m, text);
    EACH(part, parts) {
        const char *at = (*part)->kind == V_STRING ? (*part)->name : NULL;
        if (!at && (*part)->kind != V_CUT && (*part)->kind != V_REPEAT)
            PUSH(m->arena, frame.line, *part);
        while (at && *at) {
            size_t length = strcspn(at, "\r\n");
            if (length)
                PUSH(m->arena, frame.line, string_value(m, sym_n(at, length)));
            if (at[length])
                end_line(m, &frame);
            at += length + strspn(at + length, "\r\n");
        }
    }
    end_line(m, &frame);
    end_command(m, &frame);
    return frame.commands ? frame.commands : object_new(m, list_of(m, (ValueList){0}));
}

Value *primitive_resp(Machine *m, Call *call)
{
    return each_spelling(m, ARG(0), frame_words, NULL);
}

Value *run_unnamed_command(Machine *m, Value *verb, Call *call)
{
    /* The row for `<command>` hands its `method` on to command(). */
    const Row *row = apis_member(m->apis, call->receiver->row_kind, ROW_CALL, SYM("HSTRLEN"));
    call->computed_name = verb;
    return row ? call_row(m, row, call->receiver, call) : unknown_value(m);
}
