/* An object that is put into text goes through its class's own method for that, where it has one. */
#include "trace/machine.h"

static Sym text_method(Language language)
{
    switch (language) {
    case LANG_PYTHON:
        return SYM("__str__");
    case LANG_PHP:
        return SYM("__toString");
    case LANG_GO:
        return SYM("String");
    case LANG_JS:
        return SYM("toString");
    default:
        return NULL;
    }
}

Sym text_method_of(Machine *m, const Value *value)
{
    bool is_of_project = value->class_ && value->class_->kind != V_EXTERNAL && !value->row_kind;
    /* A tenant or an id stands for itself, however it is printed. */
    if (!is_of_project || value->tenant || names(m, type_name(value), NAMES_ID))
        return NULL;
    return text_method(m->language);
}

Value *printed(Machine *m, Value *value)
{
    Sym name = text_method_of(m, value);
    if (!name || !map_find(m->demanded, KEY_OF(name)))
        return value;
    Class *class_ = class_of(m, value, true);
    const Function *method = class_ ? class_find(m, class_, name, false).method : NULL;
    if (!method || (method->flags & FN_ABSTRACT))
        return value;
    Value *text = call_function(m, method, value, &(Call){.name = name, .receiver = value});
    return text->kind == V_TEXT ? text : value;
}
