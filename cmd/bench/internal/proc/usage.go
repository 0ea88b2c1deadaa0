package proc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"
)

// clockTick is the unit of CPU time in /proc.
const clockTick = 10 * time.Millisecond

// Supported says why servers cannot be measured on this machine, if so.
func Supported() error {
	if runtime.GOOS != "linux" {
		return errors.New("measuring a server needs Linux, for /proc and taskset; 'bench load URL' works anywhere")
	}
	_, err := exec.LookPath("taskset")
	return err
}

// cores lists those that this process could use before PinLoad.
var cores = sync.OnceValue(func() (all []string) {
	status, _ := os.ReadFile("/proc/self/status")
	list := regexp.MustCompile(`Cpus_allowed_list:.*`).Find(status)
	for _, span := range regexp.MustCompile(`(\d+)(?:-(\d+))?`).FindAllStringSubmatch(string(list), -1) {
		first, _ := strconv.Atoi(span[1])
		last, _ := strconv.Atoi(span[2]) // 0 for a lone core
		for core := first; core <= max(first, last); core++ {
			all = append(all, strconv.Itoa(core))
		}
	}
	return all
})

var serverCoreCount = 1

func serverCores() string { return strings.Join(cores()[max(0, len(cores())-serverCoreCount):], ",") }

// PinLoad keeps this process on the first core, and gives each server that starts from now on the last so many.
// A Go server sets GOMAXPROCS to that number by itself.
func PinLoad(ctx context.Context, forServers int) error {
	if need := max(2, forServers); len(cores()) < need {
		return fmt.Errorf("the benchmark needs %d cores, and has %d", need, len(cores()))
	}
	serverCoreCount = forServers
	runtime.GOMAXPROCS(1)
	return Run(ctx, "", "taskset", "-a", "-p", "-c", cores()[0], strconv.Itoa(os.Getpid()))
}

// CPU is the user and system time that the server has used since it last started, or 0 once it has exited.
func (s *Server) CPU() time.Duration { return cpu(s.Pid()) }

// OwnCPU is the same for this process.
func OwnCPU() time.Duration { return cpu(os.Getpid()) }

// Pid is the id of the server's process.
func (s *Server) Pid() int { return s.process.Pid() }

// ThreadCPU is the time that a process's living threads have run. Unlike CPU, it is not rounded to 10 ms.
func ThreadCPU(pid int) (sum time.Duration) {
	files, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	for _, file := range files {
		var ran time.Duration
		text, _ := os.ReadFile(file) //nolint:gosec // of /proc
		_, _ = fmt.Sscan(string(text), &ran)
		sum += ran
	}
	return sum
}

// RSS is the server's resident memory in bytes, or 0 once it has exited.
func (s *Server) RSS() int64 { return stat(s.Pid(), 24) * int64(os.Getpagesize()) }

// DiskWrites is the bytes that the server has sent to the disk, in whole pages, without the file system's own journal.
func (s *Server) DiskWrites() (bytes int64, err error) {
	counts, err := os.ReadFile(fmt.Sprintf("/proc/%d/io", s.Pid()))
	if err == nil {
		_, count, _ := strings.Cut(string(counts), "\nwrite_bytes:")
		_, err = fmt.Sscan(count, &bytes)
	}
	return bytes, err
}

func cpu(pid int) time.Duration { return time.Duration(stat(pid, 14)+stat(pid, 15)) * clockTick }

// stat reads a field of /proc/PID/stat, numbered as in proc(5).
func stat(pid, field int) int64 {
	data, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0
	}
	line := string(data)
	fromThird := strings.Fields(line[strings.LastIndexByte(line, ')')+1:])
	value, _ := strconv.ParseInt(fromThird[field-3], 10, 64)
	return value
}
