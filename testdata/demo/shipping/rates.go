// Package shipping quotes postage.
package shipping

import (
	"context"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"
)

type Carrier interface {
	Cents(ctx context.Context, shopID, zone, grams int) (int, error)
}

type Rates struct {
	Cache   *redis.Client
	Carrier Carrier
}

func (r *Rates) Quote(ctx context.Context, shopID, zone, grams int) (int, error) {
	key := fmt.Sprintf("rate:v1:%d:%d%d", shopID, zone, grams)
	if cents, err := r.Cache.Get(ctx, key).Int(); err == nil {
		return cents, nil
	}
	cents, err := r.Carrier.Cents(ctx, shopID, zone, grams)
	if err != nil {
		return 0, err
	}
	r.Cache.Set(ctx, key, cents, time.Hour)
	return cents, nil
}
