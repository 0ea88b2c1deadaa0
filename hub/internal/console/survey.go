package console

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/throwdown-games/throwdown/hub/internal/backend"
	"github.com/throwdown-games/throwdown/hub/internal/ids"
	"github.com/throwdown-games/throwdown/hub/internal/loop"
)

// answerTime is how long a survey waits for a node that still holds its lease.
const answerTime = time.Second

// survey puts a question to every node. Nothing crosses between nodes until somebody asks.
type survey[Answer any] struct {
	subject    string
	nodes      backend.Backend
	background *loop.Group
	answer     func(query string) Answer
	waiting    sync.Map // a question's id to its chan reply[Answer]
}

type question struct {
	ID    string `json:"id"`
	From  string `json:"from"`
	Query string `json:"query"`
}

type reply[Answer any] struct {
	ID     string `json:"id"`
	From   string `json:"from"`
	Answer Answer `json:"answer"`
}

func newSurvey[Answer any](env Env, name string, answer func(query string) Answer) *survey[Answer] {
	s := &survey[Answer]{subject: "console." + name, nodes: env.Backend, background: env.Background, answer: answer}
	s.nodes.Subscribe(s.subject, s.receiveQuestion)
	s.nodes.Subscribe(s.subject+"."+s.nodes.Node(), s.receiveReply)
	return s
}

// ask returns the answers by node. That of a live node that gave none in time is nil.
func (s *survey[Answer]) ask(ctx context.Context, query string) map[string]*Answer {
	ctx, cancel := context.WithTimeout(ctx, answerTime)
	defer cancel()
	id, peers := ids.New(), s.nodes.Peers()
	replies := make(chan reply[Answer], 2*len(peers)) // with room for nodes that have just joined
	s.waiting.Store(id, replies)
	defer s.waiting.Delete(id)
	s.nodes.Publish(s.subject, question{id, s.nodes.Node(), query})

	answers := map[string]*Answer{s.nodes.Node(): new(s.answer(query))}
	for _, peer := range peers {
		for answers[peer] == nil && (len(replies) > 0 || ctx.Err() == nil) {
			select {
			case r := <-replies:
				answers[r.From] = &r.Answer
			case <-ctx.Done():
			}
		}
		if _, answered := answers[peer]; !answered {
			answers[peer] = nil
		}
	}
	return answers
}

func (s *survey[Answer]) receiveQuestion(message []byte) {
	var q question
	if json.Unmarshal(message, &q) == nil && ids.Valid(q.From) {
		s.background.Go(func(context.Context) {
			s.nodes.Publish(s.subject+"."+q.From, reply[Answer]{q.ID, s.nodes.Node(), s.answer(q.Query)})
		})
	}
}

func (s *survey[Answer]) receiveReply(message []byte) {
	var r reply[Answer]
	if json.Unmarshal(message, &r) != nil {
		return
	}
	if replies, awaited := s.waiting.Load(r.ID); awaited {
		select {
		case replies.(chan reply[Answer]) <- r:
		default:
		}
	}
}
