#include "cli/generate.h"

#include <string.h>

#include "base/json_write.h"
#include "cli/commands.h"
#include "cli/output.h"

static void generate_schema(Buffer *out, Arena *arena)
{
    json_finish(out, config_schema(rule_names(arena)), true);
    buffer_putc(out, '\n');
}

ExitStatus run_generate(Invocation *invocation, Error *error)
{
    static const struct {
        const char *name;
        Generator *generate;
    } KINDS[] = {{"man", generate_man},
                 {"bash", generate_bash},
                 {"zsh", generate_zsh},
                 {"fish", generate_fish},
                 {"schema", generate_schema}};
    const char *wanted = invocation->operands.items[0];
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        if (strcmp(KINDS[i].name, wanted) != 0)
            continue;
        Buffer text = {0};
        KINDS[i].generate(&text, invocation->arena);
        return output_finish(&text, error);
    }
    fail(error, "`%s` is not one of %s", wanted, invocation->command->operands);
    return EXIT_MISUSE;
}
