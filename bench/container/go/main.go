// The counterpart of ../hashing_server.c over net/http. Usage: hashing-go ADDRESS.
package main

import (
	"fmt"
	"log"
	"net/http"
	"os"
	"runtime"
	"time"
)

func hash(rounds int) uint64 {
	x := uint64(rounds)
	for i := 0; i < rounds; i++ {
		x = (x ^ x>>29) * 0xbf58476d1ce4e5b9
	}
	return x
}

func handle(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/plain")
	switch r.URL.Path {
	case "/procs":
		fmt.Fprintln(w, runtime.GOMAXPROCS(0))
	case "/heavy":
		fmt.Fprintln(w, hash(10000000))
	default:
		fmt.Fprintln(w, hash(10000))
	}
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: hashing-go ADDRESS")
	}
	server := &http.Server{Addr: os.Args[1], ReadHeaderTimeout: 10 * time.Second, Handler: http.HandlerFunc(handle)}
	log.Fatal(server.ListenAndServe())
}
