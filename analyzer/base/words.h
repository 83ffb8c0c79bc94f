/* Names as words, in any case style: `shop_id`, `shopId`, `ShopID` and `X-Shop-Id` all hold "shop", "id". */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *text;
    size_t length;
} Word;

/* Reads the word at or after *cursor, and moves the cursor past it. False at the end of the text. */
bool word_next(const char **cursor, Word *word);
/* `list` is lower-case words with a space between each. */
bool word_in(Word word, const char *list);
Word word_first(const char *name);
Word word_last(const char *name);
/* Whether any word of `name` is in `list`. */
bool name_has_word(const char *name, const char *list);
/* Whether the words of `phrase` stand in `name`, in order and side by side. */
bool name_has_phrase(const char *name, const char *phrase);
