/* A digest that the project has written out itself. Its arithmetic says nothing that its name does not. */
#include "base/words.h"
#include "trace/machine.h"

typedef struct {
    bool loops, mixes, reads_characters, cuts_to_32_bits;
} Habits;

static void find_habits(const Node *node, Habits *habits)
{
    enum { LEAST_MAGIC = 1 << 24 };
    if (!node)
        return;
    bool computes = node->kind == N_BINARY || node->kind == N_ASSIGN;
    habits->loops |= node->kind == N_LOOP || node->kind == N_EACH;
    habits->mixes |=
        (node->kind == N_NUMBER && node->number >= LEAST_MAGIC) || (computes && node->op == OP_BIT_XOR);
    habits->reads_characters |= node->kind == N_FIELD && node->name == SYM("charCodeAt");
    habits->cuts_to_32_bits |= computes && node->op >= OP_SHIFT_LEFT && node->op <= OP_BIT_XOR;
    for (uint32_t i = 0; i < node->count; i++)
        find_habits(node->kids[i], habits);
}

static Value *digest_of_first(Machine *m, const Function *function, const Call *call, double bits)
{
    return numbered(VALUE(m, V_DIGEST, function->name, frozen(m, argument(m, call, 0))), bits);
}

static Value *instead(Machine *m, Value *old, void *context)
{
    (void)m;
    (void)old;
    return context;
}

Value *call_own_digest(Machine *m, const Function *function, const Node *body, const Call *call)
{
    enum { JS_BITS = 32, C_ARGUMENTS = 3 };
    if (!function->name || !call->arguments.count ||
        !(names(m, function->name, NAMES_DIGEST) || name_has_word(function->name, "fnv djb murmur")))
        return NULL;
    Habits habits = {0};
    find_habits(body, &habits);
    if (habits.loops && habits.reads_characters && habits.cuts_to_32_bits && call->arguments.count == 1 &&
        !name_has_word(function->name, "53 64 128"))
        return digest_of_first(m, function, call, JS_BITS);
    /* As in `md5(data, length, sum)`. */
    const Argument *last = &call->arguments.items[call->arguments.count - 1];
    if (m->language != LANG_C || !habits.loops || !habits.mixes || call->arguments.count != C_ARGUMENTS ||
        !last->node || !(last->node->flags & NF_WRITABLE))
        return NULL;
    replace_contents(m, argument_place(m, last->node, last->value), instead,
                     digest_of_first(m, function, call, 0));
    return unknown_value(m);
}
