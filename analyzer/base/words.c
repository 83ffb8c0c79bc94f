#include "base/words.h"

#include <string.h>
#include <strings.h>

enum { LONGEST_LISTED = 127 };

static bool is_upper(char c)
{
    return c >= 'A' && c <= 'Z';
}

/* Bytes of non-ASCII letters continue a word. */
static bool is_lower(char c)
{
    return (c >= 'a' && c <= 'z') || (unsigned char)c >= 0x80;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

bool word_next(const char **cursor, Word *word)
{
    const char *start = *cursor;
    while (*start && !is_upper(*start) && !is_lower(*start) && !is_digit(*start))
        start++;
    const char *end = start;
    while (is_upper(*end))
        end++;
    bool plural = *end == 's' && !is_lower(end[1]); /* userIDs */
    if (end - start > 1 && is_lower(*end) && !plural)
        end--; /* HTTPServer */
    else
        while (is_lower(*end))
            end++;
    if (end == start)
        while (is_digit(*end))
            end++;
    *word = (Word){start, (size_t)(end - start)};
    *cursor = end;
    return end > start;
}

bool word_in(Word word, const char *list)
{
    char lower[LONGEST_LISTED + 1];
    if (!word.length || word.length > LONGEST_LISTED)
        return false;
    for (size_t i = 0; i < word.length; i++)
        lower[i] = (char)(is_upper(word.text[i]) ? word.text[i] | 0x20 : word.text[i]);
    lower[word.length] = '\0';
    for (const char *at = strstr(list, lower); at && *at; at = strstr(at + 1, lower))
        if ((at == list || at[-1] == ' ') && (at[word.length] == ' ' || !at[word.length]))
            return true;
    return false;
}

Word word_first(const char *name)
{
    Word word;
    word_next(&name, &word);
    return word;
}

Word word_last(const char *name)
{
    Word last = {name, 0};
    for (Word word; word_next(&name, &word);)
        last = word;
    return last;
}

bool name_has_word(const char *name, const char *list)
{
    for (Word word; word_next(&name, &word);)
        if (word_in(word, list))
            return true;
    return false;
}

static bool starts_with_phrase(const char *name, const char *phrase)
{
    Word have;
    for (Word want; word_next(&phrase, &want);)
        if (!word_next(&name, &have) || have.length != want.length ||
            strncasecmp(have.text, want.text, want.length) != 0)
            return false;
    return true;
}

bool name_has_phrase(const char *name, const char *phrase)
{
    if (!word_first(phrase).length)
        return false;
    for (Word word; word_next(&name, &word);)
        if (starts_with_phrase(word.text, phrase))
            return true;
    return false;
}
