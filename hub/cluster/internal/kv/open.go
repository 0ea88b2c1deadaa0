package kv

import (
	"context"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// A bucket's metadata gives the version of its keys' layout. Each value has a version of its own.
const formatField, format = "throwdown_format", "1"

var errNoJetStream = errors.New("JetStream is not enabled for this account; start nats-server with -js")

// Open returns a bucket, which is made if it is missing. One that exists keeps the settings that it has.
func Open(ctx context.Context, conn *nats.Conn, config jetstream.KeyValueConfig) (*Bucket, error) {
	js, err := jetstream.New(conn)
	if err != nil {
		return nil, err
	}
	b := &Bucket{stream: "KV_" + config.Bucket, subjects: "$KV." + config.Bucket + ".", conn: conn}
	if b.leader, err = conn.JetStream(); err != nil {
		return nil, err
	}
	if _, err := js.AccountInfo(ctx); errors.Is(err, jetstream.ErrJetStreamNotEnabled) || errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount) {
		if enabled, _ := conn.ConnectedServerJetStream(); !enabled || errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount) {
			return nil, errNoJetStream
		}
		return nil, nats.ErrNoResponders // it is still starting
	}
	if b.kv, err = js.KeyValue(ctx, config.Bucket); errors.Is(err, jetstream.ErrBucketNotFound) {
		config.Metadata = map[string]string{formatField: format}
		b.kv, err = js.CreateKeyValue(ctx, config)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", config.Bucket, err)
	}
	status, err := b.kv.Status(ctx)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", config.Bucket, err)
	}
	switch found := status.Metadata()[formatField]; found {
	case format:
		return b, nil
	case "":
		return nil, fmt.Errorf("%s is another program's; give this cluster another name", config.Bucket)
	default:
		return nil, fmt.Errorf("%s has format %q, from a newer release; this one reads format %s, so upgrade throwdown", config.Bucket, found, format)
	}
}
