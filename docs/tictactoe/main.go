// Tictactoe is a site that hosts a game of its own beside Throwdown's.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/rpsls"
	"github.com/throwdown-games/throwdown/engine/tetris"
	"github.com/throwdown-games/throwdown/hub"
)

func main() {
	addr := flag.String("addr", "127.0.0.1:8080", "the address to listen on")
	data := flag.String("data", "data", "the folder that keeps the games")
	flag.Parse()
	if err := serve(*addr, *data); err != nil {
		log.Fatal(err)
	}
}

func serve(addr, data string) error {
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return err
	}
	games, err := hub.New(hub.Config{
		Games:   []engine.Game{ticTacToe{}, rpsls.New(), rpsls.Classic(), tetris.New(time.Second)},
		Listed:  []string{"tetris"},
		DataDir: data,
		Prefix:  "/games",
		OnResult: func(result hub.Result) {
			log.Printf("%s ended: winner %q, record %s", result.Game, result.Winner, result.Record)
		},
	})
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.Handle("/games/", games)
	mux.Handle("GET /{$}", http.RedirectHandler("/games/", http.StatusFound))

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	context.AfterFunc(ctx, func() { _ = server.Close() })
	fmt.Printf("Play at http://%s/games/\n", listener.Addr())
	if err = server.Serve(listener); errors.Is(err, http.ErrServerClosed) {
		err = nil
	}
	return errors.Join(err, games.Shutdown(context.Background()))
}
