/* Redis commands and replies, over a stream. */
#pragma once

#include <hiredis/hiredis.h>

#include "audit/stream.h"

/* Queues a command, written in hiredis's format. */
void resp_send(Stream *stream, const char *format, ...);
/* Queues a command that ends in a key. `head` is all before the key, encoded. This is sent for every key,
 * where hiredis's formatter would take as long as the rest of an audit. */
void resp_send_keyed(Stream *stream, const char *head, Bytes key);
/* The next reply, which the caller frees; NULL on failure. */
redisReply *resp_receive(Stream *stream, Error *error);
/* Whether the reply to `command` has that type. Any other, and NULL, is a failure. */
bool resp_expect(const redisReply *reply, int type, const char *command, Error *error);
/* The next reply, if it has that type; else NULL. */
redisReply *resp_take(Stream *stream, int type, const char *command, Error *error);
/* An array's element, if it has that type; else NULL. Takes NULL. */
const redisReply *resp_element(const redisReply *array, size_t index, int type);
/* Always false: the reply to `command` makes no sense. */
bool resp_strange(const char *command, Error *error);

/* A Backend's `locate`. */
bool redis_locate(Stream *stream, Arena *arena, AddressList *servers, Error *error);
/* Fails if the stream's cluster has moved a slot since redis_locate(). */
bool redis_check_layout(Stream *stream, Error *error);
