package room

import (
	"context"
	"encoding/json"

	"github.com/throwdown-games/throwdown/hub/internal/op"
	"github.com/throwdown-games/throwdown/hub/internal/room/core"
	"github.com/throwdown-games/throwdown/hub/internal/topic"
)

// Describe asks a room for its summary, wherever it runs. No loop may call it.
func Describe(ctx context.Context, topics *topic.Kinds, id string) (summary core.Summary, err error) {
	request := &topic.Request{Op: op.Describe}
	err = topics.Ask(ctx, id, request)
	if err == nil {
		err = json.Unmarshal(request.Reply, &summary)
	}
	return summary, err
}
