/* Reads a command line by the tables of commands and options. */
#include <getopt.h>
#include <string.h>

#include "base/suggest.h"
#include "cli/interface.h"

/* What getopt_long() returns for an operand, and for the first row of OPTIONS. */
enum { OPERAND = 1, FIRST_OPTION = 256 };

typedef struct {
    const char *letters;
    struct option *names;
} Grammar;

static Grammar grammar_of_options(Arena *arena)
{
    struct option *names = NEW_ARRAY(arena, struct option, OPTION_COUNT + 1);
    Buffer letters = {0};
    buffer_puts(&letters, "-:"); /* operands come in order, and a missing argument is told apart */
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        const Option *option = &OPTIONS[i];
        names[i] = (struct option){option->name, option->argument ? required_argument : no_argument, NULL,
                                   FIRST_OPTION + (int)i};
        if (option->letter)
            buffer_printf(&letters, "%c%s", option->letter, option->argument ? ":" : "");
    }
    return (Grammar){buffer_finish(&letters, arena), names};
}

static const Option *option_of(int code)
{
    for (size_t i = 0; i < OPTION_COUNT && code; i++)
        if (code == FIRST_OPTION + (int)i || code == OPTIONS[i].letter)
            return &OPTIONS[i];
    return NULL;
}

static bool refuse_option(Arena *arena, const char *typed, Error *error)
{
    const Option *option = option_of(optopt);
    if (option && option->argument)
        return fail(error, "--%s needs a value: %s", option->name, option->argument);
    if (option)
        return fail(error, "--%s takes no value", option->name);
    if (optopt)
        return fail(error, "there is no option -%c; a compiler's flags go after `--`", optopt);
    SymList names = {0};
    for (size_t i = 0; i < OPTION_COUNT; i++)
        PUSH(arena, names, sym_printf("--%s", OPTIONS[i].name));
    typed = sym_n(typed, strcspn(typed, "="));
    return fail(error, "there is no option %s; did you mean %s?", typed, nearest_name(typed, names));
}

static bool read_option(Invocation *invocation, const Option *option, Error *error)
{
    Error cause;
    if (option->argument && !*optarg)
        return fail(error, "--%s needs a value: %s", option->name, option->argument);
    return option->read(invocation, (char *)invocation + option->offset, optarg, &cause) ||
           fail(error, "--%s: %s", option->name, cause.message);
}

static void read_operand(Invocation *invocation, const char *operand)
{
    for (size_t i = 0; i < COMMAND_COUNT && !invocation->command_named && !invocation->operands.count; i++) {
        if (strcmp(COMMANDS[i].name, operand) == 0) {
            invocation->command = &COMMANDS[i];
            invocation->command_named = true;
            return;
        }
    }
    PUSH(invocation->arena, invocation->operands, sym(operand));
}

/* The usage line says how many operands a command takes. */
static bool check_operands(const Invocation *invocation, Error *error)
{
    const Command *command = invocation->command;
    EACH(operand, invocation->operands) /* not quoted, since it may hold a password */
        if (strstr(*operand, "://") && !(command->takes & TAKES_AUDIT))
            return fail(error, "`keylint %s` takes no URL; did you mean `keylint audit URL`?", command->name);
    uint32_t most = *command->operands ? 1 : 0;
    if (invocation->operands.count > most && !strstr(command->operands, "..."))
        return fail(error, "unexpected `%s`; usage: keylint %s %s", invocation->operands.items[most],
                    command->name, command->operands);
    if (!invocation->operands.count && most && *command->operands != '[' && !invocation->help)
        return fail(error, "usage: keylint %s %s", command->name, command->operands);
    if (invocation->project.compiler_flags.count && !(command->takes & TAKES_PROJECT))
        return fail(error, "`keylint %s` takes no compiler flags", command->name);
    return true;
}

bool invocation_parse(Arena *arena, int count, char **arguments, Invocation *invocation, Error *error)
{
    *invocation = (Invocation){
        .arena = arena, .command = &COMMANDS[0], .output.format = &FORMATS[0], .fail_on = LEVEL_WARNING};
    invocation->project.rule_names = rule_names(arena);
    Grammar grammar = grammar_of_options(arena);
    LIST(const Option *) given = {0};
    optind = 0;
    for (int code; (code = getopt_long(count, arguments, grammar.letters, grammar.names, NULL)) != -1;) {
        const Option *option = option_of(code);
        if (code == OPERAND)
            read_operand(invocation, optarg);
        else if (!option)
            return refuse_option(arena, arguments[optind - 1], error);
        else if (!read_option(invocation, option, error))
            return false;
        else
            PUSH(arena, given, option);
    }
    for (int i = optind; i < count; i++)
        PUSH(arena, invocation->project.compiler_flags, sym(arguments[i]));
    EACH(option, given)
        if (!command_takes(invocation->command, *option))
            return fail(error, "--%s is not an option of `keylint %s`", (*option)->name,
                        invocation->command->name);
    return check_operands(invocation, error);
}
