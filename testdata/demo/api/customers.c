#include <string.h>

#include "shop.h"

void get_customer(redisContext *redis, int shop_id, int customer_id, struct customer *customer)
{
    char key[KEY_SIZE];
    customer_key(key, sizeof key, shop_id, customer_id);

    redisReply *hit = redisCommand(redis, "GET %s", key);
    if (hit && hit->type == REDIS_REPLY_STRING && hit->len == sizeof *customer) {
        memcpy(customer, hit->str, sizeof *customer);
    } else {
        query_customer(shop_id, customer_id, customer);
        freeReplyObject(redisCommand(redis, "SET %s %b EX 900", key, customer, sizeof *customer));
    }
    freeReplyObject(hit);
}
