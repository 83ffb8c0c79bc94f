/* What the code makes sure of before it uses a key: its length, and what its text can be. */
#include "base/words.h"
#include "trace/reading.h"

enum { TEST_DEPTH = 4 };

static bool is_part_of(const Value *part, const Value *text)
{
    for (uint32_t i = 0; text->kind == V_TEXT && i < text->count; i++)
        if (text->kids[i]->id == part->id)
            return true;
    return text->id == part->id;
}

static bool measures(const Value *side, const Value *cut, int depth)
{
    if (side->kind == V_LENGTH)
        return is_part_of(side->kids[0], cut->kids[0]) || side->kids[0]->id == cut->kids[1]->id ||
               is_part_of(cut, side->kids[0]);
    for (uint32_t i = 0; i < side->count && depth && (side->kind == V_OPERATION || side->kind == V_CHOICE);
         i++)
        if (measures(side->kids[i], cut, depth - 1))
            return true;
    return false;
}

bool is_cut_checked(Machine *m, const Value *cut)
{
    EACH(test, m->measured)
        if (measures(*test, cut, TEST_DEPTH))
            return true;
    return false;
}

/* Any two bare values have one shape. */
static bool is_spelled_like(Machine *m, Value *text, Value *key)
{
    Template parts = spell(m, key).parts;
    return parts.count > 1 ? template_shape(spell(m, text).parts) == template_shape(parts)
                           : bare(text)->id == bare(key)->id;
}

uint32_t length_guard_of(Machine *m, Value *key)
{
    uint32_t longest = 0;
    for (const Guard *guard = m->guards; guard; guard = guard->outer) {
        const Value *test = guard->test;
        if (test->kind != V_OPERATION || test->op != OP_LESS)
            continue;
        /* `limit < length` does not hold, or `length < limit` does. */
        Value *length = test->kids[guard->holds ? 0 : 1];
        const Value *limit = test->kids[guard->holds ? 1 : 0];
        if (length->kind == V_LENGTH && limit->kind == V_NUMBER && limit->number > 1 && limit->number < 1e6 &&
            is_spelled_like(m, length->kids[0], key))
            longest = (uint32_t)limit->number - guard->holds;
    }
    return longest;
}

static bool holds_value(const Value *whole, const Value *value, int depth)
{
    for (uint32_t i = 0; i < whole->count && depth && whole->id != value->id; i++)
        if (holds_value(whole->kids[i], value, depth - 1))
            return true;
    return whole->id == value->id;
}

static bool equals_constant(const Value *test, const Value *text)
{
    return test->kind == V_OPERATION && test->op == OP_EQUAL && test->kids[0]->id == text->id &&
           test->kids[1]->kind == V_STRING && *test->kids[1]->name;
}

/* As in `sort == "new" or sort == "top"`. */
static bool is_among_constants(const Value *choice, const Value *text)
{
    return equals_constant(choice->kids[0], text) && choice->kids[1]->kind == V_BOOL;
}

static bool vets(const Value *test, const Value *text, int depth)
{
    if (test->kind == V_LOSSY && test->name == SYM("in"))
        return test->kids[0]->id == text->id && !(test->kids[1]->flags & HAS_INPUT);
    if (test->kind == V_CHOICE && is_among_constants(test, text))
        return true;
    if ((test->kind == V_CALL || test->kind == V_LOSSY) && test->name)
        return name_has_word(test->name, "match matches fullmatch test valid validate ctype numeric isalnum "
                                         "isalpha isdigit isdecimal isidentifier includes array") &&
               holds_value(test, text, 2);
    for (uint32_t i = 0; i < test->count && depth && (test->kind == V_OPERATION || test->kind == V_CHOICE);
         i++)
        if (vets(test->kids[i], text, depth - 1))
            return true;
    return false;
}

bool is_vetted(Machine *m, const Value *text)
{
    for (const Guard *guard = m->guards; guard; guard = guard->outer) {
        if ((guard->holds && equals_constant(guard->test, text)) || vets(guard->test, text, TEST_DEPTH))
            return true;
    }
    return false;
}

static bool cuts(const Value *value)
{
    if (value->kind == V_TEXT)
        return value->kids[value->count - 1]->kind == V_CUT;
    return value->kind == V_SLICE || value->kind == V_CUT || value->kind == V_LENGTH ||
           (value->kind == V_FORMAT && value->limit);
}

static bool uses_whole(const Value *value, const Value *text, int *budget)
{
    if (value->id == text->id)
        return true;
    if (!value->count || cuts(value) || value->kind == V_HIT || --*budget < 0)
        return false;
    for (uint32_t i = value->kind == V_CHOICE; i < value->count; i++)
        if (uses_whole(value->kids[i], text, budget))
            return true;
    return false;
}

bool loses_input(Machine *m, const Event *write)
{
    Spelled key = spell(m, write->key);
    return key.cuts_one_part && uses_whole(write->value, key.cut_text, &(int){SEARCH_BUDGET}) &&
           !uses_whole(write->key, key.cut_text, &(int){SEARCH_BUDGET});
}
