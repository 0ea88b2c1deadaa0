// Site is a club with its own login and its own front end. Each pair of members may play one match a day, and the club counts their wins.
package main

import (
	"context"
	"embed"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/throwdown-games/throwdown/engine"
	"github.com/throwdown-games/throwdown/engine/rpsls"
	"github.com/throwdown-games/throwdown/hub"
)

var (
	addr  = flag.String("addr", "127.0.0.1:8080", "the address of the API and the games")
	front = flag.String("front", "localhost:8081", "the address of the front end")
	data  = flag.String("data", "data", "the folder that keeps the members and the games")
	crash = flag.String("crash", "", `die as by kill -9, "before" or "after" recording a result`)
)

//go:embed front
var files embed.FS

func main() {
	flag.Parse()
	if err := serve(); err != nil {
		log.Fatal(err)
	}
}

func serve() error {
	backListener, backErr := net.Listen("tcp", *addr)
	frontListener, frontErr := net.Listen("tcp", *front)
	if err := errors.Join(backErr, frontErr); err != nil {
		return err
	}
	backURL, frontURL := "http://"+backListener.Addr().String(), "http://"+*front
	fmt.Printf("The API is at %s and the site at %s\n", backURL, frontURL)

	club, err := openClub(*data)
	if err != nil {
		return err
	}
	games, err := hub.New(hub.Config{
		Games:        []engine.Game{rpsls.Classic()},
		DataDir:      *data,
		Prefix:       "/games",
		AllowOrigins: []string{frontURL},
		Login:        club.user,
		Deliver:      club.record,
	})
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.Handle("/games/", games)
	mux.Handle("/api/", api{club, games}.routes(frontURL))

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	for listener, handler := range map[net.Listener]http.Handler{backListener: mux, frontListener: frontEnd(backURL)} {
		server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
		go func() { log.Fatal(server.Serve(listener)) }()
	}
	<-ctx.Done()
	return errors.Join(games.Shutdown(context.Background()), club.db.Close())
}

// frontEnd stands in for any host of static files.
func frontEnd(backURL string) http.Handler {
	pages, _ := fs.Sub(files, "front") // fails only on an invalid name
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServerFS(pages))
	mux.HandleFunc("/config.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprintf(w, "export const back = %q;\n", backURL)
	})
	return mux
}

// crashIf lets you see that a result outlasts the worst moments to die.
func crashIf(moment string) {
	if self, err := os.FindProcess(os.Getpid()); err == nil && moment == *crash {
		_ = self.Kill()
		select {}
	}
}
