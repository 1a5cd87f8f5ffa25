// What a scheduler's patience costs: the delay from spawn to start, and the CPU that it burns at a light load.
package main

import (
	"runtime"
	"slices"
	"sync/atomic"
	"syscall"
	"time"
)

const samples = 1000

func compute(d time.Duration) {
	for start := time.Now(); time.Since(start) < d; {
	}
}

func percentile(delays []time.Duration, percent int) result {
	slices.Sort(delays)
	return result{float64(delays[len(delays)*percent/100]) / 1e3, "us", int64(len(delays))}
}

// idleDelay has the spawner keep its processor, so another must wake up for the task.
func idleDelay(percent int) func() result {
	return func() result {
		delays := make([]time.Duration, samples)
		for i := range delays {
			time.Sleep(time.Millisecond)
			var started atomic.Bool
			spawned := time.Now()
			go func() { delays[i] = time.Since(spawned); started.Store(true) }()
			for !started.Load() {
			}
		}
		return percentile(delays, percent)
	}
}

// busyDelay has four tasks a processor that yield after every 10 µs, and a spawner that waits for its task.
func busyDelay(percent int) func() result {
	return func() result {
		for range 4 * runtime.GOMAXPROCS(0) {
			go func() {
				for {
					compute(10 * time.Microsecond)
					runtime.Gosched()
				}
			}()
		}
		delays := make([]time.Duration, samples)
		started := make(chan struct{}, 1)
		for i := range delays {
			time.Sleep(200 * time.Microsecond)
			spawned := time.Now()
			go func() { delays[i] = time.Since(spawned); started <- struct{}{} }()
			<-started
		}
		return percentile(delays, percent)
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	must(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// lightLoad starts a task of 10 µs every millisecond, which is 1% of one CPU.
func lightLoad() result {
	start, used := time.Now(), cpuTime()
	for i := 1; i <= samples; i++ {
		time.Sleep(time.Until(start.Add(time.Duration(i) * time.Millisecond)))
		go compute(10 * time.Microsecond)
	}
	return result{100 * float64(cpuTime()-used) / float64(time.Since(start)), "%-of-a-CPU", samples}
}
