/* The primitives that say where a value comes from. */
#include <string.h>

#include "base/hash.h"
#include "base/words.h"
#include "trace/primitives.h"

/* Of several settings files, the one that production uses names a real server. */
static int settings_rank(SourceFile *file)
{
    Text text = source_text(file);
    bool names_server = strstr(text.data, "edis") || strstr(text.data, "emcache");
    bool is_for_tests = name_has_word(file->path, "test tests testing local dev development example");
    return (file->skip ? 0 : 8) + (names_server ? 4 : 0) + (is_for_tests ? 0 : 2) +
           name_has_word(file->path, "settings config conf");
}

static Value *find_in_project(Machine *m, Sym name, Sym outside)
{
    enum { MOST_FILES = 12, BEST_RANK = 15 };
    FileList files = program_defining(m->program, m->language, name);
    for (int rank = BEST_RANK; rank >= 0 && files.count <= MOST_FILES; rank--)
        EACH(file, files) {
            if ((outside && strstr((*file)->path, outside)) || settings_rank(*file) != rank)
                continue;
            if (m->language == LANG_PHP && strstr(source_text(*file).data, "\nnamespace "))
                continue;
            Value *value = unit_global(m, program_unit(m->program, *file), name);
            if (value)
                return value;
        }
    return null_value(m);
}

Value *primitive_project(Machine *m, Call *call)
{
    Sym name = text_argument(m, call, 0);
    Value *outside = named_argument(call, SYM("outside"));
    uint64_t key = hash_mix(KEY_OF(name), 3) | 1;
    Value *value = map_find(&m->memo, key);
    if (!value) {
        value = find_in_project(m, name, outside ? constant_text(outside) : NULL);
        *map_slot(m->arena, &m->memo, key) = value;
    }
    return value;
}

Value *primitive_import(Machine *m, Call *call)
{
    Sym path = text_argument(m, call, 0);
    const char *dot = m->language == LANG_PYTHON ? strrchr(path, '.') : NULL;
    if (!*path || has_row(m, path))
        return *path ? external(m, path) : VALUE(m, V_OPAQUE, NULL, ARG(0));
    Value *module = import_module(m, m->frame->unit->file, dot ? sym_n(path, (size_t)(dot - path)) : path);
    return dot ? force(m, member(m, module, sym(dot + 1))) : module;
}

Value *primitive_instance(Machine *m, Call *call)
{
    Value *class_ = ARG(0);
    Value *instance = instance_of(
        m,
        input_new(m, meaning(m, value_leaf(class_)).tenant ? FROM_AMBIENT : FROM_SETTING, value_leaf(class_)),
        class_);
    return instance;
}

Value *primitive_setting(Machine *m, Call *call)
{
    Sym name = text_argument(m, call, 0);
    return *name ? input_new(m, FROM_SETTING, name) : VALUE(m, V_OPAQUE, NULL, ARG(0));
}

Value *primitive_environment(Machine *m, Call *call)
{
    Sym name = text_argument(m, call, 0);
    /* CGI hands a request over in the environment. */
    if (name == SYM("QUERY_STRING") || name == SYM("REQUEST_URI") || name == SYM("PATH_INFO") ||
        !strncmp(name, "HTTP_", 5))
        return flagged(symbolic_field(m, request_input(m), name), IS_OUTSIDE);
    return flagged(input_new(m, FROM_SETTING, *name ? name : SYM("environment")), IS_OUTSIDE);
}

Value *primitive_request(Machine *m, Call *call)
{
    (void)call;
    return request_input(m);
}

Value *primitive_ambient(Machine *m, Call *call)
{
    return input_new(m, FROM_AMBIENT, text_argument(m, call, 0));
}

static Sym slot_name(Value *slot)
{
    Sym name = slot->label              ? slot->label
               : slot->kind == V_STRING ? slot->name
               : *type_name(slot)       ? type_name(slot)
                                        : value_leaf(slot);
    return *name ? name : SYM("context");
}

static Cell *slot_cell(Machine *m, Value *slot)
{
    void **cell = map_slot(m->arena, &m->slots, KEY_OF(slot_name(slot)));
    return *cell ? *cell : (*cell = cell_new(m, absent_value(m)));
}

Value *primitive_stash(Machine *m, Call *call)
{
    cell_set(m, slot_cell(m, ARG(0)), ARG(1));
    return unknown_value(m);
}

static Cell *output_cell(const Machine *m)
{
    Cell *output = map_find(&m->slots, KEY_OF(SYM("<output>")));
    return output && !is_absent(output->value) ? output : NULL;
}

void add_to_output(Machine *m, Value *text)
{
    Cell *output = output_cell(m);
    if (output)
        cell_set(m, output, VALUE(m, V_OPAQUE, NULL, output->value, text));
}

Value *primitive_print(Machine *m, Call *call)
{
    EACH(each, call->arguments) {
        serve(m, each->value);
        add_to_output(m, each->value);
    }
    const Cell *output = output_cell(m);
    return output ? output->value : unknown_value(m);
}

Value *primitive_stashed(Machine *m, Call *call)
{
    Value *state = flagged(input_new(m, FROM_AMBIENT, slot_name(ARG(0))), IS_SLOT);
    if (ARG(0)->kind == V_LAZY)
        PUSH(m->arena, m->receivers, ARG(0));
    return or_default(m, refined(m, slot_cell(m, ARG(0))->value), state);
}

Value *primitive_unstable(Machine *m, Call *call)
{
    Sym why = text_argument(m, call, 0);
    ValueList operands = positional_from(m, call, 1);
    Value *value = unique(m, value_new(m, V_OPAQUE, why, operands.count, operands.items));
    value->label = why == SYM("process") && operands.count ? sym_printf("hash(%s)", value_name(value)) : why;
    return flagged(value, why == SYM("clock") ? HAS_CLOCK : why == SYM("random") ? HAS_RANDOM : HAS_PROCESS);
}

Value *primitive_opaque(Machine *m, Call *call)
{
    ValueList operands = positional_from(m, call, 0);
    return operands.count ? unique(m, value_new(m, V_OPAQUE, NULL, operands.count, operands.items))
                          : unknown_value(m);
}

Value *primitive_absorb(Machine *m, Call *call)
{
    ValueList more = positional_from(m, call, 1);
    replace_contents(m, place_argument(m, call, 0), touched,
                     value_new(m, V_OPAQUE, NULL, more.count, more.items));
    return null_value(m);
}

Value *primitive_error_of(Machine *m, Call *call)
{
    return VALUE(m, V_ERROR, NULL, ARG(0));
}

static Value *tested(Machine *m, Value *value, Sym name)
{
    value = refined(m, value);
    if (value->kind == V_CHOICE && value->arms <= MAX_ARMS)
        return test_of(m, choice_of(m, value->kids[0], tested(m, value->kids[1], name),
                                    tested(m, value->kids[2], name)));
    return is_symbolic(value) || value->class_ ? VALUE(m, V_LOSSY, name, value) : bool_value(m, false);
}

Value *primitive_failed(Machine *m, Call *call)
{
    return tested(m, ARG(0), SYM("<failed>"));
}

Value *primitive_missing(Machine *m, Call *call)
{
    return tested(m, ARG(0), SYM("<missing>"));
}
