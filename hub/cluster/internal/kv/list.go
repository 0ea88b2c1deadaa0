package kv

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
)

// Keys implements [store.Store], for a prefix that is empty or ends in a dot.
func (b *Bucket) Keys(ctx context.Context, prefix string, visit func(key string) error) error {
	seen := map[string]bool{} // a key that is written meanwhile comes up again
	return b.walk(ctx, prefix, time.Time{}, func(time.Time) bool { return true }, func(key string) error {
		if seen[key] {
			return nil
		}
		seen[key] = true
		return visit(key)
	})
}

// Aged implements [store.Store], by NATS's clock.
func (b *Bucket) Aged(ctx context.Context, prefix string, from, to time.Time, visit func(key string) error) error {
	return b.walk(ctx, prefix, from, to.After, visit)
}

// position asks for the first message that matches a subject, from a revision or a time on.
type position struct {
	Subject string    `json:"next_by_subj"`
	Seq     uint64    `json:"seq,omitzero"`
	Time    time.Time `json:"start_time,omitzero"`
}

type message struct {
	Subject string    `json:"subject"`
	Seq     uint64    `json:"seq"`
	Header  []byte    `json:"hdrs"`
	Time    time.Time `json:"time"`
}

// walk visits keys in the order of writing. It asks the leader, since a watch may be served by a replica that lags.
func (b *Bucket) walk(ctx context.Context, prefix string, from time.Time, while func(written time.Time) bool, visit func(key string) error) error {
	at := position{Subject: b.subjects + prefix + ">"}
	if from.Unix() > 0 { // NATS counts nanoseconds since 1970
		at.Time = from
	}
	for {
		m, err := b.next(ctx, at)
		if errors.Is(err, nats.ErrMsgNotFound) || (err == nil && !while(m.Time)) {
			return nil
		} else if err != nil {
			return err
		}
		at = position{Subject: at.Subject, Seq: m.Seq + 1}
		header, _ := nats.DecodeHeadersMsg(m.Header) // it fails if there are none
		if key := strings.TrimPrefix(m.Subject, b.subjects); !Deletes(header) && !strings.HasPrefix(key, partPrefix) {
			if err := visit(key); err != nil {
				return err
			}
		}
	}
}

// next makes the request itself, as the client can put it only to any replica.
func (b *Bucket) next(ctx context.Context, at position) (message, error) {
	var answer struct {
		Message message        `json:"message"`
		Error   *nats.APIError `json:"error"`
	}
	request, _ := json.Marshal(at) // plain data
	b.Reads.Add(1)
	err := b.try(ctx, func(ctx context.Context) error {
		m, err := b.conn.RequestWithContext(ctx, "$JS.API.STREAM.MSG.GET."+b.stream, request)
		if err != nil {
			return err
		}
		answer.Error = nil
		if err := json.Unmarshal(m.Data, &answer); err != nil || answer.Error == nil {
			return err
		}
		return answer.Error
	})
	return answer.Message, err
}
