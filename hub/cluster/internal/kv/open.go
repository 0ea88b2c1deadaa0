package kv

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// A bucket's metadata gives the version of its keys' layout. Each value has a version of its own.
const formatField = "throwdown_format"

// defaultReplicas is also the fewest servers of a NATS cluster that can lose one.
const defaultReplicas = 3

var errNoJetStream = errors.New("JetStream is not enabled for this account; start nats-server with -js")

// Open returns a bucket with the given format or an earlier one. It is made if it is
// missing, by default with three replicas if JetStream is clustered. One that exists keeps its settings.
func Open(ctx context.Context, conn *nats.Conn, config jetstream.KeyValueConfig, format int) (*Bucket, error) {
	js, err := jetstream.New(conn)
	if err != nil {
		return nil, err
	}
	b := &Bucket{stream: "KV_" + config.Bucket, subjects: "$KV." + config.Bucket + ".", conn: conn, js: js, format: format}
	b.leader, err = conn.JetStream()
	if err != nil {
		return nil, err
	}
	if _, err := js.AccountInfo(ctx); errors.Is(err, jetstream.ErrJetStreamNotEnabled) || errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount) {
		if enabled, _ := conn.ConnectedServerJetStream(); !enabled || errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount) {
			return nil, errNoJetStream
		}
		return nil, nats.ErrNoResponders // it is still starting
	}
	b.kv, err = js.KeyValue(ctx, config.Bucket)
	if errors.Is(err, jetstream.ErrBucketNotFound) {
		config.Metadata = map[string]string{formatField: strconv.Itoa(format)}
		b.kv, err = create(ctx, js, config)
	}
	if err == nil {
		_, _, err = b.settings(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", config.Bucket, err)
	}
	return b, nil
}

// create lets JetStream say whether it is clustered: a lone server with a leafnode remote has a cluster's name too.
func create(ctx context.Context, js jetstream.JetStream, config jetstream.KeyValueConfig) (jetstream.KeyValue, error) {
	byDefault := config.Replicas == 0
	if byDefault {
		config.Replicas = defaultReplicas
	}
	made, err := js.CreateKeyValue(ctx, config)
	switch _, code := apiError(err); {
	case code == notClustered && byDefault:
		config.Replicas = 1
		return js.CreateKeyValue(ctx, config)
	case code != noPeers:
		return made, err
	case config.Replicas <= defaultReplicas || strings.Contains(err.Error(), "peer offline"):
		return nil, fmt.Errorf("%w: too few servers are up for %d replicas: %w", ErrUnreachable, config.Replicas, err)
	}
	return nil, fmt.Errorf("NATS has too few servers for %d replicas; start more, or ask for fewer: %w", config.Replicas, err)
}

// settings refuses a bucket that this release cannot read.
func (b *Bucket) settings(ctx context.Context) (_ jetstream.StreamConfig, outdated bool, _ error) {
	stream, err := b.js.Stream(ctx, b.stream)
	if err != nil {
		return jetstream.StreamConfig{}, false, err
	}
	config := stream.CachedInfo().Config
	found := config.Metadata[formatField]
	format, err := strconv.Atoi(found)
	switch {
	case found == "":
		return config, false, errors.New("it is another program's; give this cluster another name")
	case err != nil || format > b.format:
		return config, false, fmt.Errorf("it has format %q, from a newer release; this one reads format %d, so upgrade throwdown", found, b.format)
	}
	return config, format < b.format, nil
}

// Used reports whether anything has ever been written to the bucket.
func (b *Bucket) Used(ctx context.Context) (bool, error) {
	stream, err := b.js.Stream(ctx, b.stream)
	return err == nil && stream.CachedInfo().State.LastSeq > 0, err
}

// Upgrade raises an earlier format to the one given to Open, which keeps earlier releases out. That is one
// write, so it cannot be left half done. An error from objection prevents it.
func (b *Bucket) Upgrade(ctx context.Context, objection func(context.Context) error) error {
	if _, outdated, err := b.settings(ctx); err != nil || !outdated {
		return err
	}
	objected := objection(ctx)
	config, outdated, err := b.settings(ctx) // another node may have done it, and be what was objected to
	if err != nil || !outdated {
		return err
	} else if objected != nil {
		return objected
	}
	config.Metadata[formatField] = strconv.Itoa(b.format)
	_, err = b.js.UpdateStream(ctx, config)
	return err
}
