#include <sw/redis++/redis++.h>

#include <chrono>
#include <iterator>
#include <string>
#include <vector>

using namespace std::chrono_literals;

void expiries(sw::redis::Redis &redis, const std::string &id, const std::string &value)
{
    redis.set("kept:" + id, value);                          //= write kept:{id} forever
    redis.set("hours:" + id, value, std::chrono::hours(2));  //= write hours:{id} 7200
    redis.setex("minutes:" + id, 5min, value);               //= write minutes:{id} 300
    redis.psetex("milliseconds:" + id, 3000, value);         //= write milliseconds:{id} 3
    redis.command("GET", "generic:" + id);                   //= read generic:{id}
    redis.pipeline().get("piped:" + id).exec();              //= read piped:{id}
}

void ranges(sw::redis::Redis &redis, const std::string &id)
{
    std::vector<std::string> keys = {"a:" + id};
    keys.push_back("b:" + id);
    redis.del(keys.begin(), keys.end()); //= delete a:{id} | delete b:{id}

    std::vector<std::string> found;
    redis.scan(0, "old:*", 100, std::back_inserter(found)); //= scan old:*
    for (const auto &key : found)
        redis.unlink(key); //= delete old:*
}
