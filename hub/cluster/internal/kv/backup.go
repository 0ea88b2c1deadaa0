package kv

import (
	"archive/zip"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/throwdown-games/throwdown/hub/internal/store"
)

// chunkTime is how long NATS may take over the next piece of a snapshot.
const chunkTime = 30 * time.Second

// Backup zips a snapshot of the bucket as the two files that the nats command restores from.
// It goes to a temporary file, since NATS gives up on a slow reader.
func (b *Bucket) Backup(ctx context.Context) (store.Backup, error) {
	file, err := os.CreateTemp("", "throwdown-backup-*.tmp")
	if err != nil {
		return store.Backup{}, err
	}
	_ = os.Remove(file.Name()) // where an open file can be, so that not even a crash leaves the cookie key about
	backup, archive := store.Backup{File: file}, zip.NewWriter(file)
	err = cmp.Or(b.snapshot(ctx, archive), archive.Close())
	if err != nil {
		backup.Discard()
	}
	return backup, err
}

func (b *Bucket) snapshot(ctx context.Context, archive *zip.Writer) error {
	chunks, err := b.conn.SubscribeSync(b.conn.NewInbox())
	if err != nil {
		return err
	}
	defer func() { _ = chunks.Unsubscribe() }()
	description, err := b.requestSnapshot(ctx, chunks.Subject)
	if err != nil {
		return err
	}
	add := func(name string, fill func(io.Writer) error) error {
		header := &zip.FileHeader{Name: name, Modified: time.Now()}
		header.SetMode(0o600)
		w, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		return fill(w)
	}
	if err := add("backup.json", func(w io.Writer) error { return json.NewEncoder(w).Encode(description) }); err != nil {
		return err
	}
	return add("stream.tar.s2", func(w io.Writer) error { return copyChunks(ctx, w, chunks) })
}

// snapshotDescription is what a restore must be told.
type snapshotDescription struct {
	Config json.RawMessage `json:"config"`
	State  json.RawMessage `json:"state"`
	Error  *nats.APIError  `json:"error,omitempty"`
}

// requestSnapshot makes the request itself, as the client has no call for it.
func (b *Bucket) requestSnapshot(ctx context.Context, deliverTo string) (description snapshotDescription, _ error) {
	ctx, cancel := context.WithTimeout(ctx, chunkTime)
	defer cancel()
	request, _ := json.Marshal(map[string]any{"deliver_subject": deliverTo, "no_consumers": true}) // plain data
	answer, err := b.conn.RequestWithContext(ctx, "$JS.API.STREAM.SNAPSHOT."+b.stream, request)
	if err != nil {
		return description, err
	}
	if err := json.Unmarshal(answer.Data, &description); err != nil || description.Error == nil {
		return description, err
	}
	return description, description.Error
}

// copyChunks ends at the empty one. Each but the last with data wants an answer, on a subject that ends in its number.
func copyChunks(ctx context.Context, w io.Writer, chunks *nats.Subscription) error {
	for n := 1; ; n++ {
		waiting, cancel := context.WithTimeout(ctx, chunkTime)
		m, err := chunks.NextMsgWithContext(waiting)
		cancel()
		if err != nil {
			return err
		}
		switch status := m.Header.Get("Status"); {
		case status != "" && status != "204":
			return fmt.Errorf("NATS gave up the snapshot: %s %s", status, m.Header.Get("Description"))
		case len(m.Data) == 0:
			return nil
		case m.Reply != "" && !strings.HasSuffix(m.Reply, fmt.Sprint(".", n)):
			return errors.New("a piece of the snapshot was lost on its way")
		case m.Reply != "":
			_ = m.Respond(nil) // or else NATS gives up
		}
		if _, err := w.Write(m.Data); err != nil {
			return err
		}
	}
}
