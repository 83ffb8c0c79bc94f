/* --help, from the tables of commands and options. */
#include "cli/interface.h"

enum { TERM_WIDTH = 26 };

static void print_row(Buffer *out, const char *term, const char *text)
{
    size_t before = out->length;
    buffer_printf(out, "  %-*s", TERM_WIDTH, term);
    if (out->length - before > TERM_WIDTH + 2)
        buffer_printf(out, "\n  %*s", TERM_WIDTH, "");
    buffer_printf(out, " %s\n", text);
}

const char *option_help(Arena *arena, const Option *option)
{
    Buffer help = {0};
    buffer_puts(&help, option->help);
    for (size_t i = 0; i < FORMAT_COUNT && option->completion == COMPLETE_FORMAT; i++)
        buffer_printf(&help, "%s%s", i ? ", " : ": ", FORMATS[i].name);
    return buffer_finish(&help, arena);
}

static void print_option(Buffer *out, Arena *arena, const Option *option)
{
    const char *letter = option->letter ? arena_printf(arena, "-%c,", option->letter) : "";
    print_row(
        out,
        arena_printf(arena, "%3s --%s %s", letter, option->name, option->argument ? option->argument : ""),
        option_help(arena, option));
}

static void print_commands(Buffer *out, Arena *arena)
{
    buffer_puts(out, "keylint finds bad Redis and memcached cache keys.\n\n"
                     "Usage: " USAGE "\n\nCommands:\n");
    for (const Command *command = COMMANDS; command < COMMANDS + COMMAND_COUNT; command++)
        if (command->summary)
            print_row(out, arena_printf(arena, "%s %s", command->name, command->operands), command->summary);
    buffer_printf(out, "\nOptions of `%s` (for another's, run `keylint COMMAND --help`):\n",
                  COMMANDS[0].name);
}

void help_print(Buffer *out, const Invocation *invocation)
{
    const Command *command = invocation->command;
    if (invocation->command_named && command->summary)
        buffer_printf(out, "%s.\n\nUsage: keylint %s [OPTIONS] %s%s\n\nOptions:\n", command->summary,
                      command->name, command->operands,
                      command->takes & TAKES_PROJECT ? " [-- COMPILER_FLAGS]" : "");
    else
        print_commands(out, invocation->arena);
    for (size_t i = 0; i < OPTION_COUNT; i++)
        if (command_takes(command, &OPTIONS[i]))
            print_option(out, invocation->arena, &OPTIONS[i]);
    buffer_puts(out, "\nExit status:\n");
    for (size_t status = 0; status < COUNT_OF(EXIT_MEANINGS); status++)
        buffer_printf(out, "  %zu  %s\n", status, EXIT_MEANINGS[status]);
}
