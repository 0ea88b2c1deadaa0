package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// untilHangUp returns a context that SIGHUP ends, unless the process was started to ignore it, as by nohup.
// Neither a second SIGHUP, which a closing terminal often sends, nor a log whose reader has gone then cuts the saves short.
func untilHangUp(ctx context.Context) context.Context {
	signal.Ignore(syscall.SIGPIPE)
	if signal.Ignored(syscall.SIGHUP) {
		return ctx
	}
	hangUps := make(chan os.Signal, 1)
	signal.Notify(hangUps, syscall.SIGHUP)
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		<-hangUps
		cancel()
	}()
	return ctx
}
