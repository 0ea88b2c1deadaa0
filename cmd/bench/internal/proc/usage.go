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

// cores returns the first and the last core that this process could use before PinLoad.
var cores = sync.OnceValues(func() (load, server string) {
	status, _ := os.ReadFile("/proc/self/status")
	list := regexp.MustCompile(`Cpus_allowed_list:.*`).Find(status)
	numbers := regexp.MustCompile(`\d+`).FindAllString(string(list), -1)
	if len(numbers) == 0 {
		return "0", "0"
	}
	return numbers[0], numbers[len(numbers)-1]
})

// PinLoad keeps this process off the servers' core.
func PinLoad(ctx context.Context) error {
	load, server := cores()
	if load == server {
		return errors.New("the benchmark needs two cores: one for the servers and one for the load")
	}
	runtime.GOMAXPROCS(1)
	return Run(ctx, "", "taskset", "-a", "-p", "-c", load, strconv.Itoa(os.Getpid()))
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
