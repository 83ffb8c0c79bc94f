/* The lexical index, which reads the input in each language. */
#include "project/lexer.h"
#include "project/scope.h"
#include "tests/fuzz/input.h"

static bool has_word(const Entry *entry, uint32_t word)
{
    return entry->data[slot_of(entry->data, entry->slot_count, word)] == word;
}

void fuzz(Arena *arena, Text input)
{
    (void)arena;
    static Apis *apis;
    if (!apis)
        apis = apis_open(NULL, NULL);
    looks_minified(input.data, input.length);
    for (Language language = 0; language < LANG_COUNT; language++) {
        Lexer *lexer = lexer_new(apis, language);
        lexer_read_code(lexer, input);
        Entry *entry = lexer_finish(lexer);
        for (uint32_t i = 0; i < entry->definition_count; i++)
            REQUIRE(has_word(entry, entry->data[entry->slot_count + i]));
        free(entry);
        lexer_read_words(lexer, input);
        free(lexer_finish(lexer));
        lexer_free(lexer);
    }
}
