/* Completion scripts for bash, zsh and fish. */
#include <string.h>

#include "base/bytes.h"
#include "cli/generate.h"

#define EACH_COMMAND(command)                                                                                \
    for (const Command *command = COMMANDS; command < COMMANDS + COMMAND_COUNT; command++)                   \
        if (command->summary)

#define EACH_OPTION(option) for (const Option *option = OPTIONS; option < OPTIONS + OPTION_COUNT; option++)

/* What can be typed for an option's argument or a command's operand. */
typedef struct {
    Completion kind;
    const char *words; /* with a space between each; "" unless there is a fixed set */
    bool many;         /* commas may join several */
} Offer;

static const char *joined(Arena *arena, SymList names)
{
    Buffer text = {0};
    EACH(name, names)
        buffer_printf(&text, "%s%s", name == names.items ? "" : " ", *name);
    return buffer_finish(&text, arena);
}

static Offer offer_of(Arena *arena, Completion kind, const char *placeholder)
{
    Offer offer = {kind, "", placeholder && strcmp(placeholder, "RULES") == 0};
    if (kind == COMPLETE_RULE)
        offer.words = joined(arena, rule_names(arena));
    if (kind == COMPLETE_FORMAT)
        offer.words = joined(arena, format_names(arena));
    if (kind == COMPLETE_CHOICE && placeholder) {
        char *words = arena_printf(arena, "%s", placeholder);
        for (char *bar; (bar = strchr(words, '|'));)
            *bar = ' ';
        offer.words = words;
    }
    return offer;
}

static Offer argument_offer(Arena *arena, const Option *option)
{
    return offer_of(arena, option->completion, option->argument);
}

static Offer operand_offer(Arena *arena, const Command *command)
{
    return offer_of(arena, command->completion, command->operands);
}

/* Text for single quotes, with a backslash before each byte of `special`. */
static const char *quotable(Arena *arena, const char *text, const char *special)
{
    Buffer quoted = {0};
    for (; *text; text++) {
        if (*text == '\'')
            buffer_puts(&quoted, "'\\''");
        else
            buffer_printf(&quoted, "%s%c", byte_in(*text, special) ? "\\" : "", *text);
    }
    return buffer_finish(&quoted, arena);
}

/* Arguments for compgen. */
static const char *bash_offer(Arena *arena, Offer offer)
{
    if (offer.kind == COMPLETE_FILE || offer.kind == COMPLETE_FOLDER)
        return offer.kind == COMPLETE_FILE ? "offer=(-f)" : "offer=(-d)";
    return arena_printf(arena, "offer=(-W '%s')", offer.words);
}

static void print_bash_command(Buffer *out, Arena *arena, const Command *command, const char *pattern)
{
    buffer_printf(out, "    %s)\n        %s options='", pattern,
                  bash_offer(arena, operand_offer(arena, command)));
    EACH_OPTION(option)
        if (command_takes(command, option))
            buffer_printf(out, "--%s ", option->name);
    buffer_puts(out, "' ;;\n");
}

void generate_bash(Buffer *out, Arena *arena)
{
    const char *commands = joined(arena, command_names(arena));
    buffer_printf(out,
                  "# shellcheck shell=bash\n"
                  "_keylint() {\n"
                  "    local word=$2 before=$3 command='' lead='' each offer options\n"
                  "    [[ $before == = ]] && before=${COMP_WORDS[COMP_CWORD - 2]}\n"
                  "    [[ $word == = ]] && word=\n"
                  "    for each in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n"
                  "        [[ -z $command && ' %s ' == *\" $each \"* ]] && command=$each\n"
                  "    done\n"
                  "    case $command in\n",
                  commands);
    EACH_COMMAND(command)
        if (command != COMMANDS)
            print_bash_command(out, arena, command, command->name);
    print_bash_command(out, arena, COMMANDS, "*");
    buffer_puts(out, "    esac\n    case $before in\n");
    EACH_OPTION(option) {
        if (!option->argument)
            continue;
        Offer offer = argument_offer(arena, option);
        buffer_printf(out, "    --%s%s) %s%s ;;\n", option->name,
                      option->letter ? arena_printf(arena, " | -%c", option->letter) : "",
                      bash_offer(arena, offer), offer.many ? " lead=${word%\"${word##*,}\"}" : "");
    }
    buffer_printf(
        out,
        "    *)\n"
        "        [[ -z $command ]] && offer+=(-W '%s')\n"
        "        [[ $word == -* ]] && offer=(-W \"$options\") ;;\n"
        "    esac\n"
        "    mapfile -t COMPREPLY < <(compgen -P \"$lead\" \"${offer[@]}\" -- \"${word#\"$lead\"}\")\n"
        "}\n"
        "complete -o filenames -F _keylint keylint\n",
        commands);
}

/* An action for _arguments. */
static const char *zsh_offer(Arena *arena, Offer offer)
{
    if (offer.kind == COMPLETE_FILE || offer.kind == COMPLETE_FOLDER)
        return offer.kind == COMPLETE_FILE ? "_files" : "_files -/";
    return *offer.words ? arena_printf(arena, offer.many ? "_values -s , rule %s" : "(%s)", offer.words)
                        : " ";
}

static void print_zsh_option(Buffer *out, Arena *arena, const Option *option, const char *spelling)
{
    buffer_printf(out, " \\\n        '*%s[%s]", spelling, quotable(arena, option->help, "[]\\"));
    if (option->argument)
        buffer_printf(out, ":%s:%s", option->name, zsh_offer(arena, argument_offer(arena, option)));
    buffer_putc(out, '\'');
}

static void print_zsh_command(Buffer *out, Arena *arena, const Command *command, const char *pattern)
{
    buffer_printf(out, "%s)\n    _arguments -S", pattern);
    EACH_OPTION(option) {
        if (!command_takes(command, option))
            continue;
        print_zsh_option(out, arena, option,
                         arena_printf(arena, "--%s%s", option->name, option->argument ? "=" : ""));
        if (option->letter)
            print_zsh_option(out, arena, option,
                             arena_printf(arena, "-%c%s", option->letter, option->argument ? "+" : ""));
    }
    if (*command->operands)
        buffer_printf(out, " \\\n        '*:operand:%s'", zsh_offer(arena, operand_offer(arena, command)));
    buffer_puts(out, " ;;\n");
}

void generate_zsh(Buffer *out, Arena *arena)
{
    buffer_puts(out, "#compdef keylint\nlocal command\nlocal -a commands=(\n");
    EACH_COMMAND(command)
        buffer_printf(out, "    '%s:%s'\n", command->name, quotable(arena, command->summary, ""));
    buffer_puts(out, ")\n"
                     "if ((CURRENT == 2)); then\n"
                     "    _describe command commands\n"
                     "elif ((${commands[(I)${(b)words[2]}:*]})); then\n"
                     "    command=$words[2]\n"
                     "    shift words\n"
                     "    ((CURRENT--))\n"
                     "fi\n"
                     "case $command in\n");
    EACH_COMMAND(command)
        if (command != COMMANDS)
            print_zsh_command(out, arena, command, command->name);
    print_zsh_command(out, arena, COMMANDS, "*");
    buffer_puts(out, "esac\n");
}

/* Options for `complete`. */
static const char *fish_offer(Arena *arena, Offer offer)
{
    if (offer.kind == COMPLETE_FILE || offer.kind == COMPLETE_FOLDER)
        return offer.kind == COMPLETE_FILE ? "-F" : "-f -a '(__fish_complete_directories)'";
    return arena_printf(arena, offer.many ? "-f -a '(__fish_append , %s)'" : "-f -a '%s'", offer.words);
}

void generate_fish(Buffer *out, Arena *arena)
{
    const char *commands = joined(arena, command_names(arena));
    EACH_COMMAND(command) {
        buffer_printf(out, "complete -c keylint -n 'not __fish_seen_subcommand_from %s' -a %s -d '%s'\n",
                      commands, command->name, quotable(arena, command->summary, "\\"));
        const char *start =
            arena_printf(arena, "complete -c keylint -n '%s__fish_seen_subcommand_from %s'",
                         command == COMMANDS ? "not " : "",
                         command == COMMANDS ? commands + strlen(command->name) + 1 : command->name);
        buffer_printf(out, "%s %s\n", start, fish_offer(arena, operand_offer(arena, command)));
        EACH_OPTION(option) {
            if (!command_takes(command, option))
                continue;
            buffer_printf(out, "%s -l %s -d '%s'", start, option->name, quotable(arena, option->help, "\\"));
            if (option->letter)
                buffer_printf(out, " -s %c", option->letter);
            if (option->argument)
                buffer_printf(out, " -r %s", fish_offer(arena, argument_offer(arena, option)));
            buffer_putc(out, '\n');
        }
    }
}
