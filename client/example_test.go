package client_test

import (
	"context"
	"fmt"
	"log"

	"github.com/throwdown-games/throwdown/client"
	"github.com/throwdown-games/throwdown/client/wire"
	"github.com/throwdown-games/throwdown/engine/rpsls"
)

// A bot that accepts challenges and always plays Spock. This one stops after its first match.
func Example() {
	ctx := context.Background()
	url, stop := serverWithChallenger() // or "127.0.0.1:8080"
	defer stop()

	bot, err := client.Dial(ctx, url, &client.Options{Bot: true})
	if err != nil {
		log.Panic(err)
	}
	defer func() { _ = bot.Close() }()
	for me := range bot.Me().All(ctx) {
		for challenge := range me.Challenges {
			id, err := bot.Accept(ctx, challenge)
			if err != nil {
				continue // it was withdrawn
			}
			room, err := client.Watch[rpsls.View](ctx, bot, id)
			if err != nil {
				log.Panic(err)
			}
			for view := range room.All(ctx) {
				switch {
				case view.Status == wire.Over:
					fmt.Println(view.State.Last.Reason, "- the bot won:", view.Winner == view.You)
					return
				case view.State.Pick == "": // if the link drops, a fresh view brings us here again
					_ = room.Act(ctx, "spock", map[string]int{"round": view.State.Round})
				}
			}
		}
	}
	// Output: Spock vaporizes Rock - the bot won: true
}
