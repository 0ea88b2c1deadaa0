package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/throwdown-games/throwdown/client/wire"
)

const (
	rooms, snakesPerRoom = 200, 4
	startEvery           = 10 * time.Millisecond // at most
	turnEvery            = 250 * time.Millisecond
	warmUp, measured     = 6 * time.Second, 30 * time.Second // a game opens with a countdown
	lateness             = "throwdown_tick_lateness_seconds"
)

// BenchmarkRooms plays at the speed at which every tick moves every snake, with the server on one core and the players on another.
func BenchmarkRooms(b *testing.B) {
	url, admin := startPinned(b)
	ctx, stop := context.WithCancel(b.Context())
	var crowd crowd
	defer crowd.Wait()
	defer stop()
	var starts []func()
	for range rooms {
		starts = append(starts, crowd.fillRoom(ctx, b, url))
	}
	for _, start := range starts {
		start()
		time.Sleep(rand.N(startEvery))
	}
	time.Sleep(warmUp)
	before, began := scrape(b, admin), time.Now()
	crowd.messages.Store(0)
	crowd.bytes.Store(0)
	time.Sleep(measured)
	after, seconds := scrape(b, admin), time.Since(began).Seconds()
	gain := func(name string) float64 { return after[name] - before[name] }

	require.Zero(b, after["throwdown_store_errors_total"]+after["throwdown_resyncs_total"], "failed saves, or players who fell behind")
	loadAverage, err := os.ReadFile("/proc/loadavg")
	require.NoError(b, err)
	b.Logf("load average: %s", strings.Fields(string(loadAverage))[0])
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(gain(lateness+"_count")/seconds/rooms, "ticks/room/s")
	b.ReportMetric(float64(crowd.messages.Load())/seconds, "patches/s")
	b.ReportMetric(float64(crowd.bytes.Load())/float64(crowd.messages.Load()), "B/patch")
	b.ReportMetric(100*gain("process_cpu_seconds_total")/seconds, "%core")
	b.ReportMetric(1000*percentile(before, after, 0.5), "p50-late-ms")
	b.ReportMetric(1000*percentile(before, after, 0.99), "p99-late-ms")
}

func startPinned(b *testing.B) (url, admin string) {
	binary := filepath.Join(b.TempDir(), "snake")
	for _, command := range [][]string{{"go", "build", "-o", binary}, {"taskset", "-a", "-p", "-c", "1", strconv.Itoa(os.Getpid())}} {
		output, err := exec.Command(command[0], command[1:]...).CombinedOutput()
		require.NoError(b, err, "%s", output)
	}
	server := exec.CommandContext(b.Context(), "taskset", "-c", "0", binary, "-addr", "127.0.0.1:0", "-admin", "127.0.0.1:0", "-data", b.TempDir())
	server.Stderr = os.Stderr
	greeting, err := server.StdoutPipe()
	require.NoError(b, err)
	require.NoError(b, server.Start())
	b.Cleanup(func() { _ = server.Wait() })
	_, err = fmt.Fscanf(greeting, "Play at %s\nAdmin at %s\n", &url, &admin)
	require.NoError(b, err)
	return url, admin
}

// crowd is the players, who go round in squares and count what they are sent.
type crowd struct {
	sync.WaitGroup
	messages, bytes atomic.Int64
}

func (c *crowd) fillRoom(ctx context.Context, b *testing.B, url string) (start func()) {
	ask := func(conn *websocket.Conn, request wire.Request) (answer wire.Message) {
		request.ID = 1
		require.NoError(b, wsjson.Write(ctx, conn, request))
		for answer.Re == 0 {
			answer = wire.Message{}
			require.NoError(b, wsjson.Read(ctx, conn, &answer))
		}
		require.Empty(b, answer.Code, answer.Message)
		return answer
	}
	var room wire.Message
	var conns []*websocket.Conn
	for seat := range snakesPerRoom {
		conn, _, err := websocket.Dial(ctx, url+"/ws", nil) //nolint:bodyclose // Dial closes it
		require.NoError(b, err)
		if seat == 0 {
			room = ask(conn, wire.Request{Op: "challenge", Game: "snake", Options: map[string]int{"speed": 2, "time": 2}})
		} else {
			ask(conn, wire.Request{Op: "accept", Challenge: room.Challenge})
		}
		ask(conn, wire.Request{Op: "watch", Topic: room.Topic})
		conns = append(conns, conn)
	}
	return func() {
		ask(conns[0], wire.Request{Op: "start", Topic: room.Topic})
		for _, conn := range conns {
			c.Go(func() { c.read(ctx, b, conn) })
			c.Go(func() { circle(ctx, conn, room.Topic) })
		}
	}
}

func (c *crowd) read(ctx context.Context, b *testing.B, conn *websocket.Conn) {
	context.AfterFunc(ctx, func() { _ = conn.CloseNow() })
	for {
		_, message, err := conn.Reader(context.Background()) // one that can end costs a timer for each message
		if err != nil {
			assert.Error(b, ctx.Err(), "a player was cut off: %v", err)
			return
		}
		size, _ := io.Copy(io.Discard, message) // the next read fails too
		c.messages.Add(1)
		c.bytes.Add(size)
	}
}

func circle(ctx context.Context, conn *websocket.Conn, room string) {
	time.Sleep(rand.N(turnEvery))
	moves := []string{"up", "right", "down", "left"}
	for seq := int64(1); ; seq++ {
		time.Sleep(turnEvery)
		turn := fmt.Appendf(nil, `{"op":"act","topic":%q,"move":%q,"args":{"step":%d},"seq":%d}`, room, moves[seq%4], seq, seq)
		if conn.Write(ctx, websocket.MessageText, turn) != nil {
			return
		}
	}
}

func scrape(b *testing.B, admin string) map[string]float64 {
	response, err := http.Get(admin + "/metrics")
	require.NoError(b, err)
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	require.NoError(b, err)
	values := map[string]float64{}
	for line := range strings.Lines(string(page)) {
		var name string
		var value float64
		if _, err := fmt.Sscan(line, &name, &value); err == nil {
			values[name] = value
		}
	}
	return values
}

// percentile returns the lowest bound in the histogram of lateness that holds a share of the ticks between two readings.
func percentile(before, after map[string]float64, share float64) float64 {
	lowest, wanted := math.Inf(1), share*(after[lateness+"_count"]-before[lateness+"_count"])
	for name := range after {
		var bound float64
		if _, err := fmt.Sscanf(name, lateness+`_bucket{le="%g"}`, &bound); err == nil && after[name]-before[name] >= wanted {
			lowest = min(lowest, bound)
		}
	}
	return lowest
}
