/* Tells the identifiers that suggest cache code. Every word of a project comes here, so most are turned
 * away by one bit for each three letters. */
#include <string.h>
#include <strings.h>

#include "apis/tables.h"
#include "base/words.h"

enum { LETTER_BITS = 5, LETTER_MASK = (1 << LETTER_BITS) - 1, LONGEST_IDENTIFIER = 255 };

static unsigned trigram_next(unsigned trigram, char letter)
{
    return ((trigram << LETTER_BITS) | ((unsigned char)letter & LETTER_MASK)) & (TRIGRAM_COUNT - 1);
}

/* Missing letters are zero. */
static unsigned trigram_at(const char *text, size_t length)
{
    unsigned trigram = 0;
    for (size_t i = 0; i < 3; i++)
        trigram = trigram_next(trigram, (char)(i < length ? text[i] : '\0'));
    return trigram;
}

static bool may_start(const TriggerSet *set, unsigned trigram)
{
    return set->trigrams[trigram / 8] >> (trigram % 8) & 1;
}

void trigger_add(Tables *tables, const char *spelling)
{
    TriggerSet *set = &tables->words;
    Word first = word_first(spelling);
    Trigger trigger = {sym(first.text), first.length, false};
    if (*spelling == '=') {
        set = &tables->identifiers;
        size_t length = strlen(++spelling);
        bool prefix = length && spelling[length - 1] == '*';
        trigger = (Trigger){sym(spelling), length - prefix, prefix};
    }
    EACH(known, set->list)
        if (known->text == trigger.text)
            return;
    PUSH(&tables->apis->arena, set->list, trigger);
    unsigned start = trigram_at(trigger.text, trigger.length);
    unsigned endings = 1U << (LETTER_BITS * (3 - MIN(trigger.length, 3)));
    for (unsigned trigram = start; trigram < start + endings; trigram++)
        set->trigrams[trigram / 8] |= (uint8_t)(1U << (trigram % 8));
}

static bool is_listed(const Tables *tables, const char *identifier, size_t length)
{
    bool fold = names_fold(tables->language, ROW_CALL);
    EACH(trigger, tables->identifiers.list)
        if ((trigger->prefix ? length >= trigger->length : length == trigger->length) &&
            !(fold ? strncasecmp : strncmp)(identifier, trigger->text, trigger->length))
            return true;
    return false;
}

static bool has_word_at(const Tables *tables, const char *identifier, size_t length, size_t offset)
{
    EACH(trigger, tables->words.list) {
        if (trigger->length > length - offset ||
            strncasecmp(identifier + offset, trigger->text, trigger->length) != 0)
            continue;
        char name[LONGEST_IDENTIFIER + 1];
        memcpy(name, identifier, length);
        name[length] = '\0';
        if (name_has_phrase(name, trigger->text))
            return true;
    }
    return false;
}

bool apis_is_trigger(const Apis *apis, Language language, const char *identifier, size_t length)
{
    const Tables *tables = tables_of(apis, language);
    length = MIN(length, LONGEST_IDENTIFIER);
    unsigned trigram = trigram_at(identifier, length);
    if (may_start(&tables->identifiers, trigram) && is_listed(tables, identifier, length))
        return true;
    for (size_t i = 0; i < length; i++) {
        if (may_start(&tables->words, trigram) && has_word_at(tables, identifier, length, i))
            return true;
        trigram = trigram_next(trigram, (char)(i + 3 < length ? identifier[i + 3] : '\0'));
    }
    return false;
}
