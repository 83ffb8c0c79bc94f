#include "trace/names.h"

#include <ctype.h>
#include <string.h>

#include "base/words.h"

enum { MAX_WORDS = 12 };

typedef struct {
    Word items[MAX_WORDS];
    int count;
} Words;

static const char IDENTITY[] = "id pk uuid guid uid slug name domain subdomain identifier code handle";
static const char ID_KINDS[] = "external public unique hashed schema";
/* May follow a tenant's or a subject's word without making it something else. */
static const char STILL_ITSELF[] = "ids str string of or ctx context request req header current "
                                   "null default throw fail param arg no number scope obj ref";
static const char FLAG_STARTS[] =
    "is has can must should was are allow allows include includes with show only "
    "num count total max min multi";

/* A name has the trait when its last word is in the list. */
static const struct {
    uint32_t trait;
    const char *words;
} BY_LAST_WORD[] = {
    {NAMES_ID, "id ids pk uuid guid uid no number sku isbn slug token email hash digest"},
    {NAMES_QUANTITY, "count offset page limit size index idx total ttl timeout seconds amount start end year "
                     "month day width height length len num i n"},
    {NAMES_FLAG, "enabled disabled active only flag exists count"},
    {NAMES_PIECE, "prefix suffix namespace ns kind topic group pattern section family area bucket channel "
                  "queue stream parts segments template fmt cmd command"},
    {NAMES_SERVICE,
     "db database conn connection con client pool repo repository service svc api store storage dao manager "
     "gateway provider factory logger log tracer span metrics stats statsd redis memcache memcached mc memc "
     "rdb tx txn transaction trx cursor cur engine handler res response resp writer w reply http pdo em "
     "prisma knex pg wpdb router bus dispatcher clock signal executor serializer codec driver backend "
     "adapter "
     "container server stmt sock socket fd pipeline pipe registry renderer mapper helper cls"},
    {NAMES_CONTEXT, "ctx context request req session app application options opts info event c self "
                    "this parent root sender view priv privdata userdata"},
    {NAMES_SETTING, "config cfg conf configuration settings env environment prefix namespace secret endpoint "
                    "dsn dir"},
    {NAMES_MECHANICS,
     "seconds secs ms millis duration retries retry attempts len cap capacity n out dst dest "
     "buf buffer result err error errp verbose debug fresh reload default fallback now concurrency "
     "parallelism parallel "
     "outlen buflen bufsize"},
    {NAMES_LOADER, "fn func function callback cb loader fetcher fetch load compute builder resolver producer "
                   "creator supplier closure callable next getter generator thunk f"},
    {NAMES_REQUEST, "request req"},
    {NAMES_BAG,
     "request req params query args kwargs filter filters options opts dto input in criteria props "
     "atts search"},
    {NAMES_TRAIT, "plan tier role type kind status category group country region year month weekday shard "
                  "partition"},
    {NAMES_ERROR, "err error errors exc exception errno"},
    {NAMES_SUCCESS, "ok success successful succeeded"},
};

/* A name has the trait when any of its words is in the list. */
static const struct {
    uint32_t trait;
    const char *words;
} BY_ANY_WORD[] = {
    {NAMES_VERSION, "version ver schema revision rev generation gen build release epoch"},
    {NAMES_MECHANICS, "ttl timeout expiry expire expires expiration lifetime deadline refresh force forced "
                      "bypass nocache invalidate cache cached caching trace correlation jitter"},
    {NAMES_LOGGING, "log logs logger logging syslog debug warn warning trace tracer tracing metrics metric "
                    "statsd sentry telemetry span"},
    {NAMES_DIGEST, "hash md5 sha digest checksum fingerprint crc hmac"},
    {NAMES_SERIALIZER, "json serialize serialized marshal msgpack pack dumps pickle encode stringify"},
    {NAMES_NOT_FOUND, "notfound enoent missing nil"},
    {NAMES_FAILURE, "err error fail failed failure unavailable timeout fatal"},
    {NAMES_REDIS, "redis valkey ioredis predis"},
    {NAMES_MEMCACHED, "memcache memcached"},
    {NAMES_CACHE, "cache"},
    {NAMES_IN_PROCESS, "memory mem local lru lfu fake mock stub null array map dict weak static file disk"},
    {NAMES_LOCK, "lock locks locked mutex lease"},
};

static const struct {
    uint32_t trait;
    const char *phrase;
} BY_PHRASE[] = {
    {NAMES_NOT_FOUND, "not found"},      {NAMES_NOT_FOUND, "no such"},     {NAMES_NOT_FOUND, "not exist"},
    {NAMES_NOT_FOUND, "no rows"},        {NAMES_NOT_FOUND, "no result"},   {NAMES_NOT_FOUND, "no documents"},
    {NAMES_NOT_FOUND, "key error"},      {NAMES_NOT_FOUND, "index error"}, {NAMES_NOT_FOUND, "404"},
    {NAMES_NOT_FOUND, "no data"},        {NAMES_NOT_FOUND, "sqlite done"}, {NAMES_MECHANICS, "request id"},
    {NAMES_MECHANICS, "req id"},         {NAMES_MECHANICS, "span id"},     {NAMES_MECHANICS, "batch size"},
    {NAMES_MECHANICS, "chunk size"},     {NAMES_MECHANICS, "buf size"},    {NAMES_MECHANICS, "buffer size"},
    {NAMES_MECHANICS, "out size"},       {NAMES_MECHANICS, "max age"},     {NAMES_MECHANICS, "dry run"},
    {NAMES_MECHANICS, "execution time"}, {NAMES_MECHANICS, "time limit"},  {NAMES_VERSION, "last changed"},
    {NAMES_SETTING, "base url"},         {NAMES_SUCCESS, "sqlite row"},
};

static Words words_of(const char *name)
{
    Words words = {0};
    for (Word word; words.count < MAX_WORDS && word_next(&name, &word);)
        words.items[words.count++] = word;
    return words;
}

static bool same_word(Word a, Word b)
{
    return a.text && b.text && a.length == b.length && !strncasecmp(a.text, b.text, a.length);
}

/* Whether the words from `next` on leave the name meaning what came before them. */
static bool ends_as_itself(const Words *name, int next)
{
    for (int i = next; i < name->count && !word_in(name->items[i], "by for from"); i++)
        if (!word_in(name->items[i], IDENTITY) && !word_in(name->items[i], STILL_ITSELF) &&
            !word_in(name->items[i], ID_KINDS) && !isdigit((unsigned char)*name->items[i].text))
            return false;
    return true;
}

/* In `orders_for_org`, the tenant only says whose orders they are. */
static bool only_qualifies(const Words *name, int at)
{
    return at > 1 && word_in(name->items[at - 1], "for by per") && !word_in(name->items[at - 2], IDENTITY);
}

/* `shop_id` also declares `shop` and `shopSlug`. */
static bool names_configured(const Words *name, const char *configured)
{
    Words stem = words_of(configured);
    stem.count -= stem.count > 1 && word_in(stem.items[stem.count - 1], "id");
    for (int start = 0; stem.count && start + stem.count <= name->count; start++) {
        int matched = 0;
        while (matched < stem.count && same_word(name->items[start + matched], stem.items[matched]))
            matched++;
        if (matched == stem.count && ends_as_itself(name, start + matched) && !only_qualifies(name, start))
            return true;
    }
    return false;
}

static bool names_one_of(const Words *name, const char *list)
{
    for (int i = 0; i < name->count; i++)
        if (word_in(name->items[i], list) && ends_as_itself(name, i + 1) && !only_qualifies(name, i))
            return true;
    return false;
}

static Sym tenant_word(const TenantSettings *settings, const Words *name)
{
    EACH(level, settings->levels)
        if (names_configured(name, *level))
            return *level;
    if (names_one_of(name, "org organization organisation")) {
        EACH(level, settings->levels)
            if (word_in(word_first(*level), "org organization organisation"))
                return *level;
        return SYM("org");
    }
    static const char *const others[] = {"tenant", "workspace", "company"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (names_one_of(name, others[i]))
            return sym(others[i]);
    EACH(configured, settings->names)
        if (names_configured(name, *configured))
            return *configured;
    return NULL;
}

static Sym subject_word(const Words *words, const char *name)
{
    if (names_one_of(words, "user viewer actor principal"))
        return SYM("user");
    if (names_one_of(words, "licence license"))
        return SYM("licence");
    if (names_one_of(words, "locale language lang"))
        return SYM("locale");
    if (names_one_of(words, "timezone tz") || name_has_phrase(name, "time zone"))
        return SYM("timezone");
    return names_one_of(words, "currency") ? SYM("currency") : NULL;
}

static bool listed(SymList names, const char *name)
{
    EACH(entry, names)
        if (name_has_phrase(name, *entry))
            return true;
    return false;
}

static uint32_t traits_by_shape(const Words *words, const char *name)
{
    Word first = words->items[0];
    Word last = words->items[words->count - 1];
    int start = words->count > 1 && word_in(first, "get to m");
    bool one_word = words->count - start == 1;
    uint32_t traits = 0;
    bool is_kind_of_id = words->count - start == 2 && word_in(words->items[start], ID_KINDS);
    if ((one_word || is_kind_of_id) && word_in(last, IDENTITY))
        traits |= NAMES_IDENTITY;
    if ((one_word || is_kind_of_id) && word_in(last, "id pk uuid guid uid slug"))
        traits |= NAMES_ROW_ID;
    if (words->count > 1 && word_in(first, FLAG_STARTS))
        traits |= NAMES_FLAG;
    if (word_in(last, "key keys k") &&
        !name_has_word(name, "api license licence secret public private project issue access session "
                             "idempotency meta feature flag primary"))
        traits |= NAMES_KEY | NAMES_PIECE;
    if (word_in(first, "check assert validate verify ensure require authorize can is has track emit record "
                       "report notify observe count inc incr increment free close release unlock"))
        traits |= NAMES_CHECK;
    if (word_in(first, "shard partition plan tier") && words->count > 1 && word_in(words->items[1], "of for"))
        traits |= NAMES_TRAIT;
    if (words->count > 1 && word_in(first, "on") && !word_in(last, "date day behalf of hand sale hold"))
        traits |= NAMES_LOADER;
    if (word_in(first, "get current active") || name_has_word(name, "current from context"))
        traits |= NAMES_GETTER;
    return traits;
}

Meaning meaning_of(const Settings *settings, const char *name)
{
    Meaning meaning = {0};
    Words words = words_of(name);
    if (!words.count)
        return meaning;
    meaning.traits = traits_by_shape(&words, name);
    for (size_t i = 0; i < COUNT_OF(BY_LAST_WORD); i++)
        if (word_in(words.items[words.count - 1], BY_LAST_WORD[i].words))
            meaning.traits |= BY_LAST_WORD[i].trait;
    for (size_t i = 0; i < COUNT_OF(BY_ANY_WORD); i++)
        for (int j = 0; j < words.count; j++)
            if (word_in(words.items[j], BY_ANY_WORD[i].words))
                meaning.traits |= BY_ANY_WORD[i].trait;
    for (size_t i = 0; i < COUNT_OF(BY_PHRASE) && (words.count > 1 || isdigit((unsigned char)*name)); i++)
        if (name_has_phrase(name, BY_PHRASE[i].phrase))
            meaning.traits |= BY_PHRASE[i].trait;
    if (name_has_word(name, "http ip protocol tls browser os") || word_in(words.items[0], "build gen")) {
        bool is_builder = words.count > 1 && !word_in(words.items[1], "id number no sha hash version");
        if (is_builder || !word_in(words.items[0], "build gen"))
            meaning.traits &= ~(uint32_t)NAMES_VERSION;
    }
    if (name_has_word(name, "before within token") && !name_has_word(name, "ttl timeout lifetime cancel"))
        meaning.traits &= ~(uint32_t)NAMES_MECHANICS; /* `expires_before`, `refresh_token` */
    meaning.is_not_input = listed(settings->not_inputs, name);
    meaning.traits |= listed(settings->tenant.unique, name) ? NAMES_UNIQUE : 0;
    if (words.count == 1 || !word_in(words.items[0], FLAG_STARTS)) {
        meaning.tenant = tenant_word(&settings->tenant, &words);
        meaning.subject = subject_word(&words, name);
        if (word_in(words.items[--words.count], "key prefix hash db database connection conn"))
            meaning.stands_for = tenant_word(&settings->tenant, &words);
    }
    return meaning;
}

uint32_t tenant_level(const Settings *settings, Sym tenant)
{
    for (uint32_t i = 0; i < settings->tenant.levels.count; i++)
        if (settings->tenant.levels.items[i] == tenant)
            return i + 1;
    return 0;
}

Ambiguity ambiguity_of(const char *name)
{
    Word last = word_last(name);
    if (name_has_word(name, "cache key redis log ttl timeout retry lock db"))
        return UNAMBIGUOUS;
    if (word_in(last, "n prefix namespace environment dest duration capacity options opts view event parent "
                      "sender"))
        return LIKELY_DATA;
    return word_in(last, "store provider service repo repository cursor client engine driver manager server "
                         "container app application gateway backend registry env root info dst dir endpoint "
                         "session w f")
               ? EITHER
               : UNAMBIGUOUS;
}

bool names_id_of(const char *field, const char *owner)
{
    Words words = words_of(field);
    int start = words.count == 3 && word_in(words.items[0], "get");
    Word noun = word_last(owner);
    /* An item of a list goes by the list's name. */
    if (noun.length == words.items[start].length + 1 && noun.text[noun.length - 1] == 's')
        noun.length--;
    return words.count - start == 2 && word_in(words.items[start + 1], "id uuid") &&
           same_word(words.items[start], noun);
}

bool names_lookup(const char *call)
{
    return word_in(word_first(call), "get find load fetch lookup query");
}

bool names_worker(const char *type)
{
    Word last = word_last(type);
    if (name_has_word(type, "date time") ||
        word_in(last, "user order filter customer member number identifier folder owner author vendor color "
                      "header cursor offer voucher quarter tier player supplier"))
        return false;
    const char *ending = last.length > 3 ? last.text + last.length - 2 : "";
    return !strncmp(ending, "er", 2) || !strncmp(ending, "or", 2) ||
           word_in(last, "context session queries option interface channel stream lock mutex cache group "
                         "collection bucket source t");
}

RequestPart request_part(const char *name)
{
    Word last = word_last(name);
    if (word_in(last, "url uri") || name_has_phrase(name, "full path"))
        return name_has_word(name, "base") ? REQUEST_OTHER : REQUEST_URL;
    if (word_in(last, "path pathname") || name_has_phrase(name, "path info"))
        return REQUEST_PATH;
    if (name_has_word(name, "query querystring search") || !strcmp(name, "GET") || !strcmp(name, "args"))
        return REQUEST_QUERY;
    if (word_in(last, "params"))
        return REQUEST_ROUTE;
    return word_in(last, "header headers cookie cookies body form param parameter post data meta")
               ? REQUEST_TEXT
               : REQUEST_OTHER;
}

bool is_accessor(const char *method)
{
    Word first = word_first(method);
    return word_in(word_last(method), "get header param parameter cookie input attribute option argument") ||
           (word_in(first, "get") && word_in(word_last(method), "string int bool list all value"));
}

Sym last_component(Sym path)
{
    const char *start = path + sym_length(path);
    while (start > path && !strchr(".:\\/", start[-1]))
        start--;
    return start == path ? path : sym(start);
}
