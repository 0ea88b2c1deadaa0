package kv

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// A value that has been appended to is its parts, "_part.KEY.0" and on, and then its tail, which the key itself holds.
// So every write is a compare-and-set on the key. A Put leaves the parts for later appends to overwrite.
//
// Many messages on one subject would be simpler, but to read or roll those up NATS scans all that lies between them.
const (
	partPrefix  = "_part."
	partsHeader = "Throwdown-Parts" // how many there are, and their checksum
	// maxTail keeps an append under 1 KB, with headers, even when it first moves the tail to a part.
	maxTail = 400
	// replicaTime is how long to wait for a replica before asking the leader.
	replicaTime = time.Second
)

var errParts = fmt.Errorf("%w: a part is missing or altered", store.ErrDamaged)

// head is what a key itself holds.
type head struct {
	rev   store.Rev
	parts int
	sum   uint32
	tail  []byte
}

func partsOf(key string) string        { return partPrefix + key + "." }
func partKey(key string, n int) string { return fmt.Sprint(partsOf(key), n) }

func (b *Bucket) head(ctx context.Context, key string) (head, error) {
	last, err := b.last(ctx, key)
	if err != nil {
		return head{}, err
	} else if Deletes(last.Header) {
		return head{}, store.ErrNotFound
	}
	h := head{rev: store.Rev(last.Sequence), tail: last.Data}
	h.parts, h.sum, err = parseParts(last.Header.Get(partsHeader))
	return h, err
}

func parseParts(header string) (count int, sum uint32, _ error) {
	if header == "" {
		return 0, 0, nil
	}
	if _, err := fmt.Sscanf(header, "%d %x", &count, &sum); err != nil {
		return 0, 0, fmt.Errorf("%w: its %s header: %w", store.ErrDamaged, partsHeader, err)
	}
	return count, sum, nil
}

// Append implements [store.Store]. The first after a Put also costs what the value does, since that becomes a part.
func (b *Bucket) Append(ctx context.Context, key string, data []byte, rev store.Rev) (store.Rev, error) {
	h, err := b.headAt(ctx, key, rev)
	if err != nil {
		return 0, err
	}
	if len(h.tail) > 0 && len(h.tail)+len(data) > maxTail {
		// This too expects the key's revision, or a node that has lost a room could overwrite its successor's part.
		part := &nats.Msg{Subject: b.subjects + partKey(key, h.parts), Data: h.tail}
		if _, err := b.publish(ctx, part, jetstream.WithExpectLastSequenceForSubject(uint64(rev), b.subjects+key)); err != nil {
			return 0, err
		}
		h = head{parts: h.parts + 1, sum: crc32.Update(h.sum, crc32.IEEETable, h.tail)}
	}
	h.tail = slices.Concat(h.tail, data)
	m := &nats.Msg{Subject: b.subjects + key, Data: h.tail}
	if h.parts > 0 {
		m.Header = nats.Header{partsHeader: {fmt.Sprintf("%d %x", h.parts, h.sum)}}
	}
	h.rev, err = b.publish(ctx, m, jetstream.WithExpectLastSequencePerSubject(uint64(rev)))
	if err == nil {
		b.appended.Store(key, h)
	}
	return h.rev, err
}

// headAt needs no request if it was this bucket's Append that made the revision.
func (b *Bucket) headAt(ctx context.Context, key string, rev store.Rev) (head, error) {
	if known, found := b.appended.LoadAndDelete(key); found && known.(head).rev == rev {
		return known.(head), nil
	}
	h, err := b.head(ctx, key)
	if errors.Is(err, store.ErrNotFound) || (err == nil && h.rev != rev) {
		err = store.ErrConflict
	}
	return h, err
}

func (b *Bucket) publish(ctx context.Context, m *nats.Msg, expect jetstream.PublishOpt) (store.Rev, error) {
	return b.write(ctx, func(ctx context.Context) (uint64, error) {
		ack, err := b.js.PublishMsg(ctx, m, expect)
		if err != nil {
			return 0, err
		}
		return ack.Sequence, nil
	})
}

// Get implements [store.Store]. It asks the leader: the client's own Get asks any replica, which may lack a write
// that was acknowledged. Only a replica can send all parts at once, so the leader's checksum has to vouch for them.
func (b *Bucket) Get(ctx context.Context, key string) ([]byte, store.Rev, error) {
	for tried := store.Rev(0); ; {
		h, err := b.head(ctx, key)
		if err != nil || h.parts == 0 {
			return h.tail, h.rev, err
		} else if h.rev == tried {
			return nil, 0, errParts
		}
		parts := b.partsFromReplica(ctx, key, h.parts)
		if crc32.ChecksumIEEE(parts) != h.sum {
			parts, err = b.partsFromLeader(ctx, key, h.parts)
		}
		if err != nil {
			return nil, 0, err
		} else if crc32.ChecksumIEEE(parts) == h.sum {
			return append(parts, h.tail...), h.rev, nil
		}
		tried = h.rev // the value may have been replaced meanwhile
	}
}

// partsFromReplica returns what one request brings, which may be too little or out of date.
func (b *Bucket) partsFromReplica(ctx context.Context, key string, count int) []byte {
	ctx, cancel := context.WithTimeout(ctx, replicaTime)
	defer cancel()
	answers, err := b.conn.SubscribeSync(b.conn.NewInbox())
	if err != nil {
		return nil
	}
	defer func() { _ = answers.Unsubscribe() }()
	subjects, parts := make([]string, count), make([][]byte, count)
	for n := range subjects {
		subjects[n] = b.subjects + partKey(key, n)
	}
	request, _ := json.Marshal(map[string]any{"multi_last": subjects}) // plain data
	b.Reads.Add(1)
	if err := b.conn.PublishRequest("$JS.API.DIRECT.GET."+b.stream, answers.Subject, request); err != nil {
		return nil
	}
	for range count {
		m, err := answers.NextMsgWithContext(ctx)
		if err != nil {
			return nil
		}
		n := slices.Index(subjects, m.Header.Get(nats.JSSubject))
		if n < 0 { // a status, which ends the answer
			return nil
		}
		parts[n] = m.Data
	}
	return slices.Concat(parts...)
}

// partsFromLeader stops at a part that is missing.
func (b *Bucket) partsFromLeader(ctx context.Context, key string, count int) (parts []byte, _ error) {
	for n := range count {
		part, err := b.last(ctx, partKey(key, n))
		if errors.Is(err, store.ErrNotFound) {
			break
		} else if err != nil {
			return nil, err
		}
		parts = append(parts, part.Data...)
	}
	return parts, nil
}
