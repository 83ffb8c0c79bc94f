#include <hiredis_cluster/hircluster.h>
#include <valkey/cluster.h>

void forks(redisClusterContext *cluster, redisClusterNode *node, valkeyContext *valkey, int id)
{
    redisClusterCommand(cluster, "GET cluster:%d", id);          //= read cluster:{id}
    redisClusterCommandToNode(cluster, node, "GET node:%d", id); //= read node:{id}
    valkeyCommand(valkey, "SETEX valkey:%d 30 x", id);           //= write valkey:{id} 30
}
