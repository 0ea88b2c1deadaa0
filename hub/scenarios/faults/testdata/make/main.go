// Make has a commit's own binary write the fixtures that ../README.md describes.
//
// Usage, at the top of the repository: go run ./hub/scenarios/faults/testdata/make COMMIT
package main

import (
	"archive/zip"
	"bufio"
	"encoding/json"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	nats "github.com/nats-io/nats-server/v2/server"
)

func main() {
	log.SetFlags(log.Lshortfile)
	if len(os.Args) != 2 {
		log.Fatal("Usage: go run ./hub/scenarios/faults/testdata/make COMMIT")
	}
	commit, work := os.Args[1], must(os.MkdirTemp("", "fixtures"))
	defer os.RemoveAll(work)
	out := filepath.Join("hub/scenarios/faults/testdata", commit)
	check(os.MkdirAll(out, 0o755))
	binary := build(commit, work)

	store, backup := filepath.Join(work, "store"), filepath.Join(work, "backup")
	machine := serve(binary, "--data", store)
	writeJSON(filepath.Join(out, "store.json"), play(machine.url, machine.url))
	download(machine.admin+"/backup", backup)
	machine.stop()
	pack(filepath.Join(out, "store.zip"), store)
	pack(filepath.Join(out, "backup.zip"), backup)

	jetStream := filepath.Join(work, "nats")
	broker := must(nats.NewServer(&nats.Options{Host: "127.0.0.1", Port: nats.RANDOM_PORT, NoSigs: true, JetStream: true, StoreDir: jetStream}))
	broker.Start()
	if !broker.ReadyForConnections(patience) {
		log.Panic("NATS did not start")
	}
	first, second := serve(binary, "--nats", broker.ClientURL()), serve(binary, "--nats", broker.ClientURL())
	writeJSON(filepath.Join(out, "nats.json"), play(first.url, second.url))
	first.stop()
	second.stop()
	broker.Shutdown()
	broker.WaitForShutdown()
	pack(filepath.Join(out, "nats.zip"), jetStream)
}

const patience = time.Minute

func build(commit, work string) (binary string) {
	source, binary := filepath.Join(work, "source"), filepath.Join(work, "throwdown")
	check(os.Mkdir(source, 0o755))
	check(command("git", "archive", "-o", source+".tar", commit).Run())
	check(command("tar", "-xf", source+".tar", "-C", source).Run())
	check(command("go", "-C", source, "build", "-o", binary, "./cmd/throwdown").Run())
	return binary
}

func command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Stderr = os.Stderr
	return cmd
}

type server struct {
	*exec.Cmd
	url, admin string
}

// serve starts a server whose Tetris is quick, and reads its addresses from its greeting.
func serve(binary string, flags ...string) server {
	s := server{Cmd: command(binary, append([]string{"serve", "--addr", "127.0.0.1:0", "--admin-addr", "127.0.0.1:0", "--tick", "20ms"}, flags...)...)}
	greeting := bufio.NewReader(must(s.StdoutPipe()))
	check(s.Start())
	for _, url := range []*string{&s.url, &s.admin} {
		words := strings.Fields(must(greeting.ReadString('\n')))
		*url = strings.TrimSuffix(words[len(words)-1], "/")
	}
	return s
}

func (s server) stop() {
	check(s.Process.Signal(os.Interrupt))
	check(s.Wait())
}

func get(url string) []byte {
	response := must(http.Get(url))
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		log.Panicf("%s: %s", url, response.Status)
	}
	return must(io.ReadAll(response.Body))
}

// download restores a backup into a new folder.
func download(url, dir string) {
	check(os.Mkdir(dir, 0o700))
	check(os.WriteFile(filepath.Join(dir, "throwdown.db"), get(url), 0o600))
}

func writeJSON(path string, value any) {
	check(os.WriteFile(path, append(must(json.MarshalIndent(value, "", "\t")), '\n'), 0o644))
}

func pack(path, dir string) {
	file := must(os.Create(path))
	archive := zip.NewWriter(file)
	check(archive.AddFS(os.DirFS(dir)))
	check(archive.Close())
	check(file.Close())
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
