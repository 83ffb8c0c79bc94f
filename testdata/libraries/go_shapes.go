package shapes

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"sync"

	"github.com/redis/go-redis/v9"
)

type Key string

func (k Key) With(id int64) string { return fmt.Sprintf("%s:%d", k, id) }

const Users Key = "users"

var formats = map[string]string{"team": "team:%d"}

type Deleter interface {
	Del(ctx context.Context, keys ...string) *redis.IntCmd
}

type base struct {
	client *redis.Client
	prefix string
}

func (b *base) key(parts ...string) string { return b.prefix + strings.Join(parts, ":") }

type Books struct{ base }

func NewBooks(c *redis.Client) *Books { return &Books{base{client: c, prefix: "books:"}} }

func (b *Books) Drop(ctx context.Context, bookID string) {
	b.client.Del(ctx, b.key("one", bookID)) //= delete {prefix}one:{bookID}
}

func keyOf[T any](kind string, id T) string { return fmt.Sprint(kind, ":", id) }

func builders(ctx context.Context, rdb *redis.Client, userID int64, ids []string) {
	rdb.Del(ctx, Users.With(userID))                   //= delete users:{userID}
	rdb.Del(ctx, fmt.Sprintf(formats["team"], userID)) //= delete team:{userID}
	rdb.Del(ctx, keyOf("gen", userID))                 //= delete gen:{userID}
	keys := make([]string, len(ids))
	for i, id := range ids {
		keys[i] = "each:" + id
	}
	rdb.Del(ctx, keys...) //= delete each:{ids[]}
	go func() {
		defer rdb.Del(ctx, "deferred") //= delete deferred
	}()
}

func narrow(ctx context.Context, d Deleter, userID int64) {
	d.Del(ctx, fmt.Sprintf("narrow:%d", userID)) //= delete narrow:{userID}
}

var (
	once   sync.Once
	shared *redis.Client
)

func link() *redis.Client {
	once.Do(func() { shared = redis.NewClient(&redis.Options{}) })
	return shared
}

func lazily(ctx context.Context, userID int64) {
	link().Del(ctx, fmt.Sprintf("lazy:%d", userID)) //= delete lazy:{userID}
}

func lookAlike(cache *sync.Map) { cache.Delete("no") }

func queried(ctx context.Context, rdb *redis.Client, color string) {
	query := url.Values{}
	query.Set("color", color)
	rdb.Del(ctx, "q:"+query.Encode()) //= delete q:{query(color)}
}
