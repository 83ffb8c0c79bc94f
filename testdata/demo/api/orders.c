#include <string.h>

#include "shop.h"

char *get_orders(redisContext *redis, int shop_id, int customer_id, enum order_status status)
{
    char key[KEY_SIZE];
    orders_key(key, sizeof key, shop_id, customer_id);

    redisReply *hit = redisCommand(redis, "GET %s", key);
    char *rows = hit && hit->type == REDIS_REPLY_STRING ? strdup(hit->str) : NULL;
    freeReplyObject(hit);
    if (rows)
        return rows;

    rows = query_orders(shop_id, customer_id, status);
    freeReplyObject(redisCommand(redis, "SET %s %s EX 300", key, rows));
    return rows;
}
