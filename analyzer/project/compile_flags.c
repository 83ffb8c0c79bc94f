/* Flags are kept by an allow-list, because many make libclang write files or load plug-ins. */
#include "project/compile_flags.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/bytes.h"
#include "base/file.h"
#include "base/path.h"

enum { MAX_RESPONSE_FILES = 64 };

typedef enum { FOLDER, HEADER, JOINED, DROPPED } Operand;

/* Flags with an operand, which is the rest of the word or else the next one. Longer names come first. */
static const struct {
    const char *name;
    Operand operand;
    const char *kept_as;
} with_operand[] = {
    {"-include-pch", DROPPED, NULL},
    {"-Xclang", DROPPED, NULL},
    {"-Xlinker", DROPPED, NULL},
    {"-Xassembler", DROPPED, NULL},
    {"-mllvm", DROPPED, NULL},
    {"-MF", DROPPED, NULL},
    {"-MT", DROPPED, NULL},
    {"-MQ", DROPPED, NULL},
    {"-o", DROPPED, NULL},
    {"-I", FOLDER, "-I"},
    {"-iquote", FOLDER, "-iquote"},
    {"-isystem", FOLDER, "-isystem"},
    {"-idirafter", FOLDER, "-idirafter"},
    {"-isysroot", FOLDER, "-isysroot"},
    {"--sysroot=", FOLDER, "--sysroot"},
    {"--sysroot", FOLDER, "--sysroot"},
    {"-include", HEADER, "-include"},
    {"-imacros", HEADER, "-imacros"},
    {"-D", JOINED, "-D"},
    {"-U", JOINED, "-U"},
    {"-x", JOINED, "-x"},
    {"--target=", JOINED, "--target="},
    {"-target", JOINED, "--target="},
};

static const char alone[] = " -m32 -m64 -pthread -fsigned-char -funsigned-char -fshort-enums -fshort-wchar"
                            " -fpack-struct -fms-extensions -fblocks -fchar8_t -fno-char8_t ";

/* What libclang 19 knows, after `c` or `gnu`. It parses nothing under a standard that it does not. */
static const char standards[] = " 89 90 99 11 1x 17 18 2x 23 2y ++98 ++03 ++0x ++11 ++1y ++14 ++1z ++17 ++2a"
                                " ++20 ++2b ++23 ++2c ++26 ";

bool command_split(Arena *arena, const char *command, SymList *words)
{
    Buffer word = {0};
    bool in_word = false;
    char quote = '\0';
    for (const char *at = command;; at++) {
        if (!*at || (!quote && isspace((unsigned char)*at))) {
            if (in_word)
                PUSH(arena, *words, sym_n(word.data, word.length));
            word.length = 0;
            in_word = false;
            if (!*at)
                break;
            continue;
        }
        in_word = true;
        if (*at == '\\' && quote != '\'' && at[1] && (!quote || byte_in(at[1], "\"\\$`")))
            buffer_putc(&word, *++at);
        else if (quote ? *at == quote : byte_in(*at, "\"'"))
            quote = (char)(quote ? '\0' : *at);
        else
            buffer_putc(&word, *at);
    }
    buffer_free(&word);
    return !quote;
}

typedef struct {
    Arena *arena;
    const char *folder;
    SymList words;
    int files_read;
    Error *error;
} Expansion;

static bool expand(Expansion *expansion, SymList words);

/* One that is absent is passed over: builds make some only as they compile, such as CMake's module maps. */
static bool read_response_file(Expansion *expansion, const char *name)
{
    const char *path = path_join(expansion->arena, expansion->folder, name);
    struct stat status;
    if (stat(path, &status) != 0 && errno == ENOENT)
        return true;
    if (++expansion->files_read > MAX_RESPONSE_FILES)
        return fail(expansion->error, "more than %d response files, at %s", MAX_RESPONSE_FILES, path);
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return fail(expansion->error, "the response file %s is not a regular file", path);
    Buffer text = {0};
    SymList words = {0};
    bool read = file_read(path, &text, expansion->error) &&
                (command_split(expansion->arena, text.data + bom_length(text.data, text.length), &words) ||
                 fail(expansion->error, "a quote is not closed in the response file %s", path));
    buffer_free(&text);
    return read && expand(expansion, words);
}

static bool expand(Expansion *expansion, SymList words)
{
    EACH(word, words) {
        if (**word == '@') {
            if (!read_response_file(expansion, *word + 1))
                return false;
        } else if (!strncmp(*word, "-Wp,", 4)) {
            for (const char *part = strchr(*word, ','); part; part = strchr(part + 1, ','))
                PUSH(expansion->arena, expansion->words, sym_n(part + 1, strcspn(part + 1, ",")));
        } else {
            PUSH(expansion->arena, expansion->words, *word);
        }
    }
    return true;
}

static bool is_listed(Arena *arena, const char *list, const char *word)
{
    return *word && !strchr(word, ' ') && strstr(list, arena_printf(arena, " %s ", word));
}

static bool is_kept_alone(Arena *arena, Sym word)
{
    if (!strncmp(word, "-std=c", 6) || !strncmp(word, "-std=gnu", 8))
        return is_listed(arena, standards, word + (word[5] == 'c' ? 6 : 8));
    return is_listed(arena, alone, word);
}

static void keep_with_operand(Arena *arena, size_t rule, const char *operand, const char *folder,
                              SymList *kept)
{
    Operand kind = with_operand[rule].operand;
    if (kind == JOINED && *operand)
        PUSH(arena, *kept, sym_printf("%s%s", with_operand[rule].kept_as, operand));
    if (kind == JOINED || kind == DROPPED || !*operand)
        return;
    const char *path = path_join(arena, folder, operand);
    /* A forced header that is not in the folder is looked for as any other. */
    struct stat status;
    bool as_written = kind == HEADER && stat(path, &status) != 0 && *operand != '@' && *operand != '-';
    PUSH(arena, *kept, sym(with_operand[rule].kept_as));
    PUSH(arena, *kept, sym(as_written ? operand : path));
}

bool flags_keep(Arena *arena, SymList words, const char *folder, SymList *kept, Error *error)
{
    Expansion all = {.arena = arena, .folder = folder, .error = error};
    if (!expand(&all, words))
        return false;
    for (uint32_t i = 0; i < all.words.count; i++) {
        Sym word = all.words.items[i];
        size_t rule = 0;
        while (rule < COUNT_OF(with_operand) &&
               strncmp(word, with_operand[rule].name, strlen(with_operand[rule].name)) != 0)
            rule++;
        if (rule < COUNT_OF(with_operand)) {
            const char *operand = word + strlen(with_operand[rule].name);
            if (!*operand && i + 1 < all.words.count)
                operand = all.words.items[++i];
            keep_with_operand(arena, rule, operand, folder, kept);
        } else if (is_kept_alone(arena, word)) {
            PUSH(arena, *kept, word);
        }
    }
    return true;
}
