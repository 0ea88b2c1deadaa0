// Package routers tests the hub inside other people's routers and middleware, which stay out of Throwdown's go.mod.
package routers

import (
	"compress/gzip"
	"io"
	"log"
	"log/slog"
	"net/http"

	gingzip "github.com/gin-contrib/gzip"
	"github.com/gin-gonic/gin"
	"github.com/go-chi/chi/v5"
	chimiddleware "github.com/go-chi/chi/v5/middleware"
	"github.com/gorilla/handlers"
	"github.com/klauspost/compress/gzhttp"
	echo4 "github.com/labstack/echo/v4"
	echo4middleware "github.com/labstack/echo/v4/middleware"
	"github.com/labstack/echo/v5"
	echomiddleware "github.com/labstack/echo/v5/middleware"
)

// A mount puts the hub in a site, under /games or else at the root.
type mount func(games http.Handler, prefixed bool) http.Handler

var mounts = map[string]mount{
	"chi":                  inChi(),
	"chi with middleware":  inChi(chiLogger, chimiddleware.Recoverer, chimiddleware.Compress(5)),
	"chi around Unwrap":    inChi(logging, chiLogger, chimiddleware.Compress(5)),
	"gin":                  inGin(),
	"gin with middleware":  inGin(gin.LoggerWithWriter(io.Discard), gin.Recovery(), gingzip.Gzip(gingzip.DefaultCompression)),
	"echo":                 inEcho(),
	"echo with middleware": inEcho(echomiddleware.RequestLogger(), echomiddleware.Recover(), echomiddleware.Gzip()),
	"echo 4":               inEcho4,
	"gorilla's handlers": behind(func(next http.Handler) http.Handler {
		return handlers.LoggingHandler(io.Discard, handlers.CompressHandler(next))
	}),
	"gzhttp":              behind(func(next http.Handler) http.Handler { return gzhttp.GzipHandler(next) }),
	"a logger of its own": behind(logging),
	"a gzip of its own":   behind(compressing),
}

var chiLogger = chimiddleware.RequestLogger(&chimiddleware.DefaultLogFormatter{Logger: log.New(io.Discard, "", 0)})

func init() { gin.SetMode(gin.ReleaseMode) }

func inChi(middleware ...func(http.Handler) http.Handler) mount {
	return func(games http.Handler, prefixed bool) http.Handler {
		router := chi.NewRouter()
		router.Use(middleware...)
		if prefixed {
			router.Mount("/games", games)
		} else {
			router.Mount("/", games)
		}
		return router
	}
}

func inGin(middleware ...gin.HandlerFunc) mount {
	return func(games http.Handler, prefixed bool) http.Handler {
		router := gin.New()
		router.Use(middleware...)
		if prefixed {
			router.Any("/games/*path", gin.WrapH(games))
		} else {
			router.NoRoute(gin.WrapH(games))
		}
		return router
	}
}

func inEcho(middleware ...echo.MiddlewareFunc) mount {
	return func(games http.Handler, prefixed bool) http.Handler {
		router := echo.New()
		router.Logger = slog.New(slog.DiscardHandler)
		router.Use(middleware...)
		if prefixed {
			router.Any("/games*", echo.WrapHandler(games))
		} else {
			router.Any("/*", echo.WrapHandler(games))
		}
		return router
	}
}

func inEcho4(games http.Handler, prefixed bool) http.Handler {
	router := echo4.New()
	router.Use(echo4middleware.Recover(), echo4middleware.Gzip())
	if prefixed {
		router.Any("/games*", echo4.WrapHandler(games))
	} else {
		router.Any("/*", echo4.WrapHandler(games))
	}
	return router
}

func behind(middleware func(http.Handler) http.Handler) mount {
	return func(games http.Handler, prefixed bool) http.Handler {
		router := http.NewServeMux()
		if prefixed {
			router.Handle("/games/", games)
		} else {
			router.Handle("/", games)
		}
		return middleware(router)
	}
}

// loggingWriter has Unwrap, but no Hijack.
type loggingWriter struct{ http.ResponseWriter }

func (w loggingWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func logging(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { next.ServeHTTP(loggingWriter{w}, r) })
}

// gzipWriter compresses every body, whatever it is, and holds the status back until there is one.
type gzipWriter struct {
	loggingWriter
	status int
	packer *gzip.Writer
}

func (w *gzipWriter) WriteHeader(status int) { w.status = status }

func (w *gzipWriter) Write(p []byte) (int, error) {
	if w.packer == nil {
		w.Header().Del("Content-Length")
		w.ResponseWriter.WriteHeader(w.status)
		w.packer = gzip.NewWriter(w.ResponseWriter)
	}
	return w.packer.Write(p)
}

func compressing(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		writer := &gzipWriter{loggingWriter: loggingWriter{w}}
		next.ServeHTTP(writer, r)
		if writer.packer != nil {
			_ = writer.packer.Close()
		} else if writer.status != 0 {
			w.WriteHeader(writer.status)
		}
	})
}
