/* The man page. */
#include "cli/generate.h"
#include "gate/baseline.h"

/* One line of running text. The leading `\&` keeps a dot or a quote there from being a request. */
static void print_text_line(Buffer *out, const char *text)
{
    buffer_puts(out, "\\&");
    for (; *text; text++) {
        if (*text == '-')
            buffer_puts(out, "\\-");
        else if (*text == '\\')
            buffer_puts(out, "\\e");
        else if (*text != '`')
            buffer_putc(out, *text);
    }
    buffer_putc(out, '\n');
}

static void print_entry(Buffer *out, const char *term, const char *argument, const char *text)
{
    buffer_puts(out, ".TP\n\\fB");
    print_text_line(out, term);
    out->length--;
    buffer_puts(out, argument && *argument ? "\\fR " : "\\fR");
    print_text_line(out, argument ? argument : "");
    print_text_line(out, text);
}

static void print_option(Buffer *out, Arena *arena, const Option *option)
{
    Buffer text = {0};
    buffer_puts(&text, option_help(arena, option));
    const char *lead = ". For ";
    for (const Command *command = COMMANDS; command < COMMANDS + COMMAND_COUNT; command++) {
        if (option->group && command->summary && command_takes(command, option)) {
            buffer_printf(&text, "%s%s", lead, command->name);
            lead = ", ";
        }
    }
    buffer_putc(&text, '.');
    const char *letter = option->letter ? arena_printf(arena, "-%c, ", option->letter) : "";
    print_entry(out, arena_printf(arena, "%s--%s", letter, option->name), option->argument,
                buffer_finish(&text, arena));
}

void generate_man(Buffer *out, Arena *arena)
{
    buffer_puts(out, ".TH KEYLINT 1 \"\" \"keylint " KEYLINT_VERSION "\"\n.nh\n.ad l\n"
                     ".SH NAME\nkeylint \\- find bad Redis and memcached cache keys\n.SH SYNOPSIS\n");
    print_text_line(out, USAGE);
    buffer_puts(out, ".SH DESCRIPTION\n"
                     "keylint traces how each cache key is built, across functions and files, and reports\n"
                     "the keys that can serve a wrong value.\n"
                     "It reads C, C++, Python, PHP, Go, JavaScript and TypeScript, and runs none of it.\n"
                     ".SH COMMANDS\n");
    for (const Command *command = COMMANDS; command < COMMANDS + COMMAND_COUNT; command++)
        if (command->summary)
            print_entry(out, command->name, command->operands, arena_printf(arena, "%s.", command->summary));
    buffer_puts(out, ".SH OPTIONS\n");
    for (size_t i = 0; i < OPTION_COUNT; i++)
        print_option(out, arena, &OPTIONS[i]);
    buffer_puts(out, ".SH RULES\n");
    for (const Rule *rule = RULES; rule < RULES + RULE_COUNT; rule++)
        print_entry(out, rule->name,
                    arena_printf(arena, "(%s)", rule->opt_in ? "off" : level_name(rule->level)),
                    arena_printf(arena, "%s.", rule->summary));
    buffer_puts(out, ".SH FILES\n");
    print_entry(out, CONFIG_FILE, NULL, "The configuration. keylint generate schema describes it.");
    print_entry(out, BASELINE_FILE, NULL, "The findings that the project has accepted.");
    print_entry(out, LOCK_FILE, NULL, "The shape that each family of keys stores.");
    print_entry(out, "$XDG_CACHE_HOME/keylint", NULL, "The analysis cache, which is safe to remove.");
    buffer_puts(out, ".SH EXIT STATUS\n");
    for (size_t status = 0; status < COUNT_OF(EXIT_MEANINGS); status++)
        print_entry(out, arena_printf(arena, "%zu", status), NULL, EXIT_MEANINGS[status]);
}
